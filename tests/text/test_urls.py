import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.passwords import hide_logins
from nightcrawl.text.urls import (
    Address,
    UnusableUrl,
    comparable_url,
    is_pdf,
    parse_url,
    registrable_domain,
    spellings,
    twins,
)


@pytest.mark.parametrize(
    ("spelling", "url"),
    [
        ("https://a.example/Doc#35#45#35", "https://a.example/Doc"),
        (" HTTPS://A.Example.:443/Doc\n", "https://a.example/Doc"),
        ("https://a.example/Doc #top", "https://a.example/Doc"),
        ("http://a.example:80", "http://a.example/"),
        ("http://a.example:?x=1", "http://a.example/?x=1"),
        ("https://a.example/?utm_source=x&b=2&GCLID=3&a=1", "https://a.example/?b=2&a=1"),
        ("https://a.example/x?utm_medium=y#1", "https://a.example/x"),
        ("https://a.example/%7euser/%41%2f", "https://a.example/~user/A%2F"),
        ("https://a.example/a b/100%", "https://a.example/a%20b/100%25"),
        ("https://例子.中国/导出?q=表", "https://xn--fsqu00a.xn--fiqs8s/%E5%AF%BC%E5%87%BA?q=%E8%A1%A8"),
        ("https://XN--FSQU00A.xn--fiqs8s/%e5%af%bc", "https://xn--fsqu00a.xn--fiqs8s/%E5%AF%BC"),
        ("http://[2001:DB8:0::1]:8080", "http://[2001:db8::1]:8080/"),
        ("https://a.example/a/./b/../c/%2E%2e/d", "https://a.example/a/d"),
        ("https://a.example/../../a/b/..", "https://a.example/a/"),
        ("https://a.example/rules;jsessionid=0AF3.node1?x=1", "https://a.example/rules?x=1"),
        ("https://a.example/a;JSESSIONID=1;v=2/b", "https://a.example/a;v=2/b"),
        ("https://a.example/(S(lit3py55t21z5v55vlm25s55))/x.aspx", "https://a.example/x.aspx"),
        ("https://a.example/(X(1)S(lit3py55t21z5v55vlm25s55))/", "https://a.example/"),
        ("https://a.example/?PHPSESSID=a1&p=2&ASPSESSIONIDQQGGGNCG=X", "https://a.example/?p=2"),
        ("https://a.example/?CFID=12&CFTOKEN=34&id=5", "https://a.example/?id=5"),
        (f"https://a.example/topic?t=7&sid={'0f' * 16}", "https://a.example/topic?t=7"),
        ("https://a.example#/vendor/青云?utm_source=x#top", "https://a.example/#/vendor/%E9%9D%92%E4%BA%91"),
        ("https://a.example/app#/", "https://a.example/app"),
        ("https://a.example/app#!/", "https://a.example/app"),
    ],
)
def test_spellings_of_one_page_become_one_url(spelling, url):
    assert parse_url(spelling).url == url


@pytest.mark.parametrize(
    "rest",
    [
        *("/Doc", "/doc/", "/a%2Fb", "/a+b?q=a+b%2Bc", "/?b=2&a=1&a=1", "/?ref=main&source=x&spmx=1", "//a", ":80/"),
        *("/?a", "/#/a", "/#!/b?id=2", "/#!c", "/.well-known/a..b/...", "/?p=../x", "/a;v=2", "/Mercury_(planet)"),
        *("/?sid=42", "/talk?sessionId=keynote", "/?cfid=7", "/?session=2026"),
    ],
)
def test_what_may_name_another_resource_is_kept(rest):
    assert parse_url(f"https://a.example{rest}").url == f"https://a.example{rest}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "scheme"),
        ("a.example/x", "scheme"),
        ("ftp://a.example/", "scheme"),
        ("https:///x", "no host"),
        ("https:a.example", "no host"),
        ("https://me:secret@a.example/", "user or password"),
        ("https://a.example:99999/", "port"),
        ("https://a.example:x/", "port"),
        ("https://a b.example/", "host"),
        ("https://a..example/", "host"),
        ("https://[nonsense/", "host"),
        ("https://a.example/\ud800", "unprintable"),
        ("https://a.example/x\ny", "line break"),
        pytest.param("https://a.example/" + "x" * 8175, "8,192", id="long"),
        pytest.param("https://a.example/" + "导" * 1000, "8,192", id="long once encoded"),
    ],
)
def test_an_unusable_url_says_why(text, cause):
    with pytest.raises(UnusableUrl, match=cause):
        parse_url(text)


