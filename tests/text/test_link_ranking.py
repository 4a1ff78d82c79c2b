"""Which link is a company's terms, policy or prices. Each page is parsed as a crawl parses it."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from nightcrawl.providers.direct.parsing.links import read_links
from nightcrawl.text.link_ranking import Likeness, Links, Site, fit_to_queries, is_next_page, kind_of
from nightcrawl.text.links import Link, PageLinks

HOME = "https://www.aster.example/"


def links_of(html, start=HOME):
    return Links(PageLinks(read_links(LexborHTMLParser(html), start).text))


def anchors(*pairs):
    return " ".join(f'<a href="{url}">{words}</a>' for words, url in pairs)


def best(entry, *pairs, start=HOME, least=Likeness.PART):
    ranked = Site(start).ranked(kind_of(entry), links_of(anchors(*pairs), start))
    return next((match.url.removeprefix(HOME[:-1]) for match in ranked if match.likeness >= least), None)


def elsewhere(html, start=HOME):
    return [match.url for match in Site(start).ranked_elsewhere(kind_of("privacy"), links_of(html, start))]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        *(
            ("privacy", words)
            for words in ("PRIVACY", "Aster Privacy Notice", "Read our privacy policy", "Privacy Privacy")
        ),
        *(
            ("privacy", words)
            for words in ("Privacy (opens in a new tab)", "Online privacy statement", "Privacy & Cookies")
        ),
        *(
            ("privacy", words)
            for words in ("隐私政策", "《隱私權政策》", "岚汀云个人信息保护政策", "法律声明及隐私权政策")
        ),
        *(
            ("terms", words)
            for words in ("Terms & Conditions", "T&Cs", "Website terms", "用户协议", "服務條款", "岚汀云服务协议")
        ),
        *(("pricing", words) for words in ("Plans & Pricing", "Prices", "See plans", "定价", "产品价格与收费标准")),
        *(("sub-processors", words) for words in ("Subprocessors", "List of Sub-Processors", "第三方信息共享清单")),
        *(("security", words) for words in ("Trust Center", "Security at Aster", "安全与合规")),
        *(("about", words) for words in ("About Aster", "Who we are", "关于我们")),
        *(("contact", words) for words in ("Get in touch", "聯絡我們")),
        ("隐私政策", "Privacy"),
        ("Terms of Service", "使用条款"),
        ("refund policy", "Refunds"),
        ("refund policy", "Shipping and refund policy"),
        ("service level agreement", "Service Level Agreements"),
        ("退款政策", "退款"),
        ("招聘", "校园招聘"),
    ],
)
def test_a_page_is_known_by_its_links_words(entry, words):
    assert best(entry, ("Blog", "/blog"), (words, "/p/17"), ("产品", "/p/18")) == "/p/17"


@pytest.mark.parametrize(
    "url", ["/privacy", "/legal/privacy-policy/", "/en-us/PrivacyPolicy.aspx", "/privacypolicy/index.html", "/隐私政策"]
)
def test_a_page_is_known_by_its_address_alone(url):
    assert best("privacy", ("", "/blog"), ("Click here", url))


@pytest.mark.parametrize(
    ("entry", "words", "url"),
    [
        ("privacy", "Your Privacy Choices", "/choices"),
        ("privacy", "Applicant Privacy Notice", "/applicants"),
        ("privacy", "Cookie settings", "/privacy"),
        ("privacy", "VPN & Online Privacy", "/vpn"),
        ("privacy", "Privacy", "/blog/category/privacy"),
        ("privacy", "How to write a good privacy policy today", "/write-a-privacy-policy"),
        ("privacy", "Google Privacy Policy", "/out/1"),
        ("privacy", "", "/apps/borealis/privacy"),
        ("privacy", "Privacy", "/"),
        ("privacy", "Privacy policy", "#modal"),
        ("privacy", "儿童隐私政策", "/p/1"),
        ("privacy", "第三方SDK隐私政策", "/p/1"),
        ("privacy", "隐私计算", "/p/1"),
        ("terms", "Affiliate terms and conditions", "/p/1"),
        ("terms", "Mental health conditions", "/conditions"),
        ("pricing", "Planning", "/planning"),
        ("pricing", "Transfer pricing", "/tax/transfer-pricing"),
        ("security", "Email security", "/products/email-security"),
        ("refund policy", "Privacy policy", "/privacy-policy"),
    ],
)
def test_a_link_that_only_shares_words_with_the_page_is_not_taken_for_it(entry, words, url):
    assert best(entry, (words, url)) is None


def test_of_several_links_the_plainest_and_nearest_is_first():
    assert best("privacy", ("Privacy Policy", "/jobs/candidate-privacy"), ("Privacy", "/privacy")) == "/privacy"
    assert best("privacy", ("Privacy", "https://shop.aster.example/privacy"), ("Privacy", "/privacy")) == "/privacy"
    assert best("security", ("Security", "/solutions/security"), ("Security", "/security")) == "/security"
    listed = [("", f"/{language}/terms") for language in ("de", "zh-cn", "en", "fr")]
    assert (best("terms", *listed), best("terms", *listed, start=f"{HOME}zh-cn/")) == ("/en/terms", "/zh-cn/terms")


def test_a_picture_or_a_label_gives_a_link_its_words():
    links = links_of('<a href=/1><img alt="Privacy"></a><a href=/2 aria-label="Terms\tof\nuse"><svg></svg></a>')
    assert [link.words for link in links.all] == ["Privacy", "Terms of use"]


def test_prices_may_be_a_part_of_the_home_page():
    assert best("pricing", ("Pricing", "#plans"), least=Likeness.LOOSE) == "/"


PARENT = '<a href="https://parent.example/p">{}</a>'


@pytest.mark.parametrize(
    "html",
    [
        f"<footer><ul><li>{PARENT.format('Privacy')}</ul></footer>",
        f"<div class=site-footer>© 2030 Parent Inc. {PARENT.format('Parent Privacy Statement')}</div>",
        f"<footer>© Aster. Powered by WordPress | {PARENT.format('Privacy Policy')}</footer>",
        f"<main><p>By signing up you accept our {PARENT.format('Privacy Policy')}.</p></main>",
        f"<div><a href=/a>关于我们</a>{PARENT.format('隐私政策')}<a href=/b>联系我们</a></div>",
        f"<footer>版权所有 岚汀集团 {PARENT.format('隐私政策')}</footer>",
    ],
)
def test_the_sites_own_link_may_lead_to_another_domain(html):
    assert elsewhere(html) == ["https://parent.example/p"]


@pytest.mark.parametrize(
    "html",
    [
        '<footer><a href="https://policies.google.example/privacy">Privacy Policy</a></footer>',
        '<footer><a href="https://www.facebook.example/privacy">Privacy</a></footer>',
        f"<footer>This site is protected by Gate and its {PARENT.format('Privacy Policy')} applies.</footer>",
        f"<footer>Parent's <b>{PARENT.format('Privacy Policy')}</b></footer>",
        f"<footer>Payments by Parent: {PARENT.format('Privacy')}</footer>",
        f"<footer>© Aster. Powered by Parent | {PARENT.format('Privacy')}</footer>",
        f"<footer><div class=chat-box>{PARENT.format('Privacy')}</div></footer>",
        f"<footer>{PARENT.format('Parent Privacy Policy')}</footer>",
        f"<main><table><tr><td>Parent<td>{PARENT.format('Privacy Policy')}</table></main>",
        f"<article><footer>{PARENT.format('Privacy')}</footer></article>",
        f"<div>{PARENT.format('Privacy')}</div><footer><a href=/about>About</a></footer>",
        f'<footer>{PARENT.format("Privacy")} <a href="https://other.example/">Privacy</a></footer>',
        f"<footer>本站验证码由某某提供，适用其{PARENT.format('《隐私政策》')}</footer>",
        f"<footer>登录即表示同意某某的{PARENT.format('隐私政策')}</footer>",
    ],
)
def test_another_companys_policy_is_never_the_sites(html):
    assert elsewhere(html) == []


@pytest.mark.parametrize(
    ("start", "own", "not_own"),
    [
        ("https://github.example/aster", "https://github.example/aster/privacy", "https://docs.github.example/privacy"),
        (
            "https://aster.substack.example/",
            "https://aster.substack.example/privacy",
            "https://substack.example/privacy",
        ),
        ("https://aster.github.io/", "https://aster.github.io/privacy", "https://borealis.github.io/privacy"),
        ("https://github.example/", "https://docs.github.example/privacy", "https://aster.example/privacy"),
    ],
)
def test_a_company_on_a_platform_has_only_its_own_part_of_it(start, own, not_own):
    assert [Site(start).has(url) for url in (own, not_own)] == [True, False]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("rate limits of the API", "/docs/limits"),
        ("Aster data retention", "/p/1"),
        ("how much does it cost", "/p/2"),
        ("可以导出哪些格式", "/p/3"),
    ],
)
def test_links_fit_a_query_by_their_rare_words_or_as_the_usual_page_for_its_topic(query, first):
    pairs = [(f"API news {n}", f"/news/{n}") for n in range(20)]
    pairs += [("About Aster", "/a"), ("", "/docs/limits"), ("Privacy", "/p/1"), ("Plans", "/p/2"), ("数据导出", "/p/3")]
    fits = fit_to_queries(links_of(anchors(*pairs)), [query], Site(HOME))
    assert max(fits, key=fits.get) == HOME[:-1] + first


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        (Link(f"{HOME}news/2", "2", "next"), True),
        (Link(f"{HOME}news?after=abc", "Older posts »"), True),
        (Link(f"{HOME}list_2.html", "下一页"), True),
        (Link(f"{HOME}manual/backup.html", "Next", "next"), False),
        (Link(f"{HOME}news/2", "Next steps for your team"), False),
    ],
)
def test_the_next_page_of_a_list_is_told_from_the_next_chapter(link, expected):
    assert is_next_page(link) is expected


def test_two_addresses_that_begin_alike_are_not_one_company():
    assert elsewhere('<main><a href="http://192.0.2.2/p">Privacy</a></main>', "http://192.0.2.1/") == []
