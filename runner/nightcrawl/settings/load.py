"""Reads the variables from the environment and the settings files, and checks their names and values."""

import io
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple, TypeVar

import webencodings
from dotenv.parser import Binding, parse_stream
from pydantic import BaseModel, ValidationError

from nightcrawl.catalog import SEARCH_SERVICES
from nightcrawl.errors import SettingsError
from nightcrawl.settings.model import Account, Settings, account_variables, config_file
from nightcrawl.settings.network import proxies_in
from nightcrawl.settings.values import fault

VARIABLES = (
    *(field.alias for field in Settings.model_fields.values() if field.alias),
    *(name for provider in SEARCH_SERVICES for names in account_variables(provider).values() for name in names),
)
"""Every setting but the proxies'."""

_OURS = re.compile(rf"\b(?:{'|'.join(VARIABLES)}|(?i:https?_proxy|no_proxy))\b")
_PREFIXED = re.compile(r"(?i:nightcrawl(?:er)?[_-])([\w-]+)")
# Kubernetes and Docker make the first two kinds for a service called nightcrawl. Deployment scripts use the rest.
_SET_BY_OTHERS = re.compile(r"(?:\w+_)?(?:SERVICE_\w+|PORT(?:_[0-9]\w*)?|VERSION|IMAGE|TAG|HOME|DIR|BIN|LOG|JOB)")
_OTHER_WORDS = {"DATABASE": "DB", "DATABASE_URL": "DB", "DB_URL": "DB", "BUDGET": "DAILY_COST", "KEY": "API_KEY"}

_Model = TypeVar("_Model", bound=BaseModel)


class Where(NamedTuple):
    """The three flags that every command on runs takes."""

    env_file: Path | None = None
    db: str | None = None
    sandbox: bool = False


def read_variables(env_file: Path | None) -> dict[str, str]:
    """As far as they can be read, so that word of a fault in the others can still be sent."""
    layers: list[list[Binding]] = [[], []]
    for layer, path in zip(layers, (_stored_file(), env_file), strict=True):
        with suppress(SettingsError):
            layer += _read(path)
    return _merged(*layers)


def load_settings(where: Where) -> Settings:
    for name, value in os.environ.items():
        if value.strip():
            _check_name(name, "")
    variables = _merged(*(_checked(path) for path in (_stored_file(), where.env_file)))
    if where.sandbox:
        unused = ("_KEY", "_PROXY", "_HEADERS", "NIGHTCRAWL_DB")
        variables = {name: value for name, value in variables.items() if not name.endswith(unused)}
    if where.db is not None:
        variables["NIGHTCRAWL_DB"] = where.db
    faults: list[str] = []
    accounts = {}
    for provider in SEARCH_SERVICES:
        parts = account_variables(provider).items()
        names = {part: name for part, names in parts for name in reversed(names) if name in variables}
        accounts[provider] = _valid(Account, {part: variables[name] for part, name in names.items()}, names, faults)
    fields = {**variables, "accounts": accounts, "proxies": proxies_in(variables), "sandbox": where.sandbox}
    settings = _valid(Settings, fields, {}, faults)
    if faults:
        raise SettingsError("\n".join(faults))
    return settings


def _valid(model: type[_Model], fields: Mapping[str, object], names: Mapping[str, str], faults: list[str]) -> _Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        places = ((str(each["loc"][0]), each["msg"]) for each in error.errors())
        faults += [fault(names.get(place, place), message) for place, message in places]
        return model()


def _merged(stored: list[Binding], named: list[Binding]) -> dict[str, str]:
    """A blank value is not set. Within a layer, `https_proxy` sorts last and so wins over `HTTPS_PROXY`."""
    below, above = ({line.key or "": line.value or "" for line in lines} for lines in (stored, named))
    return {
        name.upper(): value.strip()
        for layer in (below, os.environ, above)
        for name, value in sorted(layer.items())
        if _OURS.fullmatch(name) and value.strip()
    }


def _stored_file() -> Path | None:
    """The working folder is never searched, so that a stranger's job cannot bring settings with it."""
    # Unlike Path's, this test does not raise for a home folder that is closed to us, as under sudo.
    return config_file() if os.path.isfile(config_file()) else None  # noqa: PTH113


def _read(path: Path | None) -> list[Binding]:
    try:
        text, _ = webencodings.decode(path.read_bytes() if path else b"", "utf-8", errors="strict")
    except OSError as error:
        raise SettingsError(f"The settings file {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"The settings file {path} is not in UTF-8. Save it again as UTF-8.") from None
    return list(parse_stream(io.StringIO(text)))


def _checked(path: Path | None) -> list[Binding]:
    """Passing over a line of ours would send the calls, or store the run, somewhere else. It may hold a key."""
    lines = _read(path)
    for name, value, (typed, _), is_broken in lines:
        if (is_broken or (name and not _OURS.fullmatch(name))) and (meant := _OURS.search(name or typed)):
            raise SettingsError(f"{path}: {meant[0]} cannot be read. Write {meant[0]}=value, and close any quotes.")
        if name == "NIGHTCRAWL_DB" and re.search("[\0-\x1f]", value or ""):
            raise SettingsError(f"{path}: in double quotes, \\ starts an escape. Put {name}'s path in single quotes.")
        _check_name(name or next(iter(_PREFIXED.finditer(typed if is_broken else "")), [""])[0], f"{path}: ")
    return lines


def _check_name(name: str, place: str) -> None:
    """A misspelt cap would be no cap, and a misspelt database a second history."""
    prefixed = _PREFIXED.fullmatch(name)
    if prefixed is None or name in VARIABLES or _SET_BY_OTHERS.fullmatch(ending := prefixed[1].upper()):
        return
    by_ending = {variable.removeprefix("NIGHTCRAWL_"): variable for variable in VARIABLES}
    by_ending |= {"API_KEY": "DEEPSEEK_API_KEY", "PROXY": "HTTPS_PROXY", "DEEPSEEK_URL": "DEEPSEEK_BASE_URL"}
    close = get_close_matches(_OTHER_WORDS.get(ending, ending), by_ending, 1)
    advice = f"Did you mean {by_ending[close[0]]}?" if close else "docs/settings.md lists the settings."
    raise SettingsError(f"{place}{name} is not a setting. {advice} Rename it or remove it.")
