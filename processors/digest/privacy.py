"""Which turns the user asked us not to keep."""

import re
from collections.abc import Sequence
from functools import cache

from processors.digest.reading import read
from processors.turns import Turn

# Every request holds one of these, so most messages cost a few substring searches.
_HINTS = (
    "remember", "record", "save", "store", "note", "memor", "forget", "write", "keep", "log ", "between",
    "merk", "speicher", "notier", "vergiss", "protokoll", "unter uns", "schreib", "inoffiziell",
    "记", "忘", "存",
)  # fmt: skip

# "Don't save this file" is about a file, so the object has to end the clause.
_THIS = (
    r"(?:(?:any of |all of )?(?:this|that|it)(?: one| part| bit| message| conversation| chat| info\w*)?"
    r"|the following|what i(?:'m| am)? (?:just |about to )?(?:said|say|told you|tell you|wrote)|my last message)"
)
_CLAUSE_END = (
    r"(?= ?(?:[^\w ]|$|(?:please|pls|but|ok|okay|though|anywhere|down|thanks|i|my|we|for later|because|either"
    r"|(?:in|to|into) (?:your |the |my )?(?:memory|notes))\b))"
)
_CLAUSE_START = r"(?:^|[^\w' ] ?|\b(?:please|pls|but|and|just|so|also|oh|ok|okay|btw|actually|now|can you|could you) )"
_KEEP = r"(?:remember|memori[sz]e|save|store|record|log|note|write|keep|put)"
_DAS = r"(?:das|dies|dieses|es)(?: (?:hier|bitte|aber|dir|lieber|besser))*"
_REQUESTS = (
    r"\boff[ -]the[ -]record\b|\bnot for the record\b|\b(?:stays|just|keep (?:this|it)) between (?:us|you and me)\b",
    rf"{_CLAUSE_START}(?:don'?t|do not|never|no need to)(?: ever)? {_KEEP}(?: down)? {_THIS}{_CLAUSE_END}",
    rf"{_CLAUSE_START}(?:don'?t|do not) remember (?:this|that)\b",
    rf"\b(?:you not(?: to)?|don'?t want you to|rather you didn'?t) {_KEEP} {_THIS}{_CLAUSE_END}",
    rf"{_CLAUSE_START}forget (?:(?:that )?i (?:said|told you|mentioned)|(?!it\b){_THIS}{_CLAUSE_END})",
    r"\bkeep (?:this|that|it) out of (?:your|the|my) (?:memory|notes)",
    rf"(?<!ich )\b(?:merke? dir|speichere?|notiere?) (?:dir |bitte )?{_DAS} nicht\b(?! (?:in|unter|als|auf) )",
    rf"\bschreibe? (?:dir )?{_DAS} nicht auf\b|\bvergiss,? (?:bitte,? )?was ich\b|\bvergiss {_DAS}(?: wieder)?(?! \w)\b",
    rf"(?:^|[^\w ] ?|\bbitte |\b{_DAS} )nicht (?:merken|speichern|notieren|aufschreiben)(?: bitte)? ?(?:[^\w ]|$)",
    r"\bnicht fürs? (?:das )?protokoll|\b(?:bleibt|nur|ganz) unter uns\b|\bunter uns gesagt|^inoffiziell\b",
    r"(?:不要|(?<![特分区类个告])别|不用|请勿|不必|无需)(?:把.{1,12}?)?(?:记(?![错混得者])|保存(?![到在为]?.{0,2}文件))",
    r"(?<![别要能我])(?:忘掉|忘了|忘记)(?:这|刚才|我刚)|这[^，。]{0,6}不(?:记录|留记录)",
)
_ASKS_ABOUT_MEMORY = r"\b(?:kann|konnte) (?:ich )?mir\b[^.!?]{0,40}nicht merken|\bi (?:really |just |also )(?:don'?t|do not) remember"
_AHEAD = r"\b(?:next|following|about to|tell you something|folgende|nächste)|接下来|下面"
_PART_OF_REQUEST = read("remember last message previous earlier mentioned told vorhin gesagt gerade eben 刚才 说 句 话 件 事 条 住 录 下 来 个").content


def withheld_turns(turns: Sequence[Turn]) -> set[str]:
    """Ids of the turns that a "don't remember this" covers, with the replies and tool calls that they drew.

    A request that stands alone covers its sender's previous message, or the next if it points ahead.
    """
    covered: set[int] = set()
    previous: dict[str, int] = {}
    announced: set[str] = set()
    for place, turn in enumerate(turns):
        if turn.role != "user":
            continue
        if turn.sender in announced:
            announced.remove(turn.sender)
            covered.add(place)
        if (rest := _beside_request(turn.text)) is not None:
            covered.add(place)
            if _points_ahead(turn.text, rest):
                announced.add(turn.sender)
            elif _stands_alone(rest) and turn.sender in previous:
                covered.add(previous[turn.sender])
        previous[turn.sender] = place
    return _with_replies(turns, covered) if covered else set()


def _beside_request(text: str) -> str | None:
    """What a message says besides asking to be forgotten; None if it does not ask that."""
    lowered = (text if len(text) < 20_000 else f"{text[:10_000]}\n{text[-10_000:]}").lower()
    if not any(hint in lowered for hint in _HINTS):
        return None
    plain = ". ".join(" ".join(line.split()) for line in lowered.replace("’", "'").splitlines())
    plain = re.sub(_ASKS_ABOUT_MEMORY, "i", plain)
    rest, requests = _request_pattern().subn(" ", plain)
    return rest if requests else None


@cache
def _request_pattern() -> re.Pattern[str]:
    return re.compile("|".join(_REQUESTS))


def _stands_alone(rest: str) -> bool:
    return len(rest) < 200 and not read(rest).content - _PART_OF_REQUEST


def _points_ahead(text: str, rest: str) -> bool:
    return len(rest) < 60 and (bool(re.search(_AHEAD, text.lower())) or text.rstrip().endswith((":", "：")))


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
