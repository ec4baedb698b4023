"""Whether the gateway's stores really changed. Most events, our own reads among them, mean nothing."""

from pathlib import Path

from watcher.errors import HoldoverError
from watcher.gateways import open_gateway
from watcher.gateways.gateway import Gateway


class Changes:
    def __init__(self, state_dir: Path) -> None:
        self._state_dir = state_dir
        self._signature: int | None = None

    def gateway(self) -> Gateway | None:
        """Opened anew, since its config may have changed. None while the folder is away."""
        try:
            return open_gateway(self._state_dir)
        except (HoldoverError, OSError):
            return None

    def since_last_look(self) -> bool:
        before, self._signature = self._signature, self._look()
        return self._signature != before

    def _look(self) -> int:
        signature = 0
        try:
            gateway = self.gateway()
            for agent in gateway.agents() if gateway else ():
                assert gateway
                signature ^= hash((agent.id, agent.workspace, frozenset(gateway.forgotten(agent))))
                for source in gateway.sources(agent):
                    signature ^= hash(str(source) if isinstance(source, Exception) else (agent.id, *source[:2]))
        except (HoldoverError, OSError) as error:
            return hash(str(error))
        return signature
