"""Which words of health tell of somebody, and which are only a subject."""

import pytest

from processors.turns import HEALTH
from tests.support.one_exchange import advised, after_a_month, cases, items

EXERCISE = (
    "A clinic keeps a table of patients and a table of visits. Each visit has a date, a doctor and a fee. "
    "Patients who are taking medication have a row in a third table. The allergies column may be empty. "
    "A patient can have many visits, and a visit belongs to exactly one patient. Fees are stored in whole pence. "
    "Doctors work at one site or at several, and each site has an address and a telephone number. "
    "Draw the entity diagram and bring it into third normal form."
)


@pytest.mark.parametrize(
    "message",
    [
        "I threw away some expired medications on Sunday. How should a bathroom cabinet be arranged?",
        "I read that farmers overuse antibiotics. How does resistance spread?",
        "Pharmacies seem to run out of medication so often now. Why is that?",
        EXERCISE,
    ],
)
def test_health_as_a_subject_does_not_stay(message):
    assert after_a_month(advised(message)) == []


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("I'm on heart medication. What should I pack for Peru?", "heart medication"),
        ("Mila has nut allergies. Which cakes would do for a party?", "nut allergies"),
        ("Bad pollen allergies in this house. Which shrubs would you plant?", "pollen allergies"),
        ("The new medication makes me dizzy. Is cycling wise?", "dizzy"),
        ("I get medication for my gout. Which foods help?", "gout"),
        ("I react badly to antibiotics. What should I tell a dentist?", "antibiotics"),
        ("Dad's medication was doubled. What should we watch for?", "doubled"),
        ("Warfarin is the medication in question. Which greens matter?", "Warfarin"),
    ],
)
def test_someones_health_stays(message, words):
    assert any(words in item.text and item.weight >= HEALTH for item in after_a_month(advised(message)))


def test_a_vague_word_stays_when_it_was_handed_over_to_be_kept():
    assert [item.weight for item in after_a_month(items("medication at 8 and 20 every day | Noted."))] == [1.0]


def test_a_word_of_health_elsewhere_in_the_reply_makes_no_health_fact():
    [item] = items("the bistro's booked | Got it, the bistro is booked. Do mention the shellfish allergy.")
    assert item.weight < HEALTH


@cases("""
    I'm diabetic and take metformin twice a day. My neighbour Ruth feeds the cat when I travel. | Understood.
    My allergy tablets ran out and the hay fever is back. Our office has moved to Dock Street. | Noted.
""")
def test_a_fact_beside_a_health_fact_is_not_one(talk):
    health, beside = items(talk)
    assert beside in after_a_month([beside]) and beside.weight < HEALTH <= health.weight


@cases("""
    I have one kidney. | Noted.
    I've got a heart murmur. | I'm sorry to hear that.
    I had a hip replacement last year. | Thanks for telling me.
    My wife has breast cancer. | I'm so sorry.
    Codeine makes me vomit. | Noted.
""")
def test_a_condition_in_one_plain_sentence_is_a_health_fact(talk):
    assert [item.weight >= HEALTH for item in items(talk)] == [True]


@cases("""
    what is the difference between arthritis and gout? | Gout is one kind of arthritis, caused by uric acid.
    watching a documentary about narcolepsy, nearly nodded off | That is some commitment to the subject.
""")
def test_a_condition_that_is_nobodys_leaves_nothing_that_lasts(talk):
    assert after_a_month(items(talk)) == []


@cases("""
    what is my son allergic to? | Kiwi.
    When does my lease end, and what is Theo allergic to again? | On 30 June, and kiwi.
    is my daughter allergic to anything | Peanuts.
    Does my dad have diabetes? | Not that you told me.
    which of my kids has the nut allergy again? | Mila.
    do you remember what medication I take? | Metformin.
    what's my blood type? | O negative.
    where did I put my son's epipen? | In the hall drawer.
    Is there a home test that can tell me whether I am diabetic or do I need a doctor? | See a doctor.
    Wogegen ist mein Sohn allergisch? | Gegen Kiwi.
""")
def test_a_question_about_ones_health_is_no_fact(talk):
    assert after_a_month(items(talk)) == []


@cases("""
    what can I cook tonight for my son who is allergic to eggs? | Try a lentil soup.
    what would be a good packed lunch for a school trip given that my daughter is allergic to eggs? | A cheese wrap.
    which painkiller can I take with my warfarin? | Paracetamol.
    is my asthma going to be a problem at 4,000 metres? | It may be. Ask your doctor.
    Is paracetamol ok for my mum who takes warfarin? | Usually, in normal doses.
    Do I take my warfarin tonight if I missed yesterday? | Take the normal dose.
    What dose of ibuprofen is ok with my warfarin? | None, avoid it.
""")
def test_a_question_that_takes_a_condition_for_granted_tells_of_it(talk):
    assert [item.weight >= HEALTH for item in after_a_month(items(talk))] == [True]
