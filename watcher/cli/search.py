"""`search`."""

from datetime import tzinfo
from typing import Any

import click

from processors.inert import inert_line
from processors.turns import Turn
from watcher import clock
from watcher.cli.common import agent_option, conclude, json_option, new_report, parse_time, with_sidecar
from watcher.errors import ConfigError
from watcher.jobs import reading
from watcher.recall import search as job
from watcher.sidecar import Sidecar


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@agent_option
@click.option("--since", metavar="DATE", help="Only what was said from this date on.")
@click.option("--limit", "-n", type=click.IntRange(1, 10**6), default=10, show_default=True, help="How many episodes.")
@json_option
@with_sidecar
def search(
    sidecar: Sidecar, words: tuple[str, ...], agent_id: str | None, since: str | None, limit: int, as_json: bool
) -> None:
    """Find the episodes of the owner's conversations that match best, old archives included.

    A query is only text: it has no operators. Put -- before one that starts with a dash.
    """
    if not (text := " ".join(words).strip()):
        raise ConfigError("the query is empty", "Give the words to look for.")
    zones = {agent.id: agent.zone for agent in sidecar.chosen(agent_id)}
    start = parse_time(since, zones.get(agent_id or "", sidecar.zone), "--since") if since else 0
    report = new_report()
    reading.read_news(sidecar, report, 0)
    hits = job.search(sidecar, job.Query(text, agent_id, start, limit), report)
    lines = [line for hit in hits for line in _lines(hit, zones[hit.episode.agent])]
    lines.append(f"`holdover show {hits[0].episode.id}` opens the first." if hits else "Nothing matches.")
    conclude(report, as_json, {"hits": [_fields(hit, zones[hit.episode.agent]) for hit in hits]}, lines)


def _lines(hit: job.Hit, zone: tzinfo) -> list[str]:
    episode = hit.episode
    heading = f"{episode.id}  {clock.day(episode.started_at, zone)}  {inert_line(episode.key or episode.agent)}"
    lines = [heading]
    for turn, other, _ in hit.excerpts:
        for said in sorted(filter(None, (turn, other)), key=lambda said: (said.role != "user", said.at)):
            lines.append(f"  [{clock.minute(said.at, zone)}] {said.role}: {inert_line(said.text)}")
    return [*lines, ""]


def _fields(hit: job.Hit, zone: tzinfo) -> dict[str, Any]:
    episode = hit.episode
    return {
        "episode": episode.id,
        "agent": episode.agent,
        "session": episode.session_id,
        "session_key": episode.key,
        "started_at": clock.iso(episode.started_at, zone),
        "score": round(hit.score, 3),
        "excerpts": [
            {**_said(turn, zone), "id": exchange_id, "with": other and _said(other, zone)}
            for turn, other, exchange_id in hit.excerpts
        ],
    }


def _said(turn: Turn, zone: tzinfo) -> dict[str, Any]:
    return {"at": clock.iso(turn.at, zone), "role": turn.role, "text": turn.text}
