import json
import string
from dataclasses import asdict
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightcrawl.providers import Balance, Failure, FetchedPage, Hits, Usage
from nightcrawl.providers.deepseek import unescape
from nightcrawl.sandbox import page, result
from nightcrawl_db.enums import Billing

URL = "https://a.example/"
USAGE = {"prompt_tokens": 100, "completion_tokens": 7}


@pytest.fixture
def search(server, call):
    async def search(*results):
        server.says({"results": list(results)})
        return (await call("search")).content.hits

    return search


def choice(finish_reason="stop", **fields):
    return {"choices": [{"message": {"content": "Hello"}, "finish_reason": finish_reason}], "usage": USAGE, **fields}


async def test_the_fields_of_a_result_are_kept_as_they_came(search):
    texts = {name: rf"The {name}\." for name in ("title", "snippet", "summary", "content", "site_name")}
    url = "https://www.a.example/x?utm_source=y#35#45"
    (hit,) = await search(result(url, rerank_score=0.25, authority=-1, date="2026-01-01T16:00:00+00:00", **texts))
    assert asdict(hit) == texts | {
        "address": ("https://www.a.example/x", "www.a.example", "a.example"),
        "score": 0.25,
        "authority": -1,
        "published": date(2026, 1, 2),
    }


async def test_a_date_is_the_day_at_utc_plus_8_or_nothing(search):
    days = {
        "2025-12-31T16:00:00+00:00": date(2026, 1, 1),
        "2025-12-31T15:59:59Z": date(2025, 12, 31),
        "2025-12-31T00:00:00+08:00": date(2025, 12, 31),
        "2025-12-31": date(2025, 12, 31),
        **dict.fromkeys([None, "", "yesterday", 1767196800, "0001-01-01T00:00:00Z", "9999-12-31T16:00:00Z"]),
    }
    hits = await search(*(result(f"{URL}{n}", date=given) for n, given in enumerate(days)))
    assert [hit.published for hit in hits] == list(days.values())


@pytest.mark.parametrize(
    "odd", [None, True, [], {"a": 1}, float("nan"), float("inf"), 10**400], ids=lambda v: f"{v}"[:8]
)
async def test_a_missing_or_odd_field_costs_only_that_field(search, odd):
    hits = await search(dict.fromkeys(result(URL), odd) | {"url": URL}, {"url": f"{URL}bare"})
    assert [[name for name, value in asdict(hit).items() if value is not None] for hit in hits] == [["address"]] * 2


async def test_an_unusable_result_costs_only_that_result(search):
    urls = [None, 7, "", "ftp://a.example/", "https://me:pw@a.example/", URL + "x" * 8192, "http://192.0.2.1/a.pdf"]
    hits = await search(None, "text", [], {}, *map(result, urls))
    assert [hit.address.url for hit in hits] == ["http://192.0.2.1/a.pdf"]


async def test_a_page_in_several_slots_keeps_its_first_and_any_text_that_came(search):
    hits = await search(result(f"{URL}#1", title="First"), result(f"{URL}b"), result(f"{URL}#2", content="Text"))
    assert [(hit.address.url, hit.content) for hit in hits] == [(URL, "Text"), (f"{URL}b", "")]
    assert hits[0].title == "First"


@pytest.mark.parametrize(
    ("lane", "body", "content", "billing"),
    [
        ("search", {"results": []}, Hits(()), Billing.FREE),
        ("search", {"results": [{"url": "unusable"}]}, Hits(()), Billing.BILLED),
        ("fetch", {"title": "T", "content": ""}, FetchedPage("T", ""), Billing.FREE),
        ("fetch", {"content": "Text"}, FetchedPage("", "Text"), Billing.BILLED),
        (
            "fetch",
            b'\xef\xbb\xbf\n\n{"title": null, "content": "Caf\xe9"}',
            FetchedPage("", "Caf\ufffd"),
            Billing.BILLED,
        ),
    ],
)
async def test_a_200_is_billed_by_the_services_rule(server, call, lane, body, content, billing):
    server.says(body, headers={"x-ds-trace-id": "abc123"})
    reply = await call(lane)
    assert (reply.content, reply.billing, reply.status, reply.request_id) == (content, billing, 200, "abc123")


@pytest.mark.parametrize("lane", ["search", "fetch", "chat"])
async def test_a_200_that_cannot_be_read_is_unknown_and_temporary(server, call, lane):
    odd = dict.fromkeys(["results", "content", "choices"], 7)
    for body in (b"", b"\n\n\n", b"<html>Welcome</html>", b'{"results": [', b"[" * 100_000, [], {}, odd):
        server.says(body)
        reply = await call(lane)
        assert (reply.content, reply.billing) == (Failure.TEMPORARY, Billing.UNKNOWN), body


