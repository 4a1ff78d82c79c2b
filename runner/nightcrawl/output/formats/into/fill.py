"""Which cell of the user's workbook gets which value, mark and note."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import BinaryIO, NamedTuple

from nightcrawl.cells.checks.value import is_same
from nightcrawl.cells.corrections import value_typed
from nightcrawl.cells.values import stored
from nightcrawl.errors import OutputError
from nightcrawl.job import Layout, SheetQuery, limits
from nightcrawl.job.faults import SheetError, masked
from nightcrawl.job.format.keys import RowsKeys
from nightcrawl.job.sheets.files import read_file
from nightcrawl.job.sheets.sheet import Header, Record
from nightcrawl.job.sheets.totals import is_total
from nightcrawl.job.sheets.workbook import damage_as_a_fault
from nightcrawl.job.stored import layout_of, rules_of
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.output.formats import looks
from nightcrawl.output.formats.cells import Cutter
from nightcrawl.output.formats.into.evidence import Entry, Outcome, read_evidence
from nightcrawl.output.formats.into.evidence_tab import write_evidence
from nightcrawl.output.formats.into.formulas import forget_results
from nightcrawl.output.formats.into.notes import Notes, Place
from nightcrawl.output.formats.into.package import WORKBOOK, Element, Package
from nightcrawl.output.formats.into.styles import Styles
from nightcrawl.output.formats.into.tab import Content, Tab, name_of
from nightcrawl.output.formats.sheet_rows import Captions, SheetCell, split_row
from nightcrawl.output.formats.text import spelt
from nightcrawl.output.report.text import clipped
from nightcrawl.output.tables.table import Row
from nightcrawl.output.wording import counted
from nightcrawl.output.words import Words
from nightcrawl_db.runs import Run

_DIFFERS = "#F9C0C0"
_MARKS = {_DIFFERS, *map(looks.fill_of, looks.TO_CHECK)}
_LONGEST_IN_A_NOTE = 1_500
_NARROWEST, _WIDEST = 12, 40


class _RunRow(NamedTuple):
    key: str
    cells: Sequence[SheetCell]


def write_filled(
    source: Path, rows: Iterable[Row], run: Run, captions: Captions, file: BinaryIO, cutter: Cutter
) -> list[str]:
    """The workbook is read as it is now, and never written to. Gives what the copy lacks."""
    layout, rules = layout_of(run), rules_of(run)
    # A run from before the columns were stored has its key's.
    named = set(rules.sheet_columns) or {column_key(layout.columns[at]) for at in layout.key}
    again = f"Then `nightcrawl export {run.name}` with --into fills it, at no cost."
    try:
        with source.open("rb") as original:
            data = original.read(limits.WORKBOOK_BYTES + 1)
        keys = RowsKeys(sheet=rules.sheet_tab, hidden_rows="keep")
        header, records = read_file(BytesIO(data), source, keys, named, lambda _: None)
        if not (header and header.complete):
            raise SheetError(f"no header has the job's columns ({', '.join(sorted(named))}). Put them back.")
        with damage_as_a_fault(SyntaxError, TypeError, AttributeError):
            package, lines = Package(data), list(records)
            matched, missing, new = _match(rows, layout, named, header, lines)
            copy = _Copy(package, header, lines, matched, layout.queries, captions.words, cutter)
            entries = list(copy.fill())
            entries += [_entry(row, *each) for row in missing for each in zip(layout.queries, row.cells, strict=True)]
            earlier = evidence.name if (evidence := read_evidence(BytesIO(data), source)) else None
            write_evidence(package, copy.styles, earlier, header.tab, entries, captions, cutter)
    except OSError as error:
        raise OutputError(f"{source} cannot be read ({error.strerror}). Put it back. {again}") from None
    except SheetError as error:
        raise OutputError(f"No copy of {source} was filled: {error} {again}") from None
    package.save(file)
    # A trial leaves rows out on purpose.
    unfilled = 0 if run.trial else sum(not copy.tab.is_hidden(line) for line in new)
    return list(_notices(source, package, entries, len(missing), unfilled))


def _notices(source: Path, package: Package, entries: list[Entry], missing: int, new: int) -> Iterator[str]:
    if differ := sum(entry.outcome is Outcome.DIFFERS for entry in entries):
        yield f"{counted(differ, 'cell of yours differs', 'cells of yours differ')} from what was found. See the marks."
    if new:
        yield f"{counted(new, 'row was', 'rows were')} added or changed during the run. The next run fills such rows."
    if missing:
        yield f"{counted(missing, 'row')} of the run can no longer be found. The tab of evidence has the values."
    if merged := sum(entry.outcome is Outcome.MERGED for entry in entries):
        yield f"{counted(merged, 'merged cell')} could not be filled. The tab of evidence has the values."
    if package.linked(WORKBOOK, "pivotCacheDefinition"):
        yield "its pivot tables show the values from before it was filled. Refresh them."
    # Excel's and LibreOffice's signs of an open file.
    if any(source.with_name(name).exists() for name in (f"~${source.name}", f".~lock.{source.name}#")):
        yield f"{source.name} is open in another program, so the copy lacks what is not yet saved there."


def _match(
    rows: Iterable[Row], layout: Layout, named: set[str], header: Header, records: list[Record]
) -> tuple[dict[int, _RunRow], list[_RunRow], list[int]]:
    """The run's row for each line, the rows that have no line, and the lines that have no row.

    A row is found by its key. But once a cell that the job names has changed, its answers are to other questions.
    """
    now = {column_key(name): place for place, name in enumerate(header.cells)}
    keys = [column_key(name) for name in layout.columns]
    places = [at for at, key in enumerate(keys) if key in now and (key in named or at in layout.key)]

    def identity(cells: Iterable[str]) -> tuple[str, ...]:
        return tuple(one_line(masked(cell, is_address=True)) for cell in cells)

    waiting = defaultdict[tuple[str, ...], deque[_RunRow]](deque)
    for inputs, cells in (split_row(row, len(layout.queries)) for row in rows):
        waiting[identity(inputs[at] for at in places)].append(_RunRow(layout.key_of(inputs), cells))
    matched, new, last, heading = {}, [], {}, identity(header.cells[now[keys[at]]] for at in places)
    for line, texts in records:
        own = identity(texts[now[keys[at]]] for at in places)
        if waiting.get(own):
            last[own] = waiting[own].popleft()
        if own in last:
            matched[line] = last[own]
        elif any(own) and own != heading and not is_total(texts, is_last=True, width=len(texts)):
            new.append(line)
    return matched, [row for left in waiting.values() for row in left], new


def _entry(row: _RunRow, query: SheetQuery, cell: SheetCell) -> Entry:
    value = spelt(cell.value) if isinstance(cell.value, list) else cell.value
    return Entry(row.key, query.own_header, None, value, None, Outcome.NO_ROW, cell.status, cell.quote, cell.url)


class _Copy:
    def __init__(
        self,
        package: Package,
        header: Header,
        records: list[Record],
        matched: dict[int, _RunRow],
        queries: Sequence[SheetQuery],
        words: Words,
        cutter: Cutter,
    ) -> None:
        self._package, self._header, self._texts, self._matched = package, header, dict(records), matched
        self._queries, self._words, self._cutter = queries, words, cutter
        self.tab, self.styles = Tab(package, header.tab), Styles(package)
        self._notes = Notes(package, self.tab)
        self._last = max(place for _, cells in [(0, header.cells), *records] for place, it in enumerate(cells, 1) if it)
        end = max(matched, default=header.line)
        self._last = max(
            [self._last, *(it.right for it in self.tab.merged if it.bottom >= header.line and it.top <= end)]
        )
        self._columns = list(self._place_columns())
        self._truths = {column: self._words_for_truths(column) for column in self._columns}
        self._merged = dict(self._merged_places())

    def fill(self) -> Iterator[Entry]:
        for line, row in self._matched.items():
            cells = self.tab.cells(line, {*self._columns, self._last})
            for column, query, found in zip(self._columns, self._queries, row.cells, strict=True):
                if self._merged.get((line, column)):
                    continue
                if column > self._last:
                    cells[column].set("s", self.styles.with_borders_of(cells[self._last].get("s", "0")))
                typed = self._typed(line, column)
                outcome = self._fill_cell((line, column), cells[column], typed, query, found)
                yield _entry(row, query, found)._replace(cell=name_of(line, column), typed=typed, outcome=outcome)
        self._notes.write()
        forget_results(self._package, self.tab.part, set(self._columns))

    def _place_columns(self) -> Iterator[int]:
        """One that the header lacks is added at the right of all that the tab holds from there down."""
        line, places = self._header.line, {column_key(name): at for at, name in enumerate(self._header.cells, 1)}
        like, column = max(at for key, at in places.items() if key), self._last
        for number, query in enumerate(self._queries):
            if (key := column_key(name := query.own_header)) not in places:
                places[key] = column = column + 1
                values = (spelt(row.cells[number].value or "") for row in self._matched.values())
                width = min(_WIDEST, max(_NARROWEST, *(looks.length_of(text) + 4 for text in (name, *values))))
                self.tab.add_column(line, column, name, width)
                cells = self.tab.cells(line, {like, column})
                self.tab.write(cells[column], name, cells[like].get("s", "0"))
            yield places[key]

    def _merged_places(self) -> Iterator[tuple[Place, bool]]:
        """Those that cannot be written, and whether the area's first cell shows their value.

        That cell is written only if all the rows that it stands for have one key.
        """
        for area in self.tab.merged:
            if columns := [column for column in self._columns if area.left <= column <= area.right]:
                lines = [line for line in range(area.top, area.bottom + 1) if line in self._matched]
                is_one = area.top in lines and len({self._matched[line].key for line in lines}) == 1
                for place in product(lines, columns):
                    if not (is_one and place == (area.top, area.left)):
                        yield place, is_one and place[1] == area.left

    def _words_for_truths(self, column: int) -> Words | None:
        """A column that has Yes or No is not given TRUE."""
        used = {self._typed(line, column) for line in self._texts} | set(self.tab.choices(column))
        keys = {column_key(text) for text in used if text}
        return next(
            (it for it in map(Words, (False, True)) if keys & {it.value(b).lower() for b in (True, False)}), None
        )

    def _typed(self, line: int, column: int) -> str | None:
        return one_line("".join(self._texts[line][column - 1 : column])) or None

    def _fill_cell(
        self, place: Place, cell: Element, typed: str | None, query: SheetQuery, found: SheetCell
    ) -> Outcome:
        is_theirs = typed is not None or cell.get("t") == "str" or cell.find("{*}f") is not None
        if found.value is None:
            outcome = Outcome.KEPT if is_theirs else Outcome.EMPTY
        elif is_theirs:
            outcome = Outcome.SAME if _is_same(typed, found, query) else Outcome.DIFFERS
        else:
            outcome = Outcome.MERGED if place in self._merged else Outcome.FILLED
        if place in self._merged:
            return outcome
        style = cell.get("s", "0")
        if outcome is Outcome.DIFFERS:
            style = self.styles.changed(style, fill=_DIFFERS)
        elif found.status in looks.TO_CHECK:
            style = self.styles.changed(style, fill=looks.fill_of(found.status))
        elif self._notes.has_ours(place) and self.styles.fill_of(style) in _MARKS:
            style = self.styles.changed(style, fill="")
        if outcome is Outcome.FILLED:
            self.tab.write(cell, *self._formatted(found, style, place[1]))
        else:
            cell.set("s", style)
        if outcome is not Outcome.KEPT or self._notes.has_ours(place):
            self._notes.add(place, self._note(outcome, found))
        return outcome

    def _formatted(self, found: SheetCell, style: str, column: int) -> tuple[Content, str]:
        """The cell keeps its format, unless that would show the value as another."""
        value, form = found.value, self.styles.formats.get(style)
        if isinstance(value, bool):
            words = self._truths[column]
            return (words.value(value), style) if words else (value, self.styles.changed(style, number=looks.BOOLEAN))
        if isinstance(value, str | list):
            return self._cutter.fit(spelt(value)), style
        if isinstance(value, date):
            return value, style if form == "date" else self.styles.changed(style, number=looks.DATE)
        if form == "%":
            return float(Decimal(str(value)) / 100), style  # as when a person types it there
        return value, self.styles.changed(style, number="") if form in ("date", "duration") else style

    def _note(self, outcome: Outcome, found: SheetCell) -> str:
        words, lines = self._words, []
        if outcome in (Outcome.DIFFERS, Outcome.SAME):
            lines.append(words(f"into.{outcome}", value=clipped(words.value(found.value), _LONGEST_IN_A_NOTE)))
        lines.append(words("into.status", status=found.status, label=words.status(found.status)))
        quote = found.quote and f"“{clipped(found.quote, _LONGEST_IN_A_NOTE)}”"
        return "\n".join(filter(None, (*lines, quote, found.url and found.url[: looks.LONGEST_LINK])))


def _is_same(typed: str | None, found: SheetCell, query: SheetQuery) -> bool:
    with suppress(ValueError):
        theirs, ours = value_typed(typed or "", query.value_type), stored(found.value)
        return bool(theirs and ours and is_same(theirs, ours, query.value_type, query.question or query.query))
    return False
