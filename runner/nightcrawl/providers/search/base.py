"""What the search providers share. A filter is sent, enforced on the results or refused, and never dropped.

The run itself enforces `sites`, `exclude_sites`, `min_score` and `min_authority`, whoever searched.
"""

import json
import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from math import ceil

from nightcrawl.catalog import SEARCH_SERVICES
from nightcrawl.job import Search, Unsupported
from nightcrawl.money import Prices
from nightcrawl.providers.base import Endpoint, distinct, error_message
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Failure, Hit, Reply
from nightcrawl_db.enums import Billing

# Each key of a job's `search` that a provider may lack, with its field and what the provider would have to do.
_KEYS = {
    "phrases": ("phrases", "require a phrase"),
    "exclude": ("exclude", "exclude words"),
    "lang": ("languages", "filter by language"),
    "after": ("after", "filter by date"),
    "before": ("before", "filter by date"),
    "localization": ("localization", "search from an IP address"),
    "need_content": ("need_content", "send a page's text with its result"),
    "min_score": ("min_score", "score its results"),
    "min_authority": ("min_authority", "rate a site's authority"),
}


@dataclass(frozen=True, slots=True)
class SearchRequest:
    target: str
    """What the ledger shows."""
    body: str
    """Stored until it is sent. It holds no key."""
    identity: str
    """Equal for two searches exactly when one reply serves both."""
    price: int
    """In ledger units."""


class SearchProvider(Endpoint):
    notice: str | None = None
    """What whoever plans or starts a job with this provider must be told."""

    @abstractmethod
    def check(self, search: Search) -> None:
        """Raise `Unsupported` for what it cannot do."""

    @abstractmethod
    def prepare(self, search: Search, prices: Prices) -> SearchRequest: ...


class WebSearch(SearchProvider):
    """The base of each provider in `catalog.SEARCH_SERVICES`."""

    takes: Collection[str]
    """The keys of `search` that it sends or enforces, beside `count`, `sites` and `exclude_sites`."""
    most_results: int
    fields: Collection[str]
    """Those that a result always has. `doctor --live` checks them, and the two below."""
    date_field: str
    takes_count = True

    @abstractmethod
    def render(self, search: Search) -> Request:
        """The request for a search. It may raise `Unsupported`."""

    def results(self, body: Body) -> object:
        """The part of a reply that should be the list of results."""
        return body.get("results")

    @abstractmethod
    def hit(self, result: Body, clean: Cleaner) -> Hit | None: ...

    def calls(self, search: Search) -> float:
        """How many times the price of one call this search costs."""
        return 1

    def cost(self, body: Body, price: int) -> int | None:
        """What the reply says that it cost, given the price of one call. Both are in ledger units."""
        return None

    def surprises(self, response: Response, qps: float) -> Iterator[str]:
        """For `doctor --live`: how else a good reply differs from what is assumed, at this pace."""
        yield from ()

    def is_own_error(self, body: Body) -> bool:
        return error_message(body) is not None

    def check(self, search: Search) -> None:
        search, title = search.without_typed_operators(), SEARCH_SERVICES[search.provider].title
        refuse(search, title, self.takes)
        if search.count > self.most_results:
            raise Unsupported("count", f"{title} gives at most {self.most_results} results. Lower `count`.")
        if len(search.languages) > 1:
            raise Unsupported("lang", f"{title} takes one language in `lang`. Write a query for each.")
        if not search.words.strip() and not search.phrases:
            raise Unsupported("query", f"{title} needs words to search for, beside the operators. Add some.")
        self.render(search)

    def prepare(self, search: Search, prices: Prices) -> SearchRequest:
        search, price = search.without_typed_operators(), prices.per_call("search", search.provider)
        # The search itself is the body, to be rendered when it is sent. Stored tasks are keyed by `identity`.
        fields = {"words": search.words, "question": None, "options": replace(search, min_score=0.0).options_json()}
        body = json.dumps({**fields, "price": price}, ensure_ascii=False)
        identity = json.dumps([search.provider, *fields.values()], ensure_ascii=False)
        return SearchRequest(search.words, body, identity, ceil(round(price * self.calls(search), 3)))

    def request(self, payload: str) -> Request:
        return self.render(_unpacked(payload)[0])

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        results = self.results(response.body)
        if not isinstance(results, list):
            return None
        search, price = _unpacked(payload)
        hits = distinct(self.hit(result, clean) for result in results[:200] if isinstance(result, dict)).hits
        if results and not hits:
            return None
        kept = self.enforce(search, hits if search.need_content else [replace(each, content=None) for each in hits])
        note = f"None of the {len(hits)} results passed the search's filters" if hits and not kept else None
        # No provider says that an empty result is free.
        billing = Billing.BILLED if price or SEARCH_SERVICES[search.provider].prices else Billing.FREE
        return Reply(distinct(kept[: search.count]), billing, note, cost=self.cost(response.body, price))

    def enforce(self, search: Search, hits: Sequence[Hit]) -> Sequence[Hit]:
        """Those that pass the filters which could not be sent."""
        return hits

    def unreadable(self, response: Response, clean: Cleaner) -> Reply:
        if not response.is_json:  # cut short, or a network's own page
            return super().unreadable(response, clean)
        # Asking again would pay again for the same.
        message = error_message(response.body) or "The reply is not in the form that is expected. Try doctor --live"
        return Reply(Failure.INVALID, Billing.UNKNOWN, clean.message(message))


