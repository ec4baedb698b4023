from contextlib import closing
from pathlib import Path

import pytest

from watcher.gateways import open_gateway
from watcher.notes import whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar

FAILS_WHEN_READ = Path("/proc/self/mem")


@pytest.mark.skipif(not FAILS_WHEN_READ.exists(), reason="needs Linux")
def test_a_note_that_opens_and_then_cannot_be_read_is_reported_by_name(state):
    state.memory.mkdir(parents=True, exist_ok=True)
    (state.memory / "damaged.md").symlink_to(FAILS_WHEN_READ)
    (state.memory / "whole.md").write_text("Biscotti")
    report = Report()
    with closing(Sidecar(open_gateway(state.path))) as sidecar:
        assert dict(whereabouts.texts(sidecar.agents[0], report)) == {"memory/whole.md": "Biscotti"}
    [error] = report.errors
    assert "damaged.md" in error
