"""What the sandbox answers: cheap replies, with the limits, latency and faults that a measure asks for."""

import random
from dataclasses import dataclass, replace
from zlib import crc32

from nightcrawl.sandbox import failure, found, model, page, prose, result

RESULTS = 10
LIFTED = 1_000_000
"""Calls a second that nothing here can reach."""
ONE_IN_CHANGES = 20
SLOW = "slow.example"
URLS_OF_ROWS = "https://{domain}/articles/{number}"

_DOMAINS = 500
_PARAGRAPHS = 22  # about 8 KB


def queries(count, topic="valley"):
    return [f"{topic} notes {number}" for number in range(count)]


def urls_found(query):
    """Pages that no other query finds, on ten of the domains."""
    first, slug = crc32(query.encode()), query.replace(" ", "-")
    return [f"https://site{(first + rank) % _DOMAINS}.example/{slug}/{rank}" for rank in range(RESULTS)]


def write_urls(path, rows):
    """A sheet for `URLS_OF_ROWS`. Nine rows in ten are on `SLOW`, and the rest are spread over 5,000 domains."""
    with path.open("w") as sheet:
        sheet.write("domain,number\n")
        sheet.writelines(f"{SLOW if row % 10 else f'other{row // 10 % 5000}.example'},{row}\n" for row in range(rows))
    return path.name


def text_of(url):
    """The last sentence makes sure that no two pages share a stored text."""
    return f"{prose(url, _PARAGRAPHS)}\n\nThese notes were first published at {url} for the people of the valley."


def is_missing(url):
    """Whether it is a 404, in a faulty scene."""
    return crc32(url.encode()) % 100 < 6


def is_wall(url):
    """Whether it is a login wall, in a faulty scene."""
    return crc32(url.encode()) % 100 >= 94


def is_changing(url):
    """Whether it differs at every fetch, in a changing scene."""
    return crc32(url.encode()) % ONE_IN_CHANGES == 0


@dataclass(frozen=True)
class Scene:
    search_qps: float = LIFTED
    fetch_qps: float = LIFTED
    jitter: float = 0.0
    """Each call is held for up to this many seconds before the rate limit sees it."""
    live_latency: bool = False
    """A search takes 0.4 to 1.3 s. Half of the fetches take 0.1 to 0.5 s, and half 3 to 17 s."""
    faulty: bool = False
    """6% of pages are 404s and 6% walls. Of all calls 3% fail with a 5xx, 0.5% with a 429, and 2% are billed and
    then dropped. Replies take up to 0.4 s, so that many calls are in flight at any instant."""
    changing: bool = False
    closed_for: int = 0
    """Every fetch draws a 429 that asks for a wait of this many seconds."""

    def search(self, call):
        hits = (result(url, summary=prose(url, 1)) for url in urls_found(call.target))
        return self._delivered(call, found(*hits))

    def chat(self, call):
        return self._delivered(call, model.chat(call))

    def fetch(self, call):
        url = call.target
        if self.closed_for:
            return failure(429, headers={"Retry-After": str(self.closed_for)})
        if self.faulty and is_missing(url):
            reply = failure(404)
        elif self.faulty and is_wall(url):
            reply = page("Please sign in to continue.\n\nEmail\nPassword\nSign in", "Sign in")
        elif self.changing and is_changing(url):
            reply = page(f"{text_of(url)}\n\nThe notes have now been revised {call.attempt} times.")
        else:
            reply = page(text_of(url))
        return self._delivered(call, reply)

    def _delivered(self, call, reply):
        if not (self.live_latency or self.faulty):
            return reply
        # Seeded by the call, so that the order in which calls arrive changes nothing.
        chance = random.Random(f"{call.target} {call.attempt}")
        if self.live_latency:
            span = (0.4, 1.3) if call.lane == "search" else chance.choice([(0.1, 0.5), (3, 17)])
            return replace(reply, delay=chance.uniform(*span))
        outcomes = (failure(chance.choice([500, 502, 503])), failure(429), replace(reply, hang_up=True), reply)
        return replace(chance.choices(outcomes, weights=(3, 0.5, 2, 94.5))[0], delay=chance.uniform(0, 0.4))
