"""Turn a model's answer into items, keeping only what the turns and the memory bear out."""

from collections.abc import Sequence
from typing import NamedTuple

from processors.digest.model.checks import IMPORTANT, Checker
from processors.digest.model.grounding import stems_of
from processors.digest.model.parsing import BadAnswer, Entry, entries_of, text_of
from processors.digest.model.prompt import Question
from processors.digest.model.stand_ins import stand_ins
from processors.items.health import warns
from processors.items.similarity import fingerprint, same_topic
from processors.language.reading import read
from processors.memory.notes import item_from
from processors.turns import DOUBTFUL, HEALTH, STANDING_KINDS, Item, Turn

_ASKED_FOR = 0.9  # the weight that extraction gives to "remember that"
_SURE, _FEWEST_MISSED = 0.6, 3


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
    said = {part.id: part for part in question.parts}
    standing = [item for item in extracted if item.turn in said and item.kind in STANDING_KINDS]
    vital = [item for item in standing if _is_vital(item, said[item.turn])]
    found = [_lasting_as_it_must(item, vital) for item in kept.values()]
    instead = [
        item
        for entry in wrong
        for item in stand_ins(entry, [question.parts[n] for n in checker.cited(entry)], standing)
    ]

    passed_over = [
        item
        for item in standing
        if item.weight >= _SURE
        and all(item.turn != other.turn for other in found)
        and not any(same_topic(item.said, text) for text in shown)
    ]
    # An answer that is mostly refused, or that finds nothing in talk full of facts, says little about the rest.
    if len(wrong) > len(kept) or not kept and len(passed_over) >= _FEWEST_MISSED:
        instead += passed_over

    def is_added(item: Item) -> bool:
        if item in instead:
            return not any(same_topic(item.text, other.text) for other in found)
        return item in vital and not _is_covered(item, found) and fingerprint(item.text) not in echoes

    added = filter(is_added, dict.fromkeys([*standing, *instead]))
    return Verdict(sorted([*found, *added], key=lambda item: item.at), refusals)


def _is_vital(item: Item, turn: Turn) -> bool:
    return item.weight >= HEALTH or item.weight >= _ASKED_FOR and read(turn.text).has("remember")


def _lasting_as_it_must(item: Item, vital: Sequence[Item]) -> Item:
    """The model's weight does not decide whether an allergy stays, or what was to be remembered."""
    if item.speaker or item.kind not in ("fact", "preference", "value"):
        return item
    restated = [each for each in vital if each.turn == item.turn and _is_covered(each, [item])]
    if any(map(warns, restated)) and warns(as_health := item._replace(weight=HEALTH)):
        return as_health._replace(until="" if "allerg" in item.text.lower() else item.until)
    is_asked_for = any(each.weight < HEALTH for each in restated)
    return item._replace(weight=IMPORTANT) if is_asked_for and item.weight <= DOUBTFUL else item


def _is_covered(item: Item, found: Sequence[Item]) -> bool:
    stems = stems_of(item.text)
    of_its_turn = frozenset().union(*(stems_of(other.text) for other in found if other.turn == item.turn))
    return 3 * len(stems & of_its_turn) >= len(stems) or any(same_topic(item.text, other.text) for other in found)
