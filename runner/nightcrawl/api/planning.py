"""`plan`: checks a job and prices it, with no key and no call."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nightcrawl.api.store import has_database, open_store
from nightcrawl.errors import NightcrawlError
from nightcrawl.job import Job, JobText, Rules, load_job
from nightcrawl.job.stored import rules_of
from nightcrawl.plan import LastRun, Plan, cap_warnings, make_plan
from nightcrawl.providers.direct.browser.program import require_browser
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Settings, Where, load_settings
from nightcrawl_db import runs
from nightcrawl_db.content import cells
from nightcrawl_db.enums import CellStatus, Lane
from nightcrawl_db.read import cell_history, standing

_OF_THE_MODEL = ("model", "instructions", "verify", "read_chars")


@dataclass(frozen=True)
class Planned:
    plan: Plan
    rules: Rules


def plan_job(source: Path | JobText | Mapping[str, object], where: Where, *, allow_files: bool = True) -> Planned:
    settings = load_settings(where)
    job = load_job(source, settings.currency, check_search, allow_files)
    require_browser(job.rules.fetch, settings)
    made = make_plan(job, settings, Flags(), _last_run(job, settings))
    warnings = (*job.warnings, *made.warnings, *cap_warnings(made, job.rules.budget))
    return Planned(replace(made, warnings=warnings), job.rules)


def _last_run(job: Job, settings: Settings) -> LastRun | None:
    """A job can be checked where its database is absent or cannot be used. It is then priced as a first run."""
    if not has_database(settings):
        return None
    with suppress(NightcrawlError), open_store(settings) as store, store.database.reading() as tx:
        if (run := runs.latest_non_trial(tx, job.name)) and not run.archived:
            known = [cell for cell in cell_history.answered(tx, run.id) if cell.status in tuple(CellStatus)]
            cost = sum(each.billed_cost for each in standing.totals(tx, run) if each.lane == Lane.CHAT)
            asked, old, new = cells.count_asked(tx, run.id), rules_of(run).answer, job.rules.answer
            is_same = bool(old and new and all(getattr(old, key) == getattr(new, key) for key in _OF_THE_MODEL))
            each = cost // asked if asked and cost and run.currency == settings.currency else None
            return LastRun(run.name, {(cell.row_key, cell.wording) for cell in known}, is_same, each)
    return None
