"""Fills the templates. Each escapes every value unless it is told otherwise, and the file keeps to its size."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterator
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from nightcrawl.output.printable import printable
from nightcrawl.output.report import markdown
from nightcrawl.output.report.contents import Contents
from nightcrawl.output.report.text import clipped, joined, legible, pinyin, site_of
from nightcrawl.text.passwords import hide_passwords

MOST_BYTES = 14_000_000

_PACKAGE = "nightcrawl.output.report"
_EVIDENCE = "\0"  # where the entries go. No printable text has it
_LONGEST_ADDRESS = 200


def render_html(report: Contents) -> Iterator[bytes]:
    return render(html_environment(report, is_review=False), "html", report)


def html_environment(report: Contents, *, is_review: bool) -> Environment:
    """The page of a review may call the server that it came from."""
    style = _assets("report.css", *["review.css"] * is_review, "print.css") + _labels_for_phones(report)
    script = _assets("search.js", "place.js", "report.js", *["review.js"] * is_review)
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; base-uri 'none'; "
    policy += "form-action 'none'" + "; connect-src 'self'" * is_review
    environment = _environment(report, _safe, autoescape=True)
    environment.globals |= {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}
    environment.globals |= {"link": _html_link, "evidence": Markup(_EVIDENCE), "is_review": is_review}
    environment.filters["prose"] = lambda words: Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(words))))
    return environment


def render_markdown(report: Contents) -> Iterator[bytes]:
    environment = _environment(report, lambda value: markdown.escaped(_safe(value)), autoescape=False)
    environment.globals |= {"link": markdown.link, "evidence": markdown.Markdown(_EVIDENCE)}
    environment.filters |= {"prose": markdown.prose, "code": markdown.code, "joined": joined}
    return render(environment, "md", report)


def render(environment: Environment, extension: str, report: Contents) -> Iterator[bytes]:
    """The entries share the room that the rest leaves. Each takes its longest form that fits its share."""
    head, tail = environment.get_template(f"report.{extension}.jinja").render().encode().split(_EVIDENCE.encode())
    render_entry = vars(environment.get_template(f"entry.{extension}.jinja").module)["entry"]
    room = MOST_BYTES - len(head) - len(tail)
    yield head
    for done, cell in enumerate(report.cells):
        for form in cell.entry.forms():
            text = render_entry(form).encode()
            if len(text) <= room // (len(report.cells) - done):
                break
        room -= len(text)
        yield text
    yield tail


def _environment(report: Contents, finalize: Callable[[object], object], *, autoescape: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=autoescape,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"report": report, "_": report.words}
    environment.filters |= {"number": "{:,}".format, "site": site_of, "pinyin": pinyin}
    environment.filters["address"] = lambda url: clipped(legible(url), _LONGEST_ADDRESS)
    return environment


def _html_link(text: str, url: str) -> Markup:
    printed = ' data-address="{address}"' * (legible(url) != url)
    form = f'<a href="{{url}}"{printed}>{{text}}</a>' if site_of(url) else "{text}"
    return Markup(form).format(url=_safe(url), address=_safe(legible(url)), text=_safe(text))


def _safe(value: object) -> object:
    return hide_passwords(printable(value)) if type(value) is str else value


def _labels_for_phones(report: Contents) -> str:
    """A phone shows each row as a card, in which a cell names its question. One rule a column is the least to say."""
    columns = next((table.columns for table in report.tables if table.id == "sheet"), [])
    labels = (re.sub(r"[^\w ]", lambda mark: f"\\{ord(mark[0]):06x} ", column) for column in columns)
    return "".join(f'#sheet td:nth-of-type({n}) {{ --question: "{label}"; }}\n' for n, label in enumerate(labels, 1))


def _assets(*names: str) -> str:
    return "".join((files(_PACKAGE) / "templates" / name).read_text(encoding="utf-8") for name in names)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
