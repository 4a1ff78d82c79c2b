"""How a job runs. A run stores its rules as JSON, so that it can be resumed without the job file.

Durations are seconds.
"""

import re
from datetime import date, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from nightcrawl.catalog import DEEPSEEK, DEFAULT_MODEL, DIRECT
from nightcrawl.job.faults import shown
from nightcrawl.job.format.section import Key, Section, holds, main_key, number, one_of, switch, whole
from nightcrawl.job.search import covers
from nightcrawl.job.values.deadlines import parse_deadline, parse_timezone
from nightcrawl.job.values.patterns import matcher, parse_pattern
from nightcrawl.job.values.quantities import parse_cost, parse_duration, parse_share
from nightcrawl.job.values.search import parse_site, parse_trusted
from nightcrawl.job.yaml.nodes import KeyValue, Map, Scalar, as_text, is_absent, parsed
from nightcrawl.text.urls import is_pdf, registrable_domain

PAGES = whole("Readable pages wanted for each query. 0 searches only.", 0, 50)

_RATE = number("Calls a second to one domain.", 0.0001, 1_000_000)
_RATES = {"type": ["object"], "additionalProperties": _RATE.schema}
_OUTPUT_FIELD = re.compile(r"\{\{|\}\}|\{(?:job|date|run)\}")


def _patterns(about: str) -> Key:
    return Key(f"Text or /regex/. {about}", parse_pattern, is_list=True, is_prose=True)


def _read_domains(entry: KeyValue) -> dict[str, float]:
    node, faults = entry.node, entry.faults
    if node and not is_absent(node) and not isinstance(node, Map):
        faults.add(node.line, "domains needs a rate for each domain. Write it as domains: {example.com: 0.5}.")
    rates: dict[str, float] = {}
    for key, (line, value) in node.entries.items() if isinstance(node, Map) else ():
        site, text = entry.parsed(Scalar(line, key), parse_site), as_text(value, key, faults)
        if (rate := parsed(text, key, _RATE.parse, faults) if text else None) and site:
            domain = registrable_domain(site.partition("/")[0].strip("[]"))
            if key.isascii() and key.lower() != domain:
                faults.warn(line, f"a rate holds for a whole domain, so {shown(key)} sets it for {domain}. Write that.")
            if domain in rates:
                faults.warn(line, f"{domain} has two rates, and the lower one holds. Keep one of them.")
            rates[domain] = min(rate, rates.get(domain, rate))
    return rates


class FetchRules(Section, title="fetch"):
    pages: Annotated[int, PAGES] = 3
    provider: Annotated[
        str, one_of("Who reads pages. direct reads them from this machine, free.", DEEPSEEK, DIRECT)
    ] = DEEPSEEK
    pdfs: Annotated[str | None, one_of("Read each address that ends in .pdf directly.", DIRECT)] = None
    browser: Annotated[
        Literal["auto", "always"] | None,
        one_of("Run the scripts of directly read pages: of those that need it, or of all.", "auto", "always"),
    ] = None
    stand_ins: Annotated[
        int, whole("Most further results to try for each query, in place of unreadable ones.", 0, 50)
    ] = 7
    check_content: Annotated[bool, switch("Tell login pages, error pages and empty pages from real content.")] = True
    trust: Annotated[
        tuple[str, ...],
        Key("Sites or address prefixes whose pages skip the content check.", parse_trusted, is_list=True),
    ] = ()
    """Each is `host`, `host/path-prefix`, or either with `?` and the start of a query string."""
    reject: Annotated[tuple[str, ...], _patterns("A page that holds it is an error_page.")] = ()
    domain_qps: Annotated[float, _RATE] = 2.0
    domains: Annotated[
        dict[str, float],
        Key("Calls a second for single domains, as in {example.com: 0.5}.", schema=_RATES, reader=_read_domains),
    ] = Field(default_factory=dict)
    """By registrable domain, in lower-case IDNA."""

    def provider_for(self, url: str) -> str:
        return self.pdfs if self.pdfs and is_pdf(url) else self.provider

    def trusts(self, url: str) -> bool:
        """Whether the page at this normalised URL skips the content check."""
        sites = (entry.partition("?") for entry in self.trust)
        return any(covers(site, url) and urlsplit(url).query.startswith(query) for site, _, query in sites)

    def rejects(self, title: str | None, text: str) -> str | None:
        """The entry of `reject` that the page holds."""
        return next((rule for rule in self.reject if matcher(rule)(text) or (title and matcher(rule)(title))), None)


class RetryRules(Section, title="retry"):
    attempts: Annotated[int, whole("Calls for each query or URL, the first included.", 1, 10_000)] = 5
    backoff: Annotated[float, Key("The first wait. Each later one is about twice as long.", parse_duration)] = 1.0
    max_wait: Annotated[float, Key("Total wait for each query or URL.", parse_duration)] = 600.0
    outage_wait: Annotated[
        float, Key("How long every call to a service may fail before the run stops.", parse_duration)
    ] = 600.0


class Budget(Section, title="budget"):
    cost: Annotated[Decimal | None, Key("In the account's currency: 5.00, or 50 CNY.", parse_cost)] = None
    currency: str | None = None
    """The currency that the job typed beside `cost`, if it typed one."""
    calls: Annotated[int | None, whole("All calls, the free ones too.", 0, 2_000_000_000)] = None
    retries: Annotated[int | None, whole("Once these are spent, a failure is final.", 0, 2_000_000_000)] = None

    @model_validator(mode="before")
    @classmethod
    def _split_cost(cls, values: Any) -> Any:
        if isinstance(values, dict) and isinstance(typed := values.get("cost"), tuple):
            return values | {"cost": typed[0], "currency": typed[1]}
        return values


