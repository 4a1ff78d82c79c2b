"""How a job runs. A run stores its rules as JSON, so that it can be resumed without the job file.

Durations are seconds.
"""

import re
from datetime import date, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.job.search import covers
from nightcrawl.job.values.patterns import matcher

_OUTPUT_FIELD = re.compile(r"\{\{|\}\}|\{(?:job|date|run)\}")


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class FetchRules(_Frozen):
    pages: int = 3
    stand_ins: int = 7
    check_content: bool = True
    domain_qps: float = 2.0
    domains: dict[str, float] = Field(default_factory=dict)
    """Calls a second by registrable domain, in lower-case IDNA."""
    provider: str = DEEPSEEK
    pdfs: str | None = None
    trust: tuple[str, ...] = ()
    """Each is `host`, `host/path-prefix`, or either with `?` and the start of a query string."""
    reject: tuple[str, ...] = ()

    def provider_for(self, url: str) -> str:
        return self.pdfs if self.pdfs and urlsplit(url).path.lower().endswith(".pdf") else self.provider

    def trusts(self, url: str) -> bool:
        """Whether the page at this normalised URL skips the content check."""
        sites = (entry.partition("?") for entry in self.trust)
        return any(covers(site, url) and urlsplit(url).query.startswith(query) for site, _, query in sites)

    def rejects(self, title: str | None, text: str) -> str | None:
        """The entry of `reject` that the page holds."""
        return next((rule for rule in self.reject if matcher(rule)(text) or (title and matcher(rule)(title))), None)


class RetryRules(_Frozen):
    attempts: int = 5
    backoff: float = 1.0
    max_wait: float = 600.0
    outage_wait: float = 600.0


class Budget(_Frozen):
    cost: Decimal | None = None
    currency: str | None = None
    """The currency that the job typed beside `cost`, if it typed one."""
    calls: int | None = None
    retries: int | None = None


class Output(_Frozen):
    path: str
    """Absolute, still holding {job}, {date} and {run}. A brace that is part of a name is doubled."""
    table: str | None = None
    """None if the job chose none."""
    raw: bool = False

    def resolve(self, job: str, date: date, number: int) -> Path:
        values = {"{job}": job, "{date}": date.isoformat(), "{run}": str(number), "{{": "{", "}}": "}"}
        return Path(_OUTPUT_FIELD.sub(lambda field: values[field[0]], self.path))


class AnswerRules(_Frozen):
    model: str = "deepseek-flash"
    max_steps: int = 6
    max_tokens: int = 8000
    concurrency: int = 8
    page_chars: int = 8000
    only_changed: bool = False
    instructions: str | None = None


class WatchRules(_Frozen):
    notify: Literal["always", "changes"] = "always"
    ignore: tuple[str, ...] = ()

    def ignores(self, line: str) -> bool:
        return any(matcher(rule)(line) for rule in self.ignore)


class Rules(_Frozen):
    fetch: FetchRules = Field(default_factory=FetchRules)
    retry: RetryRules = Field(default_factory=RetryRules)
    budget: Budget = Field(default_factory=Budget)
    min_coverage: float = 0.0
    deadline: str | None = None
    """As typed, since a resumed run renews a passed deadline from the rule."""
    timezone: str | None = None
    reuse: float | None = None
    outputs: tuple[Output, ...] = ()
    answer: AnswerRules | None = None
    watch: WatchRules = Field(default_factory=WatchRules)
    crawls: bool = False
    sheet: str | None = None
    """The absolute path of the file that the rows came from, which no export may replace."""

    @property
    def zone(self) -> tzinfo | None:
        """The job's time zone, or None for the machine's."""
        return ZoneInfo(self.timezone) if self.timezone else None
