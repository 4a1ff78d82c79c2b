"""A page that `find` took is the same page as the one that it took for that row and entry before, at any address."""

from collections.abc import Iterable

from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.text.link_ranking import kind_of
from nightcrawl_db.content import rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import crawled, history
from nightcrawl_db.read.history import Reading
from nightcrawl_db.runs import Run

_Place = tuple[str | None, str, frozenset[str]]  # a row's key, a crawl's label, and the names of an entry


def moved_pages(tx: Transaction, run: Run, earlier: Iterable[Run]) -> dict[int, Reading]:
    """For each of the run's readable pages that was at another address, its last copy. `earlier` is newest first."""
    moved, waiting = dict[int, Reading](), _found(tx, run)
    for older in earlier:
        if not waiting:
            break
        before = _found(tx, older)
        # A page that the older run read too, as another row's, is compared with that copy.
        known = {page.key for page in before.values()}
        for place in [place for place in waiting if place in before]:
            if (page := waiting.pop(place)).key not in known:
                moved.setdefault(page.page_id, before[place])
    return moved


def _found(tx: Transaction, run: Run) -> dict[_Place, Reading]:
    found = sorted(crawled.found(tx, run.id), key=lambda page: page.page_id) if rules_of(run).crawls else []
    readings = history.readings_of(tx, {page.page_id for page in found})
    cells, key_of = rows.numbered(tx, run.id, [page.row for page in found]), layout_of(run).key_of
    return {
        (key_of(cells[page.row]) if page.row else None, page.label, kind_of(page.entry).names): readings[page.page_id]
        for page in found
        if page.page_id in readings
    }
