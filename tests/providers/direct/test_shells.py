"""Which pages are shells that scripts would fill."""

import pytest

from nightcrawl.providers.direct.parsing.documents import Document
from nightcrawl.providers.direct.parsing.process import parse
from website import PROSE

BUNDLE = '<script src="/assets/index-4f2a.js"></script>'
ARTICLE = f"<h1>Harbour notes</h1>{''.join(f'<p>{n}. {PROSE}</p>' for n in range(6))}"
BLURB = "<p>Aster Data keeps the records of 4,000 harbours, and has done so since 2009.</p>"
COOKIES = "<p>We store small files on this device to remember the settings that were chosen on it.</p>"


def read(html, url="https://a.example/"):
    return parse(Document(url, "text/html", None, False, False), f"<title>Aster Data</title><body>{html}".encode())


def reason(html, **options):
    rejection = read(html, **options).rejection
    return rejection and rejection.reason


@pytest.mark.parametrize(
    "html",
    [
        f"<div id=mount></div>{BUNDLE}",
        "<div id=root>Loading…</div><script>start()</script>",
        "<script>location = '/next'</script>",
        f"<header>{BLURB}</header><div id=app></div><div>{COOKIES}</div>{BUNDLE}",
        f"{BLURB}<app-root><div class=spinner>Loading...</div></app-root>{BUNDLE}",
        f"{BLURB}<div id=__next><script>1</script><style>p{{}}</style></div>{BUNDLE}",
        f"<noscript>We're sorry but Aster doesn't work properly without JavaScript enabled.</noscript>{BLURB}{BUNDLE}",
        f"<h1>Plans</h1>{BLURB}<p>Loading plans…</p>{BUNDLE}",
        f"<h1>Plans</h1>{BLURB}<ul><li>{{{{ plan.name }}}}</ul>{BUNDLE}",
        f"<h1>Plans</h1>{BLURB}<table><tr><th>Plan<th>Price<tbody id=rows></tbody></table>{BUNDLE}",
        f"<h1>禾川云</h1><p>禾川云成立于2015年，总部在杭州。</p><p>数据加载中，请稍候…</p>{BUNDLE}",
        f"<ul><li>通知公告 11-03<li>政务要闻 11-02<li>部门动态 10-28</ul>{BUNDLE}",
        "<p>Please enable JavaScript to use this site.</p>",
    ],
)
def test_a_shell_needs_a_browser(html):
    assert reason(html) == "needs_browser" and "fetch.browser" in read(html).rejection.why


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"{ARTICLE}{BUNDLE}", None),
        (f"<div id=root>{ARTICLE}</div><div id=modal></div>{BUNDLE}", None),
        (f"{BLURB}<div id=modal></div>{BUNDLE}", None),
        (f"{ARTICLE}<noscript>The form needs JavaScript.</noscript>{BUNDLE}", None),
        (f"{BLURB}<p>Loading bays</p><p>Bay 4 takes lorries of up to 18 tonnes.</p>{BUNDLE}", None),
        (f"{BLURB}<div id=app></div>", None),
        ("<div id=root></div><script type=application/ld+json>{}</script>", "empty_page"),
        ("<p>Coming soon</p><script src='//www.googletagmanager.com/gtag/js'></script>", "empty_page"),
        (f"<h1>Sign in</h1><p>You must sign in to view this page.</p><div id=app></div>{BUNDLE}", "login_wall"),
        (f"<h1>Just a moment...</h1><p>Verify you are human.</p><div id=app></div>{BUNDLE}", "bot_check"),
    ],
)
def test_a_page_with_its_content_or_a_wall_or_without_scripts_does_not(html, expected):
    assert reason(html) == expected


def test_a_long_page_with_one_part_to_come_is_read_and_is_worth_rendering():
    page = read(f"{ARTICLE}<p>Loading prices…</p>{BUNDLE}")
    assert page.rejection is None and page.awaits_scripts and not read(f"{ARTICLE}{BUNDLE}").awaits_scripts


def test_the_page_that_a_site_sends_for_every_route_is_not_the_routes():
    assert reason(f"{ARTICLE}{BUNDLE}", url="https://a.example/#/terms") == "needs_browser"
    assert reason(ARTICLE, url="https://a.example/#/terms") is None
