"""The first night reads as an earlier version of the reader did: its site sends that text, which is stored as it is."""

import json

import pytest
from sqlalchemy import update

from documents import docx, paragraph, run
from nightcrawl.providers.direct.parsing.documents import WORD
from nightcrawl.providers.direct.parsing.pool import ParserPool
from nightcrawl.sandbox import tool_calls
from nightcrawl_db.schema import tasks
from website import PROSE, Answer, page, plain

DIRECT = {"provider": "direct"}
OLD = f"# Harbour notes\n\n{PROSE}\n\nA berth costs $48 $36 for 1 80 days.\n\n| Crane |  |\n| --- | --- |\n| Water |  |"
NEW = (
    "<p>A berth costs <span class=line-through>$48</span> $36 for <b>1</b><b>80</b> days.</p>"
    "<table><tr><td>Crane<td><img alt=Yes><tr><td>Water<td><img alt=No></table><p>Phone 555-0142</p>"
)


def upgrade(night):
    with night.store() as store:
        store.database.write(lambda tx: tx.run(update(tasks).values(reader_version=1, body_sha256=None)))


def news(night):
    counts = json.loads(night.command("diff", "job", "--json").out)["counts"]
    return {kind: count for kind in ("substantive", "new", "returned", "unavailable") if (count := counts[kind])}


def with_etag(answer, etag):
    answer.headers["ETag"] = etag
    return lambda visit: Answer(status=304) if visit.headers["If-None-Match"] == etag else answer


@pytest.mark.parametrize("keys", [{}, {"reuse": "1d"}])
def test_an_old_text_is_read_again_once_without_validators_and_is_no_news(night, site, keys):
    site.pages["/"] = with_etag(plain(OLD), '"1"')
    night.run(urls=[site.url], fetch=DIRECT, **keys)
    upgrade(night)
    site.pages["/"] = with_etag(page(NEW), '"1"')
    night.run()
    (row,) = night.rows()
    assert (row["http_status"], row["change"], news(night)) == (200, "unchanged", {}) and "~~$48~~" in row["content"]
    night.run(urls=[site.url], fetch=DIRECT)
    assert night.rows()[0]["http_status"] == 304


@pytest.mark.parametrize(("price", "change"), [("$36", None), ("$39", "changed")])
def test_a_figure_that_the_site_changed_on_that_night_is_told_and_nothing_else(night, site, price, change):
    site.pages["/"] = plain(OLD)
    night.run(urls=[site.url], fetch=DIRECT)
    upgrade(night)
    site.pages["/"] = page(NEW.replace("$36", price))
    night.run()
    diff = night.command("diff", "job", "--json").json
    edits = [(edit["removed"], edit["added"]) for changed in diff["changed"] for edit in changed["edits"]]
    assert (night.rows()[0]["change"], edits) == (change, [("$36", "$39")] if change else [])
    assert len(diff["not_compared"]) == (not change)


def test_a_page_that_only_one_of_two_readers_can_read_is_neither_new_nor_lost(night, site):
    site.pages = {"/word": Answer(b"PK", type="application/rtf"), "/damaged": page(), "/gone": page()}
    night.run(urls=[site.url + path for path in ("/word", "/damaged", "/gone", "/come")], fetch=DIRECT)
    upgrade(night)
    damaged = Answer(page("£25").body.encode("cp1252"))
    site.pages = {"/word": Answer(docx(paragraph(run(PROSE))), type=WORD), "/damaged": damaged, "/come": page()}
    night.run()
    diff = night.command("diff", "job", "--json").json
    named = [[each["url"].removeprefix(site.url) for each in diff[kind]] for kind in ("new", "unavailable")]
    assert [row["reason"] for row in night.rows()] == [None, "unreadable", "not_found", None]
    assert named == [["/come"], ["/gone"]]


@pytest.mark.on("sqlite")
@pytest.mark.parametrize(
    ("quote", "price", "turns"),
    [
        ("Pilots board outside the breakwater", "$36", 1),
        ("A berth costs $48 $36", "$36", 2),
        ("Pilots board outside", "$39", 2),
    ],
)
def test_an_answer_is_bought_again_only_if_its_quote_is_gone_or_the_site_has_changed(night, site, quote, price, turns):
    claims = [{"claim": "They do", "url": f"{site.url}/", "quote": quote}]
    night.sandbox.chat = lambda call: tool_calls(("submit_answer", {"answer": "Yes", "claims": claims}))
    site.pages["/"] = plain(OLD)
    keys = {"search": {"provider": "library"}, "answer": {"only_changed": True, "max_steps": 1}}
    night.run(urls=[site.url], queries=[{"query": "pilots", "question": "Do pilots board?"}], fetch=DIRECT, **keys)
    paid = len(night.sent("chat"))
    assert night.rows("queries")[0]["value"] == "Yes"
    upgrade(night)
    site.pages["/"] = page(NEW.replace("$36", price))
    night.run()
    assert (len(night.sent("chat")) > paid) is (turns == 2)


def test_a_body_that_we_hold_is_not_parsed_again_and_its_new_validators_are_kept(night, site, monkeypatch):
    parsed, parse = [], ParserPool.parse
    monkeypatch.setattr(ParserPool, "parse", lambda pool, *given: parsed.append(given[0].url) or parse(pool, *given))
    site.pages = {"/": page(links=["a"]), "/a": page("One")}
    night.run(crawl=[site.url])
    first = night.rows()
    site.pages = {"/": with_etag(page(links=["a"]), '"2"'), "/a": page("Two")}
    night.run()
    assert parsed[2:] == [f"{site.url}/a"]
    assert [(row["change"], row["http_status"]) for row in night.rows()] == [("unchanged", 200), ("changed", 200)]
    assert night.rows()[0]["content"] == first[0]["content"] and night.rows()[0]["fetched_at"] > first[0]["fetched_at"]
    site.pages["/a"].type = "text/plain"
    night.run()
    assert night.rows()[0]["http_status"] == 304 and "<title>" in night.rows()[1]["content"]
