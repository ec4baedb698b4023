"""Learn which conversation each episode belongs to, and which episodes are orphans."""

from processors.turns import MINUTE
from watcher import clock
from watcher.gateways.base import Agent, Index
from watcher.ledger import Ledger, episodes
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
    unbound = episodes.select(ledger, "agent = ? AND key = '' AND state = 'pending'", agent.id)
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
    sessions = set(ledger.column("SELECT session_id FROM episodes WHERE agent = ?", agent.id))
    keys = {**index.keys, **{session_id: key for key, session_id in index.current.items()}}
    episodes.bind(ledger, agent.id, {session: key for session, key in keys.items() if session in sessions})
    live = set(index.current.values())
    rows = ledger.rows("SELECT id, session_id, orphaned FROM episodes WHERE agent = ? AND ended_at IS NULL", agent.id)
    for episode_id, session_id, orphaned in rows:
        if orphaned == (session_id in live):
            episodes.update(ledger, episode_id, orphaned=not orphaned)


def _retract_wrong_assumptions(sidecar: Sidecar, agent: Agent, people: People) -> None:
    """An assumed key has no binding. An earlier release assumed one without looking at the senders."""
    ledger = sidecar.ledger
    assumed = "agent = ?1 AND key != '' AND session_id NOT IN (SELECT session_id FROM bindings WHERE agent = ?1)"
    for episode in episodes.select(ledger, assumed, agent.id):
        if peer := sidecar.gateway.audience(agent, episode.key).peer:
            named = _senders(ledger, "id = ?", episode.id) - {_OWNER, UNNAMED}
            if not named <= _members(ledger, people, agent, episode.key, peer):
                episodes.update(ledger, episode.id, key="")


def _assume_only_conversation(sidecar: Sidecar, agent: Agent, people: People, index: Index) -> None:
    """With one direct conversation, an episode that shows no sign of being anything else is part of it."""
    ledger = sidecar.ledger
    keys = {*index.current, *ledger.column("SELECT DISTINCT key FROM episodes WHERE agent = ?", agent.id)}
    audiences = {key: sidecar.gateway.audience(agent, key) for key in keys if key}
    direct = [key for key, audience in audiences.items() if audience.kind == "direct"]
    if len(direct) != 1:
        return
    members = _members(ledger, people, agent, direct[0], audiences[direct[0]].peer)
    has_api_users = any(audience.kind == "api" for audience in audiences.values())
    candidates = "agent = ? AND key = '' AND NOT group_sign AND last_human_at AND state = 'pending'"
    for episode in episodes.select(ledger, candidates, agent.id):
        senders = _senders(ledger, "id = ?", episode.id)
        # An API's user leaves no sender either.
        fits = senders <= members and not (has_api_users and senders == {_OWNER})
        if fits and not may_yet_be_indexed(episode) and not _overlaps(ledger, episode, direct[0]):
            episodes.update(ledger, episode.id, key=direct[0])


def _members(ledger: Ledger, people: People, agent: Agent, key: str, peer: str) -> set[str]:
    """Those who are known to be in this conversation. A guessed owner does not inherit the terminal's talk."""
    if peer:
        members = people.behind(peer)
    else:
        spoken = _senders(ledger, "agent = ? AND key = ?", agent.id, key)
        members = people.with_links(spoken or {_OWNER, *people.owners})
    owners = {_OWNER, *people.certain}
    return members | owners if members & owners else members


def _senders(ledger: Ledger, where: str, *values: object) -> set[str]:
    query = f"SELECT DISTINCT sender, is_owner FROM senders JOIN episodes ON episodes.id = episode WHERE {where}"
    return {
        _OWNER if is_owner == 1 else sender or (UNNAMED if is_owner == 0 else _OWNER)
        for sender, is_owner in ledger.rows(query, *values)
    }


def _overlaps(ledger: Ledger, episode: Episode, key: str) -> bool:
    """A conversation has one episode at a time, so one that ran beside it is another conversation."""
    beside = """SELECT 1 FROM episodes JOIN bindings USING (agent, session_id, key)
                WHERE agent = ? AND key = ? AND started_at < ? AND last_human_at > ? LIMIT 1"""
    return bool(ledger.value(beside, episode.agent, key, episode.last_human_at, episode.started_at))
