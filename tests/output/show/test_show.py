import re
import unicodedata
from math import inf

import pytest
from rich.cells import cell_len

from nightcrawl.errors import UsageError
from nightcrawl.output.show import describe, tell
from nightcrawl.output.show.terminal import wrapped
from nightcrawl.sandbox import failure, found, page, prose, result, tool_calls
from nightcrawl.settings import Where
from nightcrawl_db import runs
from nightcrawl_db.content.pruning import Cut, prune
from nightcrawl_db.read import reads
from stage import WALL


@pytest.fixture
def database(night):
    with night.store() as store:
        yield store.database


@pytest.fixture
def story(database):
    def story(subject, number=None):
        with database.reading() as tx:
            return tell(tx, runs.named(tx, "job", number), subject, Where())

    return story


@pytest.fixture
def said(story):
    """The story without its line breaks."""
    return lambda *arguments: " ".join(story(*arguments).split())


@pytest.fixture
def scene(night, sandbox):
    """A query whose results are a wall, a 404, a stand-in that needs two tries, a spare and a filtered page."""

    def fetch(call):
        replies = {"wall": page(WALL, "Sign in"), "lost": failure(404)}
        flaky = failure(503, "Try later") if call.attempt == 1 else page(f"{prose('a')}\n\nIt exports Parquet.")
        return replies.get(call.target[8:12], flaky)

    sandbox.search = lambda call: found(
        *[f"https://{name}.example/x" for name in ("wall", "lost", "open", "more", "off")]
    )
    sandbox.fetch = fetch
    query = {"query": "Parquet export", "exclude_sites": ["off.example"]}
    night.run(queries=[query], fetch={"pages": 1}, retry={"backoff": "1ms"})


def test_each_page_says_why_it_has_its_state(scene, said):
    wall, lost, read, spare, off = (said(f"https://{n}.example/x") for n in ("wall", "lost", "open", "more", "off"))
    assert (
        "unavailable (login_wall)" in wall and "Check " in wall and "HTTP 200" in wall and "billed USD 0.00075" in wall
    )
    assert wall.index("Rejected text") < wall.index("Forgot password?")
    assert "could not be read this time" in lost and "HTTP 404" in lost and "free" in lost and "exist" not in lost
    assert "content_received" in read and '"Parquet export" (id 1): rank 3, in place of an unavailable page' in read
    assert read.index("HTTP 503") < read.index("Try later") < read.index("HTTP 200") < read.index("It exports Parquet.")
    assert "discovered (not_needed)" in spare and "not the page's own text" in spare and "calls: none" in spare
    assert "discovered (filtered)" in off


@pytest.mark.on("sqlite")
def test_as_data_only_a_readable_page_has_text(scene, night):
    with night.reading() as (tx, run, _):
        wall, read, spare = (describe(tx, run, f"https://{n}.example/x", Where()) for n in ("wall", "open", "more"))
        query = describe(tx, run, "Parquet export", Where())
    assert [(each.state, each.reason, each.content_check) for each in (wall, read, spare, query)] == [
        ("unavailable", "login_wall", "failed"),
        ("content_received", None, "passed"),
        ("discovered", "not_needed", None),
        ("covered", None, None),
    ]
    assert (wall.text, wall.rejected_text, spare.text) == (None, WALL, None) and read.text.endswith(
        "It exports Parquet."
    )
    assert [call.http_status for call in read.calls] == [503, 200] and [call.kind for call in query.calls] == ["search"]
    assert query.cell.status == "passage" and [result.rank for result in query.results] == [1, 2, 3, 4, 5]


@pytest.mark.on("sqlite")
@pytest.mark.parametrize(
    ("fetch", "words"),
    [({"trust": ["a.example"]}, "skipped"), ({"check_content": False}, "failed, and the page is kept")],
)
def test_a_page_that_was_spared_the_content_check_says_so(night, sandbox, said, fetch, words):
    sandbox.fetch = lambda call: page(WALL)
    night.run(urls=["https://a.example/"], fetch=fetch)
    assert f"Check {words}" in said("https://a.example/")


@pytest.mark.on("sqlite")
def test_a_typed_answer_is_told_with_its_quote_and_the_run_that_paid_for_it(night, sandbox, said):
    url, fact = "https://a.example/", "Aster keeps its backups for four weeks."
    claims = [{"claim": "Four weeks", "url": url, "quote": fact}]
    sandbox.search = lambda call: found(url)
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n{fact}")
    sandbox.chat = lambda call: tool_calls(("submit_answer", {"answer": "28 days", "value": 28, "claims": claims}))
    night.run(
        queries=[{"query": "Aster", "question": "How many days?", "type": "number"}], answer={"only_changed": True}
    )
    night.run()
    told = said("How many days?")
    assert "Verdict inferred" in told and "Value 28 (number)" in told and f'Quote "{fact}" Source {url}' in told
    assert "Kept from job@1" in told


def test_every_call_shows_its_request_id_whole_within_80_columns(scene, story, database):
    with database.reading() as tx:
        ledger = list(reads.ledger(tx, runs.get(tx, 1)))
    assert len(ledger) == 5
    for call in ledger:
        told = story(call.target)
        assert call.request_id in told
        assert max(map(cell_len, told.splitlines())) <= 80


