"""A site whose pages scripts fill, served from memory by a process of its own."""

import asyncio
from functools import partial

from aiohttp import web

from manual import served_by
from nightcrawl.sandbox import prose

_DATA_TAKES = 0.05
# About the size of a framework. It is parsed for each page, and little of it runs.
_BUNDLE = "".join(f"function part{n}(a, b) {{ return a.length > {n} ? b.slice({n}) : a + b }}\n" for n in range(2500))
_BUNDLE += "fetch(`/data${location.pathname}`).then(reply => reply.json()).then(data => root.innerHTML = data.html)"
_SHELL = '<!doctype html><title>Notes</title><div id="root">Loading…</div><script src="/bundle.js"></script>'


def serving(pages, one_in):
    """Gives the URL of a page that links to all the others, of which one in `one_in` is a shell."""
    return served_by(partial(_answer, pages, one_in))


def last_words(number):
    return f"These are the notes of harbour {number}."


async def _answer(pages, one_in, request):
    match request.path.split("/")[1:]:
        case [""]:
            links = "".join(f'<p><a href="/{n}">Harbour {n}</a> has its notes here.' for n in range(pages))
            return web.Response(text=f"<title>Notes</title><main>{links}</main>", content_type="text/html")
        case ["bundle.js"]:
            return web.Response(text=_BUNDLE, content_type="text/javascript", headers={"Cache-Control": "max-age=3600"})
        case ["data", number]:
            await asyncio.sleep(_DATA_TAKES)
            return web.json_response({"html": _content(number)})
        case [number] if number.isdigit():
            whole = f"<!doctype html><title>Notes</title>{_content(number)}"
            return web.Response(text=whole if int(number) % one_in else _SHELL, content_type="text/html")
    return web.Response(status=404)


def _content(number):
    paragraphs = [*prose(number, 20).split("\n\n"), last_words(number)]
    return f"<main><p>{'<p>'.join(paragraphs)}</main>"
