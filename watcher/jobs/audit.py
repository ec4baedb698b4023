"""Notice what others did to our blocks: a correction changes the item, an overwrite is mended."""

from processors.memory import blocks as markdown
from processors.memory import notes
from processors.turns import HOUR, short_hash
from watcher import clock, files
from watcher.encoding import decode, is_wide
from watcher.gateways.base import Agent
from watcher.jobs.report import Report
from watcher.ledger import Ledger, blocks, items, journal
from watcher.ledger.blocks import Block
from watcher.sidecar import Sidecar

RESTORE_WITHIN = 48 * HOUR
SAVE_MILLIS = 2000  # an editor that saves in place leaves the file empty for a moment


def audit(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    for name, stamp in sidecar.ledger.rows("SELECT name, stamp FROM files WHERE agent = ?", agent.id):
        path = agent.workspace / name
        with report.attempt("read", path):
            if path.exists() and files.stamp(path.stat()) != stamp:
                with sidecar.ledger.lock():
                    audit_file(sidecar, agent, name)


def audit_file(sidecar: Sidecar, agent: Agent, name: str) -> None:
    ledger, path = sidecar.ledger, agent.workspace / name
    try:
        status, data = path.stat(), path.read_bytes()
    except FileNotFoundError:
        return  # moved or archived by its owner: neither a correction nor ours to mend
    if not data and 0 <= clock.now() - status.st_mtime * 1000 < SAVE_MILLIS:
        return
    data = decode(data).encode() if is_wide(data) else data
    present = {found.id: found.body for found in markdown.find_all(data)}
    others = markdown.others_text(data)
    where = "agent = ? AND name = ?"
    with ledger.transaction():
        known = ledger.execute(f"SELECT others_length, others_hash FROM files WHERE {where}", agent.id, name).fetchone()
        home = name.replace("-holdover.md", ".md")
        for block in blocks.select(ledger, f"{where} AND placed = ? AND +state = 'written'", agent.id, home, name):
            if block.id not in present:
                handle_missing(ledger, block, decode(data), is_overwrite=_lost_other_text(others, *known or (0, "")))
            elif present[block.id] != block.seen:
                _correct(ledger, block, present[block.id])
                blocks.save(ledger, block._replace(seen=present[block.id]))
        ledger.execute(
            f"UPDATE files SET stamp = ?, others_length = ?, others_hash = ? WHERE {where}",
            *(files.stamp(status), len(others), short_hash(others), agent.id, name),
        )


def _lost_other_text(others: bytes, length_before: int, hash_before: str) -> bool:
    """With nothing else to lose, new text in place of ours is the sign of an overwrite."""
    return short_hash(others[:length_before]) != hash_before if length_before else bool(others)


def handle_missing(ledger: Ledger, block: Block, text: str, is_overwrite: bool) -> None:
    left = {notes.unmarked(line) for line in text.splitlines()}
    kept = [line for line in notes.bullets(block.seen) if notes.unmarked(line) in left]
    missing = notes.without(block.seen, kept)
    blocks.save(ledger, block._replace(state="gone"))
    if not is_overwrite:
        _correct(ledger, block, "\n".join(kept))
        remember_withdrawal(ledger, block, keeps_items=False)
    elif missing and not block.restored and clock.now() - block.written_at < RESTORE_WITHIN:
        again = block._replace(id=short_hash(block.id)[:12], wanted=missing, written="", seen="", placed="")
        blocks.save(ledger, again._replace(state="planned", restored=True))
        stored = items.select(ledger, "block = ?", block.id)
        moved = [entry.n for entry in stored if not any(notes.shows(line, entry.item) for line in kept)]
        ledger.execute_many("UPDATE items SET block = ? WHERE n = ?", [(again.id, n) for n in moved])
    else:
        remember_withdrawal(ledger, block, keeps_items=True)


def remember_withdrawal(ledger: Ledger, block: Block, keeps_items: bool) -> None:
    """With the markers gone, only the journal can tell a new ledger not to write these notes again."""
    if block.episode and block.last_at:
        span = {"episode": block.episode, "first_at": block.first_at, "last_at": block.last_at}
        journal.append(ledger, [{"kind": "undo", **span, "keeps_items": keeps_items}])


def _correct(ledger: Ledger, block: Block, body: str) -> None:
    from difflib import get_close_matches

    from processors.redact import redact

    before, after = ([notes.unmarked(line) for line in notes.bullets(text)] for text in (block.seen, body))
    added = [line for line in after if line not in before]
    removed = [line for line in before if line not in after]
    stored = items.select(ledger, "block = ?", block.id)
    for line in removed:
        edited = get_close_matches(line, added, n=1, cutoff=0 if len(added) == len(removed) == 1 else 0.5)
        added = [other for other in added if other not in edited]
        for entry in (entry for entry in stored if notes.shows(line, entry.item)):
            unnoted = "fingerprint = ? AND block IS NULL AND (SELECT agent FROM episodes WHERE id = episode) = ?"
            repeats = [entry, *items.select(ledger, unnoted, items.key(entry.item.text), block.agent)]
            if not edited:
                items.delete(ledger, repeats)
                continue
            for repeat in repeats:
                items.reword(ledger, repeat, redact(notes.item_from(edited[0], 0).text))
