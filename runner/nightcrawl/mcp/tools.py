"""The tools. An agent reads their docstrings and the descriptions of their arguments."""

import asyncio
import time
from concurrent.futures import Future
from typing import Annotated, Any

from mcp.types import CallToolResult
from pydantic import Field

from nightcrawl.api import read
from nightcrawl.api.agent import AgentSession
from nightcrawl.api.maintenance import request_stop
from nightcrawl.errors import UsageError
from nightcrawl.mcp.replies import UNTRUSTED, Matches, PageText, Rows, fits, reply
from nightcrawl.output.status import Status
from nightcrawl.plan import Plan
from nightcrawl_db.enums import RunState

_JOB_HELP = """\
A job, with the keys of a job file. It needs at least one of queries, urls and crawl. Example:
{"name": "vendors", "rows": [{"vendor": "Aster", "site": "aster.example"}],
 "queries": [{"id": "days", "query": "{vendor} backup retention", "sites": ["{site}"],
              "question": "For how many days does {vendor} keep backups?", "type": "number"}],
 "fetch": {"pages": 3}, "budget": {"cost": 0.1}}
Add "answer": {} to have a model answer each question; without it you get passages. "urls": [...] reads known pages, \
and "crawl": [{"url": ..., "max_pages": 50}] follows links. "fetch": {"provider": "direct"} reads pages for free, and \
"search": {"provider": "library"} searches the run's own pages for free. A job can name no file: give rows inline, \
and no outputs. The resource nightcrawl://job-schema has every key."""

Job = Annotated[dict[str, Any], Field(description=_JOB_HELP)]
RunName = Annotated[str, Field(description="A run's name, such as vendors@3, or a job's name for its latest run.")]
Wait = Annotated[float, Field(ge=0, le=86_400, description="The longest that this call waits for the run to end.")]
Offset = Annotated[int, Field(ge=0, le=10**12, description="The next_offset of the previous reply.")]
Table = Annotated[
    str, Field(description="results (a row for each page), queries, sheet, claims, calls, pages or corrections.")
]

_SECONDS_TO_STOP = 20.0


class Tools:
    def __init__(self, session: AgentSession) -> None:
        self._session = session

    def plan(self, job: Job) -> Annotated[CallToolResult, Plan]:
        """Check a job and price it. Nothing is sent, and nothing is spent."""
        return reply(self._session.plan(job))

    async def run(self, job: Job, wait_seconds: Wait = 45) -> Annotated[CallToolResult, Status]:
        """Run a job, and give its status when it ends or the wait does. The run goes on in the server.

        Sending the job of a stopped run again continues that run, and pays for nothing twice. Sending the job of a
        finished run starts a new one, so use `status` to wait for longer.
        """
        started = await asyncio.to_thread(self._session.start, job)
        await _until_done(started.name, None)
        name = started.name.result()
        await _until_done(started.end, wait_seconds)
        if started.end.done():
            started.end.result()
        return reply(await self._settled(name, 0))

    async def status(self, run: RunName, wait_seconds: Wait = 0) -> Annotated[CallToolResult, Status]:
        """Give a run's state, coverage and cost."""
        return reply(await self._settled(run, wait_seconds))

    async def stop(self, run: RunName) -> Annotated[CallToolResult, Status]:
        """Stop a run once the calls already sent have their replies. What it has read is kept."""

        def request() -> str:
            with self._session.opened() as store:
                return request_stop(store, run)[0].name

        return reply(await self._settled(await asyncio.to_thread(request), _SECONDS_TO_STOP))

    def results(self, run: RunName, table: Table = "results", offset: Offset = 0) -> Annotated[CallToolResult, Rows]:
        """Give some rows of a run's table, with excerpts and without whole pages. next_offset is null at the end."""
        with self._session.opened() as store:
            # A reply holds its rows twice, and the second copy can be twice as long.
            for most_bytes in (17_000, 12_500):
                page = read.some_rows(store, run, table, offset, most_bytes)
                if fits(rows := Rows(UNTRUSTED, list(page.rows), page.next_offset)):
                    break
        return reply(rows)

    def read_page(self, run: RunName, url: str, offset: Offset = 0) -> Annotated[CallToolResult, PageText]:
        """Give part of the text of a page that a run has read. next_offset is null at the end."""
        with self._session.opened() as store:
            page = read.describe(store, run, url, self._session.where)
        if page.text is None:
            cause = ", ".join(filter(None, (page.state, page.reason)))
            raise UsageError(f"{run} holds no text of {url} ({cause}). `results` lists the pages that it read.")
        size, address, title = 18_000, (page.url or url)[:2000], page.title and page.title[:300]
        while True:
            end = offset + size if offset + size < len(page.text) else None
            part = PageText(UNTRUSTED, address, title, page.text[offset:end], end)
            if fits(part) or size < 100:
                return reply(part)
            size = size * 3 // 4

    def find(self, text: str, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> Annotated[CallToolResult, Matches]:
        """Search the pages that every run has stored, for free. A page must hold all the words. The best is first."""
        with self._session.opened() as store:
            matches = read.find(store, text, limit)
        while len(matches) > 1 and not fits(Matches(UNTRUSTED, matches)):
            matches.pop()
        return reply(Matches(UNTRUSTED, matches))

    async def _settled(self, run: str, seconds: float) -> Status:
        """The run may be another process's, so only the database tells when it has ended."""

        def look(name: str) -> Status:
            with self._session.opened() as store:
                return read.status(store, name)

        give_up, status = time.monotonic() + seconds, await asyncio.to_thread(look, run)
        while status.state is RunState.RUNNING and (left := give_up - time.monotonic()) > 0:
            await asyncio.sleep(min(left, 0.5))
            status = await asyncio.to_thread(look, status.run)
        return status


async def _until_done(future: Future[Any], seconds: float | None) -> None:
    """A call that is cancelled leaves the future, and so the run, alone."""
    awaited = asyncio.wrap_future(future)
    awaited.add_done_callback(lambda done: done.exception())  # the caller reads it from the future itself
    await asyncio.wait([awaited], timeout=seconds)
