"""Where a crawl with `find` looks for each page, and in which order.

It is worked out afresh from the pages that have been read, in rounds. So it stores nothing, and the order of the
replies makes no difference.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from nightcrawl.job import Crawl
from nightcrawl.text.link_ranking import Kind, Likeness, Links, Match, Site, kind_of, sitemaps_in_order
from nightcrawl.text.links import Link, PageLinks
from nightcrawl.text.urls import is_home, is_same_site, origin_of, spellings
from nightcrawl_db.enums import Gap

_MOST_TRIES = 3  # of links that turn out to be dead, for one entry
_MOST_SITEMAPS = 4
_LONGEST_LIST_OF_DOCUMENTS = 2000  # characters
_DEAD = (Gap.NOT_FOUND, Gap.SOFT_404)
_CLOSED = (Gap.REFUSED, Gap.BOT_CHECK, Gap.PRIVATE_ADDRESS, Gap.RETRIES_EXHAUSTED)


def most_pages(crawl: Crawl) -> int:
    """The start, the root and the sitemaps are shared. Each entry has its tries, and the pages on the way to it."""
    own = sum(_MOST_TRIES + len(kind_of(entry).via) + 1 for entry in crawl.find)
    return min(crawl.max_pages, 2 + _MOST_SITEMAPS + own) if own else crawl.max_pages


class Visit(NamedTuple):
    url: str
    found_on: str | None
    depth: int
    is_sitemap: bool = False


@dataclass(frozen=True, eq=False)
class Read:
    """What came of a visit."""

    landed: str
    reason: Gap | None
    text_id: int | None
    length: Callable[[], int]
    stored_links: PageLinks
    is_sitemap: bool
    is_index: bool

    @cached_property
    def links(self) -> Links:
        return Links(self.stored_links)


@dataclass
class Findings:
    """So far, unless it `is_over`."""

    visits: dict[str, Visit] = field(default_factory=dict)
    """Those that are still to be read, and those that gave a page of the crawl."""
    found: dict[str, str] = field(default_factory=dict)
    """The address for each entry."""
    is_cut_by_depth: bool = False
    is_cut_short: bool = False
    is_over: bool = False


class _Unread(Exception):
    def __init__(self, visit: Visit, *, is_the_page: bool) -> None:
        self.visit, self.is_the_page = visit, is_the_page


class Finder:
    def __init__(
        self,
        bounds: Crawl,
        start: str,
        read: Callable[[Sequence[str]], Mapping[str, Read]],
        sitemaps_of: Callable[[str], Sequence[str]],
        may_take: Callable[[str], bool],
    ) -> None:
        """`read` gives those of some addresses that have been read. `may_take` is false of another row's home."""
        self._bounds, self._start, self._read = bounds, Visit(start, None, 0), read
        self._sitemaps_of, self._may_take = sitemaps_of, cache(may_take)
        self._pages: dict[str, Read] = {}
        self._findings = Findings()
        self._ranked = cache(self._rank)

    def findings(self) -> Findings:
        findings = self._findings
        while wanted := self._round():
            findings.visits |= wanted
            read = self._read(list(wanted))
            self._pages |= read
            if len(read) < len(wanted):
                break
        findings.is_over = not wanted
        findings.visits = {url: visit for url, visit in findings.visits.items() if self._is_a_page(visit)}
        return findings

    def _round(self) -> dict[str, Visit]:
        """Take each entry as far as the pages so far allow. Gives what to read next."""
        findings, wanted = self._findings, dict[str, Visit]()
        findings.found = {}
        for entry in self._bounds.find:
            try:
                if visit := self._find(kind_of(entry)):
                    findings.found[entry] = visit.url
            except _Unread as unread:
                url = unread.visit.url
                if url in wanted or len(findings.visits) + len(wanted) < self._bounds.max_pages:
                    wanted.setdefault(url, unread.visit)
                    findings.found |= {entry: url} if unread.is_the_page else {}
                else:
                    findings.is_cut_short = True
        return wanted

    def _find(self, kind: Kind) -> Visit | None:
        """If every link to the page is dead it is the first of those, so that the page is a gap and says why."""
        self._page(self._start)
        dead: dict[str, Visit] = {}
        for visit in self._candidates(kind):
            # A site that links to a page of its own has one, though the link is dead today.
            if visit.url in dead or (not self._site.has(visit.url) and any(map(self._site.has, dead))):
                continue
            page = self._page(visit, is_the_page=True)
            if page.reason not in _DEAD and self._is_a_page(visit) and not self._is_home_again(visit, kind):
                return self._past_a_list(kind, visit)
            dead[visit.url] = visit
            if len(dead) == _MOST_TRIES:
                break
        return next((each for each in dead.values() if self._pages[each.url].reason in _DEAD), None)

    def _candidates(self, kind: Kind) -> Iterator[Visit]:
        """Best first. A page is asked for only when the links of those before it have not been enough."""
        itself = self._site.ranked(kind, Links([Link(self._pages[self._start.url].landed)]))
        if any(match.likeness >= Likeness.SHORT for match in itself):
            yield self._start
        sources = []
        for source in self._sources(kind):
            sources.append(source)
            yield from self._on(source, kind, Likeness.SHORT)
        for source in sources:
            yield from self._on(source, kind, Likeness.PART)
        yield from self._elsewhere(kind, sources)
        for source in sources:
            yield from self._on(source, kind, Likeness.LOOSE)

    def _sources(self, kind: Kind) -> Iterator[Visit]:
        """The start, the site's root, such pages as "Legal", and the sitemaps."""
        start, homes = self._pages[self._start.url], [self._start]
        yield self._start
        if start.reason in _CLOSED:
            return
        root = Visit(f"{origin_of(self._site.start)}/", self._start.url, 1)
        is_read = any(root.url in spellings(url) for url in (self._start.url, start.landed))
        if not is_read and self._site.has(root.url) and self._is_within(root):
            homes.append(root)
            yield root
        for via in map(kind_of, kind.via):
            yield from islice((visit for home in homes for visit in self._on(home, via, Likeness.LOOSE)), 1)
        waiting = [Visit(url, self._start.url, 0, is_sitemap=True) for url in self._sitemaps_of(self._site.start)]
        for _ in range(_MOST_SITEMAPS if self._bounds.depth else 0):
            if not waiting:
                return
            sitemap, *waiting = waiting
            if sitemap.url == start.landed:
                continue
            if (page := self._page(sitemap)).is_index:
                listed = [
                    url for url in page.stored_links.urls if is_same_site(url, page.landed) or self._site.has(url)
                ]
                waiting[:0] = [sitemap._replace(url=url) for url in sitemaps_in_order(listed)[:_MOST_SITEMAPS]]
            elif page.is_sitemap:
                yield sitemap

    def _on(self, source: Visit, kind: Kind, least: Likeness) -> Iterator[Visit]:
        return self._visits(source, (each for each in self._ranked(self._page(source), kind) if each.likeness >= least))

    def _rank(self, page: Read, kind: Kind) -> list[Match]:
        gives_links = (page.is_sitemap and not page.is_index) or (not page.is_sitemap and self._site.has(page.landed))
        return self._site.ranked(kind, page.links) if gives_links else []

    def _elsewhere(self, kind: Kind, sources: Sequence[Visit]) -> Iterator[Visit]:
        legal = kind_of("legal")
        legal_pages = {
            match.url for source in sources[:2] for match in self._ranked(self._pages[source.url], legal)[:1]
        }
        for source in sources:
            page = self._pages[source.url]
            if not page.is_sitemap and self._site.has(page.landed):
                matches = self._site.ranked_elsewhere(kind, page.links, is_legal_page=source.url in legal_pages)
                yield from self._visits(source, matches)

    def _past_a_list(self, kind: Kind, visit: Visit) -> Visit:
        """A link named "Privacy" may lead to a short list of documents, of which one is the policy."""
        page = self._pages[visit.url]
        if kind.via and not kind.is_section and page.length() < _LONGEST_LIST_OF_DOCUMENTS:
            named = Links(link for link in page.links.hinting_at(kind) if self._site.names_in_full(kind, link))
            own = {*spellings(visit.url), *spellings(page.landed)}
            if self._site.has(page.landed) and own.isdisjoint(link.url for link in named.all):
                for further in islice(self._visits(visit, self._site.ranked(kind, named)), 1):
                    if self._page(further, is_the_page=True).reason not in _DEAD and self._is_a_page(further):
                        return further
        return visit

    def _visits(self, source: Visit, matches: Iterable[Match]) -> Iterator[Visit]:
        for url, _ in matches:
            # A link to where a page has landed is a link to that page.
            known = next((own for own, page in self._pages.items() if url in (own, page.landed)), None)
            visit = self._findings.visits[known] if known else Visit(url, source.url, source.depth + 1)
            if visit is self._start or (self._is_within(visit) and self._may_take(url)):
                yield visit

    def _is_within(self, visit: Visit) -> bool:
        is_deep = visit.depth > self._bounds.depth
        self._findings.is_cut_by_depth |= is_deep
        return not (is_deep or self._bounds.why_not_by_path(visit.url))

    def _page(self, visit: Visit, *, is_the_page: bool = False) -> Read:
        if visit.url not in self._pages:
            raise _Unread(visit, is_the_page=is_the_page)
        return self._pages[visit.url]

    def _is_a_page(self, visit: Visit) -> bool:
        """Whether it is, or may turn out to be, one of the crawl's."""
        if (page := self._pages.get(visit.url)) is None:
            return True
        if visit.is_sitemap or page.is_sitemap:
            return False
        is_anothers = self._site.is_third_party(page.landed) and page.reason is None
        return visit is self._start or (not is_anothers and self._may_take(page.landed))

    def _is_home_again(self, visit: Visit, kind: Kind) -> bool:
        """Many sites answer a dead link with their home page."""
        page, start = self._pages[visit.url], self._pages[self._start.url]
        if visit is self._start or (kind.is_section and is_home(visit.url)):
            return False
        is_copy = page.text_id is not None and page.text_id == start.text_id and is_home(start.landed)
        is_on_either = any(is_same_site(page.landed, url) for url in (visit.url, self._site.start))
        return is_copy or (is_on_either and is_home(page.landed) and not is_home(visit.url))

    @cached_property
    def _site(self) -> Site:
        """Where the start landed, as after a change of name, unless that is such as a page to sign in on."""
        given, start = Site(self._start.url), self._pages[self._start.url]
        is_astray = given.is_third_party(start.landed) or (
            start.reason is Gap.LOGIN_WALL and not given.has(start.landed)
        )
        return given if is_astray else given.moved_to(start.landed)
