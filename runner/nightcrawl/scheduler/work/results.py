"""Each query's results: which of them it reads, which stand in for gaps, and whether they cover it."""

import logging
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from nightcrawl.job import Filter
from nightcrawl.scheduler.policy.page_choice import choose
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.hits import RunHits
from nightcrawl.scheduler.work.pages import Pages
from nightcrawl.scheduler.work.wants import Wants
from nightcrawl_db.content import findings
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import TaskState
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import Want

_log = logging.getLogger(__name__)


@lru_cache(maxsize=1024)
def filter_of(stored: str | None) -> Filter:
    return Filter.from_json(stored) if stored else Filter()


class Results:
    def __init__(
        self, tx: Transaction, store: TaskStore, config: RunConfig, pages: Pages, hits: RunHits, wants: Wants
    ) -> None:
        self._tx, self._store, self._stand_ins = tx, store, config.rules.fetch.stand_ins
        self._pages, self._hits, self._wants = pages, hits, wants
        self.covered: set[int] = set()
        """The queries that this transaction has found to be covered."""

    def list_for(self, queries: Sequence[StoredQuery]) -> None:
        """Give each query the results of its search, which has come back, and queue the pages that it chooses."""
        hits = self._hits.of({query.search_id for query in queries if query.search_id})
        listed = {query: self.from_hits(query, hits[query.search_id]) for query in queries if query.search_id}
        self._choose(listed)
        self.add(listed)

    def from_hits(self, query: StoredQuery, hits: Sequence[StoredHit], first_rank: int = 1) -> list[Result]:
        pages, passes = self._store.get([hit.page_id for hit in hits]), filter_of(query.filter).passes
        results = []
        for rank, hit in enumerate(hits, first_rank):
            page = pages[hit.page_id]
            results.append(Result(query.id, rank, page.id, hit.id, not passes(page.target, hit.score, hit.authority)))
            if hit.id in self._hits.offered and not results[-1].filtered:
                self._pages.take_offer(page, self._hits.offered[hit.id])
        return results

    def add(self, listed: Mapping[StoredQuery, Sequence[Result]]) -> None:
        every = [result for results in listed.values() for result in results]
        pages = self._store.get([result.page_id for result in every])
        self._hits.save()
        findings.add_results(self._tx, every)
        self.covered |= {
            query.id
            for query, results in listed.items()
            if any(
                not r.filtered and (not query.pages or pages[r.page_id].state is TaskState.RECEIVED) for r in results
            )
        }

    def note_read(self, page_ids: Collection[int]) -> None:
        self.covered |= findings.queries_reading(self._tx, page_ids)

    def replace_gaps(self, page_ids: Collection[int]) -> None:
        """Queue a stand-in for each query that chose one of these pages."""
        query_ids = findings.queries_choosing(self._tx, page_ids)
        results = findings.results_of(self._tx, query_ids)
        listed = {query: results[query.id] for query in findings.queries_by_id(self._tx, query_ids)}
        findings.mark_chosen(self._tx, self._choose(listed))

    def _choose(self, listed: Mapping[StoredQuery, Sequence[Result]]) -> list[Result]:
        """Queue the pages that these queries need. Gives the results that were not chosen before."""
        pages = self._store.get([result.page_id for results in listed.values() for result in results])
        newly, wants = [], []
        for query, results in listed.items():
            for result, alternative, tier in choose(results, pages, query.pages, self._stand_ins):
                wants.append(Want(pages[result.page_id], tier, query.turn))
                if not result.chosen:
                    result.chosen, result.alternative = True, alternative
                    newly.append(result)
                    if alternative:
                        url = pages[result.page_id].target
                        _log.info("%s: Chosen for %r, in place of a page that was not read.", url, query.text)
        self._wants.add(wants)
        return newly
