"""Chooses between the text and the link of a workbook's cell, where the job uses the cell as an address."""

from collections.abc import Callable, Iterable, Iterator

from nightcrawl.job.expand import Work
from nightcrawl.job.faults import shown
from nightcrawl.job.sheets.sheet import Header, Linked, Record
from nightcrawl.job.values.addresses import usable_url
from nightcrawl.job.values.search import parse_site
from nightcrawl.job.values.text import column_key, one_line
from nightcrawl.text.urls import normalised_url


def with_links_noted(
    records: Iterable[Record],
    header: Header,
    work: Work,
    links: dict[int, dict[str, str]],
    warn: Callable[[int, str], None],
) -> Iterator[Record]:
    """Passes the records on as plain text, and adds to `links` each link that is to be used."""
    urls = [url.text for url in work.crawl_templates + work.url_templates]
    whole = {url.keys[0] for url in urls if url.literals == ("", "")}
    wanted = work.address_columns
    places = {place: key for place, name in enumerate(header.cells) if (key := column_key(one_line(name))) in wanted}
    for line, cells in records:
        for place, key in places.items():
            if isinstance(cell := cells[place], Linked) and cell.link.lower().startswith(("http://", "https://")):
                text = one_line(cell)
                # A site is better named by its domain than by the page on it that somebody linked to.
                if not (_is_same_page(text, cell.link) if key in whole else _is_site(text)):
                    links.setdefault(line, {})[key] = cell.link
                    if "://" in text:
                        cause = f"the cell shows {shown(text)} but links to {shown(cell.link)}, which is used"
                        warn(line, f"{cause}. If the text is right, remove the link.")
        yield line, list(map(str, cells))


def _is_same_page(text: str, link: str) -> bool:
    """A spreadsheet links www.example.com to http://www.example.com/ by itself."""
    try:
        return len({normalised_url(url).partition("://")[2] for url in (usable_url(text), link)}) == 1
    except ValueError:
        return False


def _is_site(text: str) -> bool:
    try:
        return bool(parse_site(text))
    except ValueError:
        return False
