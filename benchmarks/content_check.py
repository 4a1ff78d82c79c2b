"""Score and time the content check on labelled pages.

    python benchmarks/content_check.py PAGES.jsonl [--mistakes]

Each line is {"label", "title", "text"}. The label is "genuine", a reason, or one of the names in ALIASES.
"""

import argparse
import json
import statistics
import timeit
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from nightcrawl.evidence.content.check import Reason, Rejection, check_content

ALIASES = {
    "bot_challenge": Reason.BOT_CHECK,
    "cookie_wall": Reason.EMPTY_PAGE,
    "empty_shell": Reason.EMPTY_PAGE,
    "rate_limit_page": Reason.ERROR_PAGE,
}


@dataclass(frozen=True)
class Trial:
    line: int
    label: str
    characters: int
    rejection: Rejection | None
    milliseconds: float

    @property
    def verdict(self) -> str:
        return self.rejection.reason if self.rejection else "genuine"


def try_page(line: int, record: str) -> Trial:
    page = json.loads(record)
    title, text = page["title"], page["text"]
    rejection = check_content(title, text)  # also compiles the patterns, outside the timing
    seconds = min(timeit.repeat(lambda: check_content(title, text), number=1, repeat=9))
    return Trial(line, ALIASES.get(page["label"], page["label"]), len(text), rejection, seconds * 1000)


def print_scores(trials: list[Trial]) -> None:
    genuine = [trial for trial in trials if trial.label == "genuine"]
    bad = [trial for trial in trials if trial.label != "genuine"]
    print(f"bad pages caught       {sum(trial.rejection is not None for trial in bad)}/{len(bad)}")
    print(f"  with the same reason {sum(trial.verdict == trial.label for trial in bad)}/{len(bad)}")
    for label, total in sorted(Counter(trial.label for trial in bad).items()):
        caught = sum(trial.rejection is not None for trial in bad if trial.label == label)
        print(f"  {label:<20} {caught}/{total}")
    print(f"genuine pages flagged  {sum(trial.rejection is not None for trial in genuine)}/{len(genuine)}")
    usual = [trial for trial in genuine if 5000 <= trial.characters <= 10_000]
    for name, group in (("genuine, 5-10k chars", usual), ("genuine", genuine), ("bad", bad)):
        if times := [trial.milliseconds for trial in group]:
            print(f"{name:<22} median {statistics.median(times):.3f} ms, most {max(times):.3f} ms, {len(times)} pages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="list each page whose verdict differs from its label")
    options = parser.parse_args()
    with options.pages.open(encoding="utf-8") as records:
        trials = [try_page(line, record) for line, record in enumerate(records, 1) if record.strip()]
    print_scores(trials)
    if options.mistakes:
        for trial in trials:
            if trial.verdict != trial.label:
                why = trial.rejection.why if trial.rejection else ""
                print(f"line {trial.line}: {trial.label} judged {trial.verdict}. {why}")


if __name__ == "__main__":
    main()
