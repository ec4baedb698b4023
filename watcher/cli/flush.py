"""`flush`."""

import click

from watcher.cli.common import (
    A_PATH,
    agent_option,
    conclude,
    count,
    dry_run_option,
    json_option,
    new_report,
    with_sidecar,
)
from watcher.cli.run import pass_lines
from watcher.settings import MODEL_ROUTES, Via
from watcher.sidecar import Sidecar


@click.command()
@click.argument("names", type=A_PATH, metavar="FILE_OR_SESSION...", nargs=-1, required=True)
@click.option("--via", type=click.Choice(["extract", *MODEL_ROUTES]), help="This route, in place of flush.via.")
@click.option("--session-key", metavar="KEY", help="The conversation whose handoffs are to have this talk.")
@click.option("--again", is_flag=True, help="Redo saved turns too, replacing their notes.")
@agent_option
@dry_run_option
@json_option
@with_sidecar
def flush(
    sidecar: Sidecar,
    names: tuple[str, ...],
    via: Via | None,
    session_key: str | None,
    again: bool,
    agent_id: str | None,
    as_json: bool,
) -> None:
    """Save these transcripts now, due or not.

    Each is a file, a session id, an episode id or a session key. A file may be a deleted session's archive, or
    come from another machine.
    """
    from watcher.jobs.by_hand import flush as job

    report, agents = new_report(), sidecar.chosen(agent_id)
    named = job.named_episodes(sidecar, names, agents, session_key, report)
    involved = [agent for agent in agents if any(episode.agent == agent.id for episode in named)]
    for agent in involved:
        job.choose_route(sidecar, agent, via)
    redone = sum(job.save(sidecar, a, [e for e in named if e.agent == a.id], again, report) for a in involved)
    fields = {
        "dry_run": sidecar.dry_run,
        "episodes": [episode.id for episode in named],
        "saved": report.saved,
        "redone": redone,
        "skipped": report.skipped,
        "notes": report.notes,
        **report.extras,
    }
    report.older = 0  # other transcripts are not this command's business
    lines = [f"{'Would redo' if sidecar.dry_run else 'Redid'} {count(redone, 'episode')}."] if redone else []
    if report.saved or report.skipped or report.notes:
        lines += pass_lines(report, sidecar.dry_run)
    is_idle = not (lines or again or report.errors or report.notices)
    conclude(report, as_json, fields, ["Nothing new to save. --again redoes what is saved."] if is_idle else lines)
