"""Count a model's tokens without loading a vocabulary."""

from math import ceil

_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

# Tokens per character, keyed on the first byte of its UTF-8 form.
_COSTS = (
    (_LETTERS, 0.22),
    (b" ", 0.1),
    (b"0123456789", 0.9),
    (bytes(range(0x80, 0xC0)), 0.0),  # the other bytes of a character
    (bytes(range(0xC0, 0xCE)), 1.0),  # accented Latin
    (bytes(range(0xCE, 0xE2)), 0.33),  # Greek, Cyrillic, Hebrew, Arabic, Indic, Thai
    (bytes(range(0xE2, 0xF0)), 0.85),  # symbols, Chinese, Japanese, Korean
    (bytes(range(0xF0, 0x100)), 2.0),  # emoji
)
_PUNCTUATION_COST = 0.7
_CLASSES = bytes(next((n for n, (members, _) in enumerate(_COSTS) if b in members), len(_COSTS)) for b in range(256))


def estimate(text: str) -> int:
    """About how many tokens the text takes, in any script."""
    classes = text.encode("utf-8", "replace").translate(_CLASSES)
    total = sum(cost * classes.count(n) for n, (_, cost) in enumerate(_COSTS))
    return ceil(total + _PUNCTUATION_COST * classes.count(len(_COSTS)))
