"""A run's caps and deadline, from its job and from the flags."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from math import inf

from nightcrawl.errors import UsageError
from nightcrawl.job import Job, Rules, deadline_instant
from nightcrawl.job.stored import rules_of
from nightcrawl.money import to_units
from nightcrawl.scheduler.policy.budget import SharedCap
from nightcrawl.text.storable import storable
from nightcrawl_db.enums import Stop
from nightcrawl_db.runs import Run

NEEDS_CAP = (
    "At worst this job costs more than 100,000 fetches, so it needs a cap. Set budget.cost or budget.calls in the "
    "job, or give --max-cost; `nightcrawl plan` shows the price."
)


@dataclass(frozen=True)
class Flags:
    """What was asked for beside the job."""

    deadline: str | None = None
    max_cost: tuple[Decimal, str | None] | None = None  # and the currency, if one was typed
    max_calls: int | None = None
    first: int | None = None
    new: bool = False
    shared_cap: SharedCap | None = None
    allow_files: bool = True  # False for an agent's job


def is_at_its_own_cap(run: Run) -> bool:
    """A cap that is wider than the run names itself in the run's detail."""
    return run.reason is Stop.BUDGET and run.detail is None


def for_starting(run: Run, rules: Rules, flags: Flags) -> Run:
    budget = rules.budget
    run = replace(run, cap_cost=_units(budget.cost), cap_calls=budget.calls, cap_retries=budget.retries)
    return _with_deadline(_with_flag_caps(run, flags), flags.deadline or rules.deadline, rules, run.started_at)


def for_resuming(run: Run, flags: Flags, now: float) -> Run:
    rules, run = rules_of(run), _with_flag_caps(run, flags)
    if flags.deadline or now >= (run.deadline_at or inf):
        return _with_deadline(run, flags.deadline or rules.deadline, rules, now)
    return run


def with_edits(run: Run, job: Job, flags: Flags, now: float) -> Run:
    """Apply the job's edits and the flags. A limit that an earlier flag set stays until it has stopped the run."""
    before, rules = rules_of(run), job.rules
    old, new, was_spent = before.budget, rules.budget, is_at_its_own_cap(run)
    edited = replace(
        run, path=storable(str(job.path or run.path)), rules=rules.model_dump_json(), cap_retries=new.retries
    )
    if new.cost != old.cost or was_spent:
        _require_currency(run, new.currency)
        edited = replace(edited, cap_cost=_units(new.cost))
    if new.calls != old.calls or was_spent:
        edited = replace(edited, cap_calls=new.calls)
    edited = _with_flag_caps(edited, flags)

    follows_job = rules.deadline != before.deadline or now >= (run.deadline_at or inf)
    rule = flags.deadline or (rules.deadline if follows_job else run.deadline_rule)
    if rule != run.deadline_rule or rules.timezone != before.timezone:
        return _with_deadline(edited, rule, rules, now)
    return edited


def _with_flag_caps(run: Run, flags: Flags) -> Run:
    run = replace(run, shared_cap=flags.shared_cap.name if flags.shared_cap else None)
    if flags.max_cost is not None:
        amount, currency = flags.max_cost
        _require_currency(run, currency)
        run = replace(run, cap_cost=to_units(amount))
    return run if flags.max_calls is None else replace(run, cap_calls=flags.max_calls)


def _with_deadline(run: Run, rule: str | None, rules: Rules, now: float) -> Run:
    instant = deadline_of(rule, rules, datetime.fromtimestamp(now, UTC))
    return replace(run, deadline_rule=rule, deadline_at=instant.timestamp() if instant else None)


def deadline_of(rule: str | None, rules: Rules, now: datetime) -> datetime | None:
    try:
        return deadline_instant(rule, now, rules.zone) if rule else None
    except ValueError as error:
        raise UsageError(f"deadline or --deadline: {error}") from None


def _require_currency(run: Run, currency: str | None) -> None:
    if currency not in (None, run.currency):
        raise UsageError(
            f"The cost cap is in {currency}, but {run.name} is priced in {run.currency}. Use {run.currency}."
        )


def require_cap(run: Run) -> None:
    if run.needs_cap and run.cap_cost is None and run.cap_calls is None:
        raise UsageError(NEEDS_CAP)


def _units(amount: Decimal | None) -> int | None:
    return None if amount is None else to_units(amount)
