"""Adds pages to a crawl, and takes them out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from nightcrawl.catalog import READERS, crawl_reader
from nightcrawl.job import Crawl
from nightcrawl.providers.direct.robots import sitemaps_named
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.pages import MAY_BE_SITEMAP
from nightcrawl.scheduler.work.results import Results
from nightcrawl.scheduler.work.row_starts import RowStarts
from nightcrawl.scheduler.work.wants import Wants
from nightcrawl.text.urls import origin_of, parse_url
from nightcrawl_db.content import crawls, findings, rows
from nightcrawl_db.content.crawls import CrawledPage, StoredCrawl
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Source, TaskState
from nightcrawl_db.queue import robots
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import UNCALLED, Copy, Task, TaskSpec, Want

SITEMAP, SITEMAP_INDEX = "sitemap", "sitemap index"
"""The `content_type` of a task that gave a list of addresses."""

bounds_of = lru_cache(maxsize=64)(Crawl.from_json)


class NewPage(NamedTuple):
    key: bytes
    depth: int | None  # None for a page whose links are not followed
    found_on: str | None
    may_be_sitemap: bool = False


def is_sitemap(task: Task) -> bool:
    return task.content_type in (SITEMAP, SITEMAP_INDEX)


def crawl_tasks(store: TaskStore, config: RunConfig, urls: Mapping[str, bool]) -> list[Task]:
    """`urls` says of each whether it may be a sitemap. A page that the job also names gives its links, if in time."""
    specs: list[TaskSpec] = []
    for url, may_be_sitemap in urls.items():
        spec = config.page_spec(url, parse_url(url).domain, crawl_reader(config.rules.fetch.provider_for(url)))
        specs.append(spec._replace(request=MAY_BE_SITEMAP) if may_be_sitemap else spec)
    found = store.add(specs)
    for task, spec in zip(found, specs, strict=True):
        differs = not READERS[task.provider].gives_links or (spec.request and not task.request)
        if differs and task.state in UNCALLED and not task.attempts:
            store.reroute(task, spec)
    return found


@dataclass(frozen=True)
class CrawlPages:
    """For the crawls of one run, within one transaction."""

    tx: Transaction
    config: RunConfig
    store: TaskStore
    wants: Wants
    results: Results
    starts: RowStarts

    def take(self, crawl: StoredCrawl, new: Mapping[str, NewPage]) -> None:
        if not new:
            return
        tasks = crawl_tasks(self.store, self.config, {url: page.may_be_sitemap for url, page in new.items()})
        listed, wants = {}, []
        for task, (key, depth, found_on, _) in zip(tasks, new.values(), strict=True):
            query = StoredQuery(findings.new_query_id(self.tx), crawl.run_id, crawl.label, crawl.row, crawl.turn)
            query.crawl_id, query.page_key, query.depth, query.found_on = crawl.id, key, depth, found_on
            listed[query] = [Result(query.id, 1, task.id, chosen=True)]
            # A cap pays for the pages near the start of every crawl before it pays for those further away.
            wants.append(Want(task, 1 + (depth or 1), crawl.turn))
        crawl.pages += len(tasks)
        self.wants.add(wants)
        findings.add_queries(self.tx, list(listed))
        self.results.add(listed)

    def drop(self, crawl: StoredCrawl, page: CrawledPage) -> None:
        crawls.drop_page(self.tx, crawl.run_id, page)
        self.results.covered.discard(page.query_id)
        crawl.pages -= 1

    def drop_own_sitemap(self, crawl: StoredCrawl, page: CrawledPage, task: Task) -> None:
        """For one that the job did not ask for. Whatever else the site has there is no page, read or lost."""
        self.drop(crawl, page)
        if task.state is not TaskState.SITEMAP and not rows.listers(self.tx, task.id):
            self.store.receive_sitemap(task, Copy(None, None, Source.DIRECT, self.tx.now, content_type=SITEMAP))

    def sitemaps_in_robots(self, url: str) -> Sequence[str]:
        """If the file is no longer stored, as when the start was reused, it is read as an index of sitemaps."""
        origin = origin_of(url)
        file = robots.current(self.tx, [origin]).get(origin)
        if file is None:
            return [f"{origin}/robots.txt"]
        return sitemaps_named(f"{origin}/robots.txt", file.body or "") if file.state == robots.READ else ()
