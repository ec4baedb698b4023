"""The units' text and the cron line. No manager runs here."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.state import State
from watcher import service
from watcher.errors import ConfigError
from watcher.gateways import open_gateway
from watcher.service import cron, environment, unit_files
from watcher.service.instance import Instance
from watcher.service.manager import Manager, managers
from watcher.sidecar import Sidecar

NAMES = ["plain", "with space-and.dots", """Zoë's 家 100%h $HOME "q" [a]* \\n"""]
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's tools")


def written(manager, state):
    instance = Instance(manager, state.path)
    instance.write(Sidecar(open_gateway(state.path)))
    return instance


def complaints(folder, scope, *units):
    variables = {"SYSTEMD_UNIT_PATH": f"{folder}:", "XDG_RUNTIME_DIR": str(folder.parent), "HOME": str(Path.home())}
    command = [shutil.which("systemd-analyze"), f"--{scope}", "verify", "--recursive-errors=no", *units]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@needs_systemd
@pytest.mark.parametrize("scope", ["user", "system"])
def test_systemd_finds_no_fault_in_any_unit(tmp_path, scope):
    folder = tmp_path / "units"
    instances = [written(Manager(scope, folder), State(tmp_path / name)) for name in (*NAMES, "长" * 30)]
    fitted = [unit for instance in instances for unit in (instance.watch, instance.maintain, instance.timer)]
    bare = [name.replace("@", "@srv-agent") for name in unit_files.templates(scope)]
    assert complaints(folder, scope, *fitted, *bare) == (0, "")
    instances[0].drop_in(unit_files.WATCH).write_text("[Service]\nNice=very\n")
    assert "very" in complaints(folder, scope, instances[0].watch)[1]


@needs_systemd
@pytest.mark.parametrize("path", [*(f"/srv/{name}/.openclaw" for name in NAMES), "/.hidden/a:b_c"])
def test_an_instance_is_named_as_systemd_would_name_it(path):
    assert unit_files.instance(Path(path)) == subprocess.check_output(["systemd-escape", "-p", path], text=True).strip()


def test_a_state_folder_has_one_instance_by_whichever_name(state, tmp_path):
    (tmp_path / "link").symlink_to(state.path)
    assert unit_files.instance(tmp_path / "link") == unit_files.instance(state.path)


def test_upkeep_has_the_same_sandbox_as_the_daemon():
    def sandbox(name):
        text = unit_files.templates("system")[name].decode().partition("LimitCORE=0")[2].partition("[Install]")[0]
        return [line for line in text.splitlines() if line and not line.startswith("#")]

    assert "ProtectSystem=strict" in sandbox(unit_files.WATCH)
    assert sandbox(unit_files.MAINTAIN) == sandbox(unit_files.WATCH)


def test_a_path_with_a_line_break_is_refused_before_any_unit_is_written(tmp_path):
    with pytest.raises(ConfigError, match="--no-service"):
        written(Manager("user", tmp_path / "units"), State(tmp_path / "two\nlines"))
    assert not (tmp_path / "units").exists()


def test_relative_paths_do_not_reach_the_service(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".:/usr/bin::node_modules/.bin:/bin:/usr/bin")
    monkeypatch.setenv("OPENCLAW_CONFIG_PATH", "gateway.json")
    monkeypatch.setenv("HERMES_HOME", "~/hermes")
    wanted = {"PATH": "/usr/bin:/bin", "OPENCLAW_CONFIG_PATH": f"{tmp_path}/gateway.json", "HERMES_HOME": "~/hermes"}
    assert wanted.items() <= environment.inherited().items()


@pytest.mark.parametrize("name", NAMES)
def test_the_cron_line_saves_a_reset_in_silence(tmp_path, name):
    state = State(tmp_path / name)
    state.session().say("My dog is called Biscotti.").reset()
    command = cron.line("run", state.path).split(" ", 5)[5]
    assert "%" not in command.replace(r"\%", "")
    done = subprocess.run(["/bin/sh", "-c", command.replace(r"\%", "%")], env={}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "Biscotti" in state.notes()


def test_the_cron_line_keeps_only_the_part_of_path_that_has_the_gateway(state, tmp_path, monkeypatch):
    (tmp_path / "openclaw").touch(mode=0o755)
    monkeypatch.setenv("PATH", f"/opt/unrelated{os.pathsep}{tmp_path}")
    assert f" PATH={tmp_path}:/usr/bin:/bin " in cron.line("run", state.path)


def test_no_service_is_no_problem_but_a_key_file_that_others_can_read_is(state):
    assert service.problems(state.path) == []
    state.configure("")
    (state.home / "service.env").touch()
    (state.home / "service.env").chmod(0o644)
    ((problem, fix),) = service.problems(state.path)
    assert "service.env" in problem and "600" in fix


def test_a_unit_that_is_not_enabled_or_whose_python_is_gone_is_a_problem(state, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(sys, "executable", "/removed/bin/python")
        written(managers()[0], state)
    found = [problem for problem, _ in service.problems(state.path)]
    assert len(found) == 2 and "another copy" in found[0] and "not enabled" in found[1]


def test_units_are_removed_even_when_their_manager_does_not_answer(state):
    instance = written(managers()[0], state)
    assert "was left as it is" in state.cli("install", "--yes").stdout
    assert "does not answer" in state.cli("uninstall").stdout
    assert list(instance.manager.folder.iterdir()) == []


def test_install_asks_to_restart_a_daemon_that_it_does_not_manage(state):
    assert "restart it" not in state.cli("install", "--no-service", "--yes").stdout
    with (state.home / "daemon.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "restart it" in state.cli("install", "--no-service", "--yes").stdout
