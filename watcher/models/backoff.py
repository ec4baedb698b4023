"""When a model that failed may be asked again. It is kept in the ledger, so a restart is no retry."""

from collections.abc import Sequence
from typing import NamedTuple

import orjson

from processors.turns import DAY, HOUR, MINUTE, short_hash
from watcher import clock
from watcher.errors import HoldoverError
from watcher.gateways.capabilities import Declined
from watcher.ledger import Ledger
from watcher.settings import FlushSettings

_FIRST, _LONGEST, _LONGEST_ASKED = MINUTE, 2 * HOUR, DAY
_STUMBLES = 3


class Failure(NamedTuple):
    error: str = ""
    in_a_row: int = 0
    retry_at: int = 0
    asked_until: int = 0  # by the server's Retry-After
    stumbled_over: Sequence[str] = ()  # the jobs whose answers were unusable, since the last other failure

    def concerns(self, job_id: str) -> bool:
        """An unusable answer or two may be the fault of the talk, and must not keep other talk waiting."""
        return job_id in self.stumbled_over or not 0 < len(set(self.stumbled_over)) < _STUMBLES


class Backoff:
    def __init__(self, ledger: Ledger, agent_id: str, settings: FlushSettings) -> None:
        # Each model has its own record, so correcting the config takes effect at once.
        model = short_hash(settings.via, settings.model, settings.base_url, settings.api_key_env, settings.api_key_file)
        self._ledger, self._name = ledger, f"backoff:{agent_id}:{model}"

    def last(self) -> Failure:
        return Failure(*orjson.loads(self._ledger.get(self._name) or "[]"))

    def fail(self, error: HoldoverError, stumbled_over: str = "") -> Failure:
        now, last = clock.now(), self.last()
        in_a_row, jobs = last.in_a_row, [*dict.fromkeys((*last.stumbled_over, stumbled_over))][-_STUMBLES:]
        asked = error.retry_after_seconds * 1000 if isinstance(error, Declined) else 0
        asked_until = now + int(min(asked, _LONGEST_ASKED)) if asked > 0 else 0
        retry_at = max(asked_until, now + min(_FIRST * 2**in_a_row, _LONGEST))
        failure = Failure(str(error), in_a_row + 1, retry_at, asked_until, jobs if stumbled_over else [])
        self._ledger.put(self._name, orjson.dumps(list(failure)))
        return failure

    def clear(self) -> None:
        self._ledger.drop(self._name)
