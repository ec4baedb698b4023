"""Remove talk for good. The journal record comes first, so the next pass finishes a forget that was cut short."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from processors.items import wording
from processors.items.wording import Addition
from processors.language.prose import clip
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.memory import blocks as markdown
from processors.memory import notes
from processors.needle import Needle
from processors.turns import Item, Turn
from watcher import clock, frozen
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ingest.erasures import FOREVER, Forget, covers, cut_turn, needle_of
from watcher.jobs.features import FEATURES
from watcher.ledger import Ledger, blocks, episodes, items, journal, senders, summaries, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.turns import Only
from watcher.notes import bullet_edits, noting, reconcile, strays, whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar

_FEWEST_QUOTED = 8  # letters; fewer may stand in any sentence


class _Cut(NamedTuple):
    """The words that only a turn's removed sentences had, and those that only the others have."""

    lost: set[str]
    kept: set[str]
    removed: str  # the letters of those sentences

    def is_retold_by(self, sentence: str) -> bool:
        """Letters are counted, not words, so that a shared "is" does not take a fact with it."""
        words = _words(sentence)
        return sum(map(len, words & self.lost)) > sum(map(len, words & self.kept))

    def is_quoted_by(self, quotation: str) -> bool:
        quoted = (_letters(part) for text in quotation.split(" → ") for part in sentences(text))
        return any(len(part) >= _FEWEST_QUOTED and part in self.removed for part in quoted)


def of_episodes(found: Iterable[Episode]) -> list[journal.Record]:
    return [
        {
            "kind": "forget",
            "agent": episode.agent,
            "session": episode.session_id,
            "entry": episode.entry,
            "until": max(clock.now(), episode.last_turn_at),
        }
        for episode in found
    ]


def of_match(needle: Needle, matching: Sequence[tuple[str, Turn]]) -> journal.Record:
    """`matching` pairs each turn that holds the text with its episode's id."""
    return {
        "kind": "forget",
        "salt": needle.salt,
        "length": needle.length,
        "digest": needle.digest,
        "form": needle.form,
        "whole_words": needle.whole_words,
        "turns": sorted({turn.id for _, turn in matching}),
        "episodes": sorted({episode_id for episode_id, _ in matching}),
        "until": max([clock.now(), *(turn.at for _, turn in matching)]),
    }


