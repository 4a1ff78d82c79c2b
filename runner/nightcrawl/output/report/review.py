"""The report as the page of a review, and one cell of it afresh."""

from dataclasses import dataclass, replace

from nightcrawl.cells.values import value_type_of
from nightcrawl.output.findings import Finding
from nightcrawl.output.report.contents import Contents
from nightcrawl.output.report.entries import KINDS
from nightcrawl.output.report.marked_pages import marked_pages
from nightcrawl.output.report.rendering import html_environment, render
from nightcrawl.output.report.tables import TableCell
from nightcrawl_db.enums import CellStatus


@dataclass(frozen=True, slots=True)
class OpenCell:
    """The first three are HTML."""

    cell: str
    entry: str
    review: str  # the form, and the pages' text
    seen: str | None  # the run's own value, as it is stored


class ReviewPage:
    def __init__(self, report: Contents) -> None:
        # The page keeps its counts up to date, so it needs a place for those that a decision raises.
        counts = {CellStatus.ACCEPTED: 0, CellStatus.CORRECTED: 0} | dict(report.figures)
        self._report = replace(report, figures=[(kind, counts[kind]) for kind in KINDS if kind in counts])
        self._environment = html_environment(self._report, is_review=True)
        self._cells = {cell.query_id: cell for cell in report.cells}

    def __contains__(self, query_id: int) -> bool:
        return query_id in self._cells

    def html(self) -> bytes:
        return b"".join(render(self._environment, "html", self._report))

    def open(self, finding: Finding) -> OpenCell:
        """Its entry is whole, however large the run. It keeps its name and its news from the page."""
        report, old = self._report, self._cells[finding.query.id].entry
        entry = replace(report.entries.of(finding, old.number), subject=old.subject, change=old.change, edits=old.edits)
        shared, own = (vars(self._environment.get_template(f"{it}.html.jinja").module) for it in ("entry", "review"))
        review = own["opened"](finding, value_type_of(finding.query.value_type), marked_pages(finding, report.words))
        return OpenCell(shared["cell"](TableCell.of(finding, entry)), shared["entry"](entry), review, finding.own.value)
