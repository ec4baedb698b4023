"""handler.js under plain Node, against sockets and commands made here."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from watcher.gateways.openclaw.hook import OpenClawHook

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not NODE, reason="handler.js needs Node, which is not on the PATH")

KEY = "agent:main:main"
NAME = hashlib.sha256(f"main\n{KEY}".encode()).hexdigest()[:32] + ".json"
THEIRS = {"name": "AGENTS.md", "path": "/w/AGENTS.md", "content": "x" * 1000, "missing": False}
HANG = "echo $$ > ../../pid; exec sleep 600"

# Like the gateway, it stays alive while it waits, and a frozen array stands for the cached one.
DRIVER = """
const { default: handler } = await import(process.argv[1]);
const event = JSON.parse(process.argv[2]);
const alive = setInterval(() => {}, 1000);
for (let call = 0; call < Number(process.argv[3]); call++) {
  Object.freeze(event?.context?.bootstrapFiles);
  await handler(event);
}
clearInterval(alive);
console.log(JSON.stringify(event));
"""


def replying(text):
    return f"cat > ../../request; echo '{json.dumps({'version': 1, 'text': text})}'"


class Installed:
    def __init__(self, state, script="exit 1"):
        state.mkdir(parents=True, exist_ok=True)
        self.state, self.folder = state, state / "holdover"
        self.hook = OpenClawHook(state, state / "openclaw.json")
        self.hook.install(["/bin/sh", "-c", script])

    def fire(self, event, calls=1):
        handler = (self.state / "hooks/holdover/handler.js").as_uri()
        command = [NODE, "--input-type=module", "-e", DRIVER, handler, json.dumps(event), str(calls)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    def added(self, calls=1, **context):
        """The texts that a turn gets after the gateway's own files."""
        usual = {"agentId": "main", "sessionKey": KEY, "sessionId": "s1", "workspaceDir": "/w"}
        context = usual | {"bootstrapFiles": [THEIRS]} | context
        files = self.fire({"type": "agent", "action": "bootstrap", "context": context}, calls)["context"]
        count = len(context["bootstrapFiles"])
        assert files["bootstrapFiles"][:count] == context["bootstrapFiles"]
        return [file["content"] for file in files["bootstrapFiles"][count:]]

    def freeze(self, text="frozen", **fields):
        (self.folder / "handoffs").mkdir()
        frozen = {"version": 1, "text": text, "expiresAt": time.time() * 1000 + 3_600_000} | fields
        (self.folder / "handoffs" / NAME).write_text(json.dumps(frozen))

    def last_call(self):
        return json.loads((self.folder / "last-call.json").read_text())

    @contextmanager
    def daemon(self, *chunks, hang_up=False):
        """Answers one request with these chunks, and yields the list that receives the request."""
        requests, over = [], threading.Event()

        def serve():
            with suppress(OSError), server.accept()[0] as connection, connection.makefile() as lines:
                requests.append(json.loads(lines.readline()))
                for chunk in chunks:
                    connection.sendall(chunk)
                    time.sleep(0.01)
                if not hang_up:
                    over.wait()

        with socket.socket(socket.AF_UNIX) as server:
            descriptor = os.open(self.folder, os.O_RDONLY)
            server.bind(f"/proc/self/fd/{descriptor}/daemon.sock")
            os.close(descriptor)
            server.listen()
            threading.Thread(target=serve, daemon=True).start()
            yield requests
            over.set()


@pytest.mark.parametrize("folder", ["state", "long" * 40])
def test_the_daemon_answers_first_whatever_the_length_of_its_path(tmp_path, folder):
    installed = Installed(tmp_path / folder)
    installed.freeze()
    reply = '{"version": 1, "text": "Grüße"}\n'.encode()
    split = reply.index("ü".encode()) + 1
    with installed.daemon(reply[:split], reply[split:]) as requests:
        assert installed.added() == ["Grüße"]
    assert requests == [{"version": 1, "agentId": "main", "sessionKey": KEY, "sessionId": "s1", "room": 20000}]
    assert installed.last_call()["via"] == "socket"


def test_with_no_daemon_the_command_answers_and_the_delivery_is_recorded(tmp_path):
    installed = Installed(tmp_path, replying("from the command"))
    assert installed.added() == ["from the command"]
    assert json.loads((tmp_path / "request").read_text())["sessionKey"] == KEY
    delivery = installed.folder / "deliveries" / NAME
    receipt = json.loads(delivery.read_text())
    assert receipt == installed.last_call()
    assert receipt.pop("at") > 1e12
    assert receipt == {"agentId": "main", "sessionKey": KEY, "room": 20000, "chars": 16, "via": "command"}
    assert delivery.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("chunks", "hang_up"),
    [([], False), ([], True), ([b'{"text": "cut'], True), ([b"null\n"], False), ([b'{"error": "busy"}\n'], False)],
)
def test_a_silent_or_broken_daemon_gives_way_to_the_command(tmp_path, chunks, hang_up):
    installed = Installed(tmp_path, replying("from the command"))
    with installed.daemon(*chunks, hang_up=hang_up):
        assert installed.added() == ["from the command"]


def test_a_socket_left_by_a_dead_daemon_gives_way_to_the_command(tmp_path):
    installed = Installed(tmp_path, replying("from the command"))
    (installed.folder / "daemon.sock").touch()
    assert installed.added() == ["from the command"]


