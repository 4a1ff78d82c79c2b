"""A run's report, as one self-contained HTML file or as Markdown."""

from pathlib import Path
from typing import BinaryIO

from nightcrawl.errors import UsageError
from nightcrawl.output.files import replacing
from nightcrawl.output.status import Status
from nightcrawl.settings import Where
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run


def is_report(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".md")


def write_report(tx: Transaction, run: Run, status: Status, path: Path, where: Where) -> None:
    if not is_report(path):
        raise UsageError(f"{path} names no report format. End it in .html or .md.")
    with replacing(path) as file:
        render_report(tx, run, status, path, file, where)


def render_report(tx: Transaction, run: Run, status: Status, path: Path, file: BinaryIO, where: Where) -> None:
    """Write to `file`, in the format that `path` names."""
    # Jinja2 is imported only by a run that writes a report.
    from nightcrawl.output.report.contents import gather
    from nightcrawl.output.report.rendering import render_html, render_markdown

    render = render_html if path.suffix.lower() == ".html" else render_markdown
    file.writelines(render(gather(tx, run, status, where)))
