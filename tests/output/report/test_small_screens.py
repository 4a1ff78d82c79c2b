"""The report on phones and tablets, which lay a page out otherwise than a small window does."""

import pytest

from browsers import PHONE

pytestmark = pytest.mark.on("sqlite")

SIDEWAYS, TABLET = (844, 340), (820, 1100)
TOUCH = {"is_mobile": True, "has_touch": True}


def scroll_to(tab, selector, block="center"):
    for _ in range(3):  # the rows around it get their true heights
        tab.js("document.querySelector(arguments[0]).scrollIntoView({block: arguments[1]})", selector, block)
        tab.settle()


@pytest.mark.parametrize("size", [SIDEWAYS, TABLET])
def test_the_headers_stay_and_the_evidence_opens_on_the_screen(many, chromium, size):
    tab = chromium.open(many, size, **TOUCH)
    scroll_to(tab, "#c505")
    assert tab.js("return [innerWidth, innerHeight, visualViewport.scale]") == [*size, 1]
    assert all(map(tab.is_in_sight, ("#sheet thead th:last-child", "tr[data-row='101'] th", "#text")))
    tab.page.tap("#c505 a")
    tab.settle()
    assert all(map(tab.is_in_sight, ("#c505", "#close", "#panel h3"))) and tab.box("#panel")["right"] == size[0]


def test_turning_the_phone_keeps_the_place(many, chromium):
    tab = chromium.open(many, SIDEWAYS[::-1], **TOUCH)
    scroll_to(tab, "#c753", "start")
    for width, height in [SIDEWAYS, SIDEWAYS[::-1]] * 2:
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.settle()
        tab.settle()
        assert tab.is_in_sight("#c753") and tab.is_in_sight("tr[data-row='151'] th")


def test_an_upright_phone_prints_the_table_alone(many, chromium):
    tab = chromium.open(many, PHONE, **TOUCH)
    unasked = tab.printed()
    assert len(unasked) < 45 and "The evidence of so many cells is not printed" in unasked[-1]
    # A phone's dialog lays the pages out again when the paper is changed.
    for pages in (tab.printed("#print-table"), tab.printed()):
        assert len(pages) < 40 and "Vendor 293 " in " ".join(pages) and "what to do" not in " ".join(pages)
    tab.type("#text", "logs")
    assert " ".join(tab.printed("#print-all")).count("Searched for") == 300


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS])
def test_the_links_at_the_top_land_on_their_sections_and_back_returns(many, chromium, size):
    for section in ("#gaps", "#key"):
        tab = chromium.open(many, size, **TOUCH)
        tab.page.tap(f"#figures a[href='{section}']")
        tab.settle()
        assert tab.is_in_sight(f"{section} h2")
        tab.back()
        tab.settle()
        assert tab.is_in_sight("#figures nav a")


def test_the_search_box_stays_above_a_long_list(many, chromium):
    tab = chromium.open(many, PHONE, **TOUCH)
    scroll_to(tab, "#c1203")
    assert tab.is_in_sight("#text") and tab.box("#tools")["bottom"] < 60
    tab.type("#text", "vendor 3 logs")
    tab.settle()
    assert all(map(tab.is_in_sight, ("#c17", "#row", "#clear")))
