"""Changes from which no reader would learn anything."""

import pytest

from nightcrawl.sandbox import prose
from nightcrawl.text.changes import cosmetic_changes, is_substantive

MARKUP = [
    "«*→-» One\n«*→-» Two",
    "«-→1.» One\n«-→2.» Two",
    "«1→4». One\n«1→5». Two\n«1→6». Three",
    "(«a→i») One\n(«b→ii») Two\n(«c→iii») Three",
    "Fees «&→and» refunds",
    "«**Fees**→### Fees»",
    "«## Fees→Fees\n----»",
    "«Fees apply→__Fees__ *ap*ply».",
    "«1\\.→1.» Fees«&nbsp;→ »apply«→<br>»",
    "«> →»We keep «`logs`→logs» for 30\n«→\n»days.",
    "«| Solo | $9 |\n|---|---|\n| Team | $35 |→Solo $9\nTeam $35»",
    "| Solo | $9 |\n|«---|---→:-----|----:»|",
    '«It\'s "free" - really→It’s “free” — really».',
    "«Sign In With→Sign in with» a key«,,→,» or a code«→.»",
    "Up to «1,000→1000» «e-mails→emails» for 10«-→ – »20 people",
    f"«{'WE GIVE NO WARRANTY, ' * 25}→{'We Give No Warranty. ' * 25}»",
    "Zero«→\u200b»width and «cafe\u0301→café»",
    "我们«,→，»不会出售«(任何)→（任何）»数据«.→。»",
]
LINKS = [
    'See [the terms](«/terms?v=1→https://acme.example/legal/terms_(new)#top "Terms"»).',
    "See «the terms→[the terms](/terms)».",
    "[\n\nRead the terms\n\n](/«a→b»)",
    "«![Logo](a.png)→[![Acme logo](b.webp?w=2)](/)»",
    "«→![](https://pixel.example/g.gif?r=0.64)»",
    "Go to «http→https»://«www.→»acme.example/terms«→/?utm_source=mail&gclid=7».",
    "Opt out at «www.→»acme.example/my-privacy/choices2 today.",
    "[Status«→ ↗»](/status) shows outages.",
    "Write to «help@acme.example→[\\[email protected\\]](/cdn-cgi/l/email-protection#a1)».",
    "[Status«→ (opens in a new tab)»](/status) shows outages.",
    "[1]: https://acme.example/«a→b»",
]
STAMPS = [
    "Last updated: «1 March 2026→April 20th, 2027»",
    "«→_Last modified 2026-03-01 10:15 UTC_»",
    "These terms were last revised on «01/02→13/11»/2026 and replace the old ones.",
    "This Privacy Notice was updated on «May→June» 5, 2026.",
    "Updated «3 hours→2 days» ago by Ana",
    "**Last updated**\n\n«May→June» 5, 2026",
    "# Privacy Policy\n\n«May→June» 5, 2026",
    "Updated «May/2→June/11», 2026 by Acme",
    "Version 3.1 – Updated «May→June» 5, 2026",
    "Last update of this Privacy Policy:\n\n«May→June» 5, 2026",
    "Last revised: «05→11»/2026",
    "Last revised on the «3rd→21st» day of May, 2026",
    "«→© 2026 Acme Holdings, Inc. All rights reserved.»",
    "© 2019–«2026→2027» Acme",
    "Ana · «4→5» min read · 1,2«34→87» views",
    "«12 out of 30→14 out of 33» found this helpful",
    "Request ID: «8a7f3c21d→77b0e19aa»",
    "Generated at 2026-03-0«1T02:11:37→2T02:14:08»Z",
    "Dernière mise à jour : «1er mars→12 août» 2026",
    "最后更新：2026年«3月1→11月20»日",
    "更新日期：2026-0«3→4»-01 阅读量：12«34→87»",
]
FURNITURE = [
    "[Home](/) | [Pricing](/p) | «→[Academy](/a) | »[Blog](/b)",
    "Home\nProducts\n«Academy→Templates»\nPricing\nAbout us",
    "- [About](/a)\n«→- [Brand kit](/k)\n»- [Careers](/c)\n- [Contact](/c)",
    "首页 | 产品 | «→生态 | »定价 | 关于我们",
    "«→[Home](/) — [Word lists](/w) — [Privacy Policy](/p) — [Report a flaw](/r) — [Company info](/c)»",
    "«→Still need help?\n\n[Submit a request](/new)\n\nExpand all»",
    "«→Skip to main content»",
    "«→Was this page helpful?\n\nYes\n\nNo»",
    "«→We use cookies to analyse traffic.\n\nAccept all\n\nCookie settings»",
    "«→This site uses cookies. By continuing you accept them.»",
    "«→本网站使用 Cookie，继续浏览即表示同意。\n\n我知道了»",
    "«Subscribe to our newsletter→Join us at AcmeConf in Lisbon!»",
    "«→## On this page\n\n- [Fees](#fees)\n- [Refunds](#refunds)\n\n»## Fees",
    "«→Contents\n\n- Fees\n- Refunds\n\n»## Fees\n\nNone.\n\n## Refunds",
    "### Related articles\n\n- [«How to export your notes→Ten tips for teams»](/x)",
]
ORDER = [
    "| Name | Use |\n|---|---|\n«| Aster | mail |\n| Tern | logs |→| Tern | logs |\n| Aster | mail |»",
    "We ship to:\n\n«- France\n- Italy\n- Spain→- Spain\n- France\n- Italy»",
    "«## Fees\n\nNone.\n\n→»## Refunds\n\nAlways.\n\n«→## Fees\n\nNone.\n\n»## Law",
]


@pytest.mark.parametrize("case", MARKUP + LINKS + STAMPS + FURNITURE + ORDER)
def test_noise_is_cosmetic_and_can_still_be_shown(case, both):
    for frame in (f"{prose('a')}\n\n{{}}\n\n{prose('b')}", f"{prose('a')}\n\n{{}}"):
        old, new = map(frame.format, both(case))
        assert not is_substantive(old, new) and not is_substantive(new, old)
        assert cosmetic_changes(old, new).edits


@pytest.mark.parametrize(
    ("case", "is_news"),
    [
        ("«→# [Acme](/)\n\n»# Fees", False),
        ("[«Order by phone→Discover our autumn range for the whole home»](/x)\n\n# Fees", False),
        ("# Community Guidelines\n\n«May→June» 5, 2026", False),
        ("[Delivery from «$3→$5»](/x)\n\n# Fees", True),
        ("«→[The old plans are no longer sold to anyone](/x)\n\n»# Fees", True),
        ("«→Acme is closing down\n\n»# Fees", True),
        ("# Fees\n\n«→[A new charge for exports to other clouds](/x)»", True),
        ("# Shutdown\n\n«May→June» 5, 2026", True),
    ],
)
def test_around_the_title_a_banner_is_cosmetic_unless_it_states_terms(case, is_news, both):
    assert is_substantive(*(f"{text}\n\n{prose('a')}" for text in both(case))) == is_news


def test_links_above_the_content_are_a_menu_unless_links_are_all_that_the_page_has(both):
    old, new = both("- [Widgets](/w)\n«→- [Gadgets](/g)\n»- [Sprockets](/s)\n\n")
    assert not is_substantive(old + prose("a"), new + prose("a"))
    assert is_substantive(old, new)
