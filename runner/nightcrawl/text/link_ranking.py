"""Ranks a page's links: as a named page of a company's site, or by how well they fit some queries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from heapq import nsmallest
from itertools import takewhile
from math import log
from typing import NamedTuple
from urllib.parse import unquote

from nightcrawl.text import data
from nightcrawl.text.folding import fold
from nightcrawl.text.links import Link, Role
from nightcrawl.text.terms import index_terms, is_cjk, query_terms, stemmed, stemmed_each
from nightcrawl.text.urls import host_of, is_home, is_language, registrable_domain

_TABLE, _PATTERNS = data.table("links"), data.Patterns("links")
_FILE_ENDING = re.compile(r"(?:/(?:index|default))?\.[a-z]{2,5}$")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")
_NUMBERED = re.compile(r"\d(?:/|\.\w+)?$|\?")
_MOST_OTHER_WORDS = 3
_MOST_JUDGED = 1000
_USUAL_PAGE, _WAY_TO_IT = 20.0, 4.0  # a rare word of a query counts about 5


class Likeness(IntEnum):
    """How surely some words name a page."""

    NONE = 0
    LOOSE = 1  # "Security & privacy"
    PART = 2  # "Acme Cloud privacy policy"
    SHORT = 3  # "Privacy"
    FULL = 4  # "Privacy policy"


class Match(NamedTuple):
    url: str
    likeness: Likeness


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(_split(_TABLE[name]))


@cache
def _stems(name: str) -> frozenset[str]:
    return frozenset(stems.replace(" ", "") for stems in stemmed_each(_listed(name)))


def _split(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",") if entry]


def _words(text: str) -> list[str]:
    """A link that is animated may have its words twice."""
    stems = stemmed(_PATTERNS.lookalikes.sub("other", _PATTERNS.asides.sub("", fold(text)))).split()
    return [stem for stem in dict.fromkeys(stems) if stem not in _stems("filler")]


def _keys(names: Iterable[str]) -> frozenset[str]:
    """Each as it is written with spaces, and as an address may have it without."""
    forms = (form for name in names for form in (name, re.sub(r"[\s-]", "", name)))
    return frozenset(filter(None, ("".join(_words(form)) for form in forms)))


def _has(phrases: Iterable[str], words: Sequence[str]) -> bool:
    """The phrases are `stemmed`. A Chinese one may be in the middle of a longer run."""
    text = f" {' '.join(words)} "
    return any((phrase.strip() if is_cjk(phrase.strip()) else phrase) in text for phrase in phrases)


@dataclass(frozen=True, eq=False)
class Kind:
    """A page that is looked for. Entries that mean the same page give the same object."""

    names: frozenset[str]
    short: frozenset[str]
    others: Sequence[str] = ()
    via: Sequence[str] = ("legal",)
    topics: Sequence[str] = ()
    is_section: bool = False
    terms: frozenset[str] = frozenset()
    """Of an entry that is no usual page."""

    @cached_property
    def hint(self) -> re.Pattern[str]:
        """Is in the stems of every link that may name the page, so that few need a closer look."""
        starts = {key[:2] if is_cjk(key) else key[:4] for key in self.names | self.short | self.terms}
        return re.compile("|".join(" ?".join(map(re.escape, start)) for start in sorted(starts)))

    def likeness(self, text: str, owner: str) -> Likeness:
        """`owner` is the site's name, which may stand before or after the page's."""
        words = _words(text)
        whole = "".join(words)
        keys = {whole, whole.removeprefix(owner), whole.removesuffix(owner)}
        if keys & self.names or keys & self.short:
            return Likeness.FULL if keys & self.names else Likeness.SHORT
        size = sum(len(word) / 2.5 if is_cjk(word) else 1 for word in words)
        if self.is_another(text, owner) or size > max(2, len(self.terms)) + _MOST_OTHER_WORDS:
            return Likeness.NONE
        parts = {"".join(_words(part)) for part in _PATTERNS.joiner.split(fold(text))}
        # In both languages the last words say what a thing is. One word alone ends too many other names.
        ends = {whole[at:] for at in range(len(whole) - 3)} - {word for word in words if not is_cjk(word)}
        if (parts | ends) & self.names or (self.terms and self.terms <= set(index_terms(text))):
            return Likeness.PART
        return Likeness.LOOSE if parts & self.short else Likeness.NONE

    def is_another(self, text: str, owner: str) -> bool:
        words = [word for word in _words(text) if word != owner]
        return _has(self.others, words) or not (self.terms or _stems("widgets").isdisjoint(words))


@cache
def _usual() -> dict[str, Kind]:
    def kind(page: dict[str, str]) -> Kind:
        names, short, others, topics = (_split(page.get(key, "")) for key in ("names", "short", "others", "topics"))
        phrases = stemmed_each(others) if others else (), stemmed_each(topics) if topics else ()
        return Kind(_keys(names), _keys(short), phrases[0], page.get("via", ()), phrases[1], "section" in page)

    return {name: kind(page) for name, page in _TABLE["pages"].items()}


@lru_cache(maxsize=1024)
def kind_of(entry: str) -> Kind:
    """One that has no word to look for has no `names`."""
    keys = _keys([entry])
    for name, kind in _usual().items():
        if keys & (kind.names | _keys([name, *_split(_TABLE["pages"][name].get("entries", ""))])):
            return kind
    bare = " ".join(word for word in fold(entry).split() if word not in _listed("generic"))
    for ending in filter(is_cjk, _listed("generic")):
        bare = bare.removesuffix(ending)
    return Kind(keys, _keys([bare]), terms=frozenset(query_terms(bare) or index_terms(entry)))


class Site:
    """Which addresses are those of the company whose page is at `start`."""

    def __init__(self, start: str, *, may_be_tenant: bool = True) -> None:
        self.start, self._host = start, host_of(start).removeprefix("www.")
        self._domain, self._folders = registrable_domain(self._host), _segments(start)
        platforms = _listed("folder_platforms" if self._host == self._domain else "subdomain_platforms")
        has_a_part = self._host != self._domain or not is_home(start)
        self._is_tenant = may_be_tenant and has_a_part and _name(self._host) in platforms
        self.name = _as_key(self._host.partition(".")[0] if self._is_tenant else _name(self._host))

    def moved_to(self, url: str) -> "Site":
        return Site(url, may_be_tenant=self._is_tenant or _name(host_of(url)) != _name(self._host))

    def has(self, url: str) -> bool:
        host = host_of(url).removeprefix("www.")
        if not self._is_tenant:
            return host == self._host or registrable_domain(host) == self._domain
        own = [] if self._host != self._domain else self._folders[:2]
        return host == self._host and _segments(url)[: len(own)] == own

    def is_third_party(self, url: str) -> bool:
        """Whether it is a page of a company that serves many sites, and so is not this one's parent."""
        host = host_of(url)
        if self.has(url) or host.rpartition(".")[0] in _listed("document_hosts"):
            return False
        if not self._is_tenant and self.name in (_as_key(host.partition(".")[0]), _as_key(_name(host))):
            return False
        return any(_name(host) in _listed(each) for each in ("widgets", "folder_platforms", "subdomain_platforms"))

    def ranked(self, kind: Kind, links: "Links") -> list[Match]:
        """The site's own pages that may be of this kind, best first."""
        scored: dict[str, tuple[int, ...]] = {}
        for place, link in enumerate(links.hinting_at(kind)):
            if self.has(link.url) and (judged := self._judge(kind, link))[0]:
                # A footer comes last. A sitemap's order says nothing, and may change.
                score = (*judged, *self._nearness(link.url), place if link.words else -1)
                scored[link.url] = max(score, scored.get(link.url, score))
        best = sorted(sorted(scored), key=scored.__getitem__, reverse=True)
        return [Match(url, Likeness(scored[url][0])) for url in best]

    def ranked_elsewhere(self, kind: Kind, links: "Links", *, is_legal_page: bool = False) -> list[Match]:
        """The pages of this kind on other domains that the site gives as its own, best first."""
        found = []
        for link in reversed(links.hinting_at(kind)):
            if not (self.has(link.url) or self.is_third_party(link.url) or link.role == Role.WIDGET):
                name = _as_key(_name(host_of(link.url)))
                likeness = kind.likeness(link.words, self.name)
                if any(name in line for line in links.copyright_lines):
                    likeness = max(likeness, kind.likeness(link.words, name))
                is_given = _PATTERNS.ours.search(fold(link.before)) or (name == self.name and not self._is_tenant)
                is_placed = _stands_alone(link, name) and (is_legal_page or link.role == Role.FOOTER)
                if likeness >= Likeness.SHORT and (is_given or is_placed):
                    found.append(Match(link.url, likeness))
        # One of several companies' links is not the site's own, and nothing here says which.
        is_clear = len({_name(host_of(match.url)) for match in found}) == 1
        return sorted(found, key=lambda match: -match.likeness) if is_clear else []

    def names_in_full(self, kind: Kind, link: Link) -> bool:
        return kind.likeness(link.words, self.name) is Likeness.FULL

    def _judge(self, kind: Kind, link: Link) -> tuple[int, int]:
        """The likeness of the link, and points that order the links of one likeness."""
        said = kind.likeness(link.words, self.name)
        is_own_host = host_of(link.url).removeprefix("www.") == self._host
        if link.role == Role.SECTION or (is_own_host and is_home(link.url)):
            return min(said, Likeness.LOOSE) * kind.is_section, 0
        *folders, last = _segments(link.url) or [host_of(link.url).partition(".")[0]]
        spelt = kind.likeness(last, self.name)
        names = ["" if is_language(folder) else "".join(_words(folder)) for folder in folders]
        if said < Likeness.FULL and not _stems("article_folders").isdisjoint(names):
            return 0, 0
        is_plain = bool(kind.terms) or set(names[self._shared(folders) :]) <= {"", *_stems("plain_folders")}
        is_for_others = spelt < Likeness.SHORT and kind.is_another(" ".join([*folders, last]), self.name)
        if said < Likeness.SHORT and (is_for_others or kind.is_another(link.words, self.name)):
            return 0, 0
        if (said < Likeness.PART and not is_plain) or not (said or spelt >= Likeness.SHORT or kind.terms):
            return 0, 0
        return min(max(said, spelt), Likeness.SHORT), 2 * said + spelt - 4 * is_for_others

    def _nearness(self, url: str) -> tuple[int, ...]:
        segments = _segments(url)
        is_foreign = any(is_language(part) and "en" not in part.lower() for part in segments[:2])
        return host_of(url).removeprefix("www.") == self._host, self._shared(segments), not is_foreign, -len(segments)

    def _shared(self, segments: Sequence[str]) -> int:
        """How many of them the start's path begins with too."""
        return len(list(takewhile(bool, map(str.__eq__, segments, self._folders))))


