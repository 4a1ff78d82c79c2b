"""The queries, crawls and URLs of a job before expansion, and how each row fills them in."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import Self, TypeAlias

from nightcrawl.catalog import LIBRARY
from nightcrawl.job.crawl import Crawl
from nightcrawl.job.faults import masked, shown
from nightcrawl.job.format.keys import QueryKeys
from nightcrawl.job.query import Query
from nightcrawl.job.read.search import SearchCheck, check_possible, partial_search
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.values.addresses import fill_url, usable_url
from nightcrawl.job.values.packed import PackedList
from nightcrawl.job.values.search import parse_site
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.text.passwords import hide_logins

_HOST_PLACE = re.compile(r"(?i)(?:https?://(?:www\.)?)?\0(?:[/?#\0]|$)")
_BEFORE_A_HOST = re.compile(r"://[^/\s]*$")
_SITE_OPERATOR = re.compile(r"(?:^|\s)-?site:$")
# Excel's and Google's errors, as in #N/A or #DIV/0!, and LibreOffice's.
_ERROR = re.compile(r"#N/A|#NAME\?|#(?:DIV/0|REF|VALUE|NULL|NUM|SPILL|CALC|FIELD|ERROR)!|Err:5[0-9]{2}")


# Not frozen, which would triple the cost of making one for each of a million rows.
@dataclass(slots=True)
class _Row:
    number: int | None
    cells: tuple[str, ...]
    """As they are stored, without passwords."""
    values: Mapping[str, str]
    """The cells that templates name, by column key, as a URL needs them. An empty one shows as its placeholder."""
    flaws: Mapping[str, str]
    """Why a column's cell cannot be used."""
    links: Mapping[str, str] | None
    """What takes the place of a cell that is used as an address."""
    sheet: str
    line: int

    def check(self, keys: Sequence[str]) -> None:
        if self.flaws and (flaw := next((self.flaws[key] for key in keys if key in self.flaws), None)):
            raise ValueError(flaw)

    def blame(self, error: ValueError) -> str:
        return masked(f"{self.sheet} line {self.line}: {error}" if self.sheet else f"row {self.number}: {error}")


_NO_ROW = _Row(None, (), {}, {}, None, "", 0)
_Filler: TypeAlias = Callable[[_Row], Query]


@dataclass(frozen=True, slots=True)
class QueryTemplate:
    label: str
    text: Template
    keys: QueryKeys

    @property
    def templates(self) -> list[Template]:
        """Those of its parts that name a column."""
        return [part for part in (self.text, self.keys.question, *self.keys.templates()) if part and part.keys]

    @property
    def site_columns(self) -> list[str]:
        """The columns that the query's own text puts after site:."""
        before = zip(self.text.keys, self.text.literals, strict=False)
        return [key for key, literal in before if _SITE_OPERATOR.search(literal)]

    def filler(self, started: datetime, check: SearchCheck | None) -> _Filler:
        columns, sites = [key for template in self.templates for key in template.keys], self.site_columns
        fixed, value_type = None if self.keys.templates() else partial_search(self.keys, started), self.keys.value_type

        def fill(row: _Row) -> Query:
            query = Query(self.label, row.number, row.cells, pages=self.keys.pages, value_type=value_type)
            query.text = masked(self.text.fill(row.values))
            query.question = self.keys.question_for(row.values)
            try:
                row.check(columns)
                if sites:
                    cells = {**row.values, **(row.links or {})}
                    text = self.text.fill({**row.values, **{key: parse_site(cells[key]) for key in sites}})
                    query.text = masked(text)
                search_for = fixed or partial_search(self.keys, started, row.values, row.links)
                search = search_for(query.text, question=query.question)
                check_possible(search, check)
                query.search, query.filter = search, search.filter
            except ValueError as error:
                query.invalid = row.blame(error)
            return query

        return fill


