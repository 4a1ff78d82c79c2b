"""Gives the pages of format 0001 the addresses and keys that format 0002 knows them by.

Format 0002 drops dot segments and session ids from a URL. The rules are repeated here as they stood then, since a
migration must do the same thing after the program's own rules have moved on.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, text

_SESSION = re.compile(
    r"(?:jsessionid|phpsessid|aspsessionid[a-z]{8}|asp\.net_sessionid|cftoken|oscsid|zenid)="
    r"|(?:sid|sessid|session_?id)=(?:[0-9a-f]{32}|(?=[a-v]*[0-9])(?=[0-9]*[a-v])[0-9a-v]{26})$",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(
    r"(?i:;(?:jsessionid|phpsessid)=)[^/;]*|/\((?:[AFX]\([\w-]+\))*S\([a-z0-9]{24}\)(?:[AFX]\([\w-]+\))*\)(?=/)"
)
_PARTS = re.compile(r"(https?://[^/]*)([^?]*)\??(.*)")
# Of one run's pages that turn out to be one page, the one that has come farthest takes the key.
_PROGRESS = ("lead", "ready", "waiting", "sent", "barred", "unavailable", "received")

_CANDIDATES = text(
    "SELECT id, run_id, key, target, state FROM tasks WHERE id > :after AND lane = 'fetch' "
    "AND (target LIKE '%/.%' OR target LIKE '%=%' OR target LIKE '%/(%') ORDER BY id LIMIT 5000"
)
_HOLDER = text("SELECT id, run_id, key, target, state FROM tasks WHERE key = :key AND run_id = :run_id")
_REKEY = text("UPDATE tasks SET key = :key, target = :target WHERE id = :id")
_READERS = (
    "run_id = :run_id AND NOT covered AND id IN (SELECT query_id FROM results WHERE page_id = :id AND NOT filtered)"
)
_ITS_QUEUE = "run_id = :run_id AND lane = 'fetch' AND domain = (SELECT domain FROM tasks WHERE id = :id)"
_RECEIVE_COPY = (
    """UPDATE tallies SET open = open - 1, received = received + 1,
        first_open = first_open - (SELECT count(*) FROM tasks WHERE id = :id AND tier = 0),
        retrying = retrying - (SELECT count(*) FROM tasks WHERE id = :id AND tries > 0)
    WHERE run_id = :run_id AND lane = 'fetch'""",
    """UPDATE tasks SET state = 'received', due_at = NULL, detail = NULL, reused = true,
        (title, text_id, source, fetched_at, doubtful) =
        (SELECT title, text_id, source, fetched_at, doubtful FROM tasks WHERE id = :source_id)
    WHERE id = :id""",
    f"DELETE FROM queues WHERE {_ITS_QUEUE}",
    f"""INSERT INTO queues (run_id, lane, domain, head) SELECT run_id, lane, domain, min(priority) FROM tasks
    WHERE state = 'ready' AND {_ITS_QUEUE} GROUP BY run_id, lane, domain""",
    f"""UPDATE runs SET
        queries_covered = queries_covered + (SELECT count(*) FROM queries WHERE {_READERS} AND text IS NOT NULL),
        direct_urls_covered = direct_urls_covered + (SELECT count(*) FROM queries WHERE {_READERS} AND text IS NULL)
    WHERE id = :run_id""",
    f"UPDATE queries SET covered = true WHERE {_READERS}",
    "UPDATE conversations SET waiting_on = NULL WHERE run_id = :run_id AND verdict IS NULL AND waiting_on = :id",
)


class _Page(NamedTuple):
    id: int
    run_id: int
    key: bytes
    target: str
    state: str


def rekey_pages(connection: Connection) -> None:
    """No row is removed: a run keeps each copy of a page that it read under several addresses."""
    spellings: defaultdict[tuple[int, str], list[_Page]] = defaultdict(list)
    for page in _candidates(connection):
        # A URL that was never usable has a key of another kind.
        if page.key == _key(page.target) and (url := new_address(page.target)) != page.target:
            spellings[page.run_id, url].append(page)
    for (run_id, url), pages in spellings.items():
        holders = [_Page(*row) for row in connection.execute(_HOLDER, {"key": _key(url), "run_id": run_id})]
        best = max(holders + pages, key=lambda page: _PROGRESS.index(page.state))
        if best not in holders:
            for holder in holders:
                connection.execute(_REKEY, {"id": holder.id, "key": _key(f"replaced {url}"), "target": url})
            connection.execute(_REKEY, {"id": best.id, "key": _key(url), "target": url})
        for page in holders + pages:
            # A stopped run must not pay for a page that it has already read under another address.
            if best.state == "received" and page.state in ("ready", "waiting"):
                for statement in _RECEIVE_COPY:
                    connection.execute(text(statement), {"id": page.id, "run_id": run_id, "source_id": best.id})


def new_address(url: str) -> str:
    """From a URL as format 0001 spelt it."""
    if not (parts := _PARTS.fullmatch(url)):
        return url
    kept: list[str] = []
    for segment in (segments := _SESSION_IN_PATH.sub("", parts[2]).split("/")[1:]):
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    path = "/".join([*kept, ""] if segments[-1:] in (["."], [".."]) else kept)
    pairs = parts[3].split("&")
    if any(pair.lower().startswith("cftoken=") for pair in pairs):
        pairs = [pair for pair in pairs if not pair.lower().startswith("cfid=")]
    query = "&".join(pair for pair in pairs if not _SESSION.match(pair))
    return f"{parts[1]}/{path}{'?' if query else ''}{query}"


def _candidates(connection: Connection) -> Iterator[_Page]:
    after = -1
    while rows := connection.execute(_CANDIDATES, {"after": after}).all():
        yield from (_Page(*row) for row in rows)
        after = rows[-1].id


def _key(url: str) -> bytes:
    return sha256(f"fetch {url}".encode()).digest()[:16]
