"""Compares a run with the runs before it."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import TypeVar

from nightcrawl.errors import UsageError
from nightcrawl.job.stored import rules_of
from nightcrawl.text.changes import Changes, changed_lines, cosmetic_changes
from nightcrawl.text.markdown import without_targets
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.watch.cells import ChangedCells, changed_cells, row_name
from nightcrawl.watch.dropped import dropped_pages
from nightcrawl.watch.news import ChangedPage, Counts, Diff, ListedPage, LostPage, Place
from nightcrawl.watch.pages import Baseline, Change, ChangeKind, Pair
from nightcrawl.watch.upgrades import judged_anew
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.read import history, standing
from nightcrawl_db.read.coverage import is_under_mark
from nightcrawl_db.read.history import Reading
from nightcrawl_db.runs import Run

_PAGES_A_BATCH = 500
_MOST_IN_NEWS = 200
_MOST_PLACES = 20

_Page = TypeVar("_Page", ListedPage, ChangedPage, LostPage)


def read_news(tx: Transaction, run: Run, *, most: int = _MOST_IN_NEWS) -> Diff | None:
    """None, and at once, for a trial, for a job's first run, and where `prune` has left nothing to compare."""
    baseline = Baseline.of(tx, run)
    if run.trial or run.archived or baseline.older is None or baseline.older.archived:
        return None
    return _Comparison(baseline, run, most).diff()


def first_news(tx: Transaction, run: Run) -> Diff:
    """Of a run with nothing to be compared with: only the pages that it could not read."""
    return _Comparison(Baseline(tx, None, True, None, run), run, _MOST_IN_NEWS).with_failures(ChangedCells(), ())


def compare(tx: Transaction, run: Run, older: Run | None = None, *, most: int | None = None) -> Diff:
    """Compare with `older` alone, or else each page with its last readable copy from a run that was told.

    `most` bounds each list, and the most important changes are the ones kept.
    """
    baseline = Baseline.of(tx, run, older)
    if gone := next((each for each in (run, baseline.older) if each and each.archived), None):
        raise UsageError(f"{gone.name} was pruned, and too little of it is left to compare. Compare later runs.")
    return _Comparison(baseline, run, most).diff()


