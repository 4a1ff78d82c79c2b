"""One piece of work as a job expands to it."""

import json
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from nightcrawl.job.crawl import Crawl
from nightcrawl.job.search import Filter, Search

_NO_FILTER = Filter()


class ValueKind(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    BOOLEAN = "boolean"
    DATE = "date"
    CHOICE = "choice"
    LIST = "list"


@dataclass(frozen=True, slots=True)
class ValueType:
    """What the answer to a question must be."""

    kind: ValueKind = ValueKind.TEXT
    choices: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps({"kind": self.kind, "choices": self.choices}, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)
        return cls(ValueKind(parts["kind"]), tuple(parts["choices"]))


# Not frozen, which would triple the cost of making one for each of a million URLs.
@dataclass(slots=True)
class Query:
    """One expanded query; or, with a `url` and no `text`, one direct URL or the start of a crawl."""

    label: str
    """The exports' `query_id`."""
    row: int | None = None
    """The place among the sheet's data rows, from 1, however the sheet was saved."""
    cells: tuple[str, ...] = ()
    url: str | None = None
    text: str | None = None
    question: str | None = None
    search: Search | None = None
    filter: Filter = _NO_FILTER
    pages: int = 1
    value_type: ValueType | None = None
    """None for plain text."""
    crawl: Crawl | None = None
    invalid: str | None = None
    """Why this query cannot be sent, as a sentence that names the sheet's line."""
