"""Works out a conversation's next step from what is stored. It only reads, so it runs outside the write lock."""

import json
from dataclasses import dataclass, field
from typing import Any

from nightcrawl.answers import prompt
from nightcrawl.answers.quotes import quote_fault
from nightcrawl.answers.sources import Denied, Sources
from nightcrawl.answers.tools import (
    TOOLS,
    Action,
    FetchPage,
    Move,
    NotRun,
    Proposed,
    SearchLibrary,
    SubmitAnswer,
    WebSearch,
    read_move,
)
from nightcrawl.job import AnswerRules
from nightcrawl.library import Scope, search_pages
from nightcrawl_db.content import texts
from nightcrawl_db.content.conversations import Claim, Conversation
from nightcrawl_db.content.findings import StoredHit
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.queue.tasks import Copy, Task, TaskSpec

_LIBRARY_MATCHES = 5
_FEWEST_PAGES_SHOWN = 3


@dataclass
class Step:
    """Either the next request to the model, or the end: an `answer`, or the `detail` of why there is none."""

    request: str | None = None
    answer: str | None = None
    detail: str | None = None
    claims: list[Claim] = field(default_factory=list)
    cited: list[tuple[TaskSpec, Copy]] = field(default_factory=list)


def move_of(sources: Sources, turn: Task) -> Move | None:
    """None when the call to the model failed for good."""
    choice = texts.body(sources.work.tx, turn.text_id)
    return read_move(choice) if choice else None


