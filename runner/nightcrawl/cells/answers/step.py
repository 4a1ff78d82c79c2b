"""Works out a question's next step. It only reads, so the slow parts run outside the write lock.

A question has a first conversation, one for each part of its pages that is still unread, and a second reading.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from nightcrawl.cells.answers.judge import Judgement, judge, value_of
from nightcrawl.cells.answers.memory import Memory
from nightcrawl.cells.answers.outcome import Outcome
from nightcrawl.cells.answers.reading import Reading
from nightcrawl.cells.answers.shown import Evidence
from nightcrawl.cells.answers.sources import Denied, Sources
from nightcrawl.cells.answers.unchanged import Basis, Earlier
from nightcrawl.cells.model import prompt
from nightcrawl.cells.model.identity import Model
from nightcrawl.cells.model.moves import Message, Move, read_move
from nightcrawl.cells.model.request import Asking, Purpose, pages_shown, read_request
from nightcrawl.cells.model.server import Sent, Traits, from_context, from_overflow, from_refusal, from_size
from nightcrawl.cells.model.tools import FetchPage, SubmitAnswer
from nightcrawl.job import ValueKind
from nightcrawl.providers.chat import CONTENT_REFUSED
from nightcrawl_db.content import claims, texts
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.claims import Claim
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Gap, Reason
from nightcrawl_db.queue.tasks import Copy, Task, TaskSpec

_MOST_REFUSALS = 10


@dataclass
class Step:
    """The `cell` as it is to be stored and, unless it has settled, the next `request` to the model."""

    cell: Cell
    traits: Traits
    memory: Memory
    request: str | None = None
    shared: int | None = None  # a hash of the pages in the request, if other questions will send the same
    claims: list[Claim] = field(default_factory=list)
    cited: list[tuple[TaskSpec, Copy]] = field(default_factory=list)


def move_of(sources: Sources, turn: Task) -> Move | None:
    """None when the call to the model failed for good."""
    choice = texts.body(sources.work.tx, turn.text_id)
    return read_move(choice) if choice else None


class Stepper:
    def __init__(self, database: Database, sources: Sources, model: Model, traits: Traits) -> None:
        self._sources, self._model, self._rules = sources, model, model.rules
        self._evidence, self._reading = (
            Evidence(database, sources, model.rules.page_chars),
            Reading(sources, model.rules),
        )
        self._outcome, self._memory = Outcome(sources, self._reading, model.rules), Memory.of(sources.cell)
        self._step = Step(sources.cell, traits, self._memory)
        self._in_json = False

    def next_step(self) -> Step:
        turn_id = self._step.cell.turn_id
        if turn_id is None:
            return self._first()
        turn = self._sources.work.store.get([turn_id])[turn_id]
        messages, sent = read_request(turn.request or "")
        move, self._in_json = move_of(self._sources, turn), sent.json_format is not None
        if move is None:
            return self._after_failure(turn, messages, sent)
        is_understood = bool(move.actions) and (self._step.traits.needs_json or not self._in_json)
        self._step.traits |= Traits(is_understood=is_understood, has_replied=True, calls_tools=move.calls_tools)
        if self._purpose is Purpose.SECOND:
            return self._after_second_reading(move)
        return self._after_reply(move, messages, sent)

    @property
    def _purpose(self) -> Purpose:
        return self._memory.purpose(self._step.cell)

    @property
    def _steps_left(self) -> int:
        return self._memory.steps_left(self._step.cell, self._rules)

    # What follows a turn.

    def _first(self) -> Step:
        self._memory.free_turns = self._step.cell.steps
        if self._sources.search and self._sources.search.reason is Gap.RETRIES_EXHAUSTED:
            # The model's own searches would fare no better, and the query's results may yet come.
            return self._fail(Reason.SEARCH_FAILED)
        earlier = Earlier.find(self._sources, self._model, self._reading)
        if earlier and (kept := earlier.kept()):
            self._record(kept[0])
            return self._settle(self._outcome.ended(*kept, earlier.cell))
        return self._open_first()

    def _after_failure(self, turn: Task, messages: list[Message], sent: Sent) -> Step:
        """Ask again, if the refusal tells us how. That spends no step."""
        step, memory, said = self._step, self._memory, turn.detail or ""
        if turn.reason is Gap.INVALID and CONTENT_REFUSED not in said:
            lesson = from_refusal(said, sent)
            guess = Traits() if lesson != Traits() else from_size(sent)
            if lesson | guess != Traits() and memory.refusals < _MOST_REFUSALS:
                step.traits |= lesson
                memory.free_turns += 1
                memory.refusals += 1
                if self._ask_again(messages, guess).request not in (None, turn.request):
                    return step
            step.traits |= Traits(refused_in=(step.cell.query_id,))
        return self._fail(Reason.CALL_FAILED if turn.reason is Gap.RETRIES_EXHAUSTED else Reason.CALL_REFUSED, said)

    def _after_reply(self, move: Move, messages: list[Message], sent: Sent) -> Step:
        submitted = {key: judge(self._sources, it) for key, it in move.actions.items() if isinstance(it, SubmitAnswer)}
        for judged in submitted.values():
            self._record(judged)
            self._memory.rejected = judged.why_not if judged.faults else self._memory.rejected
        # A true answer does not carry a false one that came with it.
        last = max(reversed(submitted.values()), key=lambda it: (bool(it.faults), bool(it.answer)), default=None)
        is_answered = last and last.answer and self._sources.wanted.kind is not ValueKind.LIST
        if not is_answered and (overflow := from_overflow(move, sent)):
            return self._ask_again(messages, overflow) if self._steps_left > 0 else self._fail(Reason.NO_ROOM)
        if last and not (last.faults and self._steps_left > 0):
            return self._read_on(last, messages)
        if move.is_prose and not self._in_json and self._gives_up_on_tools(move) and self._steps_left > 0:
            self._in_json = True
            return self._open()
        if self._steps_left > 0:
            return self._ask([*messages, move.message, *self._replies(move, submitted, messages)])
        if move.is_cut_short or not move.actions:
            return self._fail(Reason.CUT_SHORT if move.is_cut_short else Reason.NO_ANSWER)
        return self._read_on(Judgement(why_not=Reason.OUT_OF_STEPS), [])

    def _after_second_reading(self, move: Move) -> Step:
        step, wanted = self._step, self._sources.wanted
        submitted = [action for action in move.actions.values() if isinstance(action, SubmitAnswer)]
        if move.is_prose and not (self._in_json or step.traits.calls_tools):
            self._in_json = True
            step.traits |= Traits(silent_in=(step.cell.query_id,))
            return self._open()
        values = {value_of(each, wanted) for each in submitted}
        if len(values) != 1 or (values == {None} and submitted[0].value not in (None, "", [])):
            return self._fail(Reason.NO_ANSWER)
        return self._settle(self._outcome.read_again(step.cell, values.pop()))

    def _gives_up_on_tools(self, prose: Move) -> bool:
        """A model that is known to call tools is reminded once."""
        step, memory = self._step, self._memory
        if prose.is_cut_short and step.traits.calls_tools:
            return False
        step.traits |= Traits(silent_in=(step.cell.query_id,))
        gives_up = memory.wrote_prose or not step.traits.calls_tools or self._steps_left == 1
        memory.wrote_prose = True
        return gives_up

    def _replies(self, move: Move, submitted: dict[str, Judgement], messages: list[Message]) -> list[Message]:
        if not move.actions:
            reminder = (
                prompt.CUT_SHORT if move.is_cut_short else prompt.USE_JSON if self._in_json else prompt.USE_A_TOOL
            )
            return [{"role": "user", "content": reminder}]
        replies, shown = [], pages_shown(messages)
        for key, action in move.actions.items():
            if key in submitted:
                faults = submitted[key].faults
                said = "\n".join([prompt.REJECTED, *faults]) if faults else "Submit the answer once, whole."
            elif self._purpose is Purpose.PART:
                said = "Not run. Answer from the pages above."
            else:
                said = self._evidence.reply_to(action, shown)
                if isinstance(action, FetchPage):
                    with suppress(Denied):
                        self._memory.opened.append(self._sources.page_spec(action.url).target)
            role = {"role": "tool", "tool_call_id": key} if move.calls_tools else {"role": "user"}
            replies.append(role | {"content": said})
        return replies

    def _read_on(self, judged: Judgement, messages: list[Message]) -> Step:
        """A conversation has ended. Unless it gave a single value, the next part of the pages follows."""
        memory, reading, sources = self._memory, self._reading, self._sources
        if not judged.answer or sources.wanted.kind is ValueKind.LIST:
            given = memory.giving or reading.whole_in(messages)
            memory.given |= given
            memory.has_skipped |= bool(given) and not judged.answer and judged.why_not is not Reason.NOTHING_FOUND
            memory.add_to_list(judged)
            if reading.has_more(memory.given):
                return self._open_part()
        if memory.items:
            self._record(judged := judge(sources, memory.whole_list(), is_stored=True))
        elif memory.rejected:
            judged.why_not = Reason(memory.rejected)  # the model saw something, so the pages may not be silent
        opened = [*memory.opened, *(spec.target for spec, _ in self._step.cited)]
        basis = Basis.of(
            sources, self._model, opened, reading.open_ended(judged.answer.value if judged.answer else None)
        )
        is_whole = bool(memory.given) and not memory.has_skipped and reading.is_whole(memory.given)
        return self._settle(self._outcome.ended(judged, replace(basis, is_whole=is_whole)))

    def _record(self, judged: Judgement) -> None:
        self._step.claims += judged.claims
        self._step.cited += judged.cited

    def _settle(self, cell: Cell) -> Step:
        self._step.cell, self._step.request = cell, None
        return self._open() if cell.stage else self._step

    def _fail(self, reason: Reason, detail: str | None = None) -> Step:
        if self._purpose is Purpose.SECOND:
            return self._settle(self._outcome.read_once(self._step.cell, detail or None))
        return self._settle(self._outcome.failed(reason, detail or None, has_cited=bool(self._step.cited)))

    # The next request.

    def _open(self) -> Step:
        if self._purpose is Purpose.SECOND:
            made = [claim for claim in self._step.claims if not claim.rejection]
            made = made or claims.of_answer(self._sources.work.tx, self._step.cell.query_id)
            return self._begin(self._evidence.quotes(made))
        return self._open_part() if self._purpose is Purpose.PART else self._open_first()

    def _open_first(self) -> Step:
        asking, whole = self._asking(Purpose.FIRST), self._reading.at_once()
        evidence = self._evidence.at_first(whole, with_leads=not asking.in_json)
        if whole and asking.fits(evidence):
            return self._begin(evidence, may_be_shared=True)
        evidence = self._evidence.at_first({}, with_leads=not asking.in_json) if whole else evidence
        if asking.in_json and not evidence:
            return self._read_on(Judgement(why_not=Reason.NO_PAGE), [])
        return self._begin(evidence)

    def _open_part(self) -> Step:
        if (part := self._reading.next_part(self._memory.given, self._asking(Purpose.PART).fits)) is None:
            return self._fail(Reason.NO_ROOM)
        evidence, self._memory.giving = part
        self._memory.free_turns = self._step.cell.steps
        return self._begin(evidence, may_be_shared=True)

    def _begin(self, evidence: list[str], *, may_be_shared: bool = False) -> Step:
        if may_be_shared and self._reading.readers > 2 and sum(map(len, evidence)) > self._rules.page_chars:
            self._step.shared = hash(tuple(evidence))
        return self._ask(self._asking(self._purpose).opening(evidence))

    def _ask_again(self, messages: list[Message], guess: Traits) -> Step:
        self._memory.limits = (Traits.from_json(self._memory.limits) | guess).to_json()
        is_opening = not any(message["role"] == "assistant" for message in messages)
        if is_opening or (self._step.traits.needs_json and not self._in_json):
            return self._open()
        return self._ask(messages)

    def _ask(self, messages: list[Message]) -> Step:
        asking = self._asking(self._purpose)
        if self._purpose is Purpose.PART and not (asking.holds(messages) or self._step.claims):
            # The part would be cut to make room for the turns since, though the model has not answered from it yet.
            self._memory.has_skipped = True
        self._step.request = asking.request(messages, is_last=self._steps_left == 1)
        return self._step

    def _asking(self, purpose: Purpose) -> Asking:
        sources, traits = self._sources, self._step.traits | Traits.from_json(self._memory.limits)
        if self._model.context:
            traits |= from_context(self._model.context, self._rules.max_tokens)
        question = (sources.question, sources.wanted, sources.searches_the_web)
        return Asking(
            self._rules, *question, self._evidence.condense, traits, purpose, self._in_json or traits.needs_json
        )
