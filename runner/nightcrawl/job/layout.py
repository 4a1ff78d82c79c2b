"""What a run keeps of its job's shape, to make the sheet and the report without the job file."""

import json
import re
from dataclasses import dataclass
from typing import Self

from nightcrawl.job.faults import shown
from nightcrawl.job.query import ValueKind, ValueType
from nightcrawl.job.values.text import column_key

_TEXT = ValueType()
_SUFFIXES = ("", "_status", "_quote", "_url")


@dataclass(frozen=True, slots=True)
class SheetQuery:
    """A query that has columns in the table `sheet`. Its texts still hold their {columns}."""

    id: str
    query: str
    question: str | None = None
    value_type: ValueType = _TEXT

    @property
    def headers(self) -> tuple[str, ...]:
        """Of its value, status, quote and URL."""
        return tuple(self.id + suffix for suffix in _SUFFIXES)


@dataclass(frozen=True, slots=True)
class Layout:
    columns: tuple[str, ...] = ()
    """The input's trimmed headers, in the order of each row's cells."""
    templates: tuple[tuple[str, str], ...] = ()
    """The label and text of each query, crawl and URL that is made once for every row."""
    queries: tuple[SheetQuery, ...] = ()
    """Those that are made for every row. If none is, those that run once, up to `limits.SHEET_QUERIES`.

    A run of 1.0.0 did not store the second kind.
    """

    def collision(self) -> tuple[str, str] | None:
        """The id that would give the sheet two columns of one name, and a message that says so."""
        taken = {column_key(column): f"the input's column {shown(column)}" for column in self.columns}
        for query in self.queries:
            for header in query.headers:
                if other := taken.get(column_key(header)):
                    cause = f"the id {shown(query.id)} gives the sheet a column with the same name as {other}"
                    return query.id, f"{cause}. Give the query another id."
                taken[column_key(header)] = f"one of the query {shown(query.id)}"
        return None

    def to_json(self) -> str:
        queries = [(q.id, q.query, q.question, q.value_type.kind, q.value_type.choices) for q in self.queries]
        parts = {"columns": self.columns, "templates": self.templates, "queries": queries}
        return json.dumps(parts, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)
        templates = tuple((label, source) for label, source in parts["templates"])
        if "queries" in parts:
            queries = [
                SheetQuery(label, query, question, ValueType(ValueKind(kind), tuple(choices)))
                for label, query, question, kind, choices in parts["queries"]
            ]
        else:
            queries = [SheetQuery(label, query) for label, query in templates if not re.fullmatch("url[0-9]+", label)]
        return cls(tuple(parts["columns"]), templates, tuple(queries))
