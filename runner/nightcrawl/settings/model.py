"""The settings, and what follows from them: each provider's address, key, pace and prices."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Self

from platformdirs import user_config_path
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from yarl import URL

from nightcrawl.catalog import (
    CUSTOM_CHAT,
    DEEPSEEK,
    DEEPSEEK_CALL_PRICES,
    DEFAULT_MODEL,
    MODEL_PRICES,
    READERS,
    SEARCH_SERVICES,
    is_local,
    visits_sites,
)
from nightcrawl.errors import SettingsError
from nightcrawl.money import Prices
from nightcrawl.settings import network
from nightcrawl.settings.chat_options import ChatOptions
from nightcrawl.settings.site_headers import SiteHeaders, secrets_in
from nightcrawl.settings.values import Amount, ChatUrl, Contact, Currency, Hosts, Key, Positive, Tokens, Url

Uses = Collection[tuple[str, str]]
"""The kinds of call that a job may make, each with its provider."""

_DEEPSEEK_URL = "https://api.deepseek.com"
_DEEPSEEKS = (("search", DEEPSEEK), ("fetch", DEEPSEEK))


def config_file() -> Path:
    return user_config_path("nightcrawl", appauthor=False) / ".env"


def account_variables(provider: str) -> dict[str, tuple[str, ...]]:
    """The variables that set each field of a search provider's `Account`. The first one that is set wins."""
    listing, name = SEARCH_SERVICES[provider], provider.upper()
    variables = {part: (f"NIGHTCRAWL_{name}_{part.upper()}",) for part in ("url", "qps", "price")}
    names: dict[str, tuple[str, ...]] = {**variables, "key": (f"{name}_API_KEY",) if listing.prices else ()}
    if listing.also_read:
        names["key" if listing.prices else "url"] += (listing.also_read,)
    return names


