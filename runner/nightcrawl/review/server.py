"""Serves one review, on loopback, to whoever has its secret."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import asdict

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ValidationError

from nightcrawl.api.review import Action, Review
from nightcrawl.errors import NightcrawlError, UsageError

_LOOPBACK = "127.0.0.1"
_CELL = "/{secret}/cells/{query:[0-9]{1,18}}"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page has the rest of its policy
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class _Decision(BaseModel):
    action: Action
    seen: str | None = None
    value: str = ""
    note: str = ""


def serve(review: Review, port: int, announce: Callable[[str], None]) -> None:
    """Until the process is interrupted. Port 0 is any free one."""

    async def wait() -> None:
        async with _listening(review, port) as address:
            announce(address)
            await asyncio.Event().wait()

    asyncio.run(wait())


@asynccontextmanager
async def _listening(review: Review, port: int) -> AsyncIterator[str]:
    # It is in the path, since a cookie would go to every other server on this machine too.
    secret = secrets.token_urlsafe(24)
    runner = web.AppRunner(_application(review, secret), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, _LOOPBACK, port).start()
        except OSError as error:
            why = os.strerror(error.errno or 0)
            raise UsageError(f"Port {port} cannot be used: {why}. Give another --port, or none.") from None
        yield f"http://{_LOOPBACK}:{runner.addresses[0][1]}/{secret}/"
    finally:
        await runner.cleanup()


def _application(review: Review, secret: str) -> web.Application:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            response = await handler(request) if _is_the_owners(request, secret) else _refusal()
        except NightcrawlError as error:
            response = web.Response(status=400 if isinstance(error, UsageError) else 503, text=str(error))
        except ValidationError:
            response = web.Response(status=400, text="The request is not one that the page makes. Load it again.")
        response.headers.update(_HEADERS)
        return response

    async def page(_: web.Request) -> web.Response:
        return web.Response(body=await asyncio.to_thread(review.page), content_type="text/html", charset="utf-8")

    async def cell(request: web.Request) -> web.Response:
        return web.json_response(asdict(await asyncio.to_thread(review.cell, int(request.match_info["query"]))))

    async def decide(request: web.Request) -> web.Response:
        query_id, made = int(request.match_info["query"]), _Decision.model_validate_json(await request.read())
        fresh = await asyncio.to_thread(review.act, query_id, made.action, made.seen, made.value, made.note)
        return web.json_response(asdict(fresh))

    application = web.Application(middlewares=[guard])
    application.add_routes([web.get("/{secret}/", page), web.get(_CELL, cell), web.post(_CELL, decide)])
    return application


def _is_the_owners(request: web.Request, secret: str) -> bool:
    """Any port will do in `Host`, for a tunnel. Another name there may be a site's that has pointed it at loopback."""
    host, given = request.headers.get("Host", ""), request.match_info.get("secret", "")
    return (
        host.partition(":")[0] in (_LOOPBACK, "localhost")
        and request.headers.get("Origin") in (None, f"http://{host}")
        and given.isascii()
        and secrets.compare_digest(given, secret)
    )


def _refusal() -> web.Response:
    return web.Response(status=403, text="Open the whole address that `nightcrawl review` printed.")
