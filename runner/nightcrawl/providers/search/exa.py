"""Exa. It sends no score, and no text unless asked. Each result past the tenth costs a seventh of a call."""

from decimal import Decimal

from nightcrawl.catalog import SEARCH_SERVICES
from nightcrawl.job import Search
from nightcrawl.money import to_units
from nightcrawl.providers.base import day, hit, number
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Hit
from nightcrawl.providers.search.base import WebSearch, post, wildcards

_LIST_PRICE = to_units(Decimal(SEARCH_SERVICES["exa"].prices["USD"]) / 1000)


class Exa(WebSearch):
    takes = ("after", "before", "need_content")
    most_results = 100
    fields = ("url", "title")
    date_field = "publishedDate"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"x-api-key": key or ""}

    def render(self, search: Search) -> Request:
        fields = {
            "query": search.words,
            "numResults": search.count,
            "type": "auto",
            "contents": {"highlights": True} | ({"text": True} if search.need_content else {}),
            "includeDomains": wildcards(list(search.sites)),
            # Exa takes only one of the two lists. The run enforces both.
            "excludeDomains": not search.sites and wildcards(list(search.exclude_sites)),
            "startPublishedDate": search.after and f"{search.after}T00:00:00.000Z",
            "endPublishedDate": search.before and f"{search.before}T23:59:59.999Z",
        }
        return post("/search", fields)

    def calls(self, search: Search) -> float:
        return 1 + max(0, search.count - 10) / 7

    def hit(self, result: Body, clean: Cleaner) -> Hit | None:
        passages = result.get("highlights")
        return hit(
            clean,
            result.get("url"),
            published=day(result.get(self.date_field)),
            title=result.get("title"),
            snippet="\n".join(each for each in passages if isinstance(each, str))
            if isinstance(passages, list)
            else None,
            content=result.get("text"),
        )

    def cost(self, body: Body, price: int) -> int | None:
        stated = body.get("costDollars")
        dollars = number(stated.get("total")) if isinstance(stated, dict) else None
        # A user who has set a price has another currency, or terms of their own.
        return to_units(Decimal(str(dollars))) if dollars and dollars > 0 and price == _LIST_PRICE else None

    def is_own_error(self, body: Body) -> bool:
        return "tag" in body or "requestId" in body

    def failure(self, response: Response) -> Failure:
        # A call without a key is a 402 too.
        return Failure.BAD_KEY if response.body.get("tag") == "X402_PAYMENT_REQUIRED" else super().failure(response)


PROVIDER = Exa()
