from contextlib import AsyncExitStack, closing

import pytest

from tests.webagent.apps.django_admin import Admin
from webagent.browser.actions import mouse, toggles


@pytest.fixture(scope="session")
def admin_process(tmp_path_factory):
    with closing(Admin(tmp_path_factory.mktemp("admin"))) as site:
        yield site


@pytest.fixture
def admin(admin_process):
    """Django's admin with its first records: 60 authors and 12 books."""
    admin_process.reset()
    return admin_process


@pytest.fixture
async def visit(browser, site):
    """`await visit(html)` is a session on that page."""
    async with AsyncExitStack() as sessions:
        yield lambda html: sessions.enter_async_context(browser.session(site.add("/", html)))


@pytest.fixture
def impatient(monkeypatch):
    """A target that is covered or disabled is refused after the fewest tries."""
    monkeypatch.setattr(mouse, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(toggles, "EFFECT_SECONDS", 0)
