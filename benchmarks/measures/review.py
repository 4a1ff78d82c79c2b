"""The review of 100 and of 1,000 rows by 10 questions, on each database: its page, opening a cell, and a decision.

Ten rows are really run against the sandbox on SQLite, with one page of 8 KB read for each cell. They are copied up to
the full size, and to PostgreSQL. Every cell has a doubtful value, and a person has decided on every tenth. Chromium
opens the page, and presses `n` and `a` 20 times each. A step lasts until the next cell can be decided on. CPU is that
of the server's process, without PostgreSQL's own.
"""

import json
import time
from statistics import median

from sqlalchemy import Text, cast, select, update

import browsers
from figures import Baseline, Figure, require
from measures.sheet import QUESTIONS, SEED_ROWS, answer_all, multiply
from nightcrawl_db import schema
from nightcrawl_db.content import corrections
from nightcrawl_db.content.corrections import Correction
from processes import cpu_so_far
from scene import LIFTED, Scene
from stage import until
from trial import ENGINES, Trial

_STEPS = 20
_IS_READY = "last => document.querySelector('#review') && document.querySelector('td.open').id !== last"


def measure(quick, _repeats):
    program = browsers.find_program("chromium")
    require(program, "Chromium is not on PATH.")
    with browsers.chromium(program) as tab:
        for rows in (20,) if quick else (100, 1000):
            with Trial(Scene()) as seed:
                _stage(seed, rows)
                for engine in ENGINES:
                    with Trial(Scene(), engine) as trial:
                        trial.nightcrawl("copy", seed.database, trial.database).wait()
                        yield from _reviewed(tab, trial, f"{rows:,} rows, {engine}")


def _stage(trial, rows):
    query = {"question": "How many days?", "type": "number"}
    queries = [query | {"id": f"q{n}", "query": f"{{vendor}} valley notes {n}"} for n in range(QUESTIONS)]
    vendors, fetch = [{"vendor": f"Vendor{n}"} for n in range(SEED_ROWS)], {"pages": 1, "domain_qps": LIFTED}
    trial.nightcrawl("run", trial.job("sheet", rows=vendors, queries=queries, search={"count": 3}, fetch=fetch)).wait()
    cells, claims = schema.cells.c, schema.claims.c
    with trial.opened() as database, database.writing() as tx:
        multiply(tx, rows // SEED_ROWS)
        answer_all(tx)
        of_passage = {
            name: select(cells.passages.op("->>")(f"$[0][{at}]")).where(cells.query_id == claims.query_id)
            for at, name in enumerate(("url", "quote"))
        }
        tx.run(update(schema.claims).values({name: each.scalar_subquery() for name, each in of_passage.items()}))
        tx.run(update(schema.cells).values(status="doubtful", row_key="v" + cast(cells.row, Text)))
        tx.run(update(schema.sheet_rows).values(cells='["v' + cast(schema.sheet_rows.c.number, Text) + '"]'))
        decided = ((f"v{n}", json.dumps({"vendor": f"v{n}"}), "q0", "", tx.now, None) for n in range(1, rows + 1))
        corrections.add(tx, [Correction(0, "sheet", 1, *each, "35", None, "30", None, None) for each in decided])


def _reviewed(tab, trial, subject):
    server = trial.nightcrawl("review", "sheet", "--no-open")
    address = until(lambda: server.output.strip())

    def timed(action, last):
        began = cpu_so_far(server.pid), time.perf_counter()
        action()
        tab.page.wait_for_function(_IS_READY, arg=last, timeout=300_000)
        return cpu_so_far(server.pid) - began[0], time.perf_counter() - began[1]

    cpu, clock = timed(lambda: tab.open(address), "")
    require(tab.texts(".stored mark") and tab.texts("td.corrected"), "The page is not as staged.")
    yield Figure(subject, "the page, CPU", cpu, "s", Baseline(5.5, 2))
    yield Figure(subject, "the page, clock", clock, "s")
    for name, key, baseline in (("opening a cell", "n", Baseline(83, 40)), ("accepting", "a", Baseline(180, 80))):
        open_id = "return document.querySelector('td.open').id"
        steps = [timed(lambda key=key: tab.press(key), tab.js(open_id)) for _ in range(_STEPS)]
        yield Figure(subject, f"{name}, CPU", 1000 * sum(cpu for cpu, _ in steps) / _STEPS, "ms", baseline)
        yield Figure(subject, f"{name}, clock", 1000 * median(clock for _, clock in steps), "ms")
    require(len(tab.texts("td.accepted")) == _STEPS, "Some decisions were not saved.")
    yield Figure(subject, "peak memory", server.peak_mb, "MB")
