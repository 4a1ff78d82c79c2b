"""Links become pages of their crawl, in the commit that stores the page that gives them.

So a crawl needs no queue of its own, and `max_pages` holds across processes and crashes.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from nightcrawl.catalog import READERS, crawl_reader
from nightcrawl.job import Crawl
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.pages import MAY_BE_SITEMAP
from nightcrawl.scheduler.work.results import Results
from nightcrawl.scheduler.work.row_starts import RowStarts, landing, note_landings
from nightcrawl.scheduler.work.wants import Wants
from nightcrawl.text.urls import parse_url
from nightcrawl_db import runs
from nightcrawl_db.content import crawls, findings, texts
from nightcrawl_db.content.crawls import CrawledPage, StoredCrawl
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, Lane, TaskState
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import UNCALLED, Task, TaskSpec, Want, key_of
from nightcrawl_db.runs import Run

SITEMAP, SITEMAP_INDEX = "sitemap", "sitemap index"
"""The `content_type` of a task that gave a list of addresses."""
MOST_SITEMAPS = 1000

_bounds = lru_cache(maxsize=64)(Crawl.from_json)
_why_not = lru_cache(maxsize=4096)(Crawl.why_not)  # the pages of a site share most of their links
_log = logging.getLogger(__name__)


class Link(NamedTuple):
    depth: int | None  # 0 for what may be a sitemap, and None for a page whose links are not followed
    found_on: str


def crawl_tasks(store: TaskStore, config: RunConfig, urls: Sequence[tuple[str, int | None]]) -> list[Task]:
    """The task of each address at its depth. A page that the job also names gives its links, if it is not too late."""
    specs: list[TaskSpec] = []
    for url, depth in urls:
        spec = config.page_spec(url, parse_url(url).domain, crawl_reader(config.rules.fetch.provider_for(url)))
        specs.append(spec._replace(request=MAY_BE_SITEMAP) if depth == 0 else spec)
    found = store.add(specs)
    for task, spec in zip(found, specs, strict=True):
        differs = not READERS[task.provider].gives_links or (spec.request and not task.request)
        if differs and task.state in UNCALLED and not task.attempts:
            store.reroute(task, spec)
    return found


def _admits(crawl: StoredCrawl, url: str, *, listed: bool) -> bool:
    why = _why_not(_bounds(crawl.bounds), crawl.start, url, listed=listed)
    if why and _log.isEnabledFor(logging.INFO):
        _log_left_once(crawl.run_id, crawl.start, url, why)
    return why is None


@lru_cache(maxsize=4096)
def _log_left_once(_run_id: int, start: str, url: str, why: str) -> None:
    """A menu's links are on every page."""
    _log.info("%s: Left out of the crawl of %s: %s.", url, start, why)


