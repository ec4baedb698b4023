"""Whether two items that share a word speak of two things, as "the phone bill" and "the water bill" do."""

import re
from functools import lru_cache
from typing import NamedTuple

from processors.items.similarity import topic
from processors.language import money
from processors.language.dates.words import names_a_habit
from processors.language.reading import read
from processors.turns import Item

CURRENCIES = topic(f"{money.CURRENCIES} pounds")  # any two sums have them in common
_OF_ANY_SUM = CURRENCIES | topic("month monthly week weekly year yearly")
_THE = r"(?:the|my|our|a|an|der|die|das|den|el|la|le|o)"
_OF = r"(?:for|of|to|on|für|de|del|du|da|do|para|pour)"
_NEW = r"(?:(?:new|old|first|second|final|next|last|other) )?+"  # these tell versions apart, and not things
_OWNED = re.compile(r"(?i)\b(?=(?P<which>\w+)['’]s (?P<thing>\w+))")
_FRAMES = (
    _OWNED,
    re.compile(rf"(?i)(?=(?:\b{_THE} |^){_NEW}(?P<which>[\w-]+) (?P<thing>\w+))"),  # "the phone bill"
    # "the train to Leeds", "descale the kettle"
    re.compile(rf"(?i)\b(?=(?P<thing>\w+) (?:{_OF} {_THE}|{_OF}|{_THE}) {_NEW}(?P<which>[\w-]+(?: \w+)?))"),
)
_SUBJECT_ENDS = re.compile(r"(?i) (?:is|are|has|have|ist|sind|es|est|é)\b")
_WHICH_ONE = re.compile(
    r"(?i)(?P<thing>[^,.;:]{1,50}? (?:(?:for|at|of|in|für) (?:the )?|(?=\d)))(?P<which>\w+)"
    r" (?:is|are|has|have|costs?|pays?|owes?|ist|sind|hat) "
)
_EXCEPTION = re.compile(r"(?i)\b(?:this once|just this time|one.off|as an exception|ausnahmsweise)\b")
_SWAPS = re.compile(r"(?i)\b(?:instead|rather than|after all|replac\w+|statt\w*|en (?:vez|lugar)|au lieu|em vez)\b")
_REJECTS = re.compile(
    r"(?i)(?:\b(?:not|instead of|rather than|(?:goes|went|changed|moved)(?: up| down)? from|(?:an)?statt"
    r"|nicht|en (?:vez|lugar) del?|au lieu d[eu]|em vez d[eo]) (?:the )?|不是 ?)[$€£]?(\d+(?:[.,]\d+)*)(?![\d:])"
)
_CALLED_OFF = re.compile(
    r"(?i)cancel|\boff\b|scrap|dropped|removed|n['’]?o?t (?:coming|going|happening)|abgesagt|gestrichen|fällt aus|annul"
    r"|suspend|отмен|取消|中止"
)
_CANCELLED = re.compile(
    r"(?i)(?P<before>[^,.;!，。]{0,80}?)(?:\b(?:cancell?ed|called off|canceló|cancelad[oa]|annulée?|abgesagt)\b|取消了)"
    r"(?P<after>[^,.;!，。]*)"
)
_PAST_THE_OBJECT = re.compile(r"(?i) (?:because|for|to|so|as|since|due|wegen|porque|por|pour)\b")
_UNCERTAIN = re.compile(
    r"(?i)\?|n['’]t|\b(?:not|never|if|unless|might|may|could|should|be|nearly|almost|but|still|thought|nicht|no|pas"
    r"|tonight|tomorrow|this|next|last|\w+day)\b"  # it may be another day's
)
_SPEAKER = r"(?:i|we)(?:['’]?(?:m|re)| am| are)?"
_NO_MORE = re.compile(rf"(?i)\b{_SPEAKER} (?:(?:not|do not|don['’]?t) ([^,.;?]+) any ?more|no longer ([^,.;?(]+))")
_AFFIRMS = re.compile(rf"(?i){_SPEAKER} (?!not |no |never |do not |don['’]?t )")
_ONCE = re.compile(
    r"(?i)\b(?:skip(?:ping)?|no(?!,)|off|cancell?ed)\b[^.]*\b(?:this (?:week|once|time)|tonight|today)\b"
)
_STATE = re.compile(
    r"(?i)[\w'’ ]{2,30}(?: is| are|['’]s) (?:all )?(?:working|fine|ok(?:ay)?|fixed|back|home|better|asleep|awake|down"
    r"|sick|ill|slow|out|away|here)(?: now| again| today)*\W*"
)
_IDENTITY = re.compile(r"[\w'’ ]{2,30}(?: is| are) (?:called |named |an? (?!bit|little|mess)|[A-Z]|\w*\d)")


class _Phrase(NamedTuple):
    thing: frozenset[str]
    which: frozenset[str]
    is_owned: bool
    is_subject: bool


