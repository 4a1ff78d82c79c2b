"""Finding companies' privacy policies from their real pages, and crawls of sites that are too large, on loopback.

MENUS is JSON Lines in xz, a site each: its `host`, the `html` of one page, and the addresses of the privacy policies
that it links to, its `own` and `others`. Each page is served as its site's root, and every other address as an article.
The sites are scored in two halves, since the rules were written from the even ones alone.
"""

import argparse
import json
import lzma
import sys
from pathlib import Path

import figures

sys.path.append(str(figures.ROOT / "tests"))

from figures import Exactly, Figure
from nightcrawl.sandbox import prose
from scene import LIFTED, Scene
from trial import ENGINES, Trial
from website import Answer, Site, page, plain, sitemap

PLEDGE = "We never sell personal information to anyone."
FIND = {"find": ["privacy"]}, {"query": "sell personal information", "from": "privacy"}
STEERED = {"max_pages": 10}, {"query": "privacy sell personal information"}
SIZES = (12_500, 50_000)


def _run(web, engine, starts, bounds, query):
    """Gives the process that ran the job, and the sheet."""
    with Trial(Scene(), engine) as trial:
        trial.environment |= {"HTTP_PROXY": web.url, "NO_PROXY": "127.0.0.1", "NIGHTCRAWL_PRIVATE_HOSTS": "*.example"}
        trial.environment |= {"NIGHTCRAWL_DIRECT_QPS": str(LIFTED)}
        job = trial.job(
            "finding",
            rows=[{"website": start} for start in starts],
            crawl=[{"url": "{website}"} | bounds],
            queries=[{"id": "q", "provider": "library"} | query],
            fetch={"domain_qps": LIFTED},
        )
        return trial.nightcrawl("run", job).wait(), list(trial.exported("finding", "sheet"))


def _address(url):
    return url.removeprefix("http://").partition("?")[0]


def real_sites(sites, engine, subject, keys, *, own_is_gone=False):
    homes = {f"{site['host']}/": Answer(site["html"]) for site in sites}
    own, others = ({url for site in sites for url in site[name]} for name in ("own", "others"))

    def answer(visit):
        address = _address(visit.target)
        if address.endswith(("/robots.txt", "/sitemap.xml")) or (own_is_gone and address in own):
            return plain("", 404)
        return homes.get(address) or page(f"{prose(address, 2)} {PLEDGE * (address in own | others)}")

    with Site() as web:
        web.otherwise = answer
        _, rows = _run(web, engine, [f"http://{site['host']}/" for site in sites], *keys)
    found = [(_address(row["q_url"] or ""), site) for row, site in zip(rows, sites, strict=True)]
    for half, some in () if own_is_gone else (("even", found[::2]), ("odd", found[1::2])):
        share = 100 * sum(url in site["own"] for url, site in some) / len(some)
        yield Figure(subject, f"own policy, of the {len(some)} {half} sites", share, "%")
    yield Figure(subject, "another company's policy", sum(url in site["others"] for url, site in found), "", Exactly(0))
    yield Figure(subject, "requests for a site", len(web.targets) / len(sites), "")


def large_sites(engine):
    start = "http://large.example/"
    for size in SIZES:
        listing = sitemap(*(f"{start}notes/{n}" for n in range(size)))
        links = page("".join(f'<a href="/notes/{n}">Note {n}</a> ' for n in range(size)))
        privacy = page("".join(f'<a href="/notes/{n}">Privacy</a> ' for n in range(size)))
        for subject, pages, other, address in (
            ("a page of links", {start: links}, None, start),
            ("a sitemap", {start: page(), f"{start}sitemap.xml": listing}, None, f"{start}sitemap.xml"),
            ('every link says "Privacy", on every page', {}, privacy, start),
        ):
            for name, (bounds, query) in (("find", FIND), ("steered", STEERED)):
                with Site() as web:
                    web.pages = pages | {f"{start}robots.txt": plain("")}
                    web.otherwise = other or (lambda visit: page(visit.target))
                    run, _ = _run(web, engine, [start if name == "find" else address], bounds, query)
                yield Figure(subject, f"{name}, {size:,}: requests", len(web.targets), "")
                yield Figure(subject, f"{name}, {size:,}: CPU", run.cpu, "s")
                yield Figure(subject, f"{name}, {size:,}: peak memory", run.peak_mb, "MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("menus", type=Path, nargs="?", help="Without it, the sites that are too large are measured.")
    parser.add_argument("--engine", choices=ENGINES, default=ENGINES[0])
    options = parser.parse_args()
    if options.menus:
        with lzma.open(options.menus, "rt", encoding="utf-8") as lines:
            sites = [json.loads(line) for line in lines]
        found = [
            *real_sites(sites, options.engine, "find", FIND),
            *real_sites(sites, options.engine, "find, with each own policy gone", FIND, own_is_gone=True),
            *real_sites(sites, options.engine, "steered, max_pages: 10", STEERED),
        ]
    else:
        found = list(large_sites(options.engine))
    print(figures.table(found, quick=False))
    sys.exit(any(figure.is_worse(quick=False) for figure in found))


if __name__ == "__main__":
    main()
