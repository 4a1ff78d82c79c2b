from hypothesis import given
from hypothesis import strategies as st

from nightcrawl.output.changes.lines import abridged, changed_lines


def test_only_the_lines_that_differ_are_given():
    assert changed_lines("a\nold\nb\ngone\nc", "a\nnew\nb\nc\nlast") == (["old", "gone"], ["new", "last"])


def test_spacing_blank_lines_and_rewrapping_are_no_change():
    old, new = "one  two\nthree\n\nkept\n$20", "one\r\n  two three\nkept\n\n\n$35"
    assert changed_lines(old, new) == (["$20"], ["$35"])


def test_values_that_swap_places_are_a_change():
    removed, added = changed_lines("Basic\n$20\nPro\n$35", "Basic\n$35\nPro\n$20")
    assert removed and sorted(removed) == sorted(added)


def test_a_huge_table_of_repeated_lines_gives_just_its_changes():
    old = [f"| {'yes' if n % 3 else 'no'} | {n % 7} |" for n in range(50_000)]
    new = ["first", *old[:25_000], "middle", *old[25_000:], "last"]
    assert changed_lines("\n".join(old), "\n".join(new)) == ([], ["first", "middle", "last"])


def test_a_huge_page_with_every_other_line_changed_gives_those_lines():
    old, new = ([f"row {n} {word * (n % 2)}".strip() for n in range(20_000)] for word in ("old", "new"))
    assert changed_lines("\n".join(old), "\n".join(new)) == (old[1::2], new[1::2])


def test_a_long_stretch_of_the_same_lines_in_another_order_is_still_a_change():
    removed, added = changed_lines("a\nb\n" * 500, "b\na\n" * 500)
    assert removed and added


lines = st.lists(st.sampled_from("abcdefgh"), max_size=30)


@given(lines, lines)
def test_the_removed_and_added_lines_account_for_the_difference(old, new):
    removed, added = changed_lines("\n".join(old), "\n".join(new))
    assert sorted(old + added) == sorted(new + removed)
    assert bool(removed or added) == (old != new)


def test_a_long_line_is_shown_where_it_differs():
    old, new = (f"{'word ' * 500}costs {price} {'more ' * 500}" for price in ("$20", "$35"))
    (shown,) = abridged([new], [old], 100)
    assert "costs $35" in shown and shown[0] == shown[-1] == "…" and len(shown) == 102
