"""The user's own words, in place of a statement of the model's that was refused."""

from collections.abc import Iterator, Sequence

from processors.digest.extractive.exchange import exchanges, is_question, is_request
from processors.digest.model.checks import IMPORTANT, weight_of
from processors.digest.model.grounding import stems_of
from processors.digest.model.parsing import Entry, text_of
from processors.language.prose import clip
from processors.turns import ASIDE, DOUBTFUL, Item, Turn

_LEAST_STEMS = 3


def stand_ins(entry: Entry, cited: Sequence[Turn], extracted: Sequence[Item]) -> list[Item]:
    """What extraction kept on that subject, or else the sentence that the model was restating."""
    stems, ids = stems_of(text_of(entry)), {turn.id for turn in cited}
    kept = [item for item in extracted if item.turn in ids and stems & stems_of(item.text)]
    if any(item.weight > ASIDE for item in kept) or text_of(entry, "kind") in ("done", "dropped"):
        return kept
    text, turn = max(_statements(cited), key=lambda each: len(stems & stems_of(each[0])), default=("", None))
    if not turn or len(stems & stems_of(text)) < max(_LEAST_STEMS, len(stems) / 2):
        return kept
    # The entry's dates are not borne out, so whatever would have ended by itself stays only for a few days.
    is_lasting = text_of(entry, "kind") in ("fact", "preference", "decision", "value") and not text_of(entry, "until")
    weight = min(weight_of(entry), IMPORTANT if is_lasting else DOUBTFUL)
    return [Item("fact", clip(text), turn.at, turn.id, weight, revises=0)]


def _statements(turns: Sequence[Turn]) -> Iterator[tuple[str, Turn]]:
    for exchange in exchanges(turns):
        for sentence in exchange.sentences:
            if exchange.message and not (is_question(sentence) or is_request(sentence)):
                yield sentence.text, exchange.message
