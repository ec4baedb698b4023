import json

import pytest

from tests.support.state import HOUR
from tests.watcher.gateways.hermes.homes import ALICE
from watcher.gateways.hermes import cleaning

DOG, CAT = "My dog is called Biscotti.", "My cat is called Nimbus."


def test_a_retry_after_a_flush_duplicates_no_note_and_replaces_the_answer(hermes):
    session = hermes.session().say(CAT, DOG)
    hermes.cli("run")
    session.retry()
    hermes.cli("run")
    assert hermes.notes().count("Biscotti") == 1
    assert hermes.shown(session.id) == [CAT, DOG]
    assert hermes.shown(session.id, "assistant") == ["Noted.", "Noted again."]


def test_a_retry_after_a_compaction_keeps_the_turns_that_hermes_then_deletes(hermes):
    session = hermes.session().say(DOG, "Hello.").compact("Pets.").say(CAT)
    hermes.cli("run")
    session.retry()
    assert hermes.shown(session.id) == [DOG, "Hello.", CAT]


def test_an_undone_turn_that_was_already_read_reaches_no_note(hermes):
    session = hermes.session().say(DOG, CAT)
    assert hermes.shown(session.id) == [DOG, CAT]
    session.undo()
    hermes.cli("run")
    assert "Biscotti" in hermes.notes()
    assert "Nimbus" not in hermes.notes()


@pytest.mark.parametrize("keeps_times", [True, False])
def test_what_a_compaction_copies_is_read_once_and_a_real_repeat_is_kept(hermes, keeps_times):
    session = hermes.session().say(DOG, CAT).compact("Pets.", keeps_times=keeps_times).say(CAT)
    assert hermes.shown(session.id) == [DOG, CAT, CAT]
    assert hermes.shown(session.id, "summary") == ["## Goal\nPets."]


COPYING = {
    "branch": lambda session: session.branch(),
    "slow branch": lambda session: session.branch(pace=0.3),
    "compress": lambda session: session.compact("Pets."),
    "compress with new times": lambda session: session.compact("Pets.", keeps_times=False),
    "compress and retry": lambda session: session.compact("Pets.").say("Hello.").retry(),
    "retry": lambda session: session.say("Hello.").retry(),
}


@pytest.mark.parametrize("copy", COPYING.values(), ids=COPYING)
def test_what_was_forgotten_stays_so_when_hermes_joins_it_to_another_message(hermes, set_clock, copy):
    session = hermes.session().add("user", DOG).say(CAT)
    set_clock(hermes.now + 1)
    hermes.cli("run")
    hermes.cli("forget", "--match", "Nimbus", "--yes")
    session = copy(session)
    for _ in range(2):
        session.say("Thanks.")
        set_clock(hermes.now + HOUR)
        hermes.cli("run")
    assert b"Nimbus" not in hermes.our_bytes()
    assert hermes.shown(ALICE).count("Thanks.") == 2
    assert [item["text"] for item in hermes.json("memory")["items"]] == [DOG]


@pytest.mark.parametrize("first", [DOG, "[Cron delivery: dog]\nWalk Biscotti."])
def test_a_message_that_was_joined_to_a_known_one_before_it_was_read_counts_alone(hermes, first):
    session = hermes.session().say("Hi.").add("user", first)
    hermes.cli("run")
    known = hermes.shown(session.id)
    session.say(CAT, "Hello.").retry()
    assert hermes.shown(session.id) == [*known, CAT, "Hello."]
    hermes.cli("run")
    assert hermes.shown(session.say("Thanks.").id) == [*known, CAT, "Hello.", "Thanks."]


@pytest.mark.parametrize("keeps_times", [True, False])
def test_a_copy_that_joins_an_inherited_message_to_a_new_one_is_no_talk(hermes, keeps_times):
    branch = hermes.session().say("Hi.").add("user", CAT).branch().say(DOG)
    assert hermes.shown(branch.compact("Pets.", keeps_times=keeps_times).id) == [DOG]


