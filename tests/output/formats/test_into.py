"""A filled copy of the user's own workbook. openpyxl and LibreOffice read what we wrote."""

import re
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.datavalidation import DataValidation

from nightcrawl import UsageError
from nightcrawl.job import limits

pytestmark = [pytest.mark.on("sqlite"), pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")]
DAYS = {"days": {"type": "number", "column": "Backup days"}}
FOUND = {("Aster", "days"): 30, ("Borealis", "days"): 90, ("Cinder", "days"): 7}
HEADER = ["Vendor", "Backup days"]
EMPTY = [HEADER, ["Aster"], ["Borealis"], ["Cinder"]]
PICTURE = Path(__file__).parents[3] / "docs" / "sheet.png"


def save(office, rows, change=None, name="mine.xlsx"):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    book.save(office.folder / name)


def fill(office, queries=DAYS, kind="xlsx", rows=None, **keys):
    office.values = FOUND | office.values
    outputs = [{"path": f"filled.{kind}", "into": f"mine.{kind}"}]
    return office.run(queries, rows={"file": f"mine.{kind}", **(rows or {})}, outputs=outputs, **keys)


def filled(office, tab="Sheet", **options):
    return office.book("filled.xlsx", **options)[tab]


def column(tab, letter):
    return [cell.value for cell in tab[letter]]


def colour(cell):
    return cell.fill.fgColor.rgb[2:] if cell.fill.patternType else None


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, change):
    changed = change(parts(path))
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in changed.items():
            archive.writestr(name, data)


def test_an_empty_cell_is_filled_and_a_typed_one_stays_and_is_marked_if_it_differs(office):
    rows = [["Aster", " "], ["Borealis", 60], [], ["Cinder", "7.0"], ["Dune", 5], ["Eider"], ["Fir", "ask them"]]
    save(office, [["Vendor review"], [], HEADER, *rows])
    office.values, before = {("Fir", "days"): 1}, (office.folder / "mine.xlsx").read_bytes()
    (notice,) = fill(office).notices
    tab, url = filled(office), "https://docs.example/Aster/days"
    assert column(tab, "B")[3:] == [30, 60, None, "7.0", 5, None, "ask them"] and "2 cells of yours differ" in notice
    assert [cell.row for cell in tab["B"] if colour(cell)] == [5, 10]
    assert (
        tab["B4"].comment.text
        == f"[Nightcrawl] Answered, with a quote (cited)\n“{office.quote('Aster', 'days')}”\n{url}"
    )
    assert "differs. Found: 90" in tab["B5"].comment.text and "agrees" in tab["B7"].comment.text
    assert tab["B8"].comment is None and "(not_stated)" in tab["B9"].comment.text
    evidence = filled(office, "evidence")
    assert [row[:7] for row in evidence.iter_rows(min_row=3, max_row=4, values_only=True)] == [
        ("Aster", "Backup days", "B4", 30, None, "Filled", "cited"),
        ("Borealis", "Backup days", "B5", 90, "60", "Kept: it differs", "cited"),
    ]
    assert (evidence.max_row, evidence["I3"].hyperlink.target) == (8, url)
    assert (office.folder / "mine.xlsx").read_bytes() == before


