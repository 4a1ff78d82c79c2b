"""A cell's first stage, which is free: once its pages are in, it gets its passages, or the reason why it has none."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache

from nightcrawl.cells import library
from nightcrawl.cells.cell_pages import CellPages
from nightcrawl.cells.pdf_sources import source_of
from nightcrawl.cells.row_pages import Sheet
from nightcrawl.cells.same_pages import Kept, subject_of
from nightcrawl.providers.replies import Hit
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.text.terms import index_terms
from nightcrawl_db import runs
from nightcrawl_db.content import cells, findings
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.content.page_search import Listed
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus, Gap, Lane, Stage
from nightcrawl_db.queue.tasks import TaskSpec, key_of

_MOST_UNREAD = 10
_NOTHING = "No page that the run has read matched the query."
_OF_NO_ROW = "A page of no row counts only where it names the row."


@dataclass
class _Gathered:
    cell: Cell
    query: StoredQuery
    search: TaskSpec | None = None  # of the run's own pages, if one was made
    hits: list[Hit] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)  # the row's pages that might have answered


def gather(database: Database, sheet: Sheet, query_ids: Collection[int], *, is_last: bool = False) -> None:
    """With `is_last` the run has stopped, so a cell that still waits gets what the pages so far can give it."""
    with database.reading() as tx, ExitStack() as stack:
        # It is opened later than `tx`, so it has every page that `tx` shows.
        index = cache(lambda: stack.enter_context(library.indexed(database, Listed(sheet.run.id, None))))
        loaded = CellPages.load(RunWork(tx, runs.get(tx, sheet.run.id)), sheet, query_ids)
        found = [_gather(pages, index, is_last) for pages in loaded if pages.cell.stage is Stage.PAGES]
    database.write(lambda tx: _store(RunWork(tx, runs.get(tx, sheet.run.id)), [each for each in found if each]))


def _gather(pages: CellPages, index: Callable[[], Transaction], is_last: bool) -> _Gathered | None:
    work, query = pages.work, pages.query
    awaited = next((task.id for task in [pages.search, *reversed(pages.chosen())] if task and task.is_open), None)
    needs_row = not pages.searches_the_web or not (awaited or any(result.hit_id for result in pages.results))
    if needs_row and work.run.intake_at is not None:
        return None  # the row's own pages may not be stored yet
    if needs_row:
        awaited = pages.row.awaited()
    if awaited and not is_last:
        return _Gathered(replace(pages.cell, waiting_on=awaited), query)

    if not pages.asks_the_model:
        pages.cell = replace(pages.cell, subject=None if awaited else subject_of(pages))
    kept = Kept.find(pages, pages.cell.subject) if pages.cell.subject and not pages.asks_the_model else None
    found, read = _Gathered(pages.cell, query), pages.read()
    if pages.search is None:
        found.search = TaskSpec(
            Lane.SEARCH, key_of(Lane.SEARCH, f"cell {query.id}"), "", pages.asked.words, None, 0, pages.asked.provider
        )
        found.hits = kept.hits if kept else library.search_row(index(), pages.asked, pages.row)
        keys = [key_of(Lane.FETCH, hit.address.url) for hit in found.hits]
        read, query.covered = list(work.store.find(keys).values()), bool(keys)
    if found.search or (needs_row and pages.searches_the_web and pages.row.why_unread()):
        found.unread = [page_id for page_id in _likeliest_unread(pages) if found.search or page_id not in pages.pages]
    cell, status = pages.having(kept.passages) if kept else pages.with_passages(read)
    found.cell = _settled(pages, cell, status, is_read=bool(read), awaited=awaited)
    return found


def _settled(pages: CellPages, cell: Cell, status: CellStatus, *, is_read: bool, awaited: int | None) -> Cell:
    if pages.asks_the_model:
        if cell.value is not None:
            return replace(cell, stage=None)
        if awaited:
            return replace(cell, waiting_on=awaited)
        has_no_page = not (pages.searches_the_web or is_read) and (pages.row.why_unread() or not pages.row.has_pages())
        if has_no_page or cell.status is not Gap.PENDING:
            return replace(cell, stage=None, status=pages.without_value(is_read=is_read))
        return replace(cell, stage=Stage.MODEL)
    url, quote = cell.passages[0][:2] if status is CellStatus.PASSAGE else (None, None)
    cell = replace(cell, quote=quote, url=url)
    if url and quote and (page := pages.work.store.find([key := key_of(Lane.FETCH, url)]).get(key)):
        cell = replace(cell, url=source_of(pages.work.tx, url, page.copy, quote))
    if awaited:
        return replace(cell, status=status if quote else Gap.PENDING, waiting_on=awaited)
    return replace(cell, status=status if is_read else pages.gap(), stage=None)


def _likeliest_unread(pages: CellPages) -> list[int]:
    """The starts, and then the pages whose addresses have most of the query's words."""
    words = set(index_terms(pages.query.text or ""))
    ranked = sorted(pages.row.unread(), key=lambda page: (not page.is_start, -len(words & set(index_terms(page.url)))))
    return list(dict.fromkeys(page.id for page in ranked))[:_MOST_UNREAD]


def _store(work: RunWork, found: Sequence[_Gathered]) -> None:
    tx, current = work.tx, cells.current(work.tx, [each.cell for each in found])
    found = [each for each in found if each.cell.query_id in current]
    # A gap is worked out again if another query's page has covered its query meanwhile.
    gaps = {each.query.id for each in found if each.cell.is_gap and not (each.search or each.query.covered)}
    covered = {query.id for query in findings.queries_by_id(tx, gaps) if query.covered}
    found = [each for each in found if each.query.id not in covered]
    searched = [each for each in found if each.search]
    _store_searches(work, searched)
    for each in found:
        if each.unread:
            listed = len(findings.results_of(tx, [each.query.id])[each.query.id])
            ranked = enumerate(each.unread, listed + 1)
            findings.add_results(tx, [Result(each.query.id, rank, page_id) for rank, page_id in ranked])
    work.close()
    findings.uncover(tx, work.run.id, [each.query.id for each in searched if not each.hits])
    # A search of only some of the row's pages is made again when the rest are in.
    findings.set_searches(tx, [each.query for each in searched if not each.cell.waiting_on])
    awaited = work.store.get([each.cell.waiting_on for each in found if each.cell.waiting_on])
    has_ended = {task.id for task in awaited.values() if not task.is_open}
    cells.save(tx, [replace(it.cell, waiting_on=None) if it.cell.waiting_on in has_ended else it.cell for it in found])


def _store_searches(work: RunWork, searched: Sequence[_Gathered]) -> None:
    searches = work.store.add([each.search for each in searched if each.search])
    findings.forget_results(work.tx, [each.query.id for each in searched], [search.id for search in searches])
    for each, search in zip(searched, searches, strict=True):
        each.query.search_id = search.id
        if each.hits:
            work.hits.record([(search, each.hits, {})])
        else:
            work.store.give_up(search, Gap.NO_RESULTS, f"{_NOTHING} {_OF_NO_ROW}" if each.query.row else _NOTHING)
    work.results.list_for([each.query for each in searched])
