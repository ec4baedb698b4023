"""Learn the weights in processors/weights/ from training/, exchanges/ and follow-ups/ in benchmarks/lives/.

    python -m benchmarks.train

Four logistic regressions: the sort of an exchange, whether it revises something, which earlier item that is, and
whether it needs the exchange before it. It prints how each does on every life when a sixth of the lives, that one among
them, are left out. The first two are fitted again with the lives in training/wordy/, for exchanges with a long reply.
"""

import json
from collections import Counter
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from processors import learned
from processors.digest import extract
from processors.digest.extractive import follow_ups, scorer
from processors.digest.extractive.exchange import exchanges
from processors.items.revisions import Subjects, subject_of
from processors.items.similarity import topic
from processors.turns import ASIDE, Turn

LIVES = Path(__file__).with_name("lives") / "training"
SINGLES = LIVES.with_name("exchanges")  # they are trained on, and never scored
PASSING_WEIGHT = 1.2  # a remark that is kept is read every morning, and a fact that is missed can be recalled
BARE, BARE_WEIGHT = SINGLES / "bare-replies.txt", 6  # the lives have few replies as bare as these
FOLLOW_UPS = LIVES.with_name("follow-ups")
FOLDS = 6
STRENGTH = 0.4  # scikit-learn's C
TOLERANCE = 1e-7  # a looser fit stops at a chance place, and then any change to the data moves every weight
COMMON_LIVES = 17  # a quarter of them
LEAST_WEIGHT = 4  # hundredths; smaller ones only make the files slow to load
LEAST_LIVES = 3  # a word that fewer lives use is a name or somebody's habit


class Example(NamedTuple):
    life: str
    features: learned.Features
    label: str
    name: str = ""

    @property
    def values(self):
        return {name: value for value, names in self.features for name in names}


def sessions_of(life):
    """Each session's turns. A turn's id starts with its exchange's place in the life."""
    zone, place = ZoneInfo(life["zone"]), 0
    for session in life["sessions"]:
        at, turns = int(datetime.fromisoformat(session["start"]).replace(tzinfo=zone).timestamp() * 1000), []
        for exchange in session["talk"]:
            at, place = at + 240_000, place + 1
            turns.append(Turn(f"{place}:u", "user", at, exchange["user"].removeprefix("[Audio]\nTranscript:\n")))
            for n, (tool, arguments, _, failed) in enumerate(exchange.get("tools", [])):
                path = arguments.get("path", "")
                turns.append(Turn(f"{place}:{n}", "tool", at + 1 + n, "", tool=tool, path=path, failed=failed))
            turns.append(Turn(f"{place}:a", "assistant", at + 10_000, exchange["reply"]))
        yield turns


def labels_of(life):
    return {str(n): label for n, label in enumerate((e for s in life["sessions"] for e in s["talk"]), 1)}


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
        for sort, message, reply in lines:
            [exchange] = exchanges_of([message, reply])
            for features in (scorer.of_exchange(exchange, None, at), scorer.of_sentence(exchange.said)):
                yield Example(writer, features, sort.rstrip("!")), sort.endswith("!")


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
                before, exchange = exchanges_of([*first[1:], *said])
                yield Example(writer, follow_ups.features(exchange, before), "no")


def exchanges_of(said):
    return exchanges([Turn(str(n), ("user", "assistant")[n % 2], n, text) for n, text in enumerate(said)])


def link_examples(name, life):
    labels, zone, subjects, seen = labels_of(life), ZoneInfo(life["zone"]), Subjects(), []
    found = (item for turns in sessions_of(life) for item in extract(turns, zone=zone))
    for item in (item for item in found if item.kind not in ("task", "file") and item.state == "current"):
        place, subject = item.turn.partition(":")[0], subject_of(item)
        ends, matched = labels[place].get("ends", []), set()
        for old, features in subjects.candidates(subject).items() if item.revises else ():
            is_ended = (old_name := labels[seen[old]].get("name")) in ends
            # An exchange may give several items, of which only the closest is known to be meant.
            if not (is_ended and old_name in matched):
                yield Example(name, [(1, features)], "yes" if is_ended else "no")
                if is_ended:
                    matched.add(old_name)
                    subjects.remove(old)
        if item.weight > ASIDE and item.kind != "resolved":
            subjects.add(len(seen), subject)
        seen.append(place)


