"""Store items, and plan one block for each day on which they were said."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from processors import digest
from processors.items.similarity import fingerprint, same_topic
from processors.memory import notes
from processors.turns import DAY, TRACE, Item, short_hash
from watcher import clock, shared_files
from watcher.encoding import decode
from watcher.gateways.base import Agent
from watcher.ledger import Ledger, blocks, changes, items
from watcher.ledger.blocks import Block
from watcher.ledger.episodes import Episode
from watcher.memory.batch import Batch
from watcher.notes import rebuild
from watcher.notes.reconcile import places
from watcher.report import Report
from watcher.sidecar import Sidecar

REPEAT_DAYS = 30
KnownLines = dict[str, set[str]]  # by file; it spares the episodes of one commit from reading their day again


def plan(
    sidecar: Sidecar,
    agent: Agent,
    batch: Batch,
    found: Sequence[Item],
    report: Report,
    known_lines: KnownLines | None = None,
) -> None:
    if agent.keeps_own_memory:
        for item in found:
            items.add(sidecar.ledger, batch.episode.id, item)
        return
    by_day: dict[str, list[Item]] = defaultdict(list)
    for item in sorted(rebuild.not_yet_noted(sidecar.ledger, batch, found, agent.zone), key=lambda item: item.at):
        by_day[clock.day(item.at, agent.zone)].append(item)
    for day, said in by_day.items():
        plan_day(sidecar, agent, batch, day, said, report, known_lines=known_lines)


def take_back(ledger: Ledger, stored: Sequence[items.Stored], urgent: bool = False) -> None:
    """Delete items, and plan the removal of their bullets."""
    by_block: dict[str, list[Item]] = defaultdict(list)
    for entry in stored:
        by_block[entry.block or ""].append(entry.item)
    for block_id, unwanted in by_block.items():
        if (block := blocks.get(ledger, block_id)) and block.state != "removed":
            block = block if block.state == "planned" else block._replace(wanted=block.seen, written=block.seen)
            lines = [line for line in notes.bullets(block.wanted) if any(notes.shows(line, item) for item in unwanted)]
            blocks.revise(ledger, block._replace(urgent=urgent or block.urgent), notes.without(block.wanted, lines))
    items.delete(ledger, stored)


def lines_of_day(sidecar: Sidecar, agent: Agent, name: str) -> list[str]:
    """What the day's notes say, or are about to."""
    planned = blocks.find(sidecar.ledger, agent=agent.id, name=name, state="planned")
    texts = [block.wanted for block in planned]
    leaving = {line for block in planned for line in block.written.split("\n")}
    for place in places(name):
        try:
            texts.append(notes.without(decode(shared_files.read(agent.workspace / place)), leaving))
        except OSError:
            continue  # the write reports it
    return [line for text in texts for line in text.splitlines() if line.strip()]


def plan_day(
    sidecar: Sidecar,
    agent: Agent,
    batch: Batch,
    day: str,
    said: list[Item],
    report: Report,
    into: Block | None = None,
    known_lines: KnownLines | None = None,
) -> None:
    """Plan a new block for what was said on this day, or fill `into`."""
    ledger, episode, name = sidecar.ledger, batch.episode, f"memory/{day}.md"
    known_lines, key_of = {} if known_lines is None else known_lines, _line_keys(name)
    if name not in known_lines:
        known_lines[name] = {key_of(line) for line in lines_of_day(sidecar, agent, name) if not line.startswith("<!--")}
    known = known_lines[name]
    said_now = {items.key(item.text) for item in said}
    fresh: dict[str, Item] = {}
    for item in said:
        line = notes.bullet(item)
        if item.weight <= TRACE or line in fresh or _is_repeat(ledger, agent, item, key_of(line) in known, said_now):
            items.add(ledger, episode.id, item)
        else:
            fresh[line] = item
            known.add(key_of(line))
    if not fresh:
        return
    heading_time = clock.local(said[0].at, agent.zone).strftime("%H:%M")
    block = into or _new_block(ledger, agent, episode, name, *_span(batch, agent, day, said))
    blocks.revise(ledger, block, "\n".join([block.wanted, *fresh]) if block.wanted else notes.note(heading_time, fresh))
    for item in fresh.values():
        items.add(ledger, episode.id, item, block.id)
    path = str(agent.workspace / name)
    report.notes[path] = report.notes.get(path, 0) + len(fresh)


def _new_block(ledger: Ledger, agent: Agent, episode: Episode, name: str, first_at: int, last_at: int) -> Block:
    change = changes.add(ledger, agent.id, "flush", f"notes in {name} from session {episode.session_id}")
    block_id, tags = short_hash(episode.id, change, clock.now())[:12], rebuild.tags(episode.id, first_at, last_at)
    return Block(block_id, change, agent.id, name, tags, episode.id, first_at, last_at)


def _span(batch: Batch, agent: Agent, day: str, said: list[Item]) -> tuple[int, int]:
    """When the batch's first and last turns of that day were said."""
    start = clock.local(said[0].at, agent.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    earliest = clock.millis(start, agent.zone)
    first_at = next((turn.at for turn in batch.turns if turn.at >= earliest), said[0].at)
    within = (turn.at for turn in reversed(batch.turns) if turn.at < earliest + 2 * DAY)
    return first_at, next((at for at in within if clock.day(at, agent.zone) == day), said[-1].at)


@lru_cache(maxsize=2)
def _line_keys(name: str) -> Callable[[str], str]:
    """Each flush of a day reads all the lines of its file again."""
    return cache(lambda line: fingerprint(notes.unmarked(line)))


def _is_repeat(ledger: Ledger, agent: Agent, item: Item, is_in_todays_notes: bool, said_now: set[str]) -> bool:
    """Already noted, today or lately, and not contradicted since: going back to an old value is news."""
    if not is_in_todays_notes and item.kind not in ("fact", "preference", "value"):
        return False
    noted_at = items.last_noted_at(ledger, agent.id, item.text, item.at - REPEAT_DAYS * DAY, item.at)
    if noted_at is None:
        return is_in_todays_notes
    if not is_in_todays_notes and not digest.is_timeless(item.text):
        return False
    between = items.noted_between(ledger, agent.id, noted_at, item.at, limit=200)
    return not any(key not in said_now and same_topic(item.text, text) for key, text in between)
