import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightcrawl.text.changes import changed_lines, is_substantive, substantive_changes
from nightcrawl.text.changes.alignment import differences


def words(old, new):
    return [(edit.removed, edit.added) for edit in substantive_changes(old, new).edits]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("Team costs «$20→$35» a month.", [("$20", "$35")]),
        ("We do «not →»sell it.", [("not", "")]),
        ("It is «**kept**→deleted» after [«30→7»](/x) days.", [("kept", "deleted"), ("30", "7")]),
        (
            "Records stay «in the north of the island→at the edge of a lake».",
            [("in the north of the island", "at the edge of a lake")],
        ),
        ("每月«二十→三十五»元。", [("二十", "三十五")]),
        ("From «$20→$25» to «$30→$35».", [("$20", "$25"), ("$30", "$35")]),
        ("Team: «$20→$35\nTeam plans have SSO»", [("", "Team plans have SSO"), ("$20", "$35")]),
        ("我们«→不»会出售您的数据。", [("", "不")]),
        ("数据存储在«北京→新加坡»，每月«99→199»元。", [("北京", "新加坡"), ("99", "199")]),
        ("| Solo | «$9→$12» |\n| Team | «$35→$40» |", [("$35", "$40"), ("$9", "$12")]),
        ("Solo\n«$9→$35»\nTeam\n«$35→$9»", [("$9", "$35"), ("$35", "$9")]),
        ("Last updated «1→2» May 2026\n\nKept for «30→90» days.\n\n«→Back to top»", [("30", "90")]),
    ],
)
def test_each_removed_part_stands_beside_what_replaced_it_and_the_largest_comes_first(case, expected, both):
    assert words(*both(case)) == expected


def test_an_edit_deep_in_a_long_line_has_a_little_context_and_its_heading(both):
    (edit,) = substantive_changes(
        *both(f"## Storage\n\n{'word ' * 5000}stays in «Tasmania→Patagonia» at {'all ' * 5000}")
    ).edits
    assert edit.before.startswith("…word") and edit.before.endswith("stays in ") and len(edit.before) < 70
    assert edit.after.startswith(" at all") and edit.after.endswith("all…") and edit.section == "Storage"


def test_a_value_on_a_line_of_its_own_has_the_line_above_as_its_context(both):
    (edit,) = substantive_changes(*both("Team\n\n«$20→$35»")).edits
    assert edit.before == "Team / "


@pytest.mark.parametrize(
    ("case", "is_price"),
    [
        ("«$20→$35»", True),
        ("«$20→$35\nBilled yearly»", True),
        ("每月«99→199»元", True),
        ("EUR «5→6»", True),
        ("$20 for «5→6» seats", False),
    ],
)
def test_an_edit_knows_whether_it_changes_a_price(case, is_price, both):
    assert [edit.is_price for edit in substantive_changes(*both(case)).edits] == [is_price]


def test_whole_lines_are_given_too_but_not_those_that_were_only_wrapped_anew():
    assert changed_lines("a\nold\nb\ngone\nc", "a\nnew\nb\nc\nlast") == (["old", "gone"], ["new", "last"])
    assert changed_lines("one  two\nthree\n\nkept\n$20", "one\r\n  two three\nkept\n\n\n$35") == (["$20"], ["$35"])


def test_a_huge_table_of_repeated_lines_gives_just_its_changes():
    old = [f"| {'yes' if n % 3 else 'no'} | {n % 7} |" for n in range(20_000)]
    new = ["first", *old[:9_000], "middle", *old[9_000:], "last"]
    assert changed_lines("\n".join(old), "\n".join(new)) == ([], ["first", "middle", "last"])


def test_a_huge_page_with_every_other_line_changed_gives_those_lines():
    old, new = ([f"row {n} {word * (n % 2)}".strip() for n in range(6_000)] for word in ("old", "new"))
    assert changed_lines("\n".join(old), "\n".join(new)) == (old[1::2], new[1::2])


@pytest.mark.parametrize("kinds", [2, 50, 10_000])
def test_the_differences_turn_one_long_sequence_into_the_other(kinds):
    chance = random.Random(kinds)
    old = chance.choices(range(kinds), k=7_000)
    new = [*old[:1_000], *chance.sample(old[1_000:4_000], 2_500), *old[5_000:], *old[:300]]
    for gone, come in reversed(differences(old, new)):
        old[gone] = new[come]
    assert old == new


PIECES = st.sampled_from([*"*_`#>-|[]()!\\<&~=:.\n ", "\n\n", "](/a)", "```", "Home", "1", "1 May 2026", "不", "é"])


@given(st.lists(PIECES, max_size=25).map("".join), st.lists(PIECES, max_size=25).map("".join))
def test_no_markup_around_it_hides_a_changed_sentence(before, after):
    old, new = (f"{before}\n\nWe keep logs for {days} days.\n\n{after}" for days in (30, 90))
    assert is_substantive(old, new) and words(old, new) == [("30", "90")]
    assert is_substantive(before, after) == bool(words(before, after))
