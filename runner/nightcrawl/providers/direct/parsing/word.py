"""A Word file as HTML. What mammoth would miss is first written into the file: clause numbers and raised marks."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import mammoth
from defusedxml.ElementTree import fromstring

from nightcrawl.providers.direct.parsing.documents import MOST_BYTES, TOO_LARGE, Unreadable
from nightcrawl.providers.direct.parsing.numerals import numeral, whole_number

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_KINDS |= dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting"), "一")
_MOST_STYLES = 10
_STYLE_MAP = "p[style-name='Title'] => h1:fresh"
_NO_PICTURES = mammoth.images.img_element(lambda image: {})

_Named = dict[str | None, Element]


def word_as_html(body: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as file:
            parts = [part for part in file.infolist() if part.filename.endswith((".xml", ".rels"))]
            if sum(part.file_size for part in parts) > MOST_BYTES:
                raise Unreadable(TOO_LARGE)
            # No more than the stated size is unpacked, whatever the file holds.
            texts = {part.filename: file.open(part).read(part.file_size) for part in parts}
        styles = _by(fromstring(texts.get("word/styles.xml", "<styles/>")), "style", "styleId")
        numbering = fromstring(texts.get("word/numbering.xml", "<numbering/>"))
        for name in filter(_TEXT_PART.fullmatch, texts):
            _write_looks(part := fromstring(texts[name]), styles)
            _write_numbers(part, numbering, styles)
            texts[name] = tostring(part)
        with zipfile.ZipFile(plain := io.BytesIO(), "w") as file:
            for name, text in texts.items():
                file.writestr(name, text)
        options = {"style_map": _STYLE_MAP, "include_embedded_style_map": False, "convert_image": _NO_PICTURES}
        unlisted = mammoth.transforms.paragraph(_unlisted)
        html: str = mammoth.convert_to_html(plain, transform_document=unlisted, **options).value
    except (Unreadable, MemoryError):
        raise
    except Exception:
        raise Unreadable("The Word file is broken, needs a password, or is not a .docx.") from None
    return html


def _unlisted(paragraph: Any) -> Any:
    """mammoth would number each list from 1, and the paragraph starts with its own number already."""
    return paragraph.copy(numbering=None) if paragraph.numbering and paragraph.numbering.is_ordered else paragraph


def _value(parent: Element | None, *path: str) -> str | None:
    found = None if parent is None else parent.find("/".join(_W + name for name in path))
    return None if found is None else found.get(f"{_W}val")


def _by(parent: Element | None, tag: str, key: str) -> _Named:
    return {} if parent is None else {each.get(_W + key): each for each in parent.findall(_W + tag)}


def _write_looks(document: Element, styles: _Named) -> None:
    """mammoth knows one way to raise a run of text and one to strike it, and neither through a style."""
    for run in document.iter(f"{_W}r"):
        sources = list(_with_styles(run, "r", styles))
        looks = {look.tag: look.get(f"{_W}val") for source in sources[::-1] for look in source.iterfind(f"{_W}rPr/*")}
        shown = {tag.removeprefix(_W) for tag, value in looks.items() if value not in ("0", "false")}
        if "vanish" in shown:
            run.clear()
        elif (own := run.find(f"{_W}rPr")) is not None and run.find(f"{_W}t") is not None:
            if looks.get(f"{_W}vertAlign") == "superscript" or whole_number(looks.get(f"{_W}position"), 0) > 3:
                own.insert(0, Element(f"{_W}vertAlign", {f"{_W}val": "superscript"}))
            if shown & {"strike", "dstrike"}:
                own.insert(0, Element(f"{_W}strike"))


def _write_numbers(document: Element, numbering: Element, styles: _Named) -> None:
    lists, designs = _by(numbering, "num", "numId"), _by(numbering, "abstractNum", "abstractNumId")
    counts: dict[str | None, dict[int, int]] = {}  # lists of one design count on from one another
    begun = set()
    for paragraph in document.iter(f"{_W}p"):
        sources = list(_with_styles(paragraph, "p", styles))
        list_id, depth = (
            next(filter(None, (_value(source, "pPr", "numPr", name) for source in sources)), None)
            for name in ("numId", "ilvl")
        )
        design, own = _value(lists.get(list_id), "abstractNumId"), _by(lists.get(list_id), "lvlOverride", "ilvl")
        levels = _by(designs.get(design), "lvl", "ilvl")
        levels |= {at: level for at, each in own.items() if (level := each.find(f"{_W}lvl")) is not None}
        at = whole_number(depth, 0)
        is_deleted = paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is not None
        if is_deleted or _value(levels.get(str(at)), "numFmt") == "bullet" or str(at) not in levels:
            continue
        count = counts[design] = {level: number for level, number in counts.get(design, {}).items() if level <= at}
        if (list_id, at) not in begun and (start := _value(own.get(str(at)), "startOverride")):
            count[at] = whole_number(start, 1)
        else:
            count[at] = count[at] + 1 if at in count else whole_number(_value(levels[str(at)], "start"), 1)
        begun.add((list_id, at))
        run = Element(f"{_W}r")
        SubElement(run, f"{_W}t").text = f"{_label(levels, count, at)} "
        paragraph.insert(1, run)


def _with_styles(element: Element, kind: str, styles: _Named) -> Iterator[Element]:
    """A paragraph or a run, its style, and the styles that this is based on."""
    yield element
    name = _value(element, f"{kind}Pr", f"{kind}Style")
    for _ in range(_MOST_STYLES):
        if name is None or (style := styles.get(name)) is None:
            return
        yield style
        name = _value(style, "basedOn")


def _label(levels: _Named, count: dict[int, int], at: int) -> str:
    """A level's pattern, such as "%1.%2", names the levels whose numbers it shows."""
    is_in_figures = levels[str(at)].find(f"{_W}isLgl") is not None

    def number(found: re.Match[str]) -> str:
        level = levels.get(str(int(found[1]) - 1))
        kind = "1" if is_in_figures else _KINDS.get(_value(level, "numFmt") or "", "1")
        return numeral(count.get(int(found[1]) - 1, whole_number(_value(level, "start"), 1)), kind)

    return re.sub(r"%(\d)", number, (_value(levels[str(at)], "lvlText") or "")[:100])
