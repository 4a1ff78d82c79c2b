"""One Chromium for the process. It starts for the first page that needs it, and again if it dies.

It can open no connection: its proxy has a name that, like every other, it is told not to find. `network` makes its
requests. It ends when the pipe from Playwright closes, so it cannot outlive this process.
"""

import asyncio
import os
import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from typing import TYPE_CHECKING

from nightcrawl.errors import SettingsError
from nightcrawl.providers.direct.browser.program import find_browser
from nightcrawl.providers.direct.browser.rendering import Rendering, Source
from nightcrawl.providers.direct.connections import Connections
from nightcrawl.providers.direct.parsing.pool import plain_environment
from nightcrawl.providers.direct.statuses import failure
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest
from nightcrawl.settings import Settings
from nightcrawl.text.urls import origin_of

if TYPE_CHECKING:
    from playwright.async_api import Browser as Chromium
    from playwright.async_api import BrowserContext

    from nightcrawl.providers.direct.browser.network import Network
    from nightcrawl.providers.direct.browser.tab import Tab

TABS = min(8, 3 * (os.cpu_count() or 1))  # a page spends most of its time waiting
_MOST_BYTES = 1024**3  # of one page's process
_WATCH_EVERY = 0.25
_TIME_TO_START, _TIME_TO_CLOSE = 60, 10
_NO_PROXY = "http://proxy.invalid:1"
_FEATURES_OFF = (
    # Our flag replaces Playwright's own, which has these.
    "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,Translate,PaintHolding,"
    # WebRTC would join the local network's multicast group.
    "WebRtcHideLocalIpsWithMdns,"
    # Each new context would start processes for an address bar and for a next page, which doubles a page's CPU.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,RenderDocument"
)
# Each context has a window, and drawing or resizing it costs more than a light page does.
CPU_FLAGS = (f"--disable-features={_FEATURES_OFF}", "--window-size=1280,900", "--animation-duration-scale=0")
_FLAGS = (
    *CPU_FLAGS,
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # WebRTC sends UDP past any proxy. The flag has had both names.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_NO_SANDBOX = re.compile(r"No usable sandbox|sandboxing failed|Failed to move to new namespace", re.IGNORECASE)


class Browser:
    def __init__(
        self, settings: Settings, connections: Connections, read_robots: Callable[[RobotsRequest], Awaitable[Reply]]
    ) -> None:
        self._settings, self._connections, self._read_robots = settings, connections, read_robots
        self._tabs, self._starting, self._running = asyncio.Semaphore(TABS), asyncio.Lock(), AsyncExitStack()
        self._chromium: Chromium | None = None
        self._network: Network | None = None
        self._idle: list[Tab] = []
        self.waiting: set[asyncio.Task[object] | None] = set()
        """The tasks whose pages have no tab yet."""

    async def render(self, request: PageRequest, source: Source) -> Rendering | Reply:
        self.waiting.add(task := asyncio.current_task())
        try:
            async with self._tabs:
                self.waiting.discard(task)
                return await self._render(request, source)
        except SettingsError as error:
            return failure(Failure.THIS_MACHINE, str(error))
        except Exception:  # Playwright has no one type for a browser that has gone
            while self._idle:  # they have gone with it
                await _ended(self._idle.pop().context.close())
            return failure(Failure.TEMPORARY, "The browser stopped while it had this page open.")
        finally:
            self.waiting.discard(task)

    async def version(self) -> str:
        """Starts it, and raises SettingsError if that fails."""
        return (await self._start()).version

    async def close(self) -> None:
        if self._network:
            await self._network.close()
        await self._running.aclose()

    async def _render(self, request: PageRequest, source: Source) -> Rendering | Reply:
        tab, is_kept = await self._tab_for(origin_of(request.url)), False
        from nightcrawl.providers.direct.browser.network import Network
        from nightcrawl.providers.direct.browser.visit import Visit

        self._network = self._network or Network(self._connections, self._read_robots)
        try:
            rendered = await Visit(tab, self._network, request, source, self._settings.timeout).render()
            is_kept = isinstance(rendered, Rendering) and await tab.empty()
            return rendered
        finally:
            if is_kept:
                self._idle.append(tab)
            else:
                await _ended(tab.context.close())

    async def _tab_for(self, origin: str) -> "Tab":
        """An idle tab of another origin makes way, so that no more are open than can be at work."""
        if tab := next((each for each in self._idle if each.origin == origin), None):
            self._idle.remove(tab)
            return tab
        if self._idle and self._chromium and len(self._chromium.contexts) >= TABS:
            await _ended(self._idle.pop(0).context.close())
        context = await self._new_context()
        from nightcrawl.providers.direct.browser.tab import Tab

        try:
            await asyncio.wait_for((tab := Tab(context, origin)).open(), _TIME_TO_START)
        except Exception:
            await _ended(context.close())
            raise
        return tab

    async def _new_context(self) -> "BrowserContext":
        """Only asking shows whether the browser still works."""

        async def of(chromium: "Chromium") -> "BrowserContext":
            name = self._connections.user_agent
            asking = chromium.new_context(
                user_agent=name, no_viewport=True, accept_downloads=False, service_workers="block"
            )
            return await asyncio.wait_for(asking, _TIME_TO_START)

        async with self._starting:
            if self._chromium:
                with suppress(Exception):
                    return await of(self._chromium)
            self._idle.clear()
            await self._running.aclose()
            self._chromium = await self._start()
            return await of(self._chromium)

    async def _start(self) -> "Chromium":
        program = find_browser(self._settings)
        from playwright.async_api import async_playwright

        try:
            playwright = await async_playwright().start()
            self._running.push_async_callback(lambda: _ended(playwright.stop()))
            chromium = await playwright.chromium.launch(
                executable_path=program,
                args=_FLAGS,
                proxy={"server": _NO_PROXY, "bypass": "<-loopback>"},
                env={**plain_environment()},
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),  # it cannot start as root
                handle_sigint=False,  # Ctrl-C lets the pages in hand finish
                timeout=_TIME_TO_START * 1000,
            )
        except Exception as error:
            advice = "Check that it starts, or name another in NIGHTCRAWL_BROWSER."
            if _NO_SANDBOX.search(str(error)):
                advice = "Its sandbox needs user namespaces, or a package such as chromium-sandbox."
            raise SettingsError(f"The browser {program} did not start. {advice}") from None
        self._running.push_async_callback(lambda: _ended(chromium.close()))
        self._running.callback(asyncio.create_task(_limit_memory(chromium)).cancel)
        return chromium


async def _ended(closing: Awaitable[None]) -> None:
    with suppress(Exception):
        async with asyncio.timeout(_TIME_TO_CLOSE):
            await closing


async def _limit_memory(chromium: "Chromium") -> None:
    """End the process of a page that takes too much. Chromium's own limit covers the scripts' objects alone."""
    import psutil

    with suppress(Exception):  # the browser has gone
        session = await chromium.new_browser_cdp_session()
        while True:
            await asyncio.sleep(_WATCH_EVERY)
            listed = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
            for pid in (each["id"] for each in listed if each["type"] == "renderer"):
                with suppress(psutil.Error, ValueError):
                    process = psutil.Process(pid)
                    # A browser in a container of its own gives ids that mean other processes here.
                    if process.memory_info().rss > _MOST_BYTES and psutil.Process() in process.parents():
                        process.kill()