class Stepper:
    def __init__(self, database: Database, sources: Sources, conversation: Conversation, rules: AnswerRules) -> None:
        self._database, self._sources, self._conversation, self._rules = database, sources, conversation, rules
        self._question = sources.query.question or ""
        self._step = Step()

    def next_step(self) -> Step:
        turn_id = self._conversation.turn_id
        if turn_id is None:
            return self._open()
        turn = self._sources.work.store.get([turn_id])[turn_id]
        move = move_of(self._sources, turn)
        if move is None:
            return Step(detail=f"The call to the model failed ({turn.reason}): {turn.detail}")

        submitted = {key: made for key, made in move.actions.items() if isinstance(made, SubmitAnswer)}
        faults = {key: self._judge(made) for key, made in submitted.items()}
        step = self._step
        if submitted and not any(faults.values()):
            # A blank answer leaves the claims to speak for themselves.
            answers = [made.answer for made in submitted.values() if made.claims and made.answer]
            step.answer = answers[-1] if answers else " ".join(made.claim for made in step.claims) or None
            step.detail = None if step.answer else "The model found nothing on the pages that settles the question."
            return step
        if self._conversation.steps >= self._rules.max_steps:
            step.detail = "A claim was rejected." if step.claims else _why_no_answer(move)
            return step

        messages = [*json.loads(turn.request or "{}")["messages"], move.message]
        for key, action in move.actions.items():
            said = (faults[key] or "Submit the answer once, whole.") if key in submitted else self._run(action)
            messages.append({"role": "tool", "tool_call_id": key, "content": said})
        if not move.actions:
            messages.append({"role": "user", "content": prompt.CUT_SHORT if move.is_cut_short else prompt.USE_A_TOOL})
        return self._ask(messages)

    def _open(self) -> Step:
        if self._sources.search.reason is Gap.RETRIES_EXHAUSTED:
            # The model's own searches would fare no better, and the query's results may yet come.
            return Step(detail="The search kept failing, so the model was not asked. Resume with --retry-failed.")
        opening = prompt.opening(self._question, self._evidence())
        return self._ask([{"role": "system", "content": prompt.SYSTEM}, {"role": "user", "content": opening}])

    def _ask(self, messages: list[dict[str, Any]]) -> Step:
        # In words, since a forced tool_choice is refused while the model thinks.
        if self._conversation.steps + 1 == self._rules.max_steps:
            if messages[-1]["role"] == "user":
                messages[-1]["content"] += f"\n\n{prompt.LAST_STEP}"
            else:
                messages.append({"role": "user", "content": prompt.LAST_STEP})
        body = {"model": self._rules.model, "max_tokens": self._rules.max_tokens, "tools": TOOLS, "messages": messages}
        self._step.request = json.dumps(body, ensure_ascii=False)
        return self._step

    def _evidence(self) -> list[str]:
        shown, room = [], max(self._sources.query.pages, _FEWEST_PAGES_SHOWN)
        for hit, page in self._sources.hits(self._sources.search):
            if page.state is TaskState.RECEIVED and room:
                room -= 1
                shown.append(self._page(page))
            else:
                shown.append(self._lead(hit, page))
        return shown

    def _run(self, action: Action) -> str:
        """The tool's reply. Any call that it takes has been made by now."""
        sources = self._sources
        try:
            match action:
                case SearchLibrary(query):
                    return self._library(query)
                case WebSearch() if search := sources.task_of(sources.search_spec(action)):
                    if search.reason not in (None, Gap.NO_RESULTS):
                        return "The search failed. Use the evidence that you have, or other words."
                    leads = [self._lead(hit, page) for hit, page in sources.hits(search)]
                    return "\n".join(leads) or "No results. Try other words."
                case FetchPage(url) if page := sources.task_of(sources.page_spec(url)):
                    return self._page(page)
                case NotRun(instruction):
                    return instruction
        except Denied as denial:
            return str(denial)
        return "Not run. Call it again."

    def _library(self, query: str) -> str:
        work = self._sources.work
        scope = Scope(work.run.id, work.window)
        matches = search_pages(
            self._database, query, most=_LIBRARY_MATCHES, scope=scope, every_term=False, allows=self._sources.allows
        )
        note = "one passage only; fetch_page gives more, free"
        passages = [
            prompt.passage(match.url, match.title, match.fetched_at, match.excerpt[: self._rules.page_chars], note)
            for match in matches
        ]
        return "\n\n".join(passages) or "No stored page speaks of that."

    def _page(self, page: Task) -> str:
        text = texts.body(self._sources.work.tx, page.text_id) if page.state is TaskState.RECEIVED else None
        if text is None:
            return prompt.unavailable(page.target, page.reason or Gap.NOT_RETRIEVED)
        sought = f"{self._question} {self._sources.query.text}"
        return prompt.page(page.target, page.title, page.fetched_at or 0, text, sought, self._rules.page_chars)

    def _lead(self, hit: StoredHit, page: Task) -> str:
        if page.reason:
            return prompt.unavailable(page.target, page.reason)
        is_read = page.state is TaskState.RECEIVED
        return prompt.lead(page.target, hit.title, hit.published, hit.summary or hit.snippet, is_read=is_read)

    def _judge(self, submitted: SubmitAnswer) -> str | None:
        """Check the claims. Gives what the model must mend, if anything."""
        claims = [self._check(proposed) for proposed in submitted.claims]
        self._step.claims += claims
        faults = [f"Claim {place}: {claim.rejection}" for place, claim in enumerate(claims, 1) if claim.rejection]
        return "\n".join([prompt.REJECTED, *faults]) if faults else None

    def _check(self, proposed: Proposed) -> Claim:
        sources = self._sources
        try:
            spec = sources.page_spec(proposed.url)
        except Denied as denial:
            return Claim(proposed.claim, proposed.url, proposed.quote, str(denial), None)
        copy = sources.copy_to_cite(spec)
        text = texts.body(sources.work.tx, copy.text_id) if copy else None
        if copy is None or text is None:
            page = sources.task_of(spec)
            why = f"{prompt.UNREADABLE} {prompt.ELSEWHERE}" if page and page.reason else prompt.NOT_READ
            return Claim(proposed.claim, spec.target, proposed.quote, why, None)
        fault = quote_fault(proposed.quote, text) if proposed.claim else prompt.NO_CLAIM
        if fault is None:
            self._step.cited.append((spec, copy))
        return Claim(proposed.claim, spec.target, proposed.quote, fault, copy.fetched_at)


def _why_no_answer(last: Move) -> str:
    if last.is_cut_short:
        return "The model's last reply was cut short, by answer.max_tokens or by a content filter."
    return "The model gave no answer within max_steps."
