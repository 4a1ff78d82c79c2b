"""A cell is answered from its own row's pages, as soon as those are in, and says why when it is empty."""

import pytest

from nightcrawl.output.show import tell
from nightcrawl.sandbox import failure, found, prose, tool_calls
from nightcrawl.sandbox import page as fetched
from nightcrawl.settings import Where
from stage import QUICK, WALL
from website import page, plain

sqlite = pytest.mark.on("sqlite")
VENDORS = ("Aster", "Borealis", "Cinder")
DAYS = {"id": "days", "query": "{vendor} backups kept"}
ASKED = DAYS | {"question": "For how many days does {vendor} keep backups?", "type": "number"}
LIBRARY = {"search": {"provider": "library"}, "retry": QUICK}


def fact(days):
    return f"Backups are kept for {days} days."


def vendor(site, days, folder=""):
    site.pages[f"{folder}/"] = page(links=[f"{folder}/data", f"{folder}/team"])
    site.pages[f"{folder}/data"] = page(fact(days), title="Your data")
    site.pages[f"{folder}/team"] = page("We are nine people.", title="The team")
    return f"{site.url}{folder}/"


def crawling(*starts, **keys):
    rows = [{"vendor": name, "site": start} for name, start in zip(VENDORS, starts, strict=False)]
    return {"rows": rows, "crawl": ["{site}"], "queries": [DAYS], **LIBRARY} | keys


def quoted_days(night):
    return [[days for days in (7, 30, 90) if fact(days) in (row["days_quote"] or "")] for row in night.rows("sheet")]


def statuses(night):
    return [row["days_status"] for row in night.rows("sheet")]


def submit(days, url):
    claims = [{"claim": "It says so", "url": url, "quote": fact(days)}]
    return tool_calls(("submit_answer", {"answer": f"{days} days", "value": days, "claims": claims}))


def read_rightly(urls):
    """A model that cites whichever of these facts it is shown."""

    def chat(call):
        shown = str(call.body["messages"])
        seen = (submit(days, url) for days, url in urls.items() if fact(days) in shown)
        return next(seen, tool_calls(("submit_answer", {"answer": "", "claims": []})))

    return chat


@pytest.mark.parametrize("few_pages", [0, 1000])
@pytest.mark.parametrize("query", ["{vendor} backups kept", "backups kept"])
def test_each_row_is_answered_from_its_own_site(night, new_site, monkeypatch, query, few_pages):
    monkeypatch.setattr("nightcrawl.cells.row_pages.FEW_PAGES", few_pages)
    night.run(**crawling(vendor(new_site(), 30), vendor(new_site(), 90), queries=[DAYS | {"query": query}]))
    assert quoted_days(night) == [[30], [90]]


def test_rows_on_one_host_keep_their_own_pages_though_every_page_links_to_all(night, site):
    links = ["/v/aster", "/v/borealis", "/v/borealis-data", "/v/aster-data"]
    site.pages = dict.fromkeys(links[:2], page(links=links))
    site.pages["/v/aster-data"] = page(fact(30), links=links)
    site.pages["/v/borealis-data"] = page(f"{fact(90)} Backups kept longer are deleted.", links=links)
    night.run(**crawling(*(site.url + link for link in links[:2])))
    assert quoted_days(night) == [[30], [90]]


@sqlite
def test_pages_of_no_row_count_only_where_they_name_the_row(night, site):
    site.pages["/1"] = page(fact(90), title="Terms of Borealis")
    site.pages["/2"] = page(f"<h2>Cinder</h2><p>{fact(7)}<h2>Dunlin</h2><p>{fact(30)}<h2>Aster</h2><p>It sells maps.")
    site.pages["/3"] = page(fact(30))
    urls = [f"{site.url}/{number}" for number in "123"]
    night.run(
        rows=[{"vendor": name} for name in VENDORS], urls=urls, fetch={"provider": "direct"}, queries=[DAYS], **LIBRARY
    )
    assert quoted_days(night) == [[], [90], [7]]


