"""The model's conversations, one for each question, and the claims that they make."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields

from sqlalchemy import bindparam, func, insert, select, update

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, Verdict
from nightcrawl_db.queue.tasks import key_of
from nightcrawl_db.schema import IS_UNANSWERED, claims, conversations, queries


@dataclass(frozen=True, slots=True)
class Conversation:
    query_id: int
    run_id: int
    version: int = 0
    steps: int = 0
    turn_id: int | None = None
    waiting_on: int | None = None
    verdict: Verdict | None = None
    answer: str | None = None
    detail: str | None = None


@dataclass(frozen=True, slots=True)
class Claim:
    claim: str
    url: str
    quote: str
    rejection: str | None
    fetched_at: float | None


_OPEN = (conversations.c.run_id == bindparam("of_run"), IS_UNANSWERED)
_ANY_OPEN = select(conversations.c.query_id).where(*_OPEN).limit(1)
_DUE = (
    select(*(conversations.c[field.name] for field in fields(Conversation)))
    .where(*_OPEN, conversations.c.waiting_on.is_(None))
    .limit(bindparam("most"))
)
_DUE_BEGUN = _DUE.where(conversations.c.turn_id > 0)
_WAKE = update(conversations).where(*_OPEN, conversations.c.waiting_on.in_(AMONG)).values(waiting_on=None)
_VERSION = select(conversations.c.version).where(conversations.c.query_id == bindparam("of_query"))
_SET = update(conversations).where(conversations.c.query_id == bindparam("of_query"))


def turn_key(query_id: int, step: int) -> bytes:
    return key_of(Lane.CHAT, f"{query_id} {step}")


def add(tx: Transaction, new: Sequence[Conversation]) -> None:
    tx.each(insert(conversations), [asdict(conversation) for conversation in new])


def any_open(tx: Transaction, run_id: int) -> bool:
    return tx.value(_ANY_OPEN, of_run=run_id) is not None


def due(tx: Transaction, run_id: int, most: int, *, begin_more: bool) -> list[Conversation]:
    """Conversations that wait for nothing: those that have begun or, failing those, perhaps others."""
    rows = tx.rows(_DUE_BEGUN, of_run=run_id, most=most)
    if begin_more and not rows:
        rows = tx.rows(_DUE, of_run=run_id, most=most)
    return [Conversation(*row) for row in rows]


def wake(tx: Transaction, run_id: int, ended_task_ids: Collection[int]) -> None:
    tx.among(_WAKE, ended_task_ids, of_run=run_id)


def is_current(tx: Transaction, conversation: Conversation) -> bool:
    """False when another process has moved it on since it was read."""
    return bool(tx.value(_VERSION, of_query=conversation.query_id) == conversation.version)


def save(tx: Transaction, conversation: Conversation) -> None:
    tx.run(_SET, of_query=conversation.query_id, **asdict(conversation) | {"version": conversation.version + 1})


def reopen(tx: Transaction, run_id: int, task_ids: Collection[int]) -> None:
    """Take up again the conversations that ended because one of these turns failed, or never began for its search."""
    search_id = select(queries.c.search_id).where(queries.c.id == conversations.c.query_id).scalar_subquery()
    awaited = func.coalesce(conversations.c.turn_id, search_id)
    statement = update(conversations).where(conversations.c.run_id == run_id, awaited.in_(AMONG))
    anew = statement.values(verdict=None, detail=None, waiting_on=awaited, version=conversations.c.version + 1)
    tx.among(anew, task_ids)


def add_claims(tx: Transaction, conversation: Conversation, made: Sequence[Claim]) -> None:
    place = {"query_id": conversation.query_id, "step": conversation.steps}
    tx.each(insert(claims), [{"id": tx.new_id(claims), **place, **asdict(claim)} for claim in made])
