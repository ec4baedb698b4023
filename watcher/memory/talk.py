"""The talk that may be searched and exported: the owner's turns and the replies to them."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from processors.digest.privacy import withheld_turns
from processors.turns import Turn, short_hash
from watcher.gateways.base import Agent
from watcher.jobs import forget, run
from watcher.ledger import episodes, turns
from watcher.ledger.episodes import Episode
from watcher.memory.ownership import Ownership
from watcher.report import Report
from watcher.sidecar import Sidecar

_TURN_SIGNATURES = f"""SELECT episode, count(*) || ':' || sum(at) || ':' || sum(length(text)) FROM turns
    WHERE {turns.VISIBLE} AND role != 'tool' GROUP BY episode"""


class Talk(NamedTuple):
    ownership: Ownership
    episode: Episode
    signature: str  # differs whenever `said` may

    def said(self) -> list[Turn]:
        # An erased turn has no text, but still says whom the next reply answers.
        where = "state != 'abandoned' AND role != 'tool'"
        everything = list(turns.stream(self.ownership.sidecar.ledger, self.episode.id, where))
        withheld = withheld_turns(everything)
        owners, _ = self.ownership.split(self.episode, everything, ())
        return [turn for turn in owners if turn.text and turn.id not in withheld]


def read_everything(sidecar: Sidecar, report: Report) -> None:
    """Bring the ledger up to date, old archives included. It writes no notes."""
    for agent in sidecar.agents:
        with report.attempt("use the files of agent", agent.id):
            run.catch_up(sidecar, agent, report, 0)
    forget.finish(sidecar, report)


def talks(sidecar: Sidecar) -> dict[str, Talk]:
    """By episode id."""
    signatures = dict(sidecar.ledger.rows(_TURN_SIGNATURES))
    return {talk.episode.id: talk for agent in sidecar.agents for talk in _of_agent(sidecar, agent, signatures)}


def _of_agent(sidecar: Sidecar, agent: Agent, signatures: dict[str, str]) -> Iterator[Talk]:
    ownership, audience_of = Ownership(sidecar, agent), cache(partial(sidecar.audience, agent))
    owners = short_hash(*sorted(ownership.owners))
    for episode in episodes.select(sidecar.ledger, "agent = ?", agent.id):
        if episode.id not in signatures or ownership.why_not_remembered(episode):
            continue
        is_group = episode.group_sign or audience_of(episode.key).kind == "group"
        if not is_group or ownership.is_listed(episode):
            yield Talk(ownership, episode, short_hash(signatures[episode.id], owners, episode.key))
