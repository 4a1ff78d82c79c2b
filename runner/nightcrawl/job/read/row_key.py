"""Chooses the columns that name a row: its key from run to run, and the name that a reader knows it by."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import chain, compress, islice

from nightcrawl.job.expand import Work
from nightcrawl.job.faults import Faults, closest, masked, shown
from nightcrawl.job.layout import KEY_SEPARATOR, LONGEST_NAME
from nightcrawl.job.sheets.sheet import Sheet
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.job.yaml.nodes import Scalar

_ROWS_SAMPLED = 1_000
_BUCKETS = 4096
_HOLDS_NAMES = re.compile(r"(?:vendor|supplier|company|厂商|供应商|公司|企业)[ _]?(?:name|名称)?|name|名称")
_NUMBER_OR_ADDRESS = re.compile(r"[\W\d]*|\S+://\S+|[a-z\d-]+(?:\.[a-z\d-]+)+(?:/\S*)?")


def choose_key_and_name(
    typed: Sequence[Scalar], sheet: Sheet, work: Work, faults: Faults
) -> tuple[tuple[int, ...], int | None]:
    """The places of the key's columns, and that of the name's. `typed` is `rows.key`."""
    if not sheet.columns:
        return (), None
    wanted, logins = work.columns, work.login_columns
    named = tuple(place for place, column in enumerate(sheet.columns) if column_key(column) in wanted)
    sample = [list(islice(_cells(sheet, place, logins), _ROWS_SAMPLED)) for place in range(len(sheet.columns))]
    name = _guess_name(named, sample, sheet.columns)
    if not typed:
        hopeful = (place for place in named if len(named) > 1 and len(set(sample[place])) == len(sample[place]))
        return next(((place,) for place in hopeful if not any(_repeats((place,), sheet, logins))), named), name
    if key := _places(typed, sheet, faults):
        _check_key(key, sheet, logins, faults)
        if 2 * len(_names(sample[key[0]])) > len(set(sample[key[0]])):
            name = key[0]
    return key, name


def _places(typed: Sequence[Scalar], sheet: Sheet, faults: Faults) -> tuple[int, ...]:
    places = {column_key(column): place for place, column in enumerate(sheet.columns)}
    unknown = [name for name in typed if column_key(name.value) not in places]
    for name in unknown:
        match = closest(name.value, sheet.columns)
        fix = f"Did you mean {match}?" if match else "Name one of them, or several as a list, as in [Vendor, Plan]."
        faults.add(name.line, f"key: {shown(name.value)} is not a column of {sheet.name} ({sheet.listed}). {fix}")
    return () if unknown else tuple(dict.fromkeys(places[column_key(name.value)] for name in typed))


def _check_key(key: tuple[int, ...], sheet: Sheet, logins: Set[str], faults: Faults) -> None:
    columns, blank = ", ".join(sheet.columns[place] for place in key), KEY_SEPARATOR * (len(key) - 1)
    for line in compress(sheet.lines(), map(blank.__eq__, _keys(key, sheet, logins))):
        faults.add(line, f"this row's key ({columns}) is blank. Fill it in, or change `rows.key`.", sheet.name)
    for line, first, text in _repeats(key, sheet, logins):
        if text != blank:
            cause = f"this row's key ({columns}) is {shown(text)}, as on line {first}"
            faults.add(line, f"{cause}. Change one of the two, or add a column to `rows.key`.", sheet.name)


def _cells(sheet: Sheet, place: int, logins: Set[str]) -> Iterator[str]:
    """A column's cells as a key holds them. Most need no change, which is quicker to see for a whole batch."""
    is_address = column_key(sheet.columns[place]) in logins

    def tidied(cells: list[str]) -> list[str]:
        text = " ".join(cells)
        is_tidy = text.isprintable() and "@" not in text and masked(text) == text
        return cells if is_tidy else [one_line(masked(cell, is_address)) for cell in cells]

    return chain.from_iterable(map(tidied, sheet.cells[place].batches()))


def _keys(key: tuple[int, ...], sheet: Sheet, logins: Set[str]) -> Iterator[str]:
    """`Layout.key_of` for each row, without unpacking the other columns."""
    return map(KEY_SEPARATOR.join, zip(*(_cells(sheet, place, logins) for place in key), strict=True))


def _repeats(key: tuple[int, ...], sheet: Sheet, logins: Set[str]) -> Iterator[tuple[int, int, str]]:
    """Each line whose key an earlier line has, with that line and the key.

    A set of a million keys would take 100 MB. So four bytes of each one's hash are kept, and only the keys whose
    hashes meet are compared.
    """
    buckets = [array("i") for _ in range(_BUCKETS)]
    for code in map(hash, _keys(key, sheet, logins)):
        buckets[code % _BUCKETS].append(code >> 32)
    crowded = (codes for codes in buckets if len(set(codes)) < len(codes))
    if suspects := {code for codes in crowded for code, count in Counter(codes).items() if count > 1}:
        first_lines: dict[str, int] = {}
        for line, text in zip(sheet.lines(), _keys(key, sheet, logins), strict=True):
            if hash(text) >> 32 in suspects:
                if text in first_lines:
                    yield line, first_lines[text], text
                first_lines.setdefault(text, line)


def _guess_name(named: tuple[int, ...], sample: list[list[str]], columns: Sequence[str]) -> int:
    """The column whose header says that it holds names, or else the words that best tell the rows apart."""
    most = max(len(set(cells)) for cells in sample)

    def merit(place: int) -> tuple[bool, bool, bool, int]:
        count = len(_names(sample[place]))
        tells_apart, is_named = 2 * count > most, place in named
        # A vendor that has a row for each of many regions is still what those rows are about.
        holds_names = count > 1 and bool(_HOLDS_NAMES.fullmatch(column_key(columns[place])))
        return holds_names and (tells_apart or is_named), tells_apart, is_named, count

    return max(range(len(sample)), key=merit)


def _names(cells: list[str]) -> set[str]:
    return {cell for cell in cells if len(cell) <= LONGEST_NAME and not _NUMBER_OR_ADDRESS.fullmatch(cell)}
