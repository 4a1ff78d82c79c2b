import pytest

from nightcrawl.providers.direct.fetch import DirectClient
from nightcrawl.providers.site_requests import PageRequest
from nightcrawl.settings import Where, load_settings
from website import Site


@pytest.fixture
def site():
    with Site() as serving:
        yield serving


@pytest.fixture
def client(monkeypatch):
    """Makes a client from settings. Loopback is allowed unless they say otherwise."""

    def make(**variables):
        for name, value in ({"NIGHTCRAWL_PRIVATE_HOSTS": "127.0.0.1"} | variables).items():
            monkeypatch.setenv(name, str(value))
        return DirectClient(load_settings(Where()))

    return make


@pytest.fixture
def fetch(client, site):
    """Serves one answer, and gives the reply that comes of it."""

    async def fetch_one(answer, settings=None, **request):
        site.pages["/docs/page"] = answer
        async with client(**settings or {}) as direct:
            return await direct.page(PageRequest(f"{site.url}/docs/page", **request))

    return fetch_one
