"""What reading a site directly adds to a claim and to a reply: robots.txt, waits, redirects and validators."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from nightcrawl.providers.direct.robots import allows
from nightcrawl.providers.replies import Failure, Redirect, Reply, Robots
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest, SiteRequest
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.faults import failures
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.scheduler.work.pages import MAY_BE_SITEMAP
from nightcrawl.text.urls import origin_of, parse_url
from nightcrawl_db.content import reuse
from nightcrawl_db.enums import Gap, TaskState
from nightcrawl_db.queue import queues, robots
from nightcrawl_db.queue.robots import HELD, READ, READING, REDIRECTED, StoredRobots
from nightcrawl_db.queue.tasks import Copy, Task

MOST_REDIRECTS = 10

_KEPT_FOR = 24 * 3600
_TIME_TO_READ = 300.0
_POLL, _LONGEST_POLL = 0.25, 5.0
_USUAL_TIME_TO_READ = 1.0
_PAGES_AT_ONCE = 500


class Sites:
    """The robots.txt files and the earlier copies that one claim needs. End with `save`."""

    def __init__(self, context: TickContext, tasks: Sequence[Task]) -> None:
        self._context, self._work = context, context.work
        origins = {origin_of(task.url) for task in tasks}
        stored = robots.current(self._work.tx, {*origins, *map(_site_of, origins)})
        self._files = {origin: file for origin, file in stored.items() if self._holds(file)}
        self._begun: list[StoredRobots] = []
        self._copies = copies_to_confirm(self._work, tasks)

    def file_of(self, task: Task) -> StoredRobots | None:
        return self._files.get(origin_of(task.url))

    def request(self, task: Task) -> SiteRequest | None:
        """What to send for this page, unless it has ended or must wait."""
        if self._is_turned_away(task):
            return None
        work, file = self._work, self.file_of(task)
        hops = tuple((file.body or "").split()) if file and file.state == REDIRECTED else ()
        # A page waits in the queue of the domain that its next call goes to, which its robots.txt may redirect to.
        if (goes_to := parse_url(hops[-1] if hops else task.url).domain) != task.domain:
            work.store.set_domain(task, goes_to)
            return None
        if file is None or hops:
            file = StoredRobots(
                origin_of(task.url), READING, work.tx.now + _TIME_TO_READ, None, None, self._context.worker_id
            )
            self._files[file.origin] = file
            self._begun.append(file)
            return RobotsRequest(file.origin, hops, may_log_in=not work.rules.is_agents)
        if file.state == READING:
            self._wait_for(file, task)
        elif file.state != READ:
            self._share_failure(task, Failure[file.state], file)
        elif not allows(file.body or "", task.url):
            work.store.give_up(task, Gap.DISALLOWED, f"{file.origin}/robots.txt does not allow {task.url}")
        elif (file.crawl_delay or 0) > work.rules.retry.max_wait:
            why = f"robots.txt asks for {file.crawl_delay:g} s between requests, which is more than retry.max_wait."
            work.store.give_up(task, Gap.DISALLOWED, why)
        else:
            return self._page_request(task)
        return None

    def _page_request(self, task: Task) -> PageRequest:
        rules, copy = self._work.rules, self._copies.get(task.key)
        return PageRequest(
            task.url,
            etag=copy.etag if copy else None,
            last_modified=copy.last_modified if copy else None,
            wants_links=self._work.pages.wants_links(task),
            may_be_sitemap=task.request == MAY_BE_SITEMAP,
            first_url=task.target,
            body_sha256=copy.body_sha256 if copy else None,
            is_copy_private=bool(copy and copy.is_private),
            may_log_in=not rules.is_agents,
            browser=rules.fetch.browser,
            wants_every_part=not task.tries and rules.retry.attempts > 1 and self._context.budget.retries_left() > 0,
        )

    def save(self) -> None:
        robots.store(self._work.tx, self._begun)

    def _is_turned_away(self, task: Task) -> bool:
        origin = origin_of(task.url)
        if hold := self._files.get(_site_of(origin)):
            self._share_failure(task, Failure.THROTTLED, hold)
            return True
        given_up = self._context.site_records.given_up(origin, self._work.tx.now)
        if given_up is None or (given_up.spares_first_tries and not task.tries):
            return False
        for page in self._queued_with(task):
            if page.tries or not given_up.spares_first_tries:
                self._work.store.give_up(page, Gap.RETRIES_EXHAUSTED, given_up.why)
        return True

    def _wait_for(self, file: StoredRobots, task: Task) -> None:
        """A domain has one queue, so the pages of a slow file leave it to the domain's other hosts."""
        now = self._work.tx.now
        so_far = now - (file.until - _TIME_TO_READ)
        if so_far < _USUAL_TIME_TO_READ:
            domain = self._context.throttles.domains[task.domain]
            domain.next_at = max(domain.next_at, now + _POLL)
            return
        for page in self._queued_with(task):
            self._work.store.postpone(page, min(so_far, _LONGEST_POLL))

    def _share_failure(self, task: Task, failure: Failure, stored: StoredRobots) -> None:
        for page in self._queued_with(task):
            failures.failed_without_call(self._context, page, failure, stored.body, stored.until - self._work.tx.now)

    def _queued_with(self, task: Task) -> list[Task]:
        """The task, and the next pages of its origin. One for each tick would be slow, where none takes a call."""
        work, origin = self._work, origin_of(task.url)
        ids = queues.front(work.tx, work.run.id, task.channel, task.domain, _PAGES_AT_ONCE)
        pages = work.store.get([task.id, *ids]).values()
        return [page for page in pages if page.state is TaskState.READY and origin_of(page.url) == origin]

    def _holds(self, file: StoredRobots) -> bool:
        if file.state == READING:
            return any(worker.id == file.worker_id for worker in self._context.present)
        # A failure may come of one process's own settings or network.
        return file.state in (READ, REDIRECTED, HELD) or file.worker_id == self._context.worker_id


