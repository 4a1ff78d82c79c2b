"""One line on how far a run has come."""

from collections import deque
from math import inf

from nightcrawl.job.stored import rules_of
from nightcrawl.money import format_money, to_amount
from nightcrawl.output.wording import clock_time, counted
from nightcrawl.settings import Settings
from nightcrawl_db import runs
from nightcrawl_db.engine.database import Database
from nightcrawl_db.enums import Lane
from nightcrawl_db.queue import tallies
from nightcrawl_db.read import standing
from nightcrawl_db.read.standing import CrawlTotals

_SECONDS_TO_MEASURE, _SECONDS_REMEMBERED = 3, 60


class Progress:
    def __init__(self, database: Database, run_id: int, settings: Settings) -> None:
        self._database, self._run_id, self._rates = database, run_id, settings.rates()
        self._pages_ended: deque[tuple[float, int]] = deque()

    def crawls(self) -> CrawlTotals:
        with self._database.reading() as tx:
            return standing.crawled(tx, runs.get(tx, self._run_id))

    def line(self) -> str:
        with self._database.reading() as tx:
            run, lanes, now = runs.get(tx, self._run_id), tallies.read(tx, self._run_id), tx.now
            totals, crawls = standing.totals(tx, run), standing.crawled(tx, run)
        searches, pages = lanes[Lane.SEARCH], lanes[Lane.FETCH]
        fetches_left = pages.open + searches.first_open * rules_of(run).fetch.pages
        least = max((each.open / self._rates.get(f"{each.lane}:{each.provider}", inf) for each in totals), default=0)
        pace = self._pace(now, pages.received + pages.unavailable)
        seconds = min(max(least, fetches_left / (pace or inf)), (run.deadline_at or inf) - now)
        if run.intake_at is not None:
            outlook = "still storing the job"
        elif lanes[Lane.CHAT].open and not fetches_left:
            outlook = "answering"
        elif fetches_left and not pace:
            outlook = "waiting to try again" if pages.retrying else "time left not known yet"
        else:
            # A crawl finds more work as it goes.
            outlook = f"{'at least' if crawls.crawls else 'about'} {clock_time(max(1, seconds))} left"
        if crawls.crawls:
            done = [f"{counted(run.direct_urls, 'page')} found", f"{run.direct_urls_covered:,} read"]
        else:
            covered = f"{run.queries_covered + run.direct_urls_covered:,}/{run.queries + run.direct_urls:,} covered"
            done = [covered, counted(pages.received, "page")]
        billed = format_money(to_amount(sum(each.billed_cost for each in totals)), run.currency)
        return ", ".join([*done, f"{pages.unavailable + searches.unavailable:,} unavailable", billed, outlook])

    def _pace(self, now: float, ended: int) -> float:
        """Pages that have lately ended, a second. Calls would not do: a site that refuses them takes many, slowly."""
        seen = self._pages_ended
        seen.append((now, ended))
        while len(seen) > 2 and seen[1][0] < now - _SECONDS_REMEMBERED:
            seen.popleft()
        since, before = seen[0]
        return (ended - before) / (now - since) if now - since > _SECONDS_TO_MEASURE else 0.0
