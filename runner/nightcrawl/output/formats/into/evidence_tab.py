"""Writes the tab `evidence`, which lists every cell with its status, quote and source."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, starmap
from xml.sax.saxutils import quoteattr

from lxml import etree

from nightcrawl.output.formats import looks
from nightcrawl.output.formats.cells import Cutter, xml_safe
from nightcrawl.output.formats.into.evidence import MARK, Entry, Outcome, tab_names
from nightcrawl.output.formats.into.package import LINKS, SPREADSHEET, WORKBOOK, Package, add_child, child, links_of
from nightcrawl.output.formats.into.styles import Styles
from nightcrawl.output.formats.into.tab import Content, cell_xml, day_zero_of, tabs_of
from nightcrawl.output.formats.sheet_rows import Captions

_WIDTHS = (24, 20, 8, 22, 16, 20, 14, 60, 28)
_LETTERS = "ABCDEFGHI"
_FONT = '<sz val="11"/><color rgb="FF{}"/><name val="Calibri"/>'
_AFTER_THE_NAMES = (
    "calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr "
    "webPublishObjects extLst"
)


def write_evidence(
    package: Package,
    styles: Styles,
    name: str | None,
    of_tab: str,
    entries: list[Entry],
    captions: Captions,
    cutter: Cutter,
) -> None:
    """`name` is that of an earlier copy's tab, which it replaces."""
    last = len(entries) + 2
    if name:
        package.remove(WORKBOOK, "calcChain")  # it may list formulas that the user had added there
    else:
        tabs = package.book.find("{*}sheets")
        taken, number = {tab.get("name").lower() for tab in tabs}, max(int(tab.get("sheetId")) for tab in tabs) + 1
        name = next(name for name in tab_names() if name not in taken)
        _, link = package.add(WORKBOOK, "worksheet", "xl/worksheets/sheet{}.xml", f"{SPREADSHEET}.worksheet+xml")
        add_child(tabs, "sheet", name=name, sheetId=str(number), **{package.link_id: link})
    place, part = tabs_of(package)[name]
    names = child(package.book, "definedNames", before=_AFTER_THE_NAMES)
    names[:] = [each for each in names if each.get("localSheetId") != str(place)]
    for defined, area in (("_FilterDatabase", f"$A$2:$I${last}"), ("Print_Titles", "$2:$2")):
        add_child(names, "definedName", name=f"_xlnm.{defined}", localSheetId=str(place)).text = f"'{name}'!{area}"
    sources = [(line, it.url) for line, it in enumerate(entries, 3) if it.url and looks.can_link(it.url)]
    links = dict(sources[: looks.LINKS_A_TAB])
    kind = package.link_type("hyperlink")
    targets = (
        f'<Relationship Id="rId{line}" Type="{kind}" Target={quoteattr(xml_safe(url))} TargetMode="External"/>'
        for line, url in links.items()
    )
    package.write(links_of(part), chain([f'<Relationships xmlns="{LINKS}">'], targets, ["</Relationships>"]))
    start = [
        f'<worksheet xmlns="{package.namespace}" xmlns:r="{etree.QName(package.link_id).namespace}">',
        f'<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="A1:I{last}"/><sheetViews>',
        '<sheetView workbookViewId="0"><pane ySplit="2" topLeftCell="A3" activePane="bottomLeft" state="frozen"/>',
        "</sheetView></sheetViews><cols>",
        *(f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>' for n, width in enumerate(_WIDTHS, 1)),
        "</cols><sheetData>",
    ]
    linked = "".join(f'<hyperlink ref="I{line}" r:id="rId{line}"/>' for line in links)
    end = [
        f'</sheetData><autoFilter ref="A2:I{last}"/>',
        linked and f"<hyperlinks>{linked}</hyperlinks>",
        '<pageSetup paperSize="9" orientation="landscape" fitToHeight="0"/></worksheet>',
    ]
    rows = _rows(styles, day_zero_of(package), of_tab, captions, entries, links, cutter)
    package.write(part, chain(start, rows, end))


def _rows(
    styles: Styles,
    day_zero: date,
    of_tab: str,
    captions: Captions,
    entries: list[Entry],
    links: dict[int, str],
    cutter: Cutter,
) -> Iterator[str]:
    def row(line: int, values: Sequence[Content], own: Sequence[str]) -> str:
        cells = (
            cell_xml(f"{letter}{line}", cutter.fit(value) if isinstance(value, str) else value, style, day_zero)
            for letter, value, style in zip(_LETTERS, values, own, strict=False)
            if value is not None
        )
        height = looks.height_of(values[:-1] if line > 1 else (), _WIDTHS)
        return f'<row r="{line}" ht="{height}" customHeight="1">{"".join(cells)}</row>'

    def row_of(line: int, entry: Entry) -> str:
        value = formats.get(type(entry.value), plain)
        own = (plain, plain, plain, value, plain, plain, fills[entry.status], plain, link if line in links else plain)
        return row(line, (*entry[:5], outcomes[entry.outcome], *entry[6:]), own)

    # The rows are made as the file is saved, and by then the styles have been written.
    plain, title = styles.changed("0", wrap=True), styles.changed("0", font="<b/>" + _FONT.format("000000"))
    formats: dict[type, str] = {
        date: styles.changed(plain, number=looks.DATE),
        bool: styles.changed(plain, number=looks.BOOLEAN),
    }
    link = styles.changed(plain, font="<u/>" + _FONT.format(looks.LINK[1:]))
    header = styles.changed(plain, fill=looks.HEADER, font="<b/>" + _FONT.format("FFFFFF"))
    fills = {entry.status: styles.changed(plain, fill=looks.fill_of(entry.status)) for entry in entries}
    outcomes = {outcome: captions.words(f"outcome.{outcome}") for outcome in Outcome}
    top = [
        row(1, [MARK, of_tab, captions.subtitle], [title, "0", "0"]),
        row(2, [captions.words(f"evidence.{name}") for name in Entry._fields], [header] * len(_WIDTHS)),
    ]
    return chain(top, starmap(row_of, enumerate(entries, 3)))
