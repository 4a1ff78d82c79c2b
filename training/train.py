"""Train the content check's classifier, and measure it by cross-validation over sites.

    python training/train.py CAPTURES.jsonl[.gz]... [--output WEIGHTS.json] [--mistakes]

Each line is {"label", "title", "text"}, with a "group" that joins the pages of one site. Any label but "genuine" is a
bad page. The written pages in training/pages are always added.
"""

import argparse
import gzip
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import yaml

from nightcrawl.text.content import rules
from nightcrawl.text.content.check import assess
from nightcrawl.text.content.classifier import WEIGHTS, Features, Model, measure_survey, read_text
from nightcrawl.text.content.features import survey
from nightcrawl.text.content.prose import is_chinese

FLAGGED = 0.012  # the share of genuine captures that the threshold aims to flag
FEWEST_SITES = 3  # that use a term, or it gets no weight
FIT = 3.0  # how much the pages count against the penalty on large weights
TERM_SCALE, MEASURE_SCALE = 6.0, 0.75

TITLES = ["Alder", "Brightwater", "Corve Online", "Privacy Policy | Dunlin", "Terms | Elmfield", "Pricing | Foxley"]
MENU = ["Skip to content", "Menu", "Home", "Products", "Pricing", "Docs", "Blog", "About", "Contact", "Sign in"]
MENU += ["Log in", "Sign up", "Search", "Support", "Careers", "News", "Community", "Help", "Subscribe"]
FOOTER = ["Privacy policy", "Terms of service", "© 2025 Alder Inc. All rights reserved.", "Was this page helpful?"]
FOOTER += ["We use cookies to give you a better experience.", "Sign up for our newsletter.", "Accept", "Contact us"]


@dataclass(frozen=True)
class Page:
    origin: str  # captured, written, or derived from one of those
    site: str
    is_bad: bool
    title: str
    text: str
    weight: float = 1.0

    @cached_property
    def features(self) -> Features:
        title, lines = self.title[:300], self.text.split("\n")
        page = survey(title, lines)
        terms, measures = read_text(title, self.text)
        found = measure_survey(page, rules.verdict(page, lines), lines)
        return Features(terms, measures | found.measures)


def captured(path: Path) -> Iterator[Page]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for number, record in enumerate(map(json.loads, filter(str.strip, lines))):
            site = str(record.get("group", f"{path.name}:{number}"))
            yield Page("captured", site, record["label"] != "genuine", record["title"], record["text"], 2.5)


def written() -> Iterator[Page]:
    for path in sorted(Path(__file__).with_name("pages").glob("*.yaml")):
        for label, pages in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            for page in pages:
                title, _, text = page.partition("\n")
                yield Page("written", page, label != "genuine", title, text, 2 if label == "genuine" else 1)


def derived(page: Page) -> Iterator[Page]:
    """Variants, so that neither a menu, a title nor shortness is taken for the mark of one kind of page."""
    chance = random.Random(page.text)
    if page.origin == "written":
        lines = [*chance.sample(MENU, chance.randint(3, 10)), page.text, *chance.sample(FOOTER, chance.randint(1, 5))]
        title = page.title or chance.choice(["", "Alder"])
        yield replace(page, origin="derived", title=title, text="\n".join(lines), weight=page.weight / 2)
    elif page.is_bad:
        title = page.title or chance.choice(TITLES)
        heading = chance.choice(["", f"# {title.partition(' | ')[0]}\n\n"])
        yield replace(page, origin="derived", title=title, text=heading + page.text, weight=0.5)
    else:
        paragraphs = [line for line in page.text.split("\n") if 80 < len(line) < 400 and line.endswith(".")]
        if len(paragraphs) > 3:
            yield replace(page, origin="derived", text=chance.choice(paragraphs), weight=0.3)


def fit(pages: list[Page]) -> Model:
    pages = [page for page in pages if not is_chinese(page.text)]
    sites = Counter(term for term, _ in {(term, page.site) for page in pages for term in page.features.terms})
    terms = sorted(term for term, count in sites.items() if count >= FEWEST_SITES)
    measures = list(pages[0].features.measures)
    column = {term: place for place, term in enumerate(terms, len(measures))}
    cells = []
    for row, page in enumerate(pages):
        found = page.features
        cells += [(row, place, value) for place, value in enumerate(found.measures.values())]
        cells += [(row, column[term], found.term_value) for term in sorted(found.terms) if term in column]
    table = np.array(cells, dtype=float)
    rows, columns, values = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]

    # A site with many pages would otherwise teach its own template.
    copies = Counter((page.site, page.origin) for page in pages)
    weight = np.array([page.weight / copies[page.site, page.origin] ** 0.5 for page in pages])
    is_bad = np.array([page.is_bad for page in pages])

    # A term that leans to one side is penalised less, as in Wang and Manning's NBSVM.
    bad, good = (np.bincount(columns, (weight * side)[rows])[len(measures) :] + 0.5 for side in (is_bad, ~is_bad))
    leaning = np.abs(np.log(bad / bad.sum() / (good / good.sum()))) ** 0.5
    scale = np.concatenate([np.full(len(measures), MEASURE_SCALE), TERM_SCALE * leaning])
    fitted = (scale * regress(rows, columns, values * scale[columns], is_bad, FIT * weight)).round(2).tolist()
    kept = {term: fitted[place] for term, place in column.items() if abs(fitted[place]) >= 0.3}
    return Model(0, dict(zip(measures, fitted, strict=False)), kept)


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


def cross_validate(pages: list[Page], folds: int) -> list[tuple[Page, float]]:
    """Score each page by the whole check, with a model that saw nothing of the page's site."""
    sites = sorted({page.site for page in pages})
    random.Random(0).shuffle(sites)
    scored = []
    for fold in range(folds):
        unseen = set(sites[fold::folds])
        model = fit([page for page in pages if page.site not in unseen])
        tried = [page for page in pages if page.site in unseen and page.origin != "derived"]
        scored += [(page, assess(page.title, page.text, model)[0]) for page in tried]
    return scored


def choose_threshold(scored: list[tuple[Page, float]]) -> float:
    genuine = sorted((score for page, score in scored if page.origin == "captured" and not page.is_bad), reverse=True)
    place = int(len(genuine) * FLAGGED)
    # So few pages score this high that any one of them is a noisy mark.
    return round(float(np.clip(genuine[max(0, place - 2) : place + 3], -3, 3).mean()), 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("captures", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="by default, the weights that the check uses")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--mistakes", action="store_true", help="list the pages that cross-validation gets wrong")
    options = parser.parse_args()
    pages = [page for path in options.captures for page in captured(path)] + list(written())
    pages += [variant for page in pages for variant in derived(page)]
    scored = cross_validate(pages, options.folds)
    model = replace(fit(pages), threshold=choose_threshold(scored))
    options.output.write_text(json.dumps(asdict(model), indent=0) + "\n", encoding="utf-8")
    print(f"threshold {model.threshold}, {len(model.terms)} terms")
    for origin in ("captured", "written"):
        for is_bad, name in ((True, "bad pages caught"), (False, "genuine pages flagged")):
            flags = [
                score > model.threshold for page, score in scored if (page.origin, page.is_bad) == (origin, is_bad)
            ]
            print(f"{origin}: {name} {sum(flags)} of {len(flags)}")
    for page, score in scored:
        if options.mistakes and (score > model.threshold) != page.is_bad:
            print(f"{page.origin} {'bad' if page.is_bad else 'genuine'} {score:.1f} {page.title!r} {page.text[:100]!r}")


if __name__ == "__main__":
    main()
