"""Every command, table and format on a sheet of 500 cells and of 5,000, on each database: CPU, memory, and growth.

The job is that of vendors.py, with 100 and with 1,000 rows. A model fills two columns, and three hold passages. It is
really run for two nights on SQLite, and copied to PostgreSQL. CPU is the whole process's, start-up included, with
that of PostgreSQL's server. For MCP and the review it is that of one request to a server that is already up.

Growth is the larger sheet's CPU over the smaller's, each less the CPU of `status`, which is nearly all start-up. It is
10 for work that follows its input. A difference under 0.15 s is taken as that, since it is mostly chance.
"""

import csv
import json
import re
import subprocess
import sys
import time
from urllib.request import urlopen

import psycopg
from xlsxwriter import Workbook

from figures import Baseline, Figure, require
from nightcrawl.output.tables.definitions import TABLES
from processes import cpu_so_far, parent_of
from stage import until
from trial import ENGINES, POSTGRES, SQLITE, Trial
from vendors import PAGES, QUERIES, Vendors, names, sections

_PAGE = "https://vendor7.example/docs/1"
_LEAST_WORK = 0.15
_REQUESTS = 10
_OTHER_FORMATS = ("csv", "parquet", "xlsx")


def _export(table, path, *flags):
    return "export", "vendors", "--table", table, "-o", path, *flags


COMMANDS = {
    "status": ("status", "vendors"),
    "plan": ("plan", "vendors.yaml"),
    "costs": ("costs",),
    "show, a page": ("show", "vendors", _PAGE),
    "show, a query": ("show", "vendors", "Vendor7 user limit"),
    "diff": ("diff", "vendors"),
    "find, which indexes": ("find", "foreign key"),
    "find": ("find", "sequential scan"),
    "correct, a file": ("correct", "vendors", "known.csv"),
    "correct, a cell": ("correct", "vendors", "--row", "Vendor7", "--query", "users", "--value", "5"),
    "score": ("score", "vendors", "known.csv"),
    **{name: _export(name, f"{name}.jsonl") for name in TABLES},
    "report": ("report", "vendors", "-o", "report.html"),
}
FORMATS = {
    **{f"{name}, {end}": _export(name, f"{name}.{end}") for name in ("sheet", "results") for end in _OTHER_FORMATS},
    "sheet, into": _export("sheet", "filled.xlsx", "--into", "own.xlsx"),
    "pages, a folder": _export("pages", "pages/"),
    "report, md": ("report", "vendors", "-o", "report.md"),
    "copy": ("copy", "nightcrawl.db", "copied.db"),
}
"""They read what JSONL and HTML do, so SQLite alone is asked for them."""

RECORDED = {
    "run, first night": 31.0,
    "diff": 0.6,
    "results": 3.4,
    "sheet": 0.47,
    "sheet, xlsx": 0.91,
    "sheet, into": 0.89,
    "results, xlsx": 7.1,
    "report": 2.8,
    "review, the page": 2.9,
    "correct, a file": 0.46,
    "score": 0.36,
    "copy": 1.9,
    "prune": 0.76,
    "status": 0.28,
}
"""The larger sheet's CPU on SQLite, in seconds."""


def measure(quick, _repeats):
    if quick:
        yield from (Figure(", ".join(subject), "CPU", cpu, "s") for subject, (cpu, _) in _costs(10))
        return
    sizes = 100, 1000
    small, large = (dict(_costs(rows)) for rows in sizes)
    for (engine, name), (cpu, peak) in large.items():
        recorded = RECORDED.get(name) if engine == SQLITE else None
        yield Figure(f"{engine}, {name}", f"{sizes[0]:,} rows: CPU", small[engine, name][0], "s")
        baseline = recorded and Baseline(recorded, max(recorded / 2, _LEAST_WORK))
        yield Figure(f"{engine}, {name}", f"{sizes[1]:,} rows: CPU", cpu, "s", baseline)
        if peak:
            yield Figure(f"{engine}, {name}", f"{sizes[1]:,} rows: peak memory", peak, "MB")
            yield Figure(f"{engine}, {name}", "growth of memory", peak / small[engine, name][1], "×", Baseline(1, 1.5))
        work = [each[engine, name][0] - bool(peak) * each[engine, "status"][0] for each in (small, large)]
        growth = max(work[1], _LEAST_WORK) / max(work[0], _LEAST_WORK)
        yield Figure(f"{engine}, {name}", "growth", growth, "×", Baseline(10, 5))


