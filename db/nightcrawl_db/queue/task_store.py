"""The only code that moves a task.

A `TaskStore` holds the tasks of one run that a transaction has read or made. Its verbs move them in memory, and
`save` writes them in a few batched statements, with the queues and the tallies kept in step.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import MISSING, fields
from typing import Any

from sqlalchemy import Select, bindparam, select

from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.enums import Channel, Gap, Lane, Source, TaskState
from nightcrawl_db.queue import queues, tallies
from nightcrawl_db.queue.tasks import COPIED, ENDED, OPEN, UNCALLED, Copy, Task, TaskSpec
from nightcrawl_db.schema import HAS_TEXT, IS_EXHAUSTED, IS_SENT, IS_WAITING, tasks

_UNCOUNTED = frozenset({TaskState.BARRED, TaskState.SITEMAP})


def _priority(task: Task) -> int:
    """Lowest first: first pages, then the least tried, then the lowest tier, then by turn.

    A first page's retry goes before a second page, because a cap keeps money back for it. Every search may cover
    a query, whether or not a page is to follow, so searches have no tiers here.
    """
    tier = 0 if task.lane is Lane.SEARCH else task.tier
    return (tier > 0) << 62 | min(task.attempts, 15) << 58 | min(tier, 15) << 54 | task.turn


def _task(row: AnyRow) -> Task:
    task = Task(*row)
    task.lane, task.state = Lane(task.lane), TaskState(task.state)
    task.reason, task.source = task.reason and Gap(task.reason), task.source and Source(task.source)
    return task


_NAMES = [field.name for field in fields(Task)]
_SELECT = select(*(tasks.c[name] for name in _NAMES))
_IN_RUN = _SELECT.where(tasks.c.run_id == bindparam("run_id"))
_BY_ID = _SELECT.where(tasks.c.id.in_(AMONG))
_BY_KEY = _IN_RUN.where(tasks.c.key.in_(AMONG))
_SENT_BY = _IN_RUN.where(IS_SENT, tasks.c.worker_id == bindparam("worker"))
_SENT_BY_NONE_OF = _IN_RUN.where(IS_SENT, tasks.c.worker_id.not_in(AMONG))
_DUE = _IN_RUN.where(IS_WAITING, tasks.c.due_at <= bindparam("by")).order_by(tasks.c.due_at).limit(1000)
_EXHAUSTED = _IN_RUN.where(IS_EXHAUSTED).limit(1000)
_WITH_TEXT = select(tasks.c.id).where(tasks.c.run_id == bindparam("run_id"), HAS_TEXT, tasks.c.lane == Lane.FETCH)
_NEXT_DUE = (
    select(tasks.c.due_at).where(tasks.c.run_id == bindparam("run_id"), IS_WAITING).order_by(tasks.c.due_at).limit(1)
)
_LAST_READ = (
    select(tasks.c.final_url)
    .where(tasks.c.run_id == bindparam("run_id"), HAS_TEXT)
    .order_by(tasks.c.fetched_at.desc())
    .limit(200)
)
_MOVING = _NAMES[_NAMES.index("state") :]
_ROUTING = ("domain", "request", "price", "provider")
_FRESH = {field.name: field.default for field in fields(Task) if field.default not in (None, MISSING)}
_SENDING = ("state", "call_id", "worker_id")


def last_read_directly(tx: Transaction, run_id: int) -> list[str]:
    """The addresses, of those among the run's latest pages, in the order in which they were read."""
    return [url for (url,) in reversed(tx.rows(_LAST_READ, run_id=run_id)) if url]


