import json
import os
import time

import pytest

from tests.support.state import HOUR, eventually


def faults(state, code):
    found = [check for check in state.json("doctor", code=code)["checks"] if check["level"] != "ok"]
    assert all(check["fix"] for check in found)
    return {check["check"]: check["text"] for check in found}


def hook_was_called(state, seconds_ago=0, **fields):
    call = {"at": int((time.time() - seconds_ago) * 1000), "room": 20000, "via": "socket", **fields}
    (state.home / "last-call.json").write_text(json.dumps(call))


@pytest.fixture
def healthy(state):
    state.configure_gateway(meta={"lastTouchedVersion": "2026.7.35"})
    state.session(at=time.time() - 60).say("My dog is called Biscotti.")
    state.cli("install", "--yes", "--no-service")
    state.cli("run")
    hook_was_called(state)
    (state.home / "recalls.jsonl").write_text(json.dumps({"at": int(time.time() * 1000), "op": "recall"}))
    return state


def test_a_sound_set_up_has_no_faults(healthy):
    assert faults(healthy, code=0) == {}


def test_before_install_it_names_what_is_missing_and_creates_nothing(state):
    assert faults(state, code=1).keys() == {"gateway", "hook", "daemon"}
    assert not state.home.exists()


def test_a_hook_that_turns_have_passed_by_is_a_problem(healthy):
    hook_was_called(healthy, seconds_ago=5 * HOUR)
    assert "turns since" in faults(healthy, code=1)["hook"]


def test_little_room_is_a_warning(healthy):
    hook_was_called(healthy, room=300)
    assert "only 300" in faults(healthy, code=0)["hook"]


@pytest.mark.parametrize(
    ("check", "name", "content"),
    [
        ("config", "holdover/config.toml", "onwers = []"),
        ("ledger", "holdover/ledger.sqlite", "not a database" * 100),
        ("store", "agents/main/sessions/sessions.json", "{ torn"),
        ("hook", "hooks/holdover/handler.js", "// edited"),
    ],
)
def test_a_damaged_file_is_named_by_its_own_check(healthy, check, name, content):
    (healthy.path / name).write_text(content)
    assert list(faults(healthy, code=1)) == [check]


def test_notes_on_a_drive_that_is_away_are_named_by_the_doctor_and_the_pass(state):
    state.memory.symlink_to(state.path / "away")
    state.session().say("I live in Leipzig.").reset()
    assert "out of reach" in state.cli("run", code=1).stderr
    assert f"{state.memory} is a link that leads nowhere" in state.cli("doctor", code=1).output


def test_an_open_folder_is_a_problem(healthy):
    healthy.home.chmod(0o755)
    assert "open to other users" in faults(healthy, code=1)["permissions"]


def test_a_model_route_needs_its_settings_and_the_tokenizer(healthy):
    healthy.configure('[flush]\nvia = "openai"\nbase_url = "http://127.0.0.1:9/v1"')
    assert faults(healthy, code=1).keys() == {"model", "tokenizer"}


def test_a_daemon_that_is_older_than_the_program_is_to_be_restarted(state):
    with state.spawn("watch") as daemon:
        try:
            eventually((state.home / "daemon.sock").exists)
            assert "Restart" not in state.cli("doctor", code=1).output
            os.utime(state.home / "daemon.lock", (0, 0))
            assert "Restart `holdover watch`" in state.cli("doctor", code=1).output
        finally:
            daemon.terminate()
