"""One page in a tab: answers its requests, waits until its text has stopped changing, and takes its HTML."""

import asyncio
from base64 import b64decode, b64encode
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic
from typing import Any

from playwright.async_api import Error

from nightcrawl.providers.direct.browser.network import Answer, Asked, Network
from nightcrawl.providers.direct.browser.rendering import Missing, Rendering, Source
from nightcrawl.providers.direct.browser.tab import Tab
from nightcrawl.providers.direct.parsing.documents import MOST_BYTES, TOO_LARGE, decode
from nightcrawl.providers.direct.statuses import failure, redirect
from nightcrawl.providers.replies import Failure, Reply
from nightcrawl.providers.site_requests import PageRequest
from nightcrawl.text.link_targets import resolve_redirect
from nightcrawl.text.storable import storable
from nightcrawl.text.urls import Address, UnusableUrl, as_sent, origin_of, parse_url

_LOOK_EVERY = 0.1
_QUIET, _QUIET_WITHOUT_TEXT = 0.2, 2.0
_LONGEST_TIMER, _LONGEST_TIMER_WITHOUT_TEXT = 3.0, 10.0  # that is waited for
_LITTLE_TEXT = 200  # characters
_PATIENCE = 10.0  # for a page that has text, and never comes to rest
_TIME_TO_SHOW = 2.0  # what has just come
_TIME_TO_ANSWER = 5.0  # after the page's own limit

_MOST_REQUESTS, _MOST_BYTES_IN_ALL = 1000, 4 * MOST_BYTES
_AT_ONCE = 6  # to one host, as in any browser
_CODE = ("Script", "Stylesheet")
_WANTED = (*_CODE, "XHR", "Fetch", "Preflight", "Other")  # the last may be a worker's script
_METHODS = ("GET", "HEAD", "OPTIONS", "POST")  # many an API is read by POST
_NOT_SENT_ON = ("Host", "Connection", "Content-Length", "Transfer-Encoding")
_NOT_PASSED_BACK = (
    *("content-encoding", "content-length", "transfer-encoding"),
    *("content-disposition", "refresh", "link"),
)
# No dialogs, new windows or downloads.
_CONFINED = ("Content-Security-Policy", "sandbox allow-scripts allow-same-origin allow-forms")
_STAY = Answer(204, (), b"")
_HARMLESS = (Failure.NOT_FOUND, Failure.INVALID)  # the page's own answer to these is its text


