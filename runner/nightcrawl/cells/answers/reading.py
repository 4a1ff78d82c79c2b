"""A cell's pages, read to their end: at once where that is cheap, and else in parts after the passages."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache

from nightcrawl.cells.answers.shown import first_pages, page_tag
from nightcrawl.cells.answers.sources import Sources
from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.moves import Message
from nightcrawl.job import AnswerRules, ValueKind
from nightcrawl.text.pdf_pages import scanned_pages
from nightcrawl.text.whole_sentences import sentences_in
from nightcrawl_db.content import cells
from nightcrawl_db.content.page_search import Few
from nightcrawl_db.enums import Gap, Reason, TaskState
from nightcrawl_db.queue.tasks import Task

Given = Mapping[str, int]
"""How many characters of each page the model has had, from the page's start, by URL."""

_USUAL_PAGES = 3
_SMALLEST_PART = 200
_DEAD_LINKS = (Gap.NOT_FOUND, Gap.SOFT_404)

_without_images = lru_cache(maxsize=64)(prompt.without_images)


class Reading:
    def __init__(self, sources: Sources, rules: AnswerRules) -> None:
        self._sources, self._rules = sources, rules
        self._passages = _USUAL_PAGES * rules.page_chars
        self._lacks_some = False  # `texts` does not have every page that could be read

    @cached_property
    def texts(self) -> dict[Task, str]:
        """Those that fit the query best come first. No more are loaded than the model can be given."""
        found, left = dict[Task, str](), max(self._rules.read_chars, self._passages)
        for page in self._readable():
            if left < 0:
                self._lacks_some = True
                break
            if page not in found:
                text = self._sources.text_of(page)
                self._lacks_some |= text is None
                if text:
                    found[page] = _without_images(text)
                    left -= len(found[page])
        return found

    def at_once(self) -> dict[Task, str]:
        """Every page, in one order for all of a row's questions, unless passages first would be cheaper."""
        sources, most = self._sources, self._rules.read_chars
        if sources.wanted.kind is not ValueKind.LIST:
            most = min(most, self._passages * self.readers)
        if not most or self._size > most or self._lacks_some:
            return {}
        return self.texts if sources.searches_the_web else dict(sorted(self.texts.items(), key=lambda it: it[0].target))

    def open_ended(self, value: str | None) -> list[Task]:
        """The pages on which a list, or the lack of a value, rests: any of them could add to it."""
        is_open = value is None or self._sources.wanted.kind is ValueKind.LIST
        return list(self.texts) if is_open and self._rules.read_chars else []

    def whole_in(self, messages: list[Message]) -> dict[str, int]:
        """The pages that a conversation holds whole."""
        said = [message["content"] for message in messages if message["role"] != "assistant"]
        tags = {page: page_tag(page, text) for page, text in self.texts.items()}
        return {page.target: len(self.texts[page]) for page, tag in tags.items() if any(tag in it for it in said)}

    def has_more(self, given: Given) -> bool:
        """A part ends with a sentence, so a little of `read_chars` is always left. That is not worth a call."""
        unread, left = self._size - sum(given.values()), self._rules.read_chars - sum(given.values())
        return unread > 0 and (unread <= left or left > self._rules.read_chars // 4)

    def next_part(self, given: Given, fits: Callable[[list[str]], bool]) -> tuple[list[str], dict[str, int]] | None:
        """Its evidence, and how far that goes in each page. None if not even a small part fits the model's context."""
        size = min(self._size, self._rules.read_chars) - sum(given.values())
        while not fits((part := self._part(given, size))[0]):
            # In steps that do not depend on the question, so that a row's questions mostly get the same parts.
            if (size := size * 7 // 8) < _SMALLEST_PART:
                return None
        return part

    def is_whole(self, given: Given) -> bool:
        is_given = [given.get(page.target, 0) >= len(text) for page, text in self.texts.items()]
        return bool(is_given) and all(is_given) and not self._lacks_some

    def why_partial(self, *, is_whole: bool) -> Reason | None:
        """Why the answer may be in what the model has not had."""
        return Reason.PAGES_CUT if not is_whole else Reason.PAGE_MISSING if self._is_one_missing() else None

    @property
    def _size(self) -> int:
        return sum(map(len, self.texts.values()))

    @cached_property
    def readers(self) -> int:
        """The questions that would share these pages at the price of cached input."""
        work, row = self._sources.work, self._sources.query.row
        if self._sources.searches_the_web or work.config.prices.cached_input >= work.config.prices.input:
            return 1
        return work.run.queries if row is None else cells.count_in_row(work.tx, work.run.id, row)

    def _readable(self) -> Iterator[Task]:
        sources = self._sources
        found = [*first_pages(sources), *sources.chosen(), *([] if sources.searches_the_web else sources.read())]
        yield from (page for page in found if page.state is TaskState.RECEIVED)
        if sources.searches_the_web:
            return
        if not isinstance(scope := sources.row.scope(), Few):
            self._lacks_some = True
            return
        own = sorted(sources.work.store.get(list(scope.text_ids)).values(), key=lambda page: page.target)
        yield from (page for page in own if sources.allows(page.target))

    def _part(self, given: Given, size: int) -> tuple[list[str], dict[str, int]]:
        evidence, ends = list[str](), dict[str, int]()
        for page, text in self.texts.items():
            start = given.get(page.target, 0)
            if start >= len(text):
                continue
            if ends and size < min(len(text) - start, _SMALLEST_PART):
                break
            if not start and len(text) <= size:
                end, tag = len(text), page_tag(page, text)
            else:
                sentences = sentences_in(text)
                end, above = sentences.end_before(start, size), sentences.above(start) if start else []
                tag = page_tag(page, "\n".join([*above, text[start:end].strip()]), "one part of the page")
            evidence.append(tag)
            ends[page.target] = end
            size -= end - start
            if end < len(text):
                break
        return evidence, ends

    def _is_one_missing(self) -> bool:
        """A result that a stand-in replaced does not count, and neither does a site's dead link."""
        sources = self._sources
        if any(map(scanned_pages, self.texts.values())):
            return True
        chosen = [(result, sources.pages[result.page_id]) for result in sources.results if result.chosen]
        if any(result.by_model and page.reason not in (None, *_DEAD_LINKS) for result, page in chosen):
            return True
        if sources.searches_the_web:
            reasons = [page.reason for result, page in chosen if not result.by_model]
            return any(reasons) and reasons.count(None) < sources.query.pages
        unread = [page for page in sources.row.unread() if sources.allows(page.url)]
        return any(page.is_start or page.reason not in _DEAD_LINKS for page in unread)
