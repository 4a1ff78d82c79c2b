import os
import re
import shutil
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

import browsers
import website
from nightcrawl.output.report import write_report
from nightcrawl.sandbox import found, page, prose, tool_calls
from nightcrawl.settings import Where
from stage import QUICK

_TOPICS = ["backups", "logs", "invoices", "tickets", "recordings", "drafts", "exports", "emails", "alerts", "metrics"]


class Market:
    """Vendors with a page on each topic, which says for how many days they keep it, and a model that reads that."""

    TOPICS = (*_TOPICS, "contracts", "snapshots")

    def __init__(self, night):
        self.night = night
        self.searches, self.pages, self.answers, self.days = {}, {}, {}, {}  # by (vendor, topic), to stage exceptions
        self.vendors = []
        night.sandbox.search, night.sandbox.fetch, night.sandbox.chat = self._search, self._fetch, self._chat

    def url(self, vendor, topic):
        return f"https://vendor{self.vendors.index(vendor)}.example/{topic}"

    def days_of(self, vendor, topic):
        return self.days.get((vendor, topic), 5 + (self.vendors.index(vendor) * 37 + len(topic) * 11) % 180)

    def fact(self, vendor, topic):
        return f"We keep {topic} for {self.days_of(vendor, topic)} days after the contract ends."

    def text(self, vendor, topic, *more):
        return "\n\n".join(
            [prose(f"v{self.vendors.index(vendor)}", 3), f"## Keeping {topic}", self.fact(vendor, topic), *more]
        )

    def keys(self, vendors, topics=1, model=False, **keys):
        self.vendors = list(vendors)
        queries = [
            {
                "id": topic,
                "query": f"{{vendor}} keep {topic}",
                "question": f"For how many days does {{vendor}} keep {topic}?",
            }
            | ({"type": "number"} if model else {})
            for topic in self.TOPICS[:topics]
        ]
        rows = [{"id": str(n), "vendor": vendor} for n, vendor in enumerate(vendors, 101)]
        usual = {"rows": rows, "queries": queries, "fetch": {"pages": 1}, "retry": QUICK, "budget": {"calls": 99_999}}
        return usual | ({"answer": {}} if model else {}) | keys

    def run(self, vendors, topics=1, model=False, options=None, **keys):
        return self.night.run(**self.keys(vendors, topics, model, **keys), options=options)

    def write(self, extension="html", where=None, run="job", **status):
        path = self.night.folder / f"report.{extension}"
        with self.night.reading(run) as (tx, stored, standing):
            write_report(tx, stored, replace(standing, **status), path, where or Where())
        return path

    def markdown(self, **options):
        return self.write("MD", **options).read_text("utf-8")

    def html(self, **options):
        """A function from a selector to the texts of its elements, as a browser without scripts has them."""
        tree = LexborHTMLParser(self.write(**options).read_text("utf-8"))

        def texts(selector, attribute=None):
            nodes = tree.css(selector)
            return [it.attributes[attribute] if attribute else " ".join(it.text().split()) for it in nodes]

        return texts

    def _search(self, call):
        place = re.match(r"(.*) keep (\w+)", call.target).groups()
        return self.searches.get(place) or found(self.url(*place))

    def _fetch(self, call):
        if call.target in self.pages:
            return self.pages[call.target]
        number, topic = re.match(r"https://vendor(\d+)\.example/(\w+)", call.target).groups()
        place = self.vendors[int(number)], topic
        return self.pages.get(place) or page(self.text(*place), f"Retention of {topic}")

    def _chat(self, call):
        place = re.search(r"does (.*) keep (\w+)\?", call.target).groups()
        claims = [{"claim": "It states the time.", "url": self.url(*place), "quote": self.fact(*place)}]
        answer = {"answer": f"For {self.days_of(*place)} days.", "value": self.days_of(*place), "claims": claims}
        return tool_calls(("submit_answer", answer | self.answers.get(place, {})))


@pytest.fixture
def market(night):
    return Market(night)


