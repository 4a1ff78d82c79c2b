"""The text of a job file, and its syntax slips put into words that need no knowledge of YAML.

The file is parsed once. Left to itself, libyaml refuses a job that was pasted from a chat (code fences, no-break
spaces) or saved as JSON with an emoji, and takes a key with a full-width colon or indent for text.
"""

import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import yaml

from nightcrawl.job import limits
from nightcrawl.job.faults import Faults
from nightcrawl.job.values.text import UndecodableError, decode

# libyaml refuses most of these, and counts the others as line breaks.
_CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_FENCE = re.compile(rb"^```\w* *$", re.MULTILINE)
_PASTED_INDENT = re.compile(rb"^(?:[ -]|\xc2\xa0)*+(?:\w+:(?: |\xc2\xa0)++)?", re.MULTILINE)
_WIDE_SPACE = "\u3000".encode()
_WIDE_INDENT = re.compile(rb"^[ -]*+(?:\xe3\x80\x80[ -]*+)++", re.MULTILINE)
_WIDE_COLON = re.compile(rb"^( *(?:[a-z_]+|- +(?:query|question|id|path)) *)\xef\xbc\x9a", re.MULTILINE)
_HASH = re.compile(rb"[ \t]#[^\s#].*")
_ESCAPE = re.compile(rb"\\\\|\\u(d[89ab]..)\\u(d[c-f]..)|\\u(d[89a-f]..)", re.IGNORECASE)
_TAB_BEFORE_NOTHING = re.compile(rb"^ *+\t[ \t]*+(?=#|$)", re.MULTILINE)
_TAB_INDENT = re.compile(r"[ -]*\t[ \t]*")
_NO_SPACE = re.compile(r"( *[a-z_]+)(?::(?!//)(?=\S)| *= *)")
_KEY_AND_VALUE = re.compile(r"([a-z_]+): +[^\s#&|>]")
_BEFORE_A_VALUE = re.compile(r" *(?:- +)*(?:[^\W\d]\w*:(?: +|$))?")
NOT_TEXT = "the job file is not UTF-8 text. Save it as plain text with the encoding UTF-8."
TOO_DEEP = f"lists and maps are nested deeper than the limit of {limits.NESTING}. Check the brackets and indentation."