def test_a_workbook_that_libreoffice_wrote_keeps_all_that_it_holds(office, libreoffice):
    with xlsxwriter.Workbook(office.folder / "mine.xlsx") as book:
        summary, tab = book.add_worksheet("Summary"), book.add_worksheet("Our vendors")
        tab.merge_range("A1:D1", "Vendor review", book.add_format({"bold": True}))
        data = [["Aster", 10], ["Borealis", 20, None, 60], ["Cinder", 30]]
        headers = [{"header": name} for name in ("Vendor", "Seats", "Cost", "Backup days")]
        tab.add_table("A3:D6", {"data": data, "columns": headers})
        for line in (4, 5, 6):
            tab.write_formula(f"C{line}", f"=B{line}*12", None, (line - 3) * 120)
        tab.write_comment("D5", "From our contract")
        tab.write_comment("A4", "Call them")
        tab.conditional_format("B4:B6", {"type": "data_bar", "data_bar_2010": True})
        tab.data_validation("D4:D6", {"validate": "integer", "criteria": ">", "value": 0})
        (chart := book.add_chart({"type": "column"})).add_series({"values": "='Our vendors'!$D$4:$D$6"})
        tab.insert_chart("A9", chart)
        tab.insert_image("A30", PICTURE)
        tab.insert_textbox("J9", "Draft")
        summary.write_formula("A1", "=SUM('Our vendors'!D4:D6)", None, 60)
        summary.add_sparkline("A2", {"range": "'Our vendors'!B4:B6"})
    shutil.copy(libreoffice(office.folder / "mine.xlsx"), office.folder)
    office.values = {("Aster", "law"): "Irish"}
    fill(office, DAYS | {"law": {}})
    before, after = parts(office.folder / "mine.xlsx"), parts(office.folder / "filled.xlsx")
    kept = [name for name in before if re.search("media|chart|drawing1.xml|sharedStrings", name)]
    assert len(kept) >= 4 and all(after[name] == before[name] for name in kept) and before.keys() <= after.keys()
    for mark in (b"x14:dataBar", b"<dataValidation ", b"sparklineGroup", b"Draft", b"<mergeCell "):
        assert b"".join(after.values()).count(mark) == b"".join(before.values()).count(mark) > 0
    saved = openpyxl.load_workbook(libreoffice(office.folder / "filled.xlsx"), data_only=True)
    tab = saved["Our vendors"]
    assert saved.sheetnames == ["Summary", "Our vendors", "evidence"] and saved["Summary"]["A1"].value == 97
    assert [cell.value for cell in tab[4]][:5] == ["Aster", 10, 120, 30, "Irish"]
    assert tab["A4"].comment.text == "Call them" and tab["D5"].comment.text.startswith(
        "From our contract\n\n[Nightcrawl]"
    )
    (table,) = tab.tables.values()
    assert (table.ref, table.column_names[-1]) == ("A3:E6", "law")


def test_only_a_formula_that_may_depend_on_a_filled_cell_loses_its_saved_result(office):
    formulas = [
        "=LEN(A2)",
        '=IF(C2>1,"B2",FALSE)',
        "=$B$2*2",
        "=E2+1",
        "=SUM(A2:C2)",
        '=INDIRECT("B2")',
        "=Days",
        "=SUM(B:B)",
    ]
    with xlsxwriter.Workbook(office.folder / "mine.xlsx") as book:
        tab = book.add_worksheet("Sheet")
        tab.write_row("A1", [*HEADER, *"cdefghij"])
        tab.write_column("A2", ["Aster", "Borealis", "Cinder"])
        for place, formula in enumerate(formulas, 2):
            tab.write_formula(1, place, formula, None, 5)
        tab.write_formula("B3", "=45*2", None, 90)
        tab.write_formula("B4", '=IF(1,"","")', None, "")
    fill(office)
    assert [cell.value for cell in filled(office, data_only=True)[2]][1:] == [30, 5, 5, *[None] * 6]
    tab = filled(office)
    assert [cell.value for cell in tab[2]][2:] == formulas and column(tab, "B")[2:] == ["=45*2", '=IF(1,"","")']
    assert "agrees" in tab["B3"].comment.text and "Found: 7" in tab["B4"].comment.text


def test_every_cell_of_an_array_formula_loses_its_saved_result(office):
    with xlsxwriter.Workbook(office.folder / "mine.xlsx") as book:
        tab = book.add_worksheet("Sheet")
        tab.write_row("A1", [*HEADER, "Twice"])
        tab.write_column("A2", ["Aster", "Borealis"])
        tab.write_array_formula("C2:C3", "{=B2:B3*2}")
    fill(office)
    assert column(filled(office, data_only=True), "C") == ["Twice", None, None]


