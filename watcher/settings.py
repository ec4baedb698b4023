"""Every key of `config.toml`, with its type and default. A nested tuple is a table."""

from typing import Literal, NamedTuple

HandoffMode = Literal["none", "notice", "last_n", "facts", "summary"]


class FlushSettings(NamedTuple):
    via: Literal["extract", "off"] = "extract"
    quiet_minutes: int = 30
    include: tuple[str, ...] = ()


class HandoffSettings(NamedTuple):
    mode: HandoffMode = "summary"
    manual_mode: HandoffMode = "facts"
    last_messages: int = 12
    max_tokens: int = 2000
    max_chars: int = 20000


class MemorySettings(NamedTuple):
    long_term: bool = False
    progress: bool = False


class MergeSettings(NamedTuple):
    auto: bool = True
    keep: bool = False


class CleanupSettings(NamedTuple):
    enabled: bool = False
    older_than_days: int = 30


class ReindexSettings(NamedTuple):
    export: str = ""
    gateway: bool = True


class Settings(NamedTuple):
    owners: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    workspace: str = ""
    gateway_command: str = ""
    flush: FlushSettings = FlushSettings()
    handoff: HandoffSettings = HandoffSettings()
    memory: MemorySettings = MemorySettings()
    merge: MergeSettings = MergeSettings()
    cleanup: CleanupSettings = CleanupSettings()
    reindex: ReindexSettings = ReindexSettings()
