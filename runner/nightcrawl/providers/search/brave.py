"""Brave's web search. An error's `code` says what went wrong: a bad key is a 422, and spent money can be a 429."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from nightcrawl.job import Search, Unsupported
from nightcrawl.providers.base import day, hit
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Hit, Reply
from nightcrawl.providers.search.base import WebSearch, check_length, date_range, operators

_LONGEST_QUERY, _MOST_WORDS = 400, 50
_SAME_CODE = """
    ar bg bn ca cs da de el en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr sv
    ta te th tr uk vi
"""
_LANGUAGES = {code: code for code in _SAME_CODE.split()} | {"zh": "zh-hans", "ja": "jp", "pt": "pt-br", "no": "nb"}
# Brave searches in English unless it is told otherwise. Japanese has Chinese characters too, so it comes first.
_SCRIPTS = {"jp": re.compile("[\u3040-\u30ff]"), "ko": re.compile("[\uac00-\ud7af]"), "zh-hans": re.compile("[一-鿿]")}
_BY_CODE = {
    "SUBSCRIPTION_TOKEN_INVALID": Failure.BAD_KEY,
    "SUBSCRIPTION_NOT_FOUND": Failure.BAD_KEY,
    "QUOTA_LIMITED": Failure.NO_BALANCE,
    "USAGE_LIMIT_EXCEEDED": Failure.NO_BALANCE,
    "CREDIT_EXHAUSTED": Failure.NO_BALANCE,
    "OPTION_NOT_IN_PLAN": Failure.NOT_THE_SERVICE,
}


class Brave(WebSearch):
    takes = ("phrases", "exclude", "lang", "after", "before")
    most_results = 20
    fields = ("url", "title")
    date_field = "page_age"
    notice = (
        "Brave's terms allow storing its results only on a plan with storage rights, and Nightcrawl stores every "
        "result. Check that your plan has them."
    )

    def headers(self, key: str | None) -> dict[str, str]:
        return {"X-Subscription-Token": key or "", "Accept": "application/json"}

    def render(self, search: Search) -> Request:
        query = " ".join([search.words, *operators(search)]).strip()
        check_length(search, query, _LONGEST_QUERY)
        if (words := len(query.split())) > _MOST_WORDS:
            raise Unsupported("query", f"the query has {words} words, over Brave's limit of {_MOST_WORDS}. Shorten it.")
        optional = {"search_lang": _language(search), "freshness": date_range(search, "to")}
        # With `spellcheck`, Brave may search for other words than those asked for.
        fixed = {"text_decorations": "false", "spellcheck": "false", "result_filter": "web"}
        given = {name: value for name, value in optional.items() if value}
        return Request("/res/v1/web/search", query={"q": query, "count": search.count, **fixed, **given})

    def results(self, body: Body) -> object:
        match body.get("web"):
            case {"results": results}:
                return results
            case None if body.get("type") == "search" or isinstance(body.get("query"), dict):
                return []
        return None

    def hit(self, result: Body, clean: Cleaner) -> Hit | None:
        profile, more = result.get("profile"), result.get("extra_snippets")
        return hit(
            clean,
            result.get("url"),
            published=day(result.get(self.date_field)),
            title=_plain(result.get("title")),
            site_name=profile.get("name") if isinstance(profile, dict) else None,
            snippet=_plain(result.get("description")),
            summary="\n".join(filter(None, map(_plain, more))) if isinstance(more, list) else None,
        )

    def surprises(self, response: Response, qps: float) -> Iterator[str]:
        if (allowed := _pair(response, "Limit")[0]) and allowed < qps:
            yield f"This key may make {allowed} a second, not {qps:g}. Set NIGHTCRAWL_BRAVE_QPS={allowed}."
        if isinstance(query := response.body.get("query"), dict) and query.get("altered"):
            yield "Brave searched for other words than those it was sent."

    def is_own_error(self, body: Body) -> bool:
        return isinstance(error := body.get("error"), dict) and "code" in error

    def failure(self, response: Response) -> Failure:
        error = response.body["error"] if self.is_own_error(response.body) else {}
        if failure := _BY_CODE.get(str(error.get("code"))):
            return failure
        if response.status == 422 and "x-subscription-token" in str(error.get("meta")).lower():
            return Failure.BAD_KEY
        # A monthly limit of 0 means that there is none.
        limit, left = (_pair(response, name)[1] for name in ("Limit", "Remaining"))
        return Failure.NO_BALANCE if response.status == 429 and limit and left == 0 else super().failure(response)

    def refusal(self, response: Response, clean: Cleaner) -> Reply:
        reply = super().refusal(response, clean)
        if reply.content is Failure.THROTTLED and reply.retry_after is None:
            return replace(reply, retry_after=_pair(response, "Reset")[0])
        return reply


def _language(search: Search) -> str | None:
    if not search.languages:
        return next((code for code, script in _SCRIPTS.items() if script.search(search.words)), None)
    if search.languages[0] not in _LANGUAGES:
        raise Unsupported("lang", f"Brave cannot search in {search.languages[0]}. Remove `lang`, or choose another.")
    return _LANGUAGES[search.languages[0]]


def _pair(response: Response, name: str) -> tuple[int | None, int | None]:
    """A rate header's figures for the second and for the month."""
    pair = re.fullmatch(r"([0-9]{1,12}), *([0-9]{1,12})", response.headers.get(f"X-RateLimit-{name}", ""))
    return (int(pair[1]), int(pair[2])) if pair else (None, None)


def _plain(text: object) -> str | None:
    return html.unescape(re.sub("</?strong>", "", text)) if isinstance(text, str) else None


PROVIDER = Brave()
