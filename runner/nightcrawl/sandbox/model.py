"""A stand-in for the chat model. It understands nothing.

It quotes the sentence that shares most of the question's words, and reads a value of the asked type from it.
When it reads a quote again, it takes no value from a sentence about what is only planned.
"""

import json
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from nightcrawl.sandbox.scenes import Call, Reply, completion, failure, tool_calls, usage
from nightcrawl.text.terms import index_terms, query_terms
from nightcrawl.text.values import written_values

_LABEL = "[Sandbox stand-in model]"
_DELAY = 0.02
_SHORTEST_QUOTE = 20
_CHARACTERS_PER_TOKEN = 4

_QUESTION = re.compile(r"^Question: *(.*)(?:\nThe value must be (.*)\.)?", re.MULTILINE)
_PAGE = re.compile(r'<page url="([^"]*)"[^>]*>\n(.*?)\n</page>', re.DOTALL)
_LEAD = re.compile(r'<lead url="([^"]*)"')
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|[不没无未]", re.IGNORECASE)
_PLANNED = re.compile(r"\bplans to\b|计划")
_LISTED = re.compile(r"[:：] ?(.+?)[.。]?$")
_BETWEEN_ITEMS = re.compile(r", (?:and )?| and |[、和]")
_SENTENCE_ENDS = tuple(".!?。！？")

_Message = dict[str, Any]


def chat(call: Call) -> Reply:
    """Take the model's next turn."""
    if fault := _broken_rule(call.body):
        return failure(400, fault)
    messages = call.body["messages"]
    if tools := call.body.get("tools"):
        reply = tool_calls(_next_step(messages, tools), delay=_DELAY)
    else:
        reply = completion({"content": f"{_LABEL} I answer only through tools."}, "stop", delay=_DELAY)
    written = _tokens(reply.body["choices"])
    reply.body["usage"] = usage(_tokens(messages), min(written, call.body.get("max_tokens") or written))
    return reply


def question_of(messages: list[_Message]) -> str:
    return _asked(messages)[0]


def _asked(messages: list[_Message]) -> tuple[str, str]:
    """The question, which ends each request, and the words for its value's type."""
    if found := [each for message in messages for each in _QUESTION.findall(_text(message))]:
        return found[-1][0].strip(), found[-1][1]
    opening = next((_text(message) for message in messages if message.get("role") == "user"), "")
    return opening.partition("\n")[0].strip(), ""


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


def _next_step(messages: list[_Message], tools: list[dict[str, Any]]) -> tuple[str, dict[str, Any]]:
    shown = "\n".join(_text(message) for message in messages if message.get("role") in ("user", "tool"))
    used = {name for message in messages for name in _names(message.get("tool_calls"))}
    question, kind = _asked(messages)
    found = list(_answers(shown, question, kind))
    if not any("claims" in tool["function"].get("parameters", {}).get("properties", ["claims"]) for tool in tools):
        sure = [answer for answer in found if not _PLANNED.search(answer[2])]
        return "submit_answer", {"value": max(sure, key=lambda answer: answer[0])[3] if sure else None}
    # The conversation goes on after an answer only if its claim was rejected, and the same quote would be again.
    if "submit_answer" not in used and found:
        _, url, quote, value = max(found, key=lambda answer: answer[0])
        claim = {"claim": quote, "url": url, "quote": quote}
        return "submit_answer", {"answer": f"{_LABEL} {quote}", "value": value, "claims": [claim]}
    must_submit = bool(used) and "Call submit_answer now" in _text(messages[-1])
    untried = set() if must_submit else _names(tools) - used
    if "search_library" in untried:
        return "search_library", {"query": question}
    if "fetch_page" in untried and (lead := _LEAD.search(shown)):
        return "fetch_page", {"url": lead[1]}
    return "submit_answer", {"answer": f"{_LABEL} No page that I was shown answers this.", "claims": []}


def _answers(shown: str, question: str, kind: str) -> Iterator[tuple[int, str, str, object]]:
    """Each sentence that could answer: how well it fits, its page, itself and its value."""
    wanted = set(query_terms(question))
    for url, text in _PAGE.findall(shown):
        for sentence in map(str.strip, _BETWEEN_SENTENCES.split(text)):
            shared = len(wanted.intersection(index_terms(sentence)))
            is_fit = shared >= max(min(2, len(wanted)), len(wanted) / 3, 1)
            if (
                is_fit
                and len(sentence.encode()) >= _SHORTEST_QUOTE
                and (value := _value(sentence, question, kind)) is not None
            ):
                yield shared + len(wanted) * sentence.endswith(_SENTENCE_ENDS), url, sentence, value


def _value(sentence: str, question: str, kind: str) -> object:
    if kind.startswith("an array"):
        return _BETWEEN_ITEMS.split(listed[1]) if (listed := _LISTED.search(sentence)) else None
    if kind.startswith("one of "):
        choices: list[str] = json.loads(kind.removeprefix("one of "))
        return next((choice for choice in choices if choice.casefold() in sentence.casefold()), None)
    if kind == "true or false":
        return not _NEGATION.search(sentence)
    values = [value for each in sorted(written_values(sentence), key=lambda each: each.start) for value in each.values]
    if "YYYY-MM-DD" in kind:
        return next((value.isoformat() for value in values if isinstance(value, date)), None)
    if kind.startswith("a number"):
        number = next((float(value) for value in values if not isinstance(value, date)), None)
        # The one sum that it can do, so that a rehearsal shows an inferred value.
        return number * 365 if number and " year" in sentence and " days" in question else number
    return sentence


def _names(tools: list[dict[str, Any]] | None) -> set[str]:
    return {tool["function"]["name"] for tool in tools or ()}


def _text(message: _Message) -> str:
    content = message.get("content")
    return content if isinstance(content, str) else ""


def _tokens(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False)) // _CHARACTERS_PER_TOKEN
