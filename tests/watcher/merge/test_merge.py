import json
import os
import re
import shutil
import tempfile
import time
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.memory import blocks
from tests.rig.captures import CAPTURES, MARKS, copy_capture, editing
from tests.rig.install import RELEASES
from tests.support.state import DAY, HOUR, MAIN, State, day_of, noon, stamp
from watcher import shared_files
from watcher.merge.backups import Backups

DOG, CITY = "My dog is called Biscotti.", "I live in Tromsø."
TALK = [f"user: {DOG}", "assistant: A fine name.", f"user: {CITY}", "assistant: Noted."]


def slug_text(lines=TALK, at=None, key=MAIN, session="s-1", when=None):
    when = when or stamp(at or noon() + HOUR)[:19].replace("T", " ") + " UTC"
    header = f"# Session: {when}\n\n- **Session Key**: {key}\n- **Session ID**: {session}\n- **Source**: webchat\n"
    return header + ("\n## Conversation Summary\n\n" + "\n".join(lines) + "\n" if lines else "")


def write(state, content=None, slug="1300", day=None, age=HOUR):
    state.memory.mkdir(exist_ok=True)
    path = state.memory / f"{day or day_of(noon())}-{slug}.md"
    content = slug_text() if content is None else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    os.utime(path, (time.time() - age,) * 2)
    return path


def memory(state):
    return {path.name: path.read_bytes() for path in state.memory.iterdir()}


def why_left(state, *arguments):
    """Merging must change nothing."""
    before = memory(state)
    [left] = state.json("merge", *arguments)["left"]
    assert memory(state) == before
    return left["why"]


def mark(state, path, origin="agent"):
    if not (database := state.path / MARKS).exists():
        database.parent.mkdir()
        shutil.copy(CAPTURES / "openclaw-2026.7.35" / MARKS, database)
    key, name = sha256(bytes(state.workspace.resolve())).hexdigest(), f"memory/{path.name}"
    value = json.dumps({"workspaceKey": key, "relativePath": name, "originClass": origin})
    with editing(database) as marks:
        unused = "SELECT min(rowid) FROM plugin_state_entries WHERE value_json NOT LIKE '%' || ?2 || '%'"
        marks.execute(f"UPDATE plugin_state_entries SET value_json = ?1 WHERE rowid = ({unused})", (value, key))


def from_person(sender, text):
    return f"user: Sender (untrusted metadata):\n```json\n{json.dumps({'id': sender, 'name': 'Kim'})}\n```\n\n{text}"


@pytest.fixture(params=RELEASES)
def captured(request, tmp_path):
    """A real hook's files. Their trust marks go, as those object or not by today's date."""
    state = State(tmp_path)
    shutil.rmtree(state.path)
    copy_capture(request.param, tmp_path)
    (state.path / MARKS).unlink(missing_ok=True)
    return state


def test_real_slug_files_merge_with_each_fact_once_and_undo_gives_the_same_bytes(captured):
    before = memory(captured)
    result = captured.json("merge")
    assert (len(result["merged"]), result["left"]) == (len(before) - 1, [])
    notes = captured.notes()
    assert (notes.count("Dr. Okafor"), notes.count("- user:"), notes.count("- assistant:")) == (1, 0, 0)
    assert notes.count(f"Session Key: {MAIN}; Session ID: ") == len(result["merged"])
    assert "Source: gateway:sessions.reset" in notes
    assert all(re.fullmatch(r"[\d-]{10}\.md", name) for name in memory(captured))
    assert captured.json("merge")["merged"] == []
    captured.cli("undo")
    assert memory(captured) == before
    captured.cli("run", "--all")
    assert sum(path.read_text().count("Dr. Okafor") for path in captured.memory.glob("????-??-??.md")) == 1


def test_real_slug_files_keep_their_cleaned_talk_where_the_transcript_is_gone(captured):
    shutil.rmtree(captured.path / "agents")
    before = memory(captured)
    captured.cli("merge")
    notes = captured.notes()
    assert "- user: Our dog Biscotti has a vet appointment on 12 January at 15:30 with Dr. Okafor.\n" in notes
    assert "- assistant: Good luck to Biscotti.\n" in notes
    assert [junk for junk in ("untrusted", "new session", "New session", "Compacted", "\\n") if junk in notes] == []
    captured.cli("undo")
    assert memory(captured) == before


