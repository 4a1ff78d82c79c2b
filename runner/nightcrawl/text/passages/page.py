"""A page as sentences, in passages and under headings. It is worked out once for all the questions put to it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from nightcrawl.text.passages.blocks import LINK_TARGET, Block, Kind, blocks
from nightcrawl.text.passages.terms import stemmed_each

_LONGEST_SENTENCE = 700
_USUAL_PASSAGE = 900
_LARGE_PAGE = 150_000

_SENTENCE_END = re.compile(r"""[.!?](?<!\b[A-Z]\.)["'”’)*]{0,2}\s+(?![a-z\s])|[。！？][”’」）]{0,2}\s*""")
_SHORTEST_SENTENCE = 8  # below this it is a clause's number, or an abbreviation
_BREAKS = [re.compile(rf"(?s).+{gap}") for gap in (r"(?:[.!?](?=\s)|[。！？])", r"[;；\n]", r"(?:,\s|[，、])", r"\s")]
_VISIBLE = re.compile(r"\S")

Span = tuple[int, int]


class Page:
    """Sentences are known by their places in these lists. A heading, a table's row or a menu's line is one too."""

    def __init__(self, text: str, longest: int, *, link_targets_too: bool = False) -> None:
        self.text = text
        self.spans: list[Span] = []
        self.kinds: list[Kind] = []
        self.passage_of: list[int] = []
        self.passages: list[range] = []
        self.sections: dict[int, range] = {}
        """For each heading, the sentences under it."""
        self._divide(min(longest, _LONGEST_SENTENCE))
        sentences: Iterable[str] = (text[start:end] for start, end in self.spans)
        if not link_targets_too:
            sentences = (LINK_TARGET.sub(" ", each) if "](" in each else each for each in sentences)
        self.stems = stemmed_each(sentences) if self.spans else []
        self._all_stems = "".join(self.stems)

    def holders(self, wordings: Iterable[str]) -> set[int]:
        """The sentences that hold any of the wordings."""
        present = [wording for wording in wordings if wording in self._all_stems]
        return {at for wording in present for at, stems in enumerate(self.stems) if wording in stems}

    def quote(self, sentences: range) -> str:
        return self.text[self.spans[sentences[0]][0] : self.spans[sentences[-1]][1]]

    def _divide(self, longest: int) -> None:
        open_headings: list[tuple[int, int]] = []
        firsts: list[int] = []
        for block in blocks(self.text):
            at = len(self.spans)
            if block.kind is Kind.HEADING:
                while open_headings and open_headings[-1][0] >= block.level:
                    heading = open_headings.pop()[1]
                    self.sections[heading] = range(heading + 1, at)
                open_headings.append((block.level, at))
            is_new = block.starts_paragraph or not self.kinds or self.kinds[-1] is not block.kind
            for span in self._sentences(block, longest):
                if is_new or span[0] - self.spans[firsts[-1]][0] > _USUAL_PASSAGE:
                    firsts.append(len(self.spans))
                is_new = False
                self.passage_of.append(len(firsts) - 1)
                self.spans.append(span)
                self.kinds.append(block.kind)
        count = len(self.spans)
        self.sections |= {heading: range(heading + 1, count) for _, heading in open_headings}
        self.passages = list(map(range, firsts, [*firsts[1:], count]))

    def _sentences(self, block: Block, longest: int) -> Iterator[Span]:
        text, start = self.text, block.start
        is_prose = block.kind is Kind.TEXT and text[start] != "|"
        ends = [found.end() for found in _SENTENCE_END.finditer(text, start, block.end)] if is_prose else []
        for end in [*ends, block.end]:
            if end - start < _SHORTEST_SENTENCE and end < block.end:
                continue
            while visible := _VISIBLE.search(text, start, end):
                start = visible.start()
                stop = end if end - start <= longest else cut(text, start, longest)
                yield start, start + len(text[start:stop].rstrip())
                start = stop


def read_page(text: str, longest: int) -> Page:
    """No sentence of it is over `longest` characters."""
    longest = min(longest, _LONGEST_SENTENCE)
    return (_kept_page if len(text) <= _LARGE_PAGE else _kept_large_page)(text, longest)


def cut(text: str, start: int, longest: int) -> int:
    """Where to end a piece of text: after a sentence or a clause if possible, else between words."""
    for pattern in _BREAKS:
        if piece := pattern.match(text, start + longest // 3, start + longest):
            return piece.end()
    return start + longest


_kept_page = lru_cache(maxsize=48)(Page)
_kept_large_page = lru_cache(maxsize=2)(Page)
