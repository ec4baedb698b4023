"""Which turns the user asked us not to keep. Every handoff asks, so the lexicon is loaded only on a match."""

import re
from collections.abc import Sequence
from math import inf

from processors.turns import HOUR, Turn

_SOON = 3 * HOUR  # a later message is not what a request that could point either way meant
_NEXT = r"next (?:message|thing|one|bit|part)"
# "Don't save this file" is about a file, so the object has to end the clause.
_THIS = (
    r"(?:(?:any of |all of )?(?:this|that|it)(?: one| part| bit| message| conversation| chat| info\w*)?"
    r"|the following|what i(?:'m| am)? (?:just |about to )?(?:said|say|told you|tell you|wrote)"
    rf"|(?:my|the|this) (?:(?:last|previous) message|{_NEXT}))"
)
_CLAUSE_END = (
    r"(?= ?(?:[^\w ]|$|(?:please|pls|but|ok|okay|though|anywhere|down|thanks|i|my|we|for later|because|either"
    r"|(?:in|to|into) (?:your |the |my )?(?:memory|notes))\b))"
)
# "Forget that, use Postgres" changes a plan, and the new plan is worth keeping.
_LINE_END = r"(?=(?:\W+(?:please|pls|ok|thanks|bitte))?\W*$)"
_CLAUSE_START = r"(?:^|[^\w' ] ?|\b(?:please|pls|but|and|just|so|also|oh|ok|okay|btw|actually|now|can you|could you) )"
_KEEP = ("remember", "memorise", "memorize", "save", "store", "record", "log", "note", "write", "keep", "put")
# What was said "about" something may lie weeks back. The digest retires it, so it has to see that wish.
_NO_NAME = r"(?:that|this|it|him|her|them|das|dem|ih[mnr]|ihnen|sie)\b"
_I_SAID = rf"(?:that )?i (?:said|told you|mentioned)(?! (?:anything |something )?about (?!{_NO_NAME}))"
_DAS = r"(?:das|dies|dieses|es)(?: (?:hier|bitte|aber|dir|lieber|besser))*"
# A pattern is compiled and tried only on a line with one of its hints, so most messages cost a few substring searches.
_REQUESTS = {
    ("the record", "the-record"): r"\boff[ -]the[ -]record\b|\bnot for the record\b",
    ("between us", "between you"): r"\b(?:stays|just|keep (?:this|that|it)) between (?:us|you and me)\b",
    tuple(f"{negation} {verb}" for negation in ("t", "ever", "to") for verb in _KEEP): (
        rf"(?:{_CLAUSE_START}(?:don'?t|do not|never|no need to)(?: ever)?"
        rf"|\byou not(?: to)?|\bdon'?t want you to|\brather you didn'?t) "
        rf"(?:{'|'.join(_KEEP)})(?: down)? {_THIS}{_CLAUSE_END}"
    ),
    ("t remember",): rf"{_CLAUSE_START}(?:don'?t|do not) remember (?:this|that|my|anything (?:i|about|from))\b",
    ("forget",): rf"{_CLAUSE_START}forget (?:{_I_SAID}|(?!it\b){_THIS}{_LINE_END})",
    ("out of your", "out of the n"): r"\bkeep (?:this|that|it) out of (?:your|the) (?:memory|notes)",
    ("merk", "speicher", "notier", "schreib"): (
        rf"(?<!ich )\b(?:merke?|speichere?|notiere?) (?:dir |bitte )*{_DAS} nicht\b(?! (?:in|unter|als|auf) )"
        rf"|\bschreibe? (?:dir )?{_DAS} nicht auf\b"
        rf"|(?:^|[^\w ] ?|\bbitte |(?<!mir )\b{_DAS} )nicht (?:merken|speichern|notieren|aufschreiben)(?! (?!bitte)\w)"
    ),
    ("vergiss",): (
        rf"\bvergiss,? (?:bitte,? )?was ich\b(?! (?:dir )?(?:über|von|zum?) (?!{_NO_NAME}))"
        rf"|\bvergiss {_DAS}(?: wieder)?{_LINE_END}"
    ),
    ("protokoll", "unter uns", "inoffiziell"): (
        r"\bnicht fürs? (?:das )?protokoll|\b(?:bleibt|nur|ganz) unter uns\b|\bunter uns gesagt|^inoffiziell[,:]"
    ),
    ("记", "保存"): (
        r"(?:不要|(?<![特分区类个告])别|不用|请勿|不必|无需)(?:把[^，。忘]{1,12}?)?"
        r"(?:记(?![错混得者])|保存(?![到在为]?.{0,2}文件))|这[^，。]{0,6}不(?:记录|留记录)"
    ),
    ("忘",): r"(?<![别要能我])(?:忘掉|忘了|忘记)(?:这|刚才|我刚)",
}
_HINTS = [hint for hints in _REQUESTS for hint in hints]
_OWN_FORGETFULNESS = r"\bi (?:really|just|also|actually) (?=don'?t|do not)"
_AHEAD = (
    r"\b(?:(?:next|following)(?! (?:week|month|year|time|door|spring|summer|autumn|fall|winter|\w*day))"
    r"|what follows|about to (?:say|tell|share|paste|send|ask|write|type)|tell you something|folgende"
    r"|(?:darf|kann) ich dir|nächste(?![nrs]| (?:woche|zeit)))|接下来|下面"
    r"|\b(?:go|going|talk|speak|(?:say|share|ask(?: you)?) something),? off[ -]the[ -]record"
)
_EITHER_WAY = r"\b(?:this (?:is|stays)|keep this (?:off|between)|quick question)\b|^\W*off[ -]the[ -]record\W*$"
_BEHIND = r"\bthat\b|\bi (?:just )?(?:said|told)|last message|gesagt|刚才"
_WORDS_OF_A_REQUEST = """remember last message previous earlier mentioned told notes memory private personal secret
    embarrassing confidential sensitive wait second oops sorry wrong chat window
    keep stay obviously course way shouldn't said quick question
    vorhin gesagt gerade eben privat peinlich vertraulich
    刚才 才 说 句 话 件 事 条 住 录 下 来 隐私 保密 秘密"""