@sqlite
def test_a_sheet_of_questions_is_put_to_all_the_pages(night, site):
    rows = [{"q": "For how long are backups kept?"}, {"q": "How many people are in the team?"}]
    night.run(rows=rows, crawl=[vendor(site, 30)], queries=[{"id": "days", "query": "{q}"}], **LIBRARY)
    assert [row["days_url"] for row in night.rows("sheet")] == [f"{site.url}/data", f"{site.url}/team"]


@sqlite
def test_a_search_result_that_is_another_rows_start_or_is_titled_for_another_row_is_passed_over(night, sandbox):
    pages = {
        "https://b.example/": fetched(f"{prose('b')}\n\n{fact(90)}"),
        "https://news.example/1": fetched(f"{prose('c')}\n\n{fact(7)}", "How Cinder stores data"),
        "https://news.example/2": fetched(f"{prose('a')}\n\n{fact(30)}"),
    }
    sandbox.search, sandbox.fetch = lambda call: found(*pages), lambda call: pages.get(call.target, fetched(prose("x")))
    rows = [{"vendor": name, "site": f"https://{name[0]}.example/"} for name in VENDORS]
    night.run(rows=rows, urls=["{site}"], queries=[DAYS])
    assert quoted_days(night) == [[30], [90], [7]]


@pytest.mark.parametrize("tool", ["search_library", "fetch_page", "submit_answer"])
def test_the_model_can_neither_see_nor_cite_another_rows_page(night, sandbox, new_site, tool):
    own, other = vendor(new_site(), 30), vendor(new_site(), 90)

    def chat(call):
        if len(call.body["messages"]) > 2 or tool == "submit_answer":
            return submit(90, f"{other}data")
        return tool_calls((tool, {"query": "backups kept 90 days", "url": f"{other}data"}))

    sandbox.chat = chat
    night.run(**crawling(own, other, queries=[ASKED], answer={"max_steps": 2}))
    assert [row["days"] for row in night.rows("sheet")] == [None, 90]
    assert "not this row's" in night.rows("claims")[0]["rejection"]
    to_aster = [call.body["messages"] for call in night.sent("chat") if "Aster" in call.body["messages"][1]["content"]]
    assert not any(
        fact(90) in message["content"] for said in to_aster for message in said if message["role"] != "assistant"
    )


@sqlite
def test_the_model_cannot_cite_another_rows_line_of_a_shared_page(night, sandbox, site):
    site.pages["/"] = page(f"<h2>Aster</h2><p>{fact(30)}<h2>Borealis</h2><p>{fact(90)}")
    sandbox.chat = lambda call: submit(90, f"{site.url}/")
    rows = [{"vendor": name} for name in VENDORS[:2]]
    night.run(rows=rows, crawl=[site.url], queries=[ASKED], answer={"max_steps": 1}, **LIBRARY)
    assert [row["days"] for row in night.rows("sheet")] == [None, 90]


def test_a_stopped_run_fills_what_it_can_and_a_resumed_one_does_better(night, sandbox, new_site):
    slow = new_site()
    keys = crawling(vendor(new_site(), 30), vendor(slow, 90), deadline="2s")
    slow.pages["/"] = page("Backups are kept, as the page on your data tells.", links=["/data"])
    slow.pages["/data"], good = plain("Later", 429, headers={"Retry-After": "4"}), slow.pages["/data"]
    assert night.run(**keys).reason == "deadline"
    assert (statuses(night), quoted_days(night)) == (["passage", "passage"], [[30], []])
    slow.pages["/data"] = good
    assert night.resume(deadline="1m").queries.covered == 2
    assert [row["url"] for row in night.rows() if row["row"] == 2 and row["query"]].count(f"{slow.url}/data") == 1
    assert fact(90) in "".join(row["excerpt"] or "" for row in night.rows() if row["row"] == 2)


@sqlite
def test_a_row_is_answered_while_another_rows_site_is_slow(night, sandbox, new_site):
    slow, start = new_site(), vendor(new_site(), 30)
    slow.pages["/"] = plain("Later", 429, headers={"Retry-After": "120"})
    sandbox.chat = read_rightly({30: f"{start}data"})
    night.run(**crawling(start, slow.url, queries=[ASKED], answer={}, deadline="4s"))
    assert statuses(night) == ["cited", "pending"]


