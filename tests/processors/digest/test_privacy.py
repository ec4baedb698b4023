import pytest

from processors.digest.extractive import digest
from processors.digest.privacy import withheld_turns
from processors.turns import HOUR, Turn

REQUESTS = [
    "Don't remember this.",
    "please don’t save that",
    "Keep that off the record please",
    "Can you keep that off the record?",
    "btw that's off the record, obviously",
    "Sorry, I shouldn't have said that. Don't remember it.",
    "Keep that between us.",
    "Don't save the previous message.",
    "Do not write this down",
    "Forget what I just said",
    "oh and don't remember that, ok?",
    "Can you not remember that?",
    "Keep that out of your notes.",
    "Forget that.",
    "Forget I said anything.",
    "Forget I said anything about that.",
    "Don't remember that. I need to go.",
    "Don't remember that, it's private.",
    "Don't put that in your notes",
    "Don't keep this.",
    "Please don't remember what I just told you",
    "That was off the record",
    "Bitte merk dir das nicht.",
    "Das bitte nicht speichern.",
    "Vergiss das wieder.",
    "Das bleibt unter uns.",
    "别记这个。",
    "不要记住刚才那句话",
    "这个不要记录",
    "忘掉我刚才说的",
]
LOOKALIKES = [
    "Don't forget that I owe Peter money.",
    "I don't remember this.",
    "I really don't remember that",
    "Don't save this file yet.",
    "Why don't you remember this?",
    "You don't remember that?",
    "For the record, I owe Peter.",
    "I always forget that.",
    "Don't forget this.",
    "Vergiss das nicht!",
    "Ich kann mir das nicht merken.",
    "Ich kann die Datei nicht speichern.",
    "别忘了我周五看牙医",
    "我不记得这个",
    "不要忘记这个",
    "我特别记得那天",
    "Don't store it in the fridge.",
    "Forget that, use Postgres.",
    "Forget I said anything about Daniel.",
    "Vergiss, was ich über Daniel gesagt habe.",
]


def talk(*lines):
    return [Turn(str(n), "assistant" if n % 2 else "user", n, line) for n, line in enumerate(lines)]


@pytest.mark.parametrize("request_", REQUESTS)
def test_a_request_by_itself_covers_the_previous_message_and_both_replies(request_):
    turns = talk("My cat is Tom.", "Noted.", "I owe Peter 900.", "900, noted.", request_, "Ok.", "I row.", "Noted.")
    assert withheld_turns(turns) == {"2", "3", "4", "5"}
    assert [item.text for item in digest(turns)] == ["My cat is Tom.", "I row."]


@pytest.mark.parametrize(
    "message",
    [
        "Off the record: I owe Peter 900.",
        "I owe Peter 900. Don't remember this.",
        "don't remember this but i owe peter 900",
        "dont remember this, I'm interviewing at Stripe next week",
        "Off the record, I'm about to resign.",
        "off the record, a question: can I take ibuprofen?",
        "Merk dir das nicht, ich kündige nächste Woche.",
        "Merk dir das nicht: Ich schulde Peter 900.",
        "别记这个：我欠彼得九百。",
    ],
)
def test_a_request_inside_a_message_covers_only_that_message_and_its_reply(message):
    assert withheld_turns(talk("My cat is Tom.", "Noted.", message, "Ok.", "I row.", "Noted.")) == {"2", "3"}


@pytest.mark.parametrize("message", LOOKALIKES)
def test_other_talk_of_remembering_withholds_nothing(message):
    assert withheld_turns(talk("My cat is Tom.", "Noted.", message, "Ok.")) == set()


@pytest.mark.parametrize(
    "request_",
    [
        "Can I tell you something off the record?",
        "Can I say something off the record?",
        "Can we talk off the record?",
        "What follows is off the record.",
        "Don't remember the next message.",
        "Don't save my next message.",
        "off the record for the next few minutes",
        "what I'm about to share is off the record",
        "das nächste bleibt unter uns",
        "Let’s go off the record for a moment.",
        "Darf ich dir etwas sagen, ganz unter uns?",
    ],
)
def test_a_request_that_points_ahead_covers_the_next_message(request_):
    turns = talk("My cat is Tom.", "Noted.", request_, "Yes.", "I owe Peter.", "Oh.")
    assert withheld_turns(turns) == {"2", "3", "4", "5"}


@pytest.mark.parametrize(
    "request_",
    [
        "This is off the record.",
        "Off the record.",
        "Quick question, off the record.",
        "Please keep this off the record.",
        "Keep this between us.",
    ],
)
def test_a_request_that_may_point_either_way_covers_both_unless_the_next_message_comes_much_later(request_):
    turns = talk("I owe Peter.", "Oh.", request_, "Yes.", "And Paul.", "Oh.", "I row.", "Noted.")
    assert withheld_turns(turns) == set("012345")
    assert withheld_turns([*turns[:4], *(turn._replace(at=turn.at + 4 * HOUR) for turn in turns[4:])]) == set("0123")


def test_tool_calls_and_a_reply_after_a_further_message_are_covered():
    turns = [
        Turn("secret", "user", 0, "Off the record, draft my resignation."),
        Turn("more", "user", 1, "My cat is Tom."),
        Turn("call", "tool", 2, "", tool="write", path="resignation.md"),
        Turn("reply", "assistant", 3, "Drafted your resignation."),
    ]
    assert withheld_turns(turns) == {"secret", "call", "reply"}
    assert not any("resignation" in item.text for item in digest(turns))


def test_a_request_covers_its_own_senders_message_and_nobody_elses():
    turns = [
        Turn("ann", "user", 0, "I owe Peter 900.", sender="ann"),
        Turn("bob", "user", 1, "My cat is Tom.", sender="bob"),
        Turn("request", "user", 2, "Don't remember that.", sender="ann"),
    ]
    assert withheld_turns(turns) == {"ann", "request"}


def test_only_a_user_can_ask():
    assert withheld_turns(talk("My cat is Tom.", "Don't remember this.")) == set()


def test_a_withheld_message_is_not_quoted_by_a_later_correction():
    turns = talk("Off the record: I owe Peter 900.", "You owe Peter 900.", "actually it's 950", "Ok.")
    assert not any("Peter" in item.text for item in digest(turns[2:], before=turns[:2]))


@pytest.mark.parametrize("more", ["Anyway, my cat is Tom.", "Quick question, what is a tort?"])
def test_a_request_that_points_back_covers_the_previous_message_though_more_follows(more):
    turns = talk("I owe Peter.", "Oh.", f"Don't remember that. {more}", "Ok.", "I row.", "Noted.")
    assert withheld_turns(turns) == {"0", "1", "2", "3"}
