"""Sheets as people save them."""

import zipfile
from datetime import UTC, date, datetime, time

import pytest
import xlsxwriter

from nightcrawl.errors import JobError
from nightcrawl.job import limits, load_job

STARTED = datetime(2030, 3, 10, tzinfo=UTC)
CLEAN = 'id,vendor\n007,Zoë Labs\n008,"青云, Inc"\n'


@pytest.fixture
def load(tmp_path):
    def load(content=None, rows="rows.csv"):
        if content is not None:
            (tmp_path / "rows.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "job.yaml").write_text(f"rows: {rows}\nqueries: '{{vendor}} export'\n", encoding="utf-8")
        return load_job(tmp_path / "job.yaml")

    return load


@pytest.fixture
def workbook(tmp_path):
    return xlsxwriter.Workbook(tmp_path / "rows.xlsx")


def cells(job):
    return [query.cells for query in job.expand(STARTED)]


@pytest.mark.parametrize(
    "saved",
    [
        (CLEAN + ",\n").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n") + "\x1a",
        CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        "id\tvendor\r\n007\tZoë Labs\r\n008\t青云, Inc\r\n".encode("utf-16"),
        "id;vendor\n007;Zoë Labs\n008;青云, Inc\n",
        "sep=|\nid|vendor\n007|Zoë Labs\n008|青云, Inc\n",
        '"Vendors, March\n\n ID , Vendor \n007, Zoë Labs\xa0\n\n008, "青云, Inc" \n',
        ',id,vendor,,\n,007,Zoë Labs,,\n,008,"青云, Inc",,\n',
        'id,vendor\n007,Zoë Labs\nid,vendor\n008,"青云, Inc"\n',
    ],
)
def test_every_way_of_saving_a_sheet_is_the_same_work(load, saved):
    job = load(saved)
    assert [(query.row, query.cells, query.text) for query in job.expand(STARTED)] == [
        (1, ("007", "Zoë Labs"), "Zoë Labs export"),
        (2, ("008", "青云, Inc"), "青云, Inc export"),
    ]
    assert job.fingerprint == load(CLEAN).fingerprint


def test_a_single_column_keeps_its_commas_and_quotes(load):
    job = load('vendor\nAster, Inc\n"Birch; Sons"\n"Cinder" Labs\n5" Disks\n')
    assert cells(job) == [("Aster, Inc",), ("Birch; Sons",), ('"Cinder" Labs',), ('5" Disks',)]


def test_a_cell_of_several_lines_is_kept_whole_and_searched_as_one_line(load):
    first, second = load('vendor,n\r\n"Aster\r\nData",1\r\n,2\r\n').expand(STARTED)
    assert (first.cells[0], first.text) == ("Aster\nData", "Aster Data export")
    assert second.invalid.startswith('rows.csv line 4: the cell under "vendor" is empty.')


def test_a_bad_row_is_a_gap_and_the_rest_go_on(load):
    queries = list(load(f"vendor,n\nAster\nBirch, Inc,2\n{'x' * 122},3\n#N/A,4\n{'x' * 121},5\n").expand(STARTED))
    assert [query.request is None for query in queries] == [False, True, True, True, False]
    assert [query.cells[1] for query in queries] == ["", "Inc", "3", "4", "5"]
    for query, clue in zip(queries[1:], ["more cells than the header", "129 characters", "#N/A"], strict=False):
        assert clue in query.invalid


def test_a_column_with_cells_but_no_header_is_kept(load):
    job = load(",vendor,,note\n1,Aster,,x\n")
    assert (job.columns, cells(job)) == (("column_1", "vendor", "note"), [("1", "Aster", "x")])


@pytest.mark.parametrize("label", ["gb18030", "GBK", "cp936"])
def test_a_named_encoding_is_used(load, label):
    assert cells(load("vendor\n青云\n".encode("gbk"), f"{{file: rows.csv, encoding: {label}}}")) == [("青云",)]


@pytest.mark.parametrize(
    ("content", "clue"),
    [
        ("vendor\nAster\n青云科技\n".encode("gbk"), r"rows\.csv:3: .*encoding: gb18030"),
        ("vendor\nAster\n".encode("utf-16-le"), r"rows\.csv:1: .*utf-16"),
        ("vendor,n, Vendor\na,b,c\n", r"rows\.csv:1: two columns, numbers 1 and 3"),
        ('vendor,n\nAster,1\n"Birch,2\nCinder,3\n', r"rows\.csv:3: a quote opens"),
        ('vendor,n\n"Birch,2\n"Cinder",3\n', r"rows\.csv:2: a quote opens"),
        ("Title\nid;vendors\n1;a\n", r"job\.yaml:2: .*\(id, vendors\)\. Did you mean \{vendors\}"),
        ("vendor，n\nAster，1\n", "Type plain commas"),
        pytest.param("vendor" + ",n" * 1000 + '\n"never read', "1,000 columns", id="wide"),
        ("", "empty"),
        ("vendor\n", "no rows"),
        (b"\xd0\xcf\x11\xe0rest", r"\.xls"),
        (b"PK\x03\x04rest", "damaged"),
        (None, r"job\.yaml:1: there is no sheet"),
    ],
)
def test_a_sheet_that_cannot_be_read_surely_is_a_fault(load, content, clue):
    with pytest.raises(JobError, match=clue):
        load(content)


def test_a_sheet_changed_after_loading_changes_nothing(load, tmp_path):
    job = load("vendor\n" + "".join(f"v{n}\n" for n in range(1200)))
    (tmp_path / "rows.csv").write_bytes(b"\xff")
    assert cells(job) == cells(job) == [(f"v{n}",) for n in range(1200)]


def test_inline_rows_may_differ_in_their_columns(load):
    job = load(rows="[{vendor: no, id: 007}, {Vendor: 1.10, note: x}]")
    assert (job.columns, cells(job)) == (("vendor", "id", "note"), [("no", "007", ""), ("1.10", "", "x")])


def test_workbook_cells_read_as_a_person_would_type_them(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, ["vendor", 2024, "c", "d", "e", "f", "g", "h", "i"])
    sheet.write_row(1, 0, ["007", 12, 0.1 + 0.2, 13800138000, True, 1e-7])
    for column, (value, form) in enumerate([(date(2030, 1, 2), "yyyy-mm-dd"), (time(6, 30), "hh:mm"), (1.5, "[h]:mm")]):
        sheet.write(1, 6 + column, value, workbook.add_format({"num_format": form}))
    workbook.close()
    job = load(rows="rows.xlsx")
    assert job.columns[1] == "2024"
    assert cells(job) == [
        ("007", "12", "0.3", "13800138000", "TRUE", "0.0000001", "2030-01-02", "06:30:00", "36:00:00")
    ]


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (2415, "000000", "002415"),
        (0.15, 9, "15%"),
        (-0.071, "0.00%;[Red]-0.00%", "-7.1%"),
        (15, '0"%"', "15"),
        (12, "#,##0.00", "12"),
        ("n/a", "0%", "n/a"),
    ],
)
def test_a_workbook_number_keeps_its_leading_zeros_and_percent_sign(load, workbook, value, form, text):
    sheet = workbook.add_worksheet()
    sheet.write_row(2, 1, ["vendor", "n"])
    sheet.write(3, 1, value, workbook.add_format({"num_format": form}))
    sheet.write(3, 2, 7)
    workbook.close()
    assert cells(load(rows="rows.xlsx")) == [(text, "7")]