class TaskStore:
    def __init__(self, tx: Transaction, run_id: int) -> None:
        self._tx, self._run_id = tx, run_id
        self.tallies: tallies.Tallies = defaultdict(tallies.Tally)
        """In a shared transaction they hold only its own changes, until `lock`."""
        self._saved_tallies = {} if tx.is_shared else self._read_tallies()
        self._by_id: dict[int, Task] = {}
        self._by_key: dict[bytes, Task] = {}
        self._new: dict[Task, None] = {}
        self._moved: dict[Task, None] = {}
        self._sending: list[Task] = []
        self._rerouted: list[Task] = []
        self._stirred: set[tuple[Channel, str]] = set()
        self.ended: list[Task] = []
        """The tasks that have ended and that the caller has not yet followed up."""

    def lock(self) -> None:
        """Save what needs no lock, and wait for the other ticks."""
        self.save()
        if self._tx.is_shared:
            self._tx.lock()
            self._saved_tallies = self._read_tallies()

    def _read_tallies(self) -> tallies.Tallies:
        stored = tallies.by_channel(self._tx, self._run_id)
        tallies.add(self.tallies, stored)
        return stored

    # Reading. What was moved since the last `save` is found by id and by key, but not by state.

    def get(self, ids: Collection[int]) -> dict[int, Task]:
        self._read_among(_BY_ID, {task_id for task_id in ids if task_id not in self._by_id})
        return {task_id: self._by_id[task_id] for task_id in ids}

    def find(self, keys: Collection[bytes]) -> dict[bytes, Task]:
        self._read_among(_BY_KEY, {key for key in keys if key not in self._by_key})
        return {key: self._by_key[key] for key in keys if key in self._by_key}

    def sent_by(self, worker_id: str) -> list[Task]:
        return self._read(_SENT_BY, worker=worker_id)

    def sent_by_none_of(self, worker_ids: Sequence[str]) -> list[Task]:
        return self._read(_SENT_BY_NONE_OF, among=worker_ids)

    def due(self) -> list[Task]:
        return self._read(_DUE, by=self._tx.now)

    def exhausted(self) -> list[Task]:
        return self._read(_EXHAUSTED)

    def ids_with_text(self) -> list[int]:
        return sorted(task_id for (task_id,) in self._tx.rows(_WITH_TEXT, run_id=self._run_id))

    def next_due(self) -> float | None:
        due_at: float | None = self._tx.value(_NEXT_DUE, run_id=self._run_id)
        return due_at

    def _read(self, statement: Select[*tuple[Any, ...]], **values: object) -> list[Task]:
        return self._hold(self._tx.rows(self._tx.locking(statement), run_id=self._run_id, **values))

    def _read_among(self, statement: Select[*tuple[Any, ...]], among: Collection[object]) -> None:
        self._hold(self._tx.among(self._tx.locking(statement), among, run_id=self._run_id))

    def _hold(self, rows: Iterable[AnyRow]) -> list[Task]:
        held = []
        for row in rows:
            task = self._by_id.get(row[0])
            if task is None:
                task = _task(row)
                self._by_id[task.id] = self._by_key[task.key] = task
            held.append(task)
        return held

    # Moving

    def add(self, specs: Sequence[TaskSpec]) -> list[Task]:
        """The task of each spec, made as a lead if the run has none yet."""
        found = self._find_or_make(specs, TaskState.LEAD)
        for task in found:
            if task.state is TaskState.BARRED:
                self._move(task, TaskState.UNAVAILABLE)
        return found

    def add_first_pages(self, specs: Sequence[TaskSpec], turns: Sequence[int]) -> range:
        """What `add` and `want` do, in a third of the time, for pages that the run lacks. Gives their ids."""
        ids = self._tx.new_ids(tasks, len(specs))
        for (provider, price), count in Counter((spec.provider, spec.price) for spec in specs).items():
            channel = Channel(Lane.FETCH, provider)
            rows = [
                {"id": task_id, "key": key, "domain": domain, "target": url, "turn": turn, "priority": turn}
                for task_id, (_, key, domain, url, _, _, of), turn in zip(ids, specs, turns, strict=True)
                if of == provider
            ]
            same = {name: value for name, value in _FRESH.items() if name not in rows[0]} | {"state": TaskState.READY}
            self._tx.insert(tasks, rows, **same, **channel._asdict(), run_id=self._run_id, price=price)
            tallies.add(self.tallies, {channel: tallies.Tally(tasks=count, open=count, first_open=count)})
            self._stirred |= {(channel, domain) for domain in {spec.domain for spec in specs}}
        return ids

    def bar(self, specs: Sequence[TaskSpec], detail: str) -> None:
        """Refuse these pages, now or whenever they are found. A call that is in flight is its page's last."""
        for task in self._find_or_make(specs, TaskState.BARRED):
            if task.state in (TaskState.BARRED, TaskState.SENT):
                self._move(task, task.state, reason=Gap.REFUSED, detail=detail)
            elif task.state in UNCALLED or task.reason is Gap.RETRIES_EXHAUSTED:
                self.give_up(task, Gap.REFUSED, detail)

    def want(self, task: Task, tier: int, turn: int) -> None:
        """Queue a lead, or bring an open task forward."""
        if task.state is TaskState.LEAD:
            self._move(task, TaskState.READY, tier=tier, turn=turn)
        elif task.is_open and (tier, turn) < (task.tier, task.turn):
            self._move(task, task.state, tier=tier, turn=turn)

    def send(self, task: Task, call_id: int, worker_id: str) -> None:
        self._count(task, -1)
        self._stirred.add((task.channel, task.domain))
        task.state, task.call_id, task.worker_id = TaskState.SENT, call_id, worker_id
        self._count(task, 1)
        self._sending.append(task)

    def charge(self, task: Task) -> None:
        task.billed_calls += 1
        self._moved[task] = None

    def spend_attempt(self, task: Task, http_status: int | None) -> None:
        self.tallies[task.channel].retries += task.tries > 0
        self._move(task, task.state, attempts=task.attempts + 1, tries=task.tries + 1, http_status=http_status)

    def hold(self, task: Task, seconds: float, http_status: int | None, detail: str | None) -> None:
        """Wait after a call that failed through no fault of the task's. It counts against none of its limits."""
        facts = {"attempts": task.attempts + 1, "http_status": http_status, "detail": detail}
        self._move(task, TaskState.WAITING, due_at=self._tx.now + seconds, **facts)

    def postpone(self, task: Task, seconds: float) -> None:
        """Wait for something that the task needs, and let those behind it pass."""
        self._move(task, TaskState.WAITING, due_at=self._tx.now + seconds)

    def reroute(self, task: Task, spec: TaskSpec) -> None:
        """Have another provider, or another request, get the task."""
        self._move(task, task.state, request=spec.request, price=spec.price, provider=spec.provider)
        self._rerouted.append(task)

    def redirect(self, task: Task, url: str, domain: str) -> None:
        """Queue the next hop, under the throttle of the domain that it goes to."""
        self._move(task, TaskState.READY, final_url=url, domain=domain, redirects=(task.redirects or 0) + 1)
        self._rerouted.append(task)

    def set_domain(self, task: Task, domain: str) -> None:
        """Put a page under another domain's throttle, or back under its own."""
        if task.state is TaskState.READY:
            self._stirred |= {(task.channel, task.domain), (task.channel, domain)}
        task.domain = domain
        self._rerouted.append(task)

    def release(self, task: Task) -> None:
        """Queue a task again: its backoff is over, or its call came to nothing."""
        self._move(task, TaskState.READY, due_at=None)

    def back_off(self, task: Task, seconds: float, detail: str | None) -> None:
        self._move(task, TaskState.WAITING, due_at=self._tx.now + seconds, waited=task.waited + seconds, detail=detail)

    def receive(self, task: Task, copy: Copy) -> None:
        self._keep(task, copy)
        self._move(task, TaskState.RECEIVED, reason=None, detail=None)

    def receive_sitemap(self, task: Task, copy: Copy) -> None:
        self._keep(task, copy)
        self._move(task, TaskState.SITEMAP, reason=None, detail=None)

    def give_up(self, task: Task, reason: Gap, detail: str | None, rejected: Copy | None = None) -> None:
        if rejected:
            self._keep(task, rejected)
        self._move(task, TaskState.UNAVAILABLE, reason=reason, detail=detail)

    def reopen(self, task: Task) -> None:
        """Give an exhausted task a fresh first try."""
        afresh = dict.fromkeys(("reason", "detail", "due_at", "final_url", "redirects"))
        self._move(task, TaskState.READY, tries=0, waited=0.0, **afresh)

    def forget_request(self, task: Task) -> None:
        """Free a model turn's request, once its reply has been used."""
        task.request = None
        self._update([task], ["request"])

    def _find_or_make(self, specs: Sequence[TaskSpec], state: TaskState) -> list[Task]:
        known = self.find([spec.key for spec in specs])
        for spec in specs:
            if spec.key not in known:
                task = Task(self._tx.new_unlocked_id(tasks), self._run_id, *spec, state)
                known[task.key] = self._by_id[task.id] = self._by_key[task.key] = task
                self._new[task] = None
                self._count(task, 1)
        return [known[spec.key] for spec in specs]

    def _keep(self, task: Task, copy: Copy) -> None:
        vars(task).update({name: getattr(copy, name) for name in COPIED})

    def _move(self, task: Task, state: TaskState, **changes: object) -> None:
        if task.reason is Gap.REFUSED and (state in UNCALLED or changes.get("reason") is Gap.RETRIES_EXHAUSTED):
            state, changes = TaskState.UNAVAILABLE, {}  # it was barred while in flight
        self._count(task, -1)
        if task.state is TaskState.READY:
            self._stirred.add((task.channel, task.domain))
        if state is not TaskState.SENT:
            task.call_id = task.worker_id = None
        if state in ENDED:
            self.ended.append(task)
        vars(task).update(changes, state=state)
        if state is TaskState.READY:
            self._stirred.add((task.channel, task.domain))
        task.priority = _priority(task)
        self._count(task, 1)
        self._moved[task] = None

    def _count(self, task: Task, sign: int) -> None:
        tally, state = self.tallies[task.channel], task.state
        if state not in _UNCOUNTED:
            tally.tasks += sign
        if state in OPEN:
            first = sign if task.tier == 0 else 0
            tally.open += sign
            tally.first_open += first
            if task.tries:
                tally.retrying += sign
            if state is TaskState.SENT:
                tally.sent += sign
                tally.first_sent += first
        elif state is TaskState.RECEIVED:
            tally.received += sign
        elif state is TaskState.UNAVAILABLE:
            tally.unavailable += sign

    # Writing

    def save(self) -> None:
        """Write the tasks that were made or moved."""
        self._tx.insert(tasks, [vars(task) for task in self._new])
        self._update([task for task in self._moved if task not in self._new], _MOVING)
        self._update(self._sending, _SENDING)
        self._update(self._rerouted, _ROUTING)
        for pending in (self._new, self._moved, self._sending, self._rerouted):
            pending.clear()

    def save_queues(self) -> None:
        self.save()
        queues.refresh(self._tx, self._run_id, self._stirred)
        self._stirred.clear()

    def close(self) -> None:
        """Save, and write the tallies too. The last thing to do with a store."""
        self.save_queues()
        tallies.write(self._tx, self._run_id, self.tallies, self._saved_tallies)

    def _update(self, moved: list[Task], names: Sequence[str]) -> None:
        self._tx.update(tasks, [{name: vars(task)[name] for name in ("id", *names)} for task in moved])
