"""Tavily. A basic search costs one credit, and the reply says how many were used."""

from collections.abc import Iterator
from math import ceil

from nightcrawl.job import Search, Unsupported
from nightcrawl.providers.base import day, hit, number
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Hit
from nightcrawl.providers.search.base import WebSearch, check_length, excluded_hosts, included_hosts, post, wildcards

_LONGEST_QUERY = 400
_PLAN_IS_SPENT = (432, 433)


class Tavily(WebSearch):
    takes = ("phrases", "lang", "after", "before", "need_content", "min_score")
    most_results = 20
    fields = ("url", "title", "content", "score")
    date_field = "published_date"

    def check(self, search: Search) -> None:
        if search.min_score > 1:
            raise Unsupported("min_score", "Tavily's scores go from 0 to 1, so none would pass. Lower `min_score`.")
        super().check(search)

    def render(self, search: Search) -> Request:
        query = " ".join([search.words, *(f'"{phrase}"' for phrase in search.phrases)]).strip()
        check_length(search, query, _LONGEST_QUERY)
        fields = {
            "query": query,
            "max_results": search.count,
            "search_depth": "basic",  # left to itself, Tavily may choose the depth that costs double
            "include_usage": True,
            "include_published_date": True,
            "include_raw_content": search.need_content and "markdown",
            "include_domains": wildcards(included_hosts(search, 300)),
            "exclude_domains": wildcards(excluded_hosts(search, 150)),
            "exact_match": bool(search.phrases),
            "language": next(iter(search.languages), None),
            "filter_by_language": bool(search.languages),
            "filter_by_published_date": bool(search.after or search.before),  # or undated pages stay
            "start_date": search.after and search.after.isoformat(),
            "end_date": search.before and search.before.isoformat(),
        }
        return post("/search", fields)

    def hit(self, result: Body, clean: Cleaner) -> Hit | None:
        return hit(
            clean,
            result.get("url"),
            score=result.get("score"),
            published=day(result.get(self.date_field)),
            title=result.get("title"),
            snippet=result.get("content"),  # excerpts that Tavily has joined, not the page
            content=result.get("raw_content"),
        )

    def cost(self, body: Body, price: int) -> int | None:
        usage = body.get("usage")
        credits = number(usage.get("credits")) if isinstance(usage, dict) else None
        return ceil(credits * price) if credits and credits > 0 else None

    def surprises(self, response: Response, qps: float) -> Iterator[str]:
        scores = [number(result.get("score")) for result in response.body["results"] if isinstance(result, dict)]
        if any(score is not None and not 0 <= score <= 1 for score in scores):
            yield "A score is not between 0 and 1, as min_score assumes."

    def is_own_error(self, body: Body) -> bool:
        return isinstance(body.get("detail"), dict | list)

    def failure(self, response: Response) -> Failure:
        return Failure.NO_BALANCE if response.status in _PLAN_IS_SPENT else super().failure(response)


PROVIDER = Tavily()
