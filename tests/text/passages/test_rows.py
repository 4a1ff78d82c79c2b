"""Pages that list many rows, and pages that only seem to."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.passages.query import read_query
from nightcrawl.text.passages.select import OMISSION, condense, excerpt, page_fit, passage_with

FILLER = "The shop was founded beside a river. Its staff meet on Mondays, and the garden is open to all of them.\n\n"
HEADER = "| SKU | Item | Price |\n| --- | --- | --- |"
CODES = ["SKU-0001500", "SKU-000150-B", *(f"SKU-{n:06}" for n in range(400))]
VENDORS = ["Aster Pro", "Borealis", "Aster", "Corvus", "Dunlin"]
CHINESE = ["青云科技", "白鹭", "青云", "赤松", "砚舟"]

LAYOUTS = {
    "a table": (f"# Catalogue\n\n{HEADER}", "| {} | Lantern | {} |"),
    "a table with the name in its second column": ("| No | Name | Price |\n|-|-|-|", "| 1 | {} | {} |"),
    "a table with no outer bars": ("Name | Price\n--- | ---", "{} | {}"),
    "a table of links": (HEADER, "| [{}](/item) | Lantern | {} |"),
    "a table with a caption": ("The prices below hold until May.\n\n| Name | Net |\n|-|-|", "| **{}** | {} |"),
    "a list under a heading": ("## Prices\n", "- {}: {}"),
    "a numbered list": ("Our prices are these:\n", "1. {} – {} each"),
    "a nested list": ("## Prices\n", "- {}\n  - Net {}"),
    "a list of links with no word of the topic": ("# Catalogue\n", "- [{}](/item) ${}"),
    "lines of plain text": ("## Prices\n", "{}: {}"),
    "sections": ("# Catalogue\n", "## {}\n\nIts price is {} a month.\n"),
    "sections under the topic": ("# Prices\n", "## {}\n\nIt comes to {} a month.\n"),
    "links above their prices": ("# Catalogue\n", "[{}](/item)\n\n${}\n"),
    "sections with plain titles": ("# Catalogue\n", "{}\n\nPrice: {}\n"),
}
CHINESE_LAYOUTS = {
    "a table": ("| 名称 | 价格 |\n|---|---|", "| {} | {} |"),
    "a table with another word": ("| 名称 | 单价 |\n|---|---|", "| {} | {}元 |"),
    "a list": ("## 价格\n", "- {}：每月{}"),
    "sections": ("# 目录页\n", "## {}\n\n每月的价格是{}，按年结算。\n"),
}


def listing(layout, names):
    top, line = layout
    return "\n".join([FILLER * 8 + top, *(line.format(name, 7000 + n) for n, name in enumerate(names)), "\n## Us\n"])


def figures(shown):
    return [n for n in range(500) if str(7000 + n) in (shown or "")]


def each_view(text, query, name):
    wanted = read_query(query, name=name)
    _, passage = page_fit("", text, wanted, dict.fromkeys(wanted.words, 1.0))
    return excerpt(text, query, name=name), condense(text, query, 600, name=name), passage


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("names", "name"),
    [(CODES, "SKU-000150"), (CODES, "SKU-0001500"), (CODES, "SKU-000399"), (VENDORS, "Aster"), (VENDORS, "Dunlin")],
)
def test_a_row_gets_its_own_line_and_no_other(layout, names, name):
    text = listing(layout, names)
    assert [figures(shown) for shown in each_view(text, f"{name} price", name)] == [[names.index(name)]] * 3
    assert excerpt(text, f"{name} price", name=name) in text


@pytest.mark.parametrize("layout", CHINESE_LAYOUTS.values(), ids=CHINESE_LAYOUTS)
@pytest.mark.parametrize("query", ["{} 价格", "{}的价格是多少？"])
@pytest.mark.parametrize("name", ["青云", "砚舟"])
def test_a_row_gets_its_own_line_in_chinese(layout, query, name):
    views = each_view(listing(layout, CHINESE), query.format(name), name)
    assert [figures(shown) for shown in views] == [[CHINESE.index(name)]] * 3


@pytest.mark.parametrize("query", ["price", "SKU-000150"])
def test_the_query_may_be_the_topic_alone_or_the_name_alone(query):
    assert figures(excerpt(listing(LAYOUTS["a table"], CODES), query, name="SKU-000150")) == [152]


@pytest.mark.parametrize("layout", ["a table", "a list under a heading", "sections"])
def test_a_code_that_the_list_lacks_gets_no_other_codes_line(layout):
    text, name = listing(LAYOUTS[layout], CODES), "SKU-00015"
    found, *others = each_view(text, f"{name} price", name)
    assert found is None
    assert not any(map(figures, [*others, passage_with(text, read_query(f"{name} price", name=name))]))


def test_a_row_in_one_of_several_tables_is_shown_with_its_own_header_and_heading():
    tables = [f"## {kind}\n\n{HEADER}\n| {name} | Lamp | {7000 + n} |\n" for n, (kind, name) in enumerate(KINDS)]
    shown = condense(FILLER * 9 + "\n".join(tables), "Borealis price", 600, name="Borealis")
    assert figures(shown) == [1] and f"## Outdoors\n\n{HEADER}" in shown


KINDS = [("Indoors", "Aster"), ("Outdoors", "Borealis"), ("Boats", "Corvus")]


def test_a_name_may_be_a_common_word_or_stand_in_a_tables_first_line():
    plans = listing(("# Plans\n", "## {}\n\n${} a month\n"), ["Free", "Team", "Business"])
    assert figures(excerpt(plans, "Team price", name="Team")) == [1]
    assert figures(excerpt("| Aster | $7000 |\n|-|-|\n| Corvus | $7001 |", "Aster price", name="Aster")) == [0]


def test_a_line_that_only_refers_to_the_row_is_not_its_own():
    text = f"{HEADER}\n| A-2 | Replaces A-1 | 7000 |\n| A-3 | A-1 | 7001 |\n| A-1 | Lamp | 7002 |"
    assert excerpt(text, "A-1 price", name="A-1") == "| A-1 | Lamp | 7002 |"


def test_a_row_with_several_lines_gets_them_together():
    text = f"{HEADER}\n| A-1 | One | 7000 |\n| A-2 | One | 7001 |\n| A-2 | Ten | 7002 |\n| A-3 | One | 7003 |"
    assert figures(excerpt(text, "A-2 price", name="A-2")) == [1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "| Name | Note |\n|-|-|\n| Aster | Founded in May |\n| Borealis | Backups are retained for a year |",
        "## Aster\n\nIt was founded in May.\n\n## Borealis\n\nBackups are retained for a year.",
        "- Aster: founded in May\n- Borealis: backups are retained for a year",
    ],
)
def test_a_row_whose_line_is_silent_gets_what_holds_for_all_but_not_another_rows(text):
    assert excerpt(text, "Aster backups retained", name="Aster") is None
    general = "Backups are retained in Ireland."
    found = excerpt(f"{general}\n\n# All\n\n{text}", "Aster backups retained", name="Aster")
    assert found.startswith(general) and "a year" not in found


@pytest.mark.parametrize(
    "line", ["- {} retains backups for {} days.", "## Terms of {}\n\nBackups are retained {} days.\n"]
)
def test_a_name_inside_a_sentence_or_a_heading_counts_where_that_has_the_topic(line):
    text = listing(("", line), VENDORS[1:])
    assert [figures(shown) for shown in each_view(text, "Corvus backups retained", "Corvus")] == [[2]] * 3


def test_a_long_section_gives_its_best_passage():
    text = "".join(f"## {name}\n\n{FILLER * 20}Its price is {7000 + n}.\n\n" for n, name in enumerate(VENDORS))
    assert [figures(shown) for shown in each_view(text, "Corvus price", "Corvus")] == [[3]] * 3


@pytest.mark.parametrize(
    "text",
    [
        "# Acme\n\nWelcome to our terms.\n\n# Your data\n\n{}",
        "Acme\n\nWe are glad that you came.\n\nHow we store files\n\n{}",
        "## About Acme\n\nWe sell backups.\n\n## Storage\n\n{}",
        "- Acme is hosted in Ireland.\n- {}",
        "- Acme: the company.\n- Backups: {}",
        "| Company | Acme |\n|-|-|\n| Owner | Acme |\n| Storage | {} |",
        "| Acme | Team |\n|-|-|\n| Seats | 5 |\n| Storage | {} |",
        "| Plan | Note |\n|-|-|\n| Acme Solo | One seat |\n| Acme Team | Five seats |\n| Firm | {} |",
        "Acme is glad to see you.\n\n" * 9 + "- Acme: backups retained\n- Storage: {}",
    ],
)
def test_a_vendors_name_on_its_own_page_hides_nothing(text):
    fact = "Our backups are retained for thirty days."
    assert fact in excerpt(text.format(fact), "Acme backups retained", name="Acme")


ROWS = "\n".join(f"| Lamp {n} | {'brass' if n % 50 == 49 else 'tin'} | ${n} |" for n in range(200))


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 3000), st.sampled_from([None, "Lamp 120"]))
def test_a_condensed_row_always_has_its_header(limit, name):
    text = f"{FILLER}{HEADER}\n{ROWS}"
    shown = condense(text, "brass", limit, name=name)
    assert len(shown) <= limit and all(piece in text for piece in shown.split(OMISSION))
    assert "| Lamp" not in shown or HEADER in shown
    assert "| Lamp" in shown or limit < 100
