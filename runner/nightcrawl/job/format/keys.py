"""The keys that say what a job asks for. Those of a crawl are in `crawl`, and those of how it runs are in `rules`."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from nightcrawl.catalog import DEEPSEEK, SEARCH_PROVIDERS
from nightcrawl.job import limits
from nightcrawl.job.crawl import Crawl, entries
from nightcrawl.job.faults import Faults, masked, shown
from nightcrawl.job.format.section import Key, Section, TemplateKey, holds, main_key, number, one_of, switch, whole
from nightcrawl.job.query import ValueKind, ValueType
from nightcrawl.job.rules import PAGES, Output, RunKeys
from nightcrawl.job.values import search
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key, one_line, parse_encoding
from nightcrawl.job.yaml.nodes import KeyValue, Scalar, as_list, as_text

JOB = "the job"

_LONGEST_ID = 100
_LONGEST_HEADER = 255  # in a table of Excel's
_NOT_TYPED = KeyValue("", 1, None, Faults(""))
_TYPES = [kind.value for kind in ValueKind if kind != ValueKind.CHOICE]
_DAY = "A date such as 2026-01-31, or 7d for seven days before the run."
_Values = tuple[str | Template, ...]


def _sites(about: str, sample: str) -> Key:
    return TemplateKey(about, search.parse_sites, sample=sample, is_list=True, is_site=True)


def _phrases(about: str, parse: search.Parser) -> Key:
    return TemplateKey(about, parse, sample="x", is_list=True, is_prose=True)


def _unread(about: str, section: type[Section] | None, *, is_list: bool = True, is_prose: bool = False) -> Key:
    """It may hold a million items, or needs the rest of the job, so it has its own module in `read`."""
    return Key(about, is_list=is_list, is_prose=is_prose, section=section, reader=lambda entry: entry)


def _parse_id(text: str) -> str:
    if len(text) > _LONGEST_ID or "{" in text:
        raise ValueError(f"{shown(text)} cannot label a query. Use up to {_LONGEST_ID} characters, with no column.")
    return one_line(text)


def _parse_column(text: str) -> str:
    if re.fullmatch("{.*}", text):
        raise ValueError(f"{shown(text)} is to be filled, not read. Write its header without the braces.")
    if len(text) > _LONGEST_HEADER:
        raise ValueError(f"{shown(text)} is too long for a header. Use up to {_LONGEST_HEADER} characters.")
    return one_line(text)


def _read_question(entry: KeyValue) -> Template | None:
    text = entry.text()
    return entry.parsed(text, lambda typed: Template.parse(one_line(typed), text.line)) if text else None


def _read_choices(entry: KeyValue) -> tuple[str, ...]:
    faults, items = entry.faults, list(as_list(entry.node))
    if len(items) > limits.LIST_ITEMS:
        faults.add(entry.line, f"choices has {len(items):,} items. Give up to {limits.LIST_ITEMS:,}.")
    elif isinstance(only := entry.node, Scalar) and re.search("[,，、]", only.value):
        faults.add(entry.line, f"choices: {shown(only.value)} is one choice. Write a list, as in [Irish, Swiss].")
    choices: dict[str, str] = {}
    for text in filter(None, (as_text(item, "choices", faults) for item in items)):
        if not text.value:
            faults.add(text.line, "choices has an empty item. Fill it in, or remove it.")
        elif column_key(text.value) in choices:
            faults.add(text.line, f"choices has {shown(text.value)} twice, since case does not count. Remove one.")
        choices.setdefault(column_key(text.value), one_line(text.value))
    return tuple(choices.values())


class SearchKeys(Section, title="search"):
    provider: Annotated[
        str, one_of("Who searches. library searches this run's own urls and crawl pages.", *SEARCH_PROVIDERS)
    ] = DEEPSEEK
    count: Annotated[int, whole("Most results for each query.", 1, 50)] = 10
    sites: Annotated[
        _Values, _sites("Keep only results from these sites, as in example.com, example.com/docs or .gov.", "a.b")
    ] = ()
    exclude_sites: Annotated[_Values, _sites("Drop results from these sites.", "c.d")] = ()
    phrases: Annotated[_Values, _phrases("Exact phrases that a result must hold.", search.parse_phrase)] = ()
    exclude: Annotated[_Values, _phrases("Words or phrases that a result must not hold.", search.parse_exclusion)] = ()
    lang: Annotated[
        _Values,
        TemplateKey("Two-letter language codes, such as en or zh.", search.parse_languages, sample="en", is_list=True),
    ] = ()
    after: Annotated[_Values, TemplateKey(_DAY, search.parse_day, sample="2000-01-01")] = ()
    before: Annotated[_Values, TemplateKey(_DAY, search.parse_day, sample="2999-01-01")] = ()
    localization: Annotated[
        _Values, TemplateKey("An IP address to search from.", search.parse_ip, sample="192.0.2.1")
    ] = ()
    need_content: Annotated[
        bool, switch("Use the page text that comes with the results, and fetch only what is missing.")
    ] = False
    min_score: Annotated[float, number("Least relevance, on the provider's own scale.", 0, 3)] = 0.0
    min_authority: Annotated[int, whole("Least authority. A result of unknown authority passes.", 0, 4)] = 0


class QueryKeys(SearchKeys, title="a query"):
    """The job's `search` and `fetch.pages`, with a query's own keys laid over them."""

    main = main_key("query", "What to search for. If it names a {column}, it runs once for each row.")
    if_missing = (
        "this query has nothing to search for. "
        "Add `query:` to it, with a dash before its first key only. If it is text, put it in quotes."
    )

    id: Annotated[
        str | None, Key("Names the query in the exports, and its columns in the sheet.", _parse_id, is_prose=True)
    ] = None
    question: Annotated[Template | None, Key("What you want to know.", is_prose=True, reader=_read_question)] = None
    type: Annotated[str | None, one_of("The type of the answer's value.", *_TYPES)] = None
    choices: Annotated[
        tuple[str, ...],
        Key(
            "The values that the answer may have, in place of a type.",
            is_list=True,
            is_prose=True,
            reader=_read_choices,
        ),
    ] = ()
    from_: Annotated[tuple[str, ...], entries("Entries of a crawl's find. Only those pages can answer.")] = ()
    column: Annotated[
        str | None, Key("The header of the column that it fills in your own workbook.", _parse_column, is_prose=True)
    ] = None
    pages: Annotated[int, PAGES]

    @property
    def value_type(self) -> ValueType | None:
        """None for plain text."""
        kind = ValueKind.CHOICE if self.choices else ValueKind(self.type or ValueKind.TEXT)
        return None if kind == ValueKind.TEXT else ValueType(kind, self.choices)

    def question_for(self, cells: Mapping[str, str]) -> str | None:
        return masked(self.question.fill(cells)) if self.question else None


class RowsKeys(Section, title="rows"):
    main = main_key("file", "A CSV, TSV or XLSX file. The path starts from the job file's folder.")
    if_missing = "rows names no file. Add one, as in rows: {file: vendors.csv}."

    key: Annotated[
        tuple[Scalar, ...],
        Key("The columns that name a row from run to run.", is_list=True, is_prose=True, reader=KeyValue.texts),
    ] = ()
    encoding: Annotated[
        str, Key("Of a CSV file that is not UTF-8, such as gb18030 or windows-1252.", parse_encoding)
    ] = "utf-8"
    sheet: Annotated[str | None, Key("The workbook's tab, by name or number.", is_prose=True)] = None
    hidden_rows: Annotated[str | None, one_of("What to do with hidden and filtered rows.", "skip", "keep")] = None
    total_rows: Annotated[str | None, one_of("What to do with rows that start with Total.", "skip", "keep")] = None


class _WorkKeys(Section):
    name: Annotated[
        Scalar | None,
        Key("Names the runs, as in vendors@3. The default is the file's name.", is_prose=True, reader=KeyValue.text),
    ] = None
    rows: Annotated[
        KeyValue,
        _unread(
            "A CSV or XLSX file, or a list of rows. {vendor} names a column.", RowsKeys, is_list=False, is_prose=True
        ),
    ] = _NOT_TYPED
    queries: Annotated[KeyValue, _unread("What to search for.", QueryKeys, is_prose=True)] = _NOT_TYPED
    urls: Annotated[KeyValue, _unread("Pages to read without a search.", None)] = _NOT_TYPED
    crawl: Annotated[KeyValue, _unread("Start pages or sitemaps. A crawl is always read directly.", Crawl)] = _NOT_TYPED
    outputs: Annotated[KeyValue, _unread("Files to write when the run ends.", Output, is_prose=True)] = _NOT_TYPED
    search: Annotated[SearchKeys, holds("How to search. A query may set any of these keys for itself.", SearchKeys)] = (
        Field(default_factory=SearchKeys)
    )


class JobKeys(RunKeys, _WorkKeys, title=JOB):
    """The whole file. The keys of its last base come first in messages and in the schema."""


SECTIONS: list[type[Section]] = [JobKeys, *(key.section for key in JobKeys.job_keys().values() if key.section)]
KEYS = {section.title(): section.job_keys() for section in SECTIONS}
