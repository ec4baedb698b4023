"""A scripted model server that speaks both APIs, and talk for it to curate."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

FACTS = ("My dog is called Biscotti.", "My daughter is allergic to cashews.", "I live in Tromsø.")
CURATED = "In short: "


class Http(NamedTuple):
    status: int
    body: str = '{"error": {"message": "refused"}}'
    headers: tuple = ()


def section(prompt, name):
    """The records under one of a prompt's headings."""
    lines = prompt.split(f"\n\n{name} (")[1].split("\n\n")[0].split("\n")[1:]
    return [json.loads(line) for line in lines]


def answer(*items):
    return json.dumps({"items": list(items)})


def item(text, turn=1, kind="fact", **fields):
    return {"kind": kind, "text": text, "turn": turn, "weight": 4, "replaces": None, **fields}


def curate(prompt):
    """A model that keeps the first sentence of each message of the user's, in a form that extraction never has."""
    said = [turn for turn in section(prompt, "TURNS") if turn["from"] == "user"]
    return answer(*(item(CURATED + turn["text"].split(". ")[0][:80], turn["n"]) for turn in said))


def talk(state, *facts, at=None, **options):
    """A finished episode from within the last two days, long enough for a model."""
    at = (time.time() // 86400 - 1) * 86400 + 12 * 3600 if at is None else at
    return state.session(at=at, **options).say(*(facts or FACTS)).reset()


class Server:
    """`script(prompt)` returns the model's text, an `Http`, or a function that writes the whole response."""

    def __init__(self):
        self.script, self.requests, self.tokens = curate, [], None
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def prompts(self):
        return [body["messages"][0]["content"] for _, _, body in self.requests]

    def config(self, via="openai", **keys):
        keys = {"via": via, "model": "m", "base_url": self.url, **keys}
        return "[flush]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in keys.items())

    def hang(self, prompt):
        self.closing.wait()
        return ""

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self._send(self.server.owner.script(self.path))

    def do_POST(self):
        server, body = self.server.owner, json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append((self.path, self.headers, body))
        reply = server.script(body["messages"][0]["content"])
        with suppress(ConnectionError):
            if isinstance(reply, str):
                reply = Http(200, json.dumps(response(self.path, reply, server.tokens or 0)))
            reply(self.wfile) if callable(reply) else self._send(reply)

    def _send(self, reply):
        data = reply.body if isinstance(reply.body, bytes) else reply.body.encode()
        self.send_response(reply.status)
        for name, value in (*reply.headers, ("content-length", len(data))):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)


def response(path, text, tokens):
    if path.endswith("/messages"):
        head = {"id": "m1", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
        usage = {"input_tokens": tokens, "output_tokens": 0}
        return {**head, "content": [{"type": "text", "text": text}], "usage": usage}
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 0, "total_tokens": tokens}
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
