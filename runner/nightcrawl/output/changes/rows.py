"""A run's input rows, each with a name that a reader knows it by."""

import re
from functools import cached_property
from itertools import islice

from nightcrawl.job import Layout
from nightcrawl.output.tables.passwords import Passwords
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import cell_history
from nightcrawl_db.runs import Run

_ROWS_SAMPLED = 1_000
_LONGEST_NAME = 80
_HOLDS_NAMES = re.compile(r"(?:vendor|supplier|company|厂商|供应商|公司|企业)[ _]?(?:name|名称)?|name|名称")
_IS_NO_NAME = re.compile(r"[\W\d]*|\S+://\S+|[a-z\d-]+(?:\.[a-z\d-]+)+(?:/\S*)?")


class Rows:
    def __init__(self, tx: Transaction, run: Run) -> None:
        self._tx, self._run = tx, run

    def cells(self, row: int | None) -> tuple[str, ...]:
        return () if row is None else self._cells.get(row, ())

    def name(self, row: int | None) -> str | None:
        if not self.cells(row):
            return None
        cells = self._passwords.hide_in_cells(self.cells(row))
        return (cells[self.name_column] or next(filter(None, cells), ""))[:_LONGEST_NAME] or None

    @cached_property
    def _passwords(self) -> Passwords:
        return Passwords(Layout.from_json(self._run.layout))

    @cached_property
    def _cells(self) -> dict[int, tuple[str, ...]]:
        return cell_history.rows(self._tx, self._run.id)

    @cached_property
    def name_column(self) -> int:
        """The column whose header says that it holds names, or else the words that best tell the rows apart."""
        layout = Layout.from_json(self._run.layout)
        texts = [text for _, text in layout.templates] + [query.question or "" for query in layout.queries]
        templates = " ".join(texts).casefold()
        sample = list(zip(*islice(self._cells.values(), _ROWS_SAMPLED), strict=False))
        most = max(len(set(cells)) for cells in sample)

        def merit(at: int) -> tuple[bool, bool, bool, int, int]:
            names = {cell for cell in sample[at] if len(cell) <= _LONGEST_NAME and not _IS_NO_NAME.fullmatch(cell)}
            header = layout.columns[at].casefold() if at < len(layout.columns) else ""
            is_used = f"{{{header}}}" in templates
            # A vendor that has a row for each of many regions is still what those rows are about.
            is_vendor = (
                (is_used or 2 * len(names) > most) and len(names) > 1 and _HOLDS_NAMES.fullmatch(header) is not None
            )
            return is_vendor, 2 * len(names) > most, is_used, len(names), -at

        return max(range(len(sample)), key=merit)
