"""Sends claimed calls at their times, and gathers what comes of them."""

import asyncio
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import NamedTuple

from asyncio_throttle.throttler import Throttler

from nightcrawl.catalog import READERS
from nightcrawl.providers import open_files
from nightcrawl.providers.client import Client
from nightcrawl.scheduler.faults.health import Health
from nightcrawl.scheduler.prepare import Call, Outcome
from nightcrawl_db.enums import Channel, Lane

# A call that is later than this has missed its slot, as after a freeze. It is withdrawn and claimed afresh.
_TOO_LATE = 1.0
_CHANNELS_AT_ONCE = 3
# With the limits lifted, this keeps a backlog from growing in memory, while slow calls may still pile up.
_MOST_YOUNG, _YOUNG = {Lane.FETCH: 300, Lane.SEARCH: 70, Lane.CHAT: 140}, 0.3
_MOST_OF_READER = {Channel(Lane.FETCH, name): reader.most_in_flight for name, reader in READERS.items()}


class _Flying(NamedTuple):
    call: Call
    sent_at: float
    task: asyncio.Task[None]


class Dispatcher:
    def __init__(self, client: Client, rates: Mapping[str, float], wake: Callable[[], None]) -> None:
        self._client, self._wake = client, wake
        self._gates = {name: _gate(qps) for name, qps in rates.items()}
        self._queued: defaultdict[Channel, deque[tuple[Call, float]]] = defaultdict(deque)
        self._dispatchers: dict[Channel, asyncio.Task[None]] = {}
        self._flying: dict[int, _Flying] = {}
        self._most_files = open_files.allowance().in_use
        self._is_held = False
        self.closes_at = inf
        """No call starts from then on, by the monotonic clock."""
        self.health = Health()
        self.outcomes: list[Outcome] = []
        self.unsent: list[int] = []
        self.crash: BaseException | None = None

    @property
    def is_idle(self) -> bool:
        return not self._flying and not any(self._queued.values())

    def held_calls(self) -> set[int]:
        queued = (call.id for calls in self._queued.values() for call, _ in calls)
        replied = (outcome.call.id for outcome in (*self.outcomes, *self.health.undecided))
        return {*queued, *self._flying, *self.unsent, *replied}

    def room(self) -> Callable[[Channel], int]:
        """How many more calls each channel can take, as things stand now. Another thread may ask."""
        now, severed = time.monotonic(), dict(self.health.severed)
        busy = Counter({channel: len(calls) for channel, calls in self._queued.items()})
        files = len(self._flying) + busy.total()
        busy.update(
            call.channel
            for call, sent_at, _ in self._flying.values()
            if sent_at >= now - _YOUNG or _MOST_OF_READER.get(call.channel)
        )
        files += sum(count for channel, count in busy.items() if _MOST_OF_READER.get(channel))  # for a large body
        is_browser_behind = bool(self._client.waiting_for_browser)
        free = (self._most_files - files) // _CHANNELS_AT_ONCE

        def of(channel: Channel) -> int:
            most = _MOST_OF_READER.get(channel) or _MOST_YOUNG[channel.lane]
            if is_browser_behind and _MOST_OF_READER.get(channel):
                return 0
            if channel in severed:
                most = int(now >= severed[channel].next_probe)
            return max(0, min(most - busy[channel], free))

        return of

    def queue(self, calls: Iterable[Call], clock_offset: float) -> None:
        """`clock_offset` turns the database's time into the monotonic clock's."""
        now = time.monotonic()
        for call in calls:
            if self._is_held:
                self.unsent.append(call.id)
                continue
            self._queued[call.channel].append((call, max(now, call.send_at + clock_offset)))
            if call.channel not in self._dispatchers:
                self._dispatchers[call.channel] = self._watched(asyncio.create_task(self._dispatch(call.channel)))

    def hold(self) -> None:
        """Send nothing more."""
        self._is_held = True
        self.withdraw()

    def withdraw(self) -> None:
        """Hand back the calls that are not yet sent, and cut off those that the browser has not begun."""
        self._cut_off([each for each in self._flying.values() if each.task in self._client.waiting_for_browser])
        while self._dispatchers:
            self._dispatchers.popitem()[1].cancel()
        for calls in self._queued.values():
            self.unsent += [call.id for call, _ in calls]
            calls.clear()

    def abandon(self) -> None:
        """Wait no longer for the calls in flight. More may follow, since another process can put off the deadline."""
        self.withdraw()
        self._cut_off(list(self._flying.values()))

    def _cut_off(self, flying: Iterable[_Flying]) -> None:
        for call, sent_at, task in flying:
            task.cancel()
            self.outcomes.append(Outcome(call, time.monotonic() - sent_at, None))
            del self._flying[call.id]

    async def _dispatch(self, channel: Channel) -> None:
        # The gate's waiters poll, so each channel has only this one. It stops a stalled loop from releasing a bunch.
        calls, gate = self._queued[channel], self._gates.get(channel.name)
        while calls:
            call, due = calls[0]
            if (wait := due - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            if gate:
                await gate.acquire()  # type: ignore[no-untyped-call]
            calls.popleft()
            now = time.monotonic()
            if now >= self.closes_at or now - due > _TOO_LATE:
                self.unsent.append(call.id)
                self._wake()
            else:
                self._flying[call.id] = _Flying(call, now, self._watched(asyncio.create_task(self._send(call, now))))
        del self._dispatchers[channel]

    async def _send(self, call: Call, sent_at: float) -> None:
        reply = await self._client.send(*call.channel, call.payload)
        now = time.monotonic()
        self.outcomes += self.health.note(Outcome(call, now - sent_at, reply), reply, now)
        del self._flying[call.id]
        if self.health.halt:
            self.hold()
        self._wake()

    def _watched(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        task.add_done_callback(self._note_crash)
        return task

    def _note_crash(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and task.exception():
            self.crash = task.exception()
            self._wake()


def _gate(qps: float) -> Throttler:
    # It counts whole calls, so a fraction goes into the period.
    calls = max(1, int(qps))
    return Throttler(calls, period=1.02 * calls / qps, retry_interval=0.002)
