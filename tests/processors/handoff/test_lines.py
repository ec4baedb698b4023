"""Each line of the handoff reads on its own, and says nothing twice."""

import pytest

from processors.handoff import Budget, Occasion, Past, compose
from processors.turns import HOUR, Item
from tests.support.days_of_talk import MONDAY, ZONE, items_of, lines_with, morning

EXEC = {"tool": "exec"}
OPTIONS = (
    "Here are three:\n1. A linen apron from a local maker, about $60.\n"
    "2. A pottery class for two at the riverside studio, about $150.\n3. A framed print of the harbour, about $90."
)


@pytest.mark.parametrize(
    ("message", "reply", "call"),
    [
        ("any orders", "Three new orders came in overnight: 2 atlases and a set of maps, 184 pounds in all.", EXEC),
        (
            "15% buffer on the estimate and save it",
            "Saved the estimate to estimate.md: 46 hours with the buffer, 3,680 euros.",
            {"tool": "write", "path": "estimate.md"},
        ),
    ],
)
def test_a_request_that_is_worded_as_a_statement_stands_with_its_result(message, reply, call):
    (line,) = lines_with(message, morning([(message, reply, call)]))
    assert line.endswith(f"{message} → assistant: {reply}")


@pytest.mark.parametrize(
    "message", ["Gift ideas for Marta, about $200", "Three options for Marta's retirement", "Geschenkideen für Marta"]
)
def test_options_that_were_asked_for_with_no_verb_are_kept(message):
    (line,) = lines_with("Marta", morning([(message, OPTIONS)]))
    assert "pottery class" in line


@pytest.mark.parametrize(
    ("message", "reply", "calls"),
    [
        ("the alcove is 44 wide", "Saved: the alcove is 44 inches wide.", [{"tool": "write", "path": "kitchen.md"}]),
        ("the options for my pension expire at 60", "Noted. Three things follow:\n- Ask\n- Compare\n- Decide", []),
    ],
)
def test_a_fact_does_not_become_a_request_by_the_reply_that_it_draws(message, reply, calls):
    assert message in morning([(message, reply, *calls)], mode="facts")


@pytest.mark.parametrize(
    ("message", "reply", "subject"),
    [
        ("need to buy one", "Noted: buy a spare smoke alarm for the landing.", "smoke alarm"),
        ("I pick it up on June 22 at 10am", "Noted: pick up the bike from Hill Cycles, Monday at 10.", "bike"),
        ("passed. 204 quid", "The van has its MOT for another year. I've logged £204 under vehicle costs.", "MOT"),
    ],
)
def test_words_that_name_no_subject_get_it_from_the_reply(message, reply, subject):
    (line,) = lines_with(message, morning([(message, reply)], []))
    assert subject in line


def test_the_words_that_hand_over_a_paste_get_no_line():
    letter = (
        "From: Riverside Clinic\nSubject: Your appointment\n\nDear Ms Reyes,\nYour scan is booked for Thursday 18 June"
        " at 10:40 in the east wing. Please arrive ten minutes early.\nKind regards,\nThe booking team"
    )
    text = morning([(f"pasting this so i don't lose it\n\n{letter}", "Noted: your scan is on 18 June at 10:40.")], [])
    assert "Thu 18 Jun 10:40" in text and "pasting" not in text


def test_a_result_that_has_nothing_to_do_with_a_draft_is_not_how_it_ended():
    draft = (
        "Dear Mr Osei,\n\nThe kitchen tap has been leaking since Friday, and the cupboard below it is getting damp. "
        "Could you send a plumber this week? I am at home every morning until ten.\n\nKind regards,\nAna"
    )
    asked = ("draft a note to the landlord about the leaking tap", draft)
    text = morning([asked, ("and?", "Disk usage on the NAS is 81%, with 740 GB free.", EXEC)])
    (line,) = lines_with("plumber", text)
    assert "740 GB" in text and "740 GB" not in line


def test_the_words_that_open_a_quotation_are_no_item():
    said = (
        "Jördis sagt: Originale gehen, aber max. 50 Lux und Öffnungswinkel höchstens 110 Grad. Die Buchwiegen baut "
        "sie, wenn sie bis 28. Mai die Liste der Exponate hat"
    )
    reply = "Gut, dann kannst du mit Originalen planen. Erst das Konzept an Frau Dr. Lindner, danach die Exponatliste."
    assert "Jördis sagt:" not in [item.text for item in items_of([(said, reply)])]


