"""The full-text index: FTS5 on SQLite, tsvectors on PostgreSQL.

It is keyed by text, so a page that is the same night after night is indexed once. Terms come ready-made, as
letters and digits, so both engines find the same pages and nothing depends on a server's locale.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import ColumnElement, column, delete, exists, func, insert, literal_column, select, table, text

from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import AMONG, AnyRow, Transaction
from nightcrawl_db.schema import indexed_texts, texts

Terms = Mapping[str, int]
"""How often each term stands in a text."""


class Sought(NamedTuple):
    terms: Sequence[str]  # each adds to a text's score, and a text needs at least one
    needs: Sequence[Sequence[str]]  # and one of each of these groups of them


# Further repeats hardly move a rank, and a huge page would hold the write lock for the sake of them.
_MOST_REPEATS = 16
_POSITIONS = [",".join(map(str, range(1, count + 1))) for count in range(_MOST_REPEATS + 1)]
# A tsvector holds under 1 MB. At worst a term takes 256 bytes, and its positions 35.
_TERMS_A_ROW = 3000
_MOST_STALE = 0.25
_SWEPT_AT_ONCE = 500

_STILL_WANTED = select(texts.c.id).where(
    texts.c.id.in_(AMONG), texts.c.body.is_not(None), ~exists().where(indexed_texts.c.text_id == texts.c.id)
)
_PRUNED = select(texts.c.body.is_(None)).where(texts.c.id == indexed_texts.c.text_id).scalar_subquery()
_UNLIST = delete(indexed_texts).where(indexed_texts.c.text_id.in_(AMONG))

_SQLITE_ADD = text("INSERT INTO text_index (rowid, terms) VALUES (:text_id, :terms)")
_SQLITE_EMPTY = text("INSERT INTO text_index (text_index) VALUES ('delete-all')")
_PG_ADD = text("INSERT INTO text_index (text_id, terms) VALUES (:text_id, CAST(:terms AS tsvector))")
_PG_STALE = text(
    "SELECT text_id, array_agg(CAST(i.ctid AS text)) FROM text_index i JOIN texts ON texts.id = text_id"
    " WHERE texts.body IS NULL GROUP BY text_id"
)
# No index leads from a text to its rows, so they are found in a snapshot and deleted by their places.
_PG_REMOVE = text(
    "DELETE FROM text_index WHERE ctid = ANY(CAST(:places AS tid[])) AND text_id = ANY(:text_ids) RETURNING text_id"
)
# The planner does not know that testing a row means unpacking its whole vector.
_PG_PLANNER = text("SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)")
# Each term is looked up alone, since a huge text has its terms in several rows, and since ts_rank alone would
# count a common term as much as a rare one.
_PG_HOLDERS = """
    SELECT i.ctid AS place, i.text_id, term,
        count(*) OVER (PARTITION BY term) AS texts_with_term, array_agg(term) OVER (PARTITION BY i.text_id) AS held
    FROM unnest(CAST(:terms AS text[])) AS term JOIN text_index i ON i.terms @@ CAST(term AS tsquery)
"""
_PG_HAS_NEEDS = """NOT EXISTS (
    SELECT FROM unnest(CAST(:needs AS text[])) AS need WHERE NOT held && string_to_array(need, ' ')
)"""
_PG_SCORE = """sum(
    (SELECT ts_rank(terms, CAST(term AS tsquery), 1) FROM text_index WHERE ctid = place)
    * ln(1 + (SELECT count(*) FROM indexed_texts) / CAST(texts_with_term AS float8))
)"""


def add(database: Database, counted: Mapping[int, Terms]) -> None:
    """Index texts by id. One that another process has indexed or pruned meanwhile is passed over."""
    spell, statement = (_document, _SQLITE_ADD) if database.file else (_vectors, _PG_ADD)
    rows = {text_id: list(spell(terms)) for text_id, terms in counted.items()}

    def write(tx: Transaction) -> None:
        wanted = sorted(text_id for (text_id,) in tx.among(_STILL_WANTED, rows))
        tx.each(insert(indexed_texts), [{"text_id": text_id} for text_id in wanted])
        tx.each(statement, [{"text_id": text_id, "terms": terms} for text_id in wanted for terms in rows[text_id]])

    database.write(write)


def score(
    tx: Transaction, sought: Sought, admits: Callable[[ColumnElement[int]], ColumnElement[bool]]
) -> dict[int, float]:
    """Score the texts that have what is sought and whose id the caller `admits`. The best is the highest."""
    if tx.connection.dialect.name == "sqlite":
        index = table("text_index", column("rowid"), column("rank"), column("terms"))
        groups = (" OR ".join(f'"{term}"' for term in group) for group in sought.needs or [sought.terms])
        wanted = " AND ".join(f"({group})" for group in groups)
        scored = select(index.c.rowid, -index.c.rank).where(index.c.terms.match(wanted), admits(index.c.rowid))
    else:
        tx.run(_PG_PLANNER)
        lookup = text(_PG_HOLDERS).bindparams(terms=[f"'{term}'" for term in sought.terms])
        holders = lookup.columns(column("text_id")).subquery("holders")
        has_needs = text(_PG_HAS_NEEDS).bindparams(needs=[" ".join(f"'{t}'" for t in group) for group in sought.needs])
        scored = (
            select(holders.c.text_id, literal_column(_PG_SCORE))
            .where(has_needs, admits(holders.c.text_id))
            .group_by(holders.c.text_id)
        )
    return {row[0]: row[1] for row in tx.rows(scored)}


def sweep(database: Database) -> None:
    """Free what the index holds of pruned texts. Searches pass over those texts in any case."""
    if database.file:
        # A contentless table cannot forget one text without being told its terms again. So it is emptied, for
        # the next search to build anew, and only once enough of it is stale to repay that.
        with database.reading() as tx:
            total, stale = tx.rows(select(func.count(), func.count().filter(_PRUNED)).select_from(indexed_texts))[0]
        if stale > total * _MOST_STALE:
            database.write(_empty)
        return
    with database.reading() as tx:
        rows = tx.rows(_PG_STALE)
    for start in range(0, len(rows), _SWEPT_AT_ONCE):
        database.write(partial(_remove, stale=rows[start : start + _SWEPT_AT_ONCE]))


def _document(terms: Terms) -> Iterator[str]:
    yield "".join(f"{term} " * min(count, _MOST_REPEATS) for term, count in terms.items())


def _vectors(terms: Terms) -> Iterator[str]:
    lexemes = [f"'{term}':{_POSITIONS[min(count, _MOST_REPEATS)]}" for term, count in terms.items()]
    for start in range(0, len(lexemes), _TERMS_A_ROW):
        yield " ".join(lexemes[start : start + _TERMS_A_ROW])


def _empty(tx: Transaction) -> None:
    tx.run(_SQLITE_EMPTY)
    tx.run(delete(indexed_texts))


def _remove(tx: Transaction, stale: Sequence[AnyRow]) -> None:
    places = [place for _, some in stale for place in some]
    removed = tx.rows(_PG_REMOVE, places=places, text_ids=[text_id for text_id, _ in stale])
    tx.among(_UNLIST, {text_id for (text_id,) in removed})
