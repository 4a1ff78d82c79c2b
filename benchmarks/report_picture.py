"""Draw docs/report.png: the report of jobs/demo.yaml in the sandbox, with one cell open. It needs Chromium."""

import io
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
SIZE = (1240, 750)


def main():
    sys.path.append(str(ROOT / "tests"))
    import browsers

    with TemporaryDirectory() as folder, browsers.chromium(browsers.find_program("chromium")) as tab:
        shutil.copy(ROOT / "jobs/demo.yaml", folder)
        for words in (["run", "demo.yaml"], ["report", "demo", "-o", "demo.html"]):
            command = [sys.executable, "-m", "nightcrawl", *words, "--sandbox", "--db", "demo.db"]
            subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, check=True)
        tab.open(Path(folder, "demo.html"), SIZE, device_scale_factor=1.5)
        tab.click("#c1 a")
        tab.page.mouse.move(0, 0)
        tab.js("scrollTo(0, 0)")
        tab.settle()
        picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(ROOT / "docs/report.png", optimize=True)


if __name__ == "__main__":
    main()
