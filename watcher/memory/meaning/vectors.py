"""Pack vectors, and find the nearest. A sketch, with one bit to a dimension, picks those that are worth reading."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from processors.search.addresses import EPISODE_SHIFT
from watcher.memory.index import embeddings
from watcher.memory.index.lookup import Lookup
from watcher.memory.meaning.encoder import Encoder, Vector

SHORTLIST = 400


def packed(vector: Vector) -> bytes:
    return np.round(vector * (127 / (np.abs(vector).max() or 1))).astype(np.int8).tobytes()


def sketch(address: int, vector: Vector) -> bytes:
    return address.to_bytes(8, "little") + _signs(vector).tobytes()


def likeness(lookup: Lookup, encoder: Encoder, text: str, also: Sequence[int]) -> dict[int, float]:
    """Of the nearest passages that the lookup allows, and of `also`. 0 is unrelated, and 1 is the same."""
    sought = encoder.encode(text)
    stored = embeddings.vectors(lookup.database, encoder.identity, [*_shortlist(lookup, encoder, sought), *also])
    if not stored:
        return {}
    matrix = np.frombuffer(b"".join(stored.values()), np.int8).reshape(len(stored), -1).astype(np.float32)
    cosines = np.einsum("ij,j->i", matrix, sought) / np.maximum(np.linalg.norm(matrix, axis=1), 1)
    return dict(zip(stored, ((cosines - encoder.unrelated) / (1 - encoder.unrelated)).tolist(), strict=True))


def _shortlist(lookup: Lookup, encoder: Encoder, sought: Vector) -> list[int]:
    if not lookup.episodes:
        return []
    signs = _signs(sought)
    found = embeddings.sketches(lookup.database, encoder.identity, min(lookup.episodes), max(lookup.episodes))
    rows = np.frombuffer(found, "<i8").reshape(-1, 1 + len(signs))
    # Before the choice, so that talk which is closed to the asker takes no place in it.
    is_allowed = np.isin(rows[:, 0] >> EPISODE_SHIFT, list(lookup.episodes))
    for hidden in lookup.hidden:
        is_allowed &= (rows[:, 0] < hidden.start) | (rows[:, 0] >= hidden.stop)
    distances = sum(
        np.bitwise_count(rows[:, n].view("<u8") ^ word).astype(np.uint16) for n, word in enumerate(signs, 1)
    )
    order = np.argsort(distances, kind="stable")
    return list(rows[order[is_allowed[order]][:SHORTLIST], 0].tolist())


def _signs(vector: Vector) -> NDArray[np.uint64]:
    return np.packbits(np.pad(vector > 0, (0, -len(vector) % 64))).view("<u8")
