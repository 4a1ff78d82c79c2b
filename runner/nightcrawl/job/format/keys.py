"""Every key of a job. The reader and the JSON Schema are both made from this table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from nightcrawl.catalog import DEEPSEEK, DIRECT, SEARCH_PROVIDERS
from nightcrawl.job import limits
from nightcrawl.job.values import quantities
from nightcrawl.job.values.deadlines import parse_deadline, parse_timezone
from nightcrawl.job.values.patterns import parse_pattern
from nightcrawl.job.values.terms import parse_trusted
from nightcrawl.job.values.text import parse_encoding

JOB = "the job"


@dataclass(frozen=True, slots=True)
class Key:
    about: str
    parse: Callable[[str], Any] | None = None
    """For a key whose value needs nothing else from the job. The others have readers of their own."""
    schema: Mapping[str, Any] = field(default_factory=lambda: {"type": ["string", "number", "boolean"]})
    """Of one value. An editor's YAML reads 2024 and `no` as a number and a boolean, where a job reads text."""
    is_list: bool = False
    section: str | None = None
    """The keys that it holds, or that an item of it may hold."""
    is_prose: bool = False
    """Its text may well hold a #."""


def _whole(about: str, low: int, high: int) -> Key:
    return Key(about, quantities.whole(low, high), {"type": ["integer"], "minimum": low, "maximum": high})


def _number(about: str, low: float, high: float) -> Key:
    return Key(about, quantities.number(low, high), {"type": ["number"], "minimum": low, "maximum": high})


def _switch(about: str) -> Key:
    return Key(about, quantities.parse_switch, {"type": ["boolean"]})


def _one_of(about: str, *words: str) -> Key:
    return Key(about, quantities.one_of(*words), {"enum": list(words)})


def _section(about: str, name: str) -> Key:
    return Key(about, schema={}, section=name)


def _patterns(about: str) -> Key:
    return Key(about, parse_pattern, is_list=True, is_prose=True)


_DURATION = quantities.parse_duration
_PAGES = _whole("Readable pages wanted for each query. 0 searches only.", 0, 50)
RATE = _number("Calls a second to one domain.", 0.0001, 1_000_000)
_SEARCH = {
    "provider": _one_of("Who searches. library searches this run's own urls and crawl pages.", *SEARCH_PROVIDERS),
    "count": _whole("Most results for each query.", 1, 50),
    "sites": Key("Keep only results from these sites, as in example.com, example.com/docs or .gov.", is_list=True),
    "exclude_sites": Key("Drop results from these sites.", is_list=True),
    "phrases": Key("Exact phrases that a result must hold.", is_list=True, is_prose=True),
    "exclude": Key("Words or phrases that a result must not hold.", is_list=True, is_prose=True),
    "lang": Key("Two-letter language codes, such as en or zh.", is_list=True),
    "after": Key("A date such as 2026-01-31, or 7d for seven days before the run."),
    "before": Key("A date such as 2026-01-31, or 7d for seven days before the run."),
    "localization": Key("An IP address to search from."),
    "need_content": _switch("Use the page text that comes with the results, and fetch only what is missing."),
    "min_score": _number("Least relevance, on the provider's own scale.", 0, 3),
    "min_authority": _whole("Least authority. A result of unknown authority passes.", 0, 4),
}

