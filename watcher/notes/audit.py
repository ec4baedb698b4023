"""Notice what others did to our blocks: a correction changes the item, an overwrite is mended, a return is welcomed."""

from datetime import tzinfo

from processors.memory import blocks as markdown
from processors.memory import layout, notes
from processors.turns import HOUR, short_hash
from watcher import clock, files, shared_files
from watcher.encoding import decode, is_wide
from watcher.gateways.base import Agent
from watcher.ingest import erasures
from watcher.ledger import Ledger, blocks, items, journal, workspace
from watcher.ledger.blocks import Block
from watcher.memory import deciding
from watcher.notes import bullet_edits, git_history, whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar

RESTORE_WITHIN = 48 * HOUR
SAVE_MILLIS = 2000  # an editor that saves in place leaves the file empty for a moment


def audit(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    for name, stamp in workspace.stamps(sidecar.ledger, agent.id).items():
        path = agent.workspace / name
        with report.attempt("read", path):
            if path.exists() and files.stamp(path.stat()) != stamp:
                with sidecar.ledger.lock():
                    before = _as_seen(sidecar.ledger, agent, name)
                    audit_file(sidecar, agent, name)
                    if _as_seen(sidecar.ledger, agent, name) != before:
                        deciding.take_effect(sidecar.ledger)


def _as_seen(ledger: Ledger, agent: Agent, name: str) -> list[str]:
    home = name.replace("-holdover.md", ".md")
    return [block.seen for block in blocks.find(ledger, agent=agent.id, name=home) if block.state == "written"]


def if_unchanged(sidecar: Sidecar, agent: Agent, name: str) -> bytes | None:
    """The file's bytes, if they are those of its last audit."""
    path = agent.workspace / name
    data = shared_files.read(path)
    return data if data and files.stamp(path.stat()) == workspace.get(sidecar.ledger, agent.id, name).stamp else None


def audit_file(sidecar: Sidecar, agent: Agent, name: str, expected: bytes | None = None) -> None:
    """`expected` is what the last audit saw, with the blocks that we have added since. It needs no second look."""
    ledger, path = sidecar.ledger, agent.workspace / name
    try:
        status, data = path.stat(), path.read_bytes()
    except FileNotFoundError:
        return  # moved or archived by its owner: neither a correction nor ours to mend
    if data == expected:
        workspace.update(ledger, agent.id, name, stamp=files.stamp(status))
        return
    if not data and 0 <= clock.now() - status.st_mtime * 1000 < SAVE_MILLIS:
        return
    data = decode(data).encode() if is_wide(data) else data
    present: dict[str, list[str]] = {}  # a merge conflict may hold a block twice
    for found in markdown.find_all(data):
        present.setdefault(found.id, []).append(found.body)
    others = markdown.others_text(data)
    with ledger.transaction():
        known = workspace.get(ledger, agent.id, name)
        home = name.replace("-holdover.md", ".md")
        placed = [b for b in blocks.find(ledger, agent=agent.id, name=home, placed=name) if b.state != "planned"]
        missing = [block for block in placed if block.state == "written" and block.id not in present]
        elsewhere = whereabouts.of_blocks(agent) if missing else {}
        in_git = git_history.put_aside(path) if missing else set()
        is_overwrite = _lost_other_text(others, known.others_length, known.others_hash)
        for block in missing:
            is_moved = set(elsewhere.get(block.id, ())) - {name} and not is_overwrite
            # Writing into a file that git has put there would keep git from bringing the newer one back.
            if is_moved or block.id in in_git:
                blocks.save(ledger, block._replace(state="gone"))
                remember_withdrawal(ledger, block, keeps_items=True)
            else:
                handle_missing(ledger, block, decode(data), is_overwrite, agent.zone)
        for block in placed:
            if block.id in present:
                bodies = [layout.restyled(body, block.seen, block.written) for body in present[block.id]]
                _handle_present(ledger, block, block.seen if block.seen in bodies else bodies[0], agent.zone)
        workspace.update(
            ledger, agent.id, name, stamp=files.stamp(status), others_length=len(others), others_hash=short_hash(others)
        )


def _handle_present(ledger: Ledger, block: Block, body: str, zone: tzinfo) -> None:
    if block.state == "written" and body == block.seen or block.state != "written" and not block.episode:
        return
    allowed = erasures.unforgotten(ledger, block, body)
    if block.state == "gone":
        _withdraw_stand_in(ledger, block)
        bullet_edits.bring_back(ledger, block, notes.bullets(block.seen), zone)
    if block.state != "removed":
        bullet_edits.follow(ledger, block, allowed, zone)
        blocks.save(ledger, block._replace(seen=body, state="written"))
    if allowed != body:  # an older copy has brought back what was forgotten
        blocks.revise(ledger, block._replace(written=body, seen=body, urgent=True), allowed)
        ledger.put("scrub", True)


def _withdraw_stand_in(ledger: Ledger, block: Block) -> None:
    """The block is back, so the one that restored its bullets would show them twice."""
    if again := blocks.get(ledger, _restored_id(block)):
        items.update(ledger, items.find(ledger, block=again.id), block=block.id)
        blocks.revise(ledger, again, "")


def _restored_id(block: Block) -> str:
    return short_hash(block.id)[:12]


def _lost_other_text(others: bytes, length_before: int, hash_before: str) -> bool:
    """With nothing else to lose, new text in place of ours is the sign of an overwrite."""
    return short_hash(others[:length_before]) != hash_before if length_before else bool(others)


def handle_missing(ledger: Ledger, block: Block, text: str, is_overwrite: bool, zone: tzinfo) -> None:
    left = {shown for _, shown in layout.recognised(text.splitlines(), notes.bullets(block.seen))}
    kept = [line for line in notes.bullets(block.seen) if line in left]
    missing = notes.without(block.seen, kept)
    blocks.save(ledger, block._replace(state="gone"))
    if not is_overwrite:
        bullet_edits.follow(ledger, block, "\n".join(kept), zone)
        remember_withdrawal(ledger, block, keeps_items=False)
    elif missing and not block.restored and clock.now() - block.written_at < RESTORE_WITHIN:
        again = block._replace(id=_restored_id(block), wanted=missing, written="", seen="", placed="")
        blocks.save(ledger, again._replace(state="planned", restored=True))
        stored = items.find(ledger, block=block.id)
        moved = [entry.n for entry in stored if not any(notes.shows(line, entry.item) for line in kept)]
        items.update(ledger, (entry for entry in stored if entry.n in moved), block=again.id)
    else:
        remember_withdrawal(ledger, block, keeps_items=True)


def remember_withdrawal(ledger: Ledger, block: Block, keeps_items: bool) -> None:
    """With the markers gone, only the journal can tell a new ledger not to write these notes again."""
    if block.episode and block.last_at:
        span = {"episode": block.episode, "first_at": block.first_at, "last_at": block.last_at}
        journal.append(ledger, [{"kind": "undo", **span, "keeps_items": keeps_items}])
