"""Judge a user's sentences: which say something lasting, of what kind, and how much."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.digest import context, corrections
from processors.digest.exchange import Exchange
from processors.digest.intent import (
    is_acknowledged,
    is_question,
    is_reminder,
    is_request,
    is_rule,
    is_wish,
    took_note,
)
from processors.digest.prose import in_one_line
from processors.digest.reading import PLACEHOLDER, Reading, joined, read, size_of
from processors.turns import Kind

_SHORT_MESSAGE = 120  # characters


class Statement(NamedTuple):
    text: str
    kind: Kind
    weight: float
    place: int  # among its message's sentences
    certain: bool = True  # kept whatever the budget
    score: float = 0  # how much it says
    leans_back: bool = False  # needs the sentence before it


class Message(NamedTuple):
    statements: list[Statement]
    request: Reading | None
    instructs: bool  # the request is an instruction, not only a question


def judge(exchange: Exchange, earlier: Sequence[Exchange], seen: set[str]) -> Message:
    """Sort a message's sentences into statements and a request. `seen` holds the words of earlier statements."""
    asking = {place for place, sentence in enumerate(exchange.said) if _asks(sentence, exchange)}
    steers = bool(asking) and any(before.worked for before in earlier[-2:])
    at_work = (exchange.worked or steers) and not is_acknowledged(exchange)
    editing = exchange.edited or any(before.edited for before in earlier[-2:])
    question = context.question_in(earlier[-1].answer) if earlier and exchange.said and 0 not in asking else None
    statements, request = [], []
    for place, sentence in enumerate(exchange.said):
        if place in asking:
            request.append(sentence)
            if sentence.has("safety") and sentence.has("self") and _discloses(sentence):
                statements.append(Statement(sentence.text, "fact", 1.0, place))
        elif question and place == 0 and _accepts_offer(sentence, question):
            request.append(read(f"{question.text} → {sentence.text}"))
        elif statement := _reply(sentence, place, exchange, earlier, question):
            statements.append(statement)
        elif at_work and not _outlasts_work(sentence, exchange, bool(asking), editing):
            request += [sentence] if sentence.content else []
        elif statement := _statement(sentence, place, exchange, seen, question):
            statements.append(statement)
            seen |= sentence.content
    request = [sentence for sentence in request if not _only_steers(sentence)] or request
    instructs = any(is_request(exchange.said[place], exchange) for place in asking if exchange.said[place] in request)
    whole = joined(request, in_one_line([sentence.text for sentence in request])) if request else None
    return Message(statements, whole, instructs)


def _asks(sentence: Reading, exchange: Exchange) -> bool:
    if is_question(sentence):
        # With no question mark, the reply settles it: "how I like my coffee", "can do mornings only".
        asks = any(mark in sentence.text for mark in "?？؟") or sentence.has("particle") or not took_note(exchange)
    else:
        asks = is_request(sentence, exchange) and not is_wish(sentence, exchange)
    return asks and not is_rule(sentence) and not is_reminder(sentence)


def _only_steers(sentence: Reading) -> bool:
    """As in "can you revert that?" and "continue", which say nothing to a later reader."""
    return sentence.size <= 1 and (sentence.has("back") or len(sentence.units) - sentence.start == 1)


def _discloses(request: Reading) -> bool:
    """A request can tell something: "find a cake, I'm allergic to nuts". "Am I allergic?" does not."""
    return bool({"i'm", "my", "have", "bin", "meine", "mein", "我"} & set(request.units)) and "if" not in request.units


def _accepts_offer(sentence: Reading, question: Reading) -> bool:
    agrees = "yesno" in sentence.at(0) and not sentence.has("pick", "date", "not") and not sentence.exact
    return question.has("offer") and agrees and sentence.size <= 3


