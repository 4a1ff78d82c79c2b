"""The service's rules for a request's body. Like the service, they ignore unknown fields."""

from ipaddress import ip_address
from typing import Any

from nightcrawl.sandbox.model import question_of
from nightcrawl.sandbox.scenes import Lane
from nightcrawl.text.urls import UnusableUrl, parse_url

_LONGEST_QUERY = 128
_MOST_RESULTS = 50


def target_of(lane: Lane, body: dict[str, Any]) -> str:
    """The query, URL or question of a request, valid or not."""
    if lane == "chat":
        return question_of(body["messages"]) if _are_objects(body.get("messages")) else ""
    target = body.get("query" if lane == "search" else "url")
    return target if isinstance(target, str) else ""


def fault_in(lane: Lane, body: dict[str, Any]) -> str | None:
    """The message of the 400 that this body draws, if any."""
    return {"search": _search_fault, "fetch": _fetch_fault, "chat": _chat_fault}[lane](body)


def _search_fault(body: dict[str, Any]) -> str | None:
    for name in ("query",) if body.get("ori_question") is None else ("query", "ori_question"):
        text = body.get(name)
        if not isinstance(text, str) or not text.strip():
            return f"'{name}' must be a string that is not blank"
        if len(text) > _LONGEST_QUERY:
            return f"'{name}' must be at most {_LONGEST_QUERY} characters"
    count = body.get("count", 10)
    if type(count) is not int or not 1 <= count <= _MOST_RESULTS:
        return f"'count' must be an integer from 1 to {_MOST_RESULTS}"
    if not isinstance(body.get("need_content", False), bool):
        return "'need_content' must be a boolean"
    if body.get("localization") is not None:
        try:
            ip_address(str(body["localization"]))
        except ValueError:
            return "'localization' must be an IP address"
    return None


def _fetch_fault(body: dict[str, Any]) -> str | None:
    try:
        parse_url(target_of("fetch", body))
    except UnusableUrl as error:
        return f"'url' is invalid: {error}"
    return None


def _chat_fault(body: dict[str, Any]) -> str | None:
    messages = body.get("messages")
    if not isinstance(body.get("model"), str):
        return "'model' must be a string"
    if not messages or not _are_objects(messages):
        return "'messages' must be a list of messages that is not empty"
    if not all(map(_are_functions, [body.get("tools"), *(message.get("tool_calls") for message in messages)])):
        return "'tools' and 'tool_calls' must be lists of named functions"
    max_tokens = body.get("max_tokens")
    if max_tokens is not None and (type(max_tokens) is not int or max_tokens < 1):
        return "'max_tokens' must be a positive integer"
    return None


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _are_functions(value: Any) -> bool:
    if value is None:
        return True
    return _are_objects(value) and all(
        isinstance(each.get("function"), dict) and isinstance(each["function"].get("name"), str) for each in value
    )
