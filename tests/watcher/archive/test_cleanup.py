import json
import random
import subprocess
import time

import pytest
import zstandard

from tests.rig.captures import copy_capture, editing
from tests.support.old_sessions import aged, archive, described, name_of, orphan, stored
from tests.support.state import DAY, MAIN, State, noon, stamp
from watcher.archive import vault
from watcher.archive.vault import packed as store_file
from watcher.home import Home

FACT = "I am allergic to peanuts."
GROUP = "agent:main:telegram:group:-100"


def captured(release, home):
    state = State(home / "unused")
    state.path = copy_capture(release, home)
    state.home = state.path / "holdover"
    return state


def why_left(state, session, *options, code=0):
    before = session.path.read_bytes()
    left = state.json("cleanup", *options, code=code)["left"]
    assert session.path.read_bytes() == before
    return left[name_of(session)]


def test_old_archives_orphans_and_trajectories_are_noted_and_then_moved(state):
    old, lost = archive(state, FACT), orphan(state, "My locker code is 4821.", days_ago=50)
    trajectory = f"agents/main/sessions/{old.id}.trajectory.jsonl"
    state.cli("run")
    assert state.notes() == ""

    result = state.json("cleanup")

    assert sorted(result["moved"]) == sorted([name_of(old), name_of(lost), trajectory])
    assert not old.path.exists() and not lost.path.exists()
    assert state.notes().count("peanuts") == state.notes().count("4821") == 1
    assert vault.count_transcripts(Home(state.path)) == 2
    assert {path.stat().st_mode & 0o777 for path in stored(state)} == {0o600}
    assert state.json("cleanup")["moved"] == []
    assert "peanuts" in state.cli("show", old.id).output


def test_cleanup_notes_no_old_talk_that_it_does_not_move(state):
    recent = archive(state, FACT, days_ago=20)
    assert why_left(state, recent) == "not old enough"
    assert state.notes() == ""
    assert name_of(recent) in state.json("cleanup", "--older-than", "2w")["moved"]


def test_the_age_can_come_from_the_config(state):
    recent = archive(state, FACT, days_ago=20)
    state.configure("[cleanup]\nolder_than_days = 10\n")
    assert name_of(recent) in state.json("cleanup")["moved"]


def test_the_space_won_is_what_the_files_shrank_by(state):
    session = orphan(state, *(f"Crate {number} holds spare bolts." for number in range(200)))
    size = session.path.stat().st_size
    won = state.json("cleanup")["bytes_won"]
    assert won == size - stored(state)[0].stat().st_size > size / 2


def test_any_zstd_reader_gets_the_original_from_a_stored_file(state):
    original = orphan(state, FACT).path.read_bytes()
    state.cli("cleanup")
    with stored(state)[0].open("rb") as file:
        assert zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True).read() == original


def test_a_dry_run_names_the_same_files_and_changes_nothing(state):
    archive(state, FACT)
    before = state.snapshot()
    planned = state.json("cleanup", "--dry-run", "--purge-older-than", "400d")
    assert state.snapshot() == before
    done = state.json("cleanup")
    assert len(done["moved"]) == 2
    assert (sorted(planned["moved"]), planned["bytes_won"]) == (sorted(done["moved"]), done["bytes_won"])


def test_a_live_session_stays_however_old(state):
    live = aged(state.session(at=noon(90)).say(FACT))
    state.remember_key(live)
    assert why_left(state, aged(live)) == "the gateway still refers to it"
    assert stored(state) == []


@pytest.mark.parametrize(
    "entry",
    [
        lambda s: {"sessionFile": f"/moved/elsewhere/{s.path.name}"},
        lambda s: {"compactionCheckpoints": [{"preCompaction": {"sessionFile": str(s.path)}}]},
        lambda s: {"compactionCheckpoints": [{"preCompaction": {"sessionId": s.id}}]},
    ],
    ids=["session file", "checkpoint file", "checkpoint session"],
)
def test_a_file_that_the_index_names_stays(state, entry):
    session = orphan(state, FACT)
    state.edit_index("main", lambda index: index.update({MAIN: {"sessionId": "other", **entry(session)}}))
    assert why_left(state, session) == "the gateway still refers to it"


def test_the_parents_of_a_live_session_stay(state):
    grandparent, parent, child = orphan(state, FACT), orphan(state, "I live in Graz."), state.session()
    for session, source in ((child, parent), (parent, grandparent)):
        header, rest = session.path.read_text().split("\n", 1)
        session.path.write_text(json.dumps({**json.loads(header), "parentSession": str(source.path)}) + "\n" + rest)
    aged(parent)
    assert why_left(state, parent) == why_left(state, grandparent) == "the gateway still refers to it"


def test_a_locked_file_stays(state):
    session = orphan(state, FACT)
    session.path.with_name(session.path.name + ".lock").write_text("{}")
    assert why_left(state, session) == "locked"


