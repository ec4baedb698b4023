"""What becomes of one short message.

python -m benchmarks.statements
"""

from collections import Counter
from pathlib import Path

from processors.turns import HEALTH, TRACE
from tests.support.one_exchange import after_a_month, items

STATEMENTS = Path(__file__).with_name("lives") / "statements.txt"
FATES = ("last as health", "last otherwise", "fade", "are never noted")


def fate(talk: str) -> str:
    found = items(talk)
    if lasting := after_a_month(found):
        return "last as health" if any(item.weight >= HEALTH for item in lasting) else "last otherwise"
    return "fade" if any(item.weight > TRACE for item in found) else "are never noted"


def main() -> None:
    lines = [line.split(" | ", 1) for line in STATEMENTS.read_text("utf-8").splitlines()[2:] if line]
    tally = Counter((sort, fate(talk)) for sort, talk in lines)
    for sort in ("health", "fact", "rule", "passing"):
        print(f"{sort}: " + ", ".join(f"{tally[sort, each]} {each}" for each in FATES))


if __name__ == "__main__":
    main()
