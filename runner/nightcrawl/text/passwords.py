"""Hides the passwords that URLs hold, in any text."""

import re

# A password may hold any character, so it runs to the word's last @. Digits before a slash are a port.
# A URL that was taken for a file's path has only one slash left.
_PASSWORD = re.compile(r"(:/{1,2}[^\s/:\[]{0,200}:)(?!\d{1,5}[/?#])\S{1,300}(?=@)")
_PASSWORD_PARAMETER = re.compile(r"(?i)([?&;](?:(?:ssl)?password|passwd|pwd)=)[^\s&;\"']+")
_LOGIN = re.compile(r"(?<=://)(?:[^\s/?#:@\[]{0,256}+:(?![0-9]*+(?:[/?#]|\s|$))\S{1,2048}|[^\s/?#]{1,2048})@")
_LOGIN_FIRST = re.compile(r"^(?!mailto:)[^\s/?#:@\[]*+:(?![0-9]*+/)\S+@", re.IGNORECASE)


def hide_passwords(text: str) -> str:
    """With `***` for each password, before a host or in a parameter. A user's name stays, as a command may need it."""
    if "@" in text:
        text = _PASSWORD.sub(r"\1***", text)
    return _PASSWORD_PARAMETER.sub(r"\1***", text) if "=" in text else text


def hide_logins(text: str, *, is_address: bool = False) -> str:
    """With `***` for all that stands before a host, since a token may take the user's place.

    A URL that can be fetched stays exact. An address may lack its scheme.
    """
    if "@" not in text:
        return text
    text = _LOGIN.sub("***@", text)
    return _LOGIN_FIRST.sub("***@", text) if is_address else text