def test_a_column_that_the_workbook_lacks_is_added_and_joins_its_filter_and_print_area(office):
    def dress(tab):
        tab["B1"].font, tab.auto_filter.ref, tab.print_area = openpyxl.styles.Font(bold=True), "A1:B2", "A1:B2"
        tab["B2"].border = openpyxl.styles.Border(bottom=openpyxl.styles.Side("thin"))
        tab["B2"].number_format = "0%"
        tab.column_dimensions.group("C", "XFD", hidden=True)

    save(office, [["Vendor", "Share"], ["Aster", 0.5]], dress)
    office.values = {("Aster", "law"): ["Irish", "Swiss"]}
    office.quotes = {("Aster", "law"): "The laws that hold here are Irish and Swiss."}
    fill(office, DAYS | {"law": {"type": "list"}})
    tab = filled(office)
    assert list(tab.values) == [("Vendor", "Share", "Backup days", "law"), ("Aster", 0.5, 30, "Irish; Swiss")]
    assert tab["D1"].font.bold and tab["C2"].border.bottom.style == "thin" and tab["C2"].number_format == "General"
    assert (tab.auto_filter.ref, tab.print_area) == ("A1:D2", "'Sheet'!$A$1:$D$2")
    assert [(it.min, it.hidden) for it in tab.column_dimensions.values()] == [(3, False), (4, False), (5, True)]
    assert filled(office, read_only=True).max_column == 4


def test_an_added_column_covers_nothing_that_stands_beside_the_table(office):
    save(office, [["Vendor"], ["Aster", None, "a remark"]])
    fill(office)
    assert list(filled(office).values) == [("Vendor", None, None, "Backup days"), ("Aster", None, "a remark", 30)]


def test_rows_are_found_by_their_keys_though_the_workbook_was_edited_during_the_run(office):
    save(
        office,
        [["Vendor", "Plan", "Backup days"], *([name, "Team"] for name in ("Aster", "Borealis", "Cinder", "Dune"))],
    )
    rows = [["Cinder", "Team"], ["New", "Team"], ["Borealis", "Free"], ["Aster", "Team"]]
    office.meanwhile = lambda: save(
        office, [["Title"], ["Backup days", "Vendor", "Plan"], *([None, *it] for it in rows)]
    )
    added, gone = fill(
        office, {"days": DAYS["days"] | {"query": "{vendor} days {plan}"}}, rows={"key": "Vendor"}
    ).notices
    assert column(filled(office), "A")[2:] == [7, None, None, 30]
    assert "2 rows were added or changed" in added and "2 rows of the run" in gone
    assert [(row[0], row[2], row[3]) for row in filled(office, "evidence").values][4:] == [
        ("Borealis", None, 90),
        ("Dune", None, None),
    ]


def test_hidden_rows_and_totals_that_the_job_skips_stay_as_they_are(office):
    rows = [["Vendor", "Seats", "Backup days"], ["Aster", 1], ["Borealis", 2], ["Cinder", 3], ["Total", 6]]
    save(office, rows, lambda tab: setattr(tab.row_dimensions[3], "hidden", True))
    assert fill(office, rows={"hidden_rows": "skip", "total_rows": "skip"}).notices == ()
    tab = filled(office)
    assert column(tab, "C")[1:] == [30, None, 7, None] and tab.row_dimensions[3].hidden and not tab["C3"].comment


def test_a_merged_cell_is_filled_only_if_it_stands_for_one_key(office):
    rows = [
        ["Vendor", "Plan", "Backup days"],
        ["Aster", "Team"],
        [None, "Free"],
        ["Borealis", "Team"],
        ["Cinder", "Team"],
    ]
    save(office, rows, lambda tab: [tab.merge_cells(area) for area in ("A2:A3", "C2:C3", "C4:C5")])
    (notice,) = fill(office).notices
    assert column(filled(office), "C")[1:] == [30, None, None, None] and "2 merged cells" in notice


