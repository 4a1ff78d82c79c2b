"""Writes a new run's queries and their first tasks, a batch at a time, in one transaction."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from nightcrawl.evidence.urls import parse_url
from nightcrawl.job import Filter, Query
from nightcrawl.scheduler.policy.priority import QueryOrder
from nightcrawl.scheduler.work.follow_up import RunWork, Want
from nightcrawl_db import runs
from nightcrawl_db.content import conversations, findings
from nightcrawl_db.content.conversations import Conversation
from nightcrawl_db.content.findings import Result, StoredQuery
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, Lane, TaskState, Verdict
from nightcrawl_db.queue.tasks import Task, TaskSpec, key_of
from nightcrawl_db.runs import Run

_BATCH = 1000
_NO_FILTER = Filter()


def take_in(tx: Transaction, run: Run, queries: Iterable[Query], previous: Run | None) -> None:
    """`previous` is the job's run before this one, whose unreached queries go first."""
    rotation = QueryOrder(tx, previous)
    counts: Counter[str] = Counter()
    placed, last_row = enumerate(queries), 0
    while batch := list(islice(placed, _BATCH)):
        rows = {query.row: query.cells for _, query in batch if query.row and query.row > last_row}
        last_row = max(rows, default=last_row)
        findings.add_rows(tx, run.id, rows)
        work = RunWork(tx, run, rotation.late_turn)
        _take_batch(work, [(query, place) for place, query in batch], rotation)
        work.close()
        counts.update("direct_urls" if query.text is None else "queries" for _, query in batch)
        counts.update("invalid" for _, query in batch if query.invalid)
    runs.change(tx, run.id, active_at=tx.now, **counts)


def _take_batch(work: RunWork, batch: Sequence[tuple[Query, int]], rotation: QueryOrder) -> None:
    tx, store = work.tx, work.store
    specs = [_spec(work, query) for query, _ in batch]
    made = iter(store.add([spec for spec in specs if spec]))
    stored: list[StoredQuery] = []
    wants: list[Want] = []
    direct: dict[StoredQuery, list[Result]] = {}
    searched_already: list[StoredQuery] = []
    for (query, place), spec in zip(batch, specs, strict=True):
        task = next(made) if spec else None
        kept = _stored(work, query, task, rotation.turn(query, task.target if task else None, place))
        stored.append(kept)
        if task is None:
            continue
        if query.text is None:
            direct[kept] = [Result(kept.id, 1, task.id, chosen=True)]
        elif task.state is TaskState.RECEIVED:
            searched_already.append(kept)
        if query.invalid:
            store.give_up(task, Gap.INVALID, query.invalid)
        else:
            wants.append(Want(task, 0 if kept.pages else 1, kept.turn))
    work.want(wants)
    store.save()
    findings.add_queries(tx, stored)
    work.add_results(direct)
    work.list_results(searched_already)
    if work.rules.answer:
        conversations.add(tx, [_conversation(work, query) for query in stored if query.question])


def _spec(work: RunWork, query: Query) -> TaskSpec | None:
    if query.text is not None:
        return work.search_spec(query.request) if query.request else None
    url = query.url or ""
    if query.invalid:
        return TaskSpec(Lane.FETCH, key_of(Lane.FETCH, f"invalid {url}"), "", url, None, 0)
    address = parse_url(url)
    return work.page_spec(address.url, address.domain)


def _stored(work: RunWork, query: Query, task: Task | None, turn: int) -> StoredQuery:
    is_direct = query.text is None
    return StoredQuery(
        id=findings.new_query_id(work.tx),
        run_id=work.run.id,
        label=query.label,
        row=query.row,
        text=query.text,
        question=query.question,
        search_id=None if is_direct or task is None else task.id,
        pages=1 if is_direct else query.pages,
        filter=None if is_direct or query.filter == _NO_FILTER else query.filter.to_json(),
        turn=turn,
        invalid=query.invalid,
        covered=False,
    )


def _conversation(work: RunWork, query: StoredQuery) -> Conversation:
    if query.search_id is None:
        return Conversation(query.id, query.run_id, verdict=Verdict.UNCONFIRMED, detail=query.invalid)
    search = work.store.get([query.search_id])[query.search_id]
    return Conversation(query.id, query.run_id, waiting_on=search.id if search.is_open else None)
