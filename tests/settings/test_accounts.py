import re
from dataclasses import astuple
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest

from nightcrawl.catalog import DEEPSEEK_CALL_PRICES, MODEL_PRICES, SEARCH_SERVICES
from nightcrawl.money import Prices, to_amount

KEY = "sk-0123456789abcdef"
DEEPSEEK_URL = "https://api.deepseek.com"
FETCH, CHAT, DIRECT = ("fetch", "deepseek"), ("chat", "model"), ("fetch", "direct")


def bounds(settings, when):
    """Of a call that takes a second, with a million tokens each way."""
    prices, at = Prices.from_json(settings.prices("deepseek-flash").to_json()), datetime.fromisoformat(when).timestamp()
    return tuple(map(to_amount, prices.bounds(prices.per_turn(10**6, 0, 10**6), at, at + 1)))


def amounts(text):
    return tuple(map(Decimal, text.split()))


def tokens(prices):
    return astuple(prices)[2:5]


def test_a_job_needs_only_the_keys_of_the_providers_that_it_calls(load, fault):
    load().require({DIRECT, ("search", "library")})
    assert fault(load().require, {DIRECT, ("search", "exa")}).startswith("EXA_API_KEY is not set")
    assert fault(load().require, {("search", "searxng")}).startswith("SEARXNG_URL is not set")
    assert fault(load().require, {DIRECT, CHAT}).startswith("DEEPSEEK_API_KEY is not set")
    settings = load(BRAVE_SEARCH_API_KEY=KEY, SEARXNG_URL="http://search.example")
    settings.require({DIRECT, ("search", "brave"), ("search", "searxng")})


@pytest.mark.parametrize("url", ["http://localhost:8080/v1", "http://[::1]:11434/v1", "http://192.168.1.5/v1"])
def test_a_model_of_ones_own_needs_no_key_and_no_prices(load, url):
    settings = load(NIGHTCRAWL_CHAT_URL=url, NIGHTCRAWL_CURRENCY="JPY")
    settings.require({DIRECT, CHAT})
    prices = settings.prices("deepseek-flash")
    assert (tokens(prices), prices.chat_provider, settings.price_warnings({CHAT})) == ((0, 0, 0), "custom", [])
    assert tokens(load(NIGHTCRAWL_INPUT_PRICE="3", NIGHTCRAWL_OUTPUT_PRICE="4").prices("any")) == (3, 3, 4)


def test_a_server_on_this_machine_that_takes_a_key_may_be_passing_calls_on(load):
    settings = load(NIGHTCRAWL_CHAT_URL="http://localhost:4000", NIGHTCRAWL_CHAT_KEY=KEY)
    assert "NIGHTCRAWL_INPUT_PRICE" in settings.price_warnings({CHAT})[0]


@pytest.mark.parametrize(
    ("model", "variables"),
    [
        ("other", {}),
        ("other", {"NIGHTCRAWL_CHAT_URL": "http://127.0.0.1:9/v1", "DEEPSEEK_API_KEY": KEY}),
        ("deepseek-flash", {"NIGHTCRAWL_CHAT_URL": "https://models.example/v1"}),
        ("other", {"NIGHTCRAWL_CHAT_URL": "http://10.0.0.5/v1", "NIGHTCRAWL_CHAT_KEY": KEY}),
        ("deepseek-flash", {"NIGHTCRAWL_CURRENCY": "EUR"}),
        ("deepseek-v4-pro", {"NIGHTCRAWL_CURRENCY": "EUR"}),
    ],
)
def test_answers_at_an_unlisted_price_need_it_set(load, fault, model, variables):
    assert "NIGHTCRAWL_INPUT_PRICE" in fault(load(**variables).prices, model)
    assert tokens(load(NIGHTCRAWL_INPUT_PRICE="3", NIGHTCRAWL_OUTPUT_PRICE="0").prices(model)) == (3, 3, 0)


def test_prices_follow_the_model_and_the_currency_unless_they_are_set(load):
    assert astuple(load().prices("deepseek-v4-flash"))[:5] == amounts("0.75 0.75 0.30 0.006 1.20")
    assert tokens(load().prices("deepseek-v4-pro")) == amounts("1.32 0.044 3.96")
    assert astuple(load(NIGHTCRAWL_CURRENCY="cny").prices("deepseek-flash"))[:5] == amounts("5 5 2 0.04 8")
    prices = load(NIGHTCRAWL_FETCH_PRICE="0", NIGHTCRAWL_OUTPUT_PRICE="4").prices("deepseek-flash")
    assert astuple(prices)[:5] == amounts("5 0 2 0.04 4")
    assert [prices.per_call("search", name) for name in ("bocha", "searxng", "library")] == [36_000_000, 0, 0]


