"""Check each link between a conversation and tomorrow's memory of it."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from processors.turns import DAY, MINUTE
from watcher import clock, service
from watcher.errors import HoldoverError, explain
from watcher.gateways.base import Agent, Source
from watcher.health import left_out, meaning, recall, saving, status
from watcher.ingest.erasures import paused_until
from watcher.jobs import edition, mend
from watcher.ledger import episodes
from watcher.models import health as model_health
from watcher.models import vocabulary
from watcher.report import Report
from watcher.settings import MODEL_ROUTES
from watcher.sidecar import Sidecar

LITTLE_ROOM = 4000
# A turn's message may be stored long after its hook ran.
HOOK_LEAD = 30 * MINUTE


class Finding(NamedTuple):
    check: str
    level: str  # ok, warning or problem
    text: str
    fix: str = ""


Findings = Iterator[tuple[str, str, str]]


def examine(sidecar: Sidecar) -> list[Finding]:
    checks: dict[str, Callable[[Sidecar], Findings]] = {
        "config": _config,
        "gateway": _gateway,
        "permissions": _permissions,
        "ledger": _ledger,
        "store": _store,
        "owner": _owner,
        "notes": _notes,
        "hook": _hook,
        "recall": recall.findings,
        "meaning": meaning.findings,
        "daemon": _daemon,
        "model": _model,
        "tokenizer": _tokenizer,
    }
    found: list[Finding] = []
    for name, check in checks.items():
        try:
            found += [Finding(name, *finding) for finding in check(sidecar)]
        except (HoldoverError, OSError) as error:
            problem = explain(error, "use", error.filename) if isinstance(error, OSError) else error
            found.append(Finding(name, "problem", problem.problem, problem.next_step))
        except sqlite3.Error as error:
            found.append(Finding(name, "problem", f"{sidecar.home.ledger}: {error}", "`holdover run` rebuilds it."))
        if name in ("config", "ledger") and found[-1].level == "problem":
            break  # every later check would say the same
    return found


def _config(sidecar: Sidecar) -> Findings:
    known = [agent.id for agent in sidecar.agents]
    for stray in sidecar.config.agents.keys() - set(known):
        yield "warning", f"[agents.{stray}] in {sidecar.home.config} names no agent", f"Use one of: {', '.join(known)}."
    yield "ok", str(sidecar.home.config) if sidecar.home.config.exists() else "the defaults", ""


def _gateway(sidecar: Sidecar) -> Findings:
    release, is_tested = sidecar.gateway.release(sidecar.config.defaults.gateway_command)
    if is_tested:
        yield "ok", f"{release} at {sidecar.gateway.state_dir}", ""
    else:
        yield "warning", f"holdover has not been tested with {release}", "Check `holdover status` after the next reset."


def _permissions(sidecar: Sidecar) -> Findings:
    home, owner = sidecar.home.path, sidecar.gateway.state_dir.stat().st_uid
    if owner != os.geteuid():
        yield "problem", f"{sidecar.gateway.state_dir} belongs to user {owner}", "Run holdover as that user."
    elif not os.access(home if home.exists() else home.parent, os.W_OK):
        yield "problem", f"{home} cannot be written", "Make it writable."
    elif home.exists() and home.stat().st_mode & 0o077:
        yield "problem", f"{home} is open to other users", "Set its mode to 700."
    else:
        yield "ok", "our folder is private and writable", ""
    for agent in sidecar.agents:
        if not agent.workspace.is_dir() and not agent.workspace.is_relative_to(sidecar.gateway.state_dir):
            fix = f"If it has another path here, set `workspace` under [agents.{agent.id}] in config.toml."
            yield "problem", f"the workspace {agent.workspace} does not exist", fix
        elif agent.notes.is_symlink() and not agent.notes.exists():
            yield "problem", f"{agent.notes} is a link that leads nowhere", "Bring its target back, or remove the link."


def _ledger(sidecar: Sidecar) -> Findings:
    if (verdict := sidecar.ledger.check()) != "ok":
        fix = "Stop the service, move the file away, and run `holdover run`, which rebuilds it."
        yield "problem", f"{sidecar.home.ledger} is damaged: {' '.join(verdict.split())}", fix
    else:
        yield "ok", f"sound; episodes: {episodes.count(sidecar.ledger):,}", ""


def _store(sidecar: Sidecar) -> Findings:
    """Reads the last week into the throwaway ledger, so that the hook can be judged against real turns."""
    for agent in sidecar.agents:
        report = Report()
        edition.ingest(sidecar, agent, report, clock.now() - 7 * DAY)
        with report.attempt("read the session index of", agent.id):
            sidecar.gateway.index(agent, {})
        for error in report.errors:
            problem, _, fix = error.partition("\n")
            yield "problem", problem, fix
        if not report.errors:
            readable = sum(isinstance(source, Source) for source in sidecar.gateway.sources(agent))
            yield "ok", f"transcripts of agent {agent.id}: {readable:,}", ""


def _owner(sidecar: Sidecar) -> Findings:
    found = left_out.of_all_agents(sidecar)
    for missing in found:
        yield "problem" if missing.is_in_doubt else "warning", missing.problem, missing.fix(sidecar.home.config)
    if not found:
        yield "ok", "no direct message is left out as someone else's", ""


def _notes(sidecar: Sidecar) -> Findings:
    found = [mend.find(sidecar, agent) for agent in sidecar.agents]
    for faults in found:
        for path, lines in faults.secrets.items():
            yield "problem", f"{path} holds a secret, in {_lines(lines)}", "Run `holdover mend`."
        for path, lines in faults.foreign_secrets.items():
            fix = "It is not in a block that holdover keeps, so edit the file yourself."
            yield "warning", f"{path} seems to hold a secret, in {_lines(lines)}", fix
        for path, noted in faults.misattributed.items():
            fix = "Run `holdover mend`, which shows them and asks before it takes them out."
            yield "problem", f"notes in {path} that are not known to be the owner's words: {len(noted):,}", fix
    if not any(map(any, found)):
        yield "ok", "found no secret, and no note that the owner did not say", ""


def _lines(numbers: list[int]) -> str:
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _hook(sidecar: Sidecar) -> Findings:
    if all(agent.keeps_own_memory for agent in sidecar.agents):
        return
    state, call = sidecar.gateway.hook.state(), status.read_receipt(sidecar.home.last_call)
    if not state.installed:
        yield "problem", "not installed, so a session's first turn gets no handoff", "Run `holdover install`."
        return
    yield from (("problem", *problem) for problem in state.problems)
    restart = "Restart the gateway, send it a message, and run `holdover doctor` again."
    if not call:
        yield "warning", "installed, but the gateway has not called it yet", restart
        return
    when = clock.minute(call["at"], sidecar.zone)
    if any(_last_turn(sidecar, agent) > call["at"] + HOOK_LEAD for agent in sidecar.agents):
        yield "problem", f"last called at {when}, though there have been turns since", restart
    elif call.get("via") in ("file", "none"):
        yield "problem", f"at {when} it reached neither the daemon nor the command", "Run `holdover install` again."
    elif isinstance(room := call.get("room"), int) and room < LITTLE_ROOM:
        fix = "Shorten the workspace's boot files, or raise agents.defaults.bootstrapTotalMaxChars."
        yield "warning", f"the gateway has room for only {room:,} characters of handoff", fix
    else:
        yield "ok", f"last called at {when}" + (f", with room for {room:,} characters" if room else ""), ""


def _last_turn(sidecar: Sidecar, agent: Agent) -> int:
    return episodes.latest(sidecar.ledger, agent.id, "last_human_at")


def _daemon(sidecar: Sidecar) -> Findings:
    problems = service.problems(sidecar.gateway.state_dir) + saving.saving_problems(sidecar)
    yield from (("problem", *problem) for problem in problems)
    if paused_until(sidecar.ledger):
        yield "warning", "paused: what is said now will not be remembered", "`holdover resume` ends the pause."
    last_pass = sidecar.ledger.get("last_pass_at") or 0
    if sidecar.home.daemon_is_running():
        if sidecar.home.daemon_lock.stat().st_mtime < Path(__file__).stat().st_mtime:
            yield "warning", "it was started before this holdover was installed", "Restart `holdover watch`."
        else:
            yield "ok", "running", ""
    elif clock.now() - last_pass < saving.GRACE:
        yield "ok", f"not running, but there was a pass at {clock.minute(last_pass, sidecar.zone)}", ""
    elif not problems:
        yield "problem", "not running, and there has been no pass lately", saving.KEEP_RUNNING


def _model(sidecar: Sidecar) -> Findings:
    for agent in sidecar.agents:
        via, problems = sidecar.settings(agent).flush.via, model_health.problems(sidecar, agent)
        yield from (("problem", f"agent {agent.id}: {problem}", fix) for problem, fix in problems)
        if not problems:
            yield "ok", f"agent {agent.id} uses {f'the {via} route' if via in MODEL_ROUTES else 'none'}", ""


def _tokenizer(sidecar: Sidecar) -> Findings:
    if not any(sidecar.settings(agent).flush.via in MODEL_ROUTES for agent in sidecar.agents):
        yield "ok", "not needed without a model", ""
    elif vocabulary.is_present(sidecar.home):
        yield "ok", "o200k", ""
    else:
        yield "warning", "its vocabulary is missing, so tokens are estimated", "Run `holdover install` while online."
