"""What the ledger and the hook's receipts say has happened."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import orjson

from processors.turns import DAY
from watcher import clock
from watcher.gateways.base import Agent
from watcher.health import recall
from watcher.ingest.erasures import FOREVER, paused_until
from watcher.ledger import blocks, episodes, items, transcripts
from watcher.models.health import usage
from watcher.notes import derived
from watcher.sidecar import Sidecar

CHART_DAYS = 7
_OF_THE_MODEL = ("via", "daily_token_cap", "awaiting_upgrade", "last_error", "refused", "refused_why")


def gather(sidecar: Sidecar, with_episodes: bool = False) -> dict[str, Any]:
    ledger = sidecar.ledger
    pause_end = paused_until(ledger)
    return {
        "gateway": sidecar.gateway.name,
        "state_dir": str(sidecar.gateway.state_dir),
        "has_hook": not any(agent.keeps_own_memory for agent in sidecar.agents),
        "hook_installed": sidecar.gateway.hook.state().installed,
        "daemon_running": sidecar.home.daemon_is_running(),
        "paused": pause_end is not None,
        "paused_until": _time(sidecar, None if pause_end == FOREVER else pause_end),
        "last_pass_at": _time(sidecar, ledger.get("last_pass_at")),
        "older": ledger.get("older") or 0,
        "agents": [_of_agent(sidecar, agent, with_episodes) for agent in sidecar.agents],
        "problems": orjson.loads(ledger.get("errors") or "[]"),
    }


def read_receipt(path: Path) -> dict[str, Any]:
    """Written by the hook itself, so it tells what the gateway was really given. Empty if there is none."""
    try:
        receipt = orjson.loads(path.read_bytes())
    except (OSError, orjson.JSONDecodeError):
        return {}
    return receipt if isinstance(receipt, dict) and isinstance(receipt.get("at"), int) else {}


def _of_agent(sidecar: Sidecar, agent: Agent, with_episodes: bool) -> dict[str, Any]:
    ledger = sidecar.ledger
    unwritten = {block.episode: block.error for block in blocks.find(ledger, agent=agent.id, state="planned")}
    listed = [
        episode._replace(state="failed" if unwritten[episode.id] else "pending", why=unwritten[episode.id])
        if episode.id in unwritten
        else episode
        for episode in episodes.find(ledger, agent=agent.id)
    ]
    states = Counter(episode.state for episode in listed)
    failures = Counter(episode.why for episode in listed if episode.state == "failed")
    read = transcripts.of_agent(ledger, agent.id)
    failures.update(each.error for each in read if each.error)
    model = usage(sidecar, agent)
    status = {
        "id": agent.id,
        "workspace": str(agent.workspace),
        "saved": states["saved"],
        "pending": states["pending"],
        "skipped": states["skipped"],
        "failed": failures.total(),
        "skipped_why": Counter(episode.why for episode in listed if episode.state == "skipped"),
        "partly_saved_why": Counter(episode.why for episode in listed if episode.state == "saved" and episode.why),
        "failed_why": failures,
        "without_key": sum(not episode.key and episode.last_human_at > 0 for episode in listed),
        "lost_lines": sum(each.lost_lines for each in read),
        "last_flush_at": _time(sidecar, max((episode.flushed_at or 0 for episode in listed), default=0)),
        "last_handoff": _last_handoff(sidecar, agent),
        "recall": recall.of_agent(sidecar, agent),
        "days": _days(sidecar, agent, model["tokens_by_day"]),
        "model": {name: model[name] for name in _OF_THE_MODEL},
        "warnings": [why for why in [derived.why_no_long_term(sidecar, agent)] if why],
    }
    return {**status, "episodes": list(_of_episodes(sidecar, listed))} if with_episodes else status


def _of_episodes(sidecar: Sidecar, listed: list[episodes.Episode]) -> Iterator[dict[str, Any]]:
    latest: dict[str, episodes.Episode] = {}
    for episode in episodes.in_order_of_use(listed):
        parent = latest.get(episode.key) if episode.key else None
        latest[episode.key] = episode
        yield {
            "id": episode.id,
            "session": episode.session_id,
            "session_key": episode.key or None,
            "started_at": _time(sidecar, episode.started_at),
            "state": episode.state,
            "why": episode.why,
            "parent": parent.id if parent else None,
            "parent_last_activity": _time(sidecar, parent.last_turn_at if parent else None),
        }


def _days(sidecar: Sidecar, agent: Agent, tokens: dict[str, int]) -> list[dict[str, Any]]:
    times = items.times_in_notes(sidecar.ledger, agent.id, clock.now() - (CHART_DAYS + 1) * DAY)
    notes = Counter(clock.day(at, agent.zone) for at in times)
    today = clock.local(clock.now(), agent.zone).date()
    days = [(today - timedelta(days=back)).isoformat() for back in reversed(range(CHART_DAYS))]
    return [{"day": day, "notes": notes[day], "tokens": tokens.get(day, 0)} for day in days]


def _last_handoff(sidecar: Sidecar, agent: Agent) -> dict[str, Any] | None:
    receipts = map(read_receipt, sidecar.home.deliveries.glob("*.json"))
    last = max((r for r in receipts if r.get("agentId") == agent.id), key=lambda r: int(r["at"]), default=None)
    if last is None:
        return None
    at = _time(sidecar, last["at"])
    return {"at": at, "session_key": last.get("sessionKey"), "chars": last.get("chars"), "via": last.get("via")}


def _time(sidecar: Sidecar, at: int | None) -> str | None:
    return clock.iso(at, sidecar.zone) if at else None
