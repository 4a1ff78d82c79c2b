"""Compares a stretch of changed lines with the stretch that replaced it: by sentences, and then by words."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise, zip_longest
from typing import NamedTuple

from nightcrawl.text.changes.alignment import differences, likeness, paired
from nightcrawl.text.changes.edits import Edit, edits_between
from nightcrawl.text.changes.reading import runs_on
from nightcrawl.text.changes.revisions import Revision
from nightcrawl.text.changes.words import Words
from nightcrawl.text.markdown import TABLE, Line, LineKind
from nightcrawl.text.sentences import sentence_spans

_LONGEST_SENTENCE = 1_500
_LONGEST_WEIGHED = 800
_LEAST_ALIKE = 0.6
_LONGEST_LABEL = 30
_LONGEST_SECTION = 80
_MANY_WORDS = re.compile(r"(?:[\W\d_]{0,9}+[^\W\d_]++){20}")  # more than a stamp has
_SLACK = 8  # characters, for the spaces and marks at the edges of edits


class Side(NamedTuple):
    lines: Sequence[Line]
    above: str = ""  # the line before them
    section: str | None = None  # the heading before them


class Revised(NamedTuple):
    revision: Revision
    edits: list[Edit]


@dataclass(slots=True)
class _Sentence:
    text: str  # with the space or the line break after it
    section: str | None = None


def revised(old: Side, new: Side) -> Iterator[Revised]:
    """Marks count only when both sides have them: a table that became plain lines says what it said."""
    sides = (old.lines, new.lines)
    is_code, has_cells = (
        all(any(line.kind in kinds for line in lines) for lines in sides) for kinds in ([LineKind.CODE], TABLE)
    )
    has_bars = len(old.lines) == len(new.lines) and all(any("|" in line.text for line in lines) for lines in sides)
    read = Words.exact if is_code else partial(Words.meant, has_cells=has_cells or has_bars)
    for each in _by_sentences(list(_sentences(old)), list(_sentences(new)), read):
        yield _labelled(each, old, new)


def revised_exactly(old: Sequence[str], new: Sequence[str]) -> Iterator[Revised]:
    was, now = ([_Sentence(text) for line in lines for text in _split(f"{line}\n")] for lines in (old, new))
    return _by_sentences(was, now, Words.exact)


def moved_whole(old: Side, new: Side) -> Iterator[Revised]:
    """Of lines that all stand elsewhere too. Their words have not changed, so they are not compared."""
    was, now = ("\n".join(line.text for line in side.lines) for side in (old, new))
    if was != now:
        section = _short((new if now else old).section)
        yield Revised(Revision(was, now, section), [Edit(was, now, section=section)])


def _by_sentences(old: list[_Sentence], new: list[_Sentence], read: Callable[[str], Words]) -> Iterator[Revised]:
    for gone, come in differences([each.text.strip() for each in old], [each.text.strip() for each in new]):
        was, now = old[gone], new[come]
        whole = _compared(was, now, read)
        if len(was) == len(now) == 1:
            yield from whole
            continue
        pieces = (each for piece in _pieces(was, now) for each in _compared(*piece, read))
        if not (was and now):
            yield from pieces
        elif sum(len(each.text) for each in was + now) > _LONGEST_WEIGHED:
            yield from pieces if _differ(_text(was), _text(now), read) else ()
        elif together := list(whole):
            # Sentences that were only split or joined anew would seem to have changed, if taken one by one.
            apart = list(pieces)
            hides_a_price = _has_price(together) and not _has_price(apart)
            yield from apart if 0 < _size(apart) <= 2 * _size(together) + _SLACK and not hides_a_price else together


def _differ(old: str, new: str, read: Callable[[str], Words]) -> bool:
    """Long texts that have little in common show it in their first words."""
    return likeness(old, new) < _LEAST_ALIKE or any(edits_between(read(old), read(new)))


def _pieces(old: list[_Sentence], new: list[_Sentence]) -> Iterator[tuple[list[_Sentence], list[_Sentence]]]:
    """Each sentence with the one that it became, and the rest a paragraph at a time."""
    for gone, come in paired([each.text for each in old], [each.text for each in new]):
        was, now = old[gone], new[come]
        if len(was) == len(now) and (len(was) == 1 or all(len(each.text) <= _LONGEST_LABEL for each in was + now)):
            yield from (([first], [second]) for first, second in zip(was, now, strict=True))
        else:
            yield from ((paragraph, []) for paragraph in _paragraphs(was))
            yield from (([], paragraph) for paragraph in _paragraphs(now))


def _compared(old: list[_Sentence], new: list[_Sentence], read: Callable[[str], Words]) -> Iterator[Revised]:
    was, now, section = _text(old), _text(new), _short((new or old)[0].section)
    if was and now:
        edits = list(edits_between(read(was), read(now), section))
    else:
        edits = [Edit(was, now, section=section)] if _has_words(was or now, read) else []
    if was and now and max(len(was), len(now)) > _LONGEST_SENTENCE:
        yield from (Revised(Revision.around(edit), [edit]) for edit in edits)
    elif edits:
        yield Revised(Revision(was, now, section, any(edit.is_price for edit in edits)), edits)


def _has_words(text: str, read: Callable[[str], Words]) -> bool:
    """Beside a stamp, or the number of an item."""
    if _MANY_WORDS.match(text):
        return True
    words = read(text)
    return len(words.keys) > 1 or (bool(words.keys) and not words.is_list_number(0))


def _labelled(found: Revised, old: Side, new: Side) -> Revised:
    """A value on a line of its own says little without the line above it."""
    revision, label = found.revision, new.above
    is_a_value = 0 < len(revision.new) <= _LONGEST_LABEL and 0 < len(revision.old) <= _LONGEST_LABEL
    if not (is_a_value and label == old.above and 0 < len(label) <= _LONGEST_LABEL and "|" not in label):
        return found
    if (revision.old, revision.new) != (old.lines[0].text, new.lines[0].text) or old.lines[0].kind in TABLE:
        return found
    edits = [edit if edit.before else replace(edit, before=f"{label} / ") for edit in found.edits]
    return Revised(replace(revision, old=f"{label}\n{revision.old}", new=f"{label}\n{revision.new}"), edits)


def _sentences(side: Side) -> Iterator[_Sentence]:
    section, wrapped = side.section, []
    for line, following in zip_longest(side.lines, side.lines[1:]):
        section = line.text if line.kind is LineKind.HEADING else section
        wrapped.append(line.text)
        if not (following and runs_on(line, following)):
            text, wrapped = " ".join(wrapped) + "\n", []
            yield from (_Sentence(each, section) for each in ([text] if line.kind in TABLE else _split(text)))


def _split(line: str) -> Iterator[str]:
    """A stop beside a figure may be inside a date, which must stay with its label."""
    spans = sentence_spans(line, 0, len(line))
    starts = [
        start for (_, end), (start, _) in pairwise(spans) if not (line[end - 2].isdigit() or line[start].isdigit())
    ]
    return (line[start:end] for start, end in pairwise([0, *starts, len(line)]))


def _paragraphs(sentences: list[_Sentence]) -> Iterator[list[_Sentence]]:
    ends = [at + 1 for at, each in enumerate(sentences[:-1]) if each.text.endswith("\n")]
    return (sentences[start:end] for start, end in pairwise([0, *ends, len(sentences)]) if end > start)


def _text(sentences: list[_Sentence]) -> str:
    return "".join(each.text for each in sentences).strip()


def _size(found: list[Revised]) -> int:
    return sum(edit.size for each in found for edit in each.edits)


def _has_price(found: list[Revised]) -> bool:
    return any(each.revision.is_price for each in found)


def _short(section: str | None) -> str | None:
    return section and section[:_LONGEST_SECTION]
