"""The model's tools as it is told of them, and what it can ask for with them."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightcrawl.cells.model import prompt
from nightcrawl.job import ValueKind, ValueType

MOST_CALLS = 5
MOST_LEADS = 10
_MOST_CLAIMS_IN_JSON = 1  # a small model adds claims for as long as the schema lets it, true or not

Schema = dict[str, object]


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
    return [
        _tool("search_library", "Search the pages already read. Free.", ["query"], query=_text("Keywords.")),
        *([web_search] if searches_the_web else []),
        _tool("fetch_page", "Read one page. Free if it was read before.", ["url"], url=_text("A URL you were given.")),
        _tool(
            "submit_answer",
            "Give the final answer. Give no claims and no value if the pages do not settle the question.",
            ["answer", "claims"],
            answer=_text("A short answer, in the question's language."),
            value=_value(wanted) | {"description": f"The answer for a spreadsheet's cell: {prompt.describe(wanted)}."},
            claims={"type": "array", "items": claim},
        ),
    ]


def answer_schema(wanted: ValueType, urls: Sequence[str]) -> Schema:
    """For a model that calls no tools. The claim comes first, so that the quote is chosen with it in view."""
    text = {"type": "string"}
    claim = _object(claim=text, quote=text, url={**text, "enum": list(urls)} if urls else text)
    claims = {"type": "array", "items": claim | {"additionalProperties": False}, "maxItems": _MOST_CLAIMS_IN_JSON}
    value = _value(wanted) | ({"format": "date"} if wanted.kind is ValueKind.DATE else {})
    whole = _object(claims=claims, answer=text, value={"anyOf": [value, {"type": "null"}]})
    return whole | {"additionalProperties": False}


def _value(wanted: ValueType) -> Schema:
    if wanted.kind in (ValueKind.NUMBER, ValueKind.BOOLEAN):
        return {"type": wanted.kind.value}
    return {"type": "string", "enum": wanted.choices} if wanted.choices else {"type": "string"}


def _tool(name: str, description: str, required: list[str], **properties: object) -> Schema:
    parameters = _object(**properties) | {"required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _object(**properties: object) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _text(description: str) -> Schema:
    return {"type": "string", "description": description}