def fit(examples):
    lives = Counter(feature for feature, _ in {(f, each.life) for each in examples for f in each.values})
    counts = Counter(feature for each in examples for feature in each.values)
    known = {f for f in counts if lives[f] >= LEAST_LIVES and counts[f] >= 3}
    vectors = DictVectorizer()
    rows = vectors.fit_transform([{f: value for f, value in each.values.items() if f in known} for each in examples])
    labels = [each.label for each in examples]
    fitted = LogisticRegression(C=STRENGTH, solver="newton-cg", tol=TOLERANCE)
    fitted.fit(rows, labels, [PASSING_WEIGHT if label == scorer.PASSING else 1 for label in labels])

    def whole(numbers):
        numbers = [0, *numbers] if len(numbers) == 1 else numbers
        return [round(float(number) * learned.SCALE) for number in numbers]

    weights = {f: whole(column) for f, column in zip(vectors.feature_names_, fitted.coef_.T, strict=True)}
    weights = {feature: each for feature, each in weights.items() if max(map(abs, each)) > LEAST_WEIGHT}
    return learned.Model([str(label) for label in fitted.classes_], whole(fitted.intercept_), weights)


def install(name, model):
    rows = ",\n".join(
        f"{json.dumps(f, ensure_ascii=False)}:{json.dumps(w).replace(' ', '')}" for f, w in model.weights.items()
    )
    head = f'{{"labels":{json.dumps(model.labels)},"bias":{json.dumps(model.bias)},"weights":{{'
    (learned.WEIGHTS / f"{name}.json").write_text(f"{head}\n{rows}\n}}}}\n", "utf-8")
    learned.model.cache_clear()


def install_spread(lives):
    talks = (" ".join(f"{e['user']} {e['reply']}" for e in labels_of(life).values()) for life in lives)
    counts = Counter(stem for talk in talks for stem in topic(talk))
    common = {stem: count for stem, count in sorted(counts.items()) if count >= COMMON_LIVES}
    (learned.WEIGHTS / "spread.json").write_text(json.dumps(common, ensure_ascii=False, indent=0) + "\n", "utf-8")
    learned.spread.cache_clear()


def without_each(folds, name, examples, label):
    """For each fold of lives, a model that has not seen them. It prints how well those models find `label`."""
    models = [fit([each for each in examples if each.life not in fold]) for fold in folds]
    scored = [
        (each.label == label, model.odds(each.features)[label])
        for fold, model in zip(folds, models, strict=True)
        for each in examples
        if each.life in fold and "alone" not in each.values
    ]
    truth, scores = zip(*scored, strict=True)
    print(f"{name}: {len(truth)} examples, {sum(truth)} of them {label}; with their life left out,", end=" ")
    print(f"AUC {roc_auc_score(truth, scores):.3f}, average precision {average_precision_score(truth, scores):.3f}")
    return models


def exchanges_and_endings(lives):
    labels = {name: labels_of(life) for name, life in lives.items()}
    examples = [each for name, life in lives.items() for each in exchange_examples(name, life)]
    endings = [each._replace(label="yes" if labels[each.life][each.name].get("ends") else "no") for each in examples]
    for path in sorted(SINGLES.glob("*.txt")):
        examples += [each for each, _ in single_examples(path)] * (BARE_WEIGHT if path == BARE else 1)
    # With the other files too, it found fewer of the lives' endings.
    endings += [each._replace(label="yes" if revises else "no") for each, revises in single_examples(BARE)]
    return examples, endings


def learn_wordy(lives):
    for name, examples in zip(("wordy/exchanges", "wordy/revisions"), exchanges_and_endings(lives), strict=True):
        install(name, fit(examples))


def read_lives(folder):
    return {path.stem: json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json"))}


def paragraphs_of(*paths):
    """By name, each writer's lines as fields."""
    for path in sorted(paths):
        for writer, paragraph in enumerate(path.read_text("utf-8").split("\n\n")[1:]):
            yield f"{path.stem} {writer}", [line.split(" | ") for line in paragraph.splitlines()]


def main():
    lives = read_lives(LIVES)
    folds = [list(lives)[n::FOLDS] for n in range(FOLDS)]
    without_each(folds, "follow-ups", examples := list(follow_up_examples(lives)), "yes")
    install("follow-ups", fit(examples))
    # The wordy lives call anecdotes passing. With them, the other scorers leave a friendly chat out of the notes.
    learn_wordy(lives | read_lives(LIVES / "wordy"))
    sorts, endings = exchanges_and_endings(lives)
    sorters = without_each(folds, "exchanges", sorts, scorer.PASSING)
    links = []
    for fold, sorter, reviser in zip(folds, sorters, without_each(folds, "revisions", endings, "yes"), strict=True):
        # In use, the items that are linked come from weights that have not seen their talk.
        install("exchanges", sorter)
        install("revisions", reviser)
        install_spread(life for name, life in lives.items() if name not in fold)
        links += [each for name in fold for each in link_examples(name, lives[name])]
    without_each(folds, "links", links, "yes")
    for name, examples in {"exchanges": sorts, "revisions": endings, "links": links}.items():
        install(name, fit(examples))
    install_spread(lives.values())


if __name__ == "__main__":
    main()