def follow_gateway(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    """What the user told the gateway to forget, we forget too."""
    with report.attempt("read the forget list of", agent.id):
        if listed := sidecar.gateway.forgotten(agent):
            records = journal.records(sidecar.ledger, "forget")
            known = {r["session"] for r in records if r["until"] == FOREVER and r["agent"] == agent.id}
            news = [{"kind": "forget", "agent": agent.id, "session": s, "until": FOREVER} for s in listed - known]
            journal.append(sidecar.ledger, news)


def finish(sidecar: Sidecar, report: Report, needle: Needle | None = None) -> None:
    """Carry out the journal's forgets. `needle` is the text of the newest, if that is known."""
    ledger = sidecar.ledger
    if not journal.unfinished(ledger, "forget") and not ledger.get("scrub"):
        return
    with ledger.lock():
        waiting = journal.unfinished(ledger, "forget")
        forgets = [_with_needle(record, needle) for record in waiting.values()]
        with ledger.transaction(durable=True):
            for record, sought in forgets:
                if sought:
                    _erase_match(ledger, record, sought)
                    _plan_strays(sidecar, record, sought)
                else:
                    _erase_episodes(ledger, record)
            ledger.put("scrub", True)
        if not sidecar.dry_run:
            frozen.thaw(sidecar.home)
            _erase_copies(sidecar, forgets, report)
        journal.finish(ledger, list(waiting))
        for agent in sidecar.agents:
            reconcile.reconcile(sidecar, agent, report)
        _scrub(sidecar, report)


def _with_needle(record: journal.Record, known: Needle | None) -> Forget:
    if "digest" not in record:
        return Forget(record, None)
    return Forget(record, known if known and known.salt == record["salt"] else needle_of(record))


def _erase_copies(sidecar: Sidecar, forgets: list[Forget], report: Report) -> None:
    for path in sidecar.home.path.glob("damaged-*"):
        path.unlink()
    for erase in filter(None, (feature.erase for feature in FEATURES)) if forgets else ():
        erase(sidecar, forgets, report)
    for agent in sidecar.agents if forgets else ():
        strays.erase(sidecar, agent, report)


def _scrub(sidecar: Sidecar, report: Report) -> None:
    ledger = sidecar.ledger
    if not sidecar.dry_run and not ledger.scrub():
        problem = f"forgotten text may remain in {sidecar.home.ledger}-wal: another program is reading the ledger"
        report.fail(HoldoverError(problem, "Close that program. The next run finishes the job."))
    elif not blocks.count(ledger, urgent=True, state="planned"):
        ledger.put("scrub", False)


def _erase_episodes(ledger: Ledger, record: journal.Record) -> None:
    until = record["until"]
    found = episodes.find(ledger, agent=record["agent"], session_id=record["session"])
    for episode in (episode for episode in found if covers(record, episode)):
        erased = [stored.item for stored in items.find(ledger, episode=episode.id) if stored.item.at <= until]
        episodes.erase_until(ledger, episode.id, until)
        _erase_retellings(ledger, erased)
        summaries.delete(ledger, episode.id)
        for block in (block for block in blocks.find(ledger, episode=episode.id) if block.first_at <= until):
            bullet_edits.drop_aside(ledger, block)
            blocks.revise(ledger, _as_seen(block), "")
        if episode.last_turn_at <= until:
            senders.delete(ledger, episode.id)
            episodes.update(ledger, episode.id, last_turn_at=0, last_human_at=0, state="skipped", why="forgotten")


def _erase_match(ledger: Ledger, record: journal.Record, needle: Needle) -> None:
    until, listed = record["until"], set(record["turns"])
    cuts: dict[str, _Cut] = {}
    for episode_id in record["episodes"]:
        for turn in [turn for turn in turns.stream(ledger, episode_id, Only.ANY) if turn.id in listed]:
            cuts[turn.id] = _cut_turn(ledger, episode_id, turn, needle)
    unwanted = []
    for stored in (stored for stored in items.find(ledger) if stored.item.at <= until):
        kept = _cut_item(stored.item, needle, cuts)
        if not kept or stored.item.speaker != "assistant" and needle.is_in(stored.item.speaker):
            unwanted.append(stored)
            continue
        if kept != stored.item.text:
            _shorten(ledger, stored, kept)
        if needle.is_in(stored.item.supersedes):
            items.update(ledger, [stored], supersedes="")
    noting.take_back(ledger, unwanted, urgent=True)
    _erase_retellings(ledger, [stored.item for stored in unwanted])
    for episode_id, (summary_id, at, text) in summaries.find(ledger):
        if at <= until and (kept := needle.cut_from(text)) != text:
            summaries.reword(ledger, episode_id, summary_id, kept)
    for block in (block for block in blocks.not_removed(ledger) if block.first_at <= until):
        if any(notes.holds(body, needle) for body in {block.wanted, block.written, block.seen}):
            block = _as_seen(block)
            blocks.revise(ledger, block, notes.without_needle(block.wanted, needle))


def _erase_retellings(ledger: Ledger, erased: Sequence[Item]) -> None:
    """A model merges what is remembered into the item that replaces it, which may so tell what its talk never did."""
    replaced = items.replaced_ids(ledger)  # each search for heirs reads every item
    for old in (old for old in erased if old.id in replaced):
        heirs = items.replacing(ledger, old.id)
        for heir in heirs:
            heirs += [each for each in items.replacing(ledger, heir.item.id) if each not in heirs]
        for heir in (heir for heir in heirs if _borrows(ledger, heir, old)):
            said = turns.latest(ledger, heir.episode, -1, Only.NOT_ERASED, since=heir.item.at, until=heir.item.at)
            if own := next((turn.text for turn in said if turn.id == heir.item.turn), ""):
                _shorten(ledger, heir, clip(" ".join(own.split())))  # what its own message told stays
                items.update(ledger, [heir], supersedes="")
            else:
                noting.take_back(ledger, [heir], urgent=True)


def _borrows(ledger: Ledger, heir: items.Stored, old: Item) -> bool:
    """One shared word may be only the model's way of putting things, unless it is a name or a number."""
    words, said = read(heir.item.text), turns.stream(ledger, heir.episode, Only.NOT_ERASED)
    borrowed = (words.content & read(old.text).content).difference(*(read(turn.text).content for turn in said))
    return len(borrowed) > 1 or any(word in words.names or word[0].isdigit() for word in borrowed)


def _cut_item(item: Item, needle: Needle, cuts: Mapping[str, _Cut]) -> str:
    """It may give a sentence in other words than the needle's, or quote one and stop short of them."""
    own = cuts.get(item.turn)

    def less_retold(text: str) -> str:
        if not own or not any(map(own.is_retold_by, parts := sentences(text))):
            return text
        return " ".join(part for part in parts if not own.is_retold_by(part))

    def is_unwanted(added: Addition) -> bool:
        is_quoted = added.is_quotation and any(cut.is_quoted_by(added.words) for cut in cuts.values())
        return is_quoted or less_retold(added.words) != added.words

    kept = notes.text_without(item.text, needle)
    return notes.text_without(wording.without(kept, less_retold, is_unwanted), needle) if cuts else kept


def _shorten(ledger: Ledger, stored: items.Stored, text: str) -> None:
    items.reword(ledger, stored, text)
    if (block := blocks.get(ledger, stored.block or "")) and block.state != "removed":
        block, short = _as_seen(block), notes.bullet(items.reworded(stored.item, text))
        lines = [short if notes.shows(line, stored.item) else line for line in block.wanted.split("\n")]
        blocks.revise(ledger, block, "\n".join(lines))


def _plan_strays(sidecar: Sidecar, record: journal.Record, needle: Needle) -> None:
    """A copy of a block may hold the text although the block itself no longer does."""
    for agent in sidecar.agents:
        for _, text in whereabouts.texts(agent):
            for found in markdown.find_all(text.encode()):
                block = blocks.get(sidecar.ledger, found.id) if notes.holds(found.body, needle) else None
                if block and block.first_at <= record["until"]:
                    block = _as_seen(block)
                    blocks.revise(sidecar.ledger, block, block.wanted)


def _cut_turn(ledger: Ledger, episode_id: str, turn: Turn, needle: Needle) -> _Cut:
    kept = cut_turn(needle, turn)
    if kept is None:
        turns.erase(ledger, episode_id, [turn.id])
        return _Cut(_words(f"{turn.text} {turn.path}"), set(), _letters(turn.text))
    turns.revise(ledger, episode_id, turn._replace(text=kept.text, sender_name=kept.sender_name))
    removed, left = " ".join(needle.sentences_in(turn.text)), _words(kept.text)
    return _Cut(_words(turn.text) - left, left - _words(removed), _letters(removed))


def _as_seen(block: blocks.Block) -> blocks.Block:
    """A forget also takes the bullets that someone has edited."""
    wanted = block.wanted if block.state == "planned" else block.seen
    return block._replace(wanted=wanted, written=block.seen, urgent=True)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())