def test_a_url_is_known_by_any_spelling(scene, story):
    told = story("https://lost.example/x")
    assert story(" HTTPS://Lost.Example:443/%78?utm_source=a#top") == told
    for spelling in ("lost.example/x", "http://www.lost.example/x/"):
        assert "another address" in story(spelling) and story(spelling).endswith(told[told.index("Page") :])


def test_a_query_lists_its_results_under_its_own_text_or_the_text_sent(scene, story, said):
    told = said("Parquet export")
    assert "covered: 1 page read" in told and "Sent as Parquet export -site:off.example" in told
    assert re.findall(r"\d\. https://(\w+)\S+ (\w+)", told) == [
        ("wall", "unavailable"),
        ("lost", "unavailable"),
        ("open", "content_received"),
        ("more", "discovered"),
        ("off", "discovered"),
    ]
    assert story("Parquet export") == story("parquet  EXPORT") == story("Parquet export -site:off.example")


def test_an_unknown_subject_is_answered_with_near_ones(scene, story):
    with pytest.raises(UsageError, match=r"job@1 has no URL or query .*\n  Parquet export$"):
        story("Parqet exports")
    with pytest.raises(UsageError, match=r"nearest are:\n  https://lost\.example/x\n"):
        story("https://lost.example/y")
    with pytest.raises(UsageError, match="nightcrawl export job@1"):
        story("\0\ud800")


def test_an_answer_is_told_with_the_models_calls_and_its_rejected_claims(night, sandbox, said):
    url, fact = "https://a.example/", "Aster exports customer records as Parquet files."

    def submit(claim, quote):
        claims = [{"claim": claim, "url": url, "quote": quote}]
        return tool_calls(("submit_answer", {"answer": "Yes, it does.", "claims": claims}))

    turns = [
        tool_calls(("web_search", {"query": "the model's own", "count": 1})),
        submit("It is free.", "Aster costs nothing at all, for anyone."),
        submit("Parquet works.", fact),
    ]
    sandbox.search = lambda call: found(url)
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n{fact}")
    sandbox.chat = lambda call: turns[call.attempt - 1]
    night.run(queries=[{"query": "Aster", "question": "Does it export Parquet?"}], answer={"verify": False})
    told = said("Does it export Parquet?")
    assert told.partition("Model calls")[2].count("HTTP 200") == 3
    assert "Verdict inferred" in told and "Value Yes, it does. (text)" in told
    assert "rejected at step 2: It is free." in told and "why:" in told
    assert "accepted at step 3: Parquet works." in told and f'"{fact}"' in told
    assert "the model asked for it" in said("the model's own")


@pytest.mark.on("sqlite")
def test_queries_that_share_their_words_are_all_told(night, sandbox, said):
    sandbox.search = lambda call: found()
    night.run(rows=[{"v": "Aster"}, {"v": "Aster"}], queries=["{v} news"])
    told = said("Aster news")
    assert "2 queries" in told and told.count("not covered (no_results)") == 2 and len(re.findall(r"row \d", told)) == 2


def test_what_was_unusable_is_told_with_its_cause(night, sandbox, said):
    sandbox.search = lambda call: found()
    night.run(rows=[{"v": "x" * 130, "u": "a b"}, {"v": "x", "u": "a.example"}], queries=["{v}"], urls=["https://{u}/"])
    assert "not covered (invalid)" in said("x" * 130) and "128" in said("x" * 130)
    assert "unavailable (invalid)" in said("https://a b/") and "host" in said("https://a b/")


@pytest.mark.on("sqlite")
def test_work_that_the_run_never_reached_is_pending(night, sandbox, said):
    sandbox.search = sandbox.fetch = lambda call: failure(402)
    night.run(queries=["q"], urls=["https://a.example/"])
    assert "not covered (pending)" in said("q") and "discovered (pending)" in said("https://a.example/")


def test_reused_and_pruned_text_says_so(night, sandbox, said, database):
    sandbox.fetch = lambda call: page(prose(call.target))
    night.run(urls=["https://a.example/", "https://b.example/"])
    night.run(urls=["https://a.example/"], reuse="1h")
    prune(database, Cut(inf, []))
    assert "reused at no cost" in said("https://a.example/")
    assert "It was pruned" in said("https://b.example/", 1)


@pytest.mark.on("sqlite")
def test_nothing_from_the_web_can_steer_the_terminal(night, sandbox, story):
    noise = "\x1b[2J\x07\x9b31m\u202e\x08\rState     forged"
    sandbox.search = lambda call: found("https://a.example/", result("https://b.example/", title=noise, summary=noise))
    sandbox.fetch = lambda call: page(f"{prose('a')}\n\n{noise}", noise)
    night.run(queries=["q"], fetch={"pages": 1})
    for url in ("https://a.example/", "https://b.example/"):
        told = story(url)
        assert "forged" in told and "\nState     forged" not in told and "\u202e" not in told
        assert {each for each in told if unicodedata.category(each) == "Cc"} == {"\n"}


def test_chinese_wraps_by_its_width_and_a_url_never_does():
    url = "https://例子.example/" + "a-b/" * 30
    lines = wrapped("企业版支持数据导出功能，" * 9 + f" {url} end", "Title  ")
    assert lines[-2:] == [f"       {url}", "       end"]
    assert all(cell_len(line) <= 80 and not line.strip().startswith("，") for line in lines[:-2])
    assert "".join(lines).replace(" ", "").count("企业版支持数据导出功能，") == 9
