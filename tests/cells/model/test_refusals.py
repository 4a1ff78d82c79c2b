import pytest

from nightcrawl.cells.model.moves import Move
from nightcrawl.cells.model.server import JsonFormat, Sent, Traits, from_overflow, from_refusal

SENT = Sent(tokens=6000, max_tokens=8000, json_format=None)


@pytest.mark.parametrize(
    ("message", "counted"),
    [
        ("the request exceeds the available context size [code=400, n_ctx=4096, n_prompt_tokens=9000]", 9000),
        ("request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it", 9000),
        ("This model's maximum context length is 4096 tokens. However, your messages resulted in 9000 tokens.", 9000),
        ("maximum context length is 4,096 tokens. You requested 17000 (9000 in the messages, 8000 completion)", 9000),
        ("'max_tokens' or 'max_completion_tokens' is too large: 8000. The maximum context length is 4096 tokens", 6000),
        ("prompt is too long: 9000 tokens > 4096 maximum", 9000),
        ("Prompt contains 9000 tokens, too large for model with 4096 maximum context length", 9000),
        ("The input token count (9000) exceeds the maximum number of tokens allowed (4096).", 9000),
        ("The model is loaded with context length of only 4096 tokens, which is not enough.", 6000),
        ("`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 9000 `inputs` tokens", 9000),
        ("Cannot truncate prompt with n_keep (9000) >= n_ctx (4096)", 9000),
        ("maximum context length is 4096 tokens. However, your prompt contains at least 4097 input tokens", 6000),
        ("Range of input length should be [1, 4096]", 6000),
    ],
)
def test_a_refusal_gives_the_contexts_size_and_corrects_our_count_of_tokens(message, counted):
    learnt = from_refusal(message, SENT)
    assert learnt.max_tokens == 1024 and 2500 < learnt.room * counted / SENT.tokens <= 4096 - 1024


@pytest.mark.parametrize(("counted", "is_full"), [((744, 24), True), ((4000, 96), True), ((744, 100), False)])
def test_a_reply_that_is_cut_short_where_a_context_would_end_gives_its_size(counted, is_full):
    learnt = from_overflow(Move({}, {}, True, *counted), Sent(counted[0], 8000, None))
    assert (learnt is not None and learnt.room + learnt.max_tokens < sum(counted)) is is_full


def test_a_refusal_without_figures_about_halves_the_request():
    learnt = from_refusal("Context size has been exceeded.", SENT)
    assert 2500 < learnt.room < 3500 and learnt.max_tokens < 1500


@pytest.mark.parametrize(
    ("message", "learnt"),
    [
        ("'max_tokens' is not supported with this model. Use 'max_completion_tokens'.", {"refuses_max_tokens": True}),
        ("max_tokens is too large: 8000. This model supports at most 4096 completion tokens.", {"max_tokens": 4096}),
        ("Range of max_tokens should be [1, 2000] [code=400]", {"max_tokens": 2000}),
        ("gemma:2b does not support tools", {"refuses_tools": True}),
        ("tools param requires --jinja flag", {"refuses_tools": True}),
        ('"auto" tool choice requires --enable-auto-tool-choice', {"refuses_tools": True}),
        ("No endpoints found that support tool use.", {"refuses_tools": True}),
        ("System role not supported", {"refuses_system": True}),
        ("Failed to call a function. [code=tool_use_failed]", {}),
        ("Content Exists Risk", {}),
    ],
)
def test_another_refusal_teaches_one_thing_or_nothing(message, learnt):
    assert from_refusal(message, SENT) == Traits(**learnt)


def test_a_refused_schema_is_followed_by_a_plain_json_object():
    sent = SENT._replace(json_format=JsonFormat.SCHEMA)
    assert from_refusal("This response_format type is unavailable now", sent).json_format == JsonFormat.OBJECT
