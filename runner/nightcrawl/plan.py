"""What a job will cost, worked out without sending anything."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice

from nightcrawl.answers.tools import MOST_CALLS
from nightcrawl.errors import JobError, UsageError
from nightcrawl.evidence.urls import parse_url
from nightcrawl.job import AnswerRules, Budget, Job, Query
from nightcrawl.money import Prices, to_amount
from nightcrawl.scheduler.policy.rate_limits import MARGIN
from nightcrawl.scheduler.work.start import NEEDS_CAP, Flags, deadline_of
from nightcrawl.settings import Settings

_FETCHES_THAT_NEED_A_CAP = 100_000
_SHOWN = 5
_PROMPT_TOKENS = 2000  # the instructions, the tools and the leads


@dataclass(frozen=True)
class Estimate:
    currency: str
    usual: Decimal  # every chosen page readable
    worst: Decimal  # every stand-in billed too; no retries


@dataclass(frozen=True)
class Plan:
    """The fields are those of `plan --json`."""

    job: str
    queries: int
    direct_urls: int
    invalid: int
    questions: int
    searches: int
    fetches: int
    worst_fetches: int
    cost: Estimate
    needs_cap: bool
    least_seconds: float
    deadline: datetime | None
    examples: tuple[str, ...]
    warnings: tuple[str, ...]


class _Count:
    """Keeps hashes rather than texts, since a job may have millions."""

    def __init__(self, job: Job) -> None:
        self._fetch = job.rules.fetch
        self.queries = self.direct_urls = self.invalid = self.questions = self.question_pages = 0
        self.searches = self.fetches = self.worst_fetches = self.told = 0
        self.examples: list[str] = []
        self.faults: list[str] = []
        self.seconds_by_domain: defaultdict[int, float] = defaultdict(float)
        self._seen: set[int] = set()

    def add(self, query: Query) -> None:
        self.queries += query.text is not None
        self.direct_urls += query.text is None
        if query.invalid:
            self.invalid += 1
            # One empty cell can spoil several templates in the same words.
            if query.invalid in self.faults:
                self.told += 1
            elif len(self.faults) < _SHOWN:
                self.told += 1
                self.faults.append(query.invalid)
            return
        if request := query.request:
            self.questions += bool(query.question)
            self.question_pages += query.pages if query.question else 0
            self.searches += self._is_new(request)
            if self._is_new((request, query.filter, query.pages)) and query.pages:
                self.fetches += min(request.count, query.pages)
                self.worst_fetches += min(request.count, query.pages + self._fetch.stand_ins)
        elif self._is_new((address := parse_url(query.url or "")).url):
            self.fetches += 1
            self.worst_fetches += 1
            limit = self._fetch.domains.get(address.domain, self._fetch.domain_qps)
            self.seconds_by_domain[hash(address.domain)] += 1 / limit
        if len(self.examples) < _SHOWN:
            self.examples.append(request.query if request else query.url or "")

    def _is_new(self, thing: object) -> bool:
        before = len(self._seen)
        self._seen.add(hash(thing))
        return len(self._seen) > before


def make_plan(job: Job, settings: Settings, flags: Flags) -> Plan:
    now, answer = datetime.now(UTC), job.rules.answer
    try:
        deadline = deadline_of(flags.deadline or job.rules.deadline, job.rules, now)
    except UsageError as error:
        if flags.deadline:
            raise
        raise JobError(f"{job.deadline_place}: {error}") from None
    prices, count = settings.prices(answer.model if answer else None), _Count(job)
    for query in islice(job.expand(now), flags.first):
        count.add(query)

    usual = count.searches * prices.per_search + count.fetches * prices.per_fetch
    worst = count.searches * prices.per_search + count.worst_fetches * prices.per_fetch
    if answer:
        usual += _usual_answers(count, answer, prices)
        worst += _worst_answers(count, answer, prices)
    lanes = (count.searches / settings.search_qps, count.fetches / settings.fetch_qps)
    return Plan(
        job=job.name,
        queries=count.queries,
        direct_urls=count.direct_urls,
        invalid=count.invalid,
        questions=count.questions if answer else 0,
        searches=count.searches,
        fetches=count.fetches,
        worst_fetches=count.worst_fetches,
        cost=Estimate(settings.currency, to_amount(usual), to_amount(worst)),
        needs_cap=bool(prices.per_fetch) and worst > _FETCHES_THAT_NEED_A_CAP * prices.per_fetch,
        least_seconds=round(max(*lanes, max(count.seconds_by_domain.values(), default=0)) / MARGIN, 1),
        deadline=deadline,
        examples=tuple(count.examples),
        warnings=_invalid_warnings(count),
    )


def _usual_answers(count: _Count, rules: AnswerRules, prices: Prices) -> int:
    """Two turns a question, on pages cut to length, at three characters a token and 1,000 tokens a reply."""
    turns = min(2, rules.max_steps)
    read = count.questions * _PROMPT_TOKENS + count.question_pages * rules.page_chars // 3
    return turns * prices.per_turn(read, 0, count.questions * min(1000, rules.max_tokens))


def _worst_answers(count: _Count, rules: AnswerRules, prices: Prices) -> int:
    """Every step taken, with every tool call and the longest reply, at a token a character and nothing cached."""
    steps = rules.max_steps
    opening = count.questions * _PROMPT_TOKENS + count.question_pages * rules.page_chars
    growth = count.questions * (rules.max_tokens + MOST_CALLS * rules.page_chars)
    turns = prices.per_turn(
        steps * opening + growth * steps * (steps - 1) // 2, 0, count.questions * steps * rules.max_tokens
    )
    return turns + count.questions * (steps - 1) * MOST_CALLS * max(prices.per_search, prices.per_fetch)


def _invalid_warnings(count: _Count) -> tuple[str, ...]:
    if not count.invalid:
        return ()
    total = count.queries + count.direct_urls
    head = f"{count.invalid:,} of {total:,} queries and URLs cannot be sent. They become `invalid` gaps; the rest runs."
    more = [f"... and {count.invalid - count.told:,} more."] if count.invalid > count.told else []
    return ("\n  ".join([head, *count.faults, *more]),)


def cap_warnings(plan: Plan, budget: Budget) -> list[str]:
    if plan.needs_cap and budget.cost is None and budget.calls is None:
        return [NEEDS_CAP]
    is_short_of_money = budget.cost is not None and budget.cost < plan.cost.usual
    if is_short_of_money or (budget.calls is not None and budget.calls < plan.searches + plan.fetches):
        return ["The budget is less than the job usually takes, so a run is likely to stop at its cap."]
    return []
