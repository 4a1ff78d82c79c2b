"""The claims that the model has made, accepted or not."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.enums import Reason
from nightcrawl_db.schema import claims


class Claim(NamedTuple):
    claim: str
    url: str
    quote: str
    rejection: Reason | None
    fetched_at: float | None
    step: int = 0


_OF_QUERIES = (
    select(claims.c.query_id, *claims.c[Claim._fields])
    .where(claims.c.query_id.in_(AMONG))
    .order_by(claims.c.query_id, claims.c.id)
)
_FORGET = delete(claims).where(
    claims.c.query_id == bindparam("of_query"),
    claims.c.url == bindparam("of_url"),
    claims.c.quote == bindparam("of_quote"),
    func.coalesce(claims.c.rejection, "") == bindparam("of_rejection"),
)


def of_queries(tx: Transaction, query_ids: Collection[int]) -> defaultdict[int, list[Claim]]:
    made: defaultdict[int, list[Claim]] = defaultdict(list)
    for query_id, claim, url, quote, rejection, *rest in tx.among(_OF_QUERIES, query_ids):
        made[query_id].append(Claim(claim, url, quote, rejection and Reason(rejection), *rest))
    return made


def add(tx: Transaction, query_id: int, step: int, made: Sequence[Claim]) -> None:
    """A quote that is submitted again, with the same outcome, takes the place of its earlier row."""
    for claim in made if step > 1 else ():
        tx.run(_FORGET, of_query=query_id, of_url=claim.url, of_quote=claim.quote, of_rejection=claim.rejection or "")
    rows = [claim._asdict() | {"id": tx.new_id(claims), "step": step} for claim in dict.fromkeys(made)]
    tx.insert(claims, [row | {"query_id": query_id} for row in rows])
