"""A logistic regression on the features of a page. training/train.py fits it."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from math import sqrt

from nightcrawl.text import data

WEIGHTS = data.FOLDER / "content_weights.json"


@dataclass(frozen=True)
class Regression:
    threshold: float
    measures: Mapping[str, float]
    terms: Mapping[str, float]

    def score(self, measures: Mapping[str, float], terms: Collection[str] = ()) -> float:
        """Above the threshold, a page is not content. The scores of a page's features add up."""
        words = sum(filter(None, map(self.terms.get, terms))) * term_value(terms)
        return words + sum(self.measures.get(name, 0) * value for name, value in measures.items())


@dataclass(frozen=True)
class Classifier:
    survey: Regression
    """It knows no words. It judges Chinese pages, which are too few to learn words from, and teasers."""
    english: Regression
    """Of the survey's features, and of a page's words and sizes."""


def term_value(terms: Collection[str]) -> float:
    """What each term counts for: less on a page that has many."""
    return 1 / sqrt(max(len(terms), 20))


def read_classifier(text: str) -> Classifier:
    weights = json.loads(text)
    return Classifier(Regression(**weights["survey"]), Regression(**weights["english"]))


@cache
def shipped_classifier() -> Classifier:
    return read_classifier(WEIGHTS.read_text("utf-8"))
