"""What a person has decided lasts, and is reopened when the pages give another value."""

import csv
import os
import shutil
import subprocess
from datetime import date

import openpyxl
import pytest

from nightcrawl import UsageError
from nightcrawl.api import corrections, read
from nightcrawl.output.diff import format_diff
from nightcrawl.sandbox import found, page, prose, tool_calls

sqlite = pytest.mark.on("sqlite")
FOUND = {"Aster": 30, "Borealis": 90, "Cinder": 7}
DAYS = {"id": "days", "query": "{vendor} backups", "question": "How long does {vendor} keep backups?", "type": "number"}
CITED = {name: (days, "cited") for name, days in FOUND.items()}


class Sheet:
    """Each vendor has a page that states its value, and the model reads it rightly."""

    def __init__(self, night):
        self.night, self.folder = night, night.folder

    def run(self, values=FOUND, query=DAYS, **keys):
        def name_in(text):
            return next(name for name in values if f"{name} " in f"{text} ")

        def fact(name):
            return f"The policy that we have says {values[name]} for this."

        def chat(call):
            name = name_in(call.target)
            claim = {"claim": "So", "url": f"https://docs.example/{name}", "quote": fact(name)}
            return tool_calls(("submit_answer", {"answer": "", "value": values[name], "claims": [claim]}))

        sandbox = self.night.sandbox
        sandbox.search = lambda call: found(f"https://docs.example/{name_in(call.target)}")
        sandbox.fetch, sandbox.chat = lambda call: page(f"{prose('a', 3)}\n\n{fact(name_in(call.target))}"), chat
        usual = {"rows": [{"vendor": name} for name in values], "queries": [query], "answer": {"verify": False}}
        self.job = self.night.job(**usual | {"fetch": {"domain_qps": 500}} | keys)
        return self.night.run()

    def correct(self, row, value=None, *, query="days", note=None, is_cleared=False):
        with self.night.store() as store:
            return corrections.correct_cell(store, "job", row, query, value, note, is_cleared=is_cleared)

    def take(self, name):
        with self.night.store() as store:
            return corrections.correct_from(store, "job", self.folder / name)

    def export(self, name):
        with self.night.store() as store:
            return read.export(store, "job", self.folder / name, "sheet", None, raw=False)[1]

    def edit(self, name, **values):
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as file:
            rows = [[row[0], values.get(row[0], row[1]), *row[2:]] for row in csv.reader(file)]
        with (self.folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    def cells(self, run="job", label="days"):
        return {row["vendor"]: (row[label], row[f"{label}_status"]) for row in self.night.rows("sheet", run)}

    def diff(self):
        with self.night.store() as store:
            return read.diff(store, "job", None)[0]


@pytest.fixture
def sheet(night):
    return Sheet(night)


def test_a_decision_holds_from_its_run_on_and_only_a_third_value_reopens_it(sheet):
    sheet.run(), sheet.run()
    sheet.correct("aster", "35", note="By contract."), sheet.correct("Borealis")
    decided = CITED | {"Aster": (35, "corrected"), "Borealis": (90, "accepted")}
    assert (sheet.cells("job@1"), sheet.cells()) == (CITED, decided)
    assert sheet.run(FOUND | {"Aster": 35}).cells.corrected == 1
    assert (sheet.cells(), sheet.diff().values) == (decided, [])
    sheet.run(FOUND | {"Aster": 14})
    assert sheet.cells()["Aster"] == (35, "recheck")
    assert "Your value is 35. The pages now give 14: “The policy that we have says 14" in format_diff(sheet.diff())
    sheet.run(FOUND | {"Aster": 14})
    assert (sheet.cells()["Aster"], sheet.diff().values) == ((35, "recheck"), [])
    sheet.correct("Aster", "35")
    assert sheet.cells()["Aster"] == (35, "corrected")
    sheet.correct("Aster", is_cleared=True)
    assert sheet.cells()["Aster"] == (14, "cited") and len(sheet.night.rows("corrections")) == 1


@sqlite
def test_recheck_is_in_the_message(sheet, inbox, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", inbox.url)
    sheet.run(), sheet.correct("Aster", "35")
    sheet.run(FOUND | {"Aster": 14})
    assert "Your value is 35. The pages now give 14" in str(inbox.notes[-1])


@sqlite
def test_a_corrected_value_has_no_quote_that_states_another(sheet):
    (
        sheet.run(),
        sheet.correct("Aster", "35", note="By contract."),
        sheet.correct("Borealis"),
        sheet.correct("Cinder", ""),
    )
    rows = sheet.night.rows("sheet")
    assert [(row["days"], bool(row["days_quote"])) for row in rows] == [(35, False), (90, True), (None, False)]
    first = sheet.night.rows("corrections")[0]
    assert [first[name] for name in ("row_key", "value", "replaced", "note")] == ["Aster", "35", "30", "By contract."]


@sqlite
def test_it_follows_its_row_when_the_key_moves_and_its_query_when_another_is_put_before_it(sheet):
    rows = [{"vendor": name, "plan": f"Plan{n}"} for n, name in enumerate(FOUND)]
    query = {key: DAYS[key] for key in ("question", "type")} | {"query": "{vendor} backups {plan}"}
    sheet.run(rows=rows, query=query), sheet.correct("Aster", "35", query="1")
    sheet.run(rows=[{"vendor": "Aster", "plan": "Plan9"}, *rows], queries=["{vendor} news", query])
    assert [row["2"] for row in sheet.night.rows("sheet")] == [30, 35, 90, 7]


@sqlite
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["Aster Free", "Aster Pro", "Borealis Pro"], ["Aster Pro", "Borealis Pro"]),
        (["Aster Free", "Borealis Pro"], ["Borealis Free", "Borealis Pro"]),
    ],
)
def test_a_key_that_moves_does_not_give_it_to_another_row(sheet, before, after):
    def run(names, values):
        rows = [dict(zip(("vendor", "plan"), name.split(), strict=True)) for name in names]
        sheet.run(values, DAYS | {"query": "{vendor} backups {plan}"}, rows=rows)

    run(before, FOUND), sheet.correct("Aster / Free" if len(before) > 2 else "Aster", "35")
    run(after, FOUND)
    assert ([row["days_status"] for row in sheet.night.rows("sheet")], sheet.diff().values) == (["cited"] * 2, [])
    run(before, FOUND)
    assert sheet.night.rows("sheet")[0]["days"] == 35


