"""Crawls of sites on loopback."""

from dataclasses import replace

import pytest

from nightcrawl.scheduler.work import crawl_links
from stage import QUICK, until
from website import Answer, moved, page, plain, sitemap

pytestmark = pytest.mark.on("sqlite")


def crawl(night, start, **bounds):
    status = night.run(crawl=[{"url": start} | bounds], retry=QUICK | {"attempts": 2})
    return status, {row["url"]: row for row in night.rows()}


def endless(visit):
    return page(visit.target, [f"{visit.target}{n}/" for n in range(3)])


@pytest.mark.on("sqlite", "postgres")
def test_each_page_within_the_bounds_is_read_once_and_names_the_page_that_led_to_it(night, site, new_site):
    other = new_site()
    other.otherwise = page("theirs", ["/docs/more", f"{site.url}/docs/secret"])
    site.pages = {
        "/docs/": page("home", ["a", "a#top", "/shop", f"{other.url}/docs/x", "logo.png", "old/b", "away", "gone"]),
        "/docs/a": page("a", ["/docs/", "deep/c?utm_source=x"]),
        "/docs/deep/c": page("c"),
        "/docs/away": moved(f"{other.url}/docs/"),
    }
    status, rows = crawl(night, f"{site.url}/docs/", exclude=["*/old/*"])
    assert (sorted(site.targets), other.targets) == (sorted([*site.pages, "/docs/gone"]), ["/docs/"])
    assert rows[f"{site.url}/docs/deep/c"]["found_on"] == f"{site.url}/docs/a"
    assert rows[f"{site.url}/docs/away"]["domain"] == "127.0.0.1"
    assert (status.direct_urls.total, status.direct_urls.covered, status.crawls.cut_short) == (5, 4, 0)


def test_where_the_start_lands_sets_the_bounds_and_is_not_read_again(night, site):
    site.pages = {"/": moved("/v2/"), "/v2/": page("home", ["/", "/v2/", "a", "/v1/"]), "/v2/a": page("a", ["/v2/"])}
    crawl(night, f"{site.url}/")
    assert site.targets == ["/", "/v2/", "/v2/a"]


def test_a_link_to_an_address_that_is_known_to_redirect_is_no_new_page(night, site):
    site.pages = {"/": page("home", ["old"]), "/old": moved("/new"), "/new": page("new", ["old", "new"])}
    status, _ = crawl(night, f"{site.url}/")
    assert (site.targets, status.direct_urls.total) == (["/", "/old", "/new"], 2)


def test_depth_counts_the_shortest_way_whichever_reply_comes_first(night, site):
    site.pages = {"/": page("home", ["slow", "a"]), "/slow": page("slow", ["c"], delay=0.7), "/a": page("a", ["b"])}
    site.pages |= {"/b": page("b", ["c"]), "/c": page("c", ["d"]), "/d": page("d", ["e"])}
    crawl(night, f"{site.url}/", depth=3)
    assert sorted(site.targets) == sorted(site.pages)


def test_the_links_of_a_page_that_is_no_content_are_followed(night, site):
    site.pages = {"/": Answer('<frameset><frame src="a"></frameset>'), "/a": page("a")}
    _, rows = crawl(night, f"{site.url}/")
    assert [row["reason"] for row in rows.values()] == ["empty_page", None]


@pytest.mark.on("sqlite", "postgres")
def test_max_pages_holds_across_two_processes_and_a_kill(night, site):
    site.otherwise = endless
    job = night.job(crawl=[{"url": f"{site.url}/", "max_pages": 30, "depth": 50}], fetch={"domain_qps": 25})
    first, second = night.start("run", job), night.start("run", job)
    until(lambda: len(site.targets) >= 8)
    first.kill()
    ended = second.wait()
    assert "max_pages" in ended.out + ended.err
    assert len(set(site.targets)) == night.status().urls.content_received == 30


