"""Examples of what sort an exchange is, and of whether it revises something."""

from datetime import datetime
from zoneinfo import ZoneInfo

from benchmarks.train.fitting import Example
from benchmarks.train.talk import SINGLES, exchanges_of, labels_of, paragraphs_of, sessions_of
from processors.digest.extractive import scorer
from processors.digest.extractive.exchange import exchanges

BARE = SINGLES / "bare-replies.txt"
# How often each counts. The lives have few replies as bare, and few messages as plain, as these.
PLAIN = {BARE: 10, SINGLES / "plain-life.txt": 3}


def exchanges_and_endings(lives):
    labels = {name: labels_of(life) for name, life in lives.items()}
    examples = [each for name, life in lives.items() for each in exchange_examples(name, life)]
    endings = [each._replace(label="yes" if labels[each.life][each.name].get("ends") else "no") for each in examples]
    for path in sorted(SINGLES.glob("*.txt")):
        examples += [each for each, _ in single_examples(path)] * PLAIN.get(path, 1)
    # With the other files too, it found fewer of the lives' endings.
    endings += [each._replace(label="yes" if revises else "no") for each, revises in single_examples(BARE)]
    return examples, endings


def exchange_examples(name, life):
    labels, zone = labels_of(life), ZoneInfo(life["zone"])
    for turns in sessions_of(life):
        talk = exchanges(turns)
        for before, exchange in zip([None, *talk], talk, strict=False):
            place = exchange.message.id.partition(":")[0]
            at = datetime.fromtimestamp(exchange.message.at / 1000, zone)
            yield Example(name, scorer.of_exchange(exchange, before, at), labels[place]["kind"], place)
            yield Example(name, scorer.of_sentence(exchange.said), labels[place]["kind"], place)


def single_examples(path):
    """Each with whether it revises something."""
    at = datetime(2026, 1, 5, 12)
    for writer, lines in paragraphs_of(path):
        for sort, message, reply, *_ in lines:
            [exchange] = exchanges_of([message, reply])
            for features in (scorer.of_exchange(exchange, None, at), scorer.of_sentence(exchange.said)):
                yield Example(writer, features, sort.rstrip("!")), sort.endswith("!")
