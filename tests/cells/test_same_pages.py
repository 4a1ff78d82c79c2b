"""A cell without a model keeps its passages while its query and its pages are the same."""

import pytest

from nightcrawl.cells import cell_pages, library
from nightcrawl.sandbox import found, prose
from nightcrawl.sandbox import page as fetched
from website import page

COLUMNS = ("status", "excerpt", "passages")


@pytest.fixture
def ranked(monkeypatch):
    """The texts that were ranked, for a cell's passages or for a library search."""
    texts = []

    def record(module, name, place):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **keys: texts.append(given[place]) or real(*given, **keys))

    record(cell_pages, "passages", 0)
    record(library, "page_fit", 1)
    return texts


def cells(night):
    return [[row[name] for name in COLUMNS] for row in night.rows("queries")]


def test_only_the_cell_whose_page_or_query_has_changed_is_worked_out_again(night, sandbox, ranked):
    days = {"mail": 7, "files": 30, "logs": 90}
    sandbox.search = lambda call: found(f"https://a.example/{call.target.split()[0]}")
    sandbox.fetch = lambda call: fetched(f"{prose('a', 6)}\n\nBackups are kept for {days[call.target[18:]]} days.")
    queries = ["mail backups kept", "files backups kept", "logs encrypted offsite tape vault"]
    night.run(queries=queries)
    first = cells(night)
    assert [status for status, *_ in first] == ["passage", "passage", "no_passage"]

    ranked.clear()
    night.run(queries=queries)
    assert (cells(night), ranked) == (first, [])

    days["files"] = 31
    night.run(queries=[*queries[:2], "logs backups kept"])
    same, changed, asked_anew = cells(night)
    assert same == first[0] and "31 days" in changed[1] and "90 days" in asked_anew[1]
    assert not any("7 days" in text for text in ranked)


def test_a_search_of_the_rows_own_pages_keeps_its_results_until_the_row_has_another_page(night, site, ranked):
    site.pages["/"] = page(links=["/data", "/team", "/new"])
    site.pages["/data"] = page("Backups are encrypted.", title="Your data")
    site.pages["/team"] = page("We are nine people, and one of us makes the backups.", title="The team")
    job = {"rows": [{"site": site.url}], "crawl": ["{site}"], "search": {"provider": "library"}}
    job["queries"] = [{"id": "days", "query": "backups kept days"}]

    def results():
        return [(row["url"], row["title"], row["snippet"]) for row in night.rows() if row["query"]]

    night.run(**job)
    first = cells(night), results()
    assert ranked and first[1]

    ranked.clear()
    night.run(**job)
    assert (cells(night), results(), ranked) == (*first, [])

    site.pages["/new"] = page("Backups are kept for 30 days.", title="Retention")
    night.run(**job)
    assert "30 days" in cells(night)[0][1]


def test_a_renamed_row_does_not_keep_the_other_names_line(night, site):
    section = "<h2>{}</h2><p>Backups are kept for {} days."
    site.pages["/"] = page(section.format("Aster", 7) + section.format("Cinder", 90))
    job = {"urls": [site.url], "fetch": {"provider": "direct"}, "search": {"provider": "library"}}
    for names, days in ((["Aster", "Cinder"], [7, 90]), (["Cinder", "Aster"], [90, 7])):
        rows = [{"vendor": name} for name in names]
        night.run(rows=rows, queries=[{"id": "days", "query": "{vendor} backups kept"}], **job)
        assert [[n for n in (7, 90) if f"{n} days" in excerpt] for _, excerpt, _ in cells(night)] == [[n] for n in days]
