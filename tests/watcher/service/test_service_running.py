"""The units under a real systemd."""

import json
import sys
import time
from pathlib import Path

import pytest

from tests.rig.model import Model, text_of
from tests.rig.openclaw import OpenClaw
from tests.support.state import State, eventually
from tests.support.systemd_host import OUTSIDE_TMP, booted
from watcher import invocation
from watcher.service import unit_files

AWKWARD = """Zoë's 家 100%h $HOME ${X} [a]* "q" \\n"""
SECRET = "-".join(["not", "a", "real", "key"])


@pytest.fixture
def host(tmp_path):
    with booted(tmp_path, "user") as host:
        yield host


@pytest.fixture
def system(tmp_path):
    with booted(tmp_path, "system") as host:
        yield host


def install(host, state_dir, *options, **variables):
    return json.loads(host.holdover("install", state_dir, "--yes", "--json", *options, **variables))


def problems(host, state_dir):
    script = "import sys, pathlib, watcher.service as s; print(s.problems(pathlib.Path(sys.argv[1])))"
    return host.run(sys.executable, "-c", script, state_dir)


def assert_saves_a_reset(state, name):
    state.session(at=time.time() - 10).say(f"My dog is called {name}.").reset()
    eventually(lambda: name in state.notes())


def add_drop_in(host, unit, text):
    path = host.units / f"{unit}.d/override.conf"
    path.write_text(f"[Service]\n{text}\n")
    host.systemctl("daemon-reload")
    return path


def test_the_service_saves_a_reset_also_after_sigkill_and_after_an_upgrade(host, state):
    outcome = install(host, state.path)
    unit = outcome["service"]
    assert "loginctl enable-linger" in " ".join(outcome["steps"])
    assert (host.show(unit, "UnitFileState"), outcome["cron"]) == ("enabled", [])
    assert host.run("cat", f"/proc/{host.show(unit, 'MainPID')}/stat").split()[18] == "10"
    assert_saves_a_reset(state, "Biscotti")

    add_drop_in(host, unit, "RestartSec=100ms")
    host.systemctl("kill", "--signal=SIGKILL", unit)
    assert_saves_a_reset(state, "Pretzel")
    assert host.show(unit, "NRestarts") == "1"

    before = host.show(unit, "MainPID")
    (host.units / "holdover@.service").write_text("[Service]\nExecStart=/bin/false\n")
    assert "outdated" in problems(host, state.path)
    assert any(step.startswith("Restarted") for step in install(host, state.path)["steps"])
    assert host.show(unit, "MainPID") not in (before, "0")
    assert "outdated" not in problems(host, state.path)
    assert_saves_a_reset(state, "Waffle")


def test_a_daemon_that_hangs_is_replaced(host, state):
    unit = install(host, state.path)["service"]
    assert host.show(unit, "WatchdogUSec") == "2min"
    add_drop_in(host, unit, "WatchdogSec=8\nWatchdogSignal=SIGKILL\nRestartSec=100ms")
    host.systemctl("restart", unit)
    host.systemctl("kill", "--signal=SIGSTOP", unit)
    assert_saves_a_reset(state, "Biscotti")
    assert host.show(unit, "NRestarts") != "0"


def test_two_gateways_run_at_once_and_leave_one_by_one(host, tmp_path):
    first, second = State(tmp_path / "first"), State(tmp_path / ("长" * 30))
    gone, staying = (install(host, state.path, "--maintain")["service"] for state in (first, second))
    assert_saves_a_reset(first, "Biscotti")
    own = add_drop_in(host, gone, "Nice=5")

    assert str(own) in host.holdover("uninstall", first.path)
    assert host.show(gone, "ActiveState") == "inactive"
    assert not first.json("status")["daemon_running"]
    host.systemctl("restart", staying)
    assert_saves_a_reset(second, "Pretzel")
    assert "Pretzel" not in first.notes()

    host.holdover("uninstall", second.path, "--purge", "--yes")
    assert not second.home.exists()
    assert [path for path in host.units.rglob("*") if not path.is_dir()] == [own]
    assert host.systemctl("list-units", "--all", "--no-legend", "holdover*") == ""


def test_awkward_paths_and_the_gateways_variables_arrive_whole_but_no_secret(host, tmp_path):
    state = State(tmp_path / AWKWARD)
    state.configure_gateway(agents={"defaults": {"userTimezone": "UTC"}})
    state.configure("")
    (state.home / "service.env").write_text(f"MODEL_KEY={SECRET}\n")
    (python := tmp_path / AWKWARD / "venv").symlink_to(sys.prefix)
    path = f"{tmp_path / AWKWARD}:{host.environment['PATH']}"
    wanted = {"PATH": path, "TZ": "Asia/Tokyo", "OPENCLAW_STATE_DIR": str(state.path)}
    wanted["OPENCLAW_WORKSPACE_DIR"] = str(state.workspace)
    command = [python / "bin/python3", *invocation.command("install", state.path, "--yes", "--json")[1:]]
    unit = json.loads(host.run(*command, OPENCLAW_GATEWAY_TOKEN=SECRET, **wanted))["service"]
    seen = host.environment_of(unit)
    assert {name: seen[name] for name in wanted} == wanted
    assert [name for name, value in seen.items() if value == SECRET] == ["MODEL_KEY"]
    assert_saves_a_reset(state, "Biscotti")


