import io
import re
import zipfile
from datetime import date
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from nightcrawl.output.formats import looks, tabs
from nightcrawl.output.formats.cells import Cutter
from nightcrawl.output.formats.sheet_rows import Captions
from nightcrawl.output.formats.workbook import write_xlsx
from nightcrawl.output.tables.table import Column, Kind, Role, Table
from nightcrawl.output.words import ENGLISH

URL = "https://a.example/terms?a=1&b=2"


class Book:
    def __init__(self, rows, inputs=("Vendor",), kind=Kind.REAL):
        columns = (
            *(Column(name, Kind.TEXT, Role.INPUT) for name in inputs),
            Column("days", kind, Role.VALUE, "For how many days?"),
            Column("days_status", Kind.TEXT, Role.STATUS),
            Column("days_quote", Kind.TEXT, Role.QUOTE),
            Column("days_url", Kind.TEXT, Role.SOURCE),
        )
        file = io.BytesIO()
        table = Table("sheet", "job@1", False, columns, iter(rows))
        captions = Captions(ENGLISH, "job", "job@1", [("Model", "=small")], {0: inputs[0]}, ["For how many days?"])
        self.notices = tuple(write_xlsx([table], file, Cutter(), captions, {})[1])
        self.archive = zipfile.ZipFile(io.BytesIO(file.getvalue()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
        self.tabs = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
        }

    def find(self, tag, tab=1):
        root = ElementTree.fromstring(self.archive.read(f"xl/worksheets/sheet{tab}.xml"))
        return [element.attrib for element in root.findall(f".//{{*}}{tag}")]

    def links(self):
        return re.findall(
            r'Target="([^"]*)" TargetMode', self.archive.read("xl/worksheets/_rels/sheet1.xml.rels").decode()
        )


def test_the_inputs_are_frozen_and_the_whole_table_has_a_filter():
    book = Book([("Aster", "007", 30, "cited", "thirty days", URL)] * 2, inputs=("Vendor", "Code"))
    assert [(pane["xSplit"], pane["ySplit"]) for pane in book.find("pane")] == [("2", "1")]
    assert book.find("autoFilter") == [{"ref": "A1:F3"}]
    assert book.tabs["sheet"][1] == ["Aster", "007", 30, "cited", "thirty days", URL]


def test_no_more_inputs_are_frozen_than_leave_room_to_scroll():
    book = Book([(*["x" * 200] * 9, None, "paywall", None, None)], inputs=tuple("abcdefghi"))
    assert book.find("pane")[0]["xSplit"] == "2"
    assert max(float(column["width"]) for column in book.find("col")) < 31


def test_only_a_source_is_a_link_and_text_is_never_a_formula():
    rows = [(URL, "=1+1", "cited", URL, URL), ("=A1", None, "passage", "<r>a & b</r>", "file:///etc/passwd")]
    book = Book(rows, kind=Kind.TEXT)
    assert [link["ref"] for link in book.find("hyperlink")] == ["E2"] and not book.find("f")
    assert book.links() == [URL.replace("&", "&amp;")]
    assert book.tabs["sheet"][1:] == [[value or "" for value in row] for row in rows]


def test_sources_past_excels_limits_stay_as_text(monkeypatch):
    monkeypatch.setattr(looks, "LINKS_A_TAB", 2)
    urls = [f"{URL}{'[]' * 500}", f"{URL}{'x' * 3000}", URL, URL, URL]
    book = Book([("Aster", 1, "cited", "one", url) for url in urls])
    assert [link["ref"] for link in book.find("hyperlink")] == ["E4", "E5"]
    assert [row[-1] for row in book.tabs["sheet"][1:]] == urls
    (notice,) = book.notices
    assert notice.startswith("3 of the sources")


def test_a_long_passage_gets_a_wide_column_and_no_row_is_taller_than_a_window():
    book = Book([("Aster", None, "passage", "line\n" * 200, URL), ("Borealis", None, "passage", "short", URL)])
    assert [row.get("ht") for row in book.find("row")[1:]] == ["243", "18"]
    assert max(float(column["width"]) for column in book.find("col")) > 70


def test_the_workbook_explains_its_questions_and_the_statuses_that_it_uses(monkeypatch):
    monkeypatch.setattr(tabs, "ROWS_A_TAB", 2)
    statuses = [("paywall", None), ("inferred", date(1850, 1, 2)), ("cited", date(2026, 3, 4))]
    book = Book([("Aster", value, status, None, None) for status, value in statuses], kind=Kind.DATE)
    assert list(book.tabs) == ["sheet", "sheet 2", "overview", "about"]
    assert (book.tabs["sheet"][2][1], book.tabs["sheet 2"][1][1]) == ("1850-01-02", date(2026, 3, 4))
    about = dict(row for row in book.tabs["about"] if row[0])
    assert list(about) == ["Run", "Model", "Column", "days", "Status", "cited", "inferred", "paywall"]
    assert (about["Run"], about["Model"], about["days"]) == ("job@1", "=small", "For how many days?")
