"""Time `diff`, and score the rules for noise on labelled changes.

    python benchmarks/diff.py [--pages 1000] [--megabytes 5]
    python benchmarks/diff.py --labelled CHANGES.jsonl.gz

Each labelled line is {"label", "old", "new"}. The label is "noise" or "substantive". Times are CPU times.
"""

import argparse
import gzip
import json
import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import nightcrawl
from nightcrawl.api.store import open_store
from nightcrawl.output.diff import format_diff
from nightcrawl.sandbox import KEY, Sandbox, page, prose
from nightcrawl.settings import Where, load_settings
from nightcrawl.text.changes import changed_lines, is_substantive, substantive_changes
from nightcrawl.watch.diff import compare

WORDS = prose("words", 20).replace(".", "").lower().split()


def lines_of(size, seed=0):
    """Paragraphs, headings, items with links and rows of a table."""
    chance, lines = random.Random(seed), []
    while size > 0:
        n, words = len(lines), " ".join(chance.choices(WORDS, k=8))
        paragraph = " ".join(f"The {' '.join(chance.choices(WORDS, k=12))}." for _ in range(3))
        kinds = [f"## Part {n}", paragraph, f"- **{n}** [{words}](/p{n}?v=1)", paragraph, f"| {words} | ${n} |"]
        lines.append(kinds[n % len(kinds)])
        size -= len(lines[-1]) + 1
    return lines


def edited(lines):
    """A price, a word, a new paragraph and a date stamp."""
    lines = [*lines, "Last updated: 2 May 2027"]
    lines[4] = lines[4].replace("$", "$1")
    lines[len(lines) // 10 * 5 + 1] += " This is not so in Chile."
    lines.insert(len(lines) - 20, prose("new", 1))
    return lines


def time_diff(pages):
    """Two real runs against the sandbox, and then what the command does. In a third of the pages every link changes."""
    old = ["\n".join(lines_of(50_000, seed)) for seed in range(30)]
    new = ["\n".join(edited(text.split("\n"))) if n % 3 else text.replace("v=1", "v=2") for n, text in enumerate(old)]
    sandbox = Sandbox(100_000, 100_000)
    with tempfile.TemporaryDirectory() as folder, sandbox.in_thread():
        os.environ.update(DEEPSEEK_API_KEY=KEY, DEEPSEEK_BASE_URL=sandbox.url, NIGHTCRAWL_NOTIFY="")
        os.environ.update(NIGHTCRAWL_DB=f"{folder}/db", NIGHTCRAWL_FETCH_QPS="100000", HOME=folder)
        places = {f"https://site{n}.example/": n % len(old) for n in range(pages)}
        job = Path(folder, "watch.yaml")
        job.write_text(json.dumps({"urls": list(places), "fetch": {"check_content": False}, "budget": {"cost": 100}}))
        for texts in (old, new):
            sandbox.fetch = lambda call, texts=texts: page(f"{texts[places[call.target]]}\n{call.target}")
            nightcrawl.run(job)
        with open_store(load_settings(Where())) as store, store.reading("watch") as (tx, run):
            began = time.process_time()
            diff = compare(tx, run)
            format_diff(diff)
            spent = time.process_time() - began
    print(f"{len(diff.changed):,} changed pages of 50 KB: {1000 * spent / pages:.1f} ms a page")


def shapes(size):
    lines = lines_of(size)
    text = "\n".join(lines)
    yield "a few edits", text, "\n".join(edited(lines))
    yield "one long line", " ".join(lines), " ".join(edited(lines))
    yield "all lines reordered", text, "\n".join(random.Random(1).sample(lines, len(lines)))
    yield "nothing in common", text, "\n".join(lines_of(size, seed=1))
    chinese = "".join(random.Random(2).choices([chr(0x4E00 + n) for n in range(2000)], k=size // 3))
    yield "one Chinese line", chinese, f"前{chinese[: size // 6]}不{chinese[size // 6 :]}后"


def time_shapes(megabytes):
    sizes = (int(megabytes * 100_000), int(megabytes * 1_000_000))
    print(f"\nSeconds for two pages of  {megabytes / 10:g} MB  {megabytes:g} MB")
    for small, large in zip(*map(shapes, sizes), strict=True):
        spent = []
        for _, old, new in (small, large):
            began = time.process_time()
            substantive_changes(old, new), changed_lines(old, new)
            spent.append(time.process_time() - began)
        print(f"{small[0]:<24} {spent[0]:7.2f} {spent[1]:5.2f}")


def score(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        found = Counter((pair["label"], is_substantive(pair["old"], pair["new"])) for pair in map(json.loads, lines))
    for label in ("substantive", "noise"):
        print(f"{label}: {found[label, True]} of {found[label, True] + found[label, False]} reported")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--megabytes", type=float, default=5)
    parser.add_argument("--labelled", type=Path)
    arguments = parser.parse_args()
    if arguments.labelled:
        score(arguments.labelled)
    else:
        time_diff(arguments.pages)
        time_shapes(arguments.megabytes)
