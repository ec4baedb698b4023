"""Logistic regressions whose weights are shipped beside this file. `python -m benchmarks.train` makes them."""

from bisect import bisect_right
from collections.abc import Collection, Mapping
from functools import cache
from math import exp
from pathlib import Path
from struct import Struct

import orjson

WEIGHTS = Path(__file__).with_name("weights")
SCALE = 100  # weights are stored as whole hundredths

Features = list[tuple[float, Collection[str]]]  # the features that are present, in groups that share a value


class Model:
    def __init__(self, labels: list[str], bias: list[int], weights: Mapping[str, list[int]]) -> None:
        """`weights` has each feature's weight for each label."""
        self.labels, self.bias, self.weights = labels, bias, weights
        # A feature's weights lie side by side in one integer, with room to carry, so one addition serves every label.
        self._row = Struct("<" + "i2x" * len(labels))
        self._packed = {name: int.from_bytes(self._row.pack(*row), "little") for name, row in weights.items()}

    def odds(self, features: Features) -> dict[str, float]:
        """The probability of each label."""
        sums: list[float] = list(self.bias)
        for value, names in features:
            packed = sum(filter(None, map(self._packed.get, names)))
            row = self._row.unpack(packed.to_bytes(self._row.size, "little"))
            sums = [so_far + value * weight for so_far, weight in zip(sums, row, strict=True)]
        top = max(sums)
        raised = [exp((each - top) / SCALE) for each in sums]
        total = sum(raised)
        return {label: each / total for label, each in zip(self.labels, raised, strict=True)}


@cache
def model(name: str) -> Model:
    return Model(**orjson.loads((WEIGHTS / f"{name}.json").read_bytes()))


@cache
def spread() -> dict[str, int]:
    """For each common stem, in how many of the training lives it stands."""
    return dict(orjson.loads((WEIGHTS / "spread.json").read_bytes()))


def band(name: str, value: float, *limits: float) -> list[str]:
    """A number as features: one for each limit that it reaches, so that neighbouring values share most of them."""
    return _names(name, limits)[: bisect_right(limits, value)]


@cache
def _names(name: str, limits: tuple[float, ...]) -> list[str]:
    return [f"{name}>={limit}" for limit in limits]
