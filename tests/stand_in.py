"""A web server on loopback that stands in for an outside service."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.replies = {}
        self.requests = []
        self.closing = threading.Event()

    def answer(self, path, body="", *, status=200, headers=None):
        """`body` is text, bytes, or a function that yields chunks. Other paths answer 404."""
        self.replies[path] = (status, headers or {}, body)

    def drip(self):
        """A body that never ends."""
        while not self.closing.wait(0.02):
            yield b" "


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(self.path, self.headers, sent))
        path = unquote(urlsplit(self.path).path)
        status, headers, body = self.server.replies.get(path, (404, {}, "Not found"))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in body() if callable(body) else [body]:
                self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *args):
        pass


@contextmanager
def stand_in():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
