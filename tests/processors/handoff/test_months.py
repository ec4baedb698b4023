"""Matters that come back months apart."""

from tests.support.days_of_talk import lines_with, morning

FIRST = ("Des has gout and is starting allopurinol, 100mg a day.", "Noted: allopurinol 100mg a day against attacks.")
LAST = ("They changed Des's allopurinol to 500mg because of the gout.", "Noted: 500mg a day against attacks.")


def apart(days, *talk):
    return morning(*[day for exchange in talk for day in [[exchange], *[[]] * days]][:-days])


def changed_to(dose, aside=""):
    return f"They changed Des's allopurinol to {dose}mg{aside}.", f"Noted: allopurinol is now {dose}mg."


def test_a_dose_that_keeps_changing_is_one_line_with_the_last_before_and_the_first():
    (line,) = lines_with("allopurinol", apart(35, FIRST, *map(changed_to, (200, 300, 400)), LAST))
    assert line.index("500mg") < line.index("400mg") < line.index("has gout")
    assert "200mg" not in line and "300mg" not in line


def test_a_dose_that_is_worded_like_the_first_still_goes_before_the_second():
    (line,) = lines_with("allopurinol", apart(35, FIRST, ("Des's allopurinol is up to 200mg now.", "200mg."), LAST))
    assert line.index("500mg") < line.index("200mg") < line.index("100mg")


def test_an_allergy_that_was_told_with_an_old_dose_stays():
    steps = changed_to(200, ", and he is allergic to colchicine"), changed_to(300), changed_to(400)
    assert "allergic to colchicine" in apart(35, FIRST, *steps, LAST)


def test_a_plain_correction_replaces_a_value_of_a_year_ago():
    talk = ("My rent is £900 a month.", "Noted."), ("My rent has gone up to £950 a month.", "Noted: rent is now £950.")
    (line,) = lines_with("rent", apart(365, *talk))
    assert "£950" in line and "(was: My rent is £900" in line


def test_a_faint_likeness_casts_doubt_on_a_price_of_last_week_and_not_on_one_of_last_spring():
    old, news = (
        ("Our window cleaner charges £18 a visit.", "Noted."),
        ("The chiropodist charges £35 now.", "Noted: £35 a visit."),
    )
    assert "| Earlier" in apart(5, old, news) and "| Earlier" not in apart(200, old, news)
