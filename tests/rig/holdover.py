"""The real `holdover` command, run beside a gateway and on its clock."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.rig.install import RigError

PATIENCE = 60  # seconds


def eventually(condition, seconds=PATIENCE):
    """Whether the condition came true before patience ran out."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return bool(met)


class Holdover:
    def __init__(self, gateway):
        self.gateway = gateway
        self.folder = gateway.state / "holdover"
        self.log = gateway.home / "holdover.log"

    def _command(self, *arguments):
        return [Path(sys.executable).with_name("holdover"), *arguments, "--state-dir", self.gateway.state]

    def run(self, *arguments):
        """Run a command that has to succeed, and return what it prints."""
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": PATIENCE}
        done = subprocess.run(self._command(*arguments), env=self.gateway.env, **options)
        if done.returncode:
            raise RigError(f"holdover {arguments[0]} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    @contextmanager
    def watching(self):
        with self.log.open("a") as out:
            daemon = subprocess.Popen(self._command("watch"), env=self.gateway.env, stdout=out, stderr=out)
        try:
            eventually(lambda: (self.folder / "daemon.sock").exists() or daemon.poll() is not None)
            if daemon.poll() is not None:
                raise RigError(f"holdover watch did not start:\n{self.log.read_text()}")
            yield daemon
            daemon.terminate()
            daemon.wait(PATIENCE)
        finally:
            daemon.kill()
            daemon.wait()
