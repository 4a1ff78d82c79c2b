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
        (
            "<style>.p.now{text-decoration:none}.p{text-decoration:line-through}</style>"
            "<p><i class=p>$20</i> <i class='p now'>$10</i> <i class=p style='text-decoration:none'>$5</i>",
            "~~$20~~ $10 $5",
        ),
        (
            "<style>.a .p{text-decoration:line-through}.p{text-decoration:none}</style><p class=a><i class=p>$9",
            "~~$9~~",
        ),
        ("<p>1<sup>1</sup>/<sub>2</sub> days", "1 1/2 days"),
        (
            "<table><tfoot><tr><td>Total<td>30<thead><tr><th>Plan<th>Fee<tbody><tr><td>Team<td>30</table>",
            "| Plan | Fee |\n| --- | --- |\n| Team | 30 |\n| Total | 30 |",
        ),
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
        ("<blockquote><p>a<p>b</blockquote><blockquote>c</blockquote>", "> a\n>\n> b\n\n> c"),
        ("<ol><li><p>a<pre>b\n c</pre><li>d</ol>e", "1. a\n\n   ```\n   b\n    c\n   ```\n\n2. d\n\ne"),
        ("<pre><div>a</div><div>```</div>b<br>c</pre>", "````\na\n```\nb\nc\n````"),
    ],
)
def test_the_text_keeps_structure_and_can_be_quoted(html, text):
    assert read(html).content == text


@pytest.mark.parametrize(
    "old",
    [
        "<s>$48</s>",
        "<strike><span>$</span><span>48</span></strike>",
        "<span style='color: grey; TEXT-DECORATION: red line-through'>$48</span>",
        "<b style='text-decoration-line:line-through'> $48 </b>",
        "<span class='text-sm line-through'>$48</span>",
        "<span class=product__price--compare-at>$48</span>",
        "<span class=oldPrice>$48</span>",
        "<style>/* } */ @media all { p > .k9, b {text-decoration: line-through} }</style><span class=k9>$48</span>",
        "$\u03364\u03368\u0336",
        "<del><s>$48</s></del>",
    ],
)
def test_a_price_is_struck_however_the_page_strikes_it(old):
    assert read(f"<p>Team: {old} $36").content == "Team: ~~$48~~ $36"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p class=has-old-price>$48 $36", "$48 $36"),
        ("<p class='hover:line-through strike'>Rail strike", "Rail strike"),
        ("<style>a:hover, p::after, [ {text-decoration: line-through}</style><p><a>$36</a>", "$36"),
        ("<del><p>$1</p><ul><li>$2<br>$3</ul></del>$4", "~~$1~~\n\n- ~~$2~~\n  ~~$3~~\n\n$4"),
        (
            "<table><tr class=line-through><td>a<td><tr><td>b<td class=old-price>$2</table>",
            "| ~~a~~ |  |\n| --- | --- |\n| b | ~~$2~~ |",
        ),
    ],
)
def test_only_what_is_struck_is_marked_and_each_line_by_itself(html, text):
    assert read(html).content == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("for <span lang=EN-US>1</span><span lang=EN-US style='font-family:x'>80</span> days", "for 180 days"),
        ("for <b>1</b><b>80</b> days", "for 180 days"),
        ("<span lang=en>$1</span><span lang=en>80</span>", "$180"),
        ("<span style=color:red>G</span><span style=color:red>DPR</span>", "GDPR"),
        ("$1<!-- -->80", "$180"),
        ("<span>$19</span><span>99</span>", "$19 99"),
        ("$19<small>99</small>", "$19 99"),
        ("<div class=years><span>2019</span><span>2020</span></div>", "2019 2020"),
        ("<span class=a>4</span><span class=b>12</span> seats", "4 12 seats"),
        ("<sup>$</sup>24<sup>.95</sup> at Aster<sup>®</sup>", "$24.95 at Aster®"),
        ("$450<span style='vertical-align: super'>2</span>, <sup>1</sup>30, 10<sub>2</sub>", "$450^2, ^1 30, 10_2"),
    ],
)
def test_figures_are_joined_where_a_person_sees_one_number_and_nowhere_else(html, text):
    assert read(html).content == text


