"""Recent recalls. Their receipts hold only ids and times, so the words come from the ledger, through the view."""

from collections.abc import Sequence
from datetime import date, tzinfo
from functools import cache
from itertools import dropwhile, islice
from typing import NamedTuple

from processors.turns import MINUTE, Turn
from watcher import clock
from watcher.delivery.receipts import Receipt
from watcher.ledger import turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.memory.view import Memory

SHOWN = 50
_BEFORE, _AFTER = 10 * MINUTE, MINUTE // 4  # how far from a receipt its message may be dated
_LONGEST = 280


class Quote(NamedTuple):
    on: date
    message: str
    reply: str


class Recall(NamedTuple):
    on: date
    time: str
    op: str
    key: str
    tokens: int
    message: str
    quotes: list[Quote]


def recalls(memory: Memory, delivered: Sequence[Receipt]) -> list[Recall]:
    """Newest first. One is shown only if the owner may see the message that drew it."""
    ledger, zone = memory.sidecar.ledger, memory.agent.zone
    visible = {episode.id: episode for episode in memory.episodes()}
    holders = turns.with_id_starts(ledger, {hit for receipt in delivered for hit in receipt.hits})

    @cache
    def said(episode_id: str) -> dict[str, Turn]:
        return {turn.id: turn for turn in memory.said(visible[episode_id])} if episode_id in visible else {}

    found: list[Recall] = []
    for receipt in (receipt for receipt in reversed(delivered) if receipt.hits):
        episode_id, turn_id = _drawn_by(memory, list(visible.values()), receipt)
        if message := said(episode_id).get(turn_id):
            places = (holders[hit] for hit in receipt.hits if hit in holders)
            quotes = [_quote(said(holder), hit, zone) for holder, hit in places if hit in said(holder)]
            at = clock.local(receipt.at, zone)
            found.append(
                Recall(at.date(), f"{at:%H:%M}", receipt.op, receipt.key, receipt.tokens, _cut(message.text), quotes)
            )
        if len(found) == SHOWN:
            break
    return found


def _drawn_by(memory: Memory, among: Sequence[Episode], receipt: Receipt) -> tuple[str, str]:
    """The ids of the episode and the message. A gateway may date a message just after it asks; a tool comes later."""
    since, until = receipt.at - _BEFORE, receipt.at + (_AFTER if receipt.op == "recall" else 0)
    near = [
        (abs(turn.at - receipt.at), episode.id, turn.id)
        for episode in among
        if episode.key == receipt.key and episode.last_turn_at >= since and episode.started_at <= until
        for turn in turns.latest(memory.sidecar.ledger, episode.id, -1, Only.PROMPTS, since=since, until=until)
    ]
    return min(near, default=(0, "", ""))[1:]


def _quote(said: dict[str, Turn], turn_id: str, zone: tzinfo) -> Quote:
    first, *rest = islice(dropwhile(lambda turn: turn.id != turn_id, said.values()), 2)
    message = first.text if first.role == "user" else ""
    reply = next((turn.text for turn in (first, *rest) if turn.role == "assistant"), "")
    return Quote(clock.local(first.at, zone).date(), _cut(message), _cut(reply))


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST].rstrip()}…"
