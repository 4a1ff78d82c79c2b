"""Page bodies, kept apart from the busy tables, once for each content hash."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from sqlalchemy import bindparam, select, update

from nightcrawl_db.engine.transaction import AMONG, Transaction
from nightcrawl_db.schema import texts


@dataclass(frozen=True, slots=True)
class Text:
    body: str
    sha256: bytes
    words_hash: bytes

    @classmethod
    def of(cls, body: str) -> Self:
        """Hash outside the write lock."""
        data = body.encode()
        # With the plain spaces gone first, the split makes a string for each line instead of each word.
        words = "".join(data.translate(None, b" ").decode().split())
        return cls(body, sha256(data).digest(), sha256(words.encode()).digest()[:16])


_MOST_AT_ONCE = 20_000_000  # characters. PostgreSQL gets a batch as one value, and takes none over 1 GB
_KNOWN = select(texts.c.sha256, texts.c.id, texts.c.body.is_(None).label("pruned")).where(texts.c.sha256.in_(AMONG))
_RESTORE = update(texts).where(texts.c.id == bindparam("text_id"))
_BODY = select(texts.c.body).where(texts.c.id == bindparam("id"))
_BODIES = select(texts.c.id, texts.c.body).where(texts.c.id.in_(AMONG), texts.c.body.is_not(None))
_HASHES = select(texts.c.id, texts.c.sha256).where(texts.c.id.in_(AMONG), texts.c.body.is_not(None))


def store(tx: Transaction, given: Iterable[Text]) -> dict[bytes, int]:
    """Keep the texts, and give each one's id by its hash."""
    new = {text.sha256: text for text in given}
    ids: dict[bytes, int] = {}
    for digest, text_id, pruned in tx.among(_KNOWN, new):
        ids[digest] = text_id
        text = new.pop(digest)
        if pruned:
            tx.run(_RESTORE, text_id=text_id, body=text.body)
    ids |= {digest: tx.new_unlocked_id(texts) for digest in new}
    rows = [{"id": ids[key], "sha256": key, "words_hash": new[key].words_hash, "body": new[key].body} for key in new]
    is_large = sum(len(text.body) for text in new.values()) > _MOST_AT_ONCE
    for batch in [[row] for row in rows] if is_large else [rows]:
        tx.insert(texts, batch)
    return ids


def bodies(tx: Transaction, text_ids: Collection[int]) -> dict[int, str]:
    """Without those that were pruned."""
    return {row.id: row.body for row in tx.among(_BODIES, text_ids)}


def hashes(tx: Transaction, text_ids: Collection[int]) -> dict[int, bytes]:
    """Without those that were pruned."""
    return {row.id: row.sha256 for row in tx.among(_HASHES, text_ids)}


def body(tx: Transaction, text_id: int | None) -> str | None:
    """None when there is no such text, or it was pruned."""
    found: str | None = tx.value(_BODY, id=text_id) if text_id else None
    return found


def is_kept(tx: Transaction, text_id: int) -> bool:
    return bool(tx.value(select(texts.c.body.is_not(None)).where(texts.c.id == text_id)))
