"""News is what changed since the last run whose news was delivered, or that had nobody to tell."""

import pytest

from nightcrawl.api import read
from nightcrawl.api.maintenance import prune_old
from nightcrawl.output.diff import format_diff
from nightcrawl.output.news import summary
from nightcrawl.sandbox import failure, page, prose
from nightcrawl_db.runs import MOST_RUNS_BACK
from stage import sites, until

REFUSED, TAKEN = (403, {}), (200, {})
JOB = {"urls": sites(3), "watch": {"notify": "changes"}, "outputs": ["{run}.md"]}
on_sqlite = pytest.mark.on("sqlite")


def priced(price, **options):
    return failure(404) if price is None else page(f"{prose('p')}\n\nTeam costs ${price} a month.", **options)


@pytest.fixture
def tonight(night, sandbox, inbox, monkeypatch):
    """Runs the job with these prices, and gives the first message that was sent, or else nothing."""
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", inbox.url)

    def run(*prices, replies=(), options=None, **keys):
        on_page = dict(zip(sites(3), [*prices, 1, 1, 1], strict=False))
        sandbox.fetch = lambda call: priced(on_page[call.target])
        inbox.notes.clear()
        inbox.replies = list(replies)
        night.run(**JOB | keys, options={"new": True} | (options or {}))
        return "{title}\n{message}".format(**inbox.notes[0]) if inbox.notes else ""

    return run


def diff_of(night, run="job"):
    with night.store() as store:
        return read.diff(store, run, None)[0]


def test_refused_news_is_told_the_next_night_and_once_and_the_same_everywhere(night, tonight):
    tonight(20)
    tonight(35, None, replies=[REFUSED])
    message, diff = tonight(35, None), diff_of(night)
    assert "[$20 → $35]" in message and "job@3, compared with job@1" in message and "includes 1 run" in message
    report = (night.folder / "3.md").read_text(encoding="utf-8")
    assert all("1 price changed, 1 page lost" in text for text in (message, format_diff(diff), report))
    assert [row["change"] for row in night.rows()] == ["changed", None, "unchanged"]
    assert tonight(35, None) == ""
    assert diff_of(night, "job@3") == diff and diff_of(night).older == "job@3"


@pytest.mark.parametrize("is_listening", [True, False])
def test_a_killed_run_loses_no_news(night, sandbox, tonight, monkeypatch, is_listening):
    if not is_listening:
        monkeypatch.delenv("NIGHTCRAWL_NOTIFY")
    tonight(20)
    sandbox.fetch = lambda call: priced(35) if "site0" in call.target else priced(1, delay=60)
    process = night.start("run", "job.yaml")
    until(lambda: (status := night.status()).run == "job@2" and status.urls.content_received)
    process.kill()
    assert ("[$20 → $35]" in tonight(35)) == is_listening
    assert summary(diff_of(night)) == "1 price changed"


@on_sqlite
def test_a_run_with_nobody_to_tell_and_a_quiet_night_both_count_as_told(night, tonight, monkeypatch):
    tonight(20)
    assert tonight(20, replies=[REFUSED], watch={"notify": "always"}) and tonight(20) == ""
    assert diff_of(night).older == "job@2"
    monkeypatch.delenv("NIGHTCRAWL_NOTIFY")
    tonight(35), tonight(35)
    assert (diff_of(night).older, summary(diff_of(night))) == ("job@4", "no news")


@on_sqlite
def test_a_url_that_cannot_be_used_has_told_nobody(tonight, inbox, monkeypatch):
    tonight(20)
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", "nosuchservice://x")
    tonight(35)
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", inbox.url)
    assert "[$20 → $35]" in tonight(35)


@on_sqlite
def test_a_first_run_that_was_not_told_is_still_compared_with_and_its_gaps_are_still_named(tonight):
    tonight(20, None, replies=[REFUSED])
    assert tonight(35, None).startswith("job: 1 price changed, 1 page unavailable\n")
    assert tonight(35, None) == ""


@on_sqlite
def test_a_change_that_came_and_went_unheard_is_no_news(tonight):
    tonight(20)
    tonight(35, None, replies=[REFUSED])
    assert tonight(20) == ""


def test_news_is_repeated_until_every_service_has_it_and_taken_back_if_one_has_it(tonight, inbox, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", f"{inbox.url}/a {inbox.url}/b")
    tonight(20, 5)
    tonight(35, 9, None, replies=[TAKEN, REFUSED])
    message = tonight(20, 9)
    assert all(clue in message for clue in ("[$35 → $20]", "earlier text, that of job@1", "[$5 → $9]", "1 page back"))
    assert len(inbox.notes) == 2 and tonight(20, 9) == ""


@pytest.mark.parametrize("replies", [[], [REFUSED]])
def test_what_a_told_run_reads_once_it_is_resumed_is_told_too(night, tonight, inbox, replies):
    tonight(20, 5)
    assert "[$20 → $35]" in tonight(35, 9, options={"max_calls": 1})
    inbox.replies = list(replies)
    night.resume(max_calls=9)
    assert "[$5 → $9]" in inbox.notes[-1]["message"]
    message = tonight(20, 9)
    assert "[$35 → $20]" in message and ("[$5 → $9]" in message) == bool(replies)


@on_sqlite
def test_a_run_that_stopped_before_it_read_anything_says_so_and_hides_nothing(night, tonight):
    tonight(20)
    message = tonight(35, options={"max_calls": 0})
    for text in (message, format_diff(diff_of(night)), (night.folder / "2.md").read_text(encoding="utf-8")):
        assert "no page was read" in text.lower() and "no news" not in text.lower()
    assert "[$20 → $35]" in tonight(35)


@on_sqlite
def test_the_second_night_of_an_outage_is_not_called_no_news(night, tonight):
    tonight(20)
    tonight(None, None, None)
    assert tonight(None, None, None).startswith("job@3 finished; no page was read, 3 pages still unavailable\n")
    tonight(None)
    assert tonight(None) == ""
    assert summary(diff_of(night)) == "no change in the 2 pages that were read, 1 page still unavailable"


def test_many_untold_runs_and_a_prune_each_night_lose_no_word(night, tonight):
    tonight(10), tonight(20)
    for _ in range(MOST_RUNS_BACK + 2):
        tonight(35, replies=[REFUSED])
        with night.store() as store:
            prune_old(store, 0)
    assert "[$20 → $35]" in tonight(35)
