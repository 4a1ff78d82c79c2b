"""Parser processes. A C library can crash or hang, and only a process can be stopped without harm to the rest.

They are plain subprocesses: multiprocessing would run the user's script again in each, or fork a threaded program.
"""

import asyncio
import os
import pickle
import signal
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from nightcrawl.providers.direct.parsing.documents import Document, Parsed, Unreadable
from nightcrawl.providers.direct.parsing.process import LENGTH

_PROGRAM = """\
import sys
sys.path[:] = sys.argv[2:]
from nightcrawl.providers.direct.parsing.process import serve
serve(float(sys.argv[1]))
"""
_PASSED_ON = ("PATH", "PYTHON", "LD_", "DYLD_", "LANG", "LC_", "HOME", "SYSTEMROOT", "TMP", "TEMP")
_CORES = os.cpu_count() or 1
_MOST_PROCESSES = 3 if _CORES > 2 else 2  # two at least, so that one slow page holds up no other
_CPU_SECONDS = 30
_REVIEW_SECONDS = 0.15  # a start costs about this much, so documents must wait at two reviews in a row
_PATIENCE = 0.03  # a shorter wait is for the page in hand, and shows no queue
_LONG_WAIT = 1.5  # for which another process is started even if no core is free
_BATCH_BYTES = 256 * 1024  # documents go out together, or a parser would idle for as long as the event loop is busy
_LARGE_BYTES = 2 * 1024 * 1024  # a process keeps the memory that such a document took, so it is then replaced


def plain_environment() -> dict[str, str]:
    """Keys and passwords stay out of the processes that handle what strangers send."""
    return {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)}


@dataclass(frozen=True, slots=True)
class _Pending:
    document: Document
    body: IO[bytes]
    size: int
    since: float
    answer: asyncio.Future[Parsed]


class ParserPool:
    """Starts a process for the first document, and more only while documents wait and a core is free."""

    def __init__(self, cpu_seconds: float = _CPU_SECONDS, program: str = _PROGRAM) -> None:
        self._cpu_seconds = cpu_seconds
        self._program = program
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[_Pending] = deque()
        self._has_work = asyncio.Event()
        self._feeders: list[asyncio.Task[None]] = []
        self._review: asyncio.TimerHandle | None = None

    async def parse(self, document: Document, body: IO[bytes]) -> Parsed:
        """`body` is a file that has just been written. Raises OSError if no process can be started."""
        pending = _Pending(document, body, body.tell(), self._loop.time(), self._loop.create_future())
        self._waiting.append(pending)
        self._has_work.set()
        if self._review is None:
            self._grow()
        return await pending.answer

    async def close(self) -> None:
        if self._review:
            self._review.cancel()
        for feeder in self._feeders:
            feeder.cancel()
        await asyncio.gather(*self._feeders, return_exceptions=True)

    def _grow(self, since: float = 0.0, cpu_then: float = 0.0) -> None:
        self._review, now, cpu = None, self._loop.time(), time.process_time()
        if self._waiting and len(self._feeders) < _MOST_PROCESSES:
            has_free_core = since and _CORES - len(self._feeders) - (cpu - cpu_then) / (now - since) > 0.5
            if not self._feeders or now - self._waiting[0].since > (_PATIENCE if has_free_core else _LONG_WAIT):
                self._feeders.append(self._loop.create_task(self._feed()))
            self._review = self._loop.call_later(_REVIEW_SECONDS, self._grow, now, cpu)

    async def _feed(self) -> None:
        """Keep one process at work, and replace it when it ends."""
        while True:
            await self._work_comes()
            try:
                await self._run_process()
            except Exception as error:  # or its callers would wait for ever
                for pending in self._take():
                    pending.answer.set_exception(error)

    async def _work_comes(self) -> None:
        while not self._waiting:
            self._has_work.clear()
            await self._has_work.wait()

    def _take(self) -> deque[_Pending]:
        """Small documents, or one large one. Those whose caller has given up are dropped."""
        batch: deque[_Pending] = deque()
        room = _BATCH_BYTES
        while self._waiting and (not batch or self._waiting[0].size <= room):
            pending = self._waiting.popleft()
            if not pending.answer.done():
                batch.append(pending)
                room -= pending.size
        return batch

    async def _run_process(self) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", self._program, str(self._cpu_seconds), *map(str, sys.path)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env=plain_environment(),
            start_new_session=True,  # Ctrl-C is for the parent, which lets the pages in hand finish
            limit=_BATCH_BYTES,
        )
        try:
            if await self._read(process) is None:
                raise OSError(f"the parser process did not start ({sys.executable})")
            await self._serve(process)
        finally:
            await _end(process)

    async def _serve(self, process: asyncio.subprocess.Process) -> None:
        """Give a process work for as long as it is fit for more."""
        assert process.stdin
        is_new, largest = True, 0
        while largest <= _LARGE_BYTES and process.returncode is None:
            batch = self._take()
            try:
                process.stdin.write(b"".join(map(_message, batch)))
                while batch:
                    answer = await self._read(process)
                    if answer is None:
                        # Answers come in order, so this document is the cause. But a process that has worked before
                        # may have been harmed by another, or killed from outside: a new one will show.
                        if await _ran_out_of_time(process):
                            slow = f"The parser did not finish this page within {self._cpu_seconds:g} s."
                            _settle(batch.popleft(), Unreadable(slow))
                        elif is_new:
                            _settle(batch.popleft(), Unreadable("The parser crashed or stopped on this page."))
                        return
                    is_new, largest = False, max(largest, batch[0].size, len(answer))
                    _settle(batch.popleft(), pickle.loads(answer))
            finally:
                if batch:
                    self._waiting.extendleft(reversed(batch))
                    self._has_work.set()
            if largest <= _LARGE_BYTES:
                await self._work_comes()

    async def _read(self, process: asyncio.subprocess.Process) -> bytes | None:
        """The process limits its own CPU time, which is fair on a busy machine. This is for one that has stopped."""
        assert process.stdout
        try:
            async with asyncio.timeout(5 + 4 * self._cpu_seconds):
                (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
                return await process.stdout.readexactly(size)
        except (EOFError, OSError):
            return None


async def _ran_out_of_time(process: asyncio.subprocess.Process) -> bool:
    assert process.stdout
    return process.stdout.at_eof() and -await process.wait() == getattr(signal, "SIGPROF", None)


def _message(pending: _Pending) -> bytes:
    pending.body.seek(0)
    return pickle.dumps((pending.document, pending.body.read()))


def _settle(pending: _Pending, parsed: Parsed) -> None:
    if not pending.answer.done():
        pending.answer.set_result(parsed)


async def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    # Reading to the end lets asyncio close the pipes.
    await process.communicate()
