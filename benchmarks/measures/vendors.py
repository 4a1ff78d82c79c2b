"""200 vendors from their websites to a sheet, against the least time that the limits allow; and a second night.

The job has `find: [privacy, terms, pricing]`, a question for each, a workbook as its output, and the default limits.
Each vendor has a domain of its own behind a proxy on loopback, and each reply takes 100 ms. A home page has 150 links.
The other pages are chapters of PostgreSQL's manual, of 20 to 60 KB. No page has a validator, and none changes. The
least time is the number of requests over NIGHTCRAWL_DIRECT_QPS. Time and CPU include start-up and all processes.
"""

import asyncio
from functools import cache

from aiohttp import web

from figures import Baseline, Exactly, Figure
from manual import pages, served_by
from nightcrawl.settings import Settings
from scene import Scene
from trial import ENGINES, Trial

QUESTIONS = {
    "privacy": "How long are backups retained?",
    "terms": "Can the customer cancel at any time?",
    "pricing": "What does the Team plan cost?",
}
_TITLES = {"privacy": "Privacy Policy", "terms": "Terms of Service", "pricing": "Pricing"}
_LATENCY = 0.1


def measure(quick, repeats):
    vendors = 20 if quick else 200
    with served_by(_answer, prepare=_chapters) as proxy:
        for engine in ENGINES:
            for _ in range(repeats):
                with Trial(Scene(), engine) as trial:
                    yield from _nights(trial, proxy, vendors, engine)


def _nights(trial, proxy, vendors, engine):
    trial.environment |= {"HTTP_PROXY": proxy, "NO_PROXY": "127.0.0.1", "NIGHTCRAWL_PRIVATE_HOSTS": "*.example"}
    job = trial.job(
        "vendors",
        rows=[{"website": f"http://vendor{number}.example/"} for number in range(vendors)],
        crawl=[{"url": "{website}", "find": list(QUESTIONS)}],
        queries=[{"id": kind, "query": question, "from": kind} for kind, question in QUESTIONS.items()],
        outputs=["vendors.xlsx"],
    )
    first = trial.nightcrawl("run", job).wait()
    requests, rows = trial.status("vendors")["calls"]["total"], list(trial.exported("vendors", "sheet"))
    second = trial.nightcrawl("run", job).wait()
    wrong = sum(row[f"{kind}_url"] != row["website"] + kind for row in rows for kind in QUESTIONS)
    least = requests / Settings().direct_qps
    yield Figure(engine, "cells that are not from their own page", wrong, "", Exactly(0))
    yield Figure(engine, "requests", requests)
    yield Figure(engine, "time", first.seconds, "s")
    yield Figure(engine, "time against the least", first.seconds / least, "×", Baseline(1.17, 0.05))
    yield Figure(engine, "CPU", first.cpu, "s")
    yield Figure(engine, "CPU of the second night against the first", second.cpu / first.cpu, "×", Baseline(0.57, 0.1))


@cache
def _chapters():
    return [body.partition(b"<body")[2] for _, body in sorted(pages().items()) if 20_000 < len(body) < 60_000]


async def _answer(request):
    await asyncio.sleep(_LATENCY)
    name, kind = request.host.partition(".")[0], request.path[1:]
    if kind in _TITLES:
        number = len(_TITLES) * int(name.removeprefix("vendor")) + list(_TITLES).index(kind)
        head = f"<title>{_TITLES[kind]}</title><h1>{_TITLES[kind]} of {name}</h1><p>{QUESTIONS[kind]} See below.<div"
        return web.Response(body=head.encode() + _chapters()[number % len(_chapters())], content_type="text/html")
    if kind:
        return web.Response(status=404)
    menu = "".join(f'<li><a href="/products/{n}">Product {n}</a>' for n in range(147))
    footer = " ".join(f'<a href="/{kind}">{title}</a>' for kind, title in _TITLES.items())
    text = f"<p>{name} makes software with which small teams plan their work and share their notes.</p>" * 10
    home = f"<title>{name}</title><nav><ul>{menu}</ul></nav><main>{text}</main><footer>{footer}</footer>"
    return web.Response(text=home, content_type="text/html")
