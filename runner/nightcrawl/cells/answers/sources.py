"""One question's sources. The model's searches and fetches become ordinary tasks, under its query's own rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from nightcrawl.catalog import visits_sites
from nightcrawl.cells.cell_pages import CellPages
from nightcrawl.cells.checks.addresses import gives
from nightcrawl.cells.model.prompt import OTHER_ROW
from nightcrawl.cells.model.tools import Action, FetchPage, WebSearch
from nightcrawl.cells.values import value_type_of
from nightcrawl.job import Filter, ValueType
from nightcrawl.providers.search import check_search
from nightcrawl.scheduler.work.acceptance import Rejected, judge_copy
from nightcrawl.scheduler.work.results import filter_of
from nightcrawl.text.operators import operators
from nightcrawl.text.urls import UnusableUrl, parse_url
from nightcrawl_db.content import findings, reuse
from nightcrawl_db.content.findings import Result, StoredHit
from nightcrawl_db.enums import Reason, TaskState
from nightcrawl_db.queue.tasks import Copy, Task, TaskSpec, Want

# After every query's first page, so that a run cut short still covers as many as it can.
TIER = 1


class Denied(Exception):
    """The message is a sentence that tells the model why. The reason is for a claim that rests on such a page."""

    def __init__(self, message: str, reason: Reason = Reason.UNREAD_PAGE) -> None:
        super().__init__(message)
        self.reason = reason


class Sources(CellPages):
    @property
    def question(self) -> str:
        return self.query.question or ""

    @cached_property
    def wanted(self) -> ValueType:
        return value_type_of(self.query.value_type)

    @property
    def _filter(self) -> Filter:
        return filter_of(self.query.filter)

    def spec_for(self, action: Action, shown: Sequence[str]) -> TaskSpec | None:
        """The task that an action needs, if any. `shown` are the pages that the model has seen."""
        match action:
            case WebSearch(words, count) if self.searches_the_web:
                return self._search_spec(words, count)
            case FetchPage(url):
                spec = self.page_spec(url)
                if not (self._is_known(spec) or self.text_to_cite(spec)):
                    self._require_given(spec.target, shown)
                    self.require_fetchable(spec.target)
                return spec
        return None

    def page_spec(self, url: str) -> TaskSpec:
        try:
            address = parse_url(url)
        except UnusableUrl as error:
            raise Denied(f"The address cannot be used: {error}.", Reason.BAD_ADDRESS) from None
        if not self.allows(address.url):
            raise Denied("The query's filters rule out this page.", Reason.FILTERED_PAGE)
        spec = self.work.config.page_spec(address.url, address.domain)
        if (page := self.task_of(spec)) and self.row.is_anothers_start(page.id):
            raise Denied(OTHER_ROW, Reason.OTHER_ROW)
        return spec

    def require_fetchable(self, url: str) -> None:
        """A job that asks only its own pages may have no key for Fetch."""
        if not self.searches_the_web and not visits_sites(self.work.rules.fetch.provider_for(url)):
            raise Denied("This question is asked only of the pages that have been read.")

    def allows(self, url: str) -> bool:
        is_filtered = any(result.filtered and self.pages[result.page_id].target == url for result in self.results)
        return not is_filtered and self._filter.passes(url, None, None)

    def task_of(self, spec: TaskSpec) -> Task | None:
        return self.work.store.find([spec.key]).get(spec.key)

    def hits(self, search: Task | None) -> list[tuple[StoredHit, Task]]:
        """What a search found that the query's filters pass, and that is no other row's start."""
        hits = self.work.hits.of([search.id])[search.id] if search else []
        pages = self.work.store.get([hit.page_id for hit in hits])
        found = ((hit, pages[hit.page_id]) for hit in hits if not self.row.is_anothers_start(hit.page_id))
        return [(hit, page) for hit, page in found if self._filter.passes(page.target, hit.score, hit.authority)]

    def copy_to_cite(self, spec: TaskSpec) -> Copy | None:
        """This run's readable copy of a page, or else another run's that is fresh enough and that this job accepts."""
        page, tx, window = self.task_of(spec), self.work.tx, self.work.wants.window
        if page and page.state is TaskState.RECEIVED:
            return page.copy
        if window is None or (page and page.state is not TaskState.LEAD):
            return None
        earlier = reuse.freshest(tx, [spec.key], window).get(spec.key)
        if earlier is None or isinstance(judge_copy(tx, self.work.rules.fetch, spec.target, earlier.copy), Rejected):
            return None
        return earlier.copy

    def text_to_cite(self, spec: TaskSpec) -> str | None:
        """As much of that copy as counts for the row, which may be nothing. None if there is no such copy."""
        page, copy = self.task_of(spec), self.copy_to_cite(spec)
        if copy is None or copy.text_id is None:
            return None
        return self.row.text_of(page.id if page else None, spec.target, copy.title, copy.text_id)

    def _is_known(self, spec: TaskSpec) -> bool:
        """Whether the model has been told of the page, or the job has it anyway."""
        page = self.task_of(spec)
        return page is not None and (page.id in self.pages or self.row.has(page.id))

    def _search_spec(self, words: str, count: int) -> TaskSpec:
        """With the provider and filters of the question's own search, the typed ones too."""
        typed = "".join(f" {operator.text}" for operator in operators(self.asked.words) if operator.name != "-")
        search = replace(self.asked, words=words + typed, count=count)
        try:
            check_search(search)
            return self.work.config.search_spec(search)
        except ValueError as error:
            raise Denied(f"The search cannot be made: {str(error).rstrip('.')}.") from None

    def _require_given(self, url: str, shown: Sequence[str]) -> None:
        if not any(gives(text, url, base) for text, base in self._texts_with_addresses(shown)):
            raise Denied("Only an address that the question, a search result or a page gives may be opened, unchanged.")

    def _texts_with_addresses(self, shown: Sequence[str]) -> Iterator[tuple[str, str | None]]:
        """The job's words, the search results and the pages, but nothing that the model wrote."""
        rules = self.work.rules.answer
        sites = (f"{self.asked.words} ".replace("site:", " "), *self._filter.sites)
        yield "\n".join([self.question, (rules and rules.instructions) or "", *self.row.values, *sites]), None
        for hit, _ in self.hits(self.search):
            yield f"{hit.snippet or ''}\n{hit.summary or ''}", None
        for url in dict.fromkeys([*shown, *(page.target for page in self.chosen())]):
            address = parse_url(url)
            yield self.text_to_cite(self.work.config.page_spec(address.url, address.domain)) or "", url

    # These write.

    def run(self, action: Action, shown: Sequence[str]) -> Task | None:
        if (spec := self.spec_for(action, shown)) is None:
            return None
        return self.run_fetch(spec) if isinstance(action, FetchPage) else self._run_search(spec)

    def run_fetch(self, spec: TaskSpec, copy: Copy | None = None) -> Task:
        """Add a page to the query's results, and get it. With a `copy` to hand, that takes no call."""
        (page,) = self.work.store.add([spec])
        if copy and page.state is TaskState.LEAD:
            self.work.pages.take(page, copy)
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
            new = [hit for hit in self.work.hits.of([search.id])[search.id] if hit.page_id not in self.pages]
            self._list(self.work.results.from_hits(self.query, new, len(self.results) + 1))
        return search

    def _want(self, spec: TaskSpec) -> Task:
        (task,) = self.work.store.add([spec])
        self.work.wants.add([Want(task, TIER, self.query.turn)])
        return task

    def _list(self, results: list[Result]) -> None:
        for result in results:
            result.by_model = True
        self.work.results.add({self.query: results})
        self.results += results
        self.pages |= self.work.store.get([result.page_id for result in results])
