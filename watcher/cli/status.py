"""`status`."""

from typing import Any

import click

from watcher.cli import prometheus
from watcher.cli.common import conclude, count, json_option, new_report, with_sidecar
from watcher.health import saving
from watcher.health import status as job
from watcher.settings import MODEL_ROUTES
from watcher.sidecar import Sidecar


@click.command()
@click.option("--episodes", "with_episodes", is_flag=True, help="List every episode too.")
@click.option("--check", is_flag=True, help="Print only problems, and exit 1 if memory is not being saved.")
@click.option("--prometheus", "as_metrics", is_flag=True, help="Report for the textfile collector.")
@json_option
@with_sidecar
def status(sidecar: Sidecar, with_episodes: bool, check: bool, as_metrics: bool, as_json: bool) -> None:
    """Show, for each agent, what was saved, what waits, what was skipped or failed, and the last handoff."""
    sidecar.only_read()
    facts, report = job.gather(sidecar, with_episodes), new_report()
    facts["problems"] += [f"{problem}\n{fix}" for problem, fix in saving.problems(sidecar)]
    facts["healthy"] = not facts["problems"]
    if as_metrics:
        click.echo("\n".join(prometheus.lines(facts)))
    elif check:
        report.errors += facts["problems"]
        conclude(report, as_json, facts, [])
    else:
        agents = [line for agent in facts["agents"] for line in _agent(agent)]
        conclude(report, as_json, facts, _overview(facts) + agents + [f"\nerror: {p}" for p in facts["problems"]])


def _overview(facts: dict[str, Any]) -> list[str]:
    missing = "not installed (`holdover install`)" if facts["has_hook"] else "none for this gateway"
    lines = [
        f"{facts['gateway']} at {facts['state_dir']}",
        f"  hook          {'installed' if facts['hook_installed'] else missing}",
        f"  daemon        {'running' if facts['daemon_running'] else 'not running'}",
        f"  last pass     {_when(facts['last_pass_at'])}",
    ]
    if facts["paused"]:
        lines.append(f"  paused        until {_when(facts['paused_until'], '`holdover resume`')}")
    if facts["older"]:
        lines.append(f"  older work    {count(facts['older'], 'transcript')} (`holdover run --all`)")
    return lines


def _agent(agent: dict[str, Any]) -> list[str]:
    lines = ["", f"agent {agent['id']}, notes in {agent['workspace']}/memory"]
    reasons = {"saved": "partly_saved_why", "skipped": "skipped_why", "failed": "failed_why"}
    for state in ("saved", "pending", "skipped", "failed"):
        lines.append(f"  {state:<14}{agent[state]:,}")
        for why, number in agent.get(reasons.get(state, ""), {}).items():
            lines.append(f"{'':16}{number:,}{' in part' if state == 'saved' else ''}: {why.splitlines()[0]}")
    if agent["without_key"]:
        lines.append(f"  without key   {agent['without_key']:,}, so in no handoff")
    if agent["lost_lines"]:
        lines.append(f"  damaged lines {agent['lost_lines']:,}")
    lines.append(f"  last flush    {_when(agent['last_flush_at'])}")
    last = agent["last_handoff"]
    delivery = f"{_when(last['at'])} to {last['session_key']}, {last['chars']} characters" if last else "none yet"
    lines.append(f"  last handoff  {delivery}")
    lines += [
        *_recall(agent["recall"]),
        *_model(agent["model"], agent["days"][-1]["tokens"]),
        *_chart(agent["days"]),
        *(f"  {warning}" for warning in agent["warnings"]),
    ]
    for episode in agent.get("episodes", ()):
        key = episode["session_key"] or "(no key)"
        lines.append(
            f"  {_when(episode['started_at'])}  {episode['id']}  {episode['session']}  {key}  {episode['state']}"
        )
    return lines


def _recall(recall: dict[str, Any] | None) -> list[str]:
    if recall is None:
        return []
    if not recall["enabled"] or not recall["installed"]:
        return [f"  recall        {'not installed (`holdover install`)' if recall['enabled'] else 'off'}"]
    last = recall["last"]
    delivery = f"{_when(last['at'])} to {last['session_key']}, about {last['tokens']:,} tokens" if last else "none yet"
    messages, calls = count(recall["messages"], "message"), count(recall["tool_calls"], "tool call")
    use = f"{recall['delivered']:,} of {messages}, {calls}, about {recall['tokens']:,} tokens"
    failed = f"; {recall['failed']:,} not answered in time" if recall["failed"] else ""
    return [f"  last recall   {delivery}", f"{'':16}in 24 hours: {use}{failed}"]


def _model(model: dict[str, Any], spent: int) -> list[str]:
    if model["via"] not in MODEL_ROUTES:
        return []
    lines = [f"  model         via {model['via']}, {spent:,} of {model['daily_token_cap']:,} tokens today"]
    if model["awaiting_upgrade"]:
        lines.append(f"{'':16}extractive notes to be curated later: {model['awaiting_upgrade']:,}")
    if model["refused"]:
        lines.append(f"{'':16}refused by the checks in the last week: {model['refused']:,} (--json says why)")
    return lines + [f"{'':16}{line}" for line in model["last_error"].splitlines()]


def _chart(days: list[dict[str, Any]]) -> list[str]:
    most, has_spent = max(day["notes"] for day in days), any(day["tokens"] for day in days)
    if not most and not has_spent:
        return []
    lines = [f"  {'day':<12}{'notes':>6}{'model tokens' if has_spent else '':>35}".rstrip()]
    for day in days:
        bar = "#" * -(-20 * day["notes"] // max(most, 1))
        spent = f"{day['tokens']:,}" if has_spent else ""
        lines.append(f"  {day['day']:<12}{day['notes']:>6} {bar:<20}{spent:>14}".rstrip())
    return lines


def _when(at: str | None, otherwise: str = "never") -> str:
    return at[:16].replace("T", " ") if at else otherwise
