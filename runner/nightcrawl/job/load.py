"""Reads a job and its sheet, and checks that its parts fit together."""

import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path

from nightcrawl.catalog import DIRECT, LIBRARY
from nightcrawl.job import limits
from nightcrawl.job.expand import Work
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.format.keys import JOB
from nightcrawl.job.job import Job, JobText
from nightcrawl.job.layout import Layout, SheetQuery
from nightcrawl.job.query import ValueType
from nightcrawl.job.read.addresses import read_crawls, read_urls
from nightcrawl.job.read.outputs import read_outputs
from nightcrawl.job.read.queries import QueryReader
from nightcrawl.job.read.row_key import choose_key_and_name
from nightcrawl.job.read.rows import SheetFile, find_rows, read_rows
from nightcrawl.job.read.rules import read_rules
from nightcrawl.job.read.search import SearchCheck
from nightcrawl.job.rules import Rules
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.yaml.document import read_document
from nightcrawl.job.yaml.mapping import read_mapping
from nightcrawl.job.yaml.sections import Section, as_list
from nightcrawl.text.storable import storable

_UNSAFE_IN_A_NAME = re.compile(r'[@/\\:*?"<>|\x00-\x1f]|^[-. ]|[. ]$')
# Leaves room for a date and an extension in a file name of 255 bytes.
_LONGEST_NAME = 60


