"""Whether memory is being saved, judged from the transcripts and not from our own last word."""

from processors.turns import HOUR, MINUTE
from watcher import clock
from watcher.gateways.base import Agent
from watcher.health import left_out
from watcher.ingest import horizon, redating
from watcher.jobs import unfinished
from watcher.ledger import episodes, transcripts
from watcher.memory.ownership import Ownership
from watcher.sidecar import Sidecar

# Enough for an hourly cron job.
GRACE = 2 * HOUR
KEEP_RUNNING = "Run `holdover run`. To keep it running, `holdover install` sets up the service."

Problem = tuple[str, str]  # (what is wrong, the fix)


def problems(sidecar: Sidecar) -> list[Problem]:
    doubts = [missing for missing in left_out.of_all_agents(sidecar) if missing.is_in_doubt]
    return saving_problems(sidecar) + [(missing.problem, missing.fix(sidecar.home.config)) for missing in doubts]


def saving_problems(sidecar: Sidecar) -> list[Problem]:
    found = unfinished.problems(sidecar.home)
    if (last_pass := sidecar.ledger.get("last_pass_at") or 0) > clock.now() + HOUR:
        problem = f"the last pass is dated {clock.minute(last_pass, sidecar.zone)}, which is in the future"
        found.append((problem, "Check the clock, then run `holdover run`."))
    return found + [problem for agent in sidecar.agents for problem in _of_agent(sidecar, agent)]


def _of_agent(sidecar: Sidecar, agent: Agent) -> list[Problem]:
    found = redating.problems(sidecar.ledger, agent)
    ownership = Ownership(sidecar, agent)
    if _is_overdue(sidecar, agent):
        found.append((f"agent {agent.id} has talk that should have been saved hours ago", KEEP_RUNNING))
    if ownership.settings.flush.via == "off":
        return found
    if ownership.agent_refusal:
        found.append((f"agent {agent.id} gets no notes: {ownership.agent_refusal}", "Make the workspace writable."))
    return found


def _is_overdue(sidecar: Sidecar, agent: Agent) -> bool:
    ledger = sidecar.ledger
    since = horizon.current(ledger)
    until = clock.now() - GRACE - sidecar.settings(agent).flush.quiet_minutes * MINUTE
    waiting = (e for e in episodes.find(ledger, agent=agent.id, state="pending") if since <= e.last_turn_at <= until)
    if not all(horizon.has_only_older_work(ledger, episode.id, since) for episode in waiting):
        return True
    if (ledger.get("last_pass_at") or 0) > until:
        return False
    known = transcripts.stamps(ledger, agent.id)
    sources = (source for source in sidecar.gateway.sources(agent) if not isinstance(source, Exception))
    return any(since <= s.changed_at <= until and known.get(s.name) != s.stamp for s in sources)
