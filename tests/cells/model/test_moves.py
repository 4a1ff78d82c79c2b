import json

import pytest

from nightcrawl.cells.model.moves import read_move
from nightcrawl.cells.model.tools import FetchPage, Proposed, SubmitAnswer, WebSearch

CLAIM = {"claim": "It does", "url": "https://a.example/", "quote": "It does {so}."}
GIVEN = {"answer": "Yes", "value": True, "claims": [CLAIM]}
TEXT = json.dumps(GIVEN)


def read(**said):
    return read_move(json.dumps({"message": said, "finish_reason": "stop"}))


def calling(arguments, name="submit_answer", **fields):
    return {"tool_calls": [{"id": "a", "function": {"name": name, "arguments": arguments}, **fields}]}


@pytest.mark.parametrize(
    "said",
    [
        calling(GIVEN),
        calling(json.dumps(TEXT)),
        calling(f"```json\n{TEXT}\n```"),
        calling(f"{TEXT}}}"),
        calling(repr(GIVEN)),
        calling(GIVEN | {"claims": json.dumps([CLAIM])}),
        calling(GIVEN | {"claims": [json.dumps(CLAIM)]}),
        calling(GIVEN | {"claims": CLAIM}),
        calling(TEXT, "functions.submit_answer<|channel|>"),
        {"tool_calls": [{"name": "submit_answer", "arguments": TEXT}]},
        {"function_call": {"name": "submit_answer", "arguments": TEXT}},
        {"content": TEXT},
        {"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": TEXT}]},
        {"content": f'<think>{{"claims": []}}</think>Here {{it}} is:\n```json\n{TEXT}\n```'},
        {"content": f'<tool_call>{{"name": "submit_answer", "arguments": {TEXT}}}</tool_call>'},
    ],
)
def test_an_answer_is_read_in_each_shape_that_servers_send(said):
    assert list(read(**said).actions.values()) == [SubmitAnswer("Yes", (Proposed(**CLAIM),), True)]


def test_a_count_may_be_text_and_a_call_may_be_left_in_the_text():
    assert read(**calling({"query": "a", "count": "3"}, "web_search")).actions == {"a": WebSearch("a", 3)}
    move = read(content='{"name": "fetch_page", "parameters": {"url": "https://a.example/"}}')
    assert (list(move.actions.values()), move.calls_tools) == ([FetchPage("https://a.example/")], False)


def test_signatures_and_reasoning_are_sent_back_and_what_servers_refuse_is_not():
    signed, details = {"google": {"thought_signature": "c2ln"}}, [{"type": "reasoning.encrypted", "data": "x"}]
    said = calling(TEXT, extra_content=signed, index=0)
    message = read(**said, reasoning_details=details, refusal=None, annotations=[{}]).message
    assert set(message) == {"role", "content", "tool_calls", "reasoning_details"}
    (call,) = message["tool_calls"]
    assert (call["extra_content"], message["reasoning_details"], "index" in call) == (signed, details, False)
