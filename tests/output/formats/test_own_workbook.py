"""The workbook that we make: its overview, and the input's numbers."""

from datetime import date, datetime

import openpyxl
import pypdfium2
import pytest

from nightcrawl.output.formats import overview

pytestmark = pytest.mark.on("sqlite")
QUERIES = {"days": {"type": "number"}, "sso": {"type": "boolean"}, "law": {}}
ROWS = [{"vendor": "Aster"}, {"vendor": "Borealis"}]
OUT = [{"path": "out.xlsx", "table": "sheet"}]


def test_it_opens_on_the_values_under_their_questions_and_marks_those_to_check(office):
    office.values = {
        ("Aster", "days"): 30,
        ("Aster", "sso"): False,
        ("Aster", "law"): "=Irish",
        ("Borealis", "days"): 365,
    }
    office.quotes = {("Borealis", "days"): "We keep all of the backups for one year."}
    office.run(QUERIES, rows=ROWS, outputs=OUT)
    book = office.book("out.xlsx")
    tab = book.active
    assert (book.sheetnames[0], tab.title) == ("sheet", "overview") and tab.protection.sheet
    assert list(tab.values)[2:5] == [
        ("vendor", *(f"What of the vendor {name} ?" for name in QUERIES)),
        ("Aster", 30, "No", "=Irish"),
        ("Borealis", 365, "Not stated", "Not stated"),
    ]
    assert (tab["B4"].number_format, tab["B5"].number_format, tab["D4"].data_type) == ("General", 'General" *"', "s")
    assert [cell.value for cell in tab["A"][6:9]] == ["Answered, with a quote", "Worked out: check it *", "Not stated"]


def test_sixty_rows_by_eight_questions_print_on_one_page(office, libreoffice):
    names = [f"Vendor{number}" for number in range(60)]
    office.run(
        {f"q{n}": {} for n in range(8)},
        rows=[{"vendor": name} for name in names],
        outputs=OUT,
        fetch={"pages": 0},
        answer=False,
    )
    pages = [
        page.get_textpage().get_text_range()
        for page in pypdfium2.PdfDocument(libreoffice(office.folder / "out.xlsx", "pdf"))
    ]
    (page,) = (text for text in pages if "Search results" in text)
    assert all(word in page for word in (*names, "q0", "q7", "Correct a value there"))


def test_a_job_without_rows_lists_its_questions_and_one_without_a_model_its_passages(office):
    office.quotes = {("Aster", "days"): "Aster keeps its backups for thirty days."}
    office.run({"days": {"query": "Aster days", "question": "How many days?"}}, outputs=OUT, answer=False)
    header, (question, passage) = list(office.book("out.xlsx").active.values)[2:4]
    assert (header, question) == (("Question", "What was found"), "How many days?") and passage.startswith("“")


def test_a_sheet_that_is_too_large_for_an_overview_opens_on_itself(office, monkeypatch):
    monkeypatch.setattr(overview, "MOST_CELLS", 5)
    office.run(QUERIES, rows=ROWS, outputs=OUT)
    assert office.book("out.xlsx").sheetnames == ["sheet", "about"]


def test_the_overview_is_not_read_for_edits(office):
    queries = {"days": {"question": None, "column": "Days"}}
    office.run(queries, rows=ROWS, outputs=OUT)
    assert office.book("out.xlsx").active["B3"].value == "Days"
    office.book("out.xlsx").save(office.folder / "out.xlsx")
    office.run(queries, rows=ROWS, outputs=OUT)
    assert office.corrections() == []


def test_booleans_that_libreoffice_has_saved_are_no_edits(office, libreoffice):
    office.values = {("Aster", "sso"): True, ("Borealis", "sso"): False}
    office.run(QUERIES, rows=ROWS, outputs=OUT)
    office.night.command("correct", "job", libreoffice(office.folder / "out.xlsx"))
    assert office.corrections() == []


def inputs(office, rows):
    office.run({"days": {}}, rows=rows, outputs=["out.xlsx"])
    book = office.book("out.xlsx")
    sheet, results = (dict(zip(*list(book[name].values)[:2], strict=True)) for name in ("sheet", "results"))
    own = {name: value for name, value in sheet.items() if not name.startswith("days")}
    assert own == {name: results[f"row_{name}"] for name in own}
    return list(own.values())[1:], book["sheet"]


def test_a_workbooks_numbers_and_dates_leave_as_such_and_its_text_as_text(office):
    book = openpyxl.Workbook()
    book.active.append(["Vendor", *"bcdefg"])
    book.active.append(["Aster", 10, -2.5, 0.15, date(2026, 3, 4), "007", "12345"])
    book.active["D2"].number_format = "0%"
    book.save(office.folder / "mine.xlsx")
    values, tab = inputs(office, "mine.xlsx")
    assert values == [10, -2.5, 0.15, datetime.fromisoformat("2026-03-04"), "007", "12345"]
    assert tab["D2"].number_format == "0%"


def test_a_csvs_numbers_show_as_typed_and_digits_that_a_number_would_lose_stay_text(office):
    texts = ["007", "1234567890123456", "1e5", "+86", "-0", "2026-02-30"]
    (office.folder / "mine.csv").write_text(f"Vendor,price,version,c,d,e,f,g,h\nAster,1.50,1.10,{','.join(texts)}\n")
    values, tab = inputs(office, {"file": "mine.csv", "key": ["Vendor", "version"]})
    assert values == [1.5, "1.10", *texts] and tab["B2"].number_format == "0.00"


def test_a_number_in_the_job_stays_text_if_it_is_in_quotes(office):
    assert inputs(office, [{"vendor": "Aster", "seats": 10, "code": "10"}])[0] == [10, "10"]


def test_a_long_page_in_the_tab_of_results_is_no_cut_answer(office):
    office.paragraphs = 120
    assert office.run({"days": {}}, rows=ROWS, outputs=["out.xlsx"]).notices == ()
    book = office.book("out.xlsx")
    assert any(str(value).endswith("[…cut]") for row in book["results"].values for value in row)
    assert "32,767 characters" in dict(book["about"].values)["The tab results"]
