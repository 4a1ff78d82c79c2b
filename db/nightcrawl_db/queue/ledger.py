"""The ledger: a row for every call, written before the call is sent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, or_, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Billing, Channel, Lane
from nightcrawl_db.queue.shared_costs import SharedCosts
from nightcrawl_db.queue.tallies import Tallies
from nightcrawl_db.queue.tasks import Task
from nightcrawl_db.schema import calls, tasks


@dataclass(frozen=True)
class Receipt:
    """What came of a call, as the ledger keeps it."""

    billing: Billing
    cost: int
    duration_ms: int
    http_status: int | None = None
    request_id: str | None = None
    error: str | None = None
    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None
    unknown_cost: int = 0  # what a billed call may have cost on top, where its price is not known


class Entry(NamedTuple):
    """A call that is not yet settled."""

    id: int
    task_id: int
    channel: Channel
    reserved: int
    started_at: float
    target: str | None


_REMOVE = delete(calls).where(calls.c.id.in_(AMONG))
_UNSETTLED = select(*calls.c["id", "task_id", "lane", "provider", "cost", "started_at", "target"]).where(
    calls.c.id.in_(AMONG), calls.c.worker_id == bindparam("worker"), ~calls.c.settled
)
_LATEST = select(calls).order_by(calls.c.id.desc()).limit(bindparam("most")).subquery()
_ACCEPTED = select(func.count()).where(
    _LATEST.c.lane == bindparam("lane"),
    _LATEST.c.provider == bindparam("provider"),
    _LATEST.c.started_at.between(bindparam("since"), bindparam("until")),
    or_(_LATEST.c.http_status.is_(None), _LATEST.c.http_status != 429),
)
_ENDED_SINCE = select(func.count()).where(
    _LATEST.c.lane == bindparam("lane"),
    _LATEST.c.provider == bindparam("provider"),
    _LATEST.c.id != bindparam("call_id"),
    _LATEST.c.started_at * 1000 + _LATEST.c.duration_ms >= bindparam("since_ms"),
)
_ANSWERED = (
    select(calls.c.id)
    .where(calls.c.lane == bindparam("lane"), calls.c.provider == bindparam("provider"))
    .where(calls.c.billing != Billing.UNKNOWN, calls.c.http_status < 500, calls.c.http_status != 408)
    .limit(1)
)
_ANSWERED_AFTER = _ANSWERED.where(calls.c.id > bindparam("call_id")).order_by(calls.c.id)
_LAST_ANSWERED = (
    _ANSWERED.with_only_columns(select(tasks.c.domain).where(tasks.c.id == calls.c.task_id).scalar_subquery())
    .where(calls.c.run_id == bindparam("run_id"))
    .order_by(calls.c.id.desc())
)


class Ledger:
    """One worker's entries in one transaction. The tallies follow at once, and the rows at `save`."""

    def __init__(self, tx: Transaction, tallies: Tallies, shared: SharedCosts, worker_id: str) -> None:
        self._tx, self._tallies, self._shared, self._worker_id = tx, tallies, shared, worker_id
        self._entered: list[dict[str, object]] = []

    def enter(self, task: Task, send_at: float, target: str | None = None) -> int:
        """A call is unknown, at its full price, until it is settled."""
        call_id = self._tx.new_id(calls)
        self._tallies[task.channel].calls += 1
        self._tallies[task.channel].unknown_cost += task.price
        self._shared.add(task.price, send_at)
        self._entered.append(
            {
                "id": call_id,
                "run_id": task.run_id,
                "task_id": task.id,
                "lane": task.lane,
                "provider": task.provider,
                "target": target,
                "worker_id": self._worker_id,
                "attempt": task.attempts + 1,
                "started_at": send_at,
                "cost": task.price,
            }
        )
        return call_id

    def save(self) -> None:
        self._tx.insert(calls, self._entered, settled=False, billing=Billing.UNKNOWN)
        self._entered = []
        self._shared.save()

    def unsettled(self, call_ids: Collection[int]) -> dict[int, Entry]:
        """Leave out what is settled already, so that a write whose commit was in doubt can be repeated."""
        rows = self._tx.among(_UNSETTLED, call_ids, worker=self._worker_id)
        return {
            call_id: Entry(call_id, task_id, Channel(Lane(lane), provider), *facts)
            for call_id, task_id, lane, provider, *facts in rows
        }

    def settle(self, settled: Sequence[tuple[Entry, Receipt]]) -> None:
        for entry, receipt in settled:
            tally = self._tallies[entry.channel]
            tally.unknown_cost += receipt.unknown_cost - entry.reserved
            self._shared.add(receipt.cost + receipt.unknown_cost - entry.reserved, entry.started_at)
            if receipt.billing is Billing.BILLED:
                tally.billed += 1
                tally.billed_cost += receipt.cost
            elif receipt.billing is Billing.FREE:
                tally.free += 1
            else:
                tally.unknown_cost += receipt.cost
        self._tx.update(calls, [{"id": entry.id, "settled": True, **vars(receipt)} for entry, receipt in settled])

    def withdraw(self, entries: Collection[Entry]) -> None:
        """Strike out calls that this worker knows it never sent."""
        for entry in entries:
            self._tallies[entry.channel].calls -= 1
            self._tallies[entry.channel].unknown_cost -= entry.reserved
            self._shared.add(-entry.reserved, entry.started_at)
        self._tx.among(_REMOVE, [entry.id for entry in entries])


def is_answered_after(tx: Transaction, task: Task) -> bool:
    """Whether the service has answered a call, of any run, that was sent after the task's own."""
    return tx.value(_ANSWERED_AFTER, call_id=task.call_id, **task.channel._asdict()) is not None


def is_another_ended_since(tx: Transaction, task: Task, since: float) -> bool:
    """Whether the channel has had a call, of any run, beside the task's own that was sent then."""
    values = {"call_id": task.call_id, "since_ms": since * 1000, "most": 5000}
    return bool(tx.value(_ENDED_SINCE, **values, **task.channel._asdict()))


def last_answered_domain(tx: Transaction, run_id: int, channel: Channel) -> str | None:
    domain: str | None = tx.value(_LAST_ANSWERED, run_id=run_id, **channel._asdict())
    return domain


def accepted(tx: Transaction, channel: Channel, since: float, until: float) -> int:
    """Count the channel's recent calls, of any run, that drew no 429."""
    return int(tx.value(_ACCEPTED, **channel._asdict(), since=since, until=until, most=5000))
