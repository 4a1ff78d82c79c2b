import textwrap

import pytest
import yaml
from python_calamine import CalamineWorkbook

from documents import SCAN, lines, pdf
from nightcrawl.sandbox import found
from website import PROSE, Answer, page, plain

DIRECT = {"provider": "direct"}
sqlite = pytest.mark.on("sqlite")


def files(folder):
    """The front matter and the text of each, by name."""
    parts = {path.name: path.read_text(encoding="utf-8").split("---\n", 2) for path in folder.iterdir()}
    return {
        name: (yaml.safe_load(each[1]), each[2].strip()) if len(each) == 3 else None for name, each in parts.items()
    }


def paths(folder, site):
    return sorted(each[0]["url"].removeprefix(site.url) for each in files(folder).values() if each)


def test_a_page_has_one_row_however_many_queries_list_it(night, site):
    site.pages["/a"] = page()
    night.sandbox.search = lambda call: found(f"{site.url}/gone", f"{site.url}/a")
    night.run(queries=["pilots", "ferries"], urls=[f"{site.url}/a"], fetch=DIRECT)
    gone, read = night.rows("pages")
    assert len(night.rows()) == 5 and (gone["reason"], gone["content"]) == ("not_found", None)
    assert read == {name: night.rows()[1][name] for name in read} and PROSE in read["content"]


@sqlite
def test_no_address_names_a_file_outside_the_folder_or_anothers_file(night, site):
    targets = ["/a/b", "/A/B", "/a-b", "/con", "/%2e%2e%2f%2e%2e%2fout", "/?x=..%5C..%5Cout%00", "/" + "说明" * 300]
    site.otherwise = lambda visit: page(title='He said: "no" \x7f ---')
    night.run(urls=[site.url + target for target in targets], fetch=DIRECT)
    before = set(night.folder.iterdir())
    night.command("export", "job", "-o", "deep/corpus/")
    written = files(night.folder / "deep/corpus")
    assert set(night.folder.iterdir()) - before == {night.folder / "deep"}
    assert len({name.lower() for name in written}) == len(targets) and max(len(name.encode()) for name in written) < 110
    rows = {row["url"]: row for row in night.rows("pages")}
    for front, text in written.values():
        row = rows.pop(front["url"])
        assert (front["title"], text) == (row["title"], row["content"])
        assert front["fetched_at"] == row["fetched_at"].replace(microsecond=0)


@sqlite
def test_another_export_removes_our_stale_files_and_loses_none_of_the_users(night, site):
    site.otherwise, folder = page(), night.folder / "corpus"
    night.run("other", urls=[f"{site.url}/theirs"], fetch=DIRECT)
    night.run(urls=[f"{site.url}/{name}" for name in ("stays", "stale", "edited", "noted", "linked")], fetch=DIRECT)
    for run in ("other", "job"):
        night.command("export", run, "--table", "pages", "-o", "corpus")
    own = {name: next(folder.glob(f"*-{name}-*")) for name in ("stale", "edited", "noted", "linked")}
    for name in ("edited", "noted"):
        own[name].write_text(own[name].read_text(encoding="utf-8") + "My note", encoding="utf-8")
    (folder / "copy-0123456789abcdef.md").write_bytes(own["stale"].read_bytes())
    (outside := night.folder / "outside.md").write_text("Mine")
    own["linked"].unlink()
    own["linked"].symlink_to(outside)
    night.run(urls=[f"{site.url}/{name}" for name in ("stays", "edited", "linked")], fetch=DIRECT)
    said = night.command("export", "job", "-o", "corpus/")
    assert paths(folder, site) == ["/edited", "/edited", "/linked", "/noted", "/stale", "/stays", "/theirs"]
    assert not own["stale"].exists() and outside.read_text() == "Mine" and "2 edited files" in said.err
    assert own["edited"].with_suffix(".edited.md").read_text(encoding="utf-8").endswith("My note")


@sqlite
def test_a_jobs_folder_outlasts_a_night_on_which_its_site_is_gone(night, site):
    site.pages, folder = {"/a": page(), "/b": page("B")}, night.folder / "out/pages"
    keys = {"fetch": DIRECT, "outputs": [{"path": "out/pages/", "table": "pages"}]}
    night.run(urls=[f"{site.url}/a", f"{site.url}/b"], **keys)
    site.pages = {}
    night.run()
    assert paths(folder, site) == ["/a", "/b"]
    site.pages = {"/a": page(), "/b": plain("Gone", 410)}
    night.run()
    assert paths(folder, site) == ["/a"] and list(folder.parent.iterdir()) == [folder]


@sqlite
def test_a_file_in_the_folders_place_is_a_fault_before_any_call(night, site):
    (night.folder / "pages").write_text("Mine")
    job = night.job(urls=[site.url], fetch=DIRECT, outputs=["pages/"])
    assert "A file stands" in night.command("run", job, code=None).err and not site.visits


@sqlite
def test_a_quotes_source_gives_its_page_and_show_names_the_scans(night, site):
    fees = lines("Mooring fees are forty euros a night for each vessel.")
    site.pages["/a.pdf"] = Answer(pdf(lines(*textwrap.wrap(PROSE, 80)), SCAN, SCAN, fees), type="application/pdf")
    url, asked = f"{site.url}/a.pdf", {"id": "asked", "query": "mooring fees", "question": "What are the mooring fees?"}
    keys = {"search": {"provider": "library"}, "fetch": DIRECT, "answer": {}}
    night.run(urls=[url], queries=[asked, {"id": "found", "query": "mooring fees"}], **keys)
    (row,) = night.rows("sheet")
    assert row["asked_url"] == f"{url}#page=4"
    assert (row["found_quote"][:12], row["found_url"]) == ("Mooring fees", f"{url}#page=4")
    night.command("export", "job", "--table", "pages", "-o", "pages.xlsx")
    assert "\ufffd" not in str(
        CalamineWorkbook.from_path(night.folder / "pages.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert "may be scans: 2-3" in " ".join(night.command("show", "job", url).out.split())
