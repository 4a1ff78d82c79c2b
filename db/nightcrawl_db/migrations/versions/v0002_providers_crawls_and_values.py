"""More providers, direct fetching, crawls, typed values and shared caps."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from nightcrawl_db.migrations import text_index
from nightcrawl_db.migrations.page_identity import rekey_pages
from nightcrawl_db.migrations.searches import store_searches

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_OPTIONAL_COLUMNS: dict[str, dict[str, sa.types.TypeEngine[Any]]] = {
    "runs": {"intake_at": sa.BigInteger(), "archived": sa.Text()},
    "tasks": {
        "final_url": sa.Text(),
        "redirects": sa.Integer(),
        "content_type": sa.Text(),
        "etag": sa.Text(),
        "last_modified": sa.Text(),
        "links_id": ID,
    },
    "calls": {"target": sa.Text()},
    "queries": {
        "search": sa.Text(),
        "value_type": sa.Text(),
        "crawl_id": ID,
        "page_key": sa.LargeBinary(),
        "depth": sa.Integer(),
        "found_on": sa.Text(),
    },
    "conversations": {
        "value": sa.Text(),
        "status": sa.Text(),
        "quote": sa.Text(),
        "url": sa.Text(),
        "subject": sa.LargeBinary(),
        "basis": sa.Text(),
        "reused_from": ID,
        "state": sa.Text(),
    },
    "domain_throttles": {"called_at": sa.Double(), "held_until": sa.Double(), "paced_by": ID},
}
_COUNTS = (
    *("tasks", "open", "first_open", "sent", "first_sent", "retrying", "received", "unavailable"),
    *("calls", "billed", "free", "retries", "billed_cost", "unknown_cost"),
)


def upgrade() -> None:
    for table in ("tasks", "calls"):
        op.add_column(table, _provider())
    for table, columns in _OPTIONAL_COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    op.execute("ALTER TABLE hits DROP COLUMN site_icon")
    op.execute("ALTER TABLE workers RENAME COLUMN limits TO rate_limits")
    _key_by_provider()
    _create_tables()
    op.drop_index("tasks_ready", "tasks")
    _partial("tasks_ready", "tasks", "run_id lane provider domain priority id", "state = 'ready'")
    op.drop_index("tasks_with_text", "tasks")
    _partial("tasks_with_text", "tasks", "run_id fetched_at", "text_id IS NOT NULL")
    _partial("tasks_by_links", "tasks", "links_id", "links_id IS NOT NULL")
    _partial("queues_by_head", "queues", "run_id lane provider head", "head >= 0")
    _partial("queries_by_page", "queries", "page_key crawl_id", "page_key IS NOT NULL", unique=True)
    _partial("queries_by_row", "queries", "run_id row", "text IS NULL")
    _partial("conversations_by_subject", "conversations", "subject run_id", "subject IS NOT NULL")
    _partial("conversations_by_turn", "conversations", "turn_id", "turn_id IS NOT NULL")
    _partial("results_by_hit", "results", "hit_id", "hit_id IS NOT NULL")
    op.create_index("calls_by_task", "calls", ["task_id"])
    op.create_index("hits_by_page", "hits", ["page_id"])
    op.execute("UPDATE domain_throttles SET held_until = next_at WHERE slowdown > 1")
    op.execute(r"UPDATE lane_throttles SET lane = lane || '\:deepseek'")
    _count_the_last_day()
    # Texts have other terms now, so the index starts empty. The next search indexes the texts that it needs.
    op.execute("DROP TABLE text_index")
    op.execute("DELETE FROM indexed_texts")
    text_index.create(op.get_bind())
    op.create_table(
        "indexed_runs",
        sa.Column("run_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), autoincrement=False),
        sa.Column("progress", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", name=op.f("indexed_runs_pk")),
    )
    store_searches(op.get_bind())
    op.execute("UPDATE conversations SET value = answer, status = 'cited' WHERE verdict = 'cited'")
    rekey_pages(op.get_bind())


def _count_the_last_day() -> None:
    """A daily cap that is set on the day of the upgrade counts what was spent before it."""
    latest = op.get_bind().scalar(sa.text("SELECT started_at FROM calls ORDER BY id DESC LIMIT 1"))
    if latest is not None:
        day = int(latest // 86400)
        op.execute(
            f"INSERT INTO shared_costs SELECT 'day {day} ' || currency, sum(cost) FROM calls "
            f"JOIN runs ON runs.id = run_id WHERE calls.started_at >= {day * 86400} GROUP BY currency"
        )


def _key_by_provider() -> None:
    """SQLite cannot alter a primary key, so these small tables are made again."""
    for table in ("tallies", "queues"):
        op.execute(f"CREATE TEMPORARY TABLE old_{table} AS SELECT * FROM {table}")
        op.drop_table(table)
    op.create_table(
        "tallies",
        _run_id("tallies"),
        _always("lane", sa.Text()),
        _provider(),
        *(_always(name, sa.BigInteger()) for name in _COUNTS),
        _always("hungry_until", sa.Double()),
        _always("share_at", sa.Double()),
        sa.PrimaryKeyConstraint("run_id", "lane", "provider", name="tallies_pk"),
    )
    op.create_table(
        "queues",
        _run_id("queues"),
        _always("lane", sa.Text()),
        _provider(),
        _always("domain", sa.Text()),
        _always("head", sa.BigInteger()),
        sa.PrimaryKeyConstraint("run_id", "lane", "provider", "domain", name="queues_pk"),
        sqlite_with_rowid=False,
    )
    for table, names in (("tallies", (*_COUNTS, "hungry_until", "share_at")), ("queues", ("domain", "head"))):
        columns = ", ".join(("run_id", "lane", *names))
        op.execute(f"INSERT INTO {table} ({columns}) SELECT {columns} FROM old_{table}")
        op.execute(f"DROP TABLE old_{table}")


def _create_tables() -> None:
    op.create_table(
        "archives",
        _run_id("archives"),
        _always("name", sa.Text()),
        _always("part", sa.Integer()),
        _always("rows", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("run_id", "name", "part", name="archives_pk"),
    )
    op.create_table(
        "shared_costs",
        _always("name", sa.Text()),
        _always("cost", sa.BigInteger()),
        sa.PrimaryKeyConstraint("name", name="shared_costs_pk"),
    )
    op.create_table(
        "crawls",
        _always("id", ID),
        _run_id("crawls"),
        _always("label", sa.Text()),
        sa.Column("row", sa.Integer()),
        _always("start", sa.Text()),
        _always("bounds", sa.Text()),
        _always("turn", sa.BigInteger()),
        _always("pages", sa.Integer()),
        _always("sitemaps", sa.Text()),
        _always("sitemaps_taken", sa.Integer()),
        _always("is_cut_short", sa.Boolean()),
        sa.PrimaryKeyConstraint("id", name="crawls_pk"),
    )
    op.create_index("crawls_by_run", "crawls", ["run_id"])
    op.create_table(
        "robots",
        _always("origin", sa.Text()),
        _always("state", sa.Text()),
        _always("until", sa.Double()),
        sa.Column("body", sa.Text()),
        sa.Column("crawl_delay", sa.Double()),
        _always("worker_id", sa.Text()),
        sa.PrimaryKeyConstraint("origin", name="robots_pk"),
    )
    op.create_index("robots_by_expiry", "robots", ["until"])
    op.create_table(
        "model_servers",
        _run_id("model_servers"),
        _always("traits", sa.Text()),
        sa.Column("trying_query_id", ID),
        sa.PrimaryKeyConstraint("run_id", name="model_servers_pk"),
    )
    op.create_table(
        "outputs",
        _always("path_hash", sa.LargeBinary()),
        _run_id("outputs"),
        _always("sha256", sa.LargeBinary()),
        _always("is_complete", sa.Boolean()),
        sa.PrimaryKeyConstraint("path_hash", name="outputs_pk"),
    )


def _always(name: str, kind: sa.types.TypeEngine[Any]) -> sa.Column[Any]:
    return sa.Column(name, kind, autoincrement=False, nullable=False)


def _provider() -> sa.Column[str]:
    return sa.Column("provider", sa.Text(), nullable=False, server_default="deepseek")


def _run_id(table: str) -> sa.Column[int]:
    reference = sa.ForeignKey("runs.id", name=f"{table}_run_id_fk")
    return sa.Column("run_id", ID, reference, autoincrement=False, nullable=False)


def _partial(name: str, table: str, columns: str, condition: str, *, unique: bool = False) -> None:
    where = sa.text(condition)
    op.create_index(name, table, columns.split(), unique=unique, sqlite_where=where, postgresql_where=where)
