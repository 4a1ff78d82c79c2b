"""Part of format 0003: gives the earlier runs' rows their keys, and completes what those runs kept of their jobs.

The rules are repeated here as they stood then, since a migration must do the same after the program has moved on.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import islice
from typing import Any
from unicodedata import normalize

from sqlalchemy import Connection, text

from nightcrawl_db.engine.transaction import AnyRow

_Layout = dict[str, Any]
_Run = AnyRow

_COLUMN = re.compile(r"\{\{|\{([^{}]+)\}")
_HOST_COLUMN = re.compile(r"(?:^|://[^/{]*)\{([^{}]+)\}")
_IS_NO_NAME = re.compile(r"[\W\d]*|\S+://\S+|[a-z\d-]+(?:\.[a-z\d-]+)+(?:/\S*)?")
_HOLDS_NAMES = re.compile(r"(?:vendor|supplier|company|厂商|供应商|公司|企业)[ _]?(?:name|名称)?|name|名称")
_AROUND_A_SITE = re.compile(r"^(?:https?://)?(?:www\.)?|/$")
_BREAK = re.compile(r"(?<! ) *+[^\S \u3000]\s*")
_BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"
_PASSWORD = re.compile(r"(:/{1,2}[^\s/:\[]{0,200}:)(?!\d{1,5}[/?#])\S{1,300}(?=@)")
_PARAMETER = re.compile(r"(?i)([?&;](?:(?:ssl)?password|passwd|pwd)=)[^\s&;\"']+")
_LOGIN = re.compile(r"(?i)^(?!mailto:)(?:[^\s/?#:@\[]*+:(?![0-9]*+/)(?!//)\S+|(\w+://)[^\s/?#]+)@")
_MOST_QUERIES = 1000
_ROWS_AT_ONCE = 1000
_QUERIES_SAMPLED = 50
_LONGEST_NAME = 80

_RUNS = text("SELECT id, job, state, rules, layout, queries FROM runs WHERE id > :after ORDER BY id LIMIT 1")
_ROWS = text("SELECT number, cells FROM sheet_rows WHERE run_id = :run AND number > :after ORDER BY number LIMIT :most")
_QUERIES = text(
    'SELECT id, label, "row", text, question, search, value_type, '
    '(SELECT cells FROM sheet_rows WHERE run_id = queries.run_id AND number = "row") AS cells FROM queries '
    "WHERE run_id = :run AND text IS NOT NULL AND id > :after ORDER BY id LIMIT :most"
)
_KEYING = text(
    "UPDATE cells SET row_key = :key, subject = CASE WHEN subject IS NOT NULL THEN coalesce(:subject, subject) END "
    "WHERE query_id = :id"
)
_OPTIONS = text(
    'SELECT "row", coalesce(search, filter) FROM queries WHERE run_id = :run AND "row" > 0 AND text IS NOT NULL '
    "ORDER BY id LIMIT :most"
)
_OF_NO_ROW = text(
    "SELECT id, cells.label, text, question, value_type, stage, url FROM queries JOIN cells ON query_id = id "
    """WHERE cells.run_id = :run AND cells."row" IS NULL AND invalid IS NULL AND search LIKE '%"provider":"library"%'"""
)
_ROWS_FOUND = text(
    'SELECT listing."row", target FROM results found JOIN tasks ON tasks.id = found.page_id '
    "JOIN results listed ON listed.page_id = found.page_id JOIN queries listing ON listing.id = listed.query_id "
    'WHERE found.query_id = :id AND listing.text IS NULL AND listing."row" > 0 ORDER BY found.rank, listing.depth'
)
_COPIED = "run_id, label, text, question, pages, filter, turn, search, value_type"
_FOR_EACH_ROW = (
    f"""INSERT INTO queries (id, "row", covered, {_COPIED})
    SELECT :last + number, number, false, queries.{_COPIED} FROM queries, sheet_rows
    WHERE id = :id AND sheet_rows.run_id = :run AND number <> :row""",
    """INSERT INTO cells (query_id, run_id, "row", label, status, passages, stage, version, steps)
    SELECT id, run_id, "row", label, 'pending', '[]', 'pages', 0, 0 FROM queries WHERE id > :last""",
    "UPDATE runs SET queries = queries + (SELECT count(*) FROM queries WHERE id > :last) WHERE id = :run",
    'UPDATE queries SET "row" = :row WHERE id = :id',
    'UPDATE cells SET "row" = :row WHERE query_id = :id',
)
_AFRESH = (
    "UPDATE queries SET search_id = NULL WHERE id = :id",
    """UPDATE cells SET status = 'pending', value = NULL, quote = NULL, url = NULL, answer = NULL, reason = NULL,
    detail = NULL, reused_from = NULL, subject = NULL, basis = NULL, turn_id = NULL, state = NULL
    WHERE query_id = :id""",
)


def complete_rows(connection: Connection) -> None:
    for column in ("text", "question", "invalid"):
        _hide_in_column(connection, "queries", column, "true")
    _hide_in_column(connection, "tasks", "target", "reason = 'invalid' AND attempts = 0")
    after = -1
    while run := connection.execute(_RUNS, {"after": after}).first():
        layout, after = json.loads(run.layout), run.id
        if "queries" not in layout:
            layout["queries"] = _queries_of_the_first_format(connection, run, layout)
        _hide_in_rows(connection, run, layout)
        layout["key"], layout["name"] = _key_and_name(connection, run, layout)
        if run.state != "finished":
            _ask_each_row(connection, run, layout)
        _key_cells(connection, run, layout)
        stored = json.dumps(_each_text(layout, _hidden), ensure_ascii=False)
        connection.execute(text("UPDATE runs SET layout = :layout WHERE id = :id"), {"layout": stored, "id": run.id})


def _parts(connection: Connection, statement: Any, run: _Run) -> Iterator[list[AnyRow]]:
    after = -1
    while some := list(connection.execute(statement, {"run": run.id, "after": after, "most": _ROWS_AT_ONCE})):
        yield some
        after = some[-1][0]


def _rows(connection: Connection, run: _Run) -> Iterator[list[str]]:
    return (json.loads(row.cells) for some in _parts(connection, _ROWS, run) for row in some)


def _queries_of_the_first_format(connection: Connection, run: _Run, layout: _Layout) -> list[list[object]]:
    """It kept no query that names no column, and each row's question in place of their template."""
    first = next(_parts(connection, _QUERIES, run), []) if run.queries else []
    templates = [(label, query) for label, query in layout["templates"] if not re.fullmatch("url[0-9]+", label)]
    if not templates:
        return [[q.label, q.text, q.question, "text", []] for q in first] if run.queries <= _MOST_QUERIES else []
    cells = next(_rows(connection, run), [])
    questions = {query.label: query.question for query in first if query.row == 1 and query.question}
    return [[label, query, _template(questions.get(label), cells, layout), "text", []] for label, query in templates]


