"""A stand-in for the chat model. It understands nothing: it quotes a sentence that shares the question's words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from nightcrawl.evidence.excerpts.select import excerpt
from nightcrawl.evidence.excerpts.terms import index_terms, query_terms
from nightcrawl.sandbox.scenes import Call, Reply, completion, failure, tool_calls, usage

_LABEL = "[Sandbox stand-in model]"
_DELAY = 0.02
_SHORTEST_QUOTE = 20
_CHARACTERS_PER_TOKEN = 4

_QUESTION = re.compile(r"Question: *(.*)")
_PAGE = re.compile(r'<page url="([^"]*)"[^>]*>\n(.*?)\n</page>', re.DOTALL)
_LEAD = re.compile(r'<lead url="([^"]*)"')
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")

_Message = dict[str, Any]


def chat(call: Call) -> Reply:
    """Take the model's next turn."""
    if fault := _broken_rule(call.body):
        return failure(400, fault)
    messages = call.body["messages"]
    offered = _names(call.body.get("tools"))
    if offered:
        reply = tool_calls(_next_step(call.target, messages, offered), delay=_DELAY)
    else:
        reply = completion({"content": f"{_LABEL} I answer only through tools."}, "stop", delay=_DELAY)
    written = _tokens(reply.body["choices"])
    reply.body["usage"] = usage(_tokens(messages), min(written, call.body.get("max_tokens") or written))
    return reply


def question_of(messages: list[_Message]) -> str:
    """The question that a conversation opens with."""
    opening = next((_text(message) for message in messages if message.get("role") == "user"), "")
    asked = _QUESTION.match(opening)
    return (asked[1] if asked else opening.partition("\n")[0]).strip()


def _broken_rule(body: dict[str, Any]) -> str | None:
    thinking = body.get("thinking") != {"type": "disabled"}
    if thinking and body.get("tool_choice") not in (None, "auto", "none"):
        return "Thinking mode does not support this tool_choice"
    unanswered: list[Any] = []
    for message in body["messages"]:
        if message.get("role") == "tool":
            if message.get("tool_call_id") not in unanswered:
                return "A message with role 'tool' must answer a preceding message with 'tool_calls'"
            unanswered.remove(message.get("tool_call_id"))
        elif unanswered:
            break
        elif message.get("role") == "assistant":
            if thinking and body.get("tools") and not isinstance(message.get("reasoning_content"), str):
                return "The reasoning_content in the thinking mode must be passed back to the API"
            unanswered = [made.get("id") for made in message.get("tool_calls") or ()]
    return "A message with 'tool_calls' must be followed by a tool message for each" if unanswered else None


def _next_step(question: str, messages: list[_Message], offered: set[str]) -> tuple[str, dict[str, Any]]:
    shown = "\n".join(_text(message) for message in messages if message.get("role") in ("user", "tool"))
    used = {name for message in messages for name in _names(message.get("tool_calls"))}
    # The conversation goes on after an answer only if its claim was rejected, and the same quote would be again.
    if "submit_answer" not in used:
        for url, quote in _quotes(shown, question):
            claim = {"claim": quote, "url": url, "quote": quote}
            return "submit_answer", {"answer": f"{_LABEL} {quote}", "claims": [claim]}
    last = messages[-1]
    must_submit = bool(used) and last.get("role") == "user" and "submit_answer" in _text(last)
    untried = set() if must_submit else offered - used
    if "search_library" in untried:
        return "search_library", {"query": question}
    if "fetch_page" in untried and (lead := _LEAD.search(shown)):
        return "fetch_page", {"url": lead[1]}
    return "submit_answer", {"answer": f"{_LABEL} No page that I was shown answers this.", "claims": []}


def _quotes(shown: str, question: str) -> Iterator[tuple[str, str]]:
    wanted = set(query_terms(question))
    for url, text in _PAGE.findall(shown):
        sentences = [sentence.strip() for sentence in _BETWEEN_SENTENCES.split(excerpt(text, question) or "")]
        shared = {
            each: len(wanted.intersection(index_terms(each))) for each in sentences if len(each) >= _SHORTEST_QUOTE
        }
        if any(shared.values()):
            yield url, max(shared, key=shared.__getitem__)


def _names(tools: list[dict[str, Any]] | None) -> set[str]:
    return {tool["function"]["name"] for tool in tools or ()}


def _text(message: _Message) -> str:
    content = message.get("content")
    return content if isinstance(content, str) else ""


def _tokens(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False)) // _CHARACTERS_PER_TOKEN
