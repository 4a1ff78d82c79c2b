"""Names for the sheet's rows and columns, with no {placeholder} left in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from nightcrawl.job import Layout
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key
from nightcrawl.output.report.text import clipped
from nightcrawl.output.words import Words, sentence

_LONGEST_NAME = 120
_LONGEST_HEADING = 240
_MOST_NOTES = 3
_NEEDS_A_NOUN = re.compile(r"(?i)\b(?:about|against|at|by|for|from|in|of|on|to|vs|with|and|or)\s+$|:$")
_HAS_AN_ARTICLE = re.compile(r"(?i)\b(?:an?|the|this|its|their|our|your)\s+$")


def column_headings(layout: Layout, words: Words) -> list[str]:
    """Each is its question, or else its query."""
    headings = []
    for query in layout.queries:
        template = Template.parse(query.question or query.query, 0)
        text = _worded(template, words, is_sentence=query.question is not None) or query.id
        headings.append(sentence(clipped(text, _LONGEST_HEADING)))
    uses = Counter(headings)
    return [
        f"{text} ({query.id})" if uses[text] > 1 else text for text, query in zip(headings, layout.queries, strict=True)
    ]


def _worded(template: Template, words: Words, *, is_sentence: bool) -> str:
    """A query loses the columns at its ends: "{vendor} prices" is "prices". Any other becomes "the vendor"."""
    text = template.literals[0]
    for place, name in enumerate(template.names, 1):
        rest = template.literals[place:]
        is_first = not text.strip() and not rest[0].startswith(("'", "’"))
        is_last = not "".join(rest).strip() and not _NEEDS_A_NOUN.search(text)
        if is_sentence or not (is_first or is_last):
            noun = name.replace("_", " ")
            text += noun if _HAS_AN_ARTICLE.search(text) else words("table.the", name=noun)
        text += rest[0]
    return text.strip().replace('""', "")


def row_names(layout: Layout, rows: Mapping[int, Sequence[str]], words: Words) -> dict[int, tuple[str, str]]:
    """A name and a note for each row. The note has the other cells that the queries use, and tells namesakes apart."""
    name_column = layout.name or 0
    texts = [text for query in layout.queries for text in (query.query, query.question or "")]
    keys = {key for text in texts for key in Template.parse(text, 0).keys}
    used = [at for at, column in enumerate(layout.columns) if at != name_column and column_key(column) in keys]
    namesakes = defaultdict(list)
    for number, cells in rows.items():
        namesakes[clipped(cells[name_column], _LONGEST_NAME) or words("table.row", number)].append(number)
    names = {}
    for name, numbers in namesakes.items():
        columns = used[:_MOST_NOTES]
        if _are_alike(rows, numbers, columns):
            others = (at for at in range(len(layout.columns)) if at != name_column)
            columns += [at for at in others if not _are_alike(rows, numbers, [*columns, at])][:1]
        needs_number = _are_alike(rows, numbers, columns)
        for number in numbers:
            notes = [*_notes(rows[number], columns), words("table.row", number) * needs_number]
            names[number] = name, " · ".join(filter(None, notes))
    return names


def _notes(cells: Sequence[str], columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(clipped(cells[at], _LONGEST_NAME // 2) for at in columns)


def _are_alike(rows: Mapping[int, Sequence[str]], numbers: Sequence[int], columns: Sequence[int]) -> bool:
    return len({_notes(rows[number], columns) for number in numbers}) < len(numbers)
