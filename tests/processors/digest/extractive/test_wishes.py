from datetime import UTC

import pytest

from processors.items.lifecycle import current
from processors.turns import DAY, RETRACTS
from tests.support.days_of_talk import items_of, morning
from tests.support.one_exchange import NOW, after_a_month, cases, items


@cases("""
    forget what I said about the loft | Done.
    ok please forget about the Lisbon trip | Dropped.
    can you forget what I told you about Sam | Done.
    I want you to forget everything about my ex | Done.
    nah too expensive forget the desk | Dropped.
    I sold it in May so forget about the car | Done.
    i gave it to will so forget about the bike | Done.
    vergiss das mit dem Dachboden | Erledigt.
    olvida lo del ático | Hecho.
    забудь про чердак | Хорошо.
""")
def test_an_order_to_forget_retracts(talk):
    assert [item.revises for item in items(talk)] == [RETRACTS]


@cases("""
    I forget what the gate code is | It's 4471.
    i always forget the bins | Want a reminder?
    did I forget the passports | No, they're packed.
    how could I forget the anniversary | It happens.
    in case I forget the wifi is called Otter | Noted.
    before I forget the dentist is at 3 on Friday | Noted.
    I'm so tired I might just forget about the gym | Rest is fine.
    future me will absolutely forget the permission slip | Shall I ping you?
    se me olvida siempre la basura | ¿Te aviso?
    não esquece o passaporte | Anotado.
    не забудь паспорта | Хорошо.
    别忘掉护照 | 好的。
    パスポートを忘れてた | 大丈夫です。
""")
def test_other_talk_of_forgetting_retracts_nothing(talk):
    assert RETRACTS not in [item.revises for item in items(talk)]


def test_a_fact_outlives_the_user_s_forgetting_it():
    told = items("remember that the gate code is 4471 | Noted.")
    asked = items("I forget what the gate code is | It's 4471.", NOW + DAY)
    assert any("4471" in item.text for item in current(told + asked, NOW + 30 * DAY, UTC))


@cases("""
    don't let me forget the passports | I won't.
    dont let me forget to cancel the gym | Noted.
    mustn't forget about Ana's present | Noted.
    vergiss die Pässe nicht | Mach ich.
    que no se me olvide el pasaporte | Anotado.
    remind me to call mum? | Sure, when?
    remind me to ask Sam what the code is | Okay.
    remind me that the rent is due on Friday | Okay.
    remind me when I get home to call mum | Will do.
    remind me of the dentist tomorrow | I'll ping you at 8.
    set a reminder for friday to call the bank | Friday it is.
    nag me about the tax return | I shall.
    remind me to send the story to my editor | Okay.
    remind me never to leave the gate open | I'll do that each evening.
    don't remind me until Friday to pay Sam | Friday it is.
    remind me again at 5 about the bins | Set for 5.
""")
def test_a_wish_to_be_reminded_is_a_to_do(talk):
    assert [item.kind for item in items(talk)] == ["todo"]


@cases("""
    remind me how much I owe Sam | You owe Sam $40.
    Remind me who is coming on Friday. | Anna and Tom, at 7.
    remind me when the dentist is | Thursday at 3.
    remind me of the plumber's name | Greg Holt.
    remind me again about the hotel options | Aurora at 112, Central at 128.
    rappelle-moi quel est le code | C'est 4471.
    anything left on my list? | Just the passport.
""")
def test_a_wish_to_be_told_again_leaves_nothing(talk):
    assert items(talk) == []


@cases("""
    never a dull moment | Not with you.
    siempre la misma historia | Así es la vida.
    toujours le même bus en retard | Courage !
    每次都是这样，烦死了 | 辛苦了。
    I shall never read that author again | Was it so bad?
    people don't always check their mirrors | Sadly not.
    I should never have opened that second bottle | Drink some water.
    write to the landlord and say I've never paid late | Dear Mr Holt, I have always paid on time.
""")
def test_a_sigh_or_a_claim_with_always_or_never_is_no_rule(talk):
    assert "preference" not in [item.kind for item in items(talk)]


