"""Books each reply: its charge, and its task's next state."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from nightcrawl.catalog import READERS, reader_version, visits_sites
from nightcrawl.providers.replies import (
    Failure,
    FetchedPage,
    Hit,
    Hits,
    NotModified,
    Redirect,
    Reply,
    Robots,
    Sitemap,
    Validators,
)
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest, SiteRequest
from nightcrawl.scheduler import sites
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.faults import busy_servers, failures
from nightcrawl.scheduler.prepare import CheckedText, Outcome
from nightcrawl.scheduler.sites import MOST_REDIRECTS
from nightcrawl.scheduler.work.crawl_pages import SITEMAP, SITEMAP_INDEX
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.urls import origin_of
from nightcrawl_db import runs
from nightcrawl_db.content import texts
from nightcrawl_db.enums import Billing, Gap, Lane, Source
from nightcrawl_db.queue import robots
from nightcrawl_db.queue.ledger import Entry, Ledger, Receipt
from nightcrawl_db.queue.tasks import Copy, Task

_CUT_OFF = "Cut off before its reply came"
_NOT_THE_SITES_FAULT = (Failure.UNREACHABLE, Failure.THIS_MACHINE)


def withdraw(context: TickContext, call_ids: Collection[int]) -> None:
    """Undo the claim of calls that were never sent."""
    entries = context.ledger.unsettled(call_ids)
    tasks = context.work.store.get([entry.task_id for entry in entries.values()])
    for task in tasks.values():
        if task.call_id in entries:
            context.work.store.release(task)
    context.ledger.withdraw(entries.values())
    origins = {origin_of(tasks[entry.task_id].url) for entry in entries.values() if entry.target}
    robots.release(context.work.tx, origins, context.worker_id)


def store_replies(work: RunWork, ledger: Ledger, outcomes: Sequence[Outcome]) -> list[tuple[Outcome, Task]]:
    """Book the charges, and keep what was read. It needs no lock but its tasks'. Gives what `react` is to see."""
    store = work.store
    entries = ledger.unsettled([outcome.call.id for outcome in outcomes])
    tasks = store.get([entry.task_id for entry in entries.values()])
    booked = [(outcome, entry, tasks[entry.task_id]) for outcome in outcomes if (entry := entries.get(outcome.call.id))]
    ledger.settle([(entry, _receipt(work, outcome, entry)) for outcome, entry, _ in booked])

    # A late worker's charge is real, so book it; but only the current call may move the task.
    for outcome, entry, task in booked:
        if reply := outcome.reply:
            said = (entry.channel.name, entry.target or task.target, reply.status or "no reply", reply.billing)
            log.debug("%s %s: %s, %s, %.2f s", *said, outcome.seconds)
            if reply.billing is Billing.BILLED:
                store.charge(task)
    current = [(outcome, task) for outcome, entry, task in booked if task.call_id == entry.id]
    kept = [outcome.checked.text for outcome, _ in current if outcome.checked]
    text_ids = texts.store(work.tx, kept + [outcome.links for outcome, _ in current if outcome.links])
    replies = [(outcome, outcome.reply, task) for outcome, task in current if outcome.reply]
    copies = sites.copies_to_confirm(
        work, [task for _, reply, task in replies if isinstance(reply.content, NotModified)]
    )

    searches: list[tuple[Task, Sequence[Hit], Mapping[str, CheckedText]]] = []
    for outcome, reply, task in replies:
        task.reader_version = reader_version(task.provider)  # of a gap too, which another version may not leave
        task.is_private |= reply.is_private  # so is the page that a private redirect leads to
        match reply.content, outcome.call.payload:
            case Failure() | Robots() | Redirect(), _:
                pass
            case NotModified(validators), PageRequest() as asked:
                _confirm(work, task, reply, asked, copies.get(task.key), validators)
            case Hits(hits), _:
                store.spend_attempt(task, reply.status)
                if hits:
                    searches.append((task, hits, outcome.offered or {}))
                else:
                    store.give_up(task, Gap.NO_RESULTS, reply.message)
            case _:
                _read(work, task, outcome, reply, text_ids)
    work.hits.record(searches)
    work.follow_searches()
    return current


