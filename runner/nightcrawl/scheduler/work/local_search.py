"""Searches of the pages that the run has read. They take no call, so they are done beside the ticks."""

from collections.abc import Callable

from nightcrawl.catalog import is_local
from nightcrawl.job import Search
from nightcrawl.providers.replies import Hit
from nightcrawl.scheduler.work.config import local_search
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.queue import queues

_AT_A_TIME = 50
_NOTHING = "No page that the run has read matched the query."


def search_locally(database: Database, run_id: int, find: Callable[[Search, int | None], list[Hit]]) -> None:
    """Another process may do the same searches meanwhile. The first to store them counts."""
    with database.reading() as tx:
        store = RunWork(tx, runs.get(tx, run_id)).store
        channels = [channel for channel in store.tallies if is_local(channel.provider)]
        waiting = store.get([key for channel in channels for key in queues.front(tx, run_id, channel, "", _AT_A_TIME)])
    found = {task.id: find(*local_search(task.request or "")) for task in waiting.values()}
    with database.writing() as tx:
        work = RunWork(tx, runs.get(tx, run_id))
        searches = [task for task in work.store.get(found).values() if task.state is TaskState.READY]
        for task in searches:
            if not found[task.id]:
                work.store.give_up(task, Gap.NO_RESULTS, _NOTHING)
        work.record_searches([(task, found[task.id], {}) for task in searches if found[task.id]])
        work.close()