class Links:
    """Links that are ready to be ranked many times."""

    def __init__(self, links: Iterable[Link]) -> None:
        self.all = list(links)
        self.stems = stemmed_each(f"{link.words} {_spelt_out(link.url)}" for link in self.all) if self.all else []

    def hinting_at(self, kind: Kind) -> list[Link]:
        """In the page's order. Of very many, the shortest, as a usual page's link is."""
        found = [link for link, stems in zip(self.all, self.stems, strict=True) if kind.hint.search(stems)]
        kept = set(nsmallest(_MOST_JUDGED, found, key=lambda link: (len(link.words) + len(link.url), link.url)))
        return [link for link in found if link in kept]

    @cached_property
    def copyright_lines(self) -> list[str]:
        lines = {fold(f"{link.before} {link.words} {link.after}") for link in self.all if link.before or link.after}
        return ["".join(_words(line)) for line in sorted(lines) if _PATTERNS.copyright.search(line)][:10]


def fit_to_queries(links: Links, queries: Sequence[str], site: Site) -> dict[str, float]:
    """For each address that fits at all. A word counts for more the fewer links have it."""
    wanted = {term for query in queries for term in query_terms(query)} - {site.name}
    terms = [set(index_terms(stems) if not stems.isascii() else stems.split()) for stems in links.stems]
    counts = Counter(term for own in terms for term in own & wanted)
    fits: dict[str, float] = {}
    for link, own in zip(links.all, terms, strict=True):
        if shared := sorted(own & wanted):
            weight = sum(log(1 + len(terms) / counts[term]) for term in shared)
            fits[link.url] = max(fits.get(link.url, 0), weight * (1 + len(shared) / len(own)) / 2)
    for kind, worth in _likely_pages(queries):
        for match in site.ranked(kind, links)[:1]:
            fits[match.url] = fits.get(match.url, 0) + worth * match.likeness / Likeness.FULL
    return fits


