import pytest

from nightcrawl.cells.checks.value import best_quote, canonical, is_same, is_stated, is_written
from nightcrawl.job import ValueKind, ValueType

NUMBER, BOOLEAN, DATE, TEXT = (ValueType(ValueKind(kind)) for kind in ("number", "boolean", "date", "text"))
LIST = ValueType(ValueKind.LIST)
CHOICE = ValueType(ValueKind.CHOICE, ("Irish", "Yes", "2"))


@pytest.mark.parametrize(
    ("wanted", "spellings", "stored"),
    [
        (NUMBER, [30, 30.0, "30", " 30.00 ", "$30", "30%", "3e1"], "30"),
        (NUMBER, [1500.5, "1,500.50"], "1500.5"),
        (NUMBER, [0, -0.0, "0"], "0"),
        (NUMBER, [-5, "-5"], "-5"),
        (NUMBER, [1e16], "10000000000000000"),
        (NUMBER, [1e-7], "0.0000001"),
        (NUMBER, ["about a month", "30 days", "10-20", "", True, None, [30], float("nan"), float("inf"), 1e300], None),
        (BOOLEAN, [False, "false", "No", "否"], "false"),
        (BOOLEAN, [0, "maybe", None, ""], None),
        (DATE, ["2026-03-04", "4 March 2026", "2026-03-04T00:00:00Z", "2026年3月4日"], "2026-03-04"),
        (DATE, ["2026-02-30", "03/04/2026", "March 2026", 2026, "since 2026-03-04", "0000-01-01"], None),
        (CHOICE, ["Irish", " IRISH ", "ｉｒｉｓｈ"], "Irish"),
        (CHOICE, [True, "yes"], "Yes"),
        (CHOICE, [2, 2.0], "2"),
        (CHOICE, ["French", "Irish law", False, ["Irish"], ""], None),
        (TEXT, [30, "30"], "30"),
        (TEXT, [["a", "b"]], "a; b"),
        (LIST, [["A b", "C"], ["A  b", "", "C", "c"], "A b; C"], '["A b", "C"]'),
        (LIST, [[], "", None, 3, [{"name": "A"}]], None),
    ],
)
def test_a_value_is_stored_in_one_spelling_or_does_not_have_the_type(wanted, spellings, stored):
    assert [canonical(given, wanted) for given in spellings] == [stored] * len(spellings)


QUOTES = [
    "Acme was founded on 4 March 2026.",
    "Acme keeps backups for a month.",
    "That is **thirty** days, in Irish law.",
]


@pytest.mark.parametrize(
    ("value", "wanted", "place", "is_inferred"),
    [
        ("30", NUMBER, 2, False),
        ("4", NUMBER, 1, True),
        ("2026-03-04", DATE, 0, False),
        ("2026-04-03", DATE, 1, True),
        ("Irish", CHOICE, 2, False),
        ("Swiss", CHOICE, 1, True),
        ("irish law.", TEXT, 2, False),
        ("Iris", TEXT, 1, True),
    ],
)
def test_the_best_quote_states_the_value_or_else_fits_the_question(value, wanted, place, is_inferred):
    assert best_quote(value, wanted.kind, "How long does Acme keep backups?", QUOTES) == place
    assert is_stated(value, wanted.kind, QUOTES[place]) is not is_inferred


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [
        ("Delaware", "the State of delaware.", True),
        ("Irish Law", "Irish", True),
        ("中国法律", "适用中国法律", True),
        ("Virginia", "West Virginia", False),
        ("encrypted", "not encrypted", False),
        ("支持导出", "不支持导出", False),
        ("days", "30 days", False),
        ("Swiss", "Swissair", False),
        ("Stripe", "Stripe, Inc.", True),
        ("Amazon Web Services", "Amazon Web Services (AWS)", True),
        ("Ireland", "governed by the laws of Ireland", True),
        ("Stripe GmbH", "Stripe Inc.", False),
        ("Delaware", "Delaware or California", False),
        ("AWS", "AWS, Azure", False),
        ("the EU", "outside the EU", False),
        ("one year", "less than one year", False),
        ("three years", "twenty-three years", False),
        ("ireland", "northern ireland", False),
        ("C", "C++", False),
        ("北京", "北京和上海", False),
        ("中国", "中国香港", False),
        ("一年", "一年半", False),
    ],
)
def test_two_texts_agree_if_one_only_adds_harmless_words(first, second, agree):
    assert is_same(first, second, TEXT, "Which law governs Acme?") is agree
    assert is_same(second, first, TEXT, "Which law governs Acme?") is agree


def test_two_lists_agree_in_any_order_but_not_with_an_item_less():
    assert is_same('["A Inc", "B"]', '["b", "A Inc."]', LIST, "Who?")
    assert not is_same('["A", "B"]', '["A"]', LIST, "Who?") and not is_same('["A"]', '["A", "B"]', LIST, "Who?")


def test_a_struck_price_is_not_stated():
    assert [is_stated(price, ValueKind.NUMBER, "Team plan: ~~$48~~ $36") for price in ("48", "36")] == [False, True]


@pytest.mark.parametrize(
    ("value", "quote"),
    [
        ("$20", "It costs $20.99."),
        ("5 GB", "You get 2.5 GB."),
        ("100", "Up to 100,000 rows."),
        ("三十天", "保存一百三十天。"),
        ("C", "It is written in C++."),
        ("refundable", "Fees are non-refundable."),
        ("支持", "我们不支持导出。"),
    ],
)
def test_a_text_is_not_stated_by_a_longer_number_or_after_a_not(value, quote):
    assert not is_stated(value, ValueKind.TEXT, quote) and is_stated(value, ValueKind.TEXT, f"{quote} ({value})")


def test_a_struck_item_is_not_written():
    assert [is_written(item, "~~Tarn~~, Wren") for item in ("Tarn", "Wren")] == [False, True]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("24 hours", "under 24 hours", False), ("5%", ".5%", False), ("Delaware", "under Delaware law", True)],
)
def test_a_bound_or_a_point_makes_another_value(first, second, expected):
    assert is_same(first, second, TEXT, "What applies?") is expected
