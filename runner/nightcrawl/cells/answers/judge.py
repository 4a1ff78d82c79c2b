"""Checks a submitted answer: each claim against its page, and the value against its type and the quotes."""

import json
from dataclasses import dataclass, field
from functools import partial

from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.checks.quotes import LONGEST_QUOTE, Quoted, find_quote, is_trivial
from nightcrawl.cells.checks.value import best_quote, canonical, is_written, says_nothing
from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.tools import Proposed, SubmitAnswer
from nightcrawl.cells.pdf_sources import source_of
from nightcrawl.job import ValueKind, ValueType
from nightcrawl_db.content import texts
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.enums import Reason
from nightcrawl_db.queue.tasks import Copy, TaskSpec


@dataclass(frozen=True)
class Answer:
    """One that has passed every check."""

    text: str
    value: str
    quote: str
    url: str


@dataclass
class Judgement:
    answer: Answer | None = None
    why_not: Reason = Reason.NOTHING_FOUND
    faults: list[str] = field(default_factory=list)  # for the model to fix
    claims: list[Claim] = field(default_factory=list)
    cited: list[tuple[TaskSpec, Copy]] = field(default_factory=list)

    def reject(self, why_not: Reason, fault: str) -> None:
        self.why_not = self.why_not if self.faults else why_not
        self.faults.append(fault)


def judge(sources: Sources, submitted: SubmitAnswer, *, is_stored: bool = False) -> Judgement:
    """The quotes of an answer that `is_stored` are whole sentences, which may be longer than a model may quote."""
    judged, wanted = Judgement(), sources.wanted
    value = value_of(submitted, wanted)
    if not submitted.claims:
        in_answer = None if wanted.kind in (ValueKind.TEXT, ValueKind.LIST) else canonical(submitted.answer, wanted)
        if not says_nothing(submitted.value if submitted.value is not None else in_answer):
            judged.reject(Reason.NO_QUOTE, prompt.NO_QUOTE)
        return judged
    items = json.loads(value) if value and wanted.kind is ValueKind.LIST else []
    for place, proposed in enumerate(submitted.claims, 1):
        claim = _check(sources, proposed, judged.cited, None if is_stored else _size_fault(proposed.quote, items))
        judged.claims.append(claim)
        if claim.rejection:
            judged.reject(claim.rejection, f"Claim {place}: {prompt.REJECTIONS[claim.rejection]}")
    quotes = list(dict.fromkeys(claim.quote for claim in judged.claims))
    if value is None:
        judged.reject(Reason.WRONG_TYPE, prompt.WRONG_TYPE.format(prompt.describe(wanted)))
    elif unquoted := [item for item in items if not any(is_written(item, quote) for quote in quotes)]:
        judged.reject(Reason.ITEM_UNQUOTED, prompt.UNQUOTED.format(json.dumps(unquoted, ensure_ascii=False)))
    elif not judged.faults:
        place = best_quote(value, wanted.kind, sources.question, [claim.quote for claim in judged.claims])
        best = judged.claims[place]
        url = source_of(sources.work.tx, best.url, judged.cited[place][1], best.quote)
        quote = "\n".join(quotes) if items else best.quote
        judged.answer = Answer(_text_of(submitted), value, quote, url)
    return judged


def value_of(submitted: SubmitAnswer, wanted: ValueType) -> str | None:
    """An answer with claims may leave its text to give the value."""
    value = canonical(submitted.value, wanted)
    if value or not submitted.claims:
        return value
    if wanted.kind is ValueKind.TEXT:
        return _text_of(submitted)
    return canonical(submitted.answer, wanted) if submitted.value is None else None


def _text_of(submitted: SubmitAnswer) -> str:
    """A blank answer leaves the claims to speak for themselves."""
    return submitted.answer or " ".join(claim.claim for claim in submitted.claims)


def _size_fault(quote: str, items: list[str]) -> Reason | None:
    if len(quote) > LONGEST_QUOTE:
        return Reason.LONG_QUOTE
    return Reason.TRIVIAL_QUOTE if is_trivial(quote) and not any(is_written(item, quote) for item in items) else None


def _check(sources: Sources, proposed: Proposed, cited: list[tuple[TaskSpec, Copy]], fault: Reason | None) -> Claim:
    try:
        spec = sources.page_spec(proposed.url)
    except Denied as denial:
        return Claim(proposed.claim, proposed.url, proposed.quote, denial.reason, None)
    claim = partial(Claim, proposed.claim, spec.target)
    copy, text = sources.copy_to_cite(spec), sources.text_to_cite(spec)
    if copy is None or text is None:
        page = sources.task_of(spec)
        return claim(proposed.quote, Reason.UNREADABLE_PAGE if page and page.reason else Reason.UNREAD_PAGE, None)
    found = fault or find_quote(proposed.quote, text)
    if isinstance(found, Reason):
        whole = texts.body(sources.work.tx, copy.text_id) or ""
        is_anothers = not text or (
            not fault and whole != text and isinstance(find_quote(proposed.quote, whole), Quoted)
        )
        return claim(proposed.quote, Reason.OTHER_ROW if is_anothers else found, copy.fetched_at)
    if not proposed.claim:
        return claim(proposed.quote, Reason.BLANK_CLAIM, copy.fetched_at)
    cited.append((spec, copy))
    return claim(found.text, None, copy.fetched_at)
