"""How much direct talk reaches no notes for want of an owner, and the setting that would let it in."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from processors.turns import UNSURE_SENDER, Turn
from watcher.gateways.base import Agent
from watcher.ledger import episodes, senders
from watcher.memory.ownership import NOT_THE_OWNER, Ownership
from watcher.memory.people import TERMINAL, UNNAMED
from watcher.sidecar import Sidecar

_SENDERS_SHOWN = 5


class LeftOut(NamedTuple):
    agent: str
    messages: dict[str, int]  # by sender, the most frequent first
    names: dict[str, str]  # what the senders call themselves
    is_in_doubt: bool  # nobody has said who the owner is, or that person has never written
    owners: list[str]  # so far; a list in the config ends all guessing, so it has to repeat them
    table: tuple[str, ...]  # of `config.toml`, where this agent's `owners` belongs

    @property
    def problem(self) -> str:
        total, senders = sum(self.messages.values()), list(self.messages.items())
        shown = [f"{quoted(sender)} ({number:,})" for sender, number in senders[:_SENDERS_SHOWN]]
        more = f" and {len(senders) - _SENDERS_SHOWN:,} more" if senders[_SENDERS_SHOWN:] else ""
        return (
            f"agent {self.agent} leaves {total:,} direct message{'s' * (total != 1)} out of its notes, "
            f"not known to be the owner's: from {', '.join(shown)}{more}"
        )

    def fix(self, config: object) -> str:
        likeliest = next(iter(self.messages))
        who = "nobody else can write to the agent" if likeliest == UNNAMED else f"{quoted(likeliest)} is you"
        where = f"under [{'.'.join(self.table)}] in" if self.table else "at the top of"
        return f"If {who}, set `owners` {where} {config}: owners = [{_listed(self.with_owners([likeliest]))}]"

    def with_owners(self, senders: Iterable[str]) -> list[str]:
        return [*self.owners, *senders] or [TERMINAL]


def find(sidecar: Sidecar, agent: Agent) -> LeftOut | None:
    ownership = Ownership(sidecar, agent)
    messages, names = _count(ownership)
    if not messages:
        return None
    people, listed = ownership.people, ownership.settings.owners
    has_written = people.named & people.seen or (agent.owners and people.vouched)
    owners = list(listed) or sorted(people.owners - agent.owners)
    table = ("agents", agent.id) if len(sidecar.agents) > 1 or agent.id in sidecar.config.agents else ()
    return LeftOut(
        agent.id, dict(messages.most_common()), names, not (has_written or TERMINAL in listed), owners, table
    )


def of_all_agents(sidecar: Sidecar) -> list[LeftOut]:
    return [found for agent in sidecar.agents if (found := find(sidecar, agent))]


def quoted(text: str) -> str:
    """A sender chose this text, and it goes to a terminal and into TOML."""
    return orjson.dumps("".join(filter(str.isprintable, text))).decode()


def _listed(senders: list[str]) -> str:
    return ", ".join(map(quoted, senders))


def _count(ownership: Ownership) -> tuple[Counter[str], dict[str, str]]:
    sidecar, agent = ownership.sidecar, ownership.agent
    messages: Counter[str] = Counter()
    names: dict[str, str] = {}
    for episode in episodes.pending_or_skipped_as(sidecar.ledger, agent.id, NOT_THE_OWNER):
        audience = sidecar.audience(agent, episode.key)
        is_decided = ownership.why_not_remembered(episode) or ownership.why_no_notes(episode)
        if is_decided or ownership.is_listed(episode) or audience.kind == "api":
            continue
        for sender, is_owner, name, number in senders.not_in_notes(sidecar.ledger, episode.id):
            # No setting makes the owner's what may be several people's. Older ledgers join their ids with commas.
            is_joint = sender == UNSURE_SENDER or "," in sender
            if not is_joint and not ownership.is_owner(Turn("", "user", 0, "", sender, name, is_owner), episode):
                who = sender or (min(ownership.people.behind(audience.peer)) if audience.peer else UNNAMED)
                messages[who] += number
                names[who] = name or names.get(who, "")
    return messages, names
