"""Text from users or the web, without the characters that steer a terminal or turn nearby words backwards."""

import json
import re
from dataclasses import asdict, is_dataclass
from datetime import date
from decimal import Decimal

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Keeps line feeds and tabs."""
    return _CONTROL.sub(" ", text)


def json_text(value: object, *, ensure_ascii: bool = False, indent: int | None = None) -> str:
    """Escapes them instead, so that the values stay exact. Money is a string, so that no reader rounds it."""
    text = json.dumps(value, default=_plain, ensure_ascii=ensure_ascii, indent=indent)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _plain(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, date) else str(value)
