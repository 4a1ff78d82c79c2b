"""A row's key and name, the queries that are put to each row, and a trial of the first rows."""

from datetime import UTC, datetime

import pytest

from nightcrawl.job import Layout
from nightcrawl.job.read import row_key

STARTED = datetime(2030, 3, 10, tzinfo=UTC)
SHEET = "No,Region,Vendor,Site,Plan\n1,EU,Aster,a.example,Team\n2,EU,Aster,b.example,Free\n3,US,Birch,c.example,Team\n"
LIBRARY = {"provider": "library"}
THREE = [{"v": name} for name in "abc"]


@pytest.fixture
def keyed(load, tmp_path):
    """Each row's key and name."""

    def keyed(query, key=None, sheet=SHEET):
        (tmp_path / "rows.csv").write_text(sheet, encoding="utf-8")
        job = load(rows={"file": "rows.csv", "key": key}, queries=query)
        layout = Layout.from_json(job.layout)
        return [(layout.key_of(each.cells), layout.name_of(each.cells)) for each in job.expand(STARTED)]

    return keyed


def tried(job, count):
    trial = job.trial(count)
    items = list(trial.expand(STARTED))
    assert (trial.size, trial.layout) == (len(items), job.layout)
    assert list(trial.trial(count).expand(STARTED)) == items
    return " ".join(f"{item.label}@{item.row}" if item.row else item.label for item in items)


@pytest.mark.parametrize(
    ("query", "key", "first"),
    [
        ("{site} {no}", None, "1"),
        ({"query": "{vendor}", "sites": "{site}"}, None, "a.example"),
        ({"query": "{plan}", "question": "{vendor}?"}, None, "Aster / Team"),
        ("{vendor}", None, "Aster"),
        ("{vendor}", "SITE", "a.example"),
        ("{no}", ["plan", "vendor"], "Team / Aster"),
    ],
)
def test_the_key_is_the_one_given_or_the_first_named_column_that_differs_or_else_all_named(keyed, query, key, first):
    assert keyed(query, key)[0][0] == first


def test_a_repeat_far_down_the_sheet_rules_a_column_out(keyed):
    sheet = "a,b\n" + "".join(f"a{n % 1500},b{n}\n" for n in range(1501))
    assert keyed("{a} {b}", sheet=sheet)[0][0] == "b0"


def test_keys_whose_hashes_meet_are_still_told_apart(keyed, monkeypatch):
    monkeypatch.setattr(row_key, "hash", lambda text: 7, raising=False)
    assert [key for key, _ in keyed("{site} {plan}")] == ["a.example", "b.example", "c.example"]


@pytest.mark.parametrize("cells", [("x y", '"x\ny"'), ("a.example/?pwd=1", "a.example/?pwd=2")])
def test_cells_that_would_be_stored_as_one_key_do_not_count_as_different(keyed, cells):
    assert [key for key, _ in keyed("{a} {b}", sheet="a,b\n{},1\n{},2\n".format(*cells))] == ["1", "2"]


def test_a_key_that_is_blank_or_repeated_or_no_column_is_a_fault_with_its_lines(faults, tmp_path):
    (tmp_path / "rows.csv").write_text("Vendor,Plan,No\nAster,Team,1\n,,2\nAster,,3\n,,4\n")

    def found(key):
        text = f"rows:\n  file: rows.csv\n  key: {key}\nqueries: '{{no}}'"
        return [fault.replace(f"{tmp_path}/", "").partition(". ")[0] for fault in faults(text)]

    assert found("vendor") == [
        "rows.csv:3: this row's key (Vendor) is blank",
        'rows.csv:4: this row\'s key (Vendor) is "Aster", as on line 2',
        "rows.csv:5: this row's key (Vendor) is blank",
    ]
    assert [fault[:10] for fault in found("[vendor, plan]")] == ["rows.csv:3", "rows.csv:5"]
    assert found("vendr") == ['job.yaml:3: key: "vendr" is not a column of rows.csv (Vendor, Plan, No)']


def test_one_typed_row_may_have_a_column_named_key(load):
    assert next(load("rows: {key: C minor}\nqueries: '{key}'").expand(STARTED)).text == "C minor"


@pytest.mark.parametrize(
    ("query", "key", "name"),
    [
        ("{region} {vendor}", None, "Aster"),
        ("{site}", None, "Aster"),
        ("{vendor}", "no", "Aster"),
        ("{vendor}", "site", "Aster"),
        ("{vendor}", ["plan", "vendor"], "Team"),
    ],
)
def test_a_row_is_known_by_its_given_key_or_its_vendor_and_not_by_a_number_or_an_address(keyed, query, key, name):
    assert keyed(query, key)[0][1] == name


def test_a_job_without_rows_has_no_key_and_no_name(load):
    layout = Layout.from_json(load(queries="a").layout)
    assert (layout.key, layout.name, layout.key_of(()), layout.name_of(())) == ((), None, "", "")


@pytest.mark.parametrize("pages", [{"urls": "{v}.example"}, {"crawl": {"url": "a.example", "include": "/{v}/*"}}])
def test_a_library_query_is_put_to_each_row_that_has_pages_of_its_own(load, pages):
    queries = [{"query": "terms {{x}}", **LIBRARY}, "web", {"query": "{v} price", **LIBRARY}]
    job = load(rows=THREE[:2], queries=queries, **pages)
    asked = [(query.row, query.search.words) for query in job.expand(STARTED) if query.text]
    assert asked == [(None, "web"), (1, "terms {x}"), (1, "a price"), (2, "terms {x}"), (2, "b price")]
    layout = Layout.from_json(job.layout)
    assert [query.id for query in layout.queries] == [label for label, _ in layout.templates[:2]] == ["1", "3"]
    assert job.size == 7


