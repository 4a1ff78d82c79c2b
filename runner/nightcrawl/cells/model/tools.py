"""The model's tools as it is told of them, and what it can ask for with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightcrawl.job import ValueKind, ValueType

MOST_CALLS = 5
MOST_LEADS = 10
MOST_CLAIMS = 100
STEPS_IN_A_PART = 2  # an answer, and one fix

Schema = dict[str, object]

_TEXTS: Schema = {"type": "array", "items": {"type": "string"}}
_ANY_VALUE: Schema = {"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}, _TEXTS]}


@dataclass(frozen=True)
class SearchLibrary:
    query: str


@dataclass(frozen=True)
class WebSearch:
    query: str
    count: int


@dataclass(frozen=True)
class FetchPage:
    url: str


@dataclass(frozen=True)
class Proposed:
    claim: str
    url: str
    quote: str


@dataclass(frozen=True)
class SubmitAnswer:
    answer: str
    claims: tuple[Proposed, ...]
    value: object = None


@dataclass(frozen=True)
class NotRun:
    instruction: str


Action = SearchLibrary | WebSearch | FetchPage | SubmitAnswer | NotRun


def offered(wanted: ValueType, *, searches_the_web: bool) -> list[Schema]:
    web_search = _tool(
        "web_search",
        "Search the web. It may cost money, gives leads only, and reads no page.",
        ["query"],
        query=_text("Keywords, at most 128 characters."),
        count={"type": "integer", "minimum": 1, "maximum": MOST_LEADS},
    )
    claim = _object(
        claim=_text("One fact that the answer rests on."),
        url=_text("The page that says so."),
        quote=_text("A sentence from that page, copied exactly."),
    )
    # A server caches the tools with the pages that follow them, so a row's questions must all have the same.
    value = _value(wanted) if searches_the_web else _ANY_VALUE
    return [
        _tool("search_library", "Search the pages already read. Free.", ["query"], query=_text("Keywords.")),
        *([web_search] if searches_the_web else []),
        _tool("fetch_page", "Read one page. Free if it was read before.", ["url"], url=_text("A URL you were given.")),
        _tool(
            "submit_answer",
            "Give the final answer. Give no claims and no value if the pages do not settle the question.",
            ["answer", "claims"],
            answer=_text("A short answer, in the question's language."),
            value=value | {"description": "The answer for a spreadsheet's cell, of the type that the question names."},
            claims={"type": "array", "items": claim},
        ),
    ]


def answer_schema(wanted: ValueType, urls: Sequence[str], sentences: Sequence[str]) -> Schema:
    """For a model that calls no tools. Such a one rewords what it quotes, so it chooses among the `sentences`."""
    claim = _object(quote=_one_of(sentences), url=_one_of(urls))
    # A small model adds claims for as long as the schema lets it, true or not.
    most = MOST_CLAIMS if wanted.kind is ValueKind.LIST else 1
    claims = {"type": "array", "items": claim | {"additionalProperties": False}, "maxItems": most}
    return _object(value=_value_or_null(wanted), claims=claims) | {"additionalProperties": False}


def value_tool(wanted: ValueType) -> Schema:
    """For the second reading, which has nothing to claim."""
    return _tool("submit_answer", "Give the value, or null.", ["value"], value=_value_or_null(wanted))


def value_schema(wanted: ValueType) -> Schema:
    return _object(value=_value_or_null(wanted)) | {"additionalProperties": False}


def _value_or_null(wanted: ValueType) -> Schema:
    return {"anyOf": [_value(wanted) | ({"format": "date"} if wanted.kind is ValueKind.DATE else {}), {"type": "null"}]}


def _value(wanted: ValueType) -> Schema:
    if wanted.kind is ValueKind.LIST:
        return _TEXTS
    if wanted.kind in (ValueKind.NUMBER, ValueKind.BOOLEAN):
        return {"type": wanted.kind.value}
    return _one_of(wanted.choices)


def _one_of(texts: Sequence[str]) -> Schema:
    """Any text, if none are given."""
    return {"type": "string", "enum": list(texts)} if texts else {"type": "string"}


def _tool(name: str, description: str, required: list[str], **properties: object) -> Schema:
    parameters = _object(**properties) | {"required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _object(**properties: object) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}
