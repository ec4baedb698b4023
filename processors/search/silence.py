"""How much of the earlier talk a message deserves. A remark needs far better evidence than a request."""

import re
from collections.abc import Mapping
from datetime import date

from processors.language.sentences import sentences
from processors.search.fusion import PERHAPS, RELATED, best_by_words
from processors.search.query import WEAK, Query
from processors.search.ranking import Scores

A_LITTLE = 0.3  # of the budget: an exchange or two

# `coverage` is the share of the message's words, by their worth, that the best exchange has.
# `strength` is the worth of those words, where 1 is a word that was said only once.
REQUEST_COVERAGE, FAINT_COVERAGE = 0.25, 0.08
REMARK_COVERAGE, REMARK_STRENGTH = 0.4, 0.7
CHANCE_COVERAGE = 0.2  # a message of several sentences has this much in common with some exchange or other
STRONG_COVERAGE, STRONG_STRENGTH = 0.3, 1.8

_WORDS_BESIDE = 4  # telling ones, outside its question, from which a message is judged by that question

_OPENERS = """what whats when whens where wheres who whos whose which why.d why.did how hows
    did do does is are am was were have has
    can could should will would any anything remind tell give show find send paste list check draft write book order
    plan make get look pull read resend recap summarize summarise suggest recommend help need update fix run continue
    wann wo wer wie welche[mnrs]? hab habe hast ist sind kannst zeig schick erinnere schreib
    qu[eé] cu[aá]ndo d[oó]nde qui[eé]n c[oó]mo cu[aá]l(?:es)? cu[aá]nt[oa]s? dime dame recuérdame
    quand où quel(?:le)?s? combien quando onde quem qual quant[oa]s? что когда где кто как(?:ой|ая|ие)? сколько"""
_LEADS = "and so ok okay hey hi also btw please pls oh but now then und y a de por con en"
# People leave the question mark out, and pass on what others ask. These words ask wherever they stand.
_ASKING = r"""remind.me wants?.to.know ask(?:s|ing).(?:me.)?(?:what|when|where|which|who|how)
    (?:what|when|where|which|how(?:.much|.many|.long)?).(?:do|did|should|can).(?:i|we)
    wie.?viele? cómo cuándo cuánt[oa]s? dónde combien cb (?:c|c.est|c.était).(?:quand|qui|où|quoi|quel(?:le)?s?)"""
_CLOSERS = "again when where please pls nochmal wann bitte qué quoi quand où comment stp svp"
_REQUEST = re.compile(
    rf"[?？¿]|(?:^|[.!,:;\n]\s*)(?:(?:{'|'.join(_LEADS.split())}) )*(?:{'|'.join(_OPENERS.split())})\b"
    rf"|\b(?:{'|'.join(_CLOSERS.split())})\W*$|\b(?:{'|'.join(_ASKING.split())})\b"
    r"|[吗嗎呢啥哪几幾谁誰]|什[么麼]|多[少大久]|怎[么麼]|是不是|有[没沒]有|[帮幫给給]我|来着|ですか|ますか",
    re.IGNORECASE,
)
_OWN = (
    r"\b(?:i|im|my|we|our|us|ich|mein\w*|wir|unser\w*|du|mis?|nos|te|tu|tengo|nuestr\w+|je|mon|ma|mes|eu|meu|minha"
    r"|я|мо[йяи]|мы)\b|[我私]|那[个個]|上次|最[后後]"
)
_PERSONAL = re.compile(rf"{_OWN}|\b(?:me|you|your|u|ur|that|those|them)\b|你", re.IGNORECASE)
# Amid other sentences, "could you tell me about that?" is no sign that earlier talk is meant.
_LOOKS_BACK = re.compile(
    rf"{_OWN}|\b(?:again|remind|(?:did|had) (?:you|u)"
    r"|(?:you|u) (?:\w+ed|said|told|gave|wrote|made|found|sent)|vc|você)\b",
    re.IGNORECASE,
)
_OF_ANY_DAY = re.compile(
    r"(?i)\b(?:how(?: are|['’]?s| is) (?:you|u|it|things|life)|weather"
    r"|wie geht|wetter|qué tal|cómo estás|ça va|météo)|天气"
)
_GOES_ON = re.compile(r"\W*(?:and|what about|how about|und|y|et)\b|那", re.IGNORECASE)


def is_request(query: Query) -> bool:
    return bool(_REQUEST.search(query.text))


def is_follow_up(query: Query) -> bool:
    """Whether it asks for more, in too few words to say of what."""
    telling = _telling(query)
    return telling <= 2 and bool(_GOES_ON.match(query.text)) or telling <= 1 and is_request(query)


def only_dates_itself(query: Query, today: date) -> bool:
    """As "how are you today?" does. It does not ask what was said today."""
    return (
        query.periods == [(today, today)]
        and bool(_OF_ANY_DAY.search(query.text))
        and not _LOOKS_BACK.search(query.text)
    )


def share(query: Query, scores: Scores, likeness: Mapping[int, float]) -> float:
    """Of the budget, from 0 to 1. `scores` are those of the words alone."""
    by_words, best = _by_words(query, scores), max(likeness.values(), default=0)
    if is_request(query):
        return max(by_words, 1 if best >= RELATED else A_LITTLE if best >= PERHAPS else 0)
    # Small talk is much like earlier small talk, so meaning alone earns a remark nothing. It can only speak against it.
    is_judged = by_words and likeness and best_by_words(scores)[0] in likeness
    return 0 if is_judged and best < RELATED else by_words


def question_in(query: Query) -> str:
    """The sentences that ask for something."""
    return " ".join(filter(_REQUEST.search, (each for line in query.text.splitlines() for each in sentences(line))))


def is_general(question: Query, message: Query, scores: Scores, likeness: Mapping[int, float]) -> bool:
    """Whether a longer message only chats on its way to a question that is not about the user. `scores` are its own."""
    stands_apart = 2 <= _telling(question) <= _telling(message) - _WORDS_BESIDE
    is_related = _match(scores)[0] >= CHANCE_COVERAGE or max(likeness.values(), default=0) >= RELATED
    return stands_apart and not (is_related or question.periods or _LOOKS_BACK.search(question.text))


def is_familiar(scores: Scores) -> bool:
    coverage, strength = _match(scores)
    return coverage >= REMARK_COVERAGE and strength >= REMARK_STRENGTH


def _telling(query: Query) -> int:
    return sum(word.weight > WEAK for word in query.words)


def _match(scores: Scores) -> tuple[float, float]:
    """The coverage and the strength of the best exchange."""
    best = max(scores.exchanges.values(), default=0)
    return (best / scores.possible, best / scores.unit) if best else (0, 0)


def _by_words(query: Query, scores: Scores) -> float:
    coverage, strength = _match(scores)
    if not coverage:
        return 0
    if is_request(query):
        if coverage >= REQUEST_COVERAGE or query.periods or _PERSONAL.search(query.text):
            return 1
        return A_LITTLE if coverage >= FAINT_COVERAGE else 0
    if coverage >= STRONG_COVERAGE and strength >= STRONG_STRENGTH:
        return 1 if coverage >= REMARK_COVERAGE else A_LITTLE
    return A_LITTLE if is_familiar(scores) else 0
