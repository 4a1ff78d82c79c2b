"""What the caps leave room for.

Billed, unknown and in-flight calls all count as spent. Of the rest, money is kept back first for the first page of
each query already searched, and then for a search, and a page if it wants one, for each of the other queries.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl_db.enums import Channel, Lane
from nightcrawl_db.queue.shared_costs import SharedCosts
from nightcrawl_db.queue.tallies import Tallies
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class SharedCap:
    """A cap on several runs together: those that are given its name or, without one, all runs on one UTC day."""

    name: str | None
    limit: int  # in ledger units
    message: str = "A cap on several runs together is spent."


class RunBudget:
    """It reads the tallies afresh each time, so it sees every call as soon as it is entered."""

    def __init__(self, run: Run, tallies: Tallies, shared: SharedCosts, caps: tuple[SharedCap, ...] = ()) -> None:
        self._run, self._tallies, self._shared, self._caps = run, tallies, shared, caps
        self._config = RunConfig.of(run)

    def allows(self, lane: Lane, price: int, at: float, *, first: bool) -> bool:
        """`first` is for a query's first page, and for the search that leads to one."""
        cost, calls, tallies = self._run.cap_cost, self._run.cap_calls, self._tallies.values()
        if price and (cost is not None or self._caps):
            left = [self._left(cap, at) for cap in self._caps]
            if cost is not None:
                left.append(cost - sum(tally.billed_cost + tally.unknown_cost for tally in tallies))
            if price > self._spare(lane, first, min(left), self._config.price):
                return False
        return calls is None or self._spare(lane, first, calls - sum(t.calls for t in tallies), lambda *_: 1) >= 1

    def is_spent(self, next_price: Callable[[Channel], int], at: float) -> bool:
        """Whether there is open work, and none of it can be paid for as things stand."""
        waiting = [(channel, t) for channel, t in self._tallies.items() if t.open]
        return bool(waiting) and not any(
            self.allows(channel.lane, next_price(channel), at, first=tally.first_open > 0) for channel, tally in waiting
        )

    def shared_cap_spent(self, next_price: Callable[[Channel], int], at: float) -> SharedCap | None:
        """Of a spent budget: the shared cap that is the cause, unless the run's own caps are cause enough."""
        if RunBudget(self._run, self._tallies, self._shared).is_spent(next_price, at):
            return None
        return min(self._caps, key=lambda cap: self._left(cap, at))

    def retries_left(self) -> float:
        """After those that are already promised."""
        if self._run.cap_retries is None:
            return inf
        return self._run.cap_retries - sum(tally.retries + tally.retrying for tally in self._tallies.values())

    def _left(self, cap: SharedCap, at: float) -> int:
        return cap.limit - self._shared.spent(cap.name or self._shared.day(at))

    def _spare(self, lane: Lane, first: bool, left: int, price: Callable[[Lane, str], int]) -> int:
        """What such a call may take of `left`, once the work that comes before it is provided for."""
        if first and lane is Lane.FETCH:
            return left
        page_price = price(Lane.FETCH, self._config.rules.fetch.provider)
        pages, searches = (
            [(price(*channel), t) for channel, t in self._tallies.items() if channel.lane is kind]
            for kind in (Lane.FETCH, Lane.SEARCH)
        )
        unowed = left - sum((tally.first_open - tally.first_sent) * each for each, tally in pages)
        unowed -= sum(tally.first_sent for _, tally in searches) * page_price
        if lane is Lane.SEARCH:
            return unowed - page_price if first else unowed
        for search_price, tally in searches:
            paired = tally.first_open - tally.first_sent
            for count, each in ((paired, search_price + page_price), (tally.open - tally.sent - paired, search_price)):
                unowed -= min(count, max(unowed, 0) // each) * each if each else 0
        # A first page in flight may turn out to be a billed login page, and need a stand-in.
        return unowed - sum(tally.first_sent for _, tally in pages) * page_price