class Visit:
    def __init__(self, tab: Tab, network: Network, request: PageRequest, source: Source, seconds: float) -> None:
        self._network, self._url, self._source, self._seconds = network, request.url, source, seconds
        self._tab, self._session = tab, tab.session
        self._domain = parse_url(request.url).domain
        # Or any page on the web could act in the user's name.
        self._logs_in = request.may_log_in and network.has_login(request.url)
        self._turns = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(_AT_ONCE))
        self._serving: set[asyncio.Task[None]] = set()
        self._open: dict[str, tuple[Address, float]] = {}  # requests by id, with when they began
        self._missing: list[Missing] = []
        self._requests = self._bytes = 0
        self._has_begun = False
        self._active_at, self._patient_until, self._shown_by = monotonic(), inf, 0.0
        self._ending: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()

    async def render(self) -> Rendering | Reply:
        crashed = failure(Failure.UNREADABLE, "The page crashed its tab, or took more than 1 GB of memory.")
        self._tab.on_request, self._tab.on_crash = self._begin_serving, lambda: self._end(crashed)
        reading = asyncio.create_task(self._read())
        try:
            either: list[asyncio.Future[Any]] = [reading, self._ending]
            await asyncio.wait(either, timeout=self._seconds + _TIME_TO_ANSWER, return_when=asyncio.FIRST_COMPLETED)
            if self._ending.done():
                return self._ending.result()
            if reading.done():
                return reading.result()
            if not self._has_begun:
                raise TimeoutError  # the browser's fault
            said = f"The page's scripts did not end within {self._seconds:g} s (NIGHTCRAWL_TIMEOUT)."
            return failure(Failure.UNREADABLE, said)
        finally:
            for task in (tasks := [reading, *self._serving]):
                task.cancel()
            self._tab.on_request = self._tab.refuse
            await asyncio.gather(*tasks, return_exceptions=True)

    def _end(self, reply: Reply) -> None:
        if not self._ending.done():
            self._ending.set_result(reply)

    async def _read(self) -> Rendering | Reply:
        deadline = monotonic() + self._seconds
        if (await self._session.send("Page.navigate", {"url": self._url})).get("errorText"):
            return failure(Failure.UNREADABLE, "The browser would not open this page.")
        await self._come_to_rest(deadline)
        for address, _ in self._open.values():
            self._note_missing(address, failure(Failure.TEMPORARY, "No reply came in time."))
        match await self._ask(f"take({MOST_BYTES})"):
            case [str(url), str(html)] if url.startswith(f"{origin_of(self._url)}/"):
                with suppress(UnusableUrl):
                    return Rendering(parse_url(url).url, html, tuple(self._missing))
            case [str(), None]:
                return failure(Failure.UNREADABLE, TOO_LARGE)
        return failure(Failure.UNREADABLE, "The page's scripts left no document that can be read.")

    async def _come_to_rest(self, deadline: float) -> None:
        """At rest, no request is open, and the text has stayed the same for longer than any timer has to run."""
        last, longest_timer, was_at_rest = None, _LONGEST_TIMER_WITHOUT_TEXT, False
        while monotonic() < deadline:
            await asyncio.sleep(_LOOK_EVERY)
            match await self._ask(f"look({longest_timer})"):
                case [int(size), int(digest), int() | float() as timer, bool(is_loading)]:
                    now, has_text = monotonic(), size >= _LITTLE_TEXT
                case _:
                    continue
            if (size, digest) != last:
                last, self._active_at = (size, digest), now
            longest_timer = _LONGEST_TIMER if has_text else _LONGEST_TIMER_WITHOUT_TEXT
            # A page with a clock and three words must end too.
            self._patient_until = min(self._patient_until, now + _PATIENCE * (1 if has_text else 2))
            quiet = timer + (_QUIET if has_text else _QUIET_WITHOUT_TEXT)
            is_at_rest = not (self._open or is_loading) and now - self._active_at >= quiet
            is_owed = any(self._is_awaited(*each) or not has_text for each in self._open.values())
            if (is_at_rest and was_at_rest) or (now > max(self._patient_until, self._shown_by) and not is_owed):
                return
            was_at_rest = is_at_rest

    def _is_awaited(self, address: Address, began: float) -> bool:
        """A site's own data may be slow. What a page asks for later than this, it would ask for again and again."""
        return address.domain == self._domain and began < self._patient_until

    async def _ask(self, call: str) -> object:
        """The page can change what this gives, so nothing is assumed of it."""
        asked = {"expression": f"__nightcrawl.{call}", "returnByValue": True}
        try:
            return (await self._session.send("Runtime.evaluate", asked))["result"].get("value")
        except Error as error:
            if "Protocol error" not in error.message or "closed" in error.message:
                raise
            return None  # its document was replaced just then

    def _begin_serving(self, paused: dict[str, Any]) -> None:
        self._serving.add(task := asyncio.create_task(self._serve(paused)))
        task.add_done_callback(self._serving.discard)

    async def _serve(self, paused: dict[str, Any]) -> None:
        request_id, is_document = paused["requestId"], paused["resourceType"] == "Document"
        with suppress(Exception):  # the page has dropped the request, or is gone
            try:
                answer = self._document(paused) if is_document else await self._part(paused)
                if answer:
                    await self._session.send("Fetch.fulfillRequest", {"requestId": request_id, **_as_protocol(answer)})
                    return
            except (Error, UnusableUrl):  # the browser does not take such a reply, or we such an address
                pass
            finally:
                self._note_ended(request_id)
            await self._tab.refuse(paused)

    def _note_ended(self, request_id: str) -> None:
        if began := self._open.pop(request_id, None):
            self._active_at = monotonic()
            if self._is_awaited(*began):
                self._shown_by = self._active_at + _TIME_TO_SHOW

    def _document(self, paused: dict[str, Any]) -> Answer | None:
        """A page that goes to another is a redirect, so robots.txt, the pace and the ledger hold for that one."""
        request = paused["request"]
        if paused["frameId"] != self._tab.frame_id:
            return None  # a frame is a page of its own, to which a crawl has the link
        if not self._has_begun:
            self._has_begun = True
            return _first_answer(self._source)
        # A page that sets a cookie and loads itself again is testing for robots.
        if request["method"] == "GET" and as_sent(resolve_redirect(self._url, request["url"]).url) != as_sent(
            self._url
        ):
            self._end(redirect(self._url, request["url"] + request.get("urlFragment", "#"), 200))
        return _STAY

    async def _part(self, paused: dict[str, Any]) -> Answer | None:
        request, kind = paused["request"], paused["resourceType"]
        headers = {name.title(): value for name, value in request["headers"].items()}
        is_icon = kind == "Other" and headers.get("Accept", "").startswith("image/")
        if kind not in _WANTED or is_icon or request["method"] not in _METHODS:
            return None
        address = resolve_redirect(self._url, f"{request['url']}#")
        self._requests += 1
        if self._requests > _MOST_REQUESTS or self._bytes > _MOST_BYTES_IN_ALL:
            self._end(failure(Failure.UNREADABLE, "The page asks for more than 1,000 files, or 100 MB."))
            return None
        self._open[paused["requestId"]] = address, monotonic()
        headers = {name: value for name, value in headers.items() if name not in _NOT_SENT_ON}
        body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ())) or None
        async with self._turns[address.host]:
            found = await self._network.answer(
                Asked(address.url, request["method"], headers, body, is_code=kind in _CODE, logs_in=self._logs_in)
            )
        if kind != "Stylesheet" and (cause := found.failed if isinstance(found, Answer) else found):
            self._note_missing(address, cause)
        if isinstance(found, Reply):
            return None
        self._bytes += len(found.body)
        return found

    def _note_missing(self, address: Address, cause: Reply) -> None:
        is_own = address.domain == self._domain
        if cause.content is Failure.THROTTLED and not is_own:  # which must not slow the page's own site
            cause = replace(cause, content=Failure.TEMPORARY, retry_after=None)
        if cause.content not in _HARMLESS:
            message = f"The page needs {address.url.partition('?')[0][:300]}. {cause.message}"
            self._missing.append(Missing(replace(cause, message=message), is_own))


def _first_answer(source: Source) -> Answer:
    source.body.seek(0)
    body, document = source.body.read(), source.document
    # Told nothing, Chromium takes UTF-8 for windows-1252.
    charset = document.charset or (decode(document, body)[0] == "utf-8" and "utf-8")
    kind = "application/xhtml+xml" if "xhtml" in document.media_type else "text/html"
    own = [
        ("Content-Type", f"{kind}; charset={charset}" if charset else kind),
        *(("Set-Cookie", f"{cookie}; Path=/") for cookie in source.cookies.split("; ") if cookie),
        _CONFINED,
    ]
    return Answer(200, (*own, *(each for each in source.headers if each[0].lower() != "content-type")), body)


def _as_protocol(answer: Answer) -> dict[str, object]:
    headers = [(name, value) for name, value in answer.headers if name.lower() not in _NOT_PASSED_BACK]
    return {
        "responseCode": answer.status,
        "responsePhrase": "OK",  # it is needed with any status that Chromium has no words for
        "responseHeaders": [{"name": name, "value": storable(value)} for name, value in headers],
        "body": b64encode(answer.body).decode(),
    }
