"""What a run keeps of its job's shape, to make the sheet and the report without the job file."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from nightcrawl.job.faults import shown
from nightcrawl.job.query import ValueKind, ValueType
from nightcrawl.job.values.text import column_key, one_line

KEY_SEPARATOR = " / "
LONGEST_NAME = 80

_TEXT = ValueType()
_SUFFIXES = ("", "_status", "_quote", "_url")


@dataclass(frozen=True, slots=True)
class SheetQuery:
    """A query that has columns in the table `sheet`. Its texts still hold their {columns}."""

    id: str
    query: str
    question: str | None = None
    value_type: ValueType = _TEXT
    column: str | None = None

    @property
    def own_header(self) -> str:
        """Of the column that it fills in the user's own workbook."""
        return self.column or self.id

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
    """Those that are made for every row. If none is, those that run once, up to `limits.SHEET_QUERIES`."""
    key: tuple[int, ...] = ()
    """The places of the columns that name a row from run to run."""
    name: int | None = None
    """The place of the column that a reader knows a row by."""
    texts: tuple[int, ...] = ()
    """The places of the columns in which even digits were typed as text."""
    is_key_given: bool = False

    def key_of(self, cells: Sequence[str]) -> str:
        """Without `rows.key`, two rows have the same one if they agree in every column that the job names."""
        return KEY_SEPARATOR.join(one_line(cells[place]) for place in self.key)

    def name_of(self, cells: Sequence[str]) -> str:
        """If the row has none, its first cell that is not blank stands in."""
        name = "" if self.name is None else cells[self.name]
        return one_line(name or next(filter(None, cells), ""))[:LONGEST_NAME]

    def clashes(self) -> Iterator[tuple[str, str]]:
        """Each id that would give the table `sheet` two columns of one name, and the other column in words."""
        taken = {column_key(column): f"the input's column {shown(column)}" for column in self.columns}
        for query in {query.id: query for query in self.queries}.values():
            headers = list(map(column_key, query.headers))
            if other := next(filter(None, map(taken.get, headers)), None):
                yield query.id, other
            else:
                taken |= dict.fromkeys(headers, f"one of the query {shown(query.id)}")

    def to_json(self) -> str:
        queries = [(q.id, q.query, q.question, q.value_type.kind, q.value_type.choices, q.column) for q in self.queries]
        parts = {"columns": self.columns, "templates": self.templates, "queries": queries}
        of_rows = {"key": self.key, "name": self.name, "texts": self.texts, "is_key_given": self.is_key_given}
        return json.dumps(parts | of_rows, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        parts = json.loads(text)
        templates = tuple((label, source) for label, source in parts["templates"])
        queries = tuple(
            SheetQuery(label, query, question, ValueType(ValueKind(kind), tuple(choices)), *column)
            for label, query, question, kind, choices, *column in parts["queries"]
        )
        columns, key, texts = (tuple(parts.get(name, ())) for name in ("columns", "key", "texts"))
        return cls(columns, templates, queries, key, parts["name"], texts, parts.get("is_key_given", False))
