"""Gives a crawl with `find` the pages that `policy.page_finding` asks for."""

from collections.abc import Sequence
from functools import cache, partial

from nightcrawl.scheduler.policy.page_finding import Finder, Findings, Read
from nightcrawl.scheduler.work.crawl_pages import SITEMAP_INDEX, CrawlPages, NewPage, bounds_of, is_sitemap
from nightcrawl.scheduler.work.pages import MAY_BE_SITEMAP
from nightcrawl.scheduler.work.row_starts import landing
from nightcrawl.text.links import PageLinks
from nightcrawl.text.urls import is_home, origin_of
from nightcrawl_db.content import crawls, texts
from nightcrawl_db.content.crawls import ENTRY_SEPARATOR, StoredCrawl
from nightcrawl_db.enums import Gap, Lane, TaskState
from nightcrawl_db.queue.tasks import ENDED, Task, key_of


def find_pages(pages: CrawlPages, crawl: StoredCrawl) -> None:
    """It goes on once every page that it has asked for has ended."""
    bounds = bounds_of(crawl.bounds)
    pages.store.save()
    if crawls.is_reading(pages.tx, crawl, bounds.max_pages):
        return

    def sitemaps_of(url: str) -> Sequence[str]:
        return pages.sitemaps_in_robots(url) or [f"{origin_of(url)}/sitemap.xml"]

    def may_take(url: str) -> bool:
        """Another row may start at a policy that this row's site links to as its own. Its home page is never that."""
        return not is_home(url) or any(pages.starts.open_to(crawl.row, [url]))

    findings = Finder(bounds, crawl.address, partial(_read, pages), cache(sitemaps_of), may_take).findings()
    _store(pages, crawl, findings)
    crawl.is_cut_short, crawl.is_cut_by_depth = findings.is_cut_short, findings.is_cut_by_depth
    found = pages.store.find([key_of(Lane.FETCH, url) for url in findings.found.values()])
    there = {task.target for task in found.values() if task.reason not in (Gap.NOT_FOUND, Gap.SOFT_404)}
    missing = [entry for entry in bounds.find if findings.found.get(entry) not in there]
    # A site that could not be read may well have the page.
    (start,) = pages.store.find([key_of(Lane.FETCH, crawl.address)]).values()
    is_known = findings.is_over and (start.links_id or start.state is not TaskState.UNAVAILABLE)
    crawl.not_found = ENTRY_SEPARATOR.join(missing) if missing and is_known else None


def _read(pages: CrawlPages, urls: Sequence[str]) -> dict[str, Read]:
    def read(task: Task) -> Read:
        links, is_index = PageLinks(texts.body(pages.tx, task.links_id) or ""), task.content_type == SITEMAP_INDEX
        length = cache(lambda: len(texts.body(pages.tx, task.text_id) or ""))
        return Read(landing(task), task.reason, task.text_id, length, links, is_sitemap(task), is_index)

    tasks = pages.store.find([key_of(Lane.FETCH, url) for url in urls]).values()
    return {task.target: read(task) for task in tasks if task.state in ENDED}


def _store(pages: CrawlPages, crawl: StoredCrawl, findings: Findings) -> None:
    new = {
        url: NewPage(key_of(Lane.FETCH, url), visit.depth, visit.found_on, visit.is_sitemap)
        for url, visit in findings.visits.items()
    }
    held = crawls.pages_after(pages.tx, crawl.id, 0)
    tasks = pages.store.get([page.task_id for page in held])
    for page in held:
        if not new.pop((task := tasks[page.task_id]).target, None):
            if task.request == MAY_BE_SITEMAP and page.found_on:
                pages.drop_own_sitemap(crawl, page, task)
            else:
                pages.drop(crawl, page)
    pages.take(crawl, new)
    held = crawls.pages_after(pages.tx, crawl.id, 0)
    tasks = pages.store.get([page.task_id for page in held])
    entries = {
        page.query_id: [entry for entry, url in findings.found.items() if url == tasks[page.task_id].target]
        for page in held
    }
    crawls.set_found_as(pages.tx, entries)
