import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.folding import fold
from nightcrawl.text.lines import PLAIN_HEADING, LineKind, read_lines
from nightcrawl.text.names import name_pattern

PROSE = "Backups are kept for thirty days, and are then erased."


def read(text):
    return [(line.kind, text[line.start : line.end]) for line in read_lines(text)]


def test_each_kind_of_line_is_given_with_its_place():
    expected = [
        (LineKind.MENU, "[Home](/) [Blog](/blog)"),
        (LineKind.HEADING, "Plans\n====="),
        (LineKind.PROSE, "Each plan is billed by the month, and may be\nended at any time."),
        (LineKind.TABLE_HEADER, "| Plan | Price |\n|---|---|"),
        (LineKind.TABLE_ROW, "| Team | $35 |"),
        (LineKind.LIST_ITEM, f"- {PROSE}"),
        (LineKind.LIST_ITEM, f"2. {PROSE}"),
        (LineKind.CODE, "```sh\n# no heading\n```"),
    ]
    assert read("\n\n".join(source for _, source in expected)) == expected


@pytest.mark.parametrize("below", [PROSE, "- 30 days\n- In Ireland", "Price: $5", "| Plan |\n|---|\n| Team |"])
@pytest.mark.parametrize("title", ["Borealis", "**Borealis Ltd**", "青云科技", "SKU-150"])
def test_a_short_line_that_stands_alone_is_a_heading(title, below):
    heading = read_lines(f"{PROSE}\n\n{title}\n\n{below}")[1]
    assert (heading.kind, heading.level, heading.source) == (LineKind.HEADING, PLAIN_HEADING, title)


def test_the_last_line_of_a_price_list_is_no_heading_and_a_priced_link_is_no_menu():
    kinds = [kind for kind, _ in read(f"- [Lamp](/l) $5\n\nSolo: 9\nTeam: 35\n\n{PROSE}")]
    assert kinds == [LineKind.LIST_ITEM, LineKind.PROSE, LineKind.PROSE, LineKind.PROSE]


def test_the_words_of_a_line_are_what_a_reader_sees():
    lines = read_lines("### **Fees** ###\n\n- See [the terms](/t_(1)) &amp; more\\.\n\n|a|![Yes](y.svg)|")
    assert [line.text for line in lines] == ["Fees", "See the terms & more.", "a | Yes"]
    assert lines[0].level == 3


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"#-=|*>[]\n\r a1.", "\n\n", "```", "](/a)", "Home", "x" * 50])).map("".join))
def test_lines_are_in_order_and_hold_every_word(text):
    lines = read_lines(text)
    bounds = [place for line in lines for place in (line.start, line.end)]
    assert bounds == sorted(bounds) and all(line.source for line in lines)
    assert "```" in text or sum(line.source.count("Home") for line in lines) == text.count("Home")


@pytest.mark.parametrize(
    ("name", "text", "is_found"),
    [
        ("SKU-150", "See sku‑150.", True),
        ("SKU-150", "SKU-1500 SKU-151 SKU-150-B SKU-150.2 X-SKU-150", False),
        ("SKU-150", "型号SKU-150的价格", True),
        ("Société Boréale", "SOCIETE BOREALE's terms", True),
        ("Aster", "Disaster, Asteroid", False),
        ("青云", "關於青雲的條款", True),
        ("C++", "C and C#", False),
    ],
)
def test_a_name_is_found_whole_in_any_case_or_script(name, text, is_found):
    assert bool(name_pattern(name).search(fold(text))) == is_found