def test_an_empty_reply_adds_nothing_and_ends_the_search(tmp_path):
    installed = Installed(tmp_path, replying(""))
    installed.freeze()
    assert installed.added() == []
    assert (installed.last_call()["via"], installed.last_call()["chars"]) == ("command", 0)
    assert not (installed.folder / "deliveries").exists()


@pytest.mark.parametrize("script", ["exit 1", "echo Traceback", "kill -9 $$", "yes | tr -d '\\n'", HANG])
def test_a_broken_or_hanging_command_gives_way_to_the_frozen_file(tmp_path, script):
    installed = Installed(tmp_path, script)
    installed.freeze()
    assert installed.added() == ["frozen"]
    assert installed.last_call()["via"] == "file"


def test_a_hanging_command_is_killed(tmp_path):
    installed = Installed(tmp_path, HANG)
    with installed.daemon():
        assert installed.added() == []
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


def test_a_state_folder_mounted_elsewhere_with_no_command_uses_its_frozen_file(tmp_path):
    installed = Installed(tmp_path / "host")
    installed.hook.install([str(tmp_path / "gone")])
    installed.freeze()
    installed.state = installed.state.rename(tmp_path / "container")
    assert installed.added() == ["frozen"]


def test_a_linked_hooks_folder_still_finds_ours(tmp_path):
    (tmp_path / "dotfiles/deep").mkdir(parents=True)
    (tmp_path / "hooks").symlink_to(tmp_path / "dotfiles/deep")
    installed = Installed(tmp_path)
    installed.freeze()
    assert installed.added() == ["frozen"]


@pytest.mark.parametrize("fields", [{"expiresAt": 1}, {"expiresAt": None}, {"text": "x" * 20001}, {"version": 2}])
def test_an_unusable_frozen_file_adds_nothing(tmp_path, fields):
    installed = Installed(tmp_path)
    installed.freeze(**fields)
    assert installed.added() == []
    assert installed.last_call()["via"] == "none"


@pytest.mark.parametrize("other", [{"sessionKey": "agent:main:direct:bob"}, {"agentId": "work"}])
def test_a_frozen_file_reaches_no_other_conversation(tmp_path, other):
    installed = Installed(tmp_path)
    installed.freeze()
    assert installed.added(**other) == []


def test_a_second_call_replaces_our_file(tmp_path):
    assert Installed(tmp_path, replying("once")).added(calls=2) == ["once"]


@pytest.mark.parametrize(
    ("agents", "files", "room"),
    [
        ({}, [THEIRS | {"content": "x" * 50000}] * 2 + [THEIRS], 19000),
        ({}, [THEIRS | {"content": "x" * 19990}] * 3, 0),
        ({"defaults": {"bootstrapMaxChars": 500}}, [THEIRS], 500),
        ({"defaults": {"bootstrapTotalMaxChars": 1000}}, [{"name": "A", "path": "/w/A", "missing": True}], 973),
        ({"defaults": {"bootstrapMaxChars": 500}, "list": [{"id": "Main", "bootstrapMaxChars": 700}]}, [], 700),
        ({"entries": {"main": {"bootstrapTotalMaxChars": 3000}, "work": {"bootstrapMaxChars": 9}}}, [THEIRS], 2000),
    ],
)
def test_the_room_is_what_the_gateways_limits_leave(tmp_path, agents, files, room):
    installed = Installed(tmp_path)
    installed.added(cfg={"agents": agents}, bootstrapFiles=files)
    assert installed.last_call()["room"] == room


def test_receipts_that_cannot_be_written_cost_no_handoff(tmp_path):
    installed = Installed(tmp_path, replying("still here"))
    (installed.folder / "last-call.json").mkdir()
    (installed.folder / "deliveries").touch()
    assert installed.added() == ["still here"]
    assert not list(installed.folder.glob("*.tmp"))


@pytest.mark.parametrize("context", [None, {}, {"sessionKey": KEY, "bootstrapFiles": 7}])
def test_an_event_of_another_shape_is_left_alone(tmp_path, context):
    event = {"type": "agent", "action": "bootstrap", "context": context}
    assert Installed(tmp_path, replying("text")).fire(event) == event


def test_manual_resets_are_logged_with_the_session_that_ended(tmp_path):
    installed = Installed(tmp_path)
    successor = {"sessionEntry": {"sessionId": "next"}}
    ended = successor | {"previousSessionEntry": {"sessionId": "ended"}}
    for action, context in [("new", ended), ("stop", ended), ("reset", successor)]:
        installed.fire({"type": "command", "action": action, "sessionKey": KEY, "context": context})
    lines = [json.loads(line) for line in (installed.folder / "resets.jsonl").read_text().splitlines()]
    assert all(line.pop("timestamp").endswith("Z") for line in lines)
    assert lines == [{"action": "new", "sessionKey": KEY, "sessionId": "ended"}, {"action": "reset", "sessionKey": KEY}]


def test_a_handler_still_loaded_after_an_uninstall_does_nothing(tmp_path):
    installed = Installed(tmp_path, replying("text"))
    (tmp_path / "hooks/holdover/settings.json").unlink()
    shutil.rmtree(installed.folder)
    assert installed.added() == []
    assert not installed.folder.exists()
