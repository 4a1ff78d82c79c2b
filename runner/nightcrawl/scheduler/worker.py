"""A worker's life: tick, send and wait, until the run ends or the worker has a reason to leave it."""

import asyncio
import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf

from nightcrawl.providers import Client
from nightcrawl.scheduler import stop_messages
from nightcrawl.scheduler.dispatch import Dispatcher
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.interrupts import Interrupts
from nightcrawl.scheduler.tick import GRACE, Ending, TickInput, TickResult, tick
from nightcrawl.settings import Settings
from nightcrawl_db.engine.database import PATIENCE, Database
from nightcrawl_db.enums import Lane, Stop
from nightcrawl_db.errors import AwayError

Converse = Callable[[bool], None]
"""Moves on the conversations that are due. Its argument says whether new ones may begin."""

_POLL = 0.5  # how soon an idle worker notices what other processes have done
_GATHER = 0.03  # replies that come within this long of each other share one commit
_MOST_OUTCOMES = 400
_LONGEST_LEAD = 0.4


class Worker:
    def __init__(
        self,
        database: Database,
        heartbeat: Heartbeat,
        settings: Settings,
        interrupts: Interrupts,
        say: Callable[[str], None],
        converse: Converse | None,
    ) -> None:
        self._database, self._heartbeat, self._settings = database, heartbeat, settings
        self._interrupts, self._say, self._converse = interrupts, say, converse
        self._chance = random.Random()
        self._said: set[str] = set()
        self._woken = asyncio.Event()
        self._leaving: Ending | None = None
        self._down_since: dict[Lane, float] = {}
        self._away_since: float | None = None
        self._conversing: asyncio.Future[None] | None = None
        self._lead = 0.005

    async def work(self) -> tuple[Ending, bool]:
        """Gives this worker's ending, and whether it is the one to deliver the run."""
        loop = asyncio.get_running_loop()
        # The database has a thread of its own, so nothing that happens in the loop can cut a transaction in half.
        with ThreadPoolExecutor(1, "nightcrawl-db") as self._db_thread:
            async with Client(self._settings) as client:
                self._lanes = Dispatcher(client, self._settings, self._woken.set)
                try:
                    with self._interrupts.watched(lambda: loop.call_soon_threadsafe(self._heed)):
                        return await self._loop()
                finally:
                    self._lanes.abandon()

    async def _loop(self) -> tuple[Ending, bool]:
        while True:
            self._woken.clear()
            self._heed()
            began = time.monotonic()
            try:
                result, clock_offset = await self._tick()
            except AwayError as error:
                await self._wait_for_the_database(error)
                continue
            self._obey(result, clock_offset)
            if result.ending:
                return result.ending, result.must_deliver
            await self._sleep(min(result.again_at + clock_offset, began + _POLL), began + _GATHER)

    async def _tick(self) -> tuple[TickResult, float]:
        lanes = self._lanes
        outcomes, unsent = lanes.outcomes[:_MOST_OUTCOMES], lanes.unsent[:]
        is_behind = len(outcomes) < len(lanes.outcomes)
        given = TickInput(
            outcomes,
            unsent,
            room={} if is_behind else lanes.room(),
            lead=self._lead,
            holding=None if self._away_since is None else lanes.held_calls(),
            leaving=self._leaving,
            is_idle=lanes.is_idle and not is_behind,
            is_hurried=self._interrupts.count > 1,
        )

        def transact() -> tuple[TickResult, float]:
            with self._database.writing() as tx:
                read_at = time.monotonic()
                return tick(tx, self._heartbeat, given, self._chance), read_at

        result, read_at = await asyncio.get_running_loop().run_in_executor(self._db_thread, transact)
        # Only now are the replies safe to let go of.
        del lanes.outcomes[: len(outcomes)], lanes.unsent[: len(unsent)]
        self._away_since = None
        self._lead += (min(time.monotonic() - read_at, _LONGEST_LEAD) - self._lead) / 8
        return result, read_at - result.now

    def _obey(self, result: TickResult, clock_offset: float) -> None:
        lanes = self._lanes
        lanes.closes_at = inf if result.deadline_at is None else result.deadline_at + clock_offset
        lanes.queue(result.calls, clock_offset)
        if result.is_stopping:
            lanes.withdraw()
        for topic, notice in result.notices.items():
            self._say_once(topic, notice)
        self._watch_outages(result)
        if self._converse and result.begin_conversations is not None and not (self._conversing or result.ending):
            self._conversing = asyncio.get_running_loop().run_in_executor(
                None, self._converse, result.begin_conversations
            )
            self._conversing.add_done_callback(lambda _: self._woken.set())
        if lanes.outcomes or lanes.unsent:
            self._woken.set()

    def _heed(self) -> None:
        """Act on all that can happen between ticks."""
        lanes = self._lanes
        if lanes.halt:
            self._leave(stop_messages.account_fault(*lanes.halt, self._settings))
        if self._interrupts.count:
            self._leave(Ending(Stop.INTERRUPTED))
        if (self._interrupts.count > 1 or time.monotonic() >= lanes.closes_at + GRACE) and not lanes.is_idle:
            lanes.abandon()
            self._woken.set()

    def _leave(self, ending: Ending) -> None:
        if self._leaving is None:
            self._leaving = ending
            self._lanes.hold()
            self._woken.set()

    def _watch_outages(self, result: TickResult) -> None:
        now = time.monotonic()
        self._down_since = {lane: self._down_since.get(lane, now) for lane in result.down}
        down_for = {lane: now - since for lane, since in self._down_since.items()}
        for lane, severance in self._lanes.severed.items():
            down_for[lane] = max(down_for.get(lane, 0.0), severance.seconds)
        for lane, seconds in down_for.items():
            # The lane may have been left down by an earlier process. Only a failure of this one's counts.
            failure = self._lanes.last_failure.get(lane)
            if failure and seconds >= result.outage_wait:
                self._leave(stop_messages.outage(lane, failure, result.outage_wait, self._settings))
            elif failure:
                self._say_once(f"{lane} outage", stop_messages.outage_notice(lane, failure, result.outage_wait))

    def _say_once(self, topic: str, notice: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._say(notice)

    async def _sleep(self, until: float, at_least_until: float) -> None:
        await asyncio.sleep(at_least_until - time.monotonic())
        grace_ends = self._lanes.closes_at + GRACE
        with suppress(TimeoutError):
            async with asyncio.timeout((until if self._lanes.is_idle else min(until, grace_ends)) - time.monotonic()):
                await self._woken.wait()
        if self._lanes.crash:
            raise self._lanes.crash
        if self._conversing and self._conversing.done():
            finished, self._conversing = self._conversing, None
            with suppress(AwayError):  # they are still due, so the next tick asks again
                finished.result()

    async def _wait_for_the_database(self, error: AwayError) -> None:
        """Paid replies stay in memory meanwhile: it is the write that is repeated, never the call."""
        self._away_since = self._away_since or time.monotonic()
        away = time.monotonic() - self._away_since
        if away > PATIENCE or self._interrupts.count > 1:
            raise error
        if away > 3:
            self._say_once("database", f"{error} Waiting for it, with the replies so far held in memory.")
        await asyncio.sleep(0.25)