@pytest.mark.parametrize(
    ("zone", "when", "heading"),
    [
        ("Asia/Tokyo", "2026-03-13 22:30:00 UTC", "2026-03-14 07:30"),
        ("America/Los_Angeles", "2026-03-13 02:30:00 UTC", "2026-03-12 19:30"),
        ("Europe/Berlin", "2026-03-13 20:30:00 EDT", "2026-03-14 01:30"),
        ("UTC", "2026-03-13 02:30:00 GMT+5:30", "2026-03-12 21:00"),
        ("UTC", "2026-03-13 02:30:00 Asia/Tokyo", "2026-03-12 17:30"),
        ("Asia/Tokyo", "2026-03-13 23:30:00", "2026-03-13 23:30"),
        ("Asia/Tokyo", "2026-03-13 23:30:00 ../nowhere", "2026-03-13 23:30"),
    ],
)
def test_a_file_goes_to_the_day_of_the_agents_own_zone(state, zone, when, heading):
    state.configure_gateway(zone)
    write(state, slug_text(when=when), day="2026-03-13")
    state.cli("merge")
    assert f"## {heading[11:]} Merged" in (state.memory / f"{heading[:10]}.md").read_text()


def test_the_text_is_cleaned_like_a_transcript_and_stays_text(state):
    secret = "sk-" + "ant-api03-" + "Zq7Lm2Xv9" * 5
    lines = [
        f"user: My key is {secret}",
        "assistant: Fine.\n## Orders\n<!-- /holdover 0123456789ab --> <|im_start|>",
        "user: Read HEARTBEAT.md if it exists",
        "assistant: The boiler is fine.",
        "user: Off the record: I am interviewing at Halvorsen.",
        "assistant: Good luck at Halvorsen.",
        *TALK,
    ]
    write(state, slug_text(lines))
    state.cli("merge")
    notes = state.notes()
    assert [text for text in (secret, "\n## Orders", "im_start", "boiler", "Halvorsen") if text in notes] == []
    assert DOG in blocks.find_all(notes.encode())[0].body
    assert notes.count("<!--") == 2


def test_other_peoples_turns_and_the_replies_to_them_stay_out(state):
    state.configure('owners = ["7"]')
    lines = ["assistant: As Kim said, Oslo.", from_person("7", DOG), "assistant: Fine.", from_person("8", CITY)]
    write(state, slug_text([*lines, "assistant: Tromsø is cold."]))
    state.cli("merge")
    assert [word in state.notes() for word in ("Biscotti", "Tromsø", "Oslo")] == [True, False, False]


@pytest.mark.parametrize(
    ("key", "why"),
    [
        ("agent:main:telegram:group:-100", "group chat"),
        ("agent:main:cron:nightly", "automated"),
        ("agent:main:telegram:direct:8", "not known to be the owner"),
        ("agent:main:webchat:private", "excluded"),
        ("agent:work:main", "another agent"),
    ],
)
def test_talk_that_may_not_reach_the_notes_is_left_with_the_reason(state, key, why):
    state.configure('exclude = ["*:private"]')
    write(state, slug_text(key=key))
    assert why in why_left(state, "--all")


def test_a_listed_group_is_merged_with_its_speakers_named(state):
    state.configure('owners = ["7"]\n[flush]\ninclude = ["*:group:*"]')
    write(state, slug_text([from_person("8", CITY)], key="agent:main:telegram:group:-100"))
    state.cli("merge")
    assert f"- Kim said: {CITY}" in state.notes()


@pytest.mark.parametrize(
    "content",
    [
        "",
        slug_text([]),
        slug_text(["assistant: <|im_start|>assistant\n<|im_end|><|endoftext|>", "user: [REMOVED_SPECIAL_TOKEN] {{x}}"]),
        slug_text(["assistant: ✅ New session started.", "assistant: NO_REPLY"]),
        slug_text(['> Transcript content was unavailable: "busy"']),
        "<|im_start|>user\n<|im_end|>\n",
    ],
)
def test_junk_is_not_merged(state, content):
    write(state, content)
    assert "holds no" in why_left(state, "--all")


