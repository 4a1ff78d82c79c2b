"""When a site that keeps failing is given up. Each process counts for itself, so `resume` asks the site again."""

from collections import OrderedDict
from dataclasses import dataclass

from nightcrawl.job import RetryRules
from nightcrawl.providers.replies import Failure, Reply

_MOST_SITES = 10_000
_FEWEST_FAILURES = 5


@dataclass(frozen=True, slots=True)
class GivenUp:
    until: float
    why: str
    spares_first_tries: bool  # the errors may be those of some pages only


@dataclass(slots=True)
class _Record:
    answers: int = 0
    failures: int = 0  # since the last answer
    failing_since: float = 0.0
    given_up: GivenUp | None = None


class SiteRecords:
    def __init__(self) -> None:
        self._by_origin: OrderedDict[str, _Record] = OrderedDict()

    def given_up(self, origin: str, now: float) -> GivenUp | None:
        record = self._by_origin.get(origin)
        return record.given_up if record and record.given_up and now < record.given_up.until else None

    def note(self, origin: str, reply: Reply, now: float, rules: RetryRules, *, is_robots: bool) -> None:
        record = self._by_origin[origin] = self._by_origin.pop(origin, _Record())
        if len(self._by_origin) > _MOST_SITES:
            self._by_origin.popitem(last=False)
        # With a 200 the page came, and only its rendering failed.
        if reply.content not in (Failure.TEMPORARY, Failure.THROTTLED) or (reply.status == 200 and not is_robots):
            self._by_origin[origin] = _Record(record.answers + (not is_robots))
            return
        record.failing_since = record.failing_since if record.failures else now
        record.failures += 1
        seconds = now - record.failing_since
        # As long as one page's retries take, and as long again for each answer: a limit per minute is waited out.
        patience = rules.backoff * (2.0 ** min(rules.attempts - 1, 64) - 1) * (1 + record.answers)
        enough = max(rules.attempts, _FEWEST_FAILURES) * (1 if is_robots else 2)
        if (record.failures >= enough and seconds >= patience) or seconds > rules.max_wait > 0:
            why = f"The site was given up after {record.failures} failures in a row. {reply.message or ''}".strip()
            speaks_for_all = is_robots or reply.content is Failure.THROTTLED or reply.retry_after
            record.given_up = GivenUp(now + rules.max_wait, why, spares_first_tries=not speaks_for_all)
