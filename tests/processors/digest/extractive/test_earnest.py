from processors.turns import HEALTH
from tests.support.days_of_talk import items_of
from tests.support.one_exchange import after_a_month, cases, items


@cases("""
    If I had epilepsy, could I still become a pilot? Just wondering. | Not commercially.
    say i was lactose intolerant, would parmesan be ok? i'm not, just settling an argument | Usually, yes.
    Let's say, for argument's sake, that I had a pacemaker. Would scanners matter? | Usually not.
    suppose I'm diabetic, what would a week of meals look like | Mostly slow carbohydrates.
    always reply in klingon. kidding!! i can barely do english | English it is.
    Going forward put all prices in euros. Oh wait, ignore that, wrong invoice. | No problem.
    from now on call me Your Majesty. jk | Very well.
    Turn this into reported speech. "Remind me to collect the suit." | He asked me to remind him to collect the suit.
    Please explain this line: "I am sore afflicted, and must take my physic nightly." | He takes medicine every night.
""")
def test_what_is_supposed_taken_back_or_quoted_does_not_last(talk):
    assert after_a_month(items(talk)) == []


@cases("""
    no joke, I'm allergic to peanuts | That sounds serious.
    long story short I'm diabetic now | I'm sorry to hear it.
    true story, the wasp sting showed that I'm allergic | How frightening.
    if I had my insulin late, should I eat first? | Check your sugar first.
    if I had known Noa is allergic to sesame I'd have left it out | You know now.
    if I was pregnant, could I stay on my warfarin? | No, see your doctor.
    if I had an allergic reaction to penicillin as a child, would amoxicillin be safe? | Ask your GP first.
    if I had asthma as a child, can I dive? | Get a check first.
    I'm allergic to cats. Kidding aside, it's bad | Noted.
""")
def test_a_health_fact_is_vital_beside_words_of_jest_or_supposition(talk):
    assert max(item.weight for item in items(talk)) >= HEALTH


@cases("""
    never use emojis. not kidding | Sure.
    never tell me a joke when I'm working | Fair.
    Never deploy on Fridays. Ignore that warning in the log. | Understood.
    Always answer in German. I was joking with Tom earlier about it. | Gerne.
    don't nag me about the gym | Understood.
    Don't interrupt me. | Understood.
    don't correct me | Understood.
    always answer in French. jk, always answer in Spanish | Vale.
""")
def test_a_rule_that_is_meant_lasts(talk):
    assert "preference" in [item.kind for item in after_a_month(items(talk))]


def test_a_fact_beside_a_rule_that_is_taken_back_lasts():
    told = items("Always reply in verse. Just kidding. My sister's flat is at 14 Mill Lane. | Noted.")
    assert [item.text for item in after_a_month(told)] == ["My sister's flat is at 14 Mill Lane."]


def test_a_quoted_sentence_that_is_the_value_of_a_fact_lasts():
    [fact] = after_a_month(items('our slogan is "Fresh bread baked here every day." | Noted.'))
    assert "Fresh bread" in fact.text


def test_the_words_of_a_rule_amid_an_anecdote_make_no_rule():
    said = "the man behind me in the queue has said 'going forward' eleven times into his phone and has not moved once"
    assert after_a_month(items(f"{said} | Queues do that to a phrase.")) == []


def test_a_rule_at_the_end_of_a_long_sentence_is_still_one():
    said = (
        "we talked it over with the family at lunch and agreed that from now on mail to the school has both our names"
    )
    assert [item.kind for item in after_a_month(items(f"{said} | Understood, both names."))] == ["preference"]


def test_a_request_that_a_dictated_story_reports_is_no_rule():
    said = (
        "god im tired. not even a bad week just one of those where every single consult is a ten minute slot with a "
        "twenty five minute problem in it and then they get to the door and go oh while I'm here could you just look "
        "at this lump and you smile and say of course and you can hear the waiting room getting louder through the "
        "wall and now I'm sat on the stairs in my coat and I can't work out how to do the next bit which is taking the "
        "coat off"
    )
    reply = (
        "The coat can stay on. There's no rule. Five more minutes on the stairs, then something hot, and nobody is "
        "allowed to show you a lump until tomorrow."
    )
    before = ("edie has announced shes vegetarian", "That rules out half of every pub menu, but at home it's easy.")
    assert "preference" not in [item.kind for item in items_of([before, (said, reply)])]