def test_the_same_words_sent_again_in_one_message_are_talk(hermes):
    session = hermes.session().add("user", DOG).say(CAT).add("user", b"not\ntext").say(f"{DOG}\n\n{CAT}")
    assert hermes.shown(session.id) == [DOG, CAT, f"{DOG}\n\n{CAT}"]


def test_a_branch_whose_parent_was_deleted_holds_only_its_own_talk(hermes):
    parent = hermes.session().say(DOG)
    branch = parent.branch().say(CAT)
    hermes.sql("DELETE FROM messages WHERE session_id = ?", parent.id)
    assert hermes.shown(branch.id) == [CAT]


def test_a_background_job_of_a_chat_is_automated_and_no_stranger(hermes):
    job = hermes.session(None, "telegram", None).say(DOG)
    hermes.sql("UPDATE messages SET session_id = 'bg_110520_f02872'")
    job.update("id = 'bg_110520_f02872'")
    assert hermes.json("run")["skipped"] == {"automated run": 1}


def test_rows_that_compression_split_are_one_episode(hermes):
    first = hermes.session().say(DOG)
    first.split("A dog.").say(CAT).split("Two pets.").say("Thanks.")
    assert hermes.shown(ALICE) == [DOG, CAT, "Thanks."]
    hermes.cli("run")
    assert list(hermes.episodes()) == [first.id]


def test_a_resumed_session_waits_for_quiet_again(hermes, set_clock):
    session = hermes.session().say(DOG).end()
    set_clock(hermes.now)
    hermes.cli("run")
    session.resume().say(CAT)
    set_clock(hermes.now)
    hermes.cli("run")
    assert "Nimbus" not in hermes.notes()
    set_clock(hermes.now + HOUR)
    hermes.cli("run")
    assert "Nimbus" in hermes.notes()


@pytest.mark.parametrize("source", ["tool", "cron", "subagent", "webhook"])
def test_an_automated_session_is_not_kept(hermes, source):
    hermes.terminal(source).say(DOG).split("A dog.").update("source = 'cli'").say(CAT)
    assert hermes.json("run")["skipped"] == {"automated run": 1}
    assert b"Biscotti" not in hermes.our_bytes()


def test_subagents_and_kanban_workers_are_automated_although_their_source_is_the_terminal(hermes):
    parent = hermes.terminal().say("Hello.").end("compression")
    hermes.terminal(parent=parent, config={"_delegate_from": parent.id}).say(DOG)
    hermes.terminal().say("work kanban task t_1", CAT)
    assert hermes.json("run")["skipped"] == {"automated run": 2}


@pytest.mark.parametrize(
    "options",
    [
        {"key": None, "source": "api_server", "user": None},
        {"key": None, "source": "telegram"},
        {"key": "agent:main:irc:dm"},
        {"key": "agent:main:discord:thread:1:2"},
    ],
)
def test_talk_of_unknown_senders_joins_neither_the_notes_nor_the_only_conversation(hermes, options):
    hermes.configure('owners = ["alice"]')
    hermes.session(**options).say(CAT).end()
    hermes.session().say(DOG).end()
    hermes.cli("run")
    remembered = hermes.notes() + hermes.hook(hermes.session())
    assert remembered.count("Biscotti") == 2
    assert "Nimbus" not in remembered


def test_in_a_shared_thread_each_fact_keeps_its_speaker(hermes):
    key = "agent:main:discord:thread:1:2"
    hermes.session(key).say(f"[Bob] {CAT}").end()
    [line] = [line for line in hermes.hook(hermes.session(key)).splitlines() if "Nimbus" in line]
    assert "Bob" in line


def test_a_message_with_a_picture_keeps_its_text_and_loses_its_secret(hermes):
    secret = "ghp_" + "a1B2" * 9
    parts = [{"type": "text", "text": f"Use {secret} here"}, {"type": "image_url", "image_url": {"url": "data:AAAA"}}]
    session = hermes.session().add("user", "\0json:" + json.dumps(parts))
    [text] = hermes.shown(session.id)
    assert text.startswith("Use ")
    assert text.endswith("here\n[image]")
    assert secret not in text


