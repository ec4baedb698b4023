"""Fit a logistic regression, score it on talk that it has not seen, and store it."""

import json
from collections import Counter
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score

from processors import learned
from processors.digest.extractive import scorer

PASSING_WEIGHT = 1.2  # a remark that is kept is read every morning, and a fact that is missed can be recalled
STRENGTH = 0.4  # scikit-learn's C
TOLERANCE = 1e-7  # a looser fit stops at a chance place, and then any change to the data moves every weight
LEAST_WEIGHT = 4  # hundredths; smaller ones only make the files slow to load
LEAST_LIVES = 4  # a word that fewer lives use is a name or somebody's habit


class Example(NamedTuple):
    life: str
    features: learned.Features
    label: str
    name: str = ""

    @property
    def values(self):
        return {name: value for value, names in self.features for name in names}


def fit(examples, strength=STRENGTH):
    lives = Counter(feature for feature, _ in {(f, each.life) for each in examples for f in each.values})
    counts = Counter(feature for each in examples for feature in each.values)
    known = {f for f in counts if lives[f] >= LEAST_LIVES and counts[f] >= 3}
    vectors = DictVectorizer()
    rows = vectors.fit_transform([{f: value for f, value in each.values.items() if f in known} for each in examples])
    labels = [each.label for each in examples]
    fitted = LogisticRegression(C=strength, solver="newton-cg", tol=TOLERANCE)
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


def without_each(folds, name, examples, label, strength=STRENGTH):
    """For each fold of lives, a model that has not seen them. It prints how well those models find `label`."""
    models = [fit([each for each in examples if each.life not in fold], strength) for fold in folds]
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
