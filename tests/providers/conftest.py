import json
from types import SimpleNamespace

import pytest
from aiohttp import web

from nightcrawl.catalog import SEARCH_SERVICES
from nightcrawl.job import Search
from nightcrawl.providers.client import Client
from nightcrawl.providers.search import check_search, search_request
from nightcrawl.settings import Where, load_settings

KEY = "sk-0123456789abcdefWXYZ"


class Server:
    """Says what it is told to, byte for byte, which the sandbox is too well-mannered to do."""

    def __init__(self):
        self.heard = []
        self.says({"title": "", "content": "Text"})

    def says(self, body, status=200, headers=None):
        async def answer(request):
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            return web.Response(body=data, status=status, headers=headers)

        self.answer = answer

    def refuses(self, status, message="No", headers=None):
        self.says({"error": {"message": message, "code": "invalid_request_error"}}, status, headers)

    async def handle(self, request):
        body = b"" if request.method == "CONNECT" else await request.read()
        self.heard.append(
            SimpleNamespace(line=f"{request.method} {request.raw_path}", headers=request.headers, body=body)
        )
        return await self.answer(request)


@pytest.fixture
async def serve():
    runners = []

    async def serve(tls=None):
        server = Server()
        runner = web.ServerRunner(web.Server(server.handle, handler_cancellation=True), shutdown_timeout=0.01)
        runners.append(runner)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        server.host = f"127.0.0.1:{runner.addresses[0][1]}"
        server.url, server.close = f"http://{server.host}", runner.cleanup
        return server

    yield serve
    for runner in runners:
        await runner.cleanup()


@pytest.fixture
def key():
    return KEY


@pytest.fixture
async def server(serve, monkeypatch):
    service = await serve()
    monkeypatch.setenv("DEEPSEEK_BASE_URL", service.url)
    monkeypatch.setenv("DEEPSEEK_API_KEY", KEY)
    return service


@pytest.fixture
def call(server, monkeypatch):
    """Makes one call, with any further variables set."""

    async def call(lane="fetch", **variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        payload = "https://a.example/" if lane == "fetch" else '{"need_content": true}'
        async with Client(load_settings(Where())) as client:
            return await (client.balance() if lane == "balance" else client.send(lane, "deepseek", payload))

    return call


@pytest.fixture
def ask(server, monkeypatch):
    """Makes one search with a provider that `server` plays. Every provider has a key, each its own."""
    for name in SEARCH_SERVICES:
        monkeypatch.setenv(f"NIGHTCRAWL_{name.upper()}_URL", server.url)
        monkeypatch.setenv(f"{name.upper()}_API_KEY", f"key-of-{name}-0123456789")

    async def ask(provider, words="tide tables", **options):
        settings, search = load_settings(Where()), Search(words, provider, **options)
        check_search(search)
        async with Client(settings) as client:
            return await client.send("search", provider, search_request(search, settings.prices(None)).body)

    return ask
