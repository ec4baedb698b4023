import os

import pytest

from tests.watcher.gateways.openclaw.stores import State


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder, with none of the gateway's variables set."""
    for name in [name for name in os.environ if name.startswith(("OPENCLAW_", "CLAWDBOT_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.fixture
def store(home):
    return State(home / ".openclaw")


@pytest.fixture
def sqlite_store(home):
    return State.captured("2026.9.6", home)
