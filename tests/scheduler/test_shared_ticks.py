"""On PostgreSQL, workers store their replies side by side, and take turns only to spend."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from nightcrawl_db.engine.transaction import Transaction
from simulation import hits, succeed
from stage import sites, topics, until

pytestmark = pytest.mark.on("postgres")


@pytest.fixture
def held_before_the_lock(simulation, monkeypatch):
    """Holds a worker's tick when it has stored its replies, for as long as the block lasts."""

    @contextmanager
    def hold(hand):
        has_stored, may_go, lock = threading.Event(), threading.Event(), Transaction.lock

        def late(tx):
            if not has_stored.is_set():
                has_stored.set()
                may_go.wait(30)
            lock(tx)

        monkeypatch.setattr(Transaction, "lock", late)
        with ThreadPoolExecutor(2) as pool:
            ticking = pool.submit(simulation.tick, hand)
            assert has_stored.wait(30)
            try:
                yield pool
            finally:
                may_go.set()
            ticking.result()

    return hold


def two_with_replies(simulation, reply, **keys):
    job = simulation.job(**keys)
    hands = [simulation.start(job), simulation.start(job)]
    for hand in hands:
        (call,) = simulation.tick(hand, room=1)
        simulation.answer(hand, call, reply(call))
    return hands


def waiting_for_locks(simulation):
    with simulation.database.reading() as tx:
        return tx.value(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))


def test_a_worker_settles_and_claims_while_another_stores_its_replies(simulation, held_before_the_lock):
    slow, quick = hands = two_with_replies(simulation, succeed, queries=topics(2), budget={"calls": 6})
    with held_before_the_lock(slow):
        assert simulation.tick(quick)
    simulation.play(hands)
    status = simulation.status(quick)
    assert (status.reason, status.calls.billed, status.queries.covered) == ("budget", 6, 2)


@pytest.mark.parametrize("is_known", [False, True], ids=["a new page", "a page that the run has"])
def test_a_page_that_two_workers_find_at_once_is_read_once_for_both(simulation, held_before_the_lock, is_known):
    (url,) = sites(1)
    job = simulation.job(queries=topics(3 if is_known else 2))
    slow, quick = hands = [simulation.start(job), simulation.start(job)]
    calls = [(hand, *simulation.tick(hand, room=1)) for hand in [*hands, *[quick] * is_known]]
    if is_known:
        simulation.answer(*calls.pop(), hits(url))
        simulation.tick(quick, room=0)
    for hand, call in calls:
        simulation.answer(hand, call, hits(url))
    with held_before_the_lock(slow) as pool:
        ticking = pool.submit(simulation.tick, quick)
        until(lambda: waiting_for_locks(simulation))
    ticking.result()
    assert [call.payload for call, _, _ in simulation.play(hands)] == [url]
    status = simulation.status(quick)
    assert (status.state, status.queries.covered) == ("finished", job.size)
