"""A cell's second stage: the conversation with the model.

A conversation is its stored turns, and always waits on one task or on none. Moving it on makes no call: it queues
tasks for the scheduler.
"""

import logging
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from nightcrawl.catalog import DEEPSEEK, MODEL_PRICES
from nightcrawl.cells.answers.sources import TIER, Denied, Sources
from nightcrawl.cells.answers.step import Memory, Step, Stepper, move_of, steps_left
from nightcrawl.cells.answers.unchanged import Earlier, subject_of
from nightcrawl.cells.model.identity import Model
from nightcrawl.cells.model.request import pages_shown, read_request
from nightcrawl.cells.model.server import Traits
from nightcrawl.cells.row_pages import Sheet
from nightcrawl.job import AnswerRules
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.content import cells, claims, model_servers
from nightcrawl_db.content.cells import Cell
from nightcrawl_db.content.model_servers import Server
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import CellStatus
from nightcrawl_db.queue.tasks import Task, turn_key

_AT_A_TIME = 16
# A token is at least a byte, so the request's size bounds its tokens, but for the server's own framing.
_FRAMING_TOKENS = 500

_log = logging.getLogger("nightcrawl.cells")


def converse(database: Database, sheet: Sheet, model: Model, *, begin_more: bool) -> None:
    def load(tx: Transaction, listed: Collection[Cell]) -> tuple[RunWork, list[Sources]]:
        work = RunWork(tx, runs.get(tx, sheet.run.id))
        return work, Sources.load(work, sheet, cells.current(tx, listed))

    with database.writing() as tx:
        due = cells.due_for_model(tx, sheet.run.id, _AT_A_TIME, begin_more=begin_more)
        ready = _arrange(*load(tx, cells.by_id(tx, due).values()), model)
    if not ready:
        return
    steps: dict[int, tuple[Step, Cell]] = {}
    with database.reading() as tx:
        work, loaded = load(tx, ready)
        traits = _traits(work, model.rules, model_servers.get(tx, sheet.run.id))
        for sources in loaded:
            step = Stepper(database, sources, model, traits).next_step()
            steps[sources.query.id] = step, sources.cell if step.request else _ended(sources, step, model.rules)
            traits = step.traits
    with database.writing() as tx:
        _take_all(*load(tx, [cell for _, cell in steps.values()]), steps, model.rules)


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
        earlier = Earlier.find(sources, model)
        return [sources.run_fetch(spec) for spec in earlier.pages_to_read()] if earlier else []
    needs = list(sources.work.store.get([cell.turn_id]).values())
    move = move_of(sources, needs[0])
    # After the last step nobody would read what a tool brought.
    if move and steps_left(cell, Memory.of(cell), model.rules) > 0:
        shown = pages_shown(read_request(needs[0].request or "")[0])
        for action in move.actions.values():
            with suppress(Denied):  # the model is told why in the tool's reply
                needs += filter(None, [sources.run(action, shown)])
    return needs


def _ended(sources: Sources, step: Step, rules: AnswerRules) -> Cell:
    read = sources.read()
    cell = sources.cell if sources.cell.passages else sources.with_passages(read)[0]
    cell = replace(cell, stage=None, reason=step.reason, detail=step.detail, reused_from=step.reused_from)
    basis = step.basis.to_json() if step.basis else None
    cell = replace(cell, basis=basis, subject=subject_of(sources, rules) if basis else None)
    if answer := step.answer:
        status = CellStatus.INFERRED if answer.is_inferred else CellStatus.CITED
        return replace(cell, status=status, answer=answer.text, value=answer.value, quote=answer.quote, url=answer.url)
    return replace(cell, status=sources.without_value(is_read=bool(read or step.cited)))


def _take_all(work: RunWork, loaded: list[Sources], steps: Mapping[int, tuple[Step, Cell]], rules: AnswerRules) -> None:
    before = model_servers.get(work.tx, work.run.id)
    known = traits = _traits(work, rules, before)
    trying, moved = before.trying_query_id, []
    for sources in loaded:
        step, cell = steps[sources.query.id]
        traits |= step.traits
        if traits.is_understood or (trying == cell.query_id and step.request is None):
            trying = None
        if step.request and cell.turn_id is None:
            if trying:
                continue  # it stays due, and is asked in the way that the trial finds
            if traits.needs_trial:
                trying, traits = cell.query_id, replace(traits, trials=traits.trials + 1)
        claims.add(work.tx, cell.query_id, cell.steps, step.claims)
        for spec, copy in step.cited:
            sources.run_fetch(spec, copy)
        cell = _ask(sources, step.request, rules) if step.request else cell
        moved.append(replace(cell, state=None if step.basis else step.memory.to_json()))
    if (traits, trying) != (known, before.trying_query_id):
        model_servers.save(work.tx, work.run.id, Server(traits.to_json(), trying))
        for lesson in traits.lessons() - known.lessons():
            _log.info(lesson)
    work.close()
    cells.save(work.tx, moved)


def _ask(sources: Sources, request: str, rules: AnswerRules) -> Cell:
    work, query, cell = sources.work, sources.query, sources.cell
    if cell.turn_id:
        work.store.forget_request(work.store.get([cell.turn_id])[cell.turn_id])
    steps = cell.steps + 1
    tokens = len(request.encode()) + _FRAMING_TOKENS
    # Prices are settings, so cached input may be the dearer.
    worst = max(work.config.prices.per_turn(tokens, cached, rules.max_tokens) for cached in (0, tokens))
    (turn,) = work.store.add([work.config.turn_spec(turn_key(query.id, steps), sources.question, request, worst)])
    work.store.want(turn, TIER, query.turn)
    work.store.save()
    return replace(cell, steps=steps, turn_id=turn.id, waiting_on=turn.id)
