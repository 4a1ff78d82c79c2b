"""Stores a run's queries and their first tasks.

A large job is stored a part at a time while its first calls go out, so that other runs are never held up for long.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple

from nightcrawl.catalog import is_local
from nightcrawl.job import Filter, Job, Query
from nightcrawl.job.stored import layout_of
from nightcrawl.scheduler.policy.priority import QueryOrder
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.crawl import crawl_tasks
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.text.urls import parse_url
from nightcrawl_db import runs
from nightcrawl_db.content import cells, crawls, findings, reuse, rows
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.crawls import StoredCrawl
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, Lane, TaskState
from nightcrawl_db.queue.tasks import Task, TaskSpec, Want, key_of
from nightcrawl_db.runs import Run

PART = 4000
"""Queries and URLs in one transaction."""

_NO_FILTER = Filter()


class _Item(NamedTuple):
    query: Query
    spec: TaskSpec | None
    turn: int


class Intake:
    def __init__(self, tx: Transaction, job: Job, previous: Run | None) -> None:
        """`previous` is the job's run before this one, whose unreached queries go first."""
        self.job, self._order = job, QueryOrder(tx, previous)
        self._rest: Iterator[Query] = iter(())
        self._place: int | None = None

    def store_first(self, tx: Transaction, run: Run) -> None:
        """In the transaction that makes the run."""
        self._store(tx, run, self._read(run, 0))

    def store_more(self, database: Database, run_id: int) -> None:
        """Any process that has the job may, so each part is stored only if no other has stored it meanwhile."""
        with database.reading() as tx:
            run = runs.get(tx, run_id)
        if run.intake_at is not None:
            items = self._read(run, run.intake_at)
            with database.writing() as tx:
                if runs.get(tx, run_id).intake_at == run.intake_at:
                    self._store(tx, run, items)

    def _read(self, run: Run, place: int) -> list[_Item]:
        if place != self._place:
            self._rest = self.job.expand(datetime.fromtimestamp(run.started_at, UTC), skip=place)
        config, items = RunConfig.of(run), []
        for number, query in enumerate(islice(self._rest, None if run.trial else PART), place):
            spec = spec_of(config, query)
            items.append(_Item(query, spec, self._order.turn(query, spec.target if spec else query.text, number)))
        self._place = place + len(items)
        return items

    def _store(self, tx: Transaction, run: Run, items: Sequence[_Item]) -> None:
        queries, last_row = [item.query for item in items], rows.last_number(tx, run.id)
        rows.add(tx, run.id, {q.row: q.cells for q in queries if q.row and q.row > last_row})
        work = RunWork(tx, run, self._order.late_turn)
        _take(work, _take_new_pages(work, items, self._order.late_turn))
        work.close()
        searches, invalid = sum(q.text is not None for q in queries), sum(q.invalid is not None for q in queries)
        runs.count(tx, run.id, queries=searches, direct_urls=len(queries) - searches, invalid=invalid)
        place = (run.intake_at or 0) + len(items)
        is_over = len(items) < PART or place >= self.job.size
        runs.change(tx, run.id, active_at=tx.now, intake_at=None if is_over else place)


def _take_new_pages(work: RunWork, items: Sequence[_Item], late_turn: float) -> dict[int, _Item]:
    """Store the URLs that need no decision, as most of a large job's are. Gives the other items, by query id."""
    tx, run_id = work.tx, work.run.id
    since = min(run_id, work.wants.window.first_run_id) if work.wants.window else run_id
    known = reuse.known(tx, [spec.key for query, spec, _ in items if spec and query.text is None], since)
    urls, specs, rest = [], [], {}
    for query_id, item in zip(findings.new_query_ids(tx, len(items)), items, strict=True):
        query, spec, turn = item
        is_plain = query.text is None and not (query.crawl or query.invalid or _is_a_rows_start(work, query))
        if not (spec and is_plain) or turn >= late_turn or spec.key in known:
            rest[query_id] = item
        else:
            known.add(spec.key)
            urls.append((query_id, query.label, query.row, turn))
            specs.append(spec)
    findings.add_urls(tx, run_id, urls, work.store.add_first_pages(specs, [turn for *_, turn in urls]))
    return rest


