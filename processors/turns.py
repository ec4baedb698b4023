"""The words that every layer shares. All times are milliseconds since the epoch."""

from hashlib import blake2b
from typing import Literal, NamedTuple

Role = Literal["user", "assistant", "tool"]

Kind = Literal[
    "fact", "preference", "decision", "value", "outcome", "ask", "blocker", "file",
    "task", "goal", "state", "progress", "resolved", "remaining", "event", "todo",
]  # fmt: skip
STANDING_KINDS: frozenset[Kind] = frozenset({"fact", "preference", "decision", "value", "event", "todo"})
RESULT_KINDS: frozenset[Kind] = frozenset({"outcome", "blocker"})  # how a piece of work ended
State = Literal["current", "replaced", "done", "dropped", "over"]

# Weights that decide how long an item lasts.
HEALTH = 0.95  # from here on, it is never retired by a guess
MADE = 0.6  # an outcome from here on is something to come back to, such as a draft or a plan
DOUBTFUL = 0.4  # up to here, a fact leaves the handoff after four days, and is left to recall
REMARK = 0.3  # up to here, it is gone from the handoff in two days
ASIDE = 0.1  # up to here, it is for the notes alone
TRACE = 0.0  # not even for the notes: it is kept only because it may settle an earlier item

# Values of `revises` that are no score.
UNSCORED = 0.5  # such an item may cast doubt on another, and never retires it
CONFIRMED = 0.92  # the reply confirms that an entry was changed or removed
RETRACTS = 1.0  # "forget what I said about ..."

REPLY_CHARS = 160  # more of a reply does not name its subject any better
GLOSS = " (assistant: "  # in an item's text, it opens what the reply made of the user's words
SAID_AFTER = " (said after: "  # and this the earlier words that say what they are about
HANDOFF_TITLE = "# Handoff from the previous session (holdover)"  # readers know our own text by it
FORWARDED = "[forwarded message]"  # in a turn, it stands for or before somebody else's words
UNSURE_SENDER = "(unsure)"  # of a message that names several senders; it is nobody, so never the owner

MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def short_hash(*parts: object) -> str:
    """Sixteen hex digits that identify these parts. Stored ids depend on this never changing."""
    joined = "\x1f".join(map(str, parts))
    return blake2b(joined.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


class Turn(NamedTuple):
    """One cleaned, redacted message, or one tool call together with its result."""

    id: str  # short_hash(role, the message's own time, raw text)
    role: Role
    at: int
    text: str  # of a tool call: a short head of its command or error, never a source of facts
    sender: str = ""  # the channel's id for a user, if known
    sender_name: str = ""
    is_owner: bool | None = None  # what the gateway says; None if it says nothing
    tool: str = ""
    path: str = ""
    failed: bool = False


class Summary(NamedTuple):
    """A compaction summary as the gateway wrote it, less envelopes and secrets."""

    id: str
    at: int
    text: str


class Item(NamedTuple):
    """One thing worth keeping. `text` is a single line that reads on its own."""

    kind: Kind
    text: str
    at: int
    turn: str  # the id of the turn that it came from
    weight: float = 0.5  # 0 to 1: how much it would hurt to forget it
    speaker: str = ""  # empty for the owner, "assistant", or another person's name
    supersedes: str = ""  # the ids, parted by spaces, of the items that this one replaces or settles
    stable_id: str = ""  # set once the item is stored, so that a change of its text leaves its id alone
    state: State = "current"
    due: str = ""  # local time: 2026-12-11 or 2026-12-11T15:00
    until: str = ""  # the last local day on which it holds, if that is not the day on which it is due
    pinned: bool = False
    revises: float = UNSCORED  # 0 to 1: how likely it is to put some earlier item out of date
    reply: str = ""  # how the answer to its turn began. It helps to tell what the item is about, and is never shown

    @property
    def id(self) -> str:
        return self.stable_id or short_hash(self.turn, self.text)

    @property
    def message(self) -> tuple[str, int]:
        """Equal for the parts of one message. An item that a new ledger found in the notes has no turn."""
        return self.turn, 0 if self.turn else self.at

    @property
    def said(self) -> str:
        """Its text, less what was added from the reply or from the talk before."""
        return self.text.partition(GLOSS)[0].partition(SAID_AFTER)[0]
