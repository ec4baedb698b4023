"""From talk over several days to the next morning's handoff."""

import random

import pytest

from processors.handoff import Budget, Occasion, Past, compose
from processors.items.lifecycle import current, fates
from processors.turns import DAY, Item
from tests.support.days_of_talk import CRON, EDIT, MONDAY, ZONE, items_of, lines_with, morning


def test_a_correction_that_calls_a_tool_is_one_line_with_the_old_value_as_was():
    text = morning(
        [("the print server is on 192.168.4.20", "Noted.")],
        [("print server moved, it's 192.168.4.31 now", "Updated.", EDIT)],
        [],
    )
    (line,) = lines_with("192.168.4.20", text)
    assert line.index("192.168.4.31") < line.index("was:")


def test_a_lifted_rule_goes():
    rule = [("no bullet points please", "Understood.")]
    assert "no bullet points" in morning(rule, [], [])
    assert "no bullet points" not in morning(rule, [("actually bullet points are fine now", "OK.")], [])


def test_a_rule_stays_when_it_is_only_followed():
    rule = [("Never book flights with Ryanair.", "Noted.")]
    assert "Ryanair" in morning(rule, [("I booked the flights to Rome with Lufthansa instead.", "Noted.")], *[[]] * 9)


def test_a_reminder_stays_until_it_is_done():
    asked = [("remind me to return the ladder to Osei", "I'll remind you to return the ladder.")]
    assert "ladder" in morning(asked, *[[]] * 30)
    assert "ladder" not in morning(asked, [("ladder returned", "Crossed off.")], *[[]] * 4)


def test_what_is_ahead_is_listed_soonest_first_in_the_local_zone_and_leaves_when_over():
    talk = [
        ("the roofer comes on friday at 8", "Noted: Friday 5 June, 08:00."),
        ("vet appointment tomorrow at 4pm", "Noted."),
    ]
    upcoming = morning(talk).partition("## Upcoming\n")[2].splitlines()
    assert [line.partition(" — ")[0] for line in upcoming] == ["- Tue 2 Jun 16:00", "- Fri 5 Jun 08:00"]
    assert "vet" not in morning(talk, []) and "roofer" in morning(talk, [], [], [])
    assert "roofer" not in morning(talk, [], [], [], [])


def test_forgetting_in_the_chat_takes_only_what_it_names():
    told = [("my landlord is Mr Pasternak", "Noted."), ("I always forget my locker is 212", "Noted.")]
    text = morning(told, [("forget what I said about the landlord", "OK.")], [])
    assert "Pasternak" not in text and "212" in text


def test_a_health_fact_stands_first_and_no_guess_retires_it():
    text = morning(
        [("My sister lives in Graz.", "Noted."), ("I take 5 mg ramipril", "Noted.")],
        [("the doctor changed my ramipril to 10 mg", "Updated: ramipril 10 mg.")],
    )
    first = next(line for line in text.splitlines() if line.startswith("- "))
    assert first.index("10 mg") < first.index("5 mg")


def test_a_one_line_session_does_not_wipe_the_last_days_work():
    work = [("Fix the backup script", "The backup failed on a full disk. I freed 40 GB and it runs again.", EDIT)]
    weather = [("whats the weather", "14 °C and dry.")]
    assert lines_with("40 GB", morning(work, weather)) == lines_with("Fix the backup script", morning(work, weather))
    assert "40 GB" in morning(work, weather) and "backup" not in morning(work, mode="facts")


def test_a_draft_gets_a_line_and_the_id_that_reads_it():
    draft = "Here's a draft:\n\n> Dear Ms Ward,\n> I am giving notice for 31 August.\n> Regards\n\nShall I change it?"
    (line,) = lines_with("[id 000000ff]", morning([("draft a notice letter to my landlord", draft)], [], []))
    assert "notice letter" in line


