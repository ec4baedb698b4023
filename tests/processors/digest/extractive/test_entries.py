"""Plans, to-dos and details that the assistant is asked to add, change or remove."""

import pytest

from tests.support.days_of_talk import items_of, morning

PLANS = [
    ("Dentist on Friday at 3pm.", "Noted."),
    ("Parents' evening is on Thursday at 6pm.", "Noted."),
    ("Remind me to call the plumber", "OK."),
]
WORDS = {"Dentist on Friday", "Parents' evening is on", "call the plumber"}


def left_after(*exchange):
    text = morning(PLANS, [exchange])
    return {words for words in WORDS if words in text}


@pytest.mark.parametrize(
    "message, reply, ended",
    [
        ("cancel the dentist", "Cancelled.", "Dentist on Friday"),
        ("Please cancel my dentist appointment", "Done, Friday is free.", "Dentist on Friday"),
        ("Cancel the parents' evening, it's off.", "Noted.", "Parents' evening is on"),
        ("remove the plumber from my to-do list", "Removed.", "call the plumber"),
        ("take the dentist out of my calendar", "OK.", "Dentist on Friday"),
    ],
)
def test_it_ends_that_and_nothing_else(message, reply, ended):
    assert left_after(message, reply) == WORDS - {ended}


@pytest.mark.parametrize(
    "message, reply",
    [
        ("cancel the dentist", "I can't do that, but their number is on your card."),
        ("cancel the dentist", "Are you sure you want to?"),
        ("cancel the taxi to the dentist", "Cancelled."),
        ("cancel the dentist if it snows", "OK."),
        ("cancel my Netflix", "Cancelled."),
    ],
)
def test_a_plan_stays_unless_it_is_named_and_the_assistant_agrees(message, reply):
    assert left_after(message, reply) == WORDS


def test_one_errand_of_a_list_is_done_alone():
    listed = [("Add to my list: buy stamps, return the library books, book the car MOT.", "Added.")]
    remaining = morning(listed, [("bought the stamps", "Crossed off.")]).partition("## Remaining Work")[2]
    assert "library books" in remaining and "car MOT" in remaining and "buy stamps" not in remaining


@pytest.mark.parametrize(
    "message", ["Remind me to buy bread, milk and eggs", "I need to print the form, sign it and post it"]
)
def test_one_errand_with_several_parts_stays_whole(message):
    assert [item.said for item in items_of([(message, "OK.")])] == [message]


CALENDAR, CRON = {"tool": "calendar_update"}, {"tool": "cron"}


def section(name, *days):
    return morning(*days).partition(f"## {name}")[2].partition("\n## ")[0]


@pytest.mark.parametrize(
    "exchange, ended",
    [
        (("Delete the plumber reminder", "Deleted.", CRON), "call the plumber"),
        (("Cancel my 3pm", "Cancelled the dentist on Friday at 3pm.", CALENDAR), "Dentist on Friday"),
        (("I can't make the dentist", "OK, I've removed it from your calendar."), "Dentist on Friday"),
    ],
)
def test_the_reply_shows_a_removal_in_any_words(exchange, ended):
    assert left_after(*exchange) == WORDS - {ended}


def test_work_that_removes_or_adds_something_stays_work():
    edit = {"tool": "edit", "path": "plumber.py"}
    talk = [("delete the plumber task", "Deleted.", edit), ("add a list of rooms", "Added a list.", edit)]
    assert not {"resolved", "todo"} & {item.kind for item in items_of(talk)}


def test_a_plan_that_is_asked_for_as_a_question_is_upcoming():
    asked = ("Can you schedule a haircut for June 18 at 6pm?", "Scheduled for Thursday, June 18 at 6pm.", CALENDAR)
    assert "- Thu 18 Jun 18:00 — Can you schedule a haircut" in section("Upcoming", [asked], *[[]] * 7)


def test_a_plan_that_is_moved_by_a_tool_has_only_its_new_time():
    moved = ("Can you move the dentist to June 12 at 4pm?", "Moved to June 12 at 4pm.", CALENDAR)
    upcoming = section("Upcoming", PLANS, [moved])
    assert "- Fri 12 Jun 16:00 — " in upcoming and "Fri 5 Jun" not in upcoming and "Thu 4 Jun" in upcoming


