"""The items that one message and its reply give."""

from datetime import UTC

import pytest

from processors.digest import extract
from processors.items.lifecycle import current
from processors.turns import DAY, STANDING_KINDS, Turn

NOW = 1_790_000_000_000
ADVICE = "There are a few ways to look at it.\n" + "- **Go slowly**: See what works, and adjust along the way.\n" * 12


def cases(rows):
    return pytest.mark.parametrize("talk", [row.strip() for row in rows.strip().splitlines()])


def items(talk, at=NOW):
    message, reply = talk.split(" | ")
    return extract([Turn(f"u{at}", "user", at, message), Turn(f"a{at}", "assistant", at + 1000, reply)])


def advised(message):
    return items(f"{message} | {ADVICE}")


def after_a_month(found):
    return [item for item in current(found, NOW + 30 * DAY, UTC) if item.kind in STANDING_KINDS]
