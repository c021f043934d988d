"""A run's tabs: which is in front, which navigations failed, and whether a tab still answers."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from playwright.async_api import BrowserContext, CDPSession, Dialog, Error, Page, Request, Response

from readagent.errors import SetupError
from webagent.browser.events.dialogs import Dialogs
from webagent.browser.events.downloads import Downloads
from webagent.browser.events.log import PageLog
from webagent.browser.events.requests import Requests, opens_popup
from webagent.browser.events.settle import NAVIGATION_MS, SCRIPT, Settler
from webagent.browser.guards.hosts import Hosts
from webagent.browser.snapshot.documents import Process
from webagent.errors import ActionError, BrowserError

T = TypeVar("T")

HANG_SECONDS = 45  # a heavy page on a loaded machine may be silent for half of that
PATIENCE_SECONDS = 150  # for any one thing, even from a tab that still answers
POPUP_SECONDS = 10


@dataclass(eq=False)
class OpenPage:
    page: Page
    settler: Settler
    process: asyncio.Task[Process]  # a popup is in front before DevTools has reached it
    devtools: CDPSession | None = None  # of that process
    crashed: bool = False
    method: str = "GET"  # by which its document was asked for
    asked_at: float | None = None  # when it asked for a document that has not come yet


class Tabs:
    def __init__(self, hosts: Hosts, log: PageLog, dialogs: Dialogs) -> None:
        self.all: list[OpenPage] = []
        self.front: OpenPage
        self.failure = ""  # why the last navigation of a tab led nowhere
        self.seen_until = 0.0  # how long the last snapshot stands for the page, unless that is used first
        self.dialogs = dialogs
        self.requests = Requests(self.holding)
        self._hosts, self._log = hosts, log
        self._listeners = ExitStack()
        self._releases: list[Callable[[], Awaitable[None]]] = []  # of borrowed pages
        self._no_popup_due = asyncio.Event()

    async def start(self, page: Page, downloads: Downloads | None) -> None:
        """With no `downloads` the page is borrowed, and its downloads and dialogs are left to its owner."""
        if (browser := page.context.browser) and browser.browser_type.name != "chromium":
            raise SetupError("the page must be in Chrome, Chromium or Edge")
        self.listen(page.context, request=self._asked, response=self._answered, requestfailed=self._failed)
        if downloads:
            self.listen(page.context, dialog=self._on_dialog)
        await self._adopt(page, downloads)

    async def close(self) -> None:
        """Stop listening: the page may be the user's own, and live on."""
        self._listeners.close()
        releasing = asyncio.gather(*(release() for release in self._releases), return_exceptions=True)
        with suppress(TimeoutError):  # a hung frame never answers
            await asyncio.wait_for(releasing, 1)

    def listen(self, source: Page | BrowserContext | CDPSession, **handlers: Callable[..., Any]) -> None:
        for event, handler in handlers.items():
            source.on(event, handler)  # type: ignore[call-overload]
            self._listeners.callback(source.remove_listener, event, handler)

    def holding(self, page: Page | None) -> OpenPage | None:
        return next((tab for tab in self.all if tab.page is page), None)

    def numbered(self, number: str) -> OpenPage:
        if not number.strip().isdecimal() or not 1 <= int(number) <= len(self.all):
            raise ActionError(f"there is no tab {number}")
        return self.all[int(number) - 1]

    async def settle(self, until_change: bool = False) -> None:
        """Wait for the tab in front, and for the one that it opens or leaves in front of it."""
        self.seen_until = 0
        tab = self.front
        await tab.settler.settle(until_change)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._no_popup_due.wait(), POPUP_SECONDS)
        self._no_popup_due.set()
        if self.front is not tab:
            await self.front.settler.settle()

    async def attend(self, work: Coroutine[Any, Any, T], limit: float | None = PATIENCE_SECONDS) -> T | None:
        """The result of `work`, or None if a dialog stops the page. Raises if the tab hangs or dies."""
        if self.dialogs.open.is_set():
            work.close()
            return None
        working = asyncio.create_task(work)
        tasks = [working, asyncio.create_task(self.dialogs.open.wait()), asyncio.create_task(self._watch())]
        try:
            await asyncio.wait(tasks, timeout=limit, return_when="FIRST_COMPLETED")
        finally:
            for task in tasks:
                task.cancel()
        if self.front.crashed or not self.all:
            raise BrowserError("the tab crashed" if self.all else "the tab or the browser was closed")
        if not (working.done() or self.dialogs.open.is_set()):
            raise BrowserError("the tab hung: it stopped answering")
        return working.result() if working.done() else None

    async def ask(self, script: str) -> Any:
        """None while a dialog is open, or the tab is between two documents."""
        with suppress(Error):
            return await self.attend(self.front.page.evaluate(script))
        return None

    async def stop_loading(self) -> None:
        if (tab := self.front).devtools and tab.asked_at:
            self.failure, tab.asked_at = f"the server did not answer in {NAVIGATION_MS // 1000} seconds", None
            with suppress(Error):
                await tab.devtools.send("Page.stopLoading")

    async def _watch(self) -> None:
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

    async def _adopt(self, page: Page, downloads: Downloads | None) -> None:
        """A tab that one of ours opens comes to the front, as it does for a person."""
        self.front = tab = OpenPage(page, Settler(page), asyncio.create_task(Process.attach(page.main_frame)))
        self.all.append(tab)
        self._no_popup_due.set()
        self.listen(page, **self._log.handlers(page))
        self.listen(page, **tab.settler.handlers())
        self.listen(page, popup=lambda popup: self._adopt(popup, downloads))
        self.listen(page, close=lambda _: self._forget(tab), crash=lambda _: setattr(tab, "crashed", True))
        self.listen(page, download=lambda _: self._no_popup_due.set())
        if downloads:
            self.listen(page, download=downloads.add)
        with suppress(Error):  # it has closed already
            script, process = await asyncio.gather(page.add_init_script(SCRIPT), tab.process)
            tab.devtools = process.devtools
            if not downloads:
                self._releases += [script.close, tab.devtools.detach]
            # Playwright tells of a popup only once its server has answered.
            tab.devtools.on("Page.windowOpen", lambda _: self._no_popup_due.clear())
            tab.devtools.on("Page.javascriptDialogClosed", lambda _: self.dialogs.closed(page))
            await tab.devtools.send("Page.enable")

    def _forget(self, tab: OpenPage) -> None:
        self.all.remove(tab)
        self.dialogs.closed(tab.page)
        self.requests.left_page()
        if self.front is tab and self.all:
            self.front = self.all[-1]

    def _on_dialog(self, dialog: Dialog) -> None:
        if dialog.page is None or self.holding(dialog.page):  # not a person's tab in the same browser
            self.dialogs.add(dialog)

    def _asked(self, request: Request) -> None:
        self.requests.asked(request)
        if tab := self._navigated_by(request):
            tab.asked_at = time.monotonic()

    def _answered(self, response: Response) -> None:
        if tab := self._navigated_by(response.request):
            tab.asked_at, tab.method = None, response.request.method
            self.requests.left_page()

    def _failed(self, request: Request) -> None:
        is_refused = request.is_navigation_request() and not self._hosts.allows(request.url)
        if is_refused:
            self.requests.forget(request)  # it never left
        if tab := self._navigated_by(request):
            tab.asked_at = None
        elif not opens_popup(request):
            return
        if is_refused:
            self.failure = self._hosts.refusal(request.url)
            self._no_popup_due.set()
        elif request.failure == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" and request.existing_response:
            self.failure = f"the server answered HTTP {request.existing_response.status}"  # with no body
        elif request.failure != "net::ERR_ABORTED":  # a download, or a navigation that another replaced
            self.failure = f"the page did not load: {request.failure}"

    def _navigated_by(self, request: Request) -> OpenPage | None:
        if not request.is_navigation_request() or opens_popup(request) or request.frame.parent_frame:
            return None
        return self.holding(request.frame.page)
