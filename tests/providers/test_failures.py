import asyncio
import gzip
import json
import shutil
import ssl
import subprocess
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from aiohttp import web

from nightcrawl.providers import Failure
from nightcrawl.providers.client import Client
from nightcrawl.providers.http import MOST_REPLY_BYTES
from nightcrawl.providers.session import ssl_context
from nightcrawl.sandbox import result
from nightcrawl.settings import Where, load_settings
from nightcrawl_db.enums import Billing

ID = "0a1b2c3d-0000-4000-8000-000000000001"
HTML = b"<html><h1>nginx</h1></html>"


@pytest.mark.parametrize(
    ("failure", "statuses"),
    [
        (Failure.INVALID, [400, 413, 418, 422]),
        (Failure.BAD_KEY, [401]),
        (Failure.NO_BALANCE, [402]),
        (Failure.REFUSED, [403]),
        (Failure.NOT_RETRIEVED, [404]),
        (Failure.THROTTLED, [429]),
        (Failure.TEMPORARY, [408, 500, 502, 503, 504]),
    ],
)
async def test_the_status_decides_and_an_error_is_free_and_sent_once(server, call, failure, statuses):
    for status in statuses:
        server.refuses(status, f"It failed (request_id: {ID})")
        reply = await call()
        assert (reply.content, reply.billing, reply.status) == (failure, Billing.FREE, status)
        assert (reply.message, reply.request_id) == ("It failed", ID)
    assert len(server.heard) == len(statuses)


@pytest.mark.parametrize("status", [403, 404, 405, 407])
async def test_a_refusal_without_the_services_error_body_is_not_the_services(server, call, status):
    for body in (b"", HTML, {"message": "Forbidden"}, {"error": "Not Found"}, {"error": {}}):
        server.says(body, status)
        assert (await call()).content is (Failure.NOT_THE_SERVICE if status == 405 else Failure.GATEWAY_REFUSED), body


@pytest.mark.parametrize(("status", "failure"), [(413, "INVALID"), (429, "THROTTLED"), (502, "TEMPORARY")])
async def test_a_gateways_html_is_judged_by_its_status(server, call, status, failure):
    server.says(HTML, status)
    reply = await call()
    assert (reply.content.name, reply.message) == (failure, f"HTTP {status}")


@pytest.mark.parametrize(
    ("status", "message", "failure", "billing"),
    [
        (400, "Content Exists Risk", Failure.INVALID, Billing.UNKNOWN),
        (422, "Bad parameter", Failure.INVALID, Billing.FREE),
        (503, "Busy", Failure.TEMPORARY, Billing.FREE),
        (404, "No such model", Failure.NOT_THE_SERVICE, Billing.FREE),
    ],
)
async def test_a_models_errors(server, call, status, message, failure, billing):
    server.refuses(status, message)
    reply = await call("chat")
    assert (reply.content, reply.billing, reply.message) == (failure, billing, message)


@pytest.mark.parametrize("field", ["error", "message", "detail"])
async def test_a_local_servers_own_words_are_kept(server, call, field):
    server.says({field: "The context is too long"}, 400)
    assert (await call("chat")).message == "The context is too long"


async def test_a_message_is_one_short_printable_line(server, call):
    server.refuses(500, f"a\r\nb\x1b[2J{'c' * 100_000} (request_id: {ID})")
    reply = await call()
    assert reply.message.startswith("a b[2Jccc") and len(reply.message) <= 500 and reply.request_id == ID


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("1.5", 1.5),
        ("Sun, 01 Feb 2015 00:01:30 GMT", 90),
        ("Sun Feb  1 00:00:09 2015", 9),
        ("Sat, 31 Jan 2015 00:00:00 GMT", 0),
        *((value, None) for value in ("", "-1", "soon", "nan", "1e9", "Sun, 99 Feb 2015 00:00:00 GMT")),
    ],
)
async def test_retry_after_is_seconds_or_a_date_by_the_senders_clock(server, call, value, seconds):
    server.refuses(429, headers={"Retry-After": value, "Date": "Sun, 01 Feb 2015 00:00:00 GMT"})
    assert (await call()).retry_after == seconds


async def test_without_the_senders_clock_a_date_counts_by_ours(server, call):
    server.says(HTML, 503, {"Retry-After": format_datetime(datetime.now(UTC) + timedelta(days=10)), "Date": ""})
    assert round((await call()).retry_after / 86_400) == 10


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
async def test_a_reply_over_the_size_limit_is_final_however_it_is_packed(server, call, encoding):
    for surplus, billing in ((0, Billing.BILLED), (1, Billing.UNKNOWN), (3 * MOST_REPLY_BYTES, Billing.UNKNOWN)):
        body = b'{"content": "Text"}'.ljust(MOST_REPLY_BYTES + surplus)
        server.says(gzip.compress(body, 1) if encoding == "gzip" else body, headers={"Content-Encoding": encoding})
        reply = await call()
        assert (reply.billing, reply.content is Failure.INVALID) == (billing, bool(surplus))


