import pytest

from nightcrawl.providers.direct.parsing.documents import Document
from nightcrawl.providers.direct.parsing.process import parse
from website import PROSE

MENU = "".join(f'<a href="/{n}">Menu entry {n}</a>' for n in range(5))


def read(html, url="https://a.example/docs/page?v=1"):
    return parse(Document(url, "text/html", None, True, False), html.encode())


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h2>Plans<a class=headerlink>¶</a></h2><ol start=3><li>One<ul><li>Two", "## Plans\n\n3. One\n   - Two"),
        ('<p>A <a href="/x?id=7">long\n  <b>link</b></a> to <code>a_b</code><img alt=x src=y>.', "A long link to a_b."),
        (
            r"<p>1. Set [a]*2 &lt;b&gt; in C:\temp\-x<p># of&nbsp;seats",
            "1. Set [a]*2 <b> in C:\\temp\\-x\n\n# of seats",
        ),
        ("<p>导出的\n  文件<b>最大</b>\n十吉字节", "导出的文件最大十吉字节"),
        ("<pre><span>if</span> a:\n    b(<span>'\\n'</span>)</pre>", "```\nif a:\n    b('\\n')\n```"),
        ("<p><span>$19</span><span>per month</span> <span>Hel</span><span>lo</span>", "$19 per month Hello"),
        ("<p><span>$</span><span>19</span><span>.99</span> <del>$25</del>", "$19.99 ~~$25~~"),
        ("<xmp><b>a</b> <!-- b</xmp>", "```\n<b>a</b> <!-- b\n```"),
        ("<p>10<sup>3</sup> litres<br>a day", "10^3 litres\na day"),
        ("<ul><li><img src=a><li>Blue</ul><script>no</script><style>no</style><!-- <b>no -->", "- Blue"),
        ("<div hidden>Yearly</div><div style='display:none' aria-hidden=true>$90</div>", "Yearly\n\n$90"),
        (
            "<table><caption>Fees</caption><tr><th>Plan<th>Price<tr><td><h3>Team</h3><p>a|b<td>$35<br>a month</table>",
            "Fees\n\n| Plan | Price |\n| --- | --- |\n| Team a\\|b | $35 a month |",
        ),
        (
            "<table><tr><td><h1>Fees</h1><table><tr><td>Team<td>$35<tr><td>Solo<td>$9</table><td>Side</table>",
            "# Fees\n\n| Team | $35 |\n| --- | --- |\n| Solo | $9 |\n\nSide",
        ),
    ],
)
def test_the_text_keeps_structure_and_can_be_quoted(html, text):
    assert read(html).content == text


@pytest.mark.parametrize(
    ("block", "is_kept"),
    [
        (f"<nav>MARK {MENU}</nav>", False),
        (f"<div class=sidebar>MARK {MENU}</div>", False),
        (f"<footer>MARK {MENU}</footer>", False),
        ("<div id=cookie-banner>MARK We use cookies.<button>Accept</button></div>", False),
        ("<noscript>MARK Turn on JavaScript.</noscript>", False),
        (f"<ul><li>MARK {MENU}</ul>", True),
        (f"<div class=sidebar>MARK {PROSE}</div>", True),
        (f"<div class=menu>MARK Soup, $4 {MENU}</div>", True),
        (f"<aside>{MENU}<table><tr><td>MARK<td>2</table></aside>", True),
        ("<ul class='nav nav-tabs'><li><a href=#y>MARK</a></ul>", True),
        ("<section id=cookies>MARK This policy lists our cookies.</section>", True),
        ("<section id=navigation><h2>MARK</h2>See the <a href=a>charts</a>.</section>", True),
        ("<blockquote>Good.<footer>MARK</footer></blockquote>", True),
        (f"<noscript>MARK {PROSE}</noscript>", True),
    ],
)
def test_only_what_is_plainly_a_menu_a_footer_or_a_notice_is_dropped(block, is_kept):
    assert ("MARK" in read(f"<h1>Harbour</h1><p>{PROSE}</p>{block}").content) is is_kept


def test_a_page_that_is_all_menu_keeps_it_and_a_blank_one_is_rejected_with_its_links():
    assert "Menu entry 4" in read(f"<nav>{MENU}</nav>").content
    frames = read("<frameset><frame src=body.html></frameset>")
    assert (frames.rejection.reason, frames.links.urls) == ("empty_page", ("https://a.example/docs/body.html",))


def test_a_long_page_that_asks_to_be_refreshed_is_read():
    assert PROSE in read(f'<meta http-equiv=refresh content="5; url=/next"><p>{PROSE * 2}').content


@pytest.mark.parametrize("depth", [1500, 30_000])
@pytest.mark.parametrize("tags", ["<div>", "<ul><li>", "<blockquote>", "<table><tr><td>", "<span>"])
def test_no_depth_loses_the_text(tags, depth):
    text = read(f"<p>First</p>{tags * depth}<p>Last</p>").content
    assert "First" in text and "Last" in text and len(text) < 5000


def test_tags_within_a_script_do_not_count_as_depth():
    assert read(f"<script>{'<h2>' * 11_000}</script><h2>Fees</h2>").content == "## Fees"


def test_one_wide_row_does_not_widen_the_others():
    assert len(read(f"<table><tr>{'<td>a' * 500}{'<tr><td>b' * 500}").content) < 3000


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        ("<a href='a#x'></a><a href=' a '></a><a href='#top'></a><a href='b#/route'></a>", ["/docs/a", "/docs/b"]),
        ("<a href='?v=2&amp;utm_source=x'></a><a href='..\\up'></a>", ["/docs/page?v=2", "/up"]),
        ("<base href=/other/><base href=/third/><map><area href='说明'></map>", ["/other/%E8%AF%B4%E6%98%8E"]),
        ("<a href='https://A.example/docs/../x'></a><a href='%2e%2e/y'></a>", ["/x", "/y"]),
        ("<a href='mailto:a@b'></a><a href='javascript:go()'></a><a href='http://['></a><a href></a><img src=i>", []),
    ],
)
def test_links_are_resolved_as_a_browser_would(html, paths):
    assert read(html).links.urls == tuple(f"https://a.example{path}" for path in paths)
