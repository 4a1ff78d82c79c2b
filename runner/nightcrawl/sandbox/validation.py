"""The service's rules for a request's body. Like the service, they ignore unknown fields."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, IPvAnyAddress, ValidationError

from nightcrawl.sandbox.model import question_of
from nightcrawl.sandbox.scenes import Lane
from nightcrawl.text.urls import normalised_url

_Query = Annotated[str, Field(max_length=128, pattern=r"\S")]


class _Search(BaseModel, strict=True):
    query: _Query
    ori_question: _Query | None = None
    count: int = Field(10, ge=1, le=50)
    need_content: bool = False
    localization: IPvAnyAddress | None = None


class _Fetch(BaseModel, strict=True):
    url: Annotated[str, AfterValidator(normalised_url)]


class _Function(BaseModel):
    name: str


class _Tool(BaseModel):
    function: _Function


class _Message(BaseModel):
    tool_calls: list[_Tool] | None = None


class _Chat(BaseModel):
    model: str
    messages: list[_Message] = Field(min_length=1)
    tools: list[_Tool] | None = None
    max_tokens: int | None = Field(None, ge=1, strict=True)


_BODIES: dict[Lane, type[BaseModel]] = {"search": _Search, "fetch": _Fetch, "chat": _Chat}


def target_of(lane: Lane, body: dict[str, Any]) -> str:
    """The query, URL or question of a request, valid or not."""
    if lane == "chat":
        messages = body.get("messages")
        return question_of([each for each in messages if isinstance(each, dict)]) if isinstance(messages, list) else ""
    target = body.get("query" if lane == "search" else "url")
    return target if isinstance(target, str) else ""


def fault_in(lane: Lane, body: dict[str, Any]) -> str | None:
    """The message of the 400 that this body draws, if any."""
    try:
        _BODIES[lane].model_validate(body)
    except ValidationError as error:
        first = error.errors()[0]
        return f"'{first['loc'][0]}' is invalid: {first['msg']}"
    return None
