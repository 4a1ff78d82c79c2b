"""A sheet of vendors by five questions, whose pages have the text of PostgreSQL's manual. Nothing was tuned on it."""

from dataclasses import dataclass
from functools import cache
from zlib import crc32

from selectolax.lexbor import LexborHTMLParser

from figures import require
from manual import FOLDER
from nightcrawl.sandbox import found, page, result
from scene import LIFTED, Scene, is_changing

PAGES = 3
QUERIES = (
    {"id": "days", "query": "{vendor} backup retention", "question": "For how many days are backups kept?"},
    {"id": "users", "query": "{vendor} user limit", "question": "How many users may connect to a server?"},
    {"id": "locks", "query": "{vendor} table locks in transactions"},
    {"id": "types", "query": "{vendor} default value of a column"},
    {"id": "errors", "query": "{vendor} function returns an error"},
)


def names(rows):
    return [f"Vendor{number}" for number in range(rows)]


def sections(rows):
    """Of the job. With `answer` added, a model fills the first two columns."""
    return {
        "rows": [{"vendor": name} for name in names(rows)],
        "queries": [query | {"type": "number"} if "question" in query else query for query in QUERIES],
        "fetch": {"pages": PAGES, "domain_qps": LIFTED},
        "budget": {"calls": LIFTED, "cost": LIFTED},
    }


@dataclass(frozen=True)
class Vendors(Scene):
    changing: bool = True
    """One page in twenty gives another number each time that it is read."""
    shortest: int = 2000
    longest: int = 8000
    shared: bool = True
    """A vendor's queries all find the same pages."""

    def search(self, call):
        vendor, *topic = call.target.lower().split()
        folder = "docs" if self.shared else topic[0]
        return found(*(result(f"https://{vendor}.example/{folder}/{rank}") for rank in range(PAGES)))

    def fetch(self, call):
        texts, seed = _texts(self.shortest), crc32(call.target.encode())
        days = 10 + seed % 90 + call.attempt * (self.changing and is_changing(call.target))
        facts = f"Backups are kept for {days} days at {call.target}. Up to {seed % 997} users may connect to a server."
        return page(f"{texts[seed % len(texts)][: self.longest]}\n\n{facts}")


@cache
def _texts(shortest):
    require(FOLDER.is_dir(), "The manual is missing. Install Debian's postgresql-doc-15.")
    texts = (_text(path.read_text()) for path in sorted(FOLDER.glob("*.html")))
    return [text for text in texts if len(text) >= shortest]


def _text(html):
    blocks = LexborHTMLParser(html).css("h2, h3, p")
    return "\n\n".join("## " * (block.tag != "p") + " ".join(block.text().split()) for block in blocks)
