"""The main job on real input: contracts, served on loopback, come back as a sheet, with no key.

CONTRACTS is JSON Lines in xz, a contract each: `text`, and `clauses` with `query`, `question` and the labelled `spans`.
Each contract is a row, and each kind of clause a column. CPU is the whole process's, its parsers included.
"""

import argparse
import json
import lzma
import sys
from collections import Counter
from pathlib import Path

import figures

sys.path.append(str(figures.ROOT / "tests"))

from figures import Exactly, Figure
from passages.contracts import is_inside
from scene import LIFTED, Scene
from trial import ENGINES, Trial
from website import Site, plain


def measure(contracts, engine):
    with Site() as site, Trial(Scene(), engine) as trial:
        site.pages = {f"/{number}": plain(contract["text"]) for number, contract in enumerate(contracts)}
        del trial.environment["DEEPSEEK_API_KEY"]
        trial.environment |= {"NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1", "NIGHTCRAWL_DIRECT_QPS": str(LIFTED)}
        job = trial.job(
            "contracts",
            rows=[{"contract": site.url + path} for path in site.pages],
            urls=["{contract}"],
            queries=[
                {"id": f"q{place}", "query": clause["query"], "question": clause["question"]}
                for place, clause in enumerate(contracts[0]["clauses"])
            ],
            search={"provider": "library"},
            fetch={"provider": "direct", "domain_qps": LIFTED},
        )
        run = trial.nightcrawl("run", job).wait()
        export = trial.nightcrawl("export", "contracts", "--table", "sheet", "-o", "sheet.jsonl").wait()
        report = trial.nightcrawl("report", "contracts", "-o", "report.html").wait()
        rows = list(trial.exported("contracts", "sheet"))
    yield from _scores(contracts, rows, engine)
    for name, process in (("run", run), ("export of the sheet", export), ("report", report)):
        yield Figure(engine, f"{name}: CPU", process.cpu, "s")
    yield Figure(engine, "run: time", run.seconds, "s")


def _scores(contracts, rows, subject):
    statuses, shown, strays = Counter(), [], 0
    for contract, row in zip(contracts, rows, strict=True):
        for place, clause in enumerate(contract["clauses"]):
            statuses[row[f"q{place}_status"]] += 1
            strays += row[f"q{place}_url"] not in (None, row["contract"])
            if clause["spans"]:
                shown.append(is_inside(clause["spans"], row[f"q{place}_quote"] or ""))
    yield from (Figure(subject, f"cells that are {status}", count, "") for status, count in statuses.most_common())
    yield Figure(subject, "cells from another row's contract", strays, "", Exactly(0))
    yield Figure(subject, f"of {len(shown)} clauses, inside the cell's quote", 100 * sum(shown) / len(shown), "%")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("--engine", choices=ENGINES, default=ENGINES[0])
    options = parser.parse_args()
    with lzma.open(options.contracts, "rt", encoding="utf-8") as lines:
        contracts = [json.loads(line) for line in lines]
    found = list(measure(contracts, options.engine))
    print(figures.table(found, quick=False))
    sys.exit(any(figure.is_worse(quick=False) for figure in found))


if __name__ == "__main__":
    main()
