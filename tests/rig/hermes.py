"""A real, unmodified Hermes gateway, driven through its IRC adapter by an IRC server on loopback.

    with Model() as model, Hermes(home, model) as gateway:
        requests = gateway.say("alice", "My dog is Biscotti.")   # what the model was sent for this turn
        gateway.command("alice", "/new")

Only one gateway runs on a machine at a time: a second one waits.
"""

import contextlib
import fcntl
import os
import queue
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from tests.rig.install import CACHE, RigError
from tests.rig.openclaw import faked_clock

VERSION = "0.19.0"
CHANNEL = "#lab"
PATIENCE = 180  # seconds; generous, because a busy machine is no failure
CONFIG = """\
# Nothing here reaches beyond this machine.
model: {{provider: custom, default: mock, base_url: "{url}", api_key: mock, context_length: 128000}}
model_catalog: {{enabled: false}}
security: {{tirith_enabled: false, allow_lazy_installs: false}}
curator: {{enabled: false}}
memory: {{nudge_interval: 0}}
auxiliary: {{title_generation: {{enabled: false}}}}
approvals: {{destructive_slash_confirm: false}}
display: {{busy_input_mode: queue}}
onboarding: {{seen: {{profile_build_offered: true}}}}
timezone: UTC
{extra}
"""


def install():
    """The folder that holds the `hermes` command."""
    venv = CACHE / f"hermes-{VERSION}"
    if not (venv / "installed").exists():
        print(f"Installing Hermes {VERSION}", flush=True)
        pip = [venv / "bin/python", "-m", "pip", "install", "--quiet", f"hermes-agent=={VERSION}"]
        for command in ([sys.executable, "-m", "venv", venv], pip):
            if code := subprocess.run(command).returncode:
                raise RigError(f"cannot install Hermes: {command[2]} exited with {code}. Fix the error above.")
        (venv / "installed").touch()
    return venv / "bin"


class Hermes:
    def __init__(self, home, model, extra_config="", movable_clock=False):
        self.home, self.model = Path(home), model
        self.state = self.home / ".hermes"
        self.config_path = self.state / "config.yaml"
        self.log = self.home / "gateway.log"
        self.state.mkdir(parents=True, exist_ok=True)
        self.config_path.write_text(CONFIG.format(url=model.url, extra=extra_config))
        self.env = {"HOME": str(self.home), "PATH": f"{install()}:/usr/bin:/bin", "TZ": "UTC", "LANG": "C.UTF-8"}
        self.env["AWS_EC2_METADATA_DISABLED"] = "true"
        self._clock, self._ahead = self.home / "clock", 0
        if movable_clock:
            self._clock.write_text("+0\n")
            self.env |= faked_clock(self._clock)

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            lock = stack.enter_context(Path(tempfile.gettempdir(), "holdover-rig.lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX)
            server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            self._start(server.getsockname()[1])
            stack.callback(self._stop)
            self._link = stack.enter_context(self._accept(server))
            self._lines = queue.Queue()
            threading.Thread(target=self._serve, daemon=True).start()
            self._wait_for("JOIN")
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._cleanup.close()

    def say(self, sender, text, to="bot", until="Noted."):
        """Send one message, wait for a reply that holds `until`, and return the model's requests. See `heard`."""
        seen = len(self.model.requests)
        text = text if to == "bot" else f"bot: {text}"
        self._link.sendall(f":{sender}!u@h PRIVMSG {to} :{text}\r\n".encode())
        self.heard = self._wait_for("PRIVMSG", until)
        # The gateway gives no sign that it has put a turn away, so wait until it falls silent.
        with contextlib.suppress(queue.Empty):
            while True:
                self.heard.append(self._lines.get(timeout=0.6))
        return self.model.requests[seen:]

    def command(self, sender, text, to="bot"):
        return self.say(sender, text, to, until="")

    def chat(self, text, *options):
        """One turn of a session at the terminal."""
        seen = len(self.model.requests)
        command = ["hermes", "chat", "-Q", "-q", text, *options]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": PATIENCE}
        if (done := subprocess.run(command, env=self.env, cwd=self.home, **options)).returncode:
            raise RigError(f"hermes chat exited with {done.returncode}:\n{done.stdout}{done.stderr}")
        return self.model.requests[seen:]

    def now(self):
        return time.time() + self._ahead

    def skip(self, seconds):
        """Move the clock of all that runs with `env`. It needs `movable_clock`."""
        self._ahead += round(seconds)
        draft = self._clock.with_suffix(".new")
        draft.write_text(f"{self._ahead:+d}\n")
        draft.replace(self._clock)
        time.sleep(2.1)  # libfaketime rereads the file when two whole seconds have turned

    def _start(self, port):
        irc = {"SERVER": "127.0.0.1", "PORT": str(port), "USE_TLS": "false", "NICKNAME": "bot", "CHANNEL": CHANNEL}
        irc |= {"ALLOWED_USERS": "alice,bob,carol", "HOME_CHANNEL": CHANNEL}
        env = self.env | {f"IRC_{name}": value for name, value in irc.items()}
        with self.log.open("a") as out:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
            self.process = subprocess.Popen(
                ["hermes", "gateway", "run"], env=env, cwd=self.home, start_new_session=True, **streams
            )

    def _stop(self):
        self.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _accept(self, server):
        server.settimeout(0.5)
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.process.poll() is None:
            with contextlib.suppress(TimeoutError):
                return server.accept()[0]
        raise RigError(f"Hermes did not connect:\n{self.log.read_text()}")

    def _serve(self):
        with contextlib.suppress(OSError), self._link.makefile(encoding="utf-8") as lines:
            for line in lines:
                if line.startswith("USER"):
                    self._link.sendall(b":srv 001 bot :hi\r\n")
                self._lines.put(line)

    def _wait_for(self, verb, text=""):
        heard = []
        try:
            while not (heard and heard[-1].startswith(verb) and text in heard[-1]):
                heard.append(self._lines.get(timeout=PATIENCE))
        except queue.Empty:
            raise RigError(f"Hermes sent no {verb} with {text!r}, only {heard}:\n{self.log.read_text()}") from None
        return heard
