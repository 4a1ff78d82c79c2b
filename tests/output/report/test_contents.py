"""What the report says, in both formats."""

import re

import pytest
from markdown_it import MarkdownIt
from sqlalchemy import update

import website
from nightcrawl.api.maintenance import prune_old
from nightcrawl.errors import UsageError
from nightcrawl.output.words import Words
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl.sandbox.prose import filler
from nightcrawl.sandbox.seeded_random import SeededRandom
from nightcrawl.settings import Where
from nightcrawl_db import schema
from nightcrawl_db.enums import CellStatus, Gap, Reason, Stop
from stage import WALL
from website import page as web_page

sqlite = pytest.mark.on("sqlite")

THREE = ["Aster", "Borealis", "Cinder"]
MARKUP = "\"><img src=x onerror=document.title='x'><script>alert(1)</script> ![a](b) [c](d) | *e* `f` ~~g~~"


def write(market, statement):
    with market.night.store() as store, store.database.writing() as tx:
        tx.run(statement)


def test_the_figures_the_table_and_the_gaps_agree(market):
    market.vendors = THREE
    market.pages = {("Aster", "backups"): failure(404, "The page does not exist"), "https://wall.example/": page(WALL)}
    market.pages["Cinder", "backups"] = page(prose("b"))
    pages = ["https://wall.example/", market.url("Borealis", "backups"), "https://lead.example/"]
    market.searches["Borealis", "backups"] = found(*pages)
    market.run(THREE)
    html, text = market.html(), market.markdown()
    assert html("#figures p") == ["3 rows × 1 question"]
    assert html("#figures li") == ["1 with a matching passage", "1 read, but no passage matched", "1 gap"]
    passage = f"Keeping backups · {market.fact('Borealis', 'backups')}"
    assert html("#sheet td") == ["Could not be read HTTP 404", f"{passage} vendor1.example", "No passage matched"]
    assert html("#gaps h2, #gaps h3") == ["1 gap, and what to do", "Could not be read 1"]
    assert html("#sites td:first-child") == ["vendor0.example", "wall.example"]
    assert html("#about dd")[0] == "2 read, 2 could not be read"
    assert "read in place of a page that failed" in html("#q2 .read")[0] and "Login required" in html("#q2 .unread")[0]
    assert html("#q2 .others a", "href") == ["https://lead.example/"] and html("#news, .caution, .stop") == []

    assert "- **1** gap\n" in text and "| Aster | *Could not be read* · HTTP 404 |\n" in text
    assert f"| Borealis | “{passage}” · [vendor1.example]({pages[1]}) |\n| Cinder | *No passage matched* |" in text
    assert "1 search result that was not read" in text and "| wall.example | Login required | 1 |" in text
    assert not re.search("not exist|says nothing|stand-in|leads", text + html("body")[0])


@sqlite
def test_true_and_false_quotes_that_were_given_on_three_steps_are_told_apart_once(market):
    market.vendors = THREE
    url, quotes = market.url("Aster", "backups"), [market.fact("Aster", "backups")]
    claims = [{"claim": "So", "url": url, "quote": quote} for quote in [*quotes, "We keep them for ever and ever."]]
    market.answers["Aster", "backups"] = {"claims": claims}
    market.answers["Borealis", "backups"] = {"claims": [claims[0] | {"url": "https://made-up.example/?row=2"}]}
    market.answers["Cinder", "backups"] = {"value": 365}
    market.run(THREE, model=True, answer={"max_steps": 3})
    html, text = market.html(), market.markdown()
    assert html("#q1 h4")[:2] == ["1 claim of a discarded attempt", "1 rejected claim"]
    assert html("#q1 .discarded blockquote") == quotes
    assert html("#q1 .rejected b") == ["The quote is not on that page."]
    assert html("#q1 .discarded a, #q1 .rejected a", "href") == [url] * 2
    assert "made-up.example" in html("#q2 .rejected")[0] and html("#q2 .rejected a") == []
    assert html("#sheet td") == ["Not confirmed", "Not confirmed", "365 Worked out: check it vendor2.example"]
    assert "1 claim of a discarded attempt" in text
    assert "**The quote is not on that page.**\n  > We keep them for ever" in text


