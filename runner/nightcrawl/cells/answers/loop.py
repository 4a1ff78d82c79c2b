"""Moves conversations on.

A conversation is its stored turns, and always waits on one task or on none. Moving it on makes no call: it queues
tasks for the scheduler. So a crash here costs nothing, and any process may take any step.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from nightcrawl.catalog import DEEPSEEK, MODEL_PRICES
from nightcrawl.cells.model.request import pages_shown, read_request
from nightcrawl.cells.model.server import Traits
from nightcrawl.cells.answers.sources import TIER, Denied, Sources
from nightcrawl.cells.answers.step import Progress, Step, Stepper, move_of, steps_left
from nightcrawl.cells.answers.unchanged import Earlier, subject_of
from nightcrawl.job import AnswerRules
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.content import conversations, findings
from nightcrawl_db.content.conversations import Conversation, Server
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Verdict
from nightcrawl_db.queue.tasks import Task

_AT_A_TIME = 16
# A token is at least a byte, so the request's size bounds its tokens, but for the server's own framing.
_FRAMING_TOKENS = 500

_log = logging.getLogger("nightcrawl.cells")


def converse(database: Database, run_id: int, rules: AnswerRules, begin_more: bool) -> None:
    with database.writing() as tx:
        ready = _arrange(tx, run_id, rules, begin_more)
    if not ready:
        return
    steps: dict[Conversation, Step] = {}
    with database.reading() as tx:
        work = RunWork(tx, runs.get(tx, run_id))
        traits = _traits(work, rules, conversations.server(tx, run_id))
        for conversation, sources in _with_sources(work, ready):
            steps[conversation] = Stepper(database, sources, conversation, rules, traits).next_step()
            traits = steps[conversation].traits
    with database.writing() as tx:
        _take_all(RunWork(tx, runs.get(tx, run_id)), steps, rules)


def _traits(work: RunWork, rules: AnswerRules, server: Server) -> Traits:
    is_known = work.config.prices.chat_provider == DEEPSEEK and rules.model in MODEL_PRICES
    return Traits.from_json(server.traits) | Traits(is_understood=is_known, calls_tools=is_known)


def _with_sources(work: RunWork, listed: Sequence[Conversation]) -> Iterator[tuple[Conversation, Sources]]:
    """Those that no other process has moved on meanwhile."""
    for conversation in listed:
        if conversations.is_current(work.tx, conversation):
            (query,) = findings.queries_by_id(work.tx, [conversation.query_id])
            yield conversation, Sources(work, query)


def _arrange(tx: Transaction, run_id: int, rules: AnswerRules, begin_more: bool) -> list[Conversation]:
    """Queue what each due conversation needs. Gives those that have it all."""
    work, ready = RunWork(tx, runs.get(tx, run_id)), []
    for conversation, sources in _with_sources(work, conversations.due(tx, run_id, _AT_A_TIME, begin_more=begin_more)):
        if awaited := [task for task in _needs(sources, conversation, rules) if task.is_open]:
            conversations.save(tx, replace(conversation, waiting_on=awaited[-1].id))
        else:
            ready.append(conversation)
    work.close()
    return ready


def _needs(sources: Sources, conversation: Conversation, rules: AnswerRules) -> list[Task]:
    if conversation.turn_id is None:
        needs = [sources.search, *sources.chosen()]
        if not any(task.is_open for task in needs) and (earlier := Earlier.find(sources, rules)):
            needs += [sources.run_fetch(spec) for spec in earlier.pages_to_read()]
        return needs
    needs = list(sources.work.store.get([conversation.turn_id]).values())
    move = move_of(sources, needs[0])
    # After the last step nobody would read what a tool brought.
    if move and steps_left(conversation, Progress.of(conversation), rules) > 0:
        shown = pages_shown(read_request(needs[0].request or "")[0])
        for action in move.actions.values():
            with suppress(Denied):  # the model is told why in the tool's reply
                needs += filter(None, [sources.run(action, shown)])
    return needs


def _take_all(work: RunWork, steps: dict[Conversation, Step], rules: AnswerRules) -> None:
    before = conversations.server(work.tx, work.run.id)
    known = traits = _traits(work, rules, before)
    trying = before.trying_query_id
    for conversation, sources in _with_sources(work, list(steps)):
        step = steps[conversation]
        traits |= step.traits
        if traits.is_understood or (trying == conversation.query_id and step.request is None):
            trying = None
        if step.request and conversation.turn_id is None:
            if trying:
                continue  # it stays due, and is asked in the way that the trial finds
            if traits.needs_trial:
                trying, traits = conversation.query_id, replace(traits, trials=traits.trials + 1)
        conversations.add_claims(work.tx, conversation, step.claims)
        for spec, copy in step.cited:
            sources.run_fetch(spec, copy)
        moved = (
            _ask(sources, conversation, step.request, rules)
            if step.request
            else _end(sources, conversation, step, rules)
        )
        conversations.save(work.tx, replace(moved, state=None if step.basis else step.progress.to_json()))
    if (traits, trying) != (known, before.trying_query_id):
        conversations.save_server(work.tx, work.run.id, Server(traits.to_json(), trying))
        for lesson in traits.lessons() - known.lessons():
            _log.info(lesson)
    work.close()


def _ask(sources: Sources, conversation: Conversation, request: str, rules: AnswerRules) -> Conversation:
    work, query = sources.work, sources.query
    if conversation.turn_id:
        work.store.forget_request(work.store.get([conversation.turn_id])[conversation.turn_id])
    steps = conversation.steps + 1
    tokens = len(request.encode()) + _FRAMING_TOKENS
    # Prices are settings, so cached input may be the dearer.
    worst = max(work.config.prices.per_turn(tokens, cached, rules.max_tokens) for cached in (0, tokens))
    (turn,) = work.store.add(
        [work.config.turn_spec(conversations.turn_key(query.id, steps), sources.question, request, worst)]
    )
    work.store.want(turn, TIER, query.turn)
    work.store.save()
    return replace(conversation, steps=steps, turn_id=turn.id, waiting_on=turn.id)


def _end(sources: Sources, conversation: Conversation, step: Step, rules: AnswerRules) -> Conversation:
    ended = replace(conversation, verdict=Verdict.UNCONFIRMED, detail=step.detail, reused_from=step.reused_from)
    if step.basis:
        ended = replace(ended, subject=subject_of(sources, rules), basis=step.basis.to_json())
    if answer := step.answer:
        status = "inferred" if answer.is_inferred else "cited"
        ended = replace(ended, verdict=Verdict.CITED, answer=answer.text, status=status)
        ended = replace(ended, value=answer.value, quote=answer.quote, url=answer.url)
    return ended
