"""Answer a gateway's request for earlier talk. It takes no lock and writes nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from processors import tokens
from processors.inert import inert_line
from processors.search import listing, quoting, silence
from processors.search import query as queries
from processors.search.query import Query
from processors.search.quoting import Known, Quote
from processors.turns import Item
from watcher import clock
from watcher.gateways.base import Agent, Ask
from watcher.ledger import episodes, items, journal
from watcher.memory.index import database as index_file
from watcher.memory.index.lookup import Lookup
from watcher.memory.view import Memory, is_served
from watcher.recall import added, scoring, situation
from watcher.recall.asker import Asker
from watcher.recall.choosing import Choice, Hit
from watcher.recall.sequels import Sequels
from watcher.recall.situation import Situation
from watcher.sidecar import Sidecar

SEARCH_TOKENS = 1500
READ_CHARS = 24_000
# Of more items, a list would come too late for the turn, and the quotes with it. The tool has longer.
MOST_ITEMS_IN_TIME = {True: 4000, False: 1000}  # by whether the daemon runs
_LEAST_TOKENS = 240  # room for one exchange
_FOREVER = 1 << 62
_CONTEXT_WEIGHTS = {"user": 0.7, "assistant": 0.3}
_CONTEXT_WORDS = 12


class Recalled(NamedTuple):
    text: str = ""
    hits: Sequence[Hit] = ()  # best first


class _Opened(NamedTuple):
    now: Situation
    lookup: Lookup
    added: Sequence[Item]
    whole: Memory | None  # None if a part of it is hidden from this asker


def answer(sidecar: Sidecar, ask: Ask) -> str:
    """The inert text for the model. "" is silence."""
    agent = sidecar.agent(ask.agent_id)
    if ask.op == "recall":
        return recall(sidecar, agent, ask).text
    with _opened(sidecar, agent, ask) as opened:
        if not opened:
            return ""
        return _search(sidecar, opened, agent, ask) if ask.op == "search" else _read(opened.lookup, agent, ask.text)


def recall(sidecar: Sidecar, agent: Agent, ask: Ask, supposed: Situation | None = None) -> Recalled:
    """A preview gives the situation that it supposes."""
    settings = sidecar.settings(agent).recall
    if not settings.enabled or not settings.max_tokens or re.match(r"\s*/\w+(\s|$)", ask.text):
        return Recalled()
    moment = clock.local(supposed.at if supposed else clock.now(), agent.zone)
    query = queries.read(ask.text, moment)
    if not silence.is_request(query) and not silence.is_follow_up(query):
        query = query._replace(periods=[], days=None)  # "long day today" does not ask what was said today
        if all(word.weight <= queries.WEAK for word in query.words):
            return Recalled()
    elif silence.only_dates_itself(query, moment.date()):
        query = query._replace(periods=[])
    with _opened(sidecar, agent, ask, supposed) as opened:
        if not opened:
            return Recalled()
        known = f"{opened.now.handoff}\n{ask.shown}"
        wanted = listing.wanted_by(_asking_part(query), moment)
        listed = _listed(opened, wanted, known, settings.max_tokens) if wanted and _lists_in_time(sidecar) else ""
        room = settings.max_tokens - (tokens.estimate(listed) + 1 if listed else 0)
        quoted = _quoted(sidecar, agent, opened, query, known + listed, room)
    return quoted._replace(text=_together(listed, quoted.text))


def _quoted(sidecar: Sidecar, agent: Agent, opened: _Opened, query: Query, known: str, room: int) -> Recalled:
    now, lookup = opened.now, opened.lookup
    unknown = (item for item in opened.added if inert_line(item.text) not in known)
    noted = _noted(unknown, query, room // 2, agent) if silence.is_request(query) else []
    only_noted = Recalled(quoting.block((), agent.zone, noted))
    query = _with_context(query, now)
    evidence = scoring.gather(sidecar, [agent], lookup, query, agent.zone)
    if not (share := silence.share(query, evidence.words, evidence.likeness)):
        return only_noted
    question = queries.read(silence.question_in(query), clock.local(now.at, agent.zone))
    is_general = silence.is_general(question, query, evidence.words, evidence.likeness)
    if is_general and not silence.is_familiar(scoring.by_words(lookup, question)):
        return only_noted
    budget = min(max(int(room * share), _LEAST_TOKENS), room - _cost(noted, agent))
    hits = Choice(lookup, budget, now.at, agent.zone, Known(known)).among(evidence.scores(), evidence.subjects)
    return Recalled(quoting.block((hit.quote for hit in hits), agent.zone, noted), hits)


def _listed(opened: _Opened, wanted: listing.Wanted, known: str, max_tokens: int) -> str:
    """A message that has a subject of its own leaves half of the room to quotes."""
    if not opened.whole:
        return ""
    from watcher.recall import agenda

    return agenda.listed(opened.whole, wanted, opened.now, known, max_tokens // 2 if wanted.words else max_tokens)


def _lists_in_time(sidecar: Sidecar) -> bool:
    return items.last_number(sidecar.ledger) <= MOST_ITEMS_IN_TIME[sidecar.home.daemon_is_running()]


def _asking_part(query: Query) -> str:
    """A bare "my to-do list" asks for it too."""
    return silence.question_in(query) or (query.text if len(query.text.split()) <= 3 else "")


def _together(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _noted(among: Iterable[Item], query: Query, max_tokens: int, agent: Agent) -> list[Item]:
    found = added.matching(among, query)
    return [item for count, item in enumerate(found, 1) if _cost(found[:count], agent) <= max_tokens]


def _cost(noted: Sequence[Item], agent: Agent) -> int:
    return tokens.estimate(quoting.block((), agent.zone, noted))


@contextmanager
def _opened(sidecar: Sidecar, agent: Agent, ask: Ask, supposed: Situation | None = None) -> Iterator[_Opened | None]:
    """None if this asker gets nothing at present."""
    may_read = is_served(sidecar, agent, ask.key) and sidecar.home.ledger.exists()
    if (
        not may_read
        or journal.unfinished(sidecar.ledger, "forget")
        or not (database := index_file.open_to_read(sidecar))
    ):
        yield None
        return
    with closing(database):
        asker, now = Asker(sidecar, agent, ask), Situation(clock.now())
        among = asker.episode_ids()
        if ask.op == "recall":
            now = supposed or situation.of_turn(asker.memory, ask, now.at)
        if now.is_clean_slate:
            among = [name for name in among if now.episode and name == now.episode.id]
        lookup = Lookup(database, dict.fromkeys(among, asker.memory), asker.accepts)
        if now.episode:
            lookup.leave_out(now.visible_since, _FOREVER, now.episode.id)
        if supposed:
            lookup.leave_out(supposed.at, _FOREVER)
        may_add = not now.is_clean_slate and asker.memory.key is None
        noted = [item for item in asker.memory.added() if item.at <= now.at] if may_add else []
        yield _Opened(now, lookup, noted, asker.memory if asker.sees_all() and not now.is_clean_slate else None)


def _with_context(query: Query, now: Situation) -> Query:
    if not silence.is_follow_up(query):
        return query
    last: dict[str, str] = {turn.role: turn.text for turn in now.last_turns}
    context = [
        word
        for role, weight in _CONTEXT_WEIGHTS.items()
        for word in queries.words(last.get(role, "")[:1000], weight)[:_CONTEXT_WORDS]
    ]
    return query._replace(words=list({word.terms: word for word in (*reversed(context), *query.words)}.values()))


def _search(sidecar: Sidecar, opened: _Opened, agent: Agent, ask: Ask) -> str:
    lookup, query = opened.lookup, queries.read(ask.text, clock.local(clock.now(), agent.zone))
    for episode in episodes.latest_of_key(sidecar.ledger, agent.id, ask.key)[-1:]:
        if episode.ended_at is None and episode.session_id == ask.session_id:
            # The message that set off the search has all its words, and no answer.
            lookup.leave_out(episode.last_human_at, _FOREVER, episode.id)
    evidence = scoring.gather(sidecar, [agent], lookup, queries.for_search(query), agent.zone)
    wanted = listing.wanted_by(ask.text, clock.local(opened.now.at, agent.zone))
    listed = _listed(opened, wanted, "", 2 * SEARCH_TOKENS) if wanted else ""
    noted = _noted(opened.added, query, SEARCH_TOKENS // 2, agent)
    choice = Choice(lookup, SEARCH_TOKENS - _cost(noted, agent), clock.now(), agent.zone, Known(listed))
    hits = choice.among(evidence.for_search(), evidence.subjects)
    return _together(listed, quoting.block((hit.quote for hit in hits), agent.zone, noted))


def _read(lookup: Lookup, agent: Agent, text: str) -> str:
    named = re.search(rf"\b[0-9a-f]{{{quoting.ID_DIGITS},16}}\b", text.lower())
    exchange = lookup.with_turn(named[0]) if named else None
    if not exchange:
        return ""
    quote = Quote(exchange.passages, range(len(exchange.passages)))
    since = quoting.afterwards(Sequels(lookup, clock.now(), agent.zone).added_to(quote, exchange), agent.zone)
    return "\n".join([quoting.whole(exchange.turns, agent.zone, READ_CHARS), *since])
