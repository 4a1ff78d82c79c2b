import pytest

from nightcrawl_db.enums import Channel, Lane
from nightcrawl_db.queue import queues


@pytest.mark.on("sqlite")
def test_refreshing_a_queue_does_not_walk_its_tasks(simulation):
    hand = simulation.start(simulation.job(urls=[f"https://one.example/{n}" for n in range(1000)]))
    steps = []
    with simulation.database.writing() as tx:
        tx.connection.connection.driver_connection.set_progress_handler(lambda: steps.append(1), 1)
        queues.refresh(tx, hand.heartbeat.run_id, [(Channel(Lane.FETCH, "deepseek"), "one.example")])
    assert 0 < len(steps) < 500
