"""One trial's surroundings: a fresh folder, database and sandbox, and the programs that are run in them."""

import json
import os
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import yaml

from cluster import MISSING, Cluster, find_programs
from figures import require
from nightcrawl.sandbox import KEY
from nightcrawl_db import runs
from nightcrawl_db.engine.database import Database
from processes import Process
from scene import LIFTED, RESULTS
from service import Service

SQLITE, POSTGRES = ENGINES = ("SQLite", "PostgreSQL")
EVERY_RESULT = {"pages": RESULTS, "domain_qps": LIFTED}
"""The `fetch` section of a job that reads all that its searches find, as fast as the lane allows."""

_PEERS = Path(__file__).resolve().parent / "peers"


def rows_of(path):
    with path.open() as lines:
        yield from map(json.loads, lines)


class Trial:
    """Everything that it starts is ended, and everything that it writes removed, when its `with` block ends."""

    def __init__(self, scene, engine=SQLITE, program=None):
        """`program` is the `nightcrawl` of another release."""
        self._scene, self._engine = scene, engine
        self._program = program or Path(sys.executable).with_name("nightcrawl")
        self._numbers = count(1)

    def __enter__(self):
        with ExitStack() as stack:
            # Not under /tmp, which is often in memory, where an fsync costs nothing.
            self.folder = Path(stack.enter_context(TemporaryDirectory(prefix="nightcrawl-bench-", dir="/var/tmp")))
            if self._engine == POSTGRES:
                require(find_programs(), MISSING)
                with patch("tempfile.tempdir", str(self.folder.parent)):
                    self.database = stack.enter_context(Cluster(durable=True)).create_database()
            else:
                self.database = str(self.folder / "nightcrawl.db")
            self._stack = stack
            self.change_scene(self._scene)
            self._stack = stack.pop_all()
        return self

    def change_scene(self, scene):
        """Give the programs that are started from now on a fresh sandbox, and its limits as their settings."""
        self.service = self._stack.enter_context(Service(scene))
        # Nothing is inherited, so no real key, proxy or notification address can reach a child.
        self.environment = {
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "PATH": os.defpath,
            "DEEPSEEK_API_KEY": KEY,
            "DEEPSEEK_BASE_URL": self.service.url,
            "NIGHTCRAWL_DB": self.database,
            "NIGHTCRAWL_SEARCH_QPS": str(scene.search_qps),
            "NIGHTCRAWL_FETCH_QPS": str(scene.fetch_qps),
        }

    def __exit__(self, *_):
        self._stack.close()

    def job(self, name, **sections):
        path = self.folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump(sections))
        return path

    def nightcrawl(self, *arguments):
        return self._start([self._program, *arguments])

    def python(self, code):
        return self._start([sys.executable, "-c", code])

    def start_workers(self, job, processes):
        """Start several processes on one run, and give them once they are all at work and calls are arriving."""
        workers = [self.nightcrawl("run", job) for _ in range(processes)]
        for worker in workers:
            worker.until_at_work()
        self.until_heard(self.service.heard() + 1, workers[0])
        return workers

    def read_everything(self, name, searches):
        """Make the searches and read all that they find, as the first work of the trial. Gives the ended process."""
        job = self.job(name, queries=searches, fetch=EVERY_RESULT, budget={"calls": LIFTED})
        process = self.nightcrawl("run", job).wait()
        self.require_read(name, len(searches))
        return process

    def peer(self, program, name, queries, *arguments):
        """Start a program of peers/. It works in the folder `name`, which a restart finds as it was left."""
        folder = self.folder / name
        folder.mkdir(exist_ok=True)
        (folder / "queries.txt").write_text("\n".join(queries))
        return self._start([sys.executable, _PEERS / f"with_{program}.py", folder, *map(str, arguments)])

    def status(self, run):
        return json.loads(self.nightcrawl("status", run, "--json").wait().output)

    def exported(self, run, table):
        path = self.folder / f"{run}-{table}.jsonl"
        self.nightcrawl("export", run, "--table", table, "-o", path).wait()
        return rows_of(path)

    def fed(self, name):
        """The URLs whose text is in a peer's feed."""
        urls = set()
        with (self.folder / name / "feed.jsonl").open() as lines:
            for line in lines:
                try:
                    item = json.loads(line)
                except ValueError:  # torn by a kill
                    continue
                if item.get("content"):
                    urls.add(item["url"])
        return urls

    def require_read(self, run, searches):
        """The run has finished with every result read, and both its ledger and the sandbox billed each call once."""
        status, pages = self.status(run), searches * RESULTS
        found = status["state"], status["urls"].get("content_received", 0), status["calls"]["billed"]
        require(found == ("finished", pages, searches + pages), f"{pages} pages were to be read, but: {status}")
        self.require_bill(searches + pages)

    def require_bill(self, calls):
        require(self.service.bill() == calls, f"The sandbox billed {self.service.bill()} calls, not {calls}.")

    def until_heard(self, calls, process, seconds=900):
        """Wait until the sandbox has heard this many calls in all, which `process` is to make."""
        give_up = time.monotonic() + seconds
        while True:
            was_running = process.is_running
            if self.service.heard() >= calls:
                return
            require(was_running and time.monotonic() < give_up, f"Call {calls} never came. {process.last_words}")
            time.sleep(0.05)

    def start_calling(self, *arguments):
        """Start a command, and give it with the seconds that it took to make its first call."""
        before = self.service.heard()
        process = self.nightcrawl(*arguments)
        self.until_heard(before + 1, process)
        return process, self.service.arrivals(before)[0].at - process.started_at

    def until_stored(self, job, process):
        """Wait until all the queries and URLs of the job's run are in the database."""
        with self.opened() as database:
            while True:
                with database.reading() as tx:
                    if runs.named(tx, job).intake_at is None:
                        return
                require(process.is_running, f"The job was never stored. {process.last_words}")
                time.sleep(0.25)

    def opened(self):
        return closing(Database(self.database))

    @contextmanager
    def in_process(self):
        """Give the Python API the environment that the commands get."""
        with patch.dict(os.environ, self.environment, clear=True):
            yield

    def _start(self, command):
        process = Process(command, self.environment, self.folder, f"process-{next(self._numbers)}")
        self._stack.callback(process.kill)
        return process
