import os
import shutil
import subprocess

import openpyxl
import pytest

import nightcrawl
from nightcrawl.api.observer import RunObserver
from nightcrawl.api.run import run_job
from nightcrawl.sandbox import found, page, prose, tool_calls
from nightcrawl.scheduler.work.limits import Flags
from nightcrawl.settings import Where


class Office:
    """Runs a job about vendors. `values` has what the pages say, by vendor and query."""

    def __init__(self, night):
        self.night, self.folder = night, night.folder
        self.values, self.quotes, self.meanwhile, self.paragraphs = {}, {}, None, 3
        night.sandbox.search, night.sandbox.fetch, night.sandbox.chat = self._search, self._fetch, self._chat

    def quote(self, vendor, query):
        return self.quotes.get((vendor, query), f"Our policy says {self.values.get((vendor, query))} for this.")

    def _search(self, call):
        if self.meanwhile:
            edit, self.meanwhile = self.meanwhile, None
            edit()
        return found("https://docs.example/" + "/".join(call.target.split()[:2]))

    def _fetch(self, call):
        return page(f"{prose('a', self.paragraphs)}\n\n{self.quote(*call.target.split('/')[-2:])}")

    def _chat(self, call):
        vendor, query = call.target.split()[-3:-1]
        value, url = self.values.get((vendor, query)), f"https://docs.example/{vendor}/{query}"
        claims = [] if value is None else [{"claim": "So", "url": url, "quote": self.quote(vendor, query)}]
        return tool_calls(("submit_answer", {"answer": "", "value": value, "claims": claims}))

    def run(self, queries, **keys):
        """`queries` has each one's keys, by its id. Gives what the run delivered."""
        spelt = [
            {"id": name, "query": f"{{vendor}} {name}", "question": f"What of {{vendor}} {name} ?"} | own
            for name, own in queries.items()
        ]
        job = self.night.job(**{"queries": spelt, "answer": {"verify": False}, "fetch": {"pages": 1}} | keys)
        return run_job(job, Where(), Flags(), RunObserver()).delivered

    def book(self, name, **options):
        return openpyxl.load_workbook(self.folder / name, **options)

    def corrections(self):
        return [(row["row_key"], row["value"]) for row in nightcrawl.table("job", "corrections").to_pylist()]


@pytest.fixture
def office(night):
    return Office(night)


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Opens a file and saves it again, perhaps as another kind. Gives the new file."""
    if not (program := shutil.which("soffice")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No LibreOffice. `apt install libreoffice-calc`.")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('libreoffice').as_uri()}"

    def convert(path, kind="xlsx"):
        words = [program, profile, "--headless", "--convert-to", kind, "--outdir", path.parent / "saved", path]
        subprocess.run(words, check=True, capture_output=True, timeout=120)
        return path.parent / "saved" / f"{path.stem}.{kind}"

    return convert
