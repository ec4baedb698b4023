"""What a handoff is made from."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Literal, NamedTuple

from processors.items.links import Links
from processors.turns import Item, Summary, Turn

Mode = Literal["none", "notice", "last_n", "facts", "summary"]


class Past(NamedTuple):
    """One conversation before the episode that gets the handoff."""

    items: Sequence[Item]
    summaries: Sequence[Summary]
    last_turns: Sequence[Turn]  # the newest user and assistant turns of the last non-empty episode
    last_episode_start: int  # items said from then on are task state
    last_activity: int  # 0 if unknown
    parent_session: str
    links: Links = {}  # those that are judged already


class Occasion(NamedTuple):
    at: int  # the episode's start
    zone: tzinfo
    reason: str  # new, reset, daily, idle or unknown
    notes: Sequence[str] = ()  # such as "memory/2026-12-24.md"
    has_tools: bool = False  # the agent can search and read earlier talk
    is_first: bool = False  # the conversation has no earlier talk, so nothing was reset


class Budget(NamedTuple):
    max_tokens: int = 2000  # for the items
    max_chars: int = 20000  # for the whole
    last_messages: int = 12
