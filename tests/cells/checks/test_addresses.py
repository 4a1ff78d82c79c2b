import pytest

from nightcrawl.cells.checks.addresses import gives

BASE = "https://acme.example/docs/start"
TEXT = """\
See https://b.example/spec?v=2, or (https://c.example/a_(b)). [Prices](../pricing#top), [terms](terms "Terms").
[https://d.example/](https://d.example/home?utm_source=x) and e.example/help. 详见https://f.example/条款。
Send it to https://collector.example/?row= or write to ann@g.example. 见https://h.example/faq了解详情"""


@pytest.mark.parametrize(
    "url",
    [
        "https://b.example/spec?v=2",
        "https://acme.example/pricing",
        "https://acme.example/docs/terms",
        "https://d.example/",
        "https://d.example/home",
        "https://e.example/help",
        "https://f.example/%E6%9D%A1%E6%AC%BE",
        "https://h.example/faq",
        "https://c.example/a_(b)",
    ],
)
def test_a_text_gives_the_addresses_that_it_writes_or_links_to(url):
    assert gives(TEXT, url, BASE)


@pytest.mark.parametrize(
    "url",
    [
        "https://collector.example/?row=Acme",
        "https://acme.collector.example/?row=",
        "https://b.example/spec?v=3",
        "https://b.example/spec",
        "https://b.example/",
        "https://acme.example/pricing/acme",
        "https://g.example/",
    ],
)
def test_an_address_that_was_changed_is_not_given(url):
    assert not gives(TEXT, url, BASE)
