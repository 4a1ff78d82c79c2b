"""Stored cells, row keys, corrections, and what is known of the reader of each page."""

import json

import sqlalchemy as sa
from alembic import op

from nightcrawl_db.migrations.old_cells import store_cells
from nightcrawl_db.migrations.old_rows import complete_rows

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# A start that was a sitemap has left no query, but its task shows where it led.
_ADDRESSES = (
    "CREATE TEMPORARY TABLE starts (crawl_id bigint PRIMARY KEY, address text)",
    """INSERT INTO starts SELECT crawl_id, min(target) FROM queries JOIN results ON query_id = queries.id
    JOIN tasks ON tasks.id = page_id WHERE crawl_id IS NOT NULL AND found_on IS NULL GROUP BY crawl_id""",
    # A sort, since PostgreSQL may plan a join of these two as a scan of one for each row of the other.
    """INSERT INTO starts SELECT id, address FROM (
        SELECT id, min(target) OVER (PARTITION BY run_id, start) AS address FROM (
            SELECT id, run_id, start, NULL AS target FROM crawls
            UNION ALL SELECT NULL, run_id, final_url, target FROM tasks WHERE state = 'sitemap'
        ) AS landings
    ) AS matched WHERE id IS NOT NULL AND address IS NOT NULL ON CONFLICT DO NOTHING""",
    "UPDATE crawls SET address = coalesce((SELECT address FROM starts WHERE crawl_id = crawls.id), start)",
    "DROP TABLE starts",
)


def upgrade() -> None:
    op.add_column("runs", sa.Column("told", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("partly_told", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("under_mark", sa.Boolean()))
    op.add_column("tasks", sa.Column("reader_version", sa.Integer(), nullable=False, server_default="1"))
    op.add_column("tasks", sa.Column("body_sha256", sa.LargeBinary()))
    op.add_column("tasks", sa.Column("is_private", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("queries", sa.Column("found_as", sa.Text()))
    op.add_column("crawls", sa.Column("address", sa.Text(), nullable=False, server_default=""))
    op.add_column("crawls", sa.Column("followed", ID, nullable=False, server_default="0"))
    for name in ("is_cut_by_depth", "is_cut_by_folder"):
        op.add_column("crawls", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("crawls", sa.Column("not_found", sa.Text()))
    crawled = sa.text("crawl_id IS NOT NULL")
    op.create_index("queries_by_crawl", "queries", ["crawl_id", "id"], sqlite_where=crawled, postgresql_where=crawled)
    for table, name in (("runs", "carried_cost"), ("runs", "carried_calls"), ("calls", "unknown_cost")):
        op.add_column(table, sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("runs", sa.Column("shared_cap", sa.Text()))
    op.add_column("lane_throttles", sa.Column("held_until", sa.Double()))
    op.add_column("lane_throttles", sa.Column("most_at_once", sa.Double()))
    for statement in _ADDRESSES:
        op.execute(statement)
    is_start = sa.text("page_key IS NOT NULL AND found_on IS NULL")
    op.create_index(
        "queries_by_start", "queries", ["page_key", "run_id"], sqlite_where=is_start, postgresql_where=is_start
    )
    # An older release that opened the database just before now fails as it announces its worker, before any call.
    op.execute("ALTER TABLE workers RENAME COLUMN rate_limits TO rates")
    op.execute("UPDATE runs SET told = delivered")
    _judge_finished_runs(op.get_bind())
    _create_cells()
    _create_corrections()
    store_cells(op.get_bind())
    op.drop_table("conversations")
    complete_rows(op.get_bind())


def _judge_finished_runs(connection: sa.Connection) -> None:
    """By the only mark that they had, so that the first night after the upgrade has a good run to be held to."""
    finished = """SELECT id, rules, queries_covered + direct_urls_covered, queries + direct_urls FROM runs
        WHERE state = 'finished'"""
    judge = sa.text("UPDATE runs SET under_mark = :is_under WHERE id = :id")
    for run_id, rules, covered, total in connection.execute(sa.text(finished)).all():
        connection.execute(judge, {"id": run_id, "is_under": covered < json.loads(rules)["min_coverage"] * total})


def _create_cells() -> None:
    op.create_table(
        "cells",
        _reference("query_id", "queries"),
        _reference("run_id", "runs"),
        sa.Column("row", sa.Integer()),
        *_texts("row_key"),
        *_texts("label", "status", nullable=False),
        *_texts("value", "quote", "url"),
        *_texts("passages", nullable=False),
        *_texts("answer", "second_value", "reason", "detail"),
        sa.Column("reused_from", ID),
        sa.Column("subject", sa.LargeBinary()),
        *_texts("basis", "stage"),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("waiting_on", ID),
        sa.Column("steps", sa.Integer(), nullable=False),
        _reference("turn_id", "tasks", nullable=True),
        *_texts("state"),
        sa.PrimaryKeyConstraint("query_id", name="cells_pk"),
    )
    op.create_index("cells_by_row", "cells", ["run_id", "row"])
    for name, columns, present in (
        ("cells_unsettled", ["run_id", "waiting_on", "stage", "turn_id"], "stage"),
        ("cells_by_subject", ["subject", "run_id"], "subject"),
        ("cells_by_turn", ["turn_id"], "turn_id"),
    ):
        where = sa.text(f"{present} IS NOT NULL")
        op.create_index(name, "cells", columns, sqlite_where=where, postgresql_where=where)


def _create_corrections() -> None:
    op.create_table(
        "corrections",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        *_texts("job", nullable=False),
        sa.Column("first_run", sa.Integer(), nullable=False),
        *_texts("row_key"),
        *_texts("row_cells", "label", "wording", nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double()),
        *_texts("value", "note", "seen_value", "seen_quote", "seen_url"),
        sa.PrimaryKeyConstraint("id", name="corrections_pk"),
    )
    op.create_index("corrections_by_job", "corrections", ["job"])


def _texts(*names: str, nullable: bool = True) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text(), nullable=nullable) for name in names]


def _reference(name: str, table: str, *, nullable: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey(f"{table}.id", name=f"cells_{name}_fk")
    return sa.Column(name, ID, reference, autoincrement=False, nullable=nullable)