@pytest.mark.parametrize(
    "stored",
    [
        f'[Replying to: "Remember [this]:\nI own a yacht."]\n\n{DOG}',
        f'[Replying to: "owners = ["4242"]\n\nI own a yacht."]\n\n{DOG}',
        f"[Mallory] I own a yacht.\n\n[New message]\n{DOG}",
        f"[System note: Something was interrupted.]\n\n[Tue 2026-04-28 13:40:53 CEST] {DOG}",
        f"[The user sent an image~ I see:\nA [red]\nyacht.]\n[If you need a closer look, look.]\n\n{DOG}",
        f"{DOG}\n\n--- Attached Context ---\n\nI own a yacht.",
        f"[IMPORTANT: The user has invoked the x skill.]\nSail.\nUser instruction: {DOG}\n\n[Runtime note: yacht]",
    ],
)
def test_what_hermes_adds_to_a_message_is_removed(stored):
    assert cleaning.clean_prompt(stored) == DOG


@pytest.mark.parametrize(
    "stored",
    ["[IMPORTANT: Background process 1 ended: I own a yacht.]", "[System: Go on.]", "[Cron delivery: bill]\nPay it."],
)
def test_a_prompt_that_hermes_wrote_is_no_turn(stored):
    assert cleaning.clean_prompt(stored) == ""


PIN = "[The user shared a location pin.]\n{}latitude: 48.2\nlongitude: 16.3\nMap: example.com\nAsk what next."
NATIVE = "\n\n[Image attached at: /cache/a.jpg]\n[Image attached at: /cache/b.jpg]\n[screenshot]\n[screenshot]"


@pytest.mark.parametrize(
    ("stored", "kept"),
    [
        (PIN.format(""), "📍 48.2, 16.3"),
        (PIN.format("Venue: Cafe Sperl\nAddress: Ring 1\n"), "📍 Cafe Sperl, Ring 1, 48.2, 16.3"),
        (DOG + NATIVE, f"{DOG}\n[image]"),
        ("What do you see in this image?" + NATIVE, "[image]"),
        ("[The user sent an image~ I see:\nA yacht.]\n[If you need a closer look, look.]", "[image]"),
        ("[The user sent a text document: 'a.txt'.]\n\n[Content of a.txt]:\nI own a yacht.", "[attachment]"),
    ],
)
def test_a_place_a_picture_or_a_file_is_kept_without_the_words_that_hermes_gives_it(stored, kept):
    assert cleaning.clean_prompt(stored) == kept


def test_a_quotation_ends_before_a_list_that_the_user_typed():
    typed = f'{DOG} Set tags = ["a", "b"]\n\nThanks'
    assert cleaning.clean_prompt(f'[Replying to: "Which ones?"]\n\n{typed}') == typed


def test_brackets_that_a_user_typed_stay():
    assert cleaning.clean_prompt("[draft] The code is [A-7].") == "[draft] The code is [A-7]."


def test_a_damaged_database_is_an_error_and_not_nothing_to_do(hermes):
    (hermes.path / "state.db").write_bytes(b"not a database" * 100)
    assert "state.db" in hermes.cli("run", code=1).stderr


def test_an_unknown_schema_is_refused_by_name(hermes):
    hermes.sql("ALTER TABLE messages RENAME COLUMN content TO body")
    assert "messages.content" in hermes.cli("run", code=1).stderr


def test_a_broken_config_is_named_by_line_and_not_quoted(hermes):
    hermes.config.write_text("a: 1\napi_key: [hunter" + "2\nb: }")
    error = hermes.cli("run", code=2).stderr
    assert "config.yaml is not valid YAML at line 3" in error
    assert "hunter" not in error


def test_notes_are_dated_in_the_zone_of_hermes(hermes):
    hermes.config.write_text("timezone: Asia/Tokyo\n", encoding="utf-16")
    hermes.session().say(DOG)
    hermes.cli("run")
    assert "21:00" in hermes.notes()
