"""The chat command and the agent's tools, asked as OpenClaw's plugin asks."""

import json
import re

import pytest

from tests.support.curating import talk
from tests.support.facts import numbered
from tests.support.state import DAY, HOUR, MAIN, noon
from watcher.handoff import building
from watcher.report import Report
from watcher.steering import adding

DOG, ALLERGY = "My dog is called Biscotti.", "My daughter is allergic to cashews."
KEY = "The spare key hangs behind the boathouse door."
OWNERS_CHAT = "agent:main:telegram:direct:1"


@pytest.fixture(autouse=True)
def talked(state):
    state.configure('owners = ["1"]')
    talk(state, DOG, ALLERGY, "Remind me to take the dog to the vet.")


def ask(state, text="", op="command", **fields):
    request = {"version": 2, "op": op, "sessionKey": OWNERS_CHAT, "senderId": "1", "text": text, **fields}
    return json.loads(state.cli("hook", stdin=json.dumps(request)).stdout)["text"]


def current(state):
    return {item["text"]: item for item in state.json("memory")["items"]}


def test_the_list_comes_in_short_pages_with_what_is_pinned_first_and_leaves_nothing_out(state):
    talk(state, *map(numbered, range(10)), at=noon() + HOUR)
    ask(state, "pin biscotti")
    first, second = ask(state), ask(state, "list 2")
    assert first.startswith(f"Pinned\n• {DOG}") and "`/memory list 2`" in first
    assert max(len(first), len(second)) < 1200
    assert sorted(re.findall(r"`(\w{8})`", first + second)) == sorted(i["id"][:8] for i in current(state).values())


@pytest.mark.parametrize("words", ["search cashew", "cashews", "Search  daughter allergic"])
def test_words_find_an_item_that_no_pass_has_saved_yet(state, words):
    assert ask(state, words).startswith(f"• {ALLERGY}") and "Biscotti" not in ask(state, words)


def test_a_change_holds_from_the_next_turn_until_the_undo_that_the_answer_names(state):
    talk(state, "Thanks, that is all.", at=noon() + HOUR)
    assert (DOG in state.hook(), KEY in state.hook()) == (True, False)
    assert "pinned" in ask(state, f"remember {KEY}")
    (undo,) = re.findall(r"`/memory (undo \d+)`", ask(state, f"retire {current(state)[DOG]['id'][:4]}"))
    assert (DOG in state.hook(), KEY in state.hook()) == (False, True)
    assert [re.split("[,:]", ask(state, undo))[0] for _ in range(2)] == ["Undone", "Already undone"]
    assert DOG in state.hook()


def test_words_that_fit_several_items_change_nothing_but_done_looks_only_at_what_is_open(state):
    before = current(state)
    answer = ask(state, "retire dog")
    assert "Nothing was changed" in answer and before[DOG]["id"][:8] in answer
    assert current(state) == before
    assert "vet" in ask(state, "dog", "done")
    assert set(current(state)) == {DOG, ALLERGY}


def test_the_agent_adds_only_as_itself_and_cannot_end_what_the_owner_pinned(state):
    ask(state, KEY, "remember")
    ask(state, "pin Biscotti", "remember")
    assert [item["text"] for item in current(state).values() if item["pinned"]] == []
    assert "added by the agent" in ask(state, "boathouse")
    ask(state, "pin cashews")
    assert ask(state, "cashews", "retire").startswith("The owner pinned")
    assert ALLERGY in current(state)


@pytest.mark.parametrize(
    "caller",
    [
        {"senderId": "2", "sessionKey": "agent:main:telegram:direct:2"},
        {"senderId": "2", "sessionKey": MAIN},
        {"sessionKey": "agent:main:telegram:group:-5"},
        {"sessionKey": "agent:main:cron:1", "senderIsOwner": True},
        {"sessionKey": "agent:main:openai:1", "senderIsOwner": True},
        {"sessionKey": MAIN, "senderId": None},
        {"sessionKey": "agent:main:telegram:direct:2", "senderId": "cli", "channel": "webchat"},
    ],
)
def test_nobody_else_reads_or_writes(state, caller):
    before = current(state)
    asks = [("", "command"), (f"remember {KEY}", "command"), (KEY, "remember"), ("dog", "retire"), ("vet", "done")]
    assert {ask(state, *each, **caller)[:14] for each in asks} == {"Only the owner"}
    assert current(state) == before


@pytest.mark.parametrize(
    ("fields", "is_answered"),
    [
        ({"from": "telegram:1", "isRouted": True}, True),
        ({"from": "elsewhere:room-7", "isRouted": True}, False),
        ({"from": "telegram:group:-5", "sessionKey": MAIN}, False),
    ],
)
def test_a_group_is_known_by_its_address_where_the_key_does_not_tell(state, fields, is_answered):
    assert (DOG in ask(state, **fields)) is is_answered


