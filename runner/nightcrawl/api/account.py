"""The service that a command talks to, and the free check of it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nightcrawl.providers import Balance, Reply
from nightcrawl.providers.client import Client
from nightcrawl.scheduler import stop_messages
from nightcrawl.scheduler.policy.retry import HALTS
from nightcrawl.settings import Settings
from nightcrawl_db.enums import Lane


@dataclass(frozen=True)
class Checkup:
    balances: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    fault: str | None = None


@contextmanager
def service_for(settings: Settings) -> Iterator[Settings]:
    """The settings to make calls with. In a rehearsal they lead to a sandbox alone, through no proxy."""
    if not settings.sandbox:
        yield settings
        return
    from nightcrawl.sandbox import KEY, Sandbox

    with Sandbox(settings.search_qps, settings.fetch_qps).in_thread() as sandbox:
        yield settings.rehearsing(sandbox.url, KEY)


def check_account(settings: Settings) -> Checkup:
    settings.require_key()
    with service_for(settings) as calling:
        reply = asyncio.run(_ask_balance(calling))
    balance = reply.content
    if not isinstance(balance, Balance):
        if balance in HALTS:
            return Checkup(fault=stop_messages.account_fault(Lane.SEARCH, reply, settings).detail)
        cause = (reply.message or "no reason given").rstrip(".")
        return Checkup(fault=f"{settings.base_url} gave no balance: {cause}. Check DEEPSEEK_BASE_URL and the network.")
    currencies = [currency for currency, _ in balance.amounts]
    warnings = [settings.price_warning] if settings.price_warning else []
    if currencies and settings.currency not in currencies:
        warnings.append(
            f"The balance is in {' and '.join(currencies)}, but costs are counted in {settings.currency}. "
            f"Set NIGHTCRAWL_CURRENCY={currencies[0]}."
        )
    fault = None if balance.is_available else "The account's balance is too low for any call. Top it up."
    return Checkup(tuple(" ".join(amount) for amount in balance.amounts), tuple(warnings), fault)


async def _ask_balance(settings: Settings) -> Reply:
    async with Client(settings) as client:
        return await client.balance()
