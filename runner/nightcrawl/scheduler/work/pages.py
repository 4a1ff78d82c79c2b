"""Ends a run's pages with a text: one that was just read, a stored copy, or one that came with a search."""

from dataclasses import replace

from nightcrawl.catalog import READERS, is_outdated
from nightcrawl.scheduler.prepare import CheckedText
from nightcrawl.scheduler.work.acceptance import Accepted, Rejected, judge_copy
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.text.content.rejection import Rejection
from nightcrawl.text.urls import twins
from nightcrawl_db.content import texts
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Source
from nightcrawl_db.queue.task_store import TaskStore
from nightcrawl_db.queue.tasks import UNCALLED, Copy, Task

MAY_BE_SITEMAP = '{"may_be_sitemap": true}'


class Pages:
    def __init__(self, tx: Transaction, store: TaskStore, config: RunConfig) -> None:
        self._tx, self._store, self._config, self._rules = tx, store, config, config.rules

    def take(self, page: Task, copy: Copy, text: str | None = None, failed: Rejection | None = None) -> None:
        """The page is read, or is a gap if the job does not accept the copy."""
        self._end(page, copy, judge_copy(self._tx, self._rules.fetch, page.target, copy, text, failed))

    def take_earlier(self, page: Task, copy: Copy) -> None:
        """Use another run's copy in place of a call, unless a call may give more."""
        verdict = judge_copy(self._tx, self._rules.fetch, page.target, copy)
        if self.can_use(page, copy) and _spares_a_call(copy, verdict):
            self._end(page, copy, verdict)

    def take_offer(self, page: Task, offer: CheckedText) -> None:
        """The same, for the text that came with a search."""
        if page.state not in UNCALLED or self.wants_links(page):
            return
        copy = Copy(offer.title, None, Source.SEARCH, self._tx.now, doubtful=bool(offer.rejection))
        verdict = judge_copy(self._tx, self._rules.fetch, page.target, copy, offer.text.body, offer.rejection)
        if _spares_a_call(copy, verdict) and not self._would_render(page, copy):
            self._end(page, replace(copy, text_id=texts.store(self._tx, [offer.text])[offer.text.sha256]), verdict)

    def wants_links(self, page: Task) -> bool:
        """A crawl may come to any page of its run later, and the page is read only once."""
        return self._rules.crawls and READERS[page.provider].gives_links

    def can_use(self, page: Task, copy: Copy) -> bool:
        """Whether an earlier copy has all that this run needs. A sitemap may have been stored as a page of text."""
        if is_outdated(copy.source, copy.reader_version):
            return False
        if page.request == MAY_BE_SITEMAP and "html" not in (copy.content_type or ""):
            return False
        if self._would_render(page, copy):
            return False
        return bool(copy.links_id) or not self.wants_links(page)

    def refuse_twins(self, page: Task) -> None:
        specs = [self._config.page_spec(url, page.domain) for url in twins(page.target)]
        self._store.bar(specs, f"Not fetched, since Fetch refused the same page as {page.target}")

    def _would_render(self, page: Task, copy: Copy) -> bool:
        """A directly read page has no hash if scripts would add to it, since its body then does not settle its text."""
        browser, reader = self._rules.fetch.browser, READERS[page.provider]
        if not (browser and reader.rendered_source) or copy.source is reader.rendered_source:
            return False
        awaits_scripts = copy.source is reader.source and not copy.body_sha256
        return "html" in (copy.content_type or "html") and (browser == "always" or awaits_scripts)

    def _end(self, page: Task, copy: Copy, verdict: Accepted | Rejected) -> None:
        if isinstance(verdict, Rejected):
            self._store.give_up(page, verdict.reason, verdict.why, copy)
        elif verdict is Accepted.PASSED and copy.doubtful:  # it failed the check of an earlier release
            self._store.receive(page, replace(copy, doubtful=False))
        else:
            self._store.receive(page, copy)


def _spares_a_call(copy: Copy, verdict: Accepted | Rejected) -> bool:
    """A login page or a bot check may be gone by now. What only `fetch.reject` turns down is the page itself."""
    return isinstance(verdict, Accepted) or not copy.doubtful
