import pytest

from tests.webagent.tasks.running import TaskRunner


@pytest.fixture
def runner(browser, site, chat, tmp_path):
    return TaskRunner(browser, site, chat, tmp_path)