class Account(BaseModel):
    """What the user has set for one of `SEARCH_SERVICES`."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    url: Url | None = None
    key: Key | None = Field(default=None, repr=False)
    qps: Positive | None = None
    price: Amount | None = None


@dataclass(frozen=True, slots=True)
class Service:
    """Where one kind of call goes, and the variables that a message about it should name."""

    name: str
    url: str
    url_variable: str | None = None
    key_variable: str | None = None
    qps_variable: str | None = None
    key: str | None = field(default=None, repr=False)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    api_key: Key | None = Field(None, alias="DEEPSEEK_API_KEY", repr=False)
    base_url: Annotated[Url, AfterValidator(lambda url: url.removesuffix("/v1"))] = Field(
        _DEEPSEEK_URL, alias="DEEPSEEK_BASE_URL"
    )
    db: str | None = Field(None, alias="NIGHTCRAWL_DB", repr=False)
    search_qps: Positive = Field(100, alias="NIGHTCRAWL_SEARCH_QPS")
    fetch_qps: Positive = Field(25, alias="NIGHTCRAWL_FETCH_QPS")
    direct_qps: Positive = Field(50, alias="NIGHTCRAWL_DIRECT_QPS")
    search_price: Amount | None = Field(None, alias="NIGHTCRAWL_SEARCH_PRICE")
    fetch_price: Amount | None = Field(None, alias="NIGHTCRAWL_FETCH_PRICE")
    currency: Currency = Field("USD", alias="NIGHTCRAWL_CURRENCY")
    daily_cost: Amount | None = Field(None, alias="NIGHTCRAWL_DAILY_COST")
    timeout: Positive = Field(45, alias="NIGHTCRAWL_TIMEOUT")
    chat_timeout: Positive = Field(660, alias="NIGHTCRAWL_CHAT_TIMEOUT")
    notify: str = Field("", alias="NIGHTCRAWL_NOTIFY", repr=False)
    chat_url: ChatUrl | None = Field(None, alias="NIGHTCRAWL_CHAT_URL")
    chat_key: Key | None = Field(None, alias="NIGHTCRAWL_CHAT_KEY", repr=False)
    chat_context: Tokens | None = Field(None, alias="NIGHTCRAWL_CHAT_CONTEXT")
    chat_options: ChatOptions = Field({}, alias="NIGHTCRAWL_CHAT_OPTIONS", repr=False)
    input_price: Amount | None = Field(None, alias="NIGHTCRAWL_INPUT_PRICE")
    cached_input_price: Amount | None = Field(None, alias="NIGHTCRAWL_CACHED_INPUT_PRICE")
    output_price: Amount | None = Field(None, alias="NIGHTCRAWL_OUTPUT_PRICE")
    private_hosts: Hosts = Field((), alias="NIGHTCRAWL_PRIVATE_HOSTS")  # `.corp.example` is every name under it
    contact: Contact | None = Field(None, alias="NIGHTCRAWL_CONTACT")
    site_headers: SiteHeaders = Field({}, alias="NIGHTCRAWL_SITE_HEADERS", repr=False)
    browser: str | None = Field(None, alias="NIGHTCRAWL_BROWSER")
    accounts: dict[str, Account] = Field({name: Account() for name in SEARCH_SERVICES})
    proxies: dict[str, str] = Field({}, repr=False)  # by "http", "https" and "no"
    sandbox: bool = False
    sandbox_url: str | None = None  # while one is serving

    @property
    def chats_with_deepseek(self) -> bool:
        return self.chat_url is None or URL(self.chat_url.removesuffix("/v1")) == URL(self.base_url)

    @property
    def has_own_model_prices(self) -> bool:
        """They hold for whichever model a job names. Only a server of the user's own is free for all its models."""
        prices = (self.input_price, self.cached_input_price, self.output_price)
        return any(prices) or (prices != (None, None, None) and not self._is_model_own)

    @property
    def secrets(self) -> list[str]:
        """All that no stored or printed text may hold."""
        proxies = map(network.proxy_address, self.proxies.values())
        keys = (self.api_key, self.chat_key, *(account.key for account in self.accounts.values()))
        keys += tuple(secrets_in(self.site_headers))
        return [secret for secret in (*keys, *(proxy.password for proxy in proxies if proxy)) if secret]

    def proxy_for(self, url: URL) -> URL | None:
        return network.proxy_for(url, self.proxies)

    def headers_of(self, url: URL) -> dict[str, str] | None:
        """The user's own for this host. None if it is not listed."""
        return self.site_headers.get(f"{url.raw_host} {url.port}", self.site_headers.get(url.raw_host or ""))

    def is_safe_for_headers(self, url: URL) -> bool:
        """Plain http is for a host that the user has listed, and for a proxy of their own on the way."""
        if url.scheme == "https":
            return True
        proxy = self.proxy_for(url)
        return network.is_named(url.raw_host or "", self.private_hosts) and (not proxy or self._is_private(proxy))

    def rehearsing(self, url: str, key: str) -> Self:
        """These settings with every provider replaced by the sandbox at `url`."""
        accounts = {
            name: account.model_copy(update={"url": f"{url}/{name}", "key": key})
            for name, account in self.accounts.items()
        }
        chat = {"chat_url": None, "chat_key": None}
        return self.model_copy(
            update={"sandbox_url": url, "base_url": url, "api_key": key, "accounts": accounts, "proxies": {}, **chat}
        )

    def rates(self) -> dict[str, float]:
        """Calls a second, by kind and provider."""
        searches = {f"search:{name}": each.qps or SEARCH_SERVICES[name].qps for name, each in self.accounts.items()}
        fetches = {f"fetch:{name}": self.direct_qps if visits_sites(name) else self.fetch_qps for name in READERS}
        return {f"search:{DEEPSEEK}": self.search_qps, **fetches, **searches}

    def service(self, lane: str, provider: str) -> Service:
        """The settings alone say where a model call goes, whatever `provider` is."""
        if lane == "chat" and not self.chats_with_deepseek:
            url = self.chat_url or ""
            return Service("the model server", url, "NIGHTCRAWL_CHAT_URL", "NIGHTCRAWL_CHAT_KEY", key=self.chat_key)
        if lane == "chat":
            url_variable = "NIGHTCRAWL_CHAT_URL" if self.chat_url else "DEEPSEEK_BASE_URL"
            key_variable = "NIGHTCRAWL_CHAT_KEY" if self.chat_key else "DEEPSEEK_API_KEY"
            url, key = self.chat_url or self.base_url, self.chat_key or self.api_key
            return Service("DeepSeek", url, url_variable, key_variable, key=key)
        if provider == DEEPSEEK:
            pace = f"NIGHTCRAWL_{lane.upper()}_QPS"
            return Service("DeepSeek", self.base_url, "DEEPSEEK_BASE_URL", "DEEPSEEK_API_KEY", pace, self.api_key)
        listing, account, names = SEARCH_SERVICES[provider], self.accounts[provider], account_variables(provider)
        url, key_name = account.url or listing.url or "", next(iter(names["key"]), None)
        return Service(listing.title, url, names["url"][-1], key_name, names["qps"][0], key_name and account.key)

    def require(self, uses: Uses) -> None:
        """Raise unless these calls can be made and priced. Commands that make none need no key and no usable proxy."""
        self.require_access(uses)
        self.require_prices(uses)

    def require_access(self, uses: Uses) -> None:
        faults = (fault for use in sorted(uses) if not is_local(use[1]) for fault in self._faults(*use))
        if not self.sandbox and (lines := dict.fromkeys(faults)):
            raise SettingsError("\n".join(lines))

    def _faults(self, lane: str, provider: str) -> Iterator[str]:
        if visits_sites(provider):
            for scheme in ("http", "https"):
                self.proxy_for(URL(f"{scheme}://site.invalid"))
            return
        service = self.service(lane, provider)
        needs_key = service.key_variable and (lane != "chat" or (self.chats_with_deepseek and not self._is_model_own))
        if not service.url or (needs_key and not service.key):
            yield (
                f"{service.key_variable if service.url else service.url_variable} is not set, so {service.name} "
                f"cannot be called. Export it, or put it in {config_file()}; or add --sandbox to rehearse without it."
            )
            return
        url = URL(service.url)
        proxy = self.proxy_for(url)
        if not service.key or url.scheme == "https":
            return
        if not self._is_private(url):
            yield (
                f"{service.url_variable} starts with http://, so {service.key_variable} would cross the internet "
                f"unencrypted. Use https://. If {url.host} is on your own network, add it to NIGHTCRAWL_PRIVATE_HOSTS."
            )
        elif proxy and not self._is_private(proxy):
            yield (
                f"{service.url_variable} starts with http://, so {service.key_variable} would reach the proxy "
                f"unencrypted. Add {url.host} to NO_PROXY or, if the proxy is yours, {proxy.host} to "
                "NIGHTCRAWL_PRIVATE_HOSTS."
            )

    def _is_private(self, url: URL) -> bool:
        return network.is_private(url.raw_host or "", self.private_hosts)

    @property
    def _is_model_own(self) -> bool:
        """It runs on this machine, or on the user's network with no key by which anyone could bill for it."""
        if self.chat_url is None or (self.chats_with_deepseek and self.api_key):
            return False
        url = URL(self.chat_url)
        return network.is_this_machine(url.raw_host or "") or (self._is_private(url) and not self.chat_key)

    def prices(self, model: str | None) -> Prices:
        """`model` is the one that answers questions, if the job has any. `require` checks the other prices."""
        own = (self.input_price, self.cached_input_price, self.output_price)
        listed = MODEL_PRICES.get(model or "", {}).get(self.currency) if self.chats_with_deepseek else None
        if listed:
            usual = tuple(map(Decimal, listed))
        elif self.input_price is not None and self.output_price is not None:
            usual = (self.input_price, self.input_price, self.output_price)
        elif model is None or (self._is_model_own and own == (None, None, None)):
            usual = (Decimal(0),) * 3
        elif self.sandbox:  # where the stand-in answers, whatever the model
            stand_in = MODEL_PRICES[DEFAULT_MODEL]
            usual = tuple(map(Decimal, stand_in.get(self.currency, stand_in["USD"])))
        else:
            raise SettingsError(
                f"No price in {self.currency} is known for the model {model} at this chat URL. Set "
                "NIGHTCRAWL_INPUT_PRICE, NIGHTCRAWL_CACHED_INPUT_PRICE and NIGHTCRAWL_OUTPUT_PRICE, "
                "per million tokens (0 for a free model)."
            )
        fresh, cached, output = (price if given is None else given for given, price in zip(own, usual, strict=True))
        search, fetch = (self._call_price(*use) for use in _DEEPSEEKS)
        searches = {name: self._call_price("search", name) for name in SEARCH_SERVICES}
        provider = DEEPSEEK if self.chats_with_deepseek else CUSTOM_CHAT
        is_deepseek = self.sandbox or URL(self.base_url).host == URL(_DEEPSEEK_URL).host
        is_list_price = own == (None, None, None)
        halves: bool | None = False
        if self.chats_with_deepseek and model in MODEL_PRICES and (is_deepseek or is_list_price):
            # A gateway may not pass the discount on, and a price that the user has set may have it in it already.
            halves = (is_deepseek and is_list_price) or None
        return Prices(search, fetch, fresh, cached, output, searches, provider, halves)

    def _pricing(self, lane: str, provider: str) -> tuple[Decimal | None, dict[str, str], str]:
        """The user's price for 1,000 calls, the list prices, and the variable."""
        if provider == DEEPSEEK:
            own = self.search_price if lane == "search" else self.fetch_price
            return own, DEEPSEEK_CALL_PRICES, f"NIGHTCRAWL_{lane.upper()}_PRICE"
        listed = dict(SEARCH_SERVICES[provider].prices)
        return self.accounts[provider].price, listed, account_variables(provider)["price"][0]

    def _call_price(self, lane: str, provider: str) -> Decimal:
        """A list price in another currency is reached only in a rehearsal, or for a provider that is not called."""
        own, listed, _ = self._pricing(lane, provider)
        return Decimal(listed.get(self.currency) or next(iter(listed.values()), 0)) if own is None else own

    def missing_prices(self, uses: Uses) -> Iterator[str]:
        for lane, provider in sorted(uses):
            if lane != "chat" and (provider == DEEPSEEK or provider in SEARCH_SERVICES):
                own, listed, variable = self._pricing(lane, provider)
                if own is None and listed and self.currency not in listed:
                    name, currency = self.service(lane, provider).name, self.currency
                    yield (
                        f"{name} lists no {lane} price in {currency}. Set {variable} to the price of 1,000 calls in "
                        f"{currency}, or NIGHTCRAWL_CURRENCY to {' or '.join(listed)}."
                    )

    def require_prices(self, uses: Uses) -> None:
        if not self.sandbox and (missing := list(self.missing_prices(uses))):
            raise SettingsError("\n".join(missing))

    def price_warnings(self, uses: Uses) -> list[str]:
        """Where the costs that will be shown may not be those of a real bill."""
        warnings = [f"A real run would stop: {fault}" for fault in self.missing_prices(uses) if self.sandbox]
        if self.chat_key and self.input_price is None and self._is_model_own and any(use[0] == "chat" for use in uses):
            warnings.append(
                "The model is on this machine, so its calls cost nothing. If that server passes them on to a paid "
                "service, set NIGHTCRAWL_INPUT_PRICE and NIGHTCRAWL_OUTPUT_PRICE."
            )
        return warnings
