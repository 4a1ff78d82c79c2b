"""Checks a submitted answer: each claim against its page, and the value against its type and the quotes."""

from dataclasses import dataclass, field

from nightcrawl.cells.checks.quotes import QuoteFault, quote_fault
from nightcrawl.cells.checks.value import canonical, support
from nightcrawl.cells.model import prompt
from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.model.tools import Proposed, SubmitAnswer
from nightcrawl.job import ValueKind
from nightcrawl_db.content import texts
from nightcrawl_db.content.conversations import Claim
from nightcrawl_db.queue.tasks import Copy, TaskSpec

NOTHING_FOUND = "The model found nothing on the pages that settles the question."

# The reason is stored for a reader. The model gets the advice too.
_QUOTE_FAULTS = {
    QuoteFault.TRIVIAL: ("The quote is blank or too short to support anything.", "Quote a whole sentence."),
    QuoteFault.TOO_LONG: ("The quote is too long to point at anything.", "Quote a sentence or two."),
    QuoteFault.ABSENT: ("The quote is not on that page.", "Copy the page's own words exactly, in one piece."),
    QuoteFault.CUT: (
        "The quote cuts a word or number of the page, or leaves out a negation.",
        "Quote the whole sentence, from one punctuation mark to another.",
    ),
    QuoteFault.JOINED: ("The quote joins what the page keeps apart.", "Keep the page's spaces and line breaks."),
}
_NO_CLAIM = ("The claim is blank.", "Say what the quote shows.")
_UNREADABLE = ("The page could not be read, so it supports nothing.", prompt.ELSEWHERE)
_NOT_READ = ("No page was read at that address.", "Only a <page> supports a claim.")
_KINDS = {
    ValueKind.NUMBER: "a number",
    ValueKind.BOOLEAN: "yes or no",
    ValueKind.DATE: "a date",
    ValueKind.CHOICE: "one of the choices",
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
    why_not: str = NOTHING_FOUND
    faults: list[str] = field(default_factory=list)  # for the model to fix
    claims: list[Claim] = field(default_factory=list)
    cited: list[tuple[TaskSpec, Copy]] = field(default_factory=list)


def judge(sources: Sources, submitted: SubmitAnswer) -> Judgement:
    judged, wanted = Judgement(), sources.wanted
    if not submitted.claims:
        return judged
    for place, proposed in enumerate(submitted.claims, 1):
        claim, advice = _check(sources, proposed, judged.cited)
        judged.claims.append(claim)
        if claim.rejection:
            judged.faults.append(f"Claim {place}: {claim.rejection} {advice}")
            judged.why_not = f"A claim was rejected. {claim.rejection}"
    # A blank answer leaves the claims to speak for themselves.
    claimed = " ".join(claim.claim for claim in judged.claims)
    value = canonical(submitted.value, wanted)
    if wanted.kind is ValueKind.TEXT:
        value = value or submitted.answer or claimed
    elif submitted.value is None:
        value = canonical(submitted.answer, wanted)
    if value is None:
        if not judged.faults:
            judged.why_not = f"The model gave no value that is {_KINDS[wanted.kind]}."
        judged.faults.append(f"The value must be {prompt.describe(wanted)}. If the pages give none, submit no claims.")
    elif not judged.faults:
        place, is_inferred = support(value, wanted, sources.question, [claim.quote for claim in judged.claims])
        best = judged.claims[place]
        judged.answer = Answer(submitted.answer or claimed, value, is_inferred, best.quote, best.url)
    return judged


def _check(sources: Sources, proposed: Proposed, cited: list[tuple[TaskSpec, Copy]]) -> tuple[Claim, str]:
    try:
        spec = sources.page_spec(proposed.url)
    except Denied as denial:
        return Claim(proposed.claim, proposed.url, proposed.quote, str(denial), None), prompt.ELSEWHERE
    copy = sources.copy_to_cite(spec)
    text = texts.body(sources.work.tx, copy.text_id) if copy else None
    if copy is None or text is None:
        page = sources.task_of(spec)
        reason, advice = _UNREADABLE if page and page.reason else _NOT_READ
        return Claim(proposed.claim, spec.target, proposed.quote, reason, None), advice
    fault = quote_fault(proposed.quote, text)
    if fault is None and proposed.claim:
        cited.append((spec, copy))
        return Claim(proposed.claim, spec.target, proposed.quote, None, copy.fetched_at), ""
    reason, advice = _QUOTE_FAULTS[fault] if fault else _NO_CLAIM
    return Claim(proposed.claim, spec.target, proposed.quote, reason, copy.fetched_at), advice
