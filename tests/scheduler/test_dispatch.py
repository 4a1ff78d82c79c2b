"""The last check before the socket."""

import asyncio

from nightcrawl.providers.client import Client
from nightcrawl.sandbox import KEY, Sandbox
from nightcrawl.scheduler.dispatch import Dispatcher
from nightcrawl.scheduler.prepare import Call
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Channel, Lane

FETCH = Channel(Lane.FETCH, "deepseek")


async def test_calls_that_a_stall_has_bunched_up_are_handed_back_and_not_sent_over_the_limit():
    overdue = [Call(n, FETCH, f"https://a.example/{n}", 0, "a.example") for n in range(8)]
    async with Sandbox(fetch_qps=5, record=True) as sandbox, Client(Settings().rehearsing(sandbox.url, KEY)) as client:
        woken = asyncio.Event()
        dispatcher = Dispatcher(client, {FETCH.name: 5}, woken.set)
        dispatcher.queue(overdue, clock_offset=0)
        while not dispatcher.is_idle:
            await woken.wait()
            woken.clear()
    assert ([call.status for call in sandbox.calls], dispatcher.unsent) == ([200] * 5, [5, 6, 7])
