"""What a check must know besides the page's content: messages that came and went, and whether it is ready."""

import asyncio
from collections import deque
from contextlib import suppress

from playwright.async_api import CDPSession, Error, Frame

from webagent.browser.guards.secrets import Secrets
from webagent.browser.snapshot.documents import WORLD, Process
from webagent.browser.tabs import Tabs
from webagent.page.tree import Node

MAX_MESSAGES = 200

_WATCH_SECONDS = 5
_REPORT = "reportMessage"
_WATCH = f"{WORLD}.watchMessages((text) => globalThis.{_REPORT}?.(text))"
_HTTP_STATUS = """() => {
  const [{ name, responseStatus } = {}] = performance.getEntriesByType("navigation");
  return name?.split("#")[0] === location.href.split("#")[0] ? responseStatus : 0;
}"""
_TIMERS = "() => window[Symbol.for('webagent.timers')]?.()"
_IS_LOADED = """() => {
  const signs = "[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])";
  const shows = (el) => el.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const busy = [...document.querySelectorAll(signs)].filter((el) => shows(el) && el.offsetWidth > 1);
  return document.readyState !== "loading" && !busy.length;
}"""


class Status:
    def __init__(self, tabs: Tabs, secrets: Secrets) -> None:
        self._tabs, self._dialogs, self._secrets, self._ask = tabs, tabs.dialogs, secrets, tabs.ask
        self._shown: deque[str] = deque(maxlen=MAX_MESSAGES)
        self._before: Node | None = None
        self._watched: set[CDPSession] = set()
        self.is_users_turn = False  # between two calls, when their own code may drive the page

    async def reset(self, before: Node | None) -> None:
        """An action is about to start on this page: what has been shown so far is not its doing."""
        self._shown.clear()
        self._before = before
        tab = self._tabs.front
        if tab.devtools and tab.devtools not in self._watched and not self._dialogs.open.is_set():
            self._watched.add(tab.devtools)
            self._tabs.listen(tab.page, framenavigated=self._navigated)
            with suppress(Error, TimeoutError):  # the tab has closed or hangs, as the action will find
                await asyncio.wait_for(self._watch(await tab.process), _WATCH_SECONDS)

    def messages(self) -> list[str]:
        """The short texts that a person could see appear since the last action, though they may be gone."""
        shown = dict.fromkeys(map(self._secrets.redact, self._shown))
        before = self._before.text() if shown and self._before else ""
        return [text for text in shown if text not in before]

    async def problem(self) -> str:
        """Why nothing can be said to be absent from the page; "" if it is there to be judged."""
        tab = self._tabs.front
        if self._dialogs.open.is_set():
            return self._secrets.redact(f"the page's {self._dialogs} is open")
        if tab.page.url.startswith("chrome-error:"):
            return "the browser shows an error page"
        if error := await self.http_error():
            return error
        is_loading = tab.settler.is_waiting or not await self._ask(_IS_LOADED)
        return "the page is still loading" if is_loading else ""

    async def is_idle(self) -> bool:
        """Whether nothing that we know of is about to change the page."""
        return not await self.problem() and await self._ask(_TIMERS) == 0

    async def http_error(self) -> str:
        status = await self._ask(_HTTP_STATUS)
        return f"the server answered HTTP {status}" if isinstance(status, int) and status >= 400 else ""

    def _navigated(self, frame: Frame) -> None:
        """A message outlives the page that our action leaves, but not one that the user leaves."""
        if self.is_users_turn and not frame.parent_frame:
            self._shown.clear()

    async def _watch(self, process: Process) -> None:
        process.devtools.on("Runtime.bindingCalled", lambda call: self._shown.append(call["payload"]))
        await process.install()
        await asyncio.gather(  # one trip: DevTools runs them in order
            process.devtools.send("Runtime.enable"),
            process.devtools.send("Runtime.addBinding", {"name": _REPORT, "executionContextName": WORLD}),
            process.run_in_every_document(_WATCH),
        )
