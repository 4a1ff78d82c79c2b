import json
import re
import sys
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from types import ModuleType

import pytest
from yarl import URL

from nightcrawl.catalog import SEARCH_SERVICES, Listing
from nightcrawl.job import Search, Unsupported
from nightcrawl.money import to_amount
from nightcrawl.providers import Failure
from nightcrawl.providers.client import Client
from nightcrawl.providers.search import check_search, search_provider, search_request
from nightcrawl.settings import Where, load_settings

FIRST, LAST = date(2025, 1, 1), date(2025, 6, 30)
BOUNDS = {"count": 7, "sites": ("a.example/docs", "b.example"), "after": FIRST, "before": LAST}
BOUNDS["exclude_sites"] = ("old.b.example", "b.example/blog")
OPERATORS = "site:a.example/docs OR site:b.example -site:old.b.example -site:b.example/blog"
FILTERS = {
    "sites": {"sites": ("a.example",)},
    "exclude_sites": {"exclude_sites": ("a.example",)},
    "phrases": {"phrases": ("high water",)},
    "exclude": {"exclude": ("forum",)},
    "lang": {"languages": ("de",)},
    "after": {"after": FIRST},
    "before": {"before": LAST},
    "localization": {"localization": "192.0.2.1"},
    "need_content": {"need_content": True},
    "count": {"count": 3},
}


def sent(server):
    request = server.heard[-1]
    return json.loads(request.body) if request.body else dict(URL(request.line.split()[1], encoded=True).query)


def prepared(search):
    return search_request(search, load_settings(Where()).prices(None))


def refusal(search):
    with pytest.raises(Unsupported) as caught:
        check_search(search)
    assert caught.value.key == "query" or caught.value.key in str(caught.value)
    return caught.value.key


def test_deepseeks_body_is_that_by_which_version_1_keyed_its_searches():
    options = {"phrases": ("高 水位",), "exclude": ("a", "b c"), "languages": ("zh", "en"), "need_content": True}
    search = Search("潮汐 site:c.example", question="何时？", localization="192.0.2.1", **BOUNDS, **options)
    query = f'潮汐 site:c.example {OPERATORS} \\"高 水位\\" -a -\\"b c\\" lang:zh,en after:2025-01-01 before:2025-06-30'
    rest = '"count": 7, "ori_question": "何时？", "localization": "192.0.2.1", "need_content": true'
    assert prepared(search).identity == prepared(search).body == f'{{"query": "{query}", {rest}}}'
    assert prepared(Search("tides", question="x" * 129)).body == '{"query": "tides", "count": 10}'


@pytest.mark.parametrize(
    ("provider", "options", "line", "fields"),
    [
        (
            "searxng",
            {"languages": ("zh",), "exclude": ("forum",)},
            "GET /search",
            {"q": f"tide tables {OPERATORS} -forum", "format": "json", "language": "zh"},
        ),
        (
            "brave",
            {"languages": ("ja",), "phrases": ("high water",)},
            "GET /res/v1/web/search",
            {"q": f'tide tables {OPERATORS} "high water"', "count": "7", "search_lang": "jp", "spellcheck": "false"}
            | {"freshness": "2025-01-01to2025-06-30", "text_decorations": "false", "result_filter": "web"},
        ),
        (
            "tavily",
            {"languages": ("de",), "phrases": ("high water",), "need_content": True},
            "POST /search",
            {"query": 'tide tables "high water"', "exact_match": True, "max_results": 7, "search_depth": "basic"}
            | {"include_domains": ["a.example", "b.example"], "exclude_domains": ["old.b.example"]}
            | {"language": "de", "filter_by_language": True, "start_date": "2025-01-01", "end_date": "2025-06-30"}
            | {"filter_by_published_date": True}
            | {"include_usage": True, "include_published_date": True, "include_raw_content": "markdown"},
        ),
        (
            "exa",
            {"need_content": True},
            "POST /search",
            {"query": "tide tables", "numResults": 7, "type": "auto", "includeDomains": ["a.example/docs", "b.example"]}
            | {"startPublishedDate": "2025-01-01T00:00:00.000Z", "endPublishedDate": "2025-06-30T23:59:59.999Z"}
            | {"contents": {"highlights": True, "text": True}},
        ),
        (
            "bocha",
            {},
            "POST /v1/web-search",
            {"query": "tide tables", "count": 7, "summary": True, "freshness": "2025-01-01..2025-06-30"}
            | {"include": "a.example|b.example", "exclude": "old.b.example"},
        ),
    ],
)
async def test_each_provider_gets_the_filters_in_its_own_fields(server, ask, provider, options, line, fields):
    await ask(provider, **BOUNDS, **options)
    assert (server.heard[0].line.partition("?")[0], sent(server)) == (line, fields)


@pytest.mark.parametrize("provider", SEARCH_SERVICES)
def test_every_filter_changes_the_request_or_is_refused_by_name(provider):
    plain = Search("tides", provider)
    enforced = ("after", "before", "count") if provider == "searxng" else ()
    for key, options in FILTERS.items():
        search, render = replace(plain, **options), search_provider(provider).render
        try:
            check_search(search)
        except Unsupported:
            assert refusal(search) == key
        else:
            assert render(search) != render(plain) or key in enforced, key