class Crawler:
    """The crawls of one run, within one transaction."""

    def __init__(self, tx: Transaction, run: Run, store: TaskStore, wants: Wants, results: Results) -> None:
        self._tx, self._run_id, self._config = tx, run.id, RunConfig.of(run)
        self._store, self._wants, self._results = store, wants, results

    def follow(self, tasks: Collection[Task]) -> None:
        """Follow the links of these pages, which have ended."""
        suspects = note_landings(self._tx, self._run_id, tasks)
        self._starts = RowStarts(self._tx, self._run_id)
        pages = sorted({*suspects, *crawls.pages_reading(self._tx, [task.id for task in tasks])})
        held = crawls.by_id(self._tx, {page.crawl_id for page in pages})
        before = [replace(crawl) for crawl in held]
        by_crawl = defaultdict(list)
        for page in pages:
            by_crawl[page.crawl_id].append(page)
        for crawl in held:
            ended = by_crawl[crawl.id]
            # A link may lead to a page that the run has read already, whose own links then follow at once.
            while ended:
                ended = self._follow(crawl, self._without_others_starts(crawl, ended))
        crawls.save(self._tx, [crawl for crawl, was in zip(held, before, strict=True) if crawl != was])
        runs.count(self._tx, self._run_id, direct_urls=sum(c.pages for c in held) - sum(c.pages for c in before))

    def _without_others_starts(self, crawl: StoredCrawl, pages: list[CrawledPage]) -> list[CrawledPage]:
        """Drop those that turn out to be another row's start, and all that they led to. Gives the pages to follow."""
        tasks = self._store.get([page.task_id for page in pages])
        urls = {page: {tasks[page.task_id].target, landing(tasks[page.task_id])} for page in pages if page.found_on}
        allowed = set(self._starts.open_to(crawl.row, [url for both in urls.values() for url in both]))
        gone = [page for page, both in urls.items() if not both <= allowed]
        if not gone:
            return pages
        taken = crawls.pages_of(self._tx, crawl)
        tasks, led_to = self._store.get([page.task_id for page in taken]), defaultdict(list)
        for page in taken:
            led_to[page.found_on].append(page)
        dropped = set()
        while gone:
            page = gone.pop()
            if page.query_id not in dropped:
                _log.info("%s: Left out of the crawl of %s: it is another row's.", tasks[page.task_id].url, crawl.start)
                dropped.add(page.query_id)
                self._drop(crawl, page)
                gone += led_to[tasks[page.task_id].target]
        if not dropped - {page.query_id for page in pages}:
            return [page for page in pages if page.query_id not in dropped]
        # The row's own pages may link to some of what was dropped.
        return [page for page in taken if page.query_id not in dropped and not tasks[page.task_id].is_open]

    def _follow(self, crawl: StoredCrawl, pages: Sequence[CrawledPage]) -> list[CrawledPage]:
        bounds, tasks = _bounds(crawl.bounds), self._store.get([page.task_id for page in pages])
        listed = texts.bodies(self._tx, [task.links_id for task in tasks.values() if task.links_id])
        links: dict[str, Link] = {}
        for page in sorted(pages, key=lambda page: page.depth or 0):
            task = tasks[page.task_id]
            urls = listed.get(task.links_id or 0, "").split()
            is_start = page.found_on is None
            landed = landing(task)
            if is_start and task.links_id:
                crawl.start = landed
            if task.content_type in (SITEMAP, SITEMAP_INDEX):
                if page.depth == 0:
                    links |= self._open_sitemap(crawl, page, task, urls)
                else:
                    self._drop(crawl, page)  # a link led to another crawl's sitemap
                continue
            is_within = is_start or landed == task.target or bounds.admits(crawl.start, landed)
            if task.links_id and landed != task.target and is_within and not is_start:
                self._know_by_landing(page, landed)
            may_follow = is_start or (page.depth and is_within)
            if may_follow and page.depth is not None and page.depth < bounds.depth and not crawl.is_cut_short:
                link = Link(page.depth + 1, task.target)
                links |= {url: link for url in urls if url not in links}
            elif urls and page.depth is not None and not crawl.is_cut_short:
                why = f"it is at the crawl's depth, {bounds.depth}" if may_follow else f"it led to {landed}"
                _log.info("%s: Its links are not followed: %s.", task.target, why)
        within = {url: link for url, link in links.items() if _admits(crawl, url, listed=not link.depth)}
        ended = self._add(crawl, within)
        return ended + self._take_next_sitemap(crawl) if any(page.depth == 0 for page in pages) else ended

    def _take_next_sitemap(self, crawl: StoredCrawl) -> list[CrawledPage]:
        """Sitemaps are read one after another, so that none is asked for once the crawl is full."""
        pages = crawl.pages
        for url in json.loads(crawl.sitemaps)[crawl.sitemaps_taken :]:
            crawl.sitemaps_taken += 1
            ended = self._add(crawl, {url: Link(0, crawl.start)})
            if crawl.pages > pages or pages == _bounds(crawl.bounds).max_pages:
                return ended
        return []

    def _open_sitemap(self, crawl: StoredCrawl, page: CrawledPage, task: Task, urls: list[str]) -> dict[str, Link]:
        """A sitemap is no page, so it gives up its row, unless the crawl would then end with nothing to show."""
        sitemaps = json.loads(crawl.sitemaps)
        links = {}
        if task.content_type == SITEMAP_INDEX:
            host = urlsplit(crawl.start).netloc
            sitemaps += [url for url in urls if urlsplit(url).netloc == host and url not in (crawl.start, task.target)]
            sitemaps = list(dict.fromkeys(sitemaps))
            crawl.is_cut_short |= len(sitemaps) > MOST_SITEMAPS
            crawl.sitemaps = json.dumps(sitemaps[:MOST_SITEMAPS])
        else:
            link, no_pages = Link(None, task.target), {crawl.start, task.target, *sitemaps}
            links = {url: link for url in urls if url not in no_pages and _admits(crawl, url, listed=True)}
        if links or crawl.pages > 1 or sitemaps[crawl.sitemaps_taken :]:
            self._drop(crawl, page)
        elif task.state is TaskState.SITEMAP:
            why = "The sitemap lists no page on its own host that the crawl's include and exclude allow."
            self._store.give_up(task, Gap.EMPTY_PAGE, why)
        return links

    def _drop(self, crawl: StoredCrawl, page: CrawledPage) -> None:
        crawls.drop_page(self._tx, crawl.run_id, page)
        self._results.covered.discard(page.query_id)
        crawl.pages -= 1

    def _know_by_landing(self, page: CrawledPage, landed: str) -> None:
        """So that a link straight to where the page landed is not read as one more page."""
        key = key_of(Lane.FETCH, landed)
        if not crawls.pages_known(self._tx, page.crawl_id, [key]):
            crawls.change_pages(self._tx, [page._replace(key=key)])

    def _add(self, crawl: StoredCrawl, links: Mapping[str, Link]) -> list[CrawledPage]:
        """Take the new pages, as far as `max_pages` goes. Gives those that are read already and need following."""
        keys = {key_of(Lane.FETCH, url): url for url in links}
        known = crawls.pages_known(self._tx, crawl.id, keys)
        moved = self._store.find([key for key in keys if key not in known])
        redirected = {task.id: key for key, task in moved.items() if task.url != task.target}
        known |= {
            redirected[p.task_id]: p for p in crawls.pages_reading(self._tx, redirected) if p.crawl_id == crawl.id
        }

        # Replies come in any order, so a page may have been found the long way round first.
        nearer = [
            page._replace(depth=depth)
            for key, page in known.items()
            if (depth := links[keys[key]].depth) and page.depth and depth < page.depth
        ]
        crawls.change_pages(self._tx, nearer)
        sitemaps = {key for key, task in moved.items() if task.content_type in (SITEMAP, SITEMAP_INDEX)}
        new = [url for key, url in keys.items() if key not in known and (key not in sitemaps or links[url].depth == 0)]
        room = _bounds(crawl.bounds).max_pages - crawl.pages
        new = list(islice(self._starts.open_to(crawl.row, new), room + 1))
        if len(new) > room:
            crawl.is_cut_short = True
            _log.info(
                "%s: Left out of the crawl of %s, like all later links: it has max_pages.", new[room], crawl.start
            )
        ended = self._take(crawl, {url: links[url] for url in new[:room]})
        tasks = self._store.get([page.task_id for page in nearer])
        return ended + [page for page in nearer if not tasks[page.task_id].is_open]

    def _take(self, crawl: StoredCrawl, links: Mapping[str, Link]) -> list[CrawledPage]:
        if not links:
            return []
        tasks = crawl_tasks(self._store, self._config, [(url, link.depth) for url, link in links.items()])
        listed, wants, ended = {}, [], []
        for task, (depth, found_on) in zip(tasks, links.values(), strict=True):
            query_id = findings.new_query_id(self._tx)
            query = StoredQuery(query_id, crawl.run_id, crawl.label, crawl.row, crawl.turn)
            query.crawl_id, query.page_key, query.depth, query.found_on = crawl.id, task.key, depth, found_on
            listed[query] = [Result(query_id, 1, task.id, chosen=True)]
            # A cap pays for the pages near the start of every crawl before it pays for those further away.
            wants.append(Want(task, 1 + (depth or 1), crawl.turn))
            if task.state is not TaskState.LEAD and not task.is_open and task not in self._store.ended:
                ended.append(CrawledPage(query_id, crawl.id, task.key, depth, found_on, task.id))
        crawl.pages += len(tasks)
        self._wants.add(wants)
        findings.add_queries(self._tx, list(listed))
        self._results.add(listed)
        return ended
