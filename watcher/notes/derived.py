"""The optional memory layers: blocks that are derived from the owner's items, again whenever those change."""

from collections.abc import Iterator, Sequence

from processors.inert import inert_line
from processors.items import wording
from processors.memory import blocks as markdown
from processors.turns import DAY, Item, short_hash
from watcher import clock, files, shared_files
from watcher.encoding import decode
from watcher.gateways.base import LONG_TERM_FILE, Agent
from watcher.ingest.erasures import Forget
from watcher.ledger import Ledger, blocks, changes, items
from watcher.ledger.blocks import Block
from watcher.memory import links
from watcher.memory.ownership import Ownership
from watcher.memory.view import Memory
from watcher.notes import reconcile
from watcher.report import Report
from watcher.sidecar import Sidecar

PROGRESS_DAYS = 90


def after_flush(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    ledger, wanted = sidecar.ledger, sidecar.settings(agent).memory
    if not any(wanted) or Ownership(sidecar, agent).agent_refusal:
        if ledger.get(f"layers:{agent.id}"):
            # Switching the layers off and on again is how undone blocks come back.
            blocks.drop_removed_derived(ledger, agent.id)
            ledger.put(f"layers:{agent.id}", "")
        return
    with ledger.lock():
        if ledger.get(f"layers:{agent.id}") == _inputs(sidecar, agent):
            return
        with ledger.transaction(durable=True):
            if wanted.long_term:
                _plan_long_term(sidecar, agent, report)
            if wanted.progress:
                _plan_progress(sidecar, agent)
        reconcile.reconcile(sidecar, agent, report)
        ledger.put(f"layers:{agent.id}", _inputs(sidecar, agent))


def erase(sidecar: Sidecar, forgets: Sequence[Forget], report: Report) -> None:
    """Take out each line whose item is gone, whether or not the layer is still switched on."""
    ledger = sidecar.ledger
    for block in (block for block in blocks.derived(ledger) if block.state != "removed"):
        # Its agent may have left the gateway's config.
        memory = Memory(sidecar, sidecar.agents[0]._replace(id=block.agent))
        texts = [item.text for said in _work_by_episode(memory, 0) for item in said]
        alive = {inert_line(shown) for text in texts for shown in (text, wording.without_said_after(text))}
        heading, *lines = block.wanted.split("\n")
        kept = [line for line in lines if line.startswith("#") or line.partition(": ")[2] in alive]
        has_lost_its_task = block.name != LONG_TERM_FILE and heading.removeprefix("## ") not in alive
        if has_lost_its_task or kept != lines:
            is_empty = has_lost_its_task or all(line.startswith("#") for line in kept)
            blocks.revise(ledger, block._replace(urgent=True), "" if is_empty else "\n".join([heading, *kept]))
    for agent in sidecar.agents:
        reconcile.reconcile(sidecar, agent, report)
    # A progress file is named after words of its task.
    blocks.drop_unused_progress_files(ledger)


def why_no_long_term(sidecar: Sidecar, agent: Agent) -> str:
    from processors.derived.long_term import MOST_LINES

    if not sidecar.settings(agent).memory.long_term:
        return ""
    if why := sidecar.gateway.objection(agent, agent.workspace / LONG_TERM_FILE, 0):
        way_out = 'From OpenClaw 2026.9.6 on, `[flush] via = "agent"` has the agent keep it itself.'
        return f"{LONG_TERM_FILE} is left alone: {why}. {way_out}"
    if len(_other_lines(agent, LONG_TERM_FILE)) > MOST_LINES - 5:
        return f"{LONG_TERM_FILE} has no room under {MOST_LINES + 1} lines. Shorten it."
    return ""


def _plan_long_term(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    from processors.derived import long_term

    if why := why_no_long_term(sidecar, agent):
        report.notices.append(why)
    if not sidecar.gateway.objection(agent, agent.workspace / LONG_TERM_FILE, 0):
        owners = [stored.item for stored in Memory(sidecar, agent).noted()]
        known = links.load(sidecar, agent, None)
        body = long_term.render(owners, _other_lines(agent, LONG_TERM_FILE), clock.now(), agent.zone, known)
        _plan(
            sidecar.ledger, agent, _known(sidecar.ledger, agent, ["k=long-term"]), LONG_TERM_FILE, "k=long-term", body
        )


def _plan_progress(sidecar: Sidecar, agent: Agent) -> None:
    from processors.derived import progress

    ledger = sidecar.ledger
    by_episode = _work_by_episode(Memory(sidecar, agent), clock.now() - PROGRESS_DAYS * DAY)
    works = progress.find(by_episode)
    settled = progress.settled_among(by_episode, agent.zone) if works else set()
    for work in works:
        tags = [f"k=progress r={request.turn}" for request in work.requests]
        known = _known(ledger, agent, tags)
        name = known.name if known else next(_free_names(ledger, agent, progress.file_stem(work)))
        body = progress.render(work, settled, len(_other_lines(agent, name)), agent.zone)
        _plan(ledger, agent, known, name, tags[-1], body)


def _work_by_episode(memory: Memory, since: int) -> list[list[Item]]:
    """A digest lists an episode's files together, so they are taken from the tool calls, one by one."""
    from processors.digest.extractive.tools import changed_files

    found: dict[str, list[Item]] = {}
    for stored in memory.noted(since):
        if stored.item.kind != "file":
            found.setdefault(stored.episode, []).append(stored.item)
    for episode_id, said in found.items():
        said += [item for call in memory.noted_changes(episode_id) for item in changed_files([call])]
    return list(found.values())


def _free_names(ledger: Ledger, agent: Agent, stem: str) -> Iterator[str]:
    taken = {block.name for block in blocks.derived(ledger, agent=agent.id) if block.tags.startswith("k=progress")}
    names = (f"memory/{stem}{f'-{n}' if n > 1 else ''}-progress.md" for n in range(1, len(taken) + 2))
    return (name for name in names if name not in taken)


def _known(ledger: Ledger, agent: Agent, tags: Sequence[str]) -> Block | None:
    found = [block for block in blocks.derived(ledger, agent=agent.id) if block.tags in tags]
    return max(found, key=lambda block: (block.state in ("planned", "written"), block.change), default=None)


def _plan(ledger: Ledger, agent: Agent, known: Block | None, name: str, tags: str, body: str) -> None:
    if known and (known.wanted == body or changes.find(ledger, id=known.change, undone=True)):
        return
    if known and known.state in ("planned", "written"):
        blocks.revise(ledger, known._replace(tags=tags), body)
    elif body:
        summary = f"durable facts in {name}" if name == LONG_TERM_FILE else "a progress file"
        change = changes.add(ledger, agent.id, "layer", summary)
        blocks.save(
            ledger, Block(short_hash(name, change, clock.now())[:12], change, agent.id, name, tags, wanted=body)
        )


def _other_lines(agent: Agent, name: str) -> list[str]:
    data = shared_files.read(agent.workspace / name)
    for found in reversed(markdown.find_all(data)):
        data = data[: found.start].removesuffix(markdown.newline_of(data)) + data[found.end :]
    return decode(data).splitlines()


def _inputs(sidecar: Sidecar, agent: Agent) -> str:
    path = agent.workspace / LONG_TERM_FILE
    contents = items.signature(sidecar.ledger), clock.day(clock.now(), agent.zone)  # what is over leaves
    return short_hash(contents, sidecar.settings(agent).memory, files.stamp(path.stat()) if path.exists() else "")
