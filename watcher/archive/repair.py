"""Write a sound copy of a damaged transcript. The original is only ever read, and no file is replaced."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from watcher import files
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.gateways.capabilities import Finding, Repairer
from watcher.ledger import changes
from watcher.ledger.changes import Change
from watcher.report import Report
from watcher.sidecar import Sidecar


class Diagnosis(NamedTuple):
    findings: list[Finding]
    digest: str  # of the sound form


def diagnose(repairer: Repairer, path: Path) -> Diagnosis:
    findings: list[Finding] = []
    digest = hashlib.sha256()
    for line in repairer.mend(path, findings.append):
        digest.update(line)
    return Diagnosis(sorted(findings, key=lambda finding: finding.line), digest.hexdigest())


def write_copy(sidecar: Sidecar, repairer: Repairer, path: Path, folder: Path | None, digest: str) -> Path:
    copy = (folder or path.parent).absolute() / repairer.copy_name(path.name)
    if os.path.lexists(copy) and _digest(copy) != digest:
        raise HoldoverError(f"cannot write {copy}: it exists and differs", "Move it away, or name a folder with -o.")
    if sidecar.dry_run:
        return copy
    with sidecar.ledger.lock():
        if not copy.exists():
            copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            files.publish_new(copy, _as_diagnosed(repairer.mend(path, lambda finding: None), digest, path))
        files.draft_of(copy).unlink(missing_ok=True)
        _log(sidecar, path.absolute(), copy, digest)
    return copy


def _as_diagnosed(lines: Iterable[bytes], digest: str, path: Path) -> Iterator[bytes]:
    written = hashlib.sha256()
    for line in lines:
        written.update(line)
        yield line
    if written.hexdigest() != digest:
        raise HoldoverError(f"cannot repair {path}: it changed while it was read", "Stop the gateway, then try again.")


def _log(sidecar: Sidecar, original: Path, copy: Path, digest: str) -> None:
    # As URIs, because a file's name need not be UTF-8.
    detail = {"original": original.as_uri(), "copy": copy.as_uri(), "sha256": digest}
    if not any(change.detail == detail for change in changes.find(sidecar.ledger, kind="repair", undone=False)):
        changes.add(sidecar.ledger, sidecar.agents[0].id, "repair", f"a sound copy at {printable(copy)}", detail)


def printable(path: Path) -> str:
    return os.fsencode(path).decode("utf-8", "replace")


def undo(sidecar: Sidecar, agent: Agent, change: Change, report: Report) -> None:
    from urllib.parse import unquote_to_bytes

    original, copy = (
        Path(os.fsdecode(unquote_to_bytes(change.detail[name].removeprefix("file://"))))
        for name in ("original", "copy")
    )
    if not copy.exists():
        report.notices.append(f"{copy} is not there any more, so nothing was removed.")
    elif _digest(copy) != change.detail["sha256"] or not original.exists():
        cause = "it has changed since" if original.exists() else "its original is gone"
        raise HoldoverError(f"{copy} was not removed: {cause}", "Delete it yourself if you do not need it.")
    elif not sidecar.dry_run:
        copy.unlink()


def _digest(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
