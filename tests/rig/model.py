"""An OpenAI-compatible model on loopback that records what it is asked."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model:
    """`reply(request)` returns text, a (tool, arguments) pair, or an HTTP status to fail with."""

    def __init__(self, reply=lambda request: "Noted."):
        self.reply, self.requests = reply, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()


def text_of(request, *roles):
    """All the text in a request's messages, or in those of the given roles."""
    parts = []
    for message in request["messages"]:
        if not roles or message["role"] in roles:
            content = message.get("content") or ""
            parts += [content] if isinstance(content, str) else [block.get("text", "") for block in content]
    return "\n".join(parts)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if not self.path.endswith("/chat/completions"):
            return self._send(404, "application/json", "{}")
        self.server.model.requests.append(body)
        self._send(*_respond(body, self.server.model.reply(body)))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _respond(request, answer):
    if isinstance(answer, int):
        return answer, "application/json", json.dumps({"error": {"message": "refused"}})
    if isinstance(answer, str):
        message, finish = {"role": "assistant", "content": answer}, "stop"
    else:
        function = {"name": answer[0], "arguments": json.dumps(answer[1])}
        call = {"index": 0, "id": "call" + uuid.uuid4().hex[:8], "type": "function", "function": function}
        message, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    head = {"id": "c1", "created": 1, "model": request.get("model")}
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105}
    if not request.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": finish}
        body = {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
        return 200, "application/json", json.dumps(body)
    chunks = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
    ]
    events = [json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks] + ["[DONE]"]
    return 200, "text/event-stream", "".join(f"data: {event}\n\n" for event in events)
