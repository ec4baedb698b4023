"""An installed copy does the main job away from the checkout."""

import json
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
WRITE_UNITS = """
import sys, pathlib, watcher
from watcher.gateways import open_gateway
from watcher.service.instance import Instance
from watcher.service.manager import Manager
from watcher.sidecar import Sidecar
state, folder = map(pathlib.Path, sys.argv[1:])
for scope in ("user", "system"):
    Instance(Manager(scope, folder / scope), state).write(Sidecar(open_gateway(state)))
print(watcher.__file__)
"""


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(environment, *arguments):
    venv.create(environment)
    run(sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", *arguments, cwd=environment)


def assert_does_the_main_job(environment, state):
    away, holdover = state.path.parent, environment / "bin/holdover"
    state.session().say("My dog is called Biscotti.").reset()
    run(holdover, "install", "--yes", "--no-service", "--state-dir", state.path, cwd=away)
    run(holdover, "run", "--state-dir", state.path, cwd=away)
    assert "Biscotti" in state.notes()
    assert "Biscotti" in run(holdover, "view", "--output", "-", "--state-dir", state.path, cwd=away)

    hook = state.path / "hooks/holdover"
    assert (hook / "handler.js").stat().st_size
    command = json.loads((hook / "settings.json").read_text())["command"]
    request = {"version": 1, "agentId": "main", "sessionKey": "agent:main:main", "sessionId": "next"}
    assert Path(command[0]).is_relative_to(environment)
    assert "Biscotti" in run(*command, cwd=away, input=json.dumps(request))

    imported = run(command[0], "-c", WRITE_UNITS, state.path, away / "units", cwd=away)
    assert Path(imported.strip()).is_relative_to(environment)
    for scope in ("user", "system"):
        assert "Type=notify" in (away / "units" / scope / "holdover@.service").read_text()
        (drop_in,) = (away / "units" / scope).glob("holdover@*.d/*.conf")
        assert command[0] in drop_in.read_text()


def test_a_wheel_does_the_main_job(state, tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    environment = tmp_path / "environment"
    pip_install(environment, "--no-index", "--no-deps", "--no-compile", *tmp_path.glob("*.whl"))
    # Borrow the dependencies. The .pth files among them, which lead to the checkout, are not followed.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert_does_the_main_job(environment, state)


@pytest.mark.soak
def test_an_install_from_git_with_its_own_dependencies_does_the_main_job(state, tmp_path):
    pip_install(tmp_path / "environment", f"git+{ROOT.as_uri()}")
    assert_does_the_main_job(tmp_path / "environment", state)