@sqlite
@pytest.mark.parametrize("answer", [{}, {"answer": {}}])
@pytest.mark.parametrize(
    ("path", "reply", "reason"),
    [
        ("/", plain("No", 403), "refused"),
        ("/", plain("Down", 503), "retries_exhausted"),
        ("/", plain(WALL), "login_wall"),
        ("/robots.txt", plain("User-agent: *\nDisallow: /"), "disallowed"),
    ],
)
def test_a_row_with_no_readable_page_takes_that_pages_reason_and_costs_nothing(
    night, site, path, reply, reason, answer
):
    site.pages[path] = reply
    night.run(**crawling(site.url, "not an address", queries=[ASKED], **answer))
    assert statuses(night) == [row["gap"] for row in night.rows("queries")] == [reason, "invalid"]
    assert night.sent("chat") == []


@sqlite
def test_a_search_that_finds_nothing_gives_way_to_the_reason_of_the_rows_own_site(night, sandbox):
    sandbox.search, sandbox.fetch = lambda call: found(), lambda call: failure(403)
    night.run(rows=[{"vendor": "Aster"}], urls=["https://{vendor}.example/"], queries=[DAYS])
    assert statuses(night) == ["refused"]


@sqlite
def test_a_search_that_finds_nothing_does_not_take_the_reason_of_a_page_of_no_row(night, sandbox):
    sandbox.search, sandbox.fetch = lambda call: found(), lambda call: failure(403)
    night.run(rows=[{"vendor": "Aster"}], urls=["https://news.example/"], queries=[DAYS])
    assert statuses(night) == ["no_results"]


@sqlite
def test_an_empty_cell_lists_the_page_that_failed_and_the_report_points_to_it(night, site):
    start = vendor(site, 30)
    site.pages["/data"] = plain("No", 403)
    night.run(**crawling(start, outputs=["report.md"]))
    with night.reading() as (tx, run, _):
        assert f"{start}data" in tell(tx, run, "Aster backups kept", Where())
    report = (night.folder / "report.md").read_text()
    assert "may hold the answer" in report and "other words" not in report


@pytest.mark.parametrize("answer", [{}, {"answer": {}}])
@pytest.mark.parametrize("path", ["/", "/data"])
def test_a_page_that_is_read_on_a_retry_fills_its_cell(night, sandbox, new_site, path, answer):
    site, other = new_site(), vendor(new_site(), 90)
    start = vendor(site, 30)
    sandbox.chat = read_rightly({30: f"{start}data", 90: f"{other}data"})
    site.pages[path], good = plain("Down", 503), site.pages[path]
    night.run(**crawling(start, other, queries=[ASKED], **answer))
    paid = len(night.sent("chat"))
    night.resume(retry_failed=True)
    assert (quoted_days(night), len(night.sent("chat"))) == ([[], [90]], paid)
    site.pages[path] = good
    assert night.resume(retry_failed=True).queries.covered == 2
    assert (quoted_days(night), len(night.sent("chat"))) == ([[30], [90]], paid + 2 * len(answer))


@sqlite
def test_a_search_result_that_is_read_on_a_retry_fills_its_cell(night, sandbox):
    url = "https://a.example/"
    sandbox.search, sandbox.fetch, sandbox.chat = (
        lambda call: found(url),
        lambda call: failure(504),
        read_rightly({30: url}),
    )
    night.run(rows=[{"vendor": "Aster"}], queries=[ASKED], answer={}, retry=QUICK)
    assert statuses(night) == ["retries_exhausted"]
    sandbox.fetch = lambda call: fetched(f"{prose('a')}\n\n{fact(30)}")
    night.resume(retry_failed=True)
    assert statuses(night) == ["cited"]


@sqlite
def test_a_trial_crawls_its_own_rows_alone(night, new_site):
    untried = new_site()
    night.run(**crawling(vendor(new_site(), 30), vendor(untried, 90)), options={"first": 1})
    assert (quoted_days(night), untried.visits) == ([[30]], [])