def _unpacked(payload: str) -> tuple[Search, int]:
    fields = json.loads(payload)
    return Search.from_stored(fields["words"], fields["question"], fields["options"]), fields["price"]


def refuse(search: Search, who: str, takes: Collection[str]) -> None:
    for key, (field, ability) in _KEYS.items():
        if key not in takes and getattr(search, field):
            raise Unsupported(key, f"{who} cannot {ability}. Remove `{key}`, or choose another provider.")


def check_length(search: Search, query: str, longest: int) -> None:
    """`query` is the search's words with what is added to them."""
    if len(query) > longest:
        added = query.removeprefix(search.words).strip()
        shown = f" with its operators, {added[:60]!r}" if added else ""
        advice = "Shorten it, or use fewer operators." if added else "Shorten it."
        raise Unsupported(
            "query", f"the query has {len(query)} characters{shown}, over the limit of {longest}. {advice}"
        )


def operators(search: Search) -> Iterator[str]:
    """Sites, phrases and excluded words, as most search engines take them inside a query."""
    if search.sites:
        yield " OR ".join(f"site:{site}" for site in search.sites)
    yield from (f"-site:{site}" for site in search.exclude_sites)
    yield from (f'"{phrase}"' for phrase in search.phrases)
    yield from (f'-"{words}"' if re.search(r"[\s:()]|^-", words) else f"-{words}" for words in search.exclude)


def included_hosts(search: Search, most: int) -> list[str]:
    """For a provider that takes hosts alone. The run enforces the paths."""
    hosts = list(dict.fromkeys(site.partition("/")[0] for site in search.sites))
    if len(hosts) > most:
        title = SEARCH_SERVICES[search.provider].title
        raise Unsupported("sites", f"{title} takes at most {most} `sites`. Split them between queries.")
    return hosts


def excluded_hosts(search: Search, most: int) -> list[str]:
    """Those that can be left out whole. The run enforces the others."""
    return [site for site in search.exclude_sites if "/" not in site][:most]


def wildcards(hosts: list[str]) -> list[str]:
    """A bare ending such as `gov` as `*.gov`."""
    return [host if re.search("[.:]", host) else f"*.{host}" for host in hosts]


def post(path: str, fields: Body) -> Request:
    """Fields that are not set are left out, since a null is often refused."""
    return Request(path, json.dumps({name: value for name, value in fields.items() if value}, ensure_ascii=False))


def date_range(search: Search, between: str) -> str | None:
    """For a provider that needs both ends. Tomorrow is today somewhere."""
    if not search.after and not search.before:
        return None
    end = search.before or max(datetime.now(UTC).date() + timedelta(days=1), search.after or date.min)
    return f"{search.after or min(date(1990, 1, 1), end)}{between}{end}"
