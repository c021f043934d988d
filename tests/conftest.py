from contextlib import closing

import pytest
from hypothesis import settings

from readagent.concurrency import blocking
from tests.servers import ChatServer, Site
from webagent.browser.launching.install import ensure_browser
from webagent.browser.launching.launch import launch

pytest_plugins = ["tests.webagent.apps.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def installed_browser():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEBAGENT_BROWSER", blocking(ensure_browser()))
        yield


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the user's cache, keys or CI flag."""
    monkeypatch.setenv("WEBAGENT_CACHE", str(tmp_path / "cache"))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "CI"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def site():
    with closing(Site()) as server:
        yield server


@pytest.fixture
def other_site():
    with closing(Site()) as server:
        yield server


@pytest.fixture
def chat():
    with closing(ChatServer()) as server:
        yield server


@pytest.fixture(scope="session")
async def browser():
    """One real browser for all tests; `async with browser.session(url)` gives each its own context."""
    async with launch() as running:
        yield running
