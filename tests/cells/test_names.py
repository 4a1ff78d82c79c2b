import pytest

from nightcrawl.cells.names import Names, part_for
from nightcrawl.job import Layout

URL = "https://docs.example/page"
ROWS = [
    ("Aster", "aster.example"),
    ("Borealis", "https://www.bor.example/en/"),
    ("Box", ""),
    ("Aster Cloud", ""),
    ("北辰云", ""),
]
NAMES = Names(Layout(("vendor", "site"), key=(0,), name=0), ROWS)
KEPT = "Backups are kept for {} days."


def parts(text, title=None, url=URL):
    return NAMES.divide(url, title, text)


@pytest.mark.parametrize(
    ("text", "title", "url", "name"),
    [
        ("This is the policy of Borealis, Inc.", None, URL, "borealis"),
        ("This is our policy.", "BOREALIS terms", URL, "borealis"),
        ("This is our policy.", None, "https://legal.bor.example/terms", "borealis"),
        ("This is our policy.", None, "https://docs.example/aster/terms", "aster"),
        ("Write to legal@aster.example about it.", None, URL, "aster"),
        ("Aster Cloud is covered by these terms.", None, URL, "aster cloud"),
        ("本政策适用于北辰雲的全部服务。", None, URL, "北辰云"),
    ],
)
def test_a_page_that_names_one_row_is_all_that_rows(text, title, url, name):
    page = f"{text}\n\n{KEPT.format(30)}"
    assert parts(page, title, url) == {name: page}


@pytest.mark.parametrize(
    "text", ["Tick the box to agree.", "A disaster is covered.", "[Aster](/a) [Borealis](/b) [Box](/c)"]
)
def test_a_common_word_a_part_of_a_word_and_a_menu_name_nobody(text):
    assert parts(f"{text}\n\n{KEPT.format(30)}") == {}


@pytest.mark.parametrize(
    "page",
    [
        f"# Vendors\n\n## Aster\n\n{KEPT.format(30)}\n\n## Borealis\n\n### Backups\n\n{KEPT.format(90)}\n\n"
        f"## Cinder\n\n{KEPT.format(7)}",
        "| Vendor | Backups |\n|---|---|\n| Aster | 30 days |\n| Cinder | 7 days |\n| Borealis | 90 days |",
        "Aster keeps backups for 30 days. Cinder does so for 7 days. Borealis keeps them for 90 days.",
        "- Aster keeps backups for 30 days.\n- Cinder keeps backups for 7 days.\n- Borealis keeps backups for 90 days.",
    ],
)
def test_a_page_about_several_rows_is_divided_among_them(page):
    found = parts(page)
    assert {name: [days for days in (7, 30, 90) if f"{days} days" in text] for name, text in found.items()} == {
        "aster": [30],
        "borealis": [90],
    }
    assert all("ackups" in text or "them" in text for text in found.values())


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ("| Name | Days |\n|---|---|\n| Aster Labs | 90 |\n| Aster, Inc. (US) | 30 |\n| Aster-2 | 90 |", "aster"),
        ("| No. | 厂商 | 天 |\n|---|---|---|\n| 1 | 北辰云 | 30 |\n| 2 | 北辰云盘 | 90 |", "北辰云"),
        ("| Name | Days | Host |\n|---|---|---|\n| Aster | 30 | Own |\n| Borealis | 90 | Aster |", "aster"),
        ("| Name | Days |\n|---|---|\n| Aster | 30 |\n| Dunlin | 90 |", "aster"),
        ("| Name | Days |\n|---|---|\n| Aster A | 30 |\n| Aster B | 30 |\n| Aster C | 30 |\n| Box | 90 |", "aster"),
        ("## Aster\n\nKept 30 days.\n\n## Aster Labs\n\nKept 90 days.\n\n## Borealis\n\nKept 7 days.", "aster"),
        ("- Aster: 30 days\n- Aster Labs: 90 days\n- Dunlin: 90 days", "aster"),
        ("## Aster\n\nIt sells maps.\n\n## Aster backups\n\nKept 30 days.", "aster"),
    ],
)
def test_a_row_gets_its_own_entry_of_a_list_and_not_those_of_longer_names_or_of_others(page, name):
    assert "30" in parts(page)[name] and "90" not in parts(page)[name]


def test_a_table_with_a_column_for_each_row_belongs_to_both():
    table = "| | Aster | Borealis |\n|---|---|---|\n| Backups | 30 days | 90 days |"
    assert parts(table) == {"aster": table, "borealis": table}


@pytest.mark.parametrize(
    ("title", "opening"), [("Terms of Borealis", ""), (None, "Borealis is us. Borealis is a firm. Ask Borealis.\n\n")]
)
def test_a_row_that_anothers_page_mentions_in_passing_gets_none_of_it(title, opening):
    page = f"{opening}Unlike Aster, we keep backups for 90 days.\n\nLogs are kept for 7 days."
    assert parts(page, title) == {"borealis": page}


def test_a_host_that_rows_share_names_none_of_them():
    names = Names(Layout(("site",), key=(0,), name=0), [("https://shop.example/a",), ("https://shop.example/b",)])
    assert names.in_title("https://shop.example/terms", None) == set()
    assert names.in_title("https://shop.example/b/terms", None) == {"https://shop.example/b"}


@pytest.mark.parametrize(
    ("title", "mention", "name"),
    [
        ("Zephyr privacy policy", "All of the payments that you make to us are handled by Aster.", "aster"),
        ("Zephyr policy", "Write to PO Box 12, Leeds.", "box"),
        ("南山隐私政策", "数据存放在北辰云。", "北辰云"),
    ],
)
def test_a_strangers_page_gives_a_row_only_the_words_that_name_it(title, mention, name):
    page = f"{KEPT.format(30)}\n\nLogs are kept for a year.\n\nWe sell nothing.\n\n{mention}"
    assert parts(page, title) == {name: mention}


@pytest.mark.parametrize(
    ("legal", "usual"),
    [("Aster Data, Inc.", "Aster Data"), ("Borealis GmbH & Co. KG", "Borealis"), ("北京北辰云科技有限公司", "北辰云")],
)
def test_a_company_goes_by_its_name_without_the_legal_form(legal, usual):
    names = Names(Layout(("vendor",), key=(0,), name=0), [(legal,), ("Cinder",)])
    assert names.in_title(URL, f"{usual} 2026") == {legal.lower()}


def test_rows_with_one_name_share_its_pages_and_each_has_its_own_lines():
    rows = [("SKU-1", "Aster"), ("SKU-2", "Aster"), ("SKU-3", "Aster")]
    names = Names(Layout(("sku", "vendor"), key=(0,), name=1), rows)
    prices = names.divide(
        URL, None, "| Item | Maker | Price |\n|---|---|---|\n| SKU-1 | Aster | $1 |\n| SKU-2 | Aster | $2 |"
    )
    own = [part_for(names.of_row(row), prices) for row in rows]
    assert [("$1" in text, "$2" in text) for text in own] == [(True, False), (False, True), (False, False)]
    terms = names.divide(URL, "Terms of Aster", KEPT.format(30))
    assert {part_for(names.of_row(row), terms) for row in rows} == {KEPT.format(30)}
