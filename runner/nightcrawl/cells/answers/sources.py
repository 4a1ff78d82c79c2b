"""One question's sources. The model's searches and fetches become ordinary tasks, under its query's own rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from nightcrawl.catalog import is_local, visits_sites
from nightcrawl.cells.checks.addresses import gives
from nightcrawl.cells.model.tools import MOST_LEADS, Action, FetchPage, SearchLibrary, WebSearch
from nightcrawl.job import Search, ValueType
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.scheduler.work.results import filter_of
from nightcrawl.text.urls import UnusableUrl, parse_url
from nightcrawl_db.content import conversations, findings, reuse, texts
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.enums import TaskState
from nightcrawl_db.queue.tasks import Copy, Task, TaskSpec, Want

_TYPED_FILTER = re.compile(r"(?<!\S)(?:OR (?=site:))?-?(?:site|lang|after|before):\S+")
# After every query's first page, so that a run cut short still covers as many as it can.
TIER = 1


class Denied(Exception):
    """The message is a sentence that says why, for the model and for a reader alike."""


class Sources:
    def __init__(self, work: RunWork, query: StoredQuery) -> None:
        self.work, self.query = work, query
        self._store, self._filter = work.store, filter_of(query.filter)
        self.results = findings.results_of(work.tx, [query.id])[query.id]
        self.pages = self._store.get([result.page_id for result in self.results])
        (self.search,) = self._store.get([query.search_id or 0]).values()
        self.question = query.question or ""
        self.wanted = ValueType.from_json(query.value_type) if query.value_type else ValueType()
        self._own = Search.from_stored(query.text or "", query.question, query.search)
        self.searches_the_web = not is_local(self._own.provider)

    @cached_property
    def row_values(self) -> tuple[str, ...]:
        return conversations.row_cells(self.work.tx, self.query.run_id, self.query.row)

    def spec_for(self, action: Action, shown: Sequence[str]) -> TaskSpec | None:
        """The task that an action needs, if any. `shown` are the pages that the model has seen."""
        match action:
            case WebSearch(words, count):
                return self._search_spec(words, count)
            case SearchLibrary(words) if not self.searches_the_web:
                return self._search_spec(words, MOST_LEADS)
            case FetchPage(url):
                spec = self.page_spec(url)
                if not (self.task_of(spec) or self.copy_to_cite(spec)):
                    self._require_given(spec.target, shown)
                    self.require_fetchable(spec.target)
                return spec
        return None

    def page_spec(self, url: str) -> TaskSpec:
        try:
            address = parse_url(url)
        except UnusableUrl as error:
            raise Denied(f"The address cannot be used: {error}.") from None
        if not self.allows(address.url):
            raise Denied("The query's filters rule out this page.")
        return self.work.config.page_spec(address.url, address.domain)

    def require_fetchable(self, url: str) -> None:
        """A job that asks only its own pages may have no key for Fetch."""
        if not self.searches_the_web and not visits_sites(self.work.rules.fetch.provider_for(url)):
            raise Denied("This question is asked only of the pages that have been read.")

    def allows(self, url: str) -> bool:
        is_filtered = any(result.filtered and self.pages[result.page_id].target == url for result in self.results)
        return not is_filtered and self._filter.passes(url, None, None)

    def task_of(self, spec: TaskSpec) -> Task | None:
        return self._store.find([spec.key]).get(spec.key)

    def hits(self, search: Task) -> list[tuple[StoredHit, Task]]:
        """What a search found that the query's filters pass."""
        hits = self.work.hits_of([search.id])[search.id]
        pages = self._store.get([hit.page_id for hit in hits])
        found = ((hit, pages[hit.page_id]) for hit in hits)
        return [(hit, page) for hit, page in found if self._filter.passes(page.target, hit.score, hit.authority)]

    def chosen(self) -> list[Task]:
        return [self.pages[result.page_id] for result in self.results if result.chosen]

    def copy_to_cite(self, spec: TaskSpec) -> Copy | None:
        """This run's readable copy of a page, or else another run's that is fresh enough."""
        page, window = self.task_of(spec), self.work.window
        if page and page.state is TaskState.RECEIVED:
            return page.copy
        if window is None or (page and page.state is not TaskState.LEAD):
            return None
        earlier = reuse.freshest(self.work.tx, [spec.key], window).get(spec.key)
        return earlier.copy if earlier else None

    def _search_spec(self, words: str, count: int) -> TaskSpec:
        """With the provider and filters of the question's own search, the typed ones too."""
        typed = "".join(f" {operator}" for operator in _TYPED_FILTER.findall(self._own.words))
        search = replace(self._own, words=words + typed, count=count)
        try:
            check_search(search)
            return self.work.config.search_spec(search, self.query.row)
        except ValueError as error:
            raise Denied(f"The search cannot be made: {str(error).rstrip('.')}.") from None

    def _require_given(self, url: str, shown: Sequence[str]) -> None:
        if not any(gives(text, url, base) for text, base in self._texts_with_addresses(shown)):
            raise Denied("Only an address that the question, a search result or a page gives may be opened, unchanged.")

    def _texts_with_addresses(self, shown: Sequence[str]) -> Iterator[tuple[str, str | None]]:
        """The job's words, the search results and the pages, but nothing that the model wrote."""
        tx, rules = self.work.tx, self.work.rules.answer
        sites = (f"{self._own.words} ".replace("site:", " "), *self._filter.sites)
        yield "\n".join([self.question, (rules and rules.instructions) or "", *self.row_values, *sites]), None
        for hit, _ in self.hits(self.search):
            yield f"{hit.snippet or ''}\n{hit.summary or ''}", None
        for url in dict.fromkeys([*shown, *(page.target for page in self.chosen())]):
            address = parse_url(url)
            if copy := self.copy_to_cite(self.work.config.page_spec(address.url, address.domain)):
                yield texts.body(tx, copy.text_id) or "", url

    # These write.

    def run(self, action: Action, shown: Sequence[str]) -> Task | None:
        if (spec := self.spec_for(action, shown)) is None:
            return None
        return self.run_fetch(spec) if isinstance(action, FetchPage) else self._run_search(spec)

    def run_fetch(self, spec: TaskSpec, copy: Copy | None = None) -> Task:
        """Add a page to the query's results, and get it. With a `copy` to hand, that takes no call."""
        (page,) = self._store.add([spec])
        if copy and page.state is TaskState.LEAD:
            self.work.take_copy(page, copy)
        self._want(spec)
        listed = [result for result in self.results if result.page_id == page.id]
        if listed:
            findings.mark_chosen(self.work.tx, listed)
        else:
            self._list([Result(self.query.id, len(self.results) + 1, page.id, chosen=True)])
        return page

    def _run_search(self, spec: TaskSpec) -> Task:
        search = self._want(spec)
        if search.state is TaskState.RECEIVED:
            new = [hit for hit in self.work.hits_of([search.id])[search.id] if hit.page_id not in self.pages]
            self._list(self.work.results_from(self.query, new, len(self.results) + 1))
        return search

    def _want(self, spec: TaskSpec) -> Task:
        (task,) = self._store.add([spec])
        self.work.want([Want(task, TIER, self.query.turn)])
        return task

    def _list(self, results: list[Result]) -> None:
        for result in results:
            result.by_model = True
        self.work.add_results({self.query: results})
        self.results += results
        self.pages |= self._store.get([result.page_id for result in results])
