"""Draw docs/sheet.png: the overview of jobs/demo.yaml's workbook, and its first question. It needs LibreOffice."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parent.parent
WIDTH, GAP, FOOTER = 900, 30, 60
QUESTIONS = 3  # the tab `sheet` prints a page for each, before the overview


def main():
    with TemporaryDirectory() as folder:
        shutil.copy(ROOT / "jobs/demo.yaml", folder)
        for command in (
            [sys.executable, "-m", "nightcrawl", "run", "demo.yaml", "--sandbox", "--db", "demo.db"],
            [
                "soffice",
                f"-env:UserInstallation={Path(folder).as_uri()}",
                "--convert-to",
                "pdf",
                "out/demo.sandbox.xlsx",
            ],
        ):
            subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, check=True)
        pages = pypdfium2.PdfDocument(Path(folder, "demo.sandbox.pdf").read_bytes())
    parts = [_printed_part(pages[number]) for number in (QUESTIONS, 0)]
    picture = Image.new("RGB", (WIDTH, parts[0].height + GAP + parts[1].height), "white")
    picture.paste(parts[0])
    picture.paste(parts[1], (0, parts[0].height + GAP))
    ImageOps.expand(picture, 12, "white").quantize(256).save(ROOT / "docs/sheet.png", optimize=True)


def _printed_part(page):
    picture = page.render(scale=4, crop=(0, FOOTER, 0, 0)).to_pil().convert("RGB")
    return ImageOps.contain(picture.crop(ImageOps.invert(picture).getbbox()), (WIDTH, 10 * WIDTH))


if __name__ == "__main__":
    main()
