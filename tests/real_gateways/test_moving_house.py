"""The gateway is upgraded to SQLite, or runs in a container."""

import json
import shlex
import subprocess

import pytest

from tests.rig.holdover import Holdover, eventually
from tests.rig.model import Model, text_of
from tests.rig.openclaw import MAIN, OpenClaw
from tests.rig.script import Script, is_chat
from watcher.gateways.openclaw.hook import OpenClawHook

pytestmark = [pytest.mark.gateway, pytest.mark.soak]


def system_prompt(requests):
    return text_of(next(filter(is_chat, requests)), "system", "developer")


def counts(workspace, *words):
    notes = "".join(path.read_text() for path in workspace.glob("memory/*.md"))
    return [notes.count(word) for word in words]


def test_an_upgrade_to_sqlite_duplicates_no_note_and_keeps_the_handoff(tmp_path):
    with Model(Script("")) as model:
        old = OpenClaw("2026.7.35", tmp_path, model)
        Holdover(old).run("install", "--yes", "--no-service")
        with old:
            old.say("My dog is called Biscotti.")
            old.call("sessions.reset", key=MAIN)
            assert "Biscotti" in system_prompt(old.say("I live in Leipzig."))
        Holdover(old).run("run")

        new = OpenClaw("2026.9.6", tmp_path, model)
        holdover = Holdover(new)
        with holdover.watching():
            subprocess.run(
                ["openclaw", "doctor", "--fix", "--non-interactive"], env=new.env, check=True, capture_output=True
            )
            assert list(new.state.glob("agents/main/session-sqlite-import-archive/*"))
            with new:
                assert "Biscotti" in system_prompt(new.say("I drive a green Skoda."))
                new.call("sessions.reset", key=MAIN)
                first = system_prompt(new.say("Where were we?"))
        holdover.run("run")
    assert [word in first for word in ("Biscotti", "Leipzig", "Skoda")] == [True] * 3
    assert counts(new.workspace, "Biscotti", "Leipzig", "Skoda") == [1, 1, 1]
    assert len(json.loads(holdover.run("status", "--json", "--episodes"))["agents"][0]["episodes"]) == 3


def test_a_gateway_that_sees_its_folder_at_another_path_and_has_no_command_gets_its_handoff(tmp_path):
    if subprocess.run(["unshare", "-Urm", "true"]).returncode:
        pytest.skip("mount namespaces are not available")
    inside = tmp_path / "container"
    (inside / ".openclaw").mkdir(parents=True)
    with Model(Script("")) as model:
        workspace = {"agents": {"defaults": {"workspace": str(inside / ".openclaw/workspace")}}}
        gateway = OpenClaw("2026.9.6", tmp_path / "host", model, workspace)
        mount = shlex.join(["mount", "--bind", str(gateway.state), str(inside / ".openclaw")])
        gateway.launcher = ["unshare", "-Urm", "sh", "-c", f'{mount} && exec "$@"', "sh", "env", f"HOME={inside}"]
        holdover = Holdover(gateway)
        holdover.run("install", "--yes", "--no-service")
        OpenClawHook(gateway.state, gateway.config_path).install(["/not/in/the/container"])
        with holdover.watching(), gateway:
            gateway.say("My dog is called Biscotti.")
            gateway.call("sessions.reset", key=MAIN)
            assert "Biscotti" in system_prompt(gateway.say("Where were we?"))
            assert eventually(lambda: counts(gateway.workspace, "Biscotti") == [1])
    assert list((inside / ".openclaw").iterdir()) == []
