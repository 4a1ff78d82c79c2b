"""Seeded mixes of claims, replies, crashes, freezes and commits in doubt, held to the promises at every step."""

import random
from collections import Counter

import pytest
from sqlalchemy import select

from nightcrawl.providers import Failure, Reply
from nightcrawl.scheduler.tick import Ending
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl_db import schema
from nightcrawl_db.enums import Billing, Lane, RunState, Stop
from nightcrawl_db.queue import tallies
from simulation import REFUSED, TIMED_OUT, TOO_MANY, hits, succeed, text
from stage import WALL, topics

OPEN = ("ready", "waiting", "sent")
PAGES = [f"{start}d{n % 7}.example/{n}" for n in range(16) for start in ("https://", "http://www.")]
FAILURES = [
    TOO_MANY,
    TIMED_OUT,
    Reply(Failure.TEMPORARY, Billing.UNKNOWN),
    Reply(Failure.UNREACHABLE, Billing.FREE),
    REFUSED,
    Reply(Failure.NOT_RETRIEVED, Billing.FREE, status=404),
]


class World:
    def __init__(self, simulation, seed):
        self.sim, self.pick = simulation, random.Random(seed)
        self.budget = self.pick.choice(
            [{}, {"calls": 25}, {"cost": 0.015}, {"retries": 3}, {"calls": 40, "retries": 5}]
        )
        self.job = simulation.job(
            queries=[*topics(9), "topic 0"],
            urls=PAGES[:3],
            fetch={"pages": 2, "stand_ins": 2},
            retry={"attempts": 3},
            budget=self.budget,
        )
        self.first = simulation.start(self.job)
        self.hands, self.frozen = [self.first], []
        self.replies, self.bill, self.sent = {}, 0, 0

    def join(self, flags=None):
        self.hands.append(self.sim.start(self.job, flags or Flags(), run_id=self.first.heartbeat.run_id))

    def tick(self, hand, **options):
        """The service bills a call as it arrives, whatever then becomes of its worker."""
        for call in self.sim.tick(hand, room=self.pick.randint(1, 6), **options):
            if self.pick.random() < 0.3:
                reply = self.pick.choice(FAILURES)
            elif call.channel.lane is Lane.SEARCH:
                reply = hits(*self.pick.sample(PAGES, self.pick.randint(0, 5)))
            else:
                reply = text(WALL) if self.pick.random() < 0.2 else succeed(call)
            self.replies[call.id] = reply
            self.sent += 1
            self.bill += reply.billing is Billing.BILLED or (reply.billing is Billing.UNKNOWN and self.sent % 2)
        if hand.ending:
            self.hands.remove(hand)

    def hear(self, hand, share):
        for call in [call for call in hand.flying if self.pick.random() < share]:
            self.sim.answer(hand, call, self.replies[call.id])

    def step(self):
        self.sim.now += self.pick.choice([0.05, 0.2, 0.6, 4])
        luck = self.pick.random()
        if not self.hands or (luck < 0.08 and len(self.hands) < 3):
            return self.join()
        hand = self.pick.choice(self.hands)
        if luck < 0.14:
            self.hands.remove(hand)
            hand.life.close()
        elif luck < 0.19:
            self.hands.remove(hand)
            self.frozen.append(hand)
            self.sim.now += 31
        elif luck < 0.24 and self.frozen:
            self.hands.append(self.frozen.pop())
        else:
            self.hear(hand, 0.6)
            self.tick(hand, lose_the_answer=luck > 0.93, leaving=Ending(Stop.INTERRUPTED) if luck < 0.27 else None)
        return None

    def wind_down(self):
        for _ in range(400):
            if not self.hands:
                return
            for hand in list(self.hands):
                self.sim.now += 2
                self.hear(hand, 1)
                self.tick(hand)
        pytest.fail("the run never ended")

    def table(self, table):
        with self.sim.database.reading() as tx:
            return tx.rows(select(table))

    def check(self, *, is_capped=True):
        status, calls, tasks = self.sim.status(self.first), self.table(schema.calls), self.table(schema.tasks)
        assert status.calls.billed <= self.bill <= status.calls.billed + status.calls.unknown
        assert self.sent <= status.calls.total
        assert status.calls.retries <= self.budget.get("retries", 10**6)
        if is_capped:
            assert status.calls.total <= self.budget.get("calls", 10**6)
            assert float(status.cost.at_most) <= self.budget.get("cost", 10**6)
        assert max(task.attempts for task in tasks) <= 3
        assert Counter(call.task_id for call in calls if call.billing == "billed") == Counter(
            {task.id: task.billed_calls for task in tasks}
        )
        assert sum(day.cost for day in self.table(schema.shared_costs)) == sum(call.cost for call in calls)
        heads = {}
        for task in sorted((task for task in tasks if task.state == "ready"), key=lambda task: -task.priority):
            heads[task.lane, task.domain] = task.priority
        assert {(queue.lane, queue.domain): queue.head for queue in self.table(schema.queues)} == heads
        with self.sim.database.reading() as tx:
            counted = tallies.read(tx, self.first.heartbeat.run_id)
        for lane, tally in counted.items():
            own, ledger = [t for t in tasks if t.lane == lane], [call for call in calls if call.lane == lane]
            assert (tally.open, tally.first_open, tally.sent, tally.retrying, tally.received, tally.tasks) == (
                sum(task.state in OPEN for task in own),
                sum(task.state in OPEN and task.tier == 0 for task in own),
                sum(task.state == "sent" for task in own),
                sum(task.state in OPEN and task.tries > 0 for task in own),
                sum(task.state == "received" for task in own),
                sum(task.state != "barred" for task in own),
            )
            assert (tally.calls, tally.billed_cost, tally.unknown_cost) == (
                len(ledger),
                sum(call.cost for call in ledger if call.billing == "billed"),
                sum(call.cost for call in ledger if call.billing == "unknown"),
            )

    def check_nothing_was_lost(self):
        states = {task.id: task.state for task in self.table(schema.tasks)}
        assert not set(states.values()) & set(OPEN)
        results, found = self.table(schema.results), Counter(hit.search_id for hit in self.table(schema.hits))
        for query in self.table(schema.queries):
            own = [states[r.page_id] for r in sorted(results, key=lambda r: r.rank) if r.query_id == query.id]
            assert len(own) == (found[query.search_id] if query.text else 1)
            assert query.covered == ("received" in own)
            assert own.count("received") >= query.pages or "lead" not in own[: query.pages + 2]
        status = self.sim.status(self.first)
        assert status.queries.covered + status.direct_urls.covered == sum(q.covered for q in self.table(schema.queries))


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=pytest.mark.on("sqlite" if seed % 4 else "postgres")) for seed in range(12)]
)
def test_no_mix_of_mishaps_breaks_a_promise(simulation, seed):
    world = World(simulation, seed)
    for _ in range(70):
        world.step()
        world.check()
    world.hands += world.frozen
    world.join()
    world.wind_down()
    world.check()
    assert simulation.run_of(world.first).reason in (None, Stop.BUDGET)

    world.join(Flags(max_cost=(100, None), max_calls=10_000))
    world.wind_down()
    world.check(is_capped=False)
    assert simulation.run_of(world.first).state is RunState.FINISHED
    world.check_nothing_was_lost()