def test_each_part_of_a_message_gets_the_day_that_the_reply_gives_it():
    said = "The van's inspection is friday week at 10.40 in Hull. I have to order labels, we are down to the last roll."
    reply = "Van inspection: Friday 12 June at 10:40 in Hull. Ordering labels is on the list."
    assert [item.due for item in items_of([(said, reply)])] == ["2026-06-12T10:40", ""]


def test_an_aside_between_commas_does_not_cut_a_statement_short():
    said = "one condition from the donor: the letter about the mill, on page 38, is not to be shown while she is alive"
    assert said in morning([(said, "Understood. The letter on page 38 is closed for her lifetime.")])


def test_a_deadline_from_a_pasted_mail_is_the_assistant_s_report_until_that_day():
    mail = "what do i have to do?\n\nFrom: Payroll\nSubject: Overtime\n\nDear Sam,\n\n" + "Please see form OT2. " * 9
    talk = [(mail, "They agree with you. You have to submit form OT2 to payroll by 19 June for the two Fridays.")]
    (line,) = lines_with("OT2", morning(talk, *[[]] * 10))
    assert line.startswith("- Fri 19 Jun — From a pasted text: ") and line.endswith("assistant)")
    assert "OT2" not in morning(talk, *[[]] * 20)


def test_a_date_in_a_pasted_letter_that_is_no_deadline_is_not_ahead():
    mail = "What does this say?\n```\n" + "Acme Power thanks you for your payment. " * 9 + "\n```"
    reply = "It was signed by the billing manager on Friday. The $240 invoice was due on 15 April and has been settled."
    assert "## Upcoming" not in morning([(mail, reply)])


def test_another_date_in_the_reply_does_not_move_a_deadline():
    said = "I need to renew my passport by Friday. My flight to Rome is next month."
    assert items_of([(said, "Noted. Your passport expires on 30 August.")])[0].due == "2026-06-05"


def test_what_follows_a_wish_to_forget_is_not_kept():
    told = [("My salary is 85,000 a year.", "Noted.")]
    wish = [("Forget what I said about my salary. The 85,000 figure is private.", "Okay, forgotten.")]
    assert "85,000" not in morning(told, wish)


def test_a_request_after_two_commas_is_still_one():
    said = "My dentist appointment is on Friday, at 3pm, can someone find me a taxi"
    assert "taxi" in morning([(said, "")]).partition("## Pending User Asks")[2]


@pytest.mark.parametrize("message", ["fill in the consent form for Noor and send it back", "shrink the house photos"])
def test_an_order_that_was_carried_out_is_no_fact_or_to_do(message):
    talk = [(message, "All done, and the office has confirmed it.", {"tool": "browser"})]
    assert f"{message} → assistant: All done" in morning(talk) and message not in morning(talk, mode="facts")


def test_a_request_does_not_outlast_its_result():
    task = Item("task", "how much soil for the beds", MONDAY, "a", 0.6, revises=0)
    result = Item("outcome", "96 cubic feet.", MONDAY + 1, "b", 0.6, "assistant", revises=0)
    news = Item("value", "the beds need 144 cubic feet", MONDAY + HOUR, "c", 0.7, supersedes=result.id)
    text = compose("summary", Past([task, result, news], (), (), 0, news.at, ""), Occasion(news.at, ZONE, ""), Budget())
    assert "144" in text and "how much soil" not in text


@pytest.mark.parametrize("pick", ["ooh the second one. going with that", "the second one sounds lovely, we'll take it"])
def test_a_choice_is_kept_when_the_reply_only_chats(pick):
    offer = ("need a name for my stall", "Three ideas:\n1. Crumb & Co\n2. Wild Rise\n3. The Proving Room")
    assert "(Wild Rise)" in morning([offer, (pick, "It'll look great on a chalkboard.")], *[[]] * 9)


def test_an_allergy_that_rules_out_an_option_is_no_choice():
    offer = ("options for dinner?", "1. Pad thai\n2. Satay\n3. Pizza")
    (item,) = [
        item for item in items_of([offer, ("Not the second one, I'm allergic to peanuts.", "OK.")]) if item.weight > 0.6
    ]
    assert item.weight == 1 and "Satay" not in item.text
