"""Names for the sheet's rows and columns, with no {placeholder} left in them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from nightcrawl.job import Layout, limits
from nightcrawl.job.values.template import Template
from nightcrawl.job.values.text import column_key
from nightcrawl.output.report.text import clipped, sentence
from nightcrawl.output.report.words import Words
from nightcrawl.output.tables.findings import Finding

_LONGEST_NAME = 120
_LONGEST_HEADING = 240
_MOST_NOTES = 3
_NEEDS_A_NOUN = re.compile(r"(?i)\b(?:about|against|at|by|for|from|in|of|on|to|vs|with|and|or)\s+$|:$")
_HAS_AN_ARTICLE = re.compile(r"(?i)\b(?:an?|the|this|its|their|our|your)\s+$")


def column_headings(layout: Layout, samples: Mapping[str, Finding], words: Words) -> list[str]:
    """Each is its question, or else its query. `samples` has one finding for each id that the run reached."""
    headings = []
    for query in layout.queries:
        question = query.question or _question_of(samples.get(query.id), layout)
        template = Template.parse(question or query.query, 0)
        text = _worded(template, words, is_sentence=question is not None) or query.id
        headings.append(sentence(clipped(text, _LONGEST_HEADING)))
    return [
        f"{text} ({query.id})" if headings.count(text) > 1 else text
        for text, query in zip(headings, layout.queries, strict=True)
    ]


def _question_of(finding: Finding | None, layout: Layout) -> str | None:
    """A run of 1.0.0 kept each row's question, and not the template."""
    if not (finding and finding.query.question and finding.cells):
        return None
    question = finding.query.question.replace("{", "{{").replace("}", "}}")
    pairs = zip(finding.cells, layout.columns, strict=True)
    columns = {cell: column for cell, column in pairs if len(cell) > 1 and column and not {"{", "}"} & {*cell, *column}}
    cells = "|".join(map(re.escape, sorted(columns, key=len, reverse=True))) or "(?!)"
    whole = rf"(?<![a-zA-Z0-9])(?:{cells})(?![a-zA-Z0-9])"
    return re.sub(whole, lambda found: f"{{{columns[found[0]]}}}", question, count=limits.PLACEHOLDERS)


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


def row_names(
    layout: Layout, name_column: int, rows: Mapping[int, Sequence[str]], words: Words
) -> dict[int, tuple[str, str]]:
    """A name and a note for each row. The note has the other cells that the queries use, and tells namesakes apart."""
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
