"""The pages that a run's crawls did not find, or left out, other than for `max_pages`."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.output.printable import one_line
from nightcrawl.output.words import Words
from nightcrawl.text.passwords import hide_passwords
from nightcrawl_db.content import rows
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.read import crawled
from nightcrawl_db.runs import Run

MOST_ROWS = 200


@dataclass(frozen=True)
class NotFound:
    page: str  # an entry of `find`
    crawls: int
    rows: tuple[str, ...]  # the names of the first; for a crawl of no row, its start


@dataclass(frozen=True)
class LeftOut:
    not_found: tuple[NotFound, ...] = ()
    by_depth: int = 0  # these two count crawls
    by_folder: int = 0

    def sentences(self, words: Words, most_rows: int = MOST_ROWS) -> list[str]:
        said = []
        for each in self.not_found:
            names = words("left_out.comma").join(map(one_line, each.rows[:most_rows]))
            more = words("left_out.more", each.crawls - most_rows) if each.crawls > most_rows else ""
            said.append(words("left_out.not_found", page=one_line(each.page), rows=names + more))
        counts = {"depth": self.by_depth, "folder": self.by_folder}
        return said + [words(f"left_out.{name}", count) for name, count in counts.items() if count]


def read_left_out(tx: Transaction, run: Run) -> LeftOut:
    if not rules_of(run).crawls:
        return LeftOut()
    counts, first = Counter[str](), defaultdict[str, list[tuple[int | None, str]]](list)
    for entry, row, start in crawled.not_found(tx, run.id):
        counts[entry] += 1
        first[entry] += [(row, start)] if counts[entry] <= MOST_ROWS else []
    cells, layout = rows.numbered(tx, run.id, [row for each in first.values() for row, _ in each]), layout_of(run)

    def name(row: int | None, start: str) -> str:
        return layout.name_of(cells[row]) if row in cells else hide_passwords(start)

    listed = (NotFound(entry, counts[entry], tuple(name(*each) for each in first[entry])) for entry in first)
    return LeftOut(tuple(listed), *crawled.cut(tx, run.id))
