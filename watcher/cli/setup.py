"""`install` and `uninstall`."""

import shutil
import sys

import click

from watcher import invocation
from watcher.cli.common import conclude, confirm, count, json_option, new_report, with_sidecar, yes_option
from watcher.config_edit import set_value
from watcher.errors import HoldoverError
from watcher.jobs.survey import Conversation, Survey, survey
from watcher.sidecar import Sidecar


@click.command()
@click.option("--no-service", is_flag=True, help="Set up the hook only; you run `watch` or cron yourself.")
@click.option("--handoffs-only", is_flag=True, help="Write no notes for agents that others can talk to.")
@yes_option
@json_option
@with_sidecar
def install(sidecar: Sidecar, no_service: bool, handoffs_only: bool, yes: bool, as_json: bool) -> None:
    """Show what each conversation will get and why, then set up the gateway's hook and the service."""
    report = new_report()
    found = survey(Sidecar(sidecar.gateway, dry_run=True), report)
    for line in _plan(sidecar, found):
        click.echo(line, err=as_json)
    may_ask = not yes and sys.stdin.isatty()
    without_notes = [
        agent_id
        for agent_id in found.shared_agents
        if handoffs_only or (may_ask and click.confirm(f"Give agent {agent_id} handoffs only, and no notes?", err=True))
    ]
    confirm("Install?", yes)
    sidecar.home.prepare()
    for agent_id in without_notes:
        set_value(sidecar.home, ("agents", agent_id, "flush", "via"), "off")
    steps = [f"Agent {agent_id} gets handoffs only." for agent_id in without_notes]
    with sidecar.home.lock():
        steps += sidecar.gateway.hook.install(invocation.command("hook", sidecar.gateway.state_dir))
    steps.append("To write notes, keep `holdover watch` running, or call `holdover run` from cron.")
    conversations = [conversation._asdict() for conversation in found.conversations]
    conclude(
        report, as_json, {"conversations": conversations, "shared_agents": found.shared_agents, "steps": steps}, steps
    )


@click.command()
@click.option("--purge", is_flag=True, help="Also delete our folder: the ledger, backups and config.")
@yes_option
@json_option
@with_sidecar
def uninstall(sidecar: Sidecar, purge: bool, yes: bool, as_json: bool) -> None:
    """Remove the hook and the service, and list what remains. The notes always stay."""
    home = sidecar.home
    purge = purge and home.path.exists()
    if purge:
        confirm(f"Delete {home.path}, with the ledger and all backups?", yes)
    steps = sidecar.gateway.hook.uninstall()
    if purge:
        if home.daemon_is_running():
            raise HoldoverError(f"{home.path} was kept: `holdover watch` is still running", "Stop it, and try again.")
        shutil.rmtree(home.path)
        steps.append(f"Deleted {home.path}.")
    remains = [f"the notes in {agent.notes}" for agent in sidecar.agents if agent.notes.is_dir()]
    if home.path.exists():
        remains.append(f"{home.path}, with the ledger and backups (`holdover uninstall --purge` deletes it)")
    if home.daemon_is_running():
        remains.append("a running `holdover watch`")
    remains.append("the holdover command (`pipx uninstall holdover`), and any cron line of yours")
    lines = [*steps, "What remains:", *(f"  - {thing}" for thing in remains)]
    conclude(new_report(), as_json, {"steps": steps, "remains": remains}, lines)


def _plan(sidecar: Sidecar, found: Survey) -> list[str]:
    lines = [f"{sidecar.gateway.name} at {sidecar.gateway.state_dir}"]
    for agent in sidecar.agents:
        settings = sidecar.settings(agent).handoff
        own = [conversation for conversation in found.conversations if conversation.agent == agent.id]
        unserved = [conversation for conversation in own if not conversation.handoff and not conversation.notes]
        hidden = set(unserved[5:])
        lines += ["", f"Agent {agent.id}, notes in {agent.notes}"]
        lines += [_describe(conversation) for conversation in own if conversation not in hidden]
        if hidden:
            lines.append(f"  and {count(len(hidden), 'more conversation')} with neither (--json lists them)")
        if not own:
            lines.append("  No conversations yet. The owner's direct chats will get notes and a handoff.")
        lines.append(f"  A handoff is sent with every turn, and has at most {settings.max_chars:,} characters.")
        if agent.id in found.shared_agents:
            lines.append(
                "  Others can talk to this agent, and it can read its notes in any chat (see --handoffs-only)."
            )
    return [*lines, ""]


def _describe(conversation: Conversation) -> str:
    gets = " and ".join(name for name in ("notes", "handoff") if getattr(conversation, name)) or "nothing"
    chars, tokens = conversation.handoff_chars, conversation.handoff_tokens
    size = f"; the handoff would add {chars:,} characters (about {tokens:,} tokens)"
    return f"  {conversation.session_key}: {gets}, {conversation.why}{size if chars else ''}"
