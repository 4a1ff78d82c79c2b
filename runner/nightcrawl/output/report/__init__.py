"""A run's report, as one self-contained HTML file or as Markdown."""

from pathlib import Path
from tempfile import TemporaryFile

from nightcrawl.errors import UsageError
from nightcrawl.output.files import replacing
from nightcrawl.output.status import Status
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run

__all__ = ["write_report"]


def write_report(tx: Transaction, run: Run, status: Status, path: Path) -> None:
    # Jinja2 is imported only by a run that writes a report.
    from nightcrawl.output.report.contents import gather
    from nightcrawl.output.report.rendering import render_html, render_markdown

    render = {".html": render_html, ".md": render_markdown}.get(path.suffix.lower())
    if render is None:
        raise UsageError(f"{path} names no report format. End it in .html or .md.")
    with replacing(path) as file, TemporaryFile() as scratch:
        file.writelines(piece.encode() for piece in render(gather(tx, run, status, scratch)))