@cases("""
    can you remember where I parked | Level 3.
    can you remember the name of that hotel? | Pension Aurora.
    remember that time the cat got stuck in the chimney | I do!
    call me a taxi | I can't, but the number is 0800 123.
    he didn't call me | That's annoying.
    mum will call me later | Okay.
    what does it do by default | It listens on 8080.
    should I always use https? | Yes.
    oh god don't remind me about the karaoke | Not a word from me.
    remind me never to go to ikea on a saturday | I hope the lamp was worth it.
    please try again | Okay.
    list my allergies | Penicillin.
    do I have any allergies on file | Penicillin.
    which medication did the doctor give me | Ramipril.
    tell me about celiac disease | It's an autoimmune condition.
    explain how insulin works | It moves glucose into cells.
""")
def test_a_cue_word_in_a_question_or_a_remark_leaves_nothing_for_good(talk):
    assert after_a_month(items(talk)) == []


@cases("""
    can you remember that Anna hates olives? | Of course, no olives for Anna.
    can you remember the gate code is 4471? | Noted.
    could you remember my seat is 14C | Sure, 14C.
    call me Sam | Sure, Sam.
    can you always answer in German? | Gerne.
    quotes should always include VAT | Sure.
    you should never book anything before nine | Sure.
    can I take ibuprofen with my warfarin? | Better not.
    what can I eat as a celiac | Rice and potatoes.
    list snacks without nuts, Noa is allergic | Apples, crackers.
    tell me a recipe, Noa is allergic to sesame | Try pancakes.
""")
def test_a_question_or_a_request_that_tells_something_vital_is_kept(talk):
    assert max(item.weight for item in items(talk)) >= 0.9


def test_a_name_to_be_called_by_is_a_rule_though_a_reason_follows():
    told = items("Call me Wren, by the way. Only the bank uses my full name. | Wren it is.")
    assert [item.kind for item in told] == ["preference"]


ADVICE = "There are several ways to go about this, and the best depends on your situation. " * 9


@cases("""
    I'm still struggling to find the right mix of songs for my runs.
    I'll definitely look into making my own yoghurt, I still haven't tried it.
    Can you help me create a to-do list that suits my energy levels?
    Thanks! I'll be more careful with my posture from now on.
    I still remember that match where we won 4-2 in the rain.
    You can always add more salt, so start small.
    I'm excited to make chili with kidney beans.
""")
def test_what_only_sets_a_subject_for_advice_is_no_to_do_rule_or_vital_fact(talk):
    assert [item for item in items(f"{talk} | {ADVICE}") if item.kind == "todo" or item.weight >= 0.85] == []


@cases("""
    I still need to pick up my dry cleaning.
    Remind me to book the MOT.
    How do I get fitter? Bear in mind I had a spinal fusion years ago.
    Remember that my readers are builders.
    From now on answer in short blocks.
    I'm lactose intolerant, so I'd prefer snacks without dairy.
""")
def test_plain_words_are_kept_whatever_advice_they_draw(talk):
    assert any(item.kind == "todo" or item.weight >= 0.85 for item in items(f"{talk} | {ADVICE}"))


def test_a_passing_interest_leaves_and_a_plain_fact_stays_though_both_draw_advice():
    said = ["I'm interested in learning more about the postal history of Vietnam.", "My daughter Mia is vegetarian."]
    found = [item for n, text in enumerate(said) for item in items(f"{text} | {ADVICE}", NOW + n * DAY)]
    assert [item.text for item in current(found, NOW + 30 * DAY, UTC)] == said[1:]


