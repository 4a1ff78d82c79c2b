"""Sends claimed calls at their times, and gathers what comes of them."""

import asyncio
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf
from typing import NamedTuple

from asyncio_throttle.throttler import Throttler

from nightcrawl.providers import Client, Failure, Reply
from nightcrawl.scheduler.policy.rate_limits import LONGEST_PROBE_GAP
from nightcrawl.scheduler.policy.retry import HALTS
from nightcrawl.scheduler.prepare import Call, Outcome
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Lane

# A call that is later than this has missed its slot, as after a freeze. It is withdrawn and claimed afresh.
_TOO_LATE = 1.0
_MOST_IN_FLIGHT = 4000
# With the limits lifted, this keeps a backlog from growing in memory, while slow calls may still pile up.
_MOST_YOUNG, _YOUNG = 140, 0.3


class Severance(NamedTuple):
    """The first and the latest of a row of calls that could not connect, by the monotonic clock."""

    first: float
    latest: float

    @property
    def seconds(self) -> float:
        return self.latest - self.first


class Dispatcher:
    def __init__(self, client: Client, settings: Settings, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._senders = {Lane.SEARCH: client.search, Lane.FETCH: client.fetch, Lane.CHAT: client.chat}
        self._gates = {Lane.SEARCH: _gate(settings.search_qps), Lane.FETCH: _gate(settings.fetch_qps)}
        self._queued: dict[Lane, deque[tuple[Call, float]]] = {lane: deque() for lane in Lane}
        self._dispatchers: dict[Lane, asyncio.Task[None]] = {}
        self._flying: dict[int, tuple[Lane, float, asyncio.Task[None]]] = {}
        self._most_in_flight = _sockets_allowed()
        self._is_held = False
        self.closes_at = inf
        """No call starts from then on, by the monotonic clock."""
        self.outcomes: list[Outcome] = []
        self.unsent: list[int] = []
        self.halt: tuple[Lane, Reply] | None = None
        self.last_failure: dict[Lane, Reply] = {}
        self.severed: dict[Lane, Severance] = {}
        """The fault may be this process's alone, and then the others' answers keep the shared lane up."""
        self.crash: BaseException | None = None

    @property
    def is_idle(self) -> bool:
        return not self._flying and not any(self._queued.values())

    def held_calls(self) -> set[int]:
        queued = (call.id for calls in self._queued.values() for call, _ in calls)
        return {*queued, *self._flying, *self.unsent, *(outcome.call_id for outcome in self.outcomes)}

    def room(self) -> dict[Lane, int]:
        young = {lane: len(calls) for lane, calls in self._queued.items()}
        free = self._most_in_flight - len(self._flying) - sum(young.values())
        now = time.monotonic()
        for lane, sent_at, _ in reversed(self._flying.values()):
            if sent_at < now - _YOUNG:
                break
            young[lane] += 1
        # Pages come before searches, so that a tight cap is spent on them.
        most = {Lane.FETCH: _MOST_YOUNG, Lane.SEARCH: _MOST_YOUNG // 2, Lane.CHAT: _MOST_YOUNG}
        for lane, severance in self.severed.items():
            most[lane] = 1 if now >= severance.latest + min(severance.seconds / 4, LONGEST_PROBE_GAP) else 0
        return {lane: max(0, min(limit - young[lane], free // len(most))) for lane, limit in most.items()}

    def queue(self, calls: Iterable[Call], clock_offset: float) -> None:
        """`clock_offset` turns the database's time into the monotonic clock's."""
        now = time.monotonic()
        for call in calls:
            if self._is_held:
                self.unsent.append(call.id)
                continue
            self._queued[call.lane].append((call, max(now, call.send_at + clock_offset)))
            if call.lane not in self._dispatchers:
                self._dispatchers[call.lane] = self._watched(asyncio.create_task(self._dispatch(call.lane)))

    def hold(self) -> None:
        """Send nothing more."""
        self._is_held = True
        self.withdraw()

    def withdraw(self) -> None:
        """Hand back the calls that are not yet sent."""
        while self._dispatchers:
            self._dispatchers.popitem()[1].cancel()
        for calls in self._queued.values():
            self.unsent += [call.id for call, _ in calls]
            calls.clear()

    def abandon(self) -> None:
        """Wait no longer for the calls in flight. More may follow, since another process can put off the deadline."""
        self.withdraw()
        for call_id, (_, sent_at, task) in self._flying.items():
            task.cancel()
            self.outcomes.append(Outcome(call_id, time.monotonic() - sent_at, None))
        self._flying.clear()

    async def _dispatch(self, lane: Lane) -> None:
        # The gate's waiters poll, so each lane has only this one. It stops a stalled loop from releasing a bunch.
        calls, gate = self._queued[lane], self._gates.get(lane)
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
                self._flying[call.id] = (lane, now, self._watched(asyncio.create_task(self._send(call, now))))
        del self._dispatchers[lane]

    async def _send(self, call: Call, sent_at: float) -> None:
        reply = await self._senders[call.lane](call.payload)
        now = time.monotonic()
        self.outcomes.append(Outcome.of(call, reply, now - sent_at))
        del self._flying[call.id]
        severance = self.severed.pop(call.lane, None)
        if reply.content is Failure.UNREACHABLE:
            self.severed[call.lane] = Severance(severance.first if severance else now, now)
        if isinstance(reply.content, Failure):
            self.last_failure[call.lane] = reply
            if reply.content in HALTS:
                self.halt = self.halt or (call.lane, reply)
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


def _sockets_allowed() -> int:
    """Several hundred calls are in flight at once, and macOS starts a process with 256 files."""
    if sys.platform == "win32":
        return _MOST_IN_FLIGHT
    import resource

    spare = 96
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return _MOST_IN_FLIGHT
    wanted = _MOST_IN_FLIGHT + spare if hard == resource.RLIM_INFINITY else min(hard, _MOST_IN_FLIGHT + spare)
    if soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            soft = wanted
    return max(len(Lane), min(soft - spare, _MOST_IN_FLIGHT))
