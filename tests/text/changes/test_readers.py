import json

import pytest

from nightcrawl.text.changes import is_substantive
from nightcrawl.text.changes.readers import as_read_now


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The fee is $4502 a year.", "The fee is $450^2 a year."),
        ("Since 2020.3 Fees rose.", "Since 2020.^3 Fees rose."),
        ("Kept for 1 80 days by a thirdparty.", "Kept for 180 days by a third-party."),
        ("1. Fees\n2. Refunds\n3. Notice", "1. Fees\n7. Refunds\n- c. Notice"),
        ("| SSO | check |  |\n| Seats | 5 |  |", "| SSO | ✓ | [icon abc] |\n| Seats | 5 | 5 |"),
        ("Plan Setup\nAlfa $50", "| Plan | Setup | Fee |\n| --- | --- | --- |\n| Alfa |  | $50 |"),
        ("Read our terms today.", "Read our [terms](/legal/terms-2024.pdf) today."),
        ("The Z\ufffdrich plan costs \ufffd25.", "The Zürich plan costs £25."),
        ("\u2f64户可以导出", "用户可以导出"),
        ("Kept for: at most", "Kept for: [45 days] at most"),
        ("Rows: 106 a day", "Rows: 10^6 a day"),
        ("Fees are due.", "Fees are due.\n\nPhone 555-0142\n\f\n[Not read: page 2 of this PDF, as in a scan.]"),
    ],
)
def test_what_only_the_reader_has_changed_is_taken_out(old, new):
    assert as_read_now(old, new) == new


@pytest.mark.parametrize(
    ("old", "new", "then"),
    [
        ("Was $48 $20 a month.", "Was ~~$48~~ $200 a month.", "Was ~~$48~~ $20 a month."),
        ("| Fee | $1.50 |  |", "| Fee | $150 | ✓ |", "| Fee | $1.50 | ✓ |"),
        ("Pay $20^1.", "Pay €20^1.", "Pay $20^1."),
        ("We do not sell data.", "✓ We do sell data.", "✓ We do not sell data."),
        ("We do sell data.", "✓ We do not sell data.", "✓ We do sell data."),
        ("我们不会出售数据", "✓ 我们会出售数据", "✓ 我们不会出售数据"),
        ("Fees.\n\nRefunds take days.\n\nLaw 1 80.", "Fees.\n\nLaw 180.", "Fees.\n\nRefunds take days.\n\nLaw 180."),
    ],
)
def test_what_the_site_has_changed_stays(old, new, then):
    assert as_read_now(old, new) == then


@pytest.mark.parametrize(
    ("target", "is_news"),
    [
        ("/files/2025/terms.pdf", True),
        ("/files/2024/terms-b.pdf", True),
        ("https://cdn.a.example/files/2024/terms.pdf?token=9#page=2", False),
        ("/legal/terms", False),
    ],
)
def test_a_link_that_leads_to_another_document_is_a_change(target, is_news):
    text = "Orders are placed under [our terms]({}), which apply to each of them."
    assert is_substantive(text.format("/files/2024/terms.pdf"), text.format(target)) is is_news


@pytest.mark.parametrize("indent", [None, 2])
def test_json_keys_in_another_order_are_no_change_and_another_value_is(indent):
    plans = [{"plan": "Solo", "price": 9}, {"plan": "Team", "price": 35}]
    old, turned = json.dumps(plans, indent=indent), [dict(reversed(plan.items())) for plan in plans]
    assert not is_substantive(old, json.dumps(turned, indent=indent))
    turned[0]["price"], turned[1]["price"] = 35, 9
    assert is_substantive(old, json.dumps(turned, indent=indent))