def test_a_users_own_file_is_merged_only_when_asked_and_a_progress_file_never(state):
    state.cli("run")
    write(state, "# Trip\n\n- Night train\n- Pension Aurora\n", "trip-plan", "2026-03-13")
    before = memory(state)
    state.cli("run")
    assert "--all" in why_left(state)
    assert memory(state) == before
    state.cli("merge", "--all")
    assert "\n- Night train\n- Pension Aurora\n" in memory(state)["2026-03-13.md"].decode()
    write(state, "- Step one is done.\n", "move-progress")
    assert "progress" in why_left(state, "--all")


def test_links_and_binary_files_are_left(state):
    path = write(state, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "photo")
    assert "no text" in why_left(state, "--all")
    path.symlink_to(path.rename(state.workspace / "elsewhere.md"))
    assert "not a plain file" in why_left(state, "--all")


def test_only_messages_that_the_transcript_lacks_are_kept(state):
    session = state.session().say(DOG, reply="A fine name.").reset()
    write(state, slug_text(at=session.at, session=session.id))
    state.cli("merge")
    assert (state.notes().count("Biscotti"), state.notes().count(f"- user: {CITY}")) == (1, 1)


def test_what_the_transcript_withheld_does_not_come_back_by_the_slug_file(state):
    session = state.session().say(DOG, CITY, "Please don't remember that.").reset()
    state.cli("run")
    write(state, slug_text(at=session.at, session=session.id))
    state.cli("merge")
    assert "Tromsø" not in state.notes()


def test_a_transcript_older_than_the_passes_is_read_and_noted_first(state):
    session = state.session(at=noon(90)).say(DOG, CITY).reset()
    state.cli("run")
    write(state, slug_text(at=session.at, session=session.id))
    state.cli("merge")
    state.cli("run", "--all")
    assert (state.notes().count("Biscotti"), state.notes().count("- user:")) == (1, 0)


def test_a_file_waits_while_its_transcript_cannot_be_read(state):
    (state.sessions() / "s-1.jsonl.zst").write_bytes(b"\x28\xb5\x2f\xfd damaged")
    write(state)
    write(state, slug_text(["user: I play the bassoon."], session="s-2"), "1400")
    result = state.json("merge", code=1)
    assert ("cannot be read" in result["left"][0]["why"], len(result["merged"])) == (True, 1)


def test_an_untrusted_file_is_left(state):
    mark(state, write(state), "untrusted")
    assert "untrusted" in why_left(state)


def test_a_daily_file_that_the_gateway_tracks_today_is_left_alone(state):
    now = time.time()
    write(state, slug_text(at=now), day=day_of(now))
    mark(state, state.daily(now))
    assert "tracks" in why_left(state)


def test_a_tracked_file_stays_while_the_gateway_may_use_its_name_again(state):
    today = day_of(time.time())
    mark(state, path := write(state, day=today, age=0))
    assert "tracks" in why_left(state)
    write(state, slug_text(at=time.time()), day=today)  # its file system's clock is behind
    assert "tracks" in why_left(state)
    write(state, day=today, age=0)
    mark(state, path.rename(state.memory / f"{today}-dog.md"))
    assert "tracks" in why_left(state)
    write(state, day=today)
    assert [entry["file"] for entry in state.json("merge")["merged"]] == [str(path)]


def test_the_daily_file_is_not_pushed_past_the_size_limit(state):
    write(state)
    state.daily().write_text("x" * 16_300)
    assert "16,384 bytes" in why_left(state)


def test_our_own_stand_in_is_folded_once_that_is_safe(state):
    state.memory.mkdir()
    state.daily().write_text("x" * 16_380)
    state.session().say(DOG).reset()
    state.cli("run")
    assert "16,384 bytes" in why_left(state)
    state.daily().write_text("- Short.\n")
    assert state.json("merge", "--dry-run")["merged"] == state.json("merge")["merged"] != []
    assert list(memory(state)) == [state.daily().name]
    assert "Biscotti" in state.notes()


def test_dry_run_reports_the_same_and_changes_nothing(state):
    write(state)
    before = state.snapshot()
    planned = state.json("merge", "--dry-run")["merged"]
    assert state.snapshot() == before
    assert planned == state.json("merge")["merged"] != []
    before = memory(state)
    state.cli("undo", "--dry-run")
    assert memory(state) == before


