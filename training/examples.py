"""The pages that the content check is trained on: captured ones, written ones, and variants of both."""

import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import yaml

from nightcrawl.text.content.check import in_chinese
from nightcrawl.text.content.features import survey_features, word_features
from nightcrawl.text.content.survey import survey
from nightcrawl.text.scripts import size_of

FOLDER = Path(__file__).parent
PARTS = yaml.safe_load((FOLDER / "parts.yaml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Example:
    origin: str  # captured, written, or the kind of variant
    site: str
    label: str
    title: str
    text: str
    weight: float = 1.0

    @property
    def is_bad(self) -> bool:
        return self.label != "genuine"

    @cached_property
    def language(self) -> str:
        return "chinese" if in_chinese(self.text) else "english"

    @cached_property
    def words(self) -> tuple[set[str], dict[str, float]]:
        return word_features(self.title[:300], self.text)

    @cached_property
    def surveyed(self) -> dict[str, float]:
        return survey_features(survey(self.title[:300], self.text))


def captured(path: Path) -> Iterator[Example]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for number, record in enumerate(map(json.loads, filter(str.strip, lines))):
            site = str(record.get("group", f"{path.name}:{number}"))
            yield Example("captured", site, record["label"], record["title"], record["text"], 2.5)


def written() -> Iterator[Example]:
    for path in sorted((FOLDER / "pages").glob("*.yaml")):
        for label, pages in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            for page in pages:
                title, _, text = page.partition("\n")
                yield Example("written", page, label, title, text, 2 if label == "genuine" else 1)


def variants(page: Example) -> Iterator[Example]:
    """So that neither a menu, a title nor shortness is taken for the mark of one kind of page."""
    chance, parts = random.Random(page.text), PARTS[page.language]
    if page.origin == "written":
        title = page.title or chance.choice(["", "Alder"])
        for frame in (parts, PARTS["english"]):
            yield replace(
                page, origin="framed", title=title, text=framed(page.text, frame, chance), weight=page.weight / 2
            )
    elif page.is_bad:
        title = page.title or chance.choice(parts["titles"])
        heading = chance.choice(["", f"# {title.partition(' | ')[0]}\n\n"])
        yield replace(page, origin="titled", title=title, text=heading + page.text, weight=0.5)
    else:
        lines = page.text.split("\n")
        paragraphs = [line for line in lines if 80 < size_of(line) < 400 and line.endswith((".", "。"))]
        if len(paragraphs) > 3:
            yield replace(page, origin="shortened", text=chance.choice(paragraphs), weight=0.3)
            for label, text in rebuilt(page.title, paragraphs, parts, chance):
                text = framed(text, parts, chance) if chance.random() < 0.5 else text
                yield replace(page, origin="rebuilt", label=label, text=text, weight=0.1)


def rebuilt(title: str, paragraphs: list[str], parts: dict, chance: random.Random) -> Iterator[tuple[str, str]]:
    """Kinds of page that the captures lack, made from an article's paragraphs."""

    def some(most: int) -> str:
        return "\n\n".join(paragraphs[: chance.randint(1, most)])

    yield "paywall", f"{some(7)}\n\n{chance.choice(parts['gates'])}"
    yield "genuine", f"{some(4)}\n\n{chance.choice(parts['stray_notices'])}"
    yield chance.choice(
        [
            ("empty_page", title.partition(" | ")[0] or chance.choice(parts["titles"])),
            ("empty_page", f"{chance.choice(parts['announcements'])}\n" * chance.randint(3, 9)),
            ("soft_404", f"# {chance.choice(parts['missing'])}\n{some(9)}"),
        ]
    )


def framed(text: str, parts: dict, chance: random.Random) -> str:
    links = [f"- [{chance.choice(parts['menu'])} {n}](/{n})" for n in range(chance.choice([0, 0, 0, 15, 50]))]
    menu, footer = (
        chance.sample(parts["menu"], chance.randint(3, 10)),
        chance.sample(parts["footer"], chance.randint(1, 5)),
    )
    return "\n".join([*menu, *links, "", text, "", *footer])
