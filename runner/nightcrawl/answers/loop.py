"""Moves conversations on.

A conversation is its stored turns, and always waits on one task or on none. Moving it on makes no call: it queues
tasks for the scheduler. So a crash here costs nothing, and any process may take any step.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from nightcrawl.answers.sources import TIER, Denied, Sources
from nightcrawl.answers.step import Step, Stepper, move_of
from nightcrawl.answers.tools import FetchPage, WebSearch
from nightcrawl.job import AnswerRules
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.content import conversations, findings
from nightcrawl_db.content.conversations import Conversation
from nightcrawl_db.engine.database import Database
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import Verdict
from nightcrawl_db.queue.tasks import Task

_AT_A_TIME = 16
# A token is at least a byte, so the request's size bounds its tokens, but for the server's own framing.
_FRAMING_TOKENS = 500


def converse(database: Database, run_id: int, rules: AnswerRules, begin_more: bool) -> None:
    with database.writing() as tx:
        ready = _arrange(tx, run_id, rules, begin_more)
    if not ready:
        return
    with database.reading() as tx:
        work = RunWork(tx, runs.get(tx, run_id))
        steps = [
            (conversation, Stepper(database, sources, conversation, rules).next_step())
            for conversation, sources in _with_sources(work, ready)
        ]
    with database.writing() as tx:
        work, taken = RunWork(tx, runs.get(tx, run_id)), dict(steps)
        for conversation, sources in _with_sources(work, list(taken)):
            _take(sources, conversation, taken[conversation], rules)
        work.close()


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
        return [sources.search, *(sources.pages[result.page_id] for result in sources.results if result.chosen)]
    needs = list(sources.work.store.get([conversation.turn_id]).values())
    move = move_of(sources, needs[0])
    # After the last step nobody would read what a tool brought.
    if move and conversation.steps < rules.max_steps:
        for action in move.actions.values():
            with suppress(Denied):  # the model is told why in the tool's reply
                if isinstance(action, WebSearch):
                    needs.append(sources.run_search(sources.search_spec(action)))
                elif isinstance(action, FetchPage):
                    needs.append(sources.run_fetch(sources.page_spec(action.url)))
    return needs


def _take(sources: Sources, conversation: Conversation, step: Step, rules: AnswerRules) -> None:
    work, query = sources.work, sources.query
    conversations.add_claims(work.tx, conversation, step.claims)
    for spec, copy in step.cited:
        sources.run_fetch(spec, copy)
    if step.request is None:
        verdict = Verdict.CITED if step.answer else Verdict.UNCONFIRMED
        conversations.save(work.tx, replace(conversation, verdict=verdict, answer=step.answer, detail=step.detail))
        return
    if conversation.turn_id:
        work.store.forget_request(work.store.get([conversation.turn_id])[conversation.turn_id])
    steps = conversation.steps + 1
    tokens = len(step.request.encode()) + _FRAMING_TOKENS
    # Prices are settings, so cached input may be the dearer.
    worst = max(work.config.prices.per_turn(tokens, cached, rules.max_tokens) for cached in (0, tokens))
    key = conversations.turn_key(query.id, steps)
    (turn,) = work.store.add([work.turn_spec(key, query.question or "", step.request, worst)])
    work.store.want(turn, TIER, query.turn)
    work.store.save()
    conversations.save(work.tx, replace(conversation, steps=steps, turn_id=turn.id, waiting_on=turn.id))
