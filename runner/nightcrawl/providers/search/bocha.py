"""Bocha. An empty balance is a 403, and an error can come inside a 200."""

import re
from dataclasses import replace

from nightcrawl.job import Search
from nightcrawl.providers.base import day, hit
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Hit, Reply
from nightcrawl.providers.search.base import WebSearch, date_range, excluded_hosts, included_hosts, post

_MOST_HOSTS = 100


class Bocha(WebSearch):
    takes = ("after", "before")
    most_results = 50
    fields = ("url", "name", "snippet")
    date_field = "datePublished"

    def base(self, url: str) -> str:
        return url.removesuffix("/v1")

    def render(self, search: Search) -> Request:
        # It has no way to say "any .gov", which is then left to the run to enforce.
        included = included_hosts(search, _MOST_HOSTS)
        fields = {
            "query": search.words,
            "count": search.count,
            "summary": True,
            "include": all("." in host for host in included) and "|".join(included),
            "exclude": "|".join(host for host in excluded_hosts(search, _MOST_HOSTS) if "." in host),
            "freshness": date_range(search, ".."),
        }
        return post("/v1/web-search", fields)

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        if re.fullmatch("[45][0-9]{2}", code := str(response.body.get("code"))):
            return self.refusal(replace(response, status=int(code)), clean)
        return super().read(payload, response, clean)

    def results(self, body: Body) -> object:
        match body.get("data"):
            case {"webPages": {"value": value}}:
                return [] if value is None else value
            case {"webPages": None}:
                return []
        return None

    def hit(self, result: Body, clean: Cleaner) -> Hit | None:
        return hit(
            clean,
            result.get("url"),
            published=day(result.get(self.date_field)),  # `dateLastCrawled` is the same time, in the wrong zone
            title=result.get("name"),
            site_name=result.get("siteName"),
            snippet=_one_line(result.get("snippet")),
            summary=_one_line(result.get("summary")),
        )

    def is_own_error(self, body: Body) -> bool:
        return "code" in body and any(name in body for name in ("message", "msg", "log_id"))

    def failure(self, response: Response) -> Failure:
        failure = super().failure(response)
        return Failure.NO_BALANCE if failure is Failure.REFUSED else failure


def _one_line(text: object) -> str | None:
    """Bocha's text has line feeds where spaces belong."""
    return " ".join(text.split()) if isinstance(text, str) else None


PROVIDER = Bocha()