@pytest.mark.parametrize(("lane", "limit"), [("fetch", "NIGHTCRAWL_TIMEOUT"), ("chat", "NIGHTCRAWL_CHAT_TIMEOUT")])
async def test_blank_lines_do_not_keep_a_call_alive_past_its_limit(server, call, lane, limit):
    async def drip(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b"\n")
            await asyncio.sleep(0.01)

    server.answer = drip
    reply = await call(lane, **{limit: 0.5})
    assert (reply.content, reply.billing) == (Failure.TEMPORARY, Billing.UNKNOWN) and "0.5 s" in reply.message


async def test_a_reply_that_came_while_the_process_was_frozen_is_still_read(server, call):
    async def freeze(request):
        time.sleep(1.5)  # the client shares this loop
        return web.json_response({"content": "Paid for"})

    server.answer = freeze
    assert (await call(NIGHTCRAWL_TIMEOUT=0.5)).billing is Billing.BILLED


@pytest.mark.parametrize(
    ("sent", "status", "request_id"),
    [
        (b"", None, None),
        (b"SSH-2.0\r\n\r\n", None, None),
        (b'HTTP/1.1 200 OK\r\nx-ds-trace-id: abc\r\nContent-Length: 99\r\n\r\n{"content": "Text"}', 200, "abc"),
    ],
)
async def test_a_broken_connection_is_unknown_and_not_sent_again(server, call, sent, status, request_id):
    async def hang_up(request):
        request.transport.write(sent)
        request.transport.close()
        return web.Response()

    server.answer = hang_up
    reply = await call()
    assert (reply.content, reply.billing, len(server.heard)) == (Failure.TEMPORARY, Billing.UNKNOWN, 1)
    assert (reply.status, reply.request_id) == (status, request_id)


async def test_a_get_is_not_sent_again_when_a_reused_connection_drops(server):
    connections = []

    async def drop_the_second(request):
        connections.append(request.transport)
        if len(connections) == 2:
            request.transport.close()
        return web.json_response({"balance_infos": []})

    server.answer = drop_the_second
    async with Client(load_settings(Where())) as client:
        replies = [await client.balance() for _ in range(2)]
    assert [reply.billing for reply in replies] == [Billing.FREE, Billing.UNKNOWN]
    assert connections == [connections[0]] * 2


async def test_a_reply_with_hundreds_of_headers_is_read(server, call):
    server.says({"content": "Text"}, headers={f"X-Trace-{n}": "a" for n in range(300)})
    assert (await call()).billing is Billing.BILLED


async def test_a_body_that_does_not_unpack_is_unknown(server, call):
    server.says(b"not gzip", headers={"Content-Encoding": "gzip"})
    reply = await call()
    assert (reply.content, reply.billing) == (Failure.TEMPORARY, Billing.UNKNOWN)


async def test_a_call_that_never_connected_is_free(server, call):
    without_tls = await call(DEEPSEEK_BASE_URL=f"https://{server.host}")
    await server.close()
    closed = await call(DEEPSEEK_BASE_URL=server.url)
    assert {(reply.content, reply.billing) for reply in (without_tls, closed)} == {(Failure.UNREACHABLE, Billing.FREE)}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
async def test_a_certificate_is_trusted_only_if_the_system_trusts_it(serve, call, tmp_path, request):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert"
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    secure = await serve(tls)
    reply = await call(DEEPSEEK_BASE_URL=f"https://{secure.host}")
    assert (reply.content, reply.billing, secure.heard) == (Failure.BAD_CERTIFICATE, Billing.FREE, [])
    assert "127.0.0.1 is not trusted: self" in reply.message
    request.addfinalizer(ssl_context.cache_clear)
    ssl_context.cache_clear()
    assert (await call(SSL_CERT_FILE=tmp_path / "cert")).billing is Billing.BILLED


@pytest.mark.parametrize("echo", ["****WXYZ", "sk-012***********WXYZ", "…WXYZ", "sk-0123456789abcdefWXYZ"])
async def test_no_part_of_the_key_is_left_in_a_401(server, call, echo):
    server.refuses(401, f"Your api key: {echo} is invalid")
    assert (await call()).message.replace("…", "") == "Your api key: **** is invalid"


async def test_the_key_is_masked_wherever_a_reply_holds_it(server, call, key):
    message = {"message": {"content": key}}
    escaped = key.replace("-", "\\-")
    body = {"title": key, "content": escaped, "results": [result("https://a.example/", summary=key)]}
    for status in (200, 400):
        server.says(
            body | {"choices": [message], "error": {"message": " " * 3990 + key}}, status, {"x-ds-trace-id": key}
        )
        for lane in ("search", "fetch", "chat"):
            shown = repr(await call(lane))
            assert "****" in shown and key[3:9] not in shown


async def test_a_short_key_is_masked_in_errors_but_pages_may_use_the_word(server, call):
    server.refuses(400, "The key none is nonexistent")
    assert (await call("chat", NIGHTCRAWL_CHAT_KEY="none")).message == "The key **** is nonexistent"
    server.says({"content": "There are none"})
    assert (await call()).content.content == "There are none"


async def test_no_depth_of_nesting_makes_a_turn_raise(server, call):
    kinds = set()
    for depth in range(900, 1000):
        server.says(
            json.dumps({"choices": [{"message": {"x": "@"}}]}).replace('"@"', "[" * depth + "]" * depth).encode()
        )
        kinds.add((await call("chat")).billing)
    assert kinds == {Billing.UNKNOWN}
