"""The counts at the top of the report."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from nightcrawl.output.report.entries import Entry
from nightcrawl.output.report.labels import CAUSES, SHOWINGS, Showing
from nightcrawl.output.tables.findings import Finding
from nightcrawl_db.enums import Gap, Verdict

_ALWAYS_COUNTED = (Showing.PASSAGE, Showing.SILENT, Showing.GAP)


@dataclass(frozen=True, slots=True)
class Count:
    tag: str
    label: str
    count: int


@dataclass(frozen=True, slots=True)
class CauseTotal:
    label: str
    queries: int  # that it left uncovered
    pages: int


@dataclass(frozen=True, slots=True)
class DomainTotal:
    domain: str
    causes: str
    pages: int


class Totals:
    def __init__(self) -> None:
        self.entries = 0
        self._tags: Counter[str] = Counter()
        self._unavailable: set[int] = set()
        self._by_cause: Counter[str] = Counter()
        self._by_domain: defaultdict[str, Counter[Gap]] = defaultdict(Counter)

    def add(self, finding: Finding, entry: Entry) -> None:
        self.entries += 1
        self._tags.update(entry.tags)
        for page in finding.pages:
            if isinstance(page.reason, Gap) and page.outcome.id not in self._unavailable:
                self._unavailable.add(page.outcome.id)
                self._by_cause[page.reason] += 1
                if page.outcome.domain:
                    self._by_domain[page.outcome.domain][page.reason] += 1

    def showings(self) -> list[Count]:
        counts = (Count(showing, label, self._tags[showing]) for showing, label in SHOWINGS.items())
        return [count for count in counts if count.count or count.tag in _ALWAYS_COUNTED]

    def verdicts(self) -> list[Count]:
        counts = [Count(verdict, f"Answer {verdict}", self._tags[verdict]) for verdict in Verdict]
        return counts if any(count.count for count in counts) else []

    def tagged(self, prefix: str) -> list[Count]:
        """For each cause, the queries that it left uncovered (`gap`) or that met it on a page (`met`)."""
        tags = {f"{prefix}-{reason}": label for reason, label in CAUSES.items()}
        return [Count(tag, label, self._tags[tag]) for tag, label in tags.items() if self._tags[tag]]

    def by_cause(self) -> list[CauseTotal]:
        totals = (CauseTotal(label, self._tags[f"gap-{why}"], self._by_cause[why]) for why, label in CAUSES.items())
        return sorted((each for each in totals if each.queries or each.pages), key=lambda t: (-t.queries, -t.pages))

    def by_domain(self) -> list[DomainTotal]:
        totals = (
            DomainTotal(domain, "; ".join(CAUSES[reason] for reason, _ in causes.most_common()), causes.total())
            for domain, causes in self._by_domain.items()
        )
        return sorted(totals, key=lambda total: (-total.pages, total.domain))