def test_statements_amid_tool_calls_are_over_with_the_work():
    steps = [(f"Rename module {n}", f"Renamed module {n}.", EDIT, EDIT, EDIT) for n in range(3)]
    steering = ("the parser should live next to the lexer in src/syntax", "Moved the parser.", EDIT)
    assert "lexer" in morning([*steps, steering])
    assert "lexer" not in morning([*steps, steering], mode="facts")


@pytest.mark.parametrize("kind", ["outcome", "blocker"])
def test_what_the_assistant_reports_never_retires_what_the_user_said(kind):
    said = Item("value", "pay the rent to account 4417", MONDAY, "a", 0.7, revises=0)
    report = Item(kind, "pay the rent to account 9902 now", MONDAY + DAY, "b", 0.6, "assistant", revises=0.995)
    assert said in current([said, report], MONDAY + 2 * DAY, ZONE)


def test_nobody_corrects_anybody_else():
    own = Item("value", "the gate code is 4417", MONDAY, "a", 0.7, revises=0)
    other = Item("value", "the gate code is 9902 now", MONDAY + DAY, "b", 0.7, "Maria", revises=0.995)
    assert current([own, other], MONDAY + 2 * DAY, ZONE) == [own, other]
    assert own not in current([own, other._replace(speaker="")], MONDAY + 2 * DAY, ZONE)


def test_a_pin_outlasts_a_date_and_a_guess():
    pinned = Item("event", "the gate code is 4417", MONDAY, "a", 0.7, due="2026-06-02", pinned=True)
    newer = Item("value", "the gate code is 9902 now", MONDAY + DAY, "b", 0.7, revises=0.995)
    assert pinned in current([pinned, newer], MONDAY + 90 * DAY, ZONE)


def test_the_order_of_the_items_changes_no_fate():
    found = items_of(
        [("rent is 900", "Noted."), ("remind me to call the bank", "Will do.")],
        [("rent went up to 950", "Updated: 950."), ("called the bank", "Crossed off.")],
    )
    expected = fates(found, MONDAY + 5 * DAY, ZONE)
    assert any(fate.successor for fate in expected)
    for seed in range(5):
        assert fates(random.Random(seed).sample(found, len(found)), MONDAY + 5 * DAY, ZONE) == expected


def test_a_new_dose_outlasts_the_appointment_that_was_named_with_it():
    news = ("Clinic called. Bisoprolol goes down to 2.5. Check-up 3 June, 9:10", "Updated: bisoprolol 2.5 mg.")
    text = morning([("I take bisoprolol 5 mg every morning", "Noted.")], [news], *[[]] * 9)
    (line,) = lines_with("bisoprolol 5 mg", text)
    assert line.index("down to 2.5") < line.index("bisoprolol 5 mg")


def test_a_reminder_after_a_fact_is_an_item_of_its_own():
    items = items_of([("Ola is allergic to peanuts. Remind me to call the plumber on Friday.", "Noted.")])
    assert [(item.kind, item.due) for item in items] == [("fact", ""), ("todo", "2026-06-05")]


def test_a_to_do_is_settled_by_words_that_only_the_reply_has():
    asked = [("I need to renew the van insurance", "On your list.")]
    done = [("Broker finally rang back. Policy signed and paid.", "Van insurance renewed; off the list.")]
    assert "need to renew" not in morning(asked, done, *[[]] * 4)


def test_a_to_do_outlasts_the_news_that_it_is_not_done():
    asked = [("remind me to return the ladder to Osei", "I'll remind you to return the ladder.")]
    lapse = [("saw Osei at the pool, forgot the ladder again", "The ladder is still on your list.")]
    assert "return the ladder" in morning(asked, lapse, *[[]] * 10)


def test_the_promise_of_a_reminder_does_not_settle_it():
    asked = "remind me monday to send hr my passport scan"
    found = items_of([(asked, "Set for Monday 10:00.", CRON)])
    assert [(item.kind, bool(item.revises)) for item in found if item.speaker] == [("outcome", False)]
    assert any(asked in item.text for item in current(found, MONDAY + 9 * DAY, ZONE))


