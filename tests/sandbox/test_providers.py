from datetime import date

import pytest

from nightcrawl.catalog import SEARCH_SERVICES
from nightcrawl.job import Search
from nightcrawl.providers import Failure
from nightcrawl.providers.client import Client
from nightcrawl.providers.search import search_request
from nightcrawl.sandbox import KEY, Sandbox, failure
from nightcrawl.settings import Where, load_settings

pytestmark = pytest.mark.parametrize("provider", SEARCH_SERVICES)


async def ask(sandbox, search, key=KEY):
    settings = load_settings(Where(sandbox=True)).rehearsing(sandbox.url, key)
    async with Client(settings) as client:
        return await client.send("search", search.provider, search_request(search, settings.prices(None)).body)


async def test_the_invented_web_is_searched_through_any_provider_and_obeys_its_filters(provider):
    first, last = date(2025, 1, 1), date(2026, 3, 1)
    search = Search("reliable tides (high)", provider, count=4, sites=("a.example",), after=first, before=last)
    async with Sandbox(record=True) as sandbox:
        hits = (await ask(sandbox, search)).content.hits
        assert (await ask(sandbox, Search("unfindable", provider))).content.hits == ()
    assert len(hits) == 4
    assert all(hit.address.host == "a.example" and first <= hit.published <= last and hit.snippet for hit in hits)
    assert (sandbox.calls[0].provider, sandbox.bill) == (provider, 0 if provider == "searxng" else 2)


async def test_a_staged_failure_comes_in_the_providers_own_form(provider):
    staged = {402: Failure.NO_BALANCE, 429: Failure.THROTTLED, 503: Failure.TEMPORARY}
    async with Sandbox() as sandbox:
        sandbox.search = lambda call: failure(int(call.target))
        for status, expected in staged.items():
            assert (await ask(sandbox, Search(str(status), provider))).content is expected
        if provider != "searxng":
            assert (await ask(sandbox, Search("429", provider), "wrong")).content is Failure.BAD_KEY
