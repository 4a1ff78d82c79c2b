"""What the caps leave room for. Pure.

Billed, unknown and in-flight calls all count as spent. Of the rest, money is kept back first for the first page of
each query already searched, and then for a search, and a page if it wants one, for each of the other queries.
"""

from nightcrawl.money import Prices
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue.tallies import Tallies
from nightcrawl_db.runs import Run


class RunBudget:
    """It reads the tallies afresh each time, so it sees every call as soon as it is entered."""

    def __init__(self, run: Run, prices: Prices, tallies: Tallies) -> None:
        self._run, self._tallies = run, tallies
        self._search_price, self._page_price = prices.per_search, prices.per_fetch

    def allows(self, lane: Lane, price: int, *, first: bool) -> bool:
        """`first` is for a query's first page, and for the search that leads to one."""
        cost, calls, tallies = self._run.cap_cost, self._run.cap_calls, self._tallies.values()
        if cost is not None:
            left = cost - sum(tally.billed_cost + tally.unknown_cost for tally in tallies)
            if price > self._spare(lane, first, left, self._search_price, self._page_price):
                return False
        return calls is None or self._spare(lane, first, calls - sum(tally.calls for tally in tallies), 1, 1) >= 1

    def is_spent(self, next_turn_price: int) -> bool:
        """Whether there is open work, and none of it can be paid for as things stand."""
        prices = {Lane.SEARCH: self._search_price, Lane.FETCH: self._page_price, Lane.CHAT: next_turn_price}
        waiting = [(lane, tally) for lane, tally in self._tallies.items() if tally.open]
        return bool(waiting) and not any(
            self.allows(lane, prices[lane], first=tally.first_open > 0) for lane, tally in waiting
        )

    def retries_left(self) -> float:
        """After those that are already promised."""
        if self._run.cap_retries is None:
            return float("inf")
        return self._run.cap_retries - sum(tally.retries + tally.retrying for tally in self._tallies.values())

    def _spare(self, lane: Lane, first: bool, left: int, search_price: int, page_price: int) -> int:
        """What such a call may take of `left`, once the work that comes before it is provided for."""
        if first and lane is Lane.FETCH:
            return left
        searches, pages = self._tallies[Lane.SEARCH], self._tallies[Lane.FETCH]
        unowed = left - (pages.first_open - pages.first_sent + searches.first_sent) * page_price
        if lane is Lane.SEARCH:
            return unowed - page_price if first else unowed
        paired = searches.first_open - searches.first_sent
        for count, each in (
            (paired, search_price + page_price),
            (searches.open - searches.sent - paired, search_price),
        ):
            unowed -= min(count, max(unowed, 0) // each) * each if each else 0
        # A first page in flight may turn out to be a billed wall, and need a stand-in.
        return unowed - pages.first_sent * page_price
