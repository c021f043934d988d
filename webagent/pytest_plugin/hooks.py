"""Options, hooks and fixtures. They import and start nothing until a test asks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from readagent.errors import AgentError, InputError
from readagent.files import read_text
from readagent.settings import Settings
from webagent.browser.settings import BrowserSettings
from webagent.pytest_plugin.run import Run

if TYPE_CHECKING:
    from webagent.agent.sync_tab import Tab
    from webagent.pytest_plugin.recorded_tab import RecordedTab

_RECORDED_TAB: "pytest.StashKey[RecordedTab]" = pytest.StashKey()
_TASK_FILE = re.compile(r"^\W?steps\W?:.*?\b(do|goal|expect|extract|include)\W?:", re.MULTILINE | re.DOTALL)


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("webagent").addoption
    add("--webagent-url", metavar="URL", help="Where to start (default: base_url, or the file's own).")
    add("--webagent-model", metavar="NAME", help="A chat model. Without one, the local model reads.")
    add("--webagent-headed", action="store_true", help="Show the browser.")
    add("--webagent-record", action="store_true", help="Decide every step anew, and replace the recordings.")
    add("--webagent-frozen", action="store_true", default=None, help="Do not heal (default: if CI is set).")
    add("--webagent-no-frozen", action="store_false", dest="webagent_frozen", help="Heal, even in CI.")
    add("--webagent-var", action="append", default=[], metavar="NAME=VALUE", help="Set a task's variable.")
    add("--webagent-data", type=Path, metavar="FILE", help="Run each task file once for each row of this.")
    add("--webagent-out", type=Path, metavar="DIR", help="Where reports go (default: runs/pytest).")
    parser.addini("webagent_files", "Patterns of task files, besides test_*.yaml.", type="args")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "webagent: a task file of webagent")
    has_playwright = config.pluginmanager.has_plugin("playwright")
    config.pluginmanager.register(_PlaywrightsPage() if has_playwright else _TestsOwnPage())


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix not in (".yaml", ".yml"):
        return None
    is_listed = any(map(file_path.match, parent.config.getini("webagent_files")))
    is_test = file_path.name.startswith("test_") or parent.session.isinitpath(file_path)
    # Other plugins have test_*.yaml files too.
    if is_listed or (is_test and _looks_like_a_task(file_path)):
        from webagent.pytest_plugin.task_files import TaskFileCollector

        return TaskFileCollector.from_parent(parent, path=file_path)
    return None


def _looks_like_a_task(path: Path) -> bool:
    try:
        return bool(_TASK_FILE.search(read_text(path)))
    except InputError:  # it is empty, or no text
        return False


@pytest.hookimpl(trylast=True)  # so that it is reached only if the test has passed
def pytest_runtest_call(item: pytest.Item) -> None:
    if recorded := item.stash.get(_RECORDED_TAB, None):
        recorded.save()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: "pytest.CallInfo[None]") -> None:
    error = call.excinfo.value if call.when == "call" and call.excinfo else None
    if isinstance(error, Exception | pytest.fail.Exception) and _RECORDED_TAB in item.stash:
        item.stash[_RECORDED_TAB].report_failure(error)


@pytest.fixture(scope="session")
def webagent_settings(pytestconfig: pytest.Config) -> Settings:
    """How pages are read. Override it in conftest.py."""
    return Settings(model=pytestconfig.getoption("webagent_model"))


@pytest.fixture(scope="session")
def webagent_browser(pytestconfig: pytest.Config) -> BrowserSettings:
    """The browser's options, and the secrets. Override it in conftest.py."""
    return BrowserSettings(headed=pytestconfig.getoption("webagent_headed"))


@pytest.fixture(scope="session")
def webagent_url(pytestconfig: pytest.Config) -> str | None:
    """Where tabs and task files start. Override it in conftest.py to start your app first."""
    url: str | None = pytestconfig.getoption("webagent_url")
    return url


@pytest.fixture
def _webagent_start(request: pytest.FixtureRequest, webagent_url: str | None) -> str | None:
    """`base_url` may be pytest-base-url's or the project's own, of any scope."""
    try:
        url = webagent_url or request.getfixturevalue("base_url")
    except pytest.FixtureLookupError as error:
        if error.argname != "base_url":
            raise
        return None
    return str(url) if url else None


@pytest.fixture(scope="session")
def _webagent_run(
    pytestconfig: pytest.Config, webagent_settings: Settings, webagent_browser: BrowserSettings
) -> Iterator[Run]:
    run = Run(pytestconfig, webagent_settings, webagent_browser)
    with run.stack:
        yield run


@pytest.fixture
def tab(
    request: pytest.FixtureRequest, _webagent_run: Run, _webagent_start: str | None, _webagent_page: object
) -> Iterator["Tab"]:
    """A page that takes instructions in words, and records them beside the test."""
    from webagent.pytest_plugin.recorded_tab import recorded_tab

    try:
        with recorded_tab(_webagent_run, request.node, _webagent_start, _webagent_page) as recorded:
            request.node.stash[_RECORDED_TAB] = recorded
            yield recorded.tab
            del request.node.stash[_RECORDED_TAB]
    except AgentError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


class _PlaywrightsPage:
    @pytest.fixture
    def _webagent_page(self, page: object) -> object:
        return page


class _TestsOwnPage:
    @pytest.fixture
    def _webagent_page(self, request: pytest.FixtureRequest) -> object:
        return request.getfixturevalue("page") if "page" in request.fixturenames else None
