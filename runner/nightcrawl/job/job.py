"""A job that has been read and checked."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nightcrawl.job.query import Query
from nightcrawl.job.rules import Rules

if TYPE_CHECKING:
    from nightcrawl.job.expand import Work
    from nightcrawl.job.sheets.sheet import Sheet


@dataclass(frozen=True, slots=True)
class JobText:
    """A job that has no file, such as one from stdin. Its paths start from the current folder."""

    text: str | bytes
    origin: str = "<stdin>"
    """What messages call it."""


@dataclass(frozen=True)
class Job:
    name: str
    is_named: bool
    """It has a `name` key, and is not named after its file."""
    path: Path | None
    rules: Rules
    layout: str
    """JSON, for a run to store. `Layout.from_json` reads it."""
    providers: frozenset[tuple[str, str]]
    """Each kind of call that the job may make, with its provider. The settings choose the one for ("chat", "model")."""
    warnings: tuple[str, ...]
    deadline_place: str
    """`FILE:LINE`. Whether the deadline is past matters only once it is known that no flag replaces it."""
    _work: "Work" = field(repr=False, compare=False)
    _sheet: "Sheet" = field(repr=False, compare=False)

    @property
    def size(self) -> int:
        """How many items `expand` gives."""
        return self._work.size(len(self._sheet))

    @cached_property
    def fingerprint(self) -> str:
        """Jobs that have the same one ask for the same work. It leaves out the rules, and may change with a release."""
        digest = hashlib.sha256()
        for text in chain(self._work.as_texts(), self._sheet.as_texts()):
            digest.update(f"{text}\0".encode())
        return digest.hexdigest()[:32]

    def trial(self, count: int) -> Self:
        """The part of the job that `--first` tries. It has the layout and the rules of the whole."""
        work, rows = self._work.trial(count, len(self._sheet))
        return replace(self, _work=work, _sheet=self._sheet.first(rows))

    def expand(self, started: datetime, skip: int = 0) -> Iterator[Query]:
        """The queries, the crawls and then the URLs, for a run that began at `started`.

        It reads no file, and does no work for the first `skip` items.
        """
        return self._work.expand(self._sheet, started.astimezone(self.rules.zone), skip)
