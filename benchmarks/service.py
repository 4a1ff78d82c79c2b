"""The sandbox in a process of its own, which keeps the bill and the time of every arrival."""

import asyncio
import gc
import multiprocessing
import random
from typing import NamedTuple

from figures import require
from nightcrawl.sandbox import Sandbox, prose

_PATIENCE = 60


class Arrival(NamedTuple):
    lane: str
    target: str
    at: float  # by time.monotonic, which all of a machine's processes share
    status: int
    billed: bool


class Service:
    def __init__(self, scene):
        # A fork would copy the threads that watch other children, in whatever state they were.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(scene, theirs), daemon=True)

    def __enter__(self):
        self._process.start()
        self.pid = self._process.pid
        self.url = self._answer()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.join()

    def bill(self):
        return self._ask("bill")

    def heard(self):
        """How many calls have arrived."""
        return self._ask("heard")

    def arrivals(self, since=0):
        """The calls after the first `since`. A long list stalls the sandbox, so ask when nothing is being timed."""
        return self._ask("arrivals", since)

    def _ask(self, question, since=0):
        self._pipe.send((question, since))
        return self._answer()

    def _answer(self):
        require(self._pipe.poll(_PATIENCE), "The sandbox's process does not answer.")
        return self._pipe.recv()


def accepted_rate(arrivals, began, ended):
    """Calls a second that were not refused, between two instants."""
    return sum(began <= arrival.at < ended and arrival.status != 429 for arrival in arrivals) / (ended - began)


def refusals(arrivals):
    return sum(arrival.status == 429 for arrival in arrivals)


def _serve(scene, pipe):
    sandbox = Sandbox(scene.search_qps, scene.fetch_qps, record=True)
    sandbox.search, sandbox.fetch, sandbox.chat = scene.search, scene.fetch, scene.chat
    if scene.jitter:
        _add_jitter(sandbox, scene.jitter)
    # A stall here would bunch calls into refusals that the client did not earn, so write the whole stock of
    # paragraphs now, and keep the collector from walking what is already loaded.
    prose("stock", 4096)
    gc.freeze()
    with sandbox.in_thread():
        pipe.send(sandbox.url)
        while True:
            match pipe.recv():
                case "bill", _:
                    pipe.send(sandbox.bill)
                case "heard", _:
                    pipe.send(len(sandbox.calls))
                case "arrivals", since:
                    calls = sandbox.calls[since:]
                    pipe.send([Arrival(call.lane, call.target, call.at, call.status, call.billed) for call in calls])


def _add_jitter(sandbox, most):
    # The hooks come after the rate limit, so only the handler itself can be delayed ahead of it.
    handle, chance = sandbox._handle, random.Random(0)

    async def handle_late(request):
        await asyncio.sleep(chance.uniform(0, most))
        return await handle(request)

    sandbox._handle = handle_late
