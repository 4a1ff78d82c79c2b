"""The rows of a run's sheet, and the pages that each row's crawls, URLs and searches have listed."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Select, bindparam, func, literal, or_, select

from nightcrawl_db.content.crawls import ENTRY_SEPARATOR
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import TaskState
from nightcrawl_db.queue.tasks import OPEN
from nightcrawl_db.schema import IS_LISTED, cells, queries, results, sheet_rows, tasks, texts

Values = tuple[str, ...]
"""A row as it was typed."""

_ROWS_AT_ONCE = 500
_PAGES_AT_ONCE = 200


class ListedPage(NamedTuple):
    """A page of `urls` or `crawl`."""

    id: int
    url: str
    title: str | None
    text_id: int | None
    reason: str | None
    is_start: bool


class Lister(NamedTuple):
    """How a row's `urls` or `crawl` came to a page."""

    is_start: bool = False
    found_as: frozenset[str] = frozenset()

    @property
    def is_its_own(self) -> bool:
        """Whatever the page says, and whichever other rows have it too."""
        return self.is_start or bool(self.found_as)


_ROWS = select(sheet_rows.c.number, sheet_rows.c.cells).where(sheet_rows.c.run_id == bindparam("run_id"))
_AFTER = _ROWS.where(sheet_rows.c.number > bindparam("after")).order_by(sheet_rows.c.number).limit(_ROWS_AT_ONCE)
_NUMBERED = _ROWS.where(sheet_rows.c.number.in_(AMONG))

# Scalar subqueries, since PostgreSQL would plan a join of these tables on stale statistics.
_PAGE_ID = select(results.c.page_id).where(results.c.query_id == queries.c.id).correlate(queries).limit(1)
_IS_START = queries.c.found_on.is_(None)
_LISTERS = select(queries.c.row, _IS_START, queries.c.found_as).where(queries.c.id.in_(AMONG), IS_LISTED)
_FINDERS = select(results.c.query_id).where(results.c.page_id == bindparam("page_id"))
_OF_ROW = select(cells.c.query_id).where(cells.c.run_id == bindparam("run_id"), cells.c.row == bindparam("row"))
_TEXT_READ = select(tasks.c.text_id).where(tasks.c.id == results.c.page_id, tasks.c.state == TaskState.RECEIVED)
_FOUND = select(results.c.page_id, _TEXT_READ.scalar_subquery()).where(
    results.c.query_id.in_(AMONG), ~results.c.filtered
)
_ROW_OF_FINDER = select(queries.c.row).where(queries.c.id == results.c.query_id).scalar_subquery()
_FOUND_BY_ANY_ROW = _FINDERS.where(~results.c.filtered, _ROW_OF_FINDER.is_not(None)).limit(1)
_PAGES = select(*tasks.c["id", "target", "title", "text_id", "reason"]).where(tasks.c.id.in_(AMONG))
_LINKS_ID = select(tasks.c.links_id).where(tasks.c.id == bindparam("page_id")).scalar_subquery()
_LINKS_BEGIN = select(func.substr(texts.c.body, 1, 1000)).where(texts.c.id == _LINKS_ID)


def add(tx: Transaction, run_id: int, rows: Mapping[int, Values]) -> None:
    tx.insert(sheet_rows, [{"number": number, "cells": _encode(row)} for number, row in rows.items()], run_id=run_id)


def change(tx: Transaction, run_id: int, rows: Mapping[int, Values]) -> None:
    tx.update(sheet_rows, [{"run_id": run_id, "number": n, "cells": _encode(row)} for n, row in rows.items()])


_encode = json.JSONEncoder(ensure_ascii=False).encode


def last_number(tx: Transaction, run_id: int) -> int:
    return tx.value(select(func.max(sheet_rows.c.number)).where(sheet_rows.c.run_id == run_id)) or 0


def of_run(tx: Transaction, run_id: int) -> Iterator[tuple[int, Values]]:
    after = 0
    while some := tx.rows(_AFTER, run_id=run_id, after=after):
        yield from ((number, tuple(json.loads(row))) for number, row in some)
        after = some[-1].number


def numbered(tx: Transaction, run_id: int, numbers: Collection[int | None]) -> dict[int, Values]:
    found = tx.among(_NUMBERED, {number for number in numbers if number}, run_id=run_id)
    return {number: tuple(json.loads(row)) for number, row in found}


