"""Whose talk a turn is, and so whether it may reach the notes."""

import os
from collections.abc import Sequence
from pathlib import Path

from processors.turns import Turn, short_hash
from watcher.gateways.base import Agent
from watcher.ledger.episodes import Episode
from watcher.memory.people import UNNAMED, People
from watcher.sidecar import Sidecar, matches

NOT_THE_OWNER = "not known to be the owner's talk (list the owner under `owners`; `holdover show` names the senders)"


class Ownership:
    def __init__(self, sidecar: Sidecar, agent: Agent) -> None:
        self.sidecar, self.agent = sidecar, agent
        self.settings = sidecar.settings(agent)
        self.people = People(sidecar, agent)
        self.owners = self.people.owners
        self.agent_refusal = self._why_agent_has_no_notes()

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
        prompt = next((turn for turn in reversed(before) if turn.role == "user"), None)
        is_owners = self.is_owner(prompt, episode) if prompt else self.is_owners_key(episode)
        owners: list[Turn] = []
        others: list[Turn] = []
        for turn in turns:
            if turn.role == "user":
                is_owners = self.is_owner(turn, episode)
            (owners if is_owners else others).append(turn)
        return owners, others

    def is_owner(self, turn: Turn, episode: Episode) -> bool:
        return self.is_owner_in(turn, episode.key)

    def is_owner_in(self, turn: Turn, key: str) -> bool:
        audience = self.sidecar.audience(self.agent, key)
        if audience.kind == "api":  # the gateway trusts whoever holds its token, and an app holds it for all its users
            return self.names_owner(key)
        if turn.is_owner and not self.people.is_one_of_many(turn.sender, audience.peer):
            return True
        if turn.sender:
            return turn.sender in self.owners
        return self.names_owner(key) if audience.peer else turn.is_owner is None or UNNAMED in self.owners

    def is_owners_key(self, episode: Episode) -> bool:
        """Whether the session key names the owner, or nobody."""
        return self.names_owner(episode.key)

    def names_owner(self, key: str) -> bool:
        peer = self.sidecar.audience(self.agent, key).peer
        return not peer or not self.owners.isdisjoint({peer, *self.people.behind(peer)})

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