@cases("""
    Keep invoices to one page, clients hate scrolling | One page from here on.
    pas de rendez-vous le mercredi après-midi | Entendu, le mercredi après-midi reste libre.
    check with me before you reply to the landlord | I'll show you every reply first.
""")
def test_a_rule_with_no_cue_word_stays_a_rule(talk):
    assert [item.kind for item in after_a_month(items(talk))] == ["preference"]


@cases("""
    never mind what i said about the sailing club | Wiped.
    Pretend I never said anything about the sailing club | Never heard it.
    pls forget abt the sailing club | Done.
    can you forget my sailing club | Of course.
    I shouldn't have told you about the sailing club. Could you forget it? | Of course.
""")
def test_a_wish_to_forget_holds_however_it_is_put(talk):
    told = items("I am a member of the Lymington sailing club | Noted.")
    assert after_a_month(told) and not after_a_month(told + items(talk, NOW + DAY))


def test_a_sigh_of_forget_it_retires_nothing():
    told = items("I am a member of the Lymington sailing club | Noted.")
    assert after_a_month(told + items("tried to park at the sailing club, forget it | Ugh.", NOW + DAY)) == told


@cases("""
    note to self: rotate the backup drive | Noted.
    reminder: buy de-icer | Saved.
    put tinfoil on the shopping list | Done.
    Pendiente: renovar el pasaporte | Anotado.
""")
def test_a_jotted_errand_is_a_to_do(talk):
    assert [item.kind for item in after_a_month(items(talk))] == ["todo"]


def test_remember_after_a_fact_keeps_that_fact():
    (kept,) = after_a_month(items("It's in the blue tin. Please remember, because I won't. | I'll remember."))
    assert "blue tin" in kept.text


@pytest.mark.parametrize(
    "message",
    [
        "Remember that I'm allergic to nuts.",
        "remember that mum is deaf",
        "Note that I'm diabetic.",
        "I'm pregnant. Remember that.",
        "bins are blue, remember that",
    ],
)
def test_a_fact_to_remember_is_not_taken_for_the_last_reply(message):
    found = items_of([("What's the capital of Peru?", "Lima."), (message, "Noted.")])
    assert len(found) == 1 and found[0].weight >= 0.9 and "Lima" not in found[0].text


@pytest.mark.parametrize(
    "message",
    ["perfect save that for me", "Great, hold on to that number", "merk dir das", "remember that for the next batch"],
)
def test_a_reply_is_kept_however_that_is_asked(message):
    talk = [("whats a good brine for pickles", "Use 35 g of salt per litre."), (message, "Will do.")]
    assert "35 g" in morning(talk, *[[]] * 9)


@cases("""
    I told you about my penicillin allergy. Please don't erase it. | I won't.
    I told you about my penicillin allergy last week. Did you forget it? | No, I have it.
    How could you forget my penicillin allergy? | Sorry.
    How could you forget about the penicillin allergy? | Sorry.
    My husband tends to forget my penicillin allergy. | Oh dear.
""")
def test_a_fear_of_forgetting_retires_no_allergy(talk):
    told = items("I'm allergic to penicillin. | Noted.")
    assert told[0] in after_a_month(told + items(talk, NOW + DAY))


def test_a_rule_that_opens_like_a_reminder_is_a_rule():
    assert [item.kind for item in items("Reminder: never book flights before 9am. | Noted.")] == ["preference"]


@pytest.mark.parametrize(
    "message",
    ["no emojis for the rest of the day", "Just for today, keep it short.", "today I'm at the Leeds office, back at 6"],
)
def test_what_is_only_for_today_is_gone_in_the_morning(message):
    assert [item.until for item in items_of([(message, "Noted.")])] == ["2026-06-01"]
    assert message not in morning([(message, "Noted.")])


@pytest.mark.parametrize(
    "message",
    ["For today's class the door code is 4471", "Remember that it is 4471 for today only and 9035 from Friday"],
)
def test_what_reaches_beyond_today_stays(message):
    assert "4471" in morning([(message, "Noted.")])
