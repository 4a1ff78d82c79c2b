import pytest

from nightcrawl.job.stored import layout_of
from website import page, sitemap

ROWS = [{"vendor": name, "site": f"{name.lower()}.example", "note": ""} for name in ("Aster", "Borealis", "Cinder")]
QUERY = {"query": "{vendor} prices", "question": "What does {vendor} cost?"}
JOB = {"rows": ROWS, "queries": [QUERY, "news"], "urls": ["https://{site}/"], "answer": {}, "fetch": {"pages": 1}}


def stop_and_edit(night, edit, job=JOB):
    assert night.run(**job, budget={"calls": 3}).reason == "budget"
    return night.run(**job | edit)


def test_a_stopped_run_goes_on_with_moved_rows_and_other_columns(night):
    rows = [{"owner": row["vendor"].upper(), "site": row["site"], "vendor": row["vendor"]} for row in reversed(ROWS)]
    status = stop_and_edit(night, {"rows": rows, "answer": {"concurrency": 1}})
    assert (status.run, status.state) == ("job@1", "finished")
    assert len(night.sent("search")) == len(set(night.targets("search")))
    assert [tuple(row.values())[:3] for row in night.rows("sheet")] == [tuple(row.values()) for row in reversed(rows)]


@pytest.mark.parametrize(("before", "after"), [(None, "Price"), ("Price", "note"), ("Price", None)])
def test_a_stopped_run_goes_on_with_another_column_to_fill(night, before, after):
    first, second = ({"queries": [QUERY | {"column": column}, "news"]} for column in (before, after))
    assert stop_and_edit(night, second, JOB | first).run == "job@1"
    with night.reading() as (_, run, _):
        assert [query.column for query in layout_of(run).queries] == [after]


@pytest.mark.on("sqlite")
@pytest.mark.parametrize(
    "edit",
    [
        {"rows": ROWS[:2]},
        {"rows": [*ROWS, ROWS[0] | {"vendor": "Dunlin"}]},
        {"rows": [row | {"site": other["site"]} for row, other in zip(ROWS, reversed(ROWS), strict=True)]},
        {"queries": [QUERY]},
        {"queries": [QUERY | {"question": "How dear is {vendor}?"}, "news"]},
        {"queries": [QUERY | {"type": "number"}, "news"]},
        {"queries": [QUERY | {"sites": ["{site}"]}, "news"]},
        {"search": {"min_score": 1}},
        {"fetch": {"pages": 2}},
        {"answer": {"model": "deepseek-v4-pro"}},
    ],
)
def test_other_work_starts_another_run(night, edit):
    assert stop_and_edit(night, edit | {"budget": {"calls": 1}}).run == "job@2"


@pytest.mark.parametrize(("edit", "run"), [({}, "job@1"), ({"max_pages": 9}, "job@2"), ({"url": "{site}/a"}, "job@2")])
def test_a_crawl_is_the_same_by_its_start_and_its_bounds(night, site, edit, run):
    site.pages = {"/map.xml": sitemap(*(f"{site.url}/{name}" for name in "abc"))} | {
        f"/{name}": page() for name in "abc"
    }
    job = {"rows": [{"site": site.url}], "crawl": [{"url": "{site}/map.xml"}]}
    edited = {"rows": [{"site": site.url, "note": "new"}], "crawl": [job["crawl"][0] | edit]}
    assert stop_and_edit(night, edited, job).run == run
