"""The queries and URLs of a job before expansion, and how each row fills them in."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeAlias

from nightcrawl.job.faults import shown
from nightcrawl.job.packed import PackedList
from nightcrawl.job.query import Filter, Query
from nightcrawl.job.read.search import ResolvedSearch, Search
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.values.addresses import fill_url, usable_url
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.terms import parse_site
from nightcrawl.job.values.text import column_key, one_line

_NO_FILTER = Filter()
_SITE_OPERATOR = re.compile(r"(?:^|\s)-?site:$")
# Excel's and Google's errors, as in #N/A or #DIV/0!, and LibreOffice's.
_ERROR = re.compile(r"#N/A|#NAME\?|#(?:DIV/0|REF|VALUE|NULL|NUM|SPILL|CALC|FIELD|ERROR)!|Err:5[0-9]{2}")


# Not frozen, which would triple the cost of making one for each of a million rows.
@dataclass(slots=True)
class _Row:
    number: int
    cells: tuple[str, ...]
    values: Mapping[str, str]
    """The cells that templates name, by column key. An empty one shows as its placeholder."""
    flaws: Mapping[str, str]
    """Why a column's cell cannot be used."""
    sheet: str
    line: int

    def check(self, keys: Sequence[str]) -> None:
        if self.flaws and (flaw := next((self.flaws[key] for key in keys if key in self.flaws), None)):
            raise ValueError(flaw)

    def blame(self, error: ValueError) -> str:
        return f"{self.sheet} line {self.line}: {error}"


_Filler: TypeAlias = Callable[[_Row], Query]


@dataclass(frozen=True, slots=True)
class QueryTemplate:
    label: str
    text: Template
    question: Template | None
    search: Search

    @property
    def templates(self) -> list[Template]:
        """Those of its parts that name a column."""
        return [part for part in (self.text, self.question, *self.search.templates) if part and part.keys]

    def filler(self, started: datetime) -> _Filler:
        keys = [key for template in self.templates for key in template.keys]
        fixed = None if self.search.templates else self.search.resolve(started)
        before = zip(self.text.keys, self.text.literals, strict=False)
        site_keys = [key for key, literal in before if _SITE_OPERATOR.search(literal)]
        label, pages = self.label, self.search.pages

        def fill(row: _Row) -> Query:
            text = self.text.fill(row.values)
            question = self.question.fill(row.values) if self.question else None
            try:
                row.check(keys)
                if site_keys:
                    text = self.text.fill({**row.values, **{key: parse_site(row.values[key]) for key in site_keys}})
                if (search := fixed) is None:
                    search = self.search.resolve(started, row.values)
                    search.check_is_satisfiable()
                request = search.request(text, question)
            except ValueError as error:
                return Query(
                    label, row.number, row.cells, text, question, None, None, _NO_FILTER, pages, row.blame(error)
                )
            return Query(label, row.number, row.cells, text, question, None, request, search.filter, pages, None)

        return fill


@dataclass(frozen=True, slots=True)
class UrlTemplate:
    label: str
    text: Template

    def fill(self, row: _Row) -> Query:
        invalid = None
        url = fill_url(self.text, row.values)
        try:
            row.check(self.text.keys)
            url = usable_url(url)
        except ValueError as error:
            invalid = row.blame(error)
            url = self.text.fill(row.values)
        return Query(self.label, row.number, row.cells, None, None, url, None, _NO_FILTER, 1, invalid)


@dataclass(slots=True)
class Work:
    """What a job asks for. Queries and URLs that name no column can number a million, so they are kept packed."""

    queries: PackedList[tuple[str, str, str | None, Search]] = field(default_factory=PackedList)
    """Label, text, question and search keys."""
    urls: PackedList[tuple[str, str]] = field(default_factory=PackedList)
    """Label and URL."""
    query_templates: list[QueryTemplate] = field(default_factory=list)
    url_templates: list[UrlTemplate] = field(default_factory=list)
    has_questions: bool = False

    @property
    def uses(self) -> list[Template]:
        """Every piece of text that names a column."""
        in_queries = [template for query in self.query_templates for template in query.templates]
        return in_queries + [url.text for url in self.url_templates]

    def expand(self, sheet: Sheet, started: datetime) -> Iterator[Query]:
        resolved: ResolvedSearch | None = None
        for label, text, question, search in self.queries:
            if resolved is None or resolved.search is not search:
                resolved = search.resolve(started)
            request = resolved.request(text, question)
            yield Query(label, None, (), text, question, None, request, resolved.filter, search.pages, None)
        yield from self._for_each_row(sheet, [template.filler(started) for template in self.query_templates])
        for label, url in self.urls:
            yield Query(label, None, (), None, None, url, None, _NO_FILTER, 1, None)
        yield from self._for_each_row(sheet, [template.fill for template in self.url_templates])

    def _for_each_row(self, sheet: Sheet, fillers: Sequence[_Filler]) -> Iterator[Query]:
        if not fillers:
            return
        wanted = {key for template in self.uses for key in template.keys}
        places = {column_key(name): place for place, name in enumerate(sheet.columns) if column_key(name) in wanted}
        file = Path(sheet.name).name
        for number, (line, cells, surplus) in enumerate(sheet, 1):
            values, flaws = {}, {}
            for key, place in places.items():
                value = values[key] = one_line(cells[place])
                if surplus:
                    cause = f"the row has more cells than the header, ending in {shown(surplus[-1])}"
                    flaws[key] = f"{cause}. Put quotes round a cell that holds the delimiter."
                elif not value or _ERROR.fullmatch(value):
                    column = sheet.columns[place]
                    state = f"holds the error {value}" if value else "is empty"
                    flaws[key] = f"the cell under {shown(column)} {state}. Fill it in, or remove the row."
                    values[key] = value or f"{{{column}}}"
            row = _Row(number, cells, values, flaws, file, line)
            for fill in fillers:
                yield fill(row)
