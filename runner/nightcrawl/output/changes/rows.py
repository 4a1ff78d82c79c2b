"""A run's input rows, each with a name that a reader knows it by."""

import re
from functools import cached_property
from itertools import islice

from nightcrawl.job import Layout
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import cell_history
from nightcrawl_db.runs import Run

_ROWS_SAMPLED = 1_000
_LONGEST_NAME = 80
_IS_NO_NAME = re.compile(r"[\W\d]*|\S+://\S+|[a-z\d-]+(?:\.[a-z\d-]+)+(?:/\S*)?")


class Rows:
    def __init__(self, tx: Transaction, run: Run) -> None:
        self._tx, self._run = tx, run

    def cells(self, row: int | None) -> tuple[str, ...]:
        return () if row is None else self._cells.get(row, ())

    def name(self, row: int | None) -> str | None:
        cells = self.cells(row)
        return (cells[self._name_column] or next(filter(None, cells), ""))[:_LONGEST_NAME] or None if cells else None

    @cached_property
    def _cells(self) -> dict[int, tuple[str, ...]]:
        return cell_history.rows(self._tx, self._run.id)

    @cached_property
    def _name_column(self) -> int:
        """The column of words that best tells the rows apart, and one that the job uses if that will do."""
        layout = Layout.from_json(self._run.layout)
        texts = [text for _, text in layout.templates] + [query.question or "" for query in layout.queries]
        templates = " ".join(texts).casefold()
        sample = list(zip(*islice(self._cells.values(), _ROWS_SAMPLED), strict=False))
        most = max(len(set(cells)) for cells in sample)

        def merit(at: int) -> tuple[bool, bool, int, int]:
            names = {cell for cell in sample[at] if len(cell) <= _LONGEST_NAME and not _IS_NO_NAME.fullmatch(cell)}
            is_used = at < len(layout.columns) and f"{{{layout.columns[at].casefold()}}}" in templates
            return 2 * len(names) > most, is_used, len(names), -at

        return max(range(len(sample)), key=merit)