def _template(question: str | None, cells: list[str], layout: _Layout) -> str | None:
    if question is None:
        return None
    pairs = zip(cells, layout["columns"], strict=False)
    columns = {cell: column for cell, column in pairs if len(cell) > 1 and column and not {"{", "}"} & {*cell, *column}}
    known = "|".join(map(re.escape, sorted(columns, key=len, reverse=True))) or "(?!)"
    literal = question.replace("{", "{{").replace("}", "}}")
    return re.sub(
        rf"(?<![a-zA-Z0-9])(?:{known})(?![a-zA-Z0-9])", lambda cell: f"{{{columns[cell[0]]}}}", literal, count=20
    )


def _places(layout: _Layout, pattern: re.Pattern[str], texts: list[str]) -> list[int]:
    named = {_header(name) for each in texts for name in pattern.findall(each)}
    return [place for place, column in enumerate(layout["columns"]) if column and _header(column) in named]


def _places_in_options(connection: Connection, run: _Run, sample: list[list[str]], named: list[int]) -> set[int]:
    """No template was kept of keys such as `sites`, so each is taken to name the column that best fits its values."""
    fits: dict[str, Counter[int]] = {}
    first = connection.execute(_OPTIONS, {"run": run.id, "most": _QUERIES_SAMPLED}).all()
    for number, options in (query for query in first if query.row <= len(sample)):
        for option, values in json.loads(options or "{}").items():
            for value in map(str.casefold, values) if isinstance(values, list) else ():
                for place, cell in enumerate(_line(cell).casefold() for cell in sample[number - 1]):
                    is_site = f"{value}/".startswith(f"{_AROUND_A_SITE.sub('', cell)}/")
                    fits.setdefault(option, Counter())[place] += is_site + (cell == value)
    best = (max((count, place in named, -place) for place, count in each.items()) for each in fits.values())
    # A value that the job gave for all rows may happen to be the cell of one.
    return {-place for count, _, place in best if count > 2 or count >= len(sample)}


def _key_and_name(connection: Connection, run: _Run, layout: _Layout) -> tuple[list[int], int | None]:
    sample = list(islice(_rows(connection, run), _ROWS_AT_ONCE))
    if not sample:
        return [], None

    def are_distinct(place: int) -> bool:
        cells = [hash(_line(row[place])) for row in (_rows(connection, run) if run.queries else sample)]
        return len(set(cells)) == len(cells)

    texts = [template for _, template in layout["templates"]] + [query[2] or "" for query in layout["queries"]]
    named = _places(layout, _COLUMN, texts)
    named = sorted({*named, *_places_in_options(connection, run, sample, named)}) or [0]
    return next(([place] for place in named if are_distinct(place)), named), _name(layout, sample, named)


