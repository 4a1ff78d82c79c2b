import os
import signal
import threading
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("stage")

from cluster import MISSING, Cluster, find_programs  # noqa: E402
from inbox import Inbox  # noqa: E402
from nightcrawl.errors import SettingsError  # noqa: E402
from nightcrawl.providers.direct.browser.program import find_browser  # noqa: E402
from nightcrawl.sandbox import KEY, Sandbox  # noqa: E402
from nightcrawl.settings import VARIABLES, Settings  # noqa: E402
from simulation import Simulation  # noqa: E402
from stage import Night, plain_fetch, plain_search  # noqa: E402
from website import Site  # noqa: E402

LIFTED = 100_000


@pytest.fixture(autouse=True)
def _no_real_account(tmp_path, monkeypatch):
    """No test may see the developer's key, database, proxy or config folder, or reach past loopback."""
    for name in list(os.environ):
        if (
            name.startswith(("DEEPSEEK_", "NIGHTCRAWL_", "XDG_"))
            or name in VARIABLES
            or name.lower().endswith("_proxy")
        ):
            monkeypatch.delenv(name)
    for name in ("HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("DEEPSEEK_BASE_URL", "http://127.0.0.1:9")


@pytest.fixture(scope="session")
def cluster():
    if not find_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with Cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    """A new database on each engine. Mark a test `on("sqlite")` or `on("postgres")` to keep it to one."""
    if request.param == "sqlite":
        return str(tmp_path / "data" / "test.db")
    return request.getfixturevalue("cluster").create_database()


def pytest_collection_modifyitems(items):
    def is_wanted(item):
        mark = item.get_closest_marker("on")
        engine = getattr(item, "callspec", None) and item.callspec.params.get("address")
        return not (mark and engine) or engine in mark.args

    items[:] = filter(is_wanted, items)


@pytest.fixture
def sandbox():
    """Unlimited, recording, and with every page readable until a test stages something else."""
    service = Sandbox(LIFTED, LIFTED, record=True)
    service.search, service.fetch = plain_search, plain_fetch
    with service.in_thread():
        yield service


@pytest.fixture
def night(tmp_path, monkeypatch, sandbox, address):
    settings = {"DEEPSEEK_API_KEY": KEY, "DEEPSEEK_BASE_URL": sandbox.url, "NIGHTCRAWL_DB": address}
    for name, value in (settings | {"NIGHTCRAWL_SEARCH_QPS": LIFTED, "NIGHTCRAWL_FETCH_QPS": LIFTED}).items():
        monkeypatch.setenv(name, str(value))
    desk = Night(tmp_path, sandbox)
    yield desk
    for process in desk.processes:
        if process.popen.returncode is None:
            process.kill()


@pytest.fixture
def simulation(tmp_path, address):
    simulated = Simulation(address, tmp_path)
    yield simulated
    simulated.database.close()


@pytest.fixture
def new_site(monkeypatch):
    """Starts a site that a direct fetch may reach, each on a host of its own."""
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "127.0.0.0/8")
    monkeypatch.setenv("NIGHTCRAWL_DIRECT_QPS", str(LIFTED))
    hosts = (f"127.0.0.{n}" for n in range(1, 255))
    with ExitStack() as running:
        yield lambda: running.enter_context(Site(next(hosts)))


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def web(site, monkeypatch):
    """The site is the proxy, so it can be any host under .example and no name is looked up. Its targets are URLs."""
    monkeypatch.setenv("HTTP_PROXY", site.url)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("NIGHTCRAWL_PRIVATE_HOSTS", "*.example")
    return site


@pytest.fixture
def chromium():
    """For a test that renders pages."""
    try:
        return find_browser(Settings())
    except SettingsError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def inbox(monkeypatch):
    with Inbox(monkeypatch) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def pytest_sessionstart():
    """A shell's background job ignores SIGINT, and so would each command that a test starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
