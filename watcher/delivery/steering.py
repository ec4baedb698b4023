"""Let the owner's chat, and no other, see and change what is remembered."""

import sqlite3

from watcher.delivery.rekeying import under_stored_key
from watcher.errors import HoldoverError, recognise
from watcher.gateways.base import Ask
from watcher.ingest import horizon, off_record
from watcher.jobs import run
from watcher.ledger import journal
from watcher.recall.asker import Asker
from watcher.report import Report
from watcher.sidecar import Sidecar
from watcher.steering.chat import Chat

NOT_THE_OWNER = (
    "Only the owner can see or change what is remembered, from a direct chat in which nobody else writes. "
    "If that is you, name yourself under `owners` in holdover's config.toml."
)
NOT_HERE = "Only the owner can see or change what is remembered, and only from a direct chat."
OFF_THE_RECORD = "Nothing was added, because the user's message is off the record."
FORGETTING = "holdover is in the middle of forgetting something. Try again after its next pass."


def steer(sidecar: Sidecar, ask: Ask, command: str) -> str:
    """`command` is what the gateway's users type."""
    agent = sidecar.agent(ask.agent_id)
    if ask.is_group or sidecar.audience(agent, ask.key).kind != "direct":
        return NOT_HERE
    # First, because who has written in this chat decides whether it is the owner's alone.
    run.catch_up(sidecar, agent, Report(), horizon.current(sidecar.ledger))
    ask = under_stored_key(sidecar, ask)
    if not Asker(sidecar, agent, ask).may_steer():
        return NOT_THE_OWNER
    if ask.op == "remember" and off_record.is_going_on(sidecar.ledger, agent.id, ask.key):
        return OFF_THE_RECORD
    if journal.unfinished(sidecar.ledger, "forget"):
        return FORGETTING
    chat = Chat(sidecar, agent, command, by_agent=ask.op != "command")
    try:
        return chat.typed(ask.text) if ask.op == "command" else chat.act(ask.op, ask.text)
    except (HoldoverError, OSError, sqlite3.Error) as error:
        return chat.explain(recognise(error, sidecar.home.path, sidecar.home.ledger) or error)
