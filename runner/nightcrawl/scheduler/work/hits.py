"""What a run's searches found. New hits are held until `save`, since the pages that they name are not yet written."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from nightcrawl.providers.replies import Hit
from nightcrawl.scheduler.prepare import CheckedText
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl_db.content import findings, reuse
from nightcrawl_db.content.findings import StoredHit
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Source
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import Copy, Task


class RunHits:
    def __init__(self, tx: Transaction, store: TaskStore, config: RunConfig) -> None:
        self._tx, self._store, self._config = tx, store, config
        self._new: dict[int, list[StoredHit]] = {}
        self.offered: dict[int, CheckedText] = {}
        """By hit, the page's text that came with it."""

    def record(self, searches: Sequence[tuple[Task, Sequence[Hit], Mapping[str, CheckedText]]]) -> None:
        specs = [self._config.page_spec(hit.address.url, hit.address.domain) for _, hits, _ in searches for hit in hits]
        pages = iter(self._store.add(specs))
        for search, hits, offered in searches:
            self._store.receive(search, Copy(None, None, Source.SEARCH, self._tx.now))
            kept = self._new[search.id] = []
            for hit in hits:
                said = (hit.score, hit.authority, hit.published, hit.title, hit.site_name)
                hit_id = findings.new_hit_id(self._tx)
                kept.append(StoredHit(hit_id, search.id, next(pages).id, *said, hit.snippet, hit.summary))
                if offer := offered.get(hit.address.url):
                    self.offered[hit_id] = offer

    def copy(self, searches: Mapping[int, Task]) -> list[Task]:
        """Give each search the hits of the earlier one with that id. Gives the pages whose text came with those."""
        earlier = findings.hits_of(self._tx, searches)
        listed = reuse.listed(self._tx, {hit.page_id for hits in earlier.values() for hit in hits})
        specs = [self._config.page_spec(page.url, page.domain) for page in listed.values()]
        pages = dict(zip(listed, self._store.add(specs), strict=True))
        for earlier_id, search in searches.items():
            self._new[search.id] = [
                replace(hit, id=findings.new_hit_id(self._tx), search_id=search.id, page_id=pages[hit.page_id].id)
                for hit in earlier[earlier_id]
            ]
        return [pages[page_id] for page_id, page in listed.items() if page.source == Source.SEARCH]

    def of(self, search_ids: Collection[int]) -> dict[int, list[StoredHit]]:
        hits = findings.hits_of(self._tx, [key for key in search_ids if key not in self._new]) | self._new
        self._store.get([hit.page_id for search_id in search_ids for hit in hits[search_id]])
        return hits

    def save(self) -> None:
        self._store.save()
        findings.add_hits(self._tx, [hit for hits in self._new.values() for hit in hits])
        self._new = {}
