"""Notes on cells. Each is a text in one part of the file, and a box to show it in another."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from math import ceil

from lxml import etree

from nightcrawl.job.sheets.workbook_scan import place_of
from nightcrawl.output.formats.into.package import SPREADSHEET, Element, Package, add_child, child, parse
from nightcrawl.output.formats.into.tab import Tab, name_of, text_xml
from nightcrawl.output.formats.looks import lines_of

Place = tuple[int, int]

_MARK = "[Nightcrawl] "
_CHARACTERS_A_LINE, _LINE_POINTS = 55, 14
_AFTER_THE_BOXES = (
    "legacyDrawingHF drawingHF picture oleObjects controls AlternateContent webPublishItems tableParts extLst"
)
_OFFICE = "urn:schemas-microsoft-com"
_BOXES = f'<xml xmlns:v="{_OFFICE}:vml" xmlns:o="{_OFFICE}:office:office" xmlns:x="{_OFFICE}:office:excel">'
_BOX_TYPE = (
    '<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" path="m,l,21600r21600,l21600,xe">'
    '<v:stroke joinstyle="miter"/><v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)


class Notes:
    """Ours go under the user's own. A filled copy may itself be the next night's workbook, so they replace our last."""

    def __init__(self, package: Package, tab: Tab) -> None:
        self._package, self._tab = package, tab
        self._old: dict[Place, Element] = {}
        for part in package.linked(tab.part, "comments").values():
            self._old = {place_of(note.get("ref")): note for note in package.edit(part).find("{*}commentList")}
        threads = (parse(package.read(part)) for part in package.linked(tab.part, "threadedComment").values())
        self._threads = {place_of(each.get("ref")) for each in chain.from_iterable(threads) if each.get("ref")}
        self._new: dict[Place, str] = {}

    def has_ours(self, place: Place) -> bool:
        return place in self._old and _MARK in "".join(self._old[place].find("{*}text").itertext())

    def add(self, place: Place, text: str) -> None:
        """Excel allows no note on a cell that has a thread of comments."""
        if place not in self._threads:
            self._new[place] = _MARK + text

    def write(self) -> None:
        if not self._new:
            return
        package, owner = self._package, self._tab.part
        if not package.linked(owner, "comments"):
            empty = f'<comments xmlns="{package.namespace}"><authors/><commentList/></comments>'
            package.add(owner, "comments", "xl/comments{}.xml", f"{SPREADSHEET}.comments+xml", empty)
        root = package.edit(part := next(iter(package.linked(owner, "comments").values())))
        add_child(authors := root.find("{*}authors"), "author").text = "Nightcrawl"
        for place in self._new.keys() & self._old.keys():
            self._new[place] = self._add_under(self._old[place].find("{*}text"), self._new[place])
        # As text they take a fraction of the memory that they would in the tree.
        root.find("{*}commentList").append(gap := etree.Comment("ours"))
        head, _, tail = etree.tostring(root, encoding=str).rpartition(str(gap))
        start = f'<comment xmlns="{package.namespace}" authorId="{len(authors) - 1}"'
        added = (
            f'{start} ref="{name_of(*place)}"><text>{text_xml(text)}</text></comment>'
            for place, text in self._new.items()
            if place not in self._old
        )
        package.write(part, chain([head], added, [tail]))
        self._write_boxes()

    def _add_under(self, theirs: Element, text: str) -> str:
        """Gives the whole note's text."""
        for plain in theirs.findall("{*}t"):
            add_child(theirs, "r").append(plain)
        kept, is_past = "", False
        for piece in theirs.iterfind("{*}r/{*}t"):
            piece.text, mark, _ = ("", _MARK, "") if is_past else (piece.text or "").partition(_MARK)
            kept, is_past = kept + piece.text, bool(mark)
        text = "\n\n" * (bool(kept) and not kept.endswith("\n")) + text
        runs = [run for run in theirs.iterfind("{*}r") if run.findtext("{*}t")]
        theirs[:] = [*runs, self._package.element(f"<r>{text_xml(text)}</r>")]
        return kept + text

    def _write_boxes(self) -> None:
        package, owner, others = self._package, self._tab.part, ""
        link = child(self._tab.root, "legacyDrawing", before=_AFTER_THE_BOXES)
        if part := package.linked(owner, "vmlDrawing").get(link.get(package.link_id)):
            # Excel writes the line breaks in a button's label as HTML does.
            shapes = parse(package.read(part).replace(b"<br>", b"<br/>"))
            others = "".join(etree.tostring(each, encoding=str) for each in shapes if _note_at(each) not in self._new)
        else:
            kind = "application/vnd.openxmlformats-officedocument.vmlDrawing"
            part, link_id = package.add(owner, "vmlDrawing", "xl/drawings/vmlDrawing{}.vml", kind)
            link.set(package.link_id, link_id)
        last = max(map(int, re.findall(r"_x0000_s(\d+)", others)), default=1024)
        box_type = "" if 'id="_x0000_t202"' in others else _BOX_TYPE
        package.write(part, chain([_BOXES, others, box_type], _boxes(self._new, last + 1), ["</xml>"]))


def _note_at(shape: Element) -> Place | None:
    if (data := shape.find("{*}ClientData[@ObjectType='Note']")) is None:
        return None
    return int(data.findtext("{*}Row")) + 1, int(data.findtext("{*}Column")) + 1


def _boxes(notes: Mapping[Place, str], first: int) -> Iterator[str]:
    """Excel sizes a box by its style, and LibreOffice by the cells that it lies over."""
    for number, ((line, column), text) in enumerate(notes.items(), first):
        height = (lines_of(text, _CHARACTERS_A_LINE) + 1) * _LINE_POINTS
        yield (
            f'<v:shape id="_x0000_s{number}" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto" '
            f'style="position:absolute;width:300pt;height:{height}pt;visibility:hidden"><v:textbox/>'
            '<x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>'
            f"<x:Anchor>{column},15,{line - 1},2,{column + 5},15,{line - 1 + ceil(height / 15)},2</x:Anchor>"
            f"<x:AutoFill>False</x:AutoFill><x:Row>{line - 1}</x:Row><x:Column>{column - 1}</x:Column>"
            "</x:ClientData></v:shape>"
        )
