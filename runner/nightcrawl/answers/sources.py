"""One question's sources. The model's searches and fetches become ordinary tasks, under its query's own rules."""

import re
from dataclasses import replace

from nightcrawl.answers import prompt
from nightcrawl.answers.tools import WebSearch
from nightcrawl.evidence.urls import UnusableUrl, parse_url
from nightcrawl.job import Search
from nightcrawl.scheduler.work.follow_up import RunWork, Want, filter_of
from nightcrawl_db.content import findings, reuse
from nightcrawl_db.content.findings import Result, StoredHit, StoredQuery
from nightcrawl_db.enums import TaskState
from nightcrawl_db.queue.tasks import Copy, Task, TaskSpec

_LONGEST_QUERY = 128
_TYPED_FILTER = re.compile(r"(?<!\S)(?:OR (?=site:))?-?(?:site|lang|after|before):\S+")
# After every query's first page, so that a run cut short still covers as many as it can.
TIER = 1


class Denied(Exception):
    """The message is a short instruction for the model."""


class Sources:
    def __init__(self, work: RunWork, query: StoredQuery) -> None:
        self.work, self.query = work, query
        self._store, self._filter = work.store, filter_of(query.filter)
        self.results = findings.results_of(work.tx, [query.id])[query.id]
        self.pages = self._store.get([result.page_id for result in self.results])
        (self.search,) = self._store.get([query.search_id or 0]).values()

    def search_spec(self, wanted: WebSearch) -> TaskSpec:
        """With the sites, languages and dates typed in the question's own query, and the operators of its keys."""
        text = self.query.text or ""
        own = Search.from_stored(text, self.query.question, self.query.search)
        typed = "".join(f" {operator}" for operator in _TYPED_FILTER.findall(text))
        operators = typed + self.search.target.removeprefix(text)
        if len(wanted.query + operators) > _LONGEST_QUERY:
            raise Denied(f"Not run: keep the query within {_LONGEST_QUERY - len(operators)} characters.")
        return self.work.search_spec(replace(own, words=wanted.query + typed, count=wanted.count), self.query.row)

    def page_spec(self, url: str) -> TaskSpec:
        try:
            address = parse_url(url)
        except UnusableUrl as error:
            raise Denied(f"That URL cannot be used: {error}. {prompt.ELSEWHERE}") from None
        if not self.allows(address.url):
            raise Denied(f"{prompt.FILTERED} {prompt.ELSEWHERE}")
        return self.work.page_spec(address.url, address.domain)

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

    def copy_to_cite(self, spec: TaskSpec) -> Copy | None:
        """This run's readable copy of a page, or else another run's that is fresh enough."""
        page, window = self.task_of(spec), self.work.window
        if page and page.state is TaskState.RECEIVED:
            return page.copy
        if window is None or (page and page.state is not TaskState.LEAD):
            return None
        earlier = reuse.freshest(self.work.tx, [spec.key], window).get(spec.key)
        return earlier.copy if earlier else None

    # These write.

    def run_search(self, spec: TaskSpec) -> Task:
        search = self._want(spec)
        if search.state is TaskState.RECEIVED:
            new = [hit for hit in self.work.hits_of([search.id])[search.id] if hit.page_id not in self.pages]
            self._list(self.work.results_from(self.query, new, len(self.results) + 1))
        return search

    def run_fetch(self, spec: TaskSpec, copy: Copy | None = None) -> Task:
        """Add a page to the query's results, and get it. With a `copy` to hand, that takes no call."""
        (page,) = self._store.add([spec])
        if copy and page.state is TaskState.LEAD:
            self._store.receive(page, copy)
        self._want(spec)
        listed = [result for result in self.results if result.page_id == page.id]
        if listed:
            findings.mark_chosen(self.work.tx, listed)
        else:
            self._list([Result(self.query.id, len(self.results) + 1, page.id, chosen=True)])
        return page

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