def _outlasts_work(sentence: Reading, exchange: Exchange, beside_request: bool, editing: bool) -> bool:
    """Most of what is said while steering a task is about that task."""
    if is_rule(sentence) or is_reminder(sentence) or sentence.has("safety", "identity", "prefer", "decide", "stuck"):
        return True
    if sentence.has("hedge", "request", "you", "broken") or "back" in sentence.opening or sentence.text.endswith(":"):
        return False
    if sentence.has("own", "kin") or is_wish(sentence, exchange):
        return True
    dated = sentence.has("date", "habit") or sentence.has("day") and "self" in sentence.opening and not editing
    if dated and (sentence.opening or "object" not in sentence.at(sentence.start + 1)):
        return True
    if beside_request and len(sentence.units) > 20 or sentence.has("back"):
        return False
    states = sentence.has("is") or sentence.has("self") and not (beside_request and editing)
    if sentence.exact or sentence.names:
        return states or sentence.units[0] in ("the", "der", "die")
    # An agent may well answer a plain statement with a tool call. Among edits, though, it is a remark on the work.
    return (
        ("self" in sentence.opening or sentence.has("is") and not beside_request) and not editing and sentence.size > 1
    )


def _reply(
    sentence: Reading, place: int, exchange: Exchange, earlier: Sequence[Exchange], question: Reading | None
) -> Statement | None:
    """A correction or a short answer, joined to what it refers to."""
    if sum(len(said.units) for said in exchange.said) > 16 or any(said.content for said in exchange.said[:place]):
        return None
    kind, weight = _kind(sentence, exchange)
    denies = bool(question) and "yesno" in sentence.at(0) and not sentence.exact
    if not denies and corrections.is_correction(sentence):
        if subject := corrections.corrected(sentence, earlier):
            text = f"{sentence.text.rstrip('.。')} (corrects: {subject.rstrip('.。')})"
            return Statement(text, kind, max(weight, 0.7), place)
        if not question and corrections.sorts_of_value(sentence):
            return Statement(sentence.text, kind, max(weight, 0.7), place)
    option = context.chosen_option(sentence, earlier[-1].answer) if earlier and sentence.has("pick") else ""
    if not option and not (question and _is_fragment(sentence, question, exchange)):
        return None
    text = f"{question.text} → {sentence.text}" if question else sentence.text
    if sentence.has("pick") or question and question.has("offer"):
        chooses = question and context.offers_choice(question) and sentence.content and not exchange.edited
        if exchange.worked and not (chooses or sentence.has("pick", "date") or sentence.exact or sentence.names):
            return None
        kind, weight = "decision", max(weight, 0.6)
    if question and question.has("safety"):
        weight = 1.0
    return Statement(f"{text} ({option})" if option else text, kind, max(weight, 0.5), place)


def _is_fragment(sentence: Reading, question: Reading, exchange: Exchange) -> bool:
    if sentence.has("pick") and sentence.size <= 2:
        return True
    if not question.content:
        return False
    if not sentence.content:
        return "yesno" in sentence.at(0) and not question.has("offer") and len(exchange.said) == 1
    if "offer" in question.opening and not context.offers_choice(question) and not _takes_up(sentence, question):
        return False
    is_clause = sentence.has("self", "is") and "back" not in sentence.opening
    return sentence.size <= 3 and not is_clause and not sentence.has("you", "praise")


def _takes_up(sentence: Reading, offer: Reading) -> bool:
    """An offer asks for yes or no. Words that give neither, nor a detail of it, start something else."""
    has_detail = sentence.has("date", "day", "count") or any(unit[0].isdigit() for unit in sentence.units)
    return (
        has_detail or sentence.has("yesno", "pick", "not") or bool(sentence.names or sentence.content & offer.content)
    )


def _statement(
    sentence: Reading, place: int, exchange: Exchange, seen: set[str], question: Reading | None
) -> Statement | None:
    if not sentence.content or sentence.text.endswith((":", "：")) or _is_hollow(sentence):
        return None
    kind, weight = _kind(sentence, exchange)
    score = _score(sentence, seen) + (1.0 if question and place <= 1 and not sentence.has("you") else 0)
    specific = sentence.exact or bool(sentence.names) or not sentence.has("vague", "praise")
    certain = weight >= 0.85 or weight > 0 and specific or _is_told_plainly(sentence, exchange)
    leans_back = place > 0 and "back" in sentence.opening
    if question and place == 0 and "back" in sentence.opening and certain and sentence.size <= 4:
        sentence = sentence._replace(text=f"{question.text} → {sentence.text}")
    weight = weight or round(min(0.55, max(0.2, 0.2 + 0.05 * score)), 2)
    return Statement(sentence.text, kind, max(weight, 0.5 * certain), place, certain, score, leans_back)


