import pytest

from tests.support.old_sessions import archive
from watcher.gateways.openclaw import memory_index

NO_KEY = 'echo "Memory index failed (main): No API key found for provider openai." >&2; exit 1'


class Command:
    """An executable in the gateway's place that records how it is called. The real one has a test of its own."""

    def __init__(self, state, folder):
        self.path, self.record = folder / "open claw", folder / "calls"
        self.record.touch()
        self.does("true")
        state.configure(f'gateway_command = "{self.path}"\n')
        state.memory.mkdir()
        state.daily().write_text("- A note.\n")

    def does(self, script):
        self.path.write_text(f'#!/bin/sh\necho "$OPENCLAW_STATE_DIR $*" >> "{self.record}"\n{script}\n')
        self.path.chmod(0o700)

    def calls(self):
        return self.record.read_text().splitlines()


@pytest.fixture
def command(state, tmp_path):
    return Command(state, tmp_path)


def outcome(state, *options, code=0):
    return state.json("reindex", *options, code=code)["gateway"]["main"]


def test_our_index_takes_only_what_changed(state, command):
    archive(state, "I live in Graz.")
    live = state.session().say("I keep bees.")
    assert [state.json("reindex")["indexed"] for _ in range(2)] == [2, 0]
    live.say("I keep hens.")
    assert state.json("reindex", "--dry-run")["indexed"] == state.json("reindex")["indexed"] == 1


def test_the_gateway_indexes_only_when_memory_files_or_exports_changed(state, command, tmp_path):
    assert [outcome(state, "--dry-run"), outcome(state), outcome(state)] == ["due", "updated", "unchanged"]
    assert command.calls() == [f"{state.path} memory index --agent main"]
    (state.workspace / "MEMORY.md").write_text("More.\n")
    assert outcome(state) == "updated"
    state.daily().unlink()
    assert outcome(state) == "updated"
    archive(state, "I live in Graz.")
    assert [outcome(state, "--export", tmp_path / "exports") for _ in range(2)] == ["updated", "unchanged"]


def test_a_failure_is_reported_and_tried_again(state, command):
    command.does("echo 'disk on fire' >&2; exit 3")
    assert "exited with 3: disk on fire" in state.cli("reindex", code=1).stderr
    command.does("true")
    assert outcome(state) == "updated"


def test_a_missing_embedding_key_is_explained_but_no_failure(state, command):
    command.does(NO_KEY)
    assert "no embedding key" in state.cli("reindex").stdout
    assert state.cli("maintain").output == ""
    command.does("true")
    assert outcome(state) == "updated"


def test_a_command_that_hangs_is_ended(state, command, monkeypatch):
    command.does("sleep 600 & wait")
    monkeypatch.setattr(memory_index, "TIMEOUT_SECONDS", 0.2)
    assert "did not finish" in state.cli("reindex", code=1).stderr


def test_a_missing_command_is_an_error_only_if_the_config_names_it(state, command, monkeypatch, tmp_path):
    command.path.unlink()
    assert "gateway_command" in state.cli("reindex", code=1).stderr
    state.configure("")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert outcome(state) == "no_command"


def test_the_config_can_leave_the_gateway_out(state, command):
    state.configure(f'gateway_command = "{command.path}"\n[reindex]\ngateway = false\n')
    assert outcome(state) == "off" and command.calls() == []
