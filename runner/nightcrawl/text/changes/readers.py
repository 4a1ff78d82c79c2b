"""Takes out of a comparison what only a new version of the reader has changed.

A new version keeps more of a page, and parts and marks it better, but it drops no words. So words that are gone were
taken away by the site, and words within a sentence were put there by it. Of other new words, nobody can tell.
"""

import re

from nightcrawl.text.changes.alignment import differences
from nightcrawl.text.folding import without_look_alikes
from nightcrawl.text.markdown import LINK_TARGET
from nightcrawl.text.prices import SIGNS
from nightcrawl.text.scripts import CJK

_NUMBERING = r"^[ >]*+(?:(?:-(?: (?:[a-zA-Z]|[ivxlIVXL]{2,7})\.)?|\d{1,9}\.)(?: |$))++"
_PASSED_OVER = rf"{_NUMBERING}|{LINK_TARGET.pattern}|\[icon \w++\]"
_WORD = re.compile(rf"(?m){_PASSED_OVER}|(?P<word>\d++(?:[.,]\d++)*+|[{CJK}{SIGNS}%]|[^\W\d_{CJK}]++)")
_READERS_OWN = re.compile(r"[|\[\]✓✗–☑☐]")
_DAMAGED = re.compile("[\ufffd\x00-\x08\x0e-\x1f]")
_LONGEST_RESPELT = 2000  # words


def as_read_now(old: str, new: str) -> str:
    """The text that the new reader would have made of the old page: `new`, with the site's own edits undone."""
    old = without_look_alikes(old).replace("\u0335", "").replace("\u0336", "")  # these strike out a letter
    was, now = _Words(old), _Words(new)
    stretches = differences(was.words, now.words)
    added = {"".join(now.words[come]) for _, come in stretches}
    pieces: list[str] = []
    at = 0
    for gone, come in stretches:
        if _is_the_sites(was, gone, now, come, added):
            # Words that came or went take the space on both sides with them.
            is_wide = gone.start == gone.stop or come.start == come.stop
            (start, end), taken = now.span(come, is_wide), was.span(gone, is_wide)
            pieces += new[at:start], old[slice(*taken)]
            at = end
    return "".join(pieces) + new[at:]


class _Words:
    def __init__(self, text: str) -> None:
        found = [word for word in _WORD.finditer(text) if word["word"]]
        self.text, self.words = text, [word[0] for word in found]
        self._starts, self._ends = [*map(re.Match.start, found), len(text)], [0, *map(re.Match.end, found)]

    def span(self, stretch: slice, is_wide: bool) -> tuple[int, int]:
        if is_wide:
            return self._ends[stretch.start], self._starts[stretch.stop]
        return self._starts[stretch.start], self._ends[stretch.stop]

    def around(self, stretch: slice) -> str:
        return self.text[slice(*self.span(stretch, True))]


def _is_the_sites(was: _Words, gone: slice, now: _Words, come: slice, added: set[str]) -> bool:
    before, after = was.around(gone), now.around(come)
    if _DAMAGED.search(before):
        return False
    if gone.start == gone.stop:
        is_own_line = "\n" in after[: after.index(now.words[come.start])] or not gone.start
        return not is_own_line and after.count("\n") <= before.count("\n") and not _READERS_OWN.search(after)
    lost = "".join(was.words[gone])
    if come.start == come.stop:
        is_icon = len(_READERS_OWN.findall(after)) > len(_READERS_OWN.findall(before))
        return not (is_icon or lost in added)
    return not _is_spelt_by(lost, now.words[come])


def _is_spelt_by(lost: str, words: list[str]) -> bool:
    """Whether some of the words, each whole and in their order, make up the letters and figures that are gone."""
    places = {0}
    for word in words[:_LONGEST_RESPELT]:
        ends = {place + len(word) for place in places if lost.startswith(word, place)}
        places |= ends | {end + 1 for end in ends if lost.startswith((".", ","), end)}  # 2020.^3 was read as 2020.3
    return len(lost) in places
