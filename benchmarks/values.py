"""How often a model's cells are right, by status, on contracts with people's labels.

It asks the model that your settings name, with your key, and spends at most --cap. It serves the contracts on loopback.

CONTRACTS is JSON Lines in xz, a contract each: `text`, and `values` with `law`, `signed`, `notice` (days) and `renewal`
(years). A null says that the contract does not state it, and a value that is left out is not scored.
"""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

import figures

sys.path.append(str(figures.ROOT / "tests"))

from nightcrawl.cells.checks.value import is_written
from website import Site, plain

QUESTIONS = {
    "law": ("text", "governing law", "The law of which state or country governs this contract?"),
    "signed": ("date", "agreement dated as of", "What is the date of this contract?"),
    "notice": (
        "number",
        "notice of non-renewal days",
        "How many days' notice is needed to stop this contract from renewing?",
    ),
    "renewal": ("number", "renewal term years", "For how many years is this contract renewed after its initial term?"),
}


def fill(contracts, options, folder):
    """The sheet's rows, and the run's status."""
    with Site() as site:
        site.pages = {f"/{number}": plain(contract["text"]) for number, contract in enumerate(contracts)}
        job = {
            "rows": [{"contract": site.url + path} for path in site.pages],
            "urls": ["{contract}"],
            "queries": [
                {"id": name, "query": query, "question": question, "type": kind}
                for name, (kind, query, question) in QUESTIONS.items()
            ],
            "search": {"provider": "library"},
            "fetch": {"provider": "direct", "domain_qps": 100},
            "answer": {"model": options.model} | json.loads(options.answer),
            "budget": {"cost": options.cap},
        }
        (folder / "values.yaml").write_text(yaml.safe_dump(job))
        own = {
            "NIGHTCRAWL_DB": str(folder / "values.db"),
            "NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1",
            "NIGHTCRAWL_NOTIFY": "",
        }

        def nightcrawl(*words):
            program = Path(sys.executable).with_name("nightcrawl")
            return subprocess.run([program, *words], env=os.environ | own, stdout=subprocess.PIPE, check=False)

        if nightcrawl("run", folder / "values.yaml").returncode == 2:
            sys.exit(2)
    nightcrawl("export", "values", "--table", "sheet", "-o", folder / "sheet.jsonl")
    rows = list(map(json.loads, (folder / "sheet.jsonl").read_text().splitlines()))
    return rows, json.loads(nightcrawl("status", "values", "--json").stdout)


def is_right(value, label):
    """A text is right if it names the label's place, as "the State of Delaware" does."""
    return is_written(label, value) if isinstance(value, str) and isinstance(label, str) else value == label


def report(contracts, rows):
    counts = Counter(
        (row[f"{name}_status"], is_right(row[name], label))
        for contract, row in zip(contracts, rows, strict=True)
        for name, label in contract["values"].items()
    )
    yield "| Status | Cells | Right | Share |\n|---|--:|--:|--:|"
    for status in sorted({status for status, _ in counts}):
        right, cells = counts[status, True], counts[status, True] + counts[status, False]
        yield f"| `{status}` | {cells} | {right} | {right / cells:.0%} |"
    yield "\nAn empty cell is right where the label says that the contract does not state the value."


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("--cap", required=True, help="the most that the run may cost, as budget.cost")
    parser.add_argument("--model", default="deepseek-flash")
    parser.add_argument("--first", type=int, help="use only so many contracts")
    parser.add_argument("--answer", default="{}", help="other keys of the job's answer section, as JSON")
    parser.add_argument("--folder", type=Path, help="keep the job, its database and its sheet here")
    options = parser.parse_args()
    with lzma.open(options.contracts, "rt", encoding="utf-8") as lines:
        contracts = [json.loads(line) for line in lines][: options.first]
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.folder or Path(scratch)).mkdir(exist_ok=True)
        rows, status = fill(contracts, options, folder)
    print("\n".join(report(contracts, rows)))
    calls, cost = status["calls"]["by_kind"]["chat"]["total"], status["cost"]
    print(f"{status['state']}: {calls} model calls, at most {cost['currency']} {cost['at_most']}.")


if __name__ == "__main__":
    main()
