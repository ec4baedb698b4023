"""aish's files as its published format describes them."""

import fcntl
import json
import os
import re
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.support.state import HOUR, State, noon, stamp
from watcher.errors import ConfigError
from watcher.gateways import open_gateway
from watcher.ledger import changes

FACTS = ("My dog is called Biscotti.", "I prefer tabs over spaces.", "I live in Ghent.", "My laptop is called anvil.")
HEADER = {"meta": {"aish_version": "0.1"}}
THEIRS = {"id": 7, "ts": "2026-05-16T10:00:00Z", "kind": "fact", "content": "Uses fish as the login shell."}


class Killed(BaseException):
    pass


def lines(*entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


class History(State):
    def __init__(self, folder):
        self.path, self.home, self.file = folder, folder / "holdover", folder / "memory.jsonl"
        (folder / "sessions").mkdir(parents=True)
        self.file.write_text(lines(HEADER, THEIRS))
        self.at = noon()

    def session(self, *texts, extra=(), changed_at=None):
        self.at += 60
        said = [{"role": role, "content": c} for text in texts for role, c in (("user", text), ("assistant", "Okay."))]
        path = self.path / "sessions" / f"{stamp(self.at)[:19].replace(':', '-')}Z.jsonl"
        path.write_text(lines({"meta": {"started": stamp(self.at), "model": "m"}}, *said, *extra))
        os.utime(path, (changed_at or self.at,) * 2)
        return path

    def added(self):
        return [json.loads(line) for line in self.file.read_text().splitlines()[2:]]

    def loaded(self):
        """What aish would load of ours."""
        forgotten = {entry.get("target") for entry in self.added()}
        return " ".join(entry.get("content", "") for entry in self.added() if entry["id"] not in forgotten).strip()

    @contextmanager
    def running(self):
        with self.file.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield


@pytest.fixture
def aish(tmp_path):
    return History(tmp_path / "history")


def test_a_quiet_session_adds_its_three_best_items_once_and_no_notes(aish):
    log = aish.session(*FACTS)
    aish.cli("run")
    aish.cli("run")
    assert aish.file.read_text().startswith(lines(HEADER, THEIRS))
    assert [(entry["id"], entry["source"]) for entry in aish.added()] == [
        (n, f"holdover:{log.stem}") for n in (8, 9, 10)
    ]
    assert all(entry["content"] in FACTS for entry in aish.added())
    assert all(entry["kind"] == ("pref" if "prefer" in entry["content"] else "fact") for entry in aish.added())
    assert not list(aish.path.rglob("*.md"))


def test_a_long_session_with_no_facts_still_adds_what_it_was_about(aish):
    aish.session("hmm", "ok", "thanks")
    aish.cli("run")
    assert [(entry["kind"], entry["content"]) for entry in aish.added()] == [
        ("context", "Asked in an earlier session: hmm")
    ]


def test_a_short_session_adds_nothing_until_min_turns_allows_it(aish):
    aish.session(*FACTS[:2])
    aish.cli("run")
    assert aish.added() == []
    aish.configure("[flush]\nmin_turns = 4")
    aish.cli("run")
    assert len(aish.added()) == 2


def test_a_session_that_aish_summarised_adds_nothing(aish):
    log = aish.session(*FACTS, extra=[{"role": "assistant", "content": "fact: a yacht", "meta": "summarize"}])
    aish.cli("run")
    assert aish.added() == []
    assert "yacht" not in aish.cli("show", log).stdout


def test_a_log_that_is_not_yet_quiet_waits(aish, set_clock):
    aish.session(*FACTS, changed_at=time.time())
    aish.cli("run")
    assert aish.added() == []
    set_clock(time.time() + HOUR)
    aish.cli("run")
    assert len(aish.added()) == 3


def test_while_aish_runs_nothing_is_added_and_nothing_waits_for_it(aish):
    aish.session(*FACTS)
    with aish.running():
        assert "aish is using it" in aish.cli("run").stdout
        assert aish.added() == []
    aish.cli("run")
    with aish.running():
        assert len(aish.added()) == 3


def test_a_crash_after_the_write_and_a_lost_ledger_add_nothing_twice(aish, monkeypatch):
    aish.session(*FACTS)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(changes, "add", Mock(side_effect=Killed))
        aish.cli("run")
    written = aish.added()
    aish.cli("run")
    aish.lose_ledger()
    aish.cli("run")
    assert len(written) == 3
    assert aish.added() == written
    assert [change["kind"] for change in aish.json("log")["changes"]] == ["aish"]


def test_what_the_memory_already_says_is_not_repeated(aish):
    aish.session(FACTS[0], "ok", "thanks")
    aish.session(FACTS[0], FACTS[2], "thanks")
    aish.cli("run")
    assert aish.loaded() == f"{FACTS[0]} {FACTS[2]}"


def test_secrets_and_talk_not_to_be_remembered_stay_out(aish):
    secret = "ghp_" + "a1B2" * 9
    aish.session(f"Remember that my token is {secret}.", "Don't remember this: I own a yacht.", FACTS[0])
    aish.cli("run")
    assert "Biscotti" in aish.loaded()
    assert secret not in aish.loaded()
    assert "yacht" not in aish.loaded()


@pytest.mark.parametrize(
    ("example", "form"),
    [
        ("2026-05-16T10:00:00Z", r'"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"'),
        (1778925600, r"\d{10}"),
        (1778925600000, r"\d{13}"),
        (1778925600.5, r"\d{10}\.\d+"),
    ],
)
def test_times_follow_the_files_own_entries(aish, example, form):
    aish.file.write_text(lines(HEADER, {**THEIRS, "ts": example}))
    aish.session(*FACTS)
    aish.cli("run")
    assert re.fullmatch(form, json.dumps(aish.added()[0]["ts"]))


def test_damaged_lines_are_kept_and_do_not_swallow_ours(aish):
    damaged = lines(HEADER, THEIRS) + '{"id": 8, "con'
    aish.file.write_text(damaged)
    log = aish.session(*FACTS)
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n").replace(b"\r\n", b"\r\n{torn\r\n", 1))
    os.utime(log, (aish.at, aish.at))
    assert aish.json("run")["lost_lines"] == 1
    assert len([json.loads(line) for line in aish.file.read_text().removeprefix(damaged + "\n").splitlines()]) == 3


def test_a_missing_memory_file_is_not_created_and_a_foreign_one_is_not_touched(aish):
    aish.session(*FACTS)
    aish.file.unlink()
    assert "has not created" in aish.cli("run").stdout
    assert not aish.file.exists()
    aish.file.write_text("my notes\n")
    assert "not a memory file" in aish.cli("run", code=1).stderr
    assert aish.file.read_text() == "my notes\n"


def test_a_dry_run_and_a_pause_add_nothing(aish, set_clock):
    aish.session(*FACTS, changed_at=aish.at + 600)
    assert "memory.jsonl" in aish.cli("run", "--dry-run").stdout
    set_clock(aish.at + 300)
    aish.cli("pause")
    set_clock(aish.at + HOUR)
    aish.cli("resume")
    aish.cli("run")
    assert aish.added() == []


def test_undo_forgets_our_items_for_good_and_says_what_stays(aish):
    aish.session(*FACTS)
    aish.cli("run")
    with aish.running():
        assert "Quit aish" in aish.cli("undo", code=1).stderr
    assert "The text stays in" in aish.cli("undo").stdout
    aish.lose_ledger()
    aish.cli("run")
    assert [entry.get("target") for entry in aish.added()] == [None, None, None, 8, 9, 10]


def test_forget_takes_the_matching_item_once_aish_has_quit(aish):
    aish.session(*FACTS[:3])
    aish.cli("run")
    with aish.running():
        assert "after aish has quit" in aish.cli("forget", "--match", "biscotti", "--yes").stdout
    assert "The text stays in" in aish.cli("run").stdout
    assert aish.loaded() == " ".join(FACTS[1:3])
    assert b"Biscotti" not in aish.our_bytes()


def test_forgetting_a_session_leaves_the_others_and_what_aish_wrote(aish):
    first = aish.session(FACTS[0], "ok", "thanks")
    aish.session(FACTS[2], "ok", "thanks")
    aish.cli("run")
    aish.cli("forget", first.stem, "--yes")
    assert "item 7, not ours" in aish.cli("forget", "--match", "login shell", "--yes").stdout
    assert [entry["target"] for entry in aish.added() if entry["kind"] == "forget"] == [8]


def test_install_says_that_there_is_no_hook(aish):
    aish.session(*FACTS)
    assert "aish has no hook" in aish.cli("install", "--yes", "--no-service").stdout


def test_the_folder_is_recognised_only_when_named():
    folder = History(Path.home() / ".openclaw").path
    assert open_gateway(folder).name == "aish"
    with pytest.raises(ConfigError):
        open_gateway(None)


def test_a_rule_that_would_lose_its_exception_is_left_out(aish):
    folders = ", ".join(f"the builds of branch {number}" for number in range(8))
    rule = f"Remember that you may delete anything under /srv/builds without asking me first, such as {folders}"
    aish.session(f"{rule}, except the release folder.", *FACTS[:2])
    aish.cli("run")
    assert "Biscotti" in aish.loaded() and "delete" not in aish.loaded()


@pytest.mark.parametrize(("days_ago", "when", "is_added"), [(1, "in 10 days", True), (20, "tomorrow at 3pm", False)])
def test_an_appointment_is_added_with_its_date_unless_it_is_past(aish, days_ago, when, is_added):
    aish.at = noon(days_ago)
    aish.session(f"My dentist appointment is {when}.", *FACTS[:2])
    aish.cli("run", "--all")
    assert "Biscotti" in aish.loaded()
    assert ("dentist" in aish.loaded()) == (f"(due {stamp(noon(-9))[:10]})" in aish.loaded()) == is_added
