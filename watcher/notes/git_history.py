"""Tell a block that git has put aside, in a stash or on another branch, from one that somebody deleted."""

import os
from pathlib import Path

from processors.memory import blocks as markdown

_MOST_VERSIONS = 100
_SECONDS = 5


def repository_of(path: Path) -> Path | None:
    real = path.resolve()
    return next((folder for folder in (real, *real.parents) if os.access(folder / ".git", os.F_OK)), None)


def put_aside(path: Path) -> set[str]:
    """The ids of the blocks that this file has in other commits, and never had on the way to the current one."""
    if not (root := repository_of(path)):
        return set()
    name = path.resolve().relative_to(root).as_posix()
    return _ids(root, name, "--all", "--reflog") - _ids(root, name, "HEAD")


def _ids(root: Path, name: str, *starts: str) -> set[str]:
    commits = _git(root, "rev-list", "--full-history", f"--max-count={_MOST_VERSIONS}", *starts, "--", name).split()
    versions = "".join(f"{commit}:{name}\n" for commit in commits)
    return markdown.marked_ids(_git(root, "cat-file", "--batch", stdin=versions)) if commits else set()


def _git(root: Path, *arguments: str, stdin: str = "") -> str:
    """Only for plumbing that reads: it takes no lock and runs no hook. With no git, there is no history."""
    import subprocess

    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=root,
            env=environment,
            input=os.fsencode(stdin),
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode("utf-8", "replace")
