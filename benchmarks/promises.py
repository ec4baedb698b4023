"""How often the handoff keeps each of its promises after a short talk.

    python -m benchmarks.promises benchmarks/lives/promises/held-out.json

A case has days of exchanges from Monday 7 December 2026, and is judged on the morning after the last. Each entry of
`has` is some patterns that one line must match. No line may match an `old` of `lacks`, except with its `unless`.
A line starts with its section. A tool that ends in "!" failed, and a message with no reply is followed at once.
"""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from benchmarks.survival import FILE
from processors.digest import extract
from processors.handoff import Budget, Occasion, Past
from processors.handoff.sections import heading_of
from processors.handoff.selection import choose
from processors.turns import DAY, HOUR, Turn

FIRST = int(datetime(2026, 12, 7, 10, tzinfo=UTC).timestamp() * 1000)
APART, AT_ONCE = 200_000, 12_000


def turns_of(day: int, talk: list[dict[str, Any]]) -> list[Turn]:
    turns, at = [], FIRST + day * DAY
    for place, exchange in enumerate(talk):
        name, tools = f"{day}.{place}", enumerate(exchange.get("tools", ()), 1)
        turns.append(Turn(f"{name}u", "user", at, exchange["user"]))
        turns += [
            Turn(f"{name}t{n}", "tool", at + n, "", tool=tool.rstrip("!"), failed="!" in tool) for n, tool in tools
        ]
        turns += [Turn(f"{name}a", "assistant", at + 9000, reply) for reply in [exchange["reply"]] if reply]
        at += APART if exchange["reply"] else AT_ONCE
    return turns


def lines_of(case: dict[str, Any]) -> list[str]:
    days = [turns_of(day, talk) for day, talk in enumerate(case["days"]) if talk]
    past = Past([item for turns in days for item in extract(turns)], (), (), 0, days[-1][-1].at, "")
    morning = Occasion(FIRST + len(case["days"]) * DAY - 5 * HOUR // 2, UTC, "daily")
    chosen = choose(past, morning, Budget().max_tokens, with_work=True)
    return [f"{heading_of(line, morning)}: {line.text.strip()}" for line in chosen]


def is_kept(case: dict[str, Any]) -> bool:
    lines = lines_of(case)

    def matching(pattern: str | None) -> set[str]:
        return {line for line in lines if pattern and re.search(pattern, line, re.IGNORECASE)}

    has_all = all(set.intersection(*map(matching, patterns)) for patterns in case.get("has", ()))
    return has_all and not any(matching(each["old"]) - matching(each.get("unless")) for each in case.get("lacks", ()))


@click.command(help="Count the cases in which the handoff is as promised.")
@click.argument("cases", type=FILE)
def main(cases: Path) -> None:
    tally = Counter((case["promise"], is_kept(case)) for case in json.loads(cases.read_bytes())["cases"])
    for promise in dict.fromkeys(promise for promise, _ in tally):
        click.echo(f"{promise}: {tally[promise, True]} of {tally[promise, True] + tally[promise, False]}")


if __name__ == "__main__":
    main()
