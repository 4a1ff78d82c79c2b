"""Checks the operators typed in a query's own text. No provider reports a bad one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from nightcrawl.job.faults import shown
from nightcrawl.job.values.search import LANGUAGES, parse_site, unknown_language
from nightcrawl.text.operators import NAMES, Operator, operators, without

_PHRASE = re.compile(r'"[^"]*"')
_SPACED = re.compile(rf"(?<![^\s(])-?({NAMES})(?:: +|： *)([^\s)]*)")
_LOOKS_LIKE_A_VALUE = {
    "site": re.compile(r"\S*\w\.[a-z]{2,}\S*"),
    "lang": re.compile(r"[a-z]{2}(?:,[a-z]{2})*"),
    "after": re.compile(r"[0-9]{4}-[0-9-]+"),
    "before": re.compile(r"[0-9]{4}-[0-9-]+"),
}
_GROUP = re.compile(rf"\((?=[^()]*+\))(?:[^()]*\s)?(?:-?(?:{NAMES}):\S|OR\s)[^()]*\)")
_FOREIGN = re.compile(r"(?<!\S)-?(?:filetype|ext|(?:all)?in(?:title|url|text|anchor)|related|cache|since|until):(?=\S)")
_MISWRITTEN = re.compile(
    r"(?:(?<=[^\x00-\x7f\s])|\b(?![a-z]))(?i:site:\S+\.[a-z]{2}|lang:[a-z]{2}\b|(?:after|before):[0-9]{4})\S*"
)
_ISO_DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")


def split_operators(query: str) -> tuple[str, dict[str, list[str]]]:
    """The query without its usable operators, and their values by name: site, -site, lang, after and before."""
    found: dict[str, list[str]] = {}

    def take(operator: Operator) -> list[str]:
        if values := _values(operator):
            found[operator.name] = list(dict.fromkeys([*found.get(operator.name, []), *values]))
        return values

    return without(query, take), found


def _values(operator: Operator) -> list[str]:
    name, value, _ = operator
    if name == "lang":
        return codes if LANGUAGES.issuperset(codes := value.lower().split(",")) else []
    if name in ("after", "before"):
        return [value] if _is_full_date(value) else []
    with suppress(ValueError):
        sites = filter(None, re.split("[,;，；、|]", value.strip('"'))) if name in ("site", "-site") else ()
        # site:cn is a country's domain.
        return [parse_site(f".{site}" if len(site) == 2 else site) for site in sites]
    return []


def check_operators(query: str) -> None:
    """Raise ValueError for operators that the service would ignore, or answer with nothing."""
    if (":" in query or "：" in query or "(" in query) and (faults := list(_faults(_PHRASE.sub('""', query)))):
        raise ValueError(" ".join(faults))


def _faults(query: str) -> Iterator[str]:
    if group := _GROUP.search(query):
        yield f"operators in parentheses, as in {shown(group[0])}, find nothing. Remove the parentheses."
    for spaced in _SPACED.finditer(query):
        # "building site: safety rules" is prose, not an operator.
        if _LOOKS_LIKE_A_VALUE[spaced[1]].fullmatch(spaced[2]):
            yield f"the service would read {shown(spaced[0])} as plain words. Write {spaced[1]}:{spaced[2]}."
    for operator in operators(query):
        name, value = operator.name.lstrip("-"), operator.value.partition(")")[0]
        if value and name == "lang":
            yield from (str(unknown_language(code)) for code in value.split(",") if code.lower() not in LANGUAGES)
        elif value and name in ("after", "before") and not _is_full_date(value):
            effect = "take it for the whole of that year" if re.fullmatch("[0-9]{4}", value) else "ignore it"
            fix = f"Write it as {name}:2026-01-31, or use the `{name}` key."
            yield f"{shown(f'{name}:{value}')} is not a full date, and the service would {effect}. {fix}"


def _is_full_date(text: str) -> bool:
    try:
        return bool(_ISO_DATE.fullmatch(text) and date.fromisoformat(text))
    except ValueError:
        return False


def doubt_about(query: str) -> str | None:
    """A warning for text that may well be meant, but may not work as it would in another search engine."""
    if ":" in query and (foreign := _FOREIGN.search(query)):
        return f"the service has no {foreign[0]} operator. Remove it, or use site:, lang:, after: or before:."
    if "(" in query and ")" in query:
        return "the service has been seen to find nothing for a query with parentheses. Remove them if you can."
    if ":" in query and (miswritten := _MISWRITTEN.search(query)):
        return f"{shown(miswritten[0])} may be read as plain words. Write an operator in lower case, after a space."
    if "\u3000#" in query:
        return "# starts a comment only after a plain space, so this one is searched for. Type a plain space before it."
    if "｛" in query:
        return "full-width braces (｛｝) are searched for as text. To name a column, type { and }."
    return None
