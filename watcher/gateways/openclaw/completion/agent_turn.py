"""A silent agent turn in a session of our own, through `openclaw agent`."""

import math
import re
import uuid
from tempfile import NamedTemporaryFile

from watcher.errors import ConfigError
from watcher.gateways.base import Agent
from watcher.gateways.common.values import Json, as_dict, as_list, dig
from watcher.gateways.gateway import Gateway
from watcher.gateways.openclaw.command import openclaw
from watcher.gateways.openclaw.completion.settings import cli_backend, section
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.hook.enabling import release

_FIRST_TO_TRUST_SUCH_TURNS = (2026, 9, 6)
_SKILL_REFERENCE = re.compile(r"\$(?=[A-Za-z])")  # the gateway would tell the agent to use that skill


class OpenClawTurnTaker:
    def __init__(self, gateway: Gateway, command: str) -> None:
        self._state_dir, self._executable = gateway.state_dir, command
        self._command = openclaw(gateway.state_dir, command, "agent")

    def check(self, agent: Agent, model: str) -> None:
        if reason := self._refusal(agent, model):
            raise ConfigError(
                f'flush.via = "agent" is refused for agent {agent.id}: {reason}',
                'Set flush.via to "gateway", "openai" or "anthropic".',
            )

    def take_turn(self, agent: Agent, prompt: str, model: str, timeout_seconds: float) -> int | None:
        self.check(agent, model)
        session = f"holdover-{uuid.uuid4().hex[:12]}"
        options = [f"--agent={agent.id}", f"--session-id={session}"]
        options += [f"--session-key=agent:{agent.id}:explicit:{session}", f"--timeout={math.ceil(timeout_seconds)}"]
        options += [f"--model={model}"] if model else []
        with NamedTemporaryFile("w", encoding="utf-8", prefix="holdover-") as message:
            message.write(_SKILL_REFERENCE.sub("＄", prompt))
            message.flush()
            reply = self._command.json([*options, f"--message-file={message.name}"], timeout_seconds)
        result = as_dict(reply.get("result")) or reply
        if reply.get("status", "ok") != "ok" or _has_failed(result):
            raise self._command.failure("the agent's turn did not finish")
        usage = as_dict(dig(result, "meta", "agentMeta", "usage"))
        counts = (usage.get(name) for name in ("input", "output", "cacheRead", "cacheWrite"))
        return sum(count for count in counts if type(count) is int) or None

    def writes_are_trusted(self) -> bool:
        return (release(Config(self._state_dir), self._executable) or ()) >= _FIRST_TO_TRUST_SUCH_TURNS

    def _refusal(self, agent: Agent, model: str) -> str:
        config = Config(self._state_dir)
        if backend := cli_backend(config, agent, model):
            return f"its runtime is the CLI backend {backend}, which takes no memory flush"
        sandbox = section(config, agent, "sandbox")
        if sandbox.get("mode", "off") != "off" and sandbox.get("workspaceAccess") != "rw":
            return "a session of our own would run in a sandbox that cannot write the workspace"
        if not all(map(self._command.has_option, ("--session-key", "--message-file"))):
            return "on this release of OpenClaw the turn would land in the user's own session"
        return ""


def _has_failed(result: Json) -> bool:
    meta = as_dict(result.get("meta"))
    has_error = any(dig(payload, "isError") for payload in as_list(result.get("payloads")))
    return bool(has_error or meta.get("aborted") or meta.get("error") or meta.get("stopReason") == "error")
