"""Loopback servers for tests: a site whose pages a test sets, and an OpenAI-compatible chat server."""

import json
import re
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    body: bytes


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = object()


class Server:
    """Answers each request with `self.answer(request)`: a Reply, or HANG_UP."""

    def __init__(self):
        self.received = []
        outer = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                outer.received.append(request := Received(self.command, self.path, self.headers, body))
                reply = outer.answer(request)
                if reply is HANG_UP:
                    return
                data = reply.body if isinstance(reply.body, bytes) else reply.body.encode()
                self.send_response(reply.status)
                headers = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(data)}
                for name, value in (headers | reply.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._http.shutdown()
        self._http.server_close()


class Site(Server):
    """`site.add("/a", html)` returns the URL. A page may also be a Reply, or a function of the request."""

    def __init__(self):
        self.pages = {}
        super().__init__()

    def add(self, path, page):
        self.pages[path] = page
        return self.url + path

    @property
    def paths(self):
        return [request.path for request in self.received if request.path != "/favicon.ico"]

    def answer(self, request):
        page = self.pages.get(request.path.partition("?")[0], Reply("not found", 404))
        page = page(request) if callable(page) else page
        return Reply(page) if isinstance(page, str) else page


class ChatServer(Server):
    """Replies from `script` in order, then with `default`.

    A reply is text, a dict (sent as JSON), a raw Reply, HANG_UP, or a function of the prompt that gives one.
    """

    def __init__(self):
        self.script = []
        self.default = ""
        self.requests = []
        super().__init__()
        self.base_url = f"{self.url}/v1"
        self.options = {"model": "scripted", "base_url": self.base_url}
        self.flags = ["--model", "scripted", "--base-url", self.base_url]

    @property
    def prompts(self):
        return [prompt_of(request) for request in self.requests]

    def answer(self, request):
        self.requests.append(body := json.loads(request.body))
        reply = self.script.pop(0) if self.script else self.default
        reply = reply(prompt_of(body)) if callable(reply) else reply
        if isinstance(reply, Reply) or reply is HANG_UP:
            return reply
        return completion(reply, usage={"prompt_tokens": len(prompt_of(body)) // 4, "completion_tokens": 10})


def prompt_of(request):
    contents = (message["content"] for message in request["messages"])
    return "\n\n".join(content if isinstance(content, str) else content[0]["text"] for content in contents)


def completion(content, usage=None, finish_reason="stop"):
    message = {"role": "assistant", "content": json.dumps(content) if isinstance(content, dict) else content}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return json_reply({"id": "1", "object": "chat.completion", "choices": [choice], "usage": usage})


def json_reply(value, status=200, headers=None):
    return Reply(json.dumps(value), status, {"Content-Type": "application/json"} | (headers or {}))


def ref_of(label, text):
    """The ref of the first control in a prompt or view whose markup holds `label`."""
    page = text.rpartition("<pages>")[2]
    found = re.search(rf"\[(e\d+)[^\[\]]*?{re.escape(label)}", page)
    assert found, f"no control {label!r} in:\n{page}"
    return found[1]


def choose(action, label=None, **fields):
    """A scripted reply that acts on the control labelled `label`, if the prompt shows it."""
    return lambda prompt: {"action": action, "ref": ref_of(label, prompt) if label else "", **fields}
