"""What curation keeps beside the ledger's turns and items, and its part in a forget."""

from collections.abc import Sequence

from watcher.ingest.erasures import Forget, covers
from watcher.ledger import episodes, pieces, snapshots
from watcher.ledger.pieces import Piece
from watcher.report import Report
from watcher.sidecar import Sidecar


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    ledger = sidecar.ledger
    with ledger.transaction():
        kept = pieces.find(ledger)
        pieces.delete(ledger, (piece for piece in kept if any(_reaches(sidecar, each, piece) for each in forgets)))
        for needle in (forget.needle for forget in forgets if forget.needle):
            snapshots.rewrite(ledger, needle.cut_from)


def _reaches(sidecar: Sidecar, forget: Forget, piece: Piece) -> bool:
    if forget.needle:
        # A model may have put the forgotten sentence in other words.
        return piece.episode in forget.record["episodes"] or any(forget.needle.is_in(i.text) for i in piece.items)
    episode = episodes.get(sidecar.ledger, piece.episode)
    return not episode or covers(forget.record, episode)