def test_the_timer_is_off_until_asked_for_and_then_stays_as_it_was_left(host, state):
    unit = install(host, state.path)["service"]
    timer = unit.replace("holdover@", "holdover-maintain@").replace(".service", ".timer")
    assert host.show(timer, "ActiveState") == "inactive"
    for options, expected in ((["--maintain"], "active"), ([], "active"), (["--no-maintain"], "inactive")):
        install(host, state.path, *options)
        assert host.show(timer, "ActiveState") == expected
    host.systemctl("stop", unit)
    assert "is not running" in problems(host, state.path)
    state.session().say("My dog is called Biscotti.").reset()
    host.systemctl("start", host.show(timer, "Unit"))
    assert "Biscotti" in state.notes()


def test_a_service_that_cannot_start_is_an_error_and_can_be_removed(host, state):
    state.configure_gateway(agents={"defaults": {"workspace": "${NOTES_AT}"}})
    (error,) = install(host, state.path, code=1, NOTES_AT=str(state.workspace))["errors"]
    assert "did not start" in error and "journalctl --user" in error and "service.env" in error
    host.holdover("uninstall", state.path, NOTES_AT=str(state.workspace))
    assert host.systemctl("list-units", "--all", "--no-legend", "holdover*") == ""


def test_the_service_takes_over_from_a_daemon_started_by_hand(host, state):
    with state.spawn("watch") as daemon:
        try:
            eventually((state.home / "daemon.sock").exists)
            outcome = install(host, state.path)
        finally:
            daemon.terminate()
    assert "takes over" in " ".join(outcome["steps"])
    eventually(lambda: host.show(outcome["service"], "ActiveState") == "active")


def test_the_template_works_with_no_drop_in(host, state):
    host.units.mkdir(parents=True)
    (host.units / unit_files.WATCH).write_bytes(unit_files.templates("user")[unit_files.WATCH])
    (host.home / ".local").mkdir()
    (host.home / ".local/bin").symlink_to(Path(sys.executable).parent)
    host.systemctl("daemon-reload")
    host.systemctl("start", host.run("systemd-escape", "--template", unit_files.WATCH, "--path", state.path))
    assert_saves_a_reset(state, "Biscotti")


def test_root_gets_the_system_unit_which_writes_only_to_the_gateways_folders(system, tmp_path):
    state, inside = State(tmp_path / AWKWARD), OUTSIDE_TMP / AWKWARD / ".openclaw"
    state.memory = tmp_path / "elsewhere/memory"
    state.memory.parent.mkdir()
    state.configure_gateway(agents={"defaults": {"workspace": str(OUTSIDE_TMP / "elsewhere")}})
    outcome = install(system, inside, "--maintain")
    unit = outcome["service"]
    assert "linger" not in " ".join(outcome["steps"])
    assert system.run("ls", "/etc/systemd/system/multi-user.target.wants", "--literal") == unit
    assert_saves_a_reset(state, "Biscotti")
    assert problems(system, inside) == "[]"

    pid = system.show(unit, "MainPID")
    status = system.run("cat", f"/proc/{pid}/status")
    assert all(line in status for line in ("NoNewPrivs:\t1", "Seccomp:\t2", f"CapEff:\t{0:016}"))
    system.run("touch", f"/proc/{pid}/root{inside}/allowed")
    for folder in (OUTSIDE_TMP, "/run", "/etc/systemd"):
        system.run("touch", f"/proc/{pid}/root{folder}/forbidden", code=1)
    system.systemctl("start", unit.replace("holdover@", "holdover-maintain@"))

    state.configure_gateway(agents={"defaults": {"workspace": str(OUTSIDE_TMP / "moved")}})
    assert "newer than the sandbox" in problems(system, inside)
    system.holdover("uninstall", inside)
    assert system.run("find", "/etc/systemd/system", "-mindepth", "1") == ""


def test_the_system_unit_reaches_a_state_folder_in_tmp(system, state):
    install(system, state.path)
    assert_saves_a_reset(state, "Biscotti")


@pytest.mark.gateway
@pytest.mark.parametrize("release", [pytest.param("2026.7.35", marks=pytest.mark.soak), "2026.9.6"])
def test_the_gateways_own_commands_work_inside_the_system_units_sandbox(system, tmp_path, release):
    state, inside = State(tmp_path), OUTSIDE_TMP / ".openclaw"
    with Model() as model:
        config = {"agents": {"defaults": {"workspace": str(inside / "workspace")}}}
        path = OpenClaw(release, tmp_path, model, config).env["PATH"]
        unit = install(system, inside, PATH=path)["service"]
        state.configure('[flush]\nvia = "gateway"\nmin_turns = 1\ntimeout_seconds = 200\n')
        state.session(at=time.time() - 10).say("My dog is called Biscotti.").reset()
        eventually(lambda: any("Biscotti" in text_of(request) for request in model.requests), 200)
    assert system.show(unit, "ProtectSystem") == "strict"
