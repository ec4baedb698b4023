"""Whose talk the one who asks may draw on."""

from collections.abc import Sequence
from functools import cached_property

from processors.turns import Turn
from watcher.gateways.base import ANYONE, Agent, Ask
from watcher.ledger import episodes, exchanges
from watcher.ledger.episodes import Episode
from watcher.memory.view import Memory
from watcher.sidecar import Sidecar


class Asker:
    """The owner, alone in a direct chat, draws on all of the owner's talk. Any other conversation draws on its own."""

    def __init__(self, sidecar: Sidecar, agent: Agent, ask: Ask) -> None:
        self._ask, self._audience = ask, sidecar.audience(agent, ask.key)
        self._conversation = Memory(sidecar, agent, ask.key)
        self._ownership = self._conversation.ownership
        self.memory = Memory(sidecar, agent) if self._is_owner_alone() else self._conversation
        self.memory.ownership = self._ownership

    def episode_ids(self) -> list[str]:
        """A group may share the key of a direct chat."""
        return self.memory.episode_ids(only_groups=self._is_group_in_direct_chat)

    def sees_all(self) -> bool:
        """Whether nothing in `memory` is hidden from them."""
        return not self._is_guest and not self._is_group_in_direct_chat

    def is_owners(self) -> bool:
        """Whether this is a direct chat in which the owner has written."""
        return self._audience.kind == "direct" and any(self._is_owner(*writer) for writer in self._writers)

    def may_steer(self) -> bool:
        """Only the owner, alone. A run in which the gateway names no writer is a machine's."""
        return self.memory.key is None and bool(self._ask.sender or self._ask.is_owner)

    def accepts(self, episode: Episode, turns: Sequence[Turn]) -> bool:
        """Where all direct chats share one key, a guest has seen only their own exchanges."""
        if not self._is_guest:
            return True
        return bool(self._ask.sender) and (turns[0].role, turns[0].sender) == ("user", self._ask.sender)

    @property
    def _is_group_in_direct_chat(self) -> bool:
        return self._ask.is_group and self._audience.kind != "group"

    @cached_property
    def _writers(self) -> list[tuple[str, bool | None]]:
        return exchanges.senders(self._ownership.sidecar.ledger, self._ask.agent_id, self._ask.key)

    @cached_property
    def _is_guest(self) -> bool:
        is_shared = self._audience.kind == "direct" and not self._audience.peer and not self._ask.is_group
        return is_shared and not self._is_owner(self._ask.sender, self._ask.is_owner)

    def _is_owner_alone(self) -> bool:
        ask, ownership = self._ask, self._ownership
        if self._audience.kind != "direct" or ask.is_group:
            return False
        if episodes.has_been_group(ownership.sidecar.ledger, ask.agent_id, ask.key):
            return False
        if ask.sender in ownership.agent.access.consoles and not ownership.names_owner(ask.key):
            return False  # the owner has stepped into someone else's chat
        if not ask.sender and ask.is_owner is None and not self._audience.peer:
            # Nobody says who is writing, so it could be the first message of anybody who is let in.
            admitted = set[str]().union(*ownership.agent.access.allowlists)
            if ANYONE in admitted or admitted - ownership.owners:
                return False
        return all(self._is_owner(*writer) for writer in [(ask.sender, ask.is_owner), *self._writers])

    def _is_owner(self, sender: str, is_owner: bool | None) -> bool:
        return self._ownership.is_owner_in(Turn("", "user", 0, "", sender, "", is_owner), self._ask.key)