def test_a_name_with_digits_ties_a_correction_to_its_old_value():
    told = [("my box is gpu03, 4x a100", "Noted.")]
    moved = [("gpu03 going down for good. we're on gpu11 now", "Using gpu11 from now on.")]
    (line,) = lines_with("gpu03", morning(told, moved, []))
    assert "gpu11" in line.partition("my box is")[0]


def test_a_rule_that_tells_of_yesterday_lasts_and_one_for_today_does_not():
    assert "Ida" in morning([("I fell yesterday, never mention it in letters to Ida", "Understood.")], [], [])
    assert "work" not in morning([("don't talk to me about work today", "Understood.")], [], [])


@pytest.mark.parametrize(
    "fact", ["I live in Ghent.", "I work at the harbour.", "I was born in Cork.", "I drive a Volvo."]
)
def test_a_plain_fact_about_the_user_is_still_there_after_a_month(fact):
    assert fact in morning([(fact, "Noted.")], *[[]] * 30)


def test_what_the_user_prefers_stands_with_the_rules():
    assert "## Constraints & Preferences\n- Mon 1 Jun: I prefer tabs." in morning([("I prefer tabs.", "Noted.")])


def test_a_date_that_leads_a_line_is_not_given_again_at_its_end():
    event = Item("event", "Thyroid retest (2026-06-05 08:40)", MONDAY, "a", 0.7, due="2026-06-05T08:40")
    text = compose("facts", Past([event], (), (), MONDAY, MONDAY, ""), Occasion(MONDAY + DAY, ZONE, "daily"), Budget())
    assert lines_with("retest", text) == ["- Fri 5 Jun 08:40 — Thyroid retest (Mon 1 Jun)"]


def test_two_lines_that_share_one_word_by_chance_are_not_joined():
    rate = Item("value", "from january I use a rate of 105 for Ingrid", MONDAY, "a", 0.7, revises=0)
    remark = Item("fact", "actually you can use emojis again", MONDAY + DAY, "b", 0.5, revises=0.405)
    assert not any(fate.doubts or fate.successor for fate in fates([rate, remark], MONDAY + 2 * DAY, ZONE))


def test_leave_from_one_day_until_another_stands_through_its_last_day():
    talk = [("I'm on leave from 8 June until friday", "Noted.")]
    (line,) = lines_with("on leave", morning(talk, *[[]] * 10))
    assert line.startswith("- Mon 8 Jun to Fri 12 Jun — ")
    assert "on leave" not in morning(talk, *[[]] * 11)


def test_what_holds_from_next_week_is_not_over_when_that_week_is():
    talk = [("from next week my shift starts at 6:30 at the Otara depot", "Noted: from next week, 6:30 at Otara.")]
    assert "Otara" in morning(talk, *[[]] * 20)


def test_small_talk_that_shares_its_words_does_not_close_a_to_do():
    todo = Item("todo", "remind me to buy a wetsuit", MONDAY, "a", 0.8, revises=0)
    remark = Item(
        "resolved", "saw a man in a wetsuit at the bakery, buy me one lol", MONDAY + DAY, "b", 0, revises=0.095
    )
    assert current([todo, remark], MONDAY + 9 * DAY, ZONE) == [todo]


def test_the_end_of_a_long_dictated_message_is_kept_and_dated():
    dictated = (
        "okay so I'm just walking back from the garage and they had the van up on the ramp for most of the morning and"
        " it turns out the clutch is fine after all it's the flywheel that's worn so that's going to be 1,150 dollars"
        " which is less than I feared and they're lending me their little yellow hatchback in the meantime which smells"
        " of dog but it goes and it has a full tank so I can't complain about that really oh and the van will be ready"
        " on 12 June at 4pm at the Penrose branch not the usual one"
    )
    text = morning([(dictated, "That's a relief.")])
    (line,) = lines_with("Penrose", text)
    assert line.startswith("- Fri 12 Jun 16:00 — ") and "the van will be ready" in line and "…" not in text