@pytest.mark.parametrize("is_1904", [False, True])
def test_a_value_is_written_as_its_column_shows_such_values_and_comes_back_as_no_edit(office, libreoffice, is_1904):
    def dress(tab):
        tab["B2"].number_format, tab["B3"].number_format, tab["F2"].number_format = "0.0%", "0.0%", "yyyy-mm-dd"
        tab.add_data_validation(DataValidation("list", '"是,否"', sqref="E2:E9"))
        if is_1904:
            tab.parent.epoch = CALENDAR_MAC_1904

    kinds = {"up": "number", "since": "date", "sso": "boolean", "api": "boolean", "seats": "number", "new": "boolean"}
    save(
        office,
        [["Vendor", *(name.title() + "?" for name in list(kinds)[:-1])], ["Aster"], ["Fir", 0.999, None, "no"]],
        dress,
    )
    values = dict(zip(kinds, (99.5, "2026-03-04", True, False, 12, True), strict=True))
    office.values = {("Aster", name): value for name, value in values.items()} | {("Fir", "up"): 99.9}
    office.quotes = {("Aster", "up"): "We are up nearly all of the time, at all hours."}
    assert fill(office, {name: {"type": kind, "column": f"{name}?"} for name, kind in kinds.items()}).notices == ()
    tab = filled(office)
    assert [cell.value for cell in tab[2]][1:] == [0.995, datetime.fromisoformat("2026-03-04"), "Yes", "否", 12, True]
    assert (tab["B2"].number_format, colour(tab["B2"]), colour(tab["C2"])) == ("0.0%", "FFF3C4", None)
    assert (
        libreoffice(office.folder / "filled.xlsx", "csv").read_text(errors="replace").splitlines()[1].endswith(",TRUE")
    )
    office.night.command("correct", "job", libreoffice(office.folder / "filled.xlsx"))
    assert office.corrections() == []


def test_text_from_the_web_stays_text(office, libreoffice):
    texts = {"Aster": '=HYPERLINK("x")', "Borealis": "<b>&amp; _x0041_ 中文", "Cinder": "007"}
    save(office, EMPTY)
    office.values = {(name, "days"): text for name, text in texts.items()}
    fill(office, {"days": {"column": "=1+1"}})
    assert b"<f>" not in b"".join(parts(office.folder / "filled.xlsx").values())
    saved = openpyxl.load_workbook(libreoffice(office.folder / "filled.xlsx"), data_only=True)
    assert column(saved["Sheet"], "C") == ["=1+1", *texts.values()] and column(saved["evidence"], "D")[2:] == [
        *texts.values()
    ]


def test_a_copy_that_becomes_the_workbook_gets_new_notes_marks_and_evidence_in_place_of_the_old(office):
    def dress(tab):
        tab["B2"].comment = Comment("Mine", "A user")
        tab.parent.create_sheet("Evidence")["A1"] = "my own"

    save(office, [HEADER, ["Aster", 35]], dress)
    fill(office)
    assert colour(filled(office)["B2"])
    shutil.copy(office.folder / "filled.xlsx", office.folder / "mine.xlsx")
    office.values = {("Aster", "days"): 35}
    fill(office)
    book = office.book("filled.xlsx")
    cell = book["Sheet"]["B2"]
    assert book.sheetnames == ["Sheet", "Evidence", "evidence 2"] and book["Evidence"]["A1"].value == "my own"
    assert cell.comment.text.startswith("Mine\n\n[Nightcrawl] Your value agrees") and "30" not in cell.comment.text
    assert colour(cell) is None and book["evidence 2"]["D3"].value == 35
    assert b"".join(parts(office.folder / "filled.xlsx").values()).count(b'ObjectType="Note"') == 1


