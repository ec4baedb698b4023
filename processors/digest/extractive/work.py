"""What was asked of the assistant, and how it ended."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from processors.digest.extractive import replies, wishes
from processors.digest.extractive.exchange import Exchange, changes_files, is_question, is_request
from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.scorer import WORK
from processors.digest.extractive.standing import FAILED, WAITS
from processors.items.similarity import topic
from processors.language.dates import mentions
from processors.language.dates.timing import timing
from processors.language.prose import clip, in_one_line
from processors.language.reading import Reading, read
from processors.turns import MADE, MINUTE, RESULT_KINDS, SAID_AFTER, Item, Kind

_PROMISE = re.compile(
    r"(?:\w+[,.!] )?(?:now )?(?:let me (?!know)|let's |i'll (?:look|check|do|get|find|see|start)"
    r"|ich (?:schaue|prüfe)|我来)"
)
_THE_LIST = re.compile(r"(?i)\bon (?:my|the) (?:to.?do )?list\W*$")
_WANTS_OPTIONS = re.compile(r"(?i)(?:\w+ ){0,2}\w*(?:ideas|options|suggestions|names|ideen|vorschläge|opciones|idées) ")
_DEADLINE = re.compile(
    r"(?i)(?<!was )(?<!were )\b(?:by|before|due(?: on)?|deadline is|bis(?: zum)?|antes del?|avant|d['’]ici|até)"
    r"(?: the| le| el)? $"
)
_BURST = 10 * MINUTE
_FIRST, _LATEST = 3, 12
_SUBJECT_CHARS = 110


def request_item(asked: Sequence[Reading], scene: Scene, later: Sequence[Exchange]) -> Item | None:
    """An open ask, a task, or nothing if the request was small talk or only steered the work."""
    telling = list(dropwhile(leans_back, asked)) or list(asked if scene.is_complaint else ())
    if not telling:
        return None
    request = read(in_one_line([sentence.text for sentence in telling]))
    message = scene.message
    if request.has("you") and request.size < 2 and not is_request(request):
        return None
    if scene.is_complaint:
        text = clip(request.text, 200) + _what_failed(request, scene)
        return Item("task", text, message.at, message.id, 0.45, revises=0)
    if _is_open(request, scene, later):
        return Item("ask", clip(request.text, 240), message.at, message.id, 0.7, revises=0)
    is_own_matter = (request.has("self") or request.exact) and not scene.is_amid_work
    follows_work = scene.previous and scene.previous.tools and not is_own_matter
    is_about_the_work = is_question(request) and not is_request(request) and follows_work
    is_slight = request.size < 2 and not any(map(changes_files, scene.exchange.replies))
    is_looked_up = wishes.asks_back(request, scene) and not scene.exchange.tools
    if is_slight or is_about_the_work or is_looked_up or not matters(scene):
        return None
    text = clip(request.text, 200) + _what_led_to(request, telling[0], scene)
    return Item("task", text, message.at, message.id, 0.45, revises=0)


def _what_led_to(request: Reading, first: Reading, scene: Scene) -> str:
    """ "Find me three" needs the sentence before it, which has a life of its own or none."""
    if request.names or len(topic(request.text)) > (6 if request.has("back") else 3):
        return ""
    before = [each for each in takewhile(lambda each: each is not first, scene.exchange.sentences) if each.size >= 2]
    replied = topic(scene.exchange.answer[:400])
    subject = max(reversed(before), key=lambda each: len(topic(each.text) & replied), default=None)
    return f"{SAID_AFTER}{clip(subject.text, _SUBJECT_CHARS)})" if subject else ""


def _what_failed(complaint: Reading, scene: Scene) -> str:
    is_bare = len(topic(complaint.text)) < 3 and scene.previous and scene.previous.tools
    return f"{SAID_AFTER}{clip(scene.earlier[-1].said.text, _SUBJECT_CHARS)})" if is_bare else ""


def implied_request(told: Sequence[Item], result: Item, scene: Scene) -> Item | None:
    """ "Any orders" is not worded as a request, but its result does not read without it."""
    exchange, said = scene.exchange, scene.exchange.said
    if told:
        is_slight = all(item.kind in ("fact", "value") and item.weight < 0.5 for item in told)
        has_made = result.weight >= MADE or any(map(changes_files, exchange.replies))
        has_made = has_made or bool(exchange.tools) and not scene.is_only_recorded
        is_news = scene.revises > (0.6 if exchange.looked_outside else 0.3) or scene.is_answered_by(said)
        is_asked = is_slight and has_made and scene.verdict.share(*WORK) > 0.3 and not is_news
    else:
        only_steers = scene.is_amid_work or any(each.tools for each in scene.earlier[-2:])
        is_asked = bool(topic(said.text)) and not (only_steers or exchange.has_paste or leans_back(said))
    return Item("task", clip(said.text), scene.message.at, scene.message.id, 0.45, revises=0) if is_asked else None


def wants_options(sentence: Reading, scene: Scene) -> bool:
    """ "Gift ideas for Paola" has no verb of asking, but a list that answers it shows that it asked."""
    if not _WANTS_OPTIONS.match(sentence.text) or scene.is_acknowledged:
        return False
    return sum(entry.is_listed for entry in replies.entries(scene.exchange.answer)) >= 2


def is_aside(asked: Sequence[Reading], scene: Scene) -> bool:
    """A question amid work, answered with no tool. Its answer does not say how that work ended."""
    only_asks = bool(asked) and all(is_question(sentence) and not is_request(sentence) for sentence in asked)
    return only_asks and scene.is_amid_work and not scene.exchange.tools


def matters(scene: Scene) -> bool:
    """A long explanation or a search proves little. An action does."""
    exchange = scene.exchange
    if not exchange.tools and is_question(exchange.said) and _THE_LIST.search(exchange.said.text):
        return False  # each errand has a line of its own, which ends when it is done
    has_acted = any("search" not in name for name in exchange.tools)
    has_acted = has_acted or exchange.has_paste and exchange.heard.exact  # it read a sum or a date out of a letter
    has_acted = has_acted or scene.is_complaint or is_request(exchange.said) and scene.is_stuck(FAILED)
    return has_acted or scene.is_amid_work or scene.reports_action or is_draft(scene) or scene.verdict.worth >= 0.6


def outcomes(scene: Scene) -> list[Item]:
    exchange = scene.exchange
    if not exchange.answer or only_promises(exchange) or not matters(scene):
        return []
    is_made = not scene.is_amid_work and (
        exchange.has_paste and not exchange.tools or scene.verdict.odds["made"] > 0.5 or is_draft(scene)
    )
    only_offers = is_made or "settled" in exchange.heard.opening  # "Booked. Shall I add it to the calendar?"
    if scene.is_complaint or scene.is_stuck(FAILED, *([] if only_offers else [WAITS])):
        found = [outcome(exchange, "blocker")]
    else:
        found = [outcome(exchange, "outcome", MADE if is_made else 0.45, scene.revises)]
    if exchange.has_paste and not exchange.looked_outside:
        found += _dates_reported(scene)
    return [item for item in found if item]


def is_draft(scene: Scene) -> bool:
    is_set_apart = "\n> " in scene.exchange.answer or "\n```" in scene.exchange.answer
    return is_set_apart and (scene.verdict.odds["made"] > 0.2 or "draft" in scene.exchange.said.units)


def outcome(exchange: Exchange, kind: Kind, weight: float = 0.45, revises: float = 0) -> Item | None:
    """Words that came before a tool call only announce it."""
    reply = next((turn for turn in exchange.replies[-1:] if turn.role == "assistant"), None)
    text = replies.gist(exchange.answer, 320)
    if not reply or not text or only_promises(exchange) or len(text) < 12 and exchange.said.size < 2:
        return None
    text = f"Done: {clip(exchange.said.text, 200)}" if len(text) < 12 and text.lower().startswith("done") else text
    return Item(kind, text, reply.at, reply.id, weight, "assistant", revises=revises)


def _dates_reported(scene: Scene) -> list[Item]:
    """Appointments and deadlines that the assistant found in a pasted letter: its report, and never an order."""
    dated = ((entry.text, timing(entry.text, "", scene.at)) for entry in replies.entries(scene.exchange.answer))
    reply = scene.exchange.replies[-1]
    return [
        Item(
            "event", clip(f"From a pasted text: {text}"), reply.at, reply.id, 0.6, "assistant", due=when.due, revises=0
        )
        for text, when in dated
        if ("T" in when.due or when.due and _has_deadline(text, scene)) and read(text).size >= 5
    ][:3]


def _has_deadline(text: str, scene: Scene) -> bool:
    return any(_DEADLINE.search(text[: date.start]) for date in mentions(text, scene.at, "future"))


def without_the_middle(items: list[Item]) -> list[Item]:
    """Of long work, how it began and where it stands."""
    left_out: set[Item] = set()
    for kind in ("task", "outcome"):
        left_out.update([item for item in items if item.kind == kind and item.weight < MADE][_FIRST:-_LATEST])
    for task, *reported in _pieces(items):  # a part of one piece would be read with a part of another
        if reported and left_out.issuperset(reported):
            left_out.add(task)
        elif reported:
            left_out -= {task, reported[0]}
    return [item for item in items if item not in left_out or item.supersedes]


def _pieces(items: list[Item]) -> list[list[Item]]:
    """Each task, and the results that came before the next one."""
    pieces: list[list[Item]] = []
    for item in items:
        if item.kind == "task":
            pieces.append([item])
        elif pieces and item.kind in RESULT_KINDS:
            pieces[-1].append(item)
    return pieces


def only_promises(exchange: Exchange) -> bool:
    return len(exchange.answer) < 160 and bool(_PROMISE.match(exchange.answer.lower().replace("’", "'")))


def _is_open(request: Reading, scene: Scene, later: Sequence[Exchange]) -> bool:
    exchange = scene.exchange
    if not later:
        return not exchange.answer or exchange.replies[-1].role == "tool" or only_promises(exchange)
    if exchange.replies:
        return not exchange.tools and only_promises(exchange) and not any(each.tools for each in later[:3])
    following = next((each for each in later if each.replies), None)
    if following is None:
        return True
    at_once = following.replies[0].at - scene.message.at < _BURST
    return not (request.content & following.heard.content or at_once and following.tools)
