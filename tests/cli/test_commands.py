"""The commands other than `run`."""

import csv
import re
import signal
from decimal import Decimal

import pytest

from nightcrawl.output.wording import REHEARSAL
from nightcrawl.sandbox import KEY, failure, page, prose
from stage import sites, topics

pytestmark = pytest.mark.on("sqlite")
EVERY_ENGINE = pytest.mark.on("sqlite", "postgres")


def test_init_writes_a_job_that_fits_a_terminal_and_plans_without_a_key(shell, tmp_path):
    shell("init", "new/vendors.yaml")
    assert max(map(len, (tmp_path / "new/vendors.yaml").read_text().splitlines()[1:])) <= 80
    assert shell("plan", "new/vendors.yaml").out.startswith("vendors: 2 queries")


def test_plan_names_the_model_calls_and_the_cap_and_rounds_a_large_estimate_up(night, shell):
    asked = [{"query": f"topic {n}", "question": f"What is topic {n}?"} for n in range(20)]
    job = night.job(queries=asked, answer=True, budget={"cost": 2, "calls": 500})
    said, exact = shell("plan", job).out, shell("plan", job, "--json").json["cost"]
    shown = re.search(r"usually USD (\d+\.\d\d), at worst USD (\d+\.\d\d)\n", said).groups()
    for rounded, name in zip(shown, ("usual", "worst"), strict=True):
        assert 0 <= Decimal(rounded) - Decimal(exact[name]) < Decimal("0.01")
    assert "a model for 20 questions" in said and "  Cap       USD 2.00, 500 calls\n" in said


def test_init_never_overwrites(shell, tmp_path):
    (tmp_path / "job.yaml").write_text("mine")
    assert "already exists" in shell("init", code=2).err
    assert (tmp_path / "job.yaml").read_text() == "mine"


def test_plan_prices_a_job_and_touches_neither_the_service_nor_the_database(night, shell):
    job = night.job(queries=topics(2), urls=sites(1), deadline="2999-01-01T06:30+08:00")
    plan = shell("plan", job, "--json").json
    assert (plan["queries"], plan["direct_urls"], plan["invalid"]) == (2, 1, 0)
    assert plan["cost"] == {"currency": "USD", "usual": "0.00675", "worst": "0.01725"}
    assert plan["deadline"] in ("2998-12-31T22:30:00+00:00", "2999-01-01T06:30:00+08:00")
    assert "usually USD 0.00675, at worst USD 0.01725" in shell("plan", job).out
    assert night.sandbox.calls == [] and not (night.folder / "data").exists()


def test_plan_names_a_bad_row_once_however_many_templates_it_spoils(night, shell):
    (night.folder / "rows.csv").write_text("vendor,domain\nAster,\nBorealis,b.example\n")
    said = shell("plan", night.job(rows="rows.csv", queries=["{domain} a", "{domain} b"], urls=["{domain}/c"]))
    assert "(3 invalid)" in said.out
    assert said.err.count("rows.csv line 2") == 1 and "more." not in said.err


def test_plan_warns_of_a_budget_that_will_not_last(night, shell):
    assert "likely to stop at its cap" in shell("plan", night.job(queries=topics(2), budget={"calls": 3})).err


@EVERY_ENGINE
def test_doctor_gives_the_balance_and_is_not_charged(night, shell):
    said = shell("doctor")
    assert "is OK" in said.out and "USD 1000.00" in said.out
    assert (said.err, night.sandbox.bill) == ("", 0)