@pytest.mark.on("sqlite", "postgres")
def test_an_index_gives_the_pages_of_its_sitemaps_and_a_broken_one_is_a_gap(night, site, new_site):
    other = new_site()
    lists = [f"{site.url}/{name}.xml" for name in ("one", "broken", "two", "index", "one")]
    site.pages = {
        "/index.xml": sitemap(*lists, f"{other.url}/map.xml", index=True),
        "/one.xml": sitemap(f"{site.url}/a", f"{site.url}/blog/b", f"{other.url}/c"),
        "/broken.xml": Answer("<urlset><url><loc>", type="text/xml"),
        "/two.xml": sitemap(f"{site.url}/a", f"{site.url}/d"),
    }
    site.otherwise = lambda visit: page(visit.target, ["/unlisted"])
    status, rows = crawl(night, f"{site.url}/index.xml", exclude=["/blog/*"])
    reasons = {url.removeprefix(site.url): row["reason"] for url, row in rows.items()}
    assert reasons == {"/a": None, "/d": None, "/broken.xml": "unreadable"}
    assert (len(site.targets), other.visits, status.direct_urls.total) == (6, [], 3)


def test_no_more_sitemaps_are_read_once_the_crawl_is_full(night, site):
    site.pages = {f"/{n}.xml": sitemap(*(f"{site.url}/{n}-{m}" for m in range(3))) for n in range(5)}
    site.pages["/index.xml"] = sitemap(*(site.url + path for path in site.pages), index=True)
    site.otherwise = lambda visit: page(visit.target)
    status, rows = crawl(night, f"{site.url}/index.xml", max_pages=4)
    assert (len(rows), status.crawls.cut_short, "/2.xml" in site.targets) == (4, 1, False)


def test_a_sitemap_that_gives_no_page_is_a_gap(night, site):
    site.pages = {"/map.xml": sitemap(f"{site.url}/blog/a")}
    _, rows = crawl(night, f"{site.url}/map.xml", include=["/legal/*"])
    assert [row["reason"] for row in rows.values()] == ["empty_page"]
    assert "include" in night.command("show", "job", f"{site.url}/map.xml").out


def test_a_sitemap_that_lists_sitemaps_among_its_pages_loses_no_page(night, site):
    one, two, three, inner = (f"{site.url}/{name}.xml" for name in ("one", "two", "three", "inner"))
    site.pages = {
        "/index.xml": sitemap(one, two, inner, index=True),
        "/one.xml": sitemap(one, two, f"{site.url}/late.xml", f"{site.url}/a"),
        "/two.xml": sitemap(f"{site.url}/b"),
        "/inner.xml": sitemap(f"{site.url}/late.xml", three, index=True),
        "/three.xml": sitemap(f"{site.url}/c"),
    }
    site.otherwise = lambda visit: page(visit.target)
    status, rows = crawl(night, f"{site.url}/index.xml")
    assert sorted(url.removeprefix(site.url) for url in rows) == ["/a", "/b", "/c", "/late.xml"]
    assert (status.direct_urls.total, status.direct_urls.covered) == (4, 4)


@pytest.mark.parametrize("delay", [0, 0.5], ids=["read already", "still on its way"])
def test_a_link_to_another_crawls_sitemap_is_no_missing_page(night, site, delay):
    listing = replace(sitemap(f"{site.url}/a"), delay=delay)
    site.pages = {"/": page("home", ["map.xml"], delay=0.5 - delay), "/map.xml": listing, "/a": page("a")}
    status = night.run(crawl=[f"{site.url}/", f"{site.url}/map.xml"])
    assert (status.direct_urls.total, status.direct_urls.covered) == (2, 2)


