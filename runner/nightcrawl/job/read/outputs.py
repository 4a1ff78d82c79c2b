"""Reads `outputs`, and refuses one that would fail or do harm only after the money is spent."""

import os
import re
from datetime import date
from pathlib import Path

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults, shown
from nightcrawl.job.read.sections import read_item
from nightcrawl.job.rules import EXPORTS, REPORTS, WORKBOOKS, Output, is_folder
from nightcrawl.job.values.template import Template
from nightcrawl.job.yaml.nodes import KeyValue, Node, Scalar, line_of
from nightcrawl.text.folding import normalize

_FIELDS = ("job", "date", "run")
# Stand-ins that no real path holds, to find where the date and the run's number fall in one.
_SOME_DATE, _SOME_RUN = date(1, 2, 3), 918273645


def locate(typed: str, folder: Path) -> Path:
    """A path from a job file, which may have been typed on Windows."""
    path = typed.replace("\\", "/")
    if "\0" in path.partition("/")[0]:  # it holds the place of a field, which is no user's name
        return folder / path
    return folder / os.path.expanduser(path)  # noqa: PTH111 - Path's own raises on "~draft.csv"


def checked_path(typed: str) -> str:
    if re.search(r"[\x00-\x1f\x85\u2028\u2029]", typed):
        raise ValueError("a backslash inside double quotes starts an escape, such as \\n. Use / in a path.")
    if re.search(r"(?i)\.(?:csv|parquet|jsonl|xlsx|html|md) *[,;，；、]", typed):
        raise ValueError(f"{shown(typed)} names more than one file. Give one; outputs can be a list.")
    return typed


def read_outputs(entry: KeyValue, name: str, job_path: Path | None, sheet_path: Path | None) -> tuple[Output, ...]:
    outputs, faults = [], entry.faults
    lines: dict[str, int] = {}
    for node in entry.items():
        if not (output := _read_output(node, job_path.parent if job_path else Path.cwd(), sheet_path, faults)):
            continue
        target = output.resolve(name, _SOME_DATE, _SOME_RUN)
        spelling = _spelling(target)
        for noun, source in [("sheet", sheet_path), ("file", job_path)]:
            if source and (_may_be(spelling, source) or _is_same_file(target, source)):
                faults.add(node.line, f"this output would overwrite the job's own {noun}. Give it another name.")
        if spelling in lines:
            faults.add(node.line, f"this output is also named {faults.where(lines[spelling])}. Remove one.")
        # Path's own raises on a name that is too long.
        if os.path.isdir(target) and not is_folder(target, output.table):  # noqa: PTH112
            faults.add(node.line, "this output is a folder. Name a file in it.")
        lines.setdefault(spelling, node.line)
        outputs.append(output)
    return tuple(outputs)


def _read_output(node: Node, folder: Path, sheet_path: Path | None, faults: Faults) -> Output | None:
    text, output = read_item(Output(path=""), node, faults)
    if not text:
        return None
    suffix = Path(text.value).suffix.lower()
    if text.value.endswith(("/", "\\")) and output.table is None:
        output = output.model_copy(update={"table": "pages"})
    if output.into:
        into = locate(output.into.replace("\0", ""), folder)
        if fault := fault_of_copy(into, suffix) or _fault_of_into(output, into, sheet_path):
            faults.add(line_of(node, "into"), f"into: {fault}")
    elif suffix not in EXPORTS + REPORTS and not is_folder(Path(text.value), output.table):
        kinds = ", ".join(EXPORTS + REPORTS)
        faults.add(text.line, f"the output {shown(text.value)} is of no known format. End its name in one of {kinds}.")
    elif suffix in REPORTS and (output.raw or output.table not in (None, "results")):
        faults.add(text.line, f"a {suffix} output is a report, which has no table or raw form. Remove those keys.")
    path = _read_path(text, folder, faults)
    return output.model_copy(update={"path": path}) if path else None


def _fault_of_into(output: Output, into: Path, sheet_path: Path | None) -> str | None:
    if not (sheet_path and (into == sheet_path or _is_same_file(into, sheet_path))):
        return f"{shown(into.name)} is not the file that the rows come from. Name the same workbook in `rows` and here."
    if output.raw or output.table not in (None, "sheet"):
        return "a filled workbook has no other table or raw form. Remove those keys."
    return None


def fault_of_copy(workbook: Path, suffix: str) -> str | None:
    if (kind := workbook.suffix.lower()) not in WORKBOOKS:
        return f"{shown(workbook.name)} is no {' or '.join(WORKBOOKS)} workbook. Save it as one, and name that."
    return None if suffix.lower() == kind else f"the copy of a {kind} workbook is one too. End its name in {kind}."


def fault_of_filling(cells: int) -> str | None:
    if cells > limits.FILLED_CELLS:
        cause = f"the job has {cells:,} cells, and a workbook is filled with at most {limits.FILLED_CELLS:,}"
        return f"{cause}. Use the table `sheet`, or split the rows."
    return None if cells else 'no query is about a row, so there is nothing to fill. Add one, as in "{vendor} prices".'


def _read_path(text: Scalar, folder: Path, faults: Faults) -> str | None:
    try:
        template = Template.parse(checked_path(text.value), text.line)
    except ValueError as error:
        faults.add(text.line, f"outputs: {error}")
        return None
    for key, name in zip(template.keys, template.names, strict=True):
        if key not in _FIELDS:
            faults.add(text.line, f"{{{name}}} means nothing in an output's path. Use {{job}}, {{date}} or {{run}}.")
    # NUL is in no path, so it can hold the fields' places while the folders' own braces are doubled.
    path = str(locate(template.fill({key: f"\0{key}\0" for key in template.keys}), folder))
    return re.sub("\0(.*?)\0", r"{\1}", os.path.normpath(path.replace("{", "{{").replace("}", "}}")))


def _spelling(path: Path) -> str:
    # Windows and macOS take two names that differ only in case, or in how accents are coded, for one file.
    return normalize("NFC", os.path.realpath(path)).casefold()


def _is_same_file(path: Path, other: Path) -> bool:
    """Under two names that differ in more than case, as through a hard link or a second mount."""
    try:
        return path.samefile(other)
    except OSError:
        return False


def _may_be(spelling: str, source: Path) -> bool:
    pattern = (
        re.escape(spelling).replace(re.escape(str(_SOME_DATE)), r"\d{4}-\d\d-\d\d").replace(str(_SOME_RUN), r"\d+")
    )
    return re.fullmatch(pattern, _spelling(source)) is not None
