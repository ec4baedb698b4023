"""The five modes, and how the parts of a handoff share the room."""

import sys
from bisect import bisect_right

from processors.handoff.agenda import shortfall
from processors.handoff.exchanges import render_exchanges
from processors.handoff.inputs import Budget, Mode, Occasion, Past
from processors.handoff.lines import Line, lines_of
from processors.handoff.opening import SHORTEST_NOTICE, opening
from processors.handoff.sections import render_sections
from processors.handoff.selection import best_of
from processors.handoff.summary import render_summary, usable_summary
from processors.handoff.text import size

_LONGEST_MESSAGE = 4000
_FEW_MESSAGES, _LONGEST_OF_FEW = 6, 700


def compose(mode: Mode, past: Past, occasion: Occasion, budget: Budget) -> str:
    """The handoff, never longer than `budget.max_chars`. With little room it becomes a notice, and then empty."""
    if mode == "none":
        return ""
    head = opening(past, occasion)
    room = budget.max_chars - size(head)
    if room < 0:
        return SHORTEST_NOTICE if len(SHORTEST_NOTICE) <= budget.max_chars and not occasion.is_first else ""
    if mode == "last_n":
        return head + render_exchanges(past.last_turns, occasion, budget.last_messages, _LONGEST_MESSAGE, room)
    if mode == "facts":
        every = lines_of(past, occasion, with_work=False)
        return head + _fit(best_of(every, past, occasion, budget.max_tokens), every, occasion, room)
    if mode == "summary":
        return head + _everything(past, occasion, budget, room)
    return head


def _everything(past: Past, occasion: Occasion, budget: Budget, room: int) -> str:
    every = lines_of(past, occasion, with_work=True)
    lines = best_of(every, past, occasion, budget.max_tokens)
    summary = usable_summary(past, occasion)
    wanted = size(render_summary(summary, occasion, sys.maxsize)) if summary else 0
    # Items give way to keep the summary whole, down to a quarter of the room. If it must be cut anyway, they get half.
    sections = _fit(lines, every, occasion, room - wanted if wanted <= room * 3 // 4 else room // 2)
    carried = render_summary(summary, occasion, room - size(sections)) if summary else ""
    if summary and not carried:
        sections = _fit(lines, every, occasion, room)
    room -= size(sections)
    since = [turn for turn in past.last_turns if not (summary and carried) or turn.at > summary.at]
    count = min(_FEW_MESSAGES, budget.last_messages)
    exchanges = render_exchanges(since, occasion, count, _LONGEST_OF_FEW, room - size(carried))
    return sections + exchanges + carried


def _fit(lines: list[Line], every: list[Line], occasion: Occasion, room: int) -> str:
    """The sections of as many of the leading lines as fit. Where they must be cut, no room goes to saying so."""
    if size(whole := render_sections(lines, occasion, shortfall(every, lines, occasion))) <= room:
        return whole
    too_many = bisect_right(range(len(lines) + 1), room, key=lambda n: size(render_sections(lines[:n], occasion)))
    return render_sections(lines[: max(0, too_many - 1)], occasion)
