"""Learn the weights in processors/weights/ from benchmarks/lives/training/ and benchmarks/lives/exchanges.txt.

    python -m benchmarks.train

Three logistic regressions: the sort of an exchange, whether it revises something, and which earlier item that is.
It prints how each does on every life when that life is left out.
"""

import json
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from processors import learned
from processors.digest import extract
from processors.digest.extractive import scorer
from processors.digest.extractive.exchange import exchanges
from processors.items.revisions import Subjects, subject_of
from processors.turns import ASIDE, Turn

LIVES = Path(__file__).with_name("lives") / "training"
SINGLE = "writer "  # their exchanges are trained on, and never scored
LEAST_LIVES = 2  # a word that only one life uses is a name or a habit of that person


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


def single_examples():
    """Each with whether it revises something."""
    at = datetime(2026, 1, 5, 12)
    for writer, paragraph in enumerate(LIVES.with_name("exchanges.txt").read_text("utf-8").split("\n\n")[1:]):
        for line in paragraph.splitlines():
            sort, message, reply = line.split(" | ")
            [exchange] = exchanges([Turn("u", "user", 0, message), Turn("a", "assistant", 1, reply)])
            for features in (scorer.of_exchange(exchange, None, at), scorer.of_sentence(exchange.said)):
                yield Example(f"{SINGLE}{writer}", features, sort.rstrip("!")), sort.endswith("!")


def link_examples(name, life, revises):
    """`revises` comes from weights that did not see this life, as it will in use."""
    labels, zone, subjects, seen = labels_of(life), ZoneInfo(life["zone"]), Subjects(), []
    found = (item for turns in sessions_of(life) for item in extract(turns, zone=zone))
    for item in (item for item in found if item.kind not in ("task", "file") and item.state == "current"):
        place = item.turn.partition(":")[0]
        subject = subject_of(item._replace(revises=item.revises and revises[place]))
        ends, matched = labels[place].get("ends", []), set()
        for old, features in subjects.candidates(subject).items() if subject.item.revises else ():
            is_ended = (old_name := labels[seen[old]].get("name")) in ends
            # An exchange may give several items, of which only the closest is known to be meant.
            if seen[old] != place and not (is_ended and old_name in matched):
                yield Example(name, [(1, features)], "yes" if is_ended else "no")
                if is_ended:
                    matched.add(old_name)
                    subjects.remove(old)
        if item.weight > ASIDE and item.kind != "resolved":
            subjects.add(len(seen), subject)
        seen.append(place)


def fit(examples, strength):
    lives = Counter(feature for feature, _ in {(f, each.life) for each in examples for f in each.values})
    counts = Counter(feature for each in examples for feature in each.values)
    known = {f for f in counts if lives[f] >= LEAST_LIVES and counts[f] >= 3}
    vectors = DictVectorizer()
    rows = vectors.fit_transform([{f: value for f, value in each.values.items() if f in known} for each in examples])
    fitted = LogisticRegression(C=strength, max_iter=500).fit(rows, [each.label for each in examples])

    def whole(numbers):
        numbers = [0, *numbers] if len(numbers) == 1 else numbers
        return [round(float(number) * learned.SCALE) for number in numbers]

    weights = {f: whole(column) for f, column in zip(vectors.feature_names_, fitted.coef_.T, strict=True)}
    weights = {feature: each for feature, each in weights.items() if max(map(abs, each)) > 2}
    return learned.Model([str(label) for label in fitted.classes_], whole(fitted.intercept_), weights)


def train(name, examples, strength, label):
    """Write the weights. Returns each example's probability of `label`, from weights that did not see its life."""
    odds = {}
    for life in sorted({each.life for each in examples if not each.life.startswith(SINGLE)}):
        others = fit([each for each in examples if each.life != life], strength)
        own = [each for each in examples if each.life == life and "alone" not in each.values]
        odds[life] = [(each, others.odds(each.features)[label]) for each in own]
    truth, scores = zip(*((each.label == label, p) for own in odds.values() for each, p in own), strict=True)
    print(f"{name}: {len(truth)} examples, {sum(truth)} of them {label}; with their life left out,", end=" ")
    print(f"AUC {roc_auc_score(truth, scores):.3f}, average precision {average_precision_score(truth, scores):.3f}")
    final = fit(examples, strength)
    rows = ",\n".join(
        f"{json.dumps(f, ensure_ascii=False)}:{json.dumps(w).replace(' ', '')}" for f, w in final.weights.items()
    )
    head = f'{{"labels":{json.dumps(final.labels)},"bias":{json.dumps(final.bias)},"weights":{{'
    (learned.WEIGHTS / f"{name}.json").write_text(f"{head}\n{rows}\n}}}}\n", "utf-8")
    learned.model.cache_clear()
    return odds


def main(paths):
    lives = {path.stem: json.loads(path.read_text("utf-8")) for path in paths}
    examples = [each for name, life in lives.items() for each in exchange_examples(name, life)]
    singles = list(single_examples())
    train("exchanges", examples + [each for each, _ in singles], 0.4, scorer.PASSING)
    labels = {name: labels_of(life) for name, life in lives.items()}
    linked = [name for name in lives if any("ends" in label for label in labels[name].values())]
    ending = [
        e._replace(label="yes" if labels[e.life][e.name].get("ends") else "no") for e in examples if e.life in linked
    ]
    ending += [each._replace(label="yes" if revises else "no") for each, revises in singles]
    odds = train("revisions", ending, 0.4, "yes")
    revises = {name: {each.name: p for each, p in own} for name, own in odds.items()}
    train("links", [each for name in linked for each in link_examples(name, lives[name], revises[name])], 0.5, "yes")


if __name__ == "__main__":
    main(sorted(LIVES.glob("*.json")))
