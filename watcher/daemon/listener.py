"""The daemon's place in our folder: the lock that makes it the only one, and the hook's socket."""

import fcntl
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, suppress

import orjson

from watcher import frozen, invocation
from watcher.daemon import notify
from watcher.daemon.warm import WarmWorker
from watcher.delivery import wire
from watcher.errors import HoldoverError
from watcher.gateways.gateway import Gateway
from watcher.home import Home

MAX_REQUEST_BYTES = 65536
REQUEST_SECONDS = 2
BUILD_SECONDS = 30  # past the hook's patience, so that the next turn finds it frozen


class Listener:
    def __init__(self, gateway: Gateway, worker: WarmWorker) -> None:
        self._worker = worker
        self._gateway = gateway
        self._home = Home(gateway.state_dir)
        self._held = ExitStack()
        self._inodes: tuple[int, int] | None = None
        self._builders = threading.Semaphore(4)

    def open(self) -> None:
        self._home.prepare()
        with ExitStack() as held:
            self._lock(held.enter_context(self._home.daemon_lock.open("a")).fileno())
            self._home.daemon_lock.touch()  # so that `doctor` can tell a daemon that is older than the program
            listener = held.enter_context(socket.socket(socket.AF_UNIX))
            self._listen(listener)
            held.callback(_hang_up, listener)
            threading.Thread(target=self._accept, args=(listener,), daemon=True).start()
            self._inodes, self._held = self._current_inodes(), held.pop_all()

    def reopen_if_replaced(self) -> None:
        if self._inodes is None or self._current_inodes() != self._inodes:
            self._held.close()
            self._inodes = None
            if self._gateway.state_dir.is_dir():
                self.open()

    def close(self) -> None:
        if self._inodes and self._current_inodes() == self._inodes:
            self._home.socket.unlink()
        self._held.close()

    def _current_inodes(self) -> tuple[int, int] | None:
        try:
            return self._home.daemon_lock.stat().st_ino, self._home.socket.stat().st_ino
        except OSError:
            return None

    def _lock(self, descriptor: int) -> None:
        # `status` holds this lock for an instant to see whether we run.
        for _ in range(10):
            with suppress(BlockingIOError):
                return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(0.05)
        problem = f"another `holdover watch` already serves {self._gateway.state_dir}"
        raise HoldoverError(problem, "One is enough. `holdover run` can be used beside it.")

    def _listen(self, listener: socket.socket) -> None:
        path = self._home.socket
        path.unlink(missing_ok=True)
        try:
            with wire.address(path) as address:
                listener.bind(address)
            listener.listen(32)
        except OSError as error:
            notify.logger().warning("cannot listen on %s (%s); the hook will run the command", path, error.strerror)
            path.touch()

    def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                connection, _ = listener.accept()
            except ConnectionError:
                continue
            except OSError:
                return
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, suppress(OSError), connection.makefile("rb") as reader:
            connection.settimeout(REQUEST_SECONDS)
            connection.sendall(self._answer(reader.readline(MAX_REQUEST_BYTES + 1)))

    def _answer(self, line: bytes) -> bytes:
        if len(line) > MAX_REQUEST_BYTES:
            return _refusal(f"a request has at most {MAX_REQUEST_BYTES} bytes")
        try:
            request = orjson.loads(line)
            if not isinstance(request, dict):
                return _refusal("a request is a JSON object")
            if wire.is_ask(request):
                return self._relay(wire.line(request))
            arrival = self._gateway.locate(request)
        except (orjson.JSONDecodeError, orjson.JSONEncodeError, HoldoverError) as error:
            return _refusal(str(error))
        text = frozen.load(self._home, arrival) if arrival else ""
        return self._build(line) if text is None else orjson.dumps(self._gateway.hook.reply(text)) + b"\n"

    def _relay(self, request: bytes) -> bytes:
        if reply := self._worker.answer(request):
            return reply
        notify.logger().error("could not look up earlier talk. `holdover doctor` looks for the cause.")
        return wire.line(wire.refusal("the worker gave no answer"))

    def _build(self, request: bytes) -> bytes:
        command = invocation.command("hook", self._gateway.state_dir)
        with self._builders, suppress(subprocess.SubprocessError, OSError):
            return subprocess.run(command, input=request, capture_output=True, timeout=BUILD_SECONDS, check=True).stdout
        notify.logger().error("could not build a handoff. `holdover doctor` looks for the cause.")
        return _refusal("the handoff could not be built")


def _hang_up(listener: socket.socket) -> None:
    with suppress(OSError):
        listener.shutdown(socket.SHUT_RDWR)


def _refusal(why: str) -> bytes:
    return orjson.dumps({"version": 1, "error": why}) + b"\n"
