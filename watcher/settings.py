"""Every key of `config.toml`, with its type and default. A nested tuple is a table."""

from typing import Literal, NamedTuple

HandoffMode = Literal["none", "notice", "last_n", "facts", "summary"]
Effort = Literal["", "none", "minimal", "low", "medium", "high", "xhigh", "max"]
Via = Literal["extract", "off", "gateway", "openai", "anthropic", "agent"]
MODEL_ROUTES = ("gateway", "openai", "anthropic", "agent")


class FlushSettings(NamedTuple):
    via: Via = "extract"
    quiet_minutes: int = 30
    include: tuple[str, ...] = ()
    model: str = ""
    base_url: str = ""
    api_key_env: str = ""
    api_key_file: str = ""
    prompt: str = ""
    min_turns: int = 5
    timeout_seconds: int = 60
    daily_token_cap: int = 200_000
    episode_token_cap: int = 100_000
    max_prompt_tokens: int = 12_000
    max_answer_tokens: int = 4_000
    reasoning_effort: Effort = ""


class HandoffSettings(NamedTuple):
    mode: HandoffMode = "summary"
    manual_mode: HandoffMode = "facts"
    last_messages: int = 12
    max_tokens: int = 2000
    max_chars: int = 20000


class RecallSettings(NamedTuple):
    enabled: bool = True
    max_tokens: int = 800
    semantic: bool = False
    model: str = "Xenova/all-MiniLM-L6-v2"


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
    recall: RecallSettings = RecallSettings()
    memory: MemorySettings = MemorySettings()
    merge: MergeSettings = MergeSettings()
    cleanup: CleanupSettings = CleanupSettings()
    reindex: ReindexSettings = ReindexSettings()
