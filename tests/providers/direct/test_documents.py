import codecs
import gzip
import io

import pypdfium2
import pytest

from nightcrawl.providers.direct.parsing.documents import Document, Unreadable
from nightcrawl.providers.direct.parsing.process import parse
from nightcrawl.providers.replies import FetchedPage, Sitemap
from nightcrawl.sandbox.sites import _pdf as pdf
from website import PROSE, sitemap

A, B = "https://a.example/a?x=1&y=2", "https://a.example/b"
URLSET = sitemap(f"\n {A} ".replace("&", "&amp;"), f"<![CDATA[{B}]]>", B).body


def read(body, media_type="text/html", charset=None, name="file", may_be_sitemap=False):
    document = Document(f"https://a.example/{name}", media_type, charset, False, may_be_sitemap)
    return parse(document, body.encode() if isinstance(body, str) else body)


@pytest.mark.parametrize(
    ("text", "codec", "header", "head"),
    [
        ("朱镕基 € 𠮷", "gb18030", "gb2312", ""),
        ("朱镕基", "gbk", None, '<meta http-equiv="Content-Type" content="text/html; charset=GB2312">'),
        ("朱镕基", "gbk", "nonsense", f"<!-- <meta charset=big5> --><script>{' ' * 5000}</script><meta charset=gbk>"),
        ("朱镕基", "gbk", None, '<?xml version="1.0" encoding="GBK"?>'),
        ("繁體中文", "big5", None, "<meta charset='big5'>"),
        ("①日本語", "cp932", "Shift_JIS", "<meta charset=utf-8>"),
        ("“café”", "cp1252", "iso-8859-1", ""),
        ("简体", "utf-16", "gbk", ""),
        ("简体", "utf-8-sig", "gbk", ""),
        ("简体", "utf-8", None, "<meta charset=utf-16>"),
    ],
)
def test_the_declared_encoding_is_read_as_browsers_read_it(text, codec, header, head):
    assert read(f"{head}<p>{text}".encode(codec), charset=header).content == text


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("The Zürich office charges £25, or €29.", "cp1252"),
        ("这个页面没有声明它的编码。", "gbk"),
        ("£25 € 简体", "utf-8"),
    ],
)
def test_a_page_that_declares_no_encoding_is_read_as_a_browser_reads_it(text, codec):
    assert read(f"<p>{text}".encode(codec)).content == text


@pytest.mark.parametrize("media_type", ["text/html", "text/plain"])
def test_text_that_is_not_in_its_declared_encoding_is_a_gap_that_names_it(media_type):
    gap = read(f"{PROSE} It costs £25.".encode("cp1252"), media_type, charset="utf-8")
    assert isinstance(gap, Unreadable) and "utf-8" in str(gap)


def test_wrong_bytes_outside_the_text_and_a_pages_own_replacement_character_do_no_harm():
    assert read(b"<script>// \xa9 2020</script><p>Fees", charset="utf-8").content == "Fees"
    assert read("<p>U+FFFD is \ufffd", charset="utf-8").content == "U+FFFD is \ufffd"


def test_xhtml_may_close_an_element_in_its_first_tag():
    xhtml = "<html><head><title/><script src='a.js'/></head><body><p>a<br/>b <![CDATA[< 5 & <i>]]></p></body></html>"
    assert read(xhtml, "application/xhtml+xml").content == "a\nb < 5 & <i>"


@pytest.mark.parametrize(
    ("body", "media_type", "name", "title", "text"),
    [
        (codecs.BOM_UTF8 + b"# Notes\r\n\r\na_b\0", "text/markdown", "", "Notes", "# Notes\n\na_b\ufffd"),
        ('{"a": "<b>"}', "application/ld+json", "", "", '{"a": "<b>"}'),
        (URLSET, "application/xml", "", "", URLSET),
        ("Use <p> here", "application/octet-stream", "a.md", "", "Use <p> here"),
        ("<html><title>A\n b</title>c", "", "", "A b", "c"),
    ],
)
def test_text_is_read_as_it_is_and_an_unstated_type_by_its_start(body, media_type, name, title, text):
    page = read(body, media_type, name=name)
    assert (page.title, page.content) == (title, text)


