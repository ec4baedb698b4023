from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from processors.language.dates import mentions

TUESDAY = datetime(2026, 12, 8, 10, tzinfo=ZoneInfo("Europe/Berlin"))


def read(text, lean="future", said=TUESDAY):
    return ", ".join(
        f"{m.first}{f'..{m.last}' * (m.last != m.first)}{f' {m.clock:%H:%M}' if m.clock else ''}{'?' * (not m.is_sure)}"
        for m in mentions(text, said, lean)
    )


def table(rows):
    return [row.strip().split(" = ") for row in rows.strip().splitlines()]


@pytest.mark.parametrize(("text", "expected"), table("""
    dentist next friday at 3 = 2026-12-11 15:00?
    next wednesday = 2026-12-16?
    the plumber is coming wednesday = 2026-12-09
    a week on friday = 2026-12-18?
    2027-02-01T23:15:00Z = 2027-02-02 00:15
    el viernes dieciocho a las cinco y media = 2026-12-18 17:30
    20号前交 = 2026-12-20
    form due by 20th = 2026-12-20
    remind me on the 28th to go to the bank = 2026-12-28
    by the 28th latest = 2026-12-28
    dia 15 = 2026-12-15
    Monday, 2 kids = 2026-12-14
    end of april = 2027-04-01..2027-04-30
    next monday = 2026-12-14
    friday next week = 2026-12-18
    moved to the 17th 9:30 = 2026-12-17 09:30
    in three weeks = 2026-12-29
    Thursday 17 December, 09:30 = 2026-12-17 09:30
    7pm tmrw = 2026-12-09 19:00
    tonight at 8 = 2026-12-08 20:00
    send it by fri = 2026-12-11
    on sat = 2026-12-12
    on the fifth of January = 2027-01-05
    on 5 January at ten past four = 2027-01-05
    on 5 January at five to three = 2027-01-05
    samedi 19 décembre, 10 h 12, direction Lyon = 2026-12-19 10:12
    am 19. Dezember um 14 Uhr 20 Leute = 2026-12-19 14:00
    March 3rd = 2027-03-03
    off from next monday until friday = 2026-12-14..2026-12-18
    vom 21. Dezember bis Mittwoch = 2026-12-21..2026-12-23
    from 28 December until 3 January = 2026-12-28..2027-01-03
    moved from 21 December to Friday = 2026-12-21, 2026-12-11
    an answer by the 8th of next month = 2027-01-08
    the first Friday in February at seven = 2027-02-05 07:00
    the last friday of this month = 2026-12-25
    the 2nd Tuesday of next month = 2027-01-12
    away March 16-20 = 2027-03-16..2027-03-20
    posted on 7 December = 2026-12-07
    Friday 13 March = 2026-03-13
    Monday 17 December = 2026-12-17?
    3 days ago = 2026-12-05
    2027-02-01T06:15:00 = 2027-02-01 06:15
    am 16.12. um 14 Uhr = 2026-12-16 14:00
    heute Morgen = 2026-12-08
    el 13 de febrero = 2027-02-13
    mañana por la mañana a las 6 = 2026-12-09 06:00
    el domingo 20 = 2026-12-20
    jeudi prochain à 9h30 = 2026-12-17 09:30?
    après-demain = 2026-12-10
    sexta = 2026-12-11
    9 января в 10:00 = 2027-01-09 10:00
    через неделю = 2026-12-15
    dopodomani alle 18 = 2026-12-10 18:00
    volgende week dinsdag = 2026-12-15
    下周三下午三点半开会 = 2026-12-16 15:30
    12月14日（一）17:00 = 2026-12-14 17:00
    12月13日（日曜日）9時 = 2026-12-13 09:00
    4月18日 = 2027-04-18
    下个月5号 = 2027-01-05
    两周后 = 2026-12-22
    来週の金曜日 = 2026-12-18
    today or tomorrow = 2026-12-08, 2026-12-09
"""))  # fmt: skip
def test_plans_are_resolved_from_the_day_they_were_said(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(("text", "expected"), table("""
    what did I say yesterday = 2026-12-07
    last Friday = 2026-12-04
    on Thursday = 2026-12-03
    last week = 2026-11-30..2026-12-06
    in the last three days = 2026-12-05..2026-12-08
    on November 10th = 2026-11-10
    in May 2023 = 2023-05-01..2023-05-31
    in 2023 = 2023-01-01..2023-12-31
    неделю назад = 2026-12-01
    in march = 2026-03-01..2026-03-31
    hace dos meses = 2026-10-08
    la semana pasada = 2026-11-30..2026-12-06
    qu'est-ce que j'ai dit hier = 2026-12-07
    next month = 2027-01-01..2027-01-31
"""))  # fmt: skip
def test_questions_look_back_unless_their_words_look_ahead(text, expected):
    assert read(text, "past") == expected


LOOKALIKES = """every tuesday and thursday|on Tuesdays|dienstags|los martes|每周三|毎週月曜日|每月5号|on Friday nights
    todo dia 10|the 1st of every month|Mon-Fri|for three weeks|it takes 2 days
    up by 3.5|version 1.2.26|it costs 16.12.|$3/4
    10.1.12.20|add 3/4 cup|rated 8/10|open 24/7|this may work|these 2 may differ|we march on|I sat in the sun
    wait a second|the second may fail|el mar|the 17th floor|I am 20.|ich bin hier im Büro|guten Morgen|a segunda vez
    30 February|logs/2026-01-02.txt|https://example.org/3/14|三个月|3号线|一周三次|a few days ago
    she came 2nd|Good Friday|he was the 3rd to finish|on the 3rd-floor landing
    3 times in a week"""


@pytest.mark.parametrize("text", LOOKALIKES.replace("\n    ", "|").split("|"))
def test_what_only_looks_like_a_date_is_left_alone(text):
    assert read(text) == ""


def test_the_zone_decides_the_order_of_day_and_month():
    chicago = TUESDAY.replace(tzinfo=ZoneInfo("America/Chicago"))
    assert (read("due 3/4"), read("due 3/4", said=chicago)) == ("2027-04-03", "2027-03-04")
    assert read("due 3/14") == read("due 3/14", said=chicago) == "2027-03-14"


def test_a_mention_covers_its_words_and_tells_whether_they_name_the_date():
    text = "İpek comes Friday at 3pm, and leaves on 2 January."
    found = [(text[m.start : m.end], m.is_relative) for m in mentions(text, TUESDAY, "future")]
    assert found == [("Friday at 3pm", True), ("2 January", False)]


PIECES = "the am 0 31 99 3rd may feb 2026 next week ago in at 25:61 fri 0/0 1.1. 2026-00-00 - , of 月 日 十 下周 点 ²"


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3)).map(" ".join))
def test_any_text_gives_well_formed_mentions(text):
    for mention in mentions(text, TUESDAY, "nearest"):
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.first <= mention.last