def _name(layout: _Layout, sample: list[list[str]], named: list[int]) -> int:
    """The column whose header says that it holds names, or else the words that best tell the rows apart."""
    columns = [set(map(_line, cells)) for cells in zip(*sample, strict=True)]
    most = max(map(len, columns))

    def merit(place: int) -> tuple[bool, bool, bool, int]:
        count = sum(len(cell) <= _LONGEST_NAME and not _IS_NO_NAME.fullmatch(cell) for cell in columns[place])
        tells_apart, is_named = 2 * count > most, place in named
        holds_names = count > 1 and bool(_HOLDS_NAMES.fullmatch(_header(layout["columns"][place])))
        return holds_names and (tells_apart or is_named), tells_apart, is_named, count

    return max(range(len(columns)), key=merit)


def _ask_each_row(connection: Connection, run: _Run, layout: _Layout) -> None:
    """Where rows have pages, a library query that names no column would give one row's value to all.

    What was paid for stays with the row whose page it rests on, and every other row gets a copy of the query.
    """
    if not (layout["key"] and dict(layout["templates"]).keys() - {label for label, *_ in layout["queries"]}):
        return
    for query in connection.execute(_OF_NO_ROW, {"run": run.id}).all():
        found = connection.execute(_ROWS_FOUND, {"id": query.id}).all()
        cited = [page for page in found if page.target == query.url]
        row = (cited or found)[0].row if found else 1
        last = connection.scalar(text("SELECT max(id) FROM queries"))
        for statement in _FOR_EACH_ROW if cited or query.stage == "model" else _FOR_EACH_ROW + _AFRESH:
            connection.execute(text(statement), {"id": query.id, "run": run.id, "last": last, "row": row})
        layout["templates"].append([query.label, query.text])
        if all(query.label != label for label, *_ in layout["queries"]):
            kind = json.loads(query.value_type or '{"kind": "text", "choices": []}')
            layout["queries"].append([query.label, query.text, query.question, kind["kind"], kind["choices"]])


def _key_cells(connection: Connection, run: _Run, layout: _Layout) -> None:
    """The subject of an answer from the library held its whole row, and now holds the row's name."""
    answer = json.loads(run.rules).get("answer")
    for some in _parts(connection, _QUERIES, run) if run.queries and layout["key"] else ():
        changes = []
        for query in (query for query in some if query.row):
            cells, subject = json.loads(query.cells), None
            key = " / ".join(_line(cells[place]) for place in layout["key"])
            if answer and json.loads(query.search or "{}").get("provider") == "library":
                named = "" if layout["name"] is None else cells[layout["name"]]
                name = _line(named or next(filter(None, cells), ""))[:80]
                asked = [run.job, query.question, query.text, query.search, query.value_type, [name]]
                subject = sha256(json.dumps([*asked, answer["model"], answer.get("instructions")]).encode()).digest()
            changes.append({"id": query.id, "key": key, "subject": subject and subject[:16]})
        if changes:
            connection.execute(_KEYING, changes)


def _hide_in_rows(connection: Connection, run: _Run, layout: _Layout) -> None:
    """Earlier formats stored passwords, and hid them in each output."""
    queries = {label for label, *_ in layout["queries"]}
    hosts = _places(layout, _HOST_COLUMN, [url for label, url in layout["templates"] if label not in queries])
    changing = text("UPDATE sheet_rows SET cells = :cells WHERE run_id = :run AND number = :number")
    for some in _parts(connection, _ROWS, run):
        for number, stored in (row for row in some if "@" in row.cells or "=" in row.cells):
            cells = [_hidden(cell, is_address=place in hosts) for place, cell in enumerate(json.loads(stored))]
            if (hidden := json.dumps(cells, ensure_ascii=False)) != stored:
                connection.execute(changing, {"cells": hidden, "run": run.id, "number": number})


def _hide_in_column(connection: Connection, table: str, column: str, condition: str) -> None:
    may_have_one = f"{condition} AND ({column} LIKE '%@%' OR {column} LIKE '%=%')"
    reading = text(f"SELECT id, {column} FROM {table} WHERE id > :after AND {may_have_one} ORDER BY 1 LIMIT 5000")
    after = -1
    while some := connection.execute(reading, {"after": after}).all():
        for after, stored in some:
            if (hidden := _hidden(stored, is_address=table == "tasks")) != stored:
                changing = text(f"UPDATE {table} SET {column} = :hidden WHERE id = :id")
                connection.execute(changing, {"hidden": hidden, "id": after})


def _hidden(words: str, *, is_address: bool = False) -> str:
    words = _LOGIN.sub(r"\1***@", words) if is_address else words
    return _PARAMETER.sub(r"\1***", _PASSWORD.sub(r"\1***", words))


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _each_text(part, change) for name, part in value.items()}
    if isinstance(value, list):
        return [_each_text(part, change) for part in value]
    return change(value) if isinstance(value, str) else value


def _line(cell: str) -> str:
    return (cell if cell.isprintable() else _BREAK.sub(" ", cell)).strip(_BLANKS)


def _header(column: str) -> str:
    return " ".join(normalize("NFKC", column).strip(_BLANKS).casefold().split())
