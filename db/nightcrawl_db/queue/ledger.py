"""The ledger: a row for every call, written before the call is sent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, or_, select, update

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Billing, Lane
from nightcrawl_db.queue.tallies import Tallies
from nightcrawl_db.queue.tasks import Task
from nightcrawl_db.schema import calls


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


class Entry(NamedTuple):
    """A call that is not yet settled."""

    id: int
    task_id: int
    lane: Lane
    reserved: int


_ADD = insert(calls)
_SETTLE = update(calls).where(calls.c.id == bindparam("call_id")).values(settled=True)
_REMOVE = delete(calls).where(calls.c.id.in_(AMONG))
_UNSETTLED = select(calls.c.id, calls.c.task_id, calls.c.lane, calls.c.cost).where(
    calls.c.id.in_(AMONG), calls.c.worker_id == bindparam("worker"), ~calls.c.settled
)
_LATEST = select(calls).order_by(calls.c.id.desc()).limit(bindparam("most")).subquery()
_ACCEPTED = select(func.count()).where(
    _LATEST.c.lane == bindparam("of_lane"),
    _LATEST.c.started_at.between(bindparam("since"), bindparam("until")),
    or_(_LATEST.c.http_status.is_(None), _LATEST.c.http_status != 429),
)
_ANSWERED_AFTER = (
    select(calls.c.id)
    .where(calls.c.id > bindparam("call_id"), calls.c.lane == bindparam("of_lane"), calls.c.billing != Billing.UNKNOWN)
    .where(calls.c.http_status < 500, calls.c.http_status != 408)
    .order_by(calls.c.id)
    .limit(1)
)


class Ledger:
    """One worker's entries in one transaction. The tallies follow at once, and the rows at `save`."""

    def __init__(self, tx: Transaction, tallies: Tallies, worker_id: str) -> None:
        self._tx, self._tallies, self._worker_id = tx, tallies, worker_id
        self._entered: list[dict[str, object]] = []

    def enter(self, task: Task, send_at: float) -> int:
        """A call is unknown, at its full price, until it is settled."""
        call_id = self._tx.new_id(calls)
        self._tallies[task.lane].calls += 1
        self._tallies[task.lane].unknown_cost += task.price
        self._entered.append(
            {
                "id": call_id,
                "run_id": task.run_id,
                "task_id": task.id,
                "lane": task.lane,
                "worker_id": self._worker_id,
                "attempt": task.attempts + 1,
                "started_at": send_at,
                "settled": False,
                "billing": Billing.UNKNOWN,
                "cost": task.price,
            }
        )
        return call_id

    def save(self) -> None:
        self._tx.each(_ADD, self._entered)
        self._entered = []

    def unsettled(self, call_ids: Collection[int]) -> dict[int, Entry]:
        """Leave out what is settled already, so that a write whose commit was in doubt can be repeated."""
        rows = self._tx.among(_UNSETTLED, call_ids, worker=self._worker_id)
        return {call_id: Entry(call_id, task_id, Lane(lane), cost) for call_id, task_id, lane, cost in rows}

    def settle(self, settled: Sequence[tuple[Entry, Receipt]]) -> None:
        for entry, receipt in settled:
            tally = self._tallies[entry.lane]
            tally.unknown_cost -= entry.reserved
            if receipt.billing is Billing.BILLED:
                tally.billed += 1
                tally.billed_cost += receipt.cost
            elif receipt.billing is Billing.FREE:
                tally.free += 1
            else:
                tally.unknown_cost += receipt.cost
        self._tx.each(_SETTLE, [{"call_id": entry.id, **vars(receipt)} for entry, receipt in settled])

    def withdraw(self, entries: Collection[Entry]) -> None:
        """Strike out calls that this worker knows it never sent."""
        for entry in entries:
            self._tallies[entry.lane].calls -= 1
            self._tallies[entry.lane].unknown_cost -= entry.reserved
        self._tx.among(_REMOVE, [entry.id for entry in entries])


def is_answered_after(tx: Transaction, task: Task) -> bool:
    """Whether the service has answered a call of the lane, of any run, that was sent after the task's own."""
    return tx.value(_ANSWERED_AFTER, call_id=task.call_id, of_lane=task.lane) is not None


def accepted(tx: Transaction, lane: Lane, since: float, until: float) -> int:
    """Count the lane's recent calls, of any run, that drew no 429."""
    return int(tx.value(_ACCEPTED, of_lane=lane, since=since, until=until, most=5000))
