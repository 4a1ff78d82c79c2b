"""The sheet: a row for each input row, with a value, a status, a quote and a source for each query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

from nightcrawl.job import Layout, SheetQuery, ValueKind, ValueType, limits
from nightcrawl.output.tables.findings import Finding, Lead, read_queries
from nightcrawl.output.tables.passwords import Passwords
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, Verdict
from nightcrawl_db.read import reads
from nightcrawl_db.read.reads import Conclusion
from nightcrawl_db.runs import Run

CellValue = str | int | float | bool | date | None

_LARGEST_EXACT = 2**53


class Support(StrEnum):
    """The statuses of a cell that is no gap."""

    CITED = "cited"
    INFERRED = "inferred"
    UNCONFIRMED = "unconfirmed"
    PASSAGE = "passage"
    NO_PASSAGE = "no_passage"
    PRUNED = "pruned"


@dataclass(frozen=True, slots=True)
class Cell:
    status: Support | Gap | Lead
    text: str | None = None  # the value, as it is stored
    value: CellValue = None
    quote: str | None = None
    url: str | None = None

    @property
    def is_gap(self) -> bool:
        return not isinstance(self.status, Support)


@dataclass(frozen=True, slots=True)
class SheetRow:
    number: int | None  # None in a job without rows
    inputs: tuple[str, ...]
    findings: tuple[Finding | None, ...]  # one for each query of the layout; None where a trial stopped short

    def cells(self) -> list[Cell]:
        """Without a model this reads the pages' text, so ask once."""
        return [cell_of(finding) if finding else Cell(Gap.NOT_SEARCHED) for finding in self.findings]


def layout_of(tx: Transaction, run: Run) -> Layout:
    """With the queries that name no column, which a run of 1.0.0 left out of its layout."""
    layout = Layout.from_json(run.layout)
    if layout.queries or run.queries > limits.SHEET_QUERIES:
        return layout
    stored = (finding.query for finding in read_queries(tx, run))
    return replace(layout, queries=tuple(SheetQuery(each.label, each.text or "", each.question) for each in stored))


def has_rows_and_queries(run: Run) -> bool:
    layout = Layout.from_json(run.layout)
    return not dict(layout.templates).keys().isdisjoint(query.id for query in layout.queries)


def read_sheet(tx: Transaction, run: Run, layout: Layout, *, with_changes: bool = False) -> Iterator[SheetRow]:
    """In the input's order. If no query names a column, every row has the same cells."""
    ids = [query.id for query in layout.queries]
    wanted, passwords = set(ids), Passwords(layout)
    # Those that are made once are stored first, and then the others row by row.
    findings = read_queries(tx, run, with_changes=with_changes)
    finding = next(findings, None)

    def take(number: int | None) -> dict[str, Finding]:
        nonlocal finding
        taken = {}
        while finding and finding.query.row == number:
            if finding.query.label in wanted:
                taken[finding.query.label] = finding
            finding = next(findings, None)
        return taken

    once = take(None)
    if not layout.templates:
        yield SheetRow(None, (), tuple(map(once.get, ids)))
    for number, cells in reads.input_rows(tx, run.id):
        yield SheetRow(number, passwords.hide_in_cells(cells), tuple(map((once | take(number)).get, ids)))


def cell_of(finding: Finding) -> Cell:
    conclusion = finding.conclusion
    if conclusion and conclusion.verdict == Verdict.CITED:
        return _answered(finding, conclusion)
    if shortfall := finding.shortfall:
        return Cell(shortfall.reason)
    if conclusion:
        return Cell(Support.UNCONFIRMED if conclusion.verdict else Lead.PENDING)
    page, passage = finding.best
    if page and passage:
        return Cell(Support.PASSAGE, quote=passage, url=page.outcome.target)
    if any(page.reason is Lead.PENDING for page in finding.pages):
        return Cell(Lead.PENDING)
    read = [page for page in finding.pages if page.is_read]
    if not read:
        return Cell(Lead.NOT_NEEDED)
    return Cell(Support.PRUNED if any(finding.text_of(page) is None for page in read) else Support.NO_PASSAGE)


def _answered(finding: Finding, conclusion: Conclusion) -> Cell:
    quote, url = conclusion.quote, conclusion.url
    if quote is None and finding.claims:  # a run of 1.0.0 has only its claims
        claim = next(claim for claim in finding.claims if claim.step == finding.claims[-1].step)
        quote, url = claim.quote, claim.url
    kind = ValueType.from_json(stored).kind if (stored := finding.query.value_type) else ValueKind.TEXT
    text = conclusion.value or (conclusion.answer if kind is ValueKind.TEXT else None)
    return Cell(Support(conclusion.status or Support.CITED), text, text and _typed(text, kind), quote, url)


def _typed(text: str, kind: ValueKind) -> CellValue:
    match kind:
        case ValueKind.NUMBER:
            number = float(text)
            return int(number) if number.is_integer() and abs(number) < _LARGEST_EXACT else number
        case ValueKind.BOOLEAN:
            return text == "true"
        case ValueKind.DATE:
            return date.fromisoformat(text)
        case _:
            return text
