"""Make items of the lines that an agent wrote into its own notes."""

from collections.abc import Sequence

from processors.digest.model.checks import Checker
from processors.digest.model.grounding import stems_of
from processors.digest.model.prompt import Question
from processors.items.similarity import fingerprint, same_topic
from processors.turns import STANDING_KINDS, Item


def with_agents_lines(lines: Sequence[str], question: Question, extracted: Sequence[Item]) -> list[Item]:
    """The extractive items, and the lines that pass the checks. A line takes the place of the item that it restates."""
    checker, found = Checker(question), list(extracted)
    topics = [stems_of(part.text) if part.role != "tool" else frozenset() for part in question.parts]
    for line in {fingerprint(line): line for line in lines}.values():
        stems = stems_of(line)
        best = max(range(len(topics)), key=lambda n: (len(stems & topics[n]), question.parts[n].role == "user"))
        asker = [n for n in range(best + 1) if question.parts[n].role == "user"][-1:]
        turns = [n + 1 for n in (*asker, best)]
        tried = (checker.check({"kind": kind, "text": line, "turns": turns, "weight": 3}) for kind in ("fact", "todo"))
        if not (item := next((item for item, _ in tried if item), None)):
            continue
        item = item._replace(kind="value" if item.speaker else "fact")
        for twin in (old for old in found if old in extracted and _restates(item, old)):
            # The extractive item knows its kind, its date and what it corrects.
            found[found.index(twin)] = twin._replace(text=item.text)
            break
        else:
            found.append(item)
    return sorted(found, key=lambda item: item.at)


def _restates(new: Item, old: Item) -> bool:
    is_alike = (old.turn, old.speaker) == (new.turn, new.speaker) and old.kind in STANDING_KINDS
    stems = stems_of(old.text)
    return is_alike and same_topic(old.text, new.text) and 4 * len(stems & stems_of(new.text)) >= 3 * len(stems)
