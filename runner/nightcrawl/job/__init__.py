"""A job file and its sheet, read into a frozen and validated job."""

from nightcrawl.job.job import Job, load_job
from nightcrawl.job.query import Filter, Query, Request
from nightcrawl.job.rules import AnswerRules, Budget, FetchRules, Output, RetryRules, Rules
from nightcrawl.job.starter import starter_job
from nightcrawl.job.values.deadlines import deadline_instant
from nightcrawl.job.values.quantities import parse_cost, parse_duration

__all__ = [
    "AnswerRules",
    "Budget",
    "FetchRules",
    "Filter",
    "Job",
    "Output",
    "Query",
    "Request",
    "RetryRules",
    "Rules",
    "deadline_instant",
    "load_job",
    "parse_cost",
    "parse_duration",
    "starter_job",
]