def react(context: TickContext, current: Sequence[tuple[Outcome, Task]], chance: random.Random) -> None:
    """What the replies mean for the throttles, and for the tasks that they did not end."""
    work, store = context.work, context.work.store
    context.throttles.load([task.domain for _, task in current if task.domain])
    if any(task.is_private for _, task in current) and not work.run.is_private:
        runs.change(work.tx, work.run.id, is_private=True)
    for outcome, task in current:
        reply, request = outcome.reply, outcome.call.payload
        if reply is None or (isinstance(request, SiteRequest) and reply.content in _NOT_THE_SITES_FAULT):
            if reply:  # other pages go first, since some may be reached in another way
                store.hold(task, work.rules.retry.backoff, None, reply.message)
            else:
                store.release(task)
            if isinstance(request, RobotsRequest):
                robots.release(work.tx, [request.origin], context.worker_id)
            continue
        if isinstance(request, SiteRequest):
            sites.note_reply(context, task, request, reply)
        if isinstance(reply.content, Failure):
            if busy_servers.put_off(context, task, reply, outcome.call.send_at):
                continue
            wait = failures.failed(context, task, reply, reply.content, chance.random())
            if isinstance(request, RobotsRequest):
                sites.keep_robots(context, task, request, reply, wait)
        else:
            failures.answered(context, task, is_accepted=True)
            if isinstance(request, RobotsRequest):
                sites.keep_robots(context, task, request, reply, 0)
                store.release(task)
            elif isinstance(reply.content, Redirect):
                _redirect(work, task, reply, reply.content.to.url, reply.content.to.domain)


def _receipt(work: RunWork, outcome: Outcome, entry: Entry) -> Receipt:
    reply, duration_ms = outcome.reply, round(outcome.seconds * 1000)
    if reply is None:
        billing = Billing.FREE if visits_sites(entry.channel.provider) else Billing.UNKNOWN
        return Receipt(billing, entry.reserved, duration_ms, error=_CUT_OFF)
    facts = (duration_ms, reply.status, reply.request_id, reply.message)
    if usage := reply.usage:
        tokens = (usage.input_tokens, usage.cached_input_tokens, usage.output_tokens)
        prices = work.config.prices
        least, most = prices.bounds(prices.per_turn(*tokens), entry.started_at, entry.started_at + outcome.seconds)
        return Receipt(Billing.BILLED, least, *facts, *tokens, unknown_cost=most - least)
    cost = entry.reserved if reply.cost is None else reply.cost
    return Receipt(reply.billing, 0 if reply.billing is Billing.FREE else cost, *facts)


def _read(work: RunWork, task: Task, outcome: Outcome, reply: Reply, text_ids: Mapping[bytes, int]) -> None:
    content, checked, is_site = reply.content, outcome.checked, visits_sites(task.provider)
    page = content if isinstance(content, FetchedPage) else FetchedPage("", "")
    source = Source.CHAT if task.lane is Lane.CHAT else READERS[task.provider].source
    copy = Copy(
        title=page.title,
        text_id=text_ids[checked.text.sha256] if checked else None,
        source=Source.BROWSER if page.is_rendered else source,
        fetched_at=work.tx.now,
        doubtful=bool(checked and checked.rejection),
        final_url=task.url if is_site else None,
        content_type=page.content_type,
        etag=page.etag,
        last_modified=page.last_modified,
        links_id=text_ids[outcome.links.sha256] if outcome.links else None,
        body_sha256=page.body_sha256,
        reader_version=task.reader_version,
        is_private=task.is_private,
    )
    work.store.spend_attempt(task, reply.status)
    if isinstance(content, Sitemap):
        work.store.receive_sitemap(task, replace(copy, content_type=SITEMAP_INDEX if content.is_index else SITEMAP))
    elif checked is None and is_site:
        rejection = page.rejection or Rejection(Reason.EMPTY_PAGE, "The page has no text.")
        is_shell = rejection.reason is Reason.NEEDS_BROWSER
        work.store.give_up(task, Gap.NEEDS_BROWSER if is_shell else Gap.EMPTY_PAGE, rejection.why, copy)
    elif checked is None:
        work.store.give_up(task, Gap.EMPTY_PAGE, failures.with_advice(task, "Fetch returned no text."))
    elif task.lane is Lane.CHAT:
        work.store.receive(task, copy)
    else:
        work.pages.take(task, copy, checked.text.body, checked.rejection)


def _redirect(work: RunWork, task: Task, reply: Reply, url: str, domain: str) -> None:
    """Each hop is a call of its own, so that robots.txt, the throttles and the caps hold for it."""
    if (task.redirects or 0) < MOST_REDIRECTS:
        work.store.redirect(task, url, domain)
    else:
        work.store.spend_attempt(task, reply.status)
        work.store.give_up(task, Gap.UNREADABLE, f"It redirects more than {MOST_REDIRECTS} times, or in a loop.")


def _confirm(
    work: RunWork, task: Task, reply: Reply, asked: PageRequest, copy: Copy | None, validators: Validators | None
) -> None:
    held = asked.etag, asked.last_modified
    if copy is None or (copy.etag, copy.last_modified, copy.body_sha256) != (*held, asked.body_sha256):
        work.store.release(task)  # the copy was pruned or replaced while the call was out
    else:
        etag, last_modified = validators or held
        work.store.spend_attempt(task, reply.status)
        now = replace(copy, fetched_at=work.tx.now, reused=False, etag=etag, last_modified=last_modified)
        work.pages.take(task, replace(now, is_private=task.is_private))
