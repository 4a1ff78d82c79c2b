"""A logistic regression on a page's words, its sizes and what the rules found. training/train.py fits it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import log1p, sqrt
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from nightcrawl.text.content.cues import Strength
from nightcrawl.text.content.features import Survey, is_plain_statement
from nightcrawl.text.content.rejection import Reason, Rejection
from nightcrawl.text.content.wording import Kind

WEIGHTS = Path(__file__).with_name("weights.json")

_READ = 30_000  # characters
_HEAD = 700
_HEAD_OF_PROSE = 500  # read as well, since a long menu can fill the head
_MARKUP = {
    "![": re.compile(r"!\[[^\[\]\n]*+\]\([^()\n]*+\)"),
    "](": re.compile(r"\]\([^()\n]*+\)"),
    "<": re.compile(r"</?[a-z]++[^<>]*+>"),
    "://": re.compile(r"https?://\S+"),
}
# A word's first five letters. A capital starts a word, since captures run them together: "HelpPrivacy".
_STEM = re.compile(r"([A-Za-z][a-z]{1,4}|[A-Z]{1,5}|[a-z]|[0-9]+)(?:(?<=[A-Z])[A-Z]*+|[a-z]*+)")
_NUMBER = re.compile(r"[0-9](?<![0-9]{2})(?!(?<=4)0[34]\b|(?<=5)0[023]\b)[0-9]*")  # but for the common statuses
_STATUSES = frozenset({"403", "404", "500", "502", "503"})
_ENDS = (".", "!", "?", ":", ";", ",", "。", '."', ".)", ".*", ".**", ".”")
_CAPITALS = ascii_uppercase.encode()


class Features(NamedTuple):
    terms: set[str]  # stems and pairs of stems
    measures: dict[str, float]

    @property
    def term_value(self) -> float:
        """What each term counts for: less on a page that has many."""
        return 1 / sqrt(max(len(self.terms), 20))


@dataclass(frozen=True)
class Model:
    threshold: float
    measures: Mapping[str, float]
    terms: Mapping[str, float]

    def score(self, features: Features) -> float:
        """Above the threshold, a page is not content. The scores of a page's features add up."""
        words = sum(filter(None, map(self.terms.get, features.terms))) * features.term_value
        return words + sum(self.measures.get(name, 0) * value for name, value in features.measures.items())


@cache
def shipped_model() -> Model:
    return Model(**json.loads(WEIGHTS.read_bytes()))


def read_text(title: str, text: str) -> Features:
    """The features that are cheap to find."""
    text = text[:_READ]
    for mark, markup in _MARKUP.items():
        if mark in text:
            text = markup.sub(" ", text)
    lines = dict.fromkeys(map(str.strip, text.split("\n")))
    lines.pop("", None)
    place = prose = entries = 0
    later = []
    for line in lines:
        if _is_prose(line):
            later.append(line[max(0, _HEAD - place) : max(0, _HEAD_OF_PROSE - prose)])
            prose += len(line)
        else:
            entries += line[0] != "|"
        place += len(line) + 1
    terms = _terms(" ".join([title, " ".join(lines)[:_HEAD], *later]))
    measures = {
        "bias": 3.0,
        "code or tables": log1p(text.count("\n```") + text.count("\n|") / 2),
        "tiny": place < 80,
        "prose": log1p(prose / 100),
        "much prose": log1p(max(0, prose - 1000) / 500),
        "share of prose": 2 * prose / (place + 1),
        "entries": log1p(entries / 3),
        "several statuses": 2 * (len(terms & _STATUSES) > 1),
    }
    return Features(terms, measures)


def _is_prose(line: str) -> bool:
    if len(line) < 20 or line[0] == "|" or not (line.endswith(_ENDS) or ". " in line or "。" in line):
        return False
    start = line[:150].encode(errors="replace")
    capitals = len(start) - len(start.translate(None, _CAPITALS))
    return capitals < 0.13 * len(start) + 1  # a menu on one line is full of them


def _terms(text: str) -> set[str]:
    stems = _NUMBER.sub("0", " ".join(_STEM.findall(text.replace("'", "").replace("’", "")))).lower().split()
    return {*stems, *map(" ".join, pairwise(stems))}


def measure_survey(page: Survey, verdict: Rejection | None, lines: list[str]) -> Features:
    """The rules' verdict, and the main findings behind it."""
    cues = [sighting.cue for sighting in page.sightings if sighting.cue.kind is not Kind.CONSENT]
    strengths = {cue.strength for cue in cues}
    is_exact = Strength.NOTICE in strengths or Strength.LABEL in strengths
    reason = verdict and verdict.reason
    has_text = page.body + page.data + page.phrases // 2 >= 30
    measures = {
        "rejected": 2 * bool(reason),
        "rejected by a known wording": 2 * bool(reason and is_exact),
        "rejected as closed to visitors": 2 * (reason in (Reason.PAYWALL, Reason.LOGIN_WALL)),
        "passed with a title": 2 * bool(not reason and page.title and has_text),
        "facts under a title": 2 * bool(not reason and page.title and page.facts),
        "impersonal under a title": 2 * bool(page.title and is_plain_statement(page.title, lines)),
        "passed without a cue or a menu": 2 * (not reason and not cues and page.navigation < 2),
        "menu": log1p(page.navigation / 2),
        "notice": 1.5 * (Strength.NOTICE in strengths),
        "loose wording": Strength.LOOSE in strengths,
        "hints": log1p(sum(cue.strength is Strength.HINT for cue in cues)),
        "excuses": min(page.excuses, 2),
        "explanations": min(page.explanations, 2),
        "content": log1p(page.body / 50),
        "data": log1p(page.data / 50),
    }
    return Features(set(), measures)