def test_doctor_exits_4_on_a_bad_key_and_shows_no_part_of_it(night, shell, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-wrong-hush")
    said = shell("doctor", code=4)
    assert "DEEPSEEK_API_KEY" in said.err and "hush" not in said.out + said.err


def test_doctor_warns_when_the_balance_is_in_another_currency(night, shell, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_CURRENCY", "CNY")
    assert "NIGHTCRAWL_CURRENCY=USD" in shell("doctor").err


def test_doctor_live_states_its_cost_before_its_report_and_books_its_calls(night, shell):
    assert "--live" in shell("doctor", "--model", "any", code=2).err
    assert "at most USD 0.0015" in shell("doctor", "--live").out.splitlines()[0]
    assert shell("costs", "--json").json["calls"]["billed"] == night.sandbox.bill == 2


@pytest.mark.parametrize("is_taken", [True, False])
def test_doctor_notify_needs_no_key_and_says_whether_the_message_went(shell, monkeypatch, is_taken):
    monkeypatch.setattr("nightcrawl.output.notify.Notifier.test", lambda _: [] if is_taken else ["It was refused."])
    assert "NIGHTCRAWL_NOTIFY" in shell("doctor", "--notify", code=2).err
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", "json://127.0.0.1:9/")
    said = shell("doctor", "--notify", code=0 if is_taken else 4)
    assert ("was sent" in said.out, "refused" in said.err) == (is_taken, not is_taken)


def test_an_env_file_is_read_only_when_it_is_named(night, shell, monkeypatch):
    (night.folder / ".env").write_text(f"DEEPSEEK_API_KEY={KEY}\n")
    monkeypatch.delenv("DEEPSEEK_API_KEY")
    shell("doctor", code=2)
    assert "accepted" in shell("doctor", "--env-file", ".env").out


@EVERY_ENGINE
def test_a_real_database_never_takes_a_rehearsal(night, shell, address):
    shell("run", night.job(urls=sites(1)))
    for words in (["run", "job.yaml"], ["status"]):
        assert "holds real runs" in shell(*words, "--sandbox", "--db", address, code=2).err


@EVERY_ENGINE
def test_a_sandbox_database_never_takes_a_real_run(night, shell, address):
    shell("run", night.job(urls=sites(1)), "--sandbox", "--db", address)
    for words in (["run", "job.yaml"], ["status"]):
        assert "holds sandbox runs" in shell(*words, code=2).err
    assert night.sandbox.calls == []


def test_the_sandbox_stays_apart_and_each_command_says_once_that_it_is_a_rehearsal(night, shell):
    night.job(urls=["https://a.example/tides"])
    texts = ["run job.yaml", "resume job", "stop job", "status", "status job", "show job a.example/tides", "diff job"]
    for typed in [*texts, "find tides", "costs", "prune --older-than 1d", "doctor"]:
        said = shell(*typed.split(), "--sandbox")
        assert said.out.startswith(REHEARSAL) and (said.out + said.err).lower().count("rehearsal") == 1, typed
    for typed in ["export job -o a.csv", "report job -o a.md", "status job --json"]:
        assert shell(*typed.split(), "--sandbox").err.lower().count("rehearsal") == 1, typed
    assert shell("status", "job", "--json", "--sandbox").json["sandbox"] is True
    assert (shell("status", "--json").json, night.sandbox.calls) == ([], [])


@EVERY_ENGINE
def test_two_nights_can_be_read_compared_searched_costed_and_pruned(night, shell):
    job = night.job("厂商", urls=["https://a.example/"])
    for price in ("二十", "三十五"):
        night.sandbox.fetch = lambda call, price=price: page(f"{prose('terms', 3)}\n\n团队版每月{price}元。")
        shell("run", job)
    assert [line.split()[0] for line in shell("status").out.splitlines()] == ["RUN", "厂商@2", "厂商@1"]
    assert {shell("status", name, "--json").json["run"] for name in ("厂商", "厂商@2", job)} == {"厂商@2"}
    assert "团队版每月二十元" in shell("show", "厂商@1", "https://a.example/").out
    assert "1 price changed" in shell("diff", "厂商").out
    assert "read backwards" in shell("diff", "厂商@1", "厂商@2").err
    assert shell("diff", "厂商@1").out.count("\n") == 1
    assert [match["run"] for match in shell("find", "团队", "--json").json] == ["厂商@2"]
    assert shell("costs", "--since", "1d", "--json").json["cost"]["billed"] == "0.0015"
    assert "Add --yes" in shell("prune", "--older-than", "1ms", code=2).err
    assert "Freed 1 text" in shell("prune", "--older-than", "1ms", "--yes").out
    assert shell("find", "二十", "--json").json == []


def test_find_takes_a_leading_dash_as_text_and_repeats_what_it_looked_for(night, shell):
    assert '"-html --jsno"' in shell("find", "-html", "--jsno").err
    assert shell("find", "-h").out.startswith("Usage: nightcrawl find")


def test_export_writes_the_table_asked_for_but_never_over_the_jobs_own_sheet(night, shell):
    sheet = night.folder / "vendors.csv"
    sheet.write_text("domain\na.example\n")
    shell("run", night.job("vendors", rows="vendors.csv", urls=["https://{domain}/"]))
    assert "own sheet" in shell("export", "vendors", "-o", "vendors.csv", code=2).err
    assert sheet.read_text() == "domain\na.example\n"
    assert "1 row of vendors@1's calls" in shell("export", "vendors", "-o", "a.csv", "--table", "calls", "--raw").err
    (call,) = csv.DictReader((night.folder / "a.csv").read_text().splitlines())
    assert (call["run"], call["billing"]) == ("vendors@1", "billed")


def test_an_export_that_is_terminated_keeps_the_old_file_and_leaves_no_other(night, shell, monkeypatch):
    def terminate(*_):
        assert callable(signal.getsignal(signal.SIGTERM))
        signal.raise_signal(signal.SIGTERM)

    night.run(urls=sites(1))
    shell("export", "job", "-o", "out/a.jsonl")
    monkeypatch.setattr("nightcrawl.output.tables.export.write_jsonl", terminate)
    shell("export", "job", "-o", "out/a.jsonl", code=130)
    assert ["site0" in path.read_text() for path in (night.folder / "out").iterdir()] == [True]


def test_the_commands_that_show_suggests_lead_to_the_same_database(night, shell):
    night.sandbox.fetch = lambda call: failure(504)
    shell("run", night.job("my job", urls=sites(1), retry={"attempts": 1}), "--db", "own.db")
    told = shell("show", "my job", *sites(1), "--db", "own.db").out
    assert "nightcrawl resume 'my job@1' --retry-failed --db own.db\n" in told
    assert "-o results.csv --db own.db" in shell("show", "my job", "zzz", "--db", "own.db", code=2).err
