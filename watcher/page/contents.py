"""What the page shows of one agent. Its audience is the owner."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from processors import tokens
from watcher import clock
from watcher.delivery import receipts
from watcher.delivery.receipts import Receipt
from watcher.gateways.base import Agent
from watcher.ledger import episodes, spend
from watcher.memory.view import Memory, is_served
from watcher.page import days
from watcher.page.days import Day, Month
from watcher.page.recalls import Recall, recalls
from watcher.page.sections import Row, sections
from watcher.sidecar import Sidecar
from watcher.steering.listing import Handoffs, next_handoffs

HANDOFFS = 5
TOKEN_DAYS = 30


class NextHandoff(NamedTuple):
    key: str
    text: str
    tokens: int


class Tokens(NamedTuple):
    on: date
    curation: int
    recall: int

    @property
    def total(self) -> int:
        return self.curation + self.recall


class Contents(NamedTuple):
    id: str
    today: date
    as_of: str
    sections: dict[str, list[Row]]
    days: list[Day]
    months: list[Month]
    handoffs: list[NextHandoff]
    recalls: list[Recall]
    tokens: list[Tokens]
    first_receipt: date | None  # older ones have been dropped, if there were any


def gather(sidecar: Sidecar, agent: Agent) -> Contents:
    memory, now = Memory(sidecar, agent), clock.local(clock.now(), agent.zone)
    talk, handoffs = days.days(sidecar, agent), next_handoffs(sidecar, agent)
    calls = (call for call in receipts.recent(sidecar.home) if call.agent_id == agent.id)
    delivered = [call for call in calls if call.via not in receipts.FAILED]
    return Contents(
        id=agent.id,
        today=now.date(),
        as_of=f"{now:%A} {now.day} {now:%B %Y, %H:%M %Z}",
        sections=sections(sidecar, agent, handoffs),
        days=talk,
        months=days.months([now.date(), *(day.on for day in talk)]),
        handoffs=_owners_handoffs(memory, handoffs),
        recalls=recalls(memory, delivered),
        tokens=_tokens(memory, delivered, now.date()),
        first_receipt=clock.local(delivered[0].at, agent.zone).date() if delivered else None,
    )


def _owners_handoffs(memory: Memory, handoffs: Handoffs) -> list[NextHandoff]:
    """Of the conversations in which the owner wrote last."""
    sidecar, agent = memory.sidecar, memory.agent
    keys: list[str] = []
    for episode in reversed(episodes.in_order_of_use(memory.episodes())):
        if len(keys) < HANDOFFS and episode.key not in keys and is_served(sidecar, agent, episode.key):
            keys += [episode.key] if any(turn.role == "user" for turn in memory.said(episode)) else []
    return [NextHandoff(key, text, tokens.estimate(text)) for key in keys if (text := handoffs(key))]


def _tokens(memory: Memory, delivered: Sequence[Receipt], today: date) -> list[Tokens]:
    curation = spend.by_day(memory.sidecar.ledger, memory.agent.id, TOKEN_DAYS)
    recall = Counter[date]()
    for call in delivered:
        recall[clock.local(call.at, memory.agent.zone).date()] += call.tokens
    dates = (today - timedelta(days=back) for back in reversed(range(TOKEN_DAYS)))
    return [Tokens(on, curation.get(on.isoformat(), 0), recall[on]) for on in dates]
