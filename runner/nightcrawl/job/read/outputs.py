"""Reads `outputs`, and refuses one that would fail or do harm only after the money is spent."""

import os
import re
from datetime import date
from pathlib import Path

from nightcrawl.job.faults import Faults, closest, shown
from nightcrawl.job.format.keys import KEYS
from nightcrawl.job.rules import Output
from nightcrawl.job.values.template import Template
from nightcrawl.job.yaml.document import Map, Node, Text
from nightcrawl.job.yaml.sections import Section, as_text
from nightcrawl.text.folding import normalize

_EXPORTS = (".csv", ".parquet", ".jsonl", ".xlsx")
_REPORTS = (".html", ".md")
_FIELDS = ("job", "date", "run")
# Stand-ins that no real path holds, to find where the date and the run's number fall in one.
_SOME_DATE, _SOME_RUN = date(1, 2, 3), 918273645


def locate(typed: str, folder: Path) -> Path:
    """A path from a job file, which may have been typed on Windows."""
    return folder / os.path.expanduser(typed.replace("\\", "/"))  # noqa: PTH111 - Path's own raises on "~draft.csv"


def checked_path(typed: str) -> str:
    if re.search(r"[\x00-\x1f\x85\u2028\u2029]", typed):
        raise ValueError("a backslash inside double quotes starts an escape, such as \\n. Use / in a path.")
    if re.search(r"(?i)\.(?:csv|parquet|jsonl|xlsx|html|md) *[,;，；、]", typed):
        raise ValueError(f"{shown(typed)} names more than one file. Give one; outputs can be a list.")
    return typed


def read_outputs(job: Section, name: str, job_path: Path | None, sheet_path: Path | None) -> tuple[Output, ...]:
    outputs = []
    lines: dict[str, int] = {}
    for node in job.items("outputs"):
        if not (output := _read_output(node, job_path.parent if job_path else Path.cwd(), job.faults)):
            continue
        target = output.resolve(name, _SOME_DATE, _SOME_RUN)
        spelling = _spelling(target)
        for noun, source in [("sheet", sheet_path), ("file", job_path)]:
            if source and (_may_be(spelling, source) or _is_same_file(target, source)):
                job.faults.add(node.line, f"this output would overwrite the job's own {noun}. Give it another name.")
        if spelling in lines:
            job.faults.add(node.line, f"this output is also named {job.faults.where(lines[spelling])}. Remove one.")
        if os.path.isdir(target):  # noqa: PTH112 - Path's own raises on a name that is too long
            job.faults.add(node.line, "this output is a folder. Name a file in it.")
        lines.setdefault(spelling, node.line)
        outputs.append(output)
    return tuple(outputs)


def _read_output(node: Node, folder: Path, faults: Faults) -> Output | None:
    spelt_out = isinstance(node, Map) and any(closest(key, KEYS["an output"]) for key in node.entries)
    section = Section(node if spelt_out else None, "an output", faults)
    options = section.values()
    text = section.text("path") if spelt_out else as_text(node, "an output", faults)
    if not text:
        if spelt_out and not isinstance(section.node("path"), Map):
            faults.add(node.line, "this output names no file. Add one, as in path: out/results.csv.")
        return None
    suffix = Path(text.value).suffix.lower()
    if suffix not in _EXPORTS + _REPORTS:
        kinds = ", ".join(_EXPORTS + _REPORTS)
        faults.add(text.line, f"the output {shown(text.value)} is of no known format. End its name in one of {kinds}.")
    elif suffix in _REPORTS and (options.get("raw") or options.get("table", "results") != "results"):
        faults.add(text.line, f"a {suffix} output is a report, which has no table or raw form. Remove those keys.")
    path = _read_path(text, folder, faults)
    return Output(path=path, **options) if path else None


def _read_path(text: Text, folder: Path, faults: Faults) -> str | None:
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
