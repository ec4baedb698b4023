"""What becomes of the memory files when an agent writes them. `tests/real_gateways` has the real agent."""

import os
import time

import pytest

from tests.support.curating import FACTS, talk
from tests.support.state import DAY, HOUR, noon
from tests.support.trust import mark
from watcher.curation import rescue
from watcher.errors import HoldoverError
from watcher.gateways.openclaw import OpenClaw

OWN = "- Has a dog, says the agent.\n"


class ScriptedAgent:
    turns = 0

    def check(self, agent, model):
        pass

    def take_turn(self, agent, prompt, model, timeout_seconds):
        self.turns, self.prompt = self.turns + 1, prompt
        self.act()
        return 30_000

    def writes_are_trusted(self):
        return self.is_trusted


@pytest.fixture
def agent(state, monkeypatch):
    scripted = ScriptedAgent()
    monkeypatch.setattr(OpenClaw, "turn_taker", lambda gateway, command: scripted)
    state.configure('[flush]\nvia = "agent"\n')
    state.memory.mkdir()
    scripted.act = lambda: append(state.daily(), OWN)
    return scripted


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_the_agents_notes_stand_alone_even_after_a_rebuild_and_the_handoff_has_the_facts(state, agent):
    talk(state)
    assert state.json("run")["model"]["tokens"] == 30_000
    state.lose_ledger()
    state.cli("run")
    assert (state.notes(), agent.turns) == (OWN, 1)
    assert "Biscotti" in state.hook().split("## Critical Context")[1].split("\n## ")[0]


def test_what_the_agent_wrote_reaches_the_handoff_unless_nobody_said_it(state, agent):
    agent.act = lambda: append(state.daily(), "## Notes\n- Walks a whippet daily.\n- Has a cat called Rex.\n")
    talk(state, *FACTS, "so nice out, walking the whippet as I do daily")
    state.cli("run")
    assert "Walks a whippet daily." in state.hook() and "Rex" not in state.hook()
    assert state.notes().count("whippet") == 1


def test_an_agent_that_writes_nothing_leaves_us_to_write_the_notes(state, agent):
    agent.act = lambda: None
    talk(state)
    state.cli("run")
    assert FACTS[0] in state.notes()


def test_whatever_the_agent_overwrote_or_deleted_comes_back(state, agent, set_clock):
    state.daily().write_text("- The boiler was serviced.\n")
    memory, user = state.workspace / "MEMORY.md", state.workspace / "USER.md"
    memory.write_text("# Long ago\n- Was born in Graz.\n- Likes figs.\n")
    user.write_text("Name: Nora\n", "utf-16")
    talk(state, "I play the oboe.")
    state.cli("run")
    set_clock(time.time() + 3 * DAY)
    agent.act = lambda: (state.daily().write_text(OWN), memory.write_text("- Likes figs.\n"), user.unlink())
    talk(state, at=noon() + HOUR)
    assert "Restored" in state.cli("run").output
    state.cli("run")
    assert [state.notes().count(word) for word in (OWN, "boiler", "oboe")] == [1, 1, 1]
    assert [memory.read_text().count(word) for word in ("Graz", "figs")] == [1, 1]
    assert "Name: Nora" in user.read_text()


@pytest.fixture
def crashed(state, agent, monkeypatch):
    """The pass died during a turn in which the agent overwrote MEMORY.md."""
    memory = state.workspace / "MEMORY.md"
    memory.write_text("- Was born in Graz.\n- Likes figs.\n")
    agent.act = lambda: memory.write_text(OWN)
    talk(state)
    with monkeypatch.context() as dying:
        dying.setattr(rescue, "restore", lambda *arguments: os._exit(9))
        if not (child := os.fork()):
            try:
                state.cli("run")
            finally:
                os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    state.configure("")
    return memory


def test_an_overwrite_is_mended_after_a_crash(state, crashed):
    state.cli("run")
    assert "Graz" in crashed.read_text()


def test_a_change_long_after_the_crash_is_the_users_own(state, crashed):
    os.utime(crashed, (time.time() + HOUR,) * 2)
    state.cli("run")
    assert crashed.read_text() == OWN


def test_forgotten_text_is_not_restored(state, crashed):
    state.cli("forget", "--match", "born in Graz", "--yes")
    assert b"Graz" not in state.our_bytes()
    state.cli("run")
    assert "figs" in crashed.read_text() and "Graz" not in crashed.read_text()


def test_the_agents_notes_take_the_place_of_extractive_ones_until_that_is_undone(state, agent, set_clock):
    def fail():
        raise HoldoverError("the turn failed")

    writes, agent.act = agent.act, fail
    talk(state)
    state.cli("run", code=1)
    agent.act = writes
    set_clock(time.time() + HOUR)
    state.cli("run")
    assert state.notes() == OWN
    state.cli("undo")
    assert [state.notes().count(text) for text in (OWN, *FACTS)] == [1, 1, 1, 1]


@pytest.mark.parametrize("is_trusted", [True, False])
def test_the_agent_is_asked_to_keep_a_tracked_long_term_file_only_where_that_is_harmless(state, agent, is_trusted):
    state.configure('[flush]\nvia = "agent"\n[memory]\nlong_term = true\n')
    agent.is_trusted = is_trusted
    mark(state, "MEMORY.md")
    talk(state)
    state.cli("run")
    assert ("MEMORY.md" in agent.prompt) == is_trusted
