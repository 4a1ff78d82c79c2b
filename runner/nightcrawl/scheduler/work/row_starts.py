"""A row's starts: the pages that its `crawl` and `urls` name, and where they land. No other row's crawl takes them."""

from collections.abc import Collection, Iterator, Sequence

from nightcrawl.text.urls import normalised_url, spellings
from nightcrawl_db.content import crawls
from nightcrawl_db.content.crawls import CrawledPage
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue.tasks import Task, key_of

_AT_A_TIME = 150  # a sitemap may list far more pages than its crawl has room for


def landing(page: Task) -> str:
    return page.target if page.url == page.target else normalised_url(page.url)


def note_landings(tx: Transaction, run_id: int, ended: Collection[Task]) -> list[CrawledPage]:
    """Know each redirected start by where it landed. Gives the pages there that crawls took before this was known."""
    landed = {page.id: url for page in ended if (url := landing(page)) != page.target}
    starts = crawls.land_starts(tx, {task_id: key_of(Lane.FETCH, url) for task_id, url in landed.items()})
    return crawls.linked_pages(tx, run_id, {key for task_id in starts for key in _keys(landed[task_id])})


class RowStarts:
    """It remembers what it has looked up, so make a new one after `note_landings`."""

    def __init__(self, tx: Transaction, run_id: int) -> None:
        self._tx, self._run_id = tx, run_id
        self._rows: dict[str, set[int]] = {}

    def open_to(self, row: int | None, urls: Sequence[str]) -> Iterator[str]:
        """Those that this row's crawl may take: the starts of no row, and its own. A crawl of no row takes any."""
        for first in range(0, len(urls), _AT_A_TIME):
            part = urls[first : first + _AT_A_TIME]
            if row is not None:
                self._look_up([url for url in part if url not in self._rows])
            yield from (url for url in part if row is None or not self._rows[url] or row in self._rows[url])

    def _look_up(self, urls: Sequence[str]) -> None:
        keys = {url: _keys(url) for url in urls}
        rows = crawls.rows_starting_at(self._tx, self._run_id, {key for each in keys.values() for key in each})
        self._rows |= {url: {row for key in each for row in rows.get(key, ())} for url, each in keys.items()}


def _keys(url: str) -> list[bytes]:
    return [key_of(Lane.FETCH, spelling) for spelling in spellings(url)]
