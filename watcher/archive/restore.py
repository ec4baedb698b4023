"""Put stored files back where they were, with the same bytes, mode and time."""

import errno
import os
from collections.abc import Sequence
from pathlib import Path

from watcher import clock
from watcher.archive import vault
from watcher.archive.vault import packed
from watcher.archive.vault.packed import Label, Stored
from watcher.errors import ConfigError, HoldoverError
from watcher.files import sync_folder
from watcher.gateways.base import Source
from watcher.ledger import changes, episodes
from watcher.report import Report
from watcher.sidecar import Sidecar

_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)


def restore(sidecar: Sidecar, name: str, report: Report) -> list[str]:
    """`name` is a session id, an episode id or a file's name; empty for everything. Returns the paths."""
    ledger = sidecar.ledger
    with ledger.lock():
        chosen = vault.listing(sidecar.home, report)
        if name:
            chosen = vault.with_side_files([stored for stored in chosen if name in _names(stored.label)], chosen)
        if name and not chosen and not _is_with_the_gateway(sidecar, name):
            raise ConfigError(f"our store has no session {name}", "`holdover restore --all --dry-run` lists its files.")
        restored = put_back(sidecar, chosen, report)
        for agent_id in sorted({label.agent for label in restored}):
            paths = [label.path for label in restored if label.agent == agent_id]
            summary = f"files brought back from the store: {len(paths)}"
            changes.add(ledger, agent_id, "restore", summary, {"paths": paths})
    return [label.path for label in restored]


def put_back(sidecar: Sidecar, chosen: Sequence[Stored], report: Report) -> list[Label]:
    restored = []
    for done, stored in enumerate(chosen):
        report.progress("Restoring", done, len(chosen))
        target = sidecar.gateway.state_dir / stored.label.path
        with report.attempt("restore", target):
            is_there = os.path.lexists(target)
            if is_there and packed.digest(packed.chunks_of(target)) != stored.label.sha256:
                raise HoldoverError(
                    f"cannot restore {target}: a different file has that name",
                    f"Move that file away and restore again. Our copy stays in {stored.file}.",
                )
            if not sidecar.dry_run:
                sidecar.ledger.put(f"restored:{stored.label.path}", clock.now())
                _write(stored, target, is_there)
            restored.append(stored.label)
    return restored


def _names(label: Label) -> set[str]:
    episode_ids = (episodes.identify(label.agent, session, entry) for session, entry in label.episodes)
    return {label.session, label.path, Path(label.path).name, *vault.sessions_in(label), *episode_ids}


def _is_with_the_gateway(sidecar: Sidecar, name: str) -> bool:
    """So that restoring twice is no error."""
    names = {name, *(episode.session_id for episode in episodes.named(sidecar.ledger, name))}
    sources = (s for agent in sidecar.agents for s in sidecar.gateway.sources(agent) if isinstance(s, Source))
    return any(names & {source.session_id, source.name, Path(source.name).name} for source in sources)


def _write(stored: Stored, target: Path, is_there: bool) -> None:
    draft = target.with_name(packed.DRAFT)
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        if not is_there:
            packed.write_draft(draft, packed.unpacked(stored), stored.label.mode, stored.label.mtime_ns)
            _name_without_replacing(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    sync_folder(target.parent)
    vault.remove(stored.file)


def _name_without_replacing(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS or os.path.lexists(target):
            raise
        draft.rename(target)
