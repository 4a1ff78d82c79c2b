"""The XML inside a workbook, for the few things that calamine does not tell."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from xml.etree import ElementTree
from zipfile import ZipFile

from nightcrawl.job import limits

_END_OF_CELL = re.compile(rb"(?s).*</(?:\w+:)?(?:c|si)>")
_INDEX_BYTES = 5 * limits.MEGABYTE


class WorkbookXml:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        self.size = sum(member.file_size for member in archive.infolist())

    def __contains__(self, part: str) -> bool:
        return part in self._members

    def sheet(self, name: str) -> Iterator[bytes]:
        return self.pieces(self._sheet_parts[name])

    @cached_property
    def _sheet_parts(self) -> dict[str | None, str]:
        targets = {link.get("Id"): link.get("Target", "") for link in self.tree("xl/_rels/workbook.xml.rels")}
        return {
            sheet.get("name"): "xl/" + targets[link].lower().lstrip("/").removeprefix("xl/")
            for sheet in self.tree("xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link in targets
        }

    def tree(self, part: str) -> ElementTree.Element:
        with self._archive.open(self._members[part]) as file:
            return ElementTree.fromstring(file.read(_INDEX_BYTES))

    def pieces(self, part: str) -> Iterator[bytes]:
        """The part in pieces that end where a cell does."""
        rest = b""
        with self._archive.open(self._members[part]) as file:
            while block := file.read(1 << 18):
                rest += block
                whole = _END_OF_CELL.match(rest)
                # A long stretch with no filled cell is only formatting.
                end = whole.end() if whole else max(0, len(rest) - limits.MEGABYTE)
                yield rest[:end]
                rest = rest[end:]
        yield rest


@lru_cache(maxsize=1024)
def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number
