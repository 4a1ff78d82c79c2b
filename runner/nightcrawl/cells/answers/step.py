"""Works out a conversation's next step. It only reads, so the slow parts run outside the write lock."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from nightcrawl.cells.answers.judge import Answer, Judgement, judge
from nightcrawl.cells.answers.shown import Evidence
from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.answers.unchanged import Basis, Earlier
from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.identity import Model
from nightcrawl.cells.model.moves import Message, Move, read_move
from nightcrawl.cells.model.request import Asking, pages_shown, read_request
from nightcrawl.cells.model.server import Sent, Traits, from_overflow, from_refusal
from nightcrawl.cells.model.tools import FetchPage, SubmitAnswer
from nightcrawl.job import AnswerRules
from nightcrawl_db.content import texts
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Gap, Reason
from nightcrawl_db.queue.tasks import Copy, Task, TaskSpec

_MOST_REFUSALS = 10


@dataclass
class Memory:
    """What a conversation must remember beside its latest turn."""

    free_turns: int = 0  # those that spent no step: refused, or from before the question was asked afresh
    refusals: int = 0
    wrote_prose: bool = False
    opened: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, cell: Cell) -> Self:
        return cls(**json.loads(cell.state or "{}"))

    def to_json(self) -> str:
        return json.dumps(asdict(self))


@dataclass
class Step:
    """Either the next `request` to the model, or the end: an `answer`, or the `reason` why there is none."""

    traits: Traits
    memory: Memory
    request: str | None = None
    answer: Answer | None = None
    reason: Reason | None = None
    detail: str | None = None  # what the server said
    basis: Basis | None = None  # an end without one is a failure, which may be tried again
    reused_from: int | None = None
    claims: list[Claim] = field(default_factory=list)
    cited: list[tuple[TaskSpec, Copy]] = field(default_factory=list)


def move_of(sources: Sources, turn: Task) -> Move | None:
    """None when the call to the model failed for good."""
    choice = texts.body(sources.work.tx, turn.text_id)
    return read_move(choice) if choice else None


def steps_left(cell: Cell, memory: Memory, rules: AnswerRules) -> int:
    return rules.max_steps - (cell.steps - memory.free_turns)


class Stepper:
    def __init__(self, database: Database, sources: Sources, model: Model, traits: Traits) -> None:
        self._sources, self._cell, self._model, self._rules = sources, sources.cell, model, model.rules
        self._evidence = Evidence(database, sources, model.rules.page_chars)
        self._asking = Asking(model.rules, sources.wanted, sources.searches_the_web, self._evidence.condense)
        self._memory = Memory.of(sources.cell)
        self._step = Step(traits, self._memory)

    def next_step(self) -> Step:
        turn_id = self._cell.turn_id
        if turn_id is None:
            return self._first()
        turn = self._sources.work.store.get([turn_id])[turn_id]
        messages, sent = read_request(turn.request or "")
        move = move_of(self._sources, turn)
        if move is None:
            return self._after_failure(turn, messages, sent)
        return self._after_reply(move, messages, sent)

    @property
    def _steps_left(self) -> int:
        return steps_left(self._cell, self._memory, self._rules)

    def _first(self) -> Step:
        self._memory.free_turns = self._cell.steps
        if self._sources.search and self._sources.search.reason is Gap.RETRIES_EXHAUSTED:
            # The model's own searches would fare no better, and the query's results may yet come.
            return self._fail(Reason.SEARCH_FAILED)
        earlier = Earlier.find(self._sources, self._model)
        if earlier and (kept := earlier.kept()):
            judged, basis = kept
            self._record(judged)
            paid_by = earlier.cell.reused_from or earlier.cell.run_id
            return replace(
                self._end(judged), basis=basis, reused_from=None if paid_by == self._cell.run_id else paid_by
            )
        return self._open(in_json=False)

    def _after_failure(self, turn: Task, messages: list[Message], sent: Sent) -> Step:
        """Ask again, if the refusal tells us how. That spends no step."""
        step, memory = self._step, self._memory
        lesson = from_refusal(turn.detail or "", sent) if turn.reason is Gap.INVALID else Traits()
        if lesson != Traits() and memory.refusals < _MOST_REFUSALS:
            step.traits |= lesson
            memory.free_turns += 1
            memory.refusals += 1
            if self._ask_again(messages, sent).request != turn.request:
                return step
        return self._fail(
            Reason.CALL_FAILED if turn.reason is Gap.RETRIES_EXHAUSTED else Reason.CALL_REFUSED, turn.detail
        )

    def _after_reply(self, move: Move, messages: list[Message], sent: Sent) -> Step:
        step, in_json = self._step, sent.json_format is not None
        is_understood = bool(move.actions) and (step.traits.needs_json or not in_json)
        step.traits |= Traits(is_understood=is_understood, calls_tools=move.calls_tools)
        submitted = {key: judge(self._sources, it) for key, it in move.actions.items() if isinstance(it, SubmitAnswer)}
        for judged in submitted.values():
            self._record(judged)
        # A true answer does not carry a false one that came with it.
        last = max(reversed(submitted.values()), key=lambda it: (bool(it.faults), bool(it.answer)), default=None)
        if last and last.answer:
            return self._end(last)
        if overflow := from_overflow(move, sent):
            step.traits |= overflow
            if self._steps_left > 0:
                return self._ask_again(messages, sent)
            return self._fail(Reason.NO_ROOM)
        if last and not (last.faults and self._steps_left > 0):
            return self._end(last)
        if move.is_prose and not in_json and self._gives_up_on_tools(move) and self._steps_left > 0:
            return self._open(in_json=True)
        if self._steps_left <= 0:
            return self._out_of_steps(move)
        return self._ask([*messages, move.message, *self._replies(move, submitted, messages, in_json)], in_json=in_json)

    def _gives_up_on_tools(self, prose: Move) -> bool:
        """A model that is known to call tools is reminded once."""
        step, memory = self._step, self._memory
        if prose.is_cut_short and step.traits.calls_tools:
            return False
        step.traits |= Traits(silent_in=(self._cell.query_id,))
        gives_up = memory.wrote_prose or not step.traits.calls_tools or self._steps_left == 1
        memory.wrote_prose = True
        return gives_up

    def _replies(
        self, move: Move, submitted: dict[str, Judgement], messages: list[Message], in_json: bool
    ) -> list[Message]:
        if not move.actions:
            reminder = prompt.CUT_SHORT if move.is_cut_short else prompt.USE_JSON if in_json else prompt.USE_A_TOOL
            return [{"role": "user", "content": reminder}]
        replies, shown = [], pages_shown(messages)
        for key, action in move.actions.items():
            if key in submitted:
                faults = submitted[key].faults
                said = "\n".join([prompt.REJECTED, *faults]) if faults else "Submit the answer once, whole."
            else:
                said = self._evidence.reply_to(action, shown)
            if isinstance(action, FetchPage):
                with suppress(Denied):
                    self._memory.opened.append(self._sources.page_spec(action.url).target)
            role = {"role": "tool", "tool_call_id": key} if move.calls_tools else {"role": "user"}
            replies.append(role | {"content": said})
        return replies

    def _open(self, *, in_json: bool) -> Step:
        sources, in_json = self._sources, in_json or self._step.traits.needs_json
        evidence = self._evidence.pages_alone() if in_json else self._evidence.at_first()
        if in_json and not evidence:
            return self._end(Judgement(why_not=Reason.NO_PAGE))
        system = prompt.system(self._rules.instructions, in_json=in_json, searches_the_web=sources.searches_the_web)
        opening = prompt.opening(sources.question, sources.wanted, evidence, in_json=in_json)
        return self._ask([{"role": "system", "content": system}, {"role": "user", "content": opening}], in_json=in_json)

    def _ask_again(self, messages: list[Message], sent: Sent) -> Step:
        in_json = sent.json_format is not None
        is_opening = not any(message["role"] == "assistant" for message in messages)
        if is_opening or (self._step.traits.needs_json and not in_json):
            return self._open(in_json=in_json)
        return self._ask(messages, in_json=in_json)

    def _ask(self, messages: list[Message], *, in_json: bool) -> Step:
        # In words, since a forced tool_choice is refused while the model thinks.
        if self._steps_left == 1 and not in_json and not messages[-1]["content"].endswith(prompt.LAST_STEP):
            messages = [*messages, {"role": "user", "content": prompt.LAST_STEP}]
        self._step.request = self._asking.request(messages, self._step.traits, in_json=in_json)
        return self._step

    def _record(self, judged: Judgement) -> None:
        self._step.claims += judged.claims
        self._step.cited += judged.cited

    def _out_of_steps(self, last: Move) -> Step:
        if last.is_cut_short:
            return self._fail(Reason.CUT_SHORT)
        if not last.actions:
            return self._fail(Reason.NO_ANSWER)
        return self._end(Judgement(why_not=Reason.OUT_OF_STEPS))

    def _end(self, judged: Judgement) -> Step:
        step = self._step
        step.answer, step.reason = judged.answer, None if judged.answer else judged.why_not
        opened = [*self._memory.opened, *(spec.target for spec, _ in step.cited)]
        step.basis = Basis.of(self._sources, self._model, opened)
        return step

    def _fail(self, reason: Reason, detail: str | None = None) -> Step:
        self._step.request, self._step.reason, self._step.detail = None, reason, detail
        return self._step
