import json
import os
import re

from tests.support.state import HOUR, MAIN, day_of, noon

DOG = "My dog is called Biscotti."


def test_before_any_pass_it_reports_and_creates_nothing(state):
    assert "never" in state.cli("status").output
    assert not state.home.exists()


def test_it_counts_episodes_charts_notes_and_links_parents(state):
    state.session().say(DOG, "I live in Leipzig.").reset()
    state.session(at=noon() + HOUR).reset()
    state.cli("run")
    (agent,) = state.json("status", "--episodes")["agents"]
    assert (agent["saved"], agent["skipped_why"]) == (1, {"empty": 1})
    assert [episode["parent"] for episode in agent["episodes"]] == [None, agent["episodes"][0]["id"]]
    assert re.search(rf"{day_of(noon())} +2 #+", state.cli("status").output)


def test_the_last_handoff_is_the_one_that_the_hook_says_it_delivered(state):
    state.session().say(DOG).reset()
    state.hook()
    assert state.json("status")["agents"][0]["last_handoff"] is None
    receipt = {"at": 1_700_000_000_000, "agentId": "main", "sessionKey": MAIN, "chars": 512, "via": "socket"}
    (state.home / "deliveries/a.json").write_text(json.dumps(receipt))
    assert f"2023-11-14 22:13 to {MAIN}, 512 characters" in state.cli("status").output


def test_check_fails_while_talk_goes_unsaved_and_is_silent_otherwise(state):
    archive = state.session().say(DOG).reset()
    os.utime(archive.path, (archive.at, archive.at))
    assert "should have been saved" in state.cli("status", "--check", code=1).stderr
    assert re.search(r"^holdover_healthy\{.*\} 0$", state.cli("status", "--prometheus").stdout, re.M)
    state.cli("run")
    assert state.cli("status", "--check").output == ""


def test_prometheus_lines_are_well_formed(state):
    state.session().say(DOG).reset()
    state.cli("run")
    lines = state.cli("status", "--prometheus").stdout.splitlines()
    assert all(
        re.fullmatch(r'# (HELP|TYPE) holdover_\w+ .+|holdover_\w+\{(\w+="[^"]*",?)+\} \d+', line) for line in lines
    )
    assert f'holdover_episodes{{state_dir="{state.path}",agent="main",state="saved"}} 1' in lines
