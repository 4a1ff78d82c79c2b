"""A cell's second stage: the conversation with the model.

A conversation is its stored turns, and always waits on one task or on none. Moving it on makes no call: it queues
tasks for the scheduler.
"""

import logging
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from nightcrawl.catalog import DEEPSEEK, MODEL_PRICES
from nightcrawl.cells.answers.memory import Memory
from nightcrawl.cells.answers.reading import Reading
from nightcrawl.cells.answers.sources import TIER, Denied, Sources
from nightcrawl.cells.answers.step import Step, Stepper, move_of
from nightcrawl.cells.answers.unchanged import Earlier
from nightcrawl.cells.model.identity import Model
from nightcrawl.cells.model.request import Purpose, pages_shown, read_request
from nightcrawl.cells.model.server import MOST_REFUSED, Traits
from nightcrawl.cells.row_pages import Sheet
from nightcrawl.job import AnswerRules
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.content import cells, claims, model_servers
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.model_servers import Server
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus, Gap, Reason, Stop
from nightcrawl_db.queue.tasks import Task, turn_key

_AT_A_TIME = 16
# A token is at least a byte, so the request's size bounds its tokens, but for the server's own framing.
_FRAMING_TOKENS = 500

# DeepSeek caches what two earlier requests had in common.
_FIRST_READERS = 2
_REFUSES = (
    f"The model's server refused {MOST_REFUSED} questions in a row, and has answered none: {{}}. "
    "Check answer.model, NIGHTCRAWL_CHAT_OPTIONS and NIGHTCRAWL_CHAT_CONTEXT."
)

_log = logging.getLogger("nightcrawl.cells")


FirstReaders = dict[int, list[int]]
"""The first turns that were made with the same pages, by `Step.shared`."""


def converse(database: Database, sheet: Sheet, model: Model, first: FirstReaders, *, begin_more: bool) -> None:
    def load(tx: Transaction, listed: Collection[Cell]) -> tuple[RunWork, list[Sources]]:
        work = RunWork(tx, runs.get(tx, sheet.run.id))
        return work, Sources.load(work, sheet, cells.current(tx, listed))

    with database.writing() as tx:
        due = cells.due_for_model(tx, sheet.run.id, _AT_A_TIME, begin_more=begin_more)
        ready = _arrange(*load(tx, cells.by_id(tx, due).values()), model)
    if not ready:
        return
    steps: dict[int, Step] = {}
    with database.reading() as tx:
        work, loaded = load(tx, ready)
        traits = _traits(work, model.rules, model_servers.get(tx, sheet.run.id))
        for sources in loaded:
            step = steps[sources.query.id] = Stepper(database, sources, model, traits).next_step()
            traits = step.traits
    with database.writing() as tx:
        _take_all(*load(tx, [step.cell for step in steps.values()]), steps, model.rules, first)


def _traits(work: RunWork, rules: AnswerRules, server: Server) -> Traits:
    is_known = work.config.prices.chat_provider == DEEPSEEK and rules.model in MODEL_PRICES
    return Traits.from_json(server.traits) | Traits(is_understood=is_known, calls_tools=is_known)


def _arrange(work: RunWork, loaded: list[Sources], model: Model) -> list[Cell]:
    """Queue what each conversation needs. Gives those that have it all."""
    needs = [(sources.cell, _needs(sources, model)) for sources in loaded]
    work.close()
    awaited = [(cell, [task.id for task in tasks if task.is_open]) for cell, tasks in needs]
    cells.save(work.tx, [replace(cell, waiting_on=ids[-1]) for cell, ids in awaited if ids])
    return [cell for cell, ids in awaited if not ids]


