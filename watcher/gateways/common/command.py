"""Run a gateway's own command."""

import json
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watcher.errors import ConfigError, HoldoverError, explain
from watcher.gateways.capabilities import Declined
from watcher.gateways.common.values import Json, as_dict

_HELP_SECONDS = 60
_GRACE_SECONDS = 5
# Its messages may quote a prompt or a key, so they are only ever classified.
_CAUSES = {
    r"\b40[13]\b|unauthori[sz]ed|api key|credentials": "the login was refused or is missing",
    r"\b429\b|rate.?limit|quota": "the provider's rate limit was reached",
    r"unknown model|not allowed": "the model is unknown or not allowed",
    r"gateway (?:closed|not reachable|is not running)|econnrefused": "the gateway or the provider is not reachable",
    r"invalid config|config invalid": "the gateway's config is invalid",
}


class Command:
    """`name` is for messages. `environment` is given the path of the executable."""

    def __init__(self, name: str, arguments: list[str], environment: Callable[[str], dict[str, str]]) -> None:
        self._name, (self._command, *self._words), self._environment = name, arguments, environment
        self._help = ""

    def has_option(self, option: str) -> bool:
        """Releases differ, and the help is the only word on it that spends nothing."""
        self._help = self._help or self.run(["--help"], _HELP_SECONDS)
        return bool(re.search(rf"^ +(?:-\w, )?{option}\b", self._help, re.MULTILINE))

    def json(self, options: list[str], timeout_seconds: float) -> Json:
        output = self.run([*options, "--json"], timeout_seconds)
        # Plugins may print before the result does.
        for opening in re.finditer(r"^\{", output, re.MULTILINE):
            with suppress(ValueError):
                return as_dict(json.JSONDecoder().raw_decode(output, opening.start())[0])
        raise self.failure("it printed no JSON")

    def failure(self, cause: str) -> HoldoverError:
        return HoldoverError(f"`{self._name}` failed: {cause}", f"Run `{self._name}` by hand to see the whole error.")

    def run(self, options: list[str], timeout_seconds: float) -> str:
        executable = self.executable()
        arguments = [executable, *self._words, *options]
        try:
            status, output, errors = run_in_group(arguments, self._environment(executable), timeout_seconds)
        except subprocess.TimeoutExpired:
            problem = f"`{self._name}` gave no answer in {timeout_seconds:g} seconds"
            raise HoldoverError(problem, "If the model is just slow, raise flush.timeout_seconds.") from None
        if status:
            causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, output + errors, re.I))
            if cause := next(causes, ""):
                raise Declined(*self.failure(cause).args)
            raise self.failure(f"it exited with code {status}")
        return output

    def executable(self) -> str:
        if found := shutil.which(Path(self._command).expanduser()):
            return str(found)
        raise ConfigError(
            f"cannot find the gateway's command, {self._command}", "Set gateway_command in config.toml to its path."
        )


def run_in_group(arguments: list[str], environment: dict[str, str], timeout_seconds: float) -> tuple[int, str, str]:
    """Exit code, output and errors. A launcher starts a second process, which a timeout must end with it."""
    try:
        process = subprocess.Popen(
            arguments,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            process_group=0,
        )
    except OSError as error:
        raise ConfigError(*explain(error, "run", arguments[0]).args) from error
    with process:
        try:
            output, errors = (data.decode(errors="replace") for data in process.communicate(None, timeout_seconds))
        finally:
            _end(process)
    return process.returncode, output, errors


def _end(process: subprocess.Popen[bytes]) -> None:
    """On SIGTERM the command also aborts its run in the gateway."""
    if process.returncode is not None:
        return
    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(process.pid, signal.SIGTERM)
        process.wait(_GRACE_SECONDS)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