@pytest.mark.parametrize(
    ("host", "domain"),
    [
        ("Docs.A.example", "a.example"),
        ("news.shop.co.uk", "shop.co.uk"),
        ("me.github.io", "me.github.io"),
        ("www.例子.公司.cn", "xn--fsqu00a.xn--55qx5d.cn"),
        ("gov.cn", "gov.cn"),
        ("192.0.2.1", "192.0.2.1"),
        ("2001:db8::1", "2001:db8::1"),
    ],
)
def test_a_host_belongs_to_its_registrable_domain(host, domain):
    assert registrable_domain(host) == domain


def test_the_host_has_no_port():
    assert parse_url("http://WWW.a.example:81") == Address("http://www.a.example:81/", "www.a.example", "a.example")


def test_twins_differ_only_in_scheme_and_www():
    family = {f"{scheme}://{www}a.example/x?y" for scheme in ("http", "https") for www in ("", "www.")}
    for url in family:
        assert set(twins(url)) == family - {url}
    assert twins("http://192.0.2.1:443/") == ("https://192.0.2.1/",)
    assert twins("https://[2001:db8::1]/") == ("http://[2001:db8::1]/",)


ROUTES = ["/..", "/.", ";jsessionid=", "#/", "#!", "&cftoken=", "cfid=", f"/(S({'a' * 24}))"]
PIECES = st.sampled_from([*"aZ1.:/?#&=%[]@ +\\导ß。", "%2f", "%41", "%25", "%2e", "utm_x", ":443", "www.", *ROUTES])


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.sampled_from(["http://", "https://a.example", "https://a.example/"]), st.lists(PIECES, max_size=10))
def test_normalising_twice_changes_nothing_and_the_fast_path_agrees(start, pieces):
    text = start + "".join(pieces)
    try:
        address = parse_url(text)
    except UnusableUrl:
        return
    assert address.url.isascii()
    assert parse_url(address.url) == parse_url(f" {text}") == address


@pytest.mark.parametrize(
    "user", ["ann:hunter2", "ann:hun@ter2", "ann:hun/te#r2", "hunter2", ":hunter2", "a@b.example:hunter2"]
)
def test_a_user_and_password_are_hidden_wherever_the_url_stands(user):
    assert hide_logins(f"see https://{user}@a.example/x now") == "see https://***@a.example/x now"


@pytest.mark.parametrize(
    "text", ["https://a.example/@ann", "http://a.example:81/?to=b@c.example", "mailto:b@c.example"]
)
def test_an_at_sign_that_follows_no_password_stays(text):
    assert hide_logins(text, is_address=True) == text


def test_the_spellings_of_a_page_are_normalised_and_each_leads_to_all_the_others():
    found = spellings("https://a.example/b/?q=1")
    assert found[:3] == tuple(f"https://a.example/b{end}?q=1" for end in ("/", "/index.html", ""))
    for url in (*found, *spellings("https://a.example/")):
        assert parse_url(url).url == url
    assert all(set(spellings(url)) == set(found) for url in found)


def test_addresses_in_text_compare_without_what_only_tells_where_the_reader_came_from():
    same = ["https://www.a.example/b/?id=7&utm_source=x#top", "http://a.example/b?ref=home&id=7&gad_source=1"]
    assert len({*map(comparable_url, same)}) == 1
    assert comparable_url(same[0]) != comparable_url("https://a.example/b?id=8")


def test_only_the_path_says_that_an_address_is_a_pdf():
    assert [is_pdf(f"https://a.pdf/{path}") for path in ("a.PDF?v=1", "view?file=a.pdf", "")] == [True, False, False]
