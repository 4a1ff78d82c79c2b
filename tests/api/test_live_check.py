from decimal import Decimal

import pytest

from nightcrawl import SettingsError
from nightcrawl.api.account import check_account, check_notify
from nightcrawl.api.live_check import LiveCheck
from nightcrawl.sandbox import KEY, Reply, failure, page, tool_calls
from nightcrawl.settings import VARIABLES, Where, load_settings

pytestmark = pytest.mark.on("sqlite")


@pytest.fixture
def set_up(night, monkeypatch):
    """Points these providers at the sandbox, beside DeepSeek."""
    for name in VARIABLES:
        if not name.startswith(("NIGHTCRAWL_", "DEEPSEEK_")):
            monkeypatch.delenv(name, raising=False)

    def set_up(*providers):
        for name in providers:
            monkeypatch.setenv(f"NIGHTCRAWL_{name.upper()}_URL", f"{night.sandbox.url}/{name}")
            monkeypatch.setenv(f"{name.upper()}_API_KEY", KEY)

    return set_up


def test_it_states_its_cost_and_then_books_one_call_to_each_provider(night, set_up):
    set_up("searxng", "brave", "exa")
    check = LiveCheck(Where())
    assert "at most USD 0.0135" in check.statement and "storage rights" in check.statement and not night.sandbox.calls
    report = check.run()
    names = ["DeepSeek search", "SearXNG search", "Brave search", "Exa search", "DeepSeek fetch"]
    assert (report.text.splitlines()[1:], report.is_sound) == ([f"{name}: ok" for name in names], True)
    runs = [f"doctor-{name}@1" for name in ("deepseek", "searxng", "brave", "exa", "fetch")]
    assert (sum(night.status(run).cost.billed for run in runs), len(night.sandbox.calls)) == (Decimal("0.0135"), 5)


def test_a_failure_is_tried_once_shows_no_key_and_does_not_hide_the_other_providers(night, set_up, monkeypatch):
    set_up("brave", "tavily")
    monkeypatch.setenv("BRAVE_API_KEY", "wrong-key-0123456789")
    plain = night.sandbox.search
    night.sandbox.search = lambda call: failure(503, f"Down for {KEY}") if call.provider == "deepseek" else plain(call)
    night.sandbox.fetch = lambda call: Reply({"page": {"text": "Moved"}})
    report = LiveCheck(Where()).run()
    said = " ".join(report.text.split())
    assert "Brave search: FAILED" in said and "Check BRAVE_API_KEY" in said and "Tavily search: ok" in said
    assert "DeepSeek search: FAILED - HTTP 503" in said and "its fields are: page" in said
    assert not report.is_sound and KEY not in said and "wrong-key" not in said and len(night.sandbox.calls) == 4


def test_the_daily_cap_holds_for_it_too(night, set_up, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_DAILY_COST", "0.001")
    report = LiveCheck(Where()).run()
    assert "fetch: NOT CHECKED" in report.text and "NIGHTCRAWL_DAILY_COST" in report.text
    assert (len(night.sandbox.calls), report.is_sound) == (1, False)


def test_a_model_is_tried_when_one_is_named(night, set_up):
    text = "This example domain is for use in documents, and needs no permission."
    claims = [{"claim": text, "url": "https://example.com/", "quote": text}]
    night.sandbox.fetch = lambda call: page(text)
    night.sandbox.chat = lambda call: tool_calls(("submit_answer", {"answer": "Examples", "claims": claims}))
    assert "the model deepseek-flash: ok" in LiveCheck(Where(), "deepseek-flash").run().text
    assert [call.lane for call in night.sandbox.calls] == ["search", "fetch", "chat"]


def test_without_deepseek_the_free_check_names_the_providers_and_calls_none(night, set_up, monkeypatch):
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    with pytest.raises(SettingsError, match="No provider is set up"):
        LiveCheck(Where())
    set_up("searxng", "bocha")
    checkup = check_account(load_settings(Where()))
    assert (checkup.providers, checkup.fault, night.sandbox.calls) == (("SearXNG", "Bocha"), None, [])
    assert "NIGHTCRAWL_BOCHA_PRICE" in checkup.warnings[0]


def test_a_test_message_needs_somewhere_to_go_and_says_when_it_was_refused(night, monkeypatch):
    with pytest.raises(SettingsError, match="NIGHTCRAWL_NOTIFY is not set"):
        check_notify(load_settings(Where()))
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", night.sandbox.url.replace("http://", "json://me:hush@"))
    (warning,) = check_notify(load_settings(Where()))
    assert "hush" not in warning