def _listed(run_id: int, row: int | None, states: Collection[TaskState], *, of_any_row: bool) -> Select[Any, Any]:
    page_id = _PAGE_ID.scalar_subquery()
    state = select(tasks.c.state).where(tasks.c.id == page_id).scalar_subquery()
    found = select(page_id, _IS_START).select_from(queries).where(IS_LISTED, queries.c.run_id == run_id)
    found = found.where(state.in_(sorted(state.value for state in states)))
    return found if of_any_row else found.where(queries.c.row == row)


def last_open_page(tx: Transaction, run_id: int, row: int | None, *, of_any_row: bool = False) -> int | None:
    """One that is still to come, of the row's own `urls` and `crawl`. The row None has the pages of no row."""
    statement = _listed(run_id, row, OPEN, of_any_row=of_any_row).order_by(queries.c.id.desc()).limit(1)
    page_id: int | None = tx.value(statement)
    return page_id


def pages(
    tx: Transaction,
    run_id: int,
    row: int | None,
    state: TaskState,
    most: int | None,
    *,
    of_any_row: bool = False,
    found_as: Collection[str] = (),
) -> list[ListedPage]:
    """Those in this state, in the order in which they were found. `found_as` keeps to those that `find` took so."""
    statement = _listed(run_id, row, [state], of_any_row=of_any_row).add_columns(queries.c.id).limit(most)
    if state is not TaskState.RECEIVED:  # any of those will do, and PostgreSQL would sort them all to find the first
        statement = statement.order_by(queries.c.id)
    if found_as:
        entries = literal(ENTRY_SEPARATOR) + queries.c.found_as + ENTRY_SEPARATOR
        tests = (entries.contains(f"{ENTRY_SEPARATOR}{each}{ENTRY_SEPARATOR}", autoescape=True) for each in found_as)
        statement = statement.where(or_(*tests))
    starts = {row[0]: row[1] for row in sorted(tx.rows(statement), key=lambda row: row.id)}
    ids = list(starts)
    # For a longer list, PostgreSQL would read the whole table.
    parts = (tx.among(_PAGES, ids[first : first + _PAGES_AT_ONCE]) for first in range(0, len(ids), _PAGES_AT_ONCE))
    found = {row.id: ListedPage._make([*row, starts[row.id]]) for part in parts for row in part}
    return [found[page_id] for page_id in ids]


def starts(tx: Transaction, run_id: int) -> defaultdict[int, list[str]]:
    """The addresses of each row's `urls`, and of its crawls' starts."""
    address = select(tasks.c.target).where(tasks.c.id == _PAGE_ID.scalar_subquery()).scalar_subquery()
    listed = select(queries.c.row, address).where(IS_LISTED, _IS_START, queries.c.run_id == run_id, queries.c.row > 0)
    found = defaultdict[int, list[str]](list)
    for row, url in tx.stream(listed):
        found[row] += [url] if url else []
    return found


def with_an_ended_page(tx: Transaction, run_id: int) -> set[int | None]:
    """The rows that have one among their `urls` and `crawl`."""
    ended = _listed(run_id, None, [TaskState.RECEIVED, TaskState.UNAVAILABLE], of_any_row=True)
    return {row for (row,) in tx.rows(ended.with_only_columns(queries.c.row).distinct())}


def listers(tx: Transaction, page_id: int) -> dict[int | None, Lister]:
    """The rows whose `urls` or `crawl` have this page."""
    found: dict[int | None, Lister] = {}
    for row, is_start, found_as in tx.among(_LISTERS, [query_id for (query_id,) in tx.rows(_FINDERS, page_id=page_id)]):
        known = found.get(row, Lister())
        entries = found_as.split(ENTRY_SEPARATOR) if found_as else ()
        found[row] = Lister(known.is_start or is_start, known.found_as.union(entries))
    return found


def links_begin(tx: Transaction, page_id: int) -> str:
    """Enough of the text of the page's links to hold its first line."""
    return tx.value(_LINKS_BEGIN, page_id=page_id) or ""


def found_by(tx: Transaction, run_id: int, row: int) -> dict[int, int | None]:
    """The pages that the row's searches or its model have come to, with the text of each that was read."""
    query_ids = [query_id for (query_id,) in tx.rows(_OF_ROW, run_id=run_id, row=row)]
    return {row[0]: row[1] for row in tx.among(_FOUND, query_ids)}


def is_found_by_a_row(tx: Transaction, page_id: int) -> bool:
    return tx.value(_FOUND_BY_ANY_ROW, page_id=page_id) is not None
