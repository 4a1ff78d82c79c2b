"""The share of a contract's clauses that are inside what is shown of it, and the CPU that a question takes.

CONTRACTS is JSON Lines in xz, a contract each: `text`, and `clauses` with `query`, `question` and `spans`.
"""

import argparse
import json
import lzma
import time
from collections import defaultdict
from itertools import islice
from pathlib import Path
from statistics import mean, median

from nightcrawl.text.passages.select import condense, excerpt, passages

PAGE_LENGTH = 8000
START = 60  # characters
ABSENT = "zebra giraffe"


def is_inside(spans, shown):
    """A clause may be longer than an excerpt, so the start of one of its spans is enough. Spacing does not count."""
    shown = " ".join(shown.split())
    return any(" ".join(span.split())[:START] in shown for span in spans)


def report_clauses(contracts):
    held, wrong = defaultdict(list), []
    for contract in contracts:
        for clause in contract["clauses"]:
            text, query, question = contract["text"], clause["query"], clause["question"]
            found = excerpt(text, query, question=question)
            if not clause["spans"]:
                wrong.append(found is not None)
                continue
            held["the excerpt"].append(is_inside(clause["spans"], found or ""))
            three = islice(filter(None, passages(text, query, question=question)), 3)
            held["three passages"].append(is_inside(clause["spans"], " ".join(three)))
            held[PAGE_LENGTH].append(is_inside(clause["spans"], condense(text, query, PAGE_LENGTH, question=question)))
    for shown, inside in held.items():
        print(f"inside {shown}: {mean(inside):.1%} of {len(inside)}")
    print(f"an excerpt without the clause: {mean(wrong):.1%} of {len(wrong)}")


def milliseconds(text, query, question=None):
    began = time.process_time()
    excerpt(text, query, question=question)
    return 1000 * (time.process_time() - began)


def report_cpu(contracts):
    """A space more makes a page one that has not been read yet."""
    for name, length in (("a contract", None), ("8 KB", PAGE_LENGTH)):
        spent = defaultdict(list)
        for number, contract in enumerate(contracts):
            text, clauses = contract["text"][:length], contract["clauses"]
            for place, label in enumerate(("the first question", "a further one")):
                clause = clauses[(number + place) % len(clauses)]
                spent[label].append(milliseconds(f"{text} ", clause["query"], clause["question"]))
            spent["the first, with no word on the page"].append(milliseconds(f"{text}  ", ABSENT))
        print(f"median CPU on {name}:", "; ".join(f"{label} {median(each):.2f} ms" for label, each in spent.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    with lzma.open(parser.parse_args().contracts, "rt", encoding="utf-8") as lines:
        given = [json.loads(line) for line in lines]
    report_clauses(given)
    report_cpu(given)
