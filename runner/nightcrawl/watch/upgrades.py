"""What a new version of a reader changes is no news of the site."""

from collections.abc import Collection

from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Gap
from nightcrawl_db.read import history
from nightcrawl_db.read.history import Reading
from nightcrawl_db.runs import Run

_OF_THE_READER = (Gap.UNREADABLE, Gap.EMPTY_PAGE, Gap.NEEDS_BROWSER)


def is_same_body(earlier: Reading, reading: Reading) -> bool:
    """By its hash. The first version of the reader kept none, and then the site's ETag must do."""
    if earlier.body_sha256 and reading.body_sha256:
        return earlier.body_sha256 == reading.body_sha256
    return earlier.etag is not None and earlier.etag == reading.etag


def judged_anew(tx: Transaction, older: Run | None, page_ids: Collection[int]) -> set[int]:
    """The pages that their sites sent both times, and that only one of two versions of the reader could read."""
    tries = history.tries_by_other_readers(tx, older, page_ids) if older else {}
    return {
        page_id
        for page_id, both in tries.items()
        if sorted(each.reason is None for each in both) == [False, True]
        and any(each.reason in _OF_THE_READER and each.http_status == 200 for each in both)
    }
