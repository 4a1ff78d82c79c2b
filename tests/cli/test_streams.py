"""A real process, at a terminal and as cron starts it."""

import os
import select
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from stage import plain_fetch, sites, until

pytestmark = [pytest.mark.on("sqlite"), pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")]


class Screen:
    """A command at a terminal 80 columns wide."""

    def __init__(self, night, *words):
        self._keyboard, line = os.openpty()
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
        self.process = night.start(*words, stdin=line, stdout=line, stderr=line, env=environment).popen
        os.close(line)
        self._shown = b""

    def text(self):
        with suppress(OSError):  # the other end has closed
            while select.select([self._keyboard], [], [], 0)[0] and (more := os.read(self._keyboard, 4096)):
                self._shown += more
        return self._shown.decode(errors="replace")

    def type(self, keys):
        os.write(self._keyboard, keys.encode())

    def wait(self):
        until(lambda: self.text() and self.process.poll() is not None)
        text = self.text()
        os.close(self._keyboard)
        return self.process.returncode, text


@pytest.fixture
def release(night):
    """The second page is held back until this is set, so the run lasts for as long as the test needs."""
    released = threading.Event()

    def fetch(call):
        return plain_fetch(call, hang_up="site1" in call.target and not released.is_set())

    night.sandbox.fetch = fetch
    night.job(urls=sites(2), retry={"backoff": "20ms", "attempts": 99})
    return released


def test_help_loads_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "nightcrawl", "run", "--help"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in loaded and not loaded & {"sqlalchemy", "aiohttp", "pyarrow", "pydantic"}


def test_a_terminal_gets_live_progress_and_commands_that_are_not_wrapped(night, release):
    database = "a-long-name-" * 6 + ".db"
    screen = Screen(night, "run", "job.yaml", "--db", database)
    until(lambda: "1/2 covered, 1 page, 0 unavailable, USD 0.00075" in screen.text())
    release.set()
    code, text = screen.wait()
    assert code == 0 and "\x1b[" in text and "job@1 finished" in text
    assert f"  nightcrawl report job@1 -o job.html --db {database}" in text.splitlines()


def test_a_log_gets_plain_lines_of_progress(night, release):
    log = night.folder / "log"
    program = "from nightcrawl.cli import main, terminal; terminal._PLAIN_EVERY = 0; main()"
    with log.open("w") as file:
        process = subprocess.Popen([sys.executable, "-c", program, "run", night.folder / "job.yaml"], stderr=file)
    with process:
        try:
            until(lambda: "\n1/2 covered, 1 page" in log.read_text())
        finally:
            release.set()
    assert process.returncode == 0 and not {*b"\x1b\r"} & {*log.read_bytes()}


def test_a_terminal_is_asked_before_unfinished_work_is_paid_for_again(night):
    night.run(urls=sites(2), budget={"calls": 1})
    screen = Screen(night, "run", "job.yaml")
    until(lambda: "[y/N]" in screen.text())
    screen.type("\n")
    code, text = screen.wait()
    assert code == 2 and "No run was started" in text
    assert (night.status().run, night.sandbox.bill) == ("job@1", 1)


def test_a_reader_that_has_gone_leaves_the_exit_code_and_the_outputs_alone(night):
    reader, writer = os.pipe()
    os.close(reader)
    job = night.job(urls=sites(2), budget={"calls": 1}, outputs=["a.csv"])
    process = night.start("run", job, stdout=writer, stderr=writer).popen
    os.close(writer)
    assert process.wait(120) == 3 and (night.folder / "a.csv").exists()


def test_a_run_needs_no_standard_stream(night):
    command = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", sys.executable, "-m", "nightcrawl", "run"]
    assert subprocess.run([*command, night.job(urls=sites(1))]).returncode == 0
    assert night.status().urls.content_received == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_result_that_does_not_fit_on_the_disk_exits_1(night):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in night.start("plan", night.job(urls=sites(1)), stdout=full).wait(1).err


def test_json_is_exact_in_a_locale_without_chinese(night):
    job = night.job(queries=["café 导出 𠮷"])
    said = night.start("plan", job, "--json", env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "latin-1"}).wait()
    assert said.json["examples"] == ["café 导出 𠮷"]