@pytest.mark.parametrize(
    ("math", "text"),
    [
        ("<semantics><msup><mn>10</mn><mn>6</mn></msup><annotation>10^{6}</annotation></semantics>", "10^6"),
        ("<mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "1 1/2"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msqrt><mn>2</mn></msqrt></mfrac>", "(a+1)/(√2)"),
        ("<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><mroot><mn>8</mn><mn>3</mn></mroot>", "x_1^2 8^(1/3)"),
    ],
)
def test_a_formula_keeps_its_figures_apart(math, text):
    drawn = "<span class=katex-html>106</span>"
    assert read(f"<p>Rows: <span class=katex-mathml><math>{math}</math></span>{drawn}").content == f"Rows: {text}"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<ol><li>a<li value=7>b<li><li>c", "1. a\n7. b\n9. c"),
        ("<ol reversed><li>a<li>b", "2. a\n1. b"),
        ("<ol type=a start=26><li>x<li><p>y", "- z. x\n- aa. y"),
        ("<ol style='list-style: upper-roman' start=14><li>x", "- XIV. x"),
    ],
)
def test_a_clause_has_the_number_that_the_page_shows(html, text):
    assert read(html).content == text


def test_a_shadow_root_is_read_with_its_slots_filled_and_its_links():
    inner = "<x-b><template shadowrootmode=closed><a href=/terms>Terms</a></template></x-b>"
    root = f"<h2><slot name=plan>Plan</slot></h2><p><slot>Ask us</slot> a <slot name=per>month</slot></p>{inner}"
    page = read(f"<x-a><template shadowrootmode=open>{root}</template>$35<b slot=plan>Team</b></x-a><template>no")
    assert (page.content, page.links.urls) == ("## Team\n\n$35 a month\n\nTerms", ("https://a.example/terms",))


@pytest.mark.parametrize(
    "contact",
    [
        "Phone 555-0142",
        "+353 91 555 0142",
        "12 Quay Street, Galway",
        "sales@a.example",
        "地址：北京市海淀区",
        "电话：010-5555014",
    ],
)
@pytest.mark.parametrize("footer", ["<footer>{}</footer>", "<div class=site-footer><div>{}</div></div>"])
def test_a_footer_keeps_its_address_and_telephone_and_loses_its_menu(footer, contact):
    block = footer.format(f"<ul>{MENU}</ul><div><p>Aster Ltd<p>{contact}</div>")
    assert read(f"<h1>Harbour</h1><p>{PROSE}</p>{block}").content.endswith(f"instead.\n\nAster Ltd\n\n{contact}")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Our <a href='/legal/dpa (2).PDF?token=1#p'> terms </a>.", "Our [terms](/legal/dpa%20%282%29.PDF) ."),
        ("<a href=1.2.docx>Order</a> <a href=/pdf>Guide</a>", "[Order](./1.2.docx) Guide"),
        ("<a href='get?file=a.xlsx&t=1'><p>Prices</p><p>2 MB</p></a>", "Prices\n\n2 MB\n\n[](./get?file=a.xlsx)"),
    ],
)
def test_only_a_link_to_a_document_keeps_its_address(html, text):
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


def test_a_tag_that_each_line_leaves_open_does_not_join_the_lines():
    assert read("".join(f"<font>Line {n}<br>" for n in range(300))).content.count("\n") == 299


def test_tags_within_a_script_do_not_count_as_depth():
    assert read(f"<script>{'<h2>' * 26_000}</script><h2>Fees</h2>").content == "## Fees"


def test_one_wide_row_does_not_widen_the_others():
    assert len(read(f"<table><tr>{'<td>a' * 500}{'<tr><td>b' * 500}").content) < 3000


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        (
            "<a href='a#x'></a><a href=' a '></a><a href='#top'></a><a href='b#/route'></a>",
            ["/docs/a", "/docs/b#/route"],
        ),
        ("<a href='?v=2&amp;utm_source=x'></a><a href='..\\up'></a>", ["/docs/page?v=2", "/up"]),
        ("<base href=/other/><base href=/third/><map><area href='说明'></map>", ["/other/%E8%AF%B4%E6%98%8E"]),
        ("<a href='https://A.example/docs/../x'></a><a href='%2e%2e/y'></a>", ["/x", "/y"]),
        ("<a href='mailto:a@b'></a><a href='javascript:go()'></a><a href='http://['></a><a href></a><img src=i>", []),
    ],
)
def test_links_are_resolved_as_a_browser_would(html, paths):
    assert read(html).links.urls == tuple(f"https://a.example{path}" for path in paths)


@pytest.mark.parametrize("name", ["not-yet-available", "partially-supported"])
def test_an_icon_for_a_part_or_for_later_is_no_tick(name):
    assert "✓" not in read(f"<table><tr><th>Plan<th>SSO<tr><td>Team<td><img src={name}.svg></table>").content


@pytest.mark.parametrize("price", ["$499", "₹499", "USD 499"])
def test_a_linked_block_with_a_price_is_kept_in_any_currency(price):
    assert price in read(f"<main><p>{PROSE}<aside><a href=/buy>Team, {price}</a></aside></main>").content
