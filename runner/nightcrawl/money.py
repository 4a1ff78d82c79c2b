"""Prices, and amounts as the ledger keeps them: whole billionths of the currency."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from math import ceil
from typing import Self

from nightcrawl.peak_hours import is_peak

_DEEPSEEK = "deepseek"
_UNITS = 10**9
_MOST = 2**62  # what a 64-bit column holds, with room to add


def to_units(amount: Decimal) -> int:
    """Rounds down, so that a cap is never more than was asked for."""
    return min(int(amount * _UNITS), _MOST)


def to_amount(units: int) -> Decimal:
    return Decimal(amount_text(Decimal(units) / _UNITS))


def amount_text(amount: Decimal) -> str:
    """Exact, and never in exponent form."""
    return f"{amount.normalize():f}"


def format_money(amount: Decimal, currency: str) -> str:
    whole, _, fraction = amount_text(amount).partition(".")
    return f"{currency} {int(whole):,}.{fraction:0<2}"


@dataclass(frozen=True)
class Prices:
    """What a run books its calls at. It is stored with the run."""

    search: Decimal  # DeepSeek's, per 1,000 billed calls
    fetch: Decimal
    input: Decimal  # per million tokens
    cached_input: Decimal
    output: Decimal
    searches: Mapping[str, Decimal] = field(default_factory=dict, hash=False)  # the other providers', per 1,000
    chat_provider: str = _DEEPSEEK
    halves_off_peak: bool | None = False  # None if we cannot know

    def per_call(self, lane: str, provider: str) -> int:
        """Of a search or a fetch. No run starts with a paid provider that has no price, so the others are free."""
        if provider == _DEEPSEEK:
            per_thousand = self.search if lane == "search" else self.fetch
        else:
            per_thousand = self.searches.get(provider, Decimal(0))
        return ceil(per_thousand * _UNITS / 1000)

    def per_turn(self, input_tokens: int, cached_tokens: int, output_tokens: int) -> int:
        """The most that a model call can cost, at any hour. `input_tokens` includes the cached ones."""
        fresh = input_tokens - cached_tokens
        per_million = fresh * self.input + cached_tokens * self.cached_input + output_tokens * self.output
        return ceil(per_million * _UNITS / 1_000_000)

    def bounds(self, peak_cost: int, began: float, ended: float) -> tuple[int, int]:
        """The least and the most that a model call has cost. A provider may price it by its start or by its end."""
        if self.halves_off_peak is False:
            return peak_cost, peak_cost
        peaks, half = {is_peak(began), is_peak(ended)}, ceil(peak_cost / 2)
        return peak_cost if peaks == {True} else half, half if peaks == {False} and self.halves_off_peak else peak_cost

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        amounts = {name: Decimal(stored[name]) for name in ("search", "fetch", "input", "cached_input", "output")}
        searches = {provider: Decimal(price) for provider, price in stored.get("searches", {}).items()}
        return cls(**stored | amounts | {"searches": searches})
