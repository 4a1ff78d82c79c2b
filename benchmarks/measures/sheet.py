"""A sheet of 1,000 and of 10,000 rows by 10 questions: the CPU and peak memory of its export, in each format.

Ten rows are really run against the sandbox, on SQLite, with one page of 8 KB read for each cell. Their rows in the
database are then copied up to the full size. Each cell is given a value, a quote and a source, as a model would
leave them, and the sheet is exported in every format and into a workbook of those rows. Figures are the whole
process's, and the ratio of CPU is taken after that of the ten rows is subtracted. Before that, the smaller sheet is
exported as passages.
"""

from sqlalchemy import Text, cast, func, insert, literal, select, update
from xlsxwriter import Workbook

from figures import Baseline, Figure, require
from nightcrawl_db import schema
from scene import LIFTED, Scene
from trial import Trial, rows_of

QUESTIONS, SEED_ROWS = 10, 10
FORMATS = ("jsonl", "csv", "parquet", "xlsx")
QUOTE = "Backups are kept for thirty (30) days after the contract ends, and are then deleted from every region."
TENFOLD = "Ten times the rows"
INTO = "values, into"

# Parents first. The copies share the pages' text.
_TABLES = (schema.tasks, schema.queries, schema.hits, schema.results, schema.sheet_rows, schema.cells)


def measure(quick, _repeats):
    sizes = (SEED_ROWS, 100, 1000) if quick else (SEED_ROWS, 1000, 10_000)
    start_up, small, large = (dict(_exports(rows, with_passages=rows == sizes[1])) for rows in sizes)
    yield Figure(f"{sizes[1]:,} rows", "passages, jsonl: CPU", small["passages"].cpu, "s")
    for name in large:
        for rows, process in zip(sizes[1:], (small[name], large[name]), strict=True):
            yield Figure(f"{rows:,} rows", f"{name}: CPU", process.cpu, "s")
            yield Figure(f"{rows:,} rows", f"{name}: peak memory", process.peak_mb, "MB")
        a_row = [
            (each[name].cpu - start_up[name].cpu) / (rows - SEED_ROWS)
            for each, rows in zip((small, large), sizes[1:], strict=True)
        ]
        yield Figure(TENFOLD, f"{name}: CPU a row", a_row[1] / a_row[0], "×", Baseline(1, 0.25))
        # The user's workbook is held in memory.
        bound = None if name == INTO else Baseline(1, 1)
        yield Figure(TENFOLD, f"{name}: peak memory", large[name].peak_mb / small[name].peak_mb, "×", bound)


def _exports(rows, with_passages):
    with Trial(Scene()) as trial:
        queries = [
            {"id": f"q{n}", "query": f"{{vendor}} valley notes {n}", "question": "How many days?", "type": "number"}
            for n in range(QUESTIONS)
        ]
        vendors = [{"vendor": f"Vendor{n}"} for n in range(SEED_ROWS)]
        job = trial.job(
            "sheet", rows=vendors, queries=queries, search={"count": 3}, fetch={"pages": 1, "domain_qps": LIFTED}
        )
        trial.nightcrawl("run", job).wait()
        with trial.opened() as database, database.writing() as tx:
            multiply(tx, rows // SEED_ROWS)
        if with_passages:
            yield "passages", _export(trial, "jsonl", rows, "passage")
        with trial.opened() as database, database.writing() as tx:
            answer_all(tx)
        for extension in FORMATS:
            yield f"values, {extension}", _export(trial, extension, rows, "cited")
        with Workbook(own := trial.folder / "own.xlsx") as book:
            book.add_worksheet().write_column("A1", ["vendor", *(f"Vendor{n % SEED_ROWS}" for n in range(rows))])
        yield INTO, _export(trial, "xlsx", rows, "cited", "--into", own)


def _export(trial, extension, rows, status, *flags):
    path = trial.folder / f"sheet.{extension}"
    process = trial.nightcrawl("export", "sheet", "--table", "sheet", "-o", path, *flags).wait()
    require(f"{rows:,} rows" in process.last_words, f"Rows are missing. {process.last_words}")
    if extension == "jsonl":
        filled = sum(row[f"q{n}_status"] == status for row in rows_of(path) for n in range(QUESTIONS))
        require(filled == rows * QUESTIONS, f"{filled:,} of {rows * QUESTIONS:,} cells are {status}.")
    return process


def multiply(tx, times):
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


def answer_all(tx):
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
