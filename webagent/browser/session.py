"""One run's view of the browser: what the tab in front shows, and acting on it.

Whatever leaves a session has had its secrets taken out.
"""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from playwright.async_api import Error, Page

from readagent.errors import InputError
from webagent.browser.events.dialogs import Dialogs
from webagent.browser.events.downloads import Downloads
from webagent.browser.events.log import PageLog
from webagent.browser.events.settle import NAVIGATION_MS
from webagent.browser.events.status import Status
from webagent.browser.guards.hosts import Hosts
from webagent.browser.guards.secrets import Secrets
from webagent.browser.snapshot import pictures
from webagent.browser.snapshot.documents import Document
from webagent.browser.snapshot.pictures import Screenshot
from webagent.browser.snapshot.snapshots import Snapshots
from webagent.browser.snapshot.viewer import Viewer
from webagent.browser.tabs import PATIENCE_SECONDS, Tabs
from webagent.errors import ActionError, BrowserError, Unanswered, UnconfirmedAction
from webagent.page.tree import Node

REUSE_SECONDS = 0.25  # the longest that a snapshot may serve twice

_IS_DOWNLOAD_DUE = "window[Symbol.for('webagent.download')]?.()"

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self, secrets: Secrets, hosts: Hosts, uploads: Sequence[Path] = (), folder: Path | None = None
    ) -> None:
        self.secrets, self.hosts = secrets, hosts
        self.uploads = {Path(path).name: Path(path) for path in uploads}
        self.snapshots = Snapshots()
        self.dialogs = Dialogs(self.snapshots.new_ref)
        self.viewer = Viewer()
        self.downloads = Downloads(folder, secrets.redact_file_name, self.viewer.add_download)
        self.log = PageLog(secrets)
        self.tabs = Tabs(hosts, self.log, self.dialogs)
        self.writes = self.tabs.requests
        self.status = Status(self.tabs, secrets)
        self.measures_boxes = False  # snapshots then say where each block is
        self.is_borrowed = False
        self.has_page_tools = False  # when its facts were last told

    @asynccontextmanager
    async def on(self, page: Page, *, borrowed: bool = False) -> AsyncIterator["Session"]:
        """Work on `page`, once. The dialogs and downloads of a borrowed page stay its owner's business."""
        self.is_borrowed = borrowed
        try:
            await self.tabs.start(page, None if borrowed else self.downloads)
            yield self
            await self.downloads.finished()
        finally:
            await asyncio.gather(self.tabs.close(), self.snapshots.close())

    @property
    def page(self) -> Page:
        return self.tabs.front.page

    @property
    def url(self) -> str:
        return self._shown(self.page.url)

    async def title(self) -> str:
        return self.secrets.redact(str(await self.tabs.ask("document.querySelector('title')?.text") or ""))

    async def facts(self) -> list[str]:
        """What the model must know besides the page's content."""
        title, error, tools = await asyncio.gather(self.title(), self.http_error(), self.page_tools())
        self.has_page_tools = bool(tools)
        tabs = [
            f"{number}{' (this)' if tab is self.tabs.front else ''} {self._shown(tab.page.url)}"
            for number, tab in enumerate(self.tabs.all, 1)
        ]
        lists = {
            "Tabs": "; ".join(tabs) if len(tabs) > 1 else "",
            "Secrets to type as written": " ".join("{{" + name + "}}" for name in self.secrets.names),
            "Files to upload": ", ".join(self.uploads),
            "The page's tools": "; ".join(map(_sketch, tools)),
        }
        facts = [f"URL: {self.url}", f"Title: {title}", error]
        facts += [f"{name}: {listed}" for name, listed in lists.items() if listed]
        return [self.secrets.redact(fact) for fact in facts if fact]

    async def page_tools(self) -> list[dict[str, Any]]:
        """Those that the page offers by WebMCP."""
        with suppress(Error):  # the browser has no WebMCP, or is between two documents
            return list(self.secrets.redacted(await self.tabs.attend(self.page.webmcp.tools()) or ()))
        return []

    async def http_error(self) -> str:
        return await self.status.http_error()

    async def open(self, url: str) -> None:
        """Go to a URL that the user gave, which may be a file."""
        try:
            await self._run_and_settle(self.navigate(url), PATIENCE_SECONDS)
        except ActionError as error:
            hint = "; see --basic-auth" if "AUTH" in str(error) else ""
            raise InputError(f"cannot open {self._shown(url)}: {error}{hint}") from None
        if problem := await self.http_error():
            log.warning("%s: %s", self.url, problem)

    async def snapshot(self, *, details: bool = False) -> Node:
        if not self.hosts.allows(self.page.url):  # it came from a cache, and so passed no guard
            raise BrowserError(f"the tab has left its hosts: {self.hosts.refusal(self.url)}")
        for _ in range(3):
            try:
                tree = await self.tabs.attend(self._read(details))
                return tree or self.secrets.redact_tree(self.dialogs.tree())
            except Error as error:  # most likely it navigated while we read
                problem = self.secrets.redact(first_line(error))
                await self.settle()
        raise BrowserError(f"cannot read the page: {problem}")

    def just_taken(self) -> Node | None:
        """The last snapshot, while it is younger than it took to take: another would be no fresher."""
        is_fresh = time.monotonic() < self.tabs.seen_until and not self.dialogs.open.is_set()
        return self.snapshots.last if is_fresh else None

    async def top_document(self) -> Document:
        """Read afresh, so that its frames are known."""
        await self.snapshot()
        return self.snapshots.top(self.page)

    async def begin_action(self) -> None:
        """The messages shown so far are not its doing."""
        self.tabs.seen_until = 0
        self.viewer.close_downloads()
        await self.status.reset(self.snapshots.last)
        self.writes.begin()

    async def perform(
        self, work: Coroutine[Any, Any, str | None], patience: float | None = PATIENCE_SECONDS
    ) -> str:
        """Run an action and let the page settle. Returns what is worth telling; raises if it did not land."""
        tab_count = len(self.tabs.all)
        news = [await self._run_and_settle(work, patience)]
        if len(self.tabs.all) > tab_count:
            news.append("a new tab opened")
        error, is_due = await asyncio.gather(self.http_error(), self.tabs.ask(_IS_DOWNLOAD_DUE))
        news += [error, *await self.downloads.finished(due=bool(is_due) and not self.is_borrowed)]
        if self.dialogs.open.is_set():
            news.append(f"the page's {self.dialogs} is open")
        return self.secrets.redact("; ".join(filter(None, news)))

    async def navigate(self, url: str) -> None:
        if not self.is_borrowed:  # where the user's own page has been is their business
            await asyncio.to_thread(self.hosts.start_at, url)
        if not await asyncio.to_thread(self.hosts.allows, url):
            raise ActionError(self.hosts.refusal(url))
        try:
            await self.page.goto(url, wait_until="commit", timeout=NAVIGATION_MS)
        except Error as error:
            await self.tabs.stop_loading()
            if "Download is starting" not in error.message:
                raise ActionError(first_line(error).partition(" at ")[0]) from error

    async def settle(self) -> None:
        await self.tabs.attend(self.tabs.settle())

    async def evaluate(self, script: str, argument: object = None) -> Any:
        """Run a script of our own, never a model's or a page's. None while a dialog is open."""
        return await self.tabs.attend(self.page.evaluate(script, argument))

    async def storage(self) -> dict[str, Any]:
        """The cookies and storage that keep a login."""
        return dict(await self.page.context.storage_state(indexed_db=True))

    async def screenshot(self, ref: str = "") -> Screenshot | None:
        """The viewport, scrolled to `ref`; None if the tab cannot draw."""
        element = None
        with suppress(ActionError):
            element = self.snapshots.element(ref)
        return await self._picture(pictures.viewport(self.page, self.secrets, element), seconds=15)

    async def poster(self) -> Screenshot | None:
        return await self._picture(pictures.poster(self.page, self.secrets), seconds=90)

    async def _picture(self, taking: Coroutine[Any, Any, Screenshot], seconds: float) -> Screenshot | None:
        with suppress(Error, TimeoutError):  # a frame that hangs cannot be searched for secrets
            return await asyncio.wait_for(self.tabs.attend(taking), seconds)
        return None

    async def _read(self, details: bool) -> Node:
        self.tabs.seen_until = 0
        began = time.monotonic()
        tab = self.tabs.front
        process = await asyncio.shield(tab.process)
        tree = await self.snapshots.take(tab.page, process, self.measures_boxes, details)
        await self.viewer.add_to(tree, tab)
        if not details:
            ended = time.monotonic()
            self.tabs.seen_until = ended + min(ended - began, REUSE_SECONDS)
        return self.secrets.redact_tree(tree)

    async def _run_and_settle(self, work: Coroutine[Any, Any, str | None], patience: float | None) -> str:
        self.tabs.failure = ""
        told, problem = None, None
        try:
            told = await self.tabs.attend(work, patience)
        except ActionError as error:
            problem = error
        except Error as error:
            problem = ActionError(first_line(error))
        await self.settle()
        if await self.tabs.attend(self.writes.await_answers()):
            await self.settle()
        await self.tabs.attend(self.writes.close())
        if failure := self._judge_requests() or self.tabs.failure:
            problem = UnconfirmedAction(failure)
        if problem:
            kind = UnconfirmedAction if isinstance(problem, UnconfirmedAction) else ActionError
            raise kind(self.secrets.redact(str(problem))) from None
        return told or ""

    def _judge_requests(self) -> str:
        """Which of the action's requests the server failed at, if any."""
        self.writes.end()
        for one in self.writes.last:
            if one.is_unanswered and (one.failure or not self.dialogs.open.is_set()):
                reason = f"{one} was sent, but no answer came, so it may or may not have taken effect"
                raise Unanswered(self.secrets.redact(reason))
        return next((one.problem for one in self.writes.last if one.problem), "")

    def _shown(self, url: str) -> str:
        return self.secrets.redact(re.sub(r"^(\w+://)[^/?#]*@", r"\1", url))


def first_line(error: Error) -> str:
    return re.sub(r"^\w+\.\w+: (Error: )?", "", error.message.partition("\n")[0])


def _sketch(tool: dict[str, Any]) -> str:
    match tool:
        case {"inputSchema": {"properties": dict(arguments)}}:
            return f"{tool['name']}({', '.join(arguments)})"
    return f"{tool['name']}()"
