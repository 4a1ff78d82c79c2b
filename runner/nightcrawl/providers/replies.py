"""What a call can come to."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

from nightcrawl.evidence.urls import Address
from nightcrawl_db.enums import Billing


class Failure(Enum):
    BAD_KEY = auto()
    NO_BALANCE = auto()
    NOT_THE_SERVICE = auto()  # a wrong base URL, or a proxy in the way
    REFUSED = auto()
    NOT_RETRIEVED = auto()
    INVALID = auto()
    THROTTLED = auto()
    TEMPORARY = auto()  # also a call that got no reply, and a 200 that cannot be read
    UNREACHABLE = auto()  # never connected, so never sent


@dataclass(frozen=True, slots=True)
class Hit:
    """One search result."""

    address: Address
    score: float | None
    authority: int | None
    published: date | None
    title: str | None
    site_name: str | None
    site_icon: str | None
    snippet: str | None
    summary: str | None
    content: str | None


@dataclass(frozen=True, slots=True)
class Found:
    hits: tuple[Hit, ...]  # a page once, at its first place


@dataclass(frozen=True, slots=True)
class Page:
    title: str
    content: str


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int  # the cached ones included
    cached_input_tokens: int
    output_tokens: int


@dataclass(frozen=True, slots=True)
class Turn:
    choice: str  # JSON: the model's `message`, and its `finish_reason`


@dataclass(frozen=True, slots=True)
class Balance:
    is_available: bool
    amounts: tuple[tuple[str, str], ...]  # currency and total


@dataclass(frozen=True, slots=True)
class Reply:
    content: Found | Page | Turn | Balance | Failure
    billing: Billing
    message: str | None = None
    usage: Usage | None = None
    status: int | None = None
    request_id: str | None = None
    retry_after: float | None = None