@sqlite
def test_a_key_that_the_job_gives_finds_a_row_whose_old_key_has_changed(sheet):
    query = DAYS | {"query": "{vendor} backups {code}"}
    (sheet.folder / "in.csv").write_text("code,vendor\nx1,Aster\nx2,Borealis\n")
    sheet.run(rows="in.csv", query=query), sheet.correct("x1", "35")
    (sheet.folder / "in.csv").write_text("code,vendor\ny1,Aster\nx2,Borealis\n")
    sheet.run(rows={"file": "in.csv", "key": "vendor"}, query=query)
    assert sheet.cells()["Aster"] == (35, "corrected")


@sqlite
def test_a_cell_that_a_person_emptied_is_reopened_when_its_query_gets_another_type(sheet):
    sheet.run({"Aster": "Tarn"}, DAYS | {"type": "text"}), sheet.correct("Aster", "")
    sheet.run({"Aster": ["Tarn"]}, DAYS | {"type": "list"})
    assert sheet.cells()["Aster"] == (None, "recheck")


@sqlite
def test_a_correction_whose_row_has_left_is_kept_and_told_of(sheet):
    sheet.run(), sheet.correct("Aster", "35")
    sheet.run({"Borealis": 90})
    assert "Aster, days" in " ".join(sheet.night.command("run", sheet.job).err.split())
    sheet.run()
    assert sheet.cells()["Aster"] == (35, "corrected")