EXPORTS = (".csv", ".parquet", ".jsonl", ".xlsx")
REPORTS = (".html", ".md")
WORKBOOKS = (".xlsx", ".xlsm")


def is_folder(path: Path, table: str | None) -> bool:
    """Whether an output is a folder of Markdown files."""
    return table == "pages" and path.suffix.lower() not in EXPORTS + REPORTS


class Output(Section, title="an output"):
    main = main_key("path", "Ends in .csv, .xlsx, .parquet, .jsonl, .html, .md or /. May hold {job}, {date} and {run}.")
    if_missing = "this output names no file. Add one, as in path: out/results.csv."

    path: str
    """Absolute, still holding {job}, {date} and {run}. A brace that is part of a name is doubled."""
    table: Annotated[
        str | None, one_of("The table to write.", "results", "queries", "calls", "claims", "sheet", "pages")
    ] = None
    raw: Annotated[bool, switch("Write text exactly as it is, without making it safe for a spreadsheet.")] = False
    into: Annotated[
        str | None, Key("The workbook that `rows` names. The output is a filled copy of it.", is_prose=True)
    ] = None

    def resolve(self, job: str, date: date, number: int) -> Path:
        values = {"{job}": job, "{date}": date.isoformat(), "{run}": str(number), "{{": "{", "}}": "}"}
        return Path(_OUTPUT_FIELD.sub(lambda field: values[field[0]], self.path))


class AnswerRules(Section, title="answer"):
    model: Annotated[str, Key("The model's name at its server.")] = DEFAULT_MODEL
    instructions: Annotated[str | None, Key("A sentence or two for the model, on every question.", is_prose=True)] = (
        None
    )
    only_changed: Annotated[
        bool, switch("Keep the last answer, free, while its pages have not changed in substance.")
    ] = False
    verify: Annotated[bool, switch("Have each value read a second time, from its quotes alone.")] = True
    read_chars: Annotated[
        int, whole("Most characters of a cell's pages that the model reads whole. 0: passages only.", 0, 10_000_000)
    ] = 200_000
    max_steps: Annotated[int, whole("Model calls in a question's first conversation.", 1, 100)] = 6
    max_tokens: Annotated[int, whole("For each model call, reasoning included.", 1, 1_000_000)] = 8000
    concurrency: Annotated[int, whole("Model calls at one time.", 1, 2_500)] = 8
    page_chars: Annotated[int, whole("Most characters from a page that is cut to its passages.", 1, 1_000_000)] = 8000


class WatchRules(Section, title="watch"):
    notify: Annotated[
        Literal["always", "changes"],
        one_of("With changes, a run that ends well and has no news sends nothing.", "always", "changes"),
    ] = "always"
    ignore: Annotated[tuple[str, ...], _patterns("A change in a line that holds it is cosmetic.")] = ()

    def ignores(self, line: str) -> bool:
        return any(matcher(rule)(line) for rule in self.ignore)


class RunKeys(Section):
    """The job's top-level keys that a run stores as they are read."""

    fetch: Annotated[FetchRules, holds("How to read pages.", FetchRules)] = Field(default_factory=FetchRules)
    retry: Annotated[RetryRules, holds("How to try again after a failure.", RetryRules)] = Field(
        default_factory=RetryRules
    )
    budget: Annotated[Budget, holds("Caps that a run never passes.", Budget)] = Field(default_factory=Budget)
    answer: Annotated[
        AnswerRules | None, switch("With this key, a model answers each query that has a question.", AnswerRules)
    ] = None
    watch: Annotated[WatchRules, holds("What counts as a change, and when to send a message.", WatchRules)] = Field(
        default_factory=WatchRules
    )
    min_coverage: Annotated[
        float | None,
        Key("Exit 5 under this share of queries covered: 0.8 or 80%. Else half of the last good run.", parse_share),
    ] = None
    deadline: Annotated[
        str | None, Key("When to stop: a duration (90m), a clock time (06:30) or a timestamp.", parse_deadline)
    ] = None
    """As typed, since a resumed run renews a passed deadline from the rule."""
    timezone: Annotated[str | None, Key("Such as Asia/Shanghai. The default is the machine's.", parse_timezone)] = None
    reuse: Annotated[
        float | None,
        Key(
            "Take stored searches and pages this fresh, and do not pay again: 12h.",
            lambda text: parse_duration(text) or None,
        ),
    ] = None

    @property
    def zone(self) -> tzinfo | None:
        """The job's time zone, or None for the machine's."""
        return ZoneInfo(self.timezone) if self.timezone else None


class Rules(RunKeys):
    outputs: tuple[Output, ...] = ()
    crawls: bool = False
    is_agents: bool = False
    """An agent wrote the job, so it gets no site's headers, whoever resumes it."""
    sheet: str | None = None
    """The absolute path of the file that the rows came from, which no export may replace."""
    sheet_tab: str | None = None
    """`rows.sheet`."""
    sheet_columns: tuple[str, ...] = ()
    """The keys of the columns that the job names, by which the file's header is found again."""
