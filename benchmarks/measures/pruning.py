"""A database's size and a run's start after 365 nights with pruning, against the same after 60.

The job reads 1,000 pages a night, of which one in twenty has a new text each night. Its first run
is real, and the others are copies of that one's rows. Every week, the runs older than 30 days are pruned. PostgreSQL's
size is that of our tables and their indexes, with the free space that they hold. Then one more run is made, for real.
"""

import json

from sqlalchemy import func, select, text

from figures import Baseline, Figure, require
from nightcrawl_db.schema import archives
from past import run_nightly
from scene import RESULTS, Scene, is_changing, queries, urls_found
from trial import ENGINES, Trial

_TABLES_SIZE = text("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
_LEDGERS = select(func.count(archives.c.run_id.distinct()), func.sum(func.length(archives.c.rows)))


def measure(quick, _repeats):
    searches, nights, kept = (queries(10), (20, 40), 3) if quick else (queries(100), (60, 365), 30)
    calls = len(searches) * (1 + RESULTS)
    for engine in ENGINES:
        found = []
        for earlier in nights:
            with Trial(Scene(changing=True), engine) as trial:
                run_nightly(trial, searches, earlier, kept)
                with trial.opened() as database, database.reading() as tx:
                    size = database.file.stat().st_size if database.file else int(tx.value(_TABLES_SIZE))
                    ((archived, packed),) = tx.rows(_LEDGERS)
                billed = json.loads(trial.nightcrawl("costs", "--json").wait().output)["calls"]["billed"]
                require(billed == earlier * calls, f"The ledger has {billed} billed calls, not {earlier * calls}.")
                found.append((size, _one_more_night(trial, searches, earlier)))
            yield Figure(engine, f"size, after {earlier} nights", size / 1e6, "MB")
            yield Figure(engine, f"first call, after {earlier} nights", found[-1][1], "s")
        yield Figure(engine, "size, ratio", found[1][0] / found[0][0], "×", Baseline(1.23, 0.25))
        yield Figure(engine, "first call, ratio", found[1][1] / found[0][1], "×", Baseline(1, 0.5))
        yield Figure(engine, "an archived call", int(packed) / archived / calls, "bytes")


def _one_more_night(trial, searches, earlier):
    """Gives the time to its first call."""
    running, waited = trial.start_calling("run", "nightly.yaml")
    running.wait()
    status, diff = (trial.nightcrawl(command, "nightly", "--json").wait() for command in ("status", "diff"))

    changed = {url for query in searches for url in urls_found(query) if is_changing(url)}
    said = json.loads(diff.output)
    require(json.loads(status.output)["run"] == f"nightly@{earlier + 1}", f"Runs are missing: {status.output}")
    require(
        (said["older"], {page["url"] for page in said["changed"]}, said["unchanged"])
        == (f"nightly@{earlier}", changed, len(searches) * RESULTS - len(changed)),
        f"The diff is not of the pages that changed: {diff.output[:2000]}",
    )
    return waited
