"""The pages that the job has read and that a run no longer lists."""

from collections.abc import Mapping
from itertools import islice

from nightcrawl.watch.pages import Baseline
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.read import history
from nightcrawl_db.read.history import Finder, Reading
from nightcrawl_db.runs import MOST_RUNS_BACK, Run


def dropped_pages(baseline: Baseline, run: Run) -> list[Reading]:
    """A bad night would hide the drop of a page that it never got to, so the runs before it count too."""
    dropped: dict[bytes, Reading] = {}
    recent = list(islice(baseline.runs(), MOST_RUNS_BACK))
    for at, older in enumerate(recent):
        gone = _gone(baseline.tx, run, older)
        for later in recent[:at]:
            for told in _gone(baseline.tx, later, older) if gone else ():
                gone.pop(told, None)
        dropped = gone | dropped
        if older.state is RunState.FINISHED and not older.under_mark:
            break
    moved = {copy.key for copy in baseline.moved.values()}
    return [reading for key, reading in dropped.items() if key not in moved]


def _gone(tx: Transaction, run: Run, older: Run) -> dict[bytes, Reading]:
    """A page is dropped only when everything that listed it has had its chance to list it again."""
    missing = {reading.page_id: reading for reading in history.unlisted(tx, older.id, run.id)}
    # A page that failed in the older run counts by the copy from before that.
    failed = history.unlisted_among(tx, [failure.page_id for failure in history.failures(tx, older)], run.id)
    missing |= history.last_copies(tx, older, failed)
    if not missing:
        return {}
    finders = {
        page_id: [finder for finder in listed if not finder.by_model]
        for page_id, listed in history.finders(tx, missing).items()
    }
    completed = history.searches_completed(tx, run.id, {each.text for listed in finders.values() for each in listed})
    unreached = _unreached(tx, run, missing, finders)
    # A query that the run lacks has left the job, unless the run holds only the first few.
    has_left = not run.trial and run.intake_at is None
    return {
        reading.key: reading
        for page_id, reading in missing.items()
        if finders[page_id]
        and page_id not in unreached
        and all(completed.get(finder.text, has_left) for finder in finders[page_id])
    }


def _unreached(
    tx: Transaction, run: Run, missing: Mapping[int, Reading], finders: Mapping[int, list[Finder]]
) -> set[int]:
    """The crawled pages that a crawl may only have failed to get to."""
    crawled = [(page_id, each) for page_id in sorted(missing) for each in finders[page_id] if each.crawl_id is not None]
    if not crawled or run.state is not RunState.FINISHED:
        return {page_id for page_id, _ in crawled}
    cut = history.crawls_cut_short(tx, run.id)
    unread = {url for failure in history.failures(tx, run) for url in (failure.url, failure.final_url) if url}
    unreached = set()
    # A page is stored after the page that links to it, so one pass follows each chain of links.
    for page_id, finder in crawled:
        if (finder.label, finder.row) in cut or finder.found_on in unread:
            unreached.add(page_id)
            unread.add(missing[page_id].url)
    return unreached
