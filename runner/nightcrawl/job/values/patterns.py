"""A user's text or /regex/, to look for in pages.

The matching is done by pydantic's regex engine, which is Rust's. It never backtracks, so no pattern and no page can
make it take more than linear time.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from pydantic_core import SchemaError, SchemaValidator, core_schema

from nightcrawl.job.faults import shown

_REGEX = re.compile(r"/(.+)/([imsu]*)", re.DOTALL)


def parse_pattern(text: str) -> str:
    if "\b" in text:
        raise ValueError("inside double quotes, \\b is a backspace, which no page holds. Use single quotes.")
    try:
        matches = matcher(text)
    except SchemaError as error:
        reason = str(error).strip().splitlines()[-1].rpartition("rror: ")[2].rstrip(".")
        raise ValueError(f"{shown(text)} is not a usable regex ({reason}). Fix it, or write plain text.") from None
    if matches("") and matches("x"):
        raise ValueError(f"{shown(text)} matches any text. Make it need at least one character.")
    return text


@lru_cache(maxsize=4096)
def matcher(pattern: str) -> Callable[[str], bool]:
    """Whether a text holds the pattern, in any case. In plain text, a space stands for any white space."""
    if regex := _REGEX.fullmatch(pattern):
        source = f"(?im{'s' * ('s' in regex[2])}){regex[1]}"
    else:
        source = "(?i)" + r"\s+".join(map(re.escape, pattern.split()))
    return SchemaValidator(core_schema.str_schema(pattern=source, regex_engine="rust-regex")).isinstance_python
