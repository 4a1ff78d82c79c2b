"""Reads the body of a 200. Each reader gives None for a body that is not what the guide promises."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta, timezone
from typing import Any

from nightcrawl.evidence.urls import UnusableUrl, parse_url
from nightcrawl.providers.replies import Balance, Failure, Found, Hit, Page, Reply, Turn, Usage
from nightcrawl.providers.text import Cleaner, unescape
from nightcrawl.text import storable
from nightcrawl_db.enums import Billing

Body = dict[str, Any]

_BEIJING = timezone(timedelta(hours=8))
_MOST_HITS = 50
_MOST_TOKENS = 10**8
_INTERRUPTED = ("insufficient_system_resource", "aborted")


def read_search(body: Body, clean: Cleaner) -> Reply | None:
    results = body.get("results")
    if not isinstance(results, list):
        return None
    hits: dict[str, Hit] = {}
    for result in results[:_MOST_HITS]:
        if hit := _hit(result, clean):
            first = hits.setdefault(hit.address.url, hit)
            if hit.content and not first.content:
                hits[hit.address.url] = replace(first, content=hit.content)
    return Reply(Found(tuple(hits.values())), Billing.BILLED if results else Billing.FREE)


def read_fetch(body: Body, clean: Cleaner) -> Reply | None:
    content = body.get("content")
    if not isinstance(content, str):
        return None
    page = Page(clean.text(body.get("title")) or "", clean.masked(unescape(storable(content))))
    return Reply(page, Billing.BILLED if content else Billing.FREE)


def read_chat(body: Body, clean: Cleaner) -> Reply | None:
    usage = _usage(body.get("usage"))
    billing = Billing.BILLED if usage else Billing.UNKNOWN
    match body.get("choices"):
        case [{"finish_reason": reason}, *_] if reason in _INTERRUPTED:
            return Reply(Failure.TEMPORARY, billing, f"The model was interrupted: {reason}", usage)
        case [{"message": dict() as message} as choice, *_]:
            kept = json.dumps({"message": message, "finish_reason": choice.get("finish_reason")}, ensure_ascii=False)
            return Reply(Turn(clean.masked(storable(kept))), billing, usage=usage)
    return Reply(Failure.TEMPORARY, billing, "The model's reply has no message", usage) if usage else None


def read_balance(body: Body, clean: Cleaner) -> Reply | None:
    infos = body.get("balance_infos")
    if not isinstance(infos, list):
        return None
    amounts = tuple(
        (clean.message(str(info.get("currency"))), clean.message(str(info.get("total_balance"))))
        for info in infos
        if isinstance(info, dict)
    )
    return Reply(Balance(body.get("is_available") is not False, amounts), Billing.FREE)


def _hit(result: object, clean: Cleaner) -> Hit | None:
    if not isinstance(result, dict):
        return None
    try:
        address = parse_url(clean.text(result.get("url")) or "")
    except UnusableUrl:
        return None
    authority = _number(result.get("authority"))
    return Hit(
        address,
        _number(result.get("rerank_score")),
        None if authority is None else int(authority),
        _published(result.get("date")),
        *(clean.text(result.get(name)) for name in ("title", "site_name", "snippet", "summary", "content")),
    )


def _number(value: object) -> float | None:
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e6:
        return float(value)
    return None


def _published(value: object) -> date | None:
    """The service writes a page's date as midnight in Beijing, in UTC."""
    if isinstance(value, str):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(value)
            if moment.year > 1:  # the year 1 is how many servers write "no date"
                return (moment.astimezone(_BEIJING) if moment.tzinfo else moment).date()
    return None


def _usage(usage: object) -> Usage | None:
    if not isinstance(usage, dict):
        return None
    prompt, completion = _tokens(usage.get("prompt_tokens")), _tokens(usage.get("completion_tokens"))
    if prompt is None or completion is None:
        return None
    details = usage.get("prompt_tokens_details")
    cached = usage.get("prompt_cache_hit_tokens") or (isinstance(details, dict) and details.get("cached_tokens"))
    return Usage(prompt, min(_tokens(cached) or 0, prompt), completion)


def _tokens(value: object) -> int | None:
    return value if type(value) is int and 0 <= value <= _MOST_TOKENS else None
