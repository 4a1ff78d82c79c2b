"""Checks a submitted answer: each claim against its page, and the value against its type and the quotes."""

from dataclasses import dataclass, field
from functools import partial

from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.checks.quotes import QuoteFault, quote_fault
from nightcrawl.cells.checks.value import canonical, support
from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.tools import Proposed, SubmitAnswer
from nightcrawl.cells.pdf_sources import source_of
from nightcrawl.job import ValueKind
from nightcrawl_db.content import texts
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.enums import Reason
from nightcrawl_db.queue.tasks import Copy, TaskSpec

_QUOTE_FAULTS = {
    QuoteFault.TRIVIAL: Reason.TRIVIAL_QUOTE,
    QuoteFault.TOO_LONG: Reason.LONG_QUOTE,
    QuoteFault.ABSENT: Reason.ABSENT_QUOTE,
    QuoteFault.CUT: Reason.CUT_QUOTE,
    QuoteFault.JOINED: Reason.JOINED_QUOTE,
}


@dataclass(frozen=True)
class Answer:
    """One that has passed every check."""

    text: str
    value: str
    is_inferred: bool
    quote: str
    url: str


@dataclass
class Judgement:
    answer: Answer | None = None
    why_not: Reason = Reason.NOTHING_FOUND
    faults: list[str] = field(default_factory=list)  # for the model to fix
    claims: list[Claim] = field(default_factory=list)
    cited: list[tuple[TaskSpec, Copy]] = field(default_factory=list)


def judge(sources: Sources, submitted: SubmitAnswer) -> Judgement:
    judged, wanted = Judgement(), sources.wanted
    if not submitted.claims:
        return judged
    for place, proposed in enumerate(submitted.claims, 1):
        claim = _check(sources, proposed, judged.cited)
        judged.claims.append(claim)
        if claim.rejection:
            judged.faults.append(f"Claim {place}: {prompt.REJECTIONS[claim.rejection]}")
            judged.why_not = claim.rejection
    # A blank answer leaves the claims to speak for themselves.
    claimed = " ".join(claim.claim for claim in judged.claims)
    value = canonical(submitted.value, wanted)
    if wanted.kind is ValueKind.TEXT:
        value = value or submitted.answer or claimed
    elif submitted.value is None:
        value = canonical(submitted.answer, wanted)
    if value is None:
        if not judged.faults:
            judged.why_not = Reason.WRONG_TYPE
        judged.faults.append(f"The value must be {prompt.describe(wanted)}. If the pages give none, submit no claims.")
    elif not judged.faults:
        place, is_inferred = support(value, wanted, sources.question, [claim.quote for claim in judged.claims])
        best = judged.claims[place]
        url = source_of(sources.work.tx, best.url, judged.cited[judged.claims.index(best)][1], best.quote)
        judged.answer = Answer(submitted.answer or claimed, value, is_inferred, best.quote, url)
    return judged


def _check(sources: Sources, proposed: Proposed, cited: list[tuple[TaskSpec, Copy]]) -> Claim:
    try:
        spec = sources.page_spec(proposed.url)
    except Denied as denial:
        return Claim(proposed.claim, proposed.url, proposed.quote, denial.reason, None)
    claim = partial(Claim, proposed.claim, spec.target, proposed.quote)
    copy, text = sources.copy_to_cite(spec), sources.text_to_cite(spec)
    if copy is None or text is None:
        page = sources.task_of(spec)
        return claim(Reason.UNREADABLE_PAGE if page and page.reason else Reason.UNREAD_PAGE, None)
    if fault := quote_fault(proposed.quote, text):
        whole = texts.body(sources.work.tx, copy.text_id) or ""
        is_anothers = not text or (whole != text and not quote_fault(proposed.quote, whole))
        return claim(Reason.OTHER_ROW if is_anothers else _QUOTE_FAULTS[fault], copy.fetched_at)
    if not proposed.claim:
        return claim(Reason.BLANK_CLAIM, copy.fetched_at)
    cited.append((spec, copy))
    return claim(None, copy.fetched_at)
