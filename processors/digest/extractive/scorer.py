"""What an exchange is worth and what sort it is, as learned from labelled weeks of talk."""

import re
from datetime import datetime
from itertools import pairwise
from math import log1p
from typing import NamedTuple

from processors.digest.extractive.exchange import Exchange, is_question, is_request
from processors.language.dates import mentions
from processors.language.medicine import has_medical_word
from processors.language.reading import Reading, read, size_of
from processors.learned import Features, band, model

PASSING, WORK = "passing", ("work", "made")
_NUMBER = re.compile(r"\d+")
_LAYOUTS = {"list": "\n- ", "steps": "\n2.", "table": "|--", "quote": "> ", "bold": "**", "code": "`", "heading": "## "}


class Verdict(NamedTuple):
    odds: dict[str, float]  # of each sort; they add up to 1

    @property
    def worth(self) -> float:
        """How likely it is to be worth knowing in two days."""
        return 1 - self.odds[PASSING]

    @property
    def sort(self) -> str:
        """What it is, if it is not passing."""
        return max((sort for sort in self.odds if sort != PASSING), key=self.odds.__getitem__)

    def share(self, *sorts: str) -> float:
        return sum(self.odds[sort] for sort in sorts) / max(self.worth, 1e-9)

    def as_features(self, name: str) -> Features:
        """For a scorer that builds on this one."""
        return [(log1p(50 * odds) / 2, [f"{name} {sort}"]) for sort, odds in self.odds.items() if odds > 0.01]


def verdict(features: Features, is_wordy: bool) -> Verdict:
    return Verdict(model("wordy/exchanges" if is_wordy else "exchanges").odds(features))


def revises(features: Features, is_wordy: bool) -> float:
    return model("wordy/revisions" if is_wordy else "revisions").odds(features)["yes"]


def of_sentence(said: Reading) -> Features:
    """The features of words that are judged with no reply."""
    return [*of_words("said", said, 60), (1, ["alone"])]


def of_exchange(exchange: Exchange, before: Exchange | None, at: datetime) -> Features:
    said, heard, answer = exchange.said, exchange.heard, exchange.answer
    if not answer:
        return of_sentence(said)
    if exchange.is_wordy and (wordy := _of_wordy(exchange, at)):
        return wordy
    shared = size_of(said.content & heard.content)
    features = band("answer", len(answer), 12, 25, 50, 100, 200, 400)
    features += band("shared", shared, 0.5, 2, 3, 5)
    features += band("repeated", shared / (said.size or 1), 0.2, 0.4, 0.7)
    features += band("restated", shared / (heard.size or 1), 0.2, 0.4, 0.7)
    features += band("shared names", len(heard.names & said.content), 1, 2)
    features += band("shared numbers", len(set(_NUMBER.findall(said.text)) & set(_NUMBER.findall(heard.text))), 1, 2)
    features += band("tools", len(exchange.tools), 1, 2)
    features += {f"tool {name}" for name in exchange.tools}
    features += [name for name, mark in _LAYOUTS.items() if mark in answer]
    flags = {"paste": exchange.has_paste, "offers": answer.endswith(("?", "？"))}
    flags |= _dates(f"{said.text[:240]}\n{heard.text * (len(answer) < 300)}", at)
    if before:
        flags |= {
            "after work": bool(before.tools),
            "after options": "\n2." in before.answer or "|--" in before.answer or "\n- " in before.answer,
            "after a question": before.answer.endswith(("?", "？")),
            "after pretence": before.said.has("pretend"),
            "takes up": bool(heard.content & before.heard.content - said.content),
        }
    features += [name for name, holds in flags.items() if holds]
    return [(1, features), *of_words("said", said, 60), *of_words("heard", heard, 20)]


def _of_wordy(exchange: Exchange, at: datetime) -> Features | None:
    """Of a message that tells something on its way to a question. A long reply says nothing of what was told."""
    sentences = exchange.sentences
    asked = [sentence for sentence in sentences if is_question(sentence) or is_request(sentence)]
    is_order = any(each.has("request") or not is_question(each) for each in asked)  # then the reply may be a draft
    if is_order or not 0 < len(asked) < len(sentences):
        return None
    told = read(" ".join(sentence.text for sentence in sentences if sentence not in asked)[:1500])
    features = ["tells and asks", *(name for name, holds in _dates(told.text[:400], at).items() if holds)]
    features += [name for name, mark in _LAYOUTS.items() if mark in exchange.answer]
    # What is told counts twice: by what any talk has taught, and by what such messages have.
    words = (*of_words("said", told, 60), *of_words("told", told, 60), *of_words("asked", asked[-1], 20))
    return [(1, features), *words]


def _dates(text: str, at: datetime) -> dict[str, bool]:
    dates = mentions(text, at, "future")
    return {
        "ahead": any(date.last > at.date() for date in dates),
        "clock": any(date.clock for date in dates),
        "calendar": any(not date.is_relative for date in dates),
    }


def of_words(side: str, reading: Reading, most_words: int) -> Features:
    text, units = reading.text, reading.units[:most_words]
    if reading.exact or not text.isascii():  # or else it has no digit
        units = ["0" if unit[0].isdigit() else unit for unit in units]
    flags = {
        "question": is_question(reading),
        "question mark": "?" in text or "？" in text,
        "request": is_request(reading),
        "exclaims": "!" in text or "！" in text,
        "colon": ":" in text or "：" in text,
        "exact": reading.exact,
        "medical word": has_medical_word(units),
    }
    features = [name for name, holds in flags.items() if holds]
    features += band("size", reading.size, 1, 2, 3, 5, 8, 12, 20) + band("names", len(reading.names), 1, 2, 4)
    features += band("numbers", len(_NUMBER.findall(text)), 1, 2, 4)
    named = [f"{side} {feature}" for feature in features]
    named += [f"{side} has {cue}" for cue in reading.cues] + [f"{side} opens {cue}" for cue in reading.opening]
    words = {f"{side} '{word}" for word in units}
    words.update([f"{side} '{one} {two}" for one, two in pairwise(["^", *units, "$"])])
    # All the words together weigh the same in a long message as in a short one.
    return [(1, named), (3 / len(words) ** 0.5, words)]
