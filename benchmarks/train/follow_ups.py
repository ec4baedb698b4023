"""Examples of whether a message needs the one before it."""

from itertools import pairwise

from benchmarks.train.fitting import Example
from benchmarks.train.talk import LIVES, SINGLES, exchanges_of, labels_of, paragraphs_of, sessions_of
from processors.digest.extractive import follow_ups
from processors.digest.extractive.exchange import exchanges

FOLLOW_UPS = LIVES.with_name("follow-ups")


def follow_up_examples(lives):
    """Only of messages that are worth keeping."""
    for name, life in lives.items():
        labels = labels_of(life)
        for before, exchange in (pair for turns in sessions_of(life) for pair in pairwise(exchanges(turns))):
            label = labels[exchange.message.id.partition(":")[0]]
            if label["kind"] not in ("passing", "work", "made"):
                yield Example(name, follow_ups.features(exchange, before), "yes" if label.get("follows") else "no")
    for writer, lines in paragraphs_of(*FOLLOW_UPS.glob("*.txt")):
        for label, _, *said in lines:
            before, exchange = exchanges_of(said)
            yield Example(writer, follow_ups.features(exchange, before), label)
    # These were written to stand alone, and so do short facts in a row.
    for writer, lines in paragraphs_of(*SINGLES.glob("*.txt")):
        for first, (sort, *said) in pairwise(lines):
            if sort in ("fact", "health", "rule") and len(said[0]) < 60:
                before, exchange = exchanges_of([*first[1:3], *said[:2]])
                yield Example(writer, follow_ups.features(exchange, before), "no")