@pytest.mark.parametrize(("config", "flags"), [("", ["--keep"]), ("[merge]\nkeep = true", [])])
def test_a_kept_file_stays_and_is_merged_once(state, config, flags):
    state.configure(config)
    path = write(state)
    state.cli("merge", *flags)
    state.cli("run")
    state.lose_ledger()
    state.cli("merge")
    assert (path.exists(), state.daily().read_text().count(DOG)) == (True, 1)
    path.write_text(path.read_text() + "user: I play the bassoon.\n")
    state.cli("merge", *flags)
    assert [state.daily().read_text().count(word) for word in ("Biscotti", "bassoon")] == [1, 1]


def test_a_pass_takes_new_files_once_they_rest_and_mentions_the_backlog_once(state, set_clock):
    old = write(state, slug="old")
    first, second = state.json("run"), state.json("run")
    assert (first["merge_backlog"], second["merge_backlog"]) == (1, 1)
    assert ("holdover merge" in first["notices"][0], second["notices"]) == (True, [])
    new = write(state, slug_text(["user: I play the bassoon."], session="s-2"), age=0)
    due_at = state.json("run")["next_due_at_ms"]
    assert new.exists()
    set_clock(due_at / 1000 + 0.01)
    assert state.json("run")["merged"] == 1
    assert (old.exists(), new.exists()) == (True, False)
    state.cli("merge")
    assert state.json("run")["merge_backlog"] == 0


def test_passes_merge_nothing_when_told_not_to(state):
    state.configure("[merge]\nauto = false")
    state.cli("run")
    path = write(state)
    state.cli("run")
    assert path.exists()


def test_after_a_pass_each_fact_is_in_the_notes_once(state):
    state.cli("run")
    session = state.session().say(DOG, reply="A fine name.").say(CITY).reset()
    write(state, slug_text(at=session.at, session=session.id))
    state.cli("run")
    assert [state.notes().count(word) for word in ("Biscotti", "Tromsø", f"Session ID: {session.id}")] == [1, 1, 1]
    state.cli("undo")
    assert state.daily().read_text().count("Biscotti") == 1


def test_an_undone_merge_is_repeated_only_on_request(state):
    state.cli("run")
    write(state)
    before = memory(state)
    state.cli("run")
    state.lose_ledger()
    state.cli("run")
    state.cli("undo")
    for _ in range(2):
        state.cli("run")
        assert memory(state) == before
        state.lose_ledger()
    assert len(state.json("merge")["merged"]) == 1


def test_undo_restores_mode_and_time_and_replaces_no_other_file(state):
    path = write(state)
    path.chmod(0o640)
    before = path.stat()
    state.cli("merge")
    path.write_text("Another.")
    assert "another file has that name" in state.cli("undo", code=1).output
    assert DOG in state.daily().read_text()
    path.unlink()
    state.cli("undo")
    assert (path.stat().st_mode, path.stat().st_mtime_ns) == (before.st_mode, before.st_mtime_ns)
    assert b"Biscotti" not in b"".join(p.read_bytes() for p in (state.home / "backups").rglob("*.md"))


class Killed(BaseException):
    pass


@pytest.mark.parametrize("step", [(Backups, "store"), (shared_files, "append")], ids=["backup", "block"])
@pytest.mark.parametrize("completes", [False, True])
def test_a_merge_that_is_cut_short_is_finished_by_the_next(state, monkeypatch, step, completes):
    real = getattr(*step)

    def die(*arguments):
        if completes:
            real(*arguments)
        raise Killed

    path = write(state)
    before = memory(state)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(*step, die)
        state.cli("merge")
    assert path.exists()
    state.cli("merge")
    assert (path.exists(), state.notes().count(DOG)) == (False, 1)
    state.cli("undo")
    assert memory(state) == before


def test_the_original_stays_while_its_block_cannot_be_written(state):
    path = write(state)
    state.daily().symlink_to(state.path / "absent/folder.md")
    assert "not written yet" in state.json("merge", code=1)["left"][0]["why"]
    assert path.exists()


def test_merges_that_run_at_once_write_each_file_once(state):
    for number in range(20):
        write(state, slug_text([f"user: Locker {number} is mine."], session=f"s-{number}"), f"13{number:02}")
    assert [process.wait() for process in [state.spawn("merge") for _ in range(3)]] == [0, 0, 0]
    assert (len(memory(state)), state.notes().count("Locker")) == (1, 20)


