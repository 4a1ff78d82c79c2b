"""Imitations of the other search providers. Each puts its request to the same invented web, and answers in its form."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

Body = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Imitation:
    path: str
    key_header: str | None
    ask: Callable[[Body], Body]
    """From its request, the one that DeepSeek's Search would get."""
    answer: Callable[[Body, list[Body]], Body]
    """From its request and DeepSeek's results, its reply."""
    error: Callable[[int, str], tuple[int, Body]]
    """From DeepSeek's status and message, its own status and body."""


def _ask(
    words: object,
    count: object,
    *,
    sites: Iterable[str] = (),
    excluded: Iterable[str] = (),
    days: Iterable[str | None] = (),
    need_content: object = False,
) -> Body:
    operators = [f"site:{site.removeprefix('*.')}" for site in sites if site]
    operators += [f"-site:{site.removeprefix('*.')}" for site in excluded if site]
    # DeepSeek's bounds leave their own days out, and the others' take them in.
    for name, step, day in zip(("after", "before"), (-1, 1), days, strict=False):
        if day:
            operators.append(f"{name}:{date.fromisoformat(day[:10]) + timedelta(step)}")
    # Only DeepSeek finds nothing for a parenthesis.
    query = " ".join([str(words).replace("(", " ").replace(")", " "), *operators])
    return {"query": query, "count": int(str(count)), "need_content": bool(need_content)}


def _day(result: Body) -> str | None:
    return result["date"] and f"{date.fromisoformat(result['date'][:10]) + timedelta(1)}T00:00:00"


def _url(result: Body) -> str:
    return str(result["url"]).partition("#")[0]


def _searxng(request: Body, results: list[Body]) -> Body:
    listed = [
        {"url": _url(r), "title": r["title"], "content": r["snippet"], "publishedDate": _day(r), "score": 1 / place}
        for place, r in enumerate(results, 1)
    ]
    return {"query": request["q"], "results": listed, "unresponsive_engines": []}


def _brave(request: Body, results: list[Body]) -> Body:
    listed = [{"url": _url(r), "title": r["title"], "description": r["snippet"], "page_age": _day(r)} for r in results]
    return {"type": "search", "query": {"original": request["q"]}} | ({"web": {"results": listed}} if listed else {})


def _brave_error(status: int, message: str) -> tuple[int, Body]:
    own = {400: (422, "VALIDATION"), 401: (422, "SUBSCRIPTION_TOKEN_INVALID"), 402: (429, "QUOTA_LIMITED")}
    status, code = own.get(status, (status, "RATE_LIMITED" if status == 429 else "INTERNAL"))
    return status, {"type": "ErrorResponse", "error": {"status": status, "code": code, "detail": message}}


def _tavily(request: Body, results: list[Body]) -> Body:
    listed = [
        {"url": _url(r), "title": r["title"], "content": r["summary"], "score": r["rerank_score"] / 3}
        | {"published_date": _day(r), "raw_content": r["content"] or None}
        for r in results
    ]
    return {"query": request["query"], "results": listed, "usage": {"credits": 1}}


def _exa(request: Body, results: list[Body]) -> Body:
    listed = [
        {"url": _url(r), "title": r["title"], "highlights": [r["summary"]], "publishedDate": _day(r)}
        | ({"text": r["content"]} if r["content"] else {})
        for r in results
    ]
    return {"results": listed, "costDollars": {"total": (7 + max(0, len(listed) - 10)) / 1000}}


def _bocha(request: Body, results: list[Body]) -> Body:
    listed = [
        {"url": _url(r), "name": r["title"], "snippet": r["snippet"], "summary": r["summary"]}
        | {"siteName": r["site_name"], "datePublished": _day(r) and f"{_day(r)}+08:00"}
        for r in results
    ]
    return {"code": 200, "msg": None, "data": {"webPages": {"value": listed}}}


def _bocha_error(status: int, message: str) -> tuple[int, Body]:
    status = 403 if status == 402 else status
    return status, {"code": str(status), "message": message}


def _range(freshness: str, between: str) -> list[str]:
    return freshness.split(between) if between in freshness else []


IMITATIONS: Mapping[str, Imitation] = {
    "searxng": Imitation(
        "/search",
        None,
        lambda request: _ask(request["q"], 20),
        _searxng,
        lambda status, message: (status, {"error": message}),
    ),
    "brave": Imitation(
        "/res/v1/web/search",
        "X-Subscription-Token",
        lambda request: _ask(request["q"], request.get("count", 20), days=_range(request.get("freshness", ""), "to")),
        _brave,
        _brave_error,
    ),
    "tavily": Imitation(
        "/search",
        "Authorization",
        lambda request: _ask(
            request["query"],
            request.get("max_results", 5),
            sites=request.get("include_domains", ()),
            excluded=request.get("exclude_domains", ()),
            days=(request.get("start_date"), request.get("end_date")),
            need_content=request.get("include_raw_content"),
        ),
        _tavily,
        lambda status, message: (432 if status == 402 else status, {"detail": {"error": message}}),
    ),
    "exa": Imitation(
        "/search",
        "x-api-key",
        lambda request: _ask(
            request["query"],
            request.get("numResults", 10),
            sites=request.get("includeDomains", ()),
            excluded=request.get("excludeDomains", ()),
            days=(request.get("startPublishedDate"), request.get("endPublishedDate")),
            need_content=request.get("contents", {}).get("text"),
        ),
        _exa,
        lambda status, message: (status, {"error": message, "tag": "INVALID_API_KEY" if status == 401 else "ERROR"}),
    ),
    "bocha": Imitation(
        "/v1/web-search",
        "Authorization",
        lambda request: _ask(
            request["query"],
            request.get("count", 10),
            sites=request.get("include", "").split("|"),
            excluded=request.get("exclude", "").split("|"),
            days=_range(request.get("freshness", ""), ".."),
        ),
        _bocha,
        _bocha_error,
    ),
}
