"""Ways to be signed in: a saved login, a profile, a running browser, basic auth; and a proxy."""

import asyncio
import base64
import shlex
import stat
import subprocess

import pytest

from tests.commands import command_line
from tests.servers import Reply
from tests.webagent.browsing import act, seen, until
from webagent import AgentError, BrowserSettings
from webagent.browser.launching.launch import launch
from webagent.errors import ActionError

pytestmark = pytest.mark.usefixtures("fresh_contexts", "shared_launch")


@pytest.fixture
def members(site):
    site.add("/login", "<form method=post action=/in><button>Sign in</button></form>")
    site.add(
        "/in",
        Reply("<script>localStorage.name = 'Ada'</script>in", headers={"Set-Cookie": "id=7; Max-Age=999"}),
    )
    greeting = "<body><script>document.write('Hello, ' + localStorage.name)</script>"
    site.add("/", lambda request: greeting if request.headers["Cookie"] == "id=7" else "Who are you?")
    return site


async def greeting(settings, url):
    async with launch(settings) as browser, browser.session(url) as session:
        return await seen(session)


async def address_in(profile):
    port = profile / "DevToolsActivePort"
    await until(lambda: port.exists() and "\n" in port.read_text())
    return f"http://127.0.0.1:{port.read_text().split()[0]}"


@pytest.mark.parametrize("ending", ["enter", "close"])
async def test_a_person_signs_in_once(browser, members, tmp_path, ending):
    """The person is played over CDP, in a browser that needs no screen."""
    wrapper, state = tmp_path / "chromium", tmp_path / "state.json"
    flags = f"--headless --remote-debugging-port=0 --user-data-dir={shlex.quote(str(tmp_path))}"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.quote(browser.path)} "$@" {flags}\n')
    wrapper.chmod(0o755)
    line = command_line("webagent", "login", f"{members.url}/login", "--save", state, "--browser", wrapper)
    login = await asyncio.create_subprocess_exec(*line, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    assert b"Sign in" in await login.stderr.readline()
    window = await browser.playwright.chromium.connect_over_cdp(await address_in(tmp_path))
    [page] = [page for context in window.contexts for page in context.pages if "login" in page.url]
    await page.click("button")
    await page.wait_for_url("**/in")
    await (page.close() if ending == "close" else login.communicate(b"\n"))
    assert await login.wait() == 0
    assert stat.S_IMODE(state.stat().st_mode) == 0o600
    async with browser.session(members.url, settings=BrowserSettings(state=state)) as session:
        assert await seen(session) == "Hello, Ada"
    async with browser.session(members.url) as session:
        assert await seen(session) == "Who are you?"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "not a saved login"),
        ("{", "not a saved login"),
        ('{"version": 9}', "upgrade"),
        ('{"cookies": [{}]}', "refused"),
    ],
)
async def test_a_bad_state_file(browser, tmp_path, content, cause):
    (tmp_path / "state.json").write_text(content)
    with pytest.raises(AgentError, match=cause):
        async with browser.session(settings=BrowserSettings(state=tmp_path / "state.json")):
            pass


async def test_a_profile_lasts(members, tmp_path):
    settings = BrowserSettings(profile=tmp_path / "profile", allow="127.0.0.1")
    async with launch(settings) as browser, browser.session(f"{members.url}/login") as session:
        await act(session, "click", "Sign in")
        with pytest.raises(AgentError, match="another browser is using"):
            await greeting(settings, members.url)
    assert await greeting(settings, members.url) == "Hello, Ada"


async def test_attaching_uses_a_persons_login_and_leaves_their_tabs(browser, members, other_site, tmp_path):
    forbidden = other_site.add("/", "elsewhere").replace("127.0.0.1", "localhost")
    members.add("/hop", Reply("", 302, {"Location": forbidden}))
    person = await browser.playwright.chromium.launch_persistent_context(
        tmp_path, executable_path=browser.path, args=["--remote-debugging-port=0"]
    )
    [theirs] = person.pages
    await theirs.goto(f"{members.url}/in")
    settings = BrowserSettings(cdp=await address_in(tmp_path), allow="127.0.0.1")
    async with launch(settings) as attached, attached.session(members.url) as session:
        assert await seen(session) == "Hello, Ada"
        with pytest.raises(ActionError, match="allowed hosts"):
            await act(session, "goto", text=f"{members.url}/hop")
        with pytest.raises(ActionError, match="no tab 2"):
            await act(session, "switch_tab", text="2")
        assert other_site.paths == []
        await theirs.goto(forbidden)
    await until(lambda: person.pages == [theirs])
    assert await theirs.inner_text("body") == "elsewhere"
    await person.close()


def challenge(header, status, answer, page):
    expected = f"Basic {base64.b64encode(b'ada:p@ss:word').decode()}"
    return lambda request: (
        page(request) if request.headers[answer] == expected else Reply("", status, {header: "Basic"})
    )


async def test_basic_auth_goes_to_its_origin_alone(browser, site, other_site, monkeypatch):
    monkeypatch.setenv("LOGIN", "ada:p@ss:word")
    for server in (site, other_site):
        server.add(
            "/", challenge("WWW-Authenticate", 401, "Authorization", lambda r: r.headers["Authorization"])
        )
    async with browser.session(site.url, settings=BrowserSettings(http_credentials="LOGIN")) as session:
        assert await seen(session) == "Basic {{LOGIN}}"
        with pytest.raises(ActionError):
            await act(session, "goto", text=other_site.url)
    assert {request.headers["Authorization"] for request in other_site.received} == {None}
    async with browser.session(site.url.replace("//", "//ada:p%40ss%3Aword@")) as session:
        assert session.url == f"{site.url}/"
    with pytest.raises(AgentError, match="--basic-auth"):
        async with browser.session(site.url):
            pass


async def test_a_proxy_with_a_password(browser, site, other_site):
    url = site.add("/", "direct")
    other_site.add(url, challenge("Proxy-Authenticate", 407, "Proxy-Authorization", lambda _: "by proxy"))
    settings = BrowserSettings(proxy=f"ada:p%40ss%3Aword@127.0.0.1:{other_site.port}")
    async with browser.session(url, settings=settings) as session:
        assert await seen(session) == "by proxy"
    assert site.paths == []


async def test_a_bad_profile_or_proxy_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(AgentError, match="cannot keep a profile"):
        await greeting(BrowserSettings(profile=tmp_path / "file"), "")
    with pytest.raises(AgentError, match="--proxy must look like"):
        await greeting(BrowserSettings(proxy="http://[host"), "")


def test_options_that_clash_are_refused(command, tmp_path):
    done = command("look", "http://127.0.0.1/", "--profile", tmp_path, "--state", tmp_path / "s.json")
    assert (done.returncode, "cannot go with --state" in done.stderr) == (2, True)
