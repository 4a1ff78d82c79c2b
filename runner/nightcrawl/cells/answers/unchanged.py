"""`answer.only_changed`: an earlier run's answer is kept while its question, model and pages are the same."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Self

from nightcrawl.cells.answers.judge import Judgement, judge
from nightcrawl.cells.answers.reading import Reading
from nightcrawl.cells.answers.shown import first_pages
from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.model.identity import Model
from nightcrawl.cells.model.tools import Proposed, SubmitAnswer
from nightcrawl.job import AnswerRules, ValueKind
from nightcrawl.text.changes import is_substantive
from nightcrawl.text.changes.readers import as_read_now
from nightcrawl.text.terms import index_terms, query_terms
from nightcrawl_db.content import cells, claims, reuse
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.enums import Reason
from nightcrawl_db.queue.tasks import Task, TaskSpec


@dataclass(frozen=True)
class Basis:
    """What an answer, or the lack of one, rests on."""

    pages: dict[str, int]  # the text of each page that the model had, by URL
    needed: list[str]  # the pages that it opened or cited, which the query's own search may not bring again
    limits: list[int]  # with more of these, the model might find what it did not
    server: str | None = None
    weights: str | None = None
    is_whole: bool = False  # the model had every page of the cell, to its end

    @classmethod
    def of(cls, sources: Sources, model: Model, opened: Sequence[str], others: Sequence[Task]) -> Self:
        urls = [*(page.target for page in [*first_pages(sources), *sources.chosen(), *others]), *opened]
        pages = {url: text_id for url in urls if (text_id := _text_id(sources, url))}
        needed = [url for url in dict.fromkeys(opened) if url in pages]
        return cls(pages, needed, _limits(model.rules), model.server, model.weights)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def is_by(self, model: Model) -> bool:
        """A name such as `local` says little. So its weights decide if the server tells them, and else its server."""
        if self.weights and model.weights:
            return self.weights == model.weights
        return self.server in (None, model.server)


def subject_of(sources: Sources, rules: AnswerRules, former_name: str | None = None) -> bytes:
    query, name = sources.query, former_name or sources.row.name
    # A library search sees its row's pages, so the same words can be another question in another row.
    # Its name is steadier than its key, which moves to other columns when its cells cease to differ.
    row = [] if sources.searches_the_web or name is None else [name]
    asked = (query.question, query.text, query.search, query.value_type, row)
    return sha256(json.dumps([sources.work.run.job, *asked, rules.model, rules.instructions]).encode()).digest()[:16]


@dataclass(frozen=True)
class Earlier:
    """What the model said of this question when it had every page that has now been read for it."""

    cell: Cell
    basis: Basis
    sources: Sources

    @classmethod
    def find(cls, sources: Sources, model: Model, reading: Reading) -> Self | None:
        """It is the cell's own, if the cell is being worked out again, or else an earlier run's."""
        found, rules = sources.cell if sources.cell.basis else None, model.rules
        if found is None and rules.only_changed:
            found = _of_an_earlier_run(sources, rules, reading)
        if found is None or found.basis is None:
            return None
        basis = Basis.from_json(found.basis)
        is_open = found.value is None or (sources.wanted.kind is ValueKind.LIST and not basis.is_whole)
        if not basis.is_by(model) or (is_open and basis.limits != _limits(rules)):
            return None
        # A page that was read only for another query comes and goes with the order of the calls.
        own = [page for page in first_pages(sources) if page in sources.chosen() or not sources.query.pages]
        if any(page.target not in basis.pages for page in [*own, *reading.open_ended(found.value)]):
            return None
        return cls(found, replace(basis, server=model.server, weights=model.weights or basis.weights), sources)

    def pages_to_read(self) -> Iterator[TaskSpec]:
        for url in self.basis.needed:
            with suppress(Denied):
                self.sources.require_fetchable(url)
                yield self.sources.page_spec(url)

    def kept(self) -> tuple[Judgement, Basis] | None:
        """Its answer, checked again on this run's pages. None if they have changed, or a quote is gone."""
        sources, earlier = self.sources, self.cell
        now = {url: _text_id(sources, url) or text_id for url, text_id in self.basis.pages.items()}
        if any(self._differ(url, self.basis.pages[url], text_id) for url, text_id in now.items()):
            return None
        is_silent = earlier.reason in (None, Reason.PAGES_CUT, Reason.PAGE_MISSING)
        judged = Judgement(why_not=Reason.NOTHING_FOUND if is_silent else Reason(earlier.reason or ""))
        if earlier.value is not None:
            made = tuple(Proposed(*claim[:3]) for claim in claims.of_answer(sources.work.tx, earlier.query_id))
            value = json.loads(earlier.value) if sources.wanted.kind is ValueKind.LIST else earlier.value
            judged = judge(sources, SubmitAnswer(earlier.answer or "", made, value), is_stored=True)
            if judged.answer is None:
                return None
        return judged, replace(self.basis, pages=now)

    def _differ(self, url: str, old_id: int, new_id: int) -> bool:
        """In the part of the page that counts for the row."""
        if old_id == new_id:
            return False
        sources, work = self.sources, self.sources.work
        old, new = (sources.text_to_cite(sources.page_spec(url), text_id) for text_id in (old_id, new_id))
        if old and new and reuse.reader_version(work.tx, old_id) != reuse.reader_version(work.tx, new_id):
            old = as_read_now(old, new)
        if old is None or new is None or is_substantive(old, new, work.rules.watch.ignores):
            return True
        # What is no news, such as a date stamp or a copyright line, may still be the answer that was lacking.
        return self.cell.value is None and _gained(old, new, f"{sources.query.text} {sources.question}")


def _of_an_earlier_run(sources: Sources, rules: AnswerRules, reading: Reading) -> Cell | None:
    """A row's name decides which part of a shared page is its own. So a silence holds only for that row and name."""
    key, find = sources.cell.row_key, partial(cells.earlier, sources.work.tx, sources.query.run_id)
    found = find(subject_of(sources, rules), key)
    if sources.searches_the_web:
        return found
    if found:
        return found if found.value is not None or found.row_key == key else None
    former = sources.row.former_name(key)
    found = find(subject_of(sources, rules, former), key) if former else None
    is_own = found and found.row_key == key and all(sources.row.has(it.id) for it in reading.open_ended(found.value))
    return found if is_own else None


def _gained(old: str, new: str, asked: str) -> bool:
    """Whether the page has one of these words more often than it had."""
    gained = Counter(index_terms(new)) - Counter(index_terms(old))
    return not gained.keys().isdisjoint(query_terms(asked))


def _text_id(sources: Sources, url: str) -> int | None:
    with suppress(Denied):
        if copy := sources.copy_to_cite(sources.page_spec(url)):
            return copy.text_id
    return None


def _limits(rules: AnswerRules) -> list[int]:
    return [rules.max_steps, rules.max_tokens, rules.page_chars, *filter(None, [rules.read_chars])]
