"""A task is a search, a page or a model turn: whatever takes calls to get."""

from dataclasses import dataclass, fields
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from nightcrawl_db.enums import Channel, Gap, Lane, Source, TaskState

OPEN = frozenset({TaskState.READY, TaskState.WAITING, TaskState.SENT})
ENDED = frozenset({TaskState.RECEIVED, TaskState.UNAVAILABLE, TaskState.SITEMAP})
UNCALLED = frozenset({TaskState.LEAD, TaskState.READY, TaskState.WAITING})


def key_of(lane: Lane, identity: str) -> bytes:
    return sha256(f"{lane} {identity}".encode()).digest()[:16]


def turn_key(query_id: int, step: int) -> bytes:
    return key_of(Lane.CHAT, f"{query_id} {step}")


class TaskSpec(NamedTuple):
    """What a task is to get. Specs with one key are one task."""

    lane: Lane
    key: bytes
    domain: str
    target: str
    request: str | None
    price: int
    provider: str


@dataclass(frozen=True, slots=True)
class Copy:
    """What was read, and when."""

    title: str | None
    text_id: int | None
    source: Source
    fetched_at: float
    reused: bool = False
    doubtful: bool = False
    # Only a direct fetch knows the rest.
    final_url: str | None = None
    content_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    links_id: int | None = None
    body_sha256: bytes | None = None
    reader_version: int = 1
    is_private: bool = False


COPIED = [field.name for field in fields(Copy)]
_channel = cache(Channel)


@dataclass(eq=False)
class Task:
    id: int
    run_id: int
    lane: Lane
    key: bytes
    domain: str
    target: str
    request: str | None
    price: int
    provider: str
    state: TaskState = TaskState.LEAD
    tier: int = 0  # 0 for a query's first page and the search that leads to one; higher for what may wait
    turn: int = 0  # its query's place in the run
    priority: int = 0
    due_at: float | None = None
    call_id: int | None = None
    worker_id: str | None = None
    attempts: int = 0
    tries: int = 0
    waited: float = 0.0
    billed_calls: int = 0
    http_status: int | None = None
    reason: Gap | None = None
    detail: str | None = None
    title: str | None = None
    text_id: int | None = None
    source: Source | None = None
    fetched_at: float | None = None
    reused: bool = False
    doubtful: bool = False
    final_url: str | None = None
    content_type: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    links_id: int | None = None
    body_sha256: bytes | None = None
    reader_version: int = 1
    redirects: int | None = None
    is_private: bool = False

    @property
    def channel(self) -> Channel:
        return _channel(self.lane, self.provider)

    @property
    def url(self) -> str:
        """Where a page's redirects have led so far."""
        return self.final_url or self.target

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def copy(self) -> Copy | None:
        if self.source is None or self.fetched_at is None:
            return None
        return Copy(*(getattr(self, name) for name in COPIED))


class Want(NamedTuple):
    task: Task
    tier: int
    turn: int
