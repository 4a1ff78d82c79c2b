"""Prices, and amounts as the ledger keeps them: whole billionths of the currency."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from math import ceil
from typing import Self

_DEEPSEEK = "deepseek"
_UNITS = 10**9
_MOST = 2**62  # what a 64-bit column holds, with room to add
_PEAK_HOURS = (1, 2, 3, 6, 7, 8, 9)  # UTC
_FIXED_HOLIDAYS = ((1, 1), (5, 1), (5, 2), (10, 1), (10, 2), (10, 3))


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


def is_peak(at: float) -> bool:
    """DeepSeek's dearer hours, on Chinese working days. The holidays that are announced year by year are not known."""
    moment = datetime.fromtimestamp(at, UTC)
    return moment.hour in _PEAK_HOURS and moment.weekday() < 5 and (moment.month, moment.day) not in _FIXED_HOLIDAYS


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
    halves_off_peak: bool = False

    def per_call(self, lane: str, provider: str) -> int:
        """Of a search or a fetch. No run starts with a paid provider that has no price, so the others are free."""
        if provider == _DEEPSEEK:
            per_thousand = self.search if lane == "search" else self.fetch
        else:
            per_thousand = self.searches.get(provider, Decimal(0))
        return ceil(per_thousand * _UNITS / 1000)

    def per_turn(self, input_tokens: int, cached_tokens: int, output_tokens: int, at: float | None = None) -> int:
        """What a model call sent `at` that Unix time costs or, without a time, the most that it can cost.

        `input_tokens` includes the cached ones.
        """
        fresh = input_tokens - cached_tokens
        per_million = fresh * self.input + cached_tokens * self.cached_input + output_tokens * self.output
        if self.halves_off_peak and at is not None and not is_peak(at):
            per_million /= 2
        return ceil(per_million * _UNITS / 1_000_000)

    def to_json(self) -> str:
        return json.dumps(asdict(self), default=str)

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        amounts = {name: Decimal(stored[name]) for name in ("search", "fetch", "input", "cached_input", "output")}
        searches = {provider: Decimal(price) for provider, price in stored.get("searches", {}).items()}
        return cls(**stored | amounts | {"searches": searches})
