"""Library search over 10,000 and 100,000 pages: the time that a query takes, and what its statements touch.

One page is really read from the sandbox, and its rows are copied, each copy with a text of its own: 60 to 240 words,
drawn by Zipf's law from 50,000. A hundred pages belong to each row of the sheet. Each way of searching is given eight
queries, from a word that nearly every page has to one that few have. A query's time is the CPU of its second try,
PostgreSQL's included. The pages are short and their passages then cached, so that the index's cost shows in full.
"""

import random
import time
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from statistics import mean

from sqlalchemy import event, func, select, update

from figures import Baseline, Exactly, Figure, require
from nightcrawl.cells.library import Narrowed, indexed, search_pages, search_row
from nightcrawl.cells.row_pages import RowPages, RunPages, Sheet
from nightcrawl.job import Search
from nightcrawl_db import runs, schema
from nightcrawl_db.content import texts
from nightcrawl_db.content.findings import StoredQuery
from nightcrawl_db.content.page_search import Listed, Scope
from plans import examine
from scene import Scene
from trial import ENGINES, Trial

WORDS = ["".join("bcdfghjklmnprtvz"[int(digit, 16)] + "o" for digit in f"{n:04x}") for n in range(50_000)]
SHARES = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
RANKS = ((0,), (0, 1, 2), (30,), (10, 100), (3, 40, 500), (1, 2000), (5000,), (0, 5, 20, 80, 300, 9000))
QUERIES = [" ".join(WORDS[rank] for rank in ranks) for ranks in RANKS]
WAYS = {
    "find": lambda database, query: search_pages(database, query, most=10),
    "the model's tool": lambda database, query: _as_the_model(database, query),
    "provider, no row": lambda database, query: _as_the_provider(database, query, None),
    "provider, one row": lambda database, query: _as_the_provider(database, query, 7),
}
_MOST_TOUCHED = 20_000
_LARGE_TABLES = ("tasks", "texts", "queries", "results", "hits")


def measure(quick, _repeats):
    sizes = (1500, 3000) if quick else (10_000, 100_000)
    for engine in ENGINES:
        with Trial(Scene(), engine) as trial:
            trial.nightcrawl("run", trial.job("library", urls=["https://site.example/"])).wait()
            with trial.opened() as database:
                times = []
                for size in sizes:
                    _grow(database, size)
                    began = time.monotonic()
                    require(WAYS["find"](database, QUERIES[0]), "The search found nothing.")
                    case = f"{engine}, {size:,} pages"
                    yield Figure(case, "first search, which indexes the new pages", time.monotonic() - began, "s")
                    times.append({name: _milliseconds(database, way) for name, way in WAYS.items()})
                    yield from (Figure(case, name, spent, "ms") for name, spent in times[-1].items())
                    seen = _examined(database)
                    yield Figure(case, "most that a statement touches", max(each.touched for each in seen), "rows")
                yield Figure(case, "plans that read a whole table", sum(map(_reads_a_table, seen)), "", Exactly(0))
                for name in WAYS:
                    growth = times[1][name] / times[0][name]
                    yield Figure(f"{engine}, larger to smaller", name, growth, "×", Baseline(2.9, 0.75))


def _grow(database, size):
    tables = (schema.tasks, schema.queries, schema.results)
    with database.reading() as tx:
        task, query, result = (tx.row(select(table).order_by(*table.primary_key))._asdict() for table in tables)
        count = tx.value(select(func.max(schema.tasks.c.id)))
    for start in range(count + 1, size + 1, 5000):
        made = {n: texts.Text.of(_text(n)) for n in range(start, min(start + 5000, size + 1))}
        with database.writing() as tx:
            text_ids = texts.store(tx, made.values())
            own = {n: {"key": b"%d" % n, "target": f"https://site.example/{n}"} for n in made}
            rows = (
                [task | own[n] | {"id": n, "text_id": text_ids[text.sha256]} for n, text in made.items()],
                [query | {"id": n, "row": n // 100} for n in made],
                [result | {"query_id": n, "page_id": n} for n in made],
            )
            for table, new in zip(tables, rows, strict=True):
                tx.each(table.insert(), new)
            tx.run(update(schema.tallies).values(received=schema.tallies.c.received + len(made)))


def _as_the_model(database, query):
    with database.reading() as tx:
        return search_pages(
            database, query, 5, Narrowed(Scope(1, None), lambda page: texts.body(tx, page.text_id), None)
        )


def _as_the_provider(database, query, row):
    with indexed(database, Listed(1, None)) as tx:
        pages = RunPages(tx, Sheet(database, runs.get(tx, 1)))
        return search_row(tx, Search(query), RowPages(pages, StoredQuery(0, 1, "1", row, 0, text=query), (), ()))


def _text(seed):
    chance = random.Random(seed)
    sentences = (chance.choices(WORDS, cum_weights=SHARES, k=15) for _ in range(chance.randint(4, 16)))
    return " ".join(f"{' '.join(words).capitalize()}." for words in sentences)


def _milliseconds(database, way):
    with database.reading() as tx:
        server = None if database.file else Path(f"/proc/{tx.value(select(func.pg_backend_pid()))}/schedstat")

    def cpu():
        return time.process_time() + (int(server.read_text().split()[0]) / 1e9 if server else 0)

    def once(query):
        began = cpu()
        way(database, query)
        return cpu() - began

    return 1000 * mean([once(query), once(query)][1] for query in QUERIES)


def _examined(database):
    with _examining(database.engine) as seen:
        for way in WAYS.values():
            for query in QUERIES:
                way(database, query)
    return seen


@contextmanager
def _examining(engine):
    seen = []

    def before(_connection, cursor, statement, values, context, _is_batch):
        if context.compiled is not None and "FROM" in statement:
            seen.append(examine(cursor.connection, statement, values))

    event.listen(engine, "before_cursor_execute", before)
    try:
        yield seen
    finally:
        event.remove(engine, "before_cursor_execute", before)


def _reads_a_table(examined):
    steps = [step.strip() for step in examined.plan.partition(":")[0].split(";")]
    scans = [f"{scan} {table}" for scan in ("SCAN", "Seq Scan") for table in _LARGE_TABLES]
    # A whole index may stand in for the table. Only the full-text index's own lists may grow with the library.
    is_long = examined.touched > _MOST_TOUCHED and "text_index" not in examined.plan
    return is_long or any(step.startswith((*scans, "Seq Scan text_index")) for step in steps)
