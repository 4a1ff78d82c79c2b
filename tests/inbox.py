"""A notification service on loopback."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

from apprise import Apprise

from nightcrawl.output.notify import Notifier


class Letterbox(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.notes.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.paths.append(self.path)
        usual = (403 if "closed" in self.path else 200, {})
        status, reply, *headers = self.server.replies.pop(0) if self.server.replies else usual
        body = json.dumps(reply).encode()
        self.send_response(status)
        for header in [*headers, ("Content-Length", len(body))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Inbox(HTTPServer):
    """A notification service, or a proxy. It gives its `replies` in order, and then takes every message."""

    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), Letterbox)
        self.notes, self.paths, self.replies, self.waits = [], [], [], []
        self.url, self.address = (f"{scheme}://127.0.0.1:{self.server_port}" for scheme in ("json", "http"))
        self._monkeypatch = monkeypatch

    def notifier(self, urls=None, **proxies):
        return Notifier(urls or self.url, proxies, self.waits.append)

    def posing_as(self, url):
        """A notifier for a real service's URL, whose requests come here."""
        self._monkeypatch.setattr(type(Apprise.instantiate(url)), "notify_url", f"{self.address}/")
        return self.notifier(url, https=self.address)
