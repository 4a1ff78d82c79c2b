"""Keeps a clock that was set back from stalling every run until it has caught up."""

from sqlalchemy import func, select, update

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.schema import IS_WAITING, domain_throttles, lane_throttles, robots, runs, tallies, tasks, workers

_LATEST_READING = select(func.max(runs.c.active_at))
_TIMERS = (
    lane_throttles.c.next_at,
    lane_throttles.c.cut_at,
    lane_throttles.c.refused_at,
    lane_throttles.c.held_until,
    domain_throttles.c.next_at,
    domain_throttles.c.called_at,
    domain_throttles.c.held_until,
    robots.c.until,
    tallies.c.hungry_until,
    tallies.c.share_at,
    workers.c.seen_at,
)


def follow_step_back(tx: Transaction) -> None:
    """If the clock has shown a later time than now, set every wait back as far. Deadlines stay as they are."""
    step = (tx.value(_LATEST_READING) or 0.0) - tx.now
    if step <= 0:
        return
    for timer in _TIMERS:
        tx.run(update(timer.table).values({timer: timer - step}))
    tx.run(update(tasks).where(IS_WAITING).values(due_at=tasks.c.due_at - step))
    tx.run(update(runs).where(runs.c.active_at > tx.now).values(active_at=tx.now))
