"""An XLSX file as a zip of XML parts, which link to each other."""

import posixpath
from collections.abc import Iterable
from io import BytesIO
from itertools import chain, count
from typing import Any, BinaryIO, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

Element: TypeAlias = Any  # lxml has no types

WORKBOOK = "xl/workbook.xml"
SPREADSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml"
LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"

_CONTENT_TYPES = "[Content_Types].xml"
_PARSER = etree.XMLParser(resolve_entities=False)


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(BytesIO(data))
        self._names = {name.lower().replace("\\", "/"): name for name in self._zip.namelist()}
        self._trees: dict[str, Element] = {}
        self._written: dict[str, Iterable[str]] = {}
        self.book = self.edit(WORKBOOK)
        # A workbook in the strict form of the standard has other namespaces.
        self.namespace: str = etree.QName(self.book).namespace
        self.link_id: str = next(name for name in self.book.find("{*}sheets")[0].attrib if name.endswith("}id"))

    def read(self, part: str) -> bytes:
        return self._zip.read(self._names[part.lower()])

    def edit(self, part: str) -> Element:
        """The part's tree, which is saved in its place."""
        if (key := part.lower()) not in self._trees:
            self._trees[key] = parse(self.read(part))
        return self._trees[key]

    def write(self, part: str, pieces: Iterable[str]) -> None:
        self._names.setdefault(part.lower(), part)
        self._trees.pop(part.lower(), None)
        self._written[part.lower()] = pieces

    def element(self, xml: str) -> Element:
        return parse(f'<x xmlns="{self.namespace}">{xml}</x>')[0]

    def link_type(self, kind: str) -> str:
        return f"{etree.QName(self.link_id).namespace}/{kind}"

    def linked(self, owner: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `owner` links to, by the link's id."""
        links = self.edit(links_of(owner)) if links_of(owner).lower() in self._names else ()
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("/", owner, "..", link.get("Target")))[1:]
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }

    def add(self, owner: str, kind: str, name: str, content_type: str, xml: str = "<x/>") -> tuple[str, str]:
        """A new part, and the id of `owner`'s link to it. If its name is taken, {} in it becomes a number."""
        part = next(part for part in map(name.format, chain([""], count(1))) if part.lower() not in self._names)
        self._new(part, xml)
        add_child(self.edit(_CONTENT_TYPES), "Override", PartName=f"/{part}", ContentType=content_type)
        if links_of(owner).lower() not in self._names:
            self._new(links_of(owner), f'<Relationships xmlns="{LINKS}"/>')
        links = self.edit(links_of(owner))
        taken = {link.get("Id") for link in links}
        link_id = next(each for each in map("rId{}".format, count(1)) if each not in taken)
        target = posixpath.relpath(f"/{part}", posixpath.dirname(f"/{owner}"))
        add_child(links, "Relationship", Id=link_id, Type=self.link_type(kind), Target=target)
        return part, link_id

    def remove(self, owner: str, kind: str) -> None:
        for link_id, part in self.linked(owner, kind).items():
            self._names.pop(part.lower(), None)
            for index, key, value in ((links_of(owner), "Id", link_id), (_CONTENT_TYPES, "PartName", f"/{part}")):
                self.edit(index)[:] = [entry for entry in self.edit(index) if entry.get(key) != value]

    def save(self, file: BinaryIO) -> None:
        with ZipFile(file, "w", ZIP_DEFLATED) as copy:
            for key, name in self._names.items():
                with copy.open(name, "w") as part:
                    if key in self._trees:
                        etree.ElementTree(self._trees[key]).write(part, encoding="UTF-8", standalone=True)
                    elif key in self._written:
                        part.writelines(map(str.encode, self._written[key]))
                    else:
                        part.write(self._zip.read(name))

    def _new(self, part: str, xml: str) -> None:
        self._names[part.lower()], self._trees[part.lower()] = part, parse(xml)


def parse(xml: str | bytes) -> Element:
    return etree.fromstring(xml, _PARSER)


def links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return f"{folder}/_rels/{name}.rels"


def add_child(parent: Element, name: str, /, **attributes: str) -> Element:
    return etree.SubElement(parent, etree.QName(parent, name), attributes)


def child(parent: Element, name: str, before: str) -> Element:
    """The one with this name, or a new one. Excel calls a file damaged unless it comes `before` those names."""
    if (found := parent.find(f"{{*}}{name}")) is None:
        later = next(parent.iterchildren(*(f"{{*}}{each}" for each in before.split())), None)
        found = add_child(parent, name)
        if later is not None:
            later.addprevious(found)
    return found
