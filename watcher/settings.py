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


class Settings(NamedTuple):
    owners: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    workspace: str = ""
    flush: FlushSettings = FlushSettings()
    handoff: HandoffSettings = HandoffSettings()
