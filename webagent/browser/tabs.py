"""A run's tabs: which is in front, which navigations failed, and whether a tab still answers."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Error, Page, Request, Response

from webagent.browser.events.dialogs import Dialogs
from webagent.browser.events.log import PageLog
from webagent.browser.events.requests import Requests
from webagent.browser.events.settle import NAVIGATION_MS, Settler
from webagent.browser.guards.hosts import Hosts
from webagent.errors import ActionError, BrowserError

HANG_SECONDS = 45  # a heavy page on a loaded machine may be silent for half of that
POPUP_SECONDS = 10


class OpenPage:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.settler = Settler(page)
        self.devtools: CDPSession | None = None
        self.crashed = False
        self.status = 0
        self.method = "GET"  # by which its document was asked for
        self.asked_at: float | None = None  # when it asked for a document that has not come yet


class Tabs:
    def __init__(self, hosts: Hosts, log: PageLog, dialogs: Dialogs) -> None:
        self.all: list[OpenPage] = []
        self.front: OpenPage
        self.failure = ""  # why the last navigation of a tab led nowhere
        self.on_download: Callable[[Any], None] = lambda _: None
        self.on_navigation: Callable[[], None] = lambda: None
        self.requests = Requests(self._is_ours)
        self._hosts, self._log, self._dialogs = hosts, log, dialogs
        self._listeners = ExitStack()
        self._no_popup_due = asyncio.Event()

    async def start(self, page: Page) -> None:
        self.listen(page.context, "request", self._asked)
        self.listen(page.context, "response", self._answered)
        self.listen(page.context, "requestfailed", self._failed)
        await self._adopt(page)

    async def close(self) -> None:
        """Stop listening: the page may be the user's own, and live on."""
        self._listeners.close()
        for tab in self.all:
            await tab.settler.close()

    def listen(
        self, source: Page | BrowserContext | CDPSession, event: Any, handler: Callable[..., Any]
    ) -> None:
        source.on(event, handler)
        self._listeners.callback(source.remove_listener, event, handler)

    def holding(self, page: Page | None) -> OpenPage | None:
        return next((tab for tab in self.all if tab.page is page), None)

    def numbered(self, number: str) -> OpenPage:
        if not number.strip().isdecimal() or not 1 <= int(number) <= len(self.all):
            raise ActionError(f"there is no tab {number}")
        return self.all[int(number) - 1]

    def check(self) -> None:
        if self.front.crashed:
            raise BrowserError("the tab crashed")
        if not self.all:
            raise BrowserError("the tab or the browser was closed")

    async def settle(self, until_change: bool = False) -> None:
        """Wait for the tab in front, and for the one that it opens or leaves in front of it."""
        tab = self.front
        await tab.settler.settle(until_change)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._no_popup_due.wait(), POPUP_SECONDS)
        self._no_popup_due.set()
        if self.front is not tab:
            await self.front.settler.settle()

    async def watch(self) -> None:
        """Returns only if the tab in front hangs or dies, when a call to it may never be answered."""
        while self.all and not self.front.crashed:
            await asyncio.sleep(1)
            if (tab := self.front).asked_at:  # a tab keeps silent while it waits for a server
                if time.monotonic() - tab.asked_at > NAVIGATION_MS / 1000:
                    await self.stop_loading()
                continue
            try:
                with suppress(Error):
                    await asyncio.wait_for(tab.page.evaluate("0"), HANG_SECONDS)
            except TimeoutError:
                if not tab.asked_at:
                    return

    async def stop_loading(self) -> None:
        if (tab := self.front).devtools and tab.asked_at:
            self.failure, tab.asked_at = f"the server did not answer in {NAVIGATION_MS // 1000} seconds", None
            with suppress(Error):
                await tab.devtools.send("Page.stopLoading")

    async def _adopt(self, page: Page) -> None:
        """A tab that one of ours opens comes to the front, as it does for a person."""
        self.front = tab = OpenPage(page)
        self.all.append(tab)
        self._no_popup_due.set()
        self.listen(page, "popup", self._adopt)
        self.listen(page, "close", lambda _: self._forget(tab))
        self.listen(page, "crash", lambda _: setattr(tab, "crashed", True))
        self.listen(page, "download", self._downloading)
        self.listen(page, "framenavigated", lambda frame: frame.parent_frame or self.on_navigation())
        for event, handler in self._log.handlers(page).items():
            self.listen(page, event, handler)
        with suppress(Error):  # it has closed already
            await tab.settler.start()
            tab.devtools = await page.context.new_cdp_session(page)
            # Playwright tells of a popup only once its server has answered.
            self.listen(tab.devtools, "Page.windowOpen", lambda _: self._no_popup_due.clear())
            self.listen(tab.devtools, "Page.javascriptDialogClosed", lambda _: self._dialogs.closed(page))
            await tab.devtools.send("Page.enable")

    def _forget(self, tab: OpenPage) -> None:
        self.all.remove(tab)
        self._dialogs.closed(tab.page)
        self.requests.left_page()
        if self.front is tab and self.all:
            self.front = self.all[-1]

    def _downloading(self, download: Any) -> None:
        self._no_popup_due.set()
        self.on_download(download)

    def _asked(self, request: Request) -> None:
        self.requests.asked(request)
        if tab := self._navigated_by(request):
            tab.asked_at = time.monotonic()

    def _answered(self, response: Response) -> None:
        self.requests.answered(response)
        if tab := self._navigated_by(response.request):
            tab.asked_at, tab.status, tab.method = None, response.status, response.request.method
            self.requests.left_page()

    def _failed(self, request: Request) -> None:
        is_refused = request.is_navigation_request() and not self._hosts.allows(request.url)
        self.requests.failed(request, "net::ERR_BLOCKED_BY_CLIENT" if is_refused else request.failure or "")
        if tab := self._navigated_by(request):
            tab.asked_at = None
        elif not _opens_popup(request):
            return
        if is_refused:
            self.failure = self._hosts.refusal(request.url)
            self._no_popup_due.set()
        elif tab and request.failure == "net::ERR_HTTP_RESPONSE_CODE_FAILURE":  # an error with no body
            self.failure = f"the server answered HTTP {tab.status}"
        elif request.failure != "net::ERR_ABORTED":  # a download, or a navigation that another replaced
            self.failure = f"the page did not load: {request.failure}"

    def _is_ours(self, request: Request) -> bool:
        """Of a frame's documents only a form counts: the others may be anybody's."""
        if _opens_popup(request):
            return True
        if request.service_worker or not self.holding(request.frame.page):
            return False
        return not (
            request.is_navigation_request() and request.frame.parent_frame and request.method == "GET"
        )

    def _navigated_by(self, request: Request) -> OpenPage | None:
        if not request.is_navigation_request() or _opens_popup(request) or request.frame.parent_frame:
            return None
        return self.holding(request.frame.page)


def _opens_popup(request: Request) -> bool:
    with suppress(Error):  # Playwright has no frame for it yet
        return not request.frame
    return request.is_navigation_request()
