"""A run's readable pages as a folder of Markdown files.

Each file holds a checksum of its name and its contents. So a file that is ours and is as we left it can be told from
any other, with no list that a crash could leave out of date.
"""

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from nightcrawl.errors import UsageError
from nightcrawl.output.files import explained, marked_names
from nightcrawl.output.findings import Page, read_pages
from nightcrawl.output.scratch import scratch_folder
from nightcrawl.output.wording import archived, counted
from nightcrawl.text.folding import normalize
from nightcrawl_db import runs
from nightcrawl_db.engine.transaction import Transaction
from nightcrawl_db.runs import Run

_NAME = re.compile(r".*-[0-9a-f]{16}\.md")
_CHECKSUM = re.compile(rb"checksum: (\w{16})\n(?=---\n)")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_LONGEST_WORDS = 80  # bytes


def write_folder(tx: Transaction, run: Run, folder: Path) -> tuple[int, list[str]]:
    """Replace the job's files in the folder. Gives how many were written, and any notices."""
    if run.archived:
        raise UsageError(archived(run.name))
    job, names = _job_of(tx, run), set()
    pruned = edited = 0
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder) as scratch:
            for finding, page in read_pages(tx, run):
                if not page.is_read:
                    continue
                names.add((path := folder / _name_of(page)).name)
                if (text := finding.text_of(page)) is None:
                    pruned += 1
                    continue
                (scratch / "draft").write_bytes(_file(path.name, job, page, text))
                if (path.is_symlink() or path.exists()) and _as_written(path) is None:
                    free = marked_names(path, "edited")
                    path.rename(next(name for name in free if not (name.is_symlink() or name.exists())))
                    edited += 1
                (scratch / "draft").replace(path)
        _remove(folder, job, but=names)
    notices = [
        edited and f"{folder}: {counted(edited, 'edited file was', 'edited files were')} kept as NAME.edited.md.",
        pruned and f"{run.name} was pruned, so the text of {counted(pruned, 'page')} could not be written.",
    ]
    return len(names) - pruned, [notice for notice in notices if notice]


def has_pages(folder: Path) -> bool:
    return any(_NAME.fullmatch(path.name) for path in folder.glob("*.md"))


def remove_folder(tx: Transaction, run: Run, folder: Path) -> None:
    """Only the job's files. The folder stays if it holds any other."""
    with suppress(OSError):
        _remove(folder, _job_of(tx, run), but=set())
        folder.rmdir()


def _remove(folder: Path, job: str, but: set[str]) -> None:
    for path in [path for path in folder.iterdir() if _NAME.fullmatch(path.name) and path.name not in but]:
        if _line("job", job).encode() in (_as_written(path) or b""):
            path.unlink(missing_ok=True)


def _job_of(tx: Transaction, run: Run) -> str:
    """A rehearsal or a trial removes no real night's file."""
    return run.job + " (sandbox)" * bool(runs.is_sandbox(tx)) + " (trial)" * run.trial


def _name_of(page: Page) -> str:
    """Only letters and figures of the address are used. The page's key keeps two names apart on any file system."""
    address = normalize("NFKC", unquote(page.outcome.target.partition("://")[2][:500])).lower()
    words = "-".join(re.findall(r"[^\W_]+", address)).encode()[:_LONGEST_WORDS].decode(errors="ignore")
    return f"{words.rstrip('-') or 'page'}-{page.outcome.key[:8].hex()}.md"


def _file(name: str, job: str, page: Page, text: str) -> bytes:
    time = datetime.fromtimestamp(page.outcome.fetched_at or 0, UTC)
    head = f"---\n{_line('url', page.outcome.target)}{_line('title', page.title)}"
    head += f"fetched_at: {time:%Y-%m-%dT%H:%M:%SZ}\n{_line('job', job)}"
    front, rest = head.encode(), f"---\n\n{text}\n".encode()
    return b"%schecksum: %s\n%s" % (front, _checksum(name, front + rest), rest)


def _line(key: str, value: str | None) -> str:
    """A JSON string is YAML too, whatever it holds."""
    quoted = _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
    return f"{key}: {quoted}\n"


def _checksum(name: str, contents: bytes) -> bytes:
    return sha256(normalize("NFC", name).encode(errors="replace") + contents).hexdigest()[:16].encode()


def _as_written(path: Path) -> bytes | None:
    """The front matter of a file that we wrote under this name, and that nobody has changed."""
    contents = path.read_bytes() if path.is_file() and not path.is_symlink() else b""
    if not (found := _CHECKSUM.search(contents)):
        return None
    front = contents[: found.start()]
    return front if found[1] == _checksum(path.name, front + contents[found.end() :]) else None
