"""Turn a model's answer into items, keeping only what the turns and the memory bear out."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.digest.model.checks import Checker
from processors.digest.model.grounding import stems_of
from processors.digest.model.parsing import BadAnswer, Entry, entries_of, text_of
from processors.digest.model.prompt import Question
from processors.digest.model.stand_ins import stand_ins
from processors.items.similarity import fingerprint, same_topic
from processors.language.reading import read
from processors.memory.notes import item_from
from processors.turns import HEALTH, STANDING_KINDS, Item

_ASKED_FOR = 0.9  # the weight that extraction gives to "remember that"


class Verdict(NamedTuple):
    items: list[Item]
    refusals: list[str]  # a reason for each thing that was not taken


def items_from(answer: str, question: Question, extracted: Sequence[Item]) -> list[Item]:
    return verdict_on(answer, question, extracted).items


def verdict_on(answer: str, question: Question, extracted: Sequence[Item]) -> Verdict:
    """`extracted` are the extractive items, of which a few may be added. Raises `BadAnswer`."""
    checker, context = Checker(question), question.context
    shown = [item.text for item in context.known] + [item_from(line, 0).text for line in context.notes]
    echoes = set(map(fingerprint, shown))
    kept: dict[str, Item] = {}
    wrong: list[Entry] = []
    refusals: list[str] = []
    for entry in entries_of(answer):
        item, reasons = checker.check(entry)
        if item:
            twin = kept.get(key := fingerprint(item.text), item)
            ended = dict.fromkeys(f"{twin.supersedes} {item.supersedes}".split())
            kept[key] = item._replace(supersedes=" ".join(ended))
        elif fingerprint(item_from(text_of(entry), 0).text) in echoes:
            continue
        else:
            wrong.append(entry)
        refusals += [reason.value for reason in reasons]
    if wrong and not kept:
        raise BadAnswer("nothing in its answer is in the conversation", refusals)
    found = list(kept.values())
    said = {part.id: part for part in question.parts}
    standing = [item for item in extracted if item.turn in said and item.kind in STANDING_KINDS]
    instead = [
        item
        for entry in wrong
        for item in stand_ins(entry, [question.parts[n] for n in checker.cited(entry)], standing)
    ]

    def is_added(item: Item) -> bool:
        if item in instead:
            return not any(same_topic(item.text, other.text) for other in found)
        is_vital = item.weight >= HEALTH or item.weight >= _ASKED_FOR and read(said[item.turn].text).has("remember")
        return is_vital and not _is_covered(item, found) and fingerprint(item.text) not in echoes

    added = filter(is_added, dict.fromkeys([*standing, *instead]))
    return Verdict(sorted([*found, *added], key=lambda item: item.at), refusals)


def _is_covered(item: Item, found: Sequence[Item]) -> bool:
    stems = stems_of(item.text)
    of_its_turn = frozenset().union(*(stems_of(other.text) for other in found if other.turn == item.turn))
    return 3 * len(stems & of_its_turn) >= len(stems) or any(same_topic(item.text, other.text) for other in found)
