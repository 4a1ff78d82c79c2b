import os
import shutil
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import expect, sync_playwright

from nightcrawl.errors import UsageError
from nightcrawl.output.report import write_report
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl.settings import Where
from nightcrawl_db import runs
from nightcrawl_db.content import conversations
from nightcrawl_db.content.conversations import Claim, Conversation
from nightcrawl_db.read import reads
from nightcrawl_db.schema import texts
from stage import WALL

FACT = "Borealis exports customer records as Parquet, up to ten gigabytes a file."
MARKUP = "\"><img src=x onerror=document.title='x'><script>alert(1)</script> ![a](b) [c](d) | *e* `f`"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
VENDORS = {
    "rows": [{"id": str(n), "vendor": name} for n, name in enumerate(["Aster", "Borealis", "Cinder"])],
    "queries": [{"query": "{vendor} Parquet export", "question": "Can {vendor} export Parquet?"}],
    "fetch": {"pages": 1},
}


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("No Chromium on PATH. Install it (`apt install chromium`), or link Chrome into PATH as `chromium`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def vendors(sandbox):
    """Aster's page is lost, Borealis has a wall, a stand-in and a lead, and Cinder's page says nothing."""
    sites = {"Aster": ["lost"], "Borealis": ["wall", "fits", "lead"], "Cinder": ["mute"]}
    pages = {
        "lost": failure(404, "The page does not exist"),
        "wall": page(WALL),
        "fits": page(f"{prose('a')}\n\n{FACT}", "Exports"),
        "mute": page(prose("b")),
    }
    sandbox.search = lambda call: found(*(f"https://{name}.example/" for name in sites[call.target.split()[0]]))
    sandbox.fetch = lambda call: pages[call.target[8:-9]]
    return pages


def report(night, path, **status):
    with night.reading() as (tx, run, stored):
        write_report(tx, run, replace(stored, **status), path, Where())
    return path


@pytest.fixture
def view(browser, night, tmp_path):
    """Opens the latest run's report, which must ask for nothing else and raise no complaint."""
    surprises = []
    context = browser.new_context(offline=True)

    def open_report(**status):
        address = report(night, tmp_path / "report.html", **status).as_uri()
        tab = context.new_page()
        tab.on("request", lambda request: request.url == address or surprises.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda happening: surprises.append(happening))
        tab.goto(address)
        return tab

    yield open_report
    context.close()
    assert surprises == []


def markdown(night, tmp_path, **status):
    return report(night, tmp_path / "report.MD", **status).read_text("utf-8")


def run_with_markup(night, sandbox):
    hits = [result(f"https://{name}.example/(a)", title=MARKUP, summary=MARKUP) for name in ("read", "lead")]
    sandbox.search = lambda call: found(*hits)
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n# {FACT} {MARKUP}\n- {call.attempt}", MARKUP)
    for _ in range(2):
        night.run(
            rows=[{"vendor": "Borealis", "site": "javascript:alert(1)"}, {"vendor": MARKUP, "site": "data:,x"}],
            **{"queries": ["{vendor} Parquet export"], "urls": ["{site}"], "fetch": {"pages": 1}},
        )


def add_answers(night):
    with night.store() as store, store.database.writing() as tx:
        run = runs.named(tx, "job")
        aster, borealis, cinder = (Conversation(q.id, run.id) for q in next(reads.batches(tx, run.id)).queries)
        cited = replace(borealis, verdict="cited", answer="Yes, it can.")
        conversations.add(tx, [replace(aster, verdict="unconfirmed", detail="No page was read."), cited, cinder])
        first_try = [
            Claim("Any size", "javascript:alert(1)", "without limit", "not on the page", None),
            Claim("Withdrawn", "https://fits.example/", "customer records", None, 0.0),
        ]
        conversations.add_claims(tx, replace(cited, steps=1), first_try)
        last_try = [Claim("It exports Parquet", "https://fits.example/", "records as Parquet", None, 0.0)]
        conversations.add_claims(tx, replace(cited, steps=2), last_try)


@pytest.mark.on("sqlite")
def test_the_top_and_the_matrix_tell_a_passage_from_silence_and_from_a_gap(night, vendors, view):
    night.run(**VENDORS)
    tab = view()
    expect(tab.locator(".facts")).to_contain_text("2 of 3 queries covered")
    expect(tab.locator(".tiles li")).to_have_text(["1 A passage fits", "1 Read, but says nothing on this", "1 Gap"])
    expect(tab.locator("#causes td")).to_have_text(["Could not be read this time", "1", "1", "Login wall", "0", "1"])
    expect(tab.locator("#domains td:first-child")).to_have_text(["lost.example", "wall.example"])
    expect(tab.locator("#matrix tbody th")).to_have_text(["Aster", "Borealis", "Cinder"])
    expect(tab.locator("#matrix td")).to_have_text(
        ["Gap: could not be read this time, HTTP 404", f"A passage fits {FACT}", "Read, but says nothing on this"]
    )
    assert "not exist" not in tab.content()
    expect(tab.locator("#changes, .caution")).to_have_count(0)


@pytest.mark.on("sqlite")
def test_the_evidence_keeps_leads_apart_from_pages_read(night, vendors, view):
    night.run(**VENDORS)
    entry = view().locator("#q2")
    expect(entry.locator("ol > li")).to_contain_text(["Unavailable: login wall, HTTP 200", "Exports stand-in"])
    expect(entry.locator("ol > li").last).to_contain_text("· read 20")
    expect(entry.locator("blockquote")).to_have_text([FACT])
    expect(entry.locator("details.leads a")).to_have_attribute("href", "https://lead.example/")


@pytest.mark.on("sqlite")
def test_it_filters_by_text_and_by_gap(night, vendors, view):
    night.run(**VENDORS)
    tab = view()
    for text, tag, names in [
        ("GIGABYTES ten", "", ["Borealis"]),
        ("", "gap-not_retrieved", ["Aster"]),
        ("", "met-login_wall", ["Borealis"]),
        ("cinder", "gap", []),
        ("", "", ["Aster", "Borealis", "Cinder"]),
    ]:
        tab.fill("#text", text)
        tab.select_option("#tag", tag)
        expect(tab.locator("#matrix tbody tr:not([hidden]) th")).to_have_text(names)
        expect(tab.locator("article:not([hidden]) h3")).to_have_text([f"{name} Parquet export" for name in names])
        expect(tab.locator("#shown")).to_have_text(f"{len(names)} of 3 shown")


@pytest.mark.on("sqlite")
def test_a_cell_leads_to_its_evidence_however_far_down_and_whatever_the_filter(night, sandbox, view):
    sandbox.search = lambda call: found()
    night.run(rows=[{"vendor": f"v{n}"} for n in range(40)], queries=["{vendor} price", "{vendor} export"])
    tab = view()
    tab.fill("#text", "v33 price")
    tab.click("#matrix tr:not([hidden]) .faded a")
    expect(tab.get_by_role("heading", name="v33 export")).to_be_in_viewport()


@pytest.mark.on("sqlite")
def test_markup_stays_text_in_the_browser_and_fits_a_phone_in_the_dark(night, sandbox, view):
    run_with_markup(night, sandbox)
    tab = view()
    assert tab.title() == "job@2 · Nightcrawl report"
    expect(tab.locator("img, main script")).to_have_count(0)
    for place in ("#changes a", "#q1 ol a", "#q1 blockquote", "#q1 .leads a"):
        expect(tab.locator(place).first).to_contain_text(MARKUP)
    expect(tab.locator("#matrix tbody th").last).to_contain_text(MARKUP[:60])
    assert all(
        href.startswith(("https://", "#q"))
        for href in tab.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
    )
    tab.set_viewport_size({"width": 320, "height": 640})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    tab.emulate_media(color_scheme="dark")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(17, 21, 28)")


@pytest.mark.on("sqlite")
def test_markup_stays_text_in_markdown(night, sandbox, tmp_path):
    run_with_markup(night, sandbox)
    blocks = MarkdownIt("commonmark").enable("table").parse(markdown(night, tmp_path))
    spans = [span for block in blocks for span in block.children or ()]
    assert not {token.type for token in blocks + spans} & {"html_block", "html_inline", "image", "code_inline"}
    links = {span.attrs["href"] for span in spans if span.type == "link_open"}
    assert links == {"https://read.example/%28a%29", "https://lead.example/%28a%29"}
    assert sum(block.type == "heading_open" and block.tag == "h1" for block in blocks) == 1
    assert any(span.content == f"# {FACT} {MARKUP} - 2" for span in spans)


def test_markdown_says_what_the_page_says(night, vendors, tmp_path):
    night.run(**VENDORS)
    text = markdown(night, tmp_path)
    assert "| Aster | **Gap: could not be read this time, HTTP 404** |\n" in text
    assert f"| Borealis | “{FACT}” |\n| Cinder | *Read, but says nothing on this* |\n" in text
    assert f"*stand-in*\n    > {FACT}\n\nLeads, not read" in text
    assert "| wall.example | Login wall | 1 |" in text and "not exist" not in text


@pytest.mark.on("sqlite")
def test_it_leads_with_the_changes_when_there_is_an_earlier_run(night, vendors, view, tmp_path):
    night.run(**VENDORS)
    vendors["fits"] = page(f"{prose('a')}\n\n{FACT.replace('ten', 'two')}")
    night.run(**VENDORS | {"rows": VENDORS["rows"][:2]})
    first = view().locator("section").first
    expect(first).to_contain_text("Changes since job@1 1 changed, 0 new, 1 dropped")
    expect(first.locator("del, ins")).to_contain_text(["ten", "two"])
    changes = markdown(night, tmp_path).split("\n## ")[1]
    assert f"- Removed: {FACT}" in changes and "- Dropped: [An invented page](https://mute.example/)" in changes


@pytest.mark.on("sqlite")
def test_answers_quotes_and_verdicts_are_in_the_matrix_and_the_evidence(night, vendors, view, tmp_path):
    night.run(**VENDORS)
    add_answers(night)
    tab = view()
    expect(tab.locator("#matrix td")).to_contain_text(
        ["Unconfirmed Gap", "Cited Yes, it can. records as Parquet", "Unconfirmed Read, but says nothing"]
    )
    expect(tab.locator(".answer")).to_contain_text(["No page was read.", "not on the page", "not answered yet"])
    expect(tab.locator(".answer blockquote")).to_have_text(["records as Parquet"])
    expect(tab.locator(".answer a")).to_have_attribute("href", "https://fits.example/")
    assert "| Borealis | **Cited.** Yes, it can. “records as Parquet” |" in markdown(night, tmp_path)


@pytest.mark.on("sqlite")
def test_a_rehearsal_a_trial_and_a_stop_are_said_at_the_top(night, vendors, view, tmp_path):
    night.run(**VENDORS, options={"first": 2}, budget={"calls": 1})
    tab = view(sandbox=True)
    expect(tab.locator("body > .caution")).to_contain_text(["Rehearsal", "Trial"])
    expect(tab.locator("main > header")).to_contain_text("stopped at its budget")
    expect(tab.locator("#matrix td")).to_have_text(["Gap: not reached yet"] * 2)
    top = markdown(night, tmp_path, sandbox=True).partition("## ")[0]
    assert all(words in top for words in ("Rehearsal", "Trial", "stopped at its budget"))


@pytest.mark.on("sqlite")
def test_five_templates_fit_a_desktop_and_a_chinese_address_can_be_read(night, sandbox, view):
    url = "https://a.example/%E5%AF%BC%E5%87%BA/%E2%80%AE%2F"
    sandbox.search = lambda call: found(url)
    night.run(rows=[{"v": "Aster"}], queries=[f"{{v}} {n}" for n in range(5)])
    tab = view()
    assert tab.eval_on_selector(".scroll", "box => box.scrollWidth - box.clientWidth") == 0
    expect(tab.locator("#q1 ol small")).to_contain_text("https://a.example/导出/%E2%80%AE%2F")
    expect(tab.locator("#q1 ol a")).to_have_attribute("href", url)


def test_a_pruned_page_is_not_said_to_say_nothing(night, vendors, tmp_path):
    night.run(**VENDORS)
    with night.store() as store, store.database.writing() as tx:
        tx.run(texts.update().values(body=None))
    assert "| Borealis | *Read, and since pruned* |" in markdown(night, tmp_path)


@pytest.mark.on("sqlite")
def test_a_cell_shows_the_part_of_a_long_passage_that_fits(night, vendors, tmp_path):
    vendors["fits"] = page(f"{prose('a')}\n\n{prose('c', 1)} {FACT}")
    night.run(**VENDORS)
    (row,) = (line for line in markdown(night, tmp_path).splitlines() if line.startswith("| Borealis"))
    assert "ten gigabytes" in row and len(row) < 250


@pytest.mark.on("sqlite")
def test_an_unknown_format_is_refused(night, vendors, tmp_path):
    night.run(**VENDORS)
    with pytest.raises(UsageError, match=r"\.html or \.md"):
        report(night, tmp_path / "report.pdf")
