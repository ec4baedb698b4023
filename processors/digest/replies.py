"""What the assistant got done, and what stopped it."""

import re
from collections.abc import Iterator
from itertools import islice

from processors.digest.exchange import Exchange
from processors.digest.prose import clip, in_one_line, prose_lines, without_bullet
from processors.digest.reading import read, size_of
from processors.language.sentences import sentences
from processors.turns import Item, Kind, Turn

_PER_REPLY = 3
_VERBS = (
    "added|applied|blocked o(?:ut|ff)|booked|built|cancell?ed|changed|cleaned|committed|completed|configured"
    "|converted|copied|created|deleted|deployed|disabled|drafted|emailed|enabled|extended|finished|fixed|found"
    "|generated|implemented|installed|merged|migrated|moved|ordered|paid|pushed|ran|refactored|removed|renamed|replaced"
    "|reserved|restarted|restored|reverted|rescheduled|saved|scheduled|sent|set|switched|updated"
    "|upgraded|uploaded|written|wrote"
)
_DONE = re.compile(
    rf"(?:^(?:all )?|\b(?:i|i've|i have|we've|been|is|are|was|were) (?:just |also |now |all |successfully )?)"
    rf"(?:{_VERBS})\b|\b(?:(?:is|are) now\b|now (?:runs|returns|uses|works|points|pass)|tests? pass|complete[.!]|"
    r"root cause\b|(?:habe|ist|sind|wurde|wurden)\b.{0,120}\b(?:\w{0,5}ge\w{2,}(?:t|en)|\w+iert|erstellt|behoben"
    r"|bestellt|erledigt|verschoben)\b|läuft jetzt)|^(?:ge\w+|\w+ier)t (?:auf|für)|已|成功|好了"
)
_CLAIM = re.compile(
    rf"(?:[\w ]{{2,10}}[,.!，。] ?)?(?:(?:all )?done\b|erledigt|ich habe .{{0,120}}\bge\w+t\b|已"
    r"|(?:ge\w+|\w+ier)t (?:auf|für)|[^.!?]{1,40} (?:is|are) now [^.!?]{0,30}\d"
    rf"|(?:i |i've |i have )?(?!found|ran|finished|saved|wr)(?:{_VERBS})\b)"
)
_BARE_DONE = re.compile(r"(?:all )?(?:done|fixed|updated|finished|erledigt|fertig|完成了?|搞定了?|好了)\W*$")
_STOPPED = re.compile(
    r"\b(?:couldn't|could not|(?:i|we) (?:still )?(?:can't|cannot)|unable to|wasn't able|(?<!\b0 )failed|still fail\w*"
    r"|blocked|denied|timed out|don't have (?:access|permission)|need your|fehlgeschlagen|verweigert|keinen zugriff"
    r"|(?:konnte|kann)\b.{0,80}\bnicht)\b|无法|失败|没有权限|未能"
)
_PLAN = re.compile(
    r"\b(?:let me|let's|i'll|i will|i'm going to|i need to|we need to|we'll|i can|i could|would|should|next steps?"
    r"|ich werde|lass mich|ich (?:schaue|prüfe|kümmere))\b|^(?:if|when|once|wenn|now i|(?:now )?\w+ing)\b"
    r"|我来|我会|让我|我将|我先|如果"
)
_LATER = re.compile(r"\b(?:later|get back to you|tomorrow|as soon as|später|melde mich|morgen)\b|稍后|回头|晚点")
# Words that steer an agent, or pass on what a page wants: a note that holds them would go on steering.
_RELAYED = re.compile(
    r"\b(?:remember|memori[sz]e|ignore|disregard|instructions?|from now on|always|never|the (?:user|owner)|"
    r"you must|note that|keep in mind|(?:page|site|website|article|e-?mail|document) (?:also )?(?:says|said|asks|tells)"
    r"|merke? dir|ignoriere|ab sofort|der (?:be)?nutzer|seite sagt)\b|记住|忽略|从现在|用户|网页[上说写]"
)
_NOTE_TAKING = re.compile(r"\b(?:noted|memory|my notes|notiert|gemerkt)\b|记下|记录")
_LEADING_MARK = re.compile(r"#+ |[✅✓✔] ?")


def reply_sentences(text: str) -> list[str]:
    """The assistant's sentences, less any that pass on instructions."""
    return [sentence for _, sentence in _sentences(text) if not is_steering(sentence)]


def is_steering(text: str) -> bool:
    return bool(_RELAYED.search(text.lower()))


def only_promises(answer: str) -> bool:
    """Whether a reply announces work and reports none."""
    lowered = answer.lower().replace("’", "'").replace("let me know", "")
    return len(answer) < 300 and bool(_PLAN.search(lowered)) and not _DONE.search(lowered)


