"""A real, unmodified OpenClaw gateway on loopback.

    with Model() as model, OpenClaw("2026.9.6", home, model) as gateway:
        requests = gateway.say("My dog is Biscotti.")   # what the model was sent for this turn
        gateway.say("/new")
        gateway.restart(days_ahead=1)

`days_ahead` moves the gateway's clock to cross a daily boundary; give `gateway.env` to anything that must agree.
Only one gateway runs on a machine at a time: a second one waits.
"""

import base64
import contextlib
import fcntl
import hashlib
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pyjson5
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.rig.holdover import eventually
from tests.rig.install import RigError, faketime_library, node_folder, release_folder

MAIN = "agent:main:main"
TOKEN = "test-token"
SCOPES = ["operator.admin", "operator.read", "operator.write"]
DEVICE = Ed25519PrivateKey.generate()
PATIENCE = 180  # seconds; generous, because a busy machine is no failure
QUIET_GATEWAY = ("OPENCLAW_DISABLE_BONJOUR", "OPENCLAW_NO_RESPAWN", "DO_NOT_TRACK")


class OpenClaw:
    def __init__(self, version, home, model, config=None, days_ahead=0):
        self.version, self.home, self.model = version, Path(home), model
        self.state = self.home / ".openclaw"
        self.workspace = self.state / "workspace"
        self.config_path = self.state / "openclaw.json"
        self.log = self.home / "gateway.log"
        self.workspace.mkdir(parents=True, exist_ok=True)
        self._path = f"{release_folder(version)}:{node_folder()}:/usr/bin:/bin"
        self.launcher = []  # a command that starts the gateway, such as in a namespace
        self.has_channels = False
        self._socket = None
        self._clock = self.home / "clock"
        self._set_clock(days_ahead)
        self.port = self._read_config().get("gateway", {}).get("port") or _free_port()
        self.configure(_merged(self._settings(), config or {}))

    @property
    def env(self):
        env = {"HOME": str(self.home), "PATH": self._path, "TZ": "UTC", "LANG": "C.UTF-8"}
        env |= dict.fromkeys(QUIET_GATEWAY, "1") | ({} if self.has_channels else {"OPENCLAW_SKIP_CHANNELS": "1"})
        return env | faked_clock(self._clock) if self.days_ahead else env

    def configure(self, settings):
        """Merge settings into the config. A file that has them already keeps its bytes, comments included."""
        current = self._read_config()
        if (wanted := _merged(current, settings)) != current:
            self.config_path.write_text(json.dumps(wanted, indent=2) + "\n")

    def _read_config(self):
        return pyjson5.decode(self.config_path.read_text()) if self.config_path.exists() else {}

    def _settings(self):
        mock = {"id": "m", "name": "m", "contextWindow": 200000, "maxTokens": 4096}
        provider = {"baseUrl": self.model.url, "apiKey": "test", "api": "openai-completions", "models": [mock]}
        defaults = {"model": {"primary": "mock/m"}, "workspace": str(self.workspace), "heartbeat": {"every": "0m"}}
        auth = {"mode": "token", "token": TOKEN}
        return {
            "gateway": {"mode": "local", "port": self.port, "bind": "loopback", "auth": auth},
            "discovery": {"mdns": {"mode": "off"}},
            "update": {"checkOnStart": False},
            "browser": {"enabled": False},
            # 2026.9.6 has a weekly job at a random time, whose request would be taken for a turn's. See `run_job`.
            "cron": {"enabled": False},
            "models": {"providers": {"mock": provider}},
            "agents": {"defaults": defaults},
        }

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            lock = stack.enter_context(_lock_file())
            fcntl.flock(lock, fcntl.LOCK_EX)
            stack.callback(self.stop)
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._cleanup.close()

    def restart(self, days_ahead=None):
        self.stop()
        if days_ahead is not None:
            self._set_clock(days_ahead)
        self.start()

    def now(self):
        return datetime.now(UTC) + timedelta(days=self.days_ahead)

    def skip_to(self, moment):
        """Move the clock of all that runs with `env`, with no restart. It needs `days_ahead` from the start."""
        if not self.days_ahead:
            raise RigError("this gateway runs on the real clock: start it with days_ahead")
        self._set_clock((moment - datetime.now(UTC)) / timedelta(days=1))
        time.sleep(2.1)  # libfaketime rereads the file when two whole seconds have turned

    def _set_clock(self, days_ahead):
        self.days_ahead = days_ahead
        draft = self._clock.with_suffix(".new")
        draft.write_text(f"{round(days_ahead * 86400):+d}\n")
        draft.replace(self._clock)

    def start(self):
        with self.log.open("a") as out:
            self.process = subprocess.Popen(
                [*self.launcher, "openclaw", "gateway", "run"],
                env=self.env,
                stdout=out,
                stderr=out,
                start_new_session=True,
            )
        deadline, problem = time.monotonic() + PATIENCE, None
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                return self._connect()
            except (OSError, RigError, WebSocketException) as error:
                problem = error
                self._disconnect()
                time.sleep(0.3)
        raise RigError(f"OpenClaw {self.version} did not start: {problem!r}\n{self.log.read_text()[-2000:]}")

    def stop(self):
        self._disconnect()
        if process := self.__dict__.pop("process", None):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGTERM)
                process.wait(25)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def _disconnect(self):
        if self._socket:
            self._socket.close()
        self._socket = None

    def _connect(self):
        address = f"ws://127.0.0.1:{self.port}"
        options = {"max_size": None, "max_queue": None, "proxy": None, "ping_interval": None, "close_timeout": 1}
        self._socket = connect(address, **options).__enter__()  # it outlives this call; `_disconnect` closes it
        self._events = []
        nonce = json.loads(self._socket.recv(10))["payload"]["nonce"]
        client = {"id": "gateway-client", "version": "1", "platform": "linux", "mode": "backend"}
        device = _signed_device(nonce, int(self.now().timestamp() * 1000))
        rights = {"role": "operator", "scopes": SCOPES, "auth": {"token": TOKEN}}
        self.call("connect", minProtocol=3, maxProtocol=4, client=client, device=device, **rights)

    def call(self, method, **params):
        """One RPC, such as `sessions.reset` or `sessions.delete` with `key=`."""
        request = uuid.uuid4().hex
        self._socket.send(json.dumps({"type": "req", "id": request, "method": method, "params": params}))
        frames = self._frames(method)
        while (frame := next(frames)).get("id") != request:
            self._events.append(frame)
        if not frame["ok"]:
            raise RigError(f"{method}: {frame['error']}")
        return frame.get("payload")

    def say(self, text, key=MAIN):
        """Send one chat message, wait for the turn, and return the model requests that it caused."""
        seen, run, self._events = len(self.model.requests), uuid.uuid4().hex, []
        self.call("chat.send", sessionKey=key, message=text, idempotencyKey=run)
        frames = self._frames(f"the turn {text!r}")
        while True:
            frame = self._events.pop(0) if self._events else next(frames)
            event = frame.get("payload") or {}
            ours = frame.get("event") == "chat" and event.get("runId") == run
            if ours and event.get("state") in ("final", "error", "aborted"):
                break
        if event["state"] != "final":
            raise RigError(f"the turn {text!r} failed: {event.get('errorMessage')}")
        time.sleep(0.5)  # the gateway writes its bookkeeping just after the final event
        return self.model.requests[seen:]

    def run_job(self, text):
        """Run an isolated cron job now, and return the model requests that it caused."""
        job = self.call(
            "cron.add",
            name="job",
            schedule={"kind": "every", "everyMs": 86_400_000},
            sessionTarget="isolated",
            wakeMode="now",
            payload={"kind": "agentTurn", "message": text},
            delivery={"mode": "none"},
        )
        seen = len(self.model.requests)
        self.call("cron.run", id=job["id"], mode="force")
        if not eventually(lambda: self.call("cron.runs", id=job["id"])["entries"], PATIENCE):
            raise RigError(f"the job {text!r} did not end\n{self.log.read_text()[-2000:]}")
        return self.model.requests[seen:]

    def beat(self, requests):
        """Run a heartbeat now, and return its model requests once there are so many. It needs `heartbeat.every`."""
        seen = len(self.model.requests)
        self.call("wake", mode="now", text="Look around.")
        if not eventually(lambda: len(self.model.requests) >= seen + requests, PATIENCE):
            raise RigError(f"the heartbeat did not run\n{self.log.read_text()[-2000:]}")
        time.sleep(1)  # its reply is delivered, and its turn put away
        return self.model.requests[seen:]

    def _frames(self, awaited):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            yield json.loads(self._socket.recv(PATIENCE))
        raise RigError(f"no answer to {awaited}\n{self.log.read_text()[-2000:]}")


