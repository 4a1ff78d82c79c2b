"""Text as a spreadsheet can safely hold it."""

import re

MOST_UNITS = 32_767
CUT_MARK = " […cut]"

# Some spreadsheets skip leading space, and Chinese and Japanese ones take the full-width signs too.
_FORMULA = re.compile(r"[\t\r]|[\s\ufeff]*[-=+@－＝＋＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_safe(text: str) -> str:
    return text if text.isprintable() else _NOT_XML.sub("\ufffd", text.replace("\f", " "))  # \f parts a PDF's pages


def defused(text: str) -> str:
    """For a CSV cell, which has no type to say that it is text."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


class Cutter:
    """Fits text into a cell, and counts the cells that it cut."""

    def __init__(self) -> None:
        self.cuts = 0

    def fit(self, text: str) -> str:
        if len(text) <= MOST_UNITS // 2:
            return text
        units = text[: MOST_UNITS + 1].encode("utf-16-le")
        if len(units) <= 2 * MOST_UNITS:
            return text
        self.cuts += 1
        # Ignoring errors drops the half of a pair that the cut may leave.
        return units[: 2 * (MOST_UNITS - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