def test_a_provider_with_no_price_in_the_currency_is_not_called_until_one_is_set(load, fault):
    keys = dict.fromkeys(["DEEPSEEK_API_KEY", "BOCHA_API_KEY"], KEY)
    assert "NIGHTCRAWL_BOCHA_PRICE" in fault(load(**keys).require, {("search", "bocha"), FETCH})
    assert "JPY. Set NIGHTCRAWL_FETCH_PRICE" in fault(load(NIGHTCRAWL_CURRENCY="JPY").require, {FETCH})
    assert "A real run would stop" in load(sandbox=True).price_warnings({FETCH})[0]
    load(NIGHTCRAWL_FETCH_PRICE="110").require({FETCH, DIRECT})


@pytest.mark.parametrize(
    ("when", "cost"),
    [
        *((f"2026-11-16T{time}Z", "1.5") for time in ("01:00", "03:59", "06:00", "09:59")),
        *((f"2026-11-16T{time}Z", "0.75") for time in ("00:59", "04:00", "05:59", "10:00")),
        ("2026-11-15T02:00Z", "0.75"),
        *((f"2026-{holiday}T02:00Z", "0.75") for holiday in ("02-17", "02-23", "06-19", "10-01", "10-07")),
        ("2026-10-10T02:00Z", "0.75"),  # a Saturday that is worked
        ("2099-01-05T00:00Z", "0.75"),
    ],
)
def test_deepseeks_models_cost_half_outside_peak_hours_and_that_is_only_the_least_at_a_gateway(load, when, cost):
    assert bounds(load(DEEPSEEK_BASE_URL=DEEPSEEK_URL), when) == amounts(f"{cost} {cost}")
    assert bounds(load(DEEPSEEK_BASE_URL="https://gateway.example"), when) == amounts(f"{cost} 1.5")
    assert bounds(load(NIGHTCRAWL_INPUT_PRICE="0.3"), when) == amounts("1.5 1.5")
    assert bounds(load(DEEPSEEK_BASE_URL=DEEPSEEK_URL), when) == amounts(f"{cost} 1.5")


@pytest.mark.parametrize("when", ["2099-01-05T02:00Z", "2026-11-16T00:59:59.5Z", "2026-11-16T03:59:59.5Z"])
def test_a_call_in_a_year_of_unknown_holidays_or_across_the_hour_has_two_bounds(load, when):
    assert bounds(load(DEEPSEEK_BASE_URL=DEEPSEEK_URL), when) == amounts("0.75 1.5")


def test_the_prices_that_version_1_stored_still_read(load):
    stored = '{"search": "0.75", "fetch": "1", "input": "0.30", "cached_input": "0.006", "output": "1.20"}'
    prices = Prices.from_json(stored)
    assert (prices.per_call(*FETCH), prices.per_turn(1000, 0, 0), prices.chat_provider) == (
        1_000_000,
        300_000,
        "deepseek",
    )
    assert Prices.from_json(load().prices(None).to_json()) == load().prices(None)


@pytest.mark.parametrize(
    ("use", "url", "key"),
    [
        (FETCH, "DEEPSEEK_BASE_URL", "DEEPSEEK_API_KEY"),
        (CHAT, "NIGHTCRAWL_CHAT_URL", "NIGHTCRAWL_CHAT_KEY"),
        (("search", "exa"), "NIGHTCRAWL_EXA_URL", "EXA_API_KEY"),
    ],
)
def test_a_key_goes_over_plain_http_only_to_a_host_of_ones_own(load, fault, use, url, key):
    for host in ("relay.example", "8.8.8.8", "[::ffff:8.8.8.8]", "localhost.example"):
        said = fault(load(**{url: f"http://{host}", key: KEY}).require, {use})
        assert said.startswith(url) and key in said and KEY not in said
    for host in ("localhost", "10.0.0.5", "relay:8080", "relay.internal", "relay.corp.example"):
        load(**{url: f"http://{host}"}, NIGHTCRAWL_PRIVATE_HOSTS="*.corp.example").require({use})
    assert "NO_PROXY" in fault(load(HTTP_PROXY="proxy.example:3128").require, {use})


def test_the_manual_gives_every_list_price():
    manual = (Path(__file__).parents[2] / "docs/providers.md").read_text(encoding="utf-8")
    for listing in SEARCH_SERVICES.values():
        price = " ".join(*listing.prices.items()) if listing.prices else "free"
        assert re.search(rf"(?m)^\| {listing.title} .*\| {price}\b.*\| {listing.qps:g} \|", manual), listing.title
    assert " or ".join(map(" ".join, DEEPSEEK_CALL_PRICES.items())) in manual
    for model, by_currency in MODEL_PRICES.items():
        for currency, prices in by_currency.items():
            assert re.search(rf"`{model}`.* \| {currency} \| {' . '.join(prices)} \|", manual), model
