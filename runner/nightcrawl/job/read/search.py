"""A query's search keys, and the request and filter that they come to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Self

from nightcrawl.job import limits
from nightcrawl.job.faults import shown
from nightcrawl.job.query import Filter, Request
from nightcrawl.job.read.rules import parse_pages
from nightcrawl.job.values.operators import check_operators
from nightcrawl.job.values.quantities import number, parse_switch, whole
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.terms import SINGLE_TERMS, TERMS
from nightcrawl.job.yaml.sections import Section, parsed

_SETTINGS = {
    "count": whole(1, 50),
    "need_content": parse_switch,
    "min_score": number(0, 3),
    "min_authority": whole(0, 4),
    "pages": parse_pages,
}


@dataclass(frozen=True, slots=True)
class Search:
    """The job's `search` keys, with a query's own laid over them."""

    pages: int
    count: int = 10
    need_content: bool = False
    min_score: float = 0.0
    min_authority: int = 0
    terms: Mapping[str, tuple[str | Template, ...]] = field(default_factory=dict)
    """By key. Typed values are parsed already; those that name a column are parsed for each row."""

    def overridden_by(self, section: Section) -> Self:
        terms = {key: tuple(_read_terms(section, key)) if key in section else self.terms.get(key) for key in TERMS}
        return replace(self, terms={key: kept for key, kept in terms.items() if kept}, **section.values(_SETTINGS))

    @property
    def templates(self) -> list[Template]:
        return [term for terms in self.terms.values() for term in terms if isinstance(term, Template)]

    def resolve(self, started: datetime, cells: Mapping[str, str] | None = None) -> "ResolvedSearch":
        """Fill in the dates and the row. Without a row, terms that name a column are left out."""
        values = {key: list(dict.fromkeys(self._values(key, cells))) for key in self.terms}
        sites, excluded = values.get("sites", []), values.get("exclude_sites", [])
        days = {key: _day(values[key][0], started) for key in ("after", "before") if values.get(key)}
        operators = [
            " OR ".join(f"site:{site}" for site in sites),
            *(f"-site:{site}" for site in excluded),
            *(f'"{phrase}"' for phrase in values.get("phrases", [])),
            *(f'-"{words}"' if re.search(r"[\s:()]|^-", words) else f"-{words}" for words in values.get("exclude", [])),
            f"lang:{','.join(values['lang'])}" if values.get("lang") else "",
            *(f"{key}:{day}" for key, day in days.items()),
        ]
        return ResolvedSearch(
            self,
            "".join(f" {operator}" for operator in operators if operator),
            next(iter(values.get("localization", [])), None),
            Filter(tuple(sites), tuple(excluded), self.min_score, self.min_authority),
            days,
        )

    def _values(self, key: str, cells: Mapping[str, str] | None) -> Iterator[str]:
        for term in self.terms[key]:
            if isinstance(term, str):
                yield term
            elif cells is not None:
                yield from TERMS[key](term.fill(cells))


@dataclass(frozen=True, slots=True)
class ResolvedSearch:
    search: Search
    operators: str
    """Empty, or starting with a space."""
    localization: str | None
    filter: Filter
    days: Mapping[str, str]

    def check_is_satisfiable(self) -> None:
        days, kept = self.days, self.filter
        if len(days) == 2 and days["after"] > days["before"]:
            raise ValueError(f"no page is from after {days['after']} and before {days['before']}. Swap the two dates.")
        if kept.exclude_sites and kept.sites and not any(kept.passes(f"//{site}", None, None) for site in kept.sites):
            raise ValueError(f"exclude_sites rules out all of sites ({', '.join(kept.sites)}). Change one of the two.")

    def request(self, text: str, question: str | None) -> Request:
        """What to send, or a ValueError that says why the service could not use it."""
        self.check_length(text)
        check_operators(text)
        fitting = question if question and len(question) <= limits.QUERY_CHARS else None
        return Request(text + self.operators, self.search.count, fitting, self.localization, self.search.need_content)

    def check_length(self, text: str) -> None:
        if (length := len(text) + len(self.operators)) > limits.QUERY_CHARS:
            added = f" with its operators, {shown(self.operators)}" if self.operators else ""
            mend = "Shorten it, or use fewer operators." if self.operators else "Shorten it."
            raise ValueError(
                f"the query has {length} characters{added}, over the limit of {limits.QUERY_CHARS}. {mend}"
            )


def _read_terms(section: Section, key: str) -> Iterator[str | Template]:
    for text in filter(None, [section.text(key)]) if key in SINGLE_TERMS else section.texts(key):
        try:
            template = Template.parse(text.value, text.line)
        except ValueError as error:
            section.faults.add(text.line, f"{key}: {error}")
            continue
        if template.keys:
            yield template
        else:
            yield from parsed(text._replace(value=template.fill({})), key, TERMS[key], section.faults) or []


def _day(term: str, started: datetime) -> str:
    return (started - timedelta(seconds=int(term[:-1]))).date().isoformat() if term.endswith("s") else term
