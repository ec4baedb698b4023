"""The ways to reach a model, and what each call costs."""

from typing import Literal, NamedTuple

Ending = Literal["whole", "refused", "exhausted"]


class Reply(NamedTuple):
    text: str
    tokens: int | None = None  # as the provider counts them, prompt included
    ending: Ending = "whole"