@sqlite
@pytest.mark.parametrize(
    ("row", "query", "value", "said"),
    [
        ("Astor", "days", "1", "Did you mean Aster"),
        ("Aster", "day", "1", "It has: days"),
        ("Aster", "days", "a month", "not a number"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(sheet, row, query, value, said):
    sheet.run()
    with pytest.raises(UsageError, match=said):
        sheet.correct(row, value, query=query)


def test_an_edited_output_is_kept_each_time_and_its_edits_are_taken(sheet):
    outputs = [{"path": "out.csv", "table": "sheet"}, "report.html"]
    sheet.run(outputs=outputs)
    for value, name in (("35", "out.edited.csv"), ("30", "out.edited.2.csv")):
        sheet.edit("out.csv", Aster=value, Cinder="soon")
        edited = (sheet.folder / "out.csv").read_bytes()
        said = " ".join(sheet.night.command("run", sheet.job).err.split())
        assert (sheet.folder / name).read_bytes() == edited and name in said and '"soon" is not a number' in said
        assert sheet.cells()["Aster"][0] == int(value) and f"Aster,{value}," in (sheet.folder / "out.csv").read_text()
    (sheet.folder / "report.html").write_text("Mine")
    sheet.run(outputs=outputs), sheet.run(outputs=outputs)
    assert sorted(path.name for path in sheet.folder.glob("*edited*")) == [
        "out.edited.2.csv",
        "out.edited.csv",
        "report.edited.html",
    ]


@sqlite
def test_an_export_over_an_edited_output_keeps_it_too(sheet):
    sheet.run(outputs=[{"path": "out.csv", "table": "sheet"}])
    sheet.edit("out.csv", Aster="35")
    assert "out.edited.csv" in sheet.export("out.csv").notices[0] and not sheet.export("out.csv").notices
    assert "Aster,35" in (sheet.folder / "out.edited.csv").read_text()


@sqlite
def test_an_earlier_nights_file_is_read_once_and_does_not_undo_a_later_decision(sheet):
    outputs = [{"path": "out-{run}.csv", "table": "sheet"}]
    sheet.run(outputs=outputs)
    sheet.edit("out-1.csv", Aster="35")
    sheet.run(outputs=outputs)
    assert sheet.cells()["Aster"] == (35, "corrected")
    sheet.correct("Aster", is_cleared=True)
    sheet.run(outputs=outputs)
    assert sheet.cells() == CITED


@sqlite
def test_a_late_sheet_gives_only_its_edits_even_one_to_a_value_of_another_night(sheet):
    sheet.run(FOUND | {"Borealis": 60}), sheet.run(), sheet.correct("Cinder", "9"), sheet.export("sent.csv")
    sheet.correct("Cinder", "10"), sheet.run(FOUND | {"Aster": 31})
    sheet.edit("sent.csv", Borealis="60")
    assert [(made.row_key, made.value) for made in sheet.take("sent.csv").made] == [("Borealis", "60")]
    assert sheet.take("sent.csv").made == [] and sheet.cells()["Cinder"] == (10, "corrected")


@sqlite
def test_one_value_of_the_wrong_type_stops_them_all(sheet):
    sheet.run(), sheet.export("sent.csv")
    sheet.edit("sent.csv", Aster="35", Cinder="a week")
    with pytest.raises(UsageError, match=r'sent.csv:4, column days: "a week" is not a number'):
        sheet.take("sent.csv")
    assert sheet.cells() == CITED


@sqlite
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x03\x04junk", b"vendor,days\n\xff\xfe,1\n"])
def test_a_file_that_is_not_such_a_sheet_is_a_fault(sheet, content):
    sheet.run()
    (sheet.folder / "x.csv").write_bytes(content)
    with pytest.raises(UsageError, match=r"x\.csv"):
        sheet.take("x.csv")


@sqlite
@pytest.mark.parametrize(
    ("kind", "value", "saved"),
    [
        ("date", "2026-03-04", ["3/4/2026", "04.03.26", "2026/3/4"]),
        ("number", 1500.5, ["1500,5", "1,500.50"]),
        ("number", 123456789012, ["1.23E+11"]),
        ("boolean", True, ["TRUE"]),
        ("text", "=A1 or so", ["'=A1 or so", "=A1 or so"]),
        ("list", ["Tarn", "Wren"], ["Tarn; Wren"]),
    ],
)
def test_the_forms_in_which_programs_save_a_value_are_no_edits(sheet, kind, value, saved):
    sheet.run({"007": value}, DAYS | {"type": kind})
    assert sheet.cells()["007"][1] in ("cited", "inferred")
    for text in saved:
        (sheet.folder / "back.csv").write_text(f'Remark;Vendor;days\nseen;7;"{text}"\n')
        taken = sheet.take("back.csv")
        assert (taken.made, taken.strangers) == ([], [])


@sqlite
@pytest.mark.parametrize(("found_value", "typed", "taken"), [(5, "5,000", "5000"), (1.5, "1,500", "1500")])
def test_a_value_that_is_corrected_to_its_thousands_is_an_edit(sheet, found_value, typed, taken):
    sheet.run({"Aster": found_value})
    (sheet.folder / "back.csv").write_text(f'vendor,days\nAster,"{typed}"\n')
    assert [made.value for made in sheet.take("back.csv").made] == [taken]


@sqlite
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_workbook_that_libreoffice_has_saved_has_only_the_persons_edit(sheet):
    sheet.run({"Aster": "2026-03-04", "Borealis": "2025-12-31"}, DAYS | {"type": "date"}), sheet.export("sent.xlsx")
    book = openpyxl.load_workbook(sheet.folder / "sent.xlsx")
    book["sheet"]["B3"] = date(2026, 1, 2)
    book.save(sheet.folder / "sent.xlsx")
    subprocess.run(
        ["soffice", "--headless", "--convert-to", "xlsx", "--outdir", "back", "sent.xlsx"], cwd=sheet.folder, check=True
    )
    assert [(made.row_key, made.value) for made in sheet.take("back/sent.xlsx").made] == [("Borealis", "2026-01-02")]


@sqlite
def test_score_compares_the_runs_own_values_with_peoples(sheet):
    known = {"Aster": "", "Borealis": "60", "Cinder": "soon"}
    sheet.run(rows=[{"vendor": name, "Kept": text} for name, text in known.items()], query=DAYS | {"column": "Kept"})
    sheet.correct("Aster")
    scored = sheet.night.command("score", "job", "--json").json
    assert (scored["by_status"], scored["skipped"]) == ({"cited": {"right": 1, "wrong": 1}}, 1)
    (sheet.folder / "known.csv").write_text("VENDOR,days\ncinder,7.0\nAster,not stated\nBorealis,\nZephyr,1\n")
    assert sheet.night.command("score", "job", "known.csv").out.splitlines()[1].split() == ["cited", "1", "1", "50%"]


@sqlite
def test_a_copy_of_the_database_has_the_corrections(sheet):
    sheet.run()
    sheet.night.command("correct", "job", "--row", "Aster", "--query", "days", "--value", "35")
    with sheet.night.store() as store:
        source = store.database.file
    sheet.night.command("copy", source, "other.db")
    exported = sheet.night.command(
        "export", "job", "--db", "other.db", "--table", "corrections", "-o", "-", "--format", "jsonl"
    )
    assert exported.json["value"] == "35"


@sqlite
def test_a_list_in_another_order_is_no_news_and_its_new_items_are_named(sheet):
    for items in (["Tarn", "Wren"], ["wren", "Tarn"]):
        sheet.run({"Aster": items}, DAYS | {"type": "list"})
    assert sheet.diff().values == []
    sheet.run({"Aster": ["Tarn", "Sedge"]}, DAYS | {"type": "list"})
    assert "Added: Sedge. Removed: wren." in format_diff(sheet.diff())


@sqlite
@pytest.mark.parametrize(("found_value", "typed"), [("4155550123", "4155550124"), ("3.1", "3.10"), ("2134", "02134")])
def test_a_text_of_digits_is_edited_by_any_change_that_a_program_would_not_make(sheet, found_value, typed):
    sheet.run({"Aster": found_value}, DAYS | {"type": "text"})
    sheet.export("back.csv")
    sheet.edit("back.csv", Aster=typed)
    sheet.take("back.csv")
    assert sheet.cells() == {"Aster": (typed, "corrected")}


@sqlite
def test_an_edit_back_to_an_earlier_correction_is_taken(sheet):
    outputs = [{"path": "out.csv", "table": "sheet"}]
    sheet.run(outputs=outputs)
    sheet.correct("Aster", "31")
    sheet.correct("Aster", "32")
    sheet.run(outputs=outputs)
    sheet.edit("out.csv", Aster="31")
    sheet.run(outputs=outputs)
    assert sheet.cells()["Aster"] == (31, "corrected")


@sqlite
def test_a_file_that_shows_an_earlier_correction_is_named_and_changes_nothing(sheet):
    sheet.run()
    sheet.correct("Aster", "31")
    sheet.export("back.csv")
    assert sheet.take("back.csv").outdated == []
    sheet.correct("Aster", "32")
    assert "back.csv:2, column days. To go back" in sheet.night.command("correct", "job", "back.csv").err
    assert sheet.cells()["Aster"] == (32, "corrected")


@sqlite
def test_the_report_shows_a_value_with_the_marks_of_markdown_as_it_is(sheet):
    sheet.run({"Aster": "a.example"}, DAYS | {"type": "text"})
    sheet.correct("Aster", "*.a.example")
    sheet.night.command("report", "job", "-o", "job.html")
    assert "*.a.example" in (sheet.folder / "job.html").read_text()


@sqlite
def test_score_keeps_apart_rows_whose_keys_differ_only_in_zeros(sheet):
    sheet.run({"007": 30, "7": 90})
    (sheet.folder / "known.csv").write_text("vendor,days\n007,30\n7,90\n")
    assert sheet.night.command("score", "job", "known.csv", "--json").json["by_query"]["days"]["right"] == 2


@sqlite
def test_of_two_edited_outputs_the_later_edit_holds(sheet):
    outputs = [{"path": name, "table": "sheet"} for name in ("a.csv", "b.csv")]
    sheet.run(outputs=outputs)
    sheet.edit("b.csv", Aster="31")
    sheet.edit("a.csv", Aster="32")
    os.utime(sheet.folder / "a.csv", (later := (sheet.folder / "b.csv").stat().st_mtime + 0.01, later))
    sheet.run(outputs=outputs)
    assert sheet.cells()["Aster"] == (32, "corrected")


def test_a_second_correction_does_not_give_an_earlier_run_the_models_value_back(sheet):
    sheet.run()
    sheet.correct("Aster", "31")
    sheet.run()
    sheet.correct("Aster", "32")
    assert sheet.cells("job@1")["Aster"] == sheet.cells()["Aster"] == (32, "corrected")


@sqlite
def test_clear_ends_the_correction_in_force_before_one_of_a_reworded_question(sheet):
    query = {key: value for key, value in DAYS.items() if key != "id"}
    for question, value in (("How long does {vendor} keep them?", "31"), ("For how long does {vendor} do so?", "32")):
        sheet.run(query=query | {"question": question})
        sheet.correct("Aster", value, query="1")
    sheet.correct("Aster", query="1", is_cleared=True)
    assert sheet.cells(label="1")["Aster"] == (30, "cited")
