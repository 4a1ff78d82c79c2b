"""The providers that a command talks to, and the free check of them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.errors import SettingsError
from nightcrawl.providers import Balance, Failure, Reply
from nightcrawl.providers.client import Client
from nightcrawl.providers.direct.browser.program import find_browser
from nightcrawl.providers.direct.fetch import DirectClient
from nightcrawl.scheduler.faults.stop_messages import cause_of
from nightcrawl.settings import Service, Settings


@dataclass(frozen=True)
class Checkup:
    balances: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    fault: str | None = None
    providers: tuple[str, ...] = ()
    """The names of those that are set up."""


@contextmanager
def service_for(settings: Settings) -> Iterator[Settings]:
    """The settings to make calls with. In a rehearsal they lead to a sandbox alone, through no proxy."""
    if not settings.sandbox:
        yield settings
        return
    from nightcrawl.sandbox import KEY, Sandbox

    with Sandbox(settings.search_qps, settings.fetch_qps).in_thread() as sandbox:
        yield settings.rehearsing(sandbox.url, KEY)


def providers_set_up(settings: Settings) -> list[str]:
    """The search providers that have their key or, if they take none, their URL. A rehearsal has them all."""
    services = {name: settings.service("search", name) for name in (DEEPSEEK, *settings.accounts)}
    return [
        name for name, each in services.items() if settings.sandbox or (each.key if each.key_variable else each.url)
    ]


def check_account(settings: Settings) -> Checkup:
    """Only DeepSeek has a free call that tests the key."""
    providers = providers_set_up(settings)
    if not providers and settings.chats_with_deepseek:
        providers = [DEEPSEEK]  # so that its missing key is named
    uses = [("search", name) for name in providers] + [("fetch", DEEPSEEK)] * (DEEPSEEK in providers)
    uses += [] if settings.chats_with_deepseek else [("chat", "")]
    try:
        settings.require_access(uses)
    except SettingsError as error:
        if providers_set_up(settings):
            raise
        raise SettingsError(f"{error}\nA job that only crawls or reads sites directly needs no key.") from None
    names = tuple(dict.fromkeys(settings.service(*use).name for use in uses))
    warnings = [] if settings.sandbox else list(settings.missing_prices(uses))
    if DEEPSEEK not in providers:
        return Checkup(warnings=tuple(warnings), providers=names)

    with service_for(settings) as calling:
        reply = asyncio.run(_ask_balance(calling))
    balance = reply.content
    if not isinstance(balance, Balance):
        fault = f"DeepSeek gave no balance. {explain(reply, settings.service('search', DEEPSEEK))}"
        return Checkup((), tuple(warnings), fault, names)
    currencies = [currency for currency, _ in balance.amounts]
    if currencies and settings.currency not in currencies:
        warnings.append(
            f"The balance is in {' and '.join(currencies)}, but costs are counted in {settings.currency}. "
            f"Set NIGHTCRAWL_CURRENCY={currencies[0]}."
        )
    too_low = None if balance.is_available else "The account's balance is too low for any call. Top it up."
    return Checkup(tuple(" ".join(amount) for amount in balance.amounts), tuple(warnings), too_low, names)


async def _ask_balance(settings: Settings) -> Reply:
    async with Client(settings) as client:
        return await client.balance()


def check_browser(settings: Settings) -> tuple[str, str | None]:
    """What `fetch.browser` would use, and any fault. It is no fault to have no browser, unless one is named."""
    try:
        program = find_browser(settings)
        return f"{program} starts (version {asyncio.run(_browser_version(settings))})", None
    except SettingsError as error:
        return ("not usable", str(error)) if settings.browser else (f"none. {' '.join(str(error).splitlines())}", None)


async def _browser_version(settings: Settings) -> str:
    async with DirectClient(settings) as client:
        return await client.browser.version()


def check_notify(settings: Settings) -> list[str]:
    """Send a test message. Gives a line for each service that did not take it."""
    if settings.sandbox:
        raise SettingsError("A rehearsal sends no messages. Leave out --sandbox to test NIGHTCRAWL_NOTIFY.")
    if not settings.notify:
        raise SettingsError("NIGHTCRAWL_NOTIFY is not set, so there is nowhere to send a message. Set it to a URL.")
    from nightcrawl.output.notify import Notifier

    return Notifier.of(settings).test()


def explain(reply: Reply, service: Service) -> str:
    """Why a check failed, and what to do next."""
    match reply.content:
        case Failure.BAD_KEY:
            advice = f"The key was refused. Check {service.key_variable}."
        case Failure.NO_BALANCE:
            advice = "The balance is used up. Top it up."
        case Failure.BAD_CERTIFICATE:
            return f"{cause_of(reply)}."
        case Failure.UNREACHABLE | Failure.NOT_THE_SERVICE | Failure.GATEWAY_REFUSED:
            advice = f"Check {service.url_variable}, the network and any proxy."
        case Failure.THROTTLED | Failure.TEMPORARY:
            advice = "Try again in a few minutes."
        case _:
            advice = "If it happens again, please report it."
    return f"{cause_of(reply)}. {advice}"
