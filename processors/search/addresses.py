"""A passage's number in the index. It carries all that ranking needs, so ranking reads no row.

From the high bits to the low: the episode, the exchange within it, the passage within that, the form of
answer that it holds, its kind and its size.
"""

from processors.search import answers
from processors.search.passages import MOST_PASSAGES, Passage

KINDS = ("user", "assistant", "tool", "essay")
SIZES, SIZE_STEP = 8, 44  # characters
TRAITS = len(KINDS) * SIZES  # `address % TRAITS` is the kind and the size
_STEP = answers.FORMS * TRAITS  # from one passage to the next
EXCHANGE_SHIFT = (MOST_PASSAGES * _STEP).bit_length() - 1  # `address >> EXCHANGE_SHIFT` is the exchange's number
PLACE_BITS = 21  # `exchange >> PLACE_BITS` is the episode's number
EPISODE_SHIFT = EXCHANGE_SHIFT + PLACE_BITS


def address(exchange: int, place: int, passage: Passage) -> int:
    size = min((passage.end - passage.start) // SIZE_STEP, SIZES - 1)
    traits = KINDS.index(passage.kind) * SIZES + size
    return (exchange << EXCHANGE_SHIFT) + place * _STEP + answers.form_of(passage) * TRAITS + traits


def kind_of(address: int) -> int:
    """Its place in `KINDS`."""
    return address % TRAITS // SIZES


def form_of(address: int) -> int:
    return address % _STEP // TRAITS


def place_of(address: int) -> int:
    return address // _STEP % MOST_PASSAGES


def exchanges_of(episode: int) -> tuple[int, int]:
    """The first and last number that one of its exchanges can have."""
    return episode << PLACE_BITS, (episode + 1 << PLACE_BITS) - 1
