"""Everything that a report says, gathered in one pass over the run."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from nightcrawl.job import Layout, Rules
from nightcrawl.output import wording
from nightcrawl.output.changes.diff import read_news
from nightcrawl.output.changes.news import Diff
from nightcrawl.output.report.entries import Entry, entry_of
from nightcrawl.output.report.labels import TRIAL
from nightcrawl.output.report.matrix import Matrix
from nightcrawl.output.report.totals import Totals
from nightcrawl.output.status import Status
from nightcrawl.output.tables.findings import read_findings
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run


@dataclass(frozen=True, slots=True)
class Contents:
    job: str
    status: Status
    cautions: list[str]
    headline: str
    started: str
    facts: list[tuple[str, str]]
    since: Diff | None
    totals: Totals
    matrix: Matrix
    entries: Iterator[Entry]


def gather(tx: Transaction, run: Run, status: Status, scratch: IO[bytes]) -> Contents:
    """The totals come first in a report and are known last, so the entries wait in `scratch`."""
    zone = Rules.model_validate_json(run.rules).zone
    since = read_news(tx, run)
    totals, matrix = Totals(), Matrix(Layout.from_json(run.layout))
    for number, finding in enumerate(read_findings(tx, run, with_changes=since is not None), 1):
        entry = entry_of(finding, number, matrix.name_of(finding), zone)
        totals.add(finding, entry)
        matrix.add(finding, entry)
        pickle.dump(entry, scratch)
    scratch.seek(0)
    return Contents(
        job=run.job,
        status=status,
        cautions=[wording.REHEARSAL] * status.sandbox + [TRIAL] * status.trial,
        headline=wording.headline(status),
        started=f"{status.started_at.astimezone(zone):%Y-%m-%d %H:%M %Z}",
        facts=wording.summary(status),
        since=since,
        totals=totals,
        matrix=matrix,
        entries=(pickle.load(scratch) for _ in range(totals.entries)),
    )
