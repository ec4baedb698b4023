"""Old transcripts for the tests of cleanup, restore and search."""

import os

from tests.support.state import MAIN, noon


def archive(state, *texts, days_ago=40, key=MAIN, **options):
    """A session that was reset long ago, and its live successor."""
    session = state.session(key, at=noon(days_ago)).say(*texts, **options).reset()
    state.session(key)
    return aged(session)


def orphan(state, *texts, days_ago=40):
    state.edit_index("main", lambda index: None)
    return aged(state.session("", at=noon(days_ago)).say(*texts))


def aged(session):
    for path in session.path.parent.glob(f"{session.id}*"):
        os.utime(path, (session.at, session.at))
    return session


def name_of(session):
    return str(session.path.relative_to(session.state.path))


def stored(state):
    return sorted(path for path in (state.home / "store").rglob("*") if path.is_file())


def described(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) for path in folder.iterdir()}
