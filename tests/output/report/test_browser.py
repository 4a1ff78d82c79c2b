"""The report as its readers use it: from disk, in Chromium and in Firefox."""

import pypdfium2
import pytest

import website
from browsers import PHONE
from nightcrawl.sandbox import found, page, prose, result
from stage import WALL, until

pytestmark = pytest.mark.on("sqlite")

NAMES = "#sheet tbody th"
MARKUP = "\"><img src=x onerror=document.title='x'><script>alert(1)</script></style>"


def pages_of(pdf):
    return [" ".join(each.get_textpage().get_text_range().split()) for each in pypdfium2.PdfDocument(pdf)]


def print_table(tab):
    tab.js("window.print = () => {}")  # the dialog, which a test cannot answer
    tab.click("#print-table")
    return pages_of(tab.pdf())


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

    tab.click("#panel a[href='#c32']")
    assert tab.is_in_sight("#c32") and focused(tab) == "c32" and tab.texts("#panel") == []
    tab.back()
    until(lambda: tab.texts("#panel h3 b") == ["Tern 31"])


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
    tab.choose("#row", "201")
    assert tab.texts(NAMES) == ["Tern Labs"]
    tab.click("#figures .gap a")
    assert len(tab.texts(NAMES)) == 29 and tab.texts("#sheet td:not(.faded)") == ["No search results"] * 29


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
    pages = print_table(browser.open(many))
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
    whole = " ".join(pages_of(tab.pdf()))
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
    tab.press("Escape")
    assert tab.is_in_sight("#c1")


def test_without_scripts_a_cell_leads_to_its_evidence_and_back(many, chromium):
    tab = chromium.open(many, java_script_enabled=False)
    assert not tab.page.locator("#tools").is_visible()
    tab.click("#c37 a")
    assert tab.is_in_sight("#q37 h3") and tab.page.locator("#q37 blockquote").is_visible()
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