def test_moved_rows_and_a_new_column_cost_nothing_and_are_no_news(night, sandbox, new_site):
    starts = {days: vendor(new_site(), days) for days in (30, 90)}
    sandbox.chat = read_rightly({days: f"{start}data" for days, start in starts.items()})
    keys = crawling(*starts.values(), queries=[ASKED], answer={"only_changed": True, "verify": False})
    night.run(**keys)
    night.run(**keys | {"rows": [{"note": "call"} | row for row in reversed(keys["rows"])]})
    assert ([row["days"] for row in night.rows("sheet")], len(night.sent("chat"))) == ([90, 30], 2)
    assert night.command("diff", "job", "--json").json["values"] == []


@sqlite
def test_a_column_of_names_that_the_job_does_not_use_is_added_and_edited_at_no_cost(night, sandbox, new_site):
    starts = {days: vendor(new_site(), days) for days in (30, 90)}
    sandbox.chat = read_rightly({30: f"{starts[30]}data"})
    asked = ASKED | {"query": "backups kept", "question": "For how many days are backups kept?"}
    keys, paid = crawling(queries=[asked], answer={"only_changed": True}), set()
    for names in ([{}, {}], [{"vendor": "Astr"}, {"vendor": "Boreal"}], [{"vendor": "Aster"}, {"vendor": "Borealis"}]):
        night.run(**keys | {"rows": [{"site": at} | name for at, name in zip(starts.values(), names, strict=True)]})
        paid.add(len(night.sent("chat")))
        assert statuses(night) == ["cited", "not_stated"]
    assert len(paid) == 1


def test_a_page_under_another_rows_start_is_not_the_rows(night, site):
    for own, other in ((1, 2), (2, 1)):
        site.pages[f"/v/{own}"] = page(f"Seller number {own}.", links=[f"/v/{own}/a", f"/v/{other}/a"])
    site.pages |= {"/v/1/a": page("We are nine people.", title="Policy"), "/v/2/a": page(fact(90), title="Policy")}
    rows = [{"vendor": "Aster", "n": "1"}, {"vendor": "Borealis", "n": "2"}]
    night.run(rows=rows, crawl=[f"{site.url}/v/{{n}}"], queries=[DAYS], **LIBRARY)
    assert quoted_days(night) == [[], [90]]


@sqlite
def test_a_rows_own_search_result_stays_its_own_though_the_job_lists_it_too(night, sandbox):
    url = "https://docs.example/data"
    sandbox.search, sandbox.fetch = lambda call: found(url), lambda call: fetched(f"{prose('a', 3)}\n\n{fact(30)}")
    night.run(rows=[{"vendor": "Aster"}], urls=[url], queries=[DAYS])
    assert quoted_days(night) == [[30]]


def shared_list(night, site, sandbox, last_days, vendors=VENDORS):
    sections = (f"## {name}\n\n{fact(days)}" for name, days in (("Aster", 7), ("Borealis", last_days)))
    site.pages["/"] = plain("\n\n".join([prose("a", 2), *sections]))
    sandbox.chat = read_rightly(dict.fromkeys((7, 30, 90), f"{site.url}/"))
    rows = [{"vendor": name, "n": str(n)} for n, name in enumerate(vendors)]
    answer = {"only_changed": True, "verify": False}
    night.run(rows=rows, urls=[f"{site.url}/"], queries=[ASKED], answer=answer, fetch={"provider": "direct"}, **LIBRARY)
    return len(night.sent("chat"))


def test_the_model_is_paid_only_for_a_row_whose_part_of_a_page_is_there_and_has_changed(night, site, sandbox):
    assert [shared_list(night, site, sandbox, days) for days in (30, 90)] == [2, 3]
    assert statuses(night) == ["cited", "cited", "no_results"]


@sqlite
def test_a_second_row_for_a_vendor_pays_for_no_other_row_again(night, site, sandbox):
    assert [shared_list(night, site, sandbox, 30, names) for names in (VENDORS, (*VENDORS, "Cinder"))] == [2, 2]
