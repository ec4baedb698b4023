"""Who writes to an agent directly, and which of them is its owner."""

from collections.abc import Iterable, Set

from processors.turns import UNSURE_SENDER
from watcher.gateways.base import ANYONE, Agent
from watcher.ledger import senders
from watcher.sidecar import Sidecar

UNNAMED = "unnamed"  # a sender whom the gateway neither names nor calls the owner
TERMINAL = "terminal"  # under `owners`: the owner writes on no channel


class People:
    """Nothing that a sender can type counts here: only the configs, the pairings and the senders' ids."""

    def __init__(self, sidecar: Sidecar, agent: Agent) -> None:
        self._access = agent.access
        self.seen: set[str] = set()  # on a channel, in direct chats
        self.vouched: set[str] = set()  # the gateway called them the owner; "" if it did not name them
        shared = [ids for ids in self._access.allowlists if not self._only_person(ids - {ANYONE})]
        # With no owners of its own, OpenClaw 2026.7.35 calls everyone on an allowlist the owner.
        self._crowd = set[str]().union(*(() if agent.owners else shared))
        self._learn(sidecar, agent)
        listed = set(sidecar.settings(agent).owners)
        # People write `telegram:42` as the gateway's config does; a turn may say only `42`.
        listed |= {owner.partition(":")[2] for owner in listed if ":" in owner}
        self.named = self.with_links((listed - {TERMINAL, UNSURE_SENDER}) | agent.owners)
        admitted = set[str]().union(*self._access.allowlists)
        known = self.named | self.with_links(self.vouched - {""})
        may_guess = not known and not listed
        self.certain = self._only_person(admitted - {ANYONE}) if may_guess else known
        self.owners = self.certain or (self._only_writer(admitted) if may_guess else set())

    def with_links(self, ids: Iterable[str]) -> set[str]:
        """These ids, and the same people's ids on other channels."""
        found = set(ids)
        return found.union(*(linked for _, linked in self._access.links if linked & found))

    def behind(self, peer: str) -> set[str]:
        """The ids of the person whom a session key names, by an id or by the name of a link."""
        return self.with_links(dict(self._access.links).get(peer) or {peer})

    def is_one_of_many(self, sender: str, peer: str) -> bool:
        """Whether it means nothing that the gateway calls this sender the owner."""
        return not self._crowd.isdisjoint({sender} if sender else self.behind(peer))

    def _learn(self, sidecar: Sidecar, agent: Agent) -> None:
        rows = senders.outside_groups(sidecar.ledger, agent.id, but=UNSURE_SENDER)
        for key, sender, is_owner in rows:
            audience = sidecar.audience(agent, key)
            if audience.kind not in ("direct", "unknown") or (is_owner == 1 and sender in self._access.consoles):
                continue
            if is_owner == 1 and not self.is_one_of_many(sender, audience.peer):
                self.vouched.add(sender)
            if sender or audience.peer:
                self.seen |= {sender} if sender else self.behind(audience.peer)
            elif is_owner == 0:
                self.seen.add(UNNAMED)

    def _only_person(self, ids: Set[str]) -> set[str]:
        person = self.with_links([min(ids)]) if ids else set()
        return person if ids <= person else set()

    def _only_writer(self, admitted: set[str]) -> set[str]:
        """Where several people may write on one channel, the first to do so could be any of them."""
        if ANYONE in admitted or UNNAMED in self.seen:
            return set()
        if not all(self._only_person(ids) for ids in self._access.allowlists):
            return set()
        person = self._only_person(self.seen)
        return person if not admitted or person & admitted else set()
