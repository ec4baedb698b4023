"""What "forget what I said about X" takes, and what is left of an item that was withdrawn."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from processors.items import wording
from processors.items.similarity import OF_A_WISH, topic
from processors.language.reading import read
from processors.turns import HEALTH, SAID_AFTER, Item

_CLAUSE_END = re.compile(r"(?i)(?<!vergiss)[,;，]| [-–—]+ | (?:because|since|but|weil|denn|porque) ")
_OF_TELLING = re.compile(
    r"(?i)\b(?:i(?:['’]?ve| have| just| ever)? (?:said|told|mentioned|wrote)|everything|was ich|alles|lo que"
    r"|ce que|tout|o que|tudo|что я)\b|我[^，。]{0,4}[说說]"
)
_MOST_TAKEN = 5


def wish_in(text: str) -> str:
    """The clause that asks to forget. A reason may follow, as in "forget the ad, a colleague took the cooker"."""
    return next((part for part in _CLAUSE_END.split(text) if read(part).has("forget")), "")


def is_explicit(wish: str) -> bool:
    """It speaks of what was said. "Forget the peanuts" may only change a shopping list."""
    return bool(_OF_TELLING.search(wish))


class Wish(NamedTuple):
    words: frozenset[str]
    is_explicit: bool

    @classmethod
    def of(cls, item: Item) -> "Wish":
        wish = wish_in(item.text)  # none in "I should not have told you about Ann"
        return cls(topic(wish) - OF_A_WISH or topic(item.text), not wish or is_explicit(wish))

    def takes(self, items: Mapping[int, Item]) -> list[int]:
        """Those that name most of it."""
        shared = {n: len(self.words & topic(item.text)) for n, item in items.items()}
        most = max(shared.values(), default=0)
        best = [n for n, count in shared.items() if count == most > 0 and 3 * count >= len(self.words)]
        return [n for n in best[-_MOST_TAKEN:] if not self._spares(items[n], shared[n])]

    def _spares(self, item: Item, shared: int) -> bool:
        is_vague = item.weight >= HEALTH and 2 * shared <= len(self.words)
        return is_vague or (item.weight >= HEALTH or item.pinned) and not self.is_explicit


def without_withdrawn_quotations(items: list[Item]) -> list[Item]:
    withdrawn = [item.text for item in items if item.state == "dropped" and item.kind != "resolved"]

    def is_withdrawn(added: wording.Addition) -> bool:
        return added.text.startswith(SAID_AFTER) and any(added.words.rstrip("…") in text for text in withdrawn)

    def cleaned(item: Item) -> Item:
        text = wording.without(item.text, str, is_withdrawn)
        return item if text == item.text else item._replace(text=text, stable_id=item.id)

    return [cleaned(item) if SAID_AFTER in item.text else item for item in items] if withdrawn else items
