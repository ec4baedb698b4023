"""`holdover watch` as a real process, and its scheduler on scripted time."""

import json
import shutil
import signal
import socket
import subprocess
import time
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest

from tests.support.facts import code, numbered
from tests.support.state import MAIN, MINUTE, State, eventually, noon
from watcher import invocation
from watcher.daemon.scheduler import LONGEST_BURST_SECONDS, TIMER_SECONDS, Scheduler

DOG = "My dog is called Biscotti."


@contextmanager
def watching(state, *options):
    with state.spawn("watch", *options, stderr=subprocess.PIPE, text=True) as daemon:
        try:
            eventually(lambda: (state.home / "daemon.sock").exists() and state.json("status")["last_pass_at"])
            yield daemon
        finally:
            daemon.terminate()


def ask(state, line):
    with chdir(state.home), socket.socket(socket.AF_UNIX) as client:
        client.connect("daemon.sock")
        client.sendall(line)
        return json.loads(client.makefile().readline())


def request(session_id="next"):
    return json.dumps({"version": 1, "agentId": "main", "sessionKey": MAIN, "sessionId": session_id}).encode() + b"\n"


@pytest.mark.parametrize("options", [(), ("--poll",)])
def test_a_reset_is_saved_and_sigterm_stops_it_cleanly(state, options):
    session = state.session(at=time.time() - 10).say(DOG)
    with watching(state, *options) as daemon:
        assert state.json("status")["daemon_running"]
        session.reset()
        eventually(lambda: "Biscotti" in state.notes())
        daemon.send_signal(signal.SIGTERM)
        assert daemon.wait(30) == 0
        assert "Biscotti" not in daemon.stderr.read()
    assert not (state.home / "daemon.sock").exists()


def test_the_timer_saves_a_conversation_that_went_quiet(state):
    state.session(at=time.time() - 30 * MINUTE + 3).say(DOG)
    with watching(state):
        eventually(lambda: "Biscotti" in state.notes())


def test_a_new_agent_is_picked_up(state):
    with watching(state):
        (state.path / "workspace-work").mkdir()
        state.session("agent:work:main", agent="work").say(DOG).reset()
        eventually(lambda: list(state.path.glob("workspace-work/memory/*.md")))


def test_the_socket_serves_handoffs_at_a_long_path_and_survives_bad_requests(tmp_path):
    state = State(tmp_path / ("long" * 30))
    state.session().say(DOG).reset()
    with watching(state):
        assert "error" in ask(state, b"not json\n")
        assert "at most" in ask(state, b"x" * 70_000)["error"]
        built = ask(state, request())["text"]
        assert "Biscotti" in built
        assert ask(state, request())["text"] == built


def test_a_second_daemon_is_refused(state):
    with watching(state):
        second = state.spawn("watch", stderr=subprocess.PIPE, text=True)
        assert "already serves" in second.communicate()[1]
        assert second.returncode == 1
        assert ask(state, request())["text"] == ""


def test_two_runs_beside_the_daemon_save_each_fact_once(state):
    with watching(state):
        for number in range(40):
            state.session(at=noon() + number * MINUTE).say(numbered(number)).reset()
        runs = [state.spawn("run", stdout=subprocess.DEVNULL) for _ in range(2)]
        assert [run.wait() for run in runs] == [0, 0]
    assert [state.notes().count(code(number)) for number in range(40)] == [1] * 40


def test_a_state_folder_replaced_under_the_daemon_is_followed(state, tmp_path):
    state.session().say(numbered(1)).reset()
    with watching(state):
        eventually(lambda: code(1) in state.notes())
        shutil.copytree(state.path, tmp_path / "copy", ignore=shutil.ignore_patterns("*.sock", "*-shm"))
        state.path.rename(tmp_path / "old")
        (tmp_path / "copy").rename(state.path)
        state.session(at=noon() + MINUTE).say(numbered(2)).reset()
        eventually(lambda: code(2) in state.notes())
        assert code(2) in ask(state, request())["text"]
    assert state.notes().count(code(1)) == 1


def started_scheduler():
    scheduler = Scheduler()
    assert scheduler.take(0) == "timer"
    return scheduler


def test_a_burst_of_events_is_one_look_once_it_is_quiet():
    scheduler = started_scheduler()
    scheduler.changed(10.0)
    scheduler.changed(10.1)
    assert [scheduler.take(now) for now in (10.2, 10.3, 10.4)] == ["", "events", ""]


def test_events_that_never_stop_do_not_put_the_look_off_for_ever():
    scheduler = started_scheduler()
    for tick in range(int(LONGEST_BURST_SECONDS * 10) + 1):
        scheduler.changed(10 + tick / 10)
    assert scheduler.take(10 + LONGEST_BURST_SECONDS) == "events"


def test_the_timer_fires_without_events_and_earlier_when_something_is_due():
    scheduler = started_scheduler()
    scheduler.due_in(60, now=0)
    assert [scheduler.take(now) for now in (59, 60, 61, 60 + TIMER_SECONDS)] == ["", "timer", "", "timer"]


def test_a_reset_whose_event_an_overflow_dropped_is_still_saved(state):
    queue_length = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if queue_length > 100_000:
        pytest.skip("this machine's inotify queue is too long to fill")
    session = state.session(at=time.time() - 10).say(DOG)
    with watching(state) as daemon:
        daemon.send_signal(signal.SIGSTOP)
        for _ in range(queue_length // 2 + 100):
            (state.sessions() / "noise.tmp").touch()
            (state.sessions() / "noise.tmp").unlink()
        session.reset()
        daemon.send_signal(signal.SIGCONT)
        eventually(lambda: "Biscotti" in state.notes())


@pytest.mark.parametrize("limit", ["max_inotify_instances", "max_inotify_watches"])
def test_it_polls_when_inotify_is_used_up(state, limit):
    """The limit is lowered in a user namespace of the test's own."""
    lowered = ["unshare", "-Ur", "sh", "-c", f'echo 0 > /proc/sys/user/{limit} && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*lowered, "true"], capture_output=True).returncode:
        pytest.skip("inotify's limits cannot be lowered in a namespace here")
    session = state.session(at=time.time() - 10).say(DOG)
    with subprocess.Popen([*lowered, *invocation.command("watch", state.path)], stderr=subprocess.PIPE) as daemon:
        try:
            eventually(lambda: state.json("status")["last_pass_at"])
            session.reset()
            eventually(lambda: "Biscotti" in state.notes())
        finally:
            daemon.terminate()
        assert b"polling instead" in daemon.stderr.read()
