"""A queue of ready tasks for each domain. Searches and model turns have one for each provider, with no domain."""

import json
from collections.abc import Collection

from sqlalchemy import Text, bindparam, func, select

from nightcrawl_db.engine.batches import TextsOf
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Channel
from nightcrawl_db.schema import HAS_HEAD, IS_READY, Id, domain_throttles, queues, tasks

_RUN = bindparam("of_run", type_=Id)
_LANE, _PROVIDER, _DOMAIN = (bindparam(name, type_=Text) for name in ("of_lane", "of_provider", "of_domain"))
_KEY = ("run_id", "lane", "provider", "domain")
_IN_ORDER = select(tasks.c.id).where(IS_READY).order_by(tasks.c.priority, tasks.c.id)
_OF_CHANNEL = (tasks.c.run_id == _RUN, tasks.c.lane == _LANE, tasks.c.provider == _PROVIDER)
_FRONT = _IN_ORDER.where(*_OF_CHANNEL, tasks.c.domain == _DOMAIN).limit(bindparam("most"))
_IN_CHANNEL = (queues.c.run_id == _RUN, queues.c.lane == _LANE, queues.c.provider == _PROVIDER)
_HEAD = _IN_ORDER.where(*(tasks.c[name] == queues.c[name] for name in _KEY)).limit(1)
_LISTED = TextsOf(bindparam("domains", type_=Text)).table_valued("value")
_FIRST = _IN_ORDER.where(*_OF_CHANNEL, tasks.c.domain == _LISTED.c.value).with_only_columns(tasks.c.priority).limit(1)
_STORED = select(queues.c.head).where(*_IN_CHANNEL, queues.c.domain == _LISTED.c.value)
_HEADS_OF_LISTED = select(_LISTED.c.value, _STORED.scalar_subquery(), _FIRST.scalar_subquery())
_OPENS_AT = func.coalesce(
    select(domain_throttles.c.next_at).where(domain_throttles.c.domain == queues.c.domain).scalar_subquery(), 0.0
)
# It passes over the cooling domains only, and they are as many as the recent calls, not as the job.
_HEADS = (
    select(_HEAD.scalar_subquery())
    .where(*_IN_CHANNEL, HAS_HEAD, bindparam("by") >= _OPENS_AT)
    .order_by(queues.c.head)
    .limit(bindparam("most"))
)
_NEXT_OPENING = select(func.min(_OPENS_AT)).select_from(queues).where(*_IN_CHANNEL)


def refresh(tx: Transaction, run_id: int, stirred: Collection[tuple[Channel, str]]) -> None:
    gone, new = [], []
    for channel in {channel for channel, _ in stirred}:
        domains = json.dumps([domain for of, domain in stirred if of == channel])
        for domain, stored, head in tx.rows(_HEADS_OF_LISTED, domains=domains, **_named(run_id, channel)):
            # A row whose head is the same is left alone: in PostgreSQL each rewrite leaves a dead one for `heads`.
            key = {"run_id": run_id, "lane": channel.lane, "provider": channel.provider, "domain": domain}
            if stored not in (None, head):
                gone.append(key)
            if head not in (None, stored):
                new.append(key | {"head": head})
    tx.delete(queues, gone)
    tx.insert(queues, new)


def heads(tx: Transaction, run_id: int, channel: Channel, *, open_by: float, most: int) -> list[int]:
    """The first task of each domain that may be called by then, the most urgent first."""
    return [task_id for (task_id,) in tx.rows(_HEADS, **_named(run_id, channel), by=open_by, most=most)]


def front(tx: Transaction, run_id: int, channel: Channel, domain: str, most: int) -> list[int]:
    return [task_id for (task_id,) in tx.rows(_FRONT, **_named(run_id, channel), of_domain=domain, most=most)]


def next_opening(tx: Transaction, run_id: int, channel: Channel) -> float | None:
    """When a domain with ready tasks may next be called. It reads every queue, so ask only when `heads` ran dry."""
    opens_at: float | None = tx.value(_NEXT_OPENING, **_named(run_id, channel))
    return opens_at


def _named(run_id: int, channel: Channel) -> dict[str, object]:
    return {"of_run": run_id, "of_lane": channel.lane, "of_provider": channel.provider}
