"""The sheet's rows by the job's templates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nightcrawl.evidence.excerpts.select import condense
from nightcrawl.job import Layout
from nightcrawl.output.report.entries import Entry, clipped
from nightcrawl.output.report.labels import SHOWINGS, Showing
from nightcrawl.output.tables.findings import Finding
from nightcrawl_db.enums import Verdict

_LONGEST_TEXT = 200
_LONGEST_NAME = 80
_PLACEHOLDER = re.compile(r"\{\{|\{([^{}]+)\}")


@dataclass(frozen=True, slots=True)
class Cell:
    entry: int
    showing: Showing
    label: str
    passage: str | None  # the excerpt, or the quote on which a cited answer rests
    verdict: Verdict | None
    answer: str | None


@dataclass(frozen=True, slots=True)
class MatrixRow:
    name: str
    cells: list[Cell | None]  # None where a trial stopped short


class Matrix:
    def __init__(self, layout: Layout) -> None:
        self.templates = layout.templates
        self._rows: dict[int, MatrixRow] = {}
        self._places = {label: place for place, (label, _) in enumerate(layout.templates)}
        columns = {header.casefold(): place for place, header in enumerate(layout.columns)}
        named = (name.strip().casefold() for _, text in layout.templates for name in _PLACEHOLDER.findall(text))
        # What the templates name first is what a row is about, which its first column, often an id, may not be.
        self._subject = next((columns[name] for name in named if name in columns), 0)
        self.subject = layout.columns[self._subject] if layout.columns else ""

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[MatrixRow]:
        return (self._rows[number] for number in sorted(self._rows))

    def name_of(self, finding: Finding) -> str | None:
        """The name of the row that a query came from."""
        if not finding.cells:
            return None
        return clipped(finding.cells[self._subject], _LONGEST_NAME) or f"Row {finding.query.row}"

    def add(self, finding: Finding, entry: Entry) -> None:
        number, place = finding.query.row, self._places.get(finding.query.label)
        if number is not None and place is not None:
            row = self._rows.setdefault(number, MatrixRow(entry.row or "", [None] * len(self.templates)))
            row.cells[place] = _cell(entry)


def _cell(entry: Entry) -> Cell:
    answer = entry.answer
    passage, said = next((source.text for source in entry.tried if source.text), None), None
    if answer and answer.support:
        passage, said = answer.support[0].quote, answer.text
    elif passage and len(passage) > _LONGEST_TEXT:
        # The words that fit may stand late in the passage, where a plain cut would lose them.
        best = condense(passage, entry.heading, _LONGEST_TEXT)
        passage = "…" * (not passage.startswith(best[:20])) + best + "…" * (not passage.endswith(best[-20:]))
    return Cell(
        entry=entry.number,
        showing=entry.showing,
        label=f"Gap: {entry.gap.text}" if entry.gap else SHOWINGS[entry.showing],
        passage=passage and clipped(passage, _LONGEST_TEXT),
        verdict=answer.verdict if answer else None,
        answer=said and clipped(said, _LONGEST_TEXT),
    )
