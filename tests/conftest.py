import asyncio
import gc
from contextlib import AsyncExitStack, closing, nullcontext

import pytest
from hypothesis import settings
from playwright.async_api import async_playwright

from readagent.concurrency import blocking
from tests.commands import run_in_process
from tests.servers import ChatServer, Site
from tests.shared_browser import SharedBrowser
from webagent.browser.launching import launch
from webagent.browser.launching.install import ensure_browser
from webagent.browser.settings import BrowserSettings

pytest_plugins = ["tests.webagent.apps.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """What has been imported is never garbage, and searching it again and again is slow."""
    gc.freeze()
    gc.set_threshold(50_000)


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
    """One real browser for all tests; `async with browser.session(url)` gives each a clean window."""
    async with async_playwright() as playwright, AsyncExitStack() as processes:
        yield SharedBrowser(BrowserSettings(), playwright, processes)


@pytest.fixture
def fresh_contexts(monkeypatch):
    """For tests of what sessions share: each gets a new context, as it does for a user."""
    monkeypatch.setattr(SharedBrowser, "reuses_windows", False)


@pytest.fixture
def shared_launch(browser, monkeypatch):
    """What would start Playwright and a browser of its own, as `run_async` does, gets the tests' instead."""
    monkeypatch.setattr(launch, "async_playwright", lambda: nullcontext(browser.playwright))
    monkeypatch.setattr(launch, "Browser", browser.stand_in)


@pytest.fixture
async def command(shared_launch, monkeypatch):
    """`command("look", url)` runs `webagent look URL` in this process. Not for async tests."""
    monkeypatch.setattr("asyncio.run", asyncio.get_running_loop().run_until_complete)  # the browser's loop
    return run_in_process
