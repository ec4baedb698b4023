"""Runs `openclaw memory index`."""

import re
import shutil
import subprocess
from pathlib import Path

from processors.redact import redact
from watcher.errors import HoldoverError
from watcher.gateways.base import LONG_TERM_FILE, Agent
from watcher.gateways.capabilities import IndexOutcome
from watcher.gateways.common.command import run_in_group
from watcher.gateways.openclaw.command import environment_for

TIMEOUT_SECONDS = 1800
_NO_KEY = re.compile(r"No API key found|missing-provider-auth")
_WAY_OUT = "`gateway = false` under [reindex] in holdover's config.toml leaves this step out."


class OpenClawIndexer:
    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir

    def memory_files(self, agent: Agent) -> list[Path]:
        return [agent.workspace / LONG_TERM_FILE, agent.workspace / "memory.md", *agent.notes.rglob("*.md")]

    def index_memory(self, agent: Agent, command: str) -> IndexOutcome:
        executable = shutil.which(Path(command or "openclaw").expanduser())
        if not executable and command:
            raise HoldoverError(f"cannot run {command}: it is no executable", "Correct gateway_command in config.toml.")
        if not executable:
            return "no_command"
        # No --force: that pays for every embedding again.
        status, output = self._run([executable, "memory", "index", "--agent", agent.id])
        if not status:
            return "updated"
        if _NO_KEY.search(output):
            return "no_embedding_key"
        last_line = redact("".join(output.strip().splitlines()[-1:]))[:300]
        raise HoldoverError(
            f"`openclaw memory index --agent {agent.id}` exited with {status}: {last_line}",
            f"Run it yourself to see more. {_WAY_OUT}",
        )

    def _run(self, arguments: list[str]) -> tuple[int, str]:
        try:
            status, output, errors = run_in_group(
                arguments, environment_for(self.state_dir, arguments[0]), TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            problem = f"`openclaw memory index` did not finish in {TIMEOUT_SECONDS // 60} minutes"
            raise HoldoverError(problem, f"Run it yourself once. {_WAY_OUT}") from None
        return status, f"{output}\n{errors}"
