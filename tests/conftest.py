import os

import pytest

from tests.support.state import State
from watcher import clock


@pytest.fixture(autouse=True)
def private_home(request, tmp_path_factory, monkeypatch):
    """No test may find the gateway, the services or the caches of whoever runs it."""
    monkeypatch.setenv("SYSTEMD_OFFLINE", "1")  # systemctl then reaches no manager
    if request.node.get_closest_marker("gateway") or request.node.get_closest_marker("model"):
        return  # the rig gives its processes their own environment
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    for name in list(os.environ):
        if name.startswith(("OPENCLAW_", "HERMES_", "XDG_", "DBUS_", "NOTIFY_")):
            monkeypatch.delenv(name)


@pytest.fixture
def state(tmp_path):
    return State(tmp_path)


@pytest.fixture
def set_clock(monkeypatch):
    """Call it with seconds since the epoch to move the clock of commands that run in this process."""
    return lambda at: monkeypatch.setattr(clock, "now", lambda: int(at * 1000))
