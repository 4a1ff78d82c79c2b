"""What the report calls things, in the job's language. The words themselves are in templates/words.toml."""

import re
import tomllib
from datetime import date
from importlib.resources import files

from nightcrawl.output.report.text import clipped, sentence
from nightcrawl.output.tables.sheet import CellValue
from nightcrawl.output.tables.words import meaning_of

_SMALLEST_GROUPED = 10_000  # so that a year has no comma
_LONGEST_DETAIL = 400
# A run of 1.0.0 stored its advice to the model after the reason.
_ADVICE_TO_THE_MODEL = re.compile(r" (?:Quote a whole|Copy the page's|Say what the|Choose another|A lead or a s).*")


class Words:
    def __init__(self, in_chinese: bool) -> None:
        self.in_chinese = in_chinese
        self.lang = "zh-Hans" if in_chinese else "en"
        source = tomllib.loads((files("nightcrawl.output.report") / "templates/words.toml").read_text("utf-8"))
        self._meanings: dict[str, str] = source.pop("meanings")
        self._stored: dict[str, str] = source.pop("stored")
        self._words: dict[str, str] = {
            f"{group}.{key}": pair[in_chinese] for group, pairs in source.items() for key, pair in pairs.items()
        }

    def __call__(self, key: str, n: int | None = None, **parts: object) -> str:
        """`n` is a count, which also chooses between the forms "one|many"."""
        forms = self._words[key].split("|")
        return forms[0 if n == 1 else -1].format(n=None if n is None else f"{n:,}", **parts)

    def meaning(self, status: str) -> str:
        if (key := f"meaning.{status}") in self._words:
            return self(key)
        return self._meanings[status] if self.in_chinese else sentence(meaning_of(status)) + "."

    def stored(self, detail: str) -> str:
        """A reason that the run wrote down, in English. Those with fixed words are translated."""
        detail = sentence(_ADVICE_TO_THE_MODEL.sub("", clipped(detail, _LONGEST_DETAIL)))
        if self.in_chinese:
            for english, chinese in self._stored.items():
                detail = detail.replace(english, chinese)
        return detail

    def value(self, value: CellValue) -> str:
        if isinstance(value, bool):
            return self("cell.yes" if value else "cell.no")
        if isinstance(value, int | float):
            return f"{value:,}" if abs(value) >= _SMALLEST_GROUPED else str(value)
        return value.isoformat() if isinstance(value, date) else self("cell.no_value") if value is None else value
