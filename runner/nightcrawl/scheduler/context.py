"""All that one tick reads and changes."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field

from nightcrawl.job import FetchRules
from nightcrawl.scheduler.policy.budget import RunBudget
from nightcrawl.scheduler.policy.rate_limits import Lowest, domain_pace
from nightcrawl.scheduler.policy.site_records import SiteRecords
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.follow_up import RunWork
from nightcrawl_db import runs
from nightcrawl_db.enums import Channel
from nightcrawl_db.queue import tallies
from nightcrawl_db.queue.ledger import Ledger
from nightcrawl_db.queue.throttles import Throttles
from nightcrawl_db.queue.workers import Presence

log = logging.getLogger("nightcrawl.scheduler")


@dataclass
class TickContext:
    work: RunWork
    worker_id: str
    present: Collection[Presence]  # the living workers, of any run
    ledger: Ledger
    throttles: Throttles
    budget: RunBudget
    limits: Lowest
    site_records: SiteRecords
    notices: dict[str, str] = field(default_factory=dict)  # by topic, so that each is said once
    slowed: dict[Channel, float] = field(default_factory=dict)  # the new pace of each that has drawn 429s
    _fetch_rules: dict[int, FetchRules] = field(default_factory=dict)

    @property
    def other_runs(self) -> set[int]:
        return {worker.run_id for worker in self.present} - {self.work.run.id}

    def calls_out(self, channel: Channel) -> int:
        """Of all the live runs."""
        others = (tallies.by_channel(self.work.tx, run_id) for run_id in self.other_runs)
        return sum(tallied[channel].sent for tallied in (self.work.store.tallies, *others))

    def pace(self, domain: str) -> tuple[float, int]:
        """A loaded domain's calls a second, and the run that sets them: the slowest of the live runs that call it."""
        mine = (domain_pace(self.work.rules.fetch, domain), self.work.run.id)
        other = self.throttles.domains[domain].paced_by
        if other is None or other == self.work.run.id or all(worker.run_id != other for worker in self.present):
            return mine
        if other not in self._fetch_rules:
            self._fetch_rules[other] = RunConfig.of(runs.get(self.work.tx, other)).rules.fetch
        return min(mine, (domain_pace(self._fetch_rules[other], domain), other))
