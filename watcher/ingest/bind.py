"""Learn which conversation each episode belongs to, and which episodes are orphans."""

from bisect import bisect_left
from itertools import accumulate

from processors.turns import MINUTE
from watcher import clock
from watcher.gateways.base import Agent, Index
from watcher.ledger import Ledger, episodes, senders
from watcher.ledger.episodes import Episode
from watcher.memory.people import UNNAMED, People
from watcher.report import Report
from watcher.sidecar import Sidecar

# Some runs enter the gateway's index only when they end.
INDEX_LAG = MINUTE
_OWNER = ""  # as a sender: the terminal, or someone whom the gateway calls the owner


def request(ledger: Ledger, agent: Agent) -> None:
    """The gateway's index can be huge, so it is read only after transcripts have come or gone."""
    ledger.put(f"bind:{agent.id}", (ledger.get(f"bind:{agent.id}") or 0) + 1)


def is_due(ledger: Ledger, agent: Agent) -> bool:
    return bool(ledger.get(f"bind:{agent.id}") != ledger.get(f"bound:{agent.id}"))


def bind_if_due(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    ledger = sidecar.ledger
    if not is_due(ledger, agent):
        return
    requests = ledger.get(f"bind:{agent.id}")
    # An episode is searched for once when it appears, not at every reset for years.
    unbound = episodes.find(ledger, agent=agent.id, key="", state="pending")
    with report.attempt("read the session index of", agent.id):
        index = sidecar.gateway.index(agent, {episode.session_id: episode.ended_at for episode in unbound})
        with ledger.transaction():
            _apply(sidecar, agent, index)
            people = People(sidecar, agent)
            _retract_wrong_assumptions(sidecar, agent, people)
            _assume_only_conversation(sidecar, agent, people, index)
            ledger.put(f"bound:{agent.id}", requests)


def may_yet_be_indexed(episode: Episode) -> bool:
    return episode.ended_at is None and 0 <= clock.now() - episode.last_turn_at < INDEX_LAG


def _apply(sidecar: Sidecar, agent: Agent, index: Index) -> None:
    ledger = sidecar.ledger
    sessions = episodes.values_of(ledger, agent.id, "session_id")
    keys = {**index.keys, **{session_id: key for key, session_id in index.current.items()}}
    episodes.bind(ledger, agent.id, {session: key for session, key in keys.items() if session in sessions})
    live = set(index.current.values())
    for episode_id, session_id, orphaned in episodes.not_ended(ledger, agent.id):
        if orphaned == (session_id in live):
            episodes.update(ledger, episode_id, orphaned=not orphaned)


def _retract_wrong_assumptions(sidecar: Sidecar, agent: Agent, people: People) -> None:
    """An assumed key has no binding. An earlier release assumed one without looking at the senders."""
    ledger = sidecar.ledger
    for episode in episodes.with_assumed_key(ledger, agent.id):
        if peer := sidecar.gateway.audience(agent, episode.key).peer:
            named = _senders(ledger, id=episode.id) - {_OWNER, UNNAMED}
            if not named <= _members(ledger, people, agent, episode.key, peer):
                episodes.update(ledger, episode.id, key="")


def _assume_only_conversation(sidecar: Sidecar, agent: Agent, people: People, index: Index) -> None:
    """With one direct conversation, an episode that shows no sign of being anything else is part of it."""
    ledger = sidecar.ledger
    keys = {*index.current, *episodes.values_of(ledger, agent.id, "key")}
    audiences = {key: sidecar.gateway.audience(agent, key) for key in keys if key}
    direct = [key for key, audience in audiences.items() if audience.kind == "direct"]
    if len(direct) != 1:
        return
    members = _members(ledger, people, agent, direct[0], audiences[direct[0]].peer)
    has_api_users = any(audience.kind == "api" for audience in audiences.values())
    spans = episodes.bound_spans(ledger, agent.id, direct[0])
    starts, in_use_until = [start for start, _ in spans], [0, *accumulate((end for _, end in spans), max)]
    candidates = episodes.find(ledger, agent=agent.id, key="", group_sign=False, state="pending")
    for episode in (episode for episode in candidates if episode.last_human_at):
        speakers = _senders(ledger, id=episode.id)
        # An API's user leaves no sender either.
        fits = speakers <= members and not (has_api_users and speakers == {_OWNER})
        # A conversation has one episode at a time, so one that ran beside it is another conversation.
        ran_beside = in_use_until[bisect_left(starts, episode.last_human_at)] > episode.started_at
        if fits and not may_yet_be_indexed(episode) and not ran_beside:
            episodes.update(ledger, episode.id, key=direct[0])


def _members(ledger: Ledger, people: People, agent: Agent, key: str, peer: str) -> set[str]:
    """Those who are known to be in this conversation. A guessed owner does not inherit the terminal's talk."""
    if peer:
        members = people.behind(peer)
    else:
        spoken = _senders(ledger, agent=agent.id, key=key)
        members = people.with_links(spoken or {_OWNER, *people.owners})
    owners = {_OWNER, *people.certain}
    return members | owners if members & owners else members


def _senders(ledger: Ledger, **columns: object) -> set[str]:
    return {
        _OWNER if is_owner == 1 else sender or (UNNAMED if is_owner == 0 else _OWNER)
        for sender, is_owner in senders.of_episodes(ledger, **columns)
    }
