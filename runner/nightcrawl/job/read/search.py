"""A query's search keys, and the search that they come to."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from typing import Any, Self, TypeAlias

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.job import limits
from nightcrawl.job.search import Search, Unsupported, common_sites, covers
from nightcrawl.job.values.operators import check_operators, split_operators
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.terms import SINGLE_TERMS, TERMS
from nightcrawl.job.yaml.sections import Section, parsed

SearchCheck: TypeAlias = Callable[[Search], None]
"""Raises `Unsupported` for a search that its provider cannot make."""

# These stand for a row's cell, to learn before any row is read whether the provider takes the key at all.
_SAMPLES = {
    "sites": "a.b",
    "exclude_sites": "c.d",
    "phrases": "x",
    "exclude": "y",
    "lang": "en",
    "after": "2000-01-01",
    "before": "2999-01-01",
    "localization": "192.0.2.1",
}


@dataclass(frozen=True, slots=True)
class SearchKeys:
    """The job's `search` keys, with a query's own laid over them."""

    pages: int
    provider: str = DEEPSEEK
    count: int = 10
    need_content: bool = False
    min_score: float = 0.0
    min_authority: int = 0
    terms: Mapping[str, tuple[str | Template, ...]] = field(default_factory=dict)
    """By key. Typed values are parsed already; those that name a column are parsed for each row."""

    def overridden_by(self, section: Section, settings: Mapping[str, Any]) -> Self:
        terms = {key: tuple(_read_terms(section, key)) if key in section else self.terms.get(key) for key in TERMS}
        return replace(self, terms={key: kept for key, kept in terms.items() if kept}, **settings)

    @property
    def templates(self) -> list[Template]:
        return [term for terms in self.terms.values() for term in terms if isinstance(term, Template)]

    @property
    def site_columns(self) -> list[str]:
        sites = self.terms.get("sites", ()) + self.terms.get("exclude_sites", ())
        return [key for site in sites if isinstance(site, Template) for key in site.keys]

    def resolve(
        self, started: datetime, cells: Mapping[str, str] | None = None, links: Mapping[str, str] | None = None
    ) -> "partial[Search]":
        """A search that lacks only its words and question. Without a row, samples stand for the cells."""
        linked = {**cells, **links} if cells and links else cells
        values = {
            key: tuple(dict.fromkeys(self._values(key, linked if "sites" in key else cells))) for key in self.terms
        }
        return partial(
            Search,
            provider=self.provider,
            count=self.count,
            sites=values.get("sites", ()),
            exclude_sites=values.get("exclude_sites", ()),
            phrases=values.get("phrases", ()),
            exclude=values.get("exclude", ()),
            languages=values.get("lang", ()),
            after=_day(values.get("after"), started),
            before=_day(values.get("before"), started),
            localization=next(iter(values.get("localization", ())), None),
            need_content=self.need_content,
            min_score=self.min_score,
            min_authority=self.min_authority,
        )

    def _values(self, key: str, cells: Mapping[str, str] | None) -> Iterator[str]:
        for term in self.terms[key]:
            if isinstance(term, str):
                yield term
            else:
                yield from [_SAMPLES[key]] if cells is None else TERMS[key](term.fill(cells))


def check_search(search: Search, check: SearchCheck | None, *, has_samples: bool = False) -> None:
    """Raise a ValueError that says why the search could find nothing, or cannot be made."""
    if len(search.words) > limits.QUERY_CHARS:
        cause = f"the query has {len(search.words):,} characters, over the limit of {limits.QUERY_CHARS:,}"
        raise ValueError(f"{cause}. Shorten it.")
    check_operators(search.words)
    if not has_samples:
        _check_can_find(search)
    if check:
        check(search)


def _check_can_find(search: Search) -> None:
    whole = search.without_typed_operators()
    if whole.after and whole.before and whole.after > whole.before:
        cause = f"no page is from after {whole.after} and before {whole.before}"
        raise Unsupported("after", f"{cause}. Swap the two dates.")
    if whole.exclude_sites and whole.sites and _rules_out_all(whole.exclude_sites, whole.sites):
        cause = f"exclude_sites rules out all of sites ({', '.join(whole.sites)})"
        raise Unsupported("exclude_sites", f"{cause}. Change one of the two.")
    if search.sites and whole is not search:
        typed = tuple(split_operators(search.words)[1].get("site", ()))
        if typed and not common_sites(typed, search.sites):
            cause = f"the query has site:{typed[0]}, which is not among its sites ({', '.join(search.sites)})"
            raise Unsupported("query", f"{cause}. Remove one of the two, or give this query `sites: []`.")


@lru_cache(maxsize=16)  # a job's queries mostly share their lists, which may be long
def _rules_out_all(excluded: tuple[str, ...], sites: tuple[str, ...]) -> bool:
    return all(any(covers(other, f"//{site}") for other in excluded) for site in sites)


def _read_terms(section: Section, key: str) -> Iterator[str | Template]:
    for text in filter(None, [section.text(key)]) if key in SINGLE_TERMS else section.texts(key):
        if not (template := parsed(text, key, partial(Template.parse, line=text.line), section.faults)):
            continue
        if template.keys:
            yield template
        else:
            yield from parsed(text._replace(value=template.fill({})), key, TERMS[key], section.faults) or []


def _day(terms: tuple[str, ...] | None, started: datetime) -> date | None:
    if not terms:
        return None
    (term,) = terms
    return (started - timedelta(seconds=int(term[:-1]))).date() if term.endswith("s") else date.fromisoformat(term)
