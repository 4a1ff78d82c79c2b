"""One line on how far a run has come."""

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

_SECONDS_TO_MEASURE = 3


class Progress:
    def __init__(self, database: Database, run_id: int, settings: Settings) -> None:
        self._database, self._run_id, self._rates = database, run_id, settings.rates()
        self._first: tuple[float, int] | None = None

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
        seconds = min(max(least, fetches_left / self._fetch_pace(now, pages.calls)), (run.deadline_at or inf) - now)
        if run.intake_at is not None:
            outlook = "still storing the job"
        elif lanes[Lane.CHAT].open and not fetches_left:
            outlook = "answering"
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

    def _fetch_pace(self, now: float, calls: int) -> float:
        """As seen since this process began to watch, and the highest setting until there is enough to go on."""
        since, before = self._first = self._first or (now, calls)
        if now - since > _SECONDS_TO_MEASURE and calls > before:
            return (calls - before) / (now - since)
        return max(rate for name, rate in self._rates.items() if name.startswith(Lane.FETCH))
