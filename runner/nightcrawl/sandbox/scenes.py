"""What the sandbox hears and says, and builders for replies in the service's own shapes."""

import json
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Unpack

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.sandbox.seeded_random import digest

Lane = Literal["search", "fetch", "chat"]

_MESSAGES = {
    400: "Invalid request",
    401: "Authentication Fails, Your api key is invalid",
    402: "Insufficient Balance",
    403: "URL refused by security policy",
    404: "failed to fetch URL",
    429: "Too many requests. Please pace your requests reasonably.",
}
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 404: "not_found_error", 429: "rate_limit_error"}
# The backslash goes first, or those just added would be doubled.
_ESCAPED = "\\" + string.punctuation.replace("\\", "")


@dataclass(slots=True)
class Call:
    """A request as it arrived. `status` and `billed` are set once its reply is chosen, before any delay."""

    lane: Lane
    target: str
    """The query, the URL, or a chat's question."""
    body: dict[str, Any]
    attempt: int
    """1 for the first call with this lane and target, refused ones included."""
    at: float
    """By `time.monotonic`."""
    status: int | None = None
    billed: bool = False
    provider: str = DEEPSEEK
    """Another provider's search has its `target` and `body` in DeepSeek's terms, so that one hook serves all."""


@dataclass(frozen=True, slots=True)
class Reply:
    """What to send back, after `delay` seconds."""

    body: Any = b""
    """Bytes are sent as they are, anything else as JSON."""
    status: int = 200
    delay: float = 0.0
    headers: Mapping[str, str] = field(default_factory=dict)
    hang_up: bool = False
    """Drop the connection instead. A body that would have been billed still is."""


class ReplyOptions(TypedDict, total=False):
    """The fields of `Reply` that every builder passes on."""

    delay: float
    headers: Mapping[str, str]
    hang_up: bool


def result(url: str, **fields: Any) -> dict[str, Any]:
    """One search result, with all ten fields."""
    return {
        "title": "An invented page",
        "url": url,
        "snippet": "An invented snippet.",
        "summary": "An invented summary, which is not the page's own text.",
        "content": "",
        "rerank_score": 2.0,
        "authority": 3,
        "site_name": None,
        "site_icon": None,
        "date": None,
        **fields,
    }


def found(*results: str | dict[str, Any], **options: Unpack[ReplyOptions]) -> Reply:
    """A Search reply, from URLs or whole results."""
    return Reply({"results": [result(each) if isinstance(each, str) else each for each in results]}, **options)


def page(text: str, title: str = "An invented page", **options: Unpack[ReplyOptions]) -> Reply:
    """A Fetch reply. Like the service, it escapes every ASCII punctuation mark of the text and none of the title."""
    for mark in _ESCAPED:
        if mark in text:
            text = text.replace(mark, "\\" + mark)
    return Reply({"title": title, "content": text}, **options)


def failure(status: int, message: str | None = None, **options: Unpack[ReplyOptions]) -> Reply:
    """An error in the service's form. The sandbox adds the request id as it sends it."""
    error = {
        "message": message or _MESSAGES.get(status, "The request could not be completed"),
        "type": _ERROR_TYPES.get(status, "server_error" if status >= 500 else "invalid_request_error"),
        "param": None,
        "code": "invalid_request_error",
    }
    return Reply({"error": error}, status, **options)


def tool_calls(*calls: tuple[str, Mapping[str, Any] | str], **options: Unpack[ReplyOptions]) -> Reply:
    """A chat reply that calls tools, by name and arguments. Arguments given as text are sent as is, even if broken."""
    functions = [
        {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)}
        for name, given in calls
    ]
    made = [
        {"id": f"call_{index}_{digest(str(function))[:8].hex()}", "type": "function", "function": function}
        for index, function in enumerate(functions)
    ]
    return completion({"content": "", "tool_calls": made}, "tool_calls", **options)


def completion(message: Mapping[str, Any], finish_reason: str, **options: Unpack[ReplyOptions]) -> Reply:
    """A chat reply around the fields of an assistant's message."""
    whole = {"role": "assistant", "reasoning_content": "The sandbox's stand-in model does not reason.", **message}
    body = {
        "id": digest(str(whole))[:16].hex(),
        "object": "chat.completion",
        "model": "sandbox-stand-in",
        "choices": [{"index": 0, "message": whole, "finish_reason": finish_reason}],
        "usage": usage(1000, 100),
    }
    return Reply(body, **options)


def usage(prompt_tokens: int, completion_tokens: int) -> dict[str, int]:
    """A chat reply's token counts, with nothing cached."""
    return {
        "prompt_tokens": prompt_tokens,
        "completion_tokens": completion_tokens,
        "total_tokens": prompt_tokens + completion_tokens,
        "prompt_cache_hit_tokens": 0,
        "prompt_cache_miss_tokens": prompt_tokens,
    }
