"""A job file and its sheet, read into a frozen and validated job."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nightcrawl.job.crawl import Crawl
from nightcrawl.job.job import Job, JobText
from nightcrawl.job.layout import Layout, SheetQuery
from nightcrawl.job.query import Query, ValueKind, ValueType
from nightcrawl.job.rules import AnswerRules, Budget, FetchRules, RetryRules, Rules
from nightcrawl.job.search import Filter, Search, Unsupported
from nightcrawl.job.values.deadlines import deadline_instant
from nightcrawl.job.values.quantities import parse_cost, parse_duration

if TYPE_CHECKING:
    from nightcrawl.job.format.starter import starter_job
    from nightcrawl.job.load import load_job

__all__ = [
    "AnswerRules",
    "Budget",
    "Crawl",
    "FetchRules",
    "Filter",
    "Job",
    "JobText",
    "Layout",
    "Query",
    "RetryRules",
    "Rules",
    "Search",
    "SheetQuery",
    "Unsupported",
    "ValueKind",
    "ValueType",
    "deadline_instant",
    "load_job",
    "parse_cost",
    "parse_duration",
    "starter_job",
]


def __getattr__(name: str) -> Any:
    """Most commands only read a run's stored rules, and start sooner without the YAML and sheet readers."""
    if module := {"load_job": "load", "starter_job": "format.starter"}.get(name):
        return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
