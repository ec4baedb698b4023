"""`memory`, and the commands that steer it: `remember`, `pin`, `unpin`, `done` and `retire`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import click

from processors.inert import inert_line
from watcher import clock
from watcher.cli.common import agent_option, conclude, json_option, new_report, with_sidecar
from watcher.gateways.base import Agent
from watcher.ingest import horizon
from watcher.jobs import run
from watcher.ledger.decisions import Action
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering import adding, listing, marking
from watcher.steering.listing import ID_CHARS, Entry


@click.command()
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Also what is replaced, done, retired or over.")
@agent_option
@json_option
@with_sidecar
def memory(sidecar: Sidecar, words: tuple[str, ...], everything: bool, agent_id: str | None, as_json: bool) -> None:
    """List what is remembered now, or the items that have all the words of QUERY. Changes nothing."""
    sidecar.dry_run = True
    agents, query = sidecar.chosen(agent_id), " ".join(words)
    report = _catch_up(sidecar, agents)
    found = [entry for agent in agents for entry in listing.listed(sidecar, agent, query, everything)]
    nothing = "Nothing matches." if query.strip() else "Nothing is remembered now."
    nothing += "" if everything else " `--all` also shows what is no longer current."
    lines = [*_sections(found, len(agents) > 1), "* is in the next handoff."] if found else [nothing]
    conclude(report, as_json, {"items": list(map(_fields, found))}, lines)


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@agent_option
@json_option
@with_sidecar
def remember(sidecar: Sidecar, words: tuple[str, ...], agent_id: str | None, as_json: bool) -> None:
    """Add a pinned fact, which the agent is told from the next turn. Default: the first agent."""
    agent = sidecar.chosen(agent_id)[0]
    report = _catch_up(sidecar, [agent])
    _conclude(adding.remember(sidecar, agent, " ".join(words), report), "Remembered", report, as_json)


def _marking_command(action: Action, verb: str, description: str) -> click.Command:
    @click.command(action, help=description)
    @click.argument("name", metavar="ID")
    @agent_option
    @json_option
    @with_sidecar
    def command(sidecar: Sidecar, name: str, agent_id: str | None, as_json: bool) -> None:
        agents = sidecar.chosen(agent_id)
        report = _catch_up(sidecar, agents)
        _conclude(marking.mark(sidecar, agents, action, name), verb, report, as_json)

    return command


pin = _marking_command("pin", "Pinned", "Keep an item in the handoff, however old it gets. `memory` shows the IDs.")
unpin = _marking_command("unpin", "Unpinned", "Let a pinned item age like any other. `memory` shows the IDs.")
done = _marking_command("done", "Done", "Mark an open item as done, so that it leaves the handoff.")
retire = _marking_command(
    "retire", "Retired", "Take an item out of the handoff. Its words stay in the notes: `forget` removes those."
)


def _catch_up(sidecar: Sidecar, agents: Sequence[Agent]) -> Report:
    report = new_report()
    for agent in agents:
        run.catch_up(sidecar, agent, report, horizon.current(sidecar.ledger))
    return report


def _conclude(outcome: marking.Outcome, verb: str, report: Report, as_json: bool) -> None:
    item = outcome.entry.item
    lines = [f"{verb if outcome.change else f'Already {verb.lower()}'}: {item.id[:ID_CHARS]}  {inert_line(item.text)}"]
    lines += [f"`holdover undo {outcome.change}` reverses this."] if outcome.change else []
    fields = {name: value for name, value in _fields(outcome.entry).items() if name != "in_handoff"}
    conclude(report, as_json, {"item": fields, "change": outcome.change}, lines)


def _sections(found: Sequence[Entry], names_agent: bool) -> Iterator[str]:
    for (agent_id, section), entries in groupby(found, key=lambda entry: (entry.agent.id, entry.section)):
        yield f"{section} (agent {agent_id})" if names_agent else section
        yield from map(_line, entries)
        yield ""


def _line(entry: Entry) -> str:
    item = entry.item
    remarks = [
        "pinned" if item.pinned else "",
        f"due {item.due.replace('T', ' ')}" if item.due else "",
        {"current": "", "dropped": "retired"}.get(item.state, item.state),
        f"see {entry.successor.id[:ID_CHARS]}" if entry.successor else "",
        f"{item.speaker} said it" if item.speaker and entry.episode else "",
        entry.source,
    ]
    head = f"{'*' if entry.in_handoff else ' '} {item.id[:ID_CHARS]}  {clock.day(item.at, entry.agent.zone)}"
    return f"{head}  {inert_line(item.text)}  ({inert_line(', '.join(filter(None, remarks)))})"


def _fields(entry: Entry) -> dict[str, Any]:
    item = entry.item
    return {
        "id": item.id,
        "text": item.text,
        "agent": entry.agent.id,
        "kind": item.kind,
        "section": entry.section,
        "state": item.state,
        "successor": entry.successor.id if entry.successor else None,
        "pinned": bool(item.pinned),
        "at": clock.iso(item.at, entry.agent.zone),
        "due": item.due or None,
        "speaker": item.speaker or "owner",
        "source": entry.source,
        "episode": entry.episode.id if entry.episode else None,
        "in_handoff": entry.in_handoff,
    }
