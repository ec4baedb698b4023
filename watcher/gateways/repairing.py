"""The optional protocol of a gateway whose transcripts are files that can be mended."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from watcher.errors import ConfigError
from watcher.gateways.base import Gateway


class Finding(NamedTuple):
    """One piece of damage, and what the copy has in its place. It quotes no conversation text."""

    line: int  # in the original, from 1; 0 for the whole file
    kind: str
    detail: str
    lost: bool = False  # something that the original may have said is not in the copy


Note = Callable[[Finding], None]


class Repairer(Protocol):
    def copy_name(self, name: str) -> str:
        """A name that neither the gateway nor holdover takes for a conversation."""

    def mend(self, path: Path, note: Note) -> Iterator[bytes]:
        """Stream a sound form of the file: the same bytes every time. Raises `HoldoverError` if it is no transcript."""


def repairer(gateway: Gateway) -> Repairer:
    if gateway.name != "openclaw":
        raise ConfigError(f"repair mends OpenClaw transcripts, not {gateway.name}'s", "Pass an OpenClaw --state-dir.")
    from watcher.gateways.openclaw.repair import OpenClawRepairer

    return OpenClawRepairer()