@dataclass(frozen=True, slots=True)
class UrlTemplate:
    """A URL, or the start of a crawl."""

    label: str
    text: Template
    crawl: Crawl | None = None

    @property
    def templates(self) -> list[Template]:
        globs = self.crawl.templates() if self.crawl else []
        return [part for part in (self.text, *globs) if part.keys]

    @property
    def address_column(self) -> str:
        """The column that gives the whole address or the whole host, if one does."""
        text = self.text
        is_host = text.keys and _HOST_PLACE.match("\0".join(text.literals))
        return text.keys[0] if is_host else ""

    def fill(self, row: _Row) -> Query:
        try:
            if row.flaws:
                row.check([key for template in self.templates for key in template.keys])
            values = row.values
            if row.links and (key := self.address_column) in row.links:
                values = {**values, key: row.links[key]}
            query = Query(self.label, row.number, row.cells, usable_url(fill_url(self.text, values)))
            if self.crawl:
                query.crawl = Crawl(**self.crawl.filled(row.values))
        except ValueError as error:
            url = masked(self.text.fill(row.values), is_address=True)
            crawl = Crawl() if self.crawl else None
            return Query(self.label, row.number, row.cells, url, crawl=crawl, invalid=row.blame(error))
        return query


@dataclass(slots=True)
class Work:
    """What a job asks for. Queries and URLs that name no column can number a million, so they are kept packed."""

    check: SearchCheck | None
    queries: PackedList[tuple[str, str, QueryKeys]] = field(default_factory=PackedList)
    """Label, text and keys."""
    urls: PackedList[tuple[str, str]] = field(default_factory=PackedList)
    """Label and URL."""
    crawls: list[UrlTemplate] = field(default_factory=list)
    query_templates: list[QueryTemplate] = field(default_factory=list)
    crawl_templates: list[UrlTemplate] = field(default_factory=list)
    url_templates: list[UrlTemplate] = field(default_factory=list)

    @property
    def templates(self) -> list[QueryTemplate | UrlTemplate]:
        """All that is made once for every row."""
        return [*self.query_templates, *self.crawl_templates, *self.url_templates]

    @property
    def uses(self) -> list[Template]:
        """Every piece of text that names a column."""
        return [part for template in self.templates for part in template.templates]

    @property
    def columns(self) -> set[str]:
        """The keys of those that the job names."""
        return {key for template in self.uses for key in template.keys}

    @property
    def has_pages_of_rows(self) -> bool:
        return bool(self.crawl_templates or self.url_templates)

    @property
    def address_columns(self) -> set[str]:
        """The columns whose cells are used as addresses or sites."""
        columns = {url.address_column for url in self.crawl_templates + self.url_templates}
        for query in self.query_templates:
            columns.update(query.site_columns, *(site.keys for site in query.keys.templates(of_sites=True)))
        return columns

    @property
    def login_columns(self) -> set[str]:
        """Those in which a cell such as ann:secret@a.example is an address with a password."""
        columns = self.address_columns
        for text in self.uses:
            places = zip(text.literals, text.keys, strict=False)
            columns.update(key for before, key in places if _BEFORE_A_HOST.search(before))
        for url in self.crawl_templates + self.url_templates:
            if url.text.keys and not re.search("[/?]", url.text.literals[0]):
                columns.add(url.text.keys[0])
        return columns

    def as_texts(self) -> Iterator[str]:
        """All that it asks for."""
        yield f"{len(self.queries)} {len(self.query_templates)} {self.urls.digest()}"
        queries = ((query.label, query.text.source, query.keys) for query in self.query_templates)
        addresses = self.crawls + self.crawl_templates + self.url_templates
        last, described = None, ""
        for label, text, keys in chain(self.queries, queries, ((a.label, a.text.source, a.crawl) for a in addresses)):
            if keys is not last:
                last, described = keys, repr(keys and vars(keys))
            yield f"{label}\0{text}\0{described}"

    def trial(self, count: int, rows: int) -> tuple[Self, int]:
        """The work for `count` queries, or for as many addresses if there are none, and how many rows it takes.

        Whole rows come first, unless they have no queries and the job has. What names no column makes up any shortfall.
        """
        before_rows = 0 if self.query_templates else min(count, len(self.queries))
        per_row = len(self.query_templates or self.templates) or 1
        rows = min(rows, max(1, ceil((count - before_rows) / per_row)))
        left = max(before_rows, count - rows * per_row)
        queries = self.queries.first(left)
        left -= len(queries)
        tried = chain((keys for _, _, keys in queries), (template.keys for template in self.query_templates if rows))
        if any(keys.provider == LIBRARY for keys in tried):
            return replace(self, queries=queries), rows
        crawls = self.crawls[:left]
        return replace(self, queries=queries, crawls=crawls, urls=self.urls.first(left - len(crawls))), rows

    def size(self, rows: int) -> int:
        return len(self.queries) + len(self.crawls) + len(self.urls) + rows * len(self.templates)

    def expand(self, sheet: Sheet, started: datetime, skip: int) -> Iterator[Query]:
        def per_row(fillers: Sequence[_Filler]) -> tuple[int, Callable[[int], Iterator[Query]]]:
            return len(sheet) * len(fillers), partial(self._for_each_row, sheet, fillers)

        parts: list[tuple[int, Callable[[int], Iterator[Query]]]] = [
            (len(self.queries), partial(self._typed_queries, started)),
            per_row([template.filler(started, self.check) for template in self.query_templates]),
            (len(self.crawls), lambda start: (crawl.fill(_NO_ROW) for crawl in self.crawls[start:])),
            per_row([template.fill for template in self.crawl_templates]),
            (len(self.urls), lambda start: (Query(label, None, (), url) for label, url in self.urls.from_place(start))),
            per_row([template.fill for template in self.url_templates]),
        ]
        for size, queries_from in parts:
            if skip < size:
                yield from queries_from(skip)
            skip = max(0, skip - size)

    def urls_of_rows(self, sheet: Sheet) -> Iterator[Query]:
        return (url.fill(row) for row in self._rows(sheet, 0) for url in self.url_templates)

    def _typed_queries(self, started: datetime, start: int) -> Iterator[Query]:
        last = None
        for label, text, keys in self.queries.from_place(start):
            if keys is not last:
                last, search_for = keys, partial_search(keys, started)
                question, value_type = keys.question_for({}), keys.value_type
            search = search_for(text, question=question)
            yield Query(label, None, (), None, text, question, search, search.filter, keys.pages, value_type)

    def _for_each_row(self, sheet: Sheet, fillers: Sequence[_Filler], start: int) -> Iterator[Query]:
        first_row, first_filler = divmod(start, len(fillers))
        return islice((fill(row) for row in self._rows(sheet, first_row) for fill in fillers), first_filler, None)

    def _rows(self, sheet: Sheet, start: int) -> Iterator[_Row]:
        wanted, logins, keys = self.columns, self.login_columns, list(map(column_key, sheet.columns))
        places = {key: place for place, key in enumerate(keys) if key in wanted}
        are_addresses, file = [key in logins for key in keys], Path(sheet.name).name
        for number, (line, cells, surplus) in enumerate(sheet.from_row(start), start + 1):
            stored, whole = cells, "".join(cells)
            if "@" in whole or "=" in whole:
                stored = tuple(map(masked, cells, are_addresses))
            values, flaws = {}, {}
            for key, place in places.items():
                value = values[key] = one_line(hide_logins(cells[place], is_address=are_addresses[place]))
                if surplus:
                    cause = f"the row has more cells than the header, ending in {shown(surplus[-1])}"
                    flaws[key] = f"{cause}. Put quotes around a cell that holds the delimiter."
                elif not value or (value[0] in "#E" and _ERROR.fullmatch(value)):
                    column = sheet.columns[place]
                    state = f"holds the error {value}" if value else "is empty"
                    flaws[key] = f"the cell under {shown(column)} {state}. Fill it in, or remove the row."
                    values[key] = value or f"{{{column}}}"
            if links := sheet.links.get(line):
                links = {key: hide_logins(link) for key, link in links.items()}
            yield _Row(number, stored, values, flaws, links, file, line)
