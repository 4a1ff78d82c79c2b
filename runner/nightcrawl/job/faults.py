"""Gathers what is wrong with a job, so that one attempt shows all of it."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

from nightcrawl.errors import JobError
from nightcrawl.job import limits
from nightcrawl.text.passwords import hide_logins, hide_passwords

_MOST_LISTED = 200


class SheetError(Exception):
    """A fault after which a sheet cannot be read any further."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class _Notes:
    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._listed: dict[str, tuple[bool, int]] = {}
        self._unlisted = 0
        self.count = 0

    def add(self, place: str, line: int | None, message: str, in_sheet: bool) -> None:
        self.count += 1
        if len(self._listed) >= _MOST_LISTED:
            self._unlisted += 1
            return
        self._listed[" ".join(f"{place}: {masked(message)}".splitlines())] = (in_sheet, line or 0)

    def lines(self, file: str) -> list[str]:
        more = [f"{file}: {self._unlisted:,} more {self._noun} are not listed."] if self._unlisted else []
        return sorted(self._listed, key=self._listed.__getitem__) + more


class Faults:
    """The faults and warnings of one job and its sheet, each as `FILE:LINE: cause. Fix.`"""

    def __init__(self, file: str) -> None:
        self.file = file
        self.key_path: Callable[[int], str] | None = None
        """For a job that is a mapping: the keys that lead to the value with this number."""
        self._faults = _Notes("faults")
        self._warnings = _Notes("warnings")
        self._muted: set[int] = set()

    def place(self, line: int | None, sheet: str | None = None) -> str:
        if line and self.key_path and sheet in (None, self.file):
            return self.file + self.key_path(line)
        return f"{sheet or self.file}:{line}" if line else sheet or self.file

    def where(self, line: int) -> str:
        """Another place in the job, as part of a sentence."""
        return f"at {self.place(line)}" if self.key_path else f"on line {line}"

    def add(self, line: int | None, message: str, sheet: str | None = None) -> None:
        if sheet or line not in self._muted:
            self._faults.add(self.place(line, sheet), line, message, bool(sheet))
        if self._faults.count > limits.FAULTS:
            raise JobError(f"{self.error()}\n{self.file}: the rest was not checked. Fix these faults and try again.")

    def warn(self, line: int | None, message: str, sheet: str | None = None) -> None:
        self._warnings.add(self.place(line, sheet), line, message, bool(sheet))

    def mute(self, line: int) -> None:
        """Drop later faults on a line whose meaning was guessed in order to read on."""
        self._muted.add(line)

    def __bool__(self) -> bool:
        return self._faults.count > 0

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._warnings.lines(self.file))

    def error(self) -> JobError:
        return JobError("\n".join(self._faults.lines(self.file)))

    def fatal(self, line: int | None, message: str) -> JobError:
        """The error to raise for a fault that ends the reading, with those found before it."""
        self._faults.add(self.place(line), line, message, in_sheet=False)
        return self.error()


def masked(text: str, is_address: bool = False) -> str:
    """The user's text as it may be stored and shown."""
    return hide_passwords(hide_logins(text, is_address=is_address)) if "@" in text or "=" in text else text


def shown(text: str) -> str:
    """The user's text, quoted and short enough for a one-line message."""
    text = " ".join(masked(text, is_address=True)[:200].split())
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def closest(word: str, choices: Iterable[str], likeness: float = 0.7) -> str | None:
    by_lower_case = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[matches[0]] if matches else None
