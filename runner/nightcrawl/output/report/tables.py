"""The report's tables: the sheet, the queries that belong to no row, and the pages of `urls` and `crawl`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from nightcrawl.job import Layout
from nightcrawl.output.findings import Finding
from nightcrawl.output.report import headings
from nightcrawl.output.report.entries import GAP, UNREAD, Entries, Entry
from nightcrawl.output.report.text import clipped, legible, site_of
from nightcrawl.output.words import Words, sentence
from nightcrawl.text.changes import Part
from nightcrawl_db.enums import Gap

MOST_WHOLE = 2_000
MOST_CELLS = 12_000
MOST_ROWS = 3_000
MOST_LISTED = 1_500
MOST_LATE_GAPS = 500  # a list that is full still takes gaps

_LONGEST_VALUE = 200
_LONGEST_NOTE = 160
_SHORT_VALUE = 30
_NEED_A_PERSON = ("recheck", "doubtful", "inferred", "unconfirmed", GAP, "no_passage", "passage")


@dataclass(slots=True)
class TableCell:
    entry: Entry
    order: float | None  # of a number, which does not sort as text
    query_id: int | None  # None for a page, on which nobody can decide

    @classmethod
    def of(cls, finding: Finding, entry: Entry) -> Self:
        query, value = finding.query, finding.value
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return cls(
            entry, float(finding.cell.value or 0) if is_number else None, None if query.text is None else query.id
        )

    def mark(self, change: str, edits: Sequence[Sequence[Part]] = ()) -> None:
        """The news comes in the order of its importance, so the first mark stays."""
        entry = self.entry
        self.entry = replace(entry, change=entry.change or change, edits=entry.edits or tuple(edits))

    @property
    def text(self) -> str | None:
        """The value or the passage, if it has one."""
        return clipped(self.entry.value, _LONGEST_VALUE) if self.entry.value else self.entry.gist

    @property
    def doubt(self) -> int | None:
        """Its place in the order of a review, if it needs a person. Two values are in more doubt than one."""
        entry = self.entry
        if entry.kind not in _NEED_A_PERSON or (entry.kind == GAP and entry.causes[0].key == Gap.PENDING):
            return None
        return 2 * _NEED_A_PERSON.index(entry.kind) + (entry.other is None)

    @property
    def is_short(self) -> bool:
        return len((self.text or "").encode()) <= _SHORT_VALUE

    @property
    def note(self) -> str | None:
        if not self.entry.has_no_page:
            return site_of(self.entry.url)
        cause = self.entry.causes[0]
        return f"HTTP {cause.http_status}" if cause.http_status else cause.setting


@dataclass(slots=True)
class Row:
    number: int | None  # in the input
    cells: list[TableCell | None]  # None where a trial stopped short
    name: str = ""
    note: str = ""


@dataclass
class Table:
    id: str
    corner: str
    columns: list[str]
    rows: list[Row] = field(default_factory=list)
    total: int = 0  # rows, with those that are left out
    kinds: Counter[str] = field(default_factory=Counter)  # of all its cells, shown or not

    def cells(self) -> Iterator[TableCell]:
        return (cell for row in self.rows for cell in row.cells if cell)

    @property
    def is_prose(self) -> bool:
        """Whether its columns need the width of sentences."""
        lengths = [cell.is_short for cell in self.cells() if cell.text]
        return 4 * sum(lengths) < 3 * len(lengths)


class Tables:
    """Takes a run's findings in job order."""

    def __init__(self, layout: Layout, entries: Entries, words: Words, queries: int) -> None:
        self._layout, self._entries, self._words = layout, entries, words
        self._is_whole = queries <= MOST_WHOLE  # more whole entries would not fit the file
        self._columns = {query.id: place for place, query in enumerate(layout.queries)}
        self._most_rows = min(MOST_ROWS, MOST_CELLS // max(1, len(layout.queries)))
        self._sheet = Table("sheet", "", [])
        self._questions = Table("questions", words("table.question"), [words("table.found")])
        self._pages = Table("pages", words("table.page"), [words("table.found")])
        self._inputs: dict[int, tuple[str, ...]] = {}
        self._by_place: dict[tuple[int | None, str, str | None], TableCell] = {}
        self._count = 0

    def add(self, finding: Finding) -> None:
        query, kind = finding.query, self._entries.kind_of(finding)
        if query.text is not None and query.row is not None and query.label in self._columns:
            self._sheet.kinds[kind] += 1
            self._add_to_sheet(finding, query.row)
            return
        table = self._pages if query.text is None else self._questions
        table.total += 1
        table.kinds[kind] += 1
        if len(table.rows) < MOST_LISTED + MOST_LATE_GAPS * (kind in (GAP, UNREAD)):
            cell = self._cell(finding)
            url = clipped(legible(finding.pages[0].outcome.target), _LONGEST_NOTE) if query.text is None else None
            name = clipped(cell.entry.question, _LONGEST_VALUE)
            table.rows.append(Row(query.row, [cell], name, url if url and url != name else ""))

    def cell_at(self, row: int | None, label: str, url: str | None = None) -> TableCell | None:
        """Give a `url` for a page of `urls` or `crawl`, and none for the cell of a query."""
        return self._by_place.get((row, label, url))

    def finish(self) -> tuple[list[Table], dict[int, str]]:
        """The tables that have rows, and the whole name of each input row in them."""
        layout, names = self._layout, {}
        if self._inputs:
            names = headings.row_names(layout, self._inputs, self._words)
        whole = {number: f"{name} ({note})" if note else name for number, (name, note) in names.items()}
        if self._sheet.rows:
            self._sheet.corner = sentence(clipped(layout.columns[layout.name or 0], _LONGEST_NOTE))
            self._sheet.columns = headings.column_headings(layout, self._words)
        tables = [table for table in (self._sheet, self._questions, self._pages) if table.rows]
        for table in tables:
            for row in (row for row in table.rows if row.number):
                subject = whole[row.number or 0]
                if table is self._sheet:
                    row.name, row.note = names[row.number or 0]
                else:
                    row.note = " · ".join(filter(None, [subject, row.note]))
                for cell in filter(None, row.cells):
                    cell.entry = replace(cell.entry, subject=subject)
        return tables, whole

    def _add_to_sheet(self, finding: Finding, number: int) -> None:
        table = self._sheet
        table.total = max(table.total, number)
        if number <= self._most_rows:
            table.rows += [Row(each, [None] * len(self._columns)) for each in range(len(table.rows) + 1, number + 1)]
            table.rows[number - 1].cells[self._columns[finding.query.label]] = self._cell(finding)

    def _cell(self, finding: Finding) -> TableCell:
        query = finding.query
        self._count += 1
        if query.row is not None and finding.row:
            self._inputs[query.row] = finding.row
        cell = TableCell.of(finding, self._entries.of(finding, self._count, is_whole=self._is_whole))
        url = finding.pages[0].outcome.target if query.text is None else None
        self._by_place[query.row, query.label, url] = cell
        return cell
