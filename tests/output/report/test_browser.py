"""The report as its readers use it: from disk, in Chromium and in Firefox."""

import re

import pytest

import website
from browsers import PHONE
from nightcrawl.sandbox import failure, found, page, prose, result
from nightcrawl.settings import Where
from stage import WALL, until

pytestmark = pytest.mark.on("sqlite")

NAMES = "#sheet tbody th"
MARKUP = "\"><img src=x onerror=document.title='x'><script>alert(1)</script></style>"


def focused(tab):
    return tab.js("return document.activeElement.closest('[id]').id")


def test_back_from_a_source_gives_the_same_filter_order_place_and_entry(market, site, browser):
    site.pages["/backups"] = website.page(prose("a"))
    market.url = lambda vendor, topic: f"{site.url}/{topic}?v={market.vendors.index(vendor)}"
    market.pages = {f"{site.url}/backups?v={n}": page(f"{prose('a')}\n\nWe keep backups {n} days.") for n in range(90)}
    market.run([f"{('Aster', 'Tern')[n % 2]} {n}" for n in range(90)])
    tab = browser.open(market.write())
    tab.type("#text", "tern")
    tab.choose("#sort", "-1")
    tab.js("document.querySelector('#c32').scrollIntoView({block: 'center'})")
    tab.settle()
    tab.click("#c32 a")
    tab.settle()
    names, top = tab.texts(NAMES), tab.box("#c32")["top"]
    assert names[:2] == ["Tern 89", "Tern 87"] and tab.js("window.isFirstLoad = true; return scrollY") > 800

    tab.click("#panel .read a")
    until(lambda: tab.url().startswith(site.url))
    tab.back()
    tab.settle()
    assert tab.js("return [!!window.isFirstLoad, document.querySelector('#text').value]") == [False, "tern"]
    assert tab.texts(NAMES) == names and tab.box("#c32")["top"] == pytest.approx(top, abs=2)
    assert tab.texts("#panel h3") == ["Tern 31 For how many days does Tern 31 keep backups?"]

    tab.click("#close")
    assert tab.is_in_sight("#c32") and focused(tab) == "c32" and tab.texts("#panel") == []


def test_a_name_finds_its_vendor_alone_however_it_is_typed(many, browser):
    tab = browser.open(many)
    for typed, names in [
        ("Tern Labs", ["Tern Labs"]),  # not Lantern, Ternary or Internal, nor the vendor whose page names it
        ("ter", ["Tern Labs", "Ternary Labs"]),
        ("Fjallrapport", ["Fjällrapport"]),
        ("ORSTED", ["Ørsted Data"]),
        ("vendor 12", ["Vendor 12"]),
        ("tasmania", ["Vendor 7"]),
        ("no such thing", []),
    ]:
        tab.type("#text", typed)
        assert tab.texts(NAMES) == names
        assert tab.texts("#shown") == [f"{len(names)} of 300 rows"] and bool(tab.texts("#nothing")) == (not names)
    tab.type("#text", "fjällrapport logs")
    assert [len(tab.texts(f"#sheet td{which}")) for which in (".faded", ":not(.faded)")] == [4, 1]
    tab.click("#clear")
    tab.click("#figures .gap a")
    assert len(tab.texts(NAMES)) == 29 and tab.texts("#sheet td:not(.faded)") == ["No search results"] * 29


def test_the_count_of_gaps_keeps_the_chosen_vendor(many, browser):
    tab = browser.open(many)
    tab.choose("#row", "21")
    for link in ("#figures .gap a", "#gaps [data-status]"):
        tab.click(link)
        assert tab.texts(NAMES) == ["Vendor 20"] and tab.texts("#sheet td:not(.faded)") == ["No search results"]


def test_a_chinese_job_has_chinese_labels_and_is_searched_without_spaces(market, sandbox, browser):
    sandbox.search = lambda call: found()
    rows = [{"厂商": name} for name in ("岚汀科技", "砚舟科技", "砚舟云")]
    market.night.run(rows=rows, queries=["{厂商} 数据导出", "{厂商} 企业版 价格"])
    tab = browser.open(market.write())
    assert tab.js("return document.documentElement.lang") == "zh-Hans"
    assert tab.texts("#sheet thead th") == ["厂商", "数据导出", "企业版 价格"]
    tab.type("#text", "砚舟科技价格")
    assert tab.texts(NAMES) == ["砚舟科技"] and tab.texts("#shown") == ["3 行中的 1 行"]
    assert tab.js("return document.querySelector('tr:not([hidden]) td:not(.faded)').id") == "c4"


