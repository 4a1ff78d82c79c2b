"""Compares a real reply with what the providers' code assumes. It quotes no text from the reply but an error's."""

import json
import re
import string
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.money import format_money, to_amount
from nightcrawl.providers.base import day, number
from nightcrawl.providers.client import Exchange
from nightcrawl.providers.deepseek import unescape
from nightcrawl.providers.http import Body
from nightcrawl.providers.replies import Failure, Hits, Turn
from nightcrawl.providers.search import search_provider
from nightcrawl.providers.search.base import WebSearch
from nightcrawl.settings import Settings

_DEEPSEEK_FIELDS = ("url", "title", "snippet", "summary", "content", "rerank_score", "authority", "date")
_ESCAPED_MARK = re.compile(rf"\\[{re.escape(string.punctuation)}]")
_PLAIN_NAME = re.compile(r"[A-Za-z_]{1,24}")


@dataclass(frozen=True, slots=True)
class Difference:
    text: str
    matters: bool = True
    """Results, filters or costs may be wrong. Otherwise it is only worth knowing."""


def differences(exchange: Exchange, asked_for: int, settings: Settings) -> list[Difference]:
    """`asked_for` is the search's `count`. A call that was refused has none to show."""
    reply, response = exchange.reply, exchange.response
    if response is None or response.status >= 300:
        return []
    if isinstance(reply.content, Failure):
        names = [name for name in response.body if _PLAIN_NAME.fullmatch(name) and name not in settings.secrets]
        shape = f"its fields are: {', '.join(names[:12]) or 'none'}" if response.is_json else "it is not JSON"
        return [Difference(f"The reply cannot be used, and {shape}.")]
    if exchange.lane == "chat":
        return list(_of_chat(exchange, response.body))
    if exchange.provider != DEEPSEEK:
        return list(_of_web_search(exchange, response.body, asked_for, settings))
    found = list(_of_fetch(response.body) if exchange.lane == "fetch" else _of_search(response.body, asked_for))
    if "x-ds-trace-id" not in response.headers:
        found.append(Difference("There is no x-ds-trace-id header, so calls are stored without a request id.", False))
    return found


def _of_results(results: object, fields: Collection[str], date_field: str, most: int | None) -> Iterator[Difference]:
    listed = _objects(results)
    if not listed:
        yield Difference("A common query found nothing, so the form of a result could not be checked.")
    if most is not None and len(listed) > most:
        yield Difference(f"{len(listed)} results came, though at most {most} were asked for.")
    if missing := [name for name in fields if any(name not in result for result in listed)]:
        yield Difference(f"A result lacks {', '.join(missing)}.")
    if any(result.get(date_field) and day(result[date_field]) is None for result in listed):
        yield Difference(f"A result's {date_field} is in a form that is not read, so it counts as undated.")


def _of_search(body: Body, asked_for: int) -> Iterator[Difference]:
    yield from _of_results(body["results"], _DEEPSEEK_FIELDS, "date", asked_for)
    results = _objects(body["results"])
    for name, least, most in (("rerank_score", 0, 3), ("authority", -1, 4)):
        values = [number(result[name]) for result in results if name in result]
        if any(value is None or not least <= value <= most for value in values):
            yield Difference(f"A result's {name} is not a number from {least} to {most}, as its filter assumes.")
    if any(day(result.get("date")) and "T16:00:00" not in result["date"] for result in results):
        yield Difference("A result's date is not midnight in Beijing, so its day may be off by one.")


def _of_fetch(body: Body) -> Iterator[Difference]:
    content = body["content"]
    if not content:
        yield Difference("The page came with no content, so its form could not be checked.")
    elif unescape(content) == content:
        if len(_ESCAPED_MARK.findall(content)) > 1:
            yield Difference("Only some punctuation is escaped, so backslashes will be left in the text of pages.")
        else:
            yield Difference("Punctuation is no longer escaped. Pages are stored as they come.", False)
    if not isinstance(body.get("title"), str):
        yield Difference("The page lacks a title.")


def _of_web_search(exchange: Exchange, body: Body, asked_for: int, settings: Settings) -> Iterator[Difference]:
    provider, reply = search_provider(exchange.provider), exchange.reply
    assert isinstance(provider, WebSearch) and isinstance(reply.content, Hits) and exchange.response
    most = asked_for if provider.takes_count else None
    yield from _of_results(provider.results(body), provider.fields, provider.date_field, most)
    if reply.content.hits and not any(hit.snippet or hit.summary for hit in reply.content.hits):
        yield Difference("No result has a snippet.")
    price = settings.prices(None).per_call("search", exchange.provider)
    if reply.cost is not None and reply.cost != price:
        stated, assumed = (format_money(to_amount(units), settings.currency) for units in (reply.cost, price))
        variable = f"NIGHTCRAWL_{exchange.provider.upper()}_PRICE"
        yield Difference(f"The call cost {stated}, but plans and caps count {assumed}. Check {variable}.")
    qps = settings.rates()[f"search:{exchange.provider}"]
    yield from map(Difference, provider.surprises(exchange.response, qps))


def _of_chat(exchange: Exchange, body: Body) -> Iterator[Difference]:
    assert isinstance(exchange.reply.content, Turn)
    usage, turn = exchange.reply.usage, json.loads(exchange.reply.content.choice)
    if usage is None:
        yield Difference("The reply counts no tokens, so each call is booked as `unknown`, at the most it can cost.")
    elif usage.output_tokens != body["usage"].get("completion_tokens", usage.output_tokens):
        yield Difference("Reasoning is left out of completion_tokens. It is booked as output all the same.", False)
    if turn["finish_reason"] == "length":
        yield Difference("The reply was cut short. This model needs a high answer.max_tokens.", False)
    elif "tools" in json.loads(exchange.payload) and not turn["message"].get("tool_calls"):
        yield Difference("The model called no tool, so it will be asked for JSON instead.", False)


def _objects(results: object) -> list[Body]:
    return [result for result in results if isinstance(result, dict)] if isinstance(results, list) else []
