"""Prints `ranking.WEIGHTS`, fitted on every other page of the files that excerpts.py takes. It needs NumPy."""

import re
import sys

import numpy as np
from excerpts import CLAUSES, by_set, plain, read

from nightcrawl.text.passages.outline import outline_of
from nightcrawl.text.passages.query import read_query
from nightcrawl.text.passages.ranking import Ranking
from nightcrawl.text.passages.windows import MAX_EXCERPT_LENGTH

PENALTY = 0.3


def cases(questions, policies):
    for pages in by_set(read(questions)).values():
        for page in pages[::2]:
            for asked in page["questions"]:
                yield page["text"], read_query(plain(asked["question"])), "|".join(map(re.escape, asked["answers"]))
    for policy in read(policies)[::2]:
        for query, (clause, _) in CLAUSES.items():
            yield policy["new"], read_query(query), f"(?i){clause}"


def examples(questions, policies):
    """For each question, its sentences' features and which of them hold an answer."""
    for text, wanted, answer in cases(questions, policies):
        page = outline_of(text, MAX_EXCERPT_LENGTH)
        features, answers = dict(Ranking(page, wanted).features()), [it.span() for it in re.finditer(answer, text)]
        holds = [
            any(page.spans[at][0] < end and start < page.spans[at][1] for start, end in answers) for at in features
        ]
        if any(holds):
            yield np.array(list(features.values()), float), np.array(holds)


def fit(given):
    """Damped Newton steps on the likelihood that the sentence drawn holds an answer."""
    size = given[0][0].shape[1]
    weights = np.zeros(size)
    for step in range(24):
        slope, curve = -PENALTY * weights, PENALTY * np.eye(size)
        for features, holds in given:
            odds = np.exp(features @ weights)
            drawn, right = odds / odds.sum(), odds * holds / (odds * holds).sum()
            slope += features.T @ (right - drawn)
            centred = features - drawn @ features
            curve += (centred.T * drawn) @ centred
        weights += np.linalg.solve(curve, slope) * (0.12 if step < 8 else 0.6)
    return weights


if __name__ == "__main__":
    print(fit(list(examples(*sys.argv[1:3]))).round(1).tolist())