async def test_fetched_text_is_unescaped_and_its_title_is_not(server, call):
    server.says({"title": r"Node\.js", "content": r"\#\# Node\.js 中文，C\:\\new\\\.x"})
    assert (await call()).content == FetchedPage(r"Node\.js", r"## Node.js 中文，C:\new\.x")


@pytest.mark.parametrize("text", [r"Match \d+\. in Node.js.", r"\#\# Title, at last", r"a \n b", "ends in \\", "Plain"])
def test_text_that_is_not_in_the_escaped_form_is_left_alone(text):
    assert unescape(text) == text


@given(st.text(string.punctuation + "\\\\ an\n中。"))
def test_unescaping_undoes_the_services_escaping_exactly_once(text):
    assert unescape(page(text).body["content"]) == text


async def test_nul_and_lone_surrogates_are_replaced_without_hiding_the_escaping(server, call, search):
    server.says({"title": "a\ud800", "content": "Node\\.js \0 \udc00 😀"})
    assert (await call()).content == FetchedPage("a\ufffd", "Node.js \ufffd \ufffd 😀")
    (hit,) = await search(result(URL, summary="\0\ud83d"))
    assert hit.summary == "\ufffd\ufffd"
    server.refuses(400, "bad \0\ud800")
    assert (await call()).message == "bad \ufffd\ufffd"
    server.says({"choices": [{"message": {"content": "\0\ud800"}}]})
    assert b"\0" not in (await call("chat")).content.choice.encode()


@pytest.mark.parametrize("finish_reason", ["stop", "tool_calls", "length", "content_filter", None])
async def test_a_models_turn_is_kept_with_why_it_ended_and_its_usage(server, call, finish_reason):
    server.says(b"\n" * 500 + json.dumps(choice(finish_reason)).encode())
    reply = await call("chat")
    counts = {"input_tokens": 100, "output_tokens": 7}
    assert (
        json.loads(reply.content.choice) == {"message": {"content": "Hello"}, "finish_reason": finish_reason} | counts
    )
    assert (reply.billing, reply.usage) == (Billing.BILLED, Usage(100, 0, 7))


@pytest.mark.parametrize("body", [choice("aborted"), choice("insufficient_system_resource"), choice(choices=[])])
async def test_an_interrupted_turn_is_booked_and_temporary(server, call, body):
    server.says(body)
    reply = await call("chat")
    assert (reply.content, reply.billing, reply.usage) == (Failure.TEMPORARY, Billing.BILLED, Usage(100, 0, 7))


async def test_a_queued_turn_that_ends_in_an_error_is_temporary_and_says_why(server, call):
    server.refuses(200, "Timed out in the queue")
    reply = await call("chat")
    assert (reply.content, reply.billing, reply.message) == (
        Failure.TEMPORARY,
        Billing.UNKNOWN,
        "Timed out in the queue",
    )


@pytest.mark.parametrize(
    ("fields", "cached"),
    [
        ({"prompt_cache_hit_tokens": 60}, 60),
        ({"prompt_tokens_details": {"cached_tokens": 40}}, 40),
        ({"prompt_tokens_details": None, "prompt_cache_hit_tokens": "many"}, 0),
        ({"prompt_cache_hit_tokens": 500}, 100),
    ],
)
async def test_cached_tokens_are_read_from_either_field(server, call, fields, cached):
    server.says(choice(usage=USAGE | fields))
    assert (await call("chat")).usage == Usage(100, cached, 7)


@pytest.mark.parametrize("usage", [None, {}, USAGE | {"prompt_tokens": -1}, USAGE | {"completion_tokens": 10**30}])
async def test_a_turn_without_believable_usage_is_kept_at_an_unknown_cost(server, call, usage):
    server.says(choice(usage=usage))
    reply = await call("chat")
    assert "Hello" in reply.content.choice and (reply.billing, reply.usage) == (Billing.UNKNOWN, None)


async def test_the_balance_is_read_in_each_currency(server, call):
    infos = [{"currency": "CNY", "total_balance": "0.00"}, {"currency": "USD", "total_balance": "1.10"}]
    server.says({"is_available": False, "balance_infos": infos})
    assert (await call("balance")).content == Balance(False, (("CNY", "0.00"), ("USD", "1.10")))