def test_a_workbook_with_macros_keeps_them_and_its_buttons_and_its_edits_are_taken(office):
    (office.folder / "macros.bin").write_bytes(b"macros")
    with xlsxwriter.Workbook(office.folder / "mine.xlsm") as book:
        tab = book.add_worksheet("Sheet")
        tab.write_column("A1", ["Vendor", "Aster"])
        tab.insert_button("F2", {"caption": "Go on"})
        book.add_vba_project(office.folder / "macros.bin")
    rewrite(
        office.folder / "mine.xlsm", lambda old: {name: it.replace(b"Go on", b"Go<br>on") for name, it in old.items()}
    )
    fill(office, kind="xlsm")
    after = parts(office.folder / "filled.xlsm")
    assert after["xl/vbaProject.bin"] == b"macros" and b"macroEnabled" in after["[Content_Types].xml"]
    assert re.findall(rb'ObjectType="(\w+)"', after["xl/drawings/vmlDrawing1.vml"]) == [b"Button", b"Note"]
    rewrite(office.folder / "filled.xlsm", lambda old: {name: it.replace(b">30<", b">35<") for name, it in old.items()})
    fill(office, kind="xlsm")
    assert office.corrections() == [("Aster", "35")]


def test_a_workbook_without_styles_or_the_places_of_its_cells_is_filled(office):
    def bare(old):
        del old["xl/styles.xml"]
        dropped = rb' r="[A-Z]*\d+"|<(?:Relationship|Override) [^>]*styles[^>]*>'
        return {name: re.sub(dropped, b"", data) for name, data in old.items()}

    save(office, EMPTY)
    rewrite(office.folder / "mine.xlsx", bare)
    fill(office)
    assert list(filled(office).values)[1:] == [("Aster", 30), ("Borealis", 90), ("Cinder", 7)]


def test_a_workbook_in_the_strict_form_of_the_standard_stays_in_it(office):
    usual, strict = b"schemas.openxmlformats.org/%s/2006/", b"purl.oclc.org/ooxml/%s/"

    def swapped(data, old, new):
        for part, name in ((b"spreadsheetml", b"main"), (b"officeDocument", b"relationships")):
            data = data.replace(old % part + name, new % part + name)
        return data

    save(office, EMPTY)
    rewrite(office.folder / "mine.xlsx", lambda old: {name: swapped(it, usual, strict) for name, it in old.items()})
    fill(office)
    assert all(swapped(it, usual, strict) == it for it in parts(office.folder / "filled.xlsx").values())
    rewrite(office.folder / "filled.xlsx", lambda old: {name: swapped(it, strict, usual) for name, it in old.items()})
    assert column(filled(office), "B")[1:] == [30, 90, 7] and filled(office)["B2"].comment


def test_a_thread_of_comments_gets_no_note_and_a_pivot_table_is_mentioned(office):
    def with_both(old):
        link = b'<Relationship Id="x" Type="http://schemas.example/%s" Target="%s"/></Relationships>'
        for owner, kind in (
            ("worksheets/_rels/sheet1", b"threadedComment"),
            ("_rels/workbook", b"pivotCacheDefinition"),
        ):
            name = f"xl/{owner}.xml.rels"
            old[name] = old[name].replace(b"</Relationships>", link % (kind, b"/xl/part.xml"))
        return old | {"xl/part.xml": b'<ThreadedComments><threadedComment ref="B2"/></ThreadedComments>'}

    save(office, EMPTY, lambda tab: setattr(tab["B2"], "comment", Comment("A thread", "tc=1")))
    rewrite(office.folder / "mine.xlsx", with_both)
    (notice,) = fill(office).notices
    assert (filled(office)["B2"].value, filled(office)["B2"].comment.text) == (30, "A thread") and "pivot" in notice


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (lambda office: (office.folder / "mine.xlsx").unlink(), "cannot be read"),
        (lambda office: (office.folder / "mine.xlsx").write_bytes(b"PK\x03\x04 half saved"), "damaged"),
        (lambda office: save(office, [["Supplier"], ["Aster"]]), "no header has the job's columns (vendor)"),
    ],
)
def test_a_workbook_that_is_gone_or_spoilt_leaves_the_last_copy_and_export_fills_it_later(office, edit, said):
    save(office, EMPTY)
    fill(office)
    office.values, office.meanwhile = {("Aster", "days"): 31}, lambda: edit(office)
    (failure,) = fill(office).failures
    assert said in failure and "--into" in failure and filled(office)["B2"].value == 30
    save(office, EMPTY, name="moved.xlsx")
    office.night.command("export", "job", "-o", "filled.xlsx", "--into", "moved.xlsx")
    assert filled(office)["B2"].value == 31


