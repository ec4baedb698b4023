"""Our store of transcripts: `store/<agent>/<time of the cleanup>/<name>.zst`. Change it only under the lock."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from processors.needle import Needle
from watcher.archive.vault import packed
from watcher.archive.vault.packed import Label, Stored
from watcher.errors import HoldoverError
from watcher.files import sync_folder
from watcher.gateways.capabilities import Tidier
from watcher.home import Home
from watcher.ingest.erasures import Forget
from watcher.ledger import Ledger, journal
from watcher.report import Report
from watcher.sidecar import Sidecar


def folder_of(home: Home) -> Path:
    return home.path / "store"


def files(home: Home, agent_id: str = "", batch: str = "") -> list[Path]:
    folders = [folder_of(home)]
    for name in (agent_id, batch):
        folders = [sub for folder in folders for sub in _entries(folder) if name in ("", sub.name)]
    return [file for folder in folders for file in _entries(folder)]


def _entries(folder: Path) -> list[Path]:
    """Unlike `glob`, this does not take a folder that we may not read for an empty one."""
    try:
        return sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def listing(home: Home, report: Report, agent_id: str = "", batch: str = "") -> list[Stored]:
    found = []
    for file in (file for file in files(home, agent_id, batch) if file.suffix == ".zst"):
        with report.attempt("read", file), suppress(FileNotFoundError):
            found.append(packed.load(file))
    return found


def count_transcripts(home: Home) -> int:
    """How many transcripts would be lost with our folder."""
    return sum(file.suffix == ".zst" and ".trajectory" not in file.name for file in files(home))


def make_folder(home: Home, agent_id: str, batch: str) -> Path:
    folder = folder_of(home) / agent_id / batch
    for level in (folder.parent.parent, folder.parent, folder):
        if not level.exists():
            level.mkdir(mode=0o700)
            sync_folder(level.parent)
    return folder


def remove(file: Path) -> None:
    file.unlink(missing_ok=True)
    with suppress(OSError):  # only the last file takes its folder along
        file.parent.rmdir()


def remove_drafts(home: Home) -> None:
    for file in files(home):
        if file.name == packed.DRAFT:
            remove(file)


def with_side_files(chosen: Sequence[Stored], everything: Sequence[Stored]) -> list[Stored]:
    sessions = {(stored.label.agent, stored.label.session) for stored in chosen}
    beside = (s for s in everything if not s.label.is_transcript and (s.label.agent, s.label.session) in sessions)
    return list({stored.file: stored for stored in (*chosen, *beside)}.values())


def sessions_in(label: Label) -> set[str]:
    return {session for session, _ in label.episodes} or {label.session}


def new_needles(ledger: Ledger, step: str, forgets: Sequence[Forget]) -> list[Needle]:
    """A rebuilt ledger repeats every forget. Text that was searched for once may since have been said again."""
    done = {record["salt"] for record in journal.records(ledger, "erased") if record["step"] == step}
    return [needle for _, needle in forgets if needle and needle.salt not in done]


def mark_erased(ledger: Ledger, step: str, needles: Sequence[Needle]) -> None:
    journal.append(ledger, [{"kind": "erased", "step": step, "salt": needle.salt} for needle in needles])


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    needles, tidier = new_needles(sidecar.ledger, "store", forgets), sidecar.gateway.tidier()
    if not tidier:
        return
    remove_drafts(sidecar.home)
    trouble = Report()
    everything = listing(sidecar.home, trouble)
    records = [record for record, needle in forgets if not needle]
    touched = {s.file for s in with_side_files([s for s in everything if _named(s.label, records)], everything)}
    for stored in everything:
        with trouble.attempt("rewrite", stored.file):
            unwanted = _forgotten_episodes(stored.label, records)
            if stored.file in touched and len(unwanted) == len(stored.label.episodes):
                remove(stored.file)
            elif unwanted or needles:
                _cut(tidier, stored, unwanted, needles)
    for error in trouble.errors:
        problem = f"forgotten text may remain in our store: {error.splitlines()[0]}"
        report.fail(HoldoverError(problem, "Delete that file, or mend it and repeat the forget."))
    mark_erased(sidecar.ledger, "store", needles)


def _named(label: Label, records: Sequence[journal.Record]) -> bool:
    return any(record["agent"] == label.agent and record["session"] in sessions_in(label) for record in records)


def _forgotten_episodes(label: Label, records: Sequence[journal.Record]) -> set[tuple[str, str]]:
    return {
        (session, entry)
        for session, entry in label.episodes
        for record in records
        if (record["agent"], record["session"], record.get("entry", entry)) == (label.agent, session, entry)
    }


def _cut(tidier: Tidier, stored: Stored, episodes: set[tuple[str, str]], needles: Sequence[Needle]) -> None:
    def is_unwanted(text: str) -> bool:
        return any(needle.is_in(text) for needle in needles)

    if all(tidier.lines_without(stored.file, episodes, is_unwanted)):
        return
    if not stored.label.is_transcript:
        remove(stored.file)
        return
    kept = filter(None, tidier.lines_without(stored.file, episodes, is_unwanted))
    label = stored.label._replace(episodes=[pair for pair in stored.label.episodes if tuple(pair) not in episodes])
    packed.write(stored.file, label, filter(None, packed.compressed(kept)) if label.was_compressed else kept)
