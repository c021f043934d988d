"""The browser and the budgeted view, lent to another agent over MCP. That agent is the reader."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from readagent.errors import AgentError, InputError
from readagent.models.tokens import clip
from webagent.agent.tab import AsyncTab
from webagent.agent.verbs import VERBS
from webagent.browser.launch import launch
from webagent.browser.settings import BrowserSettings
from webagent.errors import BrowserError
from webagent.page.markup import plain
from webagent.reading.chat_reader import clipped_facts
from webagent.reading.look import WebEngine
from webagent.reading.view import PageView

RESULT_TOKENS = 60


class Tools:
    """One tab, opened on first use, and the view that the client last saw."""

    def __init__(self, engine: WebEngine, browsing: BrowserSettings, folder: Path | None) -> None:
        self._engine, self._browsing, self._folder = engine, browsing, folder
        self._resources = AsyncExitStack()
        self._one_at_a_time = asyncio.Lock()
        self._open_tab: AsyncTab | None = None
        self._view: PageView | None = None
        self._task = ""

    async def open(self, url: str, task: str = "") -> str:
        """Open an http(s) URL and see the page. `task` says what you are after, and picks the parts shown."""
        async with self._tab() as tab:
            self._task, self._view = task, None
            return await self._see(tab, (await tab.act("goto", text=url)).result)

    async def look(self, task: str = "") -> str:
        """See the page as it is now, with the parts that matter to `task` (default: the last task)."""
        async with self._tab() as tab:
            self._task = task or self._task
            return await self._see(tab)

    async def look_up(self, ids: list[str | int]) -> str:
        """Open gists of the last view by id, such as ["7", "12-40"]. A range opens to finer gists."""
        return await self._see_more(lambda view: view.open(*ids))

    async def search(self, words: str) -> str:
        """Open the parts of the page that best match `words`, wherever they are."""
        return await self._see_more(lambda view: view.search(words))

    async def act(
        self, action: str, ref: str = "", text: str = "", enter: bool = False, task: str = ""
    ) -> str:
        async with self._tab() as tab:
            self._task = task or self._task
            return await self._see(tab, (await tab.act(action, ref, text, enter=enter)).result)

    async def screenshot(self, ref: str = "") -> Image:
        """A picture of the viewport, scrolled to `ref` if one is given."""
        async with self._tab() as tab:
            if (shot := await tab.agent.session.screenshot(ref)) is None:
                raise InputError("the tab cannot be drawn now; a dialog may be waiting for an answer")
            return Image(data=shot.jpeg, format="jpeg")

    async def close(self) -> None:
        self._open_tab = self._view = None
        await self._resources.aclose()

    @asynccontextmanager
    async def _tab(self) -> AsyncIterator[AsyncTab]:
        async with self._one_at_a_time:
            try:
                if self._open_tab is None:
                    browser = await self._resources.enter_async_context(launch(self._browsing))
                    session = await self._resources.enter_async_context(browser.session(folder=self._folder))
                    self._open_tab = AsyncTab.of(session, self._engine)
                yield self._open_tab
            except AgentError as error:
                if isinstance(error, BrowserError) or self._open_tab is None:
                    await self.close()  # the next call starts afresh
                raise ToolError(clip(plain(str(error)), 2 * RESULT_TOKENS)) from error

    async def _see(self, tab: AsyncTab, result: str = "") -> str:
        self._view = await tab.look(self._task)
        return _reply(self._view, result)

    async def _see_more(self, look_up: Callable[[PageView], PageView]) -> str:
        async with self._tab():
            if self._view is None:
                raise InputError("there is no page yet: call `open` first")
            before = self._view.text
            view = look_up(self._view)
            return _reply(view, "Nothing new was opened." if view.text == before else "")


def _reply(view: PageView, result: str) -> str:
    header = [clip(plain(result), RESULT_TOKENS), *clipped_facts(view.look.brief.facts)]
    return "\n".join(filter(None, [*header, "<pages>", view.text, "</pages>"]))


async def serve(engine: WebEngine, browsing: BrowserSettings, folder: Path | None) -> None:
    if not engine.lookup.bounded:
        raise InputError("--lookup full would break the budget that the server promises")
    tools = Tools(engine, browsing, folder)
    server: MCPServer[None] = MCPServer(
        "webagent", instructions=engine.prompts.render("legend"), log_level="ERROR"
    )
    descriptions = {"act": engine.prompts.render("act_tool", verbs=VERBS)}
    for tool in (tools.open, tools.look, tools.look_up, tools.search, tools.act, tools.screenshot):
        # Structured output would send each view twice.
        server.add_tool(tool, description=descriptions.get(tool.__name__), structured_output=False)
    try:
        await server.run_stdio_async()
    finally:
        await tools.close()
