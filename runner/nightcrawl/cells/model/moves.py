"""The model's reply, read as calls to its tools. Nothing in a reply can make this raise."""

import ast
import json
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.tools import (
    MOST_CALLS,
    MOST_LEADS,
    Action,
    FetchPage,
    NotRun,
    Proposed,
    SearchLibrary,
    SubmitAnswer,
    WebSearch,
)
from nightcrawl.text.storable import storable

Message = dict[str, Any]

_MOST_CLAIMS = 30
_MOST_OBJECTS_TRIED = 20
_LONGEST_LITERAL = 50_000
# Any other field may be a signature or a reasoning that the server wants back.
_NOT_SENT_BACK = ("role", "content", "tool_calls", "function_call", "refusal", "annotations", "audio", "images", "name")
_CUT_SHORT = ("length", "content_filter", "max_tokens", "model_length")
_DECODER = json.JSONDecoder(strict=False)  # which lets a quote hold a line break
_IN_QUOTATION_MARKS = re.compile(r'\A["“「]([^"“”「」]*+)["”」]\Z')
_TOOL_NAME = re.compile("search_library|web_search|fetch_page|submit_answer")


@dataclass(frozen=True)
class Move:
    """One reply of the model's."""

    message: Message  # as it must be sent back
    actions: dict[str, Action]  # by the tool call's id
    is_cut_short: bool
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def calls_tools(self) -> bool:
        """False when its actions, if any, were written in its text."""
        return "tool_calls" in self.message

    @property
    def is_prose(self) -> bool:
        """False when it was cut short before it had said anything."""
        return not self.actions and not (self.is_cut_short and self.message["content"] == prompt.NO_REPLY)


def read_move(choice: str) -> Move:
    reply = json.loads(choice)
    said, is_cut_short = reply["message"], reply["finish_reason"] in _CUT_SHORT
    content = _text_of(said.get("content"))
    actions: dict[str, Action] = {}
    sent_back = []
    for place, call in enumerate([] if is_cut_short else _calls(said)):
        call_id, function = _words(call.get("id")), _fields(call.get("function")) or call
        while not call_id or call_id in actions:
            # Mistral takes only nine letters and digits.
            call_id = sha256(f"{call_id} {place} {choice}".encode(errors="replace")).hexdigest()[:9]
        name, (arguments, given) = _words(function.get("name")), _arguments(function.get("arguments"))
        actions[call_id] = _action(name, given, place)
        ours = {"id": call_id, "type": "function", "function": {"name": name or "unknown", "arguments": arguments}}
        sent_back.append(_other_fields(call, (*ours, "index", "name", "arguments")) | ours)
    # Some servers refuse a history in which the assistant neither speaks nor calls.
    message: Message = {"role": "assistant", "content": content or ("" if sent_back else prompt.NO_REPLY)}
    message |= _other_fields(said, _NOT_SENT_BACK)
    if sent_back:
        message["tool_calls"] = sent_back
    elif not is_cut_short and (action := _written_action(content)):
        actions["text"] = action
    if "reasoning_content" in said:
        message["reasoning_content"] = reasoning if isinstance(reasoning := said["reasoning_content"], str) else ""
    return Move(message, actions, is_cut_short, reply.get("input_tokens") or 0, reply.get("output_tokens") or 0)


def _calls(said: Message) -> list[Message]:
    return [_fields(call) for call in _listed(said.get("tool_calls") or said.get("function_call")) or []]


def _written_action(content: str) -> Action | None:
    """An answer in JSON, or a tool call that the server left in the text."""
    found = _json_in(content.rpartition("</think>")[2])
    if not isinstance(found, dict):
        return None
    call = _fields(found.get("function")) or found
    if _TOOL_NAME.search(name := _words(call.get("name"))):
        return _action(name, _arguments(call.get("arguments") or call.get("parameters"))[1], 0)
    return _action("submit_answer", found, 0) if "claims" in found else None


