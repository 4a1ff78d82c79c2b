"""Errors and token counts, in the forms that OpenAI-compatible servers give them."""

import json

import pytest

from nightcrawl.providers import Failure, Usage
from nightcrawl_db.enums import Billing


def error(message, **fields):
    return {"error": {"message": message, **fields}}


@pytest.mark.parametrize(
    ("status", "body", "failure"),
    [
        (429, error("No credit", code="insufficient_quota"), "NO_BALANCE"),
        (429, error("Suspended", type="exceeded_current_quota_error"), "NO_BALANCE"),
        (429, error("余额不足，请充值", code="1113"), "NO_BALANCE"),
        (400, error("Your credit balance is too low"), "NO_BALANCE"),
        (403, {"code": 30001, "message": "Your account balance is insufficient"}, "NO_BALANCE"),
        (400, error("You have reached your specified API usage limits."), "NO_BALANCE"),
        (403, error("Key limit exceeded (monthly limit)", code=403), "NO_BALANCE"),
        (429, error("You are over your daily limit"), "THROTTLED"),
        (400, error("This is over the token limit"), "INVALID"),
        (429, error("Request too large for m on tokens per min (TPM): Limit 30000, Requested 45000"), "INVALID"),
        (200, error("Add more", code=402), "NO_BALANCE"),
        (429, [error("You exceeded your current quota, please check your plan and billing details")], "THROTTLED"),
        (429, error("Allocated quota exceeded", code="insufficient_quota"), "THROTTLED"),
        (429, error("Slow down, or shorten the context length"), "THROTTLED"),
        (400, [error("API key not valid")], "BAD_KEY"),
        (400, error("Model Not Exist"), "NOT_THE_SERVICE"),
        (404, {"error": "model 'x' not found"}, "NOT_THE_SERVICE"),
        (500, error("tools param requires --jinja flag"), "INVALID"),
        (500, b"The context size was exceeded", "INVALID"),
        (404, error("No endpoints found that support tool use"), "INVALID"),
        (200, error("Provider returned error", metadata={"raw": "maximum context length is 8192"}), "INVALID"),
        (503, error("Loading model"), "TEMPORARY"),
    ],
)
async def test_an_error_is_known_by_its_words_whatever_its_status(server, call, status, body, failure):
    server.says(body, status)
    assert (await call("chat")).content.name == failure


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (error("No", param="max_tokens", code="unsupported"), "No [param=max_tokens, code=unsupported]"),
        (error("Too long", n_ctx=4096, n_prompt_tokens=6460), "Too long [n_ctx=4096, n_prompt_tokens=6460]"),
        ({"object": "error", "message": {"detail": [{"loc": ["body", "seed"], "msg": "Extra"}]}}, "seed: Extra"),
        ({"error": "Bad Request", "message": "No tools"}, "Bad Request: No tools"),
        ({"errors": [{"message": "No tools"}]}, "No tools"),
        (b"No tools\n", "No tools"),
    ],
)
async def test_a_refusal_keeps_what_it_takes_to_change_the_request(server, call, body, message):
    server.says(body, 400)
    reply = await call("chat")
    assert (reply.content, reply.billing, reply.message) == (Failure.INVALID, Billing.FREE, message)


@pytest.mark.parametrize(
    ("usage", "output"),
    [
        ({"completion_tokens": 70, "total_tokens": 170, "completion_tokens_details": {"reasoning_tokens": 60}}, 70),
        ({"completion_tokens": 10, "total_tokens": 170, "completion_tokens_details": {"reasoning_tokens": 60}}, 70),
        ({"completion_tokens": 10, "total_tokens": 170}, 70),
        ({"completion_tokens": 10, "completion_tokens_details": {"reasoning_tokens": 60}}, 70),
        ({"completion_tokens": 70.0, "total_tokens": 0}, 70),
        ({"completion_tokens": None, "total_tokens": 170}, 70),
        ({"output_tokens": 70}, 70),
    ],
)
async def test_every_token_that_is_billed_is_counted_once(server, call, usage, output):
    server.says({"choices": [{"message": {}}], "usage": {"prompt_tokens": 100, **usage}})
    assert (await call("chat")).usage == Usage(100, 0, output)


async def test_a_count_of_zeros_is_no_count(server, call):
    server.says({"choices": [{"message": {}}], "usage": {"prompt_tokens": 0, "completion_tokens": 0}})
    assert (await call("chat")).billing is Billing.UNKNOWN


async def test_fields_that_must_be_sent_back_are_kept(server, call):
    message = {"tool_calls": [{"id": "a", "extra_content": {"signature": "s"}}], "reasoning_details": [1]}
    server.says({"choices": [{"message": message}]})
    assert json.loads((await call("chat")).content.choice)["message"] == message


async def test_the_users_options_are_added_to_a_chat_request_and_replace_none_of_its_fields(server, call):
    options = '{"reasoning_effort": "none", "need_content": false}'
    await call("chat", NIGHTCRAWL_CHAT_OPTIONS=options)
    await call("search")
    chat, search = (json.loads(request.body) for request in server.heard)
    assert (chat, search) == ({"reasoning_effort": "none", "need_content": True}, {"need_content": True})


@pytest.mark.parametrize(
    ("details", "headers", "wait"),
    [
        ([{"links": []}, {"retryDelay": "38s"}], {}, 38),
        ([{"retryDelay": "1.5s"}], {}, 1.5),
        ([{"retryDelay": "38s"}], {"Retry-After": "7"}, 7),
        ([{"retryDelay": "soon"}, 7], {}, None),
        ("38s", {}, None),
    ],
)
async def test_the_wait_of_a_429_is_in_its_header_or_its_body(server, call, details, headers, wait):
    server.says([error("Over the quota", details=details)], 429, headers)
    reply = await call("chat")
    assert (reply.content, reply.retry_after) == (Failure.THROTTLED, wait)


@pytest.mark.parametrize("path", ["", "/", "/chat/completions"])
async def test_an_azure_address_keeps_its_version_and_gets_the_key_in_its_own_header(server, call, path):
    url = f"{server.url}/openai/deployments/d{path}?api-version=2024-10-21"
    await call("chat", NIGHTCRAWL_CHAT_URL=url, NIGHTCRAWL_CHAT_KEY="azure-key")
    (request,) = server.heard
    assert request.line == "POST /openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == "azure-key"
