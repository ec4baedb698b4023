"""What git and formatters do to our blocks is no correction, and undo says only what it did."""

import os
import re
import subprocess
import textwrap

import pytest

DEPOSIT = "Our landlord Mr Brandt told me that the deposit for the flat in Leipzig is 2,400 euros."
ALLERGY = "My daughter Mila is allergic to peanuts."
THEIRS = "# Day\n\n- Bought stamps.\n"


def git(state, *commands):
    for command in commands:
        identity = ["-c", "user.name=Kim", "-c", "user.email=kim@example.org"]
        subprocess.run(["git", *identity, *command.split()], cwd=state.workspace, check=True, capture_output=True)


def talk(state):
    """The facts are too early to be quoted as the last exchanges."""
    state.session().say(DEPOSIT, ALLERGY, "ok", "thanks", "bye").reset()
    state.cli("run")


def facts(state):
    """Which of them a new session is told."""
    handoff = state.hook(session_id=os.urandom(4).hex())
    return [fact for fact in (DEPOSIT, ALLERGY) if fact in handoff]


def edit(state, change):
    state.daily().write_text(change(state.daily().read_text()))
    state.cli("run")


@pytest.fixture
def noted(state):
    state.memory.mkdir()
    state.daily().write_text(THEIRS)
    git(state, "init -b main", "add .", "commit -m first", "branch old")
    talk(state)
    assert facts(state) == [DEPOSIT, ALLERGY]
    return state.notes()


TRIPS = {
    "stash": (["stash"], ["stash pop"]),
    "branch": (["commit -am notes", "checkout old"], ["checkout main"]),
    "reset": (["commit -am notes", "reset --hard old"], ["reset --hard ORIG_HEAD"]),
    "no such file": (["commit -am notes", "switch --orphan empty"], ["switch main"]),
}


@pytest.mark.parametrize("trip", TRIPS)
def test_git_takes_no_fact_away_meanwhile_or_for_good(state, noted, trip):
    for _ in range(2):
        for commands in TRIPS[trip]:
            git(state, *(command.replace("-am", "--allow-empty -am") for command in commands))
            state.cli("run")
            assert facts(state) == [DEPOSIT, ALLERGY]
        assert state.notes() == noted
        git(state, "branch -f empty", "branch -D empty")
    state.lose_ledger()
    state.cli("run", "--all")
    assert (facts(state), state.notes()) == ([DEPOSIT, ALLERGY], noted)


def test_a_stash_of_the_agents_lines_too_is_not_written_over(state, noted):
    edit(state, lambda text: f"{text}\n- Fed the cat.\n")
    git(state, "stash")
    state.cli("run")
    git(state, "stash pop")
    state.cli("run")
    assert (facts(state), state.notes().count("Mila")) == ([DEPOSIT, ALLERGY], 1)


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_deleted_block_is_a_correction_in_a_repository_too(state, noted, is_committed):
    git(state, "commit -am notes", "branch backup")
    state.daily().write_text(THEIRS + "\n")
    git(state, "commit -am less" if is_committed else "status")
    state.cli("run")
    assert facts(state) == []


@pytest.mark.parametrize("pattern", ["- .*Mila.*\n", "(?s)<!--.*-->\n"], ids=["bullet", "block"])
def test_what_is_deleted_and_put_back_counts_again(state, noted, pattern):
    edit(state, lambda text: re.sub(pattern, "", text))
    assert ALLERGY not in facts(state)
    edit(state, lambda text: noted)
    assert facts(state) == [DEPOSIT, ALLERGY]


def wrapped(text, indent="  "):
    return re.sub("(?m)^- .*", lambda line: textwrap.fill(line[0], 34, subsequent_indent=indent), text)


FORMATTERS = {
    "wrapped": wrapped,
    "wrapped flush left": lambda text: wrapped(text, ""),
    "stars": lambda text: text.replace("\n- ", "\n* "),
    "numbers": lambda text: text.replace("\n- ", "\n1.  "),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \r\n"),
    "indented": lambda text: textwrap.indent(text, "  "),
    "underlined heading": lambda text: re.sub("## (.*)", r"\1\n-----", text),
    "no comments": lambda text: wrapped(re.sub("<!--.*\n", "", text)).replace("\n- ", "\n* "),
    "no closing marker": lambda text: re.sub("<!-- /.*\n", "", text),
    "everything wrapped": lambda text: "\n".join(textwrap.fill(line, 40) for line in text.split("\n")),
}


@pytest.mark.parametrize("formatter", FORMATTERS)
def test_a_formatter_cuts_no_fact_and_undo_still_works(state, noted, formatter):
    edit(state, FORMATTERS[formatter])
    assert facts(state) == [DEPOSIT, ALLERGY]
    assert state.cli("undo").stdout.startswith("Undid")
    assert not re.search("Brandt|euros|Mila|peanuts", state.notes())
    assert "Bought stamps." in state.notes()


@pytest.mark.parametrize("formatter", ["wrapped", "wrapped flush left", "stars"])
def test_a_formatted_block_is_read_whole_after_the_ledger_is_lost(state, noted, formatter):
    edit(state, FORMATTERS[formatter])
    state.lose_ledger()
    state.cli("run", "--all")
    assert (facts(state), state.notes().count("Mila")) == ([DEPOSIT, ALLERGY], 1)


def test_an_edit_in_a_wrapped_bullet_is_still_a_correction(state, noted):
    edit(state, lambda text: wrapped(text).replace("2,400", "2,700"))
    assert DEPOSIT.replace("2,400", "2,700") in state.hook()
    assert facts(state) == [ALLERGY]


def test_undo_waits_for_notes_that_are_stashed(state, noted):
    git(state, "stash")
    assert "Nothing was undone" in state.cli("undo", code=1).stderr
    git(state, "stash pop")
    assert state.cli("undo").stdout.startswith("Undid")
    assert state.notes() == THEIRS


def test_undo_does_not_claim_notes_whose_file_is_gone(state, noted):
    state.daily().unlink()
    assert state.cli("undo").stdout.startswith("Found none")


def test_a_forget_names_the_repository_and_holds_when_a_stash_comes_back(state, noted):
    git(state, "stash")
    state.cli("run")
    assert "git repository" in state.cli("forget", "--match", "Mila", "--yes").output
    git(state, "stash pop")
    state.cli("run")
    assert (facts(state), "Mila" in state.notes()) == ([DEPOSIT], False)


def test_undo_follows_a_moved_file(state, noted):
    archived = state.daily().rename(state.memory / "archive.md")
    assert state.cli("undo").stdout.startswith("Undid")
    assert archived.read_text() == THEIRS


def test_undo_says_that_an_edited_line_stays(state, noted):
    edit(state, lambda text: text.replace("peanuts", "cashews"))
    assert "edited stay" in state.cli("undo").output
    assert ("cashews" in state.notes(), "Brandt" in state.notes()) == (True, False)
