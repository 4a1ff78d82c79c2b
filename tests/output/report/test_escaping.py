import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from nightcrawl.output.report.markdown import escaped, link

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(st.text(" \n\\`*_[]()<>#|~!&;-+=.:1a青", min_size=1).filter(str.strip))
def test_any_text_is_one_plain_paragraph_that_reads_as_it_did(text):
    opening, inline, _ = PARSER.parse(escaped(text))
    assert opening.type == "paragraph_open"
    assert [(span.type, span.content) for span in inline.children] == [("text", " ".join(text.split()))]


def test_plain_words_are_left_alone():
    text = "Up to ten gigabytes (0.5 TB) in vendors@3, says bad_key: 数据导出。"
    assert escaped(text) == text


@pytest.mark.parametrize("address", ["https://a.example/", "www.a.example", "me@a.example"])
def test_an_address_in_web_text_is_broken_invisibly_so_that_nothing_links_it(address):
    shown = PARSER.renderInline(escaped(address))
    assert address not in shown and shown.replace("\u2060", "") == address


def test_a_link_keeps_its_address_whole():
    assert PARSER.renderInline(link("a]", "https://a.example/(x)|y?a=1&copy;")) == (
        '<a href="https://a.example/%28x%29%7Cy?a=1&amp;copy;">a]</a>'
    )


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:,x", "//a.example/", "file:///x"])
def test_only_http_and_https_become_links(url):
    assert link("title", url) == "title"
