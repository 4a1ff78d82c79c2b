"""Everything that a report says, gathered in one pass over the run."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.output.findings import Finding, read_findings
from nightcrawl.output.hints import command_line
from nightcrawl.output.report.entries import GAP, KINDS, UNREAD, Entries
from nightcrawl.output.report.gaps import Cause, Causes
from nightcrawl.output.report.news import MOST_OF_A_KIND, News, NewsWriter
from nightcrawl.output.report.tables import Table, TableCell, Tables
from nightcrawl.output.status import Status
from nightcrawl.output.wording import spend
from nightcrawl.output.words import Words
from nightcrawl.settings import Where
from nightcrawl.watch.diff import read_news
from nightcrawl_db.content.cells import count_in_row
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.enums import RunState
from nightcrawl_db.runs import Run

_MOST_SITES = 200
_MOST_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class GapTotal:
    kind: str  # GAP or UNREAD
    cause: Cause
    count: int
    examples: list[TableCell]


@dataclass(frozen=True, slots=True)
class SiteTotal:
    site: str
    causes: list[str]
    pages: int


@dataclass(frozen=True)
class Contents:
    words: Words
    entries: Entries
    job: str
    status: Status
    state: str
    started: str
    cost: str
    cautions: list[str]
    left_out: list[str]
    unfinished: Cause | None
    figures: list[tuple[str, int]]  # each cell counts once, be it shown or not
    news: News | None
    tables: list[Table]
    names: dict[int, str]  # of the input's rows
    cells: list[TableCell]
    gaps: list[GapTotal]
    sites: list[SiteTotal]
    more_sites: int
    facts: list[tuple[str, str]]
    commands: dict[str, str]  # that give what the report leaves out


def gather(tx: Transaction, run: Run, status: Status, where: Where) -> Contents:
    words, zone = Words.of(run), rules_of(run).zone
    # A report is handed on, so its commands only keep the places of the user's paths.
    where = where._replace(db=where.db and "DB", env_file=where.env_file and Path("FILE"))
    causes = Causes(run, status, where, words)
    entries = Entries(words, causes, zone, has_rows=count_in_row(tx, run.id, 1) > 0)
    builder = Tables(layout_of(run), entries, words, run.queries)
    totals = _Totals(causes)
    # A prune that was cut short leaves a part of an archived run.
    for finding in () if run.archived else read_findings(tx, run):
        builder.add(finding)
        totals.add(finding, entries.kind_of(finding))
    tables, names = builder.finish()
    cells = [cell for table in tables for cell in table.cells()]
    kinds = sum((table.kinds for table in tables), Counter[str]())
    diff = read_news(tx, run, most=MOST_OF_A_KIND)
    cost, calls, urls, sites = spend(status.cost, words), status.calls, status.urls, totals.sites()
    return Contents(
        words=words,
        entries=entries,
        job=run.job,
        status=status,
        state=words(f"state.{status.reason or ('poor' if status.under_min_coverage else status.state)}"),
        started=f"{status.started_at.astimezone(zone):%Y-%m-%d %H:%M %Z}",
        cost=cost,
        cautions=_cautions(run, status, words),
        left_out=status.left_out.sentences(words),
        unfinished=None if status.state is RunState.FINISHED else causes.unfinished,
        figures=[(kind, kinds[kind]) for kind in KINDS if kinds[kind] or (kind == GAP and run.queries and tables)],
        news=NewsWriter(diff, builder, names, words).news() if diff else None,
        tables=tables,
        names=names,
        cells=cells,
        gaps=totals.gaps(cells),
        sites=sites[:_MOST_SITES],
        more_sites=len(sites[_MOST_SITES:]),
        facts=[
            (words("about.pages"), words("about.pages_are", urls.content_received, failed=urls.unavailable)),
            (words("about.calls"), words("about.calls_are", calls.billed, free=calls.free, unknown=calls.unknown)),
            (words("about.cost"), cost),
        ],
        commands={
            "sheet": command_line(where, "export", run.name, "--table", "sheet", "-o", f"{run.job}.sheet.xlsx"),
            "questions": command_line(where, "export", run.name, "--table", "queries", "-o", f"{run.job}.queries.xlsx"),
            "pages": command_line(where, "export", run.name, "--table", "results", "-o", f"{run.job}.results.csv"),
            "show": command_line(where, "show", run.name, "QUESTION_OR_URL"),
            "diff": command_line(where, "diff", run.name, "--all"),
        },
    )


def _cautions(run: Run, status: Status, words: Words) -> list[str]:
    counts = {
        "sandbox": int(status.sandbox),
        "trial": int(status.trial),
        "archived": int(run.archived is not None),
        "stored": status.stored or 0,
        "crawl": status.crawls.cut_short,
    }
    return [words(f"caution.{name}", count) for name, count in counts.items() if count]


class _Totals:
    """Of the whole run, however much of it the tables show."""

    def __init__(self, causes: Causes) -> None:
        self._causes = causes
        self._gaps: Counter[tuple[str, str]] = Counter()
        self._first: dict[str, Cause] = {}
        self._seen: set[int] = set()
        self._sites: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, finding: Finding, kind: str) -> None:
        if kind in (GAP, UNREAD):
            gap = self._causes.of_cell(finding)[0]
            self._gaps[kind, gap.key] += 1
            self._first.setdefault(gap.key, gap)
        for page in finding.pages:
            if (cause := self._causes.of_page(page)) and page.outcome.domain and page.outcome.id not in self._seen:
                self._seen.add(page.outcome.id)
                self._sites[page.outcome.domain][cause.label] += 1

    def gaps(self, cells: list[TableCell]) -> list[GapTotal]:
        shown = defaultdict(list)
        for cell in cells:
            if cell.entry.has_no_page:
                shown[cell.entry.kind, cell.entry.causes[0].key].append(cell)
        return [
            GapTotal(kind, replace(self._first[key], setting=None, detail=None), n, shown[kind, key][:_MOST_EXAMPLES])
            for (kind, key), n in self._gaps.most_common()
        ]

    def sites(self) -> list[SiteTotal]:
        totals = (SiteTotal(site, list(causes), causes.total()) for site, causes in self._sites.items())
        return sorted(totals, key=lambda total: (-total.pages, total.site))
