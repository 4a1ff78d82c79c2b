"""How many cells of a run's sheet have each status. In plain SQL, so that `status` needs no SQLAlchemy for it."""

import json
from collections import Counter
from dataclasses import dataclass

from nightcrawl_db.read.plain import Ask
from nightcrawl_db.read.standing import archived


@dataclass(frozen=True, slots=True)
class CellCounts:
    cited: int = 0
    inferred: int = 0
    unconfirmed: int = 0
    read: int = 0  # no model was asked. Only the pages' text says whether a passage fits
    gaps: int = 0  # with the cells that the run has not finished

    @property
    def total(self) -> int:
        return self.cited + self.inferred + self.unconfirmed + self.read + self.gaps

    def __str__(self) -> str:
        parts = []
        if self.cited or self.inferred or self.unconfirmed or not self.read:
            parts = [f"{self.cited:,} cited", f"{self.inferred:,} inferred", f"{self.unconfirmed:,} unconfirmed"]
        if self.read:
            parts.append(f"{self.read:,} with pages read")
        return ", ".join([*parts, f"{self.gaps:,} gap" + "s" * (self.gaps != 1)])


_RUN = """
    SELECT layout, rules, queries, (SELECT max(number) FROM sheet_rows WHERE run_id = :run_id)
    FROM runs WHERE id = :run_id
"""
# A run's queries come before its URLs and crawled pages, so the limit spares reading those.
_STATUSES = """
    SELECT label, status, count(*) FROM (
        SELECT q.label, coalesce(
            (
                SELECT CASE
                    WHEN c.verdict = 'cited' THEN coalesce(c.status, 'cited')
                    WHEN c.verdict IS NOT NULL AND q.covered THEN 'unconfirmed'
                    ELSE 'gaps'
                END FROM conversations c WHERE c.query_id = q.id
            ),
            CASE
                WHEN NOT q.covered THEN 'gaps'
                WHEN q.pages > 0 THEN 'read'
                ELSE coalesce((
                    SELECT 'read' FROM results r WHERE r.query_id = q.id AND NOT r.filtered
                    AND (SELECT t.state FROM tasks t WHERE t.id = r.page_id) = 'received' LIMIT 1
                ), 'gaps')
            END
        ) AS status
        FROM queries q WHERE q.run_id = :run_id ORDER BY q.run_id, q.id LIMIT :most
    ) AS cells GROUP BY label, status
"""


def count_cells(ask: Ask, run_id: int) -> CellCounts | None:
    """None for a run with no query, or with neither rows nor a model. Its time follows the number of queries."""
    if kept := archived(ask, run_id):
        return CellCounts(**kept["cells"]) if kept["cells"] else None
    ((layout, rules, queries, rows),) = ask(_RUN, {"run_id": run_id})
    if not queries or not (rows or json.loads(rules).get("answer")):
        return None
    of_rows = {label for label, _ in json.loads(layout)["templates"]}
    groups = ask(_STATUSES, {"run_id": run_id, "most": queries})
    # Queries that name no column are in the sheet only when no other is, and then they stand in every row.
    by_row = [group for group in groups if group[0] in of_rows]
    counts: Counter[str] = Counter()
    for _, status, count in by_row or groups:
        counts[status] += count if by_row else count * (rows or 1)
    return CellCounts(**counts)
