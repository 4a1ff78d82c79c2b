"""A search travels as a structure, and only its provider turns it into a request."""

from functools import cache
from importlib import import_module

from nightcrawl.catalog import DEEPSEEK, is_local
from nightcrawl.job import Search
from nightcrawl.money import Prices
from nightcrawl.providers.search.base import SearchProvider, SearchRequest, refuse

__all__ = ["SearchRequest", "check_search", "search_provider", "search_request"]


@cache
def search_provider(name: str) -> SearchProvider:
    module = "nightcrawl.providers.deepseek" if name == DEEPSEEK else f"{__name__}.{name}"
    provider: SearchProvider = import_module(module).PROVIDER
    return provider


def check_search(search: Search) -> None:
    """Raise `job.Unsupported` if the provider cannot do all that the search asks."""
    if is_local(search.provider):
        refuse(search.without_typed_operators(), "a library search", ("sites", "exclude_sites", "phrases", "exclude"))
    else:
        search_provider(search.provider).check(search)


def search_request(search: Search, prices: Prices) -> SearchRequest:
    return search_provider(search.provider).prepare(search, prices)
