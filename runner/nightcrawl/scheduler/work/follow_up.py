"""The work that follows from other work: a search gives results, results choose pages, a gap calls for a stand-in.

All of it happens in the transaction that stores the reply, so a crash can never come between the two.
"""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from math import inf

from nightcrawl.catalog import DIRECT, is_local
from nightcrawl.job import Filter
from nightcrawl.providers.replies import Hit
from nightcrawl.scheduler.policy.page_choice import choose
from nightcrawl.scheduler.prepare import Reading
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.crawl import MAY_BE_SITEMAP, Crawler
from nightcrawl.text.content.check import Rejection
from nightcrawl.text.urls import parse_url, twins
from nightcrawl_db import runs
from nightcrawl_db.content import conversations, findings, reuse, texts
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, Lane, Source, TaskState
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import UNCALLED, Copy, Task, Want
from nightcrawl_db.runs import Run

_log = logging.getLogger(__name__)


@lru_cache(maxsize=1024)
def filter_of(stored: str | None) -> Filter:
    return Filter.from_json(stored) if stored else Filter()


class RunWork:
    """One run's work, within one transaction. End with `close`."""

    def __init__(self, tx: Transaction, run: Run, late_turn: float = inf) -> None:
        self.tx, self.run = tx, run
        self._late_turn = late_turn
        self.config = RunConfig.of(run)
        self.rules = self.config.rules
        self.store = TaskStore(tx, run.id)
        self._new_hits: dict[int, list[StoredHit]] = {}
        self._offered: dict[int, Reading] = {}
        self._listed: set[int] = set()
        self._covered: set[int] = set()

    def lock(self) -> None:
        """Wait for the other ticks, which may have ended the run meanwhile."""
        self.store.lock()
        if self.tx.is_shared:
            self.run = runs.get(self.tx, self.run.id)

    def want(self, wants: Sequence[Want]) -> None:
        """Queue these searches and pages, unless another run has read them lately enough."""
        self._reuse([want.task for want in wants])
        for task, tier, turn in wants:
            # A cap pays for first pages before any search, which would keep a longer-waiting query from its turn.
            gives_way = task.lane is Lane.FETCH and turn >= self._late_turn
            self.store.want(task, max(tier, int(gives_way)), turn)

    def record_searches(self, searches: Sequence[tuple[Task, Sequence[Hit], Mapping[str, Reading]]]) -> None:
        """Keep what each search found, and any page text that came with it."""
        specs = [self.config.page_spec(hit.address.url, hit.address.domain) for _, hits, _ in searches for hit in hits]
        pages = iter(self.store.add(specs))
        for search, hits, offered in searches:
            self.store.receive(search, Copy(None, None, Source.SEARCH, self.tx.now))
            kept = self._new_hits[search.id] = []
            for hit in hits:
                said = (hit.score, hit.authority, hit.published, hit.title, hit.site_name)
                hit_id = findings.new_hit_id(self.tx)
                kept.append(StoredHit(hit_id, search.id, next(pages).id, *said, hit.snippet, hit.summary))
                if reading := offered.get(hit.address.url):
                    self._offered[hit_id] = reading

    def take_text(self, page: Task, copy: Copy, text: str | None, rejection: Rejection | None) -> None:
        """End a page with its text: read, unless the job's own rules or the content check turn it down."""
        if rule := self.rules.fetch.rejects(copy.title, text or ""):
            self.store.give_up(page, Gap.ERROR_PAGE, f"The page holds {rule!r}, which fetch.reject lists.", copy)
        elif rejection and not self.is_trusted(page):
            self.store.give_up(page, Gap(rejection.reason), rejection.why, copy)
        else:
            self.store.receive(page, copy)

    def take_copy(self, page: Task, copy: Copy) -> None:
        """End a page with a stored text that needs no content check."""
        self.take_text(page, copy, texts.body(self.tx, copy.text_id) if self.rules.fetch.reject else None, None)

    def is_trusted(self, page: Task) -> bool:
        """Trust in a site does not reach the other sites that it redirects to, such as one to sign in."""
        return self._trusts(page.url)

    def wants_links(self, page: Task) -> bool:
        """A crawl may come to any page of its run later, and the page is read only once."""
        return self.rules.crawls and page.provider == DIRECT

    def can_use(self, page: Task, copy: Copy) -> bool:
        """Whether an earlier copy has all that this run needs. A sitemap may have been stored as a page of text."""
        if page.request == MAY_BE_SITEMAP and "html" not in (copy.content_type or ""):
            return False
        return bool(copy.links_id) or not self.wants_links(page)

    def refuse_twins(self, page: Task) -> None:
        specs = [self.config.page_spec(url, page.domain) for url in twins(page.target)]
        self.store.bar(specs, f"Not fetched, since Fetch refused the same page as {page.target}")

    def follow_searches(self) -> None:
        """The part of `follow_up` that needs no lock but those of the tasks that it reads."""
        found = _ids(self.store.ended, Lane.SEARCH, TaskState.RECEIVED) - self._listed
        self._listed |= found
        self.list_results(findings.queries_sharing(self.tx, found))

    def follow_up(self) -> None:
        """Draw the consequences of every task that has ended, and save."""
        while self.store.ended:
            self.follow_searches()
            ended, self.store.ended = self.store.ended, []
            for task in ended:
                if task.reason:
                    _log.info("%s: Giving up: %s. %s", task.target, task.reason, task.detail or "")
                if task.redirects:
                    self.store.restore_domain(task, parse_url(task.target).domain)
            if self.rules.crawls:
                self._crawler.follow([task.id for task in ended if task.lane is Lane.FETCH])
            self._replace(findings.queries_choosing(self.tx, _ids(ended, Lane.FETCH, TaskState.UNAVAILABLE)))
            self._covered |= findings.queries_reading(self.tx, _ids(ended, Lane.FETCH, TaskState.RECEIVED))
            if self.rules.answer:
                conversations.wake(self.tx, self.run.id, [task.id for task in ended])
        self._save()

    def close(self) -> None:
        self.follow_up()
        findings.cover(self.tx, self.run.id, self._covered)
        self.store.close()

    def list_results(self, queries: Sequence[StoredQuery]) -> None:
        """Give each query the results of its search, which has come back, and queue the pages that it chooses."""
        hits = self.hits_of({query.search_id for query in queries if query.search_id})
        listed = {query: self.results_from(query, hits[query.search_id]) for query in queries if query.search_id}
        self._choose(listed)
        self.add_results(listed)

    def hits_of(self, search_ids: Collection[int]) -> dict[int, list[StoredHit]]:
        hits = findings.hits_of(self.tx, [key for key in search_ids if key not in self._new_hits]) | self._new_hits
        self.store.get([hit.page_id for search_id in search_ids for hit in hits[search_id]])
        return hits

    def results_from(self, query: StoredQuery, hits: Sequence[StoredHit], first_rank: int = 1) -> list[Result]:
        pages, passes = self.store.get([hit.page_id for hit in hits]), filter_of(query.filter).passes
        results = []
        for rank, hit in enumerate(hits, first_rank):
            page = pages[hit.page_id]
            results.append(Result(query.id, rank, page.id, hit.id, not passes(page.target, hit.score, hit.authority)))
            if hit.id in self._offered and not results[-1].filtered:
                self._take_offer(page, self._offered[hit.id])
        return results

    def add_results(self, listed: Mapping[StoredQuery, Sequence[Result]]) -> None:
        every = [result for results in listed.values() for result in results]
        pages = self.store.get([result.page_id for result in every])
        self._save()
        findings.add_results(self.tx, every)
        self._covered |= {
            query.id
            for query, results in listed.items()
            if any(
                not r.filtered and (not query.pages or pages[r.page_id].state is TaskState.RECEIVED) for r in results
            )
        }

    @cached_property
    def window(self) -> reuse.Window | None:
        """Which other runs' work is fresh enough to take."""
        if not self.rules.reuse:
            return None
        since = self.tx.now - self.rules.reuse
        # A run notes that it is active only every few seconds, so it may have read something a little later.
        first_run_id = runs.first_active_since(self.tx, since - 60) or self.run.id
        return reuse.Window(since, first_run_id, doubtful_too=not self.rules.fetch.check_content)

    @cached_property
    def _crawler(self) -> Crawler:
        return Crawler(self)

    def _trusts(self, url: str) -> bool:
        return not self.rules.fetch.check_content or self.rules.fetch.trusts(url)

    def _save(self) -> None:
        self.store.save()
        findings.add_hits(self.tx, [hit for hits in self._new_hits.values() for hit in hits])
        self._new_hits = {}

    def _choose(self, listed: Mapping[StoredQuery, Sequence[Result]]) -> list[Result]:
        """Queue the pages that these queries need. Gives the results that were not chosen before."""
        pages = self.store.get([result.page_id for results in listed.values() for result in results])
        newly, wants = [], []
        for query, results in listed.items():
            for result, alternative, tier in choose(results, pages, query.pages, self.rules.fetch.stand_ins):
                wants.append(Want(pages[result.page_id], tier, query.turn))
                if not result.chosen:
                    result.chosen, result.alternative = True, alternative
                    newly.append(result)
                    if alternative:
                        url = pages[result.page_id].target
                        _log.info("%s: Chosen for %r, in place of a page that was not read.", url, query.text)
        self.want(wants)
        return newly

    def _replace(self, query_ids: Collection[int]) -> None:
        results = findings.results_of(self.tx, query_ids)
        listed = {query: results[query.id] for query in findings.queries_by_id(self.tx, query_ids)}
        findings.mark_chosen(self.tx, self._choose(listed))

    def _take_offer(self, page: Task, reading: Reading) -> None:
        if page.state in UNCALLED and not self.wants_links(page) and (not reading.rejection or self.is_trusted(page)):
            text_id = texts.store(self.tx, [reading.text])[reading.text.sha256]
            copy = Copy(reading.title, text_id, Source.SEARCH, self.tx.now, doubtful=bool(reading.rejection))
            self.take_text(page, copy, reading.text.body, None)

    def _reuse(self, wanted: Iterable[Task]) -> None:
        if self.window is None:
            return
        leads = {task.key: task for task in wanted if task.state is TaskState.LEAD and not is_local(task.provider)}
        trusted = {key for key, task in leads.items() if task.lane is Lane.FETCH and self.is_trusted(task)}
        searches = {}
        for key, (earlier_id, copy) in reuse.freshest(self.tx, leads, self.window, trusted).items():
            task = leads[key]
            if task.lane is Lane.SEARCH:
                self.store.receive(task, copy)
                searches[earlier_id] = task
            elif self.can_use(task, copy) and (not copy.doubtful or self._trusts(copy.final_url or task.url)):
                self.take_copy(task, copy)
        if searches:
            self._copy_hits(searches)

    def _copy_hits(self, searches: Mapping[int, Task]) -> None:
        """Give each search the hits of the earlier one that it reuses."""
        earlier = findings.hits_of(self.tx, searches)
        listed = reuse.listed(self.tx, {hit.page_id for hits in earlier.values() for hit in hits})
        specs = [self.config.page_spec(page.url, page.domain) for page in listed.values()]
        pages = dict(zip(listed, self.store.add(specs), strict=True))
        for earlier_id, search in searches.items():
            self._new_hits[search.id] = [
                replace(hit, id=findings.new_hit_id(self.tx), search_id=search.id, page_id=pages[hit.page_id].id)
                for hit in earlier[earlier_id]
            ]
        self._reuse(pages[page_id] for page_id, page in listed.items() if page.source == Source.SEARCH)


def _ids(tasks: Iterable[Task], lane: Lane, state: TaskState) -> set[int]:
    return {task.id for task in tasks if task.lane is lane and task.state is state}
