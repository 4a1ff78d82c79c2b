"""What reading a site directly adds to a claim and to a reply: robots.txt, redirects and validators."""

from collections.abc import Collection, Sequence
from urllib.parse import urlsplit

from nightcrawl.providers.direct.robots import allows
from nightcrawl.providers.replies import Failure, Reply, Robots
from nightcrawl.providers.site_requests import PageRequest, RobotsRequest, SiteRequest
from nightcrawl.scheduler.context import TickContext, log
from nightcrawl.scheduler.policy import rate_limits
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl.scheduler.work.pages import MAY_BE_SITEMAP
from nightcrawl_db.content import reuse
from nightcrawl_db.enums import Gap
from nightcrawl_db.queue import robots
from nightcrawl_db.queue.robots import READ, READING, StoredRobots
from nightcrawl_db.queue.tasks import Copy, Task

_KEPT_FOR = 24 * 3600
_TIME_TO_READ = 300.0
_POLL = 0.25


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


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
        if file is None:
            file = StoredRobots(
                origin_of(task.url), READING, work.tx.now + _TIME_TO_READ, None, None, self._context.worker_id
            )
            self._files[file.origin] = file
            self._begun.append(file)
            return RobotsRequest(file.origin)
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
            return PageRequest(task.url, etag, modified, work.pages.wants_links(task), task.request == MAY_BE_SITEMAP)
        return None

    def save(self) -> None:
        robots.store(self._work.tx, self._begun)

    def _holds(self, file: StoredRobots) -> bool:
        if file.state == READING:
            return any(worker.id == file.worker_id for worker in self._context.present)
        # A failure may come of one process's own settings or network.
        return file.state == READ or file.worker_id == self._context.worker_id


def copies_to_confirm(work: RunWork, tasks: Collection[Task]) -> dict[bytes, Copy]:
    """By key, the stored copies that would do for these pages, should their sites say that nothing has changed."""
    copies = reuse.with_validators(work.tx, [task.id for task in tasks])
    return {
        task.key: copy
        for task in tasks
        if (copy := copies.get(task.key)) and copy.final_url == task.url and work.pages.can_use(task, copy)
    }


def keep_robots(context: TickContext, task: Task, origin: str, reply: Reply, wait: float) -> None:
    """A failure is kept for `wait` seconds, in which the site's other pages share it without a request."""
    now, content = context.work.tx.now, reply.content
    if isinstance(content, Robots):
        file = StoredRobots(origin, READ, now + _KEPT_FOR, content.text, content.crawl_delay, context.worker_id)
        if content.crawl_delay:
            log.info("%s: Its robots.txt asks for %g s between requests.", origin, content.crawl_delay)
    else:
        state = content.name if isinstance(content, Failure) else Failure.TEMPORARY.name
        file = StoredRobots(origin, state, now + wait, reply.message, None, context.worker_id)
    robots.store(context.work.tx, [file])
    domain = context.throttles.domains[task.domain]
    pace = context.pace(task.domain)[0]
    if file.crawl_delay and file.crawl_delay <= context.work.rules.retry.max_wait:
        rate_limits.domain_called(domain, domain.called_at or now, pace, file.crawl_delay)  # it binds this request too
    domain.next_at = min(domain.next_at, rate_limits.domain_opening(domain, pace))
