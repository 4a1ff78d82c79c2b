"""What every output calls things, in English or Chinese. The words themselves are in words.toml."""

import re
import tomllib
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Self

from nightcrawl.cells.values import CellValue
from nightcrawl.job.stored import layout_of
from nightcrawl.text.scripts import HAN, KANA
from nightcrawl_db.enums import Gap, Reason
from nightcrawl_db.runs import Run

_SMALLEST_GROUPED = 10_000  # so that a year has no comma
_ENGLISH_WORD = re.compile(r"\{[^{}]*\}|([a-zA-Z]{2,})")
_OF_A_CLAIM = list(Reason)[: list(Reason).index(Reason.NOTHING_FOUND)]


@cache
def _pairs() -> dict[str, list[str]]:
    groups = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
    return {f"{group}.{key}": pair for group, pairs in groups.items() for key, pair in pairs.items()}


class Words:
    def __init__(self, in_chinese: bool) -> None:
        self.in_chinese = in_chinese
        self.lang = "zh-Hans" if in_chinese else "en"

    @classmethod
    def of(cls, run: Run) -> Self:
        """In the language of the job's own words: its queries and questions, or else its name."""
        text = " ".join(f"{query.query} {query.question or ''}" for query in layout_of(run).queries) or run.job
        english = sum(map(bool, _ENGLISH_WORD.findall(text)))
        return cls(len(re.findall(f"[{HAN}]", text)) > 2 * english and not re.search(f"[{KANA}]", text))

    def __call__(self, key: str, n: int | None = None, **parts: object) -> str:
        """`n` is a count, which also chooses between the forms "one|many"."""
        forms = _pairs()[key][self.in_chinese].split("|")
        return forms[0 if n == 1 else -1].format(n=None if n is None else f"{n:,}", **parts)

    def meaning(self, status: str) -> str:
        """As a sentence."""
        return sentence(self(f"meaning.{status}")) + self("top.stop")

    def status(self, status: str) -> str:
        """As a label."""
        return self(f"status.{Gap.PENDING if status == Gap.NOT_SEARCHED else status}")

    def reason(self, reason: str, detail: str | None, value: CellValue = None, second: CellValue = None) -> str:
        """Why a cell has no value, or a doubtful one."""
        why = self(f"reason.{reason}", detail=detail or "", value=self.value(value), second=self.value(second)).strip()
        return self("reason.rejected", why=why) if reason in _OF_A_CLAIM else why

    def value(self, value: CellValue) -> str:
        if isinstance(value, list):
            return "; ".join(value)
        if isinstance(value, bool):
            return self("cell.yes" if value else "cell.no")
        if isinstance(value, int | float):
            return f"{value:,}" if abs(value) >= _SMALLEST_GROUPED else str(value)
        return value.isoformat() if isinstance(value, date) else self("cell.no_value") if value is None else value


ENGLISH = Words(in_chinese=False)


def meaning_of(status: str) -> str:
    """Of a page's `reason`, a query's `gap` or a cell's status, as a clause in English."""
    return ENGLISH(f"meaning.{status}")


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
