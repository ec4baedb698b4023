"""What a new episode is told about the earlier ones: a pure function of the past, the occasion and a budget."""

from processors.handoff.composition import compose
from processors.handoff.inputs import Budget, Mode, Occasion, Past

__all__ = ["Budget", "Mode", "Occasion", "Past", "compose"]