@pytest.mark.parametrize(
    ("told", "corrected", "old"),
    [
        ("The deposit is 1,400 dollars for the two rooms.", "Correction: the deposit is now 1,650 dollars.", "1,400"),
        ("Our guest list has 80 people on it.", "Actually the guest list is 95 people, her cousins are coming.", "80"),
        ("Die Miete ist 900 Euro im Monat.", "Die Miete ist jetzt 960 Euro.", "900"),
    ],
)
def test_a_plain_correction_minutes_later_shares_a_line_with_its_old_value(told, corrected, old):
    (line,) = lines_with(old + " ", morning([(told, "Noted."), (corrected, "I see.")]))
    assert line.index(corrected) < line.index(old + " ")


def test_a_word_for_the_change_itself_ties_no_two_values_together():
    code = [("Gate padlock swapped. 4417 now.", "Noted: 4417.")]
    rate = [("I swapped two digits last week. The hourly rate is really 86.", "Corrected: 86 an hour.")]
    (line,) = lines_with("4417", morning(code, rate))
    assert "86" not in line


@pytest.mark.parametrize(
    ("said", "due"),
    [
        ("I'm back from Suva on 9 June at 14:00", "2026-06-09T14:00"),
        ("expect a call from Ann tomorrow at 3pm", "2026-06-02T15:00"),
        ("from the 9th I start at 7am", ""),
        ("à partir de la semaine prochaine je commence à 7h", ""),
    ],
)
def test_only_a_date_straight_after_from_is_a_start_and_no_appointment(said, due):
    assert [item.due for item in items_of([(said, "Noted.")])] == [due]


def test_a_sentence_that_says_nothing_alone_stays_with_the_one_before():
    said = "The choir's recital is on 19 June at 7pm in the town hall. I have promised to be there."
    (line,) = lines_with("promised", morning([(said, "Noted: the recital is on Friday 19 June at 19:00.")]))
    assert "recital" in line


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("fencing moves to Thursdays at 5 from next week", "Noted: Thursdays at 17:00, first on Thursday 11 June."),
        ("fencing is every Thursday now, first one is 11 June at 5pm", "Noted: Thursday 11 June, 17:00."),
        ("fencing ist jetzt donnerstags, erster Termin am 11. Juni um 17 Uhr", "Notiert: 11. Juni, 17 Uhr."),
    ],
)
def test_a_new_habit_outlasts_its_first_day(said, reply):
    assert "fencing" in morning([(said, reply)], *[[]] * 20)


def test_a_weekday_that_lacks_its_apostrophe_is_no_habit():
    (item,) = items_of([("thursdays meeting with the bank is at 3pm on 4 June", "Noted.")])
    assert item.due == "2026-06-04T15:00"


@pytest.mark.parametrize(
    ("said", "reply", "due"),
    [
        ("the concert is on Friday at seven", "Noted.", "2026-06-05"),
        ("my train is on Friday at 6:10", "Noted.", "2026-06-05"),
        ("the concert is on Friday at seven", "Noted: Friday 5 June at 19:00.", "2026-06-05T19:00"),
        ("the concert is on Friday at 7pm", "Noted: Friday 5 June at seven.", "2026-06-05T19:00"),
        ("the dentist is on Friday at 3", "Noted.", "2026-06-05T15:00"),
    ],
)
def test_an_hour_that_could_be_morning_or_evening_is_not_guessed(said, reply, due):
    assert [item.due for item in items_of([(said, reply)])] == [due]


def test_a_fact_about_a_day_leaves_with_that_day():
    talk = [("The scaffolding on our north wall is rented from Haddad Brothers, paid up to 12 June.", "Got it.")]
    assert "scaffolding" in morning(talk, *[[]] * 10)
    assert "scaffolding" not in morning(talk, *[[]] * 12)