@pytest.mark.parametrize("keys", [{}, {"reuse": "1d"}])
def test_a_sitemap_that_another_job_stored_as_a_page_still_gives_its_pages(night, site, keys):
    listing = replace(sitemap(f"{site.url}/a"), headers={"ETag": '"1"'})
    site.pages = {"/": page("home", ["map.xml"]), "/a": page("a")}
    site.pages["/map.xml"] = lambda visit: Answer(status=304) if visit.headers["If-None-Match"] else listing
    night.run("other", crawl=[f"{site.url}/"], fetch={"check_content": False})
    night.run(crawl=[f"{site.url}/map.xml"], **keys)
    assert [row["url"] for row in night.rows()] == [f"{site.url}/a"]


def test_two_crawls_share_their_pages_and_each_keeps_its_own_bounds(night, site):
    site.pages = {"/": page("home", ["a/"], delay=0.3), "/a/": page("a", ["b"]), "/a/b": page("b")}
    night.run(crawl=[f"{site.url}/", f"{site.url}/a/"], urls=[f"{site.url}/a/"])
    assert sorted(site.targets) == sorted(site.pages)
    assert [row["query_id"] for row in night.rows()].count("crawl1") == 3
    assert night.sandbox.calls == []


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("keys", [{}, {"reuse": "1d"}])
def test_a_second_night_follows_the_links_of_pages_that_it_does_not_read_again(night, site, keys):
    def serve(visit):
        if visit.headers["If-None-Match"]:
            return Answer(status=304)
        return page(visit.target, ["/a", "/b"], headers={"ETag": '"1"'})

    site.pages, site.otherwise = {"/robots.txt": plain("")}, serve
    night.run(crawl=[f"{site.url}/"], **keys)
    night.run()
    assert [row["change"] for row in night.rows()] == [None if keys else "unchanged"] * 3
    assert [visit.headers["If-None-Match"] for visit in site.visits[4:]] == ([] if keys else ['"1"'] * 3)


