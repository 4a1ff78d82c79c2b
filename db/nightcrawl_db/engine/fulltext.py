"""The full-text index: FTS5 on SQLite, tsvectors on PostgreSQL.

It is keyed by text, so a page that is the same night after night is indexed once. It holds tokens of letters and
digits, and only says which texts have which. So both engines rank alike, and nothing depends on a server's locale.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

from sqlalchemy import ColumnElement, column, delete, exists, func, select, table, text

from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.schema import indexed_runs, indexed_texts, texts

# A tsvector holds under 1 MB, so a huge text takes several rows. No row has all its tokens, so each is marked.
_BYTES_A_ROW = 800_000
_IS_PART = "'_part'"
_MOST_STALE = 0.25
_SWEPT_AT_ONCE = 500

_STILL_WANTED = select(texts.c.id).where(
    texts.c.id.in_(AMONG), texts.c.body.is_not(None), ~exists().where(indexed_texts.c.text_id == texts.c.id)
)
_IS_PRUNED = exists().where(texts.c.id == indexed_texts.c.text_id, texts.c.body.is_not(None)).is_(False)
_UNLIST = delete(indexed_texts).where(indexed_texts.c.text_id.in_(AMONG), _IS_PRUNED).returning(indexed_texts.c.text_id)

_SQLITE_INDEX = table("text_index", column("rowid"), column("text_index"))
_SQLITE_ADD = text("INSERT INTO text_index (rowid, terms) VALUES (:text_id, :terms)")
_SQLITE_EMPTY = text("INSERT INTO text_index (text_index) VALUES ('delete-all')")
_SQLITE_COUNT = text("""
    SELECT value, (
        SELECT count(*) FROM (SELECT 1 FROM text_index WHERE text_index MATCH '"' || value || '"' LIMIT :most)
    ) FROM json_each(:tokens)
""")
# The plus makes a filter of the ids. As a constraint, it would open the index anew for each text and token.
_SQLITE_HELD = text("""
    SELECT text_index.rowid, token.value FROM json_each(:tokens) AS token CROSS JOIN text_index
    WHERE text_index MATCH '"' || token.value || '"' AND text_index.rowid BETWEEN :first AND :last
        AND +text_index.rowid IN (SELECT value FROM json_each(:text_ids))
""")

_PG_INDEX = table("text_index", column("text_id"))
_PG_ADD = text("INSERT INTO text_index (text_id, terms) VALUES (:text_id, CAST(:terms AS tsvector))")
_PG_PLANNER = text("SELECT set_config(s, 'off', true) FROM unnest(ARRAY['enable_seqscan', 'enable_sort', 'jit']) s")
_PG_COUNT = text("""
    SELECT token, (
        SELECT count(*) FROM (SELECT FROM text_index WHERE terms @@ CAST(quote_literal(token) AS tsquery) LIMIT :most) i
    ) FROM unnest(CAST(:tokens AS text[])) AS token
""")
_PG_HELD = text("""
    SELECT text_id, unnest(tsvector_to_array(ts_filter(setweight(terms, 'A', CAST(:tokens AS text[])), '{a}')))
    FROM text_index WHERE text_id = ANY(CAST(:text_ids AS bigint[]))
