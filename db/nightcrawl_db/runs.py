"""Runs: their names, their rules and how each ended."""

from dataclasses import asdict, dataclass, replace
from typing import Self

from sqlalchemy import ColumnElement, FromClause, bindparam, exists, func, insert, select, update

from nightcrawl_db.engine.transaction import AnyRow, Transaction
from nightcrawl_db.enums import RunState, Stop
from nightcrawl_db.schema import facts, runs

MOST_RUNS_BACK = 7
"""`prune` keeps the rows of this many told runs before each run that it keeps, for comparisons."""


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    job: str
    number: int
    path: str
    fingerprint: str
    trial: bool
    needs_cap: bool
    rules: str
    layout: str
    currency: str
    prices: str
    started_at: float
    active_at: float
    state: RunState = RunState.RUNNING
    reason: Stop | None = None
    detail: str | None = None
    deadline_rule: str | None = None
    deadline_at: float | None = None
    cap_cost: int | None = None
    cap_calls: int | None = None
    cap_retries: int | None = None
    stop_requested: bool = False
    delivered: bool = False
    pruned: bool = False
    queries: int = 0
    queries_covered: int = 0
    direct_urls: int = 0
    direct_urls_covered: int = 0
    invalid: int = 0
    intake_at: int | None = None
    archived: str | None = None
    told: bool = False
    partly_told: bool = False
    under_mark: bool | None = None
    carried_cost: int = 0
    carried_calls: int = 0
    shared_cap: str | None = None
    is_private: bool = False

    @property
    def name(self) -> str:
        return f"{self.job}@{self.number}"

    @classmethod
    def of(cls, row: AnyRow) -> Self:
        return replace(cls(**row._asdict()), state=RunState(row.state), reason=row.reason and Stop(row.reason))


_BY_ID = select(runs).where(runs.c.id == bindparam("id"))
_CHANGE = update(runs).where(runs.c.id == bindparam("run_id"))
_COUNTS = ("queries", "direct_urls", "invalid")
_COUNT = _CHANGE.values({name: runs.c[name] + bindparam(f"more_{name}") for name in _COUNTS})
_UNTELL = _CHANGE.values(under_mark=None, told=False, partly_told=runs.c.told | runs.c.partly_told)
_NEWEST = select(runs).order_by(runs.c.number.desc()).limit(1)


def add(tx: Transaction, run: Run) -> None:
    tx.run(insert(runs), **asdict(run))


def new_id(tx: Transaction) -> int:
    return tx.new_id(runs)


def next_number(tx: Transaction, job: str) -> int:
    return (tx.value(select(func.max(runs.c.number)).where(runs.c.job == job)) or 0) + 1


def get(tx: Transaction, run_id: int) -> Run:
    (row,) = tx.rows(_BY_ID, id=run_id)
    return Run.of(row)


def change(tx: Transaction, run_id: int, **columns: object) -> None:
    tx.run(_CHANGE, run_id=run_id, **columns)


def count(tx: Transaction, run_id: int, **more: int) -> None:
    """Add to the run's counts of queries and URLs."""
    if any(more.values()):
        tx.run(_COUNT, run_id=run_id, **{f"more_{name}": more.get(name, 0) for name in _COUNTS})


def end(tx: Transaction, run_id: int, reason: Stop | None, detail: str | None = None) -> None:
    state = RunState.STOPPED if reason else RunState.FINISHED
    change(tx, run_id, state=state, reason=reason, detail=detail, active_at=tx.now, stop_requested=False)


def reopen(tx: Transaction, run_id: int) -> None:
    change(tx, run_id, state=RunState.RUNNING, reason=None, detail=None, stop_requested=False, delivered=False)
    tx.run(_UNTELL, run_id=run_id)


def named(tx: Transaction, job: str, number: int | None = None) -> Run | None:
    """The job's run of that number, or its latest."""
    statement = _NEWEST.where(runs.c.job == job)
    return _first(tx.row(statement if number is None else statement.where(runs.c.number == number)))


def latest_non_trial(tx: Transaction, job: str, *, before: int | None = None) -> Run | None:
    """The job's latest run that is no trial."""
    return _latest(tx, job, ~runs.c.trial, before)


def last_told(tx: Transaction, job: str, *, before: int | None = None) -> Run | None:
    return _latest(tx, job, is_baseline(runs), before)


def is_baseline(run: FromClause) -> ColumnElement[bool]:
    """Later runs are compared with it: its news was told, or it is the job's first, which has no change to tell."""
    earlier = runs.alias()
    has_earlier = exists().where(earlier.c.job == run.c.job, earlier.c.number < run.c.number, ~earlier.c.trial)
    return ~run.c.trial & (run.c.told | has_earlier.correlate(run).is_(False))


def between(tx: Transaction, older: Run, newer: Run) -> list[Run]:
    """Without trials, the newest first."""
    is_between = (runs.c.number > older.number) & (runs.c.number < newer.number) & ~runs.c.trial
    return [Run.of(row) for row in tx.rows(_NEWEST.limit(None).where(runs.c.job == newer.job, is_between))]


def last_good(tx: Transaction, job: str, *, before: int | None = None) -> Run | None:
    return _latest(tx, job, is_good(runs), before)


def is_good(run: FromClause) -> ColumnElement[bool]:
    """It is no trial, and it finished with something read and not under its mark of coverage."""
    return ~run.c.trial & run.c.under_mark.is_(False) & (run.c.queries_covered + run.c.direct_urls_covered > 0)


def has_private_run(tx: Transaction, job: str) -> bool:
    """Its other runs count with that one, since they show what has changed and keep earlier answers."""
    return tx.row(_NEWEST.where(runs.c.job == job, runs.c.is_private)) is not None


def latest_from(tx: Transaction, path: str) -> Run | None:
    return _first(tx.row(select(runs).where(runs.c.path == path).order_by(runs.c.id.desc()).limit(1)))


def recent(tx: Transaction, most: int) -> list[Run]:
    return [Run.of(row) for row in tx.rows(select(runs).order_by(runs.c.id.desc()).limit(most))]


def first_active_since(tx: Transaction, since: float) -> int | None:
    """No run with a lower id has read anything since then."""
    ids = [row.id for row in tx.rows(select(runs.c.id).where(runs.c.active_at >= since))]
    return min(ids, default=None)


def is_sandbox(tx: Transaction) -> bool | None:
    """None until the first run decides it, for life."""
    service = tx.value(select(facts.c.value).where(facts.c.name == "service"))
    return None if service is None else bool(service == "sandbox")


def dedicate(tx: Transaction, *, sandbox: bool) -> None:
    tx.run(insert(facts), name="service", value="sandbox" if sandbox else "real")


def _latest(tx: Transaction, job: str, is_wanted: ColumnElement[bool], before: int | None) -> Run | None:
    statement = _NEWEST.where(runs.c.job == job, is_wanted)
    return _first(tx.row(statement if before is None else statement.where(runs.c.number < before)))


def _first(row: AnyRow | None) -> Run | None:
    return Run.of(row) if row else None
