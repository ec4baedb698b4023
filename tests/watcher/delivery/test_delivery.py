"""Requests of version 2, through the command and the daemon, and what is reported of them."""

import json
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from processors.recalled import CLOSING, OPENING
from tests.support.state import MAIN, eventually
from watcher import clock
from watcher.delivery import receipts, wire
from watcher.gateways import open_gateway
from watcher.health import doctor
from watcher.home import Home
from watcher.sidecar import Sidecar

QUESTION = "Who serviced the boiler?"


@pytest.fixture
def talked(state):
    state.session().say("Ottokar serviced the boiler, after the heartbeat poll.").reset()
    state.session(at=time.time())
    state.cli("run")
    return state


def request(op="recall", text=QUESTION, **fields):
    return {"version": 2, "op": op, "sessionKey": MAIN, "text": text, **fields}


def by_command(state, *arguments, **fields):
    return json.loads(state.cli("hook", stdin=json.dumps(request(*arguments, **fields))).stdout)


def findings(state):
    with closing(Sidecar(open_gateway(state.path), dry_run=True)) as sidecar:
        return [(one.level, one.text) for one in doctor.examine(sidecar) if one.check == "recall"]


def leave(state, **fields):
    usual = {"at": clock.now(), "op": "recall", "agentId": "main", "sessionKey": MAIN, "via": "socket"}
    receipts.leave(Home(state.path), usual | fields)


def test_the_command_gives_framed_text_and_a_receipt_whose_id_can_be_read(talked):
    reply = by_command(talked)
    assert reply["text"].startswith(OPENING) and reply["text"].endswith(CLOSING)
    assert "heartbeat\N{NO-BREAK SPACE}poll" in reply["text"]  # or OpenClaw would drop all of it
    assert "Ottokar" not in json.dumps(reply["receipt"])
    (hit,) = reply["receipt"]["hits"]
    assert "Ottokar" in by_command(talked, "read", hit)["text"]


def test_with_no_daemon_a_reset_does_not_hide_what_was_said_since_the_last_pass(talked, monkeypatch):
    monkeypatch.setattr("watcher.delivery.catching_up.READ_SECONDS", 60)
    talked.session(at=time.time()).say("The kayak is stored at Vestby.").reset(manual=True)
    assert "Vestby" in by_command(talked, "recall", "Where is the kayak stored?")["text"]


@pytest.mark.parametrize(("key", "is_given"), [(MAIN, True), ("agent:main:telegram:direct:6006", False)])
def test_the_owner_at_the_console_brings_no_talk_into_someone_elses_chat(talked, key, is_given):
    reply = by_command(talked, sessionKey=key, senderId="gateway-client", channel="webchat")
    assert ("Ottokar" in reply["text"]) is is_given


def test_recall_may_be_silent_and_a_tool_says_that_it_found_nothing(talked):
    assert by_command(talked, "recall", "zebras")["text"] == ""
    assert by_command(talked, "search", "zebras")["text"].startswith("Nothing was found")
    assert by_command(talked, "dance")["text"] == ""


def test_the_daemon_answers_through_one_worker_that_sees_a_forget_and_goes_with_it(talked):
    def ask(**fields):
        return wire.call(talked.home / "daemon.sock", request(**fields), 60)

    with talked.spawn("watch", stderr=subprocess.DEVNULL) as daemon:
        try:
            assert "Ottokar" in eventually(ask)["text"]
            (worker,) = workers_of(daemon)
            assert ask(sessionKey="agent:nobody:main") is None
            talked.cli("forget", "--match", "Ottokar", "--yes")
            assert ask()["text"] == ""
            assert workers_of(daemon) == [worker]
        finally:
            daemon.terminate()
    assert not worker.exists()


def workers_of(daemon):
    listed = Path(f"/proc/{daemon.pid}/task").glob("*/children")
    children = [Path("/proc", pid) for path in listed for pid in path.read_text().split()]
    return [child for child in children if b"delivery.worker" in (child / "cmdline").read_bytes()]


def test_install_shows_the_cost_and_follows_the_setting(state):
    plugin = state.path / "extensions/holdover"
    assert "at most 800 tokens" in state.cli("install", "--yes", "--no-service").output
    assert plugin.exists()
    state.configure("[recall]\nenabled = false")
    assert "Recall is off" in state.cli("install", "--yes", "--no-service").output
    assert not plugin.exists()
    assert findings(state) == [("ok", "turned off")]


def test_a_gateway_that_forbids_plugins_still_gets_the_hook(state):
    state.configure_gateway(plugins={"enabled": False})
    assert "there is no recall" in state.cli("install", "--yes", "--no-service").output
    assert state.json("status")["hook_installed"]


def test_status_and_doctor_go_by_the_receipts(talked):
    open_gateway(talked.path).hook.install(["/bin/sh"])  # as an earlier release did
    assert findings(talked) == [("warning", "not installed, so no earlier talk is brought into a turn")]
    talked.cli("install", "--yes", "--no-service")
    assert findings(talked) == [("warning", "installed, but the gateway has not asked for it yet")]
    leave(talked, at=clock.now() - 2 * 86_400_000, tokens=700)
    leave(talked, tokens=120)
    leave(talked)
    leave(talked, op="search", tokens=30)
    assert "1 of 2 messages, 1 tool call, about 150 tokens" in talked.cli("status").output
    assert [(level, "about 120 tokens" in text) for level, text in findings(talked)] == [("ok", True)]
    for _ in range(4):
        leave(talked, agentId=None, via="none")
    assert talked.json("status")["agents"][0]["recall"]["failed"] == 4
    assert findings(talked) == [("problem", "4 of the last 7 messages got no answer in time")]


def test_the_record_is_bounded_and_outlives_a_torn_line(state):
    (home := Home(state.path)).prepare()
    for number in range(2000):
        leave(state, at=number)
    with home.recalls.open("a") as file:
        file.write('[]\n{"at": 1')
    times = [receipt.at for receipt in receipts.recent(home)]
    assert times == list(range(times[0], 2000))
    assert 0 < times[0] < 1500