def test_a_to_do_does_not_come_back_when_the_event_that_settled_it_is_over():
    todo = Item("todo", "pay the kiln deposit", MONDAY, "a", 0.8, revises=0)
    paid = Item("event", "kiln deposit in, it comes Friday", MONDAY + DAY, "b", 0.7, due="2026-06-05", revises=0.305)
    assert current([todo, paid], MONDAY + 2 * DAY, ZONE) == [todo, paid]
    assert current([todo, paid], MONDAY + 9 * DAY, ZONE) == []


def test_what_a_health_fact_says_of_a_date_keeps_its_correction_after_that_date():
    told = [("my cataract op is on 4 June at St Anne's, and they must know I'm allergic to latex", "Noted.")]
    moved = [("St Anne's rang, cataract op moved to 9 June at 11am", "Updated: Tuesday 9 June, 11:00.")]
    (line,) = lines_with("latex", morning(told, moved, *[[]] * 14))
    assert line.index("9 June") < line.index("4 June")


def test_a_change_of_plan_is_kept_whole_when_it_sets_off_work():
    plan = [("we're flying to Nelson on 20 June for the regatta", "Noted: Nelson, Saturday 20 June.")]
    found = "The 08:45 ferry on 19 June has room for the car, and reaches Picton at 12:15. " * 3
    said = "Change of plans. The Nelson flights cost far too much. We take the ferry on 19 June instead."
    text = morning(plan, [(said, found, {"tool": "web_search"})], *[[]] * 7, mode="facts")
    (line,) = lines_with("flying", text)
    assert line.index("cost far too much") < line.index("flying")


@pytest.mark.parametrize(
    ("old", "new", "is_shown"),
    [
        ({}, {}, False),
        ({"weight": 0.9}, {}, True),
        ({"pinned": True}, {}, True),
        ({"kind": "todo"}, {}, True),
        ({}, {"kind": "outcome", "speaker": "assistant"}, True),
        ({}, {"text": "the parrot bit the postman"}, True),
    ],
)
def test_only_a_plain_fact_that_the_user_may_have_changed_is_left_to_recall(old, new, is_shown):
    owed = Item("value", "Rangi owes me 1,080 for the rent of the shed", MONDAY, "a", 0.7, revises=0)._replace(**old)
    paid = Item("value", "Rangi paid in 400 extra", MONDAY + DAY, "b", 0.7, revises=0.255)._replace(**new)
    past = Past([owed, paid], (), (), 0, MONDAY + DAY, "")
    assert ("1,080" in compose("facts", past, Occasion(MONDAY + 5 * DAY, ZONE, "daily"), Budget())) == is_shown
    assert owed in current([owed, paid], MONDAY + 5 * DAY, ZONE)


@pytest.mark.parametrize(
    ("said", "count"),
    [
        ("whatever you draft for the landlord, show me first. never send it directly", 1),
        ("We belong to the Takapuna rowing club. My brother lives in Lagos.", 2),
    ],
)
def test_the_parts_of_a_message_share_a_line_in_the_order_said(said, count):
    talk = [(said, "Noted.")]
    assert len(items_of(talk)) == count and lines_with(said, morning(talk))


def test_parts_with_different_days_or_headings_keep_their_own_lines():
    said = "I am allergic to walnuts. The roofer comes on 5 June at 9am. The vet sees Rex on 8 June at 4pm."
    text = morning([(said, "Noted.")])
    assert len({line for word in ("walnuts", "roofer", "Rex") for line in lines_with(word, text)}) == 3


def test_one_part_of_a_message_ends_without_the_other():
    said = [("The roofer comes on 5 June at 9am. Our insurer is Tower, policy 88213.", "Noted.")]
    (line,) = lines_with("88213", morning(said))
    assert "roofer" in line
    (line,) = lines_with("88213", morning(said, *[[]] * 6))
    assert "roofer" not in line


