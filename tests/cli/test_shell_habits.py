"""Pipes, logs and completion, and what Windows does otherwise. Windows itself is only imitated."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from nightcrawl.cli import asking, printing
from nightcrawl.errors import OutputError
from nightcrawl.output import hints
from nightcrawl.sandbox import KEY, page, prose
from nightcrawl.settings import Where
from nightcrawl.text.passwords import hide_passwords
from stage import plain_fetch, sites

pytestmark = pytest.mark.on("sqlite")


def test_a_job_from_stdin_is_planned_and_run_with_paths_from_the_current_folder(night, shell):
    (night.folder / "rows.csv").write_text("site\na.example\n")
    job = "name: 管道\nrows: rows.csv\nurls: ['https://{site}/']\noutputs: [out.csv]\n".encode("utf-8-sig")
    assert shell("plan", "-", "--json", stdin=job).json["direct_urls"] == 1
    assert shell("run", "-", "--json", stdin=job).json["run"] == "管道@1"
    assert "a.example" in (night.folder / "out.csv").read_text(encoding="utf-8")
    assert "<stdin>:1: a job with no file needs a `name`" in shell("run", "-", stdin=b"queries: [a]", code=2).err
    assert "<stdin>" in shell("plan", "-", stdin=b"", code=2).err


def test_a_table_goes_to_stdout_alone_and_exactly(night, shell):
    night.run(urls=sites(2))
    shell("export", "job", "-o", "table.txt", "--format", "jsonl")
    said = shell("export", "job", "-o", "-", "--format", "jsonl")
    assert (said.out, said.err) == ((night.folder / "table.txt").read_text(encoding="utf-8"), "")
    assert shell("export", "job", "-o", "-", "--format", "csv").out.startswith("run,query_id,")
    assert "--format" in shell("export", "job", "-o", "-", code=2).err
    assert "name a file" in shell("export", "job", "-o", "-", "--format", "xlsx", code=2).err
    assert not (night.folder / "-").exists()


def test_a_table_whose_reader_has_had_enough_is_no_fault(night):
    night.sandbox.fetch = lambda call: page(prose(call.target, 300))
    night.run(urls=sites(5))
    process = night.start("export", "job", "-o", "-", "--format", "jsonl").popen
    assert json.loads(process.stdout.readline())["url"] == sites(1)[0]
    process.stdout.close()
    assert (process.wait(60), process.stderr.read()) == (0, "")


def test_show_gives_json(night, shell):
    night.run(urls=sites(1))
    shown = shell("show", "job", *sites(1), "--json").json
    assert (shown["state"], shown["reason"], len(shown["calls"])) == ("content_received", None, 1)
    assert shown["text"] == night.rows()[0]["content"]


def test_the_schema_is_printed(shell):
    assert {"queries", "crawl"} < set(shell("schema").json["properties"])


def test_each_v_logs_more_on_stderr_and_no_key(night, shell):
    job = night.job(urls=sites(1))
    quiet, calls, split = (shell(*words, job, "--json") for words in (["run"], ["run", "-vv"], ["-v", "run", "-v"]))
    assert "site0" not in quiet.err and "site0" in calls.err and "site0" in split.err
    assert calls.json["state"] == "finished" and KEY not in calls.err
    decisions = shell("run", job, "-v").err
    assert "site0" not in decisions and "The database is" in decisions and "The database is" not in quiet.err


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_a_runs_name(night, shell):
    night.run("vendors", urls=sites(1))
    program = shell("completion", "bash").out + (
        "\nCOMP_WORDS=(nightcrawl status ven); COMP_CWORD=2; "
        f'_nightcrawl_completion "{Path(sys.executable).parent}/nightcrawl"'
        '\necho "${COMPREPLY[@]}"'
    )
    assert subprocess.run(["bash", "-c", program], capture_output=True, text=True).stdout == "vendors vendors@1\n"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("see https://ann:hunter2@a.example/x.", "see https://ann:***@a.example/x."),
        ("postgresql://me:p@ss/w#rd@db/x", "postgresql://me:***@db/x"),
        ("postgresql://db/x?user=me&password=hush&a=1", "postgresql://db/x?user=me&password=***&a=1"),
        ("https://a.example:8080/@ann and me@a.example", None),
        ("http://[::1]:8080/@ann", None),
    ],
)
def test_a_password_is_hidden_and_nothing_else_is(typed, shown):
    assert hide_passwords(typed) == (shown or typed)


@pytest.mark.parametrize(
    "typed", ["status URL", "status job URL", "show job URL", "run URL", "URL", "run a --first URL"]
)
def test_a_password_typed_in_the_wrong_place_is_not_repeated(night, shell, typed):
    night.run(urls=sites(1))
    said = shell(*typed.replace("URL", "postgresql://me:hunter2@127.0.0.1:9/x").split(), code=2)
    assert "hunter2" not in said.err + said.out


def as_on_windows(monkeypatch, module):
    monkeypatch.setattr(module, "sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))


def test_a_command_for_windows_has_double_quotes_and_plain_backslashes(monkeypatch):
    as_on_windows(monkeypatch, hints)
    line = hints.command_line(Where(db=r"C:\data\厂商.db"), "export", "my job@1", "-o", "a,b&c", "C:\\my files\\")
    assert line == r'nightcrawl export "my job@1" -o "a,b&c" "C:\my files\\" --db C:\data\厂商.db'


@pytest.mark.parametrize(("keys", "answer"), [(None, None), ("y\r\n", True), ("\r\n", False)])
def test_a_question_on_windows_does_not_wait_for_ever(monkeypatch, keys, answer):
    as_on_windows(monkeypatch, asking)
    asking.sys.stdin = asking.sys.stderr = SimpleNamespace(isatty=lambda: True, readline=lambda: keys)
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(kbhit=lambda: keys is not None))
    monkeypatch.setattr(asking, "_WINDOWS_WAIT", 0)
    assert asking.ask("Go on?") is answer


@pytest.mark.skipif(sys.platform == "win32", reason="stands in for Ctrl+Break with a POSIX signal")
def test_ctrl_break_stops_a_run_as_ctrl_c_does(night, shell, monkeypatch):
    def press(call):
        assert callable(signal.getsignal(signal.SIGUSR1))
        signal.raise_signal(signal.SIGUSR1)
        return plain_fetch(call)

    monkeypatch.setattr(signal, "SIGBREAK", signal.SIGUSR1, raising=False)
    night.sandbox.fetch = press
    job = night.job(urls=[f"https://a.example/{n}" for n in range(2)], fetch={"domain_qps": 0.01})
    status = shell("run", job, "--json", code=130).json
    assert (status["reason"], status["urls"]["content_received"]) == ("interrupted", 1)


def test_an_invalid_argument_is_a_closed_pipe_on_windows_alone(monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("click.echo", refuse)
    monkeypatch.setattr(printing, "_discard", lambda stream: None)
    with pytest.raises(OutputError):
        printing.print_text("a")
    as_on_windows(monkeypatch, printing)
    printing.print_text("a")


@pytest.mark.on("sqlite")
def test_an_export_never_replaces_the_database(night, shell):
    night.run(urls=sites(1))
    assert (
        "the database itself"
        in shell("export", "job", "-o", os.environ["NIGHTCRAWL_DB"], "--format", "csv", code=2).err
    )
    assert len(night.rows()) == 1