def test_a_rehearsal_a_trial_and_a_stop_are_said_at_the_top_with_the_command(market):
    market.run(THREE, 2, options={"first": 3}, budget={"calls": 1})
    html = market.html(sandbox=True)
    assert [each.split()[0] for each in html("header .caution")] == ["Rehearsal", "Trial"]
    assert html("header .state") == ["Stopped at its budget"]
    assert html(".stop pre") == html("#q1 pre") == ["nightcrawl resume job@1 --max-calls N"]
    assert html("#sheet td") == ["Not reached yet"] * 4
    top = market.markdown(sandbox=True).partition("## ")[0]
    assert all(words in top for words in ("Rehearsal", "Trial", "Stopped at its budget", "--max-calls N`"))


@sqlite
def test_rows_are_named_for_the_vendor_and_columns_for_the_question(market, sandbox):
    sandbox.search = lambda call: found("https://a.example/")
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n**Data residency** is in [Ireland](https://a.example/ie).")
    places = [("EU", "Aster", "Team"), ("US", "Aster", "Team"), ("UK", "Tern", "Team"), ("UK", "Tern", "Free")]
    rows = [dict(zip(("region", "vendor", "plan"), each, strict=True)) for each in [*places, *[("EU", "Ibis", "")] * 2]]
    query = "{region} data residency {vendor}"
    asked = [
        {"query": query, "question": each} for each in ("Where does {vendor} store data?", "Is {region} an option?")
    ]
    others = [{"id": "a", "query": query}, {"id": "b", "query": "{vendor} data residency"}, "cost of {vendor}"]
    market.night.run(rows=rows, queries=asked + others)
    html = market.html()
    names = ["Aster EU", "Aster US", "Tern UK · Team", "Tern UK · Free", "Ibis EU · row 5", "Ibis EU · row 6"]
    assert html("#sheet tbody th") == names
    columns = ["Vendor", "Where does the vendor store data?", "Is the region an option?"]
    columns += ["Data residency (a)", "Data residency (b)", "Cost of the vendor"]
    assert html("#sheet thead th") == columns and html("#c4 span") == ["Data residency is in Ireland."]


@sqlite
def test_the_price_comes_first_with_its_vendor_question_words_and_run(market):
    vendors = market.vendors = [*(f"Footer {n}" for n in range(5)), "Lost", "Tern"]
    for office, price in (("Dublin", 20), (None, None), (f"Cork. {prose('c')} The end", 35)):
        for vendor in vendors[:5]:
            market.pages[vendor, "backups"] = page(market.text(vendor, "backups", f"We work in {office or 'Dublin'}."))
        priced = page(market.text("Tern", "backups", f"Team costs ${price} a seat."))
        market.pages["Tern", "backups"] = priced if price else failure(404)
        market.pages["Lost", "backups"] = page(WALL) if price == 35 else None
        market.run(vendors)
    html = market.html()
    assert html("#news h2") == ["Since job@2: 1 price changed, 5 other pages changed, 1 page lost, 1 new gap"]
    assert html("#news > ul .state") == ["Price", "New gap", "Page lost", "Wording", "Wording"]
    first = "#news > ul > li:first-child"
    assert html(f"{first} a[href='#q7']") == ["Tern For how many days does Tern keep backups?"]
    assert html(f"{first} :is(del, ins)") == ["$20", "$35"] and "compared with job@1" in html(first)[0]
    assert sum("The end" in each for each in html("#news li details")) == 5
    assert html("#c6 mark, #c7 mark") == ["new gap", "passage changed"]
    news = market.markdown().split("\n## ")[1].splitlines()
    assert news[2].startswith("- **Price** · Tern · For how many") and "costs ~~\\$20~~ **\\$35** a seat" in news[3]


@sqlite
def test_a_crawled_sheet_marks_the_cells_whose_own_passage_changed(market, night, site):
    def write_site(backups, news):
        site.pages["/"] = web_page(links=["/backups", "/logs", "/news"])
        site.pages["/backups"] = web_page(f"<h2>Backups</h2>We keep backups for {backups} days.", title="Copies")
        site.pages["/logs"] = web_page("<h2>Logs</h2>We keep logs for 7 days.", title="Records")
        site.pages["/news"] = web_page(
            f"<h2>Logs of our trip</h2>{prose('trip', 4)}<h2>Office</h2>{news}", title="Blog"
        )

    keys = {"rows": [{"vendor": "Aster", "site": site.url}], "crawl": ["{site}"], "search": {"provider": "library"}}
    write_site(30, "We have moved to Cork.")
    night.run(queries=["{vendor} keep backups", "{vendor} keep logs days"], **keys)
    write_site(45, "We have moved to Dublin, and closed the office in Cork.")
    night.run()
    html = market.html()
    assert html("#sheet td mark") == html("#c1 mark") == ["passage changed"]
    assert html("#q1 :is(del, ins)") == ["30", "45"]
    assert html("#pages td mark") == ["page changed"] * 2
    (blog,) = [item for item in html("#news li") if "Dublin" in item]
    assert "Aster" in blog and "keep" not in blog


@sqlite
def test_many_changed_values_do_not_fold_away_the_one_that_was_lost(market):
    vendors = [f"Vendor {n}" for n in range(7)]
    market.run(vendors, model=True)
    market.days = {(vendor, "backups"): 900 for vendor in vendors}
    market.answers["Vendor 6", "backups"] = {"claims": []}
    market.run(vendors, model=True)
    html = market.html()
    assert html("#news > ul .state") == ["Value"] * 4 + ["Value lost"]
    assert html("#news > ul :is(del, ins)")[:2] == ["82", "900"] and html("#c1") == ["900 was 82 vendor0.example"]


@sqlite
def test_a_row_with_no_name_goes_by_its_number_and_says_what_to_correct(market):
    market.run(["Aster", "", "Cinder"])
    html = market.html()
    assert html("#sheet tbody th") == ["Aster", "row 2", "Cinder"]
    assert html("#c2") == ["Unusable as written"] and "Correct the query" in html("#q2")[0]


@sqlite
def test_a_job_with_no_rows_that_reads_no_pages_has_no_gap_and_shows_no_summary_as_a_passage(market, sandbox):
    sandbox.search = lambda call: found(result("https://a.example/", summary="Only a summary."))
    market.night.run(queries=["tides", "winds"], fetch={"pages": 0})
    html = market.html()
    assert html("#figures p, #figures li") == ["2 questions", "2 with search results only", "0 gaps"]
    assert html("#questions tbody tr") == ["tidesSearch results only", "windsSearch results only"]
    assert html("#q1 details[open] li p") == ["Only a summary."] and html("blockquote, #gaps") == []


@sqlite
def test_a_crawl_with_no_queries_lists_its_pages(market, site):
    site.pages["/"] = website.page("", ["/gone", "/more", "/yet-more"], title="Home")
    market.night.run(crawl=[{"url": f"{site.url}/", "max_pages": 2}])
    html = market.html()
    assert html("#figures p, #figures li") == ["2 pages", "1 page read", "1 not read"]
    assert html("#sheet, #questions") == []
    assert html("#pages tbody th") == [f"Home {site.url}/", f"{site.url}/gone"]
    assert html("#c1")[0].startswith("The harbour office") and html("#c2") == ["Page not found HTTP 404"]
    assert "max_pages" in html(".caution")[0] and "*Page not found*" in market.markdown()


def test_a_pruned_run_keeps_its_values_and_its_passages(market):
    market.run(THREE)
    passages = market.html()("#sheet td")
    market.run(THREE, model=True)
    write(market, update(schema.texts).values(body=None))
    assert market.html(run="job@1")("#sheet td") == passages and "for 82 days" in passages[0]
    assert market.html()("#c1 b, #q1 blockquote") == ["82", market.fact("Aster", "backups")]


@sqlite
def test_an_archived_run_says_so_and_has_its_totals_and_no_empty_table(market):
    for _ in range(9):
        market.run(["Aster"])
    with market.night.store() as store:
        prune_old(store, 0)
    html, text = market.html(run="job@1"), market.markdown(run="job@1")
    assert "was pruned" in html(".caution")[0] and html("#figures, table") == []
    assert html("#about dd")[0] == "1 read, 0 could not be read"
    assert "was pruned" in text and re.findall("## .*", text) == ["## About this run"]


@sqlite
def test_ten_times_the_stacked_accents_make_a_report_no_larger(market):
    sizes = []
    for name, count in (("small", 20_000), ("large", 200_000)):
        pile = "a" + "\u0316\u0301" * count
        market.pages["Aster", "backups"] = page(f"{prose('a')}\n\nWe keep backups for {pile} days.", pile)
        market.night.run(name, **market.keys(["Aster"]))
        sizes.append(market.write(run=name).stat().st_size)
    assert sizes[1] < sizes[0] + 100 < 60_000


@sqlite
def test_a_cell_shows_the_part_of_a_long_passage_that_matches(market):
    market.pages["Aster", "backups"] = page(f"{prose('a')}\n\n{prose('c', 1)} We keep backups for 77 days.")
    market.run(["Aster"])
    (cell,) = market.html()("#c1 span")
    assert "77 days" in cell and len(cell) < 210


@sqlite
def test_a_chinese_address_can_be_read_and_cannot_turn_text_backwards(market, sandbox):
    url = "https://a.example/%E5%AF%BC%E5%87%BA/%E2%80%AE%2F"
    market.pages[url] = page(prose("a"))
    market.night.run(urls=[url])
    html = market.html()
    assert html("#pages th small") == ["https://a.example/导出/%E2%80%AE%2F"] and html("#q1 li a", "href") == [url]


@sqlite
def test_no_password_of_an_address_is_shown(market, sandbox):
    sandbox.search = lambda call: found("https://a.example/?password=hunter2")
    rows = [{"host": f"ann:hunter2{'x' * 90}@a.example"}, {"host": "b.example"}]
    for secret in ("hunter2", "hunter3"):
        text = f"{prose('a')}\n\nBackups are at https://bob:{secret}@c.example/ for a week."
        sandbox.fetch = lambda call, text=text: page(text, "https://bob:hunter2@c.example/")
        market.night.run(rows=rows, urls=["https://{host}/"], queries=["backups https://{host}/"], fetch={"pages": 1})
    for text in (market.write(where=Where(db="postgresql://u:hunter2@h/d")).read_text("utf-8"), market.markdown()):
        assert "c.example" in text and "hunter" not in text


@sqlite
def test_markup_stays_text_in_markdown(market, sandbox):
    hits = [result(f"https://{name}.example/(a)", title=MARKUP, summary=MARKUP) for name in ("read", "lead")]
    sandbox.search = lambda call: found(*hits)
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n# It exports Parquet {MARKUP}\n- {call.attempt}", MARKUP)
    rows = [{"vendor": "Borealis", "site": "javascript:alert(1)"}, {"vendor": MARKUP, "site": "data:,x"}]
    for _ in range(2):
        market.night.run(rows=rows, queries=["{vendor} Parquet export"], urls=["{site}"], fetch={"pages": 1})
    blocks = MarkdownIt("commonmark").enable("table").parse(market.markdown())
    spans = [span for block in blocks for span in block.children or ()]
    assert not {token.type for token in blocks + spans} & {"html_block", "html_inline", "image", "code_block"}
    links = {span.attrs["href"] for span in spans if span.type == "link_open"}
    assert links == {"https://read.example/%28a%29", "https://lead.example/%28a%29"}
    assert sum(block.type == "heading_open" and block.tag == "h1" for block in blocks) == 1
    assert sum(span.content == MARKUP for span in spans) >= 3


@sqlite
def test_past_its_size_the_report_shows_less_and_says_where_the_rest_is(market, monkeypatch):
    for name, most in (("tables.MOST_CELLS", 40), ("tables.MOST_LISTED", 2)):
        monkeypatch.setattr(f"nightcrawl.output.report.{name}", most)
    vendors = market.vendors = [f"Vendor {n}" for n in range(25)]
    market.searches["Vendor 24", "logs"] = found()
    market.pages = {f"https://a.example/{n}": page(prose("a")) if n < 4 else failure(404) for n in range(5)}
    market.run(vendors, 2, urls=list(market.pages))
    html, size = market.html(), market.write().stat().st_size
    assert html("#figures li") == ["49 with a matching passage", "1 gap", "4 pages read", "1 not read"]
    assert len(html("#sheet tbody tr")) == 20
    assert html("#pages td", "class") == ["read", "read", "unread not_retrieved"]
    assert "20 of 25 rows" in html("#sheet .caution")[0] and "20 of 25 rows" in market.markdown()
    assert (
        html("#sheet code") == ["nightcrawl export job@1 --table sheet -o job.sheet.xlsx"]
        and html("a[href='#rest']") == []
    )

    with monkeypatch.context() as smaller:
        smaller.setattr("nightcrawl.output.report.tables.MOST_WHOLE", 49)
        html = market.html()
        assert len(html("a[href='#rest']")) == 40 and market.fact("Vendor 0", "backups") in html("#q1 blockquote")[0]

    monkeypatch.setattr("nightcrawl.output.report.rendering.MOST_BYTES", size - 3000)
    html = market.html()
    assert market.write().stat().st_size <= size - 3000 and len(html("#evidence article")) == 43
    assert html("a[href='#rest']") and "nightcrawl show job@1" in html("#rest + pre")[0]


@sqlite
def test_every_label_of_a_chinese_report_is_chinese(market, sandbox):
    text = "\n\n".join(filler(SeededRandom("a"), 4, chinese=True))
    sandbox.search = lambda call: found("https://a.example/") if "岚汀" in call.target else found()
    sandbox.fetch = lambda call: page(f"{text}\n\n企业版价格为每月 {call.attempt}0 元。", "价格")
    for _ in range(2):
        market.night.run(
            "调研", rows=[{"厂商": "岚汀"}, {"厂商": "砚舟"}], queries=["{厂商} 企业版 价格"], timezone="UTC"
        )
    for text in (market.html(run="调研")("body")[0], market.markdown(run="调研")):
        words = set(re.findall("[A-Za-z]{3,}", text))
        assert "缺口" in text and words <= {
            "https",
            "example",
            "nightcrawl",
            "show",
            "QUESTION",
            "URL",
            "USD",
            "UTC",
            "Esc",
        }


@pytest.mark.parametrize("in_chinese", [False, True])
def test_every_status_and_stop_has_its_words(in_chinese):
    words = Words(in_chinese)
    for status in {*Gap, *CellStatus} - {Gap.NOT_SEARCHED}:
        assert words(f"status.{status}") and words.meaning(status)
        assert status in (CellStatus.CITED, CellStatus.PASSAGE) or words(f"step.{status}")
    assert all(words(f"state.{stop}") for stop in Stop)


@pytest.mark.parametrize("in_chinese", [False, True])
def test_each_reason_for_no_value_is_told_in_the_jobs_language(in_chinese):
    told = [Words(in_chinese).reason(reason, "HTTP 400") for reason in Reason]
    assert len(set(told)) == len(Reason) and {each.isascii() for each in told} == {not in_chinese}


@sqlite
def test_an_unknown_format_is_refused(market):
    market.run(["Aster"])
    with pytest.raises(UsageError, match=r"\.html or \.md"):
        market.write("pdf")
