"""A process's work on a run that has begun: its calls, its cells, and its delivery."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from nightcrawl.api import deliver
from nightcrawl.api.account import service_for
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.store import Store
from nightcrawl.cells.fill import Filler
from nightcrawl.errors import UsageError
from nightcrawl.money import format_money, to_units
from nightcrawl.output.delivery import Delivered
from nightcrawl.output.status import Status
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.policy.budget import SharedCap
from nightcrawl.scheduler.tick import Ending
from nightcrawl.scheduler.work import start
from nightcrawl.scheduler.work.intake import Intake
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.scheduler.work.start import Begun, StartMode
from nightcrawl.scheduler.worker import Worker
from nightcrawl.settings import Settings, Where
from nightcrawl.text.urls import load_suffix_list
from nightcrawl_db import runs
from nightcrawl_db.enums import Stage
from nightcrawl_db.errors import AwayError
from nightcrawl_db.runs import Run

if TYPE_CHECKING:
    from nightcrawl.watch.news import Diff


@dataclass(frozen=True)
class Ended:
    run: Run
    status: Status
    ending: Ending  # this process's own: others may still be working on the run
    delivered: Delivered = field(default_factory=Delivered)
    changes: "Diff | None" = None


def work_on(
    store: Store, where: Where, flags: Flags, begun: Begun, worker_id: str, intake: Intake | None, observer: RunObserver
) -> Ended:
    run, database = begun.run, store.database
    if begun.notice:
        observer.say(begun.notice)
    if begun.mode is StartMode.NOTHING:
        return _ended(store, run, Ending(run.reason, run.detail))
    notifier = deliver.checked_notifier(store.settings, observer.warn) if flags.allow_files and not run.trial else None
    # Loaded at the first reply, it would stall the loop, and that shows as 429s a second later.
    load_suffix_list()
    heartbeat = Heartbeat(worker_id, run.id, store.machine, store.settings.rates())
    with deliver.breakdown_told(notifier, where, run, observer.warn), observer.observing(store, run, begun.mode):
        with service_for(store.settings) as calling:
            caps, filler = _shared_caps(calling, flags, run), Filler(database, run, calling)
            worker = Worker(database, heartbeat, calling, observer.interrupts, observer.say, caps)
            store_more = partial(intake.store_more, database, run.id) if intake else None
            ending, is_mine = asyncio.run(_work(worker, filler, store_more))
        if is_mine:
            with heartbeat.beating(database):
                filler.fill_the_rest(lambda: observer.interrupts.count > 1)
                said = _take_edits(store, run)
                ended = _ended(store, run, ending)
                delivered, news = deliver.deliver(store, notifier, where, ended.run, ended.status, observer.warn)
            ended = replace(ended, delivered=replace(delivered, notices=(*said, *delivered.notices)), changes=news)
        else:
            ended = _ended(store, run, ending)
        has_delivered = is_mine and not (ended.delivered.failures and start.must_deliver_again(ended.run))
        database.write(partial(heartbeat.leave, has_delivered=has_delivered), through=AwayError)
    return ended


async def _work(worker: Worker, filler: Filler, store_more: Callable[[], None] | None) -> tuple[Ending, bool]:
    """Gives the worker's ending, and whether it is the one to deliver the run.

    The work that takes no call goes on beside the ticks, a short step at a time. The two meet only in the database.
    """
    steps: dict[str, asyncio.Future[None]] = {}

    def begin(name: str, step: Callable[[], None]) -> None:
        if name not in steps:
            steps[name] = asyncio.get_running_loop().run_in_executor(None, step)
            steps[name].add_done_callback(lambda _: worker.wake())

    async with aclosing(worker.ticks()) as ticks:
        while not (tick := await anext(ticks)).ending:
            for name in [name for name, step in steps.items() if step.done()]:
                with suppress(AwayError):  # the work is still due, so a later tick asks again
                    steps.pop(name).result()
            if tick.is_intake_due and store_more:
                begin("intake", store_more)
            if Stage.PAGES in tick.stages_due:
                begin(Stage.PAGES, filler.gather_pages)
            if Stage.MODEL in tick.stages_due:
                begin(Stage.MODEL, partial(filler.ask_model, begin_more=tick.has_room_for_chat))
    return tick.ending, tick.must_deliver


def _take_edits(store: Store, run: Run) -> list[str]:
    with store.database.reading() as tx:
        run = runs.get(tx, run.id)
    if not run.queries:
        return []
    from nightcrawl.api.corrections import take_edits

    return take_edits(store, run)


def _ended(store: Store, run: Run, ending: Ending) -> Ended:
    with store.database.reading() as tx:
        run = runs.get(tx, run.id)
        return Ended(run, store.status(tx, run), ending)


def _shared_caps(settings: Settings, flags: Flags, run: Run) -> tuple[SharedCap, ...]:
    caps = (flags.shared_cap,) if flags.shared_cap else ()
    if settings.daily_cost is None:
        return caps
    if run.currency != settings.currency:
        raise UsageError(
            f"NIGHTCRAWL_DAILY_COST is in {settings.currency}, but {run.name} is priced in {run.currency}."
        )
    amount = format_money(settings.daily_cost, settings.currency)
    message = f"All runs together have reached NIGHTCRAWL_DAILY_COST, {amount}. Raise it, or go on after 00:00 UTC."
    return (*caps, SharedCap(None, to_units(settings.daily_cost), message))
