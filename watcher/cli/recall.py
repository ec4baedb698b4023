"""`recall`."""

from datetime import tzinfo
from typing import Any

import click

from processors import tokens
from processors.search import quoting
from watcher import clock
from watcher.cli import conversation
from watcher.cli.common import agent_option, conclude, json_option, new_report, parse_time, with_sidecar
from watcher.errors import ConfigError
from watcher.gateways.base import Ask
from watcher.handoff import building
from watcher.ingest import horizon
from watcher.jobs import reading
from watcher.memory.index import upkeep
from watcher.memory.view import is_served
from watcher.recall import answering
from watcher.recall.choosing import Hit
from watcher.recall.situation import Situation
from watcher.sidecar import Sidecar


@click.command()
@click.argument("words", metavar="MESSAGE", nargs=-1, required=True)
@conversation.key_option
@click.option("--at", metavar="TIME", help="When the message is sent. Default: now.")
@agent_option
@json_option
@with_sidecar
def recall(
    sidecar: Sidecar, words: tuple[str, ...], key: str | None, at: str | None, agent_id: str | None, as_json: bool
) -> None:
    """Preview the earlier talk that a message would be given, as the first turn after a daily reset.

    It writes no notes. Put -- before a message that starts with a dash.
    """
    if not (message := " ".join(words).strip()):
        raise ConfigError("the message is empty", "Give what the user would write.")
    report = new_report()
    reading.read_news(sidecar, report, horizon.current(sidecar.ledger))
    agent, key = conversation.chosen(sidecar, key, agent_id)
    moment = parse_time(at, agent.zone, "--at") if at else clock.now()
    upkeep.update(sidecar, report)
    supposed = Situation(moment, building.preview(sidecar, agent, key, "daily", moment).text)
    found = answering.recall(sidecar, agent, Ask("recall", agent.id, key, message), supposed)
    if not found.text and not as_json:
        why = "no earlier talk bears on it, beyond what the handoff says"
        if not is_served(sidecar, agent, key):
            why = f"the conversation counts as {sidecar.audience(agent, key).kind}"
        elif not sidecar.settings(agent).recall.enabled:
            why = "recall.enabled is false"
        click.echo(f"This message would get nothing in {key}: {why}.", err=True)
    fields = {"agent": agent.id, "session_key": key, "text": found.text, "chars": len(found.text)}
    rest = {"tokens": tokens.estimate(found.text), "hits": [_fields(hit, agent.zone) for hit in found.hits]}
    conclude(report, as_json, fields | rest, [found.text] if found.text else [])


def _fields(hit: Hit, zone: tzinfo) -> dict[str, Any]:
    episode, shown = hit.exchange.episode, quoting.excerpts(hit.quote.shown())
    return {
        "id": hit.quote.id,
        "episode": episode.id,
        "session_key": episode.key,
        "score": round(hit.score, 3),
        "excerpts": [{"at": clock.iso(turn.at, zone), "role": turn.role, "text": text} for turn, text in shown],
    }