def faked_clock(file):
    """The environment of a process whose clock is offset by what `file` says, such as `+3600`."""
    return {
        "LD_PRELOAD": str(faketime_library()),
        "FAKETIME_TIMESTAMP_FILE": str(file),
        "FAKETIME_CACHE_DURATION": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "NO_FAKE_STAT": "1",
        "PYTHONPATH": str(Path(__file__).with_name("faked_clock")),
    }


def _lock_file():
    """Under `flock <that file> pytest` the lock is inherited, and waiting for it again would never end."""
    path = Path(tempfile.gettempdir(), "holdover-rig.lock")
    for link in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(OSError):
            if link.samefile(path) and os.get_inheritable(int(link.name)):
                return os.fdopen(os.dup(int(link.name)))
    return path.open("a")


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _merged(base, extra):
    merged = dict(base)
    for key, value in extra.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merged(base[key], value) if both else value
    return merged


def _signed_device(nonce, now):
    public = DEVICE.public_key().public_bytes_raw()
    device = hashlib.sha256(public).hexdigest()
    claim = "|".join(["v2", device, "gateway-client", "backend", "operator", ",".join(SCOPES), str(now), TOKEN, nonce])
    signature = _base64(DEVICE.sign(claim.encode()))
    return {"id": device, "publicKey": _base64(public), "signature": signature, "signedAt": now, "nonce": nonce}


def _base64(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")
