"""Read the index on behalf of one or more views. Every word that is shown comes from the ledger, through a view."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

import orjson

from processors.digest.privacy import withheld_turns
from processors.search import addresses, passages, query
from processors.search.addresses import EPISODE_SHIFT, EXCHANGE_SHIFT, PLACE_BITS
from processors.search.passages import Passage
from processors.search.query import Word
from processors.search.ranking import Match
from processors.turns import Item, Turn
from watcher.ledger import exchanges
from watcher.ledger.episodes import Episode
from watcher.memory.index.upkeep import Row, checksum
from watcher.memory.view import Memory

_LOOK_AHEAD = 8  # turns, for a "don't remember that" which is not indexed yet
_MOST_POSTINGS = 4000  # of one word, the newest; a word as common as that says little


class Exchange(NamedTuple):
    number: int
    episode: Episode
    turns: list[Turn]
    passages: list[Passage]


class Lookup:
    """`among` has the ids of the episodes to look in, each with the view that allows it.

    `accepts` may narrow that down.
    """

    def __init__(
        self,
        database: sqlite3.Connection,
        among: Mapping[str, Memory],
        accepts: Callable[[Episode, Sequence[Turn]], bool] = lambda episode, turns: True,
    ) -> None:
        self.database, self._accepts = database, accepts
        rows = self._array("SELECT json_group_array(json_array(number, id, passages, exchanges)) FROM episodes")
        own = [row for row in rows if row[1] in among]
        self._among = among
        self.episodes: dict[int, str] = {row[0]: row[1] for row in own}
        self.lengths = {row[0]: row[2] for row in own}
        self.passage_count, self.exchange_count = sum(self.lengths.values()), sum(row[3] for row in own)
        self._is_everything = len(own) == len(rows)
        self.hidden: list[range] = []
        self._exchanges: dict[int, Exchange | None] = {}
        self._items: dict[int, list[Item]] = {}
        self._added: dict[Memory, list[Item]] = {}

    def leave_out(self, first_at: int, last_at: int, episode_id: str = "") -> None:
        """The exchanges that began within these times, of one episode or of all."""
        within = "number BETWEEN ?3 AND ?4 AND +at" if episode_id else "at"
        sql = f"""SELECT number >> {PLACE_BITS}, min(number), max(number), count(*), sum(passages) FROM exchanges
                  WHERE {within} BETWEEN ?1 AND ?2 GROUP BY 1"""
        values = [first_at, last_at]
        if episode_id:
            values += addresses.exchanges_of(next((n for n, name in self.episodes.items() if name == episode_id), 0))
        for number, first, last, count, size in self.database.execute(sql, values):
            if number not in self.episodes:
                continue
            if size == self.lengths[number]:
                del self.episodes[number]
                self._is_everything = False
            else:
                self.hidden.append(range(first << EXCHANGE_SHIFT, last + 1 << EXCHANGE_SHIFT))
            self.passage_count -= size
            self.exchange_count -= count

    def _home(self, exchange: int) -> tuple[Memory, str]:
        episode_id = self.episodes[exchange >> PLACE_BITS]
        return self._among[episode_id], episode_id

    def match(self, word: Word) -> Match:
        exact = self._addresses(_any_of(word.terms))
        near = self._addresses(f"({_any_of(word.prefixes, '*')}) NOT ({_any_of(word.terms)})") if word.prefixes else []
        if not exact and not near and word.spelling:
            near = self._mistyped(word) or self._in_two_parts(word)
        return Match(word.weight, exact, near)

    def _mistyped(self, word: Word) -> list[int]:
        sql = "SELECT json_group_array(term) FROM spellings WHERE term IN (SELECT value FROM json_each(?))"
        meant = self._array(sql, orjson.dumps(sorted(query.meant_by(word))).decode())
        return self._addresses(_any_of(meant)) if meant else []

    def _in_two_parts(self, word: Word) -> list[int]:
        """The passages with both halves of a compound, as "Termin beim Zahnarzt" has of "Zahnarzttermin"."""
        ways = [f"({_any_of(first)}) AND ({_any_of(second)})" for first, second in query.halves(word)]
        return self._addresses(" OR ".join(ways)) if ways else []

    def holding_if_rare(self, word: Word, most: int) -> list[int]:
        """Nothing for a word that more passages have."""
        sql = "SELECT json_group_array(rowid) FROM (SELECT rowid FROM passages(?) LIMIT ?)"
        found = self._array(sql, _any_of(word.terms), most + 1)
        return self._allowed(found) if len(found) <= most else []

    def begun_after(self, numbers: list[int], at: int, limit: int) -> list[int]:
        """The first few of these exchanges that began later."""
        sql = "SELECT number FROM json_each(?) CROSS JOIN exchanges ON number = value WHERE +at > ? LIMIT ?"
        return [number for (number,) in self.database.execute(sql, (orjson.dumps(numbers).decode(), at, limit))]

    def last_used(self, numbers: list[int]) -> dict[int, int]:
        """When the last exchange of each of these episodes began."""
        sql = f"""SELECT value, (SELECT at FROM exchanges WHERE number < (value + 1) << {PLACE_BITS}
                  ORDER BY number DESC LIMIT 1) FROM json_each(?)"""
        return dict(self.database.execute(sql, [orjson.dumps(numbers).decode()]))

    def may_revise(self, number: int, least: float) -> bool:
        """It is much cheaper than reading the exchange."""
        sql = "SELECT at, first_turn, turns FROM exchanges WHERE number = ?"
        at, first_turn, count = self.database.execute(sql, [number]).fetchone()
        memory, episode_id = self._home(number)
        return exchanges.may_revise(memory.sidecar.ledger, episode_id, (at, first_turn), count, least)

    def items(self, exchange: Exchange) -> list[Item]:
        """Those of the turns that the view shows."""
        if exchange.number not in self._items:
            ledger = self._home(exchange.number)[0].sidecar.ledger
            self._items[exchange.number] = exchanges.items_of(ledger, exchange.episode.id, exchange.turns)
        return self._items[exchange.number]

    def added(self, exchange: Exchange) -> list[Item]:
        """What `remember` added, as far as the view that shows this exchange shows it."""
        memory = self._home(exchange.number)[0]
        if memory not in self._added:
            self._added[memory] = memory.added()
        return self._added[memory]

    def _addresses(self, expression: str) -> list[int]:
        found = self._array("SELECT json_group_array(rowid) FROM passages(?)", expression)
        return self._allowed(found)[-_MOST_POSTINGS:]

    def _array(self, sql: str, *values: object) -> list[Any]:
        """One JSON array is much quicker to fetch than its rows would be."""
        return cast(list[Any], orjson.loads(self.database.execute(sql, values).fetchone()[0]))

    def _allowed(self, found: list[int]) -> list[int]:
        if not self._is_everything:
            episodes = self.episodes
            found = [address for address in found if address >> EPISODE_SHIFT in episodes]
        for hidden in self.hidden:
            first, end = hidden.start, hidden.stop
            found = [address for address in found if not first <= address < end]
        return found

    def begun_within(self, first_at: int, last_at: int) -> list[int]:
        """An address at the start of each exchange."""
        sql = f"SELECT json_group_array(number << {EXCHANGE_SHIFT}) FROM exchanges WHERE at BETWEEN ? AND ?"
        return self._allowed(self._array(sql, first_at, last_at))

    def exchange(self, number: int) -> Exchange | None:
        """None if the view does not show it, or if it has changed since it was indexed."""
        if number not in self._exchanges:
            self._exchanges[number] = self._read(number)
        return self._exchanges[number]

    def _read(self, number: int) -> Exchange | None:
        found = self.database.execute("SELECT * FROM exchanges WHERE number = ?", [number]).fetchone()
        if not found or number >> PLACE_BITS not in self.episodes or not self._allowed([number << EXCHANGE_SHIFT]):
            return None
        row, (memory, episode_id) = Row._make(found), self._home(number)
        if not (episode := memory.episode(episode_id)):
            return None
        ledger = memory.sidecar.ledger
        said = exchanges.following(ledger, episode.id, (row.at, row.first_turn), row.turns + _LOOK_AHEAD)
        withheld, said = withheld_turns(said), said[: row.turns]
        if checksum(turn for turn in said if turn.id not in withheld) != row.checksum:
            return None
        shown = [turn for turn in memory.shown(episode, said) if turn.id not in withheld]
        cut = passages.passages(shown)
        return Exchange(number, episode, shown, cut) if cut and self._accepts(episode, said) else None

    def with_turn(self, id_start: str) -> Exchange | None:
        """The newest exchange with a turn whose id starts so."""
        sql = "SELECT number FROM exchanges WHERE number BETWEEN ? AND ? AND +at <= ? ORDER BY number DESC"
        for number, episode_id in sorted(self.episodes.items(), reverse=True):
            for at in exchanges.times_of_turn(self._among[episode_id].sidecar.ledger, episode_id, id_start):
                for (candidate,) in self.database.execute(sql, (*addresses.exchanges_of(number), at)).fetchmany(8):
                    found = self.exchange(candidate)
                    if found and any(turn.id.startswith(id_start) for turn in found.turns):
                        return found
        return None


def _any_of(terms: Iterable[str], ending: str = "") -> str:
    return " OR ".join(f'"{term}"{ending}' for term in terms)