@pytest.mark.on("sqlite", "postgres")
def test_a_rows_question_waits_for_the_crawls_and_sees_that_rows_site(night, new_site, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    rows = []
    for days in (30, 90):
        site = new_site()
        site.pages = {"/": page("home", ["/p"]), "/p": page(f"Backups are kept for {days} days.", delay=0.2)}
        rows.append({"site": f"{site.url}/"})
    night.run(rows=rows, crawl=["{site}"], queries=["{site} backups kept"], search={"provider": "library"})
    first, second = night.rows("queries")
    assert ("30 days" in first["excerpt"], "90 days" in second["excerpt"], night.sandbox.calls) == (True, True, [])


def pages_by_row(night, site, starts, **keys):
    rows = [{"start": site.url + start} for start in starts]
    status = night.run(rows=rows, **{"crawl": [{"url": "{start}", "include": ["/*"]}]} | keys)
    found, numbers = night.rows(), range(1, len(rows) + 1)
    assert status.direct_urls.total == status.direct_urls.covered == len(found)
    return [sorted(row["url"].removeprefix(site.url) for row in found if row["row"] == own) for own in numbers]


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("link", ["/b/", "/b", "/b/index.html", "/go/b"])
def test_a_rows_crawl_neither_takes_another_rows_start_nor_follows_its_links(night, site, link):
    site.pages = {"/a/": page("a", [link, "/terms"]), "/b/": page("b", ["/a/", "/b/price", "/terms"])}
    site.pages |= {"/b/price": page("price"), "/terms": page("terms")}
    site.otherwise = moved("/b/")
    assert pages_by_row(night, site, ["/a/", "/b/"]) == [["/a/", "/terms"], ["/b/", "/b/price", "/terms"]]


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("slow", ["/a/", "/b/", "/id/2"], ids=["before the link", "before the page", "after it"])
def test_where_another_rows_start_lands_counts_whenever_it_becomes_known(night, site, slow):
    site.pages = {"/a/": page("a", ["/b/", "/a/more"]), "/id/2": moved("/b/"), "/b/": page("b", ["/b/price", "/terms"])}
    site.pages |= {"/a/more": page("more", ["/terms"], delay=0.2), "/b/price": page("price"), "/terms": page("terms")}
    site.pages[slow].delay = 0.8
    assert pages_by_row(night, site, ["/a/", "/id/2"]) == [
        ["/a/", "/a/more", "/terms"],
        ["/b/price", "/id/2", "/terms"],
    ]


def test_a_rows_crawl_leaves_out_another_rows_url_and_where_that_lands(night, site):
    home, site.pages = page("home", ["/a", "/b", "/new/b", "/terms"]), {"/b": moved("/new/b")}
    keys = {"crawl": [f"{site.url}/?{{start}}"], "urls": ["{start}"], "fetch": {"provider": "direct"}}
    site.otherwise = lambda visit: home if "?" in visit.target else page(visit.target)
    first, second = pages_by_row(night, site, ["/a", "/b"], **keys)
    assert [url for url in first if "?" not in url] == ["/a", "/a", "/terms"]
    assert [url for url in second if "?" not in url] == ["/b", "/b", "/new/b", "/terms"]


def test_rows_that_share_a_start_both_crawl_it_and_a_page_left_out_takes_no_room(night, site):
    site.pages = {"/a/": page("a", ["/b/", "/terms"]), "/a": moved("/a/"), "/b/": page("b"), "/terms": page("terms")}
    crawls = [{"url": "{start}", "include": ["/*"], "max_pages": 2}]
    found = pages_by_row(night, site, ["/a/", "/a", "/b/"], crawl=crawls)
    assert (found, night.status().crawls.cut_short) == ([["/a/", "/terms"], ["/a", "/terms"], ["/b/"]], 0)


def read(night, site):
    return sorted(row["url"].removeprefix(site.url) for row in night.rows() if row["query"] is None and row["content"])


@pytest.mark.on("sqlite", "postgres")
@pytest.mark.parametrize("queries", [[], ["the 2 kinds"]])
def test_a_crawl_that_is_cut_reads_the_same_pages_whichever_replies_come_first(night, site, queries):
    nights = []
    for slow in ("0/", "1/", "2/"):
        site.otherwise = lambda visit, slow=slow: replace(endless(visit), delay=0.15 * visit.target.endswith(slow))
        night.run(crawl=[{"url": f"{site.url}/", "max_pages": 14}], queries=queries, search={"provider": "library"})
        nights.append(read(night, site))
    assert nights[0] == nights[1] == nights[2] and len(nights[0]) == 14


def test_a_crawl_that_is_cut_keeps_room_for_what_fits_its_rows_queries(night, site):
    menu = "".join(f'<a href="/news/{n}">News {n}</a>' for n in range(200))
    site.pages = {"/": page(f'{menu}<a href="/l">Legal</a><a href="/w">Widgets</a>')}
    site.pages["/l"] = page('<a href="/l/2">Privacy policy</a>')
    site.otherwise = lambda visit: page(visit.target)
    keys = {"rows": [{"site": site.url, "product": "widget"}], "search": {"provider": "library"}}
    night.run(
        crawl=[{"url": "{site}", "max_pages": 8}], queries=["retention of personal data", "{product} size"], **keys
    )
    assert {"/l/2", "/w"} < set(site.targets) and len(site.targets) == 8


def test_a_sitemap_that_is_cut_gives_first_the_pages_that_fit(night, site):
    site.pages = {"/map.xml": sitemap(*(f"{site.url}/post/{n}" for n in range(3000)), f"{site.url}/docs/rate-limits")}
    site.otherwise = lambda visit: page(visit.target)
    bounds = {"url": f"{site.url}/map.xml", "max_pages": 3}
    status = night.run(crawl=[bounds], queries=["rate limit"], search={"provider": "library"})
    assert (read(night, site), status.crawls.cut_short) == (["/docs/rate-limits", "/post/0", "/post/1"], 1)


@pytest.mark.parametrize("queries", [[], ["page 3"]])
def test_a_site_that_fits_is_read_whole_in_steps_of_any_size(night, site, monkeypatch, queries):
    monkeypatch.setattr(crawl_links, "_MOST_PAGES", 4)
    monkeypatch.setattr(crawl_links, "_MOST_LINKS", 5)
    site.otherwise = lambda visit: endless(visit) if visit.target.count("/") < 4 else page(visit.target, ["/"])
    bounds = {"url": f"{site.url}/", "max_pages": 40, "depth": 3}
    status = night.run(crawl=[bounds], queries=queries, search={"provider": "library"})
    assert (len(site.targets), len(read(night, site)), status.crawls.cut_short, status.left_out.by_depth) == (
        40,
        40,
        0,
        0,
    )


def test_www_is_the_same_site_in_links_and_in_a_sitemap(night, web):
    bare, www = "http://aster.example", "http://www.aster.example"
    web.pages = {f"{bare}/": page("home", [f"{www}/", f"{www}/a", "/a"]), f"{www}/a": page("a")}
    web.pages |= {f"{www}/map.xml": sitemap(f"{bare}/b"), f"{bare}/b": page("b")}
    night.run(crawl=[f"{bare}/", f"{www}/map.xml"])
    assert sorted(web.targets) == sorted(web.pages)


@pytest.mark.on("sqlite", "postgres")
def test_once_its_links_run_out_a_crawl_reads_what_the_sitemaps_of_robots_txt_list_in_its_folder(night, site):
    site.pages = {"/robots.txt": plain("Sitemap: /gone.xml\nSitemap: /map.xml"), "/docs/": page("home", ["a"])}
    site.pages |= {"/map.xml": sitemap(*(site.url + path for path in ("/docs/a", "/docs/b", "/shop")))}
    site.pages |= {"/docs/a": page("a"), "/docs/b": page("b")}
    status, rows = crawl(night, f"{site.url}/docs/")
    assert (read(night, site), len(rows), status.urls.unavailable) == (["/docs/", "/docs/a", "/docs/b"], 3, 0)


def test_a_sitemap_may_be_larger_than_a_page(night, site):
    listing = sitemap(f"{site.url}/a")
    padded = listing.body.replace("</url>", f"</url>{f'<!--{chr(32) * 1_000_000}-->' * 29}")
    site.pages = {"/map.xml": replace(listing, body=padded), "/a": page("a"), "/big.txt": plain("word " * 5_800_000)}
    night.run(crawl=[f"{site.url}/map.xml", f"{site.url}/big.txt"])
    assert {row["url"].removeprefix(site.url): row["reason"] for row in night.rows()} == {
        "/a": None,
        "/big.txt": "unreadable",
    }


def test_the_next_page_of_a_list_costs_no_depth_and_a_run_says_what_depth_and_the_folder_left_out(night, site):
    def listing(n):
        return page(f'<a href="/news/post{n}">Post</a>' + f'<a href="/news/?p={n + 1}">下一页</a>' * (n < 11))

    site.pages = {f"/news/?p={n}": listing(n) for n in range(12)}
    site.otherwise = lambda visit: page(visit.target, ["/news/deeper", "/shop"])
    job = night.job(crawl=[{"url": f"{site.url}/news/?p=0", "depth": 1}])
    said = " ".join(night.command("run", job).out.split())
    assert len(read(night, site)) == 24
    assert "past its depth" in said and "outside its start's folder" in said


@pytest.mark.parametrize(("links", "pages"), [(["/a", "/b", "/en/c"], 4), (["/a", "/en/b", "/en/c"], 3)])
def test_a_languages_folder_bounds_a_crawl_only_if_the_site_keeps_to_it(night, site, links, pages):
    site.pages, site.otherwise = {"/en/": page("home", links)}, lambda visit: page(visit.target)
    assert crawl(night, f"{site.url}/en/")[0].direct_urls.covered == pages


def test_copies_of_a_page_take_one_rank(night, site):
    def home(order=""):
        text = f'<link rel=canonical href="/">Backup retention: see the backup retention terms. {order}'
        return page(text, ["/index.html", "/?sort=name", "/?sort=date", "/terms"])

    site.pages = {"/": home(), "/index.html": home(), "/?sort=name": home("By name."), "/?sort=date": home("By date.")}
    site.pages["/terms"] = page("Backup retention lasts 45 days.", title="Terms")
    night.run(crawl=[f"{site.url}/"], queries=["backup retention"], search={"provider": "library"})
    ranked = [row["url"].removeprefix(site.url) for row in night.rows() if row["query"]]
    assert "/terms" in ranked[:2] and "/index.html" not in ranked


def test_a_cookie_of_a_redirect_is_sent_to_its_own_site_for_that_page_alone(night, site, new_site):
    other = new_site()
    other.pages = {"/via": moved(f"{site.url}/a")}
    sets = Answer(status=302, headers={"Location": f"{other.url}/via", "Set-Cookie": "region=eu; Path=/"})
    site.pages = {"/a": lambda visit: page("a", ["/b"]) if visit.headers["Cookie"] else sets, "/b": page("b")}
    crawl(night, f"{site.url}/a")
    assert read(night, site) == ["/a", "/b"]
    assert [visit.headers["Cookie"] for visit in site.visits[1:]] == [None, "region=eu", None]
    assert {visit.headers["Cookie"] for visit in other.visits} == {None}


@pytest.mark.parametrize(
    "answer",
    [
        Answer('<head><noscript><meta http-equiv="Refresh" content="0; url=/a"></noscript></head>'),
        Answer('<body><noscript><meta http-equiv="refresh" content="0; url=/a"></noscript>'),
        Answer("Moved", headers={"Refresh": "0; url=/a"}),
        Answer(type=None, headers={"Refresh": "1;URL='/a'"}),
    ],
)
def test_a_refresh_is_followed_unless_it_only_reloads_the_page(night, site, answer):
    site.pages = {"/": answer, "/a": page("a", headers={"Refresh": "5; url=/a"})}
    _, rows = crawl(night, f"{site.url}/")
    assert [(row["final_url"], row["reason"]) for row in rows.values()] == [(f"{site.url}/a", None)]


@pytest.mark.parametrize(
    ("encoding", "query"), [("gbk", "%D6%D0"), ("utf-16", "%E4%B8%AD"), ("latin1", "%26%2320013%3B")]
)
def test_a_links_query_is_sent_in_its_pages_encoding_and_its_path_in_utf_8(night, site, encoding, query):
    body = page(links=["/&#20013;?a=1&amp;q=&#20013;"]).body.encode(encoding)
    site.pages = {"/": Answer(body, type=f"text/html; charset={encoding}")}
    crawl(night, f"{site.url}/")
    assert site.targets == ["/", f"/%E4%B8%AD?a=1&q={query}"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_list_whose_pages_come_nearer_one_by_one_is_weighed_in_time_that_follows_its_length(
    night, site, monkeypatch, order
):
    listed, weighed, real = [f"/list?p={n}" for n in range(40)], [], crawl_links.PageLinks
    monkeypatch.setattr(crawl_links, "PageLinks", lambda text: weighed.append(text) or real(text))
    site.pages = {"/": page("home", ["/index", listed[0]]), "/index": page("index", listed[::order])}
    for number, url in enumerate(listed):
        onward = f'<a rel=next href="{listed[min(number + 1, 39)]}">Next</a> <a href="/post{number}">Post</a>'
        site.pages[url] = page(onward)
    site.otherwise = lambda visit: page(visit.target, ["/too-deep"])
    status, rows = crawl(night, f"{site.url}/", depth=2, max_pages=200)
    assert status.direct_urls.covered == 82 and f"{site.url}/post39" in rows
    assert len(weighed) < 4 * 82
