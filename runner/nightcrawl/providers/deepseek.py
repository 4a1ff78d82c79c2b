"""DeepSeek's Search, Fetch and balance. Its `code` is the same for nearly every error, so the status decides."""

import json
import re
import string
from datetime import timedelta, timezone

from nightcrawl.catalog import DEEPSEEK
from nightcrawl.job import Search
from nightcrawl.money import Prices
from nightcrawl.providers.base import Endpoint, day, distinct, hit
from nightcrawl.providers.cleaning import Cleaner
from nightcrawl.providers.http import Body, Request, Response
from nightcrawl.providers.replies import Balance, Failure, FetchedPage, Hit, Reply
from nightcrawl.providers.search.base import SearchProvider, SearchRequest, check_length, operators
from nightcrawl.text.storable import storable
from nightcrawl_db.enums import Billing

_LONGEST_QUERY = 128
_MOST_HITS = 50
_BEIJING = timezone(timedelta(hours=8))
_PUNCTUATION = re.escape(string.punctuation)
_ESCAPED = re.compile(rf"[^{_PUNCTUATION}]*+(?:\\[{_PUNCTUATION}][^{_PUNCTUATION}]*+)*+")


class DeepSeekSearch(SearchProvider):
    def check(self, search: Search) -> None:
        check_length(search, _query(search), _LONGEST_QUERY)

    def prepare(self, search: Search, prices: Prices) -> SearchRequest:
        query, question = _query(search), search.question
        fields = {
            "query": query,
            "count": search.count,
            "ori_question": question if question and len(question) <= _LONGEST_QUERY else None,
            "localization": search.localization,
            "need_content": search.need_content,
        }
        # The service answers a null with a 400. Stored tasks are keyed by these very bytes, so they may not change.
        body = json.dumps({name: value for name, value in fields.items() if value}, ensure_ascii=False)
        return SearchRequest(query, body, body, prices.per_call("search", DEEPSEEK))

    def request(self, payload: str) -> Request:
        return Request("/v1/tools/search", payload)

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        results = response.body.get("results")
        if not isinstance(results, list):
            return None
        if not json.loads(payload).get("need_content"):
            results = [result | {"content": None} if isinstance(result, dict) else result for result in results]
        hits = distinct(_hit(result, clean) for result in results[:_MOST_HITS] if isinstance(result, dict))
        return Reply(hits, Billing.BILLED if results else Billing.FREE)


class DeepSeekFetch(Endpoint):
    def request(self, payload: str) -> Request:
        return Request("/v1/tools/fetch", json.dumps({"url": payload}))

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        content = response.body.get("content")
        if not isinstance(content, str):
            return None
        page = FetchedPage(clean.text(response.body.get("title")) or "", clean.masked(unescape(storable(content))))
        return Reply(page, Billing.BILLED if content else Billing.FREE)

    def failure(self, response: Response) -> Failure:
        if response.status in (404, 407) and not self.is_own_error(response.body):
            return Failure.GATEWAY_REFUSED  # a firewall may hide one URL like this
        return Failure.NOT_RETRIEVED if response.status == 404 else super().failure(response)


class DeepSeekBalance(Endpoint):
    def request(self, payload: str) -> Request:
        return Request("/user/balance")

    def read(self, payload: str, response: Response, clean: Cleaner) -> Reply | None:
        infos = response.body.get("balance_infos")
        if not isinstance(infos, list):
            return None
        amounts = tuple(
            (clean.message(str(info.get("currency"))), clean.message(str(info.get("total_balance"))))
            for info in infos
            if isinstance(info, dict)
        )
        return Reply(Balance(response.body.get("is_available") is not False, amounts), Billing.FREE)


def unescape(text: str) -> str:
    """Undo Fetch's backslash before every ASCII punctuation mark, in storable text.

    The escaping is undocumented and may stop, so text with any bare mark is left as it is.
    """
    if "\\" not in text or not _ESCAPED.fullmatch(text):
        return text
    return text.replace("\\\\", "\0").replace("\\", "").replace("\0", "\\")


def _query(search: Search) -> str:
    own = {"lang": ",".join(search.languages), "after": search.after, "before": search.before}
    return " ".join([search.words, *operators(search), *(f"{name}:{value}" for name, value in own.items() if value)])


def _hit(result: Body, clean: Cleaner) -> Hit | None:
    return hit(
        clean,
        result.get("url"),
        score=result.get("rerank_score"),
        authority=result.get("authority"),
        published=day(result.get("date"), _BEIJING),  # it comes as midnight in Beijing, written in UTC
        **{name: result.get(name) for name in ("title", "site_name", "snippet", "summary", "content")},
    )


PROVIDER = DeepSeekSearch()
