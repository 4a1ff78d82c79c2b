"""Part of format 0002: a question's search becomes a structure, read back from the request that 0001 stored.

A stopped conversation makes its searches again from that structure, and must arrive at the ones it has paid for.
"""

import json
import re
from collections import defaultdict

from sqlalchemy import Connection, text

_QUESTIONS = text(
    "SELECT queries.id, queries.text, queries.filter, tasks.request FROM queries "
    "JOIN conversations ON query_id = queries.id JOIN tasks ON tasks.id = search_id "
    "JOIN runs ON runs.id = queries.run_id WHERE NOT runs.pruned AND tasks.request IS NOT NULL"
)
_OPERATOR = re.compile(
    r"""-site:(?P<exclude_sites>\S+) | site:(?P<sites>\S+) | lang:(?P<languages>\S+)
    | after:(?P<after>\S+) | before:(?P<before>\S+) | "(?P<phrases>[^"]*)" | -(?P<exclude>"[^"]*"|\S+)""",
    re.VERBOSE,
)


def store_searches(connection: Connection) -> None:
    rows = connection.execute(_QUESTIONS).all()
    searches = [{"id": key, "search": _options(*stored)} for key, *stored in rows]
    if searches:
        connection.execute(text("UPDATE queries SET search = :search WHERE id = :id"), searches)


def _options(words: str, results_filter: str | None, request: str) -> str:
    body = json.loads(request)
    listed: defaultdict[str, list[str]] = defaultdict(list)
    for operator in _OPERATOR.finditer(body["query"].removeprefix(words)):
        name = operator.lastgroup or ""
        listed[name] += operator[name].split(",") if name == "languages" else [operator[name].strip('"')]
    options = {name: values[0] if name in ("after", "before") else values for name, values in listed.items()}
    options |= {name: body[name] for name in ("count", "localization", "need_content") if name in body}
    return json.dumps(json.loads(results_filter or "{}") | options, ensure_ascii=False)
