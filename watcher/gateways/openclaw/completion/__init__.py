"""One answer from an agent's own model and login, through `openclaw infer model run`."""

from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.gateways.common.values import as_list, as_text, dig
from watcher.gateways.gateway import Gateway
from watcher.gateways.openclaw.command import openclaw
from watcher.gateways.openclaw.completion.settings import agent_ids
from watcher.gateways.openclaw.config import Config


class OpenClawCompleter:
    max_prompt_bytes = 128 * 1024 - 64  # Linux allows 128 KiB for one argument

    def __init__(self, gateway: Gateway, command: str) -> None:
        self._state_dir = gateway.state_dir
        self._command = openclaw(gateway.state_dir, command, "infer", "model", "run")

    def check(self, agent: Agent, model: str) -> None:
        other_route = f'Upgrade OpenClaw, or set via = "openai" or "anthropic" under [agents.{agent.id}.flush].'
        if not self._command.has_option("--prompt"):
            raise ConfigError('flush.via = "gateway" needs `openclaw infer`, which this release lacks', other_route)
        default = agent_ids(Config(self._state_dir))[0]
        if agent.id != default and not self._command.has_option("--agent"):
            problem = f"this release of OpenClaw would send the talk of agent {agent.id} to the provider of {default}"
            raise ConfigError(f'flush.via = "gateway" is refused: {problem}', other_route)

    def complete(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> str:
        self.check(agent, model)
        options = [f"--prompt={prompt}"]
        options += [f"--agent={agent.id}"] if self._command.has_option("--agent") else []
        options += [f"--model={model}"] if model else []
        result = self._command.json(options, timeout_seconds)
        return "".join(as_text(dig(output, "text")) for output in as_list(result.get("outputs")))
