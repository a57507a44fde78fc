"""A server on loopback that speaks OpenAI's chat completions and Anthropic's messages."""

import json
import socket
import struct
import sys
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    body: dict
    headers: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def schema(self):
        openai = self.body.get("response_format", {}).get("json_schema", {})
        return (openai or self.body.get("output_config", {}).get("format", {})).get("schema")

    @property
    def kind(self):
        return self.schema["title"] if self.schema else "item"


@dataclass
class Says:
    text: str | None
    finish: str = "stop"


@dataclass
class Raw:
    status: int
    body: object
    content_type: str = "application/json"
    retry_after_ms: int = 1


# In place of a reply, the connection is reset.
RESET = Raw(0, None)


def error(status, message, code=None):
    return Raw(status, {"error": {"message": message, "code": code}})


class Loopback(ThreadingHTTPServer):
    """A subclass has `respond`, which takes a request's path, headers and body, and gives a Raw."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that was killed, or gave up, is part of many tests."""
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, client_address)


class Server(Loopback):
    """`script` takes a Call and gives a text, an object to send as JSON text, a Says or a Raw."""

    def __init__(self):
        super().__init__()
        self.calls = []
        self.script = lambda call: "Answer: A"

    def model(self, provider="openai", name="m"):
        return f"{provider}/{name}@{self.url}{'/v1' if provider == 'openai' else ''}"

    def respond(self, path, headers, body):
        call = Call(json.loads(body), dict(headers))
        self.calls.append(call)
        reply = self.script(call)
        if not isinstance(reply, Says | Raw):
            reply = Says(reply if isinstance(reply, str) else json.dumps(reply))
        if isinstance(reply, Says):
            shapes = {"/v1/chat/completions": completion, "/v1/messages": _message}
            reply = Raw(200, shapes[path](reply)) if path in shapes else Raw(404, {"error": "no such path"})
        return reply


def completion(says):
    message = {"role": "assistant", "content": says.text}
    if says.finish == "refusal":
        message = {"role": "assistant", "content": None, "refusal": says.text}
    choice = {"index": 0, "message": message, "finish_reason": "length" if says.finish == "length" else "stop"}
    usage = {"prompt_tokens": 20, "completion_tokens": 5, "total_tokens": 25}
    return {"model": "m", "choices": [choice], "usage": usage}


def _message(says):
    thinking = {"type": "thinking", "thinking": "Answer: A", "signature": ""}
    return {
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [thinking] + ([{"type": "text", "text": says.text}] if says.text else []),
        "stop_reason": {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[says.finish],
        "usage": {"input_tokens": 20, "output_tokens": 5},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        reply = self.server.respond(self.path, self.headers, sent)
        if reply is RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            return
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        self.send_header("content-type", reply.content_type)
        self.send_header("content-length", str(len(body)))
        self.send_header("retry-after-ms", str(reply.retry_after_ms))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