def copies_to_confirm(work: RunWork, tasks: Collection[Task]) -> dict[bytes, Copy]:
    """By key, the stored copies that would do for these pages, should their sites say that nothing has changed."""
    copies = reuse.with_validators(work.tx, [task.id for task in tasks])
    return {
        task.key: copy
        for task in tasks
        if (copy := copies.get(task.key)) and copy.final_url == task.url and work.pages.can_use(task, copy)
    }


def note_reply(context: TickContext, task: Task, request: SiteRequest, reply: Reply) -> None:
    """A wait that no page can sit out still binds the site's other pages, in every process."""
    tx, rules, is_robots = context.work.tx, context.work.rules.retry, isinstance(request, RobotsRequest)
    context.site_records.note(origin_of(task.url), reply, tx.now, rules, is_robots=is_robots)
    if reply.content in (Failure.THROTTLED, Failure.TEMPORARY) and (reply.retry_after or 0) > rules.max_wait:
        until = tx.now + min(reply.retry_after or 0, _KEPT_FOR)
        why = (
            f"The site answered HTTP {reply.status} and asked for no requests until "
            f"{datetime.fromtimestamp(until, UTC):%Y-%m-%d %H:%M} UTC (Retry-After)."
        )
        robots.store(tx, [StoredRobots(_site_of(origin_of(request.url)), HELD, until, why, None, context.worker_id)])


def _site_of(origin: str) -> str:
    return origin.partition("://")[2].removeprefix("www.")


def keep_robots(context: TickContext, task: Task, request: RobotsRequest, reply: Reply, wait: float) -> None:
    """A failure is kept for `wait` seconds, in which the site's other pages share it without a request."""
    now, origin, content = context.work.tx.now, request.origin, reply.content
    if isinstance(content, Redirect) and (content.to.url in request.hops or len(request.hops) == MOST_REDIRECTS):
        content = Robots("", None)  # RFC 9309: a file that is lost in redirects sets no rules
    if isinstance(content, Redirect):
        hops = "\n".join([*request.hops, content.to.url])
        file = StoredRobots(origin, REDIRECTED, now + _KEPT_FOR, hops, None, context.worker_id)
    elif isinstance(content, Robots):
        file = StoredRobots(origin, READ, now + _KEPT_FOR, content.text, content.crawl_delay, context.worker_id)
        if content.crawl_delay:
            log.info("%s: Its robots.txt asks for %g s between requests.", origin, content.crawl_delay)
    else:
        state = content.name if isinstance(content, Failure) else Failure.TEMPORARY.name
        file = StoredRobots(origin, state, now + wait, reply.message, None, context.worker_id)
    robots.store(context.work.tx, [file])
    if request.hops:
        context.work.store.set_domain(task, parse_url(task.url).domain)
        context.throttles.load([task.domain])
    domain = context.throttles.domains[task.domain]
    pace = context.pace(task.domain)[0]
    if file.crawl_delay and file.crawl_delay <= context.work.rules.retry.max_wait:
        rate_limits.domain_called(domain, domain.called_at or now, pace, file.crawl_delay)  # it binds this request too
    domain.next_at = min(domain.next_at, rate_limits.domain_opening(domain, pace))
