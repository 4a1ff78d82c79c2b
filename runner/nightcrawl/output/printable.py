"""Text from users or the web, without the characters that steer a terminal or turn nearby words backwards."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")

# A password may hold any character, so it runs to the word's last @. Digits before a slash are a port.
_PASSWORD = re.compile(r"(://[^\s/:]{0,200}:)(?!\d{1,5}[/?#])\S{1,300}(?=@)")
_PASSWORD_PARAMETER = re.compile(r"(?i)([?&;](?:ssl)?pass(?:word|wd)?=)[^\s&;\"']+")


def printable(text: str) -> str:
    """Keeps line feeds and tabs."""
    return _CONTROL.sub(" ", text)


def printable_json(text: str) -> str:
    """Escapes them instead, so that the values stay exact."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def hide_passwords(text: str) -> str:
    """For a message that may repeat a URL as it was typed."""
    return _PASSWORD_PARAMETER.sub(r"\1***", _PASSWORD.sub(r"\1***", text))
