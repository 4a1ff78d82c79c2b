"""Reads `rows`, from a file or from the job itself, and checks that they have the columns that templates name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from nightcrawl.job import limits
from nightcrawl.job.expand import Work
from nightcrawl.job.faults import Faults, SheetError, closest, masked, shown
from nightcrawl.job.format.keys import RowsKeys
from nightcrawl.job.read.links import with_links_noted
from nightcrawl.job.read.outputs import checked_path, locate
from nightcrawl.job.read.sections import read_spelt_out
from nightcrawl.job.sheets.files import is_workbook, read_file
from nightcrawl.job.sheets.sheet import Header, Record, Sheet, make_sheet
from nightcrawl.job.values.addresses import path_of, without_home_page
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key
from nightcrawl.job.yaml.nodes import Items, KeyValue, Map, Node, Scalar, as_list, as_text, is_absent


@dataclass(frozen=True, slots=True)
class SheetFile:
    path: Path
    name: str
    """The path as it reads from where the command was typed."""
    line: int
    keys: RowsKeys


def find_rows(rows: KeyValue, folder: Path) -> SheetFile | Items | Map | None:
    """The file that `rows` names, or the rows typed in the job."""
    node = rows.node
    if node is None or is_absent(node):
        return None
    if isinstance(node, Items) and len(node.packed) == 1 and isinstance(only := next(iter(node)), Scalar):
        node = only
    if isinstance(node, Items) or (isinstance(node, Map) and not _names_a_file(node)):
        return node
    file, keys = read_spelt_out(RowsKeys(), node, rows.faults) if isinstance(node, Map) else (node, RowsKeys())
    if not file or not rows.parsed(file, checked_path):
        raise rows.faults.error()
    return SheetFile(locate(file.value, folder.resolve()), str(locate(file.value, folder)), file.line, keys)


def _names_a_file(node: Map) -> bool:
    """A single typed row may well have a column named key."""
    return any(
        (key in RowsKeys.job_keys() and key != "key")
        or (isinstance(value, Scalar) and value.value.endswith((".csv", ".xlsx")))
        for key, (_, value) in node.entries.items()
    )


def read_rows(rows: SheetFile | Items | Map | None, work: Work, most_rows: int, faults: Faults) -> Sheet:
    uses = work.uses
    name = rows.name if isinstance(rows, SheetFile) else faults.file
    if rows is None:
        for template in uses:
            fix = "Add `rows`, or double the braces ({{ and }}) to keep them as text."
            faults.add(template.line, f"{{{template.names[0]}}} names a column, but the job has no rows. {fix}")
        return Sheet(name)
    if not uses:
        faults.warn(rows.line, 'no query or URL names a column, so the rows are not used. Name one, as in "{vendor}".')
    try:
        if isinstance(rows, SheetFile):
            with rows.path.open("rb") as file:
                sheet = _read_file(file, rows, work, most_rows, faults) if uses else Sheet(name)
        else:
            sheet = _read_inline(rows, most_rows, faults) if uses else Sheet(name)
    except FileNotFoundError:
        faults.add(rows.line, f"there is no sheet {name}. Check its path, which starts from the job file's folder.")
    except OSError as error:
        faults.add(rows.line, f"the sheet {name} cannot be read ({error.strerror}). Name a file that you may read.")
    except SheetError as error:
        faults.add(error.line, str(error), sheet=name)
    else:
        if _has_columns(sheet, uses, "the rows" if name == faults.file else name, faults) and uses and not sheet:
            faults.warn(rows.line, f"{name} has a header but no rows. Add some under it.")
        _warn_of_paths(sheet, work, faults)
        return sheet
    return Sheet(name)


def _warn_of_paths(sheet: Sheet, work: Work, faults: Faults) -> None:
    """A path may be meant, as in github.com/acme, so it is kept."""
    lines = work.site_columns
    for place, name in enumerate(sheet.columns):
        if column_key(name) in lines:
            cells = (cells[place] for _, cells, _ in sheet.from_row(0) if "/" in cells[place])
            paths = [cell for cell in cells if path_of(without_home_page(re.split("[?#]", cell)[0])).strip("/")]
            if paths:
                first = shown(masked(paths[0], is_address=True))
                cause = f"{{{name}}} stands for a site here, but {len(paths):,} of its cells have a path, as {first}"
                faults.warn(lines[column_key(name)], f"{cause}. It is kept. To mean the whole site, remove it.")


def _read_file(file: BinaryIO, rows: SheetFile, work: Work, most_rows: int, faults: Faults) -> Sheet:
    wanted, keys = work.columns, rows.keys
    links: dict[int, dict[str, str]] = {}
    has_links = is_workbook(file, rows.path)
    header, records = read_file(file, rows.path, keys, wanted, partial(faults.warn, rows.line))
    if header and has_links:
        records = with_links_noted(records, header, work, links, partial(faults.warn, sheet=rows.name))
    if header is None:
        raise SheetError("the sheet is empty. Give it a header that names its columns, and rows under it.")
    sheet = replace(make_sheet(rows.name, header, records, most_rows, faults, keys.total_rows), links=links)
    may_be_a_title = sum(map(bool, header.cells)) == 1  # which may have more lines
    for line, cells, surplus in islice(sheet.from_row(0), 10 if may_be_a_title else 1):
        if wanted <= {column_key(part) for cell in cells + surplus for part in re.split("[,;\t]", cell)}:
            cause = f"this row looks like the header, but so does line {header.line}"
            raise SheetError(f"{cause}. If that line is a title, remove it. If not, move this row down.", line)
    return sheet


def _read_inline(rows: Items | Map, most_rows: int, faults: Faults) -> Sheet:
    names: dict[str, str] = {}
    unquoted: set[str] = set()
    for row in as_list(rows):
        if isinstance(row, Map):
            for name, (_, node) in row.entries.items():
                names.setdefault(key := column_key(name), name)
                if isinstance(node, Scalar) and node.plain and node.value:
                    unquoted.add(key)
        elif not is_absent(row):
            fix = 'Write it as {vendor: Acme, domain: acme.example}, with a plain ":" and a space after each name.'
            faults.add(row.line, f"this row does not name its columns. {fix}")
        if len(names) > limits.COLUMNS:
            raise SheetError(f"the rows pass the limit of {limits.COLUMNS:,} columns. Remove some.", row.line)
    if not names:
        raise SheetError("rows has no cells. Add a row, as in rows: [{vendor: Acme}], or name a sheet.", rows.line)
    header = Header(rows.line, list(names.values()), complete=True, fit=0, texts=names.keys() - unquoted)
    records = _inline_records(as_list(rows), list(names), faults)
    sheet = make_sheet(faults.file, header, records, most_rows, faults, "keep")
    # A mapping has no lines for a row's message to name.
    return replace(sheet, name="") if faults.key_path else sheet


def _inline_records(rows: Iterable[Node], keys: list[str], faults: Faults) -> Iterator[Record]:
    for row in rows:
        if not isinstance(row, Map):
            continue
        cells: dict[str, str] = {}
        for name, (line, node) in row.entries.items():
            if column_key(name) in cells:
                faults.add(line, f"this row has two columns named {name}. Rename or remove one.")
            text = as_text(node, f"the column {name}", faults)
            cells[column_key(name)] = text.value if text and not is_absent(text) else ""
        yield row.line, [cells.get(key, "") for key in keys]


def _has_columns(sheet: Sheet, uses: Sequence[Template], where: str, faults: Faults) -> bool:
    known = set(map(column_key, sheet.columns))
    missing = {
        (template.line, name): None
        for template in uses
        for key, name in zip(template.keys, template.names, strict=True)
        if key not in known
    }
    for line, name in missing:
        match = closest(name, sheet.columns)
        fix = f"Did you mean {{{match}}}?" if match else "Name one of them, or add the column to the header."
        if any(column_key(name) in map(column_key, re.split("[，；：|]", column)) for column in sheet.columns):
            fix = "Full-width punctuation and | do not divide columns. Type plain commas, and plain colons in a job."
        faults.add(line, f"{{{name}}} is not a column of {where} ({sheet.listed}). {fix}")
    return not missing
