import json
import zlib
from dataclasses import asdict
from datetime import date

import pytest

from nightcrawl.catalog import SEARCH_SERVICES
from nightcrawl.job import Search
from nightcrawl.providers import Failure, Hits
from nightcrawl.providers.client import Client
from nightcrawl.providers.search import search_request
from nightcrawl.settings import Where, load_settings
from nightcrawl_db.enums import Billing

URL = "https://a.example/"
DAY = date(2026, 3, 4)
WRAP = {
    "searxng": lambda results: {"results": results, "unresponsive_engines": []},
    "brave": lambda results: {"type": "search", "web": {"results": results}},
    "tavily": lambda results: {"results": results},
    "exa": lambda results: {"results": results},
    "bocha": lambda results: {"code": 200, "data": {"webPages": {"value": results}}},
}
RESULTS = {
    "searxng": (
        {"title": "T", "content": "S", "score": 4.5, "publishedDate": "2026-03-04T00:00:00"},
        {"snippet": "S", "score": 4.5},
    ),
    "brave": (
        {"title": "&#84;", "description": "<strong>S</strong> &lt;b&gt;", "page_age": "2026-03-04T23:00:00"}
        | {"profile": {"name": "A"}, "extra_snippets": ["One", "Two"]},
        {"snippet": "S <b>", "site_name": "A", "summary": "One\nTwo"},
    ),
    "tavily": (
        {"title": "T", "content": "S", "score": 0.5, "published_date": "Wed, 04 Mar 2026 10:00:00 GMT"}
        | {"raw_content": "Not asked for"},
        {"snippet": "S", "score": 0.5},
    ),
    "exa": (
        {"title": "T", "highlights": ["One", "Two"], "publishedDate": "2026-03-04T00:00:00.000Z"},
        {"snippet": "One\nTwo"},
    ),
    "bocha": (
        {"name": "T", "snippet": "潮\nTide", "summary": "Long", "siteName": "A"}
        | {"datePublished": "2026-03-04T01:00:00+08:00"},
        {"snippet": "潮 Tide", "summary": "Long", "site_name": "A"},
    ),
}
every_provider = pytest.mark.parametrize("provider", SEARCH_SERVICES)


def brave_error(code, **fields):
    return {"type": "ErrorResponse", "error": {"code": code, "detail": "Why", **fields}}


@every_provider
async def test_a_result_is_read_with_its_own_score_and_date(server, ask, provider):
    given, expected = RESULTS[provider]
    server.says(WRAP[provider]([given | {"url": URL}, {"url": f"{URL}#again"}, {"url": "javascript:0"}, None]))
    (hit,) = (await ask(provider)).content.hits
    fields = {name: value for name, value in asdict(hit).items() if value is not None}
    assert fields == {"address": hit.address, "title": "T", "published": DAY, **expected}


@every_provider
async def test_an_odd_field_costs_only_that_field(server, ask, provider):
    for odd in (None, True, [7], {"a": 1}, float("nan")):
        server.says(WRAP[provider]([dict.fromkeys(RESULTS[provider][0], odd) | {"url": URL}]) | {"usage": odd})
        (hit,) = (await ask(provider)).content.hits
        assert [name for name, value in asdict(hit).items() if value] == ["address"], odd


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        *((provider, wrap([])) for provider, wrap in WRAP.items()),
        ("brave", {"type": "search", "query": {}}),
        ("bocha", {"code": 200, "data": {"webPages": None}}),
    ],
)
async def test_an_empty_result_is_billed_by_all_who_charge(server, ask, provider, body):
    server.says(body)
    reply = await ask(provider)
    assert (reply.content, reply.billing) == (Hits(()), Billing.FREE if provider == "searxng" else Billing.BILLED)


