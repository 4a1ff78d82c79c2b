"""Text from users and the web, as the report shows it.

Lengths are in bytes of UTF-8. That bounds the file, and a Chinese character says about as much as three letters.
"""

import re
from urllib.parse import unquote

from nightcrawl.output.findings import Finding
from nightcrawl.output.printable import one_line
from nightcrawl.text.markdown import marked_lines
from nightcrawl.text.passages.clauses import shortened
from nightcrawl.text.passages.select import OMISSION
from nightcrawl.text.passwords import hide_passwords
from nightcrawl.text.scripts import HAN

_ESCAPED_WORDS = re.compile(r"(?:%[89A-F][0-9A-F])+")
_WEB = re.compile(r"https?://([^\s/?#@\\]+)(?:[/?#]|$)", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_OPEN_END = re.compile(r"(?<![.!?:;,。！？：；，])\n")
_LONGEST_PASSWORD = 600


def clipped(text: str, most: int) -> str:
    """On one line. A password is hidden first, since a cut could take away the @ that shows it to be one."""
    line = hide_passwords(one_line(text[: 2 * most + _LONGEST_PASSWORD]))
    if len(encoded := line.encode()) <= most:
        return line
    kept = encoded[:most].decode(errors="ignore")
    space = kept.rfind(" ", max(1, len(kept) - 20))
    return (kept[:space] if space > 0 else kept) + "…"


def plain(text: str) -> str:
    """Without Markdown's marks. What looks like an HTML tag is the page's own text, and stays."""
    lines = marked_lines(_LINE_BREAK.sub(" ", hide_passwords(text)).replace("<", "&lt;"))
    return "\n".join(line.text.replace("&lt;", "<") for line in lines if line.text) or hide_passwords(text)


def gist(passage: str, finding: Finding, most: int) -> str:
    """The words that match may stand late in a passage, where a plain cut would lose them."""
    size, query = len(passage.encode()), finding.query
    if size <= most:
        return joined(passage)
    letters = most * len(passage) // size
    best = shortened(passage, query.text or "", letters, question=query.question, name=finding.name)
    return "…" * (not passage.startswith(best[:20])) + joined(best) + "…" * (not passage.endswith(best[-20:]))


def joined(lines: str) -> str:
    """A heading or a row has no full stop, and would run into the next line."""
    return one_line(_OPEN_END.sub(" · ", lines.replace(OMISSION, " … ")))


def legible(url: str) -> str:
    """As a browser shows it: letters of other scripts as themselves. The host stays as it is, so none can pose."""

    def letters(escaped: re.Match[str]) -> str:
        text = unquote(escaped[0])
        return text if text.isprintable() and "\ufffd" not in text else escaped[0]

    return _ESCAPED_WORDS.sub(letters, url)


def pinyin(name: str) -> str:
    """The syllables of its Chinese characters."""
    if not re.search(f"[{HAN}]", name):
        return ""
    from pypinyin import lazy_pinyin  # its tables take 0.2 s to load

    return " ".join(lazy_pinyin(name, errors="ignore"))


def site_of(url: str | None) -> str | None:
    """None unless it is an http or https address with no user name. Only those become links."""
    found = _WEB.match(url or "")
    return found[1].removeprefix("www.") if found else None
