"""What `install` shows and asks before it changes anything."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from processors.tokens import estimate
from watcher import shared_files
from watcher.cli.common import count
from watcher.encoding import decode
from watcher.errors import ConfigError
from watcher.gateways.common.agent_tools import TOOLS
from watcher.health.left_out import LeftOut, quoted
from watcher.health.survey import Conversation, Survey
from watcher.memory.people import UNNAMED
from watcher.service.instance import Instance
from watcher.settings import MODEL_ROUTES, Settings, Via
from watcher.sidecar import Sidecar

HANDOFFS_ONLY = "handoffs only, as asked"
_UNSERVED_SHOWN = 5
_SENDERS_ASKED = 5
_UPKEEP = (
    "`holdover maintain` folds all old slugged memory files into their daily files (`holdover undo` reverses that), "
    "and runs the gateway's indexer, which may call a paid embedding service. A model that curates also tidies the "
    "memory then."
)


def preview(sidecar: Sidecar, via: Via | None) -> Sidecar:
    """A sidecar that changes nothing, with the config as `--flush` will leave it."""
    trial = Sidecar(sidecar.gateway, dry_run=True)
    config = trial.config
    if via:
        written = _written(config.path).get("agents", {})
        config.defaults = _with_route(config.defaults, via)
        config.agents |= {id: _with_route(own, via) for id, own in config.agents.items() if not _has_route(written[id])}
    return trial


def curation_estimates(trial: Sidecar) -> dict[str, int]:
    """The tokens a day, by agent. Call it once the transcripts are read."""
    from watcher.curation.estimate import tokens_a_day

    found = {}
    for agent in trial.agents:
        with suppress(ConfigError):  # `install` tells of settings that cannot work once it has made them
            found[agent.id] = tokens_a_day(trial, agent)
    return {agent_id: tokens for agent_id, tokens in found.items() if tokens}


def without_notes(found: Survey, agent_ids: list[str]) -> Survey:
    conversations = [
        one._replace(notes=False, why=HANDOFFS_ONLY) if one.notes and one.agent in agent_ids else one
        for one in found.conversations
    ]
    return found._replace(conversations=conversations)


def conversation_lines(sidecar: Sidecar, found: Survey, estimates: dict[str, int]) -> list[str]:
    lines = [f"{sidecar.gateway.name} at {sidecar.gateway.state_dir}"]
    for agent in sidecar.agents:
        settings = sidecar.settings(agent)
        own = [conversation for conversation in found.conversations if conversation.agent == agent.id]
        unserved = [conversation for conversation in own if not conversation.handoff and not conversation.notes]
        hidden = set(unserved[_UNSERVED_SHOWN:])
        if agent.keeps_own_memory:
            lines += ["", f"Agent {agent.id} has no hook: what a session leaves goes to its own memory file."]
            continue
        lines += ["", f"Agent {agent.id}, notes in {agent.notes}"]
        lines += [_describe(conversation) for conversation in own if conversation not in hidden]
        if hidden:
            lines.append(f"  and {count(len(hidden), 'more conversation')} with neither (--json lists them)")
        if not own:
            lines.append("  No conversations yet. The owner's direct chats will get notes and a handoff.")
        lines.append(_handoff_size(sidecar, settings.handoff.max_chars))
        lines.append(_recall_cost(settings))
        if settings.flush.via in MODEL_ROUTES:
            lines.append(f'  A model curates its notes (via "{settings.flush.via}"). {_cost(settings)}')
            lines += [f"  {_estimate(estimates[agent.id])}"] if agent.id in estimates else []
        if agent.id in found.shared_agents:
            lines.append(
                "  Others can talk to this agent, and it can read its notes in any chat (see --handoffs-only)."
            )
    return [*lines, ""]


def service_lines(instance: Instance | None, with_timer: bool) -> list[str]:
    if instance is None:
        first = "No service will be set up."
    else:
        first = f"The {instance.manager.scope} service {instance.watch} will run `holdover watch`."
    switch = "on (--no-maintain turns it off)" if with_timer else "off (--maintain turns it on)"
    return [first, f"Daily upkeep is {switch}. {_UPKEEP}", ""]


def ask_for_route(sidecar: Sidecar, estimates: dict[str, int]) -> Via | None:
    """None if there is nothing to ask."""
    if _has_route(_written(sidecar.home.config)) or all(agent.keeps_own_memory for agent in sidecar.agents):
        return None
    click.echo(
        "Notes can be picked by rules, at no cost, or curated by the agent's own model, with the gateway's login. "
        f"We recommend the model (--flush gateway). {_cost(sidecar.config.defaults)}"
        + (f" {_estimate(sum(estimates.values()))}" if estimates else ""),
        err=True,
    )
    return "gateway" if click.confirm("Let the agent's model curate the notes?", default=True, err=True) else "extract"


def ask_for_owners(doubt: LeftOut) -> list[str] | None:
    """The agent's `owners`, or None to leave the question open."""
    click.echo(f"The owner is in doubt: {doubt.problem}.", err=True)
    asked = list(doubt.messages)[:_SENDERS_ASKED]
    chosen = [sender for sender in asked if click.confirm(_is_it_you(doubt, sender), err=True)]
    is_settled = chosen or doubt.owners or click.confirm("Do you write only from the terminal or the web?", err=True)
    return doubt.with_owners(chosen) if is_settled else None


def _is_it_you(doubt: LeftOut, sender: str) -> str:
    if sender == UNNAMED:
        return "Some messages name no sender. Are you the only one who can write to this agent?"
    name = f", who goes by {quoted(doubt.names[sender])}," if doubt.names[sender] else ""
    return f"Is {quoted(sender)}{name} you?"


def _handoff_size(sidecar: Sidecar, max_chars: int) -> str:
    if (room := sidecar.gateway.one_time_room()) is None:
        return f"  A handoff is sent with every turn, and has at most {max_chars:,} characters."
    return f"  A handoff is sent once, and has at most {min(max_chars, room):,} characters."


def _recall_cost(settings: Settings) -> str:
    if not settings.recall.enabled:
        return "  Recall is off (recall.enabled)."
    tools = estimate(json.dumps([(tool.name, tool.description, tool.declared()["parameters"]) for tool in TOOLS]))
    return (
        f"  Recall adds at most {settings.recall.max_tokens:,} tokens to a message that needs earlier talk "
        f"(recall.max_tokens), and its tools about {round(tools, -1):,} to the cached prompt."
    )


def _cost(settings: Settings) -> str:
    return (
        "Each saved conversation goes to the model's provider, with secrets removed, and is billed as usual: "
        f"at most {settings.flush.daily_token_cap:,} tokens a day (flush.daily_token_cap)."
    )


def _estimate(tokens: int) -> str:
    return f"Going by your last week, curation would take about {float(f'{tokens:.2g}'):,.0f} tokens a day."


def _describe(conversation: Conversation) -> str:
    gets = " and ".join(name for name in ("notes", "handoff") if getattr(conversation, name)) or "nothing"
    chars, tokens = conversation.handoff_chars, conversation.handoff_tokens
    size = f"; the handoff would add {chars:,} characters (about {tokens:,} tokens)"
    return f"  {conversation.session_key}: {gets}, {conversation.why}{size if chars else ''}"


def _written(config: Path) -> dict[str, Any]:
    return tomllib.loads(decode(shared_files.read(config)).replace("\r\n", "\n").replace("\r", "\n"))


def _has_route(table: dict[str, Any]) -> bool:
    return "via" in table.get("flush", {})


def _with_route(settings: Settings, via: Via) -> Settings:
    return settings._replace(flush=settings.flush._replace(via=via))