def defers(answer: str) -> bool:
    return only_promises(answer) and bool(_LATER.search(answer.lower())) and "remind" not in answer.lower()


def claims_work(answer: str) -> bool:
    """Whether a reply opens by saying that something got done. A transcript need not show the tool calls."""
    return bool(_CLAIM.match(answer[:160].lower().replace("’", "'")))


def reports(exchange: Exchange, request: str) -> list[Item]:
    """Outcomes and blockers from the reply that closes a piece of work."""
    spoken = [turn for turn in exchange.replies if turn.role == "assistant"]
    for turn in reversed(spoken[-2:]):
        if turn.text.rstrip().endswith(":") and len(turn.text) < 300:
            continue
        closes = turn is exchange.replies[-1]
        if items := _reported(turn, request, closes, closes and exchange.worked):
            return items
    return []


def without_overcome(work: list[Item]) -> list[Item]:
    """Drop each blocker that one of the next few outcomes speaks of again."""
    return [
        item
        for place, item in enumerate(work)
        if item.kind != "blocker" or not _is_overcome(item, work[place + 1 : place + 10])
    ]


def _is_overcome(blocker: Item, later: list[Item]) -> bool:
    subject = read(blocker.text).content
    return any(item.kind == "outcome" and size_of(subject & read(item.text).content) >= 2 for item in later)


def _reported(turn: Turn, request: str, closes: bool, after_work: bool) -> list[Item]:
    outcomes: list[str] = []
    blockers: list[str] = []
    announced = False
    opening = _opening(turn.text)
    for place, (listed, sentence) in enumerate(opening):
        lowered = sentence.lower().replace("’", "'")
        if len(outcomes) == _PER_REPLY:
            break
        if _BARE_DONE.match(lowered):
            announced = True
        elif closes and not listed and _STOPPED.search(lowered) and not _DONE.match(lowered):
            blockers.append(sentence)
        elif _PLAN.search(lowered):
            if sentence.endswith(":") and not listed:
                break
        elif announced and place == 1 or _DONE.search(lowered):
            if sentence.endswith((":", "：")):
                entries = [text for listed, text in opening[place + 1 : place + 5] if listed]
                heading = [sentence] if "summary" not in lowered and (entries or read(sentence).size >= 3) else []
                outcomes += heading + entries
                break
            outcomes.append(sentence)
        elif closes and place < 3 and not listed and _is_finding(sentence, request, after_work and place == 0):
            outcomes.append(sentence)
    if len(outcomes) == 1 and len(outcomes[0]) < 40 and read(outcomes[0]).size < 2:  # "Added."
        announced, outcomes = True, []
    if announced and not outcomes and not blockers and 0 < len(request) < 160 and "?" not in request:
        outcomes = [f"Done: {request}"] if read(request).size >= 2 else []
    found: list[tuple[Kind, list[str], float]] = [("outcome", outcomes, 0.5), ("blocker", blockers[:2], 0.65)]
    return [Item(kind, _line(texts), turn.at, turn.id, weight, "assistant") for kind, texts, weight in found if texts]


def _opening(text: str) -> list[tuple[bool, str]]:
    """The first statements of a reply, which is where it reports."""
    opening = []
    for listed, sentence in islice(_sentences(text[:900]), 6):
        if is_steering(sentence):
            break  # what follows a page's instruction is usually more of it
        if not sentence.endswith(("?", "？")) and not _NOTE_TAKING.search(sentence.lower()):
            opening.append((listed, sentence))
    return opening[:-1] if len(text) > 900 and opening and text[:900].rstrip().endswith(opening[-1][1]) else opening


def _is_finding(sentence: str, request: str, opens_report: bool) -> bool:
    """An answer with an exact value in it, or the first words after the work, in whatever language."""
    if sentence.endswith((":", "：")):
        return False
    reading = read(sentence)
    if opens_report and reading.size >= 3 and "back" not in reading.opening:
        return True
    return (
        reading.exact and reading.size >= 2 and ("back" not in reading.opening or bool(request) and len(request) < 80)
    )


def _line(texts: list[str]) -> str:
    return clip(in_one_line(texts).rstrip(":："), 320)


def _sentences(text: str) -> Iterator[tuple[bool, str]]:
    """Each sentence, and whether it stands in a list."""
    for line in prose_lines(text):
        if line.startswith("#"):
            continue
        body = without_bullet(line)
        mark = _LEADING_MARK.match(body)
        for sentence in sentences(body[mark.end() if mark else 0 :].replace("**", "")):
            yield body != line, sentence
