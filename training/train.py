"""Train the content check's classifier, and measure it by cross-validation over sites.

    python training/train.py CAPTURES.jsonl[.gz]... [--output WEIGHTS.json] [--mistakes] [--seed N]

Each line is {"label", "title", "text"}, with a "group" that joins the pages of one site. Any label but "genuine" is a
bad page. The written pages in training/pages are always added.
"""

import argparse
import json
import random
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from examples import Example, captured, variants, written
from fingerprint import fingerprint

from nightcrawl.text.content.check import assess
from nightcrawl.text.content.classifier import WEIGHTS, Classifier, Regression, term_value

FLAGGED = 0.015  # the share of genuine English captures that the threshold aims to flag
FEWEST_SITES = 3  # that use a term, or it gets no weight
FIT = 3.0  # how much the pages count against the penalty on large weights
TERM_SCALE, MEASURE_SCALE, SURVEY_SCALE = 4.0, 0.17, 0.5

Features = tuple[set[str], dict[str, float]]


def fit_classifier(pages: list[Example]) -> Classifier:
    """A rebuilt page has an article's words whatever its label, so it teaches only the regression that sees none."""
    english = [page for page in pages if page.language == "english" and page.origin != "rebuilt"]
    return Classifier(
        fit_with_signs(pages, [(set(), page.surveyed) for page in pages], SURVEY_SCALE),
        fit_with_signs(english, [(page.words[0], page.words[1] | page.surveyed) for page in english], MEASURE_SCALE),
    )


def fit_with_signs(pages: list[Example], features: list[Features], measure_scale: float) -> Regression:
    """A feature of the survey whose weight comes out negative is dropped, so that no notice can speak for a page."""
    signed = {name for page in pages for name in page.surveyed}
    while True:
        fitted = fit(pages, features, measure_scale)
        if not (wrong := {name for name, weight in fitted.measures.items() if weight < 0} & signed):
            return fitted
        features = [
            (terms, {name: measures[name] for name in measures if name not in wrong}) for terms, measures in features
        ]


def fit(pages: list[Example], features: list[Features], measure_scale: float) -> Regression:
    used = {(term, page.site) for page, (found, _) in zip(pages, features, strict=True) for term in found}
    terms = sorted(term for term, count in Counter(term for term, _ in used).items() if count >= FEWEST_SITES)
    measures = {name: place for place, name in enumerate(sorted({name for _, found in features for name in found}))}
    column = {term: place for place, term in enumerate(terms, len(measures))}
    cells = []
    for row, (found, measured) in enumerate(features):
        cells += [(row, measures[name], value) for name, value in measured.items()]
        cells += [(row, column[term], term_value(found)) for term in sorted(found) if term in column]
    table = np.array(cells, dtype=float)
    rows, columns, values = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]

    # A site with many pages would otherwise teach its own template.
    copies = Counter((page.site, page.origin) for page in pages)
    weight = np.array([page.weight / copies[page.site, page.origin] ** 0.5 for page in pages])
    is_bad = np.array([page.is_bad for page in pages])

    # A term that leans to one side is penalised less, as in Wang and Manning's NBSVM.
    bad, good = (np.bincount(columns, (weight * side)[rows])[len(measures) :] + 0.5 for side in (is_bad, ~is_bad))
    leaning = np.abs(np.log(bad / bad.sum() / (good / good.sum()))) ** 0.5
    scale = np.concatenate([np.full(len(measures), measure_scale), TERM_SCALE * leaning])
    fitted = (scale * regress(rows, columns, values * scale[columns], is_bad, FIT * weight)).round(2).tolist()
    kept = {term: fitted[place] for term, place in column.items() if abs(fitted[place]) >= 0.3}
    return Regression(0, dict(zip(measures, fitted, strict=False)), kept)


def regress(rows, columns, values, is_bad, weight) -> np.ndarray:
    """Logistic regression with an L2 penalty on a sparse matrix: Newton's method, with conjugate gradients."""

    def by_page(vector):
        return np.bincount(rows, values * vector[columns])

    def by_feature(vector):
        return np.bincount(columns, values * vector[rows])

    fitted = np.zeros(columns.max() + 1)
    for _ in range(12):
        chance = 1 / (1 + np.exp(-by_page(fitted)))
        residual = direction = by_feature(weight * (is_bad - chance)) - fitted
        enough = 1e-3 * (residual @ residual)
        while (size := residual @ residual) > max(enough, 1e-12):
            curved = direction + by_feature(weight * chance * (1 - chance) * by_page(direction))
            step = size / (direction @ curved)
            fitted = fitted + step * direction
            residual = residual - step * curved
            direction = residual + (residual @ residual) / size * direction
    return fitted


def with_threshold(classifier: Classifier, threshold: float) -> Classifier:
    return replace(classifier, english=replace(classifier.english, threshold=threshold))


def cross_validate(pages: list[Example], folds: int, seed: int, threshold: float = 0) -> list[tuple[Example, float]]:
    """Score each page by the whole check, with a model that saw nothing of the page's site."""
    sites = sorted({page.site for page in pages})
    random.Random(seed).shuffle(sites)
    scored = []
    for fold in range(folds):
        unseen = set(sites[fold::folds])
        model = with_threshold(fit_classifier([page for page in pages if page.site not in unseen]), threshold)
        tried = [page for page in pages if page.site in unseen and page.origin in ("captured", "written")]
        scored += [(page, assess(page.title, page.text, model)[0]) for page in tried]
    return scored


def choose_threshold(scored: list[tuple[Example, float]]) -> float:
    """For the English regression. The other one keeps 0, since too few pages would say better."""
    english = [(page, score) for page, score in scored if (page.origin, page.language) == ("captured", "english")]
    genuine = sorted((score for page, score in english if not page.is_bad), reverse=True)
    place = int(len(genuine) * FLAGGED)
    # So few pages score this high that any one of them is a noisy mark.
    return round(float(np.clip(genuine[max(0, place - 2) : place + 3], -3, 3).mean()), 2)


def report(judged: list[tuple[Example, float]], with_mistakes: bool) -> None:
    counts = Counter((page.origin, page.language, page.is_bad) for page, _ in judged)
    rejected = Counter((page.origin, page.language, page.is_bad) for page, margin in judged if margin > 0)
    for group in sorted(counts):
        origin, language, is_bad = group
        name = "bad pages caught" if is_bad else "genuine pages flagged"
        print(f"{origin}, {language}: {name} {rejected[group]} of {counts[group]}")
    for page, margin in judged:
        if with_mistakes and (margin > 0) != page.is_bad:
            print(f"{page.origin} {page.label} {margin:.1f} {page.title!r} {page.text[:100]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("captures", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="by default, the weights that the check uses")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0, help="of the division of sites into folds")
    parser.add_argument("--mistakes", action="store_true", help="list the pages that cross-validation gets wrong")
    options = parser.parse_args()
    pages = [page for path in options.captures for page in captured(path)] + list(written())
    pages += [variant for page in pages for variant in variants(page)]
    threshold = choose_threshold(cross_validate(pages, options.folds, options.seed))
    classifier = with_threshold(fit_classifier(pages), threshold)
    weights = {"fingerprint": fingerprint(), **asdict(classifier)}
    options.output.write_text(json.dumps(weights, indent=0) + "\n", encoding="utf-8")
    print(f"threshold {threshold}, {len(classifier.english.terms)} terms")
    report(cross_validate(pages, options.folds, options.seed, threshold), options.mistakes)


if __name__ == "__main__":
    main()
