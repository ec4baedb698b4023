"""Take our items back with aish's own `forget` entries. Their lines stay in the file, which only aish may rewrite."""

from collections.abc import Sequence

import orjson

from watcher import clock
from watcher.gateways.aish.memory import Busy, Memory
from watcher.gateways.common.values import Json, as_text, as_time
from watcher.ingest.erasures import Forget
from watcher.ledger import Ledger, episodes, items
from watcher.notes.aish.adding import RETRY_AFTER, SOURCE_PREFIX, content_of
from watcher.report import Report
from watcher.sidecar import Sidecar

_WAITING = "aish-forgets"  # the id and source of each entry that has still to be forgotten


def undo(sidecar: Sidecar, session_id: str, report: Report) -> None:
    memory = Memory(sidecar.gateway.state_dir)
    _retract(sidecar, memory, [e for e in memory.live if e.get("source") == SOURCE_PREFIX + session_id], report)


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    ledger, memory = sidecar.ledger, Memory(sidecar.gateway.state_dir)
    unwanted = [entry for entry in memory.live if any(_is_meant(ledger, forget, entry) for forget in forgets)]
    ours = [entry for entry in unwanted if as_text(entry.get("source")).startswith(SOURCE_PREFIX)]
    if theirs := [entry for entry in unwanted if entry not in ours]:
        report.notices.append(f"{memory.path} also has that text in {_named(theirs)}, not ours: forget it in aish.")
    with ledger.transaction(durable=True):
        ledger.put(_WAITING, orjson.dumps(_waiting(ledger) + [[entry.get("id"), entry["source"]] for entry in ours]))
    finish_forgets(sidecar, report)


def finish_forgets(sidecar: Sidecar, report: Report) -> None:
    ledger = sidecar.ledger
    if not _waiting(ledger):
        return
    with ledger.lock():
        memory, waiting = Memory(sidecar.gateway.state_dir), _waiting(ledger)
        try:
            _retract(sidecar, memory, [e for e in memory.live if [e.get("id"), e.get("source")] in waiting], report)
        except Busy as error:
            report.notices.append(f"{error.problem}. Its items are forgotten by the first run after aish has quit.")
            report.due(clock.now() + RETRY_AFTER)
        else:
            ledger.put(_WAITING, None)


def _waiting(ledger: Ledger) -> list[object]:
    return list(orjson.loads(ledger.get(_WAITING) or "[]"))


def _is_meant(ledger: Ledger, forget: Forget, entry: Json) -> bool:
    record, needle = forget
    session_id = as_text(entry.get("source")).removeprefix(SOURCE_PREFIX)
    if as_time(entry.get("ts")) > record["until"]:
        return False
    if needle is None:
        return bool(entry.get("source") == SOURCE_PREFIX + record["session"])
    episode_id, content = episodes.identify("main", session_id, ""), as_text(entry.get("content"))
    # An item may give a sentence in fewer words than the needle has. The ledger has just dropped such items.
    if needle.plain and episode_id in record["episodes"]:
        return content not in map(content_of, items.of_episodes(ledger, [episode_id]))
    return needle.is_in(content)


def _retract(sidecar: Sidecar, memory: Memory, unwanted: list[Json], report: Report) -> None:
    if not unwanted:
        return
    if not sidecar.dry_run:
        memory.append([{"kind": "forget", "target": entry.get("id")} for entry in unwanted])
    report.notices.append(
        f"aish {'would' if sidecar.dry_run else 'will'} no longer load {_named(unwanted)}. "
        f"The text stays in {memory.path} until you delete those lines, with aish closed."
    )


def _named(entries: list[Json]) -> str:
    return f"item{'s' * (len(entries) > 1)} {', '.join(str(entry.get('id')) for entry in entries)}"
