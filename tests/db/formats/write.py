"""Write a small database of the current format as a SQL dump for each engine. Run it once for each new format.

    PYTHONPATH=tests python tests/db/formats/write.py

It needs the `sqlite3` program and PostgreSQL. Run it again after each edit of a format that is not yet released. A
released dump is never written again.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from sqlalchemy import Double, update

from cluster import Cluster
from nightcrawl.api.maintenance import prune_old
from nightcrawl.sandbox import KEY, Sandbox, failure, found, page
from nightcrawl_db import schema
from nightcrawl_db.migrations import REVISIONS
from stage import WALL, Night, until
from website import Site
from website import page as web_page

HERE = Path(__file__).parent
LONG_AGO = 1_700_000_000
PAGES = {
    "https://aster.example/": "Aster Data exports Parquet on every plan. The team plan costs {} dollars a month.",
    "https://beichen.example/": "北辰云的专业版每月收费九十九元，支持导出表格，备份保留三十天，并提供中文客服。",
}


def search(call):
    good = "https://aster.example/" if "Aster" in call.target else "https://beichen.example/"
    return found("https://wall.example/", "https://gone.example/", good, "https://spare.example/")


def fetch(call):
    if call.target in PAGES:
        return page(PAGES[call.target].format(10 * min(call.attempt, 2)))
    return {
        "https://wall.example/": page(WALL),
        "https://busy.example/": failure(503),
        "https://slow.example/": failure(504, delay=3600),
    }.get(call.target, failure(404))


def crawl(night):
    """Since 0002: an archived trial, and a run that has crawled a site and stopped after one of its two answers."""
    question = {"id": "days", "query": "{plan} backups", "question": "For how many days does {plan} keep backups?"}
    with Site() as site:
        site.pages["/"] = web_page(links=["/plans"])
        site.pages["/plans"] = web_page("<p>Basic does keep backups for 30 days.<p>Plus does keep backups for 90 days.")
        night.job(
            "site",
            rows=[{"plan": "Basic"}, {"plan": "Plus"}],
            crawl=[f"{site.url}/"],
            search={"provider": "library"},
            queries=[question | {"type": "number"}],
            answer={},
        )
        night.run("site", options={"first": 9})
        night.run("site", options={"max_calls": 3})
    with night.store() as store:
        prune_old(store, 0)


def fill(night):
    """Two finished runs, one stopped in the middle of a conversation, and one killed with a call in flight."""
    rows = [{"vendor": "Aster", "code": "007"}, {"vendor": "北辰云", "code": "008"}]
    for _ in range(2):
        night.run("watch", rows=rows, queries=["{vendor} prices"], fetch={"pages": 1})
    night.command("find", "Parquet")
    question = {"query": "Aster exports", "question": "Can Aster Data export Parquet?"}
    night.run("ask", queries=[question], fetch={"pages": 1}, answer={}, budget={"calls": 4})
    job = night.job("killed", urls=["https://busy.example/", "https://slow.example/"], retry={"backoff": "5m"})
    process = night.start("run", job)
    until(lambda: "https://slow.example/" in night.targets("fetch") and night.status("killed").calls.free)
    process.kill()


def detach(night):
    """Keep nothing of this machine, and move every time back, so that it is past by any clock."""
    shift = time.time() - LONG_AGO
    with night.store() as store, store.database.writing() as tx:
        tx.run(update(schema.workers).values(machine="another machine"))
        tx.run(update(schema.runs).values(path="/jobs/" + schema.runs.c.job + ".yaml"))
        for table in schema.metadata.sorted_tables:
            for column in table.columns:
                if isinstance(column.type, Double) and column.name.endswith(("_at", "_until")):
                    tx.run(update(table).where(column > shift).values({column: column - shift}))


def write(engine, address, folder, dump):
    sandbox = Sandbox(record=True)
    sandbox.search, sandbox.fetch = search, fetch
    with sandbox.in_thread():
        os.environ.update(DEEPSEEK_API_KEY=KEY, DEEPSEEK_BASE_URL=sandbox.url, NIGHTCRAWL_DB=address)
        night = Night(folder, sandbox)
        crawl(night)
        fill(night)
        detach(night)
    lines = subprocess.run([*dump, address], capture_output=True, encoding="utf-8", check=True).stdout.splitlines(True)
    # Comments, and commands that only psql knows, are left out.
    with (HERE / f"{REVISIONS[-1]}.{engine}.sql").open("w", encoding="utf-8") as file:
        file.writelines(line for line in lines if not line.startswith(("--", "\\restrict", "\\unrestrict")))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, Cluster() as cluster:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=os.defpath, NIGHTCRAWL_PRIVATE_HOSTS="127.0.0.1")
        write("sqlite", f"{home}/small.db", Path(home), ["sqlite3", "-cmd", ".dump", "-cmd", ".quit"])
        pg_dump = [cluster.programs / "pg_dump", "--inserts", "--no-owner", "--no-privileges"]
        write("postgres", cluster.create_database(), Path(home), pg_dump)
