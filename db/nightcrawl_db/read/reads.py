"""A run's rows as the exports and the report read them: in job order, a batch of queries at a time.

No statement joins the large tables. A run is read moments after it was written, when PostgreSQL's statistics are
at their stalest, and a join planned on those can scan a whole table for every batch.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from nightcrawl_db.content import cells, claims, findings, rows, texts
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.read import archives
from nightcrawl_db.runs import Run
from nightcrawl_db.schema import calls, hits, queries, tasks
from nightcrawl_db.schema import texts as text_table

_QUERIES_A_BATCH = 100
_BODIES_A_BATCH = 64
_LONGEST_BATCHED_BODY = 50_000


class Outcome(NamedTuple):
    """Where a search or a page stands."""

    id: int
    key: bytes
    target: str
    domain: str
    state: str
    reason: str | None
    detail: str | None
    http_status: int | None
    attempts: int
    tries: int
    billed_calls: int
    title: str | None
    text_id: int | None
    source: str | None
    fetched_at: float | None
    reused: bool
    provider: str
    final_url: str | None
    content_type: str | None


class Call(NamedTuple):
    lane: str
    target: str
    attempt: int
    started_at: float
    duration_ms: int | None
    http_status: int | None
    billing: str
    cost: int
    request_id: str | None
    error: str | None
    provider: str
    unknown_cost: int = 0


@dataclass(frozen=True)
class Batch:
    """Some queries, and all that they refer to but the page bodies."""

    queries: Sequence[StoredQuery]
    rows: Mapping[int, rows.Values]  # by number
    results: Mapping[int, Sequence[Result]]  # by query
    outcomes: Mapping[int, Outcome]  # by task
    hits: Mapping[int, StoredHit]
    cells: Mapping[int, Cell]  # by query
    claims: Mapping[int, Sequence[Claim]]  # by query


OUTCOMES = select(*(tasks.c[name] for name in Outcome._fields))
CALL_TARGET = func.coalesce(
    calls.c.target, select(tasks.c.target).where(tasks.c.id == calls.c.task_id).scalar_subquery()
)
CALLS = select(*(CALL_TARGET if name == "target" else calls.c[name] for name in Call._fields)).order_by(calls.c.id)
_QUERIES = (
    findings.QUERIES.where(queries.c.run_id == bindparam("run_id"), queries.c.id > bindparam("after"))
    .order_by(queries.c.id)
    .limit(_QUERIES_A_BATCH)
)
_OUTCOMES_BY_ID = OUTCOMES.where(tasks.c.id.in_(AMONG))
_HITS = findings.HITS.where(hits.c.id.in_(AMONG))
_OPENINGS = select(text_table.c.id, func.substr(text_table.c.body, 1, _LONGEST_BATCHED_BODY + 1)).where(
    text_table.c.id.in_(AMONG)
)


def batches(tx: Transaction, run_id: int, *, with_urls: bool = True) -> Iterator[Batch]:
    if not with_urls:
        ids = cells.query_ids(tx, run_id)
        for start in range(0, len(ids), _QUERIES_A_BATCH):
            some = findings.queries_by_id(tx, ids[start : start + _QUERIES_A_BATCH])
            yield gather(tx, run_id, sorted(some, key=lambda query: query.id))
        return
    after = 0
    while some := [StoredQuery(*row) for row in tx.rows(_QUERIES, run_id=run_id, after=after)]:
        yield gather(tx, run_id, some)
        after = some[-1].id


def ledger(tx: Transaction, run: Run) -> Iterator[Call]:
    if run.archived:
        return (Call(*row) for row in archives.rows(tx, run.id, archives.LEDGER))
    return (Call(*row) for row in tx.stream(CALLS.where(calls.c.run_id == run.id)))


def gather(tx: Transaction, run_id: int, some: Sequence[StoredQuery]) -> Batch:
    results = findings.results_of(tx, [query.id for query in some])
    listed = [result for ranked in results.values() for result in ranked]
    task_ids = {result.page_id for result in listed} | {query.search_id for query in some if query.search_id}
    hit_ids = {result.hit_id for result in listed if result.hit_id}
    searched = [query for query in some if query.text is not None]
    return Batch(
        queries=some,
        rows=rows.numbered(tx, run_id, [query.row for query in some]),
        results=results,
        outcomes={row[0]: Outcome(*row) for row in tx.among(_OUTCOMES_BY_ID, task_ids)},
        hits={row[0]: StoredHit(*row) for row in tx.among(_HITS, hit_ids)},
        cells=cells.by_id(tx, [query.id for query in searched]),
        claims=claims.of_queries(tx, [query.id for query in searched if query.question]),
    )


class Bodies:
    """Page bodies, read a few megabytes ahead in the order in which they will be asked for."""

    def __init__(self, tx: Transaction, text_ids: Collection[int]) -> None:
        self._tx = tx
        self._order = list(text_ids)
        self._at = 0
        self._openings: dict[int, str | None] = {}

    def get(self, text_id: int) -> str | None:
        """None when the text was pruned."""
        if text_id not in self._openings:
            self._at = self._place_of(text_id)
            ahead = set(self._order[self._at : self._at + _BODIES_A_BATCH])
            self._openings = {row[0]: row[1] for row in self._tx.among(_OPENINGS, ahead)}
        opening = self._openings[text_id]
        # Sizes are not stored, so a batch is bounded by taking only the opening of each body.
        return texts.body(self._tx, text_id) if opening and len(opening) > _LONGEST_BATCHED_BODY else opening

    def _place_of(self, text_id: int) -> int:
        try:
            return self._order.index(text_id, self._at)
        except ValueError:
            return self._order.index(text_id)
