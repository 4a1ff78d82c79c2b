import pytest

from nightcrawl.text.operators import operators, quoted_and_excluded, without, without_operators

QUERY = 'tides "high site:a.example water" site:b.example OR site:c.example -site:d.example -ads -“low tide” after:2026'


def test_operators_are_found_in_order_but_not_inside_a_phrase():
    assert [(each.name, each.value) for each in operators(QUERY)] == [
        ("site", "b.example"),
        ("site", "c.example"),
        ("-site", "d.example"),
        ("-", "ads"),
        ("-", "“low tide”"),
        ("after", "2026"),
    ]


@pytest.mark.parametrize("query", ["website:a.example", "xml:lang:en", "e-mail - sign-in", "Site:a.example"])
def test_words_that_resemble_operators_stay(query):
    assert (operators(query), without_operators(query)) == ([], query)


def test_an_operator_takes_the_or_before_it_along():
    assert without("a site:b.example OR site:c.example lang:en", lambda each: each.name == "site") == "a lang:en"
    assert [each.text for each in operators("site:b.example OR site:c.example")][1] == "OR site:c.example"


def test_a_querys_own_words_keep_their_phrases():
    assert without_operators(QUERY) == 'tides "high site:a.example water"'
    assert without_operators("tides OR waves") == "tides waves"


def test_phrases_are_needed_unless_they_are_alternatives():
    assert quoted_and_excluded('"a b" “c” -d -"e f" -site:g.example') == (["a b", "c"], ["d", '"e f"'])
    assert quoted_and_excluded('"a b" OR "c"') == ([], [])
