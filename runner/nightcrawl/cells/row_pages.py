"""Which pages may answer a row's cells.

They are the pages of its own crawls, URLs and searches, but never another row's start. A page of no row counts only
where it names the row. So does a page of its own whose title or address names other rows and not this one, unless
`find` took it for the row. A query with `from` has only the pages that `find` took for those entries.
"""

from collections import defaultdict
from collections.abc import Collection
from functools import cache, cached_property, lru_cache, partial
from typing import Literal

from nightcrawl.catalog import is_local
from nightcrawl.cells.names import Names, part_for
from nightcrawl.job import Search
from nightcrawl.job.stored import layout_of
from nightcrawl.text.links import PageLinks
from nightcrawl.text.passages.query import read_query
from nightcrawl_db import runs
from nightcrawl_db.content import rows, texts
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.content.page_search import FEW_PAGES, Everything, Few, Listed
from nightcrawl_db.content.rows import ListedPage, Lister
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.runs import Run

_MOST_UNREAD = 200
_MAY_HIDE_LINKS = (Gap.EMPTY_PAGE, Gap.NEEDS_BROWSER, Gap.UNREADABLE)


class Sheet:
    """What stays true of a run's rows for as long as it lasts. Its rows must all be stored."""

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self.run = database, run
        self.parts = lru_cache(maxsize=512)(self._parts)
        self.rows_named = cache(self._rows_named)

    @cached_property
    def names(self) -> Names:
        with self._database.reading() as tx:
            starts = rows.starts(tx, self.run.id)
            return Names(layout_of(self.run), ((*cells, *starts[row]) for row, cells in rows.of_run(tx, self.run.id)))

    @cached_property
    def former_names(self) -> dict[str | None, str]:
        """What the job's run before this one called each row, by its key."""
        with self._database.reading() as tx:
            if (last := runs.latest_non_trial(tx, self.run.job, before=self.run.number)) is None:
                return {}
            layout = layout_of(last)
            return {layout.key_of(cells): layout.name_of(cells) for _, cells in rows.of_run(tx, last.id)}

    def _parts(self, url: str, title: str | None, text_id: int) -> dict[str, str]:
        with self._database.reading() as tx:
            return self.names.divide(url, title, texts.body(tx, text_id) or "")

    def _rows_named(self, url: str, title: str | None, text_id: int) -> frozenset[str]:
        return frozenset(self.parts(url, title, text_id))


class RunPages:
    """The pages of a run's `urls` and `crawl`, as one transaction sees them."""

    def __init__(self, tx: Transaction, sheet: Sheet) -> None:
        self.tx, self.sheet, self.run = tx, sheet, sheet.run
        self.listers = cache(partial(rows.listers, tx))
        self.found_by = cache(partial(rows.found_by, tx, self.run.id))
        self.last_open = cache(partial(rows.last_open_page, tx, self.run.id))
        self.listed = cache(partial(rows.pages, tx, self.run.id))
        self.canonical = cache(lambda page_id: PageLinks(rows.links_begin(tx, page_id)).canonical)

    @cached_property
    def naming(self) -> defaultdict[str, list[ListedPage]]:
        """The readable pages of no row, by the rows that they name."""
        found = defaultdict[str, list[ListedPage]](list)
        for page in self.listed(None, TaskState.RECEIVED, None):
            for name in self.sheet.rows_named(page.url, page.title, page.text_id or 0):
                found[name].append(page)
        return found


