"""As much of Telegram's Bot API, on loopback, as a gateway needs to receive messages and answer them."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.rig.holdover import eventually
from tests.rig.install import RigError

BOT = {"id": 700100, "is_bot": True, "first_name": "Claw", "username": "claw_test_bot"}
GROUP = {"id": -100555, "type": "supergroup", "title": "Allotment"}
RECORDING = b"OggS".ljust(4096, b"\0")  # the gateway transcribes nothing under a kilobyte
PATIENCE = 180  # seconds


class Telegram:
    def __init__(self):
        self.answers, self._updates, self._news = [], [], threading.Condition()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.telegram = self
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        """For `channels.telegram` in the gateway's config."""
        return {"enabled": True, "botToken": "700100:test", "apiRoot": f"http://127.0.0.1:{self._server.server_port}"}

    def write(self, person, text, chat=None):
        """Send a message as `person`, by default in their direct chat, and wait for the bot's answer."""
        self._deliver(person, chat, text=text)

    def forward(self, person, author, text):
        origin = {"type": "user", "sender_user": {**author, "is_bot": False}, "date": int(time.time()) - 3600}
        self._deliver(person, None, text=text, forward_origin=origin)

    def speak(self, person):
        voice = {"file_id": "note", "file_unique_id": "note", "duration": 3, "mime_type": "audio/ogg"}
        self._deliver(person, None, voice=voice)

    def _deliver(self, person, chat, **content):
        answered, number = len(self.answers), len(self._updates) + 1
        sender = {**person, "is_bot": False}
        message = {"message_id": number, "date": int(time.time()), "from": sender, **content}
        with self._news:
            self._updates.append({"update_id": number, "message": {**message, "chat": chat or _private(person)}})
            self._news.notify_all()
        if not eventually(lambda: len(self.answers) > answered, PATIENCE):
            raise RigError(f"the bot did not answer {content}")
        time.sleep(0.5)  # the gateway writes its bookkeeping just after the answer

    def result_of(self, method, arguments):
        if method == "getUpdates":
            return self._updates_from(int(arguments.get("offset") or 0))
        if method.startswith(("sendMessage", "sendRichMessage")):
            self.answers.append(arguments)
            chat = _private({"id": arguments.get("chat_id")})
            return {"message_id": 1000 + len(self.answers), "date": int(time.time()), "from": BOT, "chat": chat}
        return {
            "getMe": BOT,
            "getChat": GROUP,
            "getWebhookInfo": {"url": "", "pending_update_count": 0},
            "getFile": {"file_id": "note", "file_unique_id": "note", "file_path": "voice/note.ogg"},
        }.get(method, True)

    def _updates_from(self, offset):
        with self._news:
            return self._news.wait_for(lambda: self._updates[max(offset - 1, 0) :], timeout=1)


def _private(person):
    return {**person, "type": "private"}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.path.startswith("/file/"):
            return self._send("audio/ogg", RECORDING)
        method = self.path.partition("?")[0].rpartition("/")[2]
        result = self.server.telegram.result_of(method, json.loads(body or "{}"))
        self._send("application/json", json.dumps({"ok": True, "result": result}).encode())

    def do_GET(self):
        self.do_POST()

    def _send(self, kind, data):
        with suppress(ConnectionError):  # a gateway that stops drops its long poll
            self.send_response(200)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