class _Comparison:
    def __init__(self, baseline: Baseline, run: Run, most: int | None) -> None:
        self._tx, self._baseline, self._run, self._most = baseline.tx, baseline, run, most
        self._row_name = cache(partial(row_name, baseline.tx, run))
        self._runs = cache(partial(runs.get, baseline.tx))
        self._unchanged = 0
        self._judged_anew = partial(judged_anew, baseline.tx, baseline.older)
        self._counts: Counter[str] = Counter()
        self._listed: dict[str, dict[int, ListedPage]] = {"new": {}, "returned": {}, "not_compared": {}}
        self._substantive: dict[int, ChangedPage] = {}
        self._cosmetic: dict[int, ChangedPage] = {}

    def diff(self) -> Diff:
        for pair, came_back in self._pairs():
            self._add(pair, came_back)
            self._unchanged += pair.change is Change.UNCHANGED
            self._counts["read"] += 1
        dropped = sorted(dropped_pages(self._baseline, self._run), key=lambda page: page.url)
        return self.with_failures(changed_cells(self._baseline, self._run), dropped)

    def with_failures(self, cells: ChangedCells, dropped: Sequence[Reading]) -> Diff:
        values, gaps, lost = cells.values, sorted(cells.gaps, key=lambda gap: gap.before is None), self._lost()
        self._counts.update(values=len(values), gaps=len(gaps), unavailable=len(lost), dropped=len(dropped))
        self._counts.update(lost_values=sum(gap.before is not None for gap in gaps))
        self._counts.update(unread=sum(page.since is None for page in lost.values()))
        changed = (self._placed(pages) for pages in (self._most_important(), self._cosmetic))
        return Diff(
            run=self._run.name,
            older=self._baseline.older.name if self._baseline.older else None,
            counts=Counts(**self._counts),
            values=values[: self._most],
            gaps=gaps[: self._most],
            changed=[page for pages in changed for page in sorted(pages, key=lambda page: -page.size)],
            unavailable=self._placed(lost),
            returned=self._placed(self._listed["returned"]),
            new=self._placed(self._listed["new"]),
            dropped=[ListedPage(hide_passwords(reading.url), reading.title) for reading in dropped[: self._most]],
            not_compared=self._placed(self._listed["not_compared"]),
            unchanged=self._unchanged,
            passages=cells.passages[: self._most],
            untold=len(self._baseline.untold),
            is_whole=self._is_whole(),
        )

    def _is_whole(self) -> bool:
        tx, run = self._tx, self._run
        if run.state is not RunState.FINISHED or not (self._counts["read"] or run.queries_covered):
            return False
        is_poor = is_under_mark(tx, run, rules_of(run).min_coverage)
        return not (is_poor or self._counts["still_unavailable"] or standing.failed_answers(tx, run).questions)

    def _pairs(self) -> Iterator[tuple[Pair, bool]]:
        """Each with whether its page was unavailable the last time that anyone was told of it."""
        older, heard = self._baseline.older, self._baseline.partly_told
        readings = history.readings(self._tx, self._run.id)
        while batch := {reading.page_id: reading for reading in islice(readings, _PAGES_A_BATCH)}:
            pairs = self._baseline.pairs(batch)
            known = {pair.reading.page_id: pair.earlier.run_id for pair in pairs if pair.earlier}
            away = set()
            for run in filter(None, (older, heard.older if heard else None)):
                unread_then = [page_id for page_id, run_id in known.items() if run_id != run.id]
                away |= {at for at, copy in history.last_tries(self._tx, run, unread_then).items() if copy is None}
            yield from ((pair, pair.reading.page_id in away) for pair in pairs)

    def _add(self, pair: Pair, came_back: bool) -> None:
        if (pair.earlier is None or came_back) and self._judged_anew([pair.reading.page_id]):
            self._list("not_compared", pair.reading)
        elif pair.earlier is None:
            self._list("new", pair.reading)
        elif pair.change is Change.CHANGED and self._add_change(pair, pair.earlier, came_back):
            return
        elif came_back:
            self._list("returned", pair.reading)
        elif (pair.is_read_another_way and pair.earlier.words_hash != pair.reading.words_hash) or (
            pair.is_read_anew and pair.change is None
        ):
            self._list("not_compared", pair.reading)

    def _list(self, name: str, reading: Reading) -> None:
        self._counts[name] += 1
        if self._has_room(self._listed[name]):
            self._listed[name][reading.page_id] = ListedPage(reading.url, reading.title)

    def _add_change(self, pair: Pair, earlier: Reading, came_back: bool) -> bool:
        """Say whether it is substantive. One whose text was pruned may be, and so it counts as such."""
        reading, bodies = pair.reading, self._baseline.bodies(pair)
        changes = self._baseline.changes(pair, *bodies) if bodies else Changes([], [])
        kind = ChangeKind.COSMETIC if bodies and not changes.edits else ChangeKind.SUBSTANTIVE
        self._counts[kind] += 1
        if bodies and not changes.edits:
            if not self._has_room(self._cosmetic):
                return False
            changes = cosmetic_changes(*bodies)
        removed, added = changed_lines(*bodies) if bodies else ([], [])
        same_as = history.run_with_same_text(self._tx, self._runs(earlier.run_id), reading)
        page = ChangedPage(
            *(reading.url, reading.title, self._runs(earlier.run_id).name, removed, added, not bodies, kind),
            edits=changes.edits,
            came_back=came_back,
            revisions=changes.revisions,
            shrunk_to=None if bodies is None or pair.is_read_another_way else _shrunk_to(*bodies),
            same_as=self._runs(same_as).name if same_as else None,
        )
        if kind is ChangeKind.COSMETIC:
            self._cosmetic[reading.page_id] = page
            return False
        prices = page.prices
        self._counts.update(prices=prices, with_prices=bool(prices))
        self._substantive[reading.page_id] = page
        if self._most is not None and len(self._substantive) > 2 * self._most:
            self._substantive = self._most_important()
        return True

    def _most_important(self) -> dict[int, ChangedPage]:
        if self._has_room(self._substantive):
            return self._substantive
        ranked = sorted(self._substantive.items(), key=lambda item: (not item[1].prices, -item[1].size))
        return dict(ranked[: self._most])

    def _has_room(self, pages: Mapping[int, object]) -> bool:
        return self._most is None or len(pages) < self._most

    def _lost(self) -> dict[int, LostPage]:
        tx, older = self._tx, self._baseline.older
        failures = {failure.page_id: failure for failure in history.failures(tx, self._run)}
        for page_id in self._judged_anew(failures):
            del failures[page_id]
        moved = {copy.key for copy in self._baseline.moved.values()}
        copies: Mapping[int, Reading | None]
        if older is None:
            copies = dict.fromkeys(failures)
        elif self._baseline.looks_further_back:
            copies = self._untold_failures(older, failures)
        else:
            copies = history.copies_in(tx, older, failures)
        return {
            page_id: LostPage(
                failures[page_id].url,
                copy.title if copy else None,
                failures[page_id].reason,
                self._runs(copy.run_id).name if copy else None,
            )
            for page_id, copy in copies.items()
            if not (copy and copy.key in moved)
        }

    def _untold_failures(self, older: Run, failed: Collection[int]) -> dict[int, Reading | None]:
        """Each with its last copy. Searches and links lead to other dead pages each night, and those are no news."""
        tries = history.last_tries(self._tx, older, failed)
        again = [page_id for page_id, copy in tries.items() if copy is None]
        self._counts["still_unavailable"] = len(history.last_copies(self._tx, older, again))
        lost: dict[int, Reading | None] = {page_id: copy for page_id, copy in tries.items() if copy}
        if not older.told:
            return dict.fromkeys(failed) | lost
        finders = history.finders(self._tx, [page_id for page_id in failed if page_id not in tries])
        given = (page_id for page_id, own in finders.items() if any(not (it.text or it.found_on) for it in own))
        return dict.fromkeys(given) | lost

    def _placed(self, pages: Mapping[int, _Page]) -> list[_Page]:
        """By URL, each with its places in the job."""
        kept = sorted(pages, key=lambda page_id: pages[page_id].url)[: self._most]
        finders = history.finders(self._tx, kept)
        return [
            replace(pages[page_id], url=hide_passwords(pages[page_id].url), places=self._places(finders[page_id]))
            for page_id in kept
        ]

    def _places(self, finders: list[history.Finder]) -> tuple[Place, ...]:
        """Those of queries come first, since they say what the page is read for."""
        first = sorted(finders, key=lambda finder: finder.text is None)[:_MOST_PLACES]
        return tuple(Place(at.row, self._row_name(at.row), at.label, at.question or at.text) for at in first)


def _shrunk_to(old: str, new: str) -> float | None:
    """The addresses of links are no text, but they are slow to leave out."""
    share = len(without_targets(new)) / max(1, len(without_targets(old))) if len(new) < 0.9 * len(old) else 1
    return round(share, 2) if share < 0.5 else None