""")


def add(database: Database, tokens: Mapping[int, Collection[str]]) -> None:
    """Index texts by id. One that another process has indexed or pruned meanwhile is passed over."""
    statement = _SQLITE_ADD if database.file else _PG_ADD
    rows = {text_id: [" ".join(own)] if database.file else list(_vectors(own)) for text_id, own in tokens.items()}

    def write(tx: Transaction) -> None:
        wanted = sorted(text_id for (text_id,) in tx.among(_STILL_WANTED, rows))
        tx.insert(indexed_texts, [{"text_id": text_id} for text_id in wanted])
        tx.each(statement, [{"text_id": text_id, "terms": terms} for text_id in wanted for terms in rows[text_id]])

    database.write(write)


def prefer_indexes(tx: Transaction) -> None:
    """PostgreSQL does not know the cost of unpacking a vector, nor, just after a crawl, the sizes of the tables."""
    if tx.connection.dialect.name != "sqlite":
        tx.run(_PG_PLANNER)


class Index:
    """The index as one transaction sees it."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._is_sqlite = tx.connection.dialect.name == "sqlite"
        prefer_indexes(tx)

    def size(self, most: int) -> int:
        some = select(indexed_texts.c.text_id).limit(most).subquery()
        return int(self._tx.value(select(func.count()).select_from(some)))

    def counts(self, tokens: Sequence[str], most: int) -> dict[str, int]:
        """How many texts have each token, counted as far as `most`. Without the tokens that none has."""
        if self._is_sqlite:
            rows = self._tx.rows(_SQLITE_COUNT, tokens=json.dumps(tokens), most=most)
        else:
            rows = self._tx.rows(_PG_COUNT, tokens=list(tokens), most=most)
        return {token: count for token, count in rows if count}

    def holders(
        self, groups: Sequence[Collection[str]], admits: Callable[[ColumnElement[int]], ColumnElement[bool]], most: int
    ) -> list[int]:
        """Up to `most` texts that have a token of each group, and whose id the caller `admits`.

        A huge text may be among them though it lacks some.
        """
        if not all(groups):
            return []
        if self._is_sqlite:
            wanted = " AND ".join('("' + '" OR "'.join(group) + '")' for group in groups)
            text_id = _SQLITE_INDEX.c.rowid
            found = select(text_id).where(_SQLITE_INDEX.c.text_index.match(wanted)).order_by(text_id.desc())
        else:
            wanted = " & ".join("('" + "' | '".join(group) + "')" for group in groups)
            wanted += f" | {_IS_PART}" if len(groups) > 1 else ""
            text_id = _PG_INDEX.c.text_id
            found = select(text_id).where(text("terms @@ CAST(:wanted AS tsquery)").bindparams(wanted=wanted))
        return [row[0] for row in self._tx.rows(found.where(admits(text_id)).limit(most))]

    def held(self, text_ids: Collection[int], tokens: Sequence[str]) -> dict[int, list[str]]:
        """Which of the tokens each of these texts has. Without the texts that have none."""
        if not text_ids:
            return {}
        if self._is_sqlite:
            listed = {"tokens": json.dumps(tokens), "text_ids": json.dumps(list(text_ids))}
            rows = self._tx.rows(_SQLITE_HELD, first=min(text_ids), last=max(text_ids), **listed)
        else:
            rows = self._tx.rows(_PG_HELD, tokens=list(tokens), text_ids=list(text_ids))
        held = defaultdict[int, list[str]](list)
        for text_id, token in rows:
            held[text_id].append(token)
        return held


def sweep(database: Database) -> None:
    """Free what the index holds of pruned texts. Searches pass over those texts in any case."""
    with database.reading() as tx:
        total = tx.value(select(func.count()).select_from(indexed_texts))
        stale = [text_id for (text_id,) in tx.rows(select(indexed_texts.c.text_id).where(_IS_PRUNED))]
    if not database.file:
        for start in range(0, len(stale), _SWEPT_AT_ONCE):
            database.write(partial(_remove, text_ids=stale[start : start + _SWEPT_AT_ONCE]))
    # A contentless table cannot forget one text without being told its terms again. So it is emptied, for
    # the next search to build anew, and only once enough of it is stale to repay that.
    elif len(stale) > total * _MOST_STALE:
        database.write(_empty)


def _vectors(tokens: Collection[str]) -> Iterator[str]:
    # A lexeme needs a position to be given a weight, by which `held` picks it out.
    lexemes = [f"'{token}':1" for token in tokens]
    whole = " ".join(lexemes)
    # Stored, a lexeme takes up to four bytes more than it is spelt with here.
    if len(whole.encode()) + 4 * len(lexemes) <= _BYTES_A_ROW:
        yield whole
        return
    a_row = _BYTES_A_ROW // (4 + max(len(lexeme.encode()) for lexeme in lexemes))
    for start in range(0, len(lexemes), a_row):
        yield " ".join([_IS_PART, *lexemes[start : start + a_row]])


def _empty(tx: Transaction) -> None:
    tx.run(_SQLITE_EMPTY)
    tx.run(delete(indexed_texts))
    tx.run(delete(indexed_runs))


def _remove(tx: Transaction, text_ids: Sequence[int]) -> None:
    unlisted = [text_id for (text_id,) in tx.among(_UNLIST, text_ids)]
    tx.among(delete(_PG_INDEX).where(_PG_INDEX.c.text_id.in_(AMONG)), unlisted)
