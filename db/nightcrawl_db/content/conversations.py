"""The model's conversations, one for each question, and the claims that they make."""

import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, or_, select, update

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Lane, TaskState, Verdict
from nightcrawl_db.queue.tasks import key_of
from nightcrawl_db.schema import IS_UNANSWERED, claims, conversations, model_servers, queries, sheet_rows, tasks


@dataclass(frozen=True, slots=True)
class Conversation:
    query_id: int
    run_id: int
    version: int = 0
    steps: int = 0  # every turn, also those that do not count against `max_steps`
    turn_id: int | None = None
    waiting_on: int | None = None
    verdict: Verdict | None = None
    answer: str | None = None
    detail: str | None = None
    value: str | None = None
    status: str | None = None
    quote: str | None = None
    url: str | None = None
    subject: bytes | None = None
    basis: str | None = None
    reused_from: int | None = None
    state: str | None = None  # beside a verdict, it says that the model failed, and may be asked again


@dataclass(frozen=True, slots=True)
class Claim:
    claim: str
    url: str
    quote: str
    rejection: str | None  # a sentence for a reader
    fetched_at: float | None


class Server(NamedTuple):
    """What a run has learnt of its model's server."""

    traits: str = "{}"
    trying_query_id: int | None = None  # while this question tries the server, no other begins


_OPEN = (conversations.c.run_id == bindparam("of_run"), IS_UNANSWERED)
_ANY_OPEN = select(conversations.c.query_id).where(*_OPEN).limit(1)
_SELECT = select(*(conversations.c[field.name] for field in fields(Conversation)))
_DUE = _SELECT.where(*_OPEN, conversations.c.waiting_on.is_(None)).limit(bindparam("most"))
_DUE_BEGUN = _DUE.where(conversations.c.turn_id > 0)
_WAKE = update(conversations).where(*_OPEN, conversations.c.waiting_on.in_(AMONG)).values(waiting_on=None)
_VERSION = select(conversations.c.version).where(conversations.c.query_id == bindparam("of_query"))
_SET = update(conversations).where(conversations.c.query_id == bindparam("of_query"))
_EARLIER = (
    _SELECT.where(conversations.c.subject == bindparam("of_subject"), conversations.c.run_id < bindparam("of_run"))
    .order_by(conversations.c.run_id.desc())
    .limit(1)
)
_OF_RUN = conversations.c.query_id.in_(select(queries.c.id).where(queries.c.run_id == bindparam("of_run")))
_TURN_STATE = select(tasks.c.state).where(tasks.c.id == conversations.c.turn_id).scalar_subquery()
# Format 0001 had no `state`.
_HAS_FAILED = (conversations.c.verdict == Verdict.UNCONFIRMED) & or_(
    conversations.c.state.is_not(None), _TURN_STATE == TaskState.UNAVAILABLE
)
_HAS_ENDED_WELL = conversations.c.basis.is_not(None) | (~IS_UNANSWERED & (_TURN_STATE == TaskState.RECEIVED))
_IDS = select(conversations.c.query_id)
_OF_QUERY = claims.c.query_id == bindparam("of_query")
_CLAIMS = (
    select(*(claims.c[field.name] for field in fields(Claim)))
    .where(_OF_QUERY, claims.c.step == bindparam("of_step"))
    .order_by(claims.c.id)
)
_FORGET_CLAIM = delete(claims).where(
    _OF_QUERY,
    claims.c.url == bindparam("of_url"),
    claims.c.quote == bindparam("of_quote"),
    func.coalesce(claims.c.rejection, "") == bindparam("of_rejection"),
)
_OF_SERVER = model_servers.c.run_id == bindparam("of_run")
_SERVER = select(model_servers.c.traits, model_servers.c.trying_query_id).where(_OF_SERVER)
_CELLS = select(sheet_rows.c.cells).where(
    sheet_rows.c.run_id == bindparam("of_run"), sheet_rows.c.number == bindparam("of_row")
)


