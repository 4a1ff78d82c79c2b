"""Time the content check, and list the pages that it rejects. Its accuracy is measured by training/train.py.

    python benchmarks/content_check.py FOLDER_OF_HTML | PAGES.jsonl[.gz] ...

Each line of a file is {"title", "text"}.
"""

import argparse
import gzip
import json
import time
from collections.abc import Iterator
from pathlib import Path

from nightcrawl.providers.direct.parsing.documents import Refresh
from nightcrawl.providers.direct.parsing.extract import read_html
from nightcrawl.text.content.check import check_content


def pages_in(path: Path) -> Iterator[tuple[str, str]]:
    if path.is_dir():
        for file in sorted(path.rglob("*.html")):
            if not isinstance(read := read_html(file.read_text(encoding="utf-8", errors="replace"), None), Refresh):
                yield read[:2]
    else:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
            yield from ((page["title"], page["text"]) for page in map(json.loads, filter(str.strip, lines)))


def seconds_for(pages: list[tuple[str, str]]) -> float:
    start = time.process_time()
    for page in pages:
        check_content(*page)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--rejected", action="store_true", help="list each rejected page")
    options = parser.parse_args()
    pages = [page for path in options.paths for page in pages_in(path)]
    rejected = [(title, rejection) for title, text in pages if (rejection := check_content(title, text))]
    seconds = min(seconds_for(pages) for _ in range(3))
    print(f"{len(pages)} pages, {len(rejected)} rejected, {seconds / len(pages) * 1000:.2f} ms of CPU a page")
    for title, rejection in rejected if options.rejected else ():
        print(f"{title!r}: {rejection.reason}. {rejection.why}")


if __name__ == "__main__":
    main()