def _arguments(arguments: object) -> tuple[str, Message | None]:
    """As they are sent back, and as read. Local servers parse the history, and would refuse broken ones in it."""
    with suppress(ValueError, RecursionError):
        if isinstance(arguments, str) and isinstance(given := json.loads(arguments), dict):
            return arguments, given
    given = _unpacked(_unpacked(arguments))
    with suppress(ValueError, TypeError, RecursionError):
        if isinstance(given, dict):
            return storable(json.dumps(given, ensure_ascii=False)), given
    return "{}", None


def _unpacked(value: object) -> object:
    """Servers send JSON as text, as text within text, in a code fence, or as Python prints it."""
    if not isinstance(value, str):
        return value
    with suppress(ValueError, RecursionError):
        return _DECODER.decode(value)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.literal_eval(value[:_LONGEST_LITERAL].strip())
    return _json_in(value)


def _json_in(text: str) -> object:
    at = text.find("{")
    for _ in range(_MOST_OBJECTS_TRIED):
        if at < 0:
            break
        try:
            return _DECODER.raw_decode(text, at)[0]
        except (ValueError, RecursionError):
            # An object inside a broken one is a part of the answer, and must not pass for all of it.
            if text[at + 1 : at + 40].lstrip().startswith('"'):
                break
            at = text.find("{", at + 1)
    return None


def _action(name: str, given: Message | None, place: int) -> Action:
    # Some write functions.fetch_page, or leave a token of their template on the name.
    name = known[0] if (known := _TOOL_NAME.search(name.lower())) else ""
    if place >= MOST_CALLS and name != "submit_answer":
        return NotRun(f"Not run: at most {MOST_CALLS} tool calls are run at a time.")
    if given is None:
        return NotRun("Not run: the arguments were not a valid JSON object. Call the tool again.")
    query, url, claims = _words(given.get("query")), _words(given.get("url")), _claims(given)
    match name:
        case "":
            return NotRun("Not run: no such tool. Use one of those that you were given.")
        case "search_library" if query:
            return SearchLibrary(query)
        case "web_search" if query:
            count = _unpacked(given.get("count"))
            leads = int(min(count, MOST_LEADS)) if isinstance(count, int | float) and count >= 1 else MOST_LEADS
            return WebSearch(" ".join(query.split()), leads)
        case "fetch_page" if url:
            return FetchPage(url)
        case "submit_answer" if claims is not None and len(claims) > _MOST_CLAIMS:
            return NotRun(f"Not run: give at most {_MOST_CLAIMS} claims.")
        case "submit_answer" if claims is not None:
            answer, value = given.get("answer"), given.get("value")
            answer = json.dumps(answer) if isinstance(answer, int | float) else _words(answer)
            return SubmitAnswer(answer, claims, _words(value) if isinstance(value, str) else value)
    return NotRun(f"Not run: an argument of {name} is missing or of the wrong type. Call it again.")


def _claims(given: Message) -> tuple[Proposed, ...] | None:
    listed = [] if given.get("claims", ...) is None else _listed(_unpacked(given.get("claims")))
    if listed is None:
        return None
    each = (_fields(_unpacked(claim)) for claim in listed)
    parts = ([_words(claim.get(part)) for part in ("claim", "url", "quote")] for claim in each)
    return tuple(Proposed(claim, url, _IN_QUOTATION_MARKS.sub(r"\1", quote)) for claim, url, quote in parts)


def _text_of(content: object) -> str:
    """Some servers send a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, (_words(_fields(part).get("text")) for part in content)))
    return _words(content)


def _other_fields(fields: Message, known: tuple[str, ...]) -> Message:
    return {name: value for name, value in fields.items() if value and name not in known}


def _listed(value: object) -> list[Any] | None:
    return value if isinstance(value, list) else [value] if isinstance(value, dict) else None


def _fields(value: object) -> Message:
    return value if isinstance(value, dict) else {}


def _words(value: object) -> str:
    # Arguments are JSON within JSON, so they can still spell out what the client cleaned from the reply.
    return storable(value).strip() if isinstance(value, str) else ""
