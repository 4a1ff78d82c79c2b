"""A call on its way out, and its reply made ready for the database before the write lock is taken."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from nightcrawl.evidence.content.check import Rejection, check_content
from nightcrawl.providers import Found, Page, Reply, Turn
from nightcrawl_db.content.texts import Text
from nightcrawl_db.enums import Lane


class Call(NamedTuple):
    """A call that is in the ledger, and may be sent."""

    id: int
    lane: Lane
    payload: str  # the URL, or the request's JSON
    send_at: float  # by the database's clock


@dataclass(frozen=True, slots=True)
class Reading:
    title: str
    text: Text
    rejection: Rejection | None

    @classmethod
    def of(cls, title: str, text: str) -> Self:
        return cls(title, Text.of(text), check_content(title, text))


@dataclass(frozen=True, slots=True)
class Outcome:
    call_id: int
    seconds: float
    reply: Reply | None  # None for a call that we cut off
    reading: Reading | None = None  # the page, or the model's turn
    offered: Mapping[str, Reading] | None = None  # by URL: text that came with a search

    @classmethod
    def of(cls, call: Call, reply: Reply, seconds: float) -> Self:
        match reply.content:
            case Page(title, content) if content and not content.isspace():
                return cls(call.id, seconds, reply, Reading.of(title, content))
            case Turn(choice):
                return cls(call.id, seconds, reply, Reading("", Text.of(choice), None))
            case Found(hits) if json.loads(call.payload).get("need_content"):
                offered = {
                    hit.address.url: Reading.of(hit.title or "", hit.content)
                    for hit in hits
                    if hit.content and not hit.content.isspace()
                }
                return cls(call.id, seconds, reply, offered=offered)
        return cls(call.id, seconds, reply)
