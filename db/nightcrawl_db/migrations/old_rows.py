"""Part of format 0003: gives the earlier runs' rows their keys, and completes what those runs kept of their jobs.

The rules are repeated here as they stood then, since a migration must do the same after the program has moved on.
"""

import json
import re
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import islice
from typing import Any

from sqlalchemy import Connection, text

from nightcrawl_db.engine.transaction import AnyRow

_Layout = dict[str, Any]
_Run = AnyRow

_COLUMN = re.compile(r"\{\{|\{([^{}]+)\}")
_HOST_COLUMN = re.compile(r"(?:^|://[^/{]*)\{([^{}]+)\}")
_IS_NO_NAME = re.compile(r"[\W\d]*|\S+://\S+|[a-z\d-]+(?:\.[a-z\d-]+)+(?:/\S*)?")
_PASSWORD = re.compile(r"(:/{1,2}[^\s/:\[]{0,200}:)(?!\d{1,5}[/?#])\S{1,300}(?=@)")
_PARAMETER = re.compile(r"(?i)([?&;](?:(?:ssl)?password|passwd|pwd)=)[^\s&;\"']+")
_LOGIN = re.compile(r"(?i)^(?!mailto:)(?:[^\s/?#:@\[]*+:(?![0-9]*+/)(?!//)\S+|(\w+://)[^\s/?#]+)@")
_MOST_QUERIES = 1000
_ROWS_AT_ONCE = 1000

_RUNS = text("SELECT id, job, state, rules, layout, queries FROM runs WHERE id > :after ORDER BY id LIMIT 1")
_ROWS = text("SELECT number, cells FROM sheet_rows WHERE run_id = :run AND number > :after ORDER BY number LIMIT :most")
_QUERIES = text(
    'SELECT id, label, "row", text, question, search, value_type FROM queries '
    "WHERE run_id = :run AND text IS NOT NULL AND id > :after ORDER BY id LIMIT :most"
)
_UNASKED = text(
    "SELECT id, cells.label, text, question, value_type FROM queries JOIN cells ON query_id = id "
    'WHERE cells.run_id = :run AND cells."row" IS NULL AND search_id IS NULL AND invalid IS NULL AND steps = 0 '
    'AND EXISTS (SELECT 1 FROM queries page WHERE page.run_id = :run AND page."row" > 0 AND page.text IS NULL)'
)
_COPIED = "run_id, label, text, question, pages, filter, turn, covered, search, value_type"
_FOR_EACH_ROW = (
    f"""INSERT INTO queries (id, "row", {_COPIED})
    SELECT :last + number, number, queries.{_COPIED} FROM queries, sheet_rows
    WHERE id = :id AND sheet_rows.run_id = :run""",
    """INSERT INTO cells (query_id, run_id, "row", label, status, passages, stage, version, steps)
    SELECT id, run_id, "row", label, 'pending', '[]', 'pages', 0, 0 FROM queries WHERE id > :last""",
    "UPDATE runs SET queries = queries - 1 + (SELECT count(*) FROM queries WHERE id > :last) WHERE id = :run",
    "DELETE FROM cells WHERE query_id = :id",
    "DELETE FROM queries WHERE id = :id",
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
    named = {_line(name).casefold() for each in texts for name in pattern.findall(each)}
    return [place for place, column in enumerate(layout["columns"]) if column and _line(column).casefold() in named]


def _key_and_name(connection: Connection, run: _Run, layout: _Layout) -> tuple[list[int], int | None]:
    sample = list(islice(_rows(connection, run), _ROWS_AT_ONCE))
    if not sample:
        return [], None

    def are_distinct(place: int) -> bool:
        cells = [hash(_line(row[place])) for row in (_rows(connection, run) if run.queries else sample)]
        return len(set(cells)) == len(cells)

    def names(place: int) -> int:
        return len({row[place] for row in sample if not _IS_NO_NAME.fullmatch(row[place])})

    texts = [template for _, template in layout["templates"]] + [query[2] or "" for query in layout["queries"]]
    named = _places(layout, _COLUMN, texts) or [0]
    key = next(([place] for place in named if are_distinct(place)), named)
    return key, next(filter(names, [*key, *range(len(layout["columns"]))]), key[0])


def _ask_each_row(connection: Connection, run: _Run, layout: _Layout) -> None:
    """A library query that names no column and is still to be searched would give one row's value to all."""
    for query in connection.execute(_UNASKED, {"run": run.id}).all():
        last = connection.scalar(text("SELECT max(id) FROM queries"))
        for statement in _FOR_EACH_ROW:
            connection.execute(text(statement), {"id": query.id, "run": run.id, "last": last})
        layout["templates"].append([query.label, query.text])
        if all(query.label != label for label, *_ in layout["queries"]):
            kind = json.loads(query.value_type or '{"kind": "text", "choices": []}')
            layout["queries"].append([query.label, query.text, query.question, kind["kind"], kind["choices"]])


def _key_cells(connection: Connection, run: _Run, layout: _Layout) -> None:
    """The subject of an answer from the library held its whole row, and now holds the row's key."""
    if not (run.queries and layout["key"]):
        return
    keying = text('UPDATE cells SET row_key = :key WHERE run_id = :run AND "row" = :row')
    for some in _parts(connection, _ROWS, run):
        keys = {number: " / ".join(_line(json.loads(cells)[at]) for at in layout["key"]) for number, cells in some}
        connection.execute(keying, [{"key": key, "run": run.id, "row": number} for number, key in keys.items()])
    answer = json.loads(run.rules).get("answer")
    for some in _parts(connection, _QUERIES, run) if answer else ():
        for query in some:
            if query.row and json.loads(query.search or "{}").get("provider") == "library":
                key = connection.scalar(text("SELECT row_key FROM cells WHERE query_id = :id"), {"id": query.id})
                asked = [run.job, query.question, query.text, query.search, query.value_type, [key]]
                subject = sha256(json.dumps([*asked, answer["model"], answer.get("instructions")]).encode()).digest()
                renaming = text("UPDATE cells SET subject = :subject WHERE query_id = :id AND subject IS NOT NULL")
                connection.execute(renaming, {"subject": subject[:16], "id": query.id})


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
    return " ".join(cell.split())