@pytest.mark.parametrize(
    ("search", "key"),
    [
        *((Search("q", provider, min_authority=2), "min_authority") for provider in (*SEARCH_SERVICES, "library")),
        *((Search("q", provider, min_score=0.5), "min_score") for provider in ("brave", "exa", "bocha")),
        (Search("q", "tavily", min_score=1.5), "min_score"),
        (Search("q", "tavily", count=21), "count"),
        (Search("q", "tavily", sites=tuple(f"s{n}.example" for n in range(301))), "sites"),
        (Search("q", "searxng", languages=("zh", "en")), "lang"),
        (Search("q", "brave", languages=("zu",)), "lang"),
        (Search("q lang:de", "exa"), "lang"),
        (Search("site:a.example", "exa"), "query"),
        (Search("w " * 51, "brave"), "query"),
        (Search("x" * 401, "tavily"), "query"),
        (Search("x" * 120, sites=("a.example",)), "query"),
    ],
)
def test_what_a_provider_cannot_do_is_refused_by_its_key(search, key):
    assert refusal(search) == key


def test_deepseeks_limit_on_a_query_binds_no_other_provider():
    for provider in SEARCH_SERVICES:
        search = Search("x" * 400, provider)
        check_search(search)
        assert prepared(search).target == search.words


async def test_a_search_that_was_not_checked_first_is_a_free_failure(server, ask):
    async with Client(load_settings(Where())) as client:
        reply = await client.send("search", "brave", prepared(Search("x" * 401, "brave")).body)
    assert (reply.content, reply.billing, server.heard) == (Failure.INVALID, "free", [])


async def test_operators_typed_in_the_query_are_translated_like_keys(server, ask):
    await ask("exa", "tides -site:a.example after:2025-01-01")
    body = sent(server)
    assert (body["query"], body["excludeDomains"], body["startPublishedDate"][:10]) == (
        "tides",
        ["a.example"],
        f"{FIRST}",
    )


async def test_an_open_range_of_dates_ends_after_today_and_is_the_same_search_tomorrow(server, ask):
    await ask("bocha", after=FIRST)
    assert date.fromisoformat(sent(server)["freshness"].removeprefix("2025-01-01..")) >= datetime.now(UTC).date()
    assert prepared(Search("q", "bocha", after=FIRST)).identity.count("20") == 1


async def test_an_ending_such_as_gov_is_sent_as_a_wildcard_or_left_to_the_run(server, ask):
    await ask("tavily", sites=("gov",))
    assert sent(server)["include_domains"] == ["*.gov"]
    await ask("bocha", sites=("gov", "a.example"))
    assert "include" not in sent(server)


async def test_brave_searches_for_chinese_words_in_chinese(server, ask):
    await ask("brave", "潮汐表")
    assert sent(server)["search_lang"] == "zh-hans"


async def test_no_word_of_a_query_is_a_command_to_searxng(server, ask):
    await ask("searxng", "!!g love <3 :fr a&format=html", phrases=("say !hi",))
    assert sent(server) == {"q": r'\!!g love \<3 \:fr a&format=html "say \!hi"', "format": "json"}


@pytest.mark.parametrize("provider", SEARCH_SERVICES)
async def test_a_key_goes_to_its_own_provider_and_to_no_redirect(server, serve, ask, key, provider):
    elsewhere = await serve()
    server.says(b"", 307, {"Location": f"{elsewhere.url}/search"})
    assert ((await ask(provider)).content, elsewhere.heard) == (Failure.NOT_THE_SERVICE, [])
    (request,) = server.heard
    keys = [value.removeprefix("Bearer ") for value in request.headers.values() if "key-of" in value or key in value]
    assert keys == ([] if provider == "searxng" else [f"key-of-{provider}-0123456789"])
    assert "key-of" not in f"{request.line} {request.body} {prepared(Search('q', provider))}"


def test_a_search_is_the_same_only_for_the_same_provider_and_request(monkeypatch):
    identities = {prepared(Search("q", provider)).identity for provider in ("deepseek", *SEARCH_SERVICES)}
    assert len(identities) == len(SEARCH_SERVICES) + 1
    monkeypatch.setenv("NIGHTCRAWL_TAVILY_PRICE", "1")
    assert prepared(Search("q", "tavily", question="Why?", min_score=0.5)).identity in identities
    assert prepared(Search("q", "tavily", count=3)).identity not in identities


@pytest.mark.parametrize(("count", "price"), [(1, "0.007"), (10, "0.007"), (11, "0.008"), (50, "0.047")])
def test_exa_is_reserved_at_the_price_of_all_the_results_asked_for(count, price):
    assert to_amount(prepared(Search("q", "exa", count=count)).price) == Decimal(price)


async def test_the_manuals_example_is_a_working_provider(server, monkeypatch, request):
    manual = (Path(__file__).parents[2] / "docs/providers.md").read_text(encoding="utf-8")
    line, source = re.findall(r"(?s)```python\n(.*?)```", manual)
    monkeypatch.setitem(SEARCH_SERVICES, "acme", eval(f"{{{line}}}", {"Listing": Listing})["acme"])
    monkeypatch.setitem(sys.modules, "nightcrawl.providers.search.acme", module := ModuleType("acme"))
    request.addfinalizer(search_provider.cache_clear)
    exec(source, vars(module))
    settings, search = load_settings(Where()).rehearsing(server.url, "key"), Search("tides", "acme", after=FIRST)
    server.says({"items": [{"link": "https://a.example/", "title": "Tides"}]})
    async with Client(settings) as client:
        reply = await client.send("search", "acme", prepared(search).body)
    assert (sent(server), reply.content.hits[0].title) == ({"q": "tides", "n": 10, "since": "2025-01-01"}, "Tides")
    assert (prepared(search).price, refusal(replace(search, before=LAST))) == (3_000_000, "before")
