"""The model that `flush.via` names for one agent, behind one interface."""

import sys
from functools import cached_property
from typing import TYPE_CHECKING

from processors.digest.model import wording
from processors.digest.model.prompt import Prompter
from processors.redact import redact
from processors.turns import short_hash
from watcher.errors import ConfigError
from watcher.gateways.base import LONG_TERM_FILE, Agent
from watcher.gateways.capabilities import Checkable, Completer, MemoryFlush, TurnTaker, required
from watcher.models import Reply, vocabulary
from watcher.settings import FlushSettings
from watcher.sidecar import Sidecar

if TYPE_CHECKING:
    from watcher.models.endpoint import Endpoint

# An agent's turn is two requests or more, each with the agent's whole system prompt and tools.
_AGENT_REQUESTS, _AGENT_PREAMBLE_TOKENS = 2, 15_000
_LEAST_ROOM = 1000
_OTHER_ROUTES = 'Set flush.via to "openai", "anthropic" or "extract".'


class Route:
    """Nothing heavy is loaded, and no setting judged, until a call is due."""

    def __init__(self, sidecar: Sidecar, agent: Agent, settings: FlushSettings) -> None:
        self._sidecar, self._agent, self.settings = sidecar, agent, settings
        self._command = sidecar.settings(agent).gateway_command
        self._defaults = sidecar.gateway.memory_flush(agent) or MemoryFlush()
        self._model = settings.model or self._defaults.model
        self.is_enabled = self._defaults.enabled
        self.writes_own_notes = settings.via == "agent"

    @cached_property
    def prompter(self) -> Prompter:
        prompter = Prompter(
            zone=self._agent.zone,
            instructions=self._instructions(),
            answer=self._agents_answer() if self.writes_own_notes else wording.ANSWER,
            max_tokens=self.settings.max_prompt_tokens,
            max_bytes=self._completer.max_prompt_bytes if self.settings.via == "gateway" else sys.maxsize,
            count=vocabulary.counter(self._sidecar.home),
        )
        if min(prompter.room) < _LEAST_ROOM:
            next_step = "Raise flush.max_prompt_tokens, or shorten flush.prompt."
            raise ConfigError("the instructions leave no room in a prompt for the conversation", next_step)
        affordable = prompter._replace(max_tokens=min(prompter.max_tokens, self._largest_prompt_under_caps()))
        return affordable if min(affordable.room) >= _LEAST_ROOM else prompter

    def most_tokens(self, prompt: str) -> int:
        """What to reserve for a call."""
        return self.request_tokens(self.prompter.count(prompt)) + self.settings.max_answer_tokens

    def request_tokens(self, prompt_tokens: int) -> int:
        return _AGENT_REQUESTS * (prompt_tokens + _AGENT_PREAMBLE_TOKENS) if self.writes_own_notes else prompt_tokens

    def check(self) -> None:
        """Raise `ConfigError` if no call can work. It spends no tokens."""
        if not self.settings.timeout_seconds or not self.settings.max_answer_tokens:
            raise ConfigError("flush.timeout_seconds or flush.max_answer_tokens is 0", "Set both to 1 or more.")
        if self.writes_own_notes:
            self._turn_taker.check(self._agent, self._model)
        elif self.settings.via != "gateway":
            self._endpoint  # noqa: B018 - making it checks its settings
        elif isinstance(self._completer, Checkable):
            self._completer.check(self._agent, self._model)

    def ask(self, prompt: str, schema: wording.Schema = wording.SCHEMA) -> Reply:
        call = (self._agent, prompt, self._model, self.settings.timeout_seconds)
        if self.writes_own_notes:
            return Reply("", self._turn_taker.take_turn(*call) or self.most_tokens(prompt))
        if self.settings.via == "gateway":
            return Reply(self._completer.complete(*call))
        reply = self._endpoint.ask(prompt, schema)
        if self._endpoint.wants_newer_limit and not self._sidecar.ledger.get(self._newer_limit):
            self._sidecar.ledger.put(self._newer_limit, 1)
        return reply

    @property
    def _newer_limit(self) -> str:
        return f"max_completion_tokens:{short_hash(self.settings.via, self.settings.base_url, self.settings.model)}"

    def _largest_prompt_under_caps(self) -> int:
        tokens = min(self.settings.daily_token_cap, self.settings.episode_token_cap) - self.settings.max_answer_tokens
        return tokens // _AGENT_REQUESTS - _AGENT_PREAMBLE_TOKENS if self.writes_own_notes else tokens

    def _agents_answer(self) -> str:
        """The agent keeps the long-term file where we may not, unless its write would cost the file its trust."""
        sidecar, agent = self._sidecar, self._agent
        is_wanted = sidecar.settings(agent).memory.long_term
        is_barred = is_wanted and sidecar.gateway.objection(agent, agent.workspace / LONG_TERM_FILE, 0)
        is_its_job = is_barred and self._turn_taker.writes_are_trusted()
        return wording.AGENT_ANSWER_WITH_LONG_TERM if is_its_job else wording.AGENT_ANSWER

    def _instructions(self) -> str:
        guidance = self._defaults.prompt and f"\n{wording.OWN_GUIDANCE}{self._defaults.prompt}"
        instructions = self.settings.prompt or wording.INSTRUCTIONS + guidance
        return redact(instructions).replace("\0", "")

    @cached_property
    def _completer(self) -> Completer:
        problem = f'flush.via = "gateway" cannot work: {self._sidecar.gateway.name} has no model to lend'
        return required(self._sidecar.gateway.completer(self._command), problem, _OTHER_ROUTES)

    @cached_property
    def _turn_taker(self) -> TurnTaker:
        problem = f'flush.via = "agent" needs OpenClaw, and this is {self._sidecar.gateway.name}'
        return required(self._sidecar.gateway.turn_taker(self._command), problem, _OTHER_ROUTES)

    @cached_property
    def _endpoint(self) -> "Endpoint":
        from watcher.models.endpoint import Endpoint

        return Endpoint(self.settings, self._sidecar.home.path, bool(self._sidecar.ledger.get(self._newer_limit)))