def test_the_gateways_rollback_copies_and_other_files_stay(state):
    session = orphan(state, FACT)
    folder = state.path / "agents/main/session-sqlite-import-archive"
    folder.mkdir()
    for suffix in (".checkpoint.0b1c.jsonl", ".jsonl.bak.2026", ".jsonl.tmp"):
        session.path.with_name(session.id + suffix).write_bytes(session.path.read_bytes())
    aged(session).path = session.path.rename(folder / f"agent_main_main.{session.path.name}.imported-1")
    assert why_left(state, session) == "the gateway's rollback copy"
    assert stored(state) == []


def test_an_unreadable_index_moves_nothing(state):
    sessions = [archive(state, FACT), orphan(state, "I live in Graz.")]
    state.cli("run", "--all")
    (state.sessions() / "sessions.json").write_text('{"agent:main:main": {"sessionId')
    assert "sessions.json" in state.json("cleanup", code=1)["errors"][0]
    assert all(session.path.exists() for session in sessions)


def test_without_an_index_nothing_counts_as_an_orphan(state):
    session = orphan(state, FACT)
    (state.sessions() / "sessions.json").unlink()
    assert "index is missing" in why_left(state, session)


@pytest.mark.parametrize("tail", [b'undefined\n{"type":"custom"}\n', b'{"type":"message","mess'], ids=["middle", "end"])
def test_a_parse_error_is_never_a_reason_to_remove_a_file(state, tail):
    session = orphan(state, FACT)
    session.path.write_bytes(session.path.read_bytes() + tail)
    assert "damaged lines" in why_left(state, aged(session), "--purge-older-than", "0d")


def test_a_file_that_cannot_be_read_stays_and_the_rest_is_moved(state):
    sound, broken = orphan(state, FACT), archive(state, "I live in Graz.")
    packed = zstandard.compress(broken.path.read_bytes())
    broken.path = broken.path.rename(f"{broken.path}.zst")
    broken.path.write_bytes(packed[:-20])
    assert why_left(state, broken, code=1) == "it cannot be read"
    assert not sound.path.exists()


def test_a_file_that_is_no_transcript_stays(state):
    session = orphan(state)
    session.path.write_text('{"reading": 12}\n')
    assert why_left(state, aged(session)) == "it holds no transcript"


def test_a_transcript_stays_until_its_notes_can_be_written(state):
    session = archive(state, FACT)
    state.daily(session.at).mkdir(parents=True)
    assert "notes are not written" in why_left(state, session, code=1)
    state.daily(session.at).rmdir()
    assert name_of(session) in state.json("cleanup")["moved"]
    assert state.notes().count("peanuts") == 1


def test_a_transcript_stays_while_the_workspace_is_read_only(state):
    session = archive(state, FACT)
    state.workspace.chmod(0o500)
    assert "read-only workspace" in why_left(state, session)
    state.workspace.chmod(0o700)
    assert name_of(session) in state.json("cleanup")["moved"]
    assert state.notes().count("peanuts") == 1


@pytest.mark.parametrize("key", [GROUP, "agent:main:cron:nightly"])
def test_talk_that_is_meant_to_have_no_notes_is_moved_without_them(state, key):
    session = archive(state, FACT, key=key)
    assert name_of(session) in state.json("cleanup")["moved"]
    assert state.notes() == ""


def test_deleted_and_excluded_sessions_are_not_taken_into_our_store(state):
    state.configure('exclude = ["agent:main:telegram:*"]\n')
    excluded, deleted = archive(state, FACT, key=GROUP), orphan(state, FACT)
    deleted.path = deleted.path.rename(f"{deleted.path}.deleted.{stamp(deleted.at).replace(':', '-')}")
    assert why_left(state, deleted).startswith("deleted in the gateway")
    assert why_left(state, excluded).startswith("excluded")
    assert stored(state) == [] and b"peanuts" not in state.our_bytes() and state.notes() == ""


def test_a_folder_that_agents_share_is_left(state):
    session = orphan(state, FACT)
    agents = {"list": [{"id": "main"}, {"id": "work"}]}
    state.configure_gateway(agents=agents, session={"store": str(state.sessions() / "sessions.json")})
    assert "shared with another agent" in why_left(state, session)


def test_a_file_that_grows_while_it_is_copied_stays(state, monkeypatch):
    session, write = orphan(state, FACT), store_file.write

    def write_while_the_gateway_does(*arguments):
        copy = write(*arguments)
        session.say("I am back.")
        return copy

    monkeypatch.setattr(store_file, "write", write_while_the_gateway_does)
    assert "changed" in state.json("cleanup")["left"][name_of(session)]
    assert "I am back." in session.path.read_text()
    assert stored(state) == []


