"""What `doctor` and `status` say about an agent's model. Nothing here spends a token."""

from typing import Any

from watcher import clock
from watcher.errors import HoldoverError
from watcher.gateways.base import Agent
from watcher.ledger import drafts, spend
from watcher.models import refusals
from watcher.models.backoff import Backoff
from watcher.settings import MODEL_ROUTES
from watcher.sidecar import Sidecar

SWITCHED_OFF = "the gateway's compaction.memoryFlush.enabled is false, so no model is called"
_DAYS_SHOWN = 7


def problems(sidecar: Sidecar, agent: Agent) -> list[tuple[str, str]]:
    """Each is what keeps curation from working, and the fix."""
    settings = sidecar.settings(agent).flush
    if settings.via not in MODEL_ROUTES:
        return []
    from watcher.models.route import Route

    try:
        route = Route(sidecar, agent, settings)
        if not route.is_enabled:
            return [(SWITCHED_OFF, 'Switch that on, or set flush.via = "extract".')]
        route.check()
        least = route.most_tokens(route.prompter.answer)
    except HoldoverError as error:
        return [(error.problem, error.next_step)]
    if min(settings.daily_token_cap, settings.episode_token_cap) < least:
        fix = "Raise flush.daily_token_cap and flush.episode_token_cap."
        return [(f"no call fits under the token caps: each reserves {least:,} tokens or more", fix)]
    problem, _, fix = Backoff(sidecar.ledger, agent.id, settings).last().error.partition("\n")
    return [(f"the last model call failed: {problem}", fix)] if problem else []


def usage(sidecar: Sidecar, agent: Agent) -> dict[str, Any]:
    ledger, settings = sidecar.ledger, sidecar.settings(agent).flush
    failure, by_day = Backoff(ledger, agent.id, settings).last(), spend.by_day(ledger, agent.id, _DAYS_SHOWN)
    refused = refusals.of_the_week(ledger, agent)
    return {
        "via": settings.via,
        "tokens_today": by_day.get(clock.day(clock.now(), agent.zone), 0),
        "daily_token_cap": settings.daily_token_cap,
        "tokens_by_day": by_day,
        "awaiting_upgrade": len(drafts.of_agent(ledger, agent.id)),
        "refused": refused.total(),
        "refused_why": refused,
        "last_error": failure.error,
        "retry_at_ms": failure.retry_at if failure.retry_at > clock.now() else None,
    }