def test_an_ulcer_is_a_health_fact():
    said = [("Headache again. I can't take ibuprofen, I had a stomach ulcer in 2023.", "Try paracetamol, then.")]
    assert "ulcer" in morning(said).partition("## Constraints & Preferences\n")[2].splitlines()[0]


@pytest.mark.parametrize(
    "said",
    [
        ("GP put me on ramipril, one a day", "Okay. Tell me if you get a cough."),
        ("the cardiologist started mum on bisoprolol", "I hope it suits her."),
        ("bee stings make my throat swell, always have", "Good to know."),
        ("Oskar reacts badly to amoxicillin", "Understood."),
        ("Der Hausarzt hat mir Pantoprazol verschrieben", "Alles klar."),
        ("el médico me recetó atorvastatina", "De acuerdo."),
        ("我妈有甲状腺病，每天早上吃药", "好的。"),
    ],
)
def test_a_medicine_or_an_illness_is_a_health_fact_in_plain_words(said):
    assert said[0] in morning([said], *[[]] * 30).partition("## Constraints & Preferences\n")[2].splitlines()[0]


@pytest.mark.parametrize(
    "said",
    [
        ("the hospital car park costs more than my lunch, unbelievable", "It adds up."),
        ("watching doctor who with the kids tonight", "Enjoy!"),
        ("the comparison with Madison made me laugh", "Okay."),
        ("I need a new tablet, this one is so slow", "They do age quickly."),
        ("stroke of luck, found a parking spot", "Nice!"),
    ],
)
def test_a_word_of_medicine_alone_makes_nothing_last(said):
    assert said[0] not in morning([said], *[[]] * 30).partition("## Last Messages")[0]


@pytest.mark.parametrize(
    ("said", "joint"),
    [
        ("two viewings, Hill Street on 8 June and the cottage on 12 June", "and"),
        ("we fly to Nelson on 8 June, back on 12 June", "to"),
        ("the course is 8 June to 12 June", "to"),
        ("stage du 8 juin au 12 juin", "to"),
        ("conference 8-12 June", "to"),
        ("Conference in Nelson", "to"),
    ],
)
def test_two_dates_are_told_from_a_span(said, joint):
    event = Item("event", said, MONDAY, "a", 0.7, due="2026-06-08", until="2026-06-12")
    text = compose("facts", Past([event], (), (), MONDAY, MONDAY, ""), Occasion(MONDAY + DAY, ZONE, "daily"), Budget())
    assert lines_with(said, text) == [f"- Mon 8 Jun {joint} Fri 12 Jun — {said} (Mon 1 Jun)"]


def test_an_event_stays_under_upcoming_when_later_words_only_may_have_changed_it():
    event = Item("event", "the Morden tournament is on 20 June", MONDAY, "a", 0.6, due="2026-06-20", revises=0)
    later = Item("value", "the Morden tournament has a gate fee of 98", MONDAY + DAY, "b", 0.74, revises=0.34)
    past = Past([event, later], (), (), MONDAY, MONDAY + DAY, "")
    text = compose("facts", past, Occasion(MONDAY + 2 * DAY, ZONE, "daily"), Budget())
    line = text.partition("## Upcoming\n")[2].splitlines()[0]
    assert "98 | Earlier, Sat 20 Jun" in line and line.startswith("- Sat 20 Jun, unless this changed it — Tue 2 Jun: ")


def test_this_month_is_not_upcoming_for_being_said_beside_a_date():
    said = "I'm going to try to plan this month with you as the wall planner is not working. The big job is the shop."
    text = morning([(f"{said} Fitting is next Monday at 9.", "The shop: fitting on Monday 8 June at 9. What else?")])
    assert "Mon 8 Jun 09:00" in text and "30 Jun" not in text


def test_a_remark_about_this_week_is_not_upcoming():
    assert "## Upcoming" not in morning([("my commute is 41 km each way this week, the bridge is shut", "Noted.")])


