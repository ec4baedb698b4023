"""Whether later words repeat a to-do in the past tense, as "I ordered the pump" does with "order a pump"."""

import re
from functools import partial

from processors.items.similarity import topic
from processors.language.irregular import is_past
from processors.language.reading import read
from processors.language.sentences import sentences
from processors.turns import GLOSS, Item

ERRANDS = topic("pay send book order call buy email text ring post sign renew return cancel submit finish fix pick")
_OF_A_REMINDER = topic("put add stick please must")
_NOT_YET = re.compile(
    r"(?i)\?|\b(?:should|would|could|will|wish|if|once|when|until|unless|be|gets?|needs?|wants?|half|part\w*|some)\b"
)
_DUTY = re.compile(r"(?i)\b(?:(?:need|have|got|remind me(?: \w+){0,2}?) to|must|gotta) (\w+) ([^.,;:!?]+)")
_REASON = re.compile(r"(?i)\b(?:because|since)\b[^.;]*")
_AFTER_OBJECT = re.compile(r"(?i) (?:to|for|from|about|with|at|by|before|because|so|this|next|today|tomorrow)\b")
_GOT_IN_TOUCH = re.compile(r"(?i)(\w+) (?:has |just )*(?:called|rang|phoned|e?mailed|texted|messaged|asked)\b")
_MORE_TO_DO = re.compile(r"(?i:\b(?:and|then|plus)\b)|[&+] [a-z]")
_SECOND_ERRAND = re.compile(
    r"(?i)(?:\band|\bthen|[,.]) (?:(?:i )?(?:need|have) to )?\w+ (?:the|my|a|him|her|\w+ about)\b"
)
_STILL_OPEN = re.compile(
    r"(?i)\b(?:still|remains?|leaves|stays|(?:is|are|only [^.,]{1,40}) left"
    r"|noch offen|bleibt|sigue|queda|reste|falta)\b"
)
_CLAUSE_END = re.compile(r"[.!?;,] ")
_OF_BEING_LEFT = ERRANDS | topic("open remain leaves stays left offen bleibt sigue queda reste falta")
_ENTRY_ENDS = re.compile(r",? and |, ")
_ALL_OF_IT = re.compile(r"(?i)\b(?:everything|everyone|everybody|all|the (?:rest|lot))\b")
_OF_A_LIST = topic("add put buy get shopping grocery")
_RECURS = re.compile(
    r"(?i)\b(?:(?:every|each) (?:other )?(?:day|morning|evening|night|week|month|year|\w+day)"
    r"|(?:daily|weekly|monthly)(?= reminder| to | at |\W*$))\b"
)
_THIS_ONCE = re.compile(r"(?i)\b(?:today|tonight|tomorrow|this (?:week|month))['’]s\b|\bskip\b")
_STOPS = re.compile(
    r"(?i)\b(?:stop\w*|cancel\w*|delet\w+|remov\w+|drop\w*|end\w*|off|any ?more|no (?:more|longer|need)|last|final"
    r"|finished|enough|instead|now|chang\w+|mov\w+|updat\w+)\b"
)
_IN_VAIN = re.compile(
    r"(?i)\btry again\b|\b(?:no answer|to voicemail|(?:no ?(?:body|one)|didn['’]?t) (?:answer|pick))(?!.* but )"
)


def left_to_do(reply: str) -> frozenset[str]:
    """The words of "the permit is still open", after a reply has dealt with the news itself."""
    later = _CLAUSE_END.split(reply)[1:] if _STILL_OPEN.search(reply) else ()
    return topic(" ".join(filter(_STILL_OPEN.search, later)))


def is_plainly_open(todo: Item, new: Item) -> bool:
    """The news tells of a try that failed, or of only a part of a list, or its reply names a part as left."""
    if todo.kind != "todo":
        return False
    is_left = frozenset() < left_to_do(new.reply) - topic(new.said) - _OF_BEING_LEFT <= topic(todo.said)
    return is_left or bool(_IN_VAIN.search(new.said)) or _names_a_part(new, todo)


