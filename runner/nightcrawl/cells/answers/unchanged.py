"""`answer.only_changed`: an earlier run's answer is kept while its question, model and pages are the same."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from typing import Self

from nightcrawl.cells.answers.judge import Judgement, judge
from nightcrawl.cells.answers.shown import first_pages
from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.model.tools import Proposed, SubmitAnswer
from nightcrawl.job import AnswerRules
from nightcrawl.text.changes import is_substantive
from nightcrawl_db.content import conversations, texts
from nightcrawl_db.content.conversations import Conversation
from nightcrawl_db.queue.tasks import TaskSpec


@dataclass(frozen=True)
class Basis:
    """What an answer, or the lack of one, rests on."""

    pages: dict[str, int]  # the text of each page that the model had, by URL
    needed: list[str]  # the pages that it opened or cited, which the query's own search may not bring again
    limits: list[int]  # with more of these, the model might find what it did not

    @classmethod
    def of(cls, sources: Sources, rules: AnswerRules, opened: Sequence[str]) -> Self:
        urls = [*(page.target for page in [*first_pages(sources), *sources.chosen()]), *opened]
        pages = {url: text_id for url in urls if (text_id := _text_id(sources, url))}
        return cls(pages, [url for url in dict.fromkeys(opened) if url in pages], _limits(rules))

    def to_json(self) -> str:
        return json.dumps(asdict(self))


def subject_of(sources: Sources, rules: AnswerRules) -> bytes:
    query = sources.query
    # A library search sees its row's pages, so the same words can be another question in another row.
    row = () if sources.searches_the_web else sources.row_values
    asked = (query.question, query.text, query.search, query.value_type, row)
    return sha256(json.dumps([sources.work.run.job, *asked, rules.model, rules.instructions]).encode()).digest()[:16]


@dataclass(frozen=True)
class Earlier:
    """An earlier run's conversation that had every page which this run has read for the question."""

    conversation: Conversation
    basis: Basis
    sources: Sources

    @classmethod
    def find(cls, sources: Sources, rules: AnswerRules) -> Self | None:
        if not rules.only_changed:
            return None
        found = conversations.earlier(sources.work.tx, sources.query.run_id, subject_of(sources, rules))
        if found is None or found.basis is None:
            return None
        basis = Basis(**json.loads(found.basis))
        # A page that was read only for another query comes and goes with the order of the calls.
        own = [page for page in first_pages(sources) if page in sources.chosen() or not sources.query.pages]
        if any(page.target not in basis.pages for page in own) or not (found.value or basis.limits == _limits(rules)):
            return None
        return cls(found, basis, sources)

    def pages_to_read(self) -> Iterator[TaskSpec]:
        for url in self.basis.needed:
            with suppress(Denied):
                self.sources.require_fetchable(url)
                yield self.sources.page_spec(url)

    def kept(self) -> tuple[Judgement, Basis] | None:
        """Its answer, checked again on this run's pages. None if they have changed, or a quote is gone."""
        sources, earlier = self.sources, self.conversation
        now = {url: _text_id(sources, url) or text_id for url, text_id in self.basis.pages.items()}
        if any(self._differ(self.basis.pages[url], text_id) for url, text_id in now.items()):
            return None
        judged = Judgement(why_not=earlier.detail or "")
        if earlier.value is not None:
            made = conversations.last_claims(sources.work.tx, earlier)
            claims = tuple(Proposed(claim.claim, claim.url, claim.quote) for claim in made)
            judged = judge(sources, SubmitAnswer(earlier.answer or "", claims, earlier.value))
            if judged.answer is None:
                return None
        return judged, replace(self.basis, pages=now)

    def _differ(self, old_id: int, new_id: int) -> bool:
        if old_id == new_id:
            return False
        work = self.sources.work
        old, new = texts.body(work.tx, old_id), texts.body(work.tx, new_id)
        return old is None or new is None or is_substantive(old, new, work.rules.watch.ignores)


def _text_id(sources: Sources, url: str) -> int | None:
    with suppress(Denied):
        if copy := sources.copy_to_cite(sources.page_spec(url)):
            return copy.text_id
    return None


def _limits(rules: AnswerRules) -> list[int]:
    return [rules.max_steps, rules.max_tokens, rules.page_chars]
