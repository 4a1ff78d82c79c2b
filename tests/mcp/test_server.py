"""The MCP server, through the SDK's own client: in this process where that is enough, and over stdio."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import asynccontextmanager
from decimal import Decimal

import psycopg
import pytest

import nightcrawl
from mcp import Client, StdioServerParameters
from nightcrawl import UsageError
from nightcrawl.api.agent import AgentSession
from nightcrawl.mcp.server import make_server
from nightcrawl.sandbox import failure, page, prose
from nightcrawl.settings import Where
from stage import plain_fetch, sites, topics, until
from website import Answer, moved, plain
from website import page as web_page

pytestmark = pytest.mark.on("sqlite")
EVERY_ENGINE = pytest.mark.on("sqlite", "postgres")
ENDLESS = {"name": "slow", "urls": sites(2), "retry": {"backoff": "20ms", "attempts": 99}}


class Agent:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self._call(tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def refusal(self, tool, **arguments):
        result = await self._call(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def _call(self, tool, arguments):
        result = await self.client.call_tool(tool, arguments)
        assert len(json.dumps(result.model_dump(mode="json"))) < 40_000
        return result


@asynccontextmanager
async def served(max_cost="1", models=()):
    session = AgentSession(Where(), (Decimal(max_cost), None), models)
    try:
        async with Client(make_server(session)) as client:
            yield Agent(client)
    finally:
        session.close()


@pytest.fixture
def release(night):
    """The second site fails until this is set, so a run of ENDLESS lasts for as long as the test needs."""
    released = threading.Event()
    night.sandbox.fetch = lambda call: (
        plain_fetch(call) if released.is_set() or "site0" in call.target else failure(503)
    )
    return released


async def test_an_agent_plans_runs_and_reads_a_job_over_stdio(night):
    job = {"name": "agent", "queries": topics(12)}
    command = StdioServerParameters(command=sys.executable, args=["-Pm", "nightcrawl", "mcp"], env=dict(os.environ))
    async with Client(command) as client:
        agent, tools = Agent(client), (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["plan", "run", "status", "stop", "results", "read_page", "find"]
        assert all(tool.description and tool.output_schema for tool in tools)
        assert (
            "crawl"
            in json.loads((await client.read_resource("nightcrawl://job-schema")).contents[0].text)["properties"]
        )
        assert (await agent("plan", job=job))["queries"] == 12 and night.sandbox.calls == []
        status = await agent("run", job=job)
        assert status == night.command("status", "agent", "--json").json and status["state"] == "finished"
        rows, offset = [], 0
        while offset is not None:
            some = await agent("results", run="agent", offset=offset)
            rows, offset = rows + some["rows"], some["next_offset"]
        assert [row["url"] for row in rows] == [row["url"] for row in night.rows(run="agent")]
        assert "content" not in rows[0] and len(some["rows"]) < len(rows)
        word = max((await agent("read_page", run="agent", url=rows[0]["url"]))["text"].split(), key=len)
        assert (await agent("find", text=word))["matches"][0]["run"] == "agent@1"


@EVERY_ENGINE
async def test_the_cap_holds_over_runs_at_the_same_time_and_a_new_server_has_a_new_one(night):
    jobs = [{"name": name, "urls": sites(20, name), "budget": {"cost": 100}} for name in "abc"]
    async with served("0.0075") as agent:
        ends = await asyncio.gather(*(agent("run", job=job) for job in jobs))
        ends.append(await agent("run", job=jobs[0] | {"budget": {"cost": 200}}))
        ends.append(await agent("run", job={"urls": sites(1)}))
    assert night.sandbox.bill == 10
    assert all(end["reason"] == "budget" and "--max-cost" in end["detail"] for end in ends)
    async with served("1") as agent:
        end = await agent("run", job=jobs[1])
    assert (end["run"], end["state"], end["calls"]["billed"]) == ("b@1", "finished", 20)


async def test_at_prices_that_the_user_set_an_agent_takes_only_the_models_that_the_user_named(night, monkeypatch):
    monkeypatch.setenv("NIGHTCRAWL_INPUT_PRICE", "0.1")
    monkeypatch.setenv("NIGHTCRAWL_OUTPUT_PRICE", "0.2")
    job = {"queries": [{"query": "tides", "question": "When is high tide?"}]}
    async with served(models=["small"]) as agent:
        for tool in ("plan", "run"):
            assert "--model large" in await agent.refusal(tool, job=job | {"answer": {"model": "large"}})
        assert night.sandbox.calls == []
        assert (await agent("plan", job=job | {"answer": {"model": "small"}}))["questions"] == 1


def test_a_cap_in_another_currency_is_refused(night):
    with pytest.raises(UsageError, match="CNY"):
        AgentSession(Where(), (Decimal(1), "CNY"))


async def test_an_agent_names_no_file_and_takes_no_name_of_the_users(night):
    (night.folder / "private.csv").write_text("name\nSECRET-CELL\n")
    night.run("mine", urls=sites(2), budget={"calls": 1})
    sheet, made = str(night.folder / "private.csv"), night.folder / "made.csv"
    async with served() as agent:
        for keys in ({"rows": sheet}, {"rows": {"file": sheet}}, {"outputs": [str(made)]}, {"outputs": str(made)}):
            for tool in ("plan", "run"):
                assert "may name no file" in await agent.refusal(tool, job={"queries": ["{name}"], **keys})
        assert "belongs to a job file" in await agent.refusal("run", job={"name": "mine", "urls": sites(2)})
        assert "No run" in await agent.refusal("status", run=str(night.folder / "mine.yaml"))
        await agent.refusal("run", job=str(night.folder / "mine.yaml"))
    assert night.sandbox.bill == 1 and not made.exists()


async def test_an_agent_reaches_no_private_address(night):
    job = {"name": "a", "urls": [f"{night.sandbox.url}/admin"], "fetch": {"provider": "direct"}}
    async with served() as agent:
        await agent.refusal("run", job=job | {"private_hosts": "127.0.0.1"})
        await agent("run", job=job)
        assert [row["reason"] for row in (await agent("results", run="a"))["rows"]] == ["private_address"]
        assert "private_address" in await agent.refusal("read_page", run="a", url=job["urls"][0])


async def test_a_fault_is_an_error_that_says_what_to_change(night):
    job = {"queries": ["tides"]}
    async with served() as agent:
        assert "wait_seconds" in await agent.refusal("run", job=job, wait_secnods=1)
        assert "max_cost" in await agent.refusal("run", job=job, max_cost=9)
        assert "Did you mean budget?" in await agent.refusal("run", job=job | {"budgte": 1})
        assert "wait_seconds" in await agent.refusal("run", job=job, wait_seconds=-1)
        assert "hunter2" not in await agent.refusal("status", run="https://ann:hunter2@a.example/")
        await agent.refusal("plan", job=job | {f"键{n}" * 30: 1 for n in range(500)})
        assert night.sandbox.calls == []
        run = (await agent("run", job=job))["run"]
        assert "claims" in await agent.refusal("results", run=run, table="sites")


@pytest.mark.parametrize("filler", ["潮汐表。𠮷", 'a "quoted" \\ word\n'], ids=["Chinese", "escapes"])
async def test_a_long_page_comes_whole_in_pieces_that_are_marked_as_untrusted(night, filler):
    night.sandbox.fetch = lambda call: page(f"{prose('tides', 3)}\n\ntides {filler * 3000}", title=filler * 50)
    async with served() as agent:
        await agent("run", job={"name": "a", "urls": sites(30)})
        text, offset = "", 0
        while offset is not None:
            part = await agent("read_page", run="a", url=sites(1)[0], offset=offset)
            text, offset = text + part["text"], part["next_offset"]
            assert "untrusted" in part["notice"]
        assert text == night.rows(run="a")[0]["content"]
        assert (await agent("find", text="tides", limit=50))["matches"]
        assert (await agent("results", run="a"))["rows"]
        assert (await agent("plan", job={"urls": [f"https://a.example/{n}{'潮' * 200}" for n in range(9)]}))["examples"]


async def test_a_run_outlasts_the_wait_is_not_started_twice_and_can_be_stopped_and_continued(night, release):
    async with served() as agent:
        first, again = [await agent("run", job=ENDLESS, wait_seconds=0) for _ in range(2)]
        assert {(each["run"], each["state"]) for each in (first, again)} == {("slow@1", "running")}
        assert (await agent("stop", run="slow"))["reason"] == "interrupted"
        assert (await agent("run", job=ENDLESS, wait_seconds=0))["state"] == "running"
        release.set()
        end = await agent("status", run="slow", wait_seconds=60)
    assert (end["run"], end["state"], night.sandbox.bill) == ("slow@1", "finished", 2)


async def test_a_stopped_run_whose_thread_has_not_ended_yet_is_continued_too(night, release, monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr("nightcrawl.cells.fill.Filler.fill_the_rest", lambda *_: may_end.wait(60))
    async with served() as agent:
        await agent("run", job=ENDLESS, wait_seconds=0)
        assert (await agent("stop", run="slow"))["state"] == "stopped"
        threading.Timer(0.5, may_end.set).start()
        assert (await agent("run", job=ENDLESS, wait_seconds=0))["state"] == "running"


async def test_an_agent_cannot_raise_the_cap_of_a_run_that_another_process_works_on(night, release):
    async with served() as first, served() as second:
        await first("run", job=ENDLESS | {"budget": {"cost": 1}}, wait_seconds=0)
        assert "already running" in await second.refusal("run", job=ENDLESS | {"budget": {"cost": 100}})
        with night.reading("slow") as (_, run, _):
            assert run.cap_cost == 10**9


@pytest.mark.on("postgres")
async def test_the_server_and_its_run_outlive_dropped_connections(night, release, address):
    async with served() as agent:
        await agent("run", job=ENDLESS, wait_seconds=0)
        with psycopg.connect(address) as admin:
            others = "datname = current_database() AND pid <> pg_backend_pid()"
            assert admin.execute(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}").fetchall()
        release.set()
        assert (await agent("status", run="slow", wait_seconds=60))["state"] == "finished"
        assert len((await agent("results", run="slow"))["rows"]) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("ending", "code"), [("kill", -9), ("terminate", 130), ("close", 0)])
def test_a_run_resumes_however_its_server_ended(night, release, ending, code):
    server = night.start("mcp", stdin=subprocess.PIPE).popen
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    for message in (
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "run", "arguments": {"job": ENDLESS}}},
    ):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
    until(lambda: len(night.sent("fetch")) > 3)
    server.stdin.close() if ending == "close" else server.send_signal(getattr(signal, "SIG" + ending[:4].upper()))
    assert server.wait(60) == code and "Traceback" not in server.stderr.read()
    assert night.status("slow").reason == "interrupted"
    release.set()
    assert (night.resume("slow").state, night.sandbox.bill) == ("finished", 2)


async def test_an_agents_job_cannot_use_the_browser(night):
    async with served() as agent:
        for tool in ("plan", "run"):
            job = {"urls": sites(1), "fetch": {"provider": "direct", "browser": "auto"}}
            assert "cannot use the browser" in await agent.refusal(tool, job=job)


@pytest.fixture
def wiki(night, new_site, monkeypatch):
    """The user has read its two pages, one of which it hands over to a store of files, and a public one."""
    site, store = new_site(), new_site()
    monkeypatch.setenv(
        "NIGHTCRAWL_SITE_HEADERS", json.dumps({"127.0.0.1": {"Authorization": "Bearer wiki-0123456789"}})
    )

    def for_members(answer):
        def answered(visit):
            if visit.headers["If-None-Match"]:
                return Answer(status=304)
            return answer if visit.headers["Authorization"] else plain("No", 401)

        return answered

    site.pages["/"] = for_members(web_page("The merger closes in May.", headers={"ETag": '"1"'}))
    site.pages["/file"] = for_members(moved(f"{store.url}/signed"))
    store.pages = {"/signed": web_page("The merger costs nine million."), "/news": web_page("A merger is rumoured.")}
    site.urls = [f"{site.url}/", f"{site.url}/file", f"{store.url}/news"]
    site.job = {"name": "mine", "urls": site.urls, "fetch": {"provider": "direct", "domain_qps": 1000}}
    assert nightcrawl.run(site.job).urls.content_received == 3
    site.visits.clear()
    return site


@EVERY_ENGINE
async def test_no_tool_gives_an_agent_a_page_that_was_read_with_the_users_headers(wiki):
    async with served() as agent:
        assert [match["url"] for match in (await agent("find", text="merger"))["matches"]] == wiki.urls[2:]
        for tool, more in (("results", {}), ("results", {"table": "pages"}), ("read_page", {"url": wiki.urls[0]})):
            assert "no agent can see it" in await agent.refusal(tool, run="mine@1", **more)
        assert "another `name`" in await agent.refusal("run", job=wiki.job)


@EVERY_ENGINE
async def test_an_agents_job_gets_neither_the_headers_nor_a_stored_copy_that_was_read_with_them(wiki):
    job = wiki.job | {"name": "theirs", "reuse": "1d", "queries": [{"query": "merger", "provider": "library"}]}
    async with served() as agent:
        await agent("run", job=job)
        rows = (await agent("results", run="theirs"))["rows"]
    assert [row["reason"] for row in rows if not row["query"]] == ["refused", "refused", None]
    assert "closes" not in str(rows) and "million" not in str(rows) and "rumoured" in str(rows)
    assert wiki.visits and not any(visit.headers["Authorization"] for visit in wiki.visits)


async def test_the_user_who_resumes_an_agents_run_sends_no_headers_for_it(night, wiki):
    async with served() as agent:
        await agent("run", job=wiki.job | {"name": "theirs", "budget": {"calls": 0}})
    await asyncio.to_thread(night.resume, "theirs", max_calls=9)
    assert len(wiki.targets) == 2 and not any(visit.headers["Authorization"] for visit in wiki.visits)
