"""The benchmark of short messages tells their fates apart."""

import pytest

from benchmarks.statements import fate


@pytest.mark.parametrize(
    ("talk", "expected"),
    [
        ("I'm allergic to walnuts. | Noted.", "last as health"),
        ("Never use emojis in your replies. | Understood.", "last otherwise"),
        ("The dentist is tomorrow at 3pm. | Noted.", "fade"),
        ("lol | Ha.", "are never noted"),
    ],
)
def test_each_fate_is_found(talk, expected):
    assert fate(talk) == expected
