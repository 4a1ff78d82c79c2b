"""The text layer of a PDF, and what is filled in on its forms."""

import ctypes
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice, pairwise
from math import pi

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from nightcrawl.providers.direct.parsing.documents import MOST_BYTES, TOO_LARGE, Unreadable
from nightcrawl.providers.direct.parsing.hyphens import LINE_END_HYPHEN, settle_hyphens
from nightcrawl.providers.direct.parsing.icons import CHECKED, NO, UNCHECKED, YES
from nightcrawl.providers.direct.parsing.pdf_lines import Piece, Rule, with_fields
from nightcrawl.providers.direct.parsing.pdf_tables import page_text
from nightcrawl.text.folding import without_look_alikes
from nightcrawl.text.pdf_pages import join_pages
from nightcrawl.text.scripts import size_of

# Figures are measured by themselves, since the mark of a footnote may stand within a word: $450², for one.
_PIECE = re.compile(rf"(\s*+)(\d++|[^\s\d{LINE_END_HYPHEN}]++{LINE_END_HYPHEN}?|{LINE_END_HYPHEN})")
_CLEANED = str.maketrans(
    {"\0": "", "\xad": "", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
    # Word's symbol fonts give these private characters.
    | {"\uf0b7": "•", "\uf0a7": "•", "\uf0fc": YES, "\uf0fb": NO, "\uf0fe": CHECKED, "\uf0a8": UNCHECKED}
)
_NO_LETTER = re.compile("[\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STAMP, _PAGE_NUMBER = 150, 20  # the most text that these add to a scan
_MANY_SHAPES = 200  # letters that were turned into outlines
_MOST_RULES = 2000
_THICKEST_RULE = 3  # points
_CHOICES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)

_Turn = Callable[[float, float], tuple[float, float]]
_TURNS: list[_Turn] = [lambda x, y: (x, y), lambda x, y: (-y, x), lambda x, y: (-x, -y), lambda x, y: (y, -x)]


def read_pdf(body: bytes) -> tuple[str, str]:
    """The title and the text."""
    pages: list[str] = []
    unread, size = set(), 0
    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            document.init_forms()
            title: str = document.get_metadata_value("Title")
            for page in document:
                with closing(page):
                    text, is_read = _read_page(page)
                pages.append(text)
                if not is_read:
                    unread.add(len(pages))
                if (size := size + len(pages[-1])) > MOST_BYTES:
                    raise Unreadable(TOO_LARGE)
    except pypdfium2.PdfiumError as error:
        raise Unreadable("The PDF needs a password." if "password" in str(error) else "The PDF is broken.") from None
    if not any(any(map(str.isalpha, text)) for number, text in enumerate(pages, 1) if number not in unread):
        raise Unreadable("The PDF has no text layer. It may be a scan, and pictures of text are not read.")
    return title, settle_hyphens(join_pages(pages, unread))


def _read_page(page: pypdfium2.PdfPage) -> tuple[str, bool]:
    """Its text, and whether that is what the page says."""
    with closing(page.get_textpage()) as layer:
        turn = _turn_of(layer.raw)
        pieces = with_fields(list(_pieces(layer.raw, turn)), list(_fields(page, turn)))
    text = _cleaned(page_text(pieces, list(islice(_rules(page, turn), _MOST_RULES))))
    return ("", False) if _is_garbled(text) else (text, not _is_picture(page, text))


def _turn_of(layer: object) -> _Turn:
    """What sets the page's text upright."""
    count = raw.FPDFText_CountChars(layer)
    angles = (raw.FPDFText_GetCharAngle(layer, at) for at in range(0, count, count // 20 + 1))
    quarters = Counter(round(2 * angle / pi) % 4 for angle in angles)
    return _TURNS[max(quarters, key=quarters.__getitem__, default=0)]


def _characters(layer: object) -> str:
    """One for each of PDFium's places. Its text of the page leaves out some, and those pages are asked for each."""
    count = max(0, raw.FPDFText_CountChars(layer))
    units = (ctypes.c_ushort * (count + 1))()
    if raw.FPDFText_GetText(layer, 0, count, units) == count + 1:
        codes = units[:count]
    else:
        codes = [min(raw.FPDFText_GetUnicode(layer, at), sys.maxunicode) for at in range(count)]
    return "".join(map(chr, codes)).replace("\ufffe", LINE_END_HYPHEN)


def _pieces(layer: object, turn: _Turn) -> Iterator[Piece]:
    text = _characters(layer)
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def measured(start: int, end: int, before: str) -> Iterator[Piece]:
        raw.FPDFText_GetCharOrigin(layer, start, x, y)
        left, base = turn(x.value, y.value)
        raw.FPDFText_GetLooseCharBox(layer, end - 1, box)
        (x1, y1), (x2, y2) = turn(box.left, box.bottom), turn(box.right, box.top)
        if end - start > 1:
            raw.FPDFText_GetCharOrigin(layer, end - 1, x, y)
            last_left, last_base = turn(x.value, y.value)
            if 1 < abs(last_base - base) < min(last_left - left, abs(y2 - y1)):  # in part raised, and not slanted
                for at in range(start, end):
                    yield from measured(at, at + 1, before if at == start else "")
                return
        yield Piece(text[start:end], left, max(x1, x2), base, abs(y2 - y1), before)

    for found in _PIECE.finditer(text):
        is_on_new_line = "\n" in found[1] or text[found.start() - 1] == LINE_END_HYPHEN
        yield from measured(*found.span(2), "\n" if is_on_new_line else " " if found[1] else "")


def _rules(page: pypdfium2.PdfPage, turn: _Turn) -> Iterator[Rule]:
    """The upright sides of what is drawn as a line, or is filled and as thin as one."""
    x, y, matrix, fill, is_line = ctypes.c_float(), ctypes.c_float(), raw.FS_MATRIX(), ctypes.c_int(), ctypes.c_int()
    for drawn in map(partial(raw.FPDFPage_GetObject, page.raw), range(raw.FPDFPage_CountObjects(page))):
        if (count := raw.FPDFPath_CountSegments(drawn)) < 2 or count > _MOST_RULES:
            continue
        raw.FPDFPageObj_GetMatrix(drawn, matrix)
        raw.FPDFPath_GetDrawMode(drawn, fill, is_line)
        place, points, is_joined = pypdfium2.PdfMatrix.from_raw(matrix).on_point, [], []
        for segment in map(partial(raw.FPDFPath_GetPathSegment, drawn), range(count)):
            raw.FPDFPathSegment_GetPoint(segment, x, y)
            points.append(turn(*place(x.value, y.value)))
            is_joined.append(raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO)
        if is_line.value or max(points)[0] - min(points)[0] < _THICKEST_RULE:
            for ((x1, y1), (x2, y2)), is_side in zip(pairwise(points), is_joined[1:], strict=True):
                if is_side and abs(x2 - x1) < 1 and abs(y2 - y1) > _THICKEST_RULE:
                    yield Rule(x1, min(y1, y2), max(y1, y2))


def _fields(page: pypdfium2.PdfPage, turn: _Turn) -> Iterator[Piece]:
    box = raw.FS_RECTF()
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
        if not is_hidden and (text := _value(page, annotation)) and raw.FPDFAnnot_GetRect(annotation, box):
            (x1, y1), (x2, y2) = turn(box.left, box.bottom), turn(box.right, box.top)
            yield Piece(text, min(x1, x2), max(x1, x2), min(y1, y2), abs(y2 - y1), " ")
        raw.FPDFPage_CloseAnnot(annotation)


def _value(page: pypdfium2.PdfPage, annotation: object) -> str:
    """What a field holds, or what someone has typed onto the page."""
    subtype, form = raw.FPDFAnnot_GetSubtype(annotation), page.formenv
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form and subtype == raw.FPDF_ANNOT_WIDGET else None
    if kind in _CHOICES:
        return CHECKED if raw.FPDFAnnot_IsChecked(form, annotation) else UNCHECKED
    if kind in _TYPED and not raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        read = partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    elif subtype == raw.FPDF_ANNOT_FREETEXT:
        read = partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    else:
        return ""
    size = read(None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    read(buffer, size)
    words = " ".join(bytes(buffer)[:-2].decode("utf-16-le", "replace").split())
    return words and f"[{words}]"


def _cleaned(text: str) -> str:
    text = text.translate(_CLEANED)
    # PDFium gives a rare character as the two halves that it has in UTF-16.
    return without_look_alikes(text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace"))


def _is_garbled(text: str) -> bool:
    """A font that does not say which letters it draws."""
    return len(text) > _STAMP and 3 * len(_NO_LETTER.findall(text)) > len(text)


def _is_picture(page: pypdfium2.PdfPage, text: str) -> bool:
    if size_of(text) > _STAMP:
        return False
    area, shapes = 0.0, 0
    for drawn in page.get_objects(filter=(raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH)):
        if drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = drawn.get_bounds()
            while drawn := drawn.container:
                left, bottom, right, top = drawn.get_matrix().on_rect(left, bottom, right, top)
            area += (right - left) * (top - bottom)
        else:
            shapes += 1
    width, height = page.get_size()
    if size_of(text) > _PAGE_NUMBER:  # it may be a cover, with a title and a logo
        return bool(area > 0.7 * width * height)
    return bool(area > 0.2 * width * height or shapes > _MANY_SHAPES)
