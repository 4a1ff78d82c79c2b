"""What a job will cost, worked out without sending anything."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import islice

from nightcrawl.catalog import DEEPSEEK, DEEPSEEK_CALL_PRICES, READERS, crawl_reader, is_local
from nightcrawl.cells.estimate import ModelCost
from nightcrawl.errors import JobError, UsageError
from nightcrawl.job import Budget, Job, Layout, Query, Search
from nightcrawl.money import to_amount
from nightcrawl.providers.search import search_provider, search_request
from nightcrawl.scheduler.policy.page_finding import most_pages
from nightcrawl.scheduler.policy.rate_limits import MARGIN
from nightcrawl.scheduler.work.limits import NEEDS_CAP, Flags, deadline_of
from nightcrawl.settings import Settings
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.text.urls import is_pdf, parse_url

_FETCHES_THAT_NEED_A_CAP = 100_000
_CHECKED_BEFORE_A_RUN = 10_000
_SHOWN = 5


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
    searches: int  # those that are calls
    fetches: int  # of a crawl, its start alone
    worst_fetches: int  # of a crawl, the most that it may read
    cost: Estimate
    needs_cap: bool
    least_seconds: float
    deadline: datetime | None
    examples: tuple[str, ...]
    warnings: tuple[str, ...]
    crawls: int
    library_searches: int
    crawl_seconds: float  # `least_seconds`, if every crawl reads as many pages as it may
    last_run: str | None
    new_cells: int  # the queries that the last run has no result for


@dataclass(frozen=True)
class LastRun:
    name: str
    cells: Collection[tuple[str | None, str]]  # the row's key and the wording of each that has a result
    is_same_model: bool
    cost_a_question: int | None  # of the model's calls, if they cost anything


class _Count:
    """Keeps hashes rather than texts, since a job may have millions."""

    def __init__(self, job: Job, settings: Settings, last: LastRun | None = None) -> None:
        self._job, self._settings, self._fetch = job, settings, job.rules.fetch
        settings.require_prices(job.providers)
        self._prices = settings.prices(job.rules.answer.model if job.rules.answer else None)
        self._last, self._layout = last, Layout.from_json(job.layout)
        self._model = ModelCost(job.rules.answer, self._prices, settings.chat_context) if job.rules.answer else None
        self.queries = self.direct_urls = self.crawls = self.library_searches = self.invalid = 0
        self.new_cells = self._new_questions = 0
        self.searches: Counter[str] = Counter()  # these three by provider
        self.fetches: Counter[str] = Counter()
        self.spare_fetches: Counter[str] = Counter()  # the stand-ins, and a crawl's pages after its start
        self.examples: list[str] = []
        self._search_cost = self._told = self._pdfs = self._parentheses = 0
        self._faults: dict[str, dict[str, None]] = {}  # the rows of each
        self._seconds_by_domain: defaultdict[int, float] = defaultdict(float)
        self._crawled: Counter[str] = Counter()  # these two after each start
        self._crawl_seconds_by_domain: defaultdict[int, float] = defaultdict(float)
        self._seen: set[int] = set()

    def add(self, query: Query) -> None:
        if query.text is not None:
            self.queries += 1
        elif query.crawl:
            self.crawls += 1
        else:
            self.direct_urls += 1
        if query.invalid:
            self._add_fault(query.invalid)
            return
        if self._model:
            self._model.add(query)
        shown = self._add_search(query, query.search) if query.search else self._add_address(query)
        if len(self.examples) < _SHOWN and (shown := hide_passwords(shown)) not in self.examples:
            self.examples.append(shown)

    def _add_fault(self, fault: str) -> None:
        self.invalid += 1
        # An empty cell is the same fault in every row, and may spoil several templates of one.
        place, _, cause = fault.partition(": ")
        if cause in self._faults or len(self._faults) < _SHOWN:
            self._faults.setdefault(cause, {})[place] = None
            self._told += 1

    def _add_search(self, query: Query, search: Search) -> str:
        key = self._layout.key_of(query.cells) if self._last and query.row else None
        if not (self._last and (key, query.question or query.text) in self._last.cells):
            self.new_cells += 1
            self._new_questions += bool(query.question)
        if is_local(search.provider):
            self.library_searches += 1
            return search.words
        # Those that the job's own text has are told of with its line.
        self._parentheses += search.provider == DEEPSEEK and any("(" in it and it in search.words for it in query.cells)
        request = search_request(search, self._prices)
        if self._is_new(request.identity):
            self.searches[search.provider] += 1
            self._search_cost += request.price
        if query.pages and self._is_new((request.identity, query.filter, query.pages)):
            chosen = min(search.count, query.pages)
            self.fetches[self._fetch.provider] += chosen
            self.spare_fetches[self._fetch.provider] += min(search.count - chosen, self._fetch.stand_ins)
        return request.target

    def _add_address(self, query: Query) -> str:
        url, _, domain = parse_url(query.url or "")
        provider = self._fetch.provider_for(url)
        if query.crawl:
            provider = crawl_reader(provider)
        gap = 1 / self._fetch.domains.get(domain, self._fetch.domain_qps)
        if query.crawl and self._is_new((url, query.crawl)):
            more = most_pages(query.crawl) - 1
            self.spare_fetches[provider] += more
            self._crawled[provider] += more
            self._crawl_seconds_by_domain[hash(domain)] += more * gap
        if self._is_new(url):
            self.fetches[provider] += 1
            self._seconds_by_domain[hash(domain)] += gap
            self._pdfs += is_pdf(url) and not READERS[provider].reads_pdfs
        return query.url or ""

    def _is_new(self, thing: object) -> bool:
        before = len(self._seen)
        self._seen.add(hash(thing))
        return len(self._seen) > before

    @property
    def least_seconds(self) -> float:
        rates = self._settings.rates()
        by_kind = (("search", self.searches), ("fetch", self.fetches))
        paced = (calls / rates[f"{kind}:{provider}"] for kind, counts in by_kind for provider, calls in counts.items())
        return max(max(paced, default=0), max(self._seconds_by_domain.values(), default=0)) / MARGIN

    @property
    def questions(self) -> int:
        return self._model.questions if self._model else 0

    @property
    def crawl_seconds(self) -> float:
        rates, starts = self._settings.rates(), self._seconds_by_domain
        paced = ((calls + self.fetches[name]) / rates[f"fetch:{name}"] for name, calls in self._crawled.items())
        by_domain = (seconds + starts[domain] for domain, seconds in self._crawl_seconds_by_domain.items())
        return max(self.least_seconds, max([0, *paced, *by_domain]) / MARGIN)

    @property
    def usual_cost(self) -> int:
        cost, last, rules = self._calls_cost, self._last, self._job.rules.answer
        if not (rules and self._model and self.questions):
            return cost
        last = last if last and last.is_same_model else None
        asked = self._new_questions if last and rules.only_changed else self.questions
        if last and last.cost_a_question is not None:
            return cost + asked * last.cost_a_question
        return cost + self._model.usual() * asked // self.questions

    @property
    def worst_cost(self) -> int:
        return self._worst_searching + (self._model.worst_reading() if self._model else 0)

    @property
    def _worst_searching(self) -> int:
        cost = self._search_cost + self._fetch_cost(self.fetches + self.spare_fetches)
        return cost + (self._model.worst_searching(self.dearest_call) if self._model else 0)

    @property
    def dearest_call(self) -> int:
        return max((self._prices.per_call(*use) for use in self._job.providers if use[0] != "chat"), default=0)

    @property
    def is_free(self) -> bool:
        return not self.dearest_call and not (self._job.rules.answer and self._prices.per_turn(2, 1, 1))

    @property
    def needs_cap(self) -> bool:
        """Pages read whole count at their usual cost. At their worst, a hundred questions would need a cap."""
        reading = self._calls_cost + self._model.usual() if self._model else 0
        return self.searching_needs_cap or 0 < self._mark < reading

    @property
    def searching_needs_cap(self) -> bool:
        return 0 < self._mark < self._worst_searching

    @property
    def _calls_cost(self) -> int:
        return self._search_cost + self._fetch_cost(self.fetches)

    @property
    def _mark(self) -> int:
        """It is a number of calls, so that it holds in any currency."""
        settings = self._settings
        if settings.currency in DEEPSEEK_CALL_PRICES or settings.fetch_price is not None:
            return _FETCHES_THAT_NEED_A_CAP * self._prices.per_call("fetch", DEEPSEEK)
        return _FETCHES_THAT_NEED_A_CAP // 10 * self.dearest_call  # other providers' calls cost about ten times Fetch's

    def _fetch_cost(self, fetches: Counter[str]) -> int:
        return sum(count * self._prices.per_call("fetch", provider) for provider, count in fetches.items())

    def warnings(self, *, is_whole: bool = True) -> Iterator[str]:
        counted = self.queries + self.direct_urls + self.crawls
        among = f"of {'' if is_whole else 'the first '}{counted:,} queries and URLs"
        if self.invalid:
            head = f"{self.invalid:,} {among} cannot be sent. They become `invalid` gaps; the rest runs."
            more = [f"... and {self.invalid - self._told:,} more."] if self.invalid > self._told else []
            yield "\n  ".join([head, *(f"{_rows(list(rows))}: {cause}" for cause, rows in self._faults.items()), *more])
        if self._parentheses:
            yield f"{self._parentheses:,} {among} may find nothing, since a cell has parentheses. Remove them."
        if self._pdfs:
            yield (
                f"{self._pdfs:,} {among} {'is a PDF' if self._pdfs == 1 else 'are PDFs'}, and Fetch reads no PDFs. "
                "Set fetch.pdfs to `direct` to read them directly, at no cost."
            )
        yield from self._settings.price_warnings(self._job.providers)
        for kind, provider in sorted(self._job.providers):
            if kind == "search" and not is_local(provider) and (notice := search_provider(provider).notice):
                yield notice


def _rows(places: list[str]) -> str:
    others = len(places) - 1
    return places[0] + (f" and {others:,} more row{'s' * (others > 1)}" if others else "")


def make_plan(job: Job, settings: Settings, flags: Flags, last: LastRun | None = None) -> Plan:
    now, count = datetime.now(UTC), _Count(job, settings, last)
    deadline = _deadline(job, flags, now)
    for query in job.expand(now):
        count.add(query)
    usual, warnings = to_amount(count.usual_cost), list(count.warnings())
    if settings.daily_cost is not None and settings.daily_cost < usual:
        warnings.append("NIGHTCRAWL_DAILY_COST is less than the job usually takes, so a run is likely to stop at it.")
    return Plan(
        job=job.name,
        queries=count.queries,
        direct_urls=count.direct_urls,
        invalid=count.invalid,
        questions=count.questions,
        searches=count.searches.total(),
        fetches=count.fetches.total(),
        worst_fetches=count.fetches.total() + count.spare_fetches.total(),
        cost=Estimate(settings.currency, usual, to_amount(count.worst_cost)),
        needs_cap=count.needs_cap,
        least_seconds=round(count.least_seconds, 1),
        deadline=deadline,
        examples=tuple(count.examples),
        warnings=tuple(warnings),
        crawls=count.crawls,
        library_searches=count.library_searches,
        last_run=last.name if last else None,
        new_cells=count.new_cells,
        crawl_seconds=round(count.crawl_seconds, 1),
    )


def start_warnings(job: Job, settings: Settings, flags: Flags) -> tuple[str, ...]:
    """What to say before a new run. It looks only at the start of a large job, so that the first call need not wait."""
    now, count = datetime.now(UTC), _Count(job, settings)
    _deadline(job, flags, now)
    for query in islice(job.expand(now), _CHECKED_BEFORE_A_RUN):
        count.add(query)
    return tuple(count.warnings(is_whole=job.size <= _CHECKED_BEFORE_A_RUN))


def needs_cap(job: Job, settings: Settings) -> bool:
    """`Plan.needs_cap`, from no more of the job than it takes to tell."""
    count = _Count(job, settings)
    if count.is_free:
        return False
    for number, query in enumerate(job.expand(datetime.now(UTC))):
        count.add(query)
        if number % 1000 == 0 and count.searching_needs_cap:
            break
    return count.needs_cap


def _deadline(job: Job, flags: Flags, now: datetime) -> datetime | None:
    try:
        return deadline_of(flags.deadline or job.rules.deadline, job.rules, now)
    except UsageError as error:
        if flags.deadline:
            raise
        raise JobError(f"{job.deadline_place}: {error}") from None


def cap_warnings(plan: Plan, budget: Budget) -> list[str]:
    if plan.needs_cap and budget.cost is None and budget.calls is None:
        return [NEEDS_CAP]
    is_short_of_money = budget.cost is not None and budget.cost < plan.cost.usual
    if is_short_of_money or (budget.calls is not None and budget.calls < plan.searches + plan.fetches):
        return ["The budget is less than the job usually takes, so a run is likely to stop at its cap."]
    return []
