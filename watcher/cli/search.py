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
    query = job.Query(text, agent_id, start, limit)
    hits, added = job.search(sidecar, query, report), job.among_added(sidecar, query)
    lines = [f"Remembered on {clock.day(item.at, sidecar.zone)}: {inert_line(item.text)}\n" for item in added]
    lines += [line for hit in hits for line in _lines(hit, zones[hit.episode.agent])]
    lines += [f"`holdover show {hit.episode.id}` opens the first." for hit in hits[:1]]
    fields = {
        "hits": [_fields(hit, zones[hit.episode.agent]) for hit in hits],
        "added": [{"id": item.id, "at": clock.iso(item.at, sidecar.zone), "text": item.text} for item in added],
    }
    conclude(report, as_json, fields, lines or ["Nothing matches."])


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
