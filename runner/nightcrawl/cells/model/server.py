"""What a run learns of its model's server, from its refusals. Each lesson only ever asks for less."""

import json
import re
from dataclasses import asdict, dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple, Self

from nightcrawl.cells.model.moves import Move

_SILENT_QUESTIONS = 2  # a model that does call tools may still answer one question in prose
MOST_REFUSED = 5
"""So many questions refused, and none answered, stop the run."""
_SMALLEST_CONTEXT = 512
_FEWEST_REPLY_TOKENS = 256
_MARGIN = 0.9
_USUAL_REQUEST = 8000  # tokens

_NUMBER = r"(\d[\d,]{2,10})"
_TOO_LONG = re.compile(
    r"context[ _-]?(?:size|length|window|limit)|exceed_context|n_ctx|max(?:imum)?[ _](?:model|prompt|seq)\w*[ _]len"
    r"|too (?:long|large)|too many tokens|token (?:limit|count)|input length|reduce the length|`inputs` tokens|HTTP 413"
    r"|上下文|超长|过长",
    re.IGNORECASE,
)
_CONTEXT_SIZE = re.compile(
    rf"n_ctx\W{{1,3}}{_NUMBER}|{_NUMBER}(?: tokens?)?[ -](?:maximum|context)"
    rf"|(?:context[ _](?:size|length|window|limit)|(?:model|prompt)[ _]len(?:gth)?|tokens allowed|token limit|\bLimit)"
    rf"(?: is| of| only|[ :=(])*{_NUMBER}|(?:<= |\[1, ?){_NUMBER}"
)
_PROMPT_SIZE = re.compile(
    rf"(?:n_prompt_tokens=|resulted in |too long: |[Pp]rompt contains |request \(|token count \(|n_keep \(){_NUMBER}"
    rf"|(?<!at least )(?<![\d,]){_NUMBER} (?:in the messages|input tokens|of text input|`inputs` tokens)"
)
_REPLY_LIMIT = re.compile(r"max_(?:completion_|output_|new_)?tokens")
_NO_MAX_TOKENS = re.compile(r"(?i)unsupported[_ ]param|not support|instead|deprecated|use \W?max_completion_tokens")
_NO_TOOLS = re.compile(
    r"tools param|param\W{1,2}tools\b|supports? (?:for )?(?:tool|function)|tool[ _](?:use|choice|call parser)"
    r"|(?:tools?|function)(?: calling)?\W? (?:is |are )?(?:not (?:supported|enabled|available)|unsupported)"
    r"|(?:unknown|unsupported|unrecognized) [\w ]{0,30}\W{1,3}tools\b",
    re.IGNORECASE,
)
_NO_FORMAT = re.compile(r"response[_ ]format|json[_ ](?:schema|object|mode)|grammar|structured output", re.IGNORECASE)
_NO_SYSTEM = re.compile(r"system role|role\W{1,3}system|support\W{1,3}system|roles must alternate", re.IGNORECASE)


class JsonFormat(IntEnum):
    """How an answer in JSON is asked for. Each is tried when the one before it is refused."""

    SCHEMA = 0
    OBJECT = 1
    WORDS = 2


class Sent(NamedTuple):
    """The facts of one request."""

    tokens: int  # by our estimate
    max_tokens: int
    json_format: JsonFormat | None  # None when it offered tools


@dataclass(frozen=True)
class Traits:
    is_understood: bool = False  # it has given a reply that we could use, in the way that every question will ask
    trials: int = 0  # the questions that have tried it alone
    has_replied: bool = False
    refused_in: tuple[int, ...] = ()  # the queries that it refused, while it had replied to none
    calls_tools: bool = False
    refuses_tools: bool = False
    silent_in: tuple[int, ...] = ()  # the queries in which it called no tool
    json_format: int = JsonFormat.SCHEMA
    refuses_system: bool = False
    refuses_max_tokens: bool = False
    refuses_reasoning: bool = False  # together with tools
    room: int | None = None  # for a request, in tokens by our estimate
    max_tokens: int | None = None

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)
        return cls(**parts | {name: tuple(part) for name, part in parts.items() if isinstance(part, list)})

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def needs_json(self) -> bool:
        return self.refuses_tools or (len(self.silent_in) >= _SILENT_QUESTIONS and not self.calls_tools)

    @property
    def needs_trial(self) -> bool:
        """Whether questions go one at a time, so that a lesson is paid for once."""
        return not self.is_understood and self.trials < MOST_REFUSED

    @property
    def refuses_everything(self) -> bool:
        return len(self.refused_in) >= MOST_REFUSED and not self.has_replied

    def lessons(self) -> set[str]:
        """For the log."""
        said = {
            "The model calls no tools, so it is asked for its answer in JSON.": self.needs_json,
            "The model's server takes no JSON schema.": self.json_format,
            "The model's server takes no system message.": self.refuses_system,
            "The model's server takes max_completion_tokens in place of max_tokens.": self.refuses_max_tokens,
            "The model takes tools only with reasoning_effort none.": self.refuses_reasoning,
            f"Requests are cut to about {self.room} tokens, to fit the model's context.": self.room,
            f"The model's replies are limited to {self.max_tokens} tokens.": self.max_tokens,
        }
        return {lesson for lesson, holds in said.items() if holds}

    def __or__(self, other: "Traits") -> "Traits":
        """What either has learnt."""
        merged: dict[str, Any] = {}
        for name, ours in vars(self).items():
            theirs = getattr(other, name)
            if name in ("room", "max_tokens"):
                merged[name] = min(filter(None, (ours, theirs)), default=None)
            elif isinstance(ours, tuple):
                merged[name] = tuple(sorted({*ours, *theirs}))[:MOST_REFUSED]
            else:
                merged[name] = max(ours, theirs)
        return Traits(**merged)


