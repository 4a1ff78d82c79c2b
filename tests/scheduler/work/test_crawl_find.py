"""Crawls with `find`, and queries with `from`."""

from dataclasses import replace

import pytest
from sqlalchemy import select, update

import nightcrawl
from nightcrawl.sandbox import tool_calls
from nightcrawl_db import schema
from stage import QUICK, until
from website import PROSE, Answer, moved, page, plain, sitemap

pytestmark = pytest.mark.on("sqlite")
both = pytest.mark.on("sqlite", "postgres")
A, B, PARENT = "http://aster.example", "http://borealis.example", "http://parent.example"
DAYS = {"id": "days", "query": "backups kept", "from": "privacy"}


def linking(text="", **links):
    footer = " ".join(f'<a href="{url}">{words.replace("_", " ")}</a>' for words, url in links.items())
    return page(f"{text}<footer>{footer}</footer>", [f"/blog/{n}" for n in range(30)])


def policy(days=30, **options):
    return page(f"Backups are kept for {days} days.", title="Our rules", **options)


def keys(*starts, find=("privacy",), queries=(DAYS,), **bounds):
    rows = [{"vendor": name, "site": start} for name, start in zip(("Aster", "Borealis"), starts, strict=False)]
    crawl = {"url": "{site}", "find": list(find)} | bounds
    return {"rows": rows, "crawl": [crawl], "queries": list(queries), "retry": QUICK | {"attempts": 2}}


def cells(night):
    return [(row["days_status"], row["days_url"]) for row in night.rows("sheet")]


def found(night):
    return {row["url"]: row["found_as"] for row in night.rows() if row["query"] is None}