def withheld_turns(turns: Sequence[Turn]) -> set[str]:
    """Ids of the turns that a "don't remember this" covers, with the replies and tool calls that they drew.

    A request that stands alone covers its sender's previous message, or the next if it points ahead.
    """
    covered: set[int] = set()
    previous: dict[str, int] = {}
    announced: dict[str, float] = {}  # by sender: until when
    for place, turn in enumerate(turns):
        if turn.role != "user":
            continue
        if turn.at <= announced.pop(turn.sender, -inf):
            covered.add(place)
        if (rest := _beside_request(turn.text)) is not None:
            covered.add(place)
            if is_ahead := _points_ahead(turn.text, rest):
                announced[turn.sender] = inf
            if (_stands_alone(rest) and not is_ahead or _points_back(turn.text)) and turn.sender in previous:
                covered.add(previous[turn.sender])
            if re.search(_EITHER_WAY, turn.text.lower()) and _stands_alone(rest):
                announced.setdefault(turn.sender, turn.at + _SOON)
        previous[turn.sender] = place
    return _with_replies(turns, covered) if covered else set()


def _beside_request(text: str) -> str | None:
    """What a message says besides asking to be forgotten; None if it does not ask that."""
    lowered = text.lower().replace("’", "'")
    rest = []
    asked = False
    for line in lowered.splitlines() if any(map(lowered.__contains__, _HINTS)) else ():
        for hints, pattern in _REQUESTS.items():
            if any(map(line.__contains__, hints)):
                line, found = re.subn(pattern, " ", re.sub(_OWN_FORGETFULNESS, "i ", " ".join(line.split())))
                asked = asked or found > 0
        rest.append(line)
    return " ".join(rest) if asked else None


def _stands_alone(rest: str) -> bool:
    from processors.language.reading import read

    return len(rest) < 200 and read(rest).content <= read(_WORDS_OF_A_REQUEST).content


def _points_ahead(text: str, rest: str) -> bool:
    return len(rest) < 60 and (
        bool(re.search(_AHEAD, text.lower().replace("’", "'"))) or text.rstrip().endswith((":", "："))
    )


def _points_back(text: str) -> bool:
    """As in "Don't remember that. Anyway, ..."."""
    from processors.language.sentences import sentences

    opening = "".join(sentences(text[:200])[:1])
    rest = _beside_request(opening)
    is_behind = re.search(_BEHIND, opening.lower()) and not re.search(_AHEAD, opening.lower())
    return rest is not None and _stands_alone(rest) and bool(is_behind)


def _with_replies(turns: Sequence[Turn], covered: set[int]) -> set[str]:
    withheld = set()
    hiding = replied = False
    for place, turn in enumerate(turns):
        if turn.role == "user":
            # One reply may answer several messages in a row.
            hiding = place in covered or hiding and not replied
            replied = False
        else:
            replied = replied or turn.role == "assistant"
        if place in covered or hiding and turn.role != "user":
            withheld.add(turn.id)
    return withheld