def test_a_trip_that_the_reply_spells_out_starts_on_its_first_day():
    talk = [("im taking 8 to 14 june off and going to Raglan", "Raglan from Monday 8 June to Sunday 14 June.")]
    assert lines_with("Raglan", morning(talk))[0].startswith("- Mon 8 Jun to Sun 14 Jun — ")


def test_a_to_do_with_two_dates_is_due_on_the_sooner():
    talk = [("remind me to send the abstract by 19 June, the conference is 9-11 September", "Will do.")]
    assert lines_with("abstract", morning(talk))[0].startswith("- by Fri 19 Jun — ")


@pytest.mark.parametrize(
    "later",
    [
        ("not paid the plumber, no time", "Tomorrow, then."),
        ("tried to pay the plumber but the bank app was down", "Annoying. Try again later."),
        ("the plumber asked if I had paid", "You haven't yet."),
        ("paid the electrician", "Good, done."),
    ],
)
def test_a_to_do_stays_when_the_words_for_done_are_denied_or_of_something_else(later):
    text = morning([("remind me to pay the plumber", "Will do.")], [later], *[[]] * 5)
    assert "remind me to pay the plumber" in text.partition("## Remaining Work")[2]


@pytest.mark.parametrize("later", [("the gate code hasn't changed", "Good."), ("gate code worked", "Good.")])
def test_a_fact_stays_when_it_is_only_confirmed(later):
    assert "4471" in morning([("the gate code is 4471", "Noted.")], [later], *[[]] * 5)


def test_an_event_stays_when_its_cancelling_is_denied():
    denial = ("the dentist isn't cancelled after all", "Good, it stands.")
    text = morning([("dentist on 20 June at 3pm", "Noted: 20 June, 15:00.")], [denial], *[[]] * 5)
    assert "- Sat 20 Jun 15:00 — dentist" in text


@pytest.mark.parametrize(
    "later",
    [
        ("paid for the Lisbon flight", "Good."),
        ("checked in for the Lisbon flight, done", "Good."),
        ("the Lisbon flight has 3 bags now", "Updated: 3 bags on the Lisbon flight."),
    ],
)
def test_an_event_ahead_keeps_its_date_when_something_about_it_is_done_or_changed(later):
    text = morning([("flight to Lisbon on 20 June at 9am", "Noted: 20 June, 09:00.")], [later], *[[]] * 5)
    assert "Sat 20 Jun 09:00 — flight" in text.partition("## Upcoming\n")[2].splitlines()[0]


def test_news_of_a_person_does_not_end_who_they_are():
    found = items_of([("my wife is called Anna", "Noted.")], [("Anna changed her hair", "Nice!")])
    assert "my wife is called Anna" in [item.text for item in current(found, MONDAY + 9 * DAY, ZONE)]


def test_a_wish_to_forget_holds_when_a_long_reason_follows_it():
    asked = [("I need to put up an ad for the old cooker", "Noted: put up an ad for the old cooker.")]
    dropped = [("forget the ad, a colleague came round this morning with her van and took everything away", "OK.")]
    assert "cooker" in morning(asked, [], [], [])
    assert "cooker" not in morning(asked, dropped, [], [])


def test_a_lifted_rule_that_sets_off_work_is_no_task():
    rule = [("never run the backfill or restart the database during the day", "Understood.")]
    report = (
        "Good, that rule is lifted. I started the backfill for the orders table, and it is at 12% after three minutes."
        " It should be through in about half an hour. I will watch the replication lag while it runs."
    )
    text = morning(rule, [("you can run the backfill during the day again", report, {"tool": "exec"})], [])
    assert "never run" not in text and "you can run the backfill" in text


def test_a_span_in_a_restated_list_is_an_event_and_never_overdue():
    said = "course in Leeds 10 to 12 June, Porto 20 to 24 June, and I have to hand in the report on 26 June"
    reply = "Noted:\n- 10 to 12 June: course in Leeds\n- 20 to 24 June: Porto\n- 26 June: hand in the report"
    text = morning([(said, reply)], *[[]] * 14)
    assert "Leeds" not in text and "Sat 20 Jun to Wed 24 Jun" in text


