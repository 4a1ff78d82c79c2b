"""A parser process: it reads one document after another from its parent, and answers each."""

import gc
import os
import pickle
import re
import signal
import struct
import sys
from contextlib import suppress

from nightcrawl.providers.direct.parsing.documents import (
    MOST_BYTES,
    TOO_LARGE,
    WORD,
    Document,
    Format,
    Parsed,
    Refresh,
    Unreadable,
    decode,
    format_of,
)
from nightcrawl.providers.direct.parsing.shells import SHELL, Sign, is_shell, sign_in_text
from nightcrawl.providers.direct.parsing.sitemaps import read_sitemap, unpack
from nightcrawl.providers.replies import TOO_LARGE_FOR_MEMORY, FetchedPage
from nightcrawl.text.content.check import check_content
from nightcrawl.text.links import PageLinks
from nightcrawl.text.storable import storable

LENGTH = struct.Struct("!I")  # comes before each answer

# What one document may take. A few kilobytes of badly nested tags can make a tree of any size.
_LEAST_MEMORY = 384 * 1024 * 1024
_MEMORY_PER_BYTE = 64
_LONGEST_TITLE = 500
_MARKDOWN_TITLE = re.compile(r"\s*+# (.+)")
_UNDECODED = "\ufffd"
_PR_SET_PDEATHSIG = 1


def parse(document: Document, body: bytes) -> Parsed:
    """Never raises. Each format's library is imported by the first document that needs it."""
    try:
        return _parse(document, body)
    except Unreadable as error:
        return error
    except MemoryError:
        return Unreadable(TOO_LARGE_FOR_MEMORY)
    except BaseException as error:  # a panic in a Rust library is no Exception
        return Unreadable(f"The parser failed on this page ({type(error).__name__}).")


def _parse(document: Document, body: bytes) -> Parsed:
    if document.may_be_sitemap and (sitemap := read_sitemap(document.url, decode(document, unpack(body))[1])):
        return sitemap
    if len(body) > MOST_BYTES:
        raise Unreadable(TOO_LARGE)
    form, media_type = format_of(document, body), document.media_type
    encoding, source = decode(document, body) if form in (Format.HTML, Format.TEXT) else ("utf-8", "")
    links: PageLinks | None = PageLinks.of(())
    sign = Sign.NO_SCRIPTS
    if form is Format.PDF:
        from nightcrawl.providers.direct.parsing.pdf import read_pdf

        title, text = read_pdf(body)
        media_type = "application/pdf"
    elif form is Format.TEXT:
        text = source.replace("\r\n", "\n").replace("\f", "\n").strip("\n")  # a form feed parts the pages of a PDF
        title = heading[1] if (heading := _MARKDOWN_TITLE.match(text)) else ""
        media_type = media_type or "text/plain"
    else:
        from nightcrawl.providers.direct.parsing.extract import read_html, xhtml_as_html

        if form is Format.WORD:
            from nightcrawl.providers.direct.parsing.word import word_as_html

            html, media_type = word_as_html(body), WORD
        elif media_type == "application/xhtml+xml":
            html = xhtml_as_html(source)
        else:
            html, media_type = source, "text/html"
        read = read_html(html, document, encoding)
        if isinstance(read, Refresh):
            return read
        title, text, links, sign = read
    if len(text) > MOST_BYTES:
        raise Unreadable(TOO_LARGE)
    # Bytes that are wrong only in a script or a menu do no harm, and a page may hold this character itself.
    if _UNDECODED in text and source.count(_UNDECODED) > body.count(_UNDECODED.encode()):
        raise Unreadable(f"The page's encoding is given as {encoding}, but a part of its text is not in that encoding.")
    title, text = storable(" ".join(title[:_LONGEST_TITLE].split())), storable(text)
    rejection, awaits_scripts = check_content(title, text), False
    if form is Format.HTML:
        sign = sign_in_text(sign, text)
        if document.is_rendered:
            awaits_scripts = sign >= Sign.PLACEHOLDER and is_shell(sign, text, rejection)
        elif is_shell(sign, text, rejection, is_route="#" in document.url):
            rejection, awaits_scripts = SHELL, True
        else:
            awaits_scripts = sign >= Sign.PLACEHOLDER
    return FetchedPage(
        title,
        text,
        media_type,
        links=links if document.wants_links else None,
        is_checked=True,
        rejection=rejection,
        awaits_scripts=awaits_scripts,
        is_rendered=document.is_rendered,
    )


def serve(cpu_seconds: float) -> None:
    """Runs until the parent closes the pipe, or dies. A document that takes over `cpu_seconds` ends the process."""
    # A service manager signals every process, and the parent still wants the pages in hand.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_IGN)
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    _limit_process()
    gc.set_threshold(50_000)  # a page's nodes are freed without it
    answers.write(LENGTH.pack(0))
    answers.flush()
    with suppress(EOFError):
        while True:
            document, body = pickle.load(sys.stdin.buffer)
            _limit_document(cpu_seconds, _LEAST_MEMORY + _MEMORY_PER_BYTE * len(body))
            answer = pickle.dumps(parse(document, body))
            answers.write(LENGTH.pack(len(answer)) + answer)
            answers.flush()


def _limit_document(cpu_seconds: float, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        # Its signal has no handler, so it also ends a loop inside a C library.
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        with suppress(ValueError):  # the user's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (memory, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def _limit_process() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # A parser that is busy would not notice the closed pipe.
        with suppress(ImportError):
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
