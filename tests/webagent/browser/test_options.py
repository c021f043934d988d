"""Playwright's options for a context, traces, the sandbox, and browsers that cannot be used."""

import asyncio
import shlex
import stat
import zipfile

import pytest

from readagent.concurrency import blocking
from tests.webagent.browsing import act, seen
from webagent import AgentError, BrowserSettings
from webagent.browser.guards.secrets import Secrets
from webagent.browser.launching.contexts import context_options
from webagent.browser.launching.launch import launch

pytestmark = pytest.mark.usefixtures("fresh_contexts")

FACTS = """async () => [
  innerWidth, innerHeight, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone,
  matchMedia("(prefers-color-scheme: dark)").matches, navigator.maxTouchPoints,
  (await navigator.permissions.query({ name: "clipboard-read" })).state,
]"""


async def test_the_page_and_the_server_see_each_option(browser, site):
    settings = BrowserSettings(
        device="Pixel 7",
        viewport={"width": 500, "height": 600},
        locale="de-DE",
        timezone_id="Asia/Tokyo",
        color_scheme="dark",
        extra_http_headers={"X-Team": "qa: night"},
        permissions="clipboard-read",
    )
    url = site.add("/", '<meta name=viewport content="width=device-width"><a href=/next>Next</a>')
    async with browser.session(url, settings=settings) as session:
        assert await session.evaluate(FACTS) == [500, 600, "de-DE", "Asia/Tokyo", True, 1, "granted"]
        await act(session, "click", "Next")
    [request] = [request for request in site.received if request.path == "/next"]
    assert (request.headers["X-Team"], "Pixel 7" in request.headers["User-Agent"]) == ("qa: night", True)


async def test_a_trace_is_saved_after_a_failure_and_holds_the_secrets(
    browser, site, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("PASSWORD", "open-sesame")
    url = site.add("/", "<label>Password <input type=password></label>")
    settings = BrowserSettings(trace=True, secret="PASSWORD")
    with pytest.raises(ZeroDivisionError):
        async with browser.session(url, settings=settings, folder=tmp_path) as session:
            await act(session, "type", "Password", "{{PASSWORD}}")
            assert "open-sesame" not in await seen(session)
            raise ZeroDivisionError
    with zipfile.ZipFile(tmp_path / "trace.zip") as trace:
        assert b"open-sesame" in trace.read("trace.trace")
    assert stat.S_IMODE((tmp_path / "trace.zip").stat().st_mode) == 0o600
    assert "holds the secrets" in caplog.text


def test_a_video_goes_in_the_runs_folder(tmp_path):
    options = context_options(BrowserSettings(video=True), Secrets(), {}, tmp_path)
    assert options["record_video_dir"] == tmp_path / "video"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"viewport": "wide"}, "--viewport must be WIDTHxHEIGHT"),
        ({"viewport": {"width": 800}}, "--viewport must be WIDTHxHEIGHT"),
        ({"locale": "de_DE.UTF-8"}, "--locale must be a language tag"),
        ({"color_scheme": "black"}, "light, dark"),
        ({"extra_http_headers": "token"}, "Name: value"),
        ({"extra_http_headers": {"Key": "{{KEY}}"}}, "cannot hold a {{secret}}"),
        ({"http_credentials": {"username": "ada"}}, "name of an environment variable"),
        ({"cdp": "localhost:1", "locale": "de"}, "cannot go with --locale"),
        ({"device": "pixel 7"}, "did you mean 'Pixel 7'"),
        ({"trace": True}, "needs a folder"),
        ({"timezone_id": "Mars/Olympus"}, "refused an option.*Mars/Olympus"),
        ({"permissions": "flying"}, "refused an option.*flying"),
    ],
)
async def test_a_bad_option_is_named(browser, options, cause):
    with pytest.raises(AgentError, match=cause):
        async with browser.session(settings=BrowserSettings(**options)):
            pass


async def start(browser, /, **options):
    async with launch(BrowserSettings(**options), browser.playwright) as other, other.session():
        pass


@pytest.mark.parametrize("name", ["firefox", "/Applications/Safari.app/Contents/MacOS/Safari", "webkit"])
async def test_other_engines_are_refused(browser, name):
    with pytest.raises(AgentError, match="only Chrome, Chromium and Edge"):
        await start(browser, browser=name)


@pytest.mark.parametrize(
    ("user", "option", "variable", "is_on"),
    [(1000, True, "", True), (0, True, "", False), (1000, False, "", False), (1000, True, "0", False)],
)
async def test_the_sandbox_is_on_unless_root_or_told(
    browser, tmp_path, monkeypatch, user, option, variable, is_on
):
    wrapper, flags = tmp_path / "chromium", tmp_path / "flags"
    wrapper.write_text(f'#!/bin/sh\necho "$@" > {shlex.quote(str(flags))}\necho "No usable sandbox!" >&2\n')
    wrapper.chmod(0o755)
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setenv("WEBAGENT_SANDBOX", variable)
    with pytest.raises(AgentError, match=r"its sandbox cannot start.*--no-sandbox"):
        await start(browser, browser=wrapper, sandbox=option)
    assert ("--no-sandbox" not in flags.read_text().split()) == is_on


async def test_on_windows_blocking_code_gets_the_proactor_loop(monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        pass

    class Policy(asyncio.DefaultEventLoopPolicy):
        _loop_factory = Proactor

    async def kind_of_loop():
        return type(asyncio.get_running_loop())

    notebooks = asyncio.get_event_loop_policy()
    monkeypatch.setattr(asyncio, "WindowsProactorEventLoopPolicy", Policy, raising=False)
    monkeypatch.setattr("sys.platform", "win32")
    assert (blocking(kind_of_loop()), asyncio.get_event_loop_policy()) == (Proactor, notebooks)


async def test_the_address_bar_loads_no_hidden_pages_and_playwright_keeps_its_switches(browser):
    async with browser.session() as session:
        devtools = await session.page.context.browser.new_browser_cdp_session()
        targets = (await devtools.send("Target.getTargets", {"filter": [{}]}))["targetInfos"]
        flags = (await devtools.send("SystemInfo.getInfo"))["commandLine"].split()
    assert not [target["url"] for target in targets if "omnibox" in target["url"]]
    [disabled] = [flag for flag in flags if flag.startswith("--disable-features=")]
    assert "PaintHolding" in disabled