def _take(work: RunWork, by_id: Mapping[int, _Item]) -> None:
    tx, store, items = work.tx, work.store, by_id.values()
    starts = [(spec.target, 0) for query, spec, _ in items if spec and query.crawl and not query.invalid]
    crawl_tasks(store, work.config, starts)
    made = iter(store.add([spec for _, spec, _ in items if spec]))
    stored: list[StoredQuery] = []
    begun: list[StoredCrawl] = []
    wants: list[Want] = []
    direct: dict[StoredQuery, list[Result]] = {}
    searched_already: list[StoredQuery] = []
    for query_id, (query, spec, turn) in by_id.items():
        task = next(made) if spec else None
        kept = _stored(work, query_id, query, task, turn)
        stored.append(kept)
        if task is None:
            continue
        if query.text is None:
            direct[kept] = [Result(kept.id, 1, task.id, chosen=True)]
        elif task.state is TaskState.RECEIVED:
            searched_already.append(kept)
        if query.invalid:
            store.give_up(task, Gap.INVALID, query.invalid)
            continue
        wants.append(Want(task, 0 if kept.pages else 1, turn))
        if _is_a_rows_start(work, query):
            kept.page_key = task.key
        if query.crawl:
            kept.crawl_id, kept.page_key, kept.depth = crawls.new_id(tx), task.key, 0
            place, bounds = (kept.crawl_id, kept.run_id, kept.label, kept.row), query.crawl.to_json()
            begun.append(StoredCrawl(*place, task.target, bounds, turn, address=task.target))
            if task.state is not TaskState.LEAD and not task.is_open:
                store.ended.append(task)  # read for an earlier part of the job, so no reply will start this crawl
    work.wants.add(wants)
    store.save()
    crawls.add(tx, begun)
    findings.add_queries(tx, stored)
    work.results.add(direct)
    work.results.list_for(searched_already)
    cells.add(tx, [_cell(work, query, by_id[query.id].query) for query in stored if query.text is not None])


def _is_a_rows_start(work: RunWork, query: Query) -> bool:
    """Other rows' crawls must be able to look it up, to keep out of it."""
    return work.rules.crawls and query.row is not None and query.text is None


def spec_of(config: RunConfig, query: Query) -> TaskSpec | None:
    """None for a search that takes no call."""
    if query.text is not None:
        search = None if query.invalid else query.search
        return config.search_spec(search) if search and not is_local(search.provider) else None
    url = query.url or ""
    if query.invalid:
        return TaskSpec(Lane.FETCH, key_of(Lane.FETCH, f"invalid {url}"), "", url, None, 0, config.rules.fetch.provider)
    address = parse_url(url)
    return config.page_spec(address.url, address.domain)


def _stored(work: RunWork, query_id: int, query: Query, task: Task | None, turn: int) -> StoredQuery:
    stored = StoredQuery(query_id, work.run.id, query.label, query.row, turn, query.invalid)
    if query.text is not None:
        stored.text, stored.question, stored.pages = query.text, query.question, query.pages
        stored.search_id = task.id if task else None
        stored.filter = None if query.filter == _NO_FILTER else query.filter.to_json()
        stored.search = query.search.options_json() if query.search else None
        stored.value_type = query.value_type.to_json() if query.value_type else None
    return stored


def _cell(work: RunWork, stored: StoredQuery, query: Query) -> Cell:
    key = None if query.row is None else layout_of(work.run).key_of(query.cells)
    cell = Cell(stored.id, stored.run_id, query.row, key, query.label)
    if query.invalid:
        return replace(cell, status=Gap.INVALID, stage=None)
    is_open = stored.search_id and work.store.get([stored.search_id])[stored.search_id].is_open
    return replace(cell, waiting_on=stored.search_id) if is_open else cell
