"""Anthropic's Messages API on loopback, for seeing where a gateway puts its cache breakpoints."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Anthropic:
    """`reply(request)` returns text or a (tool, arguments) pair."""

    def __init__(self, reply):
        self.reply, self.requests = reply, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()


def blocks_of(request):
    """(a block as JSON, whether a cache breakpoint follows it), in the order in which the provider caches them."""
    parts = [("tool", request.get("tools", [])), ("system", request.get("system", []))]
    parts += [(message["role"], message["content"]) for message in request["messages"]]
    return [
        (json.dumps([role, {**block, "cache_control": None}], sort_keys=True), "cache_control" in block)
        for role, content in parts
        for block in ([{"type": "text", "text": content}] if isinstance(content, str) else content)
    ]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.model.requests.append(request)
        events = _events(request, self.server.model.reply(request))
        body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _events(request, answer):
    if isinstance(answer, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    else:
        block = {"type": "tool_use", "id": f"toolu{uuid.uuid4().hex[:8]}", "name": answer[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer[1])}, "tool_use"
    usage = {"input_tokens": 100, "output_tokens": 5}
    message = {"id": "m1", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]
