import pytest

from tests.webagent.tasks.running import Theatre


@pytest.fixture
def theatre(browser, site, chat, tmp_path):
    return Theatre(browser, site, chat, tmp_path)
