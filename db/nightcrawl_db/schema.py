"""The tables.

Times are seconds since the epoch, by the database's clock. Money is billionths of the run's currency. Ids are
handed out by `Transaction.new_id`, so a batch of rows needs no round trip to learn them.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    literal_column,
)
from sqlalchemy.types import TypeEngine

metadata = MetaData(
    naming_convention={"pk": "%(table_name)s_pk", "fk": "%(table_name)s_%(column_0_name)s_fk"},
)

# Only a column declared INTEGER is SQLite's own row id, which spares a second b-tree.
Id = BigInteger().with_variant(Integer, "sqlite")
Kind = type[TypeEngine[Any]] | TypeEngine[Any]


def _id() -> Column[int]:
    return Column("id", Id, primary_key=True, autoincrement=False)


def _key(name: str, kind: Kind) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _always(name: str, kind: Kind, default: str | ColumnElement[bool] | None = None) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def _to(name: str, table: str, *, key: bool = False, optional: bool = False) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id"), primary_key=key, autoincrement=False, nullable=optional)


def _provider(*, key: bool = False) -> Column[str]:
    return Column("provider", Text, primary_key=key, nullable=False, server_default="deepseek")


def _partial(name: str, *columns: Column[Any], where: ColumnElement[bool], unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


def spelt_out(column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    """Compare with a literal: the planners skip a partial index whose condition is a bound parameter."""
    return column == literal_column(f"'{word}'")


facts = Table("facts", metadata, _key("name", Text), _always("value", Text))

runs = Table(
    "runs",
    metadata,
    _id(),
    _always("job", Text),
    _always("number", Integer),
    _always("path", Text),
    _always("fingerprint", Text),  # when it is equal, so is the work
    _always("trial", Boolean),
    _always("needs_cap", Boolean),
    _always("rules", Text),  # JSON: all of the job that is not a query
    _always("layout", Text),  # JSON: the sheet's columns and the templates
    _always("currency", Text),
    _always("prices", Text),  # JSON
    _always("started_at", Double),
    _always("active_at", Double),
    _always("state", Text),
    Column("reason", Text),
    Column("detail", Text),
    Column("deadline_rule", Text),
    Column("deadline_at", Double),
    Column("cap_cost", BigInteger),
    Column("cap_calls", BigInteger),
    Column("cap_retries", BigInteger),
    _always("stop_requested", Boolean),
    _always("delivered", Boolean),  # outputs and notification are done for its latest ending
    _always("pruned", Boolean),
    _always("queries", Integer),
    _always("queries_covered", Integer),
    _always("direct_urls", Integer),
    _always("direct_urls_covered", Integer),
    _always("invalid", Integer),
    Column("intake_at", BigInteger),  # how many queries and URLs are stored, while more are to come
    Column("archived", Text),  # JSON: the totals of the rows that `prune` has removed, once it has
    _always("told", Boolean, default=false()),  # its news was delivered, or there was nobody to tell
    _always("partly_told", Boolean, default=false()),  # some service had it, or it was told and then resumed
    Column("under_mark", Boolean),  # of coverage; null until it has finished and is delivered
    # What the runs before it in a retry loop have spent of its caps.
    _always("carried_cost", BigInteger, default="0"),
    _always("carried_calls", BigInteger, default="0"),
    Column("shared_cap", Text),  # the name of a cap that it shares with other runs
    _always("is_private", Boolean, default=false()),  # a task of it is, and its cells may quote that page
    Index("runs_by_name", "job", "number", unique=True),
    Index("runs_by_activity", "active_at"),
)

# Running totals of `tasks` and `calls`, so that neither the caps nor `status` read what grows with the job.
tallies = Table(
    "tallies",
    metadata,
    _to("run_id", "runs", key=True),
    _key("lane", Text),
    _provider(key=True),
    *(
        _always(name, BigInteger)
        for name in (
            *("tasks", "open", "first_open", "sent", "first_sent", "retrying", "received", "unavailable"),
            *("calls", "billed", "free", "retries", "billed_cost", "unknown_cost"),
        )
    ),
    _always("hungry_until", Double),
    _always("share_at", Double),
)

texts = Table(
    "texts",
    metadata,
    _id(),
    _always("sha256", LargeBinary),
    _always("words_hash", LargeBinary),  # equal when only whitespace differs
    Column("body", Text),  # null once pruned
    Index("texts_by_hash", "sha256", unique=True),
)

indexed_texts = Table("indexed_texts", metadata, _to("text_id", "texts", key=True))
# How far a run had come when its pages were last indexed.
indexed_runs = Table("indexed_runs", metadata, _key("run_id", Id), _always("progress", Text))

# A search, a page or a model turn: whatever takes calls to get.
tasks = Table(
    "tasks",
    metadata,
    _id(),
    _to("run_id", "runs"),
    _always("lane", Text),
    _always("key", LargeBinary),  # a hash of the request: PostgreSQL cannot index a long URL
    _always("domain", Text),  # empty outside the Fetch lane
    _always("target", Text),
    Column("request", Text),  # JSON
    _always("price", BigInteger),  # the most that one call can cost
    _always("state", Text),
    _always("tier", Integer),
    _always("turn", BigInteger),
    _always("priority", BigInteger),
    Column("due_at", Double),
    Column("call_id", Id),
    Column("worker_id", Text),
    _always("attempts", Integer),
    _always("tries", Integer),  # the attempts that count against `retry.attempts`
    _always("waited", Double),
    _always("billed_calls", Integer),
    Column("http_status", Integer),
    Column("reason", Text),
    Column("detail", Text),
    Column("title", Text),
    _to("text_id", "texts", optional=True),
    Column("source", Text),
    Column("fetched_at", Double),
    _always("reused", Boolean),
    _always("doubtful", Boolean),  # failed the content check in a job that has it off
    _provider(),
    # Only a direct fetch knows the rest.
    Column("final_url", Text),  # where its redirects have led so far
    Column("redirects", Integer),
    Column("content_type", Text),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("links_id", Id),  # a text: the page's links, as `text.links` writes them. Kept only by a run that crawls
    _always("reader_version", Integer, default="1"),  # another version may make other text of the same page
    Column("body_sha256", LargeBinary),  # of the bytes that the text was made from
    _always("is_private", Boolean, default=false()),  # it was read with the user's own headers
    Index("tasks_by_key", "key", "run_id", unique=True),
)
IS_READY = spelt_out(tasks.c.state, "ready")
IS_WAITING = spelt_out(tasks.c.state, "waiting")
IS_SENT = spelt_out(tasks.c.state, "sent")
IS_EXHAUSTED = spelt_out(tasks.c.reason, "retries_exhausted")
HAS_TEXT = tasks.c.text_id.is_not(None)
HAS_LINKS = tasks.c.links_id.is_not(None)
_partial("tasks_ready", *tasks.c["run_id", "lane", "provider", "domain", "priority", "id"], where=IS_READY)
_partial("tasks_waiting", tasks.c.run_id, tasks.c.due_at, where=IS_WAITING)
_partial("tasks_sent", tasks.c.run_id, where=IS_SENT)
_partial("tasks_exhausted", tasks.c.run_id, where=IS_EXHAUSTED)
_partial("tasks_with_text", tasks.c.run_id, tasks.c.fetched_at, where=HAS_TEXT)
_partial("tasks_by_text", tasks.c.text_id, where=HAS_TEXT)
_partial("tasks_by_links", tasks.c.links_id, where=HAS_LINKS)

# A row for each domain that has ready tasks. A claim picks a domain and then its head, so it never walks past
# the tasks of a domain that is cooling.
queues = Table(
    "queues",
    metadata,
    _to("run_id", "runs", key=True),
    _key("lane", Text),
    _provider(key=True),
    _key("domain", Text),
    _always("head", BigInteger),
    sqlite_with_rowid=False,
)
# True of every row. Without it PostgreSQL, on stale statistics, walks this index to find one domain's row.
HAS_HEAD = queues.c.head >= literal_column("0")
_partial("queues_by_head", queues.c.run_id, queues.c.lane, queues.c.provider, queues.c.head, where=HAS_HEAD)

calls = Table(
    "calls",
    metadata,
    _id(),
    _to("run_id", "runs"),
    _to("task_id", "tasks"),
    _always("lane", Text),
    _always("worker_id", Text),
    _always("attempt", Integer),
    _always("started_at", Double),
    _always("settled", Boolean),
    _always("billing", Text),
    _always("cost", BigInteger),  # for an unknown call, the most that it can have cost
    Column("duration_ms", Integer),
    Column("http_status", Integer),
    Column("request_id", Text),
    Column("error", Text),
    Column("input_tokens", BigInteger),
    Column("cached_input_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    _provider(),
    Column("target", Text),  # when it is not the task's: a redirect's next address, or a robots.txt
    _always("unknown_cost", BigInteger, default="0"),  # what a billed call may have cost on top of `cost`
    Index("calls_by_run", "run_id", "id"),
    Index("calls_by_task", "task_id"),  # every foreign key has an index, or deleting a row would scan for its children
)

# The ledger and the sheet of a run whose rows `prune` has removed.
archives = Table(
    "archives",
    metadata,
    _to("run_id", "runs", key=True),
    _key("name", Text),
    _key("part", Integer),
    _always("rows", LargeBinary),  # JSON, compressed
)

# What all runs together have spent, or may have spent, against a cap that is wider than a run.
shared_costs = Table("shared_costs", metadata, _key("name", Text), _always("cost", BigInteger))

crawls = Table(
    "crawls",
    metadata,
    _id(),
    _to("run_id", "runs"),
    _always("label", Text),
    Column("row", Integer),
    _always("start", Text),  # where the start's redirects landed, once that is known
    _always("bounds", Text),  # JSON
    _always("turn", BigInteger),
    _always("pages", Integer),
    _always("sitemaps", Text),  # JSON: the sitemaps that its indexes list
    _always("sitemaps_taken", Integer),
    _always("is_cut_short", Boolean),
    _always("address", Text, default=""),  # its start, as the job gave it
    _always("followed", Id, default="0"),  # the last query whose page has no more links to give
    _always("is_cut_by_depth", Boolean, default=false()),
    _always("is_cut_by_folder", Boolean, default=false()),
    Column("not_found", Text),  # the entries of its `find` that have no page, once it has ended
    Index("crawls_by_run", "run_id"),
)

sheet_rows = Table(
    "sheet_rows",
    metadata,
    _to("run_id", "runs", key=True),
    _key("number", Integer),
    _always("cells", Text),  # JSON
)

# In job order. A direct URL is a query with no text and one result.
queries = Table(
    "queries",
    metadata,
    _id(),
    _to("run_id", "runs"),
    _always("label", Text),
    Column("row", Integer),
    Column("text", Text),
    Column("question", Text),
    _to("search_id", "tasks", optional=True),
    _always("pages", Integer),
    Column("filter", Text),  # JSON
    _always("turn", BigInteger),
    Column("invalid", Text),
    _always("covered", Boolean),
    Column("search", Text),  # JSON: the parts of its search that are not at their defaults
    Column("value_type", Text),  # JSON
    # Each page of a crawl is a query of its own.
    Column("crawl_id", Id),
    Column("page_key", LargeBinary),
    Column("depth", Integer),
    Column("found_on", Text),
    Column("found_as", Text),  # the entries of `find` that it stands for; empty for a page on the way to one
    Index("queries_by_run", "run_id", "id"),
)
_partial("queries_by_page", queries.c.page_key, queries.c.crawl_id, where=queries.c.page_key.is_not(None), unique=True)
_partial(
    "queries_by_start",
    queries.c.page_key,
    queries.c.run_id,
    where=queries.c.page_key.is_not(None) & queries.c.found_on.is_(None),
)
_partial("queries_by_crawl", queries.c.crawl_id, queries.c.id, where=queries.c.crawl_id.is_not(None))
IS_LISTED = queries.c.text.is_(None)
_partial("queries_by_row", queries.c.run_id, queries.c.row, where=IS_LISTED)
_partial("queries_by_search", queries.c.search_id, where=queries.c.search_id.is_not(None))

# What the service said of a page, once for each search however many queries share that search.
hits = Table(
    "hits",
    metadata,
    _id(),
    _to("search_id", "tasks"),
    _to("page_id", "tasks"),
    Column("score", Double),
    Column("authority", Integer),
    Column("published", Date),
    Column("title", Text),
    Column("site_name", Text),
    Column("snippet", Text),
    Column("summary", Text),
    Index("hits_by_search", "search_id"),
    Index("hits_by_page", "page_id"),
)

results = Table(
    "results",
    metadata,
    _to("query_id", "queries", key=True),
    _key("rank", Integer),
    _to("page_id", "tasks"),
    _to("hit_id", "hits", optional=True),
    _always("filtered", Boolean),
    _always("chosen", Boolean),
    _always("alternative", Boolean),
    _always("by_model", Boolean),
    Index("results_by_page", "page_id"),
    sqlite_with_rowid=False,
)
_partial("results_by_hit", results.c.hit_id, where=results.c.hit_id.is_not(None))

# One for each query that has a text. It is `pending` until it settles, and every output only prints it.
cells = Table(
    "cells",
    metadata,
    _to("query_id", "queries", key=True),
    _to("run_id", "runs"),
    Column("row", Integer),
    # These two name it from run to run.
    Column("row_key", Text),
    _always("label", Text),
    _always("status", Text),
    Column("value", Text),
    Column("quote", Text),
    Column("url", Text),
    _always("passages", Text),  # JSON: the address and the text of each, best first
    Column("answer", Text),  # the model's own words
    Column("second_value", Text),  # what the quote gave when it was read again
    Column("reason", Text),  # why the model gave no value
    Column("detail", Text),  # what its server said
    Column("reused_from", Id),  # the run that paid for the answer, when this one did not
    Column("subject", LargeBinary),  # a hash of the question, with its model or else with its pages
    Column("basis", Text),  # JSON: the pages and the server that the answer rests on
    # The rest is how far it has come.
    Column("stage", Text),  # null once it has settled
    _always("version", Integer),
    Column("waiting_on", Id),  # a task; null when it can go on
    _always("steps", Integer),
    _to("turn_id", "tasks", optional=True),  # the latest model turn, whose request is the conversation so far
    Column("state", Text),  # JSON: what the next step needs beside the latest turn
    Index("cells_by_row", "run_id", "row"),
)
IS_UNSETTLED = cells.c.stage.is_not(None)
_partial("cells_unsettled", *cells.c["run_id", "waiting_on", "stage", "turn_id"], where=IS_UNSETTLED)
_partial("cells_by_subject", cells.c.subject, cells.c.run_id, where=cells.c.subject.is_not(None))
_partial("cells_by_turn", cells.c.turn_id, where=cells.c.turn_id.is_not(None))

# A person's word on a cell, for every run of the job. It refers to no run, so `prune` never touches it.
corrections = Table(
    "corrections",
    metadata,
    _id(),
    _always("job", Text),
    _always("first_run", Integer),  # the number of the first run for which it holds
    Column("row_key", Text),
    _always("row_cells", Text),  # JSON, by column: the row is still found if the job's key moves to other columns
    _always("label", Text),
    _always("wording", Text),
    _always("made_at", Double),
    Column("ended_at", Double),  # one that was cleared or replaced stays, since a sheet that we wrote may have it
    Column("value", Text),
    Column("note", Text),
    Column("seen_value", Text),
    Column("seen_quote", Text),
    Column("seen_url", Text),
    Index("corrections_by_job", "job"),
)

claims = Table(
    "claims",
    metadata,
    _id(),
    _to("query_id", "queries"),
    _always("step", Integer),
    _always("claim", Text),
    _always("url", Text),
    _always("quote", Text),
    Column("rejection", Text),  # a code; null when accepted
    Column("fetched_at", Double),
    Index("claims_by_query", "query_id"),
)

# What a run has learnt of its model's server.
model_servers = Table(
    "model_servers",
    metadata,
    _to("run_id", "runs", key=True),
    _always("traits", Text),  # JSON
    Column("trying_query_id", Id),  # the one question that goes first while the server is not yet known
)

lane_throttles = Table(
    "lane_throttles",
    metadata,
    _key("lane", Text),  # with its provider, as in search:brave
    _always("next_at", Double),
    Column("pace", Double),  # calls a second, while the account's real limit is lower than the setting
    _always("cut_at", Double),
    _always("refused_at", Double),
    _always("refused_by", Text),
    _always("failing", Text),  # the sources whose first tries have failed since the last answer, one a line
    Column("probe_gap", Double),  # set while the lane is down
    Column("held_until", Double),  # by the provider's own wish
    Column("most_at_once", Double),  # set while a model's server has room for fewer calls than a job allows
)

domain_throttles = Table(
    "domain_throttles",
    metadata,
    _key("domain", Text),
    _always("next_at", Double),
    _always("slowdown", Double),
    Column("called_at", Double),
    Column("held_until", Double),  # by the site's own wish: a 429, or its Crawl-delay
    Column("paced_by", Id),  # the run with the lowest pace of those that call the domain
    sqlite_with_rowid=False,
)

robots = Table(
    "robots",
    metadata,
    _key("origin", Text),
    _always("state", Text),
    _always("until", Double),  # when the file is asked for again
    Column("body", Text),  # the file, or why it could not be read
    Column("crawl_delay", Double),
    _always("worker_id", Text),  # who asked for it
    Index("robots_by_expiry", "until"),
)

# The files that runs have written as their `outputs`.
outputs = Table(
    "outputs",
    metadata,
    _key("path_hash", LargeBinary),
    _to("run_id", "runs"),
    _always("sha256", LargeBinary),
    _always("is_complete", Boolean),  # the run finished, got something, and was not under its mark of coverage
)

workers = Table(
    "workers",
    metadata,
    _key("id", Text),
    _to("run_id", "runs"),
    _always("machine", Text),
    _always("seen_at", Double),
    _always("rates", Text),  # JSON: calls a second, by channel
)
