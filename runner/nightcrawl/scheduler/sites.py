"""What reading a site directly adds to a claim and to a reply: robots.txt, redirects and validators."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from nightcrawl.providers.direct.robots import allows
from nightcrawl.providers.replies import Failure, Redirect, Reply, Robots
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest, SiteRequest
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.scheduler.work.pages import MAY_BE_SITEMAP
from nightcrawl.text.urls import origin_of, parse_url
from nightcrawl_db.content import reuse
from nightcrawl_db.enums import Gap
from nightcrawl_db.queue import robots
from nightcrawl_db.queue.robots import READ, READING, REDIRECTED, StoredRobots
from nightcrawl_db.queue.tasks import Copy, Task

MOST_REDIRECTS = 10

_KEPT_FOR = 24 * 3600
_TIME_TO_READ = 300.0
_POLL = 0.25


class Sites:
    """The robots.txt files and the earlier copies that one claim needs. End with `save`."""

    def __init__(self, context: TickContext, tasks: Sequence[Task]) -> None:
        self._context, self._work = context, context.work
        stored = robots.current(self._work.tx, {origin_of(task.url) for task in tasks})
        self._files = {origin: file for origin, file in stored.items() if self._holds(file)}
        self._begun: list[StoredRobots] = []
        self._copies = copies_to_confirm(self._work, tasks)

    def file_of(self, task: Task) -> StoredRobots | None:
        return self._files.get(origin_of(task.url))

    def request(self, task: Task) -> SiteRequest | Failure | None:
        """What to send for this page; or why its robots.txt cannot be read; or None, if it has ended or must wait."""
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
            return RobotsRequest(file.origin, hops)
        if file.state == READING:
            domain = self._context.throttles.domains[task.domain]
            domain.next_at = max(domain.next_at, work.tx.now + _POLL)
        elif file.state != READ:
            return Failure[file.state]
        elif not allows(file.body or "", task.url):
            work.store.give_up(task, Gap.DISALLOWED, f"{file.origin}/robots.txt does not allow {task.url}")
        elif (file.crawl_delay or 0) > work.rules.retry.max_wait:
            why = f"robots.txt asks for {file.crawl_delay:g} s between requests, which is more than retry.max_wait."
            work.store.give_up(task, Gap.DISALLOWED, why)
        else:
            copy = self._copies.get(task.key)
            etag, modified = (copy.etag, copy.last_modified) if copy else (None, None)
            asked = PageRequest(task.url, etag, modified, work.pages.wants_links(task), task.request == MAY_BE_SITEMAP)
            return replace(asked, body_sha256=copy.body_sha256) if copy else asked
        return None

    def save(self) -> None:
        robots.store(self._work.tx, self._begun)

    def _holds(self, file: StoredRobots) -> bool:
        if file.state == READING:
            return any(worker.id == file.worker_id for worker in self._context.present)
        # A failure may come of one process's own settings or network.
        return file.state in (READ, REDIRECTED) or file.worker_id == self._context.worker_id


def copies_to_confirm(work: RunWork, tasks: Collection[Task]) -> dict[bytes, Copy]:
    """By key, the stored copies that would do for these pages, should their sites say that nothing has changed."""
    copies = reuse.with_validators(work.tx, [task.id for task in tasks])
    return {
        task.key: copy
        for task in tasks
        if (copy := copies.get(task.key)) and copy.final_url == task.url and work.pages.can_use(task, copy)
    }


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
