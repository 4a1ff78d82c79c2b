"""Library search on PostgreSQL's manual: how often the right page is first, and how often among the first three.

The manual is crawled from loopback and asked two sets of queries, by one keyless job. The questions below and their
pages are model-labelled. The other set is every twelfth entry of the manual's own index that has several words, with
the pages that its authors list for it. The index's own page takes no place in the ranks.
"""

import re

from selectolax.lexbor import LexborHTMLParser

from figures import Figure
from manual import FOLDER, serving
from scene import LIFTED, Scene
from trial import Trial

QUESTIONS = {
    "How do I change the port that the server listens on?": "runtime-config-connection",
    "default value of work_mem": "runtime-config-resource",
    "restore a database to a point in time": "continuous-archiving",
    "What happens when two transactions deadlock?": "explicit-locking",
    "import a CSV file with a header line": "sql-copy",
    "insert a row or update it on conflict": "sql-insert",
    "build an index without blocking writes": "sql-createindex",
    "log statements slower than a threshold duration": "runtime-config-logging",
    "require client certificates over SSL": "ssl-tcp auth-cert libpq-ssl",
    "Which statements does logical replication not replicate?": "logical-replication-restrictions",
    "recursive query over a tree": "queries-with",
    "difference between char varchar and text": "datatype-character",
    "truncate a timestamp to the month": "functions-datetime",
    "upgrade to a new major version with hard links": "pgupgrade",
    "disk space used by a table": "disk-usage functions-admin",
    "attach a partition to a partitioned table": "ddl-partitioning sql-altertable",
    "generate a random UUID": "functions-uuid",
    "How are large field values compressed and stored?": "storage-toast",
    "Linux out of memory killer overcommit": "kernel-resources",
    "fuzzy matching by trigram similarity": "pgtrgm",
    "cancel a running query of another session": "functions-admin",
    "escape a single quote in a string constant": "sql-syntax-lexical",
    "speed up bulk loading of data": "populate",
    "rank rows within groups with a window function": "tutorial-window functions-window",
    "foreign key on delete cascade": "ddl-constraints",
    "refresh a materialized view concurrently": "sql-refreshmaterializedview",
    "error code for unique violation": "errcodes-appendix",
    "authenticate users against LDAP": "auth-ldap",
    "catch an exception in PL/pgSQL": "plpgsql-control-structures",
    "How often do checkpoints happen?": "wal-configuration runtime-config-wal",
}


def index_entries():
    entries = {}
    for entry in LexborHTMLParser((FOLDER / "bookindex.html").read_text()).css(".indexdiv > dl > dt"):
        term = entry.text(deep=False).split(",")[0].strip()
        pages = " ".join(link.attributes["href"].partition(".html")[0] for link in entry.css("a.indexterm"))
        if pages and re.fullmatch(r"\w+([ _]\w+)+", term):
            entries[term] = pages
    return dict(list(entries.items())[::12])


def measure(_quick, _repeats):
    sets = {"Questions": QUESTIONS, "Index entries": index_entries()}
    with serving(1) as url, Trial(Scene()) as trial:
        trial.environment |= {"NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1", "NIGHTCRAWL_DIRECT_QPS": str(LIFTED)}
        job = trial.job(
            "manual",
            crawl=[{"url": f"{url}0/index.html", "max_pages": 2000, "exclude": ["*/bookindex.html"]}],
            queries=[query for asked in sets.values() for query in asked],
            search={"provider": "library", "count": 3},
            fetch={"provider": "direct", "domain_qps": LIFTED},
        )
        trial.nightcrawl("run", job).wait()
        rows = [row for row in trial.exported("manual", "results") if row["query"] and row["rank"]]
    for name, asked in sets.items():
        right = [row for row in rows if re.split(r"[/.]", row["url"])[-2] in asked.get(row["query"], "").split()]
        for label, last in (("first", 1), ("among the first three", 3)):
            found = {row["query"] for row in right if row["rank"] <= last}
            yield Figure(f"{name}: {len(asked)}", label, 100 * len(found) / len(asked), "%")