def _names_a_part(new: Item, todo: Item) -> bool:
    """As "bought the milk" does of "buy milk, eggs and bread"."""
    entries = [
        words for part in _ENTRY_ENDS.split(todo.said.rpartition(": ")[2]) if (words := topic(part) - _OF_A_LIST)
    ]
    is_a_list = len(entries) > (1 if " list" in todo.said else 2) and all(len(words) <= 3 for words in entries)
    is_a_list = is_a_list and not sentences(todo.said)[1:] and not _ALL_OF_IT.search(new.said)
    return is_a_list and 0 < sum(not words.isdisjoint(topic(new.text)) for words in entries) < len(entries)


def goes_on(todo: Item, new: Item) -> bool:
    """ "Paid the rent" does not end a reminder for every month."""
    if todo.kind != "todo" or "remind" not in f"{todo.text} {todo.reply}".lower() or not _RECURS.search(todo.said):
        return False
    return bool(_THIS_ONCE.search(new.said)) or not (
        _STOPS.search(f"{new.said} {new.reply}") or _RECURS.search(new.said)
    )


def is_carried_out(todo: Item, new: Item) -> bool:
    if todo.kind != "todo":
        return False
    wish = todo.said
    asked = _asked(wish)
    verb, thing = _errand(wish)
    if len(asked) < 2 or not (verb | thing or asked) <= topic(new.text):
        return False
    undone = asked - _past(wish)  # "collect the repaired watch" does not ask for a repair
    for text in filter(partial(_may_report, asked), sentences(new.text.replace(GLOSS, "\n"))):
        if asked <= topic(text) and undone & _past(text):
            return True
        # Fewer words will do only if nothing else stands with them: "the water bill is paid" is another bill.
        if any(verb | thing <= topic(part) <= asked and verb & _past(part) for part in text.split(",")):
            return True
    return False


def is_only_repeated(todo: Item, new: Item) -> bool:
    """As "the pump needs to be ordered from Hull" repeats it, with a detail."""
    if todo.kind != "todo":
        return False
    asked = _asked(todo.said)
    return any(asked <= topic(text) and _NOT_YET.search(text) for text in sentences(new.text))


def leaves_it_open(todo: Item, new: Item) -> bool:
    """The news says that it is still to do, or it may be about only one of several errands."""
    about = [text for text in sentences(new.said) if topic(text) & topic(todo.text)]
    is_undone = any(_NOT_YET.search(text) or read(text).has("not", "pending") for text in about)
    return is_undone or bool(_SECOND_ERRAND.search(todo.said))


def _asked(wish: str) -> frozenset[str]:
    return topic(wish) - _OF_A_REMINDER


def _may_report(asked: frozenset[str], text: str) -> bool:
    is_their_move = any(topic(who) & asked for who in _GOT_IN_TOUCH.findall(text))
    return not (is_their_move or _NOT_YET.search(text) or read(text).has("not", "pending", "remind"))


def _errand(wish: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its verb and the last word of its object. Both are empty unless it is a single errand."""
    if len(duties := _DUTY.findall(wish)) == 1 and _is_one_errand(_REASON.sub("", wish)):
        verb, thing = topic(duties[0][0]), topic(_AFTER_OBJECT.split(duties[0][1])[0].rpartition(" ")[2])
        if verb and thing - verb:
            return verb, thing
    return frozenset(), frozenset()


def _is_one_errand(wish: str) -> bool:
    has_list = not ERRANDS.isdisjoint(topic(wish.partition(",")[2]))
    return len(sentences(wish)) == 1 and not has_list and not _MORE_TO_DO.search(wish)


def _past(text: str) -> frozenset[str]:
    return topic(" ".join(filter(is_past, read(text).units)))