def test_a_library_query_runs_once_where_no_page_belongs_to_a_row(load):
    assert load(rows=THREE, queries=["terms", "{v}"], urls="a.example", search=LIBRARY).size == 5


@pytest.mark.parametrize(
    ("keys", "count", "items"),
    [
        ({"queries": ["{v} a", "{v} b", "c"], "urls": ["{v}.example", "x.example"]}, 1, "1@1 2@1 url1@1"),
        ({"queries": ["{v} a", "{v} b"], "crawl": "{v}.example"}, 3, "1@1 2@1 1@2 2@2 crawl1@1 crawl1@2"),
        ({"queries": ["{v} a", "b", "c"]}, 4, "2 1@1 1@2 1@3"),
        ({"queries": ["a", "b", "c"], "urls": "{v}.example"}, 2, "1 2 url1@1"),
        ({"urls": ["{v}.example", "x.example"], "crawl": "{v}.example"}, 3, "crawl1@1 crawl1@2 url1@1 url1@2"),
        ({"queries": "a", "urls": ["{v}.example", "x.example"], "search": LIBRARY}, 1, "1@1 url2 url1@1"),
    ],
)
def test_a_trial_takes_whole_rows_from_the_top(load, keys, count, items):
    job = load(rows=THREE, **keys)
    assert tried(job, count) == items
    assert list(job.trial(99).expand(STARTED)) == list(job.expand(STARTED))


def test_a_trial_without_rows_takes_the_first_items_and_the_pages_that_a_library_query_needs(load):
    job = load(queries=["a", {"query": "b", **LIBRARY}, "c"], crawl="a.example", urls=["b.example", "c.example"])
    assert [tried(job, count) for count in (1, 2)] == ["1", "1 2 crawl1 url1 url2"]
    assert tried(load(queries="a", crawl="a.example", urls=["b.example", "c.example"]), 3) == "1 crawl1 url1"


def test_every_id_that_clashes_is_a_fault_whatever_the_outputs(faults):
    text = "rows: [{v: a, days: 1, 2_url: x}]\nqueries:\n- {query: '{v}', id: Days}\n- '{v} b'"
    given, automatic = faults(text)
    assert given.startswith('job.yaml:3: the id "Days"')
    assert automatic.startswith("job.yaml:4: query 2 has no id") and '"2_url". Give it an id' in automatic
    assert 'one of the query "a"' in faults(queries=[{"query": "x", "id": label} for label in ("a", "a_url")])[0]


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        ("{query: '{v} b', column: V}", 'the job reads "V"'),
        ("{query: '{v} b', column: ' PRICE'}", 'also filled by the query "cost"'),
        ("{query: '{v} b', column: age}", 'also filled by the query "age"'),
        ("{query: '{v} b', column: '{Owner}'}", "without the braces"),
        (f"{{query: '{{v}} b', column: {'x' * 256}}}", "too long"),
        ("{query: b, column: Owner}", "about no row"),
    ],
)
def test_a_column_that_cannot_be_filled_is_a_fault(faults, query, fault):
    others = "- {query: '{v}', id: cost, column: Price}\n- {query: '{v} a', id: age}"
    (found,) = faults(f"rows: [{{v: a, Price: 1}}]\nqueries:\n{others}\n- {query}")
    assert found.startswith("job.yaml:5: ") and fault in found


def test_a_column_to_fill_is_stored_and_one_that_seems_misspelt_gets_a_warning(load):
    queries = [{"query": "{v}", "column": column} for column in ("backup DAYS", "Backup day", "Price", None)]
    job = load(rows=[{"v": "a", "Backup days": ""}], queries=queries)
    stored = Layout.from_json(job.layout).queries
    assert [query.own_header for query in stored] == ["backup DAYS", "Backup day", "Price", "4"]
    (warning,) = job.warnings
    assert '"Backup day", so it is added. Did you mean Backup days?' in warning


def test_only_a_url_that_will_be_fetched_keeps_its_password(load):
    link = "https://a.example/?password=hunter2"
    asked = {"query": "{link} " + link, "question": "https://ann:hunter2@{w}/ " + link, "phrases": ["{link}", link]}
    rows = [{"link": link, "w": "ann:hunter2@b.example", "note": "db:/ann:hunter2@c"}, {"link": f"ftp{link}", "w": "x"}]
    queries = [asked | LIBRARY, {"query": link, "question": link}]
    job = load(rows=rows, queries=queries, urls=["{link}", link + "&{w}"])
    items = list(job.expand(STARTED))
    assert [item.url for item in items if item.label == "url1" and not item.invalid] == [link]
    for item in items:
        item.url = item.url if item.invalid else None
    assert any(item.invalid for item in items) and "hunter2" not in repr(items) + job.layout


def test_a_masked_template_keeps_its_placeholders_whole(load):
    job = load(rows=[{"a b": "x", "c&d": "y"}], queries="see ?pwd={a b} {c&d} {{z}}")
    assert Layout.from_json(job.layout).queries[0].query == "see ?pwd=*** {c&d} {{z}}"


def test_null_in_a_row_is_an_empty_cell(load):
    (query,) = load(rows=[{"vendor": None, "note": "a"}], queries="{vendor} pricing").expand(datetime.now(UTC))
    assert "is empty" in query.invalid


def test_a_tilde_before_a_field_is_a_part_of_an_outputs_name(load):
    assert load(queries="a", outputs=["~{job}.csv"]).rules.outputs[0].path.endswith("~{job}.csv")
