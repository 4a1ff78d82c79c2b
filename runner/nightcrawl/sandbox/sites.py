"""Invented sites for direct fetches and crawls. Every host has the same plan, and each page follows from its URL."""

from html import escape
from textwrap import wrap

from aiohttp import web

from nightcrawl.sandbox import pages
from nightcrawl.sandbox.prose import prose
from nightcrawl.sandbox.seeded_random import SeededRandom, digest
from nightcrawl.text.urls import Address, UnusableUrl, parse_url

_ROBOTS = "User-agent: *\nDisallow: /*private/\n\nSitemap: {origin}/sitemap.xml\n"
_FACTS = {
    "pricing.html": "The invented Team plan costs ${many} a month, and includes {few} seats.",
    "privacy.html": "Backups of customer data are retained for {many} days, in this invented privacy policy.",
    "terms.html": "Under these invented terms, either party may cancel with {many} days of notice.",
    "guide/export.html": "Customer records can be exported as CSV or Parquet, in invented files of up to {few} GB.",
    "guide/install.html": "Installing this invented product takes {few} steps and about {many} minutes.",
    "guide/limits.html": "The invented API has a rate limit of {many} requests a minute.",
    "report.pdf": "This invented annual report counts {many} employees in {few} offices.",
}
# At the page's end, so that a Chinese job's rehearsal has answers too.
_CHINESE_FACTS = {
    "pricing.html": "虚构的团队版每月价格为 {many} 美元。",
    "privacy.html": "在这份虚构的隐私政策中，客户数据的备份保留 {many} 天。",
    "terms.html": "按照这份虚构的服务条款，任何一方解约都要提前 {many} 天通知。",
}
_FOOTER = {"pricing.html": "Pricing", "privacy.html": "Privacy policy", "terms.html": "Terms of service"}
_GAPS = ("private/notes.html", "missing.html", "login.html")


def respond(request: web.BaseRequest) -> web.Response:
    """Answer for the site of `?url=`. An unchanged page gives a 304, as on a second night."""
    try:
        address = parse_url(request.query.get("url", ""))
    except UnusableUrl:
        return web.Response(status=400)
    found = _resource(address)
    if isinstance(found, int):
        return web.Response(status=found)
    media_type, text = found
    headers = {"ETag": f'"{digest(text).hex()[:16]}"'}
    if request.headers.get("If-None-Match") == headers["ETag"]:
        return web.Response(status=304, headers=headers)
    return web.Response(text=text, content_type=media_type, headers=headers)


def _resource(address: Address) -> tuple[str, str] | int:
    """The type and the body, or the status of a failure."""
    url = address.url.partition("?")[0]
    folder, _, name = url.rpartition("/")
    if name == "robots.txt":
        return "text/plain", _ROBOTS.format(origin=folder)
    if name.startswith("sitemap") and name.endswith((".xml", ".xml.gz")):
        entries = "".join(f"<url><loc>{escape(folder)}/{path}</loc></url>" for path in _FACTS)
        return "application/xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    page = pages.read(address)
    if isinstance(page, int):
        return page
    title, paragraphs = page.title, page.text.split("\n\n")
    own = next((path for path in _FACTS if url.endswith(f"/{path}")), None)
    if own:
        chance = SeededRandom(address.url)
        figures = {"few": 2 + chance.below(8), "many": 20 + chance.below(300)}
        paragraphs.insert(1, _FACTS[own].format(**figures))
        if own in _CHINESE_FACTS:
            paragraphs.append(_CHINESE_FACTS[own].format(**figures))
    if name.endswith(".pdf"):
        # Its font has no Chinese.
        return "application/pdf", _pdf([*filter(str.isascii, paragraphs[:2]), prose(address.url, 3)])
    # Any page can start a crawl. Those that it links to lead no further, so the site has an end.
    links = () if own or url.endswith(_GAPS) else (*_FACTS, *_GAPS)
    menu = "".join(f'<a href="{link}"></a>' for link in links if link not in _FOOTER)
    footer = " ".join(f'<a href="{link}">{_FOOTER[link]}</a>' for link in links if link in _FOOTER)
    body = "".join(f"<p>{escape(paragraph)}</p>".replace("\n", "<br>") for paragraph in paragraphs)
    parts = f"<nav>{menu}</nav><main>{body}</main><footer>{footer}</footer>"
    return "text/html", f"<!doctype html><title>{escape(title)}</title>{parts}"


def _pdf(paragraphs: list[str]) -> str:
    """One page of ASCII text. Offsets count characters, which are then bytes."""
    lines = [line for paragraph in paragraphs for line in wrap(paragraph, 95)]
    drawing = "BT /Body 10 Tf 14 TL 56 790 Td\n" + "".join(f"<{line.encode().hex()}> '\n" for line in lines) + "ET"
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>"
    objects = (
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Count 1 /Kids [3 0 R] /MediaBox [0 0 595 842] >>",
        f"<< /Type /Page /Parent 2 0 R /Resources << /Font << /Body {font} >> >> /Contents 4 0 R >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
    )
    parts = ["%PDF-1.7\n", *(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(objects, 1))]
    *starts, end = (len("".join(parts[:count])) for count in range(1, len(parts) + 1))
    index = f"xref\n0 {len(parts)}\n{0:010} 65535 f \n" + "".join(f"{start:010} 00000 n \n" for start in starts)
    return f"{''.join(parts)}{index}trailer\n<< /Root 1 0 R /Size {len(parts)} >>\nstartxref\n{end}\n%%EOF\n"
