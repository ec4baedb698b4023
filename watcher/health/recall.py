"""Whether recall really reaches the model, and at what cost, going by the receipts."""

from collections.abc import Iterator
from typing import Any

from processors.turns import DAY, MINUTE
from watcher import clock
from watcher.delivery import receipts
from watcher.gateways.base import Agent
from watcher.ledger import episodes
from watcher.sidecar import Sidecar

_JUDGED_CALLS = 10
_LEAD = 30 * MINUTE  # a message may be stored long after the plugin saw it
_RESTART = "Restart the gateway, send it a message, and run `holdover doctor` again."


def is_wanted(sidecar: Sidecar) -> bool:
    return any(sidecar.settings(agent).recall.enabled for agent in sidecar.agents)


def of_agent(sidecar: Sidecar, agent: Agent) -> dict[str, Any] | None:
    """The counts are of the last 24 hours. None if the gateway cannot have recall."""
    if (plugin := sidecar.gateway.plugin()) is None:
        return None
    calls = [call for call in receipts.recent(sidecar.home) if _is_for(call, agent)]
    last = next((call for call in reversed(calls) if call.op == "recall" and call.tokens), None)
    today = [call for call in calls if call.at > clock.now() - DAY and call.op != "command"]
    messages = [call for call in today if call.op == "recall"]
    return {
        "enabled": sidecar.settings(agent).recall.enabled,
        "installed": plugin.state().installed,
        "last": last and {"at": clock.iso(last.at, sidecar.zone), "session_key": last.key, "tokens": last.tokens},
        "messages": len(messages),
        "delivered": sum(call.tokens > 0 for call in messages),
        "tool_calls": len(today) - len(messages),
        "tokens": sum(call.tokens for call in today),
        "failed": sum(call.via in receipts.FAILED for call in today),
    }


def findings(sidecar: Sidecar) -> Iterator[tuple[str, str, str]]:
    if (plugin := sidecar.gateway.plugin()) is None or not sidecar.gateway.hook.state().installed:
        return  # the hook's check already says what to do
    if not is_wanted(sidecar):
        yield "ok", "turned off", ""
    elif not (state := plugin.state()).installed:
        yield "warning", "not installed, so no earlier talk is brought into a turn", "Run `holdover install`."
    else:
        yield from (("problem", *problem) for problem in state.problems)
        yield _delivery(sidecar)


def _delivery(sidecar: Sidecar) -> tuple[str, str, str]:
    calls = [call for call in receipts.recent(sidecar.home) if call.op == "recall"]
    if not calls:
        return "warning", "installed, but the gateway has not asked for it yet", _RESTART
    when, judged = clock.minute(calls[-1].at, sidecar.zone), calls[-_JUDGED_CALLS:]
    if any(_last_message(sidecar, agent) > calls[-1].at + _LEAD for agent in sidecar.agents):
        # Some ways to a turn, such as `openclaw agent`, never pass the plugin.
        return "warning", f"last asked for at {when}, though there have been turns since", _RESTART
    failed = sum(call.via in receipts.FAILED for call in judged)
    if failed > 1 or calls[-1].via in receipts.FAILED:
        text = f"{failed} of the last {len(judged)} messages got no answer in time"
        fix = "Keep `holdover watch` running, which answers faster. `holdover recall MESSAGE` shows any error."
        return "problem" if failed > 1 and 2 * failed > len(judged) else "warning", text, fix
    if last := next((call for call in reversed(calls) if call.tokens), None):
        return "ok", f"last delivered at {clock.minute(last.at, sidecar.zone)}, about {last.tokens:,} tokens", ""
    return "ok", f"last asked for at {when}; no message has needed earlier talk yet", ""


def _is_for(call: receipts.Receipt, agent: Agent) -> bool:
    """A call that got no answer may name only the key, or nothing."""
    if call.agent_id or call.via not in receipts.FAILED:
        return call.agent_id == agent.id
    return not call.key or call.key.startswith(f"agent:{agent.id}:")


def _last_message(sidecar: Sidecar, agent: Agent) -> int:
    return max((episode.last_human_at for episode in episodes.of_agent(sidecar.ledger, agent.id)), default=0)
