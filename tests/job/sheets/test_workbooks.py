"""Workbooks as people save them."""

import zipfile
from datetime import UTC, date, datetime, time

import pytest

from nightcrawl.errors import JobError
from nightcrawl.job import Layout, limits

STARTED = datetime(2030, 3, 10, tzinfo=UTC)
CLEAN = 'id,vendor\n007,Zoë Labs\n008,"青云, Inc"\n'


def cells(job):
    return [query.cells for query in job.expand(STARTED)]


def test_workbook_cells_read_as_a_person_would_type_them(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, ["vendor", 2024, "c", "d", "e", "f", "g", "h", "i"])
    sheet.write_row(1, 0, ["007", 12, 0.1 + 0.2, 13800138000, True, 1e-7])
    for column, (value, form) in enumerate([(date(2030, 1, 2), "yyyy-mm-dd"), (time(6, 30), "hh:mm"), (1.5, "[h]:mm")]):
        sheet.write(1, 6 + column, value, workbook.add_format({"num_format": form}))
    workbook.close()
    job = load(rows="rows.xlsx")
    assert Layout.from_json(job.layout).columns[1] == "2024"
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
    assert [query.search for query in load(f"vendor\n{error}\n").expand(STARTED)] == [None]


def test_a_cell_merged_over_rows_belongs_to_each_of_them(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_row(1, 1, ["vendor", "product"])
    sheet.merge_range(2, 1, 3, 1, "Aster")
    sheet.write_column(2, 2, ["a", "b", "c"])
    workbook.close()
    assert cells(load(rows="rows.xlsx")) == [("Aster", "a"), ("Aster", "b"), ("", "c")]


def test_a_formula_without_a_value_draws_a_warning(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", "", "Aster"])
    sheet.write_formula(1, 0, "=A3", None, "")
    workbook.close()
    job = load(rows="rows.xlsx")
    assert cells(job) == [("Aster",)] and "no saved value" in job.warnings[0]


def test_a_hidden_row_stops_the_job_until_the_user_chooses(load, workbook):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", "", "Aster", "Birch"])
    for row in (1, 2):
        sheet.set_row(row, options={"hidden": True})
    workbook.close()
    with pytest.raises(JobError, match=r"rows\.xlsx:3: this row is hidden.*hidden_rows: skip"):
        load(rows="rows.xlsx")
    assert cells(load(rows="{file: rows.xlsx, hidden_rows: skip}")) == [("Birch",)]
    assert load(rows="{file: rows.xlsx, hidden_rows: keep}").fingerprint == load("vendor\nAster\nBirch").fingerprint


@pytest.mark.parametrize(("value", "form"), [(13800138000, "[h]:mm"), (-2e11, "yyyy-mm-dd"), (-1e300, 14)])
def test_a_value_that_its_format_cannot_hold_is_a_fault_that_names_the_cell(load, workbook, capfd, value, form):
    sheet = workbook.add_worksheet()
    sheet.write_column(0, 0, ["vendor", "Aster"])
    sheet.write(1, 1, value, workbook.add_format({"num_format": form}))
    workbook.close()
    with pytest.raises(JobError, match=r"the cell B2 .* format of a number"):
        load(rows="rows.xlsx")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("text", "work", "target"),
    [
        ("Price list", "urls: '{vendor}'", "https://a.example/prices#/eu"),
        ("prices.html", "crawl: '{vendor}'", "https://a.example/prices#/eu"),
        ("https://old.example/", "urls: '{vendor}'", "https://a.example/prices#/eu"),
        ("Website", "urls: 'https://{vendor}/terms'", "https://a.example/prices/terms"),
        ("b.example", "urls: 'https://{vendor}/terms'", "https://b.example/terms"),
        ("Aster", "urls: 'https://b.example/?q={vendor}'", "https://b.example/?q=Aster"),
        ("Aster", "queries: {query: '{vendor}', sites: '{vendor}'}", "Aster a.example/prices"),
    ],
)
@pytest.mark.parametrize("is_formula", [False, True])
def test_a_linked_cell_gives_its_link_where_an_address_is_needed(load, workbook, text, work, target, is_formula):
    sheet, link = workbook.add_worksheet(), "https://a.example/prices#/eu"
    sheet.write(1, 1, "vendor")
    if is_formula:
        sheet.write_formula(2, 1, f'=HYPERLINK("{link}","{text}")', None, text)
    else:
        sheet.write_url(2, 1, link, string=text)
    workbook.close()
    job = load(rows="rows.xlsx", work=work)
    (query,) = job.expand(STARTED)
    assert (query.url or f"{query.text} {query.filter.sites[0]}", query.cells) == (target, (text,))
    assert bool(job.warnings) == ("://" in text)
    assert (job.fingerprint == load(f"vendor\n{text}", work=work).fingerprint) == ("a.example" not in target)


def test_sparse_sheets_share_one_allowance_of_empty_cells(load, workbook, monkeypatch):
    for header in ("note", "vendor", "vendor"):
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, [header, "Aster"])
        sheet.write(9, 9, 1)
    workbook.close()
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 200)
    assert load(rows="rows.xlsx").warnings == ()
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 100)
    with pytest.raises(JobError, match=r"empty cells. Name the one to read"):
        load(rows="rows.xlsx")
    assert cells(load(rows="{file: rows.xlsx, sheet: 2}"))[0][0] == "Aster"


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
