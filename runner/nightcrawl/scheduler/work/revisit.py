"""Work that had ended, taken up again because the user asks."""

from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl_db.content import cells, findings, texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.runs import Run

_AT_A_TIME = 200


def retry_failed(tx: Transaction, run: Run) -> int:
    """Give the run's exhausted work and failed answers a fresh first try, and count them."""
    count = 0
    while exhausted := (work := RunWork(tx, run)).store.exhausted():
        for task in exhausted:
            work.store.reopen(task)
        cells.await_turns(tx, [task.id for task in exhausted])
        cells.reopen_without_value(tx, run.id, [task.id for task in exhausted])
        work.close()
        count += len(exhausted)
    return count + cells.retry_failed(tx, run.id)


def judge_again(tx: Transaction, run: Run) -> int:
    """Apply the run's `fetch.trust` and `fetch.reject` to its stored pages, and count the verdicts that change."""
    count, ids = 0, RunWork(tx, run).store.ids_with_text()
    for first in range(0, len(ids), _AT_A_TIME):
        work, changed = RunWork(tx, run), []
        pages = list(work.store.get(ids[first : first + _AT_A_TIME]).values())
        bodies = texts.bodies(tx, [page.text_id or 0 for page in pages])
        for page in pages:
            was_read, copy, text = page.state is TaskState.RECEIVED, page.copy, bodies.get(page.text_id or 0)
            if copy and text is not None:
                is_shell = page.reason is Gap.NEEDS_BROWSER  # which its text alone does not show
                work.pages.take(
                    page, copy, text, Rejection(Reason.NEEDS_BROWSER, page.detail or "") if is_shell else None
                )
                if was_read != (page.state is TaskState.RECEIVED):
                    changed.append(page.id)
        work.close()
        affected = findings.queries_reading(tx, changed)
        findings.uncover(tx, run.id, affected)
        cells.restart(tx, affected)
        cells.reopen_without_value(tx, run.id, changed)
        count += len(changed)
    return count
