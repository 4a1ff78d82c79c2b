"""The user's own SearXNG. It has no count and no range of dates, so those are enforced on its results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from nightcrawl.job import Search
from nightcrawl.providers.base import day, hit
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Hit, Reply
from nightcrawl.providers.search.base import WebSearch, operators
from nightcrawl_db.enums import Billing

# To SearXNG, such a word chooses an engine, a language or a timeout, or redirects. Its engines pass over a backslash.
_COMMAND = re.compile(r"(?<!\S)(?=[!:<])")
_ENGINE_TIMING = re.compile(r"\btotal_[0-9]+_")
_ADVICE = {
    403: "HTTP 403. SearXNG gives no JSON until you add `json` to `search.formats` in its settings.yml",
    429: "HTTP 429. If SearXNG's limiter is on, turn it off, or add this machine's address to its `pass_ip`",
}


class SearXNG(WebSearch):
    takes = ("phrases", "exclude", "lang", "after", "before", "min_score")
    most_results = 50
    fields = ("url", "title", "content", "score")
    date_field = "publishedDate"
    takes_count = False

    def base(self, url: str) -> str:
        return url.removesuffix("/search")

    def render(self, search: Search) -> Request:
        # Not `time_range`: an engine that lacks it is skipped in silence.
        query = _COMMAND.sub(r"\\", " ".join([search.words, *operators(search)]))
        language = {"language": search.languages[0]} if search.languages else {}
        return Request("/search", query={"q": query, "format": "json", **language})

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        failed = response.body.get("unresponsive_engines")
        if response.body.get("results") == [] and isinstance(failed, list) and _are_too_many(len(failed), response):
            causes = "; ".join(": ".join(map(str, each)) if isinstance(each, list) else str(each) for each in failed)
            return Reply(Failure.TEMPORARY, Billing.FREE, clean.message(f"SearXNG's engines failed: {causes}"))
        return super().read(payload, response, clean)

    def hit(self, result: Body, clean: Cleaner) -> Hit | None:
        return hit(
            clean,
            result.get("url"),
            score=result.get("score"),
            published=day(result.get(self.date_field)),
            title=result.get("title"),
            snippet=result.get("content"),
        )

    def enforce(self, search: Search, hits: Sequence[Hit]) -> Sequence[Hit]:
        if search.after or search.before:
            first, last = search.after or date.min, search.before or date.max
            hits = [each for each in hits if each.published and first <= each.published <= last]
        # Not every engine obeys a minus sign. A Chinese word has no space around it.
        for words in search.exclude:
            excluded = re.compile(rf"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])", re.IGNORECASE)
            hits = [each for each in hits if not excluded.search(f"{each.title or ''}\n{each.snippet or ''}")]
        # Nor `site:`. The other sites' results go last, so that they do not use up `count`.
        return sorted(hits, key=lambda each: not search.filter.passes(each.address.url, None, None))

    def refusal(self, response: Response, clean: Cleaner) -> Reply:
        reply = super().refusal(response, clean)
        if response.status == 401:  # it takes no key, so there is none to check
            return replace(reply, content=Failure.NOT_THE_SERVICE, message="HTTP 401, from something in front of it")
        return replace(reply, message=_ADVICE.get(response.status, reply.message))


def _are_too_many(failed: int, response: Response) -> bool:
    """Whether an empty result may be the doing of the engines that failed. One suspended engine is usual.

    The reply has a timing for each engine that answered. Some of those, such as Wikipedia's, seldom find anything.
    """
    timings = response.headers.get("Server-Timing", "")
    answered = len(_ENGINE_TIMING.findall(timings))
    if failed == 1:
        return "render;" in timings and not answered  # a server in front may have removed the timings
    return failed >= max(answered, 1)


PROVIDER = SearXNG()
