import logging
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from nightcrawl.output.notify import Notifier
from nightcrawl.output.notify.fitting import Kind, Message


@pytest.fixture
def deaf_port():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield deaf.getsockname()[1]


@pytest.mark.parametrize("separator", [" ", ",", ", ", "\n"])
def test_every_url_hears_that_a_run_could_not_start(inbox, separator):
    assert inbox.notifier(f"{inbox.url}/a{separator}{inbox.url}/b").failure("watch", "第 3 行 <b> & *x*") == []
    assert [(note["title"], note["message"]) for note in inbox.notes] == [
        ("watch could not start", "第 3 行 <b> & *x*")
    ] * 2


def test_a_service_that_speaks_html_gets_the_text_escaped(inbox):
    inbox.notifier(f"{inbox.url}/?format=html").failure("watch", "<b>bold</b>")
    assert "&lt;b&gt;bold" in inbox.notes[0]["message"]


def test_a_passing_failure_is_retried_as_late_as_the_service_asks(inbox):
    inbox.replies = [(503, {}), (429, {}, ("Retry-After", "20"))]
    assert inbox.notifier().test() == []
    assert (len(inbox.notes), inbox.waits) == (3, [1, 20])


def test_retries_end_and_a_refusal_gets_none(inbox):
    inbox.replies = [(502, {})] * 4
    assert "HTTP 502" in inbox.notifier().test()[0]
    assert "HTTP 403" in inbox.notifier(f"{inbox.url}/closed").test()[0]
    assert len(inbox.notes) == 5


def test_mail_is_retried_too(inbox, deaf_port):
    (warning,) = inbox.notifier(f"mailto://127.0.0.1:{deaf_port}?from=a@a.example&to=b@b.example").test()
    assert "could not be reached" in warning and len(inbox.waits) == 3


@pytest.mark.parametrize(
    ("url", "reply"),
    [
        ("dingtalk://abcdef012345", {"errcode": 310000, "errmsg": "keywords not in content: hush"}),
        ("wecombot://abcdef012345", {"errcode": 93000, "errmsg": "invalid webhook url: hush"}),
        ("feishu://abcdef012345", {"code": 19021, "msg": "sign match fail: hush"}),
        ("lark://abcdef012345", {"code": 9499, "msg": "Bad Request: hush"}),
    ],
)
def test_a_refusal_under_http_200_is_not_reported_as_sent(inbox, url, reply):
    code = next(iter(reply))
    inbox.replies = [(200, reply), (200, {code: 0})]
    notifier = inbox.posing_as(url)
    (warning,) = notifier.test()
    assert "not sent" in warning and str(reply[code]) in warning and "hush" not in warning
    assert notifier.test() == []


@pytest.mark.parametrize(
    ("reply", "is_sent"),
    [({"errcode": "40001"}, False), ({"ok": False}, False), ({"code": 200}, True), ({"code": 1}, True), ([], True)],
)
def test_a_webhook_is_refused_only_when_it_plainly_says_so(inbox, reply, is_sent):
    inbox.replies = [(200, reply)]
    assert (inbox.notifier().test() == []) is is_sent


def test_a_service_that_says_it_is_busy_under_http_200_is_tried_again(inbox):
    inbox.replies = [(200, {"errcode": -1})]
    assert inbox.posing_as("wecombot://abcdef012345").test() == [] and len(inbox.notes) == 2


def test_the_proxy_of_the_settings_is_used_unless_the_host_is_exempt(inbox, deaf_port):
    variables = {"NIGHTCRAWL_NOTIFY": f"json://127.0.0.1:{deaf_port}/hook", "HTTP_PROXY": inbox.address}
    assert Notifier.of_variables(variables).test() == []
    assert inbox.paths == [f"http://127.0.0.1:{deaf_port}/hook"]
    assert inbox.notifier(http=f"127.0.0.1:{deaf_port}", no="127.0.0.0/8").test() == []


def test_another_thread_uses_requests_as_usual_while_a_message_is_being_sent(inbox):
    def post_meanwhile(_seconds):
        with ThreadPoolExecutor() as threads:
            statuses.append(threads.submit(requests.post, inbox.address, json={}).result().status_code)

    inbox.replies, statuses = [(503, {}), (502, {})], []
    assert (Notifier(inbox.url, {}, post_meanwhile).test(), statuses) == ([], [502])


def test_requests_is_left_as_it_was(inbox):
    inbox.notifier().test()
    assert requests.Session.get_adapter.__module__ == "requests.sessions"
    inbox.replies = [(503, {})]
    assert requests.post(inbox.address, json={}).status_code == 503


def test_no_password_of_a_url_is_sent(inbox):
    inbox.notifier().breakdown("watch@3", "https://me:hush@a.example/ failed", "resume --db postgresql://u:hush@h/d")
    assert "a.example" in inbox.notes[0]["message"] and "hush" not in inbox.notes[0]["message"]


def test_a_limit_in_bytes_holds_for_chinese(inbox):
    inbox.posing_as("wecombot://abcdef012345").failure("价格", "错" * 3000)
    text = inbox.notes[0]["text"]["content"]
    assert 1900 < len(text.encode()) <= 2048 and text.endswith("…")


@pytest.mark.parametrize(
    ("limit", "kept"),
    [(99, "act one two three paid wrote"), (33, "act one 2+ paid wrote"), (18, "act one 2+ paid"), (6, "act…")],
)
def test_what_is_least_important_is_cut_first(limit, kept):
    items = [["one"], ["two" + " " * 9], ["three"]]
    message = Message("title", Kind.INFO, ["act"], items, 3, "{count}+", ["paid", "wrote"])
    assert message.body(lambda text: len(text) <= limit).split() == kept.split()


def test_failures_are_warnings_that_stop_no_other_url_and_show_no_secret(inbox, deaf_port, caplog, capfd):
    caplog.set_level(logging.DEBUG, logger="apprise")
    urls = [
        "nosuchservice://hush-token/x",
        f"json://me:hush-password@127.0.0.1:{inbox.server_port}/closed/hush-path",
        f"json://127.0.0.1:{deaf_port}/hush-path",
        inbox.url,
    ]
    unusable, refused, unreachable = inbox.notifier(" ".join(urls)).failure("watch", "No key.")
    assert "cannot use" in unusable and "HTTP 403" in refused and "could not be reached" in unreachable
    assert "hush" not in unusable + refused + unreachable
    assert len(inbox.notes) == 2
    assert (caplog.text, *capfd.readouterr()) == ("", "", "")
    logging.getLogger("apprise").warning("The program's own use of Apprise is heard again.")
    assert "heard again" in caplog.text


@pytest.mark.parametrize("urls", ["hush", "json://", "slack://hush", "://hush", ",", "json://[hush"])
def test_checking_finds_an_unusable_url_without_repeating_it(urls):
    (warning,) = Notifier(urls).check()
    assert "NIGHTCRAWL_NOTIFY" in warning and "hush" not in warning


def test_checking_sends_nothing(inbox):
    assert (inbox.notifier().check(), inbox.notes) == ([], [])


def test_a_fault_inside_apprise_is_a_warning_too(inbox, monkeypatch):
    def break_down(*_, **__):
        raise RuntimeError("hush")

    monkeypatch.setattr("apprise.Apprise.notify", break_down)
    (warning,) = inbox.notifier().test()
    assert "RuntimeError" in warning and "hush" not in warning


def test_apprise_is_not_imported_without_urls():
    program = "import sys, nightcrawl.output.notify as n; print(n.Notifier().test(), 'apprise' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[] False"
