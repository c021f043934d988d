"""Waiting until a tab has finished reacting: settle.js watches the document, and this file its requests."""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from playwright.async_api import Error, Frame, Page, Request

from webagent.browser.events.requests import HABIT, kind_of

NAVIGATION_MS = 30_000
ACTION_SECONDS = 5  # the longest wait for what an action set off
LOAD_SECONDS = 3  # and for what a new document goes on to fetch
BLANK_SECONDS = 30  # for an app that draws itself to show anything
IDLE_SECONDS = 4  # the same, if it fetches nothing meanwhile
APP_SECONDS = 10  # and from then on, while it goes on fetching
OVERDUE_SECONDS = 15  # a request that takes this much longer is a line that the page keeps open

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_SETTLE = "options => window[Symbol.for('webagent.settle')]?.(options) ?? 'absent'"
_STAGE = "() => window[Symbol.for('webagent.stage')]?.()"
_WORKERS = "() => [...(window[Symbol.for('webagent.workers')] ?? [])]"
_AWAITED = ("document", "fetch", "xhr", "script", "stylesheet")


class Settler:
    """One for each tab."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._undo = AsyncExitStack()
        self._open: dict[Request, str] = {}  # each request in flight, by its kind
        self._awaited: set[Request] = set()
        self._made: Counter[str] = Counter()
        self._answered = asyncio.Event()
        self._framed = False  # a frame has loaded a document
        self._is_new = False  # the document has loaded, and may yet have to draw itself
        self._loaded_at = self._drawn_at = self._headway_at = self._deadline = 0.0
        self._overdue: dict[Request, float] = {}  # those that outlasted our wait, and when to give them up

    @property
    def is_waiting(self) -> bool:
        """Whether the page still waits for an answer to what it last did."""
        return any(request in self._open and time.monotonic() < end for request, end in self._overdue.items())

    async def start(self) -> None:
        for event, handler in [
            ("request", self._asked),
            ("requestfinished", self._ended),
            ("requestfailed", self._ended),
            ("domcontentloaded", self._loaded),
        ]:
            self._page.on(event, handler)  # type: ignore[call-overload]
            self._undo.callback(self._page.remove_listener, event, handler)
        await self._undo.enter_async_context(await self._page.add_init_script(_SCRIPT))

    async def close(self) -> None:
        """Stop listening to the page, which may be the user's own and live on."""
        with suppress(Error, TimeoutError):  # a hung frame never answers
            await asyncio.wait_for(self._undo.aclose(), 1)

    def begin(self) -> None:
        """An action is about to start: what is in flight now, or is asked for again, is not its doing."""
        self._awaited.clear()
        self._made = Counter(dict.fromkeys(self._open.values(), HABIT))

    async def settle(self, until_change: bool = False) -> None:
        began = time.monotonic()
        give_up = began + 2 * NAVIGATION_MS / 1000  # a page may reload itself for ever
        self._deadline = began + ACTION_SECONDS
        while not self._page.is_closed() and time.monotonic() < give_up:
            try:
                is_done = await self._wait_once(until_change)
            except Error as error:
                is_done = "context was destroyed" not in error.message
            if is_done:
                break
            until_change = False
        self._is_new = False
        self._overdue = {request: end for request, end in self._overdue.items() if request in self._open}
        self._overdue |= dict.fromkeys(self._awaited, time.monotonic() + OVERDUE_SECONDS)
        self.begin()

    @property
    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    async def _wait_once(self, until_change: bool) -> bool:
        """Wait for the document to rest, then for one answer. True if there is no more to wait for."""
        await self._page.wait_for_load_state("domcontentloaded", timeout=NAVIGATION_MS)
        self._answered.clear()
        # While the tab waits for a new document, this waits with it; the session sets the limit.
        in_frame = await self._rest(self._page.main_frame, self._seconds_left, until_change)
        if in_frame or self._framed:
            await self._rest_frames(self._seconds_left)
        await self._forget_shared_workers()
        if self._is_new and await self._allow_for_app():
            await asyncio.sleep(0.1)
            return False
        if self._seconds_left <= 0 or not (self._awaited or self._answered.is_set()):
            return True
        with suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), self._seconds_left)
        return False

    async def _forget_shared_workers(self) -> None:
        """The request for such a worker's script starts in the page, but its end is never reported there."""
        if scripts := [request for request in self._awaited if request.resource_type == "script"]:
            workers = await self._page.evaluate(_WORKERS)
            for request in scripts:
                if request.url in workers:
                    self._ended(request)

    async def _allow_for_app(self) -> bool:
        """A page that its scripts draw gets more time while it makes headway. True if it is still blank."""
        stage = await self._page.evaluate(_STAGE)
        now = time.monotonic()
        if stage == "blank" and now < self._loaded_at + BLANK_SECONDS:
            self._drawn_at, self._deadline = now, now + LOAD_SECONDS
            return bool(self._awaited) or now < self._headway_at + IDLE_SECONDS
        if stage == "drawn":
            self._deadline = min(self._headway_at + LOAD_SECONDS, self._drawn_at + APP_SECONDS)
            self._deadline = max(self._deadline, self._drawn_at + LOAD_SECONDS)
        else:
            self._is_new = False
        return False

    async def _rest(self, frame: Frame, seconds: float, until_change: bool = False) -> bool:
        """Returns whether a frame inside has the keyboard."""
        options = {"limit": 1000 * seconds, "untilChange": until_change}
        if (found := await frame.evaluate(_SETTLE, options)) == "absent":  # it was there before we were
            found = await frame.evaluate(f"options => {{ {_SCRIPT}; return ({_SETTLE})(options) }}", options)
        return found is True

    async def _rest_frames(self, seconds: float) -> None:
        self._framed = False
        resting = [self._rest(frame, seconds) for frame in self._page.frames[1:] if frame.url]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*resting, return_exceptions=True), max(seconds, 0))

    def _asked(self, request: Request) -> None:
        if request.is_navigation_request() and request.frame.parent_frame is None:
            self._open.clear()  # the old document's requests may never be reported as ended
            self._awaited.clear()
        # The browser's PDF viewer loads its own parts from chrome: and chrome-extension: addresses.
        if request.resource_type in _AWAITED and not request.url.startswith("chrome"):
            kind = self._open[request] = kind_of(request)
            self._made[kind] += 1
            if self._made[kind] <= HABIT:
                self._awaited.add(request)

    def _ended(self, request: Request) -> None:
        self._open.pop(request, None)
        if request in self._awaited:
            self._awaited.remove(request)
            self._answered.set()
            self._headway_at = time.monotonic()
            self._framed |= request.is_navigation_request() and request.frame.parent_frame is not None

    def _loaded(self, _: Page) -> None:
        self._loaded_at = self._drawn_at = self._headway_at = time.monotonic()
        self._deadline = self._loaded_at + LOAD_SECONDS
        self._is_new = True
