"""Keep `<folder>/<agent>/<day>-<episode>.md` in step with the owner's talk."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from processors.needle import Needle
from processors.turns import short_hash
from watcher.archive import vault
from watcher.archive.export import document
from watcher.archive.export.document import Export
from watcher.errors import ConfigError
from watcher.files import publish, stamp
from watcher.gateways.base import Agent
from watcher.ingest.erasures import Forget
from watcher.ledger import changes, episodes, journal
from watcher.ledger.changes import Change
from watcher.memory.view import Memory, Talk, owners_talks
from watcher.report import Report
from watcher.sidecar import Sidecar

_NAME = re.compile(r"\d{4}-\d\d-\d\d-([0-9a-f]{12})\.md")
_OUR_HEADING = re.compile(r"# Conversation of [\d :-]+|## [\d :-]+ (?:user|assistant)")
_DRAFTS = ".*.md.holdover-*.tmp"


@dataclass
class Outcome:
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)  # path -> why


def folders(sidecar: Sidecar) -> list[Path]:
    """Every agent's folder that we ever exported to."""
    return [Path(record["folder"]) for record in journal.records(sidecar.ledger, "export")]


def export(sidecar: Sidecar, agent: Agent, root: Path, outcome: Outcome, report: Report) -> None:
    ledger, folder = sidecar.ledger, root.resolve() / agent.id
    if root.exists() and not root.is_dir():
        raise ConfigError(f"cannot export to {root}: it is not a folder", "Name a folder.")
    with ledger.lock(), report.attempt("export to", folder):
        if not sidecar.dry_run:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            _remove_drafts(folder)
        if folder not in folders(sidecar):
            journal.append(ledger, [{"kind": "export", "folder": str(folder)}])
        talks = Memory(sidecar, agent).talks()
        paths = {found[1]: path for path in _markdown(folder) if (found := _NAME.fullmatch(path.name))}
        new = {name: folder / document.name_of(t.episode, agent.zone) for name, t in talks.items() if name not in paths}
        for done, (episode_id, path) in enumerate((paths | new).items()):
            report.progress(f"Exporting {agent.id}", done, len(paths) + len(new))
            # An episode that the ledger has lost may have no other record than this file.
            if episodes.get(ledger, episode_id):
                with report.attempt("write", path):
                    _refresh(sidecar, path, talks.get(episode_id), outcome)
        if created := sorted(path.name for path in new.values() if path.exists()):
            detail = {"folder": str(folder), "files": created}
            changes.add(ledger, agent.id, "export", f"new transcripts in {folder}: {len(created)}", detail)


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    for path in (Path(change.detail["folder"], name) for name in change.detail["files"]):
        if (found := document.read(path)) and found.is_edited:
            report.notices.append(f"Kept {path}: it was edited.")
        elif found and not sidecar.dry_run:
            path.unlink()


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    """Unlike an export, this also changes files of ours that someone has edited or renamed."""
    needles = vault.new_needles(sidecar.ledger, "export", forgets)
    salts = {needle.salt for needle in needles}
    named = {name for record, _ in forgets if record.get("salt") in salts for name in record["episodes"]}
    talks = owners_talks(sidecar) if folders(sidecar) else {}
    for path, found in _ours(sidecar, report):
        with report.attempt("rewrite", path):
            episode_id = str(found.fields.get("episode"))
            if any(_is_of(record, found) for record, needle in forgets if not needle):
                path.unlink()
            elif episode_id in named and episodes.get(sidecar.ledger, episode_id) and not found.is_edited:
                _refresh(sidecar, path, talks.get(episode_id), Outcome())
            else:
                _cut(path, found, needles)
    vault.mark_erased(sidecar.ledger, "export", needles)


def redact_again(sidecar: Sidecar, agent: Agent, clean: Callable[[str, str], str], report: Report) -> None:
    """After the stored talk has changed. `clean` takes an episode's id and its text."""
    sidecar.ledger.drop_starting_with("exported:")
    talks = owners_talks(sidecar) if folders(sidecar) else {}
    for path, found in (pair for pair in _ours(sidecar, report) if pair[1].fields.get("agent") == agent.id):
        with report.attempt("rewrite", path):
            episode_id = str(found.fields.get("episode"))
            if episode_id in talks and not found.is_edited:
                _refresh(sidecar, path, talks[episode_id], Outcome())
            elif (body := clean(episode_id, found.body)) != found.body:
                cleaned = found._replace(body=body)
                publish(path, (cleaned if found.is_edited else cleaned.sealed()).encode())


def _refresh(sidecar: Sidecar, path: Path, talk: Talk | None, outcome: Outcome) -> None:
    ledger, memo, is_there = sidecar.ledger, f"exported:{short_hash(path)}", os.path.lexists(path)
    if talk and path.exists() and ledger.get(memo) == f"{talk.signature}:{stamp(path.stat())}":
        return
    said, found = talk.said() if talk else [], document.read(path)
    if is_there and (not found or found.is_edited):
        outcome.left[str(path)] = "it was edited" if found else "it is not ours"
    elif talk and said:
        wanted = document.render(talk.episode, said, talk.memory.agent.zone)
        if wanted != found:
            if not sidecar.dry_run:
                publish(path, wanted.encode())
            outcome.written.append(str(path))
        if not sidecar.dry_run:
            ledger.put(memo, f"{talk.signature}:{stamp(path.stat())}")
    elif found:
        if not sidecar.dry_run:
            path.unlink()
        outcome.removed.append(str(path))


def _markdown(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix == ".md") if folder.exists() else []


def _remove_drafts(folder: Path) -> None:
    for draft in folder.glob(_DRAFTS):
        draft.unlink()


def _ours(sidecar: Sidecar, report: Report) -> Iterator[tuple[Path, Export]]:
    for folder in folders(sidecar):
        paths = []
        with report.attempt("list", folder):
            if not folder.exists():
                report.notices.append(f"The exports in {folder} are gone. If you moved them, they are out of reach.")
            paths = _markdown(folder)
            _remove_drafts(folder)
        for path in paths:
            with report.attempt("read", path):
                if found := document.read(path):
                    yield path, found


def _is_of(record: Mapping[str, str], found: Export) -> bool:
    agent_id, session_id = record["agent"], record["session"]
    if "entry" in record:
        return found.fields.get("episode") == episodes.identify(agent_id, session_id, record["entry"])
    return (found.fields.get("agent"), found.fields.get("session")) == (agent_id, session_id)


def _cut(path: Path, found: Export, needles: Sequence[Needle]) -> None:
    parts = found.body.split("\n\n")
    unquoted = ("" if _OUR_HEADING.fullmatch(part) else part.replace("\n>", "\n") for part in parts)
    kept = [part for part, text in zip(parts, unquoted, strict=True) if not any(n.is_in(text) for n in needles)]
    if kept != parts:
        cut = found._replace(body="\n\n".join(kept))
        publish(path, (cut if found.is_edited else cut.sealed()).encode())
