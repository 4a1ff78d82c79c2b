"""A queue of ready tasks for each domain. The Search and chat lanes have one each, under the empty domain."""

from collections.abc import Collection

from sqlalchemy import Text, bindparam, delete, exists, func, insert, select

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.schema import HAS_HEAD, IS_READY, Id, domain_throttles, queues, tasks

_RUN, _LANE, _DOMAIN = (
    bindparam("of_run", type_=Id),
    bindparam("of_lane", type_=Text),
    bindparam("of_domain", type_=Text),
)
_IN_ORDER = select(tasks.c.id).where(IS_READY).order_by(tasks.c.priority, tasks.c.id)
_QUEUE = _IN_ORDER.where(tasks.c.run_id == _RUN, tasks.c.lane == _LANE, tasks.c.domain == _DOMAIN)
_FRONT = _QUEUE.limit(bindparam("most"))
_IN_LANE = (queues.c.run_id == _RUN, queues.c.lane == _LANE)
_THIS_QUEUE = (*_IN_LANE, queues.c.domain == _DOMAIN)
# A row whose head is the same is left alone: in PostgreSQL each rewrite leaves a dead one for `heads` to walk past.
_DROP = delete(queues).where(
    *_THIS_QUEUE, queues.c.head.is_distinct_from(_QUEUE.with_only_columns(tasks.c.priority).limit(1).scalar_subquery())
)
# The limit stands apart from the test, which SQLite would otherwise make for every task of the queue.
_FIRST = _QUEUE.with_only_columns(tasks.c.run_id, tasks.c.lane, tasks.c.domain, tasks.c.priority).limit(1).subquery()
_MAKE = insert(queues).from_select(
    ["run_id", "lane", "domain", "head"], select(_FIRST).where(~exists().where(*_THIS_QUEUE))
)
_OPENS_AT = func.coalesce(
    select(domain_throttles.c.next_at).where(domain_throttles.c.domain == queues.c.domain).scalar_subquery(), 0.0
)
_HEAD = _IN_ORDER.where(
    tasks.c.run_id == queues.c.run_id, tasks.c.lane == queues.c.lane, tasks.c.domain == queues.c.domain
).limit(1)
# It passes over the cooling domains only, and they are as many as the recent calls, not as the job.
_HEADS = (
    select(_HEAD.scalar_subquery())
    .where(*_IN_LANE, HAS_HEAD, bindparam("by") >= _OPENS_AT)
    .order_by(queues.c.head)
    .limit(bindparam("most"))
)
_NEXT_OPENING = select(func.min(_OPENS_AT)).select_from(queues).where(*_IN_LANE)


def refresh(tx: Transaction, run_id: int, stirred: Collection[tuple[Lane, str]]) -> None:
    names = [{"of_run": run_id, "of_lane": lane, "of_domain": domain} for lane, domain in stirred]
    tx.each(_DROP, names)
    tx.each(_MAKE, names)


def heads(tx: Transaction, run_id: int, lane: Lane, *, open_by: float, most: int) -> list[int]:
    """The first task of each domain that may be called by then, the most urgent first."""
    return [task_id for (task_id,) in tx.rows(_HEADS, of_run=run_id, of_lane=lane, by=open_by, most=most)]


def front(tx: Transaction, run_id: int, lane: Lane, domain: str, most: int) -> list[int]:
    return [task_id for (task_id,) in tx.rows(_FRONT, of_run=run_id, of_lane=lane, of_domain=domain, most=most)]


def next_opening(tx: Transaction, run_id: int, lane: Lane) -> float | None:
    """When a domain with ready tasks may next be called. It reads every queue, so ask only when `heads` ran dry."""
    opens_at: float | None = tx.value(_NEXT_OPENING, of_run=run_id, of_lane=lane)
    return opens_at
