"""What the caps leave room for.

Billed, unknown and in-flight calls all count as spent. Of the rest, money is kept back first for the first page of
each query already searched, and then for a search, and a page if it wants one, for each of the other queries. Under a
shared cap, those are the queries of every live run that shares it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import NamedTuple, Self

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


class _Needs(NamedTuple):
    """What a run has yet to pay before it may pay for anything else, in money or in calls."""

    page_price: int
    first_pages: int
    searches: Sequence[tuple[int, int]]  # how many, and the price of each with its first page
    stand_ins: int  # a first page in flight may turn out to be a billed login page

    @classmethod
    def of(cls, config: RunConfig, tallies: Tallies, price: Callable[[Lane, str], int]) -> "_Needs":
        page_price, first_pages, searches, stand_ins = price(Lane.FETCH, config.rules.fetch.provider), 0, [], 0
        for channel, tally in tallies.items():
            unsent = tally.first_open - tally.first_sent
            if channel.lane is Lane.FETCH:
                first_pages += unsent * price(*channel)
                stand_ins += tally.first_sent * page_price
            elif channel.lane is Lane.SEARCH:
                first_pages += tally.first_sent * page_price
                each = price(*channel)
                searches += [(unsent, each + page_price), (tally.open - tally.sent - unsent, each)]
        return cls(page_price, first_pages, searches, stand_ins)


@dataclass(frozen=True)
class Sharer:
    """Another live run, which may be under the same cap."""

    run: Run
    needs: _Needs
    is_paying: bool  # it has calls in flight, which may cost less than is reserved for them

    @classmethod
    def of(cls, run: Run, tallies: Tallies, now: float) -> Self:
        config = RunConfig.of(run)
        needs = _Needs.of(config, tallies, config.price)
        # Two runs would wait for each other for ever over searches that neither can make.
        is_searching = any(t.sent or t.hungry_until > now for c, t in tallies.items() if c.lane is Lane.SEARCH)
        left = _cost_left(run, tallies) - needs.first_pages
        searches = [(int(min(count, max(left, 0) / each)), each) for count, each in needs.searches if each]
        is_paying = any(tally.sent and not config.is_free(channel) for channel, tally in tallies.items())
        return cls(run, needs._replace(searches=searches if is_searching else []), is_paying)


@dataclass(frozen=True)
class RunBudget:
    """It reads the tallies afresh each time, so it sees every call as soon as it is entered."""

    run: Run
    tallies: Tallies
    shared: SharedCosts
    caps: tuple[SharedCap, ...] = ()
    sharers: Sequence[Sharer] = ()

    def allows(self, lane: Lane, price: int, at: float, *, first: bool) -> bool:
        """`first` is for a query's first page, and for the search that leads to one."""
        run, spare = self.run, partial(self._spare, lane, first)
        if price and run.cap_cost is not None and price > spare(_cost_left(run, self.tallies)):
            return False
        if price and any(price > spare(self._left(cap, at), self._under(cap)) for cap in self.caps):
            return False
        if run.cap_calls is None:
            return True
        calls = run.carried_calls + sum(tally.calls for tally in self.tallies.values())
        return spare(run.cap_calls - calls, in_calls=True) >= 1

    def is_spent(self, next_price: Callable[[Channel], int], at: float) -> bool:
        """Whether there is open work, and none of it can be paid for, even with what other runs may leave unused."""
        caps = tuple(cap for cap in self.caps if not any(sharer.is_paying for sharer in self._under(cap)))
        alone = replace(self, caps=caps, sharers=())
        waiting = [(channel, t) for channel, t in self.tallies.items() if t.open]
        return bool(waiting) and not any(
            alone.allows(channel.lane, next_price(channel), at, first=t.first_open > 0) for channel, t in waiting
        )

    def shared_cap_spent(self, next_price: Callable[[Channel], int], at: float) -> SharedCap | None:
        """Of a spent budget: the shared cap that is the cause, unless the run's own caps are cause enough."""
        if replace(self, caps=()).is_spent(next_price, at):
            return None
        return min(self.caps, key=lambda cap: self._left(cap, at))

    def retries_left(self) -> float:
        """After those that are already promised."""
        if self.run.cap_retries is None:
            return inf
        return self.run.cap_retries - sum(tally.retries + tally.retrying for tally in self.tallies.values())

    def _left(self, cap: SharedCap, at: float) -> int:
        return cap.limit - self.shared.spent(cap.name or self.shared.day(at))

    def _under(self, cap: SharedCap) -> list[Sharer]:
        return [sharer for sharer in self.sharers if cap.name in (None, sharer.run.shared_cap)]

    def _spare(
        self, lane: Lane, first: bool, left: float, sharers: Iterable[Sharer] = (), *, in_calls: bool = False
    ) -> float:
        """What such a call may take of `left`, once the work that comes before it is provided for."""
        if first and lane is Lane.FETCH:
            return left
        config = RunConfig.of(self.run)
        own = _Needs.of(config, self.tallies, (lambda *_: 1) if in_calls else config.price)
        needs = [own, *(sharer.needs for sharer in sharers)]
        left -= sum(need.first_pages for need in needs)
        if lane is Lane.SEARCH:
            return left - own.page_price if first else left
        for count, each in (searches for need in needs for searches in need.searches):
            left -= min(count, max(left, 0) // each) * each if each else 0
        return left - sum(need.stand_ins for need in needs)


def cost_so_far(tallies: Tallies) -> int:
    return sum(tally.billed_cost + tally.unknown_cost for tally in tallies.values())


def _cost_left(run: Run, tallies: Tallies) -> float:
    return inf if run.cap_cost is None else run.cap_cost - run.carried_cost - cost_so_far(tallies)
