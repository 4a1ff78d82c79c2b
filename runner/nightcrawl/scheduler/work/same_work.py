"""Whether a job still asks for the work that a run has stored, so that the run can go on.

Rows may have moved, and columns that the job does not name may have changed. The run keeps its own order of rows.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice

from nightcrawl.job import Crawl, Filter, Job, Layout, Query, Rules
from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.scheduler.work.config import RunConfig
from nightcrawl.scheduler.work.intake import spec_of
from nightcrawl_db.content import rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import origins
from nightcrawl_db.read.origins import Asked
from nightcrawl_db.runs import Run


@dataclass(frozen=True)
class SameWork:
    """What the run takes over from the job."""

    layout: str
    changed_rows: dict[int, rows.Values]


def same_work(tx: Transaction, job: Job, run: Run) -> SameWork | None:
    if _what_is_paid_for(job.rules) != _what_is_paid_for(rules_of(run)):
        return None
    if job.fingerprint == run.fingerprint:
        return SameWork(run.layout, {})
    old, new = layout_of(run), Layout.from_json(job.layout)
    key_columns = [old.columns[place] for place in old.key]
    if run.archived or not set(key_columns) <= set(new.columns):
        return None
    new = replace(new, key=tuple(map(new.columns.index, key_columns)))
    stored_rows = dict(rows.of_run(tx, run.id))
    numbers = dict(_by_key(old, stored_rows.items()))
    job_rows = {query.row: query.cells for query in _expanded(job, run) if query.row}
    moves = {number: numbers.get(key) for key, number in _by_key(new, job_rows.items())}
    # The part of a job that is still to be stored must find each row at its number.
    if None in moves.values() or (run.intake_at is not None and any(a != b for a, b in moves.items())):
        return None
    config, crawls, asked = RunConfig.of(run), origins.crawls_asked(tx, run.id), 0
    for query in _expanded(job, run):
        item = _asked(config, query)._replace(row=moves.get(query.row or 0))
        if query.crawl and not query.invalid:
            if not _is_same_crawl(query.crawl, item, *crawls.pop((item.row, item.label), (None, None))):
                return None
        else:
            asked += hash(_essence(item))
    if crawls or asked != sum(hash(_essence(item)) for item in origins.asked(tx, run.id)):
        return None
    now = {moves[number] or 0: cells for number, cells in job_rows.items()}
    return SameWork(new.to_json(), {number: cells for number, cells in now.items() if cells != stored_rows[number]})


def _what_is_paid_for(rules: Rules) -> Hashable:
    """The other rules can be edited while a run is unfinished."""
    fetch, answer = rules.fetch, rules.answer
    asking = answer and (answer.model, answer.max_steps, answer.max_tokens, answer.page_chars, answer.instructions)
    return fetch.stand_ins, fetch.check_content, fetch.provider, fetch.pdfs, rules.reuse, asking


def _expanded(job: Job, run: Run) -> Iterator[Query]:
    return islice(job.expand(datetime.fromtimestamp(run.started_at, UTC)), run.intake_at)


def _by_key(layout: Layout, numbered: Iterable[tuple[int, rows.Values]]) -> Iterator[tuple[Hashable, int]]:
    """Rows with one key are told apart by their order."""
    seen: Counter[str] = Counter()
    for number, cells in numbered:
        seen[key := layout.key_of(cells)] += 1
        yield (key, seen[key]), number


def _asked(config: RunConfig, query: Query) -> Asked:
    spec = spec_of(config, query)
    return Asked(
        row=query.row,
        label=query.label,
        invalid=query.invalid,
        text=query.text,
        question=query.question,
        pages=query.pages,
        filter=query.filter.to_json(),
        value_type=query.value_type.to_json() if query.value_type else None,
        search=query.search.options_json() if query.search else None,
        search_key=spec.key if spec and query.search else None,
        url=spec.target if spec and not query.search else None,
    )


def _essence(item: Asked) -> Hashable:
    if item.invalid:
        return item.row, item.label
    if item.text is None:
        return item.row, item.label, item.url
    # The request has the sites, and a search that takes no call has no request.
    wanted, search = Filter.from_json(item.filter or "{}"), item.search_key or item.search
    question = (item.text, item.question, item.value_type)
    return item.row, item.label, question, search, item.pages, wanted.min_score, wanted.min_authority


def _is_same_crawl(crawl: Crawl, item: Asked, bounds: str | None, start: str | None) -> bool:
    return bounds is not None and Crawl.from_json(bounds) == crawl and start == item.url