def turn_key(query_id: int, step: int) -> bytes:
    return key_of(Lane.CHAT, f"{query_id} {step}")


def add(tx: Transaction, new: Sequence[Conversation]) -> None:
    tx.insert(conversations, [asdict(conversation) for conversation in new])


def any_open(tx: Transaction, run_id: int) -> bool:
    return tx.value(_ANY_OPEN, of_run=run_id) is not None


def due(tx: Transaction, run_id: int, most: int, *, begin_more: bool) -> list[Conversation]:
    """Conversations that wait for nothing: those that have begun or, failing those, perhaps others."""
    rows = tx.rows(_DUE_BEGUN, of_run=run_id, most=most)
    if begin_more and not rows and server(tx, run_id).trying_query_id is None:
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


def retry_failed(tx: Transaction, run_id: int) -> int:
    """Ask afresh every question in which the model failed, and count them. Call `reopen` first, which saves turns."""
    failed = [query_id for (query_id,) in tx.rows(_IDS.where(_OF_RUN, _HAS_FAILED), of_run=run_id)]
    if failed:
        _begin_again(tx, failed)
        tx.run(delete(model_servers).where(_OF_SERVER), of_run=run_id)  # the user may have changed it
    return len(failed)


def restart(tx: Transaction, query_ids: Collection[int]) -> None:
    """Ask these questions afresh, since their pages were judged again. One that is still open is checked as it ends."""
    ended = _IDS.where(conversations.c.query_id.in_(AMONG), _HAS_ENDED_WELL)
    _begin_again(tx, [query_id for (query_id,) in tx.among(ended, query_ids)])


def _begin_again(tx: Transaction, query_ids: Collection[int]) -> None:
    """`steps` stays, so that no turn's key is used twice."""
    blank = {field.name: None for field in fields(Conversation) if field.default is None}
    anew = update(conversations).where(conversations.c.query_id.in_(AMONG))
    tx.among(anew.values(**blank, version=conversations.c.version + 1), query_ids)
    tx.among(delete(claims).where(claims.c.query_id.in_(AMONG)), query_ids)


def earlier(tx: Transaction, run_id: int, subject: bytes) -> Conversation | None:
    """The same question in the latest earlier run that came to an end with it."""
    row = tx.row(_EARLIER, of_subject=subject, of_run=run_id)
    return Conversation(*row) if row else None


def last_claims(tx: Transaction, conversation: Conversation) -> list[Claim]:
    return [Claim(*row) for row in tx.rows(_CLAIMS, of_query=conversation.query_id, of_step=conversation.steps)]


def add_claims(tx: Transaction, conversation: Conversation, made: Sequence[Claim]) -> None:
    """A quote that is submitted again, with the same outcome, takes the place of its earlier row."""
    if conversation.steps > 1:
        for claim in made:
            same = {"of_url": claim.url, "of_quote": claim.quote, "of_rejection": claim.rejection or ""}
            tx.run(_FORGET_CLAIM, of_query=conversation.query_id, **same)
    place = {"query_id": conversation.query_id, "step": conversation.steps}
    tx.insert(claims, [{"id": tx.new_id(claims), **place, **asdict(claim)} for claim in dict.fromkeys(made)])


def server(tx: Transaction, run_id: int) -> Server:
    return Server(*tx.row(_SERVER, of_run=run_id) or ())


def save_server(tx: Transaction, run_id: int, learnt: Server) -> None:
    if not tx.run(update(model_servers).where(_OF_SERVER), of_run=run_id, **learnt._asdict()):
        tx.run(insert(model_servers), run_id=run_id, **learnt._asdict())


def row_cells(tx: Transaction, run_id: int, row: int | None) -> tuple[str, ...]:
    return tuple(json.loads(tx.value(_CELLS, of_run=run_id, of_row=row) or "[]")) if row else ()
