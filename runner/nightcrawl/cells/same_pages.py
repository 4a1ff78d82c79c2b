"""A cell without a model keeps an earlier run's passages while its query and its pages are the same.

It would come to the same passages again, and ranking them is most of the work of a night on which nothing has changed.
"""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from typing import Self

from nightcrawl.cells.cell_pages import CellPages
from nightcrawl.cells.library import as_hit
from nightcrawl.providers.replies import Hit
from nightcrawl_db.content import cells, findings, reuse, texts
from nightcrawl_db.content.cells import Passage
from nightcrawl_db.content.page_search import Few

_MOST_PAGES = 16  # with more, one of them has mostly changed, and the hash is work for nothing
_version = cache(version)


def subject_of(pages: CellPages) -> bytes | None:
    """A hash of all that the passages depend on. None if a text was pruned, or if there are too many."""
    if pages.search:
        seen = pages.read()
    elif isinstance(scope := pages.row.scope(), Few) and len(scope.text_ids) <= _MOST_PAGES:
        seen = sorted(pages.work.store.get(list(scope.text_ids)).values(), key=lambda page: page.target)
    else:
        return None
    parts = [pages.row.part_of(page.id, page.target, page.title, page.text_id or 0) for page in seen]
    hashes = texts.hashes(pages.work.tx, [page.text_id or 0 for page in seen])
    if not seen or None in parts or any(page.text_id not in hashes for page in seen):
        return None
    query = pages.query
    asked = (_version("nightcrawl"), query.text, query.question, query.search, pages.row.name, pages.search is None)
    about = [(page.target, page.title, pages.search is None and pages.row.canonical(page.id)) for page in seen]
    read = b"".join(hashes[page.text_id or 0] for page in seen)
    return sha256(json.dumps([asked, about, parts]).encode() + read).digest()[:16]


@dataclass(frozen=True)
class Kept:
    passages: tuple[Passage, ...]
    hits: list[Hit]  # of the search of the run's own pages, if the cell needs one

    @classmethod
    def find(cls, pages: CellPages, subject: bytes) -> Self | None:
        tx = pages.work.tx
        if (earlier := cells.earlier(tx, pages.cell.run_id, subject, pages.cell.row_key)) is None:
            return None
        if pages.search:
            return cls(earlier.passages, [])
        search_ids = [query.search_id for query in findings.queries_by_id(tx, [earlier.query_id]) if query.search_id]
        stored = [hit for found in findings.hits_of(tx, search_ids).values() for hit in found]
        listed = reuse.listed(tx, [hit.page_id for hit in stored])
        if not stored or any(hit.page_id not in listed for hit in stored):
            return None
        return cls(earlier.passages, [as_hit(listed[hit.page_id].url, hit.title, hit.snippet) for hit in stored])
