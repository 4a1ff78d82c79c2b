"""How often the excerpt holds the answer, how often an unrelated page gets one, and the CPU that a question takes.

QUESTIONS is gzipped JSON Lines, a page each: `set`, `text`, and `questions` with `question` and `answers`.
POLICIES is the same with `document` (vendor/title) and `new` (the text).
"""

import argparse
import gzip
import json
import re
import time
from collections import defaultdict
from itertools import chain
from pathlib import Path
from statistics import mean, median

from nightcrawl.text.passages.select import excerpt

# For each query, what a policy that has the clause says, and what one that lacks it never says.
CLAUSES = {
    "minimum age": (
        r"\b(?:age of|at least|under) (?:1[3-8]|thirteen|sixteen|eighteen)\b|\b1[3-8]\)? years (?:old|of age)",
        r"\b1[3-8]\b.{0,20}(?:year|age|old)|(?:age|under|over|least).{0,20}\b1[3-8]\b"
        r"|(?:minimum|legal) age|age of|teen\b",
    ),
    "governing law": (
        r"\bgoverned\b[^.]{0,150}\blaws?\b",
        r"govern(?:ed|s|ing)?\b[^.]{0,200}law|laws?\b[^.]{0,200}govern(?:ed|s|ing)?\b",
    ),
    "arbitration clause": (r"(?:binding|individual|mandatory|final) arbitration", r"arbitra[tl]"),
    "data retention period": (
        r"\b(?:retain|keep|kept|stor)[^.]{0,150}(?:as long as|no longer than|\d+ (?:day|month|year))",
        r"retain|retention|\b(?:keep|kept|stor|delet)[^.]{0,200}(?:long|day|month|year|period)",
    ),
    "liability cap": (r"liab[^.]{0,250}(?:exceed|limited to the|greater of)", r"liab"),
    "class action waiver": (
        r"waive[^.]{0,150}class|class[^.]{0,80}waive",
        r"class\b.{0,40}(?:action|arbitration|proceeding)",
    ),
    "refund policy": (r"non-?refundable|(?:no|full|a) refund", r"refund|reimburse|money back"),
    "automatic renewal": (r"automatically renew|renew\w* automatically|auto-?renew", r"renew"),
}
PAGE_BYTES = 50_000


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def by_set(pages):
    sets = defaultdict(list)
    for page in pages:
        sets[page["set"]].append(page)
    return sets


def plain(question):
    """Without what a query would read as operators."""
    return re.sub(r'[-:"]', " ", question)


def report_questions(sets, alike):
    figures = defaultdict(list)
    for name, pages in sets.items():
        held, unrelated = [[], []], []
        for number, page in enumerate(pages):
            for asked in page["questions"]:
                found = excerpt(page["text"], plain(asked["question"])) or ""
                held[number % 2].append(any(answer in found for answer in asked["answers"]))
                if name not in alike:
                    unrelated.append(excerpt(pages[number - 1]["text"], plain(asked["question"])) is not None)
        figures["held"].append(mean(held[0] + held[1]))
        figures["held on pages not fitted on"].append(mean(held[1]))
        figures["unrelated pages with an excerpt"] += [mean(unrelated)] if unrelated else []
        print(f"{name}: {figures['held'][-1]:.1%}, {mean(held[1]):.1%} not fitted on", end="")
        print(f", {mean(unrelated):.1%} unrelated" if unrelated else "")
    print("mean:", ", ".join(f"{label} {mean(shares):.1%}" for label, shares in figures.items()))


def report_policies(policies, has_rows):
    """Without rows, the vendor's name is only typed in the query."""
    held, wrong = defaultdict(list), defaultdict(list)
    for policy in policies:
        vendor, text = policy["document"].partition("/")[0], policy["new"]
        for query, (clause, hint) in CLAUSES.items():
            found = excerpt(text, f"{vendor} {query}", name=vendor if has_rows else None)
            if re.search(clause, text, re.I):
                held[query].append(re.search(clause, found or "", re.I) is not None)
            elif not re.search(hint, text, re.I):
                wrong[query].append(found is not None)
    for query in [*CLAUSES, None] if has_rows else [None]:
        hits, misses = (each[query] if query else list(chain(*each.values())) for each in (held, wrong))
        name = query or ("all" if has_rows else "all, with no rows")
        print(f"{name}: held in {sum(hits)} of {len(hits)}; an excerpt without it in {sum(misses)} of {len(misses)}")


def report_cpu(sets):
    for name, pages in sets.items():
        first, further = [], []
        for number, page in enumerate(pages):
            joined = "\n\n".join(each["text"] for each in pages[number:] + pages[:number])
            text = joined.encode()[:PAGE_BYTES].decode(errors="ignore")
            for place, asked in enumerate(page["questions"][:4]):
                began = time.process_time()
                excerpt(text, plain(asked["question"]))
                (further if place else first).append(1000 * (time.process_time() - began))
        print(f"{name}: median CPU on 50 KB, {median(first):.1f} ms for a page's first question,", end=" ")
        print(f"{median(further):.1f} ms for a further one; mean of four, {mean(first + further):.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--policies", type=Path)
    parser.add_argument("--alike", nargs="*", default=["policyqa"], help="sets in which no page is unrelated")
    given = parser.parse_args()
    question_sets = by_set(read(given.questions))
    report_cpu(question_sets)
    report_questions(question_sets, given.alike)
    if given.policies:
        report_policies(read(given.policies), has_rows=True)
        report_policies(read(given.policies), has_rows=False)
