"""Whether a page has changed since the job last read it, and whether that matters."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

from nightcrawl.job.stored import rules_of
from nightcrawl.text.changes import Changes, Ignores, Revision, is_substantive, substantive_changes
from nightcrawl.text.changes.readers import as_read_now
from nightcrawl.watch.moved import moved_pages
from nightcrawl.watch.upgrades import is_same_body
from nightcrawl_db import runs
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import history
from nightcrawl_db.read.history import Reading
from nightcrawl_db.runs import MOST_RUNS_BACK, Run

_FIGURE = re.compile(r"\W{0,3}\d[\d.,:%]{0,20}")
_LIVE_SOURCES = {"fetch", "direct", "browser"}  # a search's text may be months old


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


class ChangeKind(StrEnum):
    SUBSTANTIVE = "substantive"
    COSMETIC = "cosmetic"


class Version(NamedTuple):
    sha256: bytes
    change: Change | None
    kind: ChangeKind | None


class Pair(NamedTuple):
    """A page's copy beside the one that it is compared with."""

    earlier: Reading | None
    reading: Reading
    change: Change | None  # None when the two say nothing about the page

    @property
    def is_read_another_way(self) -> bool:
        return self.earlier is not None and self.earlier.source != self.reading.source

    @property
    def is_read_anew(self) -> bool:
        """In the same way, by another version of the reader."""
        is_other = self.earlier is not None and self.earlier.reader_version != self.reading.reader_version
        return is_other and not self.is_read_another_way


@dataclass(frozen=True)
class Baseline:
    """What a run is compared with: each page's last readable copy from a run that was told, or one named run."""

    tx: Transaction
    older: Run | None
    looks_further_back: bool
    ignores: Ignores | None
    run: Run
    untold: Sequence[Run] = ()  # the runs since `older`, newest first

    @classmethod
    def of(cls, tx: Transaction, run: Run, older: Run | None = None) -> Self:
        watch = rules_of(run).watch
        told = None if older else runs.last_told(tx, run.job, before=run.number)
        untold = runs.between(tx, told, run) if told else []
        return cls(tx, older or told, older is None, watch.ignores if watch.ignore else None, run, untold)

    @property
    def partly_told(self) -> Self | None:
        """Somebody may believe what that run said, so a change that has been undone since is news too."""
        heard = next((run for run in self.untold if run.partly_told and not run.archived), None)
        return replace(self, older=heard, looks_further_back=False, untold=()) if heard else None

    def runs(self) -> Iterator[Run]:
        """Newest first."""
        run = self.older
        while run:
            yield run
            run = runs.last_told(self.tx, run.job, before=run.number) if self.looks_further_back else None

    @cached_property
    def moved(self) -> dict[int, Reading]:
        return moved_pages(self.tx, self.run, islice(self.runs(), MOST_RUNS_BACK))

    def versions(self, page_ids: Collection[int]) -> dict[int, Version]:
        """For those of the pages that are readable."""
        pairs = self.pairs(history.readings_of(self.tx, page_ids))
        return {pair.reading.page_id: Version(pair.reading.sha256, pair.change, self._kind(pair)) for pair in pairs}

    def pairs(self, readings: Mapping[int, Reading]) -> list[Pair]:
        find = history.last_copies if self.looks_further_back else history.copies_in
        copies = find(self.tx, self.older, readings) if self.older else {}
        if unlike := [page_id for page_id, copy in copies.items() if copy.source != readings[page_id].source]:
            recent = list(islice(self.runs(), MOST_RUNS_BACK))
            copies |= history.last_like_copies(self.tx, recent[0], recent[-1], unlike)
        copies |= {page_id: self.moved[page_id] for page_id in readings if page_id in self.moved}
        pairs = {page_id: self._pair(copies.get(page_id), reading) for page_id, reading in readings.items()}
        if heard := self.partly_told:
            same = {page_id: pair.reading for page_id, pair in pairs.items() if pair.change is Change.UNCHANGED}
            pairs |= {pair.reading.page_id: pair for pair in heard.pairs(same) if pair.change is Change.CHANGED}
        return list(pairs.values())

    def bodies(self, pair: Pair) -> tuple[str, str] | None:
        """None when either was pruned."""
        old = texts.body(self.tx, pair.earlier.text_id) if pair.earlier else None
        new = None if old is None else texts.body(self.tx, pair.reading.text_id)
        if old is None or new is None:
            return None
        return as_read_now(old, new) if pair.is_read_anew else old, new

    def changes(self, pair: Pair, old: str, new: str) -> Changes:
        """The substantive ones."""
        changes = substantive_changes(old, new, self.ignores)
        if not pair.is_read_another_way:
            return changes
        # Two readers keep different parts of a page, but neither turns one figure into another within a sentence.
        edits = [
            edit
            for edit in changes.edits
            if _FIGURE.fullmatch(edit.removed) and _FIGURE.fullmatch(edit.added) and (edit.before or edit.after)
        ]
        return Changes(edits, list(map(Revision.around, edits)))

    def _pair(self, earlier: Reading | None, reading: Reading) -> Pair:
        if earlier is None:
            return Pair(None, reading, Change.NEW)
        pair = Pair(earlier, reading, None)
        is_same = earlier.words_hash == reading.words_hash
        if pair.is_read_another_way:
            bodies = not is_same and {earlier.source, reading.source} <= _LIVE_SOURCES and self.bodies(pair)
            return pair._replace(change=Change.CHANGED) if bodies and self.changes(pair, *bodies).edits else pair
        if (earlier.text_id, earlier.fetched_at) == (reading.text_id, reading.fetched_at):
            return pair  # one copy, reused
        if pair.is_read_anew and not is_same and not (is_same := is_same_body(earlier, reading)):
            bodies = self.bodies(pair)
            return pair._replace(change=Change.CHANGED) if bodies and bodies[0] != bodies[1] else pair
        return pair._replace(change=Change.UNCHANGED if is_same else Change.CHANGED)

    def _kind(self, pair: Pair) -> ChangeKind | None:
        if pair.change is not Change.CHANGED:
            return None
        bodies = self.bodies(pair)
        return ChangeKind.COSMETIC if bodies and not is_substantive(*bodies, self.ignores) else ChangeKind.SUBSTANTIVE