def sitemaps_in_order(urls: Iterable[str]) -> list[str]:
    """Those first that are likeliest to list a site's usual pages."""
    return sorted(urls, key=lambda url: _stems("likely_sitemaps").isdisjoint(stemmed(_spelt_out(url)).split()))


def is_next_page(link: Link) -> bool:
    """Of a list. The next chapter of a manual has a name, where the next page of a list has a number or a query."""
    is_named = link.role == Role.NEXT or (len(link.words) < 30 and _PATTERNS.next.fullmatch(link.words.lower()))
    return bool(is_named and _NUMBERED.search(link.url))


def _likely_pages(queries: Sequence[str]) -> Iterator[tuple[Kind, float]]:
    words = stemmed(" ".join(queries)).split()
    kinds = [kind for kind in _usual().values() if _has(kind.topics, words)]
    yield from ((kind, _USUAL_PAGE) for kind in kinds)
    if any("legal" in kind.via for kind in kinds):
        yield kind_of("legal"), _WAY_TO_IT


def _stands_alone(link: Link, name: str) -> bool:
    """Whether it is neither a part of a sentence, nor follows a credit to the company `name`."""
    before, after = fold(link.before), fold(link.after)
    is_by_copyright = _PATTERNS.copyright.search(f"{before} {after}")
    if credit := _PATTERNS.credit.search(before):
        return bool(is_by_copyright) and name not in "".join(_words(before[credit.start() :]))
    if is_by_copyright:
        return True
    return not (before[-1:].isalpha() or before.endswith((",", ":", "(", "《")) or after[:1].isalpha())


def _name(host: str) -> str:
    """An IP address is its own name."""
    return host if host[-1].isdigit() else registrable_domain(host).partition(".")[0]


def _as_key(name: str) -> str:
    return "".join(_words(name)) or name


def _segments(url: str) -> list[str]:
    path = _FILE_ENDING.sub("", "/" + url.split("/", 3)[3].partition("?")[0])
    return [_CAMEL.sub(" ", unquote(part)) for part in path.split("/") if part]


def _spelt_out(url: str) -> str:
    """Its path, or else its host, which may be such as privacy.example.com."""
    _, _, host, path = url.split("/", 3)
    return _CAMEL.sub(" ", unquote(path)) if path else host
