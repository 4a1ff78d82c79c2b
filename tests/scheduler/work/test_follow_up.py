"""Whole runs over HTTP: what is fetched, what it costs, and which gaps are left."""

from decimal import Decimal

import pytest

from nightcrawl.sandbox import Reply, failure, found, page, prose, result
from stage import QUICK, WALL, plain_fetch, plain_search, sites, topics


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_ordinary_content_is_read_stored_and_billed(night):
    status = night.run(queries=topics(2))
    assert (status.state, status.calls.billed, night.sandbox.bill) == ("finished", 8, 8)
    assert status.cost.billed == status.cost.at_most == Decimal("0.006")
    for row in night.rows():
        expected = (
            ("content_received", None, prose(row["url"], 3)) if row["rank"] <= 3 else ("discovered", "not_needed", None)
        )
        assert (row["state"], row["reason"], row["content"]) == expected


@pytest.mark.on("sqlite")
def test_a_search_without_results_is_a_free_gap(night):
    night.sandbox.search = lambda call: found()
    status = night.run(queries=["q"])
    assert (status.calls.total, status.calls.free, status.queries.covered) == (1, 1, 0)
    assert columns(night.rows(), "url", "reason") == [(None, "no_results")]


@pytest.mark.on("sqlite")
def test_a_refusal_a_404_and_unending_429s_are_told_apart_within_their_attempts(night):
    night.sandbox.fetch = lambda call: failure(int(call.target[-3:]))
    night.run(urls=[f"https://s{code}.example/{code}" for code in (403, 404, 413, 429)], retry={"attempts": 2} | QUICK)
    assert columns(night.rows(), "reason", "http_status", "attempts", "attempts_left", "billed_calls") == [
        ("refused", 403, 1, 1, 0),
        ("not_retrieved", 404, 1, 1, 0),
        ("invalid", 413, 1, 1, 0),
        ("retries_exhausted", 429, 2, 0, 0),
    ]


@pytest.mark.on("sqlite")
def test_a_call_whose_reply_is_lost_or_unreadable_is_unknown_and_retried(night):
    mishaps = {
        1: lambda call: plain_fetch(call, hang_up=True),
        2: lambda _: Reply(b"<html>"),
        3: lambda _: failure(502),
    }
    night.sandbox.fetch = lambda call: mishaps.get(call.attempt, plain_fetch)(call)
    status = night.run(urls=sites(1), retry=QUICK)
    assert columns(night.rows("calls"), "attempt", "billing") == [
        (1, "unknown"),
        (2, "unknown"),
        (3, "free"),
        (4, "billed"),
    ]
    assert (status.cost.billed, status.cost.at_most, status.calls.retries) == (
        Decimal("0.00075"),
        Decimal("0.00225"),
        3,
    )


@pytest.mark.on("sqlite")
def test_a_page_and_a_search_are_paid_for_once_however_many_queries_want_them(night):
    night.sandbox.search = lambda call: found("https://a.example/P#2", "https://A.example:443/P?utm_source=x")
    night.run(queries=["same", "same", "other"], urls=["https://a.example/P#top"])
    assert (len(night.sent("search")), night.targets("fetch")) == (2, ["https://a.example/P"])
    assert columns(night.rows(), "state") == [("content_received",)] * 4


def test_stand_ins_replace_walls_and_failures_as_far_as_they_are_allowed(night):
    night.sandbox.search = lambda call: found(*sites(6))
    bad = {sites(6)[0]: page(WALL, "Sign in"), sites(6)[2]: failure(404), sites(6)[3]: page("")}
    night.sandbox.fetch = lambda call: bad.get(call.target) or plain_fetch(call)
    night.run(queries=["q"], fetch={"pages": 2, "stand_ins": 2})
    assert columns(night.rows(), "reason", "alternative", "billed_calls") == [
        ("login_wall", False, 1),
        (None, False, 1),
        ("not_retrieved", True, 0),
        ("empty_page", True, 0),
        ("not_needed", False, 0),
        ("not_needed", False, 0),
    ]


def test_the_twins_of_a_refused_page_are_refused_unfetched_whenever_they_are_found(night):
    def search(call):
        if call.target == "early":
            return found("https://a.example/x", "http://a.example/x")
        return found("https://www.a.example/x", delay=0.5)

    night.sandbox.search, night.sandbox.fetch = search, lambda call: failure(403)
    status = night.run(queries=["early", "late"], fetch={"pages": 1, "domain_qps": 1})
    assert night.targets("fetch") == ["https://a.example/x"]
    assert columns(night.rows(), "reason") == [("refused",)] * 3
    assert (status.urls.unavailable, status.urls.discovered) == (3, 0)


