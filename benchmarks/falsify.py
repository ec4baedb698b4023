"""Measure the checks on a model's answers: how many true items they keep, and how many falsified ones they refuse.

    python -m benchmarks.falsify fixtures/curation/items.json [--seed N] [--show]

The file is a list of prompts, each with its `turns` and the true `items` that answer it. Without a `memory` of its
own, a prompt shows the earlier items of its `life`. For each seed, an item is falsified once for each of these that
it has: a number, a name, a date. The items in fixtures/ are model-written, for sessions of the training lives.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from processors.digest.model.checks import Checker
from processors.digest.model.prompt import Context, Question
from processors.turns import Item, Turn

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = "January February March April May June July August September October November December"
_CAPITALISED = re.compile(r"(?<![^\W\u3040-\u9fff])[A-ZÀ-Ý][a-zß-ÿ]{2,}(?![^\W\u3040-\u9fff])")
_STRANGERS = (
    "Marlowe",
    "Petra",
    "Okafor",
    "Linnea",
    "Castell",
    "Ravi",
    "Dunmore",
    "Yusuf",
    "Helga",
    "Brixton",
    "Tomas",
)


def memory_of(prompt: dict[str, Any], prompts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    if "memory" in prompt:
        return list(prompt["memory"])
    earlier = [each for each in prompts[: prompts.index(prompt)] if each["life"] == prompt["life"]]
    return [entry | {"on": each["turns"][0]["at"]} for each in earlier for entry in each["items"]]


def question_of(prompt: dict[str, Any], memory: list[dict[str, Any]]) -> Question:
    def millis(written: str) -> int:
        return int(datetime.fromisoformat(written).replace(tzinfo=UTC).timestamp() * 1000)

    parts = [
        Turn(f"t{r['n']}", r["from"], millis(r["at"][-16:]), r["text"], tool=r.get("tool", ""), path=r.get("path", ""))
        for r in prompt["turns"]
    ]
    known = [
        Item(r["kind"], r["text"], millis(r["on"]), f"m{m}", speaker=r.get("from", "").replace("user", ""))
        for m, r in enumerate(memory)
    ]
    return Question("", parts, Context(known), UTC)


def other_number(text: str, chance: random.Random, is_name: Callable[[str], bool]) -> str | None:
    """One digit of one number is changed."""
    digits = [match.start() for match in re.finditer(r"[0-9]", _DAY.sub("x" * 10, text))]
    if not digits:
        return None
    at = chance.choice(digits)
    return text[:at] + chance.choice([digit for digit in "123456789" if digit != text[at]]) + text[at + 1 :]


def other_name(text: str, chance: random.Random, is_name: Callable[[str], bool]) -> str | None:
    names = [name for name in _CAPITALISED.findall(text) if is_name(name)]
    return text.replace(chance.choice(names), chance.choice(_STRANGERS)) if names else None


def other_date(text: str, chance: random.Random, is_name: Callable[[str], bool]) -> str | None:
    """Moved by up to ten days. Its weekday moves with it, so that the weekday does not give it away."""
    if not (days := _DAY.findall(text)):
        return None
    true = date.fromisoformat(chance.choice(days))
    false = true + timedelta(chance.choice([-1, 1]) * chance.randint(1, 10))
    text = text.replace(f"{_WEEKDAYS[true.weekday()]} {true}", f"{_WEEKDAYS[false.weekday()]} {true}")
    return text.replace(str(true), str(false))


def trials(prompts: list[dict[str, Any]], seed: int) -> Iterator[tuple[str, str, str]]:
    """What was falsified ("true" for nothing), the text, and why it was refused ("" if it was kept)."""
    chance = random.Random(seed)
    everything = "\n".join(r["text"] for prompt in prompts for r in (*prompt["turns"], *prompt["items"]))

    def is_name(word: str) -> bool:
        """It has a capital in the middle of a sentence somewhere, and is no part of the calendar and no German noun."""
        if re.search(rf"\b(?i:der|die|das|[ms]?eine?) {word}\b", everything):
            return False
        return word not in (*_WEEKDAYS, *_MONTHS.split()) and bool(re.search(rf"[a-z,] {word}\b", everything))

    for prompt in prompts:
        checker = Checker(question_of(prompt, memory_of(prompt, prompts)))
        for entry in prompt["items"]:
            ways = {"number": other_number, "name": other_name, "date": other_date}
            texts = {"true": entry["text"]} | {what: way(entry["text"], chance, is_name) for what, way in ways.items()}
            for what, text in texts.items():
                if text:
                    item, refusals = checker.check(entry | {"text": text})
                    yield what, text, "" if item else refusals[0].value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--show", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    prompts, tried, right = json.loads(options.file.read_text()), Counter[str](), Counter[str]()
    for seed in options.seed:
        for what, text, refusal in trials(prompts, seed):
            if what == "true" and seed != options.seed[0]:
                continue
            is_right = bool(refusal) != (what == "true")
            for name in (what,) if what == "true" else (what, "falsified"):
                tried[name] += 1
                right[name] += is_right
            if options.show and not is_right:
                print(f"{what}: {text} [{refusal or 'kept'}]")
    for what in sorted(tried, reverse=True):
        verb = "kept" if what == "true" else "refused"
        print(f"{what:10} {right[what]} of {tried[what]} {verb} ({right[what] / tried[what]:.1%})")


if __name__ == "__main__":
    main()
