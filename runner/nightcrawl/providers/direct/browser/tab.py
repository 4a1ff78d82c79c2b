"""A tab in a context of its own. It is emptied and used again for the same origin, which halves a page's CPU.

Requests are caught through Chromium's own protocol. Playwright's `route` misses the steps of a redirect, and lets a
page read other origins that a browser would keep from it.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext

_SCRIPT = Path(__file__).with_name("page.js").read_text("utf-8")
_MOST_PAGES = 25  # its process and Playwright keep something of each
_TIME_TO_EMPTY = 5


class Tab:
    def __init__(self, context: BrowserContext, origin: str) -> None:
        self.context, self.origin, self._pages = context, origin, 0
        self.on_request: Callable[[dict[str, Any]], Awaitable[None] | None] = self.refuse
        self.on_crash: Callable[[], None] = lambda: None

    async def open(self) -> None:
        page = await self.context.new_page()
        page.on("crash", lambda _: self.on_crash())
        self.session = session = await self.context.new_cdp_session(page)
        session.on("Fetch.requestPaused", lambda paused: self.on_request(paused))
        frames, *_ = await asyncio.gather(
            session.send("Page.getFrameTree"), session.send("Fetch.enable"), page.add_init_script(_SCRIPT)
        )
        self._page, self.frame_id = page, frames["frameTree"]["frame"]["id"]

    async def refuse(self, paused: dict[str, Any]) -> None:
        with suppress(Exception):  # the page has dropped the request, or is gone
            await self.session.send("Fetch.failRequest", {"requestId": paused["requestId"], "errorReason": "Failed"})

    async def empty(self) -> bool:
        """Leave nothing of its page for the next. Says whether it is fit for one."""
        self._pages += 1
        if self._pages < _MOST_PAGES:
            with suppress(Exception):
                async with asyncio.timeout(_TIME_TO_EMPTY):
                    await self._page.goto("about:blank", wait_until="commit")
                    stored = {"origin": self.origin, "storageTypes": "all"}
                    await self.session.send("Storage.clearDataForOrigin", stored)
                    await self.context.clear_cookies()
                return True
        return False
