"""One cell with the pages that its query has found, and what those come to without a model."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Self

from nightcrawl.catalog import is_local
from nightcrawl.cells.row_pages import RowPages, RunPages, Sheet
from nightcrawl.job import Search
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.text.passages.select import passages
from nightcrawl_db.content import cells, findings, rows
from nightcrawl_db.content.cells import Cell, Passage
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.enums import CellStatus, Gap, TaskState
from nightcrawl_db.queue.tasks import Task

_MOST_PASSAGES = 3


class CellPages:
    def __init__(self, work: RunWork, cell: Cell, query: StoredQuery, results: list[Result], row: RowPages) -> None:
        self.work, self.cell, self.query, self.results, self.row = work, cell, query, results, row
        self.pages = work.store.get([result.page_id for result in results])
        self.search = work.store.get([query.search_id])[query.search_id] if query.search_id else None

    @classmethod
    def load(cls, work: RunWork, sheet: Sheet, query_ids: Collection[int]) -> list[Self]:
        """Those that have not settled meanwhile, in job order."""
        tx, run_pages = work.tx, RunPages(work.tx, sheet)
        unsettled = {query_id: cell for query_id, cell in cells.by_id(tx, query_ids).items() if cell.stage}
        queries, results = findings.queries_by_id(tx, unsettled), findings.results_of(tx, unsettled)
        values = rows.numbered(tx, work.run.id, [query.row for query in queries])
        page_ids = [result.page_id for listed in results.values() for result in listed]
        work.store.get([*page_ids, *(query.search_id for query in queries if query.search_id)])
        return [
            cls(
                work,
                unsettled[query.id],
                query,
                results[query.id],
                RowPages(run_pages, query, values.get(query.row or 0, ()), results[query.id]),
            )
            for query in sorted(queries, key=lambda query: query.id)
        ]

    @cached_property
    def asked(self) -> Search:
        return Search.from_stored(self.query.text or "", self.query.question, self.query.search)

    @property
    def searches_the_web(self) -> bool:
        return not is_local(self.asked.provider)

    @property
    def asks_the_model(self) -> bool:
        return bool(self.work.rules.answer and self.query.question)

    def chosen(self) -> list[Task]:
        return [self.pages[result.page_id] for result in self.results if result.chosen]

    def passing(self) -> list[Task]:
        """The results that the query's filters pass, by rank."""
        return [self.pages[result.page_id] for result in self.results if not result.filtered]

    def read(self) -> list[Task]:
        return [page for page in self.passing() if page.state is TaskState.RECEIVED]

    def text_of(self, page: Task) -> str | None:
        return self.row.text_of(page.id, page.target, page.title, page.text_id or 0)

    def with_passages(self, pages: list[Task]) -> tuple[Cell, CellStatus]:
        """The cell with the passages of these pages, and the status that those would give it.

        Each page's excerpt comes first. The best page's other passages fill the places that are left.
        """
        found, further, is_pruned = list[Passage](), list[Iterator[Passage]](), False
        for page in pages:
            is_pruned |= (text := self.text_of(page)) is None
            if text:
                each = passages(text, self.query.text or "", question=self.query.question, name=self.row.name)
                best = next(each)
                further.insert(len(found) if best else len(further), _others(page.target, each))
                found += [Passage(page.target, best)] if best else []
            if len(found) == _MOST_PASSAGES:
                break
        if is_pruned and not found:
            # A cell that is worked out again keeps the passages of texts that are gone.
            is_kept = any(passage.is_excerpt for passage in self.cell.passages)
            return self.cell, CellStatus.PASSAGE if is_kept else CellStatus.PRUNED
        return self.having((*found, *islice(chain(*further[:1]), _MOST_PASSAGES - len(found))))

    def having(self, found: tuple[Passage, ...]) -> tuple[Cell, CellStatus]:
        status = CellStatus.PASSAGE if any(passage.is_excerpt for passage in found) else CellStatus.NO_PASSAGE
        return replace(self.cell, passages=found), status

    def gap(self) -> Gap:
        """Why the query has no readable page."""
        if self.searches_the_web:
            passing = [self.pages[result.page_id] for result in self.results if result.hit_id and not result.filtered]
            if passing and not self.query.pages:
                return Gap.NOT_NEEDED
            if failed := [page for page in self.passing() if page.reason or page.state is TaskState.SITEMAP]:
                return failed[0].reason or Gap.UNREADABLE
            if any(result.filtered for result in self.results):
                return Gap.FILTERED
            if self.search and self.search.reason not in (None, Gap.NO_RESULTS):
                return self.search.reason
        return self.row.why_unread() or Gap.NO_RESULTS

    def without_value(self, *, is_read: bool) -> CellStatus | Gap:
        """The status of a cell to which the model has given no value."""
        return CellStatus.UNCONFIRMED if is_read or self.query.covered else self.gap()


def _others(url: str, texts: Iterable[str | None]) -> Iterator[Passage]:
    return (Passage(url, text, is_excerpt=False) for text in texts if text)
