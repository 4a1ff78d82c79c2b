"""What the model is shown: the question's evidence, and the replies of its tools. It only reads."""

from collections.abc import Sequence
from contextlib import suppress

from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.library import Narrowed, search_pages
from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.tools import Action, FetchPage, NotRun, SearchLibrary, WebSearch
from nightcrawl.text.passages.select import condense
from nightcrawl_db.content.findings import StoredHit
from nightcrawl_db.content.page_search import Scope, StoredPage
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Gap, Reason, TaskState
from nightcrawl_db.queue.tasks import Task

_LIBRARY_MATCHES = 5
_FEWEST_PAGES_SHOWN = 3
_ONE_PASSAGE = "fetch_page gives more, free"


def first_pages(sources: Sources) -> list[Task]:
    """The pages of the query's own search that the model is shown at the start."""
    read = [page for _, page in sources.hits(sources.search) if page.state is TaskState.RECEIVED]
    return read[: max(sources.query.pages, _FEWEST_PAGES_SHOWN)]


class Evidence:
    def __init__(self, database: Database, sources: Sources, page_chars: int) -> None:
        self._database, self._sources, self._page_chars = database, sources, page_chars

    def at_first(self) -> list[str]:
        pages = first_pages(self._sources)
        hits = self._sources.hits(self._sources.search)
        shown = (self._page(page) if page in pages else self._lead(hit, page) for hit, page in hits)
        return list(filter(None, shown))

    def pages_alone(self) -> list[str]:
        """For a model that can open nothing."""
        pages = dict.fromkeys([*first_pages(self._sources), *self._sources.chosen()])
        return [self._page(page) for page in pages if page.state is TaskState.RECEIVED and self._sources.text_of(page)]

    def reply_to(self, action: Action, shown: Sequence[str]) -> str:
        """Any call that the action takes has been made by now."""
        sources = self._sources
        if isinstance(action, NotRun):
            return action.instruction
        if isinstance(action, SearchLibrary) or (isinstance(action, WebSearch) and not sources.searches_the_web):
            return self._library(action.query)
        try:
            spec = sources.spec_for(action, shown)
        except Denied as denial:
            return f"Not run. {denial} {prompt.ELSEWHERE}"
        task = sources.task_of(spec) if spec else None
        if task is None:
            return "Not run. Call it again."
        if isinstance(action, FetchPage):
            return self._page(task) or prompt.REJECTIONS[Reason.OTHER_ROW]
        if task.reason not in (None, Gap.NO_RESULTS):
            return "The search failed. Use the evidence that you have, or other words."
        return "\n".join(self._lead(hit, page) for hit, page in sources.hits(task)) or "No results. Try other words."

    def condense(self, text: str, limit: int) -> str:
        sources = self._sources
        return condense(text, sources.query.text or "", limit, question=sources.question, name=sources.row.name)

    def _library(self, words: str) -> str:
        sources, window = self._sources, self._sources.work.wants.window
        scope = sources.row.scope(results_too=sources.searches_the_web)
        if sources.searches_the_web and (window or sources.query.row is None):
            scope = Scope(sources.work.run.id, window)

        def text_of(page: StoredPage) -> str | None:
            with suppress(Denied):
                return sources.text_to_cite(sources.page_spec(page.url))
            return None

        matches = search_pages(self._database, words, _LIBRARY_MATCHES, Narrowed(scope, text_of, sources.row.name))
        passages = [
            prompt.passage(match.url, match.title, match.fetched_at, match.excerpt[: self._page_chars], _ONE_PASSAGE)
            for match in matches
        ]
        return "\n\n".join(passages) or "No stored passage matched."

    def _page(self, page: Task) -> str:
        """Empty if nothing on it counts for the row."""
        text = self._sources.text_of(page) if page.state is TaskState.RECEIVED else None
        if text is None:
            return prompt.unavailable(page.target, page.reason or Gap.NOT_RETRIEVED)
        text = prompt.without_images(text)
        kept = self.condense(text, self._page_chars)
        return text and prompt.page(page.target, page.title, page.fetched_at or 0, kept, len(text))

    def _lead(self, hit: StoredHit, page: Task) -> str:
        if page.reason:
            return prompt.unavailable(page.target, page.reason)
        is_read = page.state is TaskState.RECEIVED
        return prompt.lead(page.target, hit.title, hit.published, hit.summary or hit.snippet, is_read=is_read)
