"""A run's stored rules and prices, and the tasks that they make."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from nightcrawl.job import Rules, Search
from nightcrawl.money import Prices
from nightcrawl.providers.search import search_request
from nightcrawl_db.enums import Channel, Lane
from nightcrawl_db.queue.tasks import TaskSpec, key_of
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class RunConfig:
    rules: Rules
    prices: Prices
    # Worked out once, since a tick needs them for every call.
    _prices: dict[tuple[Lane, str], int] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls._read(run.rules, run.prices)

    @classmethod
    @lru_cache(maxsize=64)
    def _read(cls, rules: str, prices: str) -> Self:
        return cls(Rules.model_validate_json(rules), Prices.from_json(prices))

    def price(self, lane: Lane, provider: str) -> int:
        """Of a search or a fetch."""
        if (lane, provider) not in self._prices:
            self._prices[lane, provider] = self.prices.per_call(lane, provider)
        return self._prices[lane, provider]

    def least_price(self, channel: Channel) -> int:
        """Only its request gives the price of a model's turn."""
        return 0 if channel.lane is Lane.CHAT else self.price(*channel)

    def is_free(self, channel: Channel) -> bool:
        return not (self.prices.per_turn(2, 1, 1) if channel.lane is Lane.CHAT else self.price(*channel))

    def page_spec(self, url: str, domain: str, provider: str | None = None) -> TaskSpec:
        provider = provider or self.rules.fetch.provider_for(url)
        price = self.price(Lane.FETCH, provider)
        return TaskSpec(Lane.FETCH, key_of(Lane.FETCH, url), domain, url, None, price, provider)

    def search_spec(self, search: Search) -> TaskSpec:
        request = search_request(search, self.prices)
        key = key_of(Lane.SEARCH, request.identity)
        return TaskSpec(Lane.SEARCH, key, "", request.target, request.body, request.price, search.provider)

    def turn_spec(self, key: bytes, question: str, request: str, price: int) -> TaskSpec:
        return TaskSpec(Lane.CHAT, key, "", question, request, price, self.prices.chat_provider)