WAYS = {
    "the start's footer": ({f"{A}/en/tour": linking(Privacy="/p")}, f"{A}/p", 2),
    "the root's footer": ({f"{A}/": linking(Privacy="/p")}, f"{A}/p", 3),
    "the root, as the start is gone": ({f"{A}/en/tour": plain("", 404), f"{A}/": linking(Privacy="/p")}, f"{A}/p", 3),
    "a sub-domain": ({f"{A}/en/tour": linking(隐私政策="http://law.aster.example/p")}, "http://law.aster.example/p", 2),
    "a page named Legal": ({f"{A}/en/tour": linking(Legal="/l"), f"{A}/l": linking("L", Privacy="/p")}, f"{A}/p", 4),
    "a list of documents": (
        {f"{A}/en/tour": linking(Privacy="/l"), f"{A}/l": linking("L", Privacy_Policy="/p", Job_privacy_notice="/j")},
        f"{A}/p",
        3,
    ),
    "the usual sitemap": (
        {f"{A}/sitemap.xml": sitemap(f"{A}/blog/privacy", f"{A}/legal/privacy")},
        f"{A}/legal/privacy",
        4,
    ),
    "an index in robots.txt": (
        {
            f"{A}/robots.txt": plain(f"Sitemap: {A}/all.xml"),
            f"{A}/all.xml": sitemap(*(f"{A}/posts-{n}.xml" for n in range(50)), f"{A}/pages.xml", index=True),
            f"{A}/pages.xml": sitemap(f"{A}/privacy"),
        },
        f"{A}/privacy",
        5,
    ),
    "a parent company": ({f"{A}/en/tour": linking(Privacy=f"{PARENT}/p")}, f"{PARENT}/p", 4),
    "the site's own, before its parent's": (
        {f"{A}/en/tour": linking(Privacy=f"{PARENT}/p"), f"{A}/sitemap.xml": sitemap(f"{A}/privacy")},
        f"{A}/privacy",
        4,
    ),
    "a second link, as the first is dead": (
        {f"{A}/en/tour": linking(Privacy_Policy="/old", Privacy="/p"), f"{A}/old": plain("", 404)},
        f"{A}/p",
        3,
    ),
    "a second link, as the first leads home": (
        {f"{A}/en/tour": linking(Privacy_Policy="/old", Privacy="/p"), f"{A}/old": moved("/")},
        f"{A}/p",
        4,
    ),
    "a company's new name": ({f"{A}/en/tour": moved(f"{B}/"), f"{B}/": linking(Privacy="/p")}, f"{B}/p", 3),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_page_is_found_in_a_few_requests(night, web, way):
    pages, url, requests = WAYS[way]
    web.pages = {f"{A}/en/tour": linking(), f"{A}/": page("Home"), url: policy()} | pages
    status = night.run(**keys(f"{A}/en/tour"))
    assert cells(night) == [("passage", url)]
    assert [url] == [each for each, entry in found(night).items() if entry == "privacy"]
    assert (len(web.targets), status.left_out.not_found, night.sandbox.calls) == (requests, (), [])


@both
def test_each_query_has_only_its_pages_and_one_page_may_be_two_entries(night, web):
    web.pages = {f"{A}/": linking("Backups are kept for 1 days.", Terms="/t", Privacy="/t", Pricing="/c", Refunds="/r")}
    web.pages |= {f"{A}/t": policy(30), f"{A}/c": policy(7), f"{A}/r": page("Nothing on that.")}
    queries = [
        DAYS | {"id": entry[:5].lower(), "from": entry} for entry in ("Terms of Use", "pricing", "refund policy")
    ]
    night.run(**keys(f"{A}/", find=["terms", "privacy", "pricing", "refund policy"], queries=queries))
    (row,) = night.rows("sheet")
    assert (row["terms_url"], row["prici_url"], row["refun_status"]) == (f"{A}/t", f"{A}/c", "no_passage")
    assert found(night) == {f"{A}/": None, f"{A}/t": "terms, privacy", f"{A}/c": "pricing", f"{A}/r": "refund policy"}


def test_a_start_that_is_the_page_is_taken_for_it(night, web):
    web.pages = {f"{A}/legal/privacy": policy()}
    night.run(**keys(f"{A}/legal/privacy"))
    assert (cells(night), len(web.targets)) == ([("passage", f"{A}/legal/privacy")], 1)


def test_a_site_that_refuses_is_not_said_to_lack_the_page(night, web):
    web.pages = {f"{A}/": plain("No.", 403)}
    assert (night.run(**keys(f"{A}/")).left_out.not_found, cells(night)) == ((), [("refused", None)])


@both
def test_a_page_that_is_not_found_is_no_link_and_is_named_with_its_rows(night, web):
    notice = '<p>Protected by reCAPTCHA: <a href="http://policies.google.example/privacy">Privacy</a></p>'
    web.pages = {f"{A}/": linking(f"Backups are kept for 1 days.{notice}"), f"{B}/": linking(Privacy="/p")}
    web.pages[f"{B}/p"] = policy()
    said = night.command("run", night.job(**keys(f"{A}/", f"{B}/"), answer=None))
    assert cells(night) == [("no_link", None), ("passage", f"{B}/p")]
    night.command("report", "job", "-o", "job.md")
    for text in (said.out, night.command("status", "job").out, (night.folder / "job.md").read_text()):
        assert "“privacy” was not found for Aster." in text
    status = night.command("status", "job", "--json").json
    assert status["left_out"]["not_found"] == [{"page": "privacy", "crawls": 1, "rows": ["Aster"]}]
    assert (status["queries"], status["urls"]["unavailable"]) == ({"total": 2, "covered": 1}, 0)
    assert not any("google" in target for target in web.targets)


@pytest.mark.parametrize(
    ("pages", "status"),
    [
        ({"/": plain("", 403)}, "refused"),
        ({"/": Answer("<div id=app></div>")}, "empty_page"),
        ({"/": linking(Privacy="/p"), "/p": plain("", 403), "/sitemap.xml": sitemap(f"{A}/privacy")}, "refused"),
        ({"/": linking(Privacy="/p"), "/robots.txt": plain("User-agent: *\nDisallow: /p")}, "disallowed"),
        ({"/": linking(Privacy="/p", Privacy_Policy=f"{PARENT}/p")}, "not_found"),
        ({"/": linking(Legal="/l"), "/l": plain("", 503)}, "retries_exhausted"),
        ({"/": linking(Legal="/l")}, "no_link"),
        ({"/": linking(Privacy="/p"), "/p": linking(Privacy="/p")}, "no_link"),
        ({"/": linking(Privacy="/p"), "/p": moved("http://policies.google.example/privacy")}, "no_link"),
        ({"/": moved("http://accounts.google.example/in")}, "no_link"),
    ],
)
def test_a_cell_without_its_page_says_why(night, web, pages, status):
    web.pages = {A + path: answer for path, answer in pages.items()} | {f"{A}/privacy": policy()}
    web.pages[f"{PARENT}/p"] = policy()
    web.pages["http://accounts.google.example/in"] = linking(Privacy="http://policies.google.example/privacy")
    web.pages["http://policies.google.example/privacy"] = policy()
    night.run(**keys(f"{A}/"))
    assert cells(night) == [(status, None)]


def test_a_page_on_the_way_that_is_read_on_a_retry_leads_on(night, web):
    web.pages = {f"{A}/": linking(Legal="/l"), f"{A}/l": plain("", 503), f"{A}/p": policy()}
    night.run(**keys(f"{A}/"))
    web.pages[f"{A}/l"] = linking("L", Privacy="/p")
    assert night.resume(retry_failed=True).left_out.not_found == ()
    assert cells(night) == [("passage", f"{A}/p")]


@both
def test_two_rows_share_a_parents_policy_though_it_names_one_and_its_links_are_not_followed(night, web):
    web.pages = {f"{site}/": linking(Privacy=f"{PARENT}/p") for site in (A, B)}
    web.pages[f"{PARENT}/p"] = page('Backups are kept for 30 days. <a href="/t">Terms</a>', title="Borealis and you")
    plain_query = {"id": "any", "query": "{vendor} backups kept", "provider": "library"}
    night.run(**keys(f"{A}/", f"{B}/", find=["privacy", "terms"], queries=[DAYS, plain_query]))
    assert [(row["days_url"], row["any_url"]) for row in night.rows("sheet")] == [(f"{PARENT}/p",) * 2] * 2
    assert [target for target in web.targets if target.startswith(PARENT)] == [f"{PARENT}/p"]


def test_a_row_may_find_the_policy_that_another_row_starts_at_but_not_its_home_page(night, web):
    web.pages = {f"{A}/": linking(Privacy=f"{PARENT}/privacy", About=f"{PARENT}/"), f"{PARENT}/privacy": policy()}
    web.pages[f"{PARENT}/"] = page()
    night.run(**keys(f"{A}/", f"{PARENT}/privacy"))
    assert cells(night) == [("passage", f"{PARENT}/privacy")] * 2
    status = night.run(**keys(f"{A}/", f"{PARENT}/", find=["about"], queries=()))
    assert status.left_out.not_found[0].rows == ("Aster", "Borealis")


def test_the_model_is_shown_only_the_pages_of_from_and_can_cite_no_other(night, web):
    web.pages = {
        f"{A}/": linking("Backups are kept for 99 days.", Privacy="/p"),
        f"{A}/p": policy(),
        f"{B}/": linking(),
    }
    claims = [{"claim": "It says so", "url": f"{A}/", "quote": "Backups are kept for 99 days."}]
    turns = iter([[("search_library", {"query": "backups kept"}), ("fetch_page", {"url": f"{A}/"})]])
    submit = [("submit_answer", {"answer": "Long", "value": 99, "claims": claims})]
    night.sandbox.chat = lambda call: tool_calls(*next(turns, submit))
    asked = DAYS | {"question": "For how many days are backups kept?", "type": "number"}
    night.run(**keys(f"{A}/", f"{B}/", queries=[asked]), answer={"max_steps": 3})
    told = [m["content"] for call in night.sent("chat") for m in call.body["messages"] if m["role"] != "assistant"]
    assert any("30 days" in text for text in told) and not any("for 99 days" in text for text in told[:4])
    assert [(row["days"], row["days_status"]) for row in night.rows("sheet")] == [
        (None, "unconfirmed"),
        (None, "no_link"),
    ]
    assert "Verdict   no_link: " in night.command("show", "job", asked["question"]).out


@pytest.mark.parametrize("max_pages", [3, 100])
def test_a_site_on_which_every_link_says_privacy_takes_few_requests(night, web, max_pages):
    links = "".join(f'<a href="/{n}">Privacy</a><a href="/l{n}">Legal</a>' for n in range(2000))
    web.pages = {f"{A}/": page(links)}
    status = night.run(**keys(f"{A}/", max_pages=max_pages))
    assert (len(web.targets), status.crawls.cut_short) == ((3, 1) if max_pages == 3 else (4, 0))


def test_exclude_and_depth_bound_what_is_looked_at(night, web):
    web.pages = {f"{A}/": linking(Legal="/l", Privacy="/old/p"), f"{A}/l": linking("L", Privacy="/p")}
    status = night.run(**keys(f"{A}/", exclude=["/old/*"], depth=1))
    assert (web.targets, status.left_out.by_depth) == ([f"{A}/", f"{A}/l", f"{A}/sitemap.xml"], 1)


@both
def test_a_killed_run_goes_on_to_the_same_pages(night, web):
    web.pages = {
        f"{A}/": linking(Legal="/l"),
        f"{A}/l": replace(linking("L", Privacy="/p"), delay=2),
        f"{A}/p": policy(),
    }
    running = night.start("run", night.job(**keys(f"{A}/")))
    until(lambda: f"{A}/l" in web.targets)
    running.kill()
    assert night.run().run == "job@1"
    assert (cells(night), web.targets.count(f"{A}/")) == ([("passage", f"{A}/p")], 1)


@both
@pytest.mark.parametrize("reuse", [{}, {"reuse": "1d"}])
def test_links_that_were_stored_without_their_words_are_read_again(night, web, reuse):
    home = replace(linking(Privacy="/p"), headers={"ETag": '"1"'})
    web.pages = {
        f"{A}/": lambda visit: Answer(status=304) if visit.headers["If-None-Match"] else home,
        f"{A}/p": policy(),
    }
    night.run("old", crawl=[{"url": f"{A}/", "depth": 0}])
    with night.store() as store, store.database.writing() as tx:
        links_id = tx.value(select(schema.tasks.c.links_id))
        tx.run(update(schema.texts).where(schema.texts.c.id == links_id).values(body=f"{A}/p", sha256=b"old"))
    night.run(**keys(f"{A}/"), **reuse)
    assert cells(night) == [("passage", f"{A}/p")]


def test_the_sitemap_of_robots_txt_is_known_after_the_file_has_expired(night, web):
    web.pages = {f"{A}/": linking(), f"{A}/robots.txt": plain(f"Sitemap: {A}/m"), f"{A}/m": sitemap(f"{A}/privacy")}
    web.pages[f"{A}/privacy"] = policy()
    night.run(**keys(f"{A}/"), reuse="7d")
    with night.store() as store, store.database.writing() as tx:
        tx.run(schema.robots.delete())
    night.run()
    assert (cells(night), list(found(night))) == ([("passage", f"{A}/privacy")], [f"{A}/", f"{A}/privacy"])


def news(night):
    diff = night.command("diff", "job", "--json").json
    return {name: count for name, count in diff["counts"].items() if count and name != "read"}, diff


@both
@pytest.mark.parametrize("old_link", [{}, {"Terms_of_Service": "/t1"}], ids=["gone", "dead"])
def test_a_watched_policy_that_moves_is_one_change_and_the_home_page_is_none(night, web, old_link):
    web.pages = {f"{A}/": linking("Spring sale.", Terms="/t1"), f"{A}/t1": policy(30)}
    web.pages |= {f"{B}/": linking(Terms="/t"), f"{B}/t": policy(7)}
    night.run(**keys(f"{A}/", f"{B}/", find=["terms"], queries=()))
    web.pages |= {f"{A}/": linking(PROSE.upper(), Terms="/t2", **old_link), f"{A}/t2": policy(90)}
    del web.pages[f"{A}/t1"]
    job = keys(f"{A}/", f"{B}/", find=["terms"], queries=())
    night.run(**job | {"rows": job["rows"][::-1]})
    counts, diff = news(night)
    assert (counts, [page["url"] for page in diff["changed"]]) == ({"substantive": 1}, [f"{A}/t2"])
    web.pages |= {f"{A}/": linking(Terms="/t1"), f"{A}/t1": policy(90)}
    night.run()
    assert news(night)[0] == {}


def test_the_sandboxs_sites_have_footers_to_find(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = keys(
        "aster.example/en/", find=["terms", "privacy", "pricing"], queries=[DAYS | {"query": "backups retained"}]
    )
    status = nightcrawl.run({"name": "job", "fetch": {"domain_qps": 100}} | job, sandbox=True)
    assert (status.left_out.not_found, status.direct_urls.covered, status.queries.covered) == ((), 4, 1)