def _needs(sources: Sources, model: Model) -> list[Task]:
    cell = sources.cell
    if cell.turn_id is None:
        earlier = Earlier.find(sources, model, Reading(sources, model.rules))
        return [sources.run_fetch(spec) for spec in earlier.pages_to_read()] if earlier else []
    needs = list(sources.work.store.get([cell.turn_id]).values())
    move, memory = move_of(sources, needs[0]), Memory.of(cell)
    # After the last step nobody would read what a tool brought.
    if move and memory.purpose(cell) is Purpose.FIRST and memory.steps_left(cell, model.rules) > 0:
        shown = pages_shown(read_request(needs[0].request or "")[0])
        for action in move.actions.values():
            with suppress(Denied):  # the model is told why in the tool's reply
                needs += filter(None, [sources.run(action, shown)])
    return needs


def _take_all(
    work: RunWork, loaded: list[Sources], steps: Mapping[int, Step], rules: AnswerRules, first: FirstReaders
) -> None:
    before = model_servers.get(work.tx, work.run.id)
    known = traits = _traits(work, rules, before)
    trying, moved = before.trying_query_id, []
    for sources in loaded:
        step = steps[sources.query.id]
        traits |= step.traits
        if traits.is_understood or (trying == sources.query.id and step.request is None):
            trying = None
        if step.request and sources.cell.turn_id is None:
            if trying:
                continue  # it stays due, and is asked in the way that the trial finds
            if traits.needs_trial:
                trying, traits = sources.query.id, replace(traits, trials=traits.trials + 1)
        readers = first.setdefault(step.shared, []) if step.shared and traits.is_understood else []
        if len(readers) == _FIRST_READERS and (awaited := _open_among(work, readers)):
            moved.append(replace(sources.cell, waiting_on=awaited))  # until the server has the pages in its cache
            continue
        moved.append(cell := _take(sources, step, rules))
        if cell.turn_id and len(readers) < _FIRST_READERS:
            readers.append(cell.turn_id)
    if (traits, trying) != (known, before.trying_query_id):
        model_servers.save(work.tx, work.run.id, Server(traits.to_json(), trying))
        for lesson in traits.lessons() - known.lessons():
            _log.info(lesson)
    if traits.refuses_everything and not known.refuses_everything:
        said = next(cell.detail for cell in moved if cell.reason is Reason.CALL_REFUSED) or ""
        runs.change(
            work.tx,
            work.run.id,
            stop_requested=True,
            reason=Stop.MODEL_REFUSES,
            detail=_REFUSES.format(said.rstrip(".")),
        )
    work.close()
    cells.save(work.tx, moved)


def _open_among(work: RunWork, turn_ids: list[int]) -> int | None:
    return next(
        (turn.id for turn in work.store.get(turn_ids).values() if turn.is_open and turn.run_id == work.run.id), None
    )


def _take(sources: Sources, step: Step, rules: AnswerRules) -> Cell:
    work, query, cell = sources.work, sources.query, step.cell
    claims.add(work.tx, query.id, cell.steps, step.claims)
    for spec, copy in step.cited:
        sources.run_fetch(spec, copy)
    if step.memory.given or cell.status is CellStatus.NOT_STATED:
        work.results.covered.add(query.id)  # its pages were read for it, though they may share no word with it
    for turn in work.store.get([cell.turn_id] if cell.turn_id else []).values():
        if turn.reason is not Gap.RETRIES_EXHAUSTED:  # which `--retry-failed` sends again
            work.store.forget_request(turn)
    if step.request is None:
        return replace(
            cell, state=step.memory.to_json() if cell.reason in (Reason.CALL_FAILED, Reason.READ_ONCE) else None
        )
    steps, tokens = cell.steps + 1, len(step.request.encode()) + _FRAMING_TOKENS
    # Prices are settings, so cached input may be the dearer.
    worst = max(work.config.prices.per_turn(tokens, cached, rules.max_tokens) for cached in (0, tokens))
    (turn,) = work.store.add([work.config.turn_spec(turn_key(query.id, steps), sources.question, step.request, worst)])
    work.store.want(turn, TIER, query.turn)
    work.store.save()
    return replace(cell, steps=steps, turn_id=turn.id, waiting_on=turn.id, state=step.memory.to_json())
