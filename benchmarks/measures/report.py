"""The HTML report of 1,000 rows by 10 questions: its size, and how soon Chromium can use it and filter it.

Ten rows are really run against the sandbox, with ten results and three pages of 8 KB read for each cell. They are
copied up to the full size, each under a name of its own. The report is made with passages of full length, and again
with a value and a quote in each cell. Three times the rows is past the report's limit. The file is opened from disk at
1280 by 800. It is usable once its script has run and the first screen is drawn. It then makes its evidence ready for
searching, in small steps. After that a filter is timed from the input to the frame that shows it, and the figure is the
slowest median, over five rounds, of a name, words of the evidence, no match, a status, and clearing each. Times are the
CPU of the page's main thread, with the time on the clock beside them.
"""

import time
from collections import defaultdict
from statistics import median

from sqlalchemy import Text, cast, func, insert, literal, select, update

import browsers
from figures import Baseline, Figure, require
from nightcrawl.sandbox import prose
from nightcrawl_db import schema
from scene import LIFTED, Scene
from trial import Trial

QUESTIONS, SEED_ROWS = 10, 10
QUOTE = "Backups are kept for thirty (30) days after the contract ends, and are then deleted from every region."

# Parents first. The copies share the pages' text.
_TABLES = (schema.tasks, schema.queries, schema.hits, schema.results, schema.sheet_rows, schema.cells)
_FILTERS = [("#text", "vendor 77"), ("#text", "lanterns baskets"), ("#text", "nowhere"), ("#status", "gap")]
_ROUNDS = 5
_FRAME = "return new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_INPUT = "const e = document.querySelector(arguments[0]); e.value = arguments[1]; e.dispatchEvent(new Event('input'));"


def measure(quick, _repeats):
    program = browsers.find_program("chromium")
    require(program, "Chromium is not on PATH.")
    rows = 100 if quick else 1000
    with browsers.chromium(program) as tab:
        for size, kinds in ((rows, ("passages", "values")), (3 * rows, ("values",))):
            for kind, path, process in _reports(size, kinds):
                subject = f"{size:,} rows, {kind}"
                yield Figure(subject, "CPU to write", process.cpu, "s")
                yield Figure(subject, "peak memory", process.peak_mb, "MB")
                yield Figure(subject, "size", path.stat().st_size / 1e6, "MB", Baseline(14, 1))
                yield from _in_the_browser(tab, path, subject, min(size, 1200))


def _reports(rows, kinds):
    with Trial(Scene()) as trial:
        question = "For how many days does {vendor} let the ferry keeper into orchard %d?"
        queries = [
            {"query": f"{{vendor}} ferry keeper orchard {n}", "question": question % n, "type": "number"}
            for n in range(QUESTIONS)
        ]
        vendors = [{"vendor": f"Vendor{n}"} for n in range(SEED_ROWS)]
        job = trial.job("sheet", rows=vendors, queries=queries, fetch={"domain_qps": LIFTED}, budget={"calls": LIFTED})
        trial.nightcrawl("run", job).wait()
        with trial.opened() as database, database.writing() as tx:
            _multiply(tx, rows // SEED_ROWS)
            # A page's last sentence matches its query. What follows makes the passage as long as one can be.
            more, cells = " " + " ".join(prose("more", 4).split()), schema.cells.c
            quote = func.substr(cells.quote + more, 1, 1000)
            tx.run(
                update(schema.cells).values(
                    quote=quote, passages=func.json_array(*[func.json_array(cells.url, quote)] * 3)
                )
            )
            tx.run(update(schema.sheet_rows).values(cells='["Vendor ' + cast(schema.sheet_rows.c.number, Text) + '"]'))
        for kind in kinds:
            if kind == "values":
                with trial.opened() as database, database.writing() as tx:
                    _answer_all(tx)
            path = trial.folder / f"{kind}.html"
            yield kind, path, trial.nightcrawl("report", "sheet", "-o", path).wait()


def _in_the_browser(tab, path, subject, rows):
    (empty := path.with_name("empty.html")).touch()
    page = tab.open(empty).page
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu():
        return next(it["value"] for it in meter.send("Performance.getMetrics")["metrics"] if it["name"] == "ThreadTime")

    def timed(action):
        began = cpu(), time.perf_counter()
        action()
        took = time.perf_counter() - began[1]
        return cpu() - began[0], took

    def chosen(control, value):
        return timed(lambda: tab.js(_INPUT + _FRAME, control, value))

    opening = timed(lambda: (page.goto(path.as_uri()), tab.js(_FRAME)))
    require(tab.is_in_sight("#c1") and len(tab.texts("tbody th")) == rows, "The table is not as staged.")
    require(len(tab.texts("td.passage, td.cited")) == rows * QUESTIONS, "Some cells have no passage or value.")
    while timed(lambda: time.sleep(1))[0] > 0.005:
        pass  # until the page is idle
    filters = defaultdict(list)
    for control, value in _FILTERS * _ROUNDS:
        filters[value, "typed"].append(chosen(control, value))
        require(value != "vendor 77" or tab.texts("tbody th") == ["Vendor 77"], "The filter did not find the row.")
        filters[value, "cleared"].append(chosen(control, ""))
    usual_cpu, usual_clock = (max(median(each[at] for each in times) for times in filters.values()) for at in (0, 1))
    sorting = chosen("#sort", "-1")
    require(not tab.surprises, f"The page complained: {tab.surprises}")
    yield Figure(subject, "usable, CPU", opening[0], "s", Baseline(0.83, 0.5))
    yield Figure(subject, "usable, clock", opening[1], "s")
    yield Figure(subject, "slowest filter, CPU", 1000 * usual_cpu, "ms", Baseline(53, 28))
    yield Figure(subject, "slowest filter, clock", 1000 * usual_clock, "ms")
    yield Figure(subject, "worst single filter, CPU", 1000 * max(max(times)[0] for times in filters.values()), "ms")
    yield Figure(subject, "sorting, CPU", 1000 * sorting[0], "ms")


def _multiply(tx, times):
    steps = {table: tx.value(select(func.max(table.c.id))) for table in _TABLES if "id" in table.c}
    steps[schema.sheet_rows] = SEED_ROWS

    def step_of(column):
        if column.name in ("row", "number"):
            return SEED_ROWS
        return steps.get(
            column.table if column.name == "id" else next((key.column.table for key in column.foreign_keys), None)
        )

    for copy in range(1, times):
        for table in _TABLES:
            moved = [
                func.randomblob(16)
                if column is schema.tasks.c.key
                else column + copy * step
                if (step := step_of(column))
                else column
                for column in table.c
            ]
            first = next(column for column in table.primary_key if step_of(column))
            tx.run(insert(table).from_select(table.c, select(*moved).where(first <= step_of(first))))
    count = times * SEED_ROWS * QUESTIONS
    tx.run(update(schema.runs), queries=count, queries_covered=count)


def _answer_all(tx):
    queries, url = schema.queries.c, "https://vendor.example/legal/terms/" + cast(schema.queries.c.id, Text)
    quote = cast(queries.id, Text) + " " + QUOTE
    answer = {"status": "cited", "answer": "For 30 days.", "value": "30", "steps": 1, "quote": quote, "url": url}
    tx.run(update(schema.cells).where(schema.cells.c.query_id == queries.id).values(answer))
    claimed = {
        "id": queries.id,
        "query_id": queries.id,
        "step": literal(1),
        "claim": literal("30 days"),
        "url": url,
        "quote": quote,
    }
    tx.run(insert(schema.claims).from_select(list(claimed), select(*claimed.values())))