def test_a_snoozed_reminder_is_not_overdue():
    first = ("Remind me tomorrow at 9am to call the bank", "Reminder set.", CRON)
    text = morning([first], [("Snooze until Thursday", "I'll remind you on Thursday to call the bank.", CRON)])
    assert "Thu 4 Jun" in text and "was due" not in text


def test_a_changed_detail_replaces_its_own_old_value_and_no_other():
    told = [("My library card number is 774410", "Saved."), ("My number is 07700 900123", "Saved.")]
    text = morning(told, [("update my number to 07700 900456", "Updated your number.")], *[[]] * 21)
    assert "900456 (was: My number is 07700 900123)" in text and ": My library card number is 774410\n" in f"{text}\n"


def test_one_thing_bought_leaves_the_shopping_list_and_clearing_it_does_not():
    listed = [("Add milk, eggs and bread to my shopping list", "Added."), ("Remind me to call the plumber", "OK.")]
    bought, cleared = ("Bought the milk", "Removed milk."), ("Clear my shopping list", "Cleared.")
    assert "eggs" in morning(listed, [bought], *[[]] * 5)
    assert "eggs" not in (text := morning(listed, [cleared], *[[]] * 5)) and "plumber" in text


@pytest.mark.parametrize(
    "exchange, stays",
    [(("Paid the rent", "Marked as paid for June."), True), (("Stop the rent reminder", "Stopped.", CRON), False)],
)
def test_a_recurring_reminder_outlasts_doing_it_once(exchange, stays):
    monthly = ("Remind me to pay the rent on the 1st of every month", "Recurring reminder set.", CRON)
    assert ("pay the rent" in morning([monthly], [exchange], *[[]] * 5)) == stays


def test_a_timer_is_gone_after_the_next_day():
    timer = [("Remind me in 20 minutes to check the oven", "I'll remind you at 9:20.", CRON)]
    assert "oven" in morning(timer) and "oven" not in morning(timer, [], [])


EXEC = {"tool": "exec"}
CARD = "All set! 🎉\n\n**Exam**\n📅 Wednesday, June 10\n🕑 2:00 PM\n\nWant me to set a reminder too?"


@pytest.mark.parametrize("message", ["Add exam June 10 at 2pm", "I have an exam next Wednesday"])
def test_a_reply_with_emoji_and_markdown_confirms_as_well_as_a_bare_one(message):
    assert "- Wed 10 Jun" in section("Upcoming", [(message, CARD, EXEC if "Add" in message else CRON)], *[[]] * 4)


def test_a_cancellation_through_the_shell_counts_and_its_closing_offer_does_not_undo_it():
    reply = "No problem! Your **dentist appointment** has been cancelled. ✅\n\nLet me know if you'd like another."
    assert left_after("Cancel my dentist appointment", reply, EXEC) == WORDS - {"Dentist on Friday"}


def test_a_yes_to_a_reminder_for_what_was_just_added_leaves_no_line_of_its_own():
    talk = [("Exam on June 10 at 2pm", CARD, CRON), ("Yes please", "Done! ⏰ I'll remind you an hour before.", CRON)]
    assert "Yes please" not in morning(talk)


@pytest.mark.parametrize(
    "exchange",
    [
        ("Delete the dentist reminder", "Deleted the reminder. The appointment is still in your calendar."),
        ("Move the dentist reminder to 9am on Thursday", "Moved the dentist reminder to 9am on Thursday."),
        ("Cancel the taxi", "Cancelled. The dentist is on Friday."),
        ("Cancel the dentist", "Sorry, I lack access to your calendar. Please ring them."),
        ("Cancel the dentist", "Are you sure? There is a $50 fee. Let me know."),
        ("Write a short sample SMS", "Your dentist appointment has been cancelled."),
        ("Check my inbox", "Your dentist appointment has been cancelled.", {"tool": "gmail_list_messages"}),
    ],
)
def test_an_appointment_outlasts_what_only_looks_like_its_end(exchange):
    assert "- Fri 5 Jun 15:00 — Dentist on Friday at 3pm." in morning(PLANS, [exchange])