def is_of_another(new: Item, old: Item) -> bool:
    """Each says which one it means, or the new one names an owner, and neither names the other's."""
    if _SWAPS.search(new.text):
        return False
    if _is_parallel(new, old):
        return True
    now, then = topic(new.text), topic(old.text)
    if now & then and now & then <= _OF_ANY_SUM and min(len(now - then), len(then - now)) > 1:
        return True  # two sums, each for a thing of its own
    # In "I work for Acme", the word that differs is the value itself.
    has_another_point = old.kind in ("todo", "event") or any(map(str.isdigit, old.text))
    for phrase in _phrases(new.said):
        if phrase.thing <= then and phrase.which.isdisjoint(then):
            others = [each for each in _phrases(old.text) if each.thing == phrase.thing]
            differs = phrase.is_owned or any(has_another_point or each.is_subject for each in others)
            if differs and all(each.which.isdisjoint(now) for each in others):
                return True
    return False


def _is_parallel(new: Item, old: Item) -> bool:
    """As "the code for room 14 is 9920" is to "the code for room 12 is 4471": the subjects differ only in which one."""
    if not ((one := _WHICH_ONE.match(new.said)) and (other := _WHICH_ONE.match(old.said))):
        return False
    is_alike = one["thing"].lower() == other["thing"].lower() and one["which"].lower() != other["which"].lower()
    return is_alike and not read(f"{new.said} {new.reply}").has("changed", "settled", "not")


def gives_up(new: Item, old: Item) -> bool:
    """As "I'm not vegan any more" does with "I'm vegan"."""
    if not _AFFIRMS.match(old.text):
        return False
    return topic(old.text) in filter(None, (topic("".join(words)) for words in _NO_MORE.findall(new.said)))


@lru_cache(maxsize=8)
def is_called_off(news: Item) -> bool:
    return bool(_CALLED_OFF.search(news.text))


def cancelled_in(text: str) -> frozenset[str]:
    """The words for the thing that it plainly says is cancelled."""
    may_say_so = any(map(text.lower().__contains__, ("cancel", "called off", "annul", "abgesagt", "取消")))
    if not may_say_so or _UNCERTAIN.search(text) or not (found := _CANCELLED.search(text)):
        return frozenset()
    return topic(_PAST_THE_OBJECT.split(found["after"])[0]) or topic(found["before"])


def calls_off(new: Item, old: Item) -> bool:
    """ "The team dinner is cancelled" does. "I cancelled the taxi for the flight" leaves the flight alone."""
    return old.kind == "event" and frozenset() < cancelled_in(new.said) <= topic(old.said)


def moves(new: Item, old: Item) -> bool:
    """As "the inspector is moved to Monday" does: it tells of a change, and names nothing that the old plan did not."""
    is_another_time = new.kind == old.kind == "event" and bool(new.due) and new.due != old.due
    return is_another_time and frozenset() < topic(new.said) <= topic(old.said) and read(new.said).has("changed")


def may_call_off(new: Item, old: Item) -> bool:
    """Unless it plainly says what is cancelled, and neither it nor its reply names this as that."""
    things = cancelled_in(new.said)
    return is_called_off(new) and not (things and (things | cancelled_in(new.reply)).isdisjoint(topic(old.text)))


def is_beside(new: Item, event: Item) -> bool:
    """As the cake for a party or the flight back is: it has a subject of its own, and nobody speaks of a change."""
    is_own = bool(topic(new.said) - topic(event.text)) or "back" in read(new.said).units
    words = read(f"{new.said} {new.reply}")
    return is_own and not (words.has("changed", "replans", "not") or is_called_off(new) or new.due == event.due)


def rejected_values(text: str) -> list[str]:
    """As the 22 of "she was 19, not 22"."""
    return _REJECTS.findall(text)


@lru_cache(maxsize=1024)
def _phrases(text: str) -> list[_Phrase]:
    found = []
    for match in (match for frame in _FRAMES for match in frame.finditer(text)):
        if (thing := topic(match["thing"])) and (which := topic(match["which"])):
            is_subject = bool(_SUBJECT_ENDS.match(text, max(match.end("thing"), match.end("which"))))
            found.append(_Phrase(thing, which, match.re is _OWNED, is_subject))
    return found


def is_only_a_state(new: Item, old: Item) -> bool:
    """ "My dog is fine now" does not replace what the dog is called."""
    return old.kind in ("fact", "value") and bool(_STATE.fullmatch(new.said) and _IDENTITY.match(old.said))


def skips_once(new: Item, old: Item) -> bool:
    """ "Skip pilates this week" leaves the habit, and what is done "this once" leaves the rule."""
    if old.kind == "preference" and _EXCEPTION.search(new.said):
        return True
    return bool(_ONCE.search(new.said)) and not names_a_habit(new.said) and names_a_habit(old.said)
