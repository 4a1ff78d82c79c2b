"""How `run` ends: its exit code, its summary, the command that it suggests, and whom it tells."""

import shlex
import signal
import sys

import pytest

from nightcrawl.cli.exits import BY_REASON
from nightcrawl.sandbox import failure, found, page, prose
from nightcrawl_db.enums import Stop
from nightcrawl_db.errors import StoreError
from stage import plain_fetch, sites, until

pytestmark = pytest.mark.on("sqlite")


def suggested(said):
    return [shlex.split(line)[1:] for line in said.err.splitlines() if line.startswith("  nightcrawl ")]


def test_a_run_with_gaps_has_finished_and_exits_0(night, shell):
    night.sandbox.fetch = lambda call: failure(404) if "site0" in call.target else plain_fetch(call)
    said = shell("run", night.job(urls=sites(3)))
    assert said.out.splitlines() == [
        "job@1 finished",
        "  Coverage  2 of 3 URLs read",
        "  Pages     2 read, 1 unavailable",
        "  Reasons   1 not_retrieved",
        "  Calls     2 billed, 1 free, 0 unknown",
        "  Cost      USD 0.0015",
    ]
    assert said.err.startswith("Starting job@1: 3 URLs.")


def test_an_output_that_fails_after_the_run_exits_1(night, shell):
    def block_the_output(call):
        (night.folder / "a.csv").mkdir()
        return plain_fetch(call)

    night.sandbox.fetch = block_the_output
    said = shell("run", night.job(urls=sites(1), outputs=["a.csv", "b.csv"]), code=1)
    assert "a.csv cannot be written" in said.err and "Wrote     b.csv" in said.out


@pytest.mark.parametrize(
    ("budget", "flag"),
    [({"calls": 2}, "--max-calls"), ({"cost": 0.002}, "--max-cost"), ({"calls": 2, "cost": 1}, "--max-calls")],
)
def test_a_spent_cap_exits_3_and_names_the_flag_that_raises_it(night, shell, budget, flag):
    said = shell("run", night.job(urls=sites(4), budget=budget), "--json", code=3)
    assert (said.json["state"], said.json["reason"]) == ("stopped", "budget")
    ((*words, _),) = suggested(said)
    assert words == ["resume", "job@1", flag]
    assert shell(*words, "9", "--json").json["urls"]["content_received"] == 4


def test_a_deadline_exits_3(night, shell):
    job = night.job(urls=[f"https://a.example/{n}" for n in range(3)], fetch={"domain_qps": 0.01})
    assert "stopped at its deadline" in shell("run", job, "--deadline", "200ms", code=3).out


@pytest.mark.parametrize(("status", "reason"), [(401, "bad_key"), (402, "no_balance")])
def test_a_fault_of_the_account_exits_4_and_run_continues_once_it_is_mended(night, shell, status, reason):
    night.sandbox.fetch = lambda call: failure(status)
    said = shell("run", night.job(urls=sites(2)), "--json", code=4)
    assert said.json["reason"] == reason and "Error: " in said.err
    assert "Cause" in shell("status", "job").out
    night.sandbox.fetch = plain_fetch
    assert "Continuing job@1" in shell("run", "job.yaml").err


def test_a_night_of_gaps_exits_5(night, shell):
    night.sandbox.search = lambda call: found()
    assert "under its min_coverage" in shell("run", night.job(queries=["tides"], min_coverage=0.5), code=5).out


