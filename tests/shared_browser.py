"""The browser that the tests share. A new window costs more than most tests do, so plain ones are reused."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from playwright.async_api import Error

from webagent.browser.guards.hosts import origin_of
from webagent.browser.launching.contexts import DEFAULT_VIEWPORT
from webagent.browser.launching.launch import Browser

PLAIN = {"viewport": DEFAULT_VIEWPORT, "storage_state": None}
MAX_USES = 20  # each session leaves its script in the tab
WIPE_SECONDS = 3


class Window:
    """Stands in for a new context: its "new" page is the one tab, wiped since it was last used."""

    def __init__(self, page, devtools):
        self.page, self.devtools, self.tracing = page, devtools, page.context.tracing
        self.session, self.uses, self.origins = None, 0, set()
        page.on("framenavigated", lambda frame: self.origins.add(origin_of(frame.url)))

    async def new_page(self):
        self.session, self.uses, self.origins = None, self.uses + 1, set()
        return self.page

    @property
    def can_be_wiped(self):
        """Only if its session kept to one tab and one origin, and left them in order."""
        if not self.session or self.session.dialogs.open.is_set() or self.uses == MAX_USES:
            return False
        is_alone = self.page.context.pages == [self.page] and self.page.viewport_size == DEFAULT_VIEWPORT
        return is_alone and self.origins - {""} == {origin_of(self.page.url)}

    async def wipe(self):
        stored = {"origin": origin_of(self.page.url), "storageTypes": "all"}
        await self.session.tabs.front.devtools.detach()
        await self.page.evaluate("sessionStorage.clear(); window.name = ''")
        await self.page.mouse.move(-1, -1)
        await self.page.goto("about:blank")
        await asyncio.gather(
            self.page.context.clear_cookies(),
            self.devtools.send("Storage.clearDataForOrigin", stored),
            self.devtools.send("Network.clearBrowserCache"),
            self.devtools.send("Page.resetNavigationHistory"),
        )


class SharedBrowser(Browser):
    reuses_windows = True

    def __init__(self, settings, playwright, processes):
        super().__init__(settings, playwright, processes)
        self.playwright, self._idle, self._lent = playwright, [], {}

    def stand_in(self, settings, playwright, processes):
        """For a new Browser: the same processes and windows, unless its settings ask for others."""
        if settings.browser or settings.cdp or settings.profile or settings.headed:
            return Browser(settings, playwright, processes)
        other = SharedBrowser(settings, playwright, self._processes)
        other._running, other._idle, other._turn = self._running, self._idle, self._turn
        return other

    @asynccontextmanager
    async def session(self, *arguments, **options):
        async with super().session(*arguments, **options) as session:
            if window := self._lent.get(session.page):
                window.session = session
            yield session

    async def _new_context(self, hosts, options, stack):
        if hosts.stays_public is None:  # its guard serves no other session, so its process need not last
            return await Browser(self.settings, self.playwright, stack)._new_context(hosts, options, stack)
        is_plain = options == PLAIN and not hosts.rules and hosts.stays_public is False
        if not (self.reuses_windows and is_plain):
            return await super()._new_context(hosts, options, stack)
        self._idle[:] = [window for window in self._idle if not window.page.is_closed()]
        if self._idle:
            window = self._idle.pop()
        else:
            context = await super()._new_context(hosts, options, AsyncExitStack())  # it outlives the session
            page = await context.new_page()
            window = Window(page, await context.new_cdp_session(page))
        self._lent[window.page] = window
        stack.push_async_callback(self._take_back, window)
        return window

    async def _take_back(self, window):
        del self._lent[window.page]
        if window.can_be_wiped:
            with suppress(Error, TimeoutError):  # the tab has crashed or hangs
                await asyncio.wait_for(window.wipe(), WIPE_SECONDS)
                self._idle.append(window)
                return
        with suppress(Error):
            await window.page.context.close()