def test_export_writes_over_no_workbook_that_it_fills(office):
    save(office, EMPTY)
    fill(office)
    shutil.copy(office.folder / "mine.xlsx", office.folder / "other.xlsx")
    for output, said in (("mine.xlsx", "left as it is"), ("other.xlsx", "left as it is"), ("-", "Name a file")):
        assert said in office.night.command("export", "job", "-o", output, "--into", "other.xlsx", code=2).err


@pytest.mark.parametrize("lock", ["~$mine.xlsx", ".~lock.mine.xlsx#"])
def test_an_open_workbook_is_filled_as_it_was_last_saved(office, lock):
    save(office, EMPTY)
    (office.folder / lock).touch()
    (notice,) = fill(office).notices
    assert "not yet saved" in notice and filled(office)["B2"].value == 30


def test_only_what_a_person_edits_in_the_copy_becomes_a_correction(office):
    def dress(tab):
        tab.merge_cells("B5:B6")
        old = tab.parent.create_sheet("Last year", 0)
        for row in (HEADER, ["Aster", 1], ["Borealis", 2]):
            old.append(row)

    save(office, [HEADER, ["Aster"], ["Borealis", 60], ["Cinder"], ["Dune"], ["Eider"]], dress)
    office.values = {("Dune", "days"): 4, ("Eider", "days"): 5}
    fill(office, rows={"sheet": "Sheet"})
    book = office.book("filled.xlsx")
    book["Sheet"]["B2"], book["Sheet"]["B4"] = 35, None
    book.save(office.folder / "filled.xlsx")
    fill(office, rows={"sheet": "Sheet"})
    assert office.corrections() == [("Aster", "35"), ("Cinder", None)]
    tab = filled(office)
    assert column(tab, "B")[1:4] == [35, 60, None] and "(corrected)" in tab["B2"].comment.text
    assert column(filled(office, "Last year"), "B")[1:] == [1, 2]


def test_a_job_in_chinese_gets_its_notes_in_chinese(office):
    save(office, EMPTY)
    fill(office, {"days": DAYS["days"] | {"question": "请问这一家厂商会把备份保留多少天 {vendor} days ？"}})
    assert "有答案和原文（cited）" in filled(office)["B2"].comment.text
    assert filled(office, "evidence")["F3"].value == "已填写"


@pytest.mark.parametrize(
    ("rows", "output", "fault"),
    [
        ("mine.xlsx", {"into": "other.xlsx"}, "not the file that the rows come from"),
        ([{"vendor": "Aster"}], {}, "not the file that the rows come from"),
        ("mine.xlsx", {"into": "mine.csv"}, "is no .xlsx or .xlsm workbook"),
        ("mine.xlsx", {"path": "filled.csv"}, "End its name in .xlsx"),
        ("mine.xlsx", {"path": "mine.xlsx"}, "would overwrite the job's own sheet"),
        ("mine.xlsx", {"table": "calls"}, "no other table"),
        ("mine.xlsx", {}, "has 3 cells, and a workbook is filled with at most 2"),
    ],
)
def test_a_copy_that_cannot_be_made_is_a_fault_before_anything_is_spent(office, monkeypatch, rows, output, fault):
    monkeypatch.setattr(limits, "FILLED_CELLS", 2)
    save(office, EMPTY)
    with pytest.raises(UsageError, match=re.escape(fault)):
        office.run(DAYS, rows=rows, outputs=[{"path": "filled.xlsx", "into": "mine.xlsx"} | output])
    assert office.night.sandbox.calls == []


def test_a_trial_does_not_call_the_rows_that_it_left_out_new(office):
    save(office, [["Vendor"], ["Aster"], ["Borealis"]])
    fill(office)
    said = office.night.command("run", "job.yaml", "--first", "1")
    assert "filled.trial.xlsx" in said.out and "added or changed" not in said.err