@pytest.fixture(scope="session")
def _kept(tmp_path_factory):
    return tmp_path_factory.mktemp("reports") / "many.html"


@pytest.fixture
def many(market, _kept):
    """The report of 300 vendors by 5 questions, without a model. It is made once."""
    if not _kept.exists():
        named = ["Tern Labs", "Lantern Labs", "Ternary Labs", "Fjällrapport", "Ørsted Data", "Internal Server Co"]
        vendors = [f"Vendor {n}" for n in range(300 - len(named))]
        vendors[200:200] = named
        market.vendors = vendors
        market.pages["Vendor 7", "logs"] = page(market.text("Vendor 7", "logs", "Tern Labs holds them in Tasmania."))
        market.searches |= {(f"Vendor {n}", "invoices"): found() for n in range(0, 290, 10)}
        market.run(vendors, 5)
        shutil.copy(market.write(), _kept)
    return _kept


@pytest.fixture
def statuses(market, web):
    """A run whose rows are answered from their own sites, with a cell of each status that a model can give."""
    terms = "<h2>Backups</h2><p>We keep backups for {}.</p><p>{}</p><h2>Partners</h2><p>{}</p>"
    listed = "Our sub-processors are these: Heron Hosting, Ibis Mail and Jay Payments."
    old = f"<p>{prose('old', 3)}</p><h2>Older backups</h2><p>Until 2020 we would keep backups for two weeks.</p>"
    bodies = {
        "aster": terms.format("30 days", prose("a", 3), listed),
        "borealis": terms.format("45 days, or 90 days on request", prose("b", 3), listed) + old,
        "cinder": terms.format("one year", prose("c", 3), "We name our sub-processors to customers who ask."),
    }
    for name in (*bodies, "dunlin"):
        web.pages[f"http://{name}.example/"] = website.page("", ["/terms"] * (name in bodies), title=name.title())
    web.pages |= {f"http://{name}.example/terms": website.page(body, title="Terms") for name, body in bodies.items()}

    def chat(call):
        name = re.search("Aster|Borealis|Cinder", call.target)[0].lower()
        value, quote = ["Heron Hosting", "Ibis Mail", "Jay Payments"], listed
        if "days" in call.target:
            value = {"aster": 30, "borealis": 45 if "claims" in str(call.body["tools"]) else 90, "cinder": 365}[name]
            quote = re.search(r"We keep backups [^<]*", bodies[name])[0]
        elif name == "cinder":
            return tool_calls(("submit_answer", {"answer": "", "value": None, "claims": []}))
        claims = [{"claim": "The terms say so.", "url": f"http://{name}.example/terms", "quote": quote}]
        return tool_calls(("submit_answer", {"answer": "See the terms.", "value": value, "claims": claims}))

    market.night.sandbox.chat = chat
    days = {"id": "days", "query": "keep backups", "question": "For how many days does {vendor} keep backups?"}
    partners = {"id": "partners", "query": "sub-processors", "question": "Who are {vendor}'s sub-processors?"}
    market.night.run(
        rows=[{"vendor": name.title(), "site": f"http://{name}.example/"} for name in (*bodies, "dunlin")],
        crawl=[{"url": "{site}", "find": ["terms"]}],
        search={"provider": "library"},
        queries=[days | {"type": "number", "from": "terms"}, partners | {"type": "list", "from": "terms"}],
        answer={},
    )
    return market


def _start(name):
    if not (program := browsers.find_program(name)):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"No {name} on PATH. Install it: `apt install {browsers.PROGRAMS[name][0]}`.")
    with getattr(browsers, name)(program) as running:
        yield running


@pytest.fixture(scope="module")
def _chromium():
    yield from _start("chromium")


@pytest.fixture(scope="module")
def _firefox():
    yield from _start("firefox")


@pytest.fixture
def chromium(_chromium):
    _chromium.surprises = []
    yield _chromium
    assert _chromium.surprises == []


@pytest.fixture(params=["chromium", "_firefox"], ids=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)
