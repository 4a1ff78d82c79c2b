"""Everything that a report says, gathered in one pass over the run."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from nightcrawl.job import Layout, Rules
from nightcrawl.output import wording
from nightcrawl.output.changes.diff import PRUNED, ChangedPage, Changes, ListedPage, compare, count_changes
from nightcrawl.output.changes.lines import abridged
from nightcrawl.output.report.entries import Entry, entry_of
from nightcrawl.output.report.labels import TRIAL
from nightcrawl.output.report.matrix import Matrix
from nightcrawl.output.report.totals import Totals
from nightcrawl.output.status import Status
from nightcrawl.output.tables.findings import read_findings
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run

_MOST_PAGES_LISTED = 200
_MOST_LINES = 8
_WIDEST_LINE = 300


@dataclass(frozen=True, slots=True)
class Edit:
    url: str
    title: str | None
    removed: list[str]
    added: list[str]
    note: str | None


@dataclass(frozen=True, slots=True)
class Since:
    """The changes since the previous run. The lists are bounded, and the counts are not."""

    older: str | None
    counts: Changes
    unchanged: int
    changed: list[Edit]
    new: list[ListedPage]
    dropped: list[ListedPage]


@dataclass(frozen=True, slots=True)
class Contents:
    job: str
    status: Status
    cautions: list[str]
    headline: str
    started: str
    facts: list[tuple[str, str]]
    since: Since | None
    totals: Totals
    matrix: Matrix
    entries: Iterator[Entry]


def gather(tx: Transaction, run: Run, status: Status, scratch: IO[bytes]) -> Contents:
    """The totals come first in a report and are known last, so the entries wait in `scratch`."""
    zone = Rules.model_validate_json(run.rules).zone
    since = _since(tx, run)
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


def _since(tx: Transaction, run: Run) -> Since | None:
    counts = count_changes(tx, run)
    if counts is None:
        return None
    diff = compare(tx, run, most=_MOST_PAGES_LISTED)
    return Since(diff.older, counts, diff.unchanged, [_edit(page) for page in diff.changed], diff.new, diff.dropped)


def _edit(page: ChangedPage) -> Edit:
    removed = abridged(page.removed[:_MOST_LINES], page.added, _WIDEST_LINE)
    added = abridged(page.added[:_MOST_LINES], page.removed, _WIDEST_LINE)
    more = len(page.removed) + len(page.added) - len(removed) - len(added)
    note = PRUNED if page.pruned else f"And {wording.counted(more, 'more line')}." if more else None
    return Edit(page.url, page.title, removed, added, note)
