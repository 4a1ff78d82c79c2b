import asyncio
import io
import os
import signal
import subprocess
import sys
import time
from contextlib import aclosing
from pathlib import Path

import pytest

from nightcrawl.providers.direct.parsing import pool
from nightcrawl.providers.direct.parsing.documents import Document
from nightcrawl.providers.direct.parsing.pool import ParserPool
from website import Answer

# The real process, with a parser that runs each body as a statement. The answer is `said`.
OBEDIENT = """
import os, re, signal, sys
from nightcrawl.providers.direct.parsing import process
def obey(document, body):
    exec(body, globals())
    return globals().pop("said", "read")
process._parse = obey
process.serve(float(sys.argv[1]))
"""
SPIN = "re.match('(a+)+b', 'a' * 99)"


def ask(parsers, statement):
    body = io.BytesIO()
    body.write(statement.encode())
    return parsers.parse(Document("https://a.example/", "text/plain", None, False, False), body)


class Pool(ParserPool):
    aclose = ParserPool.close


@pytest.fixture
async def parsers():
    async with aclosing(Pool(0.3, OBEDIENT)) as made:
        yield made


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("1 / 0", "failed on this page (ZeroDivisionError)"),
        ("os.abort()", "crashed"),
        (SPIN, "did not finish"),
        ("bytearray(2**30)", "more memory"),
    ],
)
async def test_a_page_that_raises_crashes_or_hangs_costs_no_other_page(parsers, statement, said):
    before, bad, after = await asyncio.gather(*(ask(parsers, each) for each in ("said = 1", statement, "said = 2")))
    assert (before, after) == (1, 2) and said in str(bad)


async def test_a_parser_is_light_and_holds_no_key(parsers, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-0123456789")
    load = "import nightcrawl.providers.direct.parsing.extract"
    modules, variables = await ask(parsers, f"{load}; said = list(sys.modules), list(os.environ)")
    assert not {"aiohttp", "asyncio", "pydantic", "sqlalchemy", "pypdfium2", "publicsuffixlist"} & set(modules)
    assert "DEEPSEEK_API_KEY" not in variables


async def test_printing_and_ctrl_c_disturb_nothing(parsers, capfd):
    assert await ask(parsers, "print('noise', flush=True); os.write(2, b'noise'); os.kill(os.getpid(), 2)") == "read"
    assert capfd.readouterr() == ("", "")


async def test_a_caller_that_gives_up_leaves_the_others_their_own_answers(parsers):
    await ask(parsers, "")
    first, second = (asyncio.ensure_future(ask(parsers, f"said = {n}")) for n in (1, 2))
    await asyncio.sleep(0)
    first.cancel()
    assert await second == 2


async def test_a_parser_that_was_killed_while_idle_is_replaced_and_no_page_is_blamed(parsers):
    os.kill(await ask(parsers, "said = os.getpid()"), signal.SIGKILL)
    assert await ask(parsers, "") == "read"


async def test_a_process_that_cannot_start_is_an_error_and_no_endless_wait():
    async with aclosing(Pool(program="raise SystemExit")) as broken:
        with pytest.raises(OSError, match="did not start"):
            await ask(broken, "")


async def test_no_process_starts_before_there_is_a_body_to_parse(fetch, monkeypatch):
    monkeypatch.setattr(pool.asyncio, "create_subprocess_exec", pytest.fail)
    assert (await fetch(Answer(status=304), etag='"1"')).status == 304


SCRIPT = """
import asyncio, io, sys, threading
from nightcrawl.providers.direct.parsing.documents import Document
from nightcrawl.providers.direct.parsing.pool import ParserPool

async def main():
    parsers = ParserPool(600, sys.argv[1])
    body = io.BytesIO()
    body.write(sys.argv[2].encode())
    await parsers.parse(Document("", "", None, False, False), body)

threading.Thread(target=asyncio.run, args=[main()]).start()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, a busy parser ends at its limit of CPU time")
def test_a_busy_parser_started_from_a_thread_of_an_unguarded_script_dies_with_its_parent(tmp_path):
    def wait_for(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def is_dead():
        try:
            return ") Z" in Path(f"/proc/{note.read_text()}/stat").read_text()
        except OSError:
            return True

    note = tmp_path / "pid"
    (tmp_path / "script.py").write_text(SCRIPT)
    statement = f"open({str(note)!r}, 'w').write(str(os.getpid())); {SPIN}"
    parent = subprocess.Popen([sys.executable, tmp_path / "script.py", OBEDIENT, statement])
    try:
        wait_for(lambda: note.exists() and note.read_text())
    finally:
        parent.kill()
        parent.wait()
    wait_for(is_dead)