def test_numbers_sort_as_numbers_and_empty_cells_stay_last(market, browser):
    market.days = {("Aster", "backups"): 30, ("Cinder", "backups"): 120_000, ("Dunlin", "backups"): 7.5}
    market.answers["Borealis", "backups"] = {"claims": []}
    market.run(["Aster", "Borealis", "Cinder", "Dunlin"], model=True)
    tab = browser.open(market.write())
    for order in ("DACB", "CADB", "ABCD"):
        tab.click("#sheet thead th:last-child button")
        assert "".join(name[0] for name in tab.texts(NAMES)) == order
    assert tab.texts("#sheet td b") == ["30", "120,000", "7.5"]


def test_the_table_is_on_the_first_screen_and_its_headers_stay_in_view(market, browser):
    market.run(["A very long name " * 6, "Unbroken" * 12, *(f"Vendor {n}" for n in range(10))], 12)
    tab = browser.open(market.write())
    assert tab.is_in_sight("#c1") and tab.is_in_sight("#figures li")
    tab.js("scrollTo(9999, 500)")
    tab.settle()
    assert tab.js("return scrollX > 0 && scrollY > 400")
    assert all(map(tab.is_in_sight, ("#sheet thead th:last-child", "#sheet thead th", "#text", "tr[data-row='7'] th")))
    assert tab.js("return [...document.querySelectorAll('.cells th')].every(e => e.scrollWidth <= e.clientWidth)")


def test_the_keyboard_reaches_a_cell_its_evidence_and_the_way_back(many, browser):
    tab = browser.open(many)
    tab.press("Tab", "Enter", "Tab")
    assert focused(tab) == "text"
    tab.press(*["Tab"] * 11)
    assert focused(tab) == "c1"
    tab.press("ArrowRight", *["ArrowDown"] * 12, "Enter")
    assert focused(tab) == "panel" and tab.texts("#panel h3 b") == ["Vendor 12"]
    tab.press("Escape")
    assert focused(tab) == "c62" and tab.is_in_sight("#c62")
    tab.press("Tab")
    assert focused(tab) == "gaps"
    tab.press("/")
    assert focused(tab) == "text"


def test_the_table_prints_alone_with_headers_on_each_page(many, browser):
    pages = browser.open(many).printed("#print-table")
    assert len(pages) < 40 and all("keep recordings?" in each for each in pages[:-1])
    whole = " ".join(pages)
    assert all(f"Vendor {n} " in whole for n in range(294)) and "Searched for" not in whole


def test_a_print_states_the_filter_and_leaves_nothing_folded(market, browser):
    market.vendors = ["Aster", "Borealis"]
    unread = result("https://other.example/", summary="A folded summary.")
    market.searches["Aster", "backups"] = found(market.url("Aster", "backups"), unread)
    for ending in ("first", f"second. {prose('b')} The very last words"):
        market.pages["Aster", "backups"] = page(market.text("Aster", "backups", f"## Notes\n\nThe {ending}."))
        market.run(market.vendors)
    tab = browser.open(market.write())
    tab.type("#text", "aster")
    whole = " ".join(tab.printed())
    assert "Filter: “aster” · 1 of 2 rows" in whole and "Borealis" not in whole
    assert "A folded summary." in whole and "The very last words" in whole


def test_news_opens_its_cell_even_when_the_filter_hides_it(market, browser):
    for price in (20, 35):
        market.vendors = ["Aster", "Borealis"]
        market.pages["Aster", "backups"] = page(market.text("Aster", "backups", f"Backups cost ${price} a month."))
        market.run(market.vendors)
    tab = browser.open(market.write())
    tab.choose("#status", "marked")
    assert tab.texts(NAMES) == ["Aster"]
    tab.click("#clear")
    tab.type("#text", "borealis")
    tab.click("#news a[href^='#q']")
    assert tab.texts("#panel del, #panel ins") == ["$20", "$35"]


def test_without_scripts_a_cell_leads_to_its_evidence_and_back(many, chromium):
    tab = chromium.open(many, java_script_enabled=False)
    assert not tab.page.locator("#tools").is_visible()
    tab.click("#c37 a")
    assert tab.is_in_sight("#q37 h3") and tab.page.locator("#q37 blockquote").first.is_visible()
    tab.click("#q37 footer a")
    assert tab.is_in_sight("#c37")