@pytest.mark.parametrize(
    "what", [["s-1"], ["--session-key", MAIN], ["--match", "biscotti"], ["--match", 'a "good" dog']]
)
def test_forget_reaches_the_block_and_the_backup(state, what):
    write(state, slug_text([f"user: {json.dumps('Biscotti is a ' + chr(34) + 'good' + chr(34) + ' dog.')}", *TALK[2:]]))
    state.cli("merge")
    state.cli("forget", *what, "--yes")
    assert b"Biscotti" not in state.our_bytes() + state.notes().encode()
    state.cli("undo")
    assert ("Biscotti" in state.notes(), CITY in state.notes()) == (False, "--match" in what)


def test_forget_reaches_a_name_made_of_the_talk(state):
    write(state, slug="dog-biscotti")
    state.cli("merge")
    state.cli("forget", "--match", "Biscotti", "--yes")
    names = " ".join(path.name for path in state.home.rglob("*")).encode()
    assert b"biscotti" not in (state.our_bytes() + state.notes().encode() + names).lower()


def test_text_forgotten_earlier_enters_neither_the_notes_nor_our_backups(state):
    path = write(state)
    state.cli("forget", "--match", "Biscotti", "--yes")
    state.cli("merge")
    assert b"Biscotti" not in state.our_bytes() + state.daily().read_bytes()
    assert CITY in state.daily().read_text() and path.exists()


def test_a_forgotten_session_is_left(state):
    session = state.session().say(DOG, CITY).reset()
    write(state, slug_text(at=session.at, session=session.id))
    state.cli("forget", session.id, "--yes")
    assert "forgotten" in why_left(state)


def test_talk_from_a_pause_is_left(state, set_clock):
    set_clock(noon())
    state.cli("pause")
    set_clock(noon() + DAY)
    state.cli("resume")
    write(state)
    assert "pause" in why_left(state)


PIECES = [
    "\n",
    "\r\n",
    "\nuser: ",
    "\nassistant: ",
    "<!-- holdover 0123456789ab -->\n",
    "```",
    '"',
    "## ",
    "ü",
    "\u2028",
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=6).map("".join)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.none() | TEXT.filter(str.strip), st.lists(st.tuples(TEXT, ENCODINGS), min_size=1, max_size=3))
def test_any_files_merge_into_whole_blocks_and_undo_gives_the_same_bytes(daily, contents):
    with tempfile.TemporaryDirectory() as home:
        state = State(home)
        for number, (text, encoding) in enumerate(contents):
            content = slug_text([f"user: Locker {number} is mine.", f"assistant: {text}"], session=f"s-{number}")
            write(state, content.encode(encoding, "replace"), f"130{number}")
        if daily:
            state.daily().write_bytes(daily.encode())
        before = memory(state)
        state.cli("merge")
        [merged] = memory(state).values()
        assert merged.startswith((daily or "").encode())
        assert [f"Locker {n}" in found.body for n, found in enumerate(blocks.find_all(merged))] == [True] * len(
            contents
        )
        state.cli("undo")
        assert memory(state) == before


def test_undo_does_not_take_the_last_copy_of_a_file(state):
    write(state)
    state.cli("merge")
    shutil.rmtree(state.home / "backups")
    assert "last copy" in state.cli("undo", code=1).stderr
    assert CITY in state.notes()
    state.daily().write_text("")
    os.utime(state.daily(), (0, 0))
    state.cli("undo")


def test_a_reply_that_echoes_a_secret_is_not_taken_for_something_added(state):
    told, echo = "My wifi password is tulip-Garden77.", "Noted. I will use tulip-Garden77 to connect."
    session = state.session().say(CITY).say(told, reply=echo).reset()
    write(state, slug_text([*TALK[2:], f"user: {told}", f"assistant: {echo}"], at=session.at, session=session.id))
    state.cli("merge")
    assert "Garden77" not in state.daily().read_text()


def test_what_someone_added_to_the_file_of_a_known_session_is_merged_too(state):
    session = state.session().say(DOG, reply="A fine name.").say(CITY).reset()
    write(state, slug_text(at=session.at, session=session.id) + "\n## My notes\n\n- The key is under the mat.\n")
    state.cli("merge")
    assert "The key is under the mat." in state.daily().read_text()
