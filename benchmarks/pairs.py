"""What a later message does to an earlier one that it ends, and to one that it only resembles.

python -m benchmarks.pairs
"""

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from processors.handoff import Occasion, Past
from processors.handoff.lines import Line, lines_of
from processors.turns import DAY, Item
from tests.support import one_exchange

PAIRS = Path(__file__).with_name("lives") / "pairs.json"
FIRST = int(datetime(2027, 3, 1, 10, tzinfo=UTC).timestamp() * 1000)
LATER, MORNING = FIRST + 3 * DAY, FIRST + 6 * DAY
FATES = ("gone", "shown with the news", "shown alone", "never kept")


def items_of(exchange: dict[str, str], at: int) -> list[Item]:
    return one_exchange.items(f"{exchange['user']} | {exchange['reply']}", at)


def lines_of_the_first(items: list[Item]) -> list[Line]:
    lines = lines_of(Past(items, (), (), 0, LATER, ""), Occasion(MORNING, UTC, "daily"), with_work=False)
    return [line for line in lines if any(item.at < LATER for item in line.items)]


def fate(first: list[Item], later: list[Item]) -> str:
    if not lines_of_the_first(first):
        return "never kept"
    if not (lines := lines_of_the_first(first + later)):
        return "gone"
    return "shown with the news" if any(line.at >= LATER for line in lines) else "shown alone"


def main() -> None:
    pairs = json.loads(PAIRS.read_bytes())["pairs"]
    tally = Counter((p["ends"], fate(items_of(p["first"], FIRST), items_of(p["later"], LATER))) for p in pairs)
    for ends, name in ((True, "ended"), (False, "still true")):
        print(f"{name}: " + ", ".join(f"{tally[ends, each]} {each}" for each in FATES))


if __name__ == "__main__":
    main()
