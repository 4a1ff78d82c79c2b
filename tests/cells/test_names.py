import pytest

from nightcrawl.cells.names import Names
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
