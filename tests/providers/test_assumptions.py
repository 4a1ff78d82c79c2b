"""`doctor --live`, against servers that differ in each way that it checks."""

import pytest

from nightcrawl.providers.assumptions import differences
from nightcrawl.providers.client import Client, recording
from nightcrawl.sandbox import result
from nightcrawl.settings import Where, load_settings

URL = "https://a.example/"
TRACED = {"x-ds-trace-id": "abc"}
TAVILY = {"url": URL, "title": "T", "content": "S", "score": 0.5}
BRAVE = {"web": {"results": [{"url": URL, "title": "T", "description": "S"}]}}
EXA = {"results": [{"url": URL, "title": "T", "highlights": ["S"]}]}
USAGE = {"prompt_tokens": 9, "completion_tokens": 1}


def deepseek(count=1, **fields):
    return {"results": [result(f"{URL}{n}", **fields) for n in range(count)]}


def turn(usage=USAGE, finish_reason="tool_calls", calls=({},)):
    return {"choices": [{"message": {"tool_calls": calls}, "finish_reason": finish_reason}], "usage": usage}


@pytest.fixture
def judge(server, ask):
    async def judge(who, body, headers=TRACED):
        server.says(body, headers=headers)
        settings = load_settings(Where())
        with recording() as exchanges:
            if who in ("fetch", "chat"):
                async with Client(settings) as client:
                    await client.send(who, "deepseek", URL if who == "fetch" else '{"tools": []}')
            else:
                await ask(who)
        return [(each.text, each.matters) for each in differences(exchanges[0], 10, settings)]

    return judge


@pytest.mark.parametrize(
    ("who", "body"),
    [
        ("deepseek", deepseek(10, date="2026-01-01T16:00:00+00:00", authority=-1)),
        ("fetch", {"title": "", "content": r"Node\.js"}),
        ("chat", turn()),
        ("searxng", {"results": [TAVILY] * 30}),
        ("brave", BRAVE),
        ("tavily", {"results": [TAVILY], "usage": {"credits": 1}}),
        ("exa", EXA | {"costDollars": {"total": 0.007}}),
        ("bocha", {"data": {"webPages": {"value": [{"url": URL, "name": "T", "snippet": "S"}]}}}),
    ],
)
async def test_a_reply_in_the_assumed_form_has_no_difference(judge, who, body):
    assert await judge(who, body) == []


@pytest.mark.parametrize(
    ("who", "body", "words", "matters"),
    [
        ("deepseek", {"data": [], "total": 0}, "its fields are: data, total", True),
        ("deepseek", b"<html>", "not JSON", True),
        ("deepseek", deepseek(0), "found nothing", True),
        ("deepseek", deepseek(11), "11 results came", True),
        ("deepseek", {"results": [{"url": URL}]}, "lacks title, snippet", True),
        ("deepseek", deepseek(rerank_score=87), "rerank_score", True),
        ("deepseek", deepseek(authority="high"), "authority", True),
        ("deepseek", deepseek(date=1767196800), "date is in a form", True),
        ("deepseek", deepseek(date="2026-01-01T20:00:00Z"), "midnight in Beijing", True),
        ("fetch", {"title": "", "content": ""}, "no content", True),
        ("fetch", {"title": "", "content": r"\#\# Node.js"}, "Only some punctuation", True),
        ("fetch", {"title": "", "content": "## Node.js"}, "no longer escaped", False),
        ("fetch", {"content": r"Node\.js"}, "title", True),
        ("chat", turn(None), "counts no tokens", True),
        ("chat", turn(USAGE | {"total_tokens": 50}), "Reasoning", False),
        ("chat", turn(finish_reason="length"), "max_tokens", False),
        ("chat", turn(calls=None), "no tool", False),
        ("brave", BRAVE | {"query": {"altered": "other"}}, "other words", True),
        ("tavily", {"results": [TAVILY | {"score": 50}]}, "between 0 and 1", True),
        ("tavily", {"results": [TAVILY | {"published_date": "2 days ago"}]}, "published_date", True),
        ("tavily", {"results": [TAVILY], "usage": {"credits": 2}}, "cost USD 0.016", True),
        ("exa", EXA | {"costDollars": {"total": 0.01}}, "NIGHTCRAWL_EXA_PRICE", True),
        ("exa", {"results": [{"url": URL, "title": "T"}]}, "snippet", True),
    ],
)
async def test_each_difference_is_found_alone(judge, who, body, words, matters):
    assert [(words in text, weight) for text, weight in await judge(who, body)] == [(True, matters)]


async def test_the_headers_are_checked_too(judge):
    ((text, _),) = await judge("brave", BRAVE, {"X-RateLimit-Limit": "1, 2000"})
    assert "NIGHTCRAWL_BRAVE_QPS=1" in text
    ((text, matters),) = await judge("deepseek", deepseek(), {})
    assert "x-ds-trace-id" in text and not matters
