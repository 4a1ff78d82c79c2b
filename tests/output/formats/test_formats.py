import csv
import errno
import gc
import io
import json
import subprocess
import sys
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal
from xml.etree import ElementTree

import pyarrow.parquet
import pytest
from python_calamine import CalamineWorkbook

from nightcrawl.output.formats import tabs, workbook
from nightcrawl.output.formats.arrow import write_parquet
from nightcrawl.output.formats.cells import CUT_MARK, MOST_UNITS, Cutter
from nightcrawl.output.formats.text import write_jsonl, write_raw_csv, write_safe_csv
from nightcrawl.output.tables.table import Column, Kind, Table

FORMULAS = ["=1+1", "+86 10", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\n=1", "＝1+1"]
NOON = datetime(2026, 3, 1, 12, 0, 0, tzinfo=UTC)


def texts(*values, header="text"):
    return Table("results", "job@1", False, (Column(header, Kind.TEXT),), ((value,) for value in values))


def one_of_each_kind():
    row = ("青云", -1, -0.5, True, Decimal("0.00000075"), date(2026, 3, 1), NOON, ["a", "b"])
    columns = tuple(Column(kind.name.lower(), kind) for kind in Kind)
    return Table("results", "job@1", False, columns, iter([row, (None,) * len(row)]))


def written(write, table, *more):
    file = io.BytesIO()
    write(table, file, *more)
    file.seek(0)
    return file


def write_xlsx(table, file, cutter):
    return workbook.write_xlsx([table], file, cutter, None, {})


def csv_rows(file):
    return list(csv.reader(io.TextIOWrapper(file, encoding="utf-8-sig", newline="")))


def sheets(file):
    book = CalamineWorkbook.from_filelike(file)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_no_csv_cell_or_header_starts_a_formula():
    rows = csv_rows(written(write_safe_csv, texts(*FORMULAS, "a=b", "-5", "007", header="=name"), Cutter()))
    assert [cell for (cell,) in rows] == ["'=name", *(f"'{text}" for text in FORMULAS), "a=b", "-5", "007"]


@pytest.mark.parametrize("mark", ";\t")
def test_a_csv_cell_stays_whole_in_a_spreadsheet_that_splits_at_other_marks_too(mark):
    assert written(write_safe_csv, texts(f"a{mark}=1+1"), Cutter()).getvalue().endswith(f'"a{mark}=1+1"\r\n'.encode())


def test_csv_has_a_bom_and_leaves_numbers_alone():
    file = written(write_safe_csv, one_of_each_kind(), Cutter())
    assert file.getvalue().startswith(b"\xef\xbb\xbf")
    assert csv_rows(file)[1:] == [
        ["青云", "-1", "-0.5", "true", "0.00000075", "2026-03-01", "2026-03-01T12:00:00.000000+00:00", "a; b"],
        [""] * 8,
    ]


def test_raw_csv_is_exact():
    values = [*FORMULAS, 'a "b",\r\nc', "x" * 40_000]
    file = written(write_raw_csv, texts(*values))
    assert file.getvalue().startswith(b"text")
    assert [cell for (cell,) in csv_rows(file)[1:]] == values


@pytest.mark.parametrize("text", ["x" * (MOST_UNITS + 1), "😀" * 16_384, "x" + "😀" * 16_384], ids=len)
def test_a_long_cell_is_cut_by_utf16_units_and_never_within_a_character(text):
    cutter = Cutter()
    cell = cutter.fit(text)
    assert MOST_UNITS - 1 <= len(cell.encode("utf-16-le")) // 2 <= MOST_UNITS
    assert cell.endswith(CUT_MARK) and text.startswith(cell.removesuffix(CUT_MARK))
    assert cutter.cuts == 1


def test_a_cell_that_just_fits_is_cut_only_when_it_needs_the_apostrophe():
    plain, formula = "x" * MOST_UNITS, "=" * MOST_UNITS
    _, (kept,), (cut,) = csv_rows(written(write_safe_csv, texts(plain, formula), Cutter()))
    assert kept == plain
    assert len(cut) == MOST_UNITS and cut.startswith("'=") and cut.endswith(CUT_MARK)


def test_jsonl_has_real_booleans_and_exact_costs():
    first, second = map(json.loads, written(write_jsonl, one_of_each_kind()))
    assert first["boolean"] is True and first["money"] == "0.00000075"
    assert datetime.fromisoformat(first["time"]) == NOON
    assert set(second.values()) == {None}


def test_a_jsonl_row_is_one_line_to_any_reader():
    text = "a\u2028b\u2029c\x85d\ne\x0bf"
    (line,) = written(write_jsonl, texts(text)).getvalue().decode().splitlines()
    assert json.loads(line) == {"text": text}


def test_parquet_gives_back_every_kind():
    table = pyarrow.parquet.read_table(written(write_parquet, one_of_each_kind()))
    assert [tuple(row.values()) for row in table.to_pylist()] == list(one_of_each_kind().rows)


def test_long_texts_end_a_parquet_row_group_early():
    metadata = pyarrow.parquet.read_metadata(written(write_parquet, texts(*["x" * 1_000_000] * 13)))
    assert metadata.num_rows == 13 and metadata.num_row_groups > 2


def test_xlsx_cells_have_their_types():
    _, row = sheets(written(write_xlsx, one_of_each_kind(), Cutter()))["results"]
    assert row == ["青云", -1, -0.5, True, 0.00000075, date(2026, 3, 1), NOON.replace(tzinfo=None), "a; b"]


def test_xlsx_text_is_never_a_formula_a_link_a_number_or_markup():
    values = ["=1+1", "{=1+1}", "https://a.example/", "007", "<r><t>a</t> & b</r>", "_x0041_", " 青云 "]
    file = written(write_xlsx, texts(*values, "a\x08b\uffff", header="=name"), Cutter())
    sheet = ElementTree.fromstring(zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml"))
    assert not {element.tag.partition("}")[2] for element in sheet.iter()} & {"f", "hyperlink"}
    file.seek(0)
    assert [cell for (cell,) in sheets(file)["results"]] == ["=name", *values, "a\ufffdb\ufffd"]


def test_rows_past_a_sheets_limit_go_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(tabs, "ROWS_A_TAB", 2)
    assert sheets(written(write_xlsx, texts(*"abcd"), Cutter())) == {
        "results": [["text"], ["a"], ["b"]],
        "results 2": [["text"], ["c"], ["d"]],
    }


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("write", [write_parquet, lambda *given: write_xlsx(*given, Cutter())])
def test_a_full_disk_comes_through_the_libraries_as_itself(write):
    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() > 100:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with Full() as file, pytest.raises(OSError, match="No space"):
        write(one_of_each_kind(), file)
    gc.collect()


def test_the_heavy_libraries_wait_until_they_are_used():
    program = "import sys, nightcrawl.output.tables.export, nightcrawl.output.report; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert not {"pyarrow", "xlsxwriter", "jinja2"} & set(loaded.split())