class RowPages:
    """For one query. A query of no row sees every page."""

    def __init__(self, pages: RunPages, query: StoredQuery, values: rows.Values, results: Collection[Result]) -> None:
        self._pages, self._sheet, self._query, self._row = pages, pages.sheet, query, query.row
        self.values, self.canonical = values, pages.canonical
        search = Search.from_stored("", None, query.search)
        self.found_as, self._asks_the_library = search.found_as, is_local(search.provider)
        of_the_web = () if self._asks_the_library else results
        self._hits = {result.page_id for result in of_the_web if result.hit_id and not result.filtered}
        self.name = layout_of(pages.run).name_of(values) if values else None

    def former_name(self, key: str | None) -> str | None:
        """If it has changed, as it does with a column that the job need not name."""
        former = self._sheet.former_names.get(key)
        return former if former != self.name else None

    def awaited(self) -> int | None:
        """A page of `urls` or `crawl` that is still to come, and that may be this row's."""
        last_open = self._pages.last_open
        return last_open(None, of_any_row=True) if self._row is None else last_open(self._row) or last_open(None)

    def scope(self, *, results_too: bool = False) -> Everything:
        """The readable pages of `urls` and `crawl` that are worth searching, and perhaps those of its searches."""
        pages, run_id = self._own(TaskState.RECEIVED, FEW_PAGES + 1), self._pages.run.id
        if self.found_as:
            pages = self.found(TaskState.RECEIVED)
        elif self._row is not None and self._names:
            pages = pages + self._naming
        elif self._row is not None:
            pages = pages + self._pages.listed(None, TaskState.RECEIVED, FEW_PAGES + 1)
        if len(pages) > FEW_PAGES:
            return Listed(run_id, self._row)
        found = self._pages.found_by(self._row) if results_too and self._row else {}
        text_ids = found | {page.id: page.text_id for page in pages}
        return Few(run_id, {page_id: text_id for page_id, text_id in text_ids.items() if text_id})

    def has_pages(self) -> bool:
        return not isinstance(scope := self.scope(), Few) or bool(scope.text_ids)

    def found(self, state: TaskState) -> list[ListedPage]:
        """The pages of the query's `from`: the row's own, and those of no row that may be its."""
        listed = partial(self._pages.listed, state=state, most=FEW_PAGES + 1, found_as=self.found_as)
        if self._row is None:
            return listed(None, of_any_row=True)
        shared = listed(None)
        if shared and self._names and state is TaskState.RECEIVED:
            shared = [page for page in shared if page in self._naming]
        elif shared and self._names:
            shared = [page for page in shared if not self._is_anothers(page.url, None)]
        return listed(self._row) + shared

    def unread(self) -> list[ListedPage]:
        """Those that could not be read and may have been this row's, the starts first."""
        if self.found_as:
            return self._unread_of_from()
        pages = self._own(TaskState.UNAVAILABLE, _MOST_UNREAD)
        if self._row is not None:
            # A page that names nobody may be this row's, unless the row is to get its pages in another way.
            has_none = self._asks_the_library and not (pages or self._own(TaskState.RECEIVED, 1))
            shared = self._pages.listed(None, TaskState.UNAVAILABLE, _MOST_UNREAD)
            named = [(page, self._sheet.names.in_title(page.url, None)) for page in shared]
            pages = pages + [page for page, names in named if not names.isdisjoint(self._names)]
            pages += [page for page, names in named if has_none and not names]
        return sorted(pages, key=lambda page: not page.is_start)

    def _unread_of_from(self) -> list[ListedPage]:
        """If no such page was found, those that might have led to one. A site's dead link would not have."""
        if (found := self.found(TaskState.UNAVAILABLE)) or self.found(TaskState.RECEIVED):
            return found
        failed, has_read = self._own(TaskState.UNAVAILABLE, _MOST_UNREAD), bool(self._own(TaskState.RECEIVED, 1))
        if not (failed or has_read):
            failed = self._pages.listed(None, TaskState.UNAVAILABLE, _MOST_UNREAD)
            has_read = bool(self._pages.listed(None, TaskState.RECEIVED, 1))
        return [
            page
            for page in failed
            if not has_read
            or (page.reason == Gap.RETRIES_EXHAUSTED and not self._lister(page.id).found_as)
            or (page.is_start and page.reason in _MAY_HIDE_LINKS)
        ]

    def why_unread(self) -> Gap | None:
        """If the row has pages and none of them could be read, the reason of the first."""
        unread = self.unread()
        if self.found_as:
            return None if self.found(TaskState.RECEIVED) else Gap(unread[0].reason or "") if unread else Gap.NO_LINK
        if not unread or self._own(TaskState.RECEIVED, 1):
            return None
        has_shared = self._naming if self._names else self._pages.listed(None, TaskState.RECEIVED, 1)
        return None if has_shared and not self._own(TaskState.UNAVAILABLE, 1) else Gap(unread[0].reason or "")

    def has(self, page_id: int) -> bool:
        """Whether the row's own crawls, URLs or searches have come to the page."""
        return (
            self._row is None or self._row in self._pages.listers(page_id) or page_id in self._pages.found_by(self._row)
        )

    def is_anothers_start(self, page_id: int) -> bool:
        if self._row is None:
            return False
        listers = self._pages.listers(page_id)
        return not self._lister(page_id).is_its_own and any(each.is_start and row for row, each in listers.items())

    def is_ruled_out(self, page_id: int | None) -> bool:
        """By the query's `from`."""
        if not self.found_as:
            return False
        listers = self._pages.listers(page_id) if page_id else {}
        seen = (each for row, each in listers.items() if self._row is None or row in (self._row, None))
        return all(each.found_as.isdisjoint(self.found_as) for each in seen)

    def text_of(self, page_id: int | None, url: str, title: str | None, text_id: int) -> str | None:
        """As much of the page as counts for the row, which may be nothing. None if its text was pruned.

        A page that only another run has read has no `page_id`.
        """
        part = self.part_of(page_id, url, title, text_id)
        return texts.body(self._pages.tx, text_id) if part is True else part

    def part_of(self, page_id: int | None, url: str, title: str | None, text_id: int) -> str | Literal[True] | None:
        """Like `text_of`, but True where all of the text counts, which is then not read."""
        tx, row = self._pages.tx, self._row
        listers = self._pages.listers(page_id) if page_id and row else {}
        if self.is_ruled_out(page_id):
            return ""
        if row is None or listers.get(row, Lister()).is_its_own:
            return True
        if page_id and self.is_anothers_start(page_id):
            return ""
        is_found = page_id is not None and self.has(page_id)
        if page_id and not is_found and None not in listers and rows.is_found_by_a_row(tx, page_id):
            return ""
        if not self._names:
            return True
        is_own = row in listers or page_id in self._hits or (is_found and not listers)
        if is_own and not self._is_anothers(url, title):
            return True
        if not self._sheet.rows_named(url, title, text_id).isdisjoint(self._names):
            return part_for(self._names, self._sheet.parts(url, title, text_id))
        return "" if texts.is_kept(tx, text_id) else None

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """A page must give one. There are none for a row that gives the query its topic, such as a question."""
        text, question = self._query.text or "", self._query.question or ""
        if not self.name or (self.name in f"{text} {question}" and not read_query(text, question, self.name).names):
            return ()
        return self._sheet.names.of_row(self.values)

    @cached_property
    def _naming(self) -> list[ListedPage]:
        return [page for name in self._names for page in self._pages.naming[name]]

    def _is_anothers(self, url: str, title: str | None) -> bool:
        """Whether its address or title names other rows alone. Those that this row's own starts name do not count."""
        in_title = self._sheet.names.in_title
        if not (titled := in_title(url, title)) or not titled.isdisjoint(self._names):
            return False
        starts = [page for page in self._own(TaskState.RECEIVED, FEW_PAGES + 1) if page.is_start]
        return bool(titled.difference(*(in_title(page.url, None) for page in starts)))

    def _lister(self, page_id: int) -> Lister:
        return self._pages.listers(page_id).get(self._row, Lister())

    def _own(self, state: TaskState, most: int) -> list[ListedPage]:
        return self._pages.listed(self._row, state, most, of_any_row=self._row is None)
