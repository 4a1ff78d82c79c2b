"""Examines the statements that the scheduler's loop issues, as it issues them.

Each is tried first on the loop's own connection, with its real values, under a savepoint that is rolled back. So it
is inside the loop's write transaction, and meets the planner settings and the rows that the real one is about to.
A plan that names an index may still walk a whole run, so what a statement touches is judged too: SQLite's steps, and
PostgreSQL's rows and buffers from EXPLAIN ANALYZE. PostgreSQL's is the plan for those values, not the generic one
that it may settle on for a prepared statement.

A statement scans if it touches far more than it was asked for, or if its plan reads a table from end to end and it has
no `most` to stop it.
"""

import json
import re
import sqlite3
import threading
import time
from contextlib import closing, contextmanager
from typing import NamedTuple

from sqlalchemy import Engine, event

_LOOP_THREAD = "nightcrawl-db"
_AGAIN_AFTER = 0.25
# Rows or buffers that a statement may touch, and more for each value that it is given or row that it is limited to.
_ALLOWED, _ALLOWED_A_VALUE = 1000, 20
_STEPS_A_ROW = 10
# One row a provider, a live process, or a domain called in the last ten minutes, whatever the job and the history.
_SMALL_TABLES = {"lane_throttles", "domain_throttles", "workers", "CONSTANT"}
_VALUE_LIST = re.compile(r"IN \((?:\?|%\()[^ ]*(?:, [^ ]+)*\)")


class Examined(NamedTuple):
    touched: int  # rows or buffers, whichever is more; for SQLite, tens of steps
    scans: bool
    plan: str


@contextmanager
def examining_the_loop():
    """Gives a dict that fills with the worst that was seen of each statement."""
    worst, examined_at = {}, {}

    def before(_connection, cursor, statement, values, context, is_batch):
        # What is not compiled is a batch of rows, or else the beginning of a transaction.
        is_work = context.compiled is not None or statement.startswith(("INSERT", "UPDATE", "DELETE"))
        if not is_work or not threading.current_thread().name.startswith(_LOOP_THREAD):
            return
        shape = _VALUE_LIST.sub("IN (...)", " ".join(statement.split()))
        if time.monotonic() >= examined_at.get(shape, 0) + _AGAIN_AFTER:
            most = context.compiled_parameters[0].get("most", 0) if context.compiled else 0
            found = examine(cursor.connection, statement, values[0] if is_batch else values, most)
            worst[shape] = max(found, worst.get(shape, found), key=lambda each: (each.scans, each.touched))
            examined_at[shape] = time.monotonic()

    event.listen(Engine, "before_cursor_execute", before)
    try:
        yield worst
    finally:
        event.remove(Engine, "before_cursor_execute", before)


def examine(connection, statement, values=(), most=0):
    """`connection` is the driver's own, and in a transaction."""
    explain = _in_sqlite if isinstance(connection, sqlite3.Connection) else _in_postgres
    with closing(connection.cursor()) as cursor:
        cursor.execute("SAVEPOINT examined")
        touched, whole_tables, plan = explain(cursor, statement, values)
        cursor.execute("ROLLBACK TO examined")
        cursor.execute("RELEASE examined")
    is_costly = touched > _ALLOWED + _ALLOWED_A_VALUE * (_count(values) + most)
    return Examined(touched, is_costly or bool(whole_tables - _SMALL_TABLES and not most), plan)


def _count(values):
    """A JSON list is a batch, and counts as its length."""
    given = values.values() if isinstance(values, dict) else values
    return sum(len(json.loads(each)) if isinstance(each, str) and each[:2] in ('["', "[{") else 1 for each in given)


def _in_sqlite(cursor, statement, values):
    plan = "; ".join(row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", values))
    beats = []
    cursor.connection.set_progress_handler(lambda: beats.append(None), _STEPS_A_ROW)
    cursor.execute(statement, values).fetchall()
    cursor.connection.set_progress_handler(None, 0)
    # A subquery's own steps are in the plan too, and a virtual table is a list that the statement was given.
    subqueries = set(re.findall(r"\bCO-ROUTINE (\w+)", plan) + re.findall(r"(\w+) VIRTUAL TABLE", plan))
    return len(beats), set(re.findall(r"\bSCAN (\w+)", plan)) - subqueries, plan


def _in_postgres(cursor, statement, values):
    top = cursor.execute(f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {statement}", values).fetchone()[0][0]["Plan"]
    nodes = list(_nodes(top))
    rows = max((node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"] for node in nodes)
    buffers = top["Shared Hit Blocks"] + top["Shared Read Blocks"]
    whole_tables = {node.get("Relation Name") or node["Index Name"] for node in nodes if _reads_it_all(node, nodes)}
    steps = (f"{node['Node Type']} {node.get('Index Name', node.get('Relation Name', ''))}".strip() for node in nodes)
    return round(max(rows, buffers)), whole_tables, f"{'; '.join(steps)}: {rows:,.0f} rows, {buffers:,} buffers"


def _reads_it_all(node, nodes):
    """Writers have sequential scans switched off, so a whole index may stand in for one. A limit stops it early."""
    is_unbounded = "Index Name" in node and "Index Cond" not in node
    return node["Node Type"] == "Seq Scan" or (is_unbounded and all(each["Node Type"] != "Limit" for each in nodes))


def _nodes(node):
    yield node
    for child in node.get("Plans", ()):
        yield from _nodes(child)
