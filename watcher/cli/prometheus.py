"""`status` in the format of Prometheus's textfile collector."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

Samples = list[tuple[Mapping[str, str], float]]


def lines(facts: dict[str, Any]) -> Iterator[str]:
    for name, meaning, samples in _gauges(facts):
        yield f"# HELP holdover_{name} {meaning}"
        yield f"# TYPE holdover_{name} gauge"
        for labels, value in samples:
            pairs = {"state_dir": facts["state_dir"], **labels}.items()
            listed = ",".join(f'{label}="{_escaped(text)}"' for label, text in pairs)
            yield f"holdover_{name}{{{listed}}} {int(value)}"


def _gauges(facts: dict[str, Any]) -> list[tuple[str, str, Samples]]:
    agents = [({"agent": agent["id"]}, agent) for agent in facts["agents"]]
    handoffs = [(labels, agent["last_handoff"] or {}) for labels, agent in agents]
    states = ("saved", "pending", "skipped", "failed")
    return [
        ("healthy", "1 if `status --check` passes.", [({}, facts["healthy"])]),
        ("daemon_running", "1 if the daemon runs.", [({}, facts["daemon_running"])]),
        ("hook_installed", "1 if the hook is installed.", [({}, facts["hook_installed"])]),
        ("paused", "1 during a pause.", [({}, facts["paused"])]),
        ("last_pass_timestamp_seconds", "When the last pass ended.", [({}, _seconds(facts["last_pass_at"]))]),
        ("episodes", "Episodes by state.", [({**k, "state": s}, agent[s]) for k, agent in agents for s in states]),
        ("lost_lines", "Transcript lines that could not be read.", [(k, a["lost_lines"]) for k, a in agents]),
        ("tokens_today", "Model tokens spent today.", [(k, a["days"][-1]["tokens"]) for k, a in agents]),
        ("last_flush_timestamp_seconds", "The last flush.", [(k, _seconds(a["last_flush_at"])) for k, a in agents]),
        ("last_handoff_timestamp_seconds", "The last delivery.", [(k, _seconds(h.get("at"))) for k, h in handoffs]),
        ("last_handoff_characters", "The size of the last handoff.", [(k, h.get("chars") or 0) for k, h in handoffs]),
    ]


def _seconds(at: str | None) -> float:
    return datetime.fromisoformat(at).timestamp() if at else 0


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
