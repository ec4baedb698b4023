"""`install` and `uninstall`, where no systemd manager answers."""

import json
import os
import pty
import shutil
import subprocess
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.rig.captures import CAPTURES
from tests.support.state import DAY, MAIN, eventually, noon

DOG = "My dog is called Biscotti."
GROUP = "agent:main:telegram:group:42"


@pytest.fixture(autouse=True)
def downloads(monkeypatch):
    """A mirror on loopback that lacks the vocabulary. Yields the paths that it was asked for."""
    asked = []

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HOLDOVER_VOCABULARY_URL", f"http://127.0.0.1:{server.server_port}/vocabulary")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield asked
        server.shutdown()


def on_terminal(state, *answers, options=()):
    keyboard, terminal = pty.openpty()
    try:
        os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode() + b"\x04")
        with state.spawn("install", *options, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as run:
            return run.stdout.read().decode()
    finally:
        os.close(keyboard)
        os.close(terminal)


def config(state):
    path = state.home / "config.toml"
    return tomllib.loads(path.read_text()) if path.exists() else {}


def has_hook(state):
    return (state.path / "hooks/holdover/HOOK.md").exists()


def line_of(key, output):
    return next(line for line in output.splitlines() if line.startswith(f"  {key}:"))


def test_the_plan_says_what_each_conversation_gets_and_a_no_changes_nothing(state):
    state.session().say(DOG)
    state.session(GROUP).say("The meeting is on Tuesday.", sender="7")
    state.session("agent:main:cron:nightly").say("Check the backups.")
    before = state.snapshot()
    plan = state.cli("install", stdin="n\n", code=1).stdout
    assert "notes and handoff" in line_of(MAIN, plan) and "tokens" in line_of(MAIN, plan)
    assert ": handoff," in line_of(GROUP, plan)
    assert ": nothing," in line_of("agent:main:cron:nightly", plan)
    assert "Daily upkeep is off" in plan and "indexer" in plan
    assert state.snapshot() == before and not state.home.exists()


def test_with_no_terminal_it_asks_for_yes_and_changes_nothing(state):
    assert "--yes" in state.cli("install", "--flush", "gateway", code=2).stderr
    assert not state.home.exists() and not has_hook(state)


def test_with_no_manager_it_says_so_sets_up_the_hook_and_prints_the_cron_line(state, downloads):
    output = state.cli("install", "--yes").stdout
    assert "no systemd manager" in output and output.splitlines()[-1].startswith("*/5 * * * * ")
    assert has_hook(state)
    assert (config(state), downloads) == ({}, [])


def test_a_machine_without_systemctl_is_no_error(state, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "no systemd manager" in state.cli("install", "--yes").stdout


def test_json_has_the_plan_and_the_outcome_and_nothing_else(state):
    state.session().say(DOG)
    outcome = state.json("install", "--yes", "--no-service", "--maintain")
    assert set(outcome) == {
        "conversations",
        "shared_agents",
        "service",
        "cron",
        "steps",
        "curation_tokens_a_day",
        "notices",
        "errors",
    }
    assert [(one["session_key"], one["notes"]) for one in outcome["conversations"]] == [(MAIN, True)]
    assert outcome["service"] is None
    assert [" watcher run " in outcome["cron"][0], " watcher maintain " in outcome["cron"][1]] == [True, True]


def test_handoffs_only_shows_in_the_plan_and_no_notes_are_written(state):
    state.session(GROUP).say("Hello all.", sender="7")
    session = state.session().say(DOG)
    assert ": handoff," in line_of(MAIN, state.cli("install", "--yes", "--handoffs-only").stdout)
    session.reset()
    state.cli("run")
    assert state.notes() == "" and "Biscotti" in state.hook()


def test_flush_is_written_among_the_users_comments(state):
    text = '# mine\n[flush]\nvia = "extract" # for now\nquiet_minutes = 10  # short\n\n[handoff] # later\n'
    state.configure(text)
    state.session().say(DOG)
    assert ": handoff," in line_of(MAIN, state.cli("install", "--yes", "--flush", "off").stdout)
    assert (state.home / "config.toml").read_text() == text.replace("extract", "off")


def test_an_unknown_route_is_refused_with_the_choices(state):
    assert "anthropic" in state.cli("install", "--yes", "--flush", "gpt", code=2).stderr


def test_a_model_route_fetches_the_vocabulary_and_what_is_missing_is_only_a_notice(state, downloads):
    notices = " ".join(state.json("install", "--yes", "--flush", "openai")["notices"])
    assert downloads == ["/vocabulary"] and has_hook(state)
    assert "HTTP 404" in notices and "flush.model" in notices


@pytest.mark.parametrize(("answer", "via"), [("", "gateway"), ("n", "extract")])
def test_a_terminal_is_asked_once_about_the_model_and_told_the_cost(state, answer, via):
    state.configure(f"gateway_command = {json.dumps(str(state.path / 'absent'))}\n")
    output = on_terminal(state, answer, "y")
    assert "recommend" in output and "200,000 tokens a day" in output
    assert config(state)["flush"] == {"via": via}
    assert "recommend" not in on_terminal(state, "y")


def test_a_terminal_is_not_asked_with_yes(state):
    assert "?" not in on_terminal(state, options=["--yes"])
    assert has_hook(state) and config(state) == {}


def test_a_terminal_is_offered_handoffs_only_where_others_can_talk(state):
    state.session(GROUP).say("Hello all.", sender="7")
    on_terminal(state, "y", "n", "y")
    assert config(state)["agents"] == {"main": {"flush": {"via": "off"}}}


def test_uninstall_gives_the_gateways_config_back_and_lists_what_remains(state):
    state.session().say(DOG).reset()
    before = (state.path / "openclaw.json").read_bytes()
    state.cli("install", "--yes")
    state.cli("run")
    remains = " ".join(state.json("uninstall")["remains"])
    assert str(state.memory) in remains and str(state.home) in remains
    assert (state.path / "openclaw.json").read_bytes() == before and not has_hook(state)
    state.cli("uninstall")


def test_purge_asks_first_and_leaves_the_notes(state):
    state.session().say(DOG).reset()
    state.cli("install", "--yes")
    state.cli("run")
    state.cli("uninstall", "--purge", stdin="n\n", code=1)
    assert has_hook(state)
    state.cli("uninstall", "--purge", "--yes")
    assert not state.home.exists() and "Biscotti" in state.notes()


def test_purge_refuses_while_our_store_has_the_only_copy_of_a_transcript(state):
    archive = state.session(at=noon(60)).say(DOG).reset().path
    os.utime(archive, (noon(60), noon(60) + DAY))
    state.cli("install", "--yes")
    state.cli("run", "--all")
    state.cli("cleanup")
    error = state.cli("uninstall", "--purge", "--yes", code=2).stderr
    assert "only copy of 1 transcript" in error and "restore --all" in error and has_hook(state)
    state.cli("restore", "--all")
    state.cli("uninstall", "--purge", "--yes")
    assert "Biscotti" in archive.read_text() and not state.home.exists()


def test_purge_keeps_our_folder_under_a_running_daemon(state):
    with state.spawn("watch") as daemon:
        try:
            eventually((state.home / "daemon.sock").exists)
            assert "still running" in state.cli("uninstall", "--purge", "--yes", code=1).stderr
        finally:
            daemon.terminate()
    assert state.home.exists()


def test_a_broken_config_does_not_keep_the_hook_in_place(state):
    state.cli("install", "--yes")
    state.configure("[flush")
    assert "not valid TOML" in state.cli("uninstall", code=1).stderr
    assert not has_hook(state)


def test_purge_spares_the_notes_of_hermes_which_live_in_our_folder(state, tmp_path):
    state.path = shutil.copytree(CAPTURES / "hermes-0.19.0", tmp_path / ".hermes")
    state.home, state.memory = state.path / "holdover", state.path / "holdover/memory"
    state.configure('owners = ["alice"]')
    assert "sent once, and has at most 10,000 characters" in state.cli("install", "--yes").stdout
    state.cli("run", "--all")
    notes = state.notes()
    for _ in range(2):
        outcome = state.json("uninstall", "--purge", "--yes")
        assert "but the notes" in outcome["steps"][-1] and outcome["remains"][:-1] == [f"the notes in {state.memory}"]
        assert list(state.home.iterdir()) == [state.memory] and state.notes() == notes != ""


def test_aish_is_promised_no_hook_and_no_handoff(state, tmp_path):
    state.path = tmp_path / "history"
    (state.path / "sessions").mkdir(parents=True)
    (state.path / "memory.jsonl").write_text('{"meta": {"aish_version": "0.1"}}\n')
    output = on_terminal(state, "y")
    assert "has no hook" in output and "*/5 * * * *" in output
    assert "A handoff is" not in output and "recommend" not in output
    state.cli("uninstall", "--purge", "--yes")
    assert sorted(path.name for path in state.path.iterdir()) == ["memory.jsonl", "sessions"]
