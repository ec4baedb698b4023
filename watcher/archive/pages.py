"""Where pages were written, so that `forget` can empty them and name the rest."""

from collections.abc import Sequence
from pathlib import Path

from watcher import files
from watcher.errors import ConfigError, explain
from watcher.ingest.erasures import Forget
from watcher.ledger import journal
from watcher.report import Report
from watcher.sidecar import Sidecar

OPENING = "<!doctype html>\n<!-- holdover view -->\n"
PRINTED = ""  # in place of a path
_EMPTIED = f"""{OPENING}<html lang="en"><meta charset="utf-8"><title>holdover</title>
<p><code>holdover forget</code> emptied this page. <code>holdover view</code> writes it again.</p></html>
"""


def default(sidecar: Sidecar) -> Path:
    return sidecar.home.path / "memory.html"


def record(sidecar: Sidecar, place: str) -> None:
    if place not in _places(sidecar):
        journal.append(sidecar.ledger, [{"kind": "page", "path": place}])


def write(sidecar: Sidecar, path: Path, page: bytes) -> None:
    """Call it under the lock, so that a forget cannot miss the page."""
    try:
        if files.exists(path) and not _is_ours(path) and (not path.is_file() or path.stat().st_size):
            raise ConfigError(
                f"{path} exists and is not a page of ours, so it was left alone", "Name another file with --output."
            )
        path.parent.stat()  # a mistyped folder is not worth a record
        record(sidecar, path.name if path == default(sidecar) else str(path))  # our folder may be moved
        files.publish(path, page)
    except OSError as error:
        raise explain(error, "write", path) from error


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    """A page can always be written again, so all of it goes. The file stays, to say what became of it."""
    for path in written(sidecar):
        with report.attempt("empty the page", path):
            for draft in path.parent.glob(".*.holdover-*.tmp"):
                if _is_ours(draft):
                    draft.unlink()
            if _is_ours(path):
                files.publish(path, _EMPTIED.encode())


def written(sidecar: Sidecar) -> list[Path]:
    """Whether or not they are still there."""
    return [sidecar.home.path / place for place in _places(sidecar) if place != PRINTED]


def out_of_reach(sidecar: Sidecar) -> list[str]:
    printed = ["the pages that `holdover view --output -` printed"] if PRINTED in _places(sidecar) else []
    return [*map(_describe, written(sidecar)), *printed]


def _describe(place: Path) -> str:
    try:
        is_emptied = place.read_bytes() == _EMPTIED.encode()
    except OSError:
        is_emptied = False
    if is_emptied:
        return f"any copy of the page {place} (the page itself is now empty)"
    return f"the page that was written to {place}, wherever it is now, and any copy of it"


def _places(sidecar: Sidecar) -> list[str]:
    return [record["path"] for record in journal.records(sidecar.ledger, "page")]


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()
