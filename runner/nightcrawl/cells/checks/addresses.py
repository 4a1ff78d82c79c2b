"""Whether a text gives an address. One that the model made up or changed could carry the row's data to a stranger."""

import re
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

from nightcrawl.text.markdown import link_targets
from nightcrawl.text.urls import parse_url

_BARE = re.compile(r"(?a:https?://|(?<![\w@./-])[\w-]++\.[\w-])[^\s<>\"`|，。；：！？、（）「」“”]*+", re.IGNORECASE)
_AFTER_AN_ADDRESS = re.compile(r"\]\(|[^!-~]")
_WORD = re.compile("[a-z0-9]+")
_LONGEST = 4000


def gives(text: str, url: str, base: str | None = None) -> bool:
    """Whether the text holds this normalised URL: in full, without its scheme, or as a link relative to `base`."""
    parts = urlsplit(url)
    # Normalising is slow, and every spelling of the URL has this in it.
    clue = max(_WORD.findall(unquote(parts.path.rpartition("/")[2] + "?" + parts.query).lower()), key=len, default="")
    links, bare = (
        [written for written in found if len(written) <= _LONGEST and clue in unquote(written).lower()]
        for found in (link_targets(text), _BARE.findall(text))
    )
    spellings = {*links, *(spelling for written in set(bare) for spelling in _endings(written, parts.scheme))}
    return any(_is(spelling, base, url) for spelling in spellings)


def _endings(written: str, scheme: str) -> set[str]:
    """In running text, it is not plain where an address ends."""
    whole = written if written.lower().startswith(("http://", "https://")) else f"{scheme}://{written}"
    short = _AFTER_AN_ADDRESS.split(whole, 1)[0]
    trimmed = {each.rstrip(".,;:!?'*") for each in (whole, short)}
    return {whole, *trimmed, *(each[:-1].rstrip(".") for each in trimmed if each.endswith((")", "]")))}


def _is(written: str, base: str | None, url: str) -> bool:
    with suppress(ValueError):
        return parse_url(urljoin(base or "", written)).url == url
    return False
