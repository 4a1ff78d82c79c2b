"""Finds a row of an earlier run in a later one, whose key may be made of other columns."""

from collections.abc import Mapping
from functools import cached_property

from nightcrawl.job.layout import KEY_SEPARATOR
from nightcrawl.job.stored import layout_of
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl_db.content import rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run


class RowKeys:
    def __init__(self, tx: Transaction, run: Run) -> None:
        self._tx, self._run, self._layout = tx, run, layout_of(run)
        self._columns = list(map(column_key, self._layout.columns))

    def now(self, key: str | None, row: Mapping[str, str]) -> str | None:
        """The key in this run of the `row` that had `key`.

        A key that the job does not give moves as rows come and go. The row must then agree in both keys, or else
        "Aster / Free" would become the row "Aster" when only "Aster / Pro" is left.
        """
        cells = {column_key(column): one_line(cell) for column, cell in row.items()}
        if key is None or any(self._columns[at] not in cells for at in self._layout.key):
            return key
        new = self._layout.key_of([cells.get(column, "") for column in self._columns])
        if new == key or self._layout.is_key_given:
            return new
        of_key = {column for column, cell in cells.items() if _as_part(cell) in _as_part(key)}
        now = zip(self._columns, self._rows.get(new, ()), strict=False)
        return new if all(one_line(cell) == cells[column] for column, cell in now if column in of_key) else key

    @cached_property
    def _rows(self) -> dict[str, rows.Values]:
        return {self._layout.key_of(values): values for _, values in rows.of_run(self._tx, self._run.id)}


def _as_part(text: str) -> str:
    return f"{KEY_SEPARATOR}{text}{KEY_SEPARATOR}"