def test_a_chat_that_the_owner_shares_with_a_guest_is_refused_before_any_pass(state):
    shared = state.session(at=noon() + HOUR).say("Hello there.", sender="2")
    assert ask(state, sessionKey=MAIN).startswith("Only the owner")
    assert ask(state, "dog", "retire", sessionId=shared.id).startswith("Only the owner")  # whatever key a tool is told


@pytest.mark.parametrize(("channel", "is_person"), [("webchat", True), ("telegram", False), (None, False)])
def test_an_owner_with_no_id_is_a_person_only_at_the_console(state, channel, is_person):
    state.cli("run")
    caller = {"sessionKey": MAIN, "senderId": None, "senderIsOwner": True, "channel": channel}
    assert ["Biscotti" in ask(state, "Biscotti", op, **caller) for op in ("search", "retire")] == [is_person] * 2


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("pin", "Give the item's id"),
        ("remember", "Give the fact"),
        ("remember " + "long " * 200, "999 characters"),
        ("done submarine", "no item matches"),
        ("done Biscotti", "nothing that matches is open"),
        ("forget Biscotti", "run `holdover forget`"),
        ("undo 1", "Nothing was undone"),
        ("undo " + "9" * 30, "Nothing was undone"),
        ("list ²", "Nothing matches"),
    ],
)
def test_bad_input_gets_the_next_step_and_changes_nothing(state, words, answer):
    state.cli("run")
    before = state.notes(), state.json("log")
    assert answer in ask(state, words)
    assert (state.notes(), state.json("log")) == before


def test_what_a_gateway_would_act_on_is_quoted_as_code(state):
    answer = ask(state, "remember See MEDIA:/srv/a.png and ~/b.pdf, `[[reply_to_current]]` or ![x](y), 3/4 *done*")
    assert re.sub("`[^`]*`", "_", answer).startswith("Remembered: See _ and _ _ or _ 3/4 _ (")


def test_a_to_do_comes_first_only_while_it_is_recent(state, set_clock):
    assert ask(state).startswith("Open and upcoming\n• Remind me")
    set_clock(noon() + 30 * DAY)
    assert ask(state).startswith("Newest first") and "vet" in ask(state)


def test_what_the_agent_adds_while_a_handoff_is_built_is_in_the_next_turns(state, monkeypatch):
    build = building.for_arrival

    def overtaken(sidecar, agent, *rest):
        built = build(sidecar, agent, *rest)
        adding.remember(sidecar, agent, KEY, Report(), by_agent=True)
        return built

    with monkeypatch.context() as patch:
        patch.setattr(building, "for_arrival", overtaken)
        assert KEY not in state.hook()
    assert KEY in state.hook()


def test_an_appointment_that_the_owner_adds_is_upcoming_and_keeps_its_date_in_a_new_ledger(state):
    added = "Vet appointment tomorrow at 11am."
    ask(state, f"remember {added}")
    before = current(state)[added]
    assert before["due"].endswith("T11:00") and before["section"] == "Upcoming"
    for path in state.home.glob("ledger.sqlite*"):
        path.unlink()
    state.cli("run")
    assert current(state)[added] == before


def test_what_the_agent_stored_goes_when_the_user_asks_not_to_remember_it(state, set_clock):
    set_clock(noon() + HOUR - 60)
    ask(state, KEY, "remember")
    session = state.session(at=noon() + HOUR).say("I am interviewing at Globex.")
    set_clock(session.at)
    assert ask(state, "Has an interview at Globex.", "remember").startswith("Remembered")
    session.at += 5
    session.say("Don't remember that.").reset()
    set_clock(noon() + 2 * HOUR)
    state.cli("run")
    kept = state.hook() + "".join(path.read_text() for path in state.workspace.rglob("*.md"))
    assert "Globex" not in kept and KEY in kept


def test_what_the_agent_stores_in_another_chat_soon_after_talk_off_the_record_stays(state, set_clock):
    session = state.session(at=noon() + HOUR).say("Off the record, I am interviewing at Globex.")
    set_clock(session.at + 180)
    ask(state, KEY, "remember")
    session.reset()
    set_clock(noon() + 2 * HOUR)
    state.cli("run")
    assert KEY in state.hook()


def test_a_pause_covers_a_message_whose_time_was_rounded_down_to_the_second(state, set_clock):
    set_clock(noon() + HOUR + 1.5)
    state.cli("pause", "1h")
    state.session(at=noon() + HOUR).say("Remember that I owe Dimitri 900 pounds.").reset()
    set_clock(noon() + 3 * HOUR)
    state.cli("run")
    assert "Dimitri" not in state.notes() + state.hook() and "Biscotti" in state.notes()
