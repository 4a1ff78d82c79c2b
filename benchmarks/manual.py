"""PostgreSQL's manual as a site on loopback, served from memory by a process of its own."""

import asyncio
import multiprocessing
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web

from figures import require

FOLDER = Path("/usr/share/doc/postgresql-doc-15/html")


@contextmanager
def serving(copies):
    """Gives the URL of a page that links to each copy. The copies' texts differ, so none is stored for another."""
    require(FOLDER.is_dir(), "The manual is missing. Install Debian's postgresql-doc-15.")
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_run, args=(copies, theirs), daemon=True)
    process.start()
    try:
        require(ours.poll(60), "The manual's server did not start.")
        yield f"http://127.0.0.1:{ours.recv()}/"
    finally:
        process.kill()
        process.join()


def _run(copies, pipe):
    asyncio.run(_serve(copies, pipe))


async def _serve(copies, pipe):
    pages = {path.name: path.read_bytes() for path in FOLDER.glob("*.html")}
    home = "".join(f'<p><a href="{copy}/index.html">Copy {copy}</a> of the manual is here.' for copy in range(copies))

    async def answer(request):
        copy, _, name = request.path[1:].partition("/")
        if request.path != "/" and name not in pages:
            return web.Response(status=404)
        headers = {"ETag": '"1"', "Content-Type": "text/html; charset=utf-8"}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return web.Response(status=304, headers=headers)
        body = pages[name].replace(b"</body>", f"<p>Copy {copy}</p></body>".encode()) if name else home.encode()
        return web.Response(body=body, headers=headers)

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=4096).start()
    pipe.send(runner.addresses[0][1])
    await asyncio.Event().wait()
