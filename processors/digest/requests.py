"""What the user asked for: tasks, and asks that are still open."""

from collections.abc import Sequence

from processors.digest.exchange import Exchange
from processors.digest.prose import clip
from processors.digest.reading import Reading, read
from processors.digest.replies import defers, only_promises
from processors.turns import MINUTE, Item

_LATEST_TASKS = 4
_FULL_REPLY = 300  # characters; a shorter reply to a question is conversation, not work
_WORK_SPAN = 6  # exchanges
_ONE_SIDED = 3  # messages; so many with no reply at all mean that the store keeps none
_BURST = 10 * MINUTE


def request_item(
    reading: Reading, place: int, talk: Sequence[Exchange], instructs: bool, reported: bool
) -> Item | None:
    """An open ask, a task, or nothing if the request was small talk."""
    message, request = talk[place].message, reading.text
    if message is None:
        return None
    if not reading.content and not reading.has("command"):
        return None
    worked = talk[place].worked
    social = not worked and (reading.has("you") and not instructs or "let's" in reading.units[:3])
    if _is_open(reading.content, place, talk):
        if social and reading.size < 3:
            return None
        if len(talk) >= _ONE_SIDED and not any(exchange.replies for exchange in talk):
            return Item("task", clip(request, 320), message.at, message.id, 0.4)
        return Item("ask", clip(request), message.at, message.id, 0.7)
    if reading.size < 2 or social or not instructs and _is_follow_up(reading, place, talk):
        return None
    discloses = reading.size >= 3 and reading.has("own")  # "a stretch for my bad left knee?"
    if not (instructs or worked or reported or discloses or len(talk[place].answer) >= _FULL_REPLY):
        return None
    weight = 0.2 + 0.01 * min(reading.size, 8) + 0.15 * instructs + 0.1 * bool(reported)
    return Item("task", clip(request, 320), message.at, message.id, round(weight, 2))


def main_tasks(tasks: Sequence[Item]) -> list[Item]:
    """The first task, which often states the goal; the latest; and the weightier third of those between."""
    between = sorted(tasks[1:-_LATEST_TASKS], key=lambda task: (task.weight, task.at), reverse=True)
    kept = [*tasks[:1], *between[: max(2 * _LATEST_TASKS, len(between) // 3)]]
    for age, task in enumerate(reversed(tasks[1:][-_LATEST_TASKS:])):
        kept.append(task._replace(weight=round(task.weight + 0.3 - 0.05 * age, 2)))
    return kept


def _is_follow_up(question: Reading, place: int, talk: Sequence[Exchange]) -> bool:
    """A question about the work in hand, whose answer is all that is worth keeping."""
    recent = talk[max(0, place - _WORK_SPAN) : place]
    asks_why = not {"why", "warum", "wieso"}.isdisjoint(question.units[:3])
    if talk[place].edited and not asks_why:
        return False
    if asks_why or question.has("back") or "we" in question.units:
        return any(before.worked for before in recent)
    return any(before.edited for before in recent) and not question.has("own")


def _is_open(topic: frozenset[str], place: int, talk: Sequence[Exchange]) -> bool:
    exchange = talk[place]
    if place == len(talk) - 1:
        return not exchange.answer or exchange.replies[-1].role == "tool" or only_promises(exchange.answer)
    if exchange.replies:
        return not exchange.worked and defers(exchange.answer)
    following = next((later for later in talk[place + 1 : place + 12] if later.replies), None)
    if following is None or exchange.message is None:
        return True
    if topic & read(following.answer[:600]).content:
        return False
    at_once = following.replies[0].at - exchange.message.at < _BURST
    return not (at_once and (following.worked or len(following.answer) >= _FULL_REPLY))
