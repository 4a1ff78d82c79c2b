"""Web sites on loopback, for the tests of direct fetching and crawls."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROSE = (
    "The harbour office keeps a record of every vessel that ties up overnight, and sends it to the port authority. "
    "Pilots board outside the breakwater, where the channel is dredged to eleven metres. "
    "In winter the eastern quay is closed, and the ferries use the old grain pier instead."
)


@dataclass
class Visit:
    target: str  # the path and the query, as they were sent
    headers: Message
    at: float
    method: str = "GET"
    body: bytes = b""


@dataclass
class Answer:
    body: object = b""  # text, bytes, or an iterator of bytes that ends with the connection
    status: int | None = 200  # None hangs up
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)
    delay: float = 0


def page(text="", links=(), title="Harbour notes", **options):
    """A page that passes the content check. `text` is HTML."""
    menu = "".join(f'<a href="{link}">More</a> ' for link in links)
    return Answer(f"<title>{title}</title><nav>{menu}</nav><h1>{title}</h1><p>{PROSE}</p><div>{text}</div>", **options)


def app(script, body="", **options):
    """A shell. Its script has `root`, and `fill(html)`, which puts that there after enough prose to be content."""
    fill = f"const fill = html => root.innerHTML = `<p>{PROSE}</p>` + html;"
    return Answer(
        f'<!doctype html><title>App</title><div id="root">{body}</div><script>{fill}{script}</script>', **options
    )


def script(code, **options):
    return Answer(code, type="text/javascript", **options)


def plain(text, status=200, **options):
    return Answer(text, status, "text/plain; charset=utf-8", **options)


def moved(to, status=302):
    return Answer(status=status, headers={"Location": to})


def sitemap(*urls, index=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return Answer(f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>', type="text/xml")


class Site:
    """Serves for the length of a `with` block. Set NIGHTCRAWL_PRIVATE_HOSTS to let a direct fetch reach it.

    `pages` maps a target to an `Answer`, or to a function from a `Visit` to one. `otherwise` answers the rest.
    On Linux, each of 127.0.0.2, 127.0.0.3 and so on is a `host`, and so a domain, of its own.
    """

    def __init__(self, host="127.0.0.1", tls=None):
        self.pages = {}
        self.otherwise = plain("No such page", 404)
        self.visits = []
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def targets(self):
        """What was asked for, in order, without robots.txt."""
        return [visit.target for visit in self.visits if not visit.target.endswith("/robots.txt")]


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def server_bind(self):
        """Without the look-up of the host's name, which can take seconds."""
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # a client may leave in the middle of an answer
            super().handle()

    def do_POST(self):
        self.do_GET(self.rfile.read(int(self.headers["Content-Length"] or 0)))

    do_OPTIONS = do_DELETE = do_POST

    def do_GET(self, sent=b""):
        site, visit = self.server.site, Visit(self.path, self.headers, time.monotonic(), self.command, sent)
        site.visits.append(visit)
        answer = site.pages.get(visit.target, site.otherwise)
        if callable(answer):
            answer = answer(visit)
        time.sleep(answer.delay)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        is_whole = isinstance(body, bytes)
        if answer.status is None:
            self.close_connection = True
            return
        self.send_response(answer.status)
        framing = {"Content-Length": len(body)} if is_whole else {"Connection": "close"}
        for name, value in ({"Content-Type": answer.type} | framing | answer.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        for piece in [body] if is_whole else body:
            self.wfile.write(piece)

    def log_message(self, *_):
        pass
