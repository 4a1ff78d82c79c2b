"""A job, and the one way to get one: from its file."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from nightcrawl.job import limits
from nightcrawl.job.expand import Work
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.query import Query
from nightcrawl.job.read.outputs import read_outputs
from nightcrawl.job.read.rows import SheetFile, find_rows, read_rows
from nightcrawl.job.read.rules import read_rules
from nightcrawl.job.read.work import read_work
from nightcrawl.job.rules import Rules
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.values.text import column_key
from nightcrawl.job.yaml.document import read_document
from nightcrawl.job.yaml.sections import JOB, Section
from nightcrawl.text import storable

_UNSAFE_IN_A_NAME = re.compile(r'[@/\\:*?"<>|\x00-\x1f]|^[-. ]|[. ]$')
# Leaves room for a date and an extension in a file name of 255 bytes.
_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Job:
    name: str
    path: Path
    rules: Rules
    columns: tuple[str, ...]
    """The sheet's trimmed headers, in the order of each row's cells."""
    templates: tuple[tuple[str, str], ...]
    """The label and text of each query and URL that is made once for every row."""
    warnings: tuple[str, ...]
    fingerprint: str
    """Equal for two jobs exactly when they ask for the same work."""
    deadline_place: str
    """`FILE:LINE`. Whether the deadline is past matters only once it is known that no flag replaces it."""
    _work: Work = field(repr=False, compare=False)
    _sheet: Sheet = field(repr=False, compare=False)

    def expand(self, started: datetime) -> Iterator[Query]:
        """Every query and then every URL, in job order, for a run that began at `started`. It reads no file."""
        return self._work.expand(self._sheet, started.astimezone(self.rules.zone))


def load_job(path: Path, currency: str = "USD") -> Job:
    """Read and check a job file and its sheet, or raise JobError with every fault, one a line."""
    faults = Faults(storable(str(path)))
    root = read_document(path, faults)
    path = path.parent.resolve() / path.name
    job = Section(root, JOB, faults)
    name = _read_name(job, path)
    rows = find_rows(job, path.parent)
    sheet_path = rows.path if isinstance(rows, SheetFile) else None
    outputs = read_outputs(job, name, path, sheet_path)
    rules = read_rules(job, outputs, storable(str(sheet_path)) if sheet_path else None, currency)
    work = read_work(job, rules.fetch.pages, datetime.now(UTC).astimezone(rules.zone))

    templates = [(query.label, query.text.source) for query in work.query_templates]
    templates += [(url.label, url.text.source) for url in work.url_templates]
    typed = len(work.queries) + len(work.urls)
    if typed > limits.QUERIES:
        faults.add(root.line, f"the job passes the limit of {limits.QUERIES:,} queries and URLs. Split it.")
    sheet = read_rows(rows, work.uses, (limits.QUERIES - typed) // max(1, len(templates)), faults)
    if not typed and not sheet and not faults:
        if templates:
            faults.add(job.line("rows"), "the sheet has a header but no rows, so there is nothing to do. Add rows.")
        else:
            faults.add(root.line, "the job has no queries and no urls. Add some, as in queries: [your query].")
    if faults:
        raise faults.error()
    if rules.answer and not work.has_questions:
        faults.warn(job.line("answer"), "no query has a `question`, so nothing is answered. Add one to a query.")
    fingerprint = _fingerprint(work, sheet, rules)
    place = f"{faults.file}:{job.line('deadline') if rules.deadline else 1}"
    return Job(name, path, rules, sheet.columns, tuple(templates), faults.warnings, fingerprint, place, work, sheet)


def is_safe_name(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_NAME and not _UNSAFE_IN_A_NAME.search(name)


def _read_name(job: Section, path: Path) -> str:
    typed = job.text("name")
    name = typed.value if typed else storable(path.stem)
    if not is_safe_name(name):
        rule = f'up to {_LONGEST_NAME} characters, none of @ / \\ : * ? " < > |, and no dot or dash first'
        mend = "Change it" if typed else "Add a `name:` line"
        job.faults.add(typed.line if typed else 1, f"{shown(name)} cannot name runs and files. {mend}: {rule}.")
    return name


def _fingerprint(work: Work, sheet: Sheet, rules: Rules) -> str:
    digest = hashlib.sha256()

    def add(*parts: str) -> None:
        # No part holds NUL, so the marks cannot be mistaken for text.
        digest.update(f"{len(parts)}\0{chr(0).join(parts)}\0".encode())

    searched = (rules.fetch.stand_ins, rules.fetch.check_content, rules.reuse)
    add(repr(searched), rules.answer.model_dump_json() if rules.answer else "")
    add(repr(work.query_templates), repr(work.url_templates), *map(column_key, sheet.columns))
    last, described = None, ""
    for label, text, question, search in work.queries:
        if search is not last:
            last, described = search, repr(search)
        add(label, text, question or "", described)
    for label, url in work.urls:
        add(label, url)
    for _, cells, surplus in sheet:
        add(*cells, *surplus)
    return digest.hexdigest()