def load_job(
    source: Path | JobText | Mapping[str, object],
    currency: str = "USD",
    check_search: SearchCheck | None = None,
    allow_files: bool = True,
) -> Job:
    """Read and check a job and its sheet, or raise JobError with every fault, one a line.

    Without `allow_files`, a job that names a sheet or an output is at fault, and no such file is looked at.
    """
    job, path = _open(source)
    faults, name = job.faults, _read_name(job, path)
    rows = find_rows(job, source.parent if isinstance(source, Path) else Path())
    sheet_path = rows.path if isinstance(rows, SheetFile) else None
    if not allow_files:
        _refuse_files(job, sheet_path is not None)
    outputs = read_outputs(job, name, path, sheet_path)
    work = Work(check_search)
    read_crawls(job, work)
    read_urls(job, work)
    rules = read_rules(job, outputs, sheet_path, currency, crawls=bool(work.crawls or work.crawl_templates))
    queries = QueryReader(job, work, rules.fetch.pages, datetime.now(UTC).astimezone(rules.zone))
    queries.read()
    queries.check_labels()

    if work.size(0) > limits.QUERIES:
        faults.add(1, f"the job passes the limit of {limits.QUERIES:,} queries and URLs. Split it.")
    sheet = read_rows(rows, work, (limits.QUERIES - work.size(0)) // max(1, len(work.templates)), faults)
    layout = _layout(
        work, sheet, *choose_key_and_name(rows.key if isinstance(rows, SheetFile) else (), sheet, work, faults)
    )
    _check_has_work(job, work, sheet, queries)
    if (len(work.query_templates) or len(work.queries)) > limits.SHEET_QUERIES and any(
        output.table == "sheet" for output in outputs
    ):
        cause = f"the table `sheet` has columns for at most {limits.SHEET_QUERIES:,} queries"
        faults.add(job.line("outputs"), f"{cause}. Use the table `queries`, or put the queries in `rows`.")
    if work.query_templates or len(work.queries) <= limits.SHEET_QUERIES:
        _check_ids(job, work, layout, queries)
    if faults:
        raise faults.error()
    if rules.answer and not queries.has_questions:
        faults.warn(job.line("answer"), "no query has a `question`, so nothing is answered. Add one to a query.")
    return Job(
        name=name,
        is_named=job.text("name") is not None,
        path=path,
        rules=rules,
        layout=layout.to_json(),
        providers=frozenset(_providers(work, sheet, rules, queries)),
        warnings=faults.warnings,
        deadline_place=faults.place(job.line("deadline") if rules.deadline else 1),
        _work=work,
        _sheet=sheet,
    )


def is_safe_name(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_NAME and not _UNSAFE_IN_A_NAME.search(name)


def _open(source: Path | JobText | Mapping[str, object]) -> tuple[Section, Path | None]:
    if isinstance(source, Path):
        faults = Faults(storable(str(source)))
        return Section(read_document(source, faults), JOB, faults), source.parent.resolve() / source.name
    if isinstance(source, JobText):
        faults = Faults(source.origin)
        data = source.text if isinstance(source.text, bytes) else source.text.encode(errors="replace")
        return Section(read_document(data, faults), JOB, faults), None
    faults = Faults("job")
    return Section(read_mapping(source, faults), JOB, faults), None


def _read_name(job: Section, path: Path | None) -> str:
    typed = job.text("name")
    if not typed and not path:
        job.faults.add(1, "a job with no file needs a `name` for its runs. Add one, as in name: news.")
        return "job"
    name = typed.value if typed else storable(path.stem if path else "")
    if not is_safe_name(name):
        rule = f'up to {_LONGEST_NAME} characters, none of @ / \\ : * ? " < > |, and no dot or dash first'
        fix = "Change it" if typed else "Add a `name:` line"
        job.faults.add(typed.line if typed else 1, f"{shown(name)} cannot name runs and files. {fix}: {rule}.")
    return name


def _refuse_files(job: Section, names_a_sheet: bool) -> None:
    has_outputs = any(True for _ in as_list(job.node("outputs")))
    if names_a_sheet:
        job.faults.add(job.line("rows"), "this job may name no file. Give rows as a list, as in [{vendor: Acme}].")
    if has_outputs:
        job.faults.add(job.line("outputs"), "this job may name no file. Remove outputs, and ask for the run's results.")
    if names_a_sheet or has_outputs:
        raise job.faults.error()


def _check_has_work(job: Section, work: Work, sheet: Sheet, queries: QueryReader) -> None:
    faults = job.faults
    if not work.size(len(sheet)) and not faults:
        if work.templates:
            faults.add(job.line("rows"), "the sheet has a header but no rows, so there is nothing to do. Add rows.")
        else:
            faults.add(1, "the job has no queries, no urls and no crawl. Add one, as in queries: [your query].")
    if LIBRARY in queries.provider_lines and not any(True for key in ("urls", "crawl") for _ in as_list(job.node(key))):
        cause = "provider: library searches the pages of this job's `urls` and `crawl`, and the job has neither"
        faults.add(queries.provider_lines[LIBRARY], f"{cause}. Add one of them, or choose another provider.")


def _check_ids(job: Section, work: Work, layout: Layout, queries: QueryReader) -> None:
    """Any run can be exported as a sheet, whatever the job's outputs are."""
    lines = {query.label: query.text.line for query in work.query_templates}
    for label, other in layout.clashes():
        clash = f"gives the sheet a column with the same name as {other}"
        if line := queries.id_lines.get(label):
            job.faults.add(line, f"the id {shown(label)} {clash}. Give the query another id, or rename the other one.")
        else:
            cause = f"query {label} has no id, so its position {clash}"
            job.faults.add(lines.get(label) or job.line("queries"), f"{cause}. Give it an id, as in id: price.")


def _layout(work: Work, sheet: Sheet, key: tuple[int, ...], name: int | None) -> Layout:
    per_row = [
        SheetQuery(
            q.label, q.text.masked_source, q.question.masked_source if q.question else None, q.value_type or ValueType()
        )
        for q in work.query_templates
    ]
    once = (SheetQuery(label, text, question, kind or ValueType()) for label, text, question, _, kind in work.queries)
    templates = tuple((template.label, template.text.masked_source) for template in work.templates)
    return Layout(sheet.columns, templates, tuple(per_row or islice(once, limits.SHEET_QUERIES)), key, name)


def _providers(work: Work, sheet: Sheet, rules: Rules, queries: QueryReader) -> Iterator[tuple[str, str]]:
    fetch = rules.fetch
    yield from (("search", provider) for provider in queries.provider_lines)
    if rules.answer and queries.has_questions:
        yield "chat", "model"
    if rules.crawls:
        yield "fetch", DIRECT
    has_urls = bool(work.urls or work.url_templates)
    # A model that is asked about the web may open a result, even where the job itself reads none.
    reads_results = queries.fetches_results or (rules.answer and queries.asks_the_web)
    if fetch.pdfs and (has_urls or reads_results):
        yield "fetch", fetch.pdfs
    if fetch.pdfs and has_urls and not reads_results:
        made = (query.url or "" for query in work.urls_of_rows(sheet) if not query.invalid)
        has_urls = any(fetch.provider_for(url) != fetch.pdfs for url in chain((url for _, url in work.urls), made))
    if has_urls or reads_results:
        yield "fetch", fetch.provider
