"""A crawl without `find` follows its pages' links, in steps.

A step is taken only when the pages whose links it weighs have all ended, so the order of the replies makes no
difference. If the job has queries, a step fills at most half of the room that is left, with the links that fit
them best. The rest is kept for what those pages link to.
"""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from math import ceil

from nightcrawl.job import Crawl
from nightcrawl.job.crawl import OUTSIDE_THE_FOLDER
from nightcrawl.scheduler.work.crawl_pages import SITEMAP_INDEX, CrawlPages, NewPage, bounds_of, is_sitemap
from nightcrawl.scheduler.work.row_starts import landing
from nightcrawl.text.link_ranking import Links, Site, fit_to_queries, is_next_page, sitemaps_in_order
from nightcrawl.text.links import Link, PageLinks, Role
from nightcrawl.text.urls import is_home, is_same_site, origin_of
from nightcrawl_db.content import crawls, texts
from nightcrawl_db.content.crawls import CrawledPage, StoredCrawl
from nightcrawl_db.enums import Gap, Lane, TaskState
from nightcrawl_db.queue.tasks import Task, key_of

MOST_SITEMAPS = 1000
_MOST_UNASKED_SITEMAPS = 10
# What one step weighs at most, so that a tick does not grow with the site.
_MOST_PAGES, _MOST_LINKS = 1000, 20_000
_MOST_QUERIES = 200
_AT_A_TIME = 200

_why_not = lru_cache(maxsize=4096)(Crawl.why_not)  # the pages of a site share most of their links
_log = logging.getLogger(__name__)


@lru_cache(maxsize=4096)
def _log_left_once(_run_id: int, start: str, url: str, why: str) -> None:
    """A menu's links are on every page."""
    _log.info("%s: Left out of the crawl of %s: %s.", url, start, why)


