"""A page that only sends its reader on, by a `Refresh` header or the same words in a `<meta>`."""

import re

from nightcrawl.providers.direct.parsing.documents import Refresh
from nightcrawl.text.link_targets import link_resolver
from nightcrawl.text.urls import normalised_url

_REFRESH = re.compile(r"\s*+\d(?:\.\d*+)?\s*+[;,]\s*+(?:url\s*+=\s*+)?[\"']?([^\"']+)", re.IGNORECASE)
_LONGEST_NOTICE = 500


def refresh_of(url: str, text: str, instruction: str) -> Refresh | None:
    """None for a page that has a text of its own, or that only reloads itself."""
    found = _REFRESH.match(instruction) if len(text) < _LONGEST_NOTICE else None
    return Refresh(found[1]) if found and link_resolver(url)(found[1]) != normalised_url(url) else None