@every_provider
async def test_a_reply_of_another_shape_is_not_an_empty_result_and_is_not_paid_for_again(server, ask, provider):
    for body in ([], 7, {}, {"hits": [{"url": URL}]}, WRAP[provider]("none"), WRAP[provider]([{"link": URL}])):
        server.says(body)
        reply = await ask(provider)
        assert (reply.content, reply.billing) == (Failure.INVALID, Billing.UNKNOWN), body
    server.says(b'{"results": [')
    assert (await ask(provider)).content is Failure.TEMPORARY


@pytest.mark.parametrize(
    ("provider", "status", "body", "failure"),
    [
        ("brave", 422, brave_error("SUBSCRIPTION_TOKEN_INVALID"), "BAD_KEY"),
        ("brave", 422, brave_error("VALIDATION", meta={"errors": [{"loc": ["x-subscription-token"]}]}), "BAD_KEY"),
        ("brave", 422, brave_error("VALIDATION"), "INVALID"),
        ("brave", 429, brave_error("RATE_LIMITED"), "THROTTLED"),
        ("brave", 429, brave_error("QUOTA_LIMITED"), "NO_BALANCE"),
        ("brave", 402, brave_error("ANOTHER"), "NO_BALANCE"),
        ("brave", 400, brave_error("OPTION_NOT_IN_PLAN"), "NOT_THE_SERVICE"),
        ("tavily", 401, {"detail": {"error": "Why"}}, "BAD_KEY"),
        ("tavily", 432, {"detail": {"error": "Why"}}, "NO_BALANCE"),
        ("tavily", 433, {"detail": {"error": "Why"}}, "NO_BALANCE"),
        ("tavily", 422, {"detail": [{"loc": ["body", "query"], "msg": "Why"}]}, "INVALID"),
        ("exa", 401, {"error": "Why", "tag": "INVALID_API_KEY"}, "BAD_KEY"),
        ("exa", 402, {"error": "Why", "tag": "X402_PAYMENT_REQUIRED"}, "BAD_KEY"),
        ("exa", 402, {"error": "Why", "tag": "NO_MORE_CREDITS"}, "NO_BALANCE"),
        ("bocha", 401, {"code": "401", "message": "Why"}, "BAD_KEY"),
        ("bocha", 403, {"code": "403", "message": "Why"}, "NO_BALANCE"),
        ("bocha", 200, {"code": 403, "msg": "Why"}, "NO_BALANCE"),
        ("bocha", 200, {"code": "429", "message": "Why"}, "THROTTLED"),
        ("searxng", 400, {"error": "Why"}, "INVALID"),
        ("searxng", 200, {"results": [], "unresponsive_engines": [["one", "No"], ["two", "Why"]]}, "TEMPORARY"),
    ],
)
async def test_an_error_means_what_its_provider_means_by_it(server, ask, provider, status, body, failure):
    server.says(body, status)
    reply = await ask(provider)
    assert (reply.content.name, reply.billing, reply.status) == (failure, Billing.FREE, status)
    assert reply.message.endswith("Why")


@every_provider
async def test_a_firewalls_403_says_nothing_of_the_account(server, ask, provider):
    server.says(b"<html>Forbidden</html>", 403)
    reply = await ask(provider)
    assert reply.content is Failure.GATEWAY_REFUSED
    assert ("search.formats" in reply.message) == (provider == "searxng")


