"""`plan`: checks a job and prices it, with no key, no call and no database."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from nightcrawl.job import JobText, Rules, load_job
from nightcrawl.plan import Plan, cap_warnings, make_plan
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where, load_settings


@dataclass(frozen=True)
class Planned:
    plan: Plan
    rules: Rules


def plan_job(source: Path | JobText | Mapping[str, object], where: Where, *, allow_files: bool = True) -> Planned:
    settings = load_settings(where)
    job = load_job(source, settings.currency, check_search, allow_files)
    made = make_plan(job, settings, Flags())
    warnings = (*job.warnings, *made.warnings, *cap_warnings(made, job.rules.budget))
    return Planned(replace(made, warnings=warnings), job.rules)
