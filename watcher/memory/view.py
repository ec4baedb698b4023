"""One view of an agent's memory. It alone says whose episodes, turns and items a reader may see."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, dropwhile
from typing import NamedTuple

from processors.digest.privacy import withheld_turns
from processors.items.lifecycle import fates
from processors.turns import RETRACTS, Item, Summary, Turn, short_hash
from watcher.gateways.base import Agent
from watcher.ledger import decisions, episodes, exchanges, items, summaries, turns
from watcher.ledger.episodes import Episode
from watcher.ledger.items import Stored
from watcher.memory.batch import BATCH_TURNS, display_name, extract_others, extract_owners, gather
from watcher.memory.identity import identified
from watcher.memory.ownership import Ownership
from watcher.sidecar import Sidecar


class Talk(NamedTuple):
    memory: "Memory"
    episode: Episode
    signature: str  # differs whenever `said` may

    def said(self) -> list[Turn]:
        return self.memory.said(self.episode)


class Memory:
    """It takes no lock and writes nothing. Make a new one for each request: it keeps what it learns of the owner.

    With no `key`, the audience is the owner, who sees their own talk in every conversation.
    With one, it is that conversation, which sees all that was said in it and nothing else.
    """

    def __init__(self, sidecar: Sidecar, agent: Agent, key: str | None = None) -> None:
        self.sidecar, self.agent, self.key = sidecar, agent, key

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.sidecar, self.agent)

    def episodes(self, among: Sequence[Episode] | None = None) -> list[Episode]:
        """Oldest first. It reads no turn. One of the owner's may hold other people's turns too: see `said`.

        `among` are all of the agent's, for a caller that has read them already.
        """
        ledger = self.sidecar.ledger
        if self.key is None:
            return list(filter(self._is_open_to_owner, among or episodes.of_agent(ledger, self.agent.id)))
        if not is_served(self.sidecar, self.agent, self.key):
            return []
        own = [episode for episode in among or episodes.of_key(ledger, self.agent.id, self.key) if not episode.deleted]
        return episodes.in_order_of_use([episode for episode in own if episode.key == self.key])

    def episode_ids(self, only_groups: bool = False) -> list[str]:
        """Of the `episodes` that have talk, in no order. It is much quicker than they are."""
        alike = episodes.alike_with_talk(self.sidecar.ledger, self.agent.id)
        shown = (ids for one, ids in alike if self.episodes([one]) and (one.group_sign or not only_groups))
        return list(chain.from_iterable(shown))

    def episode(self, episode_id: str) -> Episode | None:
        """None unless it is among the `episodes`."""
        found = episodes.get(self.sidecar.ledger, episode_id)
        return found if found and found.agent == self.agent.id and self.episodes([found]) else None

    def said(self, episode: Episode) -> list[Turn]:
        """The messages and replies that the audience may see in one of its episodes, oldest first."""
        return self.shown(episode, turns.messages(self.sidecar.ledger, episode.id))

    def last_said(self, episode: Episode, limit: int) -> list[Turn]:
        return self.shown(episode, turns.last_messages(self.sidecar.ledger, episode.id, limit))

    def talks(self) -> dict[str, Talk]:
        """By episode id, for those who keep a copy in step. The signatures cost a scan of the agent's turns."""
        signatures = turns.signatures(self.sidecar.ledger, self.agent.id)
        owners = short_hash(*sorted(self.ownership.owners))
        return {
            episode.id: Talk(self, episode, short_hash(signatures[episode.id], owners, episode.key))
            for episode in self.episodes()
            if episode.id in signatures and not self.ownership.why_not_remembered(episode)
        }

    def summaries(self, episode: Episode) -> list[Summary]:
        """A compaction summary mixes everybody's words, so only its own conversation sees it."""
        return [] if self.key is None else summaries.active(self.sidecar.ledger, episode.id)

    def items(self, among: Sequence[Episode] | None = None) -> list[Item]:
        """Whatever their state, with those of the newest unsaved turns. A backlog beyond these waits for the pass."""
        among = self.episodes() if among is None else among
        if self.key is None:
            return [item for episode in among for item in self._owners_items(episode)]
        unsaved, withheld = self._digest_unsaved(among)
        stored = items.of_episodes(self.sidecar.ledger, (episode.id for episode in among))
        return [item for item in stored if item.turn not in withheld] + unsaved

    def added(self) -> list[Item]:
        """What `remember` added. It is the owner's, so a conversation sees it only if nobody else writes there."""
        found = items.of_episodes(self.sidecar.ledger, [items.added_episode(self.agent.id)])
        return found if found and (self.key is None or self._is_owners_alone(self.key)) else []

    def less_ended(self, said: Sequence[Turn], found: Sequence[Item]) -> list[Turn]:
        """The turns, less each exchange in which one of these items was said that someone has ended or withdrawn."""
        ids, done = (decisions.items_with(self.sidecar.ledger.database, action) for action in ("retire", "done"))
        recent, messages = [item for item in found if said and item.at >= said[0].at], {turn.text for turn in said}
        ids |= {item.id for item in recent if item.id in done and item.said in messages}  # no other matter goes with it
        if any(item.revises == RETRACTS for item in recent):
            played = (fate.item for fate in fates(recent, said[-1].at, self.agent.zone))
            ids |= {item.id for item in played if item.state == "dropped" and item.revises != RETRACTS}
        times = {item.at for item in recent if item.id in ids}
        exchanges: list[list[Turn]] = [[]]
        for turn in said:
            exchanges += [[]] if turn.role == "user" else []
            exchanges[-1].append(turn)
        return [turn for exchange in exchanges if times.isdisjoint(t.at for t in exchange) for turn in exchange]

    def noted(self, since: int = 0) -> list[Stored]:
        """The owner's items that have reached the notes. Only these may go into other files of the workspace."""
        return items.noted(self.sidecar.ledger, self.agent.id, since) if self.key is None else []

    def noted_changes(self, episode_id: str) -> list[Turn]:
        """The tool calls that name a file, among the turns that have reached the notes."""
        return turns.saved_with_path(self.sidecar.ledger, episode_id) if self.key is None else []

    def noted_before(self, episode: Episode, at: int) -> dict[Episode, list[Item]]:
        """What the notes, and so a model that curates them, may know of this episode's conversation at that time."""
        ledger = self.sidecar.ledger
        related = episodes.of_key(ledger, episode.agent, episode.key) if episode.key else [episode]
        return {
            other: items.noted_in(ledger, other.id, at)
            for other in (related if self.key is None else ())
            if other.last_turn_at and other.started_at <= at and not other.deleted
        }

    def added_before(self, episode: Episode, at: int) -> list[Item]:
        """What `remember` had added by then, if the episode's conversation is given it."""
        added = Memory(self.sidecar, self.agent, episode.key).added() if self.key is None else []
        return [item for item in added if item.at <= at]

    def noted_turns(self, episode: Episode, at: int, limit: int) -> list[Turn]:
        """The owner's last turns until then that have reached the notes, from a message on."""
        saved = turns.last_saved(self.sidecar.ledger, episode.id, limit, at)
        return self.ownership.split(episode, list(dropwhile(lambda turn: turn.role != "user", saved)), ())[0]

    def may_know_of_notes(self, episode: Episode) -> bool:
        """The notes are named only to a conversation whose own talk is in them."""
        ownership, prompt = self.ownership, turns.last_prompts(self.sidecar.ledger, episode.id, 1)
        is_noted = ownership.is_listed(episode) or bool(ownership.split(episode, prompt, ())[0])
        return is_noted and not ownership.why_no_notes(episode)

    def _is_open_to_owner(self, episode: Episode) -> bool:
        is_group = episode.group_sign or self.sidecar.audience(self.agent, episode.key).kind == "group"
        return not self.ownership.why_not_remembered(episode) and (not is_group or self.ownership.is_listed(episode))

    def _is_owners_alone(self, key: str) -> bool:
        audience = self.sidecar.audience(self.agent, key)
        writers = exchanges.senders(self.sidecar.ledger, self.agent.id, key)
        if audience.kind != "direct" or (not writers and not audience.peer and self.agent.open_to_others):
            return False
        said = (Turn("", "user", 0, "", sender, "", is_owner) for sender, is_owner in writers or [("", None)])
        is_group = any(episode.group_sign for episode in self.episodes())
        return not is_group and all(self.ownership.is_owner_in(turn, key) for turn in said)

    def shown(self, episode: Episode, said: list[Turn]) -> list[Turn]:
        """What the audience may see of these turns, which are a run from one of its episodes."""
        withheld = withheld_turns(said)
        owners, others = self.ownership.split(episode, said, ())
        if self.key is not None:
            names = {turn.id: display_name(turn) for turn in others if turn.role == "user"}
            owners = [turn._replace(sender_name=names.get(turn.id, "")) for turn in said]
        return [turn for turn in owners if (turn.text or turn.path) and turn.id not in withheld]

    def _owners_items(self, episode: Episode) -> list[Item]:
        """Those of direct talk. What the owner said in a listed group or through the API stays with the notes."""
        ledger, ownership = self.sidecar.ledger, self.ownership
        is_direct = self.sidecar.audience(self.agent, episode.key).kind in ("direct", "unknown")
        if not is_direct or episode.group_sign or not episode.last_turn_at:
            return []
        found = items.of_episodes(ledger, [episode.id])
        if episode.state != "saved" or episode.why or ownership.is_listed(episode):
            others = {turn.id for turn in ownership.split(episode, list(turns.stream(ledger, episode.id)), ())[1]}
            found = [item for item in found if item.turn not in others]
        if episode.state == "pending" and (unsaved := turns.last_unsaved(ledger, episode.id, BATCH_TURNS)):
            batch = gather(ownership, episode, unsaved)
            found = [item for item in found if item.turn not in batch.withheld]
            found += identified(ledger, episode.id, extract_owners(ownership, batch))
        return found

    def _digest_unsaved(self, among: Sequence[Episode]) -> tuple[list[Item], set[str]]:
        found: list[Item] = []
        withheld: set[str] = set()
        room = BATCH_TURNS
        for episode in reversed(among):
            if episode.state not in ("pending", "failed") or room <= 0:
                continue
            if unsaved := turns.last_unsaved(self.sidecar.ledger, episode.id, room):
                batch = gather(self.ownership, episode, unsaved)
                digested = extract_owners(self.ownership, batch) + extract_others(batch, self.agent.zone)
                found += identified(self.sidecar.ledger, episode.id, digested)
                withheld |= batch.withheld
                room -= len(unsaved)
        return found, withheld


def owners_talks(sidecar: Sidecar) -> dict[str, Talk]:
    """Of every agent, by episode id."""
    return {name: talk for agent in sidecar.agents for name, talk in Memory(sidecar, agent).talks().items()}


def is_served(sidecar: Sidecar, agent: Agent, key: str) -> bool:
    """Whether the conversation is given any memory at all."""
    return not agent.keeps_own_memory and sidecar.audience(agent, key).kind in ("direct", "group")
