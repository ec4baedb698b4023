"""Ask which standing items should go. The answer can only name items, so it cannot add a word to the memory."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from processors.digest.model import wording
from processors.digest.model.evidence import Refusal
from processors.digest.model.grounding import Source, stems_of
from processors.digest.model.parsing import BadAnswer, entries_of, places
from processors.digest.model.prompt import Prompter
from processors.turns import HEALTH, Item

_FEW = 3  # an answer that takes more than these, and most of what it was shown, is not believed


class Review(NamedTuple):
    prompt: str
    items: Sequence[Item]
    today: date


class Removals(NamedTuple):
    items: list[Item]
    refusals: list[str]


def reviews(standing: Sequence[Item], prompter: Prompter, today: date) -> Iterator[Review]:
    """As many prompts as the items need, in the items' order."""
    opening = [wording.OPENING, wording.TIDYING.format(today=today), "", wording.DATA, "", "MEMORY (oldest first)"]
    share, rest = prompter.sizer(), list(standing)
    while rest:
        count, used = 0, 0.0
        while count < len(rest) and ((used := used + share(prompter.item_record(rest[count], 9999))) <= 1 or not count):
            count += 1
        shown, rest = sorted(rest[:count], key=lambda item: item.at), rest[count:]
        records = [prompter.item_record(item, m) for m, item in enumerate(shown, 1)]
        yield Review("\n".join([*opening, *records, "", wording.TIDYING_ANSWER]), shown, today)


def removals_in(answer: str, review: Review) -> Removals:
    """Raises `BadAnswer`."""
    shown, gone, heirs, refusals = review.items, dict[int, Item](), set[int](), []
    for entry in entries_of(answer, "m"):
        named, by = places(entry.get("m"), len(shown)), places(entry.get("by"), len(shown))[:1]
        if len(named) != 1 or entry.get("why") not in wording.TIDYING_REASONS:
            refusals.append(Refusal.FORM.value)
            continue
        # Of two that repeat each other, one has to stay.
        is_last = named[0] in heirs or any(place in gone or place == named[0] for place in by)
        if is_last or not _may_go(shown[named[0]], entry["why"], shown[by[0]] if by else None, review.today):
            refusals.append(Refusal.REPLACEMENT.value)
            continue
        gone[named[0]] = shown[named[0]]
        heirs.update(by)
    if len(gone) > max(_FEW, len(shown) // 2):
        raise BadAnswer("it would retire most of the memory", refusals)
    return Removals(list(gone.values()), refusals)


def _may_go(item: Item, why: str, heir: Item | None, today: date) -> bool:
    is_vital = item.weight >= HEALTH
    if item.pinned:
        return False
    if why == "over":
        return not is_vital and item.kind != "preference" and not (item.kind == "event" and item.due[:10] > str(today))
    if not heir or not stems_of(item.text) & stems_of(heir.text) or (heir.speaker and not item.speaker):
        return False
    if why == "contradicted":
        return heir.at > item.at and not is_vital
    has_its_numbers = Source(item.text).numbers <= Source(heir.text).numbers
    lasts_as_long = heir.weight >= HEALTH and heir.kind == item.kind and not heir.until
    has_its_words = 3 * len(stems_of(item.text) & stems_of(heir.text)) > 2 * len(stems_of(item.text))
    return has_its_numbers and (not is_vital or (lasts_as_long and has_its_words))
