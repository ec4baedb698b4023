"""All upkeep in one go. A step that fails does not keep the others from running."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from processors.turns import DAY
from watcher import clock
from watcher.archive import cleanup
from watcher.archive.cleanup import sweep
from watcher.jobs import merge as request
from watcher.jobs import reindex, run
from watcher.merge import folding
from watcher.report import Report
from watcher.settings import MODEL_ROUTES
from watcher.sidecar import Sidecar


class Outcome(NamedTuple):
    """None for a step that did not run."""

    merge: folding.Outcome | None
    reindex: reindex.Outcome | None
    cleanup: sweep.Outcome | None
    tidied: int | None  # the items that a model retired


def maintain(sidecar: Sidecar, report: Report) -> Outcome:
    run.run(sidecar, report)
    tidied = _tidy(sidecar, report)
    merged = indexed = None
    with _step(report, "merge the slug files of", sidecar) as own:
        if sidecar.gateway.slug_reader():
            merged = request.merge_all(sidecar, own)
    with _step(report, "index", sidecar) as own:
        indexed = reindex.reindex(sidecar, own)
    return Outcome(merged, indexed, _clean(sidecar, report), tidied)


def _tidy(sidecar: Sidecar, report: Report) -> int | None:
    agents = [agent for agent in sidecar.agents if sidecar.settings(agent).flush.via in MODEL_ROUTES]
    if not agents:
        return None
    from watcher.curation.tidying import tidy

    retired = 0
    for agent in agents:
        with _step(report, "tidy the memory in", sidecar) as own:
            retired += tidy(sidecar, agent, own)
    return retired


def _clean(sidecar: Sidecar, report: Report) -> sweep.Outcome | None:
    agents = [agent for agent in sidecar.agents if sidecar.settings(agent).cleanup.enabled]
    if not agents or not sidecar.gateway.tidier():
        return None
    outcome = sweep.Outcome()
    with _step(report, "clean up", sidecar) as own:
        for agent in agents:
            cutoff = clock.now() - sidecar.settings(agent).cleanup.older_than_days * DAY
            if run.save_all(sidecar, agent, own):
                cleanup.clean(sidecar, agent, cutoff, outcome, own)
    return outcome


@contextmanager
def _step(report: Report, action: str, sidecar: Sidecar) -> Iterator[Report]:
    """Each step reads the transcripts again, so it gets a report of its own and the pass's counts stay true."""
    own = Report(report.progress)
    with own.attempt(action, sidecar.gateway.state_dir):
        yield own
    report.notices += own.notices
    report.errors += [error for error in own.errors if error not in report.errors]
