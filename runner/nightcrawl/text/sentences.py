"""Where sentences end."""

import re

STOPS = ".!?。！？"

# The pattern opens with one set of characters, which lets a search skip to the next of them.
_END = re.compile(
    rf"""[{STOPS}](?:
        (?<=[.!?])(?<!\b[A-Z]\.)["'”’)*]{{0,2}}(\s+)(?![a-z\s])
      | (?<=[。！？])[”’」』）]{{0,2}}(\s*)
    )""",
    re.VERBOSE,
)
_SHORTEST = 8  # characters; below this it is a clause's number, or an abbreviation
_BREAKS = [re.compile(rf"(?s).+{gap}") for gap in (r"(?:[.!?](?=\s)|[。！？])", r"[;；\n]", r"(?:,\s|[，、])", r"\s")]


def sentence_spans(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The sentences of a stretch of the text, without the space between them."""
    spans = []
    for found in _END.finditer(text, start, end):
        stop, following = found.span(found.lastindex or 0)
        if following - start >= _SHORTEST and following < end:
            spans.append((start, stop))
            start = following
    spans.append((start, end))
    return spans


def sentences_of(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, 0, len(text))]


def cut(text: str, start: int, longest: int) -> int:
    """Where to end a piece of text: after a sentence or a clause if possible, else between words."""
    for pattern in _BREAKS:
        if piece := pattern.match(text, start + longest // 3, start + longest):
            return piece.end()
    return start + longest
