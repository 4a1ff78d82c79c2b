"""A sheet of 500 passages beside an earlier release, and the upgrade of that release's database.

PROGRAM is the earlier `nightcrawl`. Each program runs 100 vendors by five queries on SQLite, and reads three pages of
the manual for each cell, of 8 KB or more. Then it exports the sheet, writes the report, and runs a second night, on
which nothing has changed. The programs take turns, and a ratio is taken within its round. CPU is the whole process's,
start-up included. The upgrade is the first `status` and the first export of the sheet on the earlier release's
database, at that size and at ten times the rows.
"""

import argparse
import sys
from pathlib import Path

import figures

sys.path.append(str(figures.ROOT / "tests"))

from figures import Figure, require
from trial import ENGINES, Trial, rows_of
from vendors import QUERIES, Vendors, sections

ROWS = 100
SCENE = Vendors(shortest=8000, longest=100_000, shared=False, changing=False)
SHEET = ("export", "vendors", "--table", "sheet", "-o", "sheet.jsonl")


def compare(program):
    earlier, ours = _work(program), _work(None)
    for name in ours:
        yield Figure(name, "CPU of the earlier release", earlier[name], "s")
        yield Figure(name, "CPU", ours[name], "s")
        yield Figure(name, "ratio", ours[name] / earlier[name], "×")
    for name, cpu in (("the earlier release's", earlier), ("ours", ours)):
        first, second = cpu["run and sheet"], cpu["second night"] + cpu["sheet"]
        yield Figure("second night and its sheet, against the first", name, second / first, "×")


def _work(program):
    with Trial(SCENE, program=program) as trial:
        run = trial.nightcrawl("run", trial.job("vendors", **sections(ROWS))).wait().cpu
        sheet, report = (trial.nightcrawl(*each).wait().cpu for each in (SHEET, ("report", "vendors", "-o", "r.html")))
        _require_sheet(trial, ROWS)
        again = trial.nightcrawl("run", "vendors.yaml").wait().cpu
    return {"sheet": sheet, "report": report, "run": run, "run and sheet": run + sheet, "second night": again}


def upgrade(program, engine, rows):
    with Trial(Vendors(), engine, program) as old, Trial(Vendors()) as new:
        old.nightcrawl("run", old.job("vendors", **sections(rows))).wait()
        new.environment["NIGHTCRAWL_DB"] = old.database
        for name, command in (("first status", ("status", "vendors")), ("first sheet", SHEET)):
            yield Figure(f"upgrade, {engine}, {rows:,} rows", f"{name}: CPU", new.nightcrawl(*command).wait().cpu, "s")
        _require_sheet(new, rows)


def _require_sheet(trial, rows):
    statuses = [row[f"{query['id']}_status"] for row in rows_of(trial.folder / "sheet.jsonl") for query in QUERIES]
    require(len(statuses) == rows * len(QUERIES), "The sheet lacks rows.")
    require(set(statuses) <= {"passage", "no_passage"}, f"The sheet has gaps: {set(statuses)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    found = [figure for _ in range(options.repeats) for figure in compare(options.program)]
    found += [it for engine in ENGINES for rows in (ROWS, 10 * ROWS) for it in upgrade(options.program, engine, rows)]
    print(figures.table(figures.medians(found), quick=False))


if __name__ == "__main__":
    main()
