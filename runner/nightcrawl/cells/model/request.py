"""The request for the model's next turn, in the form that its server takes and within its context."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from nightcrawl.cells.model import prompt, tools
from nightcrawl.cells.model.moves import Message
from nightcrawl.cells.model.server import JsonFormat, Sent, Traits
from nightcrawl.job import AnswerRules, ValueType

Condense = Callable[[str, int], str]
"""Cuts a page's text to so many characters."""

_FEWEST_PAGE_TOKENS = 100
_LEADS_KEPT = 3
_LONGEST_PROSE = 600
_DIGITS = re.compile("[0-9]")


@dataclass(frozen=True)
class Asking:
    """What is the same in every turn of one question."""

    rules: AnswerRules
    wanted: ValueType
    searches_the_web: bool
    condense: Condense

    def request(self, messages: list[Message], traits: Traits, *, in_json: bool) -> str:
        body: dict[str, Any] = {"model": self.rules.model}
        limit = "max_completion_tokens" if traits.refuses_max_tokens else "max_tokens"
        body[limit] = min(self.rules.max_tokens, traits.max_tokens or self.rules.max_tokens)
        if not in_json:
            body["tools"] = tools.offered(self.wanted, searches_the_web=self.searches_the_web)
        messages = _in_turns(messages, traits)
        if traits.room:
            messages = _fitted(messages, traits.room - _tokens(body.get("tools", "")), self.condense)
        if in_json and traits.json_format == JsonFormat.SCHEMA:
            schema = tools.answer_schema(self.wanted, pages_shown(messages))
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        elif in_json and traits.json_format == JsonFormat.OBJECT:
            body["response_format"] = {"type": "json_object"}
        return json.dumps(body | {"messages": messages}, ensure_ascii=False)


def read_request(request: str) -> tuple[list[Message], Sent]:
    body = json.loads(request)
    formats = {"json_schema": JsonFormat.SCHEMA, "json_object": JsonFormat.OBJECT}
    json_format = (
        None if "tools" in body else formats.get(body.get("response_format", {}).get("type"), JsonFormat.WORDS)
    )
    tokens = _tokens(body["messages"]) + _tokens(body.get("tools", ""))
    return body["messages"], Sent(tokens, body.get("max_tokens") or body["max_completion_tokens"], json_format)


def pages_shown(messages: list[Message]) -> list[str]:
    return list(dict.fromkeys(page["url"] for page in _pages(messages)))


def _in_turns(messages: list[Message], traits: Traits) -> list[Message]:
    """A user's words join the message before them, since some servers take them only after the assistant's."""
    joined: list[Message] = []
    for message in messages:
        if message["role"] == "system" and traits.refuses_system:
            joined.append(message | {"role": "user"})
        elif message["role"] == "user" and joined and joined[-1]["role"] in ("user", "tool"):
            joined[-1] = joined[-1] | {"content": f"{joined[-1]['content']}\n\n{message['content']}"}
        else:
            joined.append(message)
    return joined


def _fitted(messages: list[Message], room: int, condense: Condense) -> list[Message]:
    """Other things give way until the pages have half the room, or all that they need. The pages share what is left."""
    for messages in _shortened(messages):  # noqa: B020
        sizes = [_tokens(page["text"]) for page in _pages(messages)]
        spare = room - (_tokens(messages) - sum(sizes))
        if spare >= min(sum(sizes), room // 2):
            break
    if spare >= sum(sizes):
        return messages
    shares = iter(_shares(sizes, spare))

    def cut(page: re.Match[str]) -> str:
        share, text = next(shares), page["text"]
        while share and (size := _tokens(text)) > share and len(text) > 1:
            text = condense(text, len(text) * share // (size + 1))
        return f"{page['tag']}\n{text}\n</page>" if share else ""

    return _edited(messages, lambda content: prompt.PAGE.sub(cut, content) or "(left out, for lack of room)")


def _shortened(messages: list[Message]) -> Iterator[list[Message]]:
    """Ever shorter, with the least useful parts left out first."""
    yield messages
    messages = [_without_musing(message) if message["role"] == "assistant" else message for message in messages]
    yield messages
    messages = _edited(messages, lambda content: prompt.LEAD.sub(r"\g<tag></\g<name>>\n", content))
    yield messages
    messages = _edited(messages, _with_few_leads)
    yield messages
    while len(turns := [at for at, message in enumerate(messages) if message["role"] == "assistant"]) > 1:
        messages = messages[: turns[0]] + messages[turns[1] :]
        yield messages


def _without_musing(message: Message) -> Message:
    """The fields stay, since a server may insist on them."""
    blanks = {name: "" for name in ("reasoning_content", "reasoning") if name in message}
    return message | blanks | {"content": message["content"].rpartition("</think>")[2][:_LONGEST_PROSE] or " "}


def _with_few_leads(content: str) -> str:
    kept = iter(range(_LEADS_KEPT))
    return prompt.LEAD.sub(lambda lead: "" if next(kept, None) is None else lead[0], content)


def _shares(sizes: list[int], spare: int) -> list[int]:
    """Equal shares, but no more than a page needs. If they would be scraps, the last page and the first ones stay."""
    places = list(range(len(sizes)))
    most = max(spare // _FEWEST_PAGE_TOKENS, 1)
    kept = places if most >= len(places) else [*places[: most - 1], places[-1] if most > 1 else 0]
    shares = [0] * len(sizes)
    for done, place in enumerate(sorted(kept, key=sizes.__getitem__)):
        shares[place] = min(sizes[place], max(spare // (len(kept) - done), _FEWEST_PAGE_TOKENS))
        spare -= shares[place]
    return shares


def _pages(messages: list[Message]) -> Iterator[re.Match[str]]:
    for message in messages:
        if message["role"] in ("user", "tool"):
            yield from prompt.PAGE.finditer(message["content"])


def _edited(messages: list[Message], edit: Callable[[str], str]) -> list[Message]:
    return [
        each | {"content": edit(each["content"])} if each["role"] in ("user", "tool") else each for each in messages
    ]


def _tokens(value: object) -> int:
    """A little above what most tokenizers count. A server's own count corrects it."""
    text = json.dumps(value, ensure_ascii=False)
    plain = len(text.encode("ascii", "ignore"))
    return int(plain / 3.5 + 0.7 * len(_DIGITS.findall(text)) + len(text) - plain) + 1
