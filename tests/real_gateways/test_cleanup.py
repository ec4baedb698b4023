"""Cleanup and reindex, judged by the real gateways' own commands."""

import json
import os
import re
import subprocess

import pytest

from tests.rig.captures import copy_capture
from tests.rig.holdover import Holdover
from tests.rig.model import Model
from tests.rig.openclaw import PATIENCE, OpenClaw
from tests.support.old_sessions import described
from watcher import invocation

pytestmark = pytest.mark.gateway
CAPTURED = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": PATIENCE, "check": True}


def orphans_reported(gateway):
    command = ["openclaw", "doctor", "--non-interactive"]
    found = re.search(r"Found (\d+) orphan transcript", subprocess.run(command, env=gateway.env, **CAPTURED).stdout)
    return int(found[1]) if found else 0


def make_orphan(gateway, key):
    """Drop a session from the index, as a cron run's is dropped."""
    path = gateway.state / "agents/main/sessions/sessions.json"
    index = json.loads(path.read_text())
    del index[key]
    path.write_text(json.dumps(index))


@pytest.mark.parametrize("release", [pytest.param("2026.3.13", marks=pytest.mark.soak), "2026.7.35"])
def test_doctor_finds_no_orphan_after_cleanup_and_restore_gives_the_same_bytes(release, tmp_path):
    sessions = copy_capture(release, tmp_path) / "agents/main/sessions"
    with Model() as model:
        gateway = OpenClaw(release, tmp_path, model)
        make_orphan(gateway, "agent:main:telegram:group:-1001234")
        for path in sessions.iterdir():
            os.utime(path, (0, 0))
        assert orphans_reported(gateway) == 1
        before = described(sessions)

        Holdover(gateway).run("cleanup")

        assert orphans_reported(gateway) == 0
    Holdover(gateway).run("restore", "--all")
    assert described(sessions) == before


def reindex_from_another_home(release, home):
    """Only the environment that holdover gives it can lead the gateway's command to this state folder."""
    with Model() as model:
        gateway = OpenClaw(release, home / "gateway", model)
        (gateway.workspace / "MEMORY.md").write_text("- The cat is called Biscotti.\n")
        command = invocation.command("reindex", gateway.state, "--json")
        done = subprocess.run(command, env={**gateway.env, "HOME": str(home)}, **CAPTURED)
    return json.loads(done.stdout)["gateway"]["main"]


def test_reindex_gets_the_memory_files_into_the_gateways_index(tmp_path):
    assert reindex_from_another_home("2026.9.6", tmp_path) == "updated"
    assert any(b"Biscotti" in path.read_bytes() for path in tmp_path.glob("gateway/.openclaw/**/*.sqlite*"))


@pytest.mark.soak
@pytest.mark.parametrize("release, outcome", [("2026.3.13", "updated"), ("2026.7.35", "no_embedding_key")])
def test_a_missing_embedding_key_is_no_failure(release, outcome, tmp_path):
    assert reindex_from_another_home(release, tmp_path) == outcome
