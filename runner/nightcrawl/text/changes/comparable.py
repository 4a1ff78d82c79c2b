"""Rewrites two copies so that their words show a change that lies elsewhere, and hide one that is none."""

import json
from contextlib import suppress
from re import Match
from urllib.parse import unquote

from nightcrawl.text.link_targets import document_address
from nightcrawl.text.markdown import LINK


def comparable(old: str, new: str) -> tuple[str, str]:
    if old.startswith(("{", "[")) and new.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return _with_sorted_keys(old, new)
    return _with_other_documents(old, new) if "](" in old and "](" in new else (old, new)


def _with_sorted_keys(old: str, new: str) -> tuple[str, str]:
    """The order of a JSON object's keys means nothing."""
    values, indent = [json.loads(old), json.loads(new)], 0 if "\n" in new else None
    first, second = (json.dumps(value, sort_keys=True, indent=indent, ensure_ascii=False) for value in values)
    return first, second


def _with_other_documents(old: str, new: str) -> tuple[str, str]:
    """Where a link with the same words now leads to another document, its address is written out."""
    before, after = ({found for link in LINK.finditer(text) if (found := _document(link))} for text in (old, new))
    words = {words for words, _ in before - after} & {words for words, _ in after - before}
    if not words:
        return old, new
    changed = before ^ after

    def written_out(link: Match[str]) -> str:
        found = _document(link)
        return f"{link[1]} ({found[1]})" if found and found in changed and found[0] in words else link[0]

    return LINK.sub(written_out, old), LINK.sub(written_out, new)


def _document(link: Match[str]) -> tuple[str, str] | None:
    """The link's words, and the document's path. Its host may be any of a site's servers."""
    if not (address := document_address(link[2].partition(" ")[0])):
        return None
    path = address.split("/", 3)[-1] if address.startswith(("http", "//")) else address
    return " ".join(link[1].split()), unquote(path).lstrip("./")
