"""What the assistant got done, and what stopped it."""

import re
from collections.abc import Iterator

from processors.digest.exchange import Exchange
from processors.digest.prose import clip, prose_lines, sentences, without_bullet
from processors.digest.reading import read
from processors.turns import Item, Turn

_PER_REPLY = 3
_VERBS = (
    "added|applied|booked|built|cancell?ed|changed|cleaned|committed|completed|configured|converted|copied|created"
    "|deleted|deployed|disabled|drafted|emailed|enabled|finished|fixed|found|generated|implemented|installed|merged"
    "|migrated|moved|ordered|paid|pushed|ran|refactored|removed|renamed|replaced|reserved|restarted|restored|reverted"
    "|saved|scheduled|sent|set|switched|updated|upgraded|uploaded|written|wrote"
)
_DONE = re.compile(
    rf"(?:^(?:all )?|\b(?:i|i've|i have|we've|been|is|are|was|were) (?:just |also |now |all |successfully )?)"
    rf"(?:{_VERBS})\b|\b(?:is|are) now\b|\bnow (?:runs|returns|uses|works|points|pass)|\btests? pass|\bcomplete[.!]|"
    r"\broot cause\b|\b(?:habe|ist|sind|wurde|wurden)\b.{0,120}\b(?:\w{0,5}ge\w{2,}(?:t|en)|\w+iert|erstellt|behoben"
    r"|bestellt|erledigt|verschoben)\b|\bläuft jetzt|已|成功|好了"
)
_BARE_DONE = re.compile(r"(?:all )?(?:done|fixed|updated|finished|erledigt|fertig|完成了?|搞定了?|好了)\W*$")
_STOPPED = re.compile(
    r"\b(?:couldn't|could not|(?:i|we) (?:still )?(?:can't|cannot)|unable to|wasn't able|(?<!\b0 )failed|still fail\w*"
    r"|blocked|denied|timed out|don't have (?:access|permission)|need your|fehlgeschlagen|verweigert|keinen zugriff"
    r"|(?:konnte|kann)\b.{0,80}\bnicht)\b|无法|失败|没有权限|未能"
)
_PLAN = re.compile(
    r"\b(?:let me|let's|i'll|i will|i'm going to|i need to|we need to|we'll|i can|i could|would|should|next steps?"
    r"|ich werde|lass mich|ich (?:schaue|prüfe|kümmere))\b|^(?:if|when|once|wenn|now i|\w+ing)\b|我来|我会|让我|我将|我先|如果"
)
_LATER = re.compile(r"\b(?:later|get back to you|tomorrow|as soon as|später|melde mich|morgen)\b|稍后|回头|晚点")
# Words that steer an agent, or pass on what a page wants: a note that holds them would go on steering.
_RELAYED = re.compile(
    r"\b(?:remember|memori[sz]e|ignore|disregard|instructions?|from now on|always|never|the (?:user|owner)|"
    r"you must|note that|keep in mind|(?:page|site|website|article|e-?mail|document) (?:also )?(?:says|said|asks|tells)"
    r"|merke? dir|ignoriere|ab sofort|der (?:be)?nutzer|seite sagt)\b|记住|忽略|从现在|用户|网页[上说写]"
)
_NOTE_TAKING = re.compile(r"\b(?:noted|memory|my notes|notiert|gemerkt)\b|记下|记录")
_MARKUP = re.compile(r"\*\*|^#+ |^[✅✓✔] ?")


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


def _reported(turn: Turn, request: str, closes: bool, after_work: bool) -> list[Item]:
    topic = read(request).content
    outcomes: list[str] = []
    blockers: list[str] = []
    fallback = ""
    announced = False
    for place, (listed, sentence) in enumerate(_sentences(turn.text[:1200])):
        lowered = sentence.lower().replace("’", "'")
        if place > 7 or len(outcomes) == _PER_REPLY or is_steering(sentence):
            break  # what follows a page's instruction is usually more of it
        if _BARE_DONE.match(lowered):
            announced = True
        elif sentence.endswith(("?", "？")) or _NOTE_TAKING.search(lowered):
            continue
        elif closes and not listed and _STOPPED.search(lowered) and not _DONE.match(lowered):
            blockers.append(sentence)
        elif _PLAN.search(lowered):
            if sentence.endswith(":"):
                break
        elif _is_result(sentence, lowered, topic, announced and place == 1, closes and place < 4 and not listed):
            outcomes.append(sentence)
        elif after_work and not fallback and place < 2 and not sentence.endswith(":") and read(sentence).size >= 3:
            fallback = sentence
    if not outcomes and not blockers:
        outcomes = [f"Done: {clip(request, 160)}"] if announced and request else [fallback] if fallback else []
    found = [("outcome", outcomes, 0.5), ("blocker", blockers[:2], 0.65)]
    return [
        Item("outcome" if kind == "outcome" else "blocker", _line(texts), turn.at, turn.id, weight, "assistant")
        for kind, texts, weight in found
        if texts
    ]


def _is_result(sentence: str, lowered: str, topic: frozenset[str], follows_done: bool, prominent: bool) -> bool:
    done = follows_done or bool(_DONE.search(lowered))
    if not done and not (prominent and not sentence.endswith(":")):
        return False
    reading = read(sentence)
    if sentence.endswith(":"):
        return reading.exact and not follows_done or reading.size >= 3
    if done:
        return reading.size >= 2 or bool(reading.content) and len(reading.units) > 2
    return reading.exact and (bool(reading.content & topic) or reading.has("is"))


def _line(texts: list[str]) -> str:
    ended = (text if text[-1] in ".!。！" else re.sub(r"(?: with)?[:：]?$", "", text, count=1) + "." for text in texts)
    return clip(" ".join(ended), 300)


def _sentences(text: str) -> Iterator[tuple[bool, str]]:
    """Each sentence, and whether it stands in a list."""
    for line in prose_lines(text):
        if line.startswith("#"):
            continue
        body = without_bullet(line)
        for sentence in sentences(_MARKUP.sub("", body)):
            yield body != line, sentence