KEYS: dict[str, dict[str, Key]] = {
    JOB: {
        "name": Key("Names the runs, as in vendors@3. The default is the file's name.", is_prose=True),
        "rows": Key("A CSV or XLSX file, or a list of rows. {vendor} names a column.", section="rows", is_prose=True),
        "queries": Key("What to search for.", is_list=True, section="a query", is_prose=True),
        "urls": Key("Pages to read without a search.", is_list=True),
        "crawl": Key("Start pages or sitemaps. A crawl is always read directly.", is_list=True, section="a crawl"),
        "search": _section("How to search. A query may set any of these keys for itself.", "search"),
        "fetch": _section("How to read pages.", "fetch"),
        "retry": _section("How to try again after a failure.", "retry"),
        "budget": _section("Caps that a run never passes.", "budget"),
        "answer": replace(
            _section("With this key, a model answers each query that has a question.", "answer"),
            schema={"type": ["boolean"]},
        ),
        "watch": _section("What counts as a change, and when to send a message.", "watch"),
        "min_coverage": Key("Exit 5 if a smaller share of queries got a page: 0.8 or 80%.", quantities.parse_share),
        "deadline": Key("When to stop: a duration (90m), a clock time (06:30) or a timestamp.", parse_deadline),
        "timezone": Key("Such as Asia/Shanghai. The default is the machine's.", parse_timezone),
        "reuse": Key("Take stored searches and pages this fresh, and do not pay again: 12h.", _DURATION),
        "outputs": Key("Files to write when the run ends.", is_list=True, section="an output", is_prose=True),
    },
    "search": _SEARCH,
    "fetch": {
        "pages": _PAGES,
        "provider": _one_of("Who reads pages. direct reads them from this machine, free.", DEEPSEEK, DIRECT),
        "pdfs": _one_of("Read each address that ends in .pdf directly.", DIRECT),
        "stand_ins": _whole("Most further results to try for each query, in place of unreadable ones.", 0, 50),
        "check_content": _switch("Tell login pages, error pages and empty pages from real content."),
        "trust": Key("Sites or address prefixes whose pages skip the content check.", parse_trusted, is_list=True),
        "reject": _patterns("Text or /regex/. A page that holds it is an error_page."),
        "domain_qps": RATE,
        "domains": Key(
            "Calls a second for single domains, as in {example.com: 0.5}.",
            schema={"type": ["object"], "additionalProperties": RATE.schema},
        ),
    },
    "retry": {
        "attempts": _whole("Calls for each query or URL, the first included.", 1, 10_000),
        "backoff": Key("The first wait. Each later one is about twice as long.", _DURATION),
        "max_wait": Key("Total wait for each query or URL.", _DURATION),
        "outage_wait": Key("How long every call to a service may fail before the run stops.", _DURATION),
    },
    "budget": {
        "cost": Key("In the account's currency: 5.00, or 50 CNY."),
        "calls": _whole("All calls, the free ones too.", 0, 2_000_000_000),
        "retries": _whole("Once these are spent, a failure is final.", 0, 2_000_000_000),
    },
    "answer": {
        "model": Key("The model's name at its server.", str),
        "instructions": Key("A sentence or two for the model, on every question.", str, is_prose=True),
        "only_changed": _switch("Keep the last answer, free, while its pages have not changed in substance."),
        "max_steps": _whole("Model calls for each question.", 1, 100),
        "max_tokens": _whole("For each model call, reasoning included.", 1, 1_000_000),
        "concurrency": _whole("Model calls at one time.", 1, 2_500),
        "page_chars": _whole("Most characters from one page in one message.", 1, 1_000_000),
    },
    "watch": {
        "notify": _one_of("With changes, a run that ends well and has no news sends nothing.", "always", "changes"),
        "ignore": _patterns("Text or /regex/. A change in a line that holds it is cosmetic."),
    },
    "rows": {
        "file": Key("A CSV, TSV or XLSX file. The path starts from the job file's folder.", is_prose=True),
        "key": Key("The column or columns that name a row from run to run.", is_list=True, is_prose=True),
        "encoding": Key("Of a CSV file that is not UTF-8, such as gb18030 or windows-1252.", parse_encoding),
        "sheet": Key("The workbook's tab, by name or number.", str, is_prose=True),
        "hidden_rows": _one_of("What to do with hidden and filtered rows.", "skip", "keep"),
        "total_rows": _one_of("What to do with rows that start with Total.", "skip", "keep"),
    },
    "a query": {
        "query": Key("What to search for. If it names a {column}, it runs once for each row.", is_prose=True),
        "id": Key("Names the query in the exports, and its columns in the sheet.", is_prose=True),
        "question": Key("What you want to know.", is_prose=True),
        "type": _one_of("The type of the answer's value.", "text", "number", "boolean", "date"),
        "choices": Key("The values that the answer may have, in place of a type.", is_list=True, is_prose=True),
        "pages": _PAGES,
        **_SEARCH,
    },
    "a crawl": {
        "url": Key("A start page or a sitemap."),
        "include": Key("Globs on the path, such as /guide/*. The default is the start's folder.", is_list=True),
        "exclude": Key("Globs on the path, such as */old/*.", is_list=True),
        "max_pages": _whole("Most pages to read.", 1, limits.QUERIES),
        "depth": _whole("Most links away from the start.", 0, 1_000_000),
    },
    "an output": {
        "path": Key(
            "Ends in .csv, .xlsx, .parquet, .jsonl, .html or .md. May hold {job}, {date} and {run}.", is_prose=True
        ),
        "table": _one_of("The table to write.", "results", "queries", "calls", "claims", "sheet"),
        "raw": _switch("Write text exactly as it is, without making it safe for a spreadsheet."),
    },
}
