"""Hold to the forgets those blocks that the ledger does not know, such as one archived before a ledger was lost."""

from functools import partial

from processors.memory import blocks as markdown
from watcher import shared_files
from watcher.encoding import is_wide
from watcher.gateways.base import Agent
from watcher.ingest import erasures
from watcher.ledger import Ledger, blocks
from watcher.notes import rebuild, whereabouts
from watcher.report import Report
from watcher.sidecar import Sidecar


def erase(sidecar: Sidecar, agent: Agent, report: Report) -> None:
    edit = partial(_unforgotten, sidecar.ledger, agent)
    for name, text in whereabouts.texts(agent):
        path, data = agent.workspace / name, text.encode()
        if edit(data) == data:
            continue
        with report.attempt("write", path):
            is_safe = name.startswith("memory/") or not sidecar.gateway.objection(agent, path, 0)
            if is_safe and not is_wide(shared_files.read(path)):
                shared_files.splice(path, edit)


def _unforgotten(ledger: Ledger, agent: Agent, data: bytes) -> bytes:
    for found in reversed(list(markdown.find_all(data))):
        if blocks.get(ledger, found.id):
            continue
        body = erasures.unforgotten(ledger, rebuild.block_of(agent, found), found.body)
        if body == found.body:
            continue
        newline, marks = markdown.newline_of(data), markdown.conflict_marks(found.body)
        if body:
            left = markdown.render(found.id, found.tags, body, newline)
        else:
            left = markdown.encode(marks, newline) if marks else b""
        data = data[: found.start] + left + data[found.end :]
    return data
