"""The items that one message and its reply give."""

from datetime import UTC

import pytest

from processors.digest import extract
from processors.items.lifecycle import current
from processors.turns import DAY, STANDING_KINDS, Turn

NOW = 1_790_000_000_000


def cases(rows):
    return pytest.mark.parametrize("talk", [row.strip() for row in rows.strip().splitlines()])


def items(talk, at=NOW):
    message, reply = talk.split(" | ")
    return extract([Turn(f"u{at}", "user", at, message), Turn(f"a{at}", "assistant", at + 1000, reply)])


def after_a_month(found):
    return [item for item in current(found, NOW + 30 * DAY, UTC) if item.kind in STANDING_KINDS]
