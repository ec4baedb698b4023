"""The digest that needs no model: it keeps the words that were really said."""

from collections.abc import Iterator, Sequence

from processors.digest.exchange import Exchange, exchanges
from processors.digest.privacy import withheld_turns
from processors.digest.prose import MAX_LINE, clip, in_one_line
from processors.digest.reading import read
from processors.digest.replies import claims_work, reports, without_overcome
from processors.digest.requests import main_tasks, request_item
from processors.digest.statements import Statement, judge
from processors.digest.tools import changed_files, last_failure
from processors.turns import HOUR, Item, Turn

_SHARE = 0.28  # of the talk's characters, which passing remarks may fill the notes up to
_LEAST_ROOM = 700  # characters; short talk is never cut for size
_LEAST_SCORE = 2.0
_LOOK_BACK = 8  # exchanges
_LINE_COST = 3  # a bullet and a line break


def digest(turns: Sequence[Turn], before: Sequence[Turn] = ()) -> list[Item]:
    """Find the items in `turns`, in the order said. `before` is context, and gives none."""
    withheld = withheld_turns([*before, *turns])
    # A withheld turn keeps its place, so that its neighbours are not taken for question and answer.
    talk = exchanges([_blank(turn) if turn.id in withheld else turn for turn in (*before, *turns)])
    turns = [turn for turn in turns if turn.id not in withheld]
    order = {turn.id: place for place, turn in enumerate(turns)}
    work, told = _sort(talk)
    work = without_overcome([item for item in work if item.turn in order])
    items = [item for item in work if item.kind != "task"] + main_tasks([item for item in work if item.kind == "task"])
    items += changed_files(turns) + last_failure(turns)
    room = _SHARE * sum(len(turn.text) for turn in turns if turn.role != "tool")
    room = max(_LEAST_ROOM, room - sum(len(item.text) + _LINE_COST for item in items))
    items = [*_standing([(turn, said) for turn, said in told if turn.id in order], room), *items]
    return _last_of_each(sorted(items, key=lambda item: order[item.turn]))


def is_timeless(text: str) -> bool:
    """False if the text leans on the day on which it was said."""
    reading = read(text)
    return not reading.has("day") and not any(
        word in ("last", "next", "this", "letzten", "nächsten", "diesen") and "date" in reading.at(place + 1)
        for place, word in enumerate(reading.units)
    )


def _blank(turn: Turn) -> Turn:
    return turn._replace(text="", path="")


def _sort(talk: Sequence[Exchange]) -> tuple[list[Item], list[tuple[Turn, list[Statement]]]]:
    """Items about the work, and each message's statements."""
    work: list[Item] = []
    told = []
    seen: set[str] = set()
    for place, exchange in enumerate(talk):
        message = judge(exchange, talk[max(0, place - _LOOK_BACK) : place], seen)
        asked, done = message.request, exchange.worked or claims_work(exchange.answer)
        reported = reports(exchange, asked.text if asked else "") if done or asked else []
        request = asked and request_item(asked, place, talk, message.instructs, bool(reported))
        work += [request] if request else []
        if request or done or message.instructs:
            work += reported
        if exchange.message:
            told.append((exchange.message, message.statements))
    return work, told


def _standing(told: list[tuple[Turn, list[Statement]]], room: float) -> Iterator[Item]:
    """Every certain statement, then those that say most for their length while there is room."""
    ranked = sorted(
        ((number, statement) for number, (_, statements) in enumerate(told) for statement in statements),
        key=lambda entry: (not entry[1].certain, -entry[1].score / (len(entry[1].text) + 40)),
    )
    by_place = {(number, statement.place): statement for number, statement in ranked}
    kept: set[tuple[int, int]] = set()
    for number, statement in ranked:
        needed = {(number, statement.place), (number, statement.place - statement.leans_back)}
        needed = (needed & by_place.keys()) - kept
        cost = sum(len(by_place[key].text) + _LINE_COST for key in needed)
        continues = statement.leans_back and (number, statement.place - 1) in kept
        if statement.certain or statement.score + continues >= _LEAST_SCORE and cost <= room:
            kept |= needed
            room -= cost
    for number, (turn, statements) in enumerate(told):
        for statement in _merged([each for each in statements if (number, each.place) in kept]):
            yield Item(statement.kind, clip(statement.text), turn.at, turn.id, statement.weight)


def _merged(statements: list[Statement]) -> list[Statement]:
    """Put "She is four." on one line with the sentence that says who she is."""
    lines: list[Statement] = []
    for statement in statements:
        follows = lines and statement.leans_back and lines[-1].place == statement.place - 1
        if follows and len(text := in_one_line([lines[-1].text, statement.text])) <= MAX_LINE:
            weightier = max(lines[-1], statement, key=lambda each: each.weight)
            lines[-1] = weightier._replace(text=text, place=statement.place)
        else:
            lines.append(statement)
    return lines


def _last_of_each(items: list[Item]) -> list[Item]:
    """Of equal lines the last stays, so that a value which was changed and changed back ends up right."""
    latest = {(item.kind, item.text.casefold(), item.at // HOUR): place for place, item in enumerate(items)}
    return [items[place] for place in sorted(latest.values())]