def test_a_phone_in_the_dark_shows_each_row_as_a_card(market, chromium):
    market.pages["Aster", "logs"] = page(WALL)
    market.run(["Aster", "Unbroken" * 12], 12)
    tab = chromium.open(market.write(), PHONE, color_scheme="dark")
    assert tab.js("return getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 28)"
    assert tab.js("return document.documentElement.scrollWidth") == PHONE[0] and tab.is_in_sight("#c1")
    assert "keep logs?" in tab.js("return getComputedStyle(document.querySelector('#c2 a'), '::before').content")
    tab.click("#c2 a")
    assert tab.is_in_sight("#panel .state") and tab.js("return panel.scrollWidth") == PHONE[0]
    tab.back()
    assert tab.is_in_sight("#c2")


def test_web_text_stays_text(market, sandbox, browser):
    hits = [result(f"https://{name}.example/", title=MARKUP, summary=MARKUP) for name in ("read", "lead")]
    sandbox.search = lambda call: found(*hits)
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\nIt exports Parquet {call.attempt} {MARKUP}", MARKUP)
    rows = [{"vendor": MARKUP, "site": "javascript:alert(1)"}, {"vendor": "Aster", "site": "data:,x"}]
    queries = [{"query": "{vendor} exports Parquet", "question": f"{MARKUP}?"}]
    for _ in range(2):
        market.night.run(rows=rows, queries=queries, urls=["{site}"], fetch={"pages": 1})
    tab = browser.open(market.write())
    tab.click("#c1 a")
    assert tab.js("return [document.title, document.querySelectorAll('img, body script').length]") == [
        "job@2 · Nightcrawl report",
        0,
    ]
    for place in ("#news .source", "#sheet thead", NAMES, "#panel .read a", "#panel blockquote", "#panel .others p"):
        assert MARKUP in tab.texts(place)[0], place
    addresses = tab.js("return [...document.links].map(a => a.getAttribute('href'))")
    assert all(address.startswith(("https://", "#")) for address in addresses)


def chinese_market(market, sandbox, texts):
    """`texts` has each vendor's one page."""
    names = list(texts)
    sandbox.search = lambda call: found(f"https://v{names.index(call.target.split()[0])}.example/")
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n{texts[names[int(call.target[9])]]}")
    queries = ["{厂商} 企业版 收费", "{厂商} 数据导出"]
    market.night.run(rows=[{"厂商": name} for name in names], queries=queries, fetch={"pages": 1})
    return market.write()


def matches(tab):
    return tab.js("return [...document.querySelectorAll('tr:not([hidden]) td:not(.faded)')].map(td => td.id)")


def test_a_name_with_a_topic_finds_that_vendors_own_cell_and_no_other(market, sandbox, chromium):
    texts = {
        "杭州栖鹭云科技": f"企业版收费为每月 99 元。{'我们另有说明。' * 40}价格每年调整一次。",
        "砚舟数据": "企业版收费比栖鹭云价格更低，也比 Tern Labs pricing 更低。",
        "Tern Labs": "企业版收费为每月 20 元。",
    }
    tab = chromium.open(chinese_market(market, sandbox, texts))
    for typed, cells in [
        ("栖鹭云 价格", ["c1"]),
        ("栖鹭云价格", ["c1"]),
        ("价格栖鹭云科技", ["c1"]),
        ("tern pricing", ["c5", "c6"]),  # its own pages lack the word
        ("砚舟 导出", ["c4"]),
        ("数据 导出", ["c2", "c4", "c6"]),  # a question, though a name has one of its words
        ("价格更低", ["c3"]),
    ]:
        tab.type("#text", typed)
        assert matches(tab) == cells, typed


def test_chinese_names_are_listed_and_found_by_pinyin(market, sandbox, chromium):
    tab = chromium.open(chinese_market(market, sandbox, dict.fromkeys(["砚舟", "杭州栖鹭云", "重庆银行", "阿岚"], "")))
    assert tab.texts("#row option") == ["所有行", "阿岚", "重庆银行", "杭州栖鹭云", "砚舟"]
    for typed, name in [("qiluyun", "杭州栖鹭云"), ("chong qing yinhang", "重庆银行"), ("cqyh", "重庆银行")]:
        tab.type("#text", typed)
        assert tab.texts(NAMES) == [name]

    tab.type("#text", "")
    keyboard = tab.page.context.new_cdp_session(tab.page)
    keyboard.send("Input.imeSetComposition", {"text": "yan'zhou'jia", "selectionStart": 12, "selectionEnd": 12})
    assert tab.js("return text.value") == "yan'zhou'jia" and len(tab.texts(NAMES)) == 4
    keyboard.send("Input.insertText", {"text": "砚舟"})
    assert tab.texts(NAMES) == ["砚舟"]


def is_whole_in_sight(tab, selector):
    """Its first line, from end to end."""
    tab.settle()
    return tab.js(
        "const e = document.querySelector(arguments[0]), { left, right, top } = e.getBoundingClientRect();"
        "return [left + 3, right - 3].every(x => e.contains(document.elementFromPoint(x, top + 9)))",
        selector,
    )


def test_on_a_wide_sheet_the_only_match_comes_into_sight_and_the_panel_leaves_it_there(market, browser):
    market.run(["Aster", "Borealis"], 12)
    tab = browser.open(market.write())
    for typed, cell in (("borealis snapshots", "#c24"), ("aster logs", "#c2"), ("aster recordings", "#c5")):
        tab.type("#text", typed)
        assert is_whole_in_sight(tab, cell)
        tab.click(f"{cell} a")
        assert is_whole_in_sight(tab, cell) and tab.is_in_sight("#panel h3") and tab.is_in_sight("#text")
        tab.click("#close")


def test_a_panel_closes_to_the_news_that_opened_it_and_back_reopens_no_cell(market, browser):
    vendors = market.vendors = [f"Vendor {n}" for n in range(40)]
    for price in (20, 35):
        market.pages["Vendor 39", "backups"] = page(market.text("Vendor 39", "backups", f"It costs ${price} a month."))
        market.run(vendors)
    tab = browser.open(market.write())
    tab.js("window.isSamePage = true")
    for close in (lambda: tab.click("#close"), lambda: tab.press("Escape"), tab.back):
        tab.click("#news a[href='#q40']")
        assert tab.texts("#panel h3 b") == ["Vendor 39"]
        close()
        until(lambda: tab.js("return !location.hash && !!window.isSamePage"))
        tab.settle()
        assert tab.texts("#panel") == [] and tab.is_in_sight("#news a[href='#q40']") and focused(tab) == "news"
    for cell in ("#c1 a", "#c2 a", "#close"):
        tab.click(cell)
    until(lambda: tab.js("return !location.hash && !!window.isSamePage"))
    tab.back()
    until(lambda: tab.url() == "about:blank")


def test_a_filtered_print_has_nothing_about_other_vendors(market, browser):
    vendors = market.vendors = ["Aster", *(f"Other {n}" for n in range(30))]
    for price in (20, 35):
        for n, vendor in enumerate(vendors):
            priced = page(market.text(vendor, "backups", f"It costs ${price + 100 * n} a month."))
            market.pages[vendor, "backups"] = failure(404) if n % 3 == 1 else priced
        market.run(vendors)
    tab = browser.open(market.write())
    tab.type("#text", "aster")
    whole = " ".join(pages := tab.printed())
    assert len(pages) <= 2 and "Price" in whole and "$20" in whole
    assert not re.search(r"Other \d|vendor[1-9]", whole)
    tab.click("#clear")
    assert all(words in " ".join(tab.printed()) for words in ("$3020", "10 gaps, and what to do", "vendor28.example"))


def test_a_chinese_address_is_printed_in_chinese(market, chromium):
    url = "https://a.example/%E5%AF%BC%E5%87%BA/%E4%BB%B7%E6%A0%BC"
    market.searches["Aster", "backups"], market.pages[url] = found(url), page(prose("a"))
    market.run(["Aster"])
    whole = "".join("".join(chromium.open(market.write()).printed()).split())
    assert "https://a.example/导出/价格" in whole and "%" not in whole


def test_the_list_of_unreadable_sites_says_how_many_it_leaves_out(market, sandbox, chromium):
    sandbox.fetch = lambda call: failure(403)
    market.night.run(urls=[f"https://site{n}.example/" for n in range(203)])
    tab = chromium.open(market.write())
    tab.click("#sites summary")
    note = "And 3 more sites. For every page:"
    assert len(tab.texts("#sites td:first-child")) == 200 and note in market.markdown()
    assert tab.texts("#sites > p:last-child") == [f"{note} nightcrawl export job@1 --table results -o job.results.csv"]


def colour(tab, selector):
    return tab.js("return getComputedStyle(document.querySelector(arguments[0])).borderLeftColor", selector)


def test_two_claims_with_one_quote_both_show_and_those_of_a_discarded_attempt_are_not_green(market, sandbox, chromium):
    market.vendors = ["Aster", "Borealis"]
    true = {
        name: {"url": market.url(name, "backups"), "quote": market.fact(name, "backups")} for name in market.vendors
    }
    market.answers["Aster", "backups"] = {"claims": [true["Aster"] | {"claim": each} for each in ("How long", "When")]}
    false = true["Borealis"] | {"claim": "Not so", "quote": "We keep them for ever and ever."}
    market.answers["Borealis", "backups"] = {"claims": [true["Borealis"] | {"claim": "So"}, false]}
    market.run(market.vendors, model=True)
    tab = chromium.open(market.write())
    tab.click("#c1 a")
    green = colour(tab, "#panel ul.accepted li")
    assert tab.texts("#panel ul.accepted p") == ["How long", "When"]
    tab.click("#c2 a")
    assert tab.texts("#panel h4")[:2] == ["1 claim of a discarded attempt", "1 rejected claim"]
    assert tab.texts("#panel .discarded p") == ["So"] and colour(tab, "#panel .discarded li") != green


@pytest.mark.parametrize("has_pages", [True, False])
def test_a_failed_call_to_the_model_is_to_be_tried_again_and_not_reworded(market, sandbox, chromium, has_pages):
    sandbox.chat = lambda call: failure(400, "No such model")
    market.searches = {} if has_pages else {("Aster", "backups"): found()}
    market.run(["Aster"], model=True)
    tab = chromium.open(market.write())
    tab.click("#c1 a")
    (advice,) = tab.texts("#panel article > div")
    assert "No such model" in advice and "--retry-failed" in advice and "words" not in advice


@pytest.mark.parametrize("pages", [0, 1])
def test_the_count_of_gaps_is_the_terminals(market, chromium, pages):
    market.searches = {("Aster", "logs"): found(), ("Nobody", "drafts"): found()}
    market.pages = {f"https://gone.example/{n}": failure(404) for n in range(3)}
    keys = market.keys(["Aster", "Borealis"], 2, urls=list(market.pages), fetch={"pages": pages})
    gaps = market.night.run(**keys | {"queries": [*keys["queries"], "Nobody keep drafts"]}).cells.gaps
    tab = chromium.open(market.write())
    said = "1 gap" if pages else "4 gaps"
    assert said in market.night.command("status", "job").out and tab.texts("#figures .gap") == [said]
    assert tab.texts("#gaps h2") == [f"{said}, and what to do", "4 not read, and what to do"]
    tab.click("#figures .gap a")
    assert len(tab.texts(".cells td:not(.faded)")) == gaps


def test_the_report_holds_no_path_of_the_database_or_the_settings(market, chromium):
    market.run(["Aster", "Borealis"], budget={"calls": 1})
    where = Where(market.night.folder / "secret-place" / "keys.env", "/home/secret-place/night.db")
    path = market.write(where=where)
    assert chromium.open(path).texts(".stop pre") == ["nightcrawl resume job@1 --max-calls N --env-file FILE --db DB"]
    for text in (path.read_text("utf-8"), market.markdown(where=where)):
        assert "secret-place" not in text and str(market.night.folder) not in text


def test_both_readings_a_list_and_a_cell_with_no_value_say_what_they_are(statuses, chromium):
    tab, text = chromium.open(statuses.write()), statuses.markdown()
    listed = "Heron Hosting; Ibis Mail; Jay Payments"
    assert tab.texts("#c2, #c3, #c6, #c7") == [
        f"{listed} aster.example",
        "45 In doubt: check it second reading: 90 borealis.example",
        "Not stated",
        "No such page found",
    ]
    tab.click("#c2 a")
    assert tab.texts("#panel ol li") == listed.split("; ") and "1. **Heron Hosting**\n2. **Ibis Mail**\n" in text
    tab.click("#c3 a")
    both = "The first reading gave 45. The second, from the quote alone, gave 90."
    assert both in tab.texts("#panel article > div")[0] and both in text and "· second reading: 90 ·" in text
    passages = tab.texts("#panel ul.read blockquote")
    assert "45 days" in passages[0] and any("two weeks" in passage for passage in passages[1:])
    assert text.count("two weeks") == 1
