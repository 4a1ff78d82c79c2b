"""A run's table as a file, in the format that the file's extension names."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nightcrawl.errors import UsageError
from nightcrawl.job import Rules
from nightcrawl.output.files import replacing
from nightcrawl.output.formats.cells import MOST_UNITS, Cutter
from nightcrawl.output.formats.text import write_jsonl, write_raw_csv, write_safe_csv
from nightcrawl.output.tables.definitions import open_table
from nightcrawl.output.wording import counted
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run

if TYPE_CHECKING:
    import pyarrow

_EXTENSIONS = (".csv", ".parquet", ".jsonl", ".xlsx")


@dataclass(frozen=True, slots=True)
class Exported:
    rows: int
    notices: tuple[str, ...]


def export(tx: Transaction, run: Run, path: Path, table: str = "results", raw: bool = False) -> Exported:
    """`raw` makes a CSV exact. Parquet and JSONL always are, and XLSX cannot be."""
    extension = path.suffix.lower()
    if extension not in _EXTENSIONS:
        raise UsageError(f"{path} names no export format. End it in one of {', '.join(_EXTENSIONS)}.")
    if _is_the_sheet(path, run):
        raise UsageError(f"{path} is the job's own sheet, and is left as it is. Name another file.")
    source, cutter = open_table(tx, run, table), Cutter()
    notices = []
    with replacing(path) as file:
        if extension == ".csv":
            rows = write_raw_csv(source, file) if raw else write_safe_csv(source, file, cutter)
        elif extension == ".jsonl":
            rows = write_jsonl(source, file)
        elif extension == ".parquet":
            from nightcrawl.output.formats.arrow import write_parquet

            rows = write_parquet(source, file)
        else:
            from nightcrawl.output.formats.workbook import ROWS_A_SHEET, write_xlsx

            rows = write_xlsx(source, file, cutter)
            if rows > ROWS_A_SHEET:
                notices.append(f"{path.name}: a sheet holds {ROWS_A_SHEET:,} rows, so the rest are in further sheets.")
    if cutter.cuts:
        notices.append(
            f"{path.name}: {counted(cutter.cuts, 'cell was', 'cells were')} cut to a spreadsheet's limit of "
            f"{MOST_UNITS:,} characters. Parquet, JSONL and --raw CSV keep the whole text."
        )
    if run.pruned and table in ("results", "queries"):
        notices.append(f"{run.name} was pruned, so page text and excerpts may be missing.")
    return Exported(rows, tuple(notices))


def _is_the_sheet(path: Path, run: Run) -> bool:
    sheet = Rules.model_validate_json(run.rules).sheet
    try:
        return sheet is not None and path.samefile(sheet)
    except OSError:
        return False


def arrow_table(tx: Transaction, run: Run, table: str) -> "pyarrow.Table":
    from nightcrawl.output.formats.arrow import to_arrow

    return to_arrow(open_table(tx, run, table))
