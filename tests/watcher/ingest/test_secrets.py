"""Secrets that only their place in the talk gives away, and talk off the record."""

import pytest

from processors.disclosures import Disclosures
from processors.turns import Turn

WORD = "Gl4cier" + "-moth"
TOKEN = "a91f" + "c07e" * 7


def last_of(*texts):
    """The agent speaks first, and the two take turns."""
    disclosures = Disclosures()
    said = [Turn(str(n), "user" if n % 2 else "assistant", n, text) for n, text in enumerate(texts)]
    return [disclosures.conceal(turn).text for turn in said][-1]


@pytest.mark.parametrize(
    ("question", "answer", "secret", "what"),
    [
        ("Which password do you use there?", "{}", WORD, "password"),
        ("Please send me the password.", "sure, it's {}", "marzipan", "password"),
        ("The site wants a password. What is it?", "try {} and tell me", WORD, "password"),
        ("Wie lautet dein Passwort?", "{}", "Sonnenblume", "password"),
        ("请告诉我密码", "是{}，谢谢", WORD, "password"),
        ("What's the passphrase?", "{}", "amber kettle north violin", "password"),
        ("I need a token for the repository.", "here you go: {}", TOKEN, "token"),
        ("What's the password for Dr. Okafor's portal?", "{}", "marzipan", "password"),
        ("What's the password?", "it is {}, all lower case", "marzipan", "password"),
        ("Your username and password?", "kim\n{} thanks", "marzipan", "password"),
        ("I'll need your credentials.", "kim / {}", WORD, "password"),
        ("I can't log in without the password.", "{}", WORD, "password"),
        ("Send me the password. " + "Then I will fetch the bills. " * 20, "{}", WORD, "password"),
        ("Please paste your OpenWeather key.", "{}", TOKEN, "api key"),
        ("And your PIN?", "{}", "7305", "pin"),
    ],
)
def test_an_answer_to_a_request_for_a_secret_is_redacted(question, answer, secret, what):
    assert last_of(question, answer.format(secret)) == answer.format(f"[redacted: {what}]")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is your password?", "I forgot it, let's do this on 2027-03-04 at 10:30."),
        ("What is your password?", "later"),
        ("Which password manager do you use?", "Bitwarden"),
        ("Where do you keep the password?", "Bitwarden"),
        ("I reset the password. What is your booking code?", "XK7P2Q"),
        ("Shall I go shopping?", "4711"),
        ("Did the password work?", "Perfectly"),
        ("Did the new password work?", "Yes. Now track order A1234567"),
        ("Never share your password. What is your order number?", "A1234567"),
        ("Want me to pin this message?", "yes, and the 2026 budget"),
        ("Is the token expired?", f"see commit {TOKEN}"),
        ("Which commit has the key changes?", TOKEN),
    ],
)
def test_other_answers_stay(question, answer):
    assert last_of(question, answer) == answer


def test_a_second_try_is_redacted_too():
    assert last_of("Your password?", "Wr0ng-one", "That failed. Try again?", WORD) == "[redacted: password]"


@pytest.mark.parametrize("answer", [WORD, f"the password is {WORD}"])
def test_question_answer_and_echo_may_each_come_in_a_read_of_their_own(state, answer):
    session = state.session().say("I am allergic to walnuts. Renew my books.", reply="What is your password?")
    for role, text in [("user", answer), ("assistant", f"I logged in with {WORD} and renewed order B77120.")]:
        state.cli("run")
        session.message(role, text, stopReason="stop")
    session.reset()
    state.cli("run")
    handoff = state.hook()
    assert "B77120" in handoff
    assert WORD not in handoff + state.notes()
    assert WORD.encode() not in state.our_bytes()


def test_a_summary_long_after_the_answer_does_not_repeat_it(state):
    session = state.session().say("Renew my books.", reply="What is your password?").say(WORD)
    session.say(*(f"I bought {number} apples." for number in range(8)))
    state.cli("run")
    session.compact(f"The user logs in to the library with {WORD} and buys apples.")
    state.cli("run")
    assert b"library with [redacted: password]" in state.our_bytes()
    assert WORD.encode() not in state.our_bytes()


@pytest.mark.parametrize("is_saved_first", [False, True])
def test_no_summary_retells_what_was_off_the_record(state, is_saved_first):
    session = state.session().say("I am allergic to walnuts.").compact("The user plans a trip to Tromsø.")
    session.say("Off the record: I am leaving my job at Initech.")
    if is_saved_first:
        state.cli("run")
    session.say("My dentist is in Ghent.").compact("The user will quit Initech.").reset()
    state.cli("run")
    assert "Tromsø" in state.hook()
    assert b"Initech" not in state.our_bytes()


def test_a_request_after_the_summary_takes_it_back(state):
    session = state.session().say("I am leaving my job at Initech.").compact("The user will quit Initech.")
    state.cli("run")
    session.say("Forget what I just said.").reset()
    state.cli("run")
    assert "Initech" not in state.hook()