@pytest.mark.parametrize(("limit", "failure", "wait"), [("50, 0", "THROTTLED", 1), ("1, 2000", "NO_BALANCE", None)])
async def test_none_left_this_month_is_an_empty_balance_only_if_brave_has_a_limit(server, ask, limit, failure, wait):
    rates = {"X-RateLimit-Limit": limit, "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "1, 99999"}
    server.says(brave_error("RATE_LIMITED"), 429, rates)
    reply = await ask("brave")
    assert (reply.content.name, reply.retry_after) == (failure, wait)


async def test_a_cost_that_the_provider_states_is_the_one_booked(server, ask, monkeypatch):
    server.says({"results": [], "usage": {"credits": 2}, "costDollars": {"total": 0.009}, "requestId": "r1"})
    tavily, exa = await ask("tavily"), await ask("exa")
    assert (tavily.cost, exa.cost, exa.request_id) == (16_000_000, 9_000_000, "r1")
    monkeypatch.setenv("NIGHTCRAWL_CURRENCY", "CNY")
    monkeypatch.setenv("NIGHTCRAWL_EXA_PRICE", "50")
    assert (await ask("exa")).cost is None


async def test_a_pages_text_is_kept_only_when_it_was_asked_for(server, ask):
    server.says({"results": [{"url": URL, "raw_content": "Text", "text": "Text", "content": "Text"}]})
    for provider in ("deepseek", "tavily", "exa"):
        replies = [await ask(provider, need_content=wanted) for wanted in (False, True)]
        assert [reply.content.hits[0].content for reply in replies] == [None, "Text"]


@pytest.mark.parametrize(
    ("failed", "answered", "is_empty"),
    [(1, None, True), (1, 1, True), (2, 4, True), (1, 0, False), (2, None, False), (4, 2, False)],
)
async def test_searxng_finds_nothing_only_if_enough_of_its_engines_answered(server, ask, failed, answered, is_empty):
    timings = ["total;dur=9", "render;dur=0", *(f"total_{n}_e;dur=5, load_{n}_e;dur=4" for n in range(answered or 0))]
    headers = {} if answered is None else {"Server-Timing": ", ".join(timings)}
    server.says({"results": [], "unresponsive_engines": [["one", "Suspended"]] * failed}, headers=headers)
    assert (await ask("searxng")).content == (Hits(()) if is_empty else Failure.TEMPORARY)


async def test_a_search_is_not_sent_again_when_a_reused_connection_drops(server, monkeypatch):
    answer = server.answer

    async def drop_the_second(request):
        if len(server.heard) == 2:
            request.transport.close()
        return await answer(request)

    server.answer = drop_the_second
    monkeypatch.setenv("SEARXNG_URL", server.url)
    settings = load_settings(Where())
    body = search_request(Search("tides", "searxng"), settings.prices(None)).body
    async with Client(settings) as client:
        replies = [await client.send("search", "searxng", body) for _ in range(2)]
    assert (len(server.heard), replies[1].content, replies[1].billing) == (2, Failure.TEMPORARY, Billing.UNKNOWN)


async def test_a_reply_in_deflate_without_its_header_is_read(server, ask):
    body = zlib.compress(json.dumps({"results": [{"url": URL}]}).encode(), wbits=-zlib.MAX_WBITS)
    server.says(body, headers={"Content-Encoding": "deflate"})
    assert (await ask("searxng")).content.hits[0].address.url == URL


async def test_what_searxng_cannot_filter_is_enforced_on_its_results(server, ask):
    results = [
        {"url": "https://b.example/undated", "title": "A forum"},
        {"url": f"{URL}old", "publishedDate": "2026-03-03", "content": "潮汐论坛"},
        {"url": f"{URL}new", "publishedDate": "2026-03-04", "title": "Forums"},
    ]
    server.says({"results": results, "unresponsive_engines": [["one", "timeout"]]})

    async def names(**options):
        return [hit.address.url.rpartition("/")[2] for hit in (await ask("searxng", **options)).content.hits]

    assert await names(count=2) == ["undated", "old"]
    assert await names(count=2, sites=("a.example",)) == ["old", "new"]
    assert await names(after=DAY) == await names(exclude=("forum", "论坛")) == ["new"]
    assert "None of the 3 results" in (await ask("searxng", before=date(2020, 1, 1))).message


@every_provider
async def test_no_providers_key_is_left_in_a_reply(server, ask, provider):
    echo = "key-of-brave-0123456789 key-of-exa-0123456789"
    for status in (200, 401):
        server.says(WRAP[provider]([{"url": URL, "title": echo, "name": echo}]) | {"message": echo}, status)
        assert "key-of" not in repr(await ask(provider))