def _is_hollow(sentence: Reading) -> bool:
    """Its point was a secret or a quotation, which is gone."""
    gone = "“…”" in sentence.text or bool(PLACEHOLDER.search(sentence.text))
    return gone and not sentence.exact and sentence.size < (5 if sentence.text.rstrip(".").endswith(("]", "”")) else 3)


def _is_told_plainly(sentence: Reading, exchange: Exchange) -> bool:
    """Someone who sends a bare statement, and no chat around it, wants it known."""
    is_phrase = sentence.has("self") or len(sentence.units) >= 3 and not sentence.has("back")
    says_enough = sentence.size >= 2 or is_phrase and not sentence.has("praise") or sentence.has("prefer")
    if took_note(exchange) and len(exchange.said) == 1 and (sentence.size >= 2 or _is_bare_fact(sentence)):
        return True
    if not says_enough or sentence.has("you") and not sentence.has("self") or exchange.message is None:
        return False
    if is_acknowledged(exchange):
        return True
    chats = any(said.has("you") or said.has("praise") and not said.has("prefer") for said in exchange.said)
    return not chats and (len(exchange.message.text) <= _SHORT_MESSAGE or not exchange.answer)


def _is_bare_fact(sentence: Reading) -> bool:
    """One telling word: "Friday is my day off", "teetotal". Short words that stand alone are mostly grunts."""
    if len(sentence.units) == 1:
        return len(sentence.text) > 6 and not sentence.cues
    return sentence.has("own") and sentence.has("is")


def _kind(sentence: Reading, exchange: Exchange) -> tuple[Kind, float]:
    """The kind, and the weight where a cue settles it."""
    plain: Kind = "value" if sentence.exact else "fact"
    about_listener = sentence.has("you") and not sentence.has("self")
    if sentence.has("safety") and not about_listener:
        return "fact", 1.0
    if is_rule(sentence):
        return "preference", 0.9
    if is_reminder(sentence):
        return "preference" if sentence.has("prefer") else plain, 0.9
    if sentence.has("identity") and not about_listener:
        return "fact", 0.85
    if is_wish(sentence, exchange):
        return "preference", 0.8
    if sentence.has("stuck") and sentence.has("self"):
        return "blocker", 0.6
    if sentence.has("decide"):
        return "decision", 0.7
    if sentence.has("always") and sentence.has("self") and not sentence.has("praise", "vague", "you"):
        return "preference", 0.8
    if sentence.has("prefer") or any(unit.startswith("lieblings") for unit in sentence.units):
        return "preference", 0.65
    if (
        sentence.has("kin")
        and sentence.has("self")
        and (sentence.names or sentence.size >= 2 and not sentence.has("vague", "praise"))
    ):
        return plain, 0.7
    return plain, 0.65 if sentence.exact else 0


def _score(sentence: Reading, seen: set[str]) -> float:
    """New content words, with more for names, numbers and news of the speaker, and less for talk about the listener."""
    fresh = size_of(sentence.content - seen)
    score = min(fresh + 0.6 * (sentence.size - fresh), 8)
    score += 2.0 * min(len(sentence.names), 2) + 1.5 * (sentence.exact or sentence.has("count"))
    score += 1.5 * sentence.has("day", "date") + 1.0 * sentence.has("news") + 1.5 * sentence.has("prefer", "decide")
    score += 1.0 * sentence.has("self") + 1.0 * sentence.has("kin")
    score -= 0.5 * sentence.has("praise")
    if "back" in sentence.opening and not sentence.has("self") and sentence.size <= 1:
        score -= 1
    if sentence.has("you"):
        score *= 0.6 if sentence.has("self") else 0.25
    return score
