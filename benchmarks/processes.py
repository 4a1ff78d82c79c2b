"""A child process, measured as a whole."""

import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL
from typing import NamedTuple

import psutil

from figures import require

_SAMPLE_EVERY = 0.02


class Process:
    """`cpu`, `seconds` and `exit_code` are set once it has ended. `peak_mb` is the peak so far."""

    def __init__(self, command, environment, folder, name):
        self._command = " ".join(map(str, command))
        self._stdout, self._stderr = folder / f"{name}.stdout", folder / f"{name}.stderr"
        self._ended = threading.Event()
        self.peak_mb = 0.0
        self.started_at = time.monotonic()
        with self._stdout.open("wb") as stdout, self._stderr.open("wb") as stderr:
            self._child = subprocess.Popen(
                command, env=environment, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
            )
        self.pid = self._child.pid
        for watch in (self._reap, self._sample_memory):
            threading.Thread(target=watch, daemon=True).start()

    @property
    def is_running(self):
        return not self._ended.is_set()

    @property
    def is_at_work(self):
        """Whether Nightcrawl has said that it has taken up its run."""
        return bool(re.search(r"^(Starting|Joining|Continuing) ", self._stderr.read_text(), re.MULTILINE))

    @property
    def output(self):
        return self._stdout.read_text()

    @property
    def last_words(self):
        return f"`{self._command}` said: {self._stderr.read_text()[-2000:]}"

    def until_at_work(self, seconds=120):
        """Or until it has ended."""
        give_up = time.monotonic() + seconds
        while not (self.is_at_work or self._ended.wait(_SAMPLE_EVERY)):
            require(time.monotonic() < give_up, f"Not at work after {seconds} s. {self.last_words}")

    def signal(self, number):
        if self.is_running:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.signal(SIGKILL)
        self.wait(expect=None)

    def wait(self, expect=0, seconds=900):
        """`expect` is the exit code that it must give, or None for any."""
        require(self._ended.wait(seconds), f"Still running after {seconds} s. {self.last_words}")
        require(expect in (None, self.exit_code), f"Exit {self.exit_code}, not {expect}. {self.last_words}")
        return self

    def _reap(self):
        _, status, usage = os.wait4(self.pid, 0)
        self.seconds = time.monotonic() - self.started_at
        self.cpu = usage.ru_utime + usage.ru_stime
        self.exit_code = self._child.returncode = os.waitstatus_to_exitcode(status)
        self._ended.set()

    def _sample_memory(self):
        # wait4's own peak starts from the parent's size at the fork, whereas VmHWM starts afresh at the exec.
        while not self._ended.wait(_SAMPLE_EVERY):
            with suppress(OSError):
                if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text()):
                    self.peak_mb = int(peak[1]) / 1024


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: list[float]  # the sum of the proportional set sizes, from time to time


def usage_of(process):
    """Of it and all that it starts, once it has ended. Nobody reaps a browser, so CPU is read while they live."""
    cpu, megabytes = 0.0, []
    while process.is_running:
        with suppress(psutil.Error):  # one of them has just ended
            family = [first := psutil.Process(process.pid), *first.children(recursive=True)]
            cpu = max(cpu, sum(sum(each.cpu_times()[:4]) for each in family))
            megabytes.append(sum(each.memory_full_info().pss for each in family) / 2**20)
        time.sleep(0.25)
    process.wait()
    return Usage(process.seconds, max(cpu, process.cpu), megabytes)


def cpu_so_far(pid):
    """Seconds used by a live process, and by the children that it has reaped."""
    return sum(map(int, _stat(pid)[11:15])) / os.sysconf("SC_CLK_TCK")


def parent_of(pid):
    return int(_stat(pid)[1])


def _stat(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
