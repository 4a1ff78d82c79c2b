"""PostgreSQL's manual as a site on loopback, served from memory by a process of its own."""

import asyncio
import multiprocessing
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from aiohttp import web

from figures import require

FOLDER = Path("/usr/share/doc/postgresql-doc-15/html")


def serving(copies):
    """Gives the URL of a page that links to each copy. The copies' texts differ, so none is stored for another."""
    require(FOLDER.is_dir(), "The manual is missing. Install Debian's postgresql-doc-15.")
    return served_by(partial(_answer, copies), prepare=pages)


@contextmanager
def served_by(answer, prepare=None):
    """Gives the URL of a server in a process of its own."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(answer, prepare, theirs), daemon=True)
    process.start()
    try:
        require(ours.poll(60), "The site's server did not start.")
        yield f"http://127.0.0.1:{ours.recv()}/"
    finally:
        process.kill()
        process.join()


def _run(answer, prepare, pipe):
    if prepare:
        prepare()
    asyncio.run(_serve(answer, pipe))


@cache
def pages():
    return {path.name: path.read_bytes() for path in FOLDER.glob("*.html")}


async def _answer(copies, request):
    copy, _, name = request.path[1:].partition("/")
    if request.path != "/" and name not in pages():
        return web.Response(status=404)
    headers = {"ETag": '"1"', "Content-Type": "text/html; charset=utf-8"}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    if name:
        return web.Response(
            body=pages()[name].replace(b"</body>", f"<p>Copy {copy}</p></body>".encode()), headers=headers
        )
    home = "".join(f'<p><a href="{copy}/index.html">Copy {copy}</a> of the manual is here.' for copy in range(copies))
    return web.Response(body=home.encode(), headers=headers)


async def _serve(answer, pipe):
    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
    pipe.send(runner.addresses[0][1])
    await asyncio.Event().wait()
