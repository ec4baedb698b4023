"""Reverse one of our changes, keeping what others wrote since."""

from processors.memory import blocks as markdown
from processors.memory import layout, notes
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import Agent
from watcher.jobs import run
from watcher.jobs.features import FEATURES
from watcher.ledger import blocks, changes
from watcher.ledger.blocks import Block
from watcher.ledger.changes import Change
from watcher.notes import audit, git_history, reconcile, whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar


def find(sidecar: Sidecar, change_id: int | None) -> Change:
    wanted = {"undone": False} if change_id is None else {"id": change_id}
    if found := changes.find(sidecar.ledger, 1, **wanted):
        is_guess = change_id is None and found[0].detail.get("is_found")
        if is_guess and changes.find(sidecar.ledger, 1, kind="decision", undone=False):
            problem = "the ledger was rebuilt, so it is not known which change came last"
            raise ConfigError(problem, "Give the change's number. `holdover log` lists them.")
        return found[0]
    problem = "there is nothing to undo" if change_id is None else f"there is no change {change_id}"
    raise ConfigError(problem, "`holdover log` lists the changes.")


def undo(sidecar: Sidecar, change: Change, report: Report) -> bool:
    """False if it was a change of notes, and none of them was there to take out."""
    ledger, agent = sidecar.ledger, sidecar.agent(change.agent)
    with ledger.lock():
        audit.audit(sidecar, agent, report)
        feature = next((feature for feature in FEATURES if feature.name == change.kind), None)
        if feature and feature.undo and (not feature.undo_moves_transcripts or run.save_all(sidecar, agent, report)):
            feature.undo(sidecar, agent, change, report)
        noted = [b for b in blocks.find(ledger, change=change.id) if b.written] if change.kind == "flush" else []
        before = _showing(agent, noted)
        if not before:
            _refuse_if_put_aside(agent, noted)
        _withdraw_blocks(sidecar, change)
        reconcile.reconcile(sidecar, agent, report)
        if not sidecar.dry_run and not is_waiting(sidecar, change):
            _name_what_stays(agent, noted, before, report)
        return bool(before) or not noted


def is_waiting(sidecar: Sidecar, change: Change) -> bool:
    """Whether a later pass has yet to change a file."""
    return bool(blocks.find(sidecar.ledger, change=change.id, state="planned"))


def _showing(agent: Agent, noted: list[Block]) -> list[str]:
    """The files that have these blocks' markers, and their own files if those have their bullets."""
    ids, own = {block.id for block in noted}, {block.placed for block in noted}
    lines = [line for block in noted for line in notes.bullets(block.written)]
    return [
        name
        for name, text in (whereabouts.texts(agent) if noted else ())
        if ids & markdown.marked_ids(text)
        or name in own
        and any(shown for _, shown in layout.recognised(text.splitlines(), lines))
    ]


def _refuse_if_put_aside(agent: Agent, noted: list[Block]) -> None:
    """They would come back although the change is marked as undone."""
    for block in noted:
        if block.id in git_history.put_aside(path := agent.workspace / block.placed):
            raise HoldoverError(
                f"these notes are not in {path} now: git has them in a stash or on another branch",
                "Nothing was undone. Bring them back, then undo again.",
            )


def _name_what_stays(agent: Agent, noted: list[Block], before: list[str], report: Report) -> None:
    after = _showing(agent, noted)
    if after and after == before:
        problem = f"the notes are still in {agent.workspace / after[0]}"
        report.fail(HoldoverError(problem, "Take them out by hand."))
        return
    report.notices += [f"{agent.workspace / name} still has a copy of these notes." for name in after]
    for block in noted:
        if before and set(notes.bullets(block.seen)) - set(notes.bullets(block.written)):
            report.notices.append(f"Lines that someone added or edited stay in {agent.workspace / block.placed}.")


def _withdraw_blocks(sidecar: Sidecar, change: Change) -> None:
    ledger = sidecar.ledger
    with ledger.transaction(durable=True):
        for block in (block for block in blocks.find(ledger, change=change.id) if block.wanted):
            audit.remember_withdrawal(ledger, block, keeps_items=True)
            blocks.revise(ledger, block, "")
        changes.mark_undone(ledger, change)