@pytest.mark.parametrize(
    ("told", "news", "reply"),
    [
        (
            "Tilda lands at Gatwick on 19 June at 7am",
            "What a day it has been, with the rain never letting up and the bus late both ways. The airline has altered"
            " Tilda's flight, and she now lands at Luton on 20 June at 2pm. I must air the spare room.",
            "What a day indeed. I hope the spare room airs well, and that the rain lets up before she comes.",
        ),
        (
            "Le rendez-vous chez le notaire est le 18 juin à 10h",
            "Le notaire a reporté, ce sera le 25 juin",
            "D'accord.",
        ),
        ("Der Flug nach Lissabon geht am 18. Juni um 10 Uhr", "Hab Lissabon umgebucht auf den 25. Juni", "Notiert."),
    ],
)
def test_a_moved_date_does_not_stand_alone_when_the_news_comes_amid_chat_or_in_other_words(told, news, reply):
    (line,) = lines_with(told, morning([(told, "OK.")], [(news, reply)], []))
    assert line.startswith(("- Sat 20 Jun", "- Thu 25 Jun"))


def test_a_change_of_plan_stands_before_the_plan_though_they_share_one_word():
    plan = [("summer plan: we're driving to Ines's parents in Porto on the 22nd, back on the 29th", "Noted.")]
    change = "change of plan, not driving, the car is making a weird noise. we take the train on 23 June at 9am"
    (line,) = lines_with("Porto", morning(plan, *[[]] * 12, [(change, "OK.")], []))
    assert "train" in line


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The parcel for customer 48 has tracking code ZX48Q.", "The parcel for customer 49 has tracking code ZX49Q."),
        ("Invoice 1042 is for 600 euros.", "Invoice 1043 is for 750 euros."),
        ("Flat 2 pays 850 a month.", "Flat 3 pays 910 a month."),
        ("The tracking code for the lamp is ZX48Q.", "The tracking code for the sofa is ZX49Q."),
        ("The wifi at home is called Fern.", "The wifi at work is called Acme5."),
    ],
)
def test_like_facts_about_two_things_each_keep_their_line(first, second):
    lines = morning([(first, "Noted.")], [(second, "Noted.")], [], [], []).splitlines()
    assert {f"- Mon 1 Jun: {first}", f"- Tue 2 Jun: {second}"} <= set(lines)


@pytest.mark.parametrize(
    ("first", "later", "due"),
    [
        ("Leo's party is on 20 June at 2pm", "Ordered the cake for Leo's party, pickup on 19 June", "Sat 20 Jun 14:00"),
        ("Flight to Sydney on 25 June at 7am", "Flight back from Sydney is 30 June at 6pm", "Thu 25 Jun 07:00"),
    ],
)
def test_a_date_that_goes_with_an_appointment_does_not_replace_it(first, later, due):
    assert f"{due} — {first}" in morning([(first, "Noted.")], [(later, "Noted, that is in the diary.")], [], [], [])


def test_one_exception_leaves_the_rule():
    rule, once = "Never book me flights before 9am", "Booked the 7am flight this once, no choice"
    assert f"- Mon 1 Jun: {rule}" in morning([(rule, "Noted.")], [(once, "Got it.")], [], [], [])


@pytest.mark.parametrize(
    ("first", "later", "value"),
    [
        ("My salary is 85000", ("Got a raise, I'm on 92000 now", "Congrats, salary updated."), "92000"),
        ("The party is for 20 people", ("It's 26 people for the party now", "Updated."), "26 people"),
    ],
)
def test_a_new_figure_lasts_as_long_as_the_old_one_would_have(first, later, value):
    assert value in morning([(first, "Noted.")], [later], *[[]] * 7)