def test_a_copy_that_does_not_verify_leaves_the_original(state, monkeypatch):
    session, compressed = orphan(state, FACT), store_file.compressed
    monkeypatch.setattr(store_file, "compressed", lambda chunks: compressed(chunk.upper() for chunk in chunks))
    assert why_left(state, session, code=1) == "it could not be moved"
    assert stored(state) == []


def test_only_purge_deletes_and_only_what_is_that_old(state):
    ancient, old = archive(state, FACT, days_ago=400), archive(state, "I live in Graz.")
    state.cli("cleanup")
    assert len(stored(state)) == 4
    purged = state.json("cleanup", "--purge-older-than", "365d")["purged"]
    assert len(purged) == 2 and all(ancient.id in path for path in purged)
    assert len(stored(state)) == 2 and all(old.id in path.name for path in stored(state))
    assert "peanuts" in state.notes()


def test_a_damaged_stored_file_is_reported_and_not_purged(state):
    orphan(state, FACT)
    state.cli("cleanup")
    [file] = stored(state)
    file.write_bytes(file.read_bytes()[:-9])
    assert "damaged" in state.json("cleanup", "--purge-older-than", "0d", code=1)["errors"][0]
    assert file.exists()


@pytest.mark.parametrize("option", ["--older-than", "--purge-older-than"])
@pytest.mark.parametrize("age", ["", "30", "-1d", "soon"])
def test_an_age_that_is_none_is_refused_before_anything_moves(state, option, age):
    session = orphan(state, FACT)
    assert "30d" in state.cli("cleanup", f"{option}={age}", code=2).output
    assert session.path.exists()


@pytest.mark.parametrize("release, files", [("2026.3.13", 3), ("2026.7.35", 9), ("2026.9.6", 0)])
def test_a_captured_state_loses_only_its_archives_and_gets_them_back(tmp_path, set_clock, release, files):
    state = captured(release, tmp_path)
    before = described(state.sessions())
    set_clock(max(time.time(), 1_800_000_000) + 60 * DAY)
    assert len(state.json("cleanup")["moved"]) == files
    assert not list(state.sessions().glob("*.reset.*"))
    state.cli("restore", "--all")
    assert described(state.sessions()) == before


def test_two_cleanups_at_once_store_each_file_once(state):
    for number in range(12):
        orphan(state, f"Crate {number} holds {number + 700} bolts.", days_ago=40 + number)
    before = described(state.sessions())
    runs = [state.spawn("cleanup", stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(stored(state)) == 12
    state.cli("restore", "--all")
    assert described(state.sessions()) == before


@pytest.mark.parametrize("seed", range(3))
def test_cleanup_and_restore_killed_at_any_point_lose_nothing(state, seed):
    chance = random.Random(seed)
    for number in range(30):
        archive(state, f"Locker {number} has the code {number + 7000}.", days_ago=40 + number)
    before = described(state.sessions())
    for command in (["cleanup"], ["restore", "--all"]):
        for _ in range(3):
            files = len(list(state.sessions().iterdir()))
            process = state.spawn(*command, stdout=subprocess.DEVNULL)
            while process.poll() is None and len(list(state.sessions().iterdir())) == files:
                time.sleep(0.001)
            time.sleep(chance.random() / 100)
            process.kill()
            process.wait()
        state.cli(*command)
        assert len(stored(state)) == (60 if command == ["cleanup"] else 0)
        state.lose_ledger()
    assert described(state.sessions()) == before
    assert [state.notes().count(f"code {number + 7000}") for number in range(30)] == [1] * 30


@pytest.fixture
def upgraded(tmp_path):
    """A SQLite store, beside which older files can lie."""
    return captured("2026.9.6", tmp_path)


def database_of(state):
    return editing(state.path / "agents/main/agent/openclaw-agent.sqlite")


def test_a_file_whose_session_is_in_the_database_stays(upgraded):
    with database_of(upgraded) as database:
        (session_id,) = database.execute("SELECT session_id FROM session_windows").fetchone()
    known, unknown = (aged(upgraded.session("", noon(40), session_id=name).say(FACT)) for name in (session_id, None))
    assert why_left(upgraded, known) == "the gateway still refers to it"
    assert not unknown.path.exists()


def test_a_session_on_the_gateways_forget_list_is_purged_from_our_store(upgraded):
    session = aged(upgraded.session("", noon(40)).say("The vault word is xylograph.").reset())
    assert upgraded.json("cleanup")["moved"] == [name_of(session)]
    with database_of(upgraded) as database:
        columns = "session_id, agent_id, reason, created_at"
        database.execute(f"INSERT INTO memory_session_tombstones ({columns}) VALUES (?, 'main', 'x', 1)", [session.id])
    upgraded.cli("run")
    assert stored(upgraded) == [] and b"xylograph" not in upgraded.our_bytes()
