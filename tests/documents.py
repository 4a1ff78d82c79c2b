"""PDF and Word files, written from their parts."""

import io
import zipfile

SCAN = "q 600 0 0 800 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 ID abcd EI Q"
CHARACTER = 6  # the width of each, at the usual size
_SCHEMAS = "http://schemas.openxmlformats.org"


def words(x, y, text, size=10):
    return f"BT /Mono {size} Tf 1 0 0 1 {x} {y} Tm ({text}) Tj ET\n"


def lines(*texts, top=760):
    return "".join(words(30, top - 12 * at, text) for at, text in enumerate(texts))


def box(x, y, width, height):
    return f"{x} {y} {width} {height} re S\n"


def pdf(*pages, fields=(), letters=None):
    """`fields` are annotations of the first page. `letters` says which characters the font's codes stand for."""
    codes = "".join(f"<{ord(code):02x}> <{char.encode('utf-16-be').hex()}>\n" for code, char in (letters or {}).items())
    streams = [f"begincmap {len(letters or {})} beginbfchar\n{codes}endbfchar endcmap", *pages]
    objects = [f"<< /Length {len(stream)} >> stream\n{stream}\nendstream" for stream in streams]
    listed = " ".join(f"{len(objects) + 1 + at} 0 R" for at in range(len(fields)))
    objects += [f"<< /Type /Annot /Subtype /Widget {field} >>" for field in fields]
    font = f"<< /Type /Font /Subtype /Type1 /BaseFont /Courier {'/ToUnicode 1 0 R' if letters else ''} >>"
    tree = len(objects) + len(pages) + 1
    for at in range(len(pages)):
        own = f"/Contents {at + 2} 0 R /Annots [{'' if at else listed}] /Resources << /Font << /Mono {font} >> >>"
        objects.append(f"<< /Type /Page /Parent {tree} 0 R /MediaBox [0 0 600 800] {own} >>")
    kids = " ".join(f"{number} 0 R" for number in range(tree - len(pages), tree))
    objects.append(f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>")
    objects.append(f"<< /Type /Catalog /Pages {tree} 0 R /AcroForm << /Fields [{listed}] >> >>")
    body = "".join(f"{number} 0 obj {each} endobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.7\n{body}trailer << /Root {len(objects)} 0 R >>\n%%EOF".encode("latin-1")


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def paragraph(*runs, look=""):
    return f"<w:p><w:pPr>{look}</w:pPr>{''.join(runs)}</w:p>"


def docx(body, **parts):
    """`parts` are the contents of others, such as `styles` and `numbering`."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, xml in ({"document": f"<w:body>{body}</w:body>"} | parts).items():
            namespace = f"xmlns:w='{_SCHEMAS}/wordprocessingml/2006/main'"
            file.writestr(f"word/{name}.xml", f"<w:{name} {namespace}>{xml}</w:{name}>")
    return packed.getvalue()