def from_context(context: int, max_tokens: int) -> Traits:
    """A quarter of a context is kept for the reply."""
    reply = min(max_tokens, max(context // 4, _FEWEST_REPLY_TOKENS))
    return Traits(room=max(int((context - reply) * _MARGIN), 1), max_tokens=reply)


def from_refusal(message: str, sent: Sent) -> Traits:
    """What a refusal asks of the next request. For one that we do not understand, nothing."""
    is_about_reply = _REPLY_LIMIT.search(message)
    if _TOO_LONG.search(message) and (not is_about_reply or re.search("context|input|prompt", message, re.IGNORECASE)):
        return _fitting(_size(_CONTEXT_SIZE, message), _size(_PROMPT_SIZE, message), sent)
    if is_about_reply and _NO_MAX_TOKENS.search(message):
        return Traits(refuses_max_tokens=True)
    if is_about_reply:
        sizes = (int(size.replace(",", "")) for size in re.findall(_NUMBER, message))
        allowed = [size for size in sizes if _FEWEST_REPLY_TOKENS <= size < sent.max_tokens and size != 400]
        return Traits(max_tokens=max(allowed, default=max(sent.max_tokens // 2, _FEWEST_REPLY_TOKENS)))
    if sent.json_format is None and "reasoning_effort" in message:
        return Traits(refuses_reasoning=True)
    if sent.json_format is None and _NO_TOOLS.search(message):
        return Traits(refuses_tools="tool_use_failed" not in message)
    if sent.json_format is not None and _NO_FORMAT.search(message):
        return Traits(json_format=min(sent.json_format + 1, JsonFormat.WORDS))
    return Traits(refuses_system=bool(_NO_SYSTEM.search(message)))


def from_size(sent: Sent) -> Traits:
    """A large request that is refused, in words that we do not know, is worth trying at half its size."""
    return _fitting(None, None, sent) if sent.tokens > _USUAL_REQUEST else Traits()


def from_overflow(move: Move, sent: Sent) -> Traits | None:
    """The context's size, if the counts of tokens suggest that the server met it and did not refuse.

    That is a guess, so it holds for the one question only.
    """
    read, total = move.input_tokens, move.input_tokens + move.output_tokens
    if move.is_cut_short and move.output_tokens < _MARGIN * sent.max_tokens and _is_a_context_size(total, 256):
        return _fitting(total, read, sent)
    # Ollama drops what does not fit, and counts the rest. No tokenizer needs under 0.4 of our estimate, and some need
    # more than all of it, so a count that is a usual context's very size is not believed.
    is_round = _is_a_context_size(read, 1024)
    is_usual = is_round and round(read / 1024).bit_count() == 1 and read > 1028
    if is_usual or 1020 <= read < sent.tokens * (0.8 if is_round else 0.4):
        return Traits(room=min(_fitting(read, None, sent).room or 1, sent.tokens * 2 // 3))
    return None


def _is_a_context_size(tokens: int, unit: int) -> bool:
    return tokens + 4 >= _SMALLEST_CONTEXT and (tokens + 4) % unit <= 8


def _size(pattern: re.Pattern[str], message: str) -> int | None:
    sizes = [int(match[match.lastindex or 0].replace(",", "")) for match in pattern.finditer(message)]
    return min(sizes, default=None)


def _fitting(context: int | None, counted: int | None, sent: Sent) -> Traits:
    """`counted` is the server's count of the request's tokens, which corrects our estimate."""
    limits = from_context(context or max(sent.tokens * 3 // 4, _SMALLEST_CONTEXT), sent.max_tokens)
    room = (limits.room or 1) * sent.tokens / (counted or sent.tokens)
    if room >= sent.tokens and limits.max_tokens == sent.max_tokens:
        room = sent.tokens * 0.7
    return replace(limits, room=max(int(room), 1))