@pytest.mark.on("sqlite")
def test_a_querys_own_filter_holds_for_it_alone(night):
    night.sandbox.search = lambda call: found(result("https://a.example/", rerank_score=0.5))
    status = night.run(queries=[{"query": "strict", "min_score": 1}, "lax"])
    assert columns(night.rows(), "state", "reason") == [("discovered", "filtered"), ("content_received", None)]
    assert status.queries.covered == 1


def test_text_that_comes_with_a_search_saves_the_fetch_only_if_it_is_content(night):
    texts = dict(zip(sites(3), [prose("a"), "", WALL], strict=True))
    night.sandbox.search = lambda call: found(*(result(url, content=text) for url, text in texts.items()))
    night.run(queries=["q"], search={"need_content": True})
    assert sorted(night.targets("fetch")) == sites(3)[1:]
    assert columns(night.rows(), "content_source") == [("search",), ("fetch",), ("fetch",)]


def test_invalid_rows_are_gaps_and_the_rest_runs(night):
    rows = [{"name": "ok", "site": "a.example"}, {"name": "x" * 130, "site": "not a host"}]
    status = night.run(rows=rows, queries=["{name}"], urls=["https://{site}/"], search={"count": 1})
    assert (status.invalid, status.calls.total) == (2, 3)
    assert columns(night.rows(), "row", "reason") == [(1, None), (2, "invalid"), (1, None), (2, "invalid")]


def test_retry_failed_reopens_exhausted_work_and_nothing_else(night):
    night.sandbox.fetch = lambda call: failure(404 if "0" in call.target else 504)
    night.run(urls=sites(2), budget={"retries": 0})
    night.sandbox.fetch = plain_fetch
    assert night.resume().calls.total == 2
    night.resume(retry_failed=True)
    assert columns(night.rows(), "reason", "attempts") == [("not_retrieved", 1), (None, 2)]


def test_reuse_is_free_and_keeps_the_time_of_the_real_reading(night):
    night.run("first", queries=topics(2))
    for name in ("second", "third"):
        status = night.run(name, queries=topics(3), reuse="1h")
    assert (status.calls.total, status.queries.covered, night.sandbox.bill) == (0, 3, 12)
    original, reused = night.rows(run="first"), night.rows(run="third")[:20]
    assert columns(reused, "url", "summary", "content", "fetched_at") == columns(
        original, "url", "summary", "content", "fetched_at"
    )
    assert all(row["reused"] for row in reused if row["content"])


@pytest.mark.on("sqlite")
def test_what_is_stale_or_was_asked_for_differently_is_not_reused(night):
    night.run("first", queries=["q"])
    assert night.run("stale", queries=["q"], reuse="1ms").calls.billed == 4
    status = night.run("other", queries=["q"], search={"count": 5}, reuse="1h")
    assert (status.calls.by_kind["search"].billed, status.calls.by_kind["fetch"].billed) == (1, 0)


@pytest.mark.on("sqlite")
def test_a_wall_taken_with_the_check_off_is_never_reused_as_a_page(night):
    night.sandbox.fetch = lambda call: page(WALL, "Sign in")
    assert night.run("lax", urls=sites(1), fetch={"check_content": False}).urls.content_received == 1
    night.run(urls=sites(1), reuse="1h")
    assert columns(night.rows(), "reason", "billed_calls") == [("login_wall", 1)]


def test_text_that_a_database_would_refuse_is_cleaned_and_paid_for_once(night):
    odd = "a\0b\ud800c"
    night.sandbox.search = lambda call: found(result("https://a.example/" + "x" * 8000, summary=odd))
    night.sandbox.fetch = lambda call: page(f"{prose('x')} {odd}.", odd)
    night.run(queries=["q"])
    (row,) = night.rows()
    assert (row["title"], row["summary"], row["content"][-6:-1]) == ("a\ufffdb\ufffdc",) * 3
    assert night.sandbox.bill == 2


@pytest.mark.on("sqlite")
@pytest.mark.parametrize(
    ("reply", "reason", "mend"),
    [
        (failure(401), "bad_key", "DEEPSEEK_API_KEY"),
        (failure(402), "no_balance", "Top it up"),
        (Reply(b"", 404), "bad_base_url", "DEEPSEEK_BASE_URL"),
        (failure(503), "outage", "service is back"),
    ],
)
def test_a_fault_of_the_account_stops_the_run_and_leaves_its_work_pending(night, reply, reason, mend):
    night.sandbox.search = lambda call: reply
    status = night.run(queries=topics(8), fetch={"pages": 0}, retry={"outage_wait": "300ms"})
    assert (status.reason, status.pending) == (reason, 8)
    assert mend in status.detail
    night.sandbox.search = plain_search
    status = night.run()
    assert (status.run, status.queries.covered) == ("job@1", 8)