def _costs(rows):
    """By engine and name: CPU, and the peak memory of what has a process to itself."""
    with Trial(Vendors(), SQLITE) as first, Trial(Vendors(), POSTGRES) as second:
        for trial in (first, second):
            _write_files(trial, rows)
        for night in ("first", "second"):
            yield (SQLITE, f"run, {night} night"), _cost(first, "run", "vendors.yaml")
        cells = first.status("vendors")["cells"]
        require(sum(cells.values()) == rows * len(QUERIES) and not cells["gaps"], f"The sheet is not full: {cells}")
        yield (POSTGRES, "copy"), _cost(second, "copy", first.database, second.database)
        for engine, trial in zip(ENGINES, (first, second), strict=True):
            yield from (((engine, name), cost) for name, cost in _on_one_database(trial, rows))


def _on_one_database(trial, rows):
    for name, arguments in (COMMANDS | (FORMATS if _is_sqlite(trial) else {})).items():
        yield name, _cost(trial, *arguments)
    with (trial.folder / "results.jsonl").open() as lines:
        require(sum(1 for _ in lines) == rows * len(QUERIES) * PAGES, "The results lack rows.")
    for table in ("sheet", "results"):
        code = f"import nightcrawl; assert len(nightcrawl.table('vendors', '{table}')) >= {rows}"
        yield f"Python, {table}", _cost(trial, code, start=trial.python)
    yield from _through_mcp(trial, rows)
    yield from _through_the_review(trial)
    yield "prune", _cost(trial, "prune", "--older-than", "1s", "--yes")


def _is_sqlite(trial):
    return trial.database.endswith(".db")


def _write_files(trial, rows):
    trial.job("vendors", **sections(rows), answer={})
    with (trial.folder / "known.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("vendor", "days"), *((name, 30) for name in names(rows))])
    with Workbook(trial.folder / "own.xlsx") as book:
        book.add_worksheet().write_column("A1", ["vendor", *names(rows)])


def _cost(trial, *arguments, start=None):
    before = _servers_cpu(trial)
    process = (start or trial.nightcrawl)(*arguments).wait()
    return process.cpu + _servers_cpu(trial) - before, process.peak_mb


def _servers_cpu(trial):
    """PostgreSQL's, with that of the connections that have ended."""
    if _is_sqlite(trial):
        return 0
    time.sleep(0.05)  # for the last of them to end
    with psycopg.connect(trial.database) as connection:
        return cpu_so_far(parent_of(connection.info.backend_pid))


def _cost_of_request(pid, request, times=_REQUESTS):
    before = cpu_so_far(pid)
    for _ in range(times):
        request()
    return (cpu_so_far(pid) - before) / times, None


def _through_mcp(trial, rows):
    command, pipe = [sys.executable, "-m", "nightcrawl", "mcp", "--max-cost", "1"], subprocess.PIPE
    with subprocess.Popen(
        command, env=trial.environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
    ) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method, **params):
            send(id=1, method=method, params=params)
            reply = json.loads(server.stdout.readline())
            require(not reply["result"].get("isError"), f"MCP refused: {reply}")

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})
        send(method="notifications/initialized")
        run = {"run": "vendors"}
        for name, tool, arguments in (
            ("status", "status", run),
            ("first results", "results", run),
            ("last results", "results", run | {"offset": rows * len(QUERIES) * PAGES - 5}),
            ("last of the sheet", "results", run | {"table": "sheet", "offset": rows - 5}),
            ("read_page", "read_page", run | {"url": _PAGE}),
            ("find", "find", {"text": "sequential scan"}),
        ):
            call = {"name": tool, "arguments": arguments}
            ask("tools/call", **call)  # which imports what it needs
            yield f"MCP, {name}", _cost_of_request(server.pid, lambda call=call: ask("tools/call", **call), 3)


def _through_the_review(trial):
    server = trial.nightcrawl("review", "vendors", "--no-open")
    address, pages = until(lambda: server.output.strip()), []

    def get(path="", body=None):
        with urlopen(address + path, body and json.dumps(body).encode()) as reply:
            return reply.read().decode()

    yield "review, the page", _cost_of_request(server.pid, lambda: pages.append(get()), 1)
    cell = "cells/" + re.findall(r'data-query="(\d+)"', pages[0])[1]
    decision = {"action": "correct", "seen": json.loads(get(cell))["seen"], "value": "7"}
    yield "review, a cell", _cost_of_request(server.pid, lambda: get(cell))
    yield "review, a decision", _cost_of_request(server.pid, lambda: get(cell, decision))
    server.kill()
