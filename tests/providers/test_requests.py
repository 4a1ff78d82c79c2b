import json
from base64 import b64encode

import pytest

import nightcrawl
from nightcrawl.providers import Failure, FetchedPage
from nightcrawl_db.enums import Billing


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/"])
async def test_each_lane_has_its_path_and_carries_the_key(server, call, key, ending):
    for lane in ("search", "fetch", "chat", "balance"):
        await call(lane, DEEPSEEK_BASE_URL=f"{server.url}/relay{ending}")
    assert [request.line for request in server.heard] == [
        "POST /relay/v1/tools/search",
        "POST /relay/v1/tools/fetch",
        "POST /relay/chat/completions",
        "GET /relay/user/balance",
    ]
    assert {request.headers["Authorization"] for request in server.heard} == {f"Bearer {key}"}
    assert server.heard[1].headers["Content-Type"] == "application/json"
    assert json.loads(server.heard[1].body) == {"url": "https://a.example/"}


@pytest.mark.on("sqlite")
def test_a_search_sends_every_field_that_is_set_and_no_null(night):
    full = {"query": "数据 😀", "question": "能导出吗？", "count": 3, "localization": "192.0.2.1", "need_content": True}
    night.run(queries=[full, "bare"], fetch={"pages": 0})
    assert {call.target: call.body for call in night.sent("search")} == {
        "bare": {"query": "bare", "count": 10},
        "数据 😀": {
            "query": "数据 😀",
            "count": 3,
            "ori_question": "能导出吗？",
            "localization": "192.0.2.1",
            "need_content": True,
        },
    }


async def test_another_chat_url_gets_its_own_key_or_none(server, serve, call, key):
    local = await serve()
    await call("chat", NIGHTCRAWL_CHAT_URL=f"{local.url}/v1")
    await call("chat", NIGHTCRAWL_CHAT_KEY="local-key")
    await call("fetch")
    assert [request.line for request in local.heard] == ["POST /v1/chat/completions"] * 2
    assert [request.headers.get("Authorization") for request in local.heard] == [None, "Bearer local-key"]
    assert [request.headers["Authorization"] for request in server.heard] == [f"Bearer {key}"]


async def test_a_chat_url_gets_deepseeks_key_only_if_it_is_the_base_url(server, call, key):
    for path in ("/v1/", "/v1/chat/completions", "/other/v1"):
        await call("chat", NIGHTCRAWL_CHAT_URL=server.url + path)
    assert [request.headers.get("Authorization") for request in server.heard] == [f"Bearer {key}"] * 2 + [None]


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
async def test_a_redirect_is_not_followed(server, serve, call, status):
    elsewhere = await serve()
    server.says(b"", status, {"Location": f"{elsewhere.url}/v1/tools/fetch"})
    reply = await call()
    assert (reply.content, reply.billing, elsewhere.heard) == (Failure.NOT_THE_SERVICE, Billing.FREE, [])


@pytest.mark.parametrize("name", ["HTTP_PROXY", "http_proxy"])
async def test_a_proxy_carries_the_call_and_gets_its_login(server, serve, call, name):
    proxy = await serve()
    reply = await call(**{name: f"me:p%40ss@{proxy.host}"})
    (request,) = proxy.heard
    assert (reply.content, server.heard) == (FetchedPage("", "Text"), [])
    assert request.headers["Host"] == server.host
    assert request.headers["Proxy-Authorization"] == f"Basic {b64encode(b'me:p@ss').decode()}"


@pytest.mark.parametrize(
    ("listed", "is_direct"),
    [("127.0.0.1", True), ("a.example, {host}", True), ("*", True), ("127.0.0.1:1", False), ("a.example", False)],
)
async def test_no_proxy_names_the_hosts_that_are_called_directly(server, serve, call, listed, is_direct):
    proxy = await serve()
    await call(HTTP_PROXY=proxy.url, NO_PROXY=listed.format(host=server.host))
    assert (len(server.heard), len(proxy.heard)) == (is_direct, not is_direct)


async def test_the_https_proxy_is_not_used_for_http(server, serve, call):
    proxy = await serve()
    await call(HTTPS_PROXY=proxy.url)
    assert (len(server.heard), proxy.heard) == (1, [])


@pytest.mark.parametrize(
    ("status", "failure"),
    [(403, "NOT_THE_SERVICE"), (407, "NOT_THE_SERVICE"), (429, "UNREACHABLE"), (502, "UNREACHABLE")],
)
async def test_a_proxy_that_opens_no_tunnel_costs_nothing_and_never_sees_the_key(server, serve, call, status, failure):
    proxy = await serve()
    proxy.says(b"", status)
    reply = await call(DEEPSEEK_BASE_URL=f"https://{server.host}", HTTPS_PROXY=f"http://me:hunter2@{proxy.host}")
    assert (reply.content.name, reply.billing) == (failure, Billing.FREE)
    assert "hunter2" not in reply.message
    assert [(request.line[:7], request.headers.get("Authorization")) for request in proxy.heard] == [("CONNECT", None)]


async def test_the_sandbox_is_never_reached_through_a_proxy(serve, tmp_path, monkeypatch):
    proxy = await serve()
    monkeypatch.setenv("HTTP_PROXY", proxy.url)
    (tmp_path / "job.yaml").write_text("urls: [https://a.example/docs]")
    status = await nightcrawl.run_async(tmp_path / "job.yaml", sandbox=True)
    assert (status.calls.billed, proxy.heard) == (1, [])
