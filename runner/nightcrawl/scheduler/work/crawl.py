"""Moves each crawl on, in the commit that stores a page of it.

So a crawl needs no queue of its own, and `max_pages` holds across processes and crashes.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.crawl_find import find_pages
from nightcrawl.scheduler.work.crawl_links import LinkFollower
from nightcrawl.scheduler.work.crawl_pages import CrawlPages, bounds_of
from nightcrawl.scheduler.work.results import Results
from nightcrawl.scheduler.work.row_starts import RowStarts, note_landings
from nightcrawl.scheduler.work.wants import Wants
from nightcrawl_db import runs
from nightcrawl_db.content import crawls
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import Task
from nightcrawl_db.runs import Run


def follow_crawls(
    tx: Transaction, run: Run, store: TaskStore, wants: Wants, results: Results, ended: Collection[Task]
) -> None:
    suspects = note_landings(tx, run.id, ended)
    pages = CrawlPages(tx, RunConfig.of(run), store, wants, results, RowStarts(tx, run.id))
    by_crawl = defaultdict(list)
    for page in sorted({*suspects, *crawls.pages_reading(tx, [task.id for task in ended])}):
        by_crawl[page.crawl_id].append(page)
    held = crawls.by_id(tx, by_crawl)
    before = [replace(crawl) for crawl in held]
    for crawl in held:
        if bounds_of(crawl.bounds).find:
            find_pages(pages, crawl)
        else:
            LinkFollower(pages, crawl).follow(by_crawl[crawl.id])
    crawls.save(tx, [crawl for crawl, was in zip(held, before, strict=True) if crawl != was])
    runs.count(tx, run.id, direct_urls=sum(crawl.pages for crawl in held) - sum(crawl.pages for crawl in before))