class JobFile:
    """The file as UTF-8 that libyaml can read."""

    def __init__(self, file: Path | bytes, faults: Faults) -> None:
        self._faults = faults
        self.data = self._read(file)
        # libyaml compares each of these with all that came before.
        if self.data.count(b"\n%TAG") > limits.LIST_ITEMS:
            raise faults.fatal(None, "the file is full of %TAG lines, which jobs do not use. Remove them.")
        # A job pasted from a page or a chat brings these two along, and they leave no doubt about what was meant.
        if b"```" in self.data:
            self.data = _FENCE.sub(b"", self.data)
        if b"\xc2\xa0" in self.data:
            self.data = _PASTED_INDENT.sub(lambda indent: indent[0].replace(b"\xc2\xa0", b" "), self.data)
        if b"\t" in self.data:
            self.data = _TAB_BEFORE_NOTHING.sub(b"", self.data)
        if b"\\u" in self.data and self.data.lstrip().startswith(b"{"):
            self.data = _ESCAPE.sub(_join_halves, self.data)
        # These two can parse without an error, to something that was not meant.
        if _WIDE_SPACE in self.data:
            self.data = re.sub(rb"(?m)^(?: |\xe3\x80\x80)++(?=#|$)", b"", self.data)
            for line, _ in self._find(_WIDE_INDENT):
                faults.add(line, "this line is indented with a full-width space. Use plain spaces.")
            self.data = _WIDE_INDENT.sub(lambda indent: indent[0].replace(_WIDE_SPACE, b"  "), self.data)
        if b"\xef\xbc\x9a" in self.data:
            for line, _ in self._find(_WIDE_COLON):
                faults.add(line, 'this key ends in a full-width colon (：). Type ":" and a space instead.')
            self.data = _WIDE_COLON.sub(rb"\1: ", self.data)

    def _read(self, source: Path | bytes) -> bytes:
        too_large = f"the job file is over the limit of {limits.JOB_BYTES // limits.MEGABYTE} MB. Use a CSV sheet."
        copy = io.BytesIO()
        try:
            with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
                if isinstance(source, Path) and source.stat().st_size > limits.JOB_BYTES:
                    raise self._faults.fatal(None, too_large)
                for piece in decode(file):
                    copy.write(_CONTROLS.sub(lambda found: " " if found[0].isspace() else "", piece).encode())
                    if copy.tell() > limits.JOB_BYTES:
                        raise self._faults.fatal(None, too_large)
        except FileNotFoundError:
            raise self._faults.fatal(
                None, "there is no such job file. Check the path, or make one with `nightcrawl init`."
            ) from None
        except OSError as error:
            cause = f"the job file cannot be read ({error.strerror})"
            raise self._faults.fatal(None, f"{cause}. Give the path of a YAML file that you may read.") from None
        except UndecodableError as error:
            raise self._faults.fatal(error.line, NOT_TEXT) from None
        return copy.getvalue()

    def _find(self, pattern: re.Pattern[bytes]) -> Iterator[tuple[int, re.Match[bytes]]]:
        line, position = 1, 0
        for found in pattern.finditer(self.data):
            line += self.data.count(b"\n", position, found.start())
            position = found.start()
            yield line, found

    def comments_like_text(self) -> dict[int, tuple[int, str]]:
        """Comments such as the end of `bug #42`, by line, with the column at which the text before them ends."""
        comments = {}
        for line, found in self._find(_HASH) if b"#" in self.data else ():
            before = self.data[self.data.rfind(b"\n", 0, found.start()) + 1 : found.start()]
            comments[line] = len(before.decode().rstrip(" \t")), found[0].decode()
        return comments

    def explain(
        self, error: yaml.MarkedYAMLError, open_bracket: int | None, long_quote: tuple[int, int] | None
    ) -> tuple[int, str]:
        """The line and the slip behind a parser's error."""
        problem, context = error.problem or "", error.context or ""
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = error.context_mark.line + 1 if error.context_mark else line
        if "depth" in problem:
            return line, TOO_DEEP
        if "escape" in problem or "hexdecimal" in problem:
            return line, "a backslash inside double quotes starts an escape. Use single quotes, or / in a path."
        if "quoted scalar" in context or (long_quote and long_quote[1] == line):
            start = long_quote[0] if long_quote and long_quote[0] < line <= long_quote[1] else began
            return start, "a quote opens on this line and does not close on it. Add the closing quote."
        if open_bracket is not None and open_bracket < line:
            cause = f"the bracket or brace opened on line {open_bracket} is not closed, or a comma or quote is missing"
            return min(line, self.data.rstrip().count(b"\n") + 1), f"{cause}. Add what is missing."
        return self._explain_line(began if "simple key" in context else line, problem)

    def _explain_line(self, line: int, problem: str) -> tuple[int, str]:
        first = max(1, line - 5)
        lines = dict(enumerate((text.decode() for text in islice(io.BytesIO(self.data), first - 1, line)), first))
        text = lines.get(line, "")
        if _TAB_INDENT.match(text):
            return line, "this line is indented with a tab. Use spaces instead."
        # A key without its space reads as text, which the parser only trips over on the next line.
        earlier = [n for n in lines if n < line and lines[n].lstrip()[:1] not in ("", "#")]
        for suspect in (line, *earlier[-1:]):
            if key := _NO_SPACE.match(lines.get(suspect, "")):
                return (
                    suspect,
                    f'a key needs a colon and a space after it. Write "{key[1].strip()}: " before the value.',
                )
        if earlier and (key := _KEY_AND_VALUE.match(lines[earlier[-1]])) and text.lstrip().startswith("- "):
            return earlier[-1], f"{key[1]} has a value on this line and a list below it. Remove one of the two."
        if cause := _why_quotes_are_needed(
            _BEFORE_A_VALUE.sub("", text.rstrip(), count=1).partition(" # ")[0].rstrip()
        ):
            return line, cause
        if "could not find expected ':'" in problem:
            fix = 'Start a list item with "- ", follow a key with ": ", or start a comment with "#".'
            return line, f"this line is neither a key nor a list item. {fix}"
        if "mapping values" in problem:
            fix = 'Line it up with its neighbours; a query that has keys must start with "- query: ".'
            return line, f"this key is indented under text, which can have no keys. {fix}"
        fix = 'Line it up with its neighbours, and check that the key above it ends in ":".'
        return line, f"this line does not fit with those above it ({problem}). {fix}"


def _join_halves(escape: re.Match[bytes]) -> bytes:
    """JSON spells an emoji as two escapes, which libyaml refuses."""
    if not escape.lastindex:
        return escape[0]
    try:
        return bytes.fromhex((escape[3] or escape[1] + escape[2]).decode()).decode("utf-16-be", "replace").encode()
    except ValueError:
        return escape[0]


def _why_quotes_are_needed(value: str) -> str | None:
    first = value[:1]
    example = f", as in '{value}'" if len(value) <= 60 and "'" not in value and "@" not in value[1:] else ""
    if first == "[" and (value.endswith("]") or "]" not in value):
        return "this list cannot be read. Put each item with a brace, colon or * in quotes, and close the bracket."
    if first == "{" and value.endswith("}") and ": " in value:
        return "this map cannot be read. Put commas between its keys, and quotes around text with a brace or colon."
    if first in ("'", '"') and (len(value) == 1 or value.count(first) > 2 or not value.endswith(first)):
        return f"text goes on after its closing quote. Put the other kind of quotes around all of it{example}."
    if first and first in "{[@`%*&!|>,]}" and not _is_well_formed(value):
        return f"YAML gives a leading {first} a meaning of its own. Put the whole text in quotes{example}."
    if first not in "'\"{[" and (": " in value or value.endswith(":")):
        return "YAML reads the colon in this text as a key. Put the whole text in quotes."
    return None


def _is_well_formed(value: str) -> bool:
    """Whether the value is a whole alias, anchor or block marker, so that the line's fault lies elsewhere."""
    return bool(re.fullmatch(r"[*&]\w+|[|>][-+]?", value))