def test_every_reason_to_stop_has_its_code():
    assert {reason: BY_REASON[reason] for reason in Stop} == {
        **dict.fromkeys(["deadline", "budget"], 3),
        **dict.fromkeys(["bad_key", "no_balance", "this_machine", "bad_base_url", "outage", "model_refuses"], 4),
        "interrupted": 130,
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("way", ["signal", "stop"])
def test_an_interrupted_run_exits_130_and_run_continues_it(night, shell, way):
    night.sandbox.fetch = lambda call: failure(503)
    process = night.start("run", night.job(urls=sites(1), retry={"backoff": "20ms", "attempts": 99}))
    until(lambda: night.sent("fetch"))
    if way == "stop":
        assert "Asked 1 process on job@1" in shell("stop", "job").out
    else:
        process.popen.send_signal(signal.SIGINT)
    said = process.wait(130)
    assert "job@1 was interrupted" in said.out and suggested(said) == [["resume", "job@1"]]
    assert "job@1 is not running" in shell("stop", "job").out
    night.sandbox.fetch = plain_fetch
    assert "Continuing job@1" in shell("run", "job.yaml").err


def test_the_suggested_commands_work_as_they_are_printed(night, shell):
    job = night.job("厂商 表", urls=sites(1))
    shell("run", job, "--db", "my runs.db")
    night.sandbox.fetch = lambda call: page(prose("another text", 3))
    commands = suggested(shell("run", job, "--db", "my runs.db"))
    assert [words[0] for words in commands] == ["diff", "report", "export"]
    assert "1 page changed" in [shell(*words).out for words in commands][0]  # noqa: RUF015 - each must run
    assert (night.folder / "厂商 表.html").exists() and (night.folder / "厂商 表.results.csv").exists()


def test_files_that_the_job_wrote_are_not_suggested_and_a_trial_leads_to_the_whole_job(night, shell):
    said = shell("run", night.job(urls=sites(3), outputs=["a.csv", "a.md"]), "--first", "1")
    assert "(a trial)" in said.out and "a.trial.csv" in said.out
    assert suggested(said) == [["run", "job.yaml"]]


@pytest.mark.on("postgres")
def test_a_suggested_command_holds_no_password(night, shell, address):
    said = shell("run", night.job(urls=sites(1)), "--db", address.replace("@", ":hush@"))
    assert "--db URL" in said.err and "hush" not in said.err + said.out


def test_starting_anew_names_the_unfinished_run_and_how_to_finish_it(night, shell):
    shell("run", night.job(urls=sites(2)), "--db", "own.db", "--max-calls", "1", code=3)
    said = shell("run", night.job(urls=sites(3)), "--db", "own.db")
    assert "job@1 is not continued" in said.err and "Starting job@2" in said.err
    assert suggested(said)[0] == ["resume", "job@1", "--max-calls", "N", "--db", "own.db"]


@pytest.fixture
def notes(night, inbox, monkeypatch):
    """Gives the messages that have arrived, as (title, body)."""
    monkeypatch.setenv("NIGHTCRAWL_NOTIFY", inbox.url)
    return lambda: [(note["title"], note["message"]) for note in inbox.notes]


def test_a_job_that_cannot_start_is_notified_unless_it_is_a_rehearsal(shell, notes):
    shell("run", "absent.yaml", "--sandbox", code=2)
    shell("run", "absent.yaml", code=2)
    ((title, body),) = notes()
    assert title == "absent could not start" and "no such job file" in body


def test_rehearsals_and_trials_notify_nobody(night, shell, notes):
    for flags in (["--sandbox"], ["--first", "1"], []):
        shell("run", night.job(urls=sites(1)), *flags)
    assert [title for title, _ in notes()] == ["job@2 finished"]


def test_the_command_in_a_notification_works_as_it_is_written(night, shell, notes):
    shell("run", night.job("my job", urls=sites(2)), "--db", "own.db", "--max-calls", "1", code=3)
    ((_, body),) = notes()
    words = shlex.split(body.partition(": nightcrawl ")[2].splitlines()[0].replace(" N ", " 9 "))
    assert shell(*words, "--json").json["state"] == "finished"


def test_a_cell_cannot_steer_the_terminal_the_log_or_a_notification(night, shell, notes):
    noise = "a\x1b]0;title\x07\x9b2J\u202e"
    (night.folder / "rows.csv").write_text(f"site,{noise}\n{noise},x\n", encoding="utf-8")
    job = night.job(rows="rows.csv", urls=["https://{site}/"])
    plan, run = shell("plan", job, "--json"), shell("run", job)
    fault = shell("run", night.job(rows="rows.csv", urls=["https://{absent}/"]), code=2)
    for text in (plan.out, plan.err, run.err, fault.err, notes()[-1][1]):
        assert "]0;title" in text and text.replace("\n", "").isprintable()
    assert noise in "".join(plan.json["warnings"])


def test_a_database_failure_in_mid_run_is_notified_as_that(night, shell, notes, monkeypatch):
    def fail(*_):
        raise StoreError("The disk is full.")

    monkeypatch.setattr("nightcrawl.scheduler.worker.tick", fail)
    shell("run", night.job(urls=sites(1)), code=1)
    shell("resume", "job", code=1)
    shell("run", "job.yaml", "--first", "1", code=1)
    assert notes() == [("job@1 broke off", "The disk is full.\nOnce that is fixed: nightcrawl resume job@1")] * 2