def test_a_workbooks_error_is_a_gap_that_keeps_its_row(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", "", "Birch"])
    sheet.write_formula(1, 0, "=NA()", None, "#N/A")
    workbook.close()
    first, second = load(rows="rows.xlsx").expand(STARTED)
    assert "holds the error #N/A" in first.invalid
    assert (second.row, second.text) == (2, "Birch export")


@pytest.mark.parametrize("error", ["#SPILL!", "#ERROR!", "Err:502"])
def test_no_spreadsheets_error_is_searched_for(load, error):
    assert [query.request for query in load(f"vendor\n{error}\n").expand(STARTED)] == [None]


def test_a_cell_merged_over_rows_belongs_to_each_of_them(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_row(1, 1, ["vendor", "product"])
    sheet.merge_range(2, 1, 3, 1, "Aster")
    sheet.write_column(2, 2, ["a", "b", "c"])
    workbook.close()
    assert cells(load(rows="rows.xlsx")) == [("Aster", "a"), ("Aster", "b"), ("", "c")]


def test_hidden_rows_and_formulas_without_a_value_draw_warnings(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", "", "", "Aster"])
    sheet.write_formula(1, 0, "=A4", None, "")
    for row in (2, 3):
        sheet.set_row(row, options={"hidden": True})
    workbook.close()
    job = load(rows="rows.xlsx")
    assert cells(job) == [("Aster",)]
    assert "no saved value" in job.warnings[0]
    assert "hidden or filtered out are read too (1, from row 4)" in job.warnings[1]


def test_a_value_that_its_format_cannot_hold_is_a_fault(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", *["Aster"] * 300])
    sheet.write(301, 0, 13800138000, workbook.add_format({"num_format": "[h]:mm"}))
    workbook.close()
    with pytest.raises(JobError, match="Save it again"):
        load(rows="rows.xlsx")


@pytest.mark.parametrize("label", ["Grand Total", "合计"])
def test_a_row_of_totals_is_kept_with_a_warning(load, label):
    job = load(f"vendor,n\nAster,1\n{label},1\n")
    assert cells(job)[-1] == (label, "1")
    assert f'rows.csv:3: the last row starts with "{label}"' in job.warnings[0]


def test_a_workbook_is_the_same_work_as_its_csv_wherever_the_table_lies(load, workbook):
    workbook.add_worksheet("Empty")
    workbook.add_worksheet("Notes").write(0, 0, "Read me")
    sheet = workbook.add_worksheet("Vendors")
    for row, values in [(2, ["March"]), (4, ["id", "vendor"]), (5, ["007", "Zoë Labs"]), (7, ["008", "青云, Inc"])]:
        sheet.write_row(row, 2, values)
    sheet.write_blank(1_000_000, 16_000, None, workbook.add_format({"bold": True}))
    workbook.close()
    assert load(rows="rows.xlsx").fingerprint == load(CLEAN).fingerprint


def test_a_workbooks_sheet_can_be_chosen(load, workbook):
    workbook.add_worksheet("Old").write_column(0, 0, ["vendor", "Aster"])
    sheet = workbook.add_worksheet("New")
    sheet.write_column(2, 1, ["vendor", "x" * 200])
    workbook.close()
    assert 'only the sheet "Old" is read' in load(rows="rows.xlsx").warnings[0]
    (query,) = load(rows="{file: rows.xlsx, sheet: new}").expand(STARTED)
    assert query.invalid.startswith("rows.xlsx line 4:")
    with pytest.raises(JobError, match="Name one of: Old, New"):
        load(rows="{file: rows.xlsx, sheet: Newer}")


def test_a_far_away_cell_is_refused_before_the_grid_is_built(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", "Aster"])
    sheet.write(1_048_575, 16_383, 1)
    workbook.close()
    with pytest.raises(JobError, match="row 1048576 and column 16384"):
        load(rows="rows.xlsx")


@pytest.mark.parametrize(("limit", "clue"), [(20_000, "unpacked"), (200_000, "the text of the sheet")])
def test_a_workbook_is_measured_as_it_would_be_in_memory(load, workbook, monkeypatch, limit, clue):
    workbook.add_worksheet().write_column(0, 0, ["vendor", *["x" * 30_000] * 10])
    workbook.close()
    monkeypatch.setattr(limits, "SHEET_BYTES", limit)
    with pytest.raises(JobError, match=clue):
        load(rows="rows.xlsx")


def test_cells_that_do_not_give_their_place_are_measured_too(load, workbook, tmp_path):
    workbook.add_worksheet().write(0, 0, "vendor")
    workbook.close()
    far_row = b'<row r="1000">' + b"<c/>" * 9_999 + b"<c><v>1</v></c></row></sheetData>"
    with zipfile.ZipFile(tmp_path / "rows.xlsx") as near, zipfile.ZipFile(tmp_path / "far.xlsx", "w") as far:
        for name in near.namelist():
            far.writestr(name, near.read(name).replace(b"</sheetData>", far_row))
    with pytest.raises(JobError, match="row 1000 and column 10000"):
        load(rows="far.xlsx")


def test_a_title_that_passes_for_the_header_draws_a_warning(load):
    (warning,) = load("Vendor\n\n" + CLEAN).warnings
    assert "rows.csv:3: this row looks like the header" in warning