def test_a_file_of_no_stated_type_that_is_no_text_is_unreadable():
    assert isinstance(read(b"PK\3\4\0\0", "application/octet-stream"), Unreadable)


@pytest.mark.parametrize("media_type", ["application/pdf", "application/octet-stream", "text/html"])
def test_a_pdfs_sentences_are_whole_whatever_type_it_is_sent_as(media_type):
    page = read(pdf(["Harbour notes", PROSE]), media_type)
    assert (" ".join(page.content.split()), page.content_type) == (f"Harbour notes {PROSE}", "application/pdf")
    assert all(sentence in page.content for sentence in ["Harbour notes\n", *PROSE.split(". ")])


def test_a_scanned_or_broken_pdf_says_which_it_is():
    blank, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    blank.new_page(100, 100)
    blank.save(file)
    assert "no text layer" in str(read(file.getvalue(), "application/pdf"))
    assert "broken" in str(read(pdf([PROSE])[:60], "application/pdf"))


@pytest.mark.parametrize(
    "body",
    [
        URLSET,
        gzip.compress(URLSET.encode()),
        f'\ufeff\n<?xml version="1.0"?><?xml-stylesheet href="a"?><!-- made by <x> -->{URLSET}',
        URLSET.replace("</url>", "<i:image xmlns:i='i'><i:loc>https://a.example/i</i:loc></i:image></url>"),
        URLSET.replace("&amp;", "&"),
        URLSET.replace("<url>", "<url><title>Caf&eacute; & bar, 1 < 2\x0b</title>", 1),
        f"<rss><item><title>a<br>b</title><link>{A}</link></item><item><p><p><link>{B}</link></item></rss>",
        f"{A}\r\n\r\n{B}\r\n",
        f"<rss><channel><link>/</link><item><link>/a?x=1&amp;y=2</link></item><item><link>{B}</link></item></channel></rss>",
        "<feed xmlns='a'><entry><link href='/a?x=1&amp;y=2'/><link rel='edit' href='/e'/></entry>"
        "<entry><link href='/b'/></entry></feed>",
    ],
)
def test_each_form_of_sitemap_gives_its_pages(body):
    assert read(body, may_be_sitemap=True) == Sitemap((A, B), is_index=False)


def test_an_index_is_told_from_a_sitemap_and_both_from_a_page():
    assert read(sitemap(B, index=True).body, may_be_sitemap=True) == Sitemap((B,), is_index=True)
    assert isinstance(read(f"<!DOCTYPE html><p>{PROSE}<urlset>", may_be_sitemap=True), FetchedPage)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (URLSET[:-20], "not valid XML"),
        (gzip.compress(URLSET.encode())[:-20], "gzip file is broken"),
        (gzip.compress(b" " * 2**20) * 51, "50 MB"),
    ],
    ids=["cut", "cut gzip", "too large"],
)
def test_a_broken_sitemap_says_why(body, said):
    assert said in str(read(body, "application/xml", may_be_sitemap=True))


def test_an_entity_that_a_sitemap_defines_is_never_expanded():
    body = '<!DOCTYPE urlset [<!ENTITY a "aaaa">]><urlset><url><loc>/?x&a;</loc></url></urlset>'
    assert read(body, may_be_sitemap=True).urls == ("https://a.example/?x&a;",)


def test_a_sitemap_with_no_entry_is_empty_and_a_robots_txt_is_an_index():
    assert read("<urlset xmlns='a'/>", may_be_sitemap=True) == Sitemap((), is_index=False)
    robots = f"User-agent: *\rDisallow:\rsitemap: /b # all\n# Sitemap: /old\nSitemap:{A}"
    assert read(robots, "text/plain", name="robots.txt", may_be_sitemap=True) == Sitemap((B, A), is_index=True)
