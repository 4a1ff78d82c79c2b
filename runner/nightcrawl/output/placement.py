"""Chooses the name of a run's output, so that writing it loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from nightcrawl.job.stored import rules_of
from nightcrawl.output.files import Draft, drafting, is_same_file, marked, marked_names, second_names, sha256_of
from nightcrawl_db import runs
from nightcrawl_db.content import outputs
from nightcrawl_db.content.outputs import WrittenFile
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read.coverage import covered
from nightcrawl_db.runs import Run

_UNFINISHED, _EDITED = "unfinished", "edited"


@dataclass(frozen=True, slots=True)
class Placed:
    path: Path
    record: WrittenFile
    notice: str | None  # why it is not the name that the job gave


def kept_notice(path: Path, kept: Path) -> str:
    return f"{path} may hold edits, so that file is kept as {kept.name}."


def is_input(path: Path, run: Run) -> bool:
    """Whether it is the run's job file or its sheet, under any name."""
    return is_same_file(path, run.path) or is_same_file(path, rules_of(run).sheet)


@dataclass(frozen=True)
class Placement:
    """One output of one run."""

    tx: Transaction
    run: Run
    path: Path
    is_good: bool = False  # the run finished, got something, and is not under its mark of coverage
    is_unique: bool = False  # its name holds {run} or {date}

    def place(self, draft: Draft) -> Placed:
        digest = draft.finish()
        path = self.path
        kept = None if not path.exists() or self._obstacle(path, is_second=False) else self.keep_if_edited(digest)
        notice = kept_notice(path, kept) if kept else None
        if obstacle := self._try(draft, path):
            if kept:
                kept.unlink()
            names = second_names(path) if self.is_good else marked_names(path, _UNFINISHED)
            path = next(name for name in names if not self._try(draft, name, is_second=True))
            notice = f"{self.path} was left as it is, since {obstacle}. {self.run.name} wrote {path.name} beside it."
        if self.is_good:
            self._remove_unfinished()
        return Placed(path, WrittenFile(self._key(path), self.run.id, digest, self.is_good), notice)

    def edited(self) -> Iterator[tuple[Path, int]]:
        """Its files that are not as they were written, each with the first run that may have written it."""
        for path in (self.path, marked(self.path, _UNFINISHED)):
            written = outputs.last_written(self.tx, self._key(path))
            # Releases before 1.1.0 kept no record, and a run may be killed before it makes one.
            may_be_ours = written or (self.run.number > 1 and path == self.path)
            if may_be_ours and self._may_hold_edits(path):
                by = runs.get(self.tx, written.run_id) if written else None
                yield path, by.number if by and by.job == self.run.job else 1

    def keep_if_edited(self, new_digest: bytes | None = None) -> Path | None:
        """Copy it to a free name, before another file takes its place."""
        if not self._may_hold_edits(self.path) or sha256_of(self.path) == new_digest:
            return None
        with drafting(self.path) as copy, self.path.open("rb") as edited:
            shutil.copyfileobj(edited, copy.file)
            copy.finish()
            return next(name for name in marked_names(self.path, _EDITED) if copy.add(name))

    @property
    def key(self) -> bytes:
        return self._key(self.path)

    def record(self) -> WrittenFile:
        """Of the file as it is now."""
        return WrittenFile(self.key, self.run.id, sha256_of(self.path), self.is_good)

    def _try(self, draft: Draft, path: Path, *, is_second: bool = False) -> str | None:
        """Give the draft this name, or say why not."""
        if draft.add(path):
            return None
        if obstacle := self._obstacle(path, is_second=is_second):
            return obstacle
        return None if draft.replace(path) else "another program has it open"

    def _obstacle(self, path: Path, *, is_second: bool) -> str | None:
        if is_input(path, self.run):
            return "it is the job's own input"
        if self.is_good and not (self.is_unique or is_second):
            return None
        # A file that this database has no record of may be a finished run's, from another database or an older version.
        written = self._unchanged_since_written(path)
        if self.is_unique and (written is None or written.run_id != self.run.id):
            return "its name is meant to be unique, and it is not the file that this run wrote"
        if written is None or (written.is_complete and not self.is_good):
            return f"{self.run.name} is unfinished or covered too little"
        if not is_second and 2 * covered(self.tx, self.run) < covered(self.tx, runs.get(self.tx, written.run_id)):
            return f"the run that wrote it covered over twice as much as {self.run.name}"
        return None

    def _remove_unfinished(self) -> None:
        """The good file takes its place."""
        path = marked(self.path, _UNFINISHED)
        written = self._unchanged_since_written(path)
        if written and not written.is_complete and not self._obstacle(path, is_second=True):
            with suppress(OSError):
                path.unlink()

    def _may_hold_edits(self, path: Path) -> bool:
        """A file with no record may too: it is a person's own, or was written from another database."""
        return path.is_file() and not (self._unchanged_since_written(path) or is_input(path, self.run))

    def _unchanged_since_written(self, path: Path) -> WrittenFile | None:
        written = outputs.last_written(self.tx, self._key(path))
        try:
            return written if written and path.is_file() and written.sha256 == sha256_of(path) else None
        except OSError:
            return None

    def _key(self, path: Path) -> bytes:
        """A second name is recorded under its output, since out.2.csv may also be another output's own name."""
        output = os.path.normcase(os.path.realpath(self.path))
        return sha256(os.fsencode(output if path == self.path else f"{output}\0{path.name}")).digest()
