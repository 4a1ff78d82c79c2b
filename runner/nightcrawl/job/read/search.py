"""The search that a query's keys come to, and whether it can be made."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from typing import TypeAlias

from nightcrawl.job import limits
from nightcrawl.job.format.keys import QueryKeys, SearchKeys
from nightcrawl.job.search import Search, Unsupported, common_sites, covers
from nightcrawl.job.values.operators import check_operators, split_operators

SearchCheck: TypeAlias = Callable[[Search], None]
"""Raises `Unsupported` for a search that its provider cannot make."""


def partial_search(
    keys: QueryKeys, started: datetime, cells: Mapping[str, str] | None = None, links: Mapping[str, str] | None = None
) -> "partial[Search]":
    """A search that lacks only its words and question. Without a row, samples stand for the cells."""
    values = keys.filled(cells, links)
    options = {name: values[name] for name in SearchKeys.job_keys()}
    options["languages"] = options.pop("lang")
    options["after"], options["before"] = _day(values["after"], started), _day(values["before"], started)
    options["localization"] = next(iter(values["localization"]), None)
    return partial(Search, **options)


def check_possible(search: Search, check: SearchCheck | None, *, has_samples: bool = False) -> None:
    """Raise a ValueError that says why the search could find nothing, or cannot be made."""
    if len(search.words) > limits.QUERY_CHARS:
        cause = f"the query has {len(search.words):,} characters, over the limit of {limits.QUERY_CHARS:,}"
        raise ValueError(f"{cause}. Shorten it.")
    check_operators(search.words)
    if not has_samples:
        _check_can_find(search)
    if check:
        check(search)


def _check_can_find(search: Search) -> None:
    whole = search.without_typed_operators()
    if whole.after and whole.before and whole.after > whole.before:
        cause = f"no page is from after {whole.after} and before {whole.before}"
        raise Unsupported("after", f"{cause}. Swap the two dates.")
    if whole.exclude_sites and whole.sites and _rules_out_all(whole.exclude_sites, whole.sites):
        cause = f"exclude_sites rules out all of sites ({', '.join(whole.sites)})"
        raise Unsupported("exclude_sites", f"{cause}. Change one of the two.")
    if search.sites and whole is not search:
        typed = tuple(split_operators(search.words)[1].get("site", ()))
        if typed and not common_sites(typed, search.sites):
            cause = f"the query has site:{typed[0]}, which is not among its sites ({', '.join(search.sites)})"
            raise Unsupported("query", f"{cause}. Remove one of the two, or give this query `sites: []`.")


@lru_cache(maxsize=16)  # a job's queries mostly share their lists, which may be long
def _rules_out_all(excluded: tuple[str, ...], sites: tuple[str, ...]) -> bool:
    return all(any(covers(other, f"//{site}") for other in excluded) for site in sites)


def _day(values: tuple[str, ...], started: datetime) -> date | None:
    if not values:
        return None
    (day,) = values
    return (started - timedelta(seconds=int(day[:-1]))).date() if day.endswith("s") else date.fromisoformat(day)
