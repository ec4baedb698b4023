"""Which turns the user asked us not to keep."""

import re
from collections.abc import Sequence

from processors.turns import Turn

_REQUEST = re.compile(r"(?<!i )(?:don'?t|do not) (?:remember|save|record) (?:this|that)|off the record|不要记|别记|merk dir das nicht")


def withheld_turns(turns: Sequence[Turn]) -> set[str]:
    """Ids of the turns that a "don't remember this" covers, replies included."""
    withheld: set[str] = set()
    covered = False
    for turn in turns:
        if turn.role == "user":
            covered = bool(_REQUEST.search(turn.text.lower()))
        if covered:
            withheld.add(turn.id)
    return withheld
