"""What is new, changed and dropped since an earlier run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

from nightcrawl.output.changes.change import Change, change_between
from nightcrawl.output.changes.lines import abridged, changed_lines
from nightcrawl.output.printable import one_line
from nightcrawl.output.wording import changes, counted
from nightcrawl_db import runs
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.read import history
from nightcrawl_db.read.history import Reading
from nightcrawl_db.runs import Run

PRUNED = "The text was pruned, so the changed lines cannot be shown."

_PAGES_A_BATCH = 500
_MOST_RUNS_BACK = 7
_MOST_LINES_SHOWN = 40
_WIDEST_LINE_SHOWN = 400


@dataclass(frozen=True, slots=True)
class ListedPage:
    url: str
    title: str | None

    @classmethod
    def of(cls, reading: Reading) -> Self:
        return cls(reading.url, reading.title)


@dataclass(frozen=True, slots=True)
class ChangedPage:
    url: str
    title: str | None
    since: str  # the run that holds the earlier copy
    removed: list[str]
    added: list[str]
    pruned: bool  # one of the two texts is gone, so there are no lines


@dataclass(frozen=True, slots=True)
class Diff:
    """The fields are those of `diff --json`. Each list is ordered by URL."""

    run: str
    older: str | None
    new: list[ListedPage]
    changed: list[ChangedPage]
    dropped: list[ListedPage]
    unchanged: int


@dataclass(frozen=True, slots=True)
class Changes:
    new: int
    changed: int
    dropped: int


class _Compared(NamedTuple):
    change: Change | None
    earlier: Reading | None
    reading: Reading


def compare(tx: Transaction, run: Run, older: Run | None = None, *, most: int | None = None) -> Diff:
    """Compare with `older` alone, or else each page with the job's last readable copy. `most` bounds each list."""
    baseline = older or runs.latest_non_trial(tx, run.job, before=run.number)
    new: list[ListedPage] = []
    changed: list[tuple[Reading, Reading]] = []
    unchanged = 0
    for change, earlier, reading in _compared(tx, run, baseline, further_back=older is None):
        if earlier is None:
            new.append(ListedPage.of(reading))
        elif change is Change.CHANGED:
            changed.append((earlier, reading))
        unchanged += change is Change.UNCHANGED
    dropped = map(ListedPage.of, _dropped(tx, run, baseline, further_back=older is None) if baseline else ())
    return Diff(
        run=run.name,
        older=baseline.name if baseline else None,
        new=sorted(new, key=lambda page: page.url)[:most],
        changed=[_with_lines(tx, *pair) for pair in sorted(changed, key=lambda pair: pair[1].url)[:most]],
        dropped=sorted(dropped, key=lambda page: page.url)[:most],
        unchanged=unchanged,
    )


def count_changes(tx: Transaction, run: Run) -> Changes | None:
    """None when the job has no earlier run but trials."""
    previous = runs.latest_non_trial(tx, run.job, before=run.number)
    if previous is None:
        return None
    counts = Counter(compared.change for compared in _compared(tx, run, previous, further_back=True))
    return Changes(counts[Change.NEW], counts[Change.CHANGED], len(_dropped(tx, run, previous, further_back=True)))


def format_diff(diff: Diff) -> str:
    if diff.older is None:
        return f"{diff.run} has no earlier run to compare with, so all is new: {counted(len(diff.new), 'page')}."
    counts = changes(Changes(len(diff.new), len(diff.changed), len(diff.dropped)))
    lines = [f"{diff.run} against {diff.older}: {counts}, {diff.unchanged:,} unchanged"]
    for page in diff.changed:
        since = "" if page.since == diff.older else f"  (since {page.since})"
        lines += ["", f"changed  {_named(page)}{since}"]
        if page.pruned:
            lines.append(f"  {PRUNED}")
        lines += _marked("-", page.removed, page.added) + _marked("+", page.added, page.removed)
    for word, pages in (("new", diff.new), ("dropped", diff.dropped)):
        if pages:
            lines += ["", *(f"{word:<8} {_named(listed)}" for listed in pages)]
    return "\n".join(lines)


def _named(page: ListedPage | ChangedPage) -> str:
    return f"{one_line(page.url)}  {one_line(page.title or '')[:_WIDEST_LINE_SHOWN]}".rstrip()


def _marked(sign: str, lines: list[str], counterparts: list[str]) -> list[str]:
    shown = [one_line(line) for line in abridged(lines[:_MOST_LINES_SHOWN], counterparts, _WIDEST_LINE_SHOWN)]
    if len(lines) > len(shown):
        shown.append(f"(and {counted(len(lines) - len(shown), 'more line')}; --json gives them all)")
    return [f"  {sign} {line}" for line in shown]


def _compared(tx: Transaction, run: Run, baseline: Run | None, *, further_back: bool) -> Iterator[_Compared]:
    find = history.last_copies if further_back else history.copies_in
    readings = history.readings(tx, run.id)
    while batch := list(islice(readings, _PAGES_A_BATCH)):
        copies = find(tx, baseline, [reading.page_id for reading in batch]) if baseline else {}
        for reading in batch:
            earlier = copies.get(reading.page_id)
            yield _Compared(change_between(earlier, reading), earlier, reading)


def _dropped(tx: Transaction, run: Run, baseline: Run, *, further_back: bool) -> list[Reading]:
    """A run that was cut short would hide the drop of a page that it never got to, so those before it count too."""
    dropped: dict[bytes, Reading] = {}
    between: list[Run] = []
    older: Run | None = baseline
    while older and len(between) < _MOST_RUNS_BACK:
        gone = _gone(tx, run, older)
        for later in reversed(between):
            for told in _gone(tx, later, older) if gone else ():
                gone.pop(told, None)
        dropped = gone | dropped
        between.append(older)
        was_cut_short = further_back and older.state is not RunState.FINISHED
        older = runs.latest_non_trial(tx, run.job, before=older.number) if was_cut_short else None
    return list(dropped.values())


def _gone(tx: Transaction, run: Run, older: Run) -> dict[bytes, Reading]:
    """A page is dropped only when everything that listed it has had its chance to list it again."""
    missing = history.unlisted(tx, older.id, run.id)
    if not missing:
        return {}
    finders = history.finders(tx, [reading.page_id for reading in missing])
    completed = history.searches_completed(tx, run.id, {text for listed in finders.values() for text in listed})
    # A query that the run lacks has left the job, unless the run is a trial of only the first few.
    has_left = not run.trial
    return {
        reading.key: reading
        for reading in missing
        if finders[reading.page_id] and all(completed.get(text, has_left) for text in finders[reading.page_id])
    }


def _with_lines(tx: Transaction, earlier: Reading, reading: Reading) -> ChangedPage:
    old, new = texts.body(tx, earlier.text_id), texts.body(tx, reading.text_id)
    removed, added = ([], []) if old is None or new is None else changed_lines(old, new)
    since = runs.get(tx, earlier.run_id).name
    return ChangedPage(reading.url, reading.title, since, removed, added, pruned=old is None or new is None)
