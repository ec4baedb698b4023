"""Whose talk a turn is, and so whether it may reach the notes."""

import os
from collections.abc import Sequence
from pathlib import Path

from processors.turns import Turn, short_hash
from watcher.gateways.base import Agent
from watcher.ledger.episodes import Episode
from watcher.sidecar import Sidecar, matches

NOT_THE_OWNER = "not known to be the owner's talk (list the owner under `owners`; `holdover show` names the senders)"
UNNAMED = "unnamed"  # a sender whom the gateway neither names nor calls the owner


class Ownership:
    def __init__(self, sidecar: Sidecar, agent: Agent) -> None:
        self.sidecar, self.agent = sidecar, agent
        self.settings = sidecar.settings(agent)
        self.senders: set[str] = set()  # everyone seen in direct chats; "" stands for the unnamed
        self.owners = {*agent.owners, *self.settings.owners}
        self.agent_refusal = self._why_agent_has_no_notes()
        self._learn_senders()

    @property
    def policy(self) -> str:
        """Differs whenever talk that was kept from the notes might now be let in."""
        return short_hash(self.agent_refusal, *sorted(self.owners), "", *self.settings.flush.include)

    def why_not_remembered(self, episode: Episode) -> str:
        """Why the episode gets neither notes nor a handoff; empty if it gets either."""
        kind = self.sidecar.audience(self.agent, episode.key).kind
        if episode.deleted:
            return "deleted in the gateway"
        if kind == "excluded":
            return "excluded"
        if kind == "automated" or episode.is_our_own or (episode.automated_sign and not episode.last_human_at):
            return "automated run"
        return ""

    def why_no_notes(self, episode: Episode) -> str:
        if self.agent_refusal:
            return self.agent_refusal
        is_group = episode.group_sign or self.sidecar.audience(self.agent, episode.key).kind == "group"
        return "group chat (list it under `flush.include`)" if is_group and not self.is_listed(episode) else ""

    def is_listed(self, episode: Episode) -> bool:
        return bool(episode.key) and matches(episode.key, self.settings.flush.include)

    def split(self, episode: Episode, turns: Sequence[Turn], before: Sequence[Turn]) -> tuple[list[Turn], list[Turn]]:
        """The owner's turns and other people's. A reply or tool call goes with the message that it answers."""
        peer = self.sidecar.audience(self.agent, episode.key).peer
        prompt = next((turn for turn in reversed(before) if turn.role == "user"), None)
        is_owners = self.is_owner(prompt, peer) if prompt else not peer or peer in self.owners
        owners: list[Turn] = []
        others: list[Turn] = []
        for turn in turns:
            if turn.role == "user":
                is_owners = self.is_owner(turn, peer)
            (owners if is_owners else others).append(turn)
        return owners, others

    def is_owner(self, turn: Turn, peer: str = "") -> bool:
        if turn.is_owner:
            return True
        sender = turn.sender or peer
        return sender in self.owners if sender else turn.is_owner is None or UNNAMED in self.owners

    def _learn_senders(self) -> None:
        is_configured = bool(self.owners)
        # People write `telegram:42` as the gateway's config does; a turn may say only `42`.
        self.owners |= {owner.partition(":")[2] for owner in self.owners if ":" in owner}
        rows = self.sidecar.ledger.rows(
            """SELECT DISTINCT key, sender, is_owner FROM senders JOIN episodes ON episodes.id = episode
               WHERE agent = ? AND NOT group_sign""",
            self.agent.id,
        )
        for key, sender, is_owner in rows:
            audience = self.sidecar.audience(self.agent, key)
            if audience.kind in ("direct", "unknown"):
                self.senders.add(sender or audience.peer)
                if is_owner == 1 and sender:
                    self.owners.add(sender)
        if len(self.senders) == 1 and not is_configured:
            self.owners |= self.senders - {""}

    def _why_agent_has_no_notes(self) -> str:
        if self.settings.flush.via == "off":
            return 'notes are off (flush.via = "off")'
        if self.agent.read_only:
            return f"read-only workspace ({self.agent.read_only})"
        folder = self.agent.notes if os.path.isdir(self.agent.notes) else self.agent.workspace  # noqa: PTH112
        return f"read-only workspace ({folder})" if _is_read_only(folder) else ""


def _is_read_only(folder: Path) -> bool:
    try:
        return not folder.stat().st_mode & 0o222 or not os.access(folder, os.W_OK)
    except OSError:
        return False  # the write reports what is wrong
