"""A run's pages, each once, however many queries list it."""

from collections.abc import Iterator

from nightcrawl.output.findings import Finding, Page, read_findings
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run


def read_pages(tx: Transaction, run: Run, *, with_changes: bool = False) -> Iterator[tuple[Finding, Page]]:
    """In job order, each with the first query that lists it. A result that was filtered out is no page of the run."""
    seen: set[int] = set()
    for finding in read_findings(tx, run, with_changes=with_changes):
        for page in finding.pages:
            if not page.result.filtered and page.outcome.id not in seen:
                seen.add(page.outcome.id)
                yield finding, page
