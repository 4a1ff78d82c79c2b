"""Whether a page has changed since the job last read it, and whether that matters."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

from nightcrawl.job.stored import rules_of
from nightcrawl.text.changes import Edit, Ignores, is_substantive, substantive_edits
from nightcrawl.text.changes.readers import as_read_now
from nightcrawl.watch.upgrades import is_same_body
from nightcrawl_db import runs
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import history
from nightcrawl_db.read.history import Reading
from nightcrawl_db.runs import MOST_RUNS_BACK, Run

_FIGURE = re.compile(r"\W{0,3}\d[\d.,:%]{0,20}")
_LIVE_SOURCES = {"fetch", "direct"}  # a search's text may be months old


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
    """What a run is compared with: each page's last readable copy, or one named run."""

    tx: Transaction
    older: Run | None
    looks_further_back: bool
    ignores: Ignores | None

    @classmethod
    def of(cls, tx: Transaction, run: Run, older: Run | None = None) -> Self:
        watch = rules_of(run).watch
        previous = older or runs.latest_non_trial(tx, run.job, before=run.number)
        return cls(tx, previous, older is None, watch.ignores if watch.ignore else None)

    @cached_property
    def runs(self) -> list[Run]:
        """The last few, newest first."""
        found = [self.older] if self.older else []
        while found and self.looks_further_back and len(found) < MOST_RUNS_BACK:
            if not (earlier := runs.latest_non_trial(self.tx, found[-1].job, before=found[-1].number)):
                break
            found.append(earlier)
        return found

    def versions(self, page_ids: Collection[int]) -> dict[int, Version]:
        """For those of the pages that are readable."""
        pairs = self.pairs(history.readings_of(self.tx, page_ids))
        return {pair.reading.page_id: Version(pair.reading.sha256, pair.change, self._kind(pair)) for pair in pairs}

    def pairs(self, readings: Mapping[int, Reading]) -> list[Pair]:
        find = history.last_copies if self.looks_further_back else history.copies_in
        copies = find(self.tx, self.older, readings) if self.older else {}
        if unlike := [page_id for page_id, copy in copies.items() if copy.source != readings[page_id].source]:
            copies |= history.last_like_copies(self.tx, self.runs[0], self.runs[-1], unlike)
        return [self._pair(copies.get(page_id), reading) for page_id, reading in readings.items()]

    def bodies(self, pair: Pair) -> tuple[str, str] | None:
        """None when either was pruned."""
        old = texts.body(self.tx, pair.earlier.text_id) if pair.earlier else None
        new = None if old is None else texts.body(self.tx, pair.reading.text_id)
        if old is None or new is None:
            return None
        return as_read_now(old, new) if pair.is_read_anew else old, new

    def edits(self, pair: Pair, old: str, new: str) -> list[Edit]:
        """The substantive ones."""
        edits = substantive_edits(old, new, self.ignores)
        if not pair.is_read_another_way:
            return edits
        # Two readers keep different parts of a page, but neither turns one figure into another within a sentence.
        return [
            edit
            for edit in edits
            if _FIGURE.fullmatch(edit.removed) and _FIGURE.fullmatch(edit.added) and (edit.before or edit.after)
        ]

    def _pair(self, earlier: Reading | None, reading: Reading) -> Pair:
        if earlier is None:
            return Pair(None, reading, Change.NEW)
        pair = Pair(earlier, reading, None)
        is_same = earlier.words_hash == reading.words_hash
        if pair.is_read_another_way:
            bodies = not is_same and {earlier.source, reading.source} == _LIVE_SOURCES and self.bodies(pair)
            return pair._replace(change=Change.CHANGED) if bodies and self.edits(pair, *bodies) else pair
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