@pytest.mark.parametrize(
    "exchange",
    [
        ("Give me one productivity tip", "Put your hardest task first."),
        ("Can you add a done flag to the Task model?", "Added a done flag to the Task model."),
    ],
)
def test_advice_and_finished_work_are_no_to_dos(exchange):
    assert "todo" not in {item.kind for item in items_of([exchange])}


@pytest.mark.parametrize(
    "message",
    ["Remind me to check in 24 hours before my flight on 20 June.", "Remind me in 72 hours to call the bank."],
)
def test_a_reminder_for_another_day_is_no_timer(message):
    assert message in morning([(message, "Will do.")], *[[]] * 4)


def test_declining_the_offer_of_a_reminder_leaves_the_appointment():
    assert "Exam" in section("Upcoming", [("Exam on June 10 at 2pm", CARD, CRON), ("Never mind", "No problem! 😊")])


def test_a_checklist_in_the_reply_does_not_end_what_is_still_unticked():
    listed = [("I need to pay the electric bill", "Added!"), ("Put clean the garage on my list", "Added!")]
    reply = "Done! ✅\n\n- [x] Pay electric bill\n- [ ] Clean garage"
    left = section(
        "Remaining Work", listed, [("Mark the electric bill as done", reply, {"tool": "edit", "path": "TODO.md"})]
    )
    assert "garage" in left and "electric" not in left


@pytest.mark.parametrize(
    "old, exchange",
    [
        ("Mum's surgery is on Friday at 9am, I've booked a taxi for 8", ("Cancel the taxi", "Cancelled the taxi.")),
        ("My flight is on Friday at 6am and the taxi comes at 4", ("Cancel the taxi", "Done, the taxi is cancelled.")),
        ("My daughter has swimming lessons at the Lido", ("Cancel my swimming this week", "Cancelled.", CALENDAR)),
        ("I need to send Priya the contract", ("Cancel Priya", "Cancelled your 2pm with Priya.", CALENDAR)),
        ("Dinner with Tom and Anna on Saturday at 7pm", ("Remove Tom from the dinner", "Removed Tom from the dinner.")),
        ("My MRI is on 19 June at 3pm", ("Cancel the MRI", "Okay. Just to confirm, you want to cancel the MRI?")),
        ("Remind me to take my pills every morning at 8", ("Cancel tomorrow's pills reminder", "Cancelled.", CRON)),
        ("My dentist is Dr Patel on Queen Street", ("Cancel my dentist appointment", "Cancelled.", CALENDAR)),
        ("I need to renew my passport by 30 June", ("Cancel my passport appointment", "Cancelled.", CALENDAR)),
        ("Remind me to renew the insurance on 20 June", ("Change the insurance reminder to 8am", "Updated.", CRON)),
        (
            "Add milk to my shopping list",
            ("Clear what I bought from my shopping list", "Cleared. Milk is still on it."),
        ),
    ],
)
def test_a_part_a_question_or_a_namesake_does_not_end_it(old, exchange):
    assert old in morning([(old, "Noted.")], [exchange]).split("(was: ")[0]


def test_shell_work_keeps_its_result_whatever_its_words():
    job = ("Update the booking service to Node 22", "Updated to Node 22. The build takes 40 seconds.", EXEC)
    assert "40 seconds" in section("Completed Actions", [job])


def test_a_to_do_to_cancel_something_is_done_when_that_is_cancelled():
    talk = [("Remind me to cancel the newspaper", "OK.")], [("newspaper is cancelled", "Crossed off.")]
    assert "Remind me" not in morning(*talk)


@pytest.mark.parametrize("reply", ["OK.", "Sure.", "Noted.", "Done."])
@pytest.mark.parametrize(
    "rule", ["pls stop with the emojis", "stop apologising", "Stop putting meetings in my calendar"]
)
def test_an_order_to_stop_a_habit_of_the_assistants_is_a_rule(rule, reply):
    assert rule in section("Constraints", [(rule, reply)], *[[]] * 7)
