"""The real scheduler on a real database, with a clock that the test moves and replies that it makes up."""

import json
import random
from contextlib import ExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from nightcrawl.cells.fill import Filler
from nightcrawl.job import load_job
from nightcrawl.money import Prices
from nightcrawl.output.status import read_status
from nightcrawl.providers import Failure, FetchedPage, Hit, Hits, Reply
from nightcrawl.scheduler.heartbeat import Heartbeat
from nightcrawl.scheduler.policy.site_records import SiteRecords
from nightcrawl.scheduler.prepare import Outcome, prepare
from nightcrawl.scheduler.tick import TickInput, tick
from nightcrawl.scheduler.work import start
from nightcrawl.scheduler.work.intake import Intake
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.text.content.check import check_content
from nightcrawl.text.urls import parse_url
from nightcrawl_db import runs
from nightcrawl_db.enums import Billing, Lane
from nightcrawl_db.migrations import open_database
from nightcrawl_db.queue.workers import Machine

PRICES = Prices(*map(Decimal, ("0.75", "0.75", "0.3", "0.006", "1.2")))
TOO_MANY = Reply(Failure.THROTTLED, Billing.FREE, status=429)
REFUSED = Reply(Failure.REFUSED, Billing.FREE, status=403)
DOWN = Reply(Failure.TEMPORARY, Billing.FREE, status=503)
TIMED_OUT = Reply(Failure.TEMPORARY, Billing.FREE, status=504)
NO_FLAGS = Flags()
POLL = 0.5
_checked = cache(check_content)  # most replies are one page


def hits(*urls):
    found = Hits(tuple(Hit(parse_url(url), 2.0, 3, *[None] * 6) for url in urls))
    return Reply(found, Billing.BILLED if urls else Billing.FREE, status=200)


def text(body):
    return Reply(
        FetchedPage("A page", body, is_checked=True, rejection=_checked("A page", body)), Billing.BILLED, status=200
    )


def succeed(call):
    if call.channel.lane is Lane.FETCH:
        return text("The ferry leaves the north pier at seven, and comes back at noon. Tickets are sold on board.")
    slug = json.loads(call.payload)["query"].replace(" ", "-")
    return hits(*(f"https://{slug}-{n}.example/" for n in range(4)))


@dataclass
class Hand:
    """What a worker holds in memory."""

    heartbeat: Heartbeat
    life: ExitStack
    intake: Intake
    flying: list = field(default_factory=list)
    outcomes: list = field(default_factory=list)
    in_doubt: bool = False
    ending: object = None
    wakes_at: float = 0.0
    site_records: SiteRecords = field(default_factory=SiteRecords)


class Simulation:
    def __init__(self, address, folder):
        self.now = 1_800_000_000.0
        self.database = open_database(address, lambda: self.now)
        self.machine, self.folder = Machine(self.database), folder
        self.chance = random.Random(0)
        self.prices, self.notices, self.slowed, self.caps = PRICES, {}, {}, ()

    def job(self, name="job", **keys):
        path = self.folder / f"{name}.yaml"
        path.write_text(json.dumps(keys))
        return load_job(path)

    def decide(self, job, flags=NO_FLAGS):
        with self.database.reading() as tx:
            return start.decide(tx, self.machine, job, flags)

    def start(self, job, flags=NO_FLAGS, *, run_id=None, search_qps=100, fetch_qps=25):
        """As `run` does or, with a `run_id`, as `resume` does."""
        life, job = ExitStack(), job.trial(flags.first) if flags.first else job
        worker_id = life.enter_context(self.machine.new_worker())
        with self.database.writing() as tx:
            intake = Intake(tx, job, None if flags.first else runs.latest_non_trial(tx, job.name))
            if run_id:
                run = start.resume(tx, self.machine, run_id, flags).run
            else:
                decision = start.decide(tx, self.machine, job, flags)
                run = decision.run_to_take_up or start.new_run(job, flags, "USD", self.prices, needs_cap=False)
                run = start.begin(tx, self.machine, decision, run, intake, flags).run
            rates = {"search:deepseek": search_qps, "fetch:deepseek": fetch_qps, "fetch:direct": 50}
            heartbeat = Heartbeat(worker_id, run.id, self.machine, rates)
            heartbeat.announce(tx)
        return Hand(heartbeat, life, intake)

    def tick(self, hand, *, leaving=None, room=50, lose_the_answer=False):
        """With `lose_the_answer`, the commit goes through but the worker never hears so."""
        held = {call.id for call in hand.flying} | {outcome.call.id for outcome in hand.outcomes}
        given = TickInput(
            hand.outcomes,
            room=lambda _: room,
            holding=held if hand.in_doubt else None,
            leaving=leaving,
            is_idle=not hand.flying,
            caps=self.caps,
            site_records=hand.site_records,
        )
        result = self.database.write_beside_others(lambda tx: tick(tx, hand.heartbeat, given, self.chance))
        hand.in_doubt = lose_the_answer
        if lose_the_answer:
            return []
        hand.outcomes, hand.wakes_at = [], min(result.again_at, self.now + POLL)
        hand.flying += result.calls
        self.notices |= result.notices
        self.slowed |= result.slowed
        if result.is_intake_due:
            hand.intake.store_more(self.database, hand.heartbeat.run_id)
            hand.wakes_at = self.now
        if result.stages_due:
            Filler(self.database, self.run_of(hand), None).gather_pages()
            hand.wakes_at = self.now
        if result.ending:
            hand.ending = result.ending
            self.database.write(lambda tx: hand.heartbeat.leave(tx, has_delivered=result.must_deliver))
            hand.life.close()
        return result.calls

    def answer(self, hand, call, reply):
        hand.flying.remove(call)
        hand.outcomes.append(prepare(Outcome(call, 0.01, reply)))

    def play(self, hands, service=succeed, *, seconds=600, step=0.05):
        """Tick when a worker would, and answer each call when its time comes. Gives calls, workers and replies."""
        log, stop_at = [], self.now + seconds
        while self.now < stop_at and (working := [hand for hand in hands if not hand.ending]):
            for hand in working:
                if hand.outcomes or not self.now < hand.wakes_at <= self.now + POLL:
                    self.tick(hand)
            self.now += step
            due = [(call, hand) for hand in working for call in hand.flying if call.send_at <= self.now]
            for call, hand in sorted(due, key=lambda pair: pair[0].send_at):
                log.append((call, hand, service(call)))
                self.answer(hand, call, log[-1][2])
        return log

    def run_of(self, hand):
        with self.database.reading() as tx:
            return runs.get(tx, hand.heartbeat.run_id)

    def status(self, hand):
        with self.database.reading() as tx:
            return read_status(tx, runs.get(tx, hand.heartbeat.run_id), self.machine)
