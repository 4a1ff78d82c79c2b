"""The workbook's styles. A cell is changed by giving it a copy of its style, so no other cell changes with it."""

from copy import deepcopy
from functools import cache

from nightcrawl.job.sheets.workbook_scan import number_formats
from nightcrawl.output.formats.into.package import SPREADSHEET, WORKBOOK, Element, Package, add_child, child

_FIRST_OWN_FORMAT = 164
_LEAST = (
    '<styleSheet xmlns="{}"><fonts><font/></fonts><fills><fill><patternFill patternType="none"/></fill><fill>'
    '<patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
    "<cellXfs><xf/></cellXfs></styleSheet>"
)


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        if not package.linked(WORKBOOK, "styles"):
            least = _LEAST.format(package.namespace)
            package.add(WORKBOOK, "styles", "xl/styles{}.xml", f"{SPREADSHEET}.styles+xml", least)
        self._root = package.edit(next(iter(package.linked(WORKBOOK, "styles").values())))
        self._styles: list[Element] = list(self._root.find("{*}cellXfs"))
        self.formats = number_formats(self._root)
        self.changed, self.with_borders_of = cache(self._changed), cache(self._with_borders_of)

    def _changed(
        self, style: str, *, number: str | None = None, fill: str | None = None, font: str = "", wrap: bool = False
    ) -> str:
        """An empty `number` or `fill` takes the cell's own away, and `font` is XML."""
        new = deepcopy(self._styles[int(style)])
        if number is not None:
            new.attrib.update({"numFmtId": self._format_id(number), "applyNumberFormat": "1"})
        if fill is not None:
            solid = f'<fill><patternFill patternType="solid"><fgColor rgb="FF{fill[1:]}"/></patternFill></fill>'
            new.attrib.update({"fillId": self._add("fills", solid) if fill else "0", "applyFill": "1"})
        if font:
            new.attrib.update({"fontId": self._add("fonts", f"<font>{font}</font>"), "applyFont": "1"})
        if wrap:
            new.set("applyAlignment", "1")
            new[:] = [self._package.element('<alignment horizontal="left" vertical="top" wrapText="1"/>')]
        self._styles.append(new)
        if number is None and style in self.formats:
            self.formats[str(len(self._styles) - 1)] = self.formats[style]
        return self._add("cellXfs", new)

    def _with_borders_of(self, style: str) -> str:
        """And not its font or format, which may be those of a link or a price."""
        self._styles.append(new := deepcopy(self._styles[0]))
        new.attrib.update({"borderId": self._styles[int(style)].get("borderId", "0"), "applyBorder": "1"})
        return self._add("cellXfs", new)

    def fill_of(self, style: str) -> str | None:
        colour = self._root.find("{*}fills")[int(self._styles[int(style)].get("fillId", 0))].find("*/{*}fgColor")
        return None if colour is None else f"#{colour.get('rgb', '')[2:].upper()}"

    def _format_id(self, code: str) -> str:
        if not code:
            return "0"
        taken = (int(each.get("numFmtId")) + 1 for each in self._root.iter("{*}numFmt"))
        number, codes = str(max([_FIRST_OWN_FORMAT, *taken])), child(self._root, "numFmts", before="fonts")
        add_child(codes, "numFmt", numFmtId=number, formatCode=code)
        codes.set("count", str(len(codes)))
        return number

    def _add(self, kind: str, entry: str | Element) -> str:
        entries = self._root.find(f"{{*}}{kind}")
        entries.append(self._package.element(entry) if isinstance(entry, str) else entry)
        entries.set("count", str(len(entries)))
        return str(len(entries) - 1)
