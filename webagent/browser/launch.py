"""Starting and stopping browsers. Each session gets a context of its own, where the settings allow that."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from urllib.parse import unquote

from playwright.async_api import Browser as Chromium
from playwright.async_api import BrowserContext, Error, Playwright, async_playwright

from readagent.errors import InputError, SetupError
from webagent.browser.guard import confine, switch_off_preloading
from webagent.browser.hosts import Hosts
from webagent.browser.install import find_browser, is_root
from webagent.browser.secrets import Secrets
from webagent.browser.session import Session, first_line
from webagent.browser.settings import BrowserSettings
from webagent.browser.settle import NAVIGATION_MS
from webagent.browser.state import State, load_state

CLOSE_SECONDS = 10

_PROXY = re.compile(r"(\w+://)?(?:([^:]*):(.*)@)?((?:[\w.-]+|\[[\w:]+\])(?::\d+)?)/?")
_REMEDIES = {
    "XServer|X server|DISPLAY": "there is no screen to show it on",
    "sandbox|namespace": "its sandbox cannot start; allow unprivileged user namespaces, or install Chrome",
    "ProcessSingleton|SingletonLock|already in use": "another browser is using that profile",
}


@asynccontextmanager
async def launch(
    settings: BrowserSettings | None = None, playwright: Playwright | None = None
) -> AsyncIterator["Browser"]:
    async with AsyncExitStack() as processes:
        playwright = playwright or await processes.enter_async_context(async_playwright())
        yield Browser(settings or BrowserSettings(), playwright, processes)


class Browser:
    def __init__(self, settings: BrowserSettings, playwright: Playwright, processes: AsyncExitStack) -> None:
        self.settings, self._playwright, self._processes = settings, playwright, processes
        self.path = None if settings.cdp else find_browser(playwright, settings.browser)
        self._running: dict[object, Chromium] = {}  # a guard confines a whole process, so: by allowed hosts
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def session(
        self,
        url: str = "",
        *,
        folder: Path | None = None,
        settings: BrowserSettings | None = None,
        state: State | None = None,
    ) -> AsyncIterator[Session]:
        """A tab at `url`. Downloads go under `folder`; `settings` and `state` are this session's."""
        settings = settings or self.settings
        secrets, hosts = Secrets(settings.secret, url, settings.totp), Hosts(settings.allow)
        state = state or (load_state(Path(settings.state)) if settings.state else None)
        options = _context_options(settings, secrets)
        session = Session(secrets, hosts, settings.upload, folder)
        shared = settings.cdp or settings.profile
        async with (self._shared if shared else self._fresh)(hosts, options, state) as context:
            try:
                async with session.on(await context.new_page()):
                    if url:
                        await session.open(url)
                    yield session
            finally:
                for tab in list(session.tabs.all) if settings.cdp else ():
                    await _close(tab.page.close)

    @asynccontextmanager
    async def _fresh(
        self, hosts: Hosts, options: dict[str, Any], state: Any
    ) -> AsyncIterator[BrowserContext]:
        async with self._turn:
            if not (chromium := self._running.get(hosts.rules)) or not chromium.is_connected():
                chromium = self._running[hosts.rules] = await self._start(hosts)
        try:
            context = await chromium.new_context(storage_state=state, **options)
        except Error as error:
            raise InputError(f"the browser refused the login state or proxy: {first_line(error)}") from error
        try:
            yield context
        finally:
            await _close(context.close)

    @asynccontextmanager
    async def _shared(
        self, hosts: Hosts, options: dict[str, Any], state: Any
    ) -> AsyncIterator[BrowserContext]:
        """A profile or an attached browser has one context, so sessions take turns."""
        async with self._turn, AsyncExitStack() as stack:
            if self.settings.profile:
                context = await self._open_profile(Path(self.settings.profile), hosts, options, stack)
            else:
                context = await self._attach(self.settings.cdp or "", hosts, stack)
            if state:
                await context.add_cookies(state["cookies"])
            yield context

    async def _start(self, hosts: Hosts) -> Chromium:
        if hosts.rules:  # the guard needs a preference, and so a profile
            profile = Path(self._processes.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
            return cast(Chromium, (await self._open_profile(profile, hosts, {}, self._processes)).browser)
        with self._starting():
            chromium = await self._playwright.chromium.launch(**self._launch_options())
        self._processes.push_async_callback(_close, chromium.close)
        return chromium

    async def _open_profile(
        self, profile: Path, hosts: Hosts, options: dict[str, Any], stack: AsyncExitStack
    ) -> BrowserContext:
        try:  # given a folder that it cannot use, the browser would open the user's own profile
            profile.mkdir(0o700, parents=True, exist_ok=True)
            (profile / "Default").mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot keep a profile in {profile}: {error.strerror}") from error
        if hosts.rules:
            switch_off_preloading(profile)
        with self._starting():
            options = options | self._launch_options()
            context = await self._playwright.chromium.launch_persistent_context(profile, **options)
        stack.push_async_callback(_close, context.close)
        await confine(cast(Chromium, context.browser), hosts)
        return context

    async def _attach(self, address: str, hosts: Hosts, stack: AsyncExitStack) -> BrowserContext:
        address = address if "://" in address else f"http://{address}"
        with self._starting():
            chromium = await self._playwright.chromium.connect_over_cdp(address, timeout=NAVIGATION_MS)
        stack.push_async_callback(_close, chromium.close)  # this only disconnects
        await confine(chromium, hosts)
        return chromium.contexts[0]

    def _launch_options(self) -> dict[str, Any]:
        return {
            "executable_path": self.path,
            "headless": not self.settings.headed,
            "chromium_sandbox": not is_root(),  # it cannot start as root
            "handle_sigint": False,  # Ctrl-C must let us save the trajectory first
        }

    @contextmanager
    def _starting(self) -> Iterator[None]:
        try:
            yield
        except Error as error:
            if self.path is None:
                remedy = "start it with --remote-debugging-port=9222"
                raise SetupError(f"cannot attach to the browser ({first_line(error)}); {remedy}") from error
            said = re.sub(r"<launching>.*", "", error.message)  # its flags are no symptoms
            causes = (cause for symptom, cause in _REMEDIES.items() if re.search(symptom, said))
            cause = next(causes, first_line(error))
            raise SetupError(f"cannot start the browser {self.path}: {cause}") from error


def _context_options(settings: BrowserSettings, secrets: Secrets) -> dict[str, Any]:
    options: dict[str, Any] = {"viewport": {"width": 1280, "height": 720}}
    if settings.basic_auth:
        credentials = secrets.credentials(settings.basic_auth)
        options["http_credentials"] = dict(zip(("username", "password", "origin"), credentials, strict=True))
    if settings.proxy:
        options["proxy"] = _proxy(settings.proxy)
    return options


def _proxy(address: str) -> dict[str, str]:
    """It may hold a password, so no message repeats it."""
    if not (parts := _PROXY.fullmatch(address)):
        raise InputError("--proxy must look like http://host:3128 or http://user:password@host:3128")
    scheme, user, password, host = parts.groups("")
    login = {"username": unquote(user), "password": unquote(password)} if user else {}
    return {"server": f"{scheme or 'http://'}{host}", **login}


async def _close(close: Callable[[], Awaitable[None]]) -> None:
    """What will not close is killed when Playwright stops."""
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(close(), CLOSE_SECONDS)
