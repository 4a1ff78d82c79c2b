"""Reads a job and its sheet, and checks that its parts fit together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from nightcrawl.catalog import DIRECT, LIBRARY
from nightcrawl.errors import JobError
from nightcrawl.job import limits
from nightcrawl.job.expand import Work
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.format.keys import JobKeys
from nightcrawl.job.job import Job, JobText
from nightcrawl.job.layout import Layout, SheetQuery
from nightcrawl.job.query import ValueType
from nightcrawl.job.read.addresses import read_crawls, read_urls
from nightcrawl.job.read.outputs import fault_of_filling, read_outputs
from nightcrawl.job.read.queries import QueryReader
from nightcrawl.job.read.row_key import choose_key_and_name
from nightcrawl.job.read.rows import SheetFile, find_rows, read_rows
from nightcrawl.job.read.search import SearchCheck
from nightcrawl.job.read.sections import read_section
from nightcrawl.job.rules import Rules
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.yaml.document import read_document
from nightcrawl.job.yaml.mapping import read_mapping
from nightcrawl.job.yaml.nodes import Node, Scalar, line_of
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
    root, faults = _open(source)
    path = source.parent.resolve() / source.name if isinstance(source, Path) else None
    job, work = read_section(JobKeys, root, faults), Work(check_search)
    name = _read_name(job.name, path, faults)
    rows = find_rows(job.rows, source.parent if isinstance(source, Path) else Path())
    file = rows if isinstance(rows, SheetFile) else None
    if not allow_files and (file or job.outputs):
        raise _refusal_of_files(job, file, faults)
    outputs = read_outputs(job.outputs, name, path, file.path if file else None)
    read_crawls(job.crawl, work)
    read_urls(job.urls, work)
    own = {
        "outputs": outputs,
        "crawls": bool(work.crawls or work.crawl_templates),
        "is_agents": not allow_files,
        "sheet": storable(str(file.path)) if file else None,
        "sheet_tab": file.keys.sheet if file else None,
    }
    rules = Rules.model_validate(vars(job) | own)
    if rules.is_agents and rules.fetch.browser:
        faults.add(line_of(root, "fetch", "browser"), "an agent's job cannot use the browser. Remove fetch.browser.")
    if (typed := rules.budget.currency) and typed != currency.upper():
        cause = f"cost: {rules.budget.cost} is in {typed}, but prices are set in {currency}"
        fix = f"Write the cap in {currency}, or set NIGHTCRAWL_CURRENCY={typed}."
        faults.add(line_of(root, "budget", "cost"), f"{cause}. {fix}")

    queries = QueryReader(job, root, work, faults)
    queries.read()
    if work.size(0) > limits.QUERIES:
        faults.add(1, f"the job passes the limit of {limits.QUERIES:,} queries and URLs. Split it.")
    sheet = read_rows(rows, work, (limits.QUERIES - work.size(0)) // max(1, len(work.templates)), faults)
    layout = _layout(work, sheet, file.keys.key if file else (), faults)

    _check_has_work(job, work, sheet, queries, faults)
    # Any run can be exported as a sheet later, whatever the job's outputs are.
    if work.query_templates or len(work.queries) <= limits.SHEET_QUERIES:
        queries.check_columns(layout)
    is_too_wide = (len(work.query_templates) or len(work.queries)) > limits.SHEET_QUERIES
    if is_too_wide and any(output.table == "sheet" for output in outputs):
        cause = f"the table `sheet` has columns for at most {limits.SHEET_QUERIES:,} queries"
        faults.add(job.outputs.line, f"{cause}. Use the table `queries`, or put the queries in `rows`.")
    cells = len(sheet) * len(work.query_templates)
    if any(output.into for output in outputs) and not faults and (fault := fault_of_filling(cells)):
        faults.add(job.outputs.line, f"into: {fault}")
    if faults:
        raise faults.error()
    if rules.answer and not queries.has_questions:
        faults.warn(line_of(root, "answer"), "no query has a `question`, so nothing is answered. Add one to a query.")
    providers = frozenset(_providers(work, sheet, rules, queries))
    if rules.fetch.browser and rules.fetch.provider != DIRECT and ("fetch", rules.fetch.provider) in providers:
        advice = "To render the job's `urls` and search results, add provider: direct."
        faults.warn(line_of(root, "fetch", "browser"), f"the browser is only for directly read pages. {advice}")
    return Job(
        name=name,
        is_named=job.name is not None,
        path=path,
        rules=rules.model_copy(update={"sheet_columns": tuple(sorted(work.columns))}),
        layout=layout.to_json(),
        providers=providers,
        warnings=faults.warnings,
        deadline_place=faults.place(line_of(root, "deadline") or 1),
        _work=work,
        _sheet=sheet,
    )


def is_safe_name(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_NAME and not _UNSAFE_IN_A_NAME.search(name)


def _open(source: Path | JobText | Mapping[str, object]) -> tuple[Node, Faults]:
    if isinstance(source, Path):
        faults = Faults(storable(str(source)))
        return read_document(source, faults), faults
    if isinstance(source, JobText):
        faults = Faults(source.origin)
        data = source.text if isinstance(source.text, bytes) else source.text.encode(errors="replace")
        return read_document(data, faults), faults
    faults = Faults("job")
    return read_mapping(source, faults), faults


def _read_name(typed: Scalar | None, path: Path | None, faults: Faults) -> str:
    if not typed and not path:
        faults.add(1, "a job with no file needs a `name` for its runs. Add one, as in name: news.")
        return "job"
    name = typed.value if typed else storable(path.stem if path else "")
    if not is_safe_name(name):
        rule = f'up to {_LONGEST_NAME} characters, none of @ / \\ : * ? " < > |, and no dot or dash first'
        fix = "Change it" if typed else "Add a `name:` line"
        faults.add(typed.line if typed else 1, f"{shown(name)} cannot name runs and files. {fix}: {rule}.")
    return name


def _refusal_of_files(job: JobKeys, file: SheetFile | None, faults: Faults) -> JobError:
    if file:
        faults.add(job.rows.line, "this job may name no file. Give rows as a list, as in [{vendor: Acme}].")
    if job.outputs:
        faults.add(job.outputs.line, "this job may name no file. Remove outputs, and ask for the run's results.")
    return faults.error()


def _check_has_work(job: JobKeys, work: Work, sheet: Sheet, queries: QueryReader, faults: Faults) -> None:
    if not work.size(len(sheet)) and not faults:
        if work.templates:
            faults.add(job.rows.line, "the sheet has a header but no rows, so there is nothing to do. Add rows.")
        else:
            faults.add(1, "the job has no queries, no urls and no crawl. Add one, as in queries: [your query].")
    if LIBRARY in queries.provider_lines and not (job.urls or job.crawl or faults):
        cause = "provider: library searches the pages of this job's `urls` and `crawl`, and the job has neither"
        faults.add(queries.provider_lines[LIBRARY], f"{cause}. Add one of them, or choose another provider.")


def _layout(work: Work, sheet: Sheet, typed_key: Sequence[Scalar], faults: Faults) -> Layout:
    key, name = choose_key_and_name(typed_key, sheet, work, faults)
    queries = []
    for query in work.query_templates:
        keys, text = query.keys, query.text.masked_source
        question = keys.question.masked_source if keys.question else None
        queries.append(SheetQuery(query.label, text, question, keys.value_type or ValueType(), keys.column))
    for label, text, keys in () if queries else islice(work.queries, limits.SHEET_QUERIES):
        queries.append(SheetQuery(label, text, keys.question_for({}), keys.value_type or ValueType()))
    templates = tuple((template.label, template.text.masked_source) for template in work.templates)
    return Layout(sheet.columns, templates, tuple(queries), key, name, sheet.texts, bool(typed_key))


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
