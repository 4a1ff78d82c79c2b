"""Whether a page has changed since the job last read it."""

from enum import StrEnum

from nightcrawl_db.read.history import Reading


class Change(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    UNCHANGED = "unchanged"


def change_between(earlier: Reading | None, reading: Reading) -> Change | None:
    """None when the two say nothing about the page."""
    if earlier is None:
        return Change.NEW
    is_one_copy = (earlier.text_id, earlier.fetched_at) == (reading.text_id, reading.fetched_at)
    # Search and Fetch extract a page's text differently.
    if is_one_copy or earlier.source != reading.source:
        return None
    return Change.UNCHANGED if earlier.words_hash == reading.words_hash else Change.CHANGED
