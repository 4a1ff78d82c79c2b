"""The request for the model's next turn, in the form that its server takes and within its context."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from nightcrawl.cells.model import prompt, tools
from nightcrawl.cells.model.moves import Message
from nightcrawl.cells.model.server import JsonFormat, Sent, Traits
from nightcrawl.job import AnswerRules, ValueType
from nightcrawl.text.whole_sentences import Sentences

Condense = Callable[[str, int], str]
"""Cuts a page's text to so many characters."""

_FEWEST_PAGE_TOKENS = 100
_LEADS_KEPT = 3
_MOST_IN_A_SCHEMA = 12_000  # characters
_LONGEST_PROSE = 600
_DIGITS = re.compile("[0-9]")


class Purpose(Enum):
    """What a conversation is for."""

    FIRST = auto()  # it may search, and open pages
    PART = auto()  # it reads on in the cell's pages
    SECOND = auto()  # it reads the quotes again


@dataclass(frozen=True)
class Asking:
    """What is the same in every turn of one conversation."""

    rules: AnswerRules
    question: str
    wanted: ValueType
    searches_the_web: bool
    condense: Condense
    traits: Traits
    purpose: Purpose
    in_json: bool

    def opening(self, evidence: list[str]) -> list[Message]:
        instructions = self.rules.instructions
        if self.purpose is Purpose.SECOND:
            system = prompt.second_system(instructions, in_json=self.in_json)
        else:
            system = prompt.system(instructions, in_json=self.in_json, searches_the_web=self.searches_the_web)
        shown = "\n\n".join(evidence) or "The search gave no evidence."
        return [{"role": "system", "content": system}, {"role": "user", "content": shown}]

    def fits(self, evidence: list[str]) -> bool:
        """Whether an opening with this evidence would be sent as it is."""
        return self.holds(self.opening(evidence))

    def holds(self, messages: list[Message]) -> bool:
        return not self._room or _tokens(self._with_question(messages, is_last=True)) <= self._room

    def request(self, messages: list[Message], *, is_last: bool) -> str:
        traits, body = self.traits, dict[str, Any](model=self.rules.model)
        limit = "max_completion_tokens" if traits.refuses_max_tokens else "max_tokens"
        body[limit] = min(self.rules.max_tokens, traits.max_tokens or self.rules.max_tokens)
        messages = self._with_question(messages, is_last=is_last)
        if self._room:
            messages = _fitted(messages, self._room, self.condense)
        if not self.in_json:
            body |= {"tools": self._tools} | ({"reasoning_effort": "none"} if traits.refuses_reasoning else {})
        elif traits.json_format == JsonFormat.SCHEMA:
            if self.purpose is Purpose.SECOND:
                schema = tools.value_schema(self.wanted)
            else:
                schema = tools.answer_schema(self.wanted, pages_shown(messages), _sentences(messages))
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        elif traits.json_format == JsonFormat.OBJECT:
            body["response_format"] = {"type": "json_object"}
        return json.dumps(body | {"messages": messages}, ensure_ascii=False)

    @cached_property
    def _tools(self) -> list[tools.Schema]:
        if self.purpose is Purpose.SECOND:
            return [tools.value_tool(self.wanted)]
        offered = tools.offered(self.wanted, searches_the_web=self.searches_the_web)
        return offered if self.purpose is Purpose.FIRST else offered[-1:]

    @cached_property
    def _room(self) -> int | None:
        return self.traits.room and max(self.traits.room - _tokens("" if self.in_json else self._tools), 1)

    def _with_question(self, messages: list[Message], *, is_last: bool) -> list[Message]:
        """It ends every request: the pages before it can then be cached, and a server that cuts the front keeps it."""
        asked = prompt.asked(self.question, self.wanted)
        # In words, since a forced tool_choice is refused while the model thinks.
        if not self.in_json and (self.purpose is Purpose.PART or (is_last and self.purpose is Purpose.FIRST)):
            asked += f"\n\n{prompt.LAST_STEP}"
        is_there = messages[-1]["content"].endswith(asked)
        return _in_turns(messages if is_there else [*messages, {"role": "user", "content": asked}], self.traits)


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


def _sentences(messages: list[Message]) -> list[str]:
    """Those that can be quoted, or none if they are too many for a schema."""
    texts = [page["text"] for page in _pages(messages)]
    if sum(map(len, texts)) > _MOST_IN_A_SCHEMA:
        return []
    sentences = (text[start:end] for text in texts for start, end in Sentences(text).spans)
    return [sentence for sentence in dict.fromkeys(sentences) if any(map(str.isalnum, sentence))]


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
