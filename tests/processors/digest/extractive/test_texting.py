"""One thought in several messages, and a slip that the next message puts right."""

import pytest

from processors.digest import extract
from processors.digest.extractive.texting.slips import corrected
from processors.items.lifecycle import current
from processors.turns import HOUR, Turn
from tests.support.days_of_talk import CRON, MONDAY, ZONE, items_of, lines_with, morning

MAIL = "Hi Sam,\n\nAlways pay to the new account from now on. I am allergic to shellfish.\n\nBest regards,\nJan"


def burst(*pieces, reply="Noted.", apart=5000, senders="aaaa"):
    turns = [Turn(f"u{n}", "user", MONDAY + n * apart, text, senders[n]) for n, text in enumerate(pieces)]
    found = extract([*turns, Turn("reply", "assistant", turns[-1].at + 1, reply)], zone=ZONE)
    return current(found, turns[-1].at + 2, ZONE)


@pytest.mark.parametrize(
    ("text", "correction", "right"),
    [
        ("dentist thursday at 3pm", "*4pm", "dentist thursday at 4pm"),
        ("dentist thursday at 3pm", "oops no, 3:30", "dentist thursday at 3:30pm"),
        ("dentist thursday at 3pm", "sorry, 16:00", "dentist thursday at 16:00"),
        ("dentist thursday at 3pm", "sorry I meant friday at 11am", "dentist friday at 11am"),
        ("MOT on the 16th", "no wait the 17th", "MOT on the 17th"),
        ("my day rate is £420", "*£480", "my day rate is £480"),
        ("host 3 is on 10.40.2.17", "10.40.2.71*", "host 3 is on 10.40.2.71"),
        ("our lead is Daniel Reyes", "Danielle*", "our lead is Danielle Reyes"),
        ("Abnahme am Donnerstag um 14 Uhr", "sorry, Freitag", "Abnahme am Freitag um 14 Uhr"),
        ("我周四下午3点飞成都", "说错了，是周五", "我周五下午3点飞成都"),
        ("away monday to thursday", "sorry, friday", None),
        ("dentist thursday the 10th", "sorry, friday", None),
        ("dentist thursday 10 December", "sorry, friday", None),
        ("dentist thursday at 11:30am", "sorry, 12:30", "dentist thursday at 12:30pm"),
        ("dentist thursday at 11am", "sorry, 2", "dentist thursday at 2pm"),
        ("I take 5mg of warfarin at 6pm", "*3", None),
        ("Leo takes 5ml of amoxicillin 3 times a day", "sorry, 10", None),
        ("dentist on June 12 at 3pm", "sorry, 4", None),
        ("the gate code is 4821", "wait 5", None),
        ("pick up Mia at 3pm", "sorry, 09:00", "pick up Mia at 09:00"),
        ("table for four at 7pm", "make it 6", None),
        ("my salary is 45,000", "sorry, 48", None),
        ("no meetings on monday", "no friday", None),
        ("I work from home on mondays", "sorry, friday", None),
        ("dentist 11 June (thursday)", "sorry, friday", None),
        ("2 adults and 3 kids", "*4", None),
        ("the table is for 6", "sorry, 10 minutes late", None),
        ("the table is for 6", "no, 8?", None),
        ("the table is for 6", "8", None),
        ("the table is for 6", "*8* people", None),
        ("I'm allergic to paracetamol", "*penicillin", None),
    ],
)
def test_a_correction_is_put_in_only_where_its_place_is_plain(text, correction, right):
    assert (corrected(text, correction) or [None])[0] == right


@pytest.mark.parametrize("send", [burst, lambda *pieces: burst("\n\n".join(pieces))])
@pytest.mark.parametrize(
    ("pieces", "text", "due"),
    [
        (("dentist on thursday at 3pm", "sorry, friday"), "dentist on friday at 3pm", "2026-06-05T15:00"),
        (("remind me to send the VAT return", "on friday"), "remind me to send the VAT return on friday", "2026-06-05"),
        (("never deploy on fridays", "unless it's a hotfix"), "never deploy on fridays unless it's a hotfix", ""),
        (("the gate code for the farm", "is 7319"), "the gate code for the farm is 7319", ""),
        (("about my son Oscar", "he's allergic to nuts"), "about my son Oscar, he's allergic to nuts", ""),
        (("I'm allergic to paracetamol", "*penicillin"), "I'm allergic to paracetamol, *penicillin", ""),
    ],
)
def test_the_pieces_of_a_message_make_one_item(send, pieces, text, due):
    assert [(item.text, item.due) for item in send(*pieces)] == [(text, due)]


@pytest.mark.parametrize("how", [{"apart": HOUR}, {"senders": "ab"}])
def test_a_later_message_or_somebody_elses_is_no_piece(how):
    assert "dentist on thursday at 3pm" in [item.text for item in burst("dentist on thursday at 3pm", "*4pm", **how)]


@pytest.mark.parametrize(
    "second", ["dentist on Thursday at 4pm", "by the way dentist is tomorrow at 4pm", "on friday at 9am I fly to Rome"]
)
def test_separate_matters_in_a_burst_stay_apart(second):
    assert [item.kind for item in burst("I need to renew my passport", second)] == ["todo", "event"]


