"""A worker's life: tick, send and wait, until the run ends or the worker has a reason to leave it."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from math import inf

from nightcrawl.providers.client import Client
from nightcrawl.scheduler.dispatch import Dispatcher
from nightcrawl.scheduler.faults import stop_messages
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.interrupts import Interrupts
from nightcrawl.scheduler.memory import spare_address_space
from nightcrawl.scheduler.policy.budget import SharedCap
from nightcrawl.scheduler.policy.site_records import SiteRecords
from nightcrawl.scheduler.prepare import prepare
from nightcrawl.scheduler.tick import GRACE, Ending, TickInput, TickResult, tick
from nightcrawl.settings import Settings
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Channel, Stop
from nightcrawl_db.errors import AwayError
from nightcrawl_db.queue.task_store import last_read_directly

_POLL = 0.5  # how soon an idle worker notices what other processes have done
_GATHER = 0.03  # replies that come within this long of each other share one commit
_MOST_OUTCOMES = 400
_LONGEST_LEAD = 0.4
_LONGEST_UNDECIDED = 60.0


class Worker:
    def __init__(
        self,
        database: Database,
        heartbeat: Heartbeat,
        settings: Settings,
        interrupts: Interrupts,
        say: Callable[[str], None],
        caps: tuple[SharedCap, ...],
    ) -> None:
        self._database, self._heartbeat, self._settings = database, heartbeat, settings
        self._interrupts, self._say, self._caps = interrupts, say, caps
        self._chance, self._site_records = random.Random(), SiteRecords()
        self._said: set[str] = set()
        self._woken = asyncio.Event()
        self._leaving: Ending | None = None
        self._down_since: dict[Channel, float] = {}
        self._away_since: float | None = None
        self._busy_at = self._ticked_at = self._tick_again_at = time.monotonic()
        self._lead = 0.005
        spare_address_space()

    def wake(self) -> None:
        """Have the next tick come soon, since the database has changed."""
        self._woken.set()

    async def ticks(self) -> AsyncGenerator[TickResult]:
        """The last one has this worker's ending. The work that they find due is for the caller to do beside them."""
        loop = asyncio.get_running_loop()
        # The database has a thread of its own, so nothing that happens in the loop can cut a transaction in half.
        with ThreadPoolExecutor(1, "nightcrawl-db") as self._db_thread:
            read = await loop.run_in_executor(self._db_thread, self._database.patiently, self._pages_read, AwayError)
            async with Client(self._settings, read) as client:
                self._dispatcher = Dispatcher(client, self._heartbeat.rates, self._woken.set)
                try:
                    with self._interrupts.watched(lambda: loop.call_soon_threadsafe(self._heed)):
                        while not (result := await self._next_tick()).ending:
                            yield result
                            await self._sleep()
                        yield result
                finally:
                    self._dispatcher.abandon()

    def _pages_read(self) -> list[str]:
        with self._database.reading() as tx:
            return last_read_directly(tx, self._heartbeat.run_id)

    async def _next_tick(self) -> TickResult:
        while True:
            self._woken.clear()
            self._heed()
            self._ticked_at = time.monotonic()
            try:
                result, clock_offset = await self._tick()
            except AwayError as error:
                await self._wait_for_the_database(error)
                continue
            self._obey(result, clock_offset)
            self._tick_again_at = min(result.again_at + clock_offset, self._ticked_at + _POLL)
            return result

    async def _tick(self) -> tuple[TickResult, float]:
        dispatcher = self._dispatcher
        outcomes, unsent = dispatcher.outcomes[:_MOST_OUTCOMES], dispatcher.unsent[:]
        is_behind = len(outcomes) < len(dispatcher.outcomes)
        given = partial(
            TickInput,
            unsent=unsent,
            room=None if is_behind else dispatcher.room(),
            lead=self._lead,
            holding=None if self._away_since is None else dispatcher.held_calls(),
            leaving=self._leaving,
            is_idle=dispatcher.is_idle and not is_behind and not dispatcher.health.undecided,
            is_hurried=self._interrupts.count > 1,
            caps=self._caps,
            site_records=self._site_records,
        )

        def transact() -> tuple[TickResult, float]:
            prepared = given([prepare(outcome) for outcome in outcomes])
            return self._database.write_beside_others(
                lambda tx: (tick(tx, self._heartbeat, prepared, self._chance), tx.now_monotonic)
            )

        result, read_at = await asyncio.get_running_loop().run_in_executor(self._db_thread, transact)
        # Only now are the replies safe to let go of.
        del dispatcher.outcomes[: len(outcomes)], dispatcher.unsent[: len(unsent)]
        self._away_since = None
        self._lead += (min(time.monotonic() - read_at, _LONGEST_LEAD) - self._lead) / 8
        return result, read_at - result.now

    def _obey(self, result: TickResult, clock_offset: float) -> None:
        dispatcher = self._dispatcher
        dispatcher.closes_at = inf if result.deadline_at is None else result.deadline_at + clock_offset
        self._database.give_up_at = dispatcher.closes_at + GRACE
        dispatcher.queue(result.calls, clock_offset)
        if result.is_stopping:
            dispatcher.withdraw()
        for topic, notice in result.notices.items():
            self._say_once(topic, notice)
        for channel, pace in result.slowed.items():
            self._say_once(f"{channel.name} pace", stop_messages.pace_notice(channel, pace, self._settings))
        self._watch_outages(result)
        self._decide_refusals(result)
        if dispatcher.outcomes or dispatcher.unsent:
            self._woken.set()

    def _decide_refusals(self, result: TickResult) -> None:
        """When no call is out or coming that could tell whether a gateway refuses every call."""
        dispatcher, now = self._dispatcher, time.monotonic()
        if not dispatcher.is_idle:
            self._busy_at = now
        elif result.is_stopping:
            dispatcher.outcomes += dispatcher.health.put_back()
        elif not (result.has_queued or dispatcher.outcomes) or now - self._busy_at > _LONGEST_UNDECIDED:
            dispatcher.outcomes += dispatcher.health.decide()

    def _heed(self) -> None:
        """Act on all that can happen between ticks."""
        dispatcher = self._dispatcher
        if dispatcher.health.halt:
            self._leave(stop_messages.account_fault(*dispatcher.health.halt, self._settings))
        if self._interrupts.count:
            self._leave(Ending(Stop.INTERRUPTED))
        if (self._interrupts.count > 1 or time.monotonic() >= dispatcher.closes_at + GRACE) and not dispatcher.is_idle:
            dispatcher.abandon()
            self._woken.set()

    def _leave(self, ending: Ending) -> None:
        if self._leaving is None:
            self._leaving = ending
            self._dispatcher.hold()
            self._woken.set()

    def _watch_outages(self, result: TickResult) -> None:
        now = time.monotonic()
        self._down_since = {channel: self._down_since.get(channel, now) for channel in result.down}
        answered_at = self._dispatcher.health.answered_at
        down_for = {each: now - max(since, answered_at.get(each, since)) for each, since in self._down_since.items()}
        for channel, severance in self._dispatcher.health.severed.items():
            down_for[channel] = max(down_for.get(channel, 0.0), severance.seconds)
        for channel, seconds in down_for.items():
            # The channel may have been left down by an earlier process. Only a failure of this one's counts.
            failure = self._dispatcher.health.last_failure.get(channel)
            if failure and (seconds >= result.outage_wait or stop_messages.asks_for_more(failure, result.outage_wait)):
                self._leave(stop_messages.outage(channel, failure, result.outage_wait, self._settings))
            elif failure:
                notice = stop_messages.outage_notice(channel, failure, result.outage_wait, self._settings)
                self._say_once(f"{channel.name} outage", notice)

    def _say_once(self, topic: str, notice: str) -> None:
        if topic not in self._said:
            self._said.add(topic)
            self._say(notice)

    async def _sleep(self) -> None:
        await asyncio.sleep(self._ticked_at + _GATHER - time.monotonic())
        until, grace_ends = self._tick_again_at, self._dispatcher.closes_at + GRACE
        with suppress(TimeoutError):
            async with asyncio.timeout(
                (until if self._dispatcher.is_idle else min(until, grace_ends)) - time.monotonic()
            ):
                await self._woken.wait()
        if self._dispatcher.crash:
            raise self._dispatcher.crash

    async def _wait_for_the_database(self, error: AwayError) -> None:
        """Paid replies stay in memory meanwhile: it is the write that is repeated, never the call."""
        self._away_since = self._away_since or time.monotonic()
        away = time.monotonic() - self._away_since
        if not self._database.is_worth_waiting(self._away_since) or self._interrupts.count > 1:
            raise error
        if away > 3:
            self._say_once("database", f"{error} Waiting for it, with the replies so far held in memory.")
        await asyncio.sleep(0.25)