class LinkFollower:
    def __init__(self, pages: CrawlPages, crawl: StoredCrawl) -> None:
        self._pages, self._tx, self._store = pages, pages.tx, pages.store
        self._crawl, self._bounds = crawl, bounds_of(crawl.bounds)

    def follow(self, ended: Sequence[CrawledPage]) -> None:
        """These pages of the crawl have just ended."""
        self._drop_others_starts(ended)
        self._go_back_to(ended)
        # A link may lead to a page that the run has read already, whose own links then follow at once.
        while self._step():
            pass

    def _go_back_to(self, pages: Iterable[CrawledPage]) -> None:
        self._crawl.followed = min([self._crawl.followed, *(page.query_id - 1 for page in pages)])

    def _drop_others_starts(self, pages: Sequence[CrawledPage]) -> None:
        """Drop those that turn out to be another row's start, and all that they led to."""
        crawl, tasks = self._crawl, self._store.get([page.task_id for page in pages])
        anothers = self._others_starts([tasks[page.task_id] for page in pages if page.found_on])
        if not (gone := {page for page in pages if page.found_on and tasks[page.task_id] in anothers}):
            return
        taken = crawls.pages_after(self._tx, crawl.id, 0)
        tasks, led_to = self._store.get([page.task_id for page in taken]), defaultdict(list)
        for page in taken:
            led_to[page.found_on].append(page)
        dropped = set()
        while gone:
            if (page := gone.pop()) not in dropped:
                self._leave(tasks[page.task_id].url, "it is another row's")
                dropped.add(page)
                self._pages.drop(crawl, page)
                gone.update(led_to[tasks[page.task_id].target])
        # There is room again, and the row's own pages may link to some of what was dropped.
        crawl.followed = 0
        crawl.is_cut_short &= is_sitemap(self._start)

    def _others_starts(self, tasks: Sequence[Task]) -> set[Task]:
        urls = {task: {task.target, landing(task)} for task in tasks}
        allowed = set(self._pages.starts.open_to(self._crawl.row, [url for both in urls.values() for url in both]))
        return {task for task, both in urls.items() if not both <= allowed}

    def _step(self) -> bool:
        """Says whether another step may follow at once."""
        crawl = self._crawl
        if crawl.is_cut_short and not self._room and crawl.sitemaps == "[]":
            return False
        self._store.save()
        if crawls.is_reading(self._tx, crawl, _MOST_PAGES):
            return False
        if not (pages := crawls.pages_after(self._tx, crawl.id, crawl.followed, _MOST_PAGES)):
            return self._take_next_sitemap()
        done, nearer = self._take_links(pages)
        crawl.followed = max([crawl.followed, *(page.query_id for page in done)])
        # Each page of a list brings the next one nearer. To go back for each would weigh all the others again.
        while again := sorted(page for page in nearer if page.query_id <= crawl.followed):
            self._store.save()
            done, nearer = self._take_links(again)
            self._go_back_to(set(again) - set(done))
        return True

    def _take_links(self, pages: Sequence[CrawledPage]) -> tuple[list[CrawledPage], list[CrawledPage]]:
        """Gives those of the pages that have no link left to take, and the pages to which it found a shorter way."""
        crawl, offers = self._crawl, _Offers()
        weighed = list(self._weigh(pages, offers))
        may_wait = len(weighed) == len(pages) < _MOST_PAGES and len(offers.links) < _MOST_LINKS
        share = ceil(self._room / 2) if may_wait and self._queries else self._room
        nearer: list[CrawledPage] = []
        new = dict(islice(self._new(self._in_order(offers, share), nearer), share + 1))
        for url in [url for url, page in new.items() if (page.depth or 0) > self._bounds.depth]:
            del new[url]
            crawl.is_cut_by_depth = True
            self._leave(url, f"it is past the crawl's depth, {self._bounds.depth}")
        left = new.popitem()[0] if len(new) > share else None
        done = weighed if not left or share == self._room else []
        if left and share == self._room:
            crawl.is_cut_short = True
            self._leave(left, "it has max_pages, so all later links are left out too")
        crawls.change_pages(self._tx, nearer)
        self._pages.take(crawl, new)
        return done, nearer

    def _weigh(self, pages: Sequence[CrawledPage], offers: "_Offers") -> Iterator[CrawledPage]:
        """Add the links of these pages to the offers, until there are enough. Gives the pages that remain."""
        tasks, seen = self._store.get([page.task_id for page in pages]), defaultdict[int, set[str]](set)
        key_if_admitted = cache(lambda url: self._key(url) if self._admits(url) else None)  # many links share one
        for first in range(0, len(pages), 20):
            some = {page: tasks[page.task_id] for page in pages[first : first + 20]}
            stored = texts.bodies(self._tx, [task.links_id for task in some.values() if task.links_id])
            for page, task in some.items():
                links = PageLinks(stored.get(task.links_id or 0, ""))
                if page.found_on is None and task.links_id:
                    self._crawl.start = _start_of_bounds(landing(task), links)
                if is_sitemap(task) or (page.found_on and page.depth == 0 and task.target in self._sitemaps):
                    if not self._open_sitemap(page, task, links, offers):
                        continue
                elif self._gives_links(page, task) and page.depth is not None:
                    for link in map(self._as_readable, links.besides(seen[page.depth])):
                        if link.role != Role.SECTION and (key := key_if_admitted(link.url)):
                            is_free = self._bounds.depth and is_next_page(link)
                            offers.add(link, key, page.depth + (not is_free), task.target)
                yield page
                if len(offers.links) >= _MOST_LINKS:
                    return

    def _as_readable(self, link: Link) -> Link:
        """Without a browser, all the routes of an application give one page."""
        is_lost = "#" in link.url and not self._pages.config.rules.fetch.browser
        return link._replace(url=link.url.partition("#")[0]) if is_lost else link

    def _gives_links(self, page: CrawledPage, task: Task) -> bool:
        landed = landing(task)
        if page.found_on is None or landed == task.target or not task.links_id:
            return True
        if not self._bounds.admits(self._crawl.start, landed):
            _log.info("%s: Its links are not followed: it led to %s.", task.target, landed)
            return False
        # So that a link straight to where the page landed is not read as one more page.
        if (key := self._key(landed)) != page.key and not crawls.pages_known(self._tx, page.crawl_id, [key]):
            crawls.change_pages(self._tx, [page._replace(key=key)])
        return True

    def _in_order(self, offers: "_Offers", share: int) -> list[tuple[str, NewPage]]:
        """An address with a query, or with such as index.html, often gives a page that the crawl has already."""
        fits = {}
        if len(offers.pages) > share and self._queries:
            fits = fit_to_queries(Links(offers.links), self._queries, Site(self._crawl.start))

        def rank(offer: tuple[str, NewPage]) -> tuple[bool, float, int, bool]:
            url, depth = offer[0], offer[1].depth or 0
            return depth > self._bounds.depth, -fits.get(url, 0), depth, "?" in url or "/index." in url

        return sorted(offers.pages.items(), key=rank)

    def _new(self, offers: Sequence[tuple[str, NewPage]], nearer: list[CrawledPage]) -> Iterator[tuple[str, NewPage]]:
        """Those that the crawl lacks and may take. It notes the pages that it has, and to which this way is shorter."""
        crawl, given = self._crawl, set[bytes]()
        for first in range(0, len(offers), _AT_A_TIME):
            some = dict(offers[first : first + _AT_A_TIME])
            known = crawls.pages_known(self._tx, crawl.id, {page.key for page in some.values()})
            found = self._store.find([key_of(Lane.FETCH, url) for url, page in some.items() if page.key not in known])
            tasks = {task.target: task for task in found.values()}
            redirected = {task.id: some[url].key for url, task in tasks.items()}
            known |= {
                redirected[page.task_id]: page
                for page in crawls.pages_reading(self._tx, redirected)
                if page.crawl_id == crawl.id
            }
            for offer in some.values():
                if (page := known.get(offer.key)) and offer.depth is not None and offer.depth < (page.depth or 0):
                    nearer.append(page._replace(depth=offer.depth))
            barred = self._others_starts(list(tasks.values())) | set(filter(is_sitemap, tasks.values()))
            unknown = [url for url, page in some.items() if page.key not in known and tasks.get(url) not in barred]
            for url in self._pages.starts.open_to(crawl.row, unknown):
                if some[url].key not in given:
                    given.add(some[url].key)
                    yield url, some[url]

    def _open_sitemap(self, page: CrawledPage, task: Task, links: PageLinks, offers: "_Offers") -> bool:
        """A sitemap is no page, so it gives up its row, unless the crawl would then end with nothing to show."""
        crawl, is_asked = self._crawl, is_sitemap(self._start)
        if page.depth != 0:
            self._pages.drop(crawl, page)  # a link led to another crawl's sitemap
            return False
        if task.content_type == SITEMAP_INDEX:
            own = [url for url in links.urls if is_same_site(url, crawl.start) or is_same_site(url, landing(task))]
            self._add_sitemaps(url for url in own if url not in (crawl.start, task.target))
        elif is_sitemap(task):
            no_pages = {crawl.start, task.target, *self._sitemaps}
            for link in map(self._as_readable, links):
                if link.url not in no_pages and self._admits(link.url, listed=True, in_any_folder=is_asked):
                    offers.add(link, self._key(link.url), None, task.target)
        elif is_asked:
            return True  # it is a gap, or a page after all
        if not is_asked:
            self._pages.drop_own_sitemap(crawl, page, task)
        elif offers.pages or crawl.pages > 1 or self._sitemaps[crawl.sitemaps_taken :]:
            self._pages.drop(crawl, page)
        else:
            if task.state is TaskState.SITEMAP:
                why = "The sitemap lists no page on its own host that the crawl's include and exclude allow."
                self._store.give_up(task, Gap.EMPTY_PAGE, why)
            return True
        return False

    def _add_sitemaps(self, urls: Iterable[str]) -> None:
        crawl, is_asked = self._crawl, is_sitemap(self._start)
        known = set(self._sitemaps)
        new = [url for url in dict.fromkeys(urls) if url not in known]
        if not is_asked:
            new = sitemaps_in_order(new)
        if self._queries:
            fits = fit_to_queries(Links(map(Link, new)), self._queries, Site(crawl.start))
            new.sort(key=lambda url: -fits.get(url, 0))
        every = self._sitemaps + new
        crawl.is_cut_short |= is_asked and len(every) > MOST_SITEMAPS
        crawl.sitemaps = json.dumps(every[: MOST_SITEMAPS if is_asked else _MOST_UNASKED_SITEMAPS])

    def _take_next_sitemap(self) -> bool:
        """Sitemaps are read one after another, once the links have run out, so that none is read in vain."""
        crawl, start = self._crawl, self._start
        if not is_sitemap(start):
            is_there = start.links_id or start.reason is Gap.NOT_FOUND
            if not (is_there and self._room and self._bounds.depth) or crawl.is_cut_by_depth:
                return False
            if not self._sitemaps:
                self._add_sitemaps(self._pages.sitemaps_in_robots(crawl.start))
        for url in self._sitemaps[crawl.sitemaps_taken :]:
            if not self._room:
                crawl.is_cut_short = True
                return False
            crawl.sitemaps_taken += 1
            if not crawls.pages_known(self._tx, crawl.id, [key := self._key(url)]):
                self._pages.take(crawl, {url: NewPage(key, 0, crawl.start, may_be_sitemap=True)})
                return True
        return False

    def _admits(self, url: str, *, listed: bool = False, in_any_folder: bool = False) -> bool:
        why = _why_not(self._bounds, self._crawl.start, url, in_any_folder=in_any_folder)
        if why:
            self._crawl.is_cut_by_folder |= why == OUTSIDE_THE_FOLDER and not (listed or is_home(url))
            self._leave(url, why)
        return why is None

    def _leave(self, url: str, why: str) -> None:
        if _log.isEnabledFor(logging.INFO):
            _log_left_once(self._crawl.run_id, self._crawl.start, url, why)

    def _key(self, url: str) -> bytes:
        """A page is the same with and without `www.`, and by either scheme."""
        start = self._crawl.start
        return key_of(Lane.FETCH, origin_of(start) + url[len(origin_of(url)) :] if is_same_site(url, start) else url)

    @property
    def _room(self) -> int:
        return self._bounds.max_pages - self._crawl.pages

    @property
    def _sitemaps(self) -> list[str]:
        return list(json.loads(self._crawl.sitemaps))

    @cached_property
    def _start(self) -> Task:
        (task,) = self._store.find([key_of(Lane.FETCH, self._crawl.address)]).values()
        return task

    @cached_property
    def _queries(self) -> list[str]:
        return crawls.queries_for(self._tx, self._crawl, _MOST_QUERIES)


class _Offers:
    """The links of one step, and the shortest way to each address."""

    def __init__(self) -> None:
        self.links: list[Link] = []
        self.pages: dict[str, NewPage] = {}

    def add(self, link: Link, key: bytes, depth: int | None, found_on: str) -> None:
        self.links.append(link)
        if link.url not in self.pages or (depth or 0) < (self.pages[link.url].depth or 0):
            self.pages[link.url] = NewPage(key, depth, found_on)


def _start_of_bounds(landed: str, links: PageLinks) -> str:
    """A folder such as /en/ is no part of the site to keep to, if most of its own links lead out of it."""
    folder = landed[: landed.partition("?")[0].rfind("/") + 1]
    if folder == f"{origin_of(landed)}/" or not is_home(folder):
        return landed
    paths = [url[len(origin_of(url)) :] for url in links.urls if is_same_site(url, landed) and not is_home(url)]
    inside = sum(path.startswith(folder[len(origin_of(folder)) :]) for path in paths)
    return landed if inside * 2 >= len(paths) else f"{origin_of(landed)}/"
