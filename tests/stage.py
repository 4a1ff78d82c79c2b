"""A user's folder, with a sandbox for the service and a database of its own."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass

import nightcrawl
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.run import resume_run
from nightcrawl.api.store import open_store
from nightcrawl.sandbox import found, page, prose
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where, load_settings

WALL = "# Sign in\n\nYou must sign in to view this page.\n\nEmail\nPassword\nForgot password?"
QUICK = {"backoff": "5ms"}


def topics(count, prefix="topic"):
    return [f"{prefix} {n}" for n in range(count)]


def sites(count, prefix="site"):
    return [f"https://{prefix}{n}.example/" for n in range(count)]


def plain_search(call, **options):
    """Pages of this query alone, each on a domain of its own."""
    slug = call.target.encode().hex()[:50]
    return found(*(f"https://q{slug}-{n}.example/" for n in range(call.body["count"])), **options)


def plain_fetch(call, **options):
    return page(prose(call.target, 3), **options)


def until(condition, seconds=60):
    """Wait for something that another process does. The limit only keeps a failure from hanging."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "what the test waits for never happened"
        time.sleep(0.01)
    return value


@dataclass
class Said:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Process:
    def __init__(self, words, folder, **options):
        pipe = subprocess.PIPE
        options = {"stdin": subprocess.DEVNULL, "stdout": pipe, "stderr": pipe, "encoding": "utf-8"} | options
        self.popen = subprocess.Popen([sys.executable, "-Pm", "nightcrawl", *words], cwd=folder, **options)

    def wait(self, code=0):
        out, err = self.popen.communicate(timeout=120)
        assert "Traceback" not in err, err
        assert code in (None, self.popen.returncode), f"exit {self.popen.returncode}\n{out}\n{err}"
        return Said(self.popen.returncode, out, err)

    def kill(self):
        self.popen.kill()
        self.popen.communicate()


class Night:
    """The settings are in the environment, so they hold in this process and in those that it starts."""

    def __init__(self, folder, sandbox):
        self.folder, self.sandbox = folder, sandbox
        self.processes = []

    def job(self, name="job", **keys):
        """Write a job, and give its path. Domains are not throttled unless `fetch` says so."""
        keys["fetch"] = {"domain_qps": 10_000} | keys.get("fetch", {})
        path = self.folder / f"{name}.yaml"
        path.write_text(json.dumps(keys, ensure_ascii=False, indent=1), encoding="utf-8")
        return path

    def run(self, name="job", *, options=None, **keys):
        """Write a job if any keys are given, run it in this process, and give its `Status`."""
        return nightcrawl.run(self.job(name, **keys) if keys else self.folder / f"{name}.yaml", **options or {})

    def resume(self, run="job", *, retry_failed=False, **flags):
        return resume_run(run, Where(), Flags(**flags), RunObserver(), retry_failed=retry_failed).status

    def rows(self, table="results", run="job"):
        return nightcrawl.table(run, table).to_pylist()

    def store(self):
        """A context manager: `.database`, `.find_run(tx, name)`, `.status(tx, run)`."""
        return open_store(load_settings(Where()))

    @contextmanager
    def reading(self, run="job"):
        """Gives `tx, run, status`."""
        with self.store() as store, store.reading(run) as (tx, stored):
            yield tx, stored, store.status(tx, stored)

    def status(self, run="job"):
        with self.reading(run) as (_, _, status):
            return status

    def start(self, *words, **options):
        self.processes.append(Process([str(word) for word in words], self.folder, **options))
        return self.processes[-1]

    def command(self, *words, code=0):
        """Type a command in a process of its own, and check its exit code."""
        return self.start(*words).wait(code)

    def sent(self, lane):
        return [call for call in self.sandbox.calls if call.lane == lane]

    def targets(self, lane):
        return [call.target for call in self.sent(lane)]

    def assert_bill_is_bracketed(self, run="job"):
        calls = self.status(run).calls
        assert calls.billed <= self.sandbox.bill <= calls.billed + calls.unknown