@pytest.mark.parametrize(
    ("first", "apart", "texts"),
    [
        ("dentist on wednesday", 9000, ["dentist on wednesday at 9:30"]),
        ("dentist on wednesday", HOUR, ["dentist on wednesday"]),
        ("dentist on wednesday at 4pm", 9000, ["dentist on wednesday at 4pm"]),
    ],
)
def test_an_hour_joins_its_day_though_a_reply_came_between(first, apart, texts):
    said = [(0, first), (1, "Noted."), (apart, "at 9:30"), (apart + 1, "Noted.")]
    turns = [Turn(str(n), ("user", "assistant")[n % 2], MONDAY + at, text) for n, (at, text) in enumerate(said)]
    assert [item.said for item in extract(turns, zone=ZONE) if item.said.startswith("dentist")] == texts


def test_a_correction_of_the_reply_leaves_the_message_alone():
    flight = ("my flight is on friday at 6pm", "Noted. I'll book the taxi for 3pm.")
    assert "Fri 5 Jun 18:00" in morning([flight, ("make it 2", "Taxi at 2pm.")])


def test_a_correction_after_the_reply_moves_the_appointment():
    text = morning([("Parents' evening is on Wednesday at 6pm", "Noted."), ("oops no, 6:30", "Changed to 6:30pm.")])
    [line] = lines_with("6:30", text)
    assert line.startswith("- Wed 3 Jun 18:30 — Parents' evening") and "18:00" not in text


def test_an_answer_to_a_question_corrects_nothing():
    text = morning([("The ferry is on Saturday at 8am", "Noted. Remind you on Friday?"), ("no, Thursday", "Will do.")])
    assert "Sat 6 Jun 08:00" in text


@pytest.mark.parametrize(
    "pieces", [("summarise this mail:", MAIL), ("draft a polite no to this", MAIL), (f"{MAIL}\n\nwhat does he want?",)]
)
def test_a_mail_with_no_headers_gives_no_rule_and_no_allergy(pieces):
    assert not any(item.weight >= 0.85 for item in burst(*pieces, reply="Jan asks you to use a new account."))


@pytest.mark.parametrize(
    "letter", [MAIL, f"Good morning!\n{MAIL}", "Hi,\nI am allergic to shellfish, says my GP.\nwhat does she mean?"]
)
def test_a_letter_to_the_assistant_is_the_users_own(letter):
    assert any("shellfish" in item.text and item.weight == 1 for item in burst(letter))


@pytest.mark.parametrize(
    "request_", ["remind me to answer this on wednesday", "remind me on wednesday to answer this:"]
)
def test_a_reminder_that_comes_with_a_mail_is_kept(request_):
    [item] = burst(f"{request_}\n\nFrom: Jan\nSubject: Bank\n\n{MAIL}", reply="Will do.")
    assert (item.kind, item.due) == ("todo", "2026-06-03")


@pytest.mark.parametrize(
    ("talk", "line"),
    [
        (
            [("remind me to chase the invoice", "Sure. When?"), ("friday", "Done.", CRON)],
            "- by Fri 5 Jun — remind me to chase the invoice, friday (Mon 1 Jun)",
        ),
        (
            [("put the boiler service in the diary", "Which day?"), ("thurs", "What time?"), ("9am", "Added.", CRON)],
            "- Thu 4 Jun 09:00 — put the boiler service in the diary, thurs 9am (Mon 1 Jun)",
        ),
        (
            [("remind me on sunday to book the taxi", "What time?"), ("6pm", "Done.", CRON)],
            "- by Sun 7 Jun 18:00 — remind me on sunday 6pm to book the taxi (Mon 1 Jun)",
        ),
        (
            [("make a note of the key safe code", "Of course, what's the code?"), ("7041", "Noted.")],
            "- Mon 1 Jun: make a note of the key safe code, 7041",
        ),
    ],
)
def test_an_answer_completes_the_message_that_it_was_asked_about(talk, line):
    assert lines_with("Jun", morning(talk))[1:] == [line]


@pytest.mark.parametrize(
    ("message", "question", "answer"),
    [
        ("remember I'm allergic to penicillin", "Which antibiotic do you take instead?", "erythromycin"),
        ("remind me to call mum tomorrow", "Done. What else?", "dentist 3pm"),
        ("remind me to renew the passport", "When does it expire?", "12 August"),
    ],
)
def test_an_answer_to_a_further_question_does_not_join_the_message(message, question, answer):
    assert items_of([(message, question), (answer, "Noted.")])[0].said == message


@pytest.mark.parametrize("words", ["never mind", "my train is on Friday at 9am", "what's on tomorrow?"])
def test_other_words_are_not_taken_for_the_answer(words):
    found = items_of([("remind me to chase the invoice", "Sure. When?"), (words, "Noted.")])
    assert (found[0].text, found[0].due) == ("remind me to chase the invoice", "")


@pytest.mark.parametrize(
    ("answer", "is_kept"),
    [("yes please", True), ("no thanks", False), ("ok but not now", False), ("Please call me Sam", False)],
)
def test_an_offer_of_a_reminder_is_a_to_do_once_it_is_accepted(answer, is_kept):
    offer = "About five days. Shall I remind you on Saturday 6 June to apply for the visa?"
    found = items_of([("how long does a visa take?", offer), (answer, "All right.")])
    assert any((item.kind, item.due) == ("todo", "2026-06-06") for item in found) == is_kept
