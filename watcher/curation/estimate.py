"""What curation would cost, from the talk of the last week. It calls no model."""

from collections.abc import Iterator

from processors.digest.model.parts import into_parts, into_pieces
from processors.digest.model.prompt import Context
from processors.turns import DAY, MINUTE, Turn
from watcher import clock
from watcher.gateways.base import Agent
from watcher.ledger import turns
from watcher.memory.ownership import Ownership
from watcher.memory.view import Memory
from watcher.models.route import Route
from watcher.sidecar import Sidecar

WEEK = 7 * DAY
_ANSWER_TOKENS = 50  # for each message of the user's: about two items for three messages
_RECORDS_PER_HANDOFF = 2  # as JSON records, with the related items, the memory takes twice a handoff's tokens


def tokens_a_day(sidecar: Sidecar, agent: Agent) -> int | None:
    """With a full memory in each prompt, and before the caps. None if that week has too little talk."""
    settings = sidecar.settings(agent)
    route, flushes = Route(sidecar, agent, settings.flush), list(_flushes(Memory(sidecar, agent).ownership))
    prompter, total = route.prompter, 0
    for said in flushes:
        for piece in into_pieces(into_parts(said), prompter):
            prompt = prompter.question(piece, Context()).prompt
            memory = min(
                _RECORDS_PER_HANDOFF * settings.handoff.max_tokens, prompter.max_tokens - prompter.count(prompt)
            )
            answer = _ANSWER_TOKENS * sum(part.role == "user" for part in piece)
            total += route.request_tokens(prompter.count(prompt) + memory) + min(
                answer, settings.flush.max_answer_tokens
            )
    if not flushes:
        return None
    days = (clock.now() - min(said[0].at for said in flushes)) // DAY + 1  # the talk may be newer than a week
    return total // min(days, WEEK // DAY)


def _flushes(ownership: Ownership) -> Iterator[list[Turn]]:
    """Talk is flushed when it ends or falls quiet, and short talk goes along with the next."""
    sidecar, settings, since = ownership.sidecar, ownership.settings.flush, clock.now() - WEEK
    short: list[Turn] = []
    for episode in Memory(sidecar, ownership.agent).episodes():
        if episode.last_turn_at < since or ownership.why_no_notes(episode):
            continue
        recent = turns.latest(sidecar.ledger, episode.id, -1, turns.Only.VISIBLE, since=since, until=clock.now())
        said = ownership.split(episode, recent, ())[0]
        for turn, following in zip(said, [*said[1:], None], strict=False):
            short.append(turn)
            is_last = not following or following.at - turn.at > settings.quiet_minutes * MINUTE
            if is_last and sum(each.role != "tool" for each in short) >= settings.min_turns:
                yield [each._replace(at=short[0].at) for each in short]  # shared calls are not cut at midnight
                short = []
