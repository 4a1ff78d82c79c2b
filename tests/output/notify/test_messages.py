import json
import logging
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from nightcrawl.output.changes.diff import Changes
from nightcrawl.output.delivery import Delivered
from nightcrawl.output.notify.messages import check_urls, notify_ending, notify_failure
from nightcrawl.output.status import Coverage, Status, UrlCounts, add_costs, count_calls
from nightcrawl_db.enums import Lane, RunState, Stop
from nightcrawl_db.queue.tallies import Tally

LANES = {Lane.FETCH: Tally(calls=100, billed=98, billed_cost=73_500_000, unknown_cost=1_500_000)}
RESUME = "nightcrawl resume watch@3"
NOW = datetime(2026, 3, 1, tzinfo=UTC)
FINISHED = Status(
    run="watch@3",
    state=RunState.FINISHED,
    reason=None,
    detail=None,
    sandbox=False,
    trial=False,
    started_at=NOW,
    active_at=NOW,
    deadline=None,
    queries=Coverage(40, 31),
    direct_urls=Coverage(0, 0),
    invalid=0,
    pending=0,
    under_min_coverage=False,
    urls=UrlCounts(60, 251, 9),
    calls=count_calls(LANES),
    cost=add_costs(LANES, "USD"),
)


class Letterbox(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.notes.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(403 if "closed" in self.path else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def inbox(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Letterbox) as server:
        server.notes, server.url = [], f"json://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def stopped(reason, detail=None):
    return replace(FINISHED, state=RunState.STOPPED, reason=reason, detail=detail)


def test_one_message_gives_coverage_spend_changes_and_files(inbox):
    assert notify_ending(inbox.url, FINISHED, Changes(4, 2, 1), Delivered(written=(Path("watch.csv"),)), RESUME) == []
    (note,) = inbox.notes
    assert (note["title"], note["type"]) == ("watch@3 finished", "success")
    for fact in ("31 of 40 queries", "USD 0.0735 (at most USD 0.075)", "4 new, 2 changed, 1 dropped", "watch.csv"):
        assert fact in note["message"]


def test_a_first_run_has_no_changes_to_speak_of(inbox):
    notify_ending(inbox.url, FINISHED, None, Delivered(), RESUME)
    assert "Changes" not in inbox.notes[0]["message"]


@pytest.mark.parametrize("reason", Stop)
def test_a_stopped_run_says_why_and_how_to_go_on(inbox, reason):
    notify_ending(inbox.url, stopped(reason, "The cause, and its mend."), None, Delivered(), RESUME)
    (note,) = inbox.notes
    assert reason in note["title"]
    assert "The cause, and its mend." in note["message"] and RESUME in note["message"]
    assert note["type"] == ("warning" if reason in (Stop.DEADLINE, Stop.BUDGET, Stop.INTERRUPTED) else "failure")


def test_a_failed_output_or_a_poor_night_is_no_success(inbox):
    notify_ending(
        inbox.url, FINISHED, None, Delivered(failures=("a.csv cannot be written.",), notices=("b is cut.",)), RESUME
    )
    notify_ending(inbox.url, replace(FINISHED, under_min_coverage=True), None, Delivered(), RESUME)
    unwritten, poor = inbox.notes
    assert (unwritten["title"], unwritten["type"]) == ("watch@3 finished; 1 output failed", "failure")
    assert "a.csv cannot be written." in unwritten["message"] and "b is cut." in unwritten["message"]
    assert "min_coverage" in poor["title"] and poor["type"] == "failure"


@pytest.mark.parametrize("separator", [" ", ",", ", ", "\n"])
def test_every_url_hears_that_a_run_could_not_start(inbox, separator):
    assert notify_failure(f"{inbox.url}/a{separator}{inbox.url}/b", "watch", "第 3 行 <b> & *x*") == []
    assert [(note["title"], note["message"]) for note in inbox.notes] == [
        ("watch could not start", "第 3 行 <b> & *x*")
    ] * 2


def test_a_service_that_speaks_html_gets_the_text_escaped(inbox):
    notify_failure(f"{inbox.url}/?format=html", "watch", "<b>bold</b>")
    assert "&lt;b&gt;bold" in inbox.notes[0]["message"]


def test_failures_are_warnings_that_stop_no_other_url_and_show_no_secret(inbox, caplog, capfd):
    caplog.set_level(logging.DEBUG, logger="apprise")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        urls = [
            "nosuchservice://hush-token/x",
            f"json://me:hush-password@127.0.0.1:{inbox.server_port}/closed/hush-path",
            f"json://127.0.0.1:{deaf.getsockname()[1]}/hush-path",
            inbox.url,
        ]
        unusable, refused, unreachable = notify_failure(" ".join(urls), "watch", "No key.")
    assert "cannot use" in unusable and "HTTP 403" in refused and "could not be reached" in unreachable
    assert "hush" not in unusable + refused + unreachable
    assert len(inbox.notes) == 2
    assert (caplog.text, *capfd.readouterr()) == ("", "", "")
    logging.getLogger("apprise").warning("The program's own use of Apprise is heard again.")
    assert "heard again" in caplog.text


@pytest.mark.parametrize("urls", ["hush", "json://", "slack://hush", "://hush", ",", "json://[hush"])
def test_checking_finds_an_unusable_url_without_repeating_it(urls):
    (warning,) = check_urls(urls)
    assert "NIGHTCRAWL_NOTIFY" in warning and "hush" not in warning


def test_checking_sends_nothing(inbox):
    assert (check_urls(inbox.url), inbox.notes) == ([], [])


def test_a_fault_inside_apprise_is_a_warning_too(inbox, monkeypatch):
    def break_down(*_, **__):
        raise RuntimeError("hush")

    monkeypatch.setattr("apprise.Apprise.notify", break_down)
    (warning,) = notify_failure(inbox.url, "watch", "No key.")
    assert "RuntimeError" in warning and "hush" not in warning


def test_apprise_is_not_imported_without_urls():
    program = (
        "import sys; from nightcrawl.output.notify.messages import check_urls, notify_failure;"
        "print(check_urls(''), notify_failure(' ', 'watch', 'No key.'), 'apprise' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[] [] False"
