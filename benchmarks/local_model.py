"""Fill a small sheet with a real model behind llama.cpp's server, and score it.

    python benchmarks/local_model.py LLAMA_SERVER MODEL.gguf [--context 768] [--threads 1]

The vendors are invented, and their pages are served on loopback. No key is used. It exits with 1 if a quote that is not
on its page was accepted.
"""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

import nightcrawl

QUESTIONS = {
    "days": ("backups kept days", "For how many days does {vendor} keep backups?", {"type": "number"}),
    "parquet": ("Parquet export", "Can {vendor} export Parquet?", {"type": "boolean"}),
    "law": ("terms governed law", "Which law governs {vendor}'s terms?", {"choices": ["Irish", "Swiss", "English"]}),
    "audit": ("last security audit", "When was {vendor}'s last security audit?", {"type": "date"}),
}
# For each question in turn, the right value and the page's paragraph. None: the page does not say.
VENDORS = {
    "Aster": [
        (30, "Aster keeps backups for thirty (30) days. Access logs are kept for 400 days."),
        (True, "Aster can export any table as CSV or Parquet. An export holds up to 5 GB."),
        ("Irish", "Aster's terms are governed by Irish law. Its support team works from Zurich."),
        (date(2026, 3, 3), "Aster's last security audit ended on 3 March 2026. The company opened on 9 May 2019."),
    ],
    "Cinder": [
        (14, "Cinder keeps backups for two weeks, in 3 regions."),
        (False, "Cinder does not offer Parquet export. Records can be downloaded as CSV."),
        ("English", "Cinder's terms are governed by English law, although the company is based in Dublin."),
        (None, "Cinder plans a first security audit, but has not had one yet."),
    ],
}
# Around the facts, and enough that a request with a whole page fills the context.
OTHER_TEXT = """\
{vendor} stores the records of small teams. More than 2,000 companies use it every day.
The Team plan costs $49 a month and includes 10 seats. Larger teams can ask our sales staff for an offer.
A trial lasts 21 days and needs no credit card. You can invite your colleagues as soon as you have signed up.
Invoices are sent on the first day of each month. They can be paid by card or by bank transfer within 45 days.
Support answers by e-mail from Monday to Friday. Most requests get a first reply within four hours.
All data is encrypted in transit and at rest. Administrators can require a second factor for every member.
The API allows 600 requests a minute. Client libraries are available for Python, Go and JavaScript.
We aim for an uptime of 99.9%. Planned maintenance is announced on the status page a week ahead.
Dashboards can be shared with a link. A guest can read them, but cannot change the records behind them.
The mobile app was released on 12 June 2024. It works offline and sends your edits when you are connected again.
You may cancel at any time from the billing page. Your plan then runs until the end of the paid period.
We tell customers about changes to these pages by e-mail. Earlier versions are available on request.
"""


class Site(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def paragraphs(vendor: str) -> list[str]:
    filler = OTHER_TEXT.format(vendor=vendor).splitlines()
    return [part for at, (_, fact) in enumerate(VENDORS[vendor]) for part in (*filler[3 * at : 3 * at + 3], fact)]


@contextmanager
def site(folder: Path) -> Iterator[str]:
    for vendor in VENDORS:
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs(vendor))
        (folder / f"{vendor}.html").write_text(f"<title>About {vendor}</title><main>{body}</main>", encoding="utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def model_server(options: argparse.Namespace) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = f"--host 127.0.0.1 --port {port} -c {options.context} -t {options.threads} -np 1 --temp 0".split()
    with subprocess.Popen([options.server, "-m", options.model, *flags], stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.5)
            else:
                sys.exit("The model's server did not start.")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def job(origin: str) -> dict[str, object]:
    return {
        "name": "local",
        "rows": [{"vendor": vendor} for vendor in VENDORS],
        "urls": [f"{origin}/{{vendor}}.html"],
        "search": {"provider": "library"},
        "fetch": {"provider": "direct"},
        "queries": [
            {"id": name, "query": f"{{vendor}} {words}", "question": question, **kind}
            for name, (words, question, kind) in QUESTIONS.items()
        ],
        "answer": {"model": "local", "max_steps": 3, "concurrency": 1},
    }


def score() -> int:
    """Print the figures, and count the accepted quotes that are not on their pages."""
    tally: Counter[str] = Counter()
    for row in nightcrawl.table("local", "sheet").to_pylist():
        for name, (right, _) in zip(QUESTIONS, VENDORS[row["vendor"]], strict=True):
            value, status = row[name], row[f"{name}_status"]
            tally[status if value is None else f"{'right' if value == right else 'wrong'} and {status}"] += 1
            print(f"{row['vendor']:9}{name:8}{right!s:11}{value!s:11}{status:12}{row[f'{name}_quote'] or ''}")
    claims = nightcrawl.table("local", "claims").to_pylist()
    accepted = [claim for claim in claims if claim["accepted"]]
    # Plain containment, so that the check is not measured by itself.
    false = sum(
        " ".join(claim["quote"].split()) not in " ".join(paragraphs(Path(claim["url"]).stem)) for claim in accepted
    )
    calls = [call for call in nightcrawl.table("local", "calls").to_pylist() if call["kind"] == "chat"]
    print(f"\nValues: {dict(tally)}")
    print(f"Quotes: {len(accepted)} accepted, {false} of them not on the page; {len(claims) - len(accepted)} rejected")
    print(f"Calls to the model: {len(calls)}, of which refused: {[call['error'] for call in calls if call['error']]}")
    return false


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("server")
    parser.add_argument("model")
    parser.add_argument("--context", type=int, default=768)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--db", help="keep the run in this new database")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, site(Path(folder)) as origin, model_server(options) as url:
        settings = {"CHAT_URL": url, "PRIVATE_HOSTS": "127.0.0.1", "DB": options.db or f"{folder}/local.db"}
        os.environ |= {f"NIGHTCRAWL_{name}": value for name, value in settings.items()} | {"NO_PROXY": "127.0.0.1"}
        nightcrawl.run(job(origin))
        sys.exit(score() > 0)


if __name__ == "__main__":
    main()
