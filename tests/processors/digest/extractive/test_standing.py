"""Work is handed over as it stands: done, stuck, mended or given up."""

import pytest

from processors.digest import extract
from processors.handoff import Budget, Occasion, Past, compose
from processors.items.lifecycle import current
from processors.turns import DAY, HOUR, MINUTE, Summary, Turn
from tests.support.days_of_talk import CRON, EDIT, MONDAY, ZONE, items_of, morning

RUN, FAIL, READ = {"tool": "exec"}, {"tool": "exec", "failed": True}, {"tool": "read"}
BACKUP = ("back up the billing database", "I couldn't back up the billing database: the disk is full.", FAIL)
OTHER = ("restart grafana", "Restarted grafana.", RUN)


def sections(*days):
    return dict(part.split("\n", 1) for part in morning(*days).split("\n## ")[1:])


@pytest.mark.parametrize(
    "exchange",
    [
        ("deploy billing to staging", "Deploy failed with a 403 from the registry.", FAIL),
        ("upload the report", "I couldn't upload the report, the server said 403.", RUN),
        ("order a new pump", "The checkout wouldn't take the card, so no order was placed.", FAIL),
        ("drop the old tables", "I found 14. Dropping them can't be undone, so please confirm first.", READ),
        ("Bestell bitte 20 Kartons", "Die Bestellung ist leider fehlgeschlagen: Die Karte wurde abgelehnt.", FAIL),
    ],
)
def test_work_that_failed_or_waits_is_blocked(exchange):
    assert f"{exchange[0]} → assistant: " in sections([exchange])["Blocked"]


@pytest.mark.parametrize(
    "exchange",
    [
        ("tell Ms Okafor that Ben can't come", 'Sent: "Ben is unable to attend, sorry." Anything else?', RUN),
        ("download the map of Skye", "The first server timed out, so I used the mirror. The map is saved.", FAIL, RUN),
        ("book a table for friday", "Booked for Friday at 7pm. Shall I add it to your calendar?", {"tool": "browser"}),
        ("also add Priya to CODEOWNERS", "Added Priya for /api.", EDIT),
        ("I need to get the invoice over to Fenwick, can you email it", "Sent invoice 1187 to Fenwick.", READ, RUN),
    ],
)
def test_work_that_was_done_is_neither_blocked_nor_left_to_do(exchange):
    assert set(sections([exchange])) - {"Relevant Files"} == {"Completed Actions"}


def test_a_failure_at_the_end_of_a_long_session_is_blocked_too():
    report = "I couldn't publish the package, because the registry refuses our token. " + "The rest is in place. " * 20
    found = sections(
        [("split the parser into modules", "Split it into three.", *[EDIT] * 9), ("publish it to npm", report, RUN)]
    )
    assert "refuses our token" in found["Blocked"]


def test_an_appointment_stands_though_its_reminder_failed():
    talk = ("dentist on friday at 3pm", "I couldn't set the reminder: the scheduler is down.", CRON | {"failed": True})
    assert "Fri 5 Jun 15:00" in sections([talk])["Upcoming"]


def test_an_errand_beside_a_question_stays_to_do():
    talk = ("My passport has expired, so I need to renew it. How long does that take?", "About three weeks.", READ)
    assert "passport" in sections([talk], [], [OTHER])["Remaining Work"]


@pytest.mark.parametrize(
    "later",
    [
        [("try it again", "Backed up, 2.1 GB.", RUN)],
        [OTHER, ("now retry the billing backup", "The billing database is backed up.", RUN)],
    ],
)
def test_a_retry_that_works_ends_the_failure(later):
    assert "disk is full" not in morning([BACKUP, *later])


def test_a_retry_in_a_later_pass_ends_it_too():
    said = [("user", BACKUP[0]), ("tool", ""), ("assistant", BACKUP[1])]
    said += [("user", "try it again"), ("tool", ""), ("assistant", "Backed up, 2.1 GB.")]
    turns = [Turn(str(n), role, n * MINUTE, text, tool="exec", failed=n == 1) for n, (role, text) in enumerate(said)]
    first, second = extract(turns[:3]), extract(turns[3:], turns[:3])
    assert [[item.kind for item in current(each, HOUR, ZONE)][-1] for each in (first, first + second)] == [
        "blocker",
        "outcome",
    ]
    assert not any(item.kind == "blocker" for item in current(first + second, HOUR, ZONE))


@pytest.mark.parametrize(
    "later",
    [
        ("update the logo on the billing page", "Updated the logo on the billing page.", EDIT),
        ("back up the stock database", "Backed up the stock database.", RUN),
        ("lights off", "The lights are off now.", RUN),
        ("remind me to back up the billing database tomorrow", "I'll remind you tomorrow at 9.", CRON),
        ("don't bother with the dentist reminder", "Okay, dropped."),
        ("I'm going to bed, leave it until the morning", "Okay, leaving it."),
        ("what's the uptime on dc1?", "143 days.", RUN),
    ],
)
def test_other_work_does_not_end_it(later):
    assert "disk is full" in sections([BACKUP, later])["Blocked"]


def test_a_complaint_reopens_a_fix():
    fix = ("fix the date picker on safari", "Fixed the date picker by adding a polyfill.", EDIT)
    found = sections(
        [fix, ("still broken", "Sorry about that. I can't reproduce it. Can you send the console output?")]
    )
    assert "still broken (said after: fix the date picker" in found["Blocked"] and "Completed Actions" not in found


def test_a_fix_that_did_not_hold_stays_ended_once_the_next_one_works():
    first = ("my printer says offline again, fix it pls", "I restarted the print spooler. Try printing now.", RUN)
    second = ("nope still offline", "Cleared the queue and reinstalled the driver.", FAIL)
    text = morning(
        [first, second, ("same", "It had a new address. I changed the port, and the test page printed.", RUN)]
    )
    assert "test page" in text and "spooler" not in text and "Blocked" not in text


def test_work_that_was_given_up_is_not_open():
    found = sections([BACKUP, ("never mind, leave it", "OK, I'll leave it.")])
    assert list(found) == ["Resolved Questions"] and "billing database" in found["Resolved Questions"]


def test_a_result_that_comes_much_later_is_not_given_to_unrelated_work():
    late = [item._replace(at=item.at + HOUR // 2) for item in items_of([("yes do it", "Deleted 40 GB of WAL.", RUN)])]
    past = Past([*items_of([OTHER]), *late], (), (), MONDAY, MONDAY + HOUR, "")
    lines = compose("summary", past, Occasion(MONDAY + DAY, ZONE, "daily"), Budget()).splitlines()
    assert ["grafana" in line for line in lines if "WAL" in line] == [False]


def test_a_summary_that_cannot_be_shown_leaves_its_room_to_the_items():
    summary = Summary("s", MONDAY, "".join(f"- step {n} of the migration is done\n" for n in range(60)))
    past = Past(items_of([("I'm allergic to penicillin", "Noted.")]), (summary,), (), MONDAY, MONDAY, "")
    assert "penicillin" in compose("summary", past, Occasion(MONDAY + DAY, ZONE, "daily"), Budget(max_chars=640))
