"""What one page or one query has left in the tables."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from nightcrawl_db.content.findings import HITS, RESULTS, Result, StoredHit
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState
from nightcrawl_db.queue.tasks import turn_key
from nightcrawl_db.read.reads import CALL_TARGET, CALLS, OUTCOMES, Call, Outcome
from nightcrawl_db.schema import calls, hits, queries, results, spelt_out, tasks

_QUERIES_A_BATCH = 100


class Wording(NamedTuple):
    """The ways in which a query can be named."""

    query_id: int
    text: str
    sent: str | None
    question: str | None


def wordings(tx: Transaction, run_id: int) -> Iterator[Wording]:
    sent = select(tasks.c.target).where(tasks.c.id == queries.c.search_id).scalar_subquery()
    statement = select(queries.c.id, queries.c.text, sent, queries.c.question).order_by(queries.c.id)
    return (
        Wording(*row) for row in tx.stream(statement.where(queries.c.run_id == run_id, queries.c.text.is_not(None)))
    )


def urls(tx: Transaction, run_id: int, *, invalid_only: bool = False) -> Iterator[tuple[int, str]]:
    """The id and URL of each result's page."""
    listing = select(queries.c.id).where(queries.c.run_id == run_id)
    if invalid_only:
        listing = listing.where(queries.c.invalid.is_not(None))
    url = select(tasks.c.target).where(tasks.c.id == results.c.page_id).scalar_subquery()
    of_queries = select(results.c.page_id, url).where(results.c.query_id.in_(AMONG))
    # Given a subquery in place of the ids, PostgreSQL reads the results of every run.
    query_ids = [query_id for (query_id,) in tx.stream(listing)]
    for start in range(0, len(query_ids), _QUERIES_A_BATCH):
        yield from ((row[0], row[1]) for row in tx.among(of_queries, query_ids[start : start + _QUERIES_A_BATCH]))


def pages(tx: Transaction, run_id: int, keys: Collection[bytes]) -> dict[bytes, Outcome]:
    statement = OUTCOMES.where(tasks.c.key.in_(AMONG), tasks.c.run_id == run_id, tasks.c.state != TaskState.BARRED)
    return {row.key: Outcome(*row) for row in tx.among(statement, keys)}


def outcomes(tx: Transaction, task_ids: Collection[int]) -> dict[int, Outcome]:
    return {row.id: Outcome(*row) for row in tx.among(OUTCOMES.where(tasks.c.id.in_(AMONG)), task_ids)}


def redirected_to(tx: Transaction, run_id: int, url: str) -> Outcome | None:
    """The page whose redirects led through this address."""
    hop = select(calls.c.task_id).where(calls.c.run_id == run_id, calls.c.target == url).order_by(calls.c.id)
    task_id = tx.value(hop.limit(1))
    return outcomes(tx, [task_id])[task_id] if task_id else None


def listings(tx: Transaction, page_id: int) -> list[Result]:
    """The page's place under each query that has it, in job order."""
    statement = RESULTS.where(results.c.page_id == page_id)
    return [Result(*row) for row in tx.rows(statement.order_by(results.c.query_id))]


def hit(tx: Transaction, hit_id: int) -> StoredHit:
    (row,) = tx.rows(HITS.where(hits.c.id == hit_id))
    return StoredHit(*row)


def calls_for(tx: Transaction, run_id: int, task_id: int) -> list[Call]:
    return _calls(tx, run_id, calls.c.task_id == task_id)


def fetches_of(tx: Transaction, run_id: int, url: str) -> list[Call]:
    """For an address that is no page of its own, such as a robots.txt."""
    return _calls(tx, run_id, calls.c.target == url)


def searches_for(tx: Transaction, run_id: int, sent: str) -> list[Call]:
    """By the text alone, which is all that leads to a search that the model asked for."""
    return _calls(tx, run_id, spelt_out(calls.c.lane, Lane.SEARCH), CALL_TARGET.in_([sent]))


def model_calls(tx: Transaction, run_id: int, query_id: int, steps: int) -> list[Call]:
    keys = [turn_key(query_id, step) for step in range(1, steps + 1)]
    turns = tx.among(select(tasks.c.id).where(tasks.c.key.in_(AMONG), tasks.c.run_id == run_id), keys)
    return _calls(tx, run_id, calls.c.task_id.in_([turn.id for turn in turns]))


def _calls(tx: Transaction, run_id: int, *conditions: ColumnElement[bool]) -> list[Call]:
    return [Call(*row) for row in tx.rows(CALLS.where(calls.c.run_id == run_id, *conditions))]
