"""Sheets as people save them."""

from datetime import UTC, datetime

import pytest

from nightcrawl.errors import JobError
from nightcrawl.job import Layout

STARTED = datetime(2030, 3, 10, tzinfo=UTC)
CLEAN = 'id,vendor\n007,Zoë Labs\n008,"青云, Inc"\n'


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
    assert [query.search is None for query in queries] == [False, True, True, True, False]
    assert [query.cells[1] for query in queries] == ["", "Inc", "3", "4", "5"]
    for query, clue in zip(queries[1:], ["more cells than the header", "129 characters", "#N/A"], strict=False):
        assert clue in query.invalid


def test_a_column_with_cells_but_no_header_is_kept(load):
    job = load(",vendor,,note\n1,Aster,,x\n")
    assert (Layout.from_json(job.layout).columns, cells(job)) == (("column_1", "vendor", "note"), [("1", "Aster", "x")])


@pytest.mark.parametrize("label", ["gb18030", "GBK", "cp936", "gb2312"])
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
    assert (Layout.from_json(job.layout).columns, cells(job)) == (
        ("vendor", "id", "note"),
        [("no", "007", ""), ("1.10", "", "x")],
    )


@pytest.mark.parametrize(
    "rest",
    [
        "Grand Total,1",
        "合 计：1家,",
        "TOTAL,one vendor",
        ",Total",
        'Total,"$1,200"\nAs of March',
        "EU Total,1\nx,2",
        "Average,3.5",
        "总数,1",
    ],
)
def test_a_row_of_totals_stops_the_job_until_the_user_chooses(load, rest):
    with pytest.raises(JobError, match=r"rows\.csv:3: this row starts with.*total_rows: skip"):
        load(f"vendor,n\nAster,1\n{rest}\n")
    skipped, kept = (cells(load(rows=f"{{file: rows.csv, total_rows: {choice}}}")) for choice in ("skip", "keep"))
    assert skipped == [kept[0], *kept[2:]]


@pytest.mark.parametrize(
    "content", ["vendor\nTotal", "vendor\nTotal\nBP", "vendor,n\nTotal,oil\nTotal Wine,1\nsum total,2"]
)
def test_a_company_named_total_is_a_row_like_any_other(load, content):
    assert len(cells(load(content))) == content.count("\n")


def test_a_title_that_could_be_the_header_stops_the_job(load):
    with pytest.raises(JobError, match=r"rows\.csv:3: this row looks like the header, but so does line 1"):
        load("Vendor\n\n" + CLEAN)
    with pytest.raises(JobError, match=r"rows\.csv:3: this row looks like the header"):
        load("Vendor\nUpdated 2026\n" + CLEAN)


def test_a_comma_that_shifts_cells_into_an_empty_last_column_is_warned_of(load):
    (warning,) = load("vendor,country,notes\nAcme, Inc.,Ireland,\nBeta,France,\n").warnings
    assert "rows.csv:2: this row has more cells than the header" in warning


@pytest.mark.parametrize("at", [0, 499, 500, 999, 1000])
def test_an_untidy_row_is_noticed_wherever_it_stands_in_a_long_sheet(load, at):
    def with_row(text):
        rows = [f"v{n},{n}" for n in range(1000)]
        return "\n".join(["vendor,n", *rows[:at], text, *rows[at:]])

    for untidy, tidy in [
        ("Zoë\xa0,1", "Zoë,1"),
        ("Zoë,\u200b1", "Zoë,1"),
        ("Zoë", "Zoë,"),
        (",", ""),
        ("vendor,n", ""),
    ]:
        assert load(with_row(untidy)).fingerprint == load(with_row(tidy)).fingerprint
    with pytest.raises(JobError, match=f"rows.csv:{at + 2}: this row starts with"):
        load(with_row("Total,12"))
    assert load(with_row("Total,oil"), "{file: rows.csv, total_rows: skip}").size == 1000 + (at < 1000)
