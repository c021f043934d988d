"""The browser and the budgeted view, lent to another agent over MCP. That agent is the reader."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from readagent.errors import AgentError, InputError
from readagent.loop import DEFAULT_MAX_PAGES, Request
from readagent.models.tokens import clip
from readagent.view import View
from webagent.agent.looking import look_at
from webagent.agent.verbs import VERBS
from webagent.browser.launch import launch
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.errors import BrowserError
from webagent.language.actions import Action
from webagent.page.markup import plain
from webagent.ranker import Ranker
from webagent.reading.brief import Brief
from webagent.reading.chat_reader import clipped_facts
from webagent.reading.look import Look, WebEngine

RESULT_TOKENS = 60


class Tools:
    """One browser session, started on first use, and the view that the client last saw."""

    def __init__(self, engine: WebEngine, browsing: BrowserSettings, folder: Path | None) -> None:
        self._engine, self._browsing, self._folder = engine, browsing, folder
        self._resources = AsyncExitStack()
        self._one_at_a_time = asyncio.Lock()
        self._session: Session | None = None
        self._seen: tuple[Look[Ranker], View] | None = None
        self._task = ""

    async def open(self, url: str, task: str = "") -> str:
        """Open an http(s) URL and see the page. `task` says what you are after, and picks the parts shown."""
        async with self._browser() as session:
            self._task, self._seen = task, None
            return await self._see(session, await session.perform(Action("goto", text=url)))

    async def look(self, task: str = "") -> str:
        """See the page as it is now, with the parts that matter to `task` (default: the last task)."""
        async with self._browser() as session:
            self._task, self._seen = task or self._task, None
            return await self._see(session)

    async def look_up(self, ids: list[str | int]) -> str:
        """Open gists of the last view by id, such as ["7", "12-40"]. A range opens to finer gists."""
        async with self._browser():
            sight, view = self._last_view()
            if unknown := [name for name in ids if view.find(str(name)) is None]:
                raise InputError(f"there is no gist {unknown[0]} on this page")
            return self._grant(sight, view, Request([str(name) for name in ids]), len(ids))

    async def search(self, words: str) -> str:
        """Open the parts of the page that best match `words`, wherever they are."""
        async with self._browser():
            pages = self._engine.settings.max_pages or DEFAULT_MAX_PAGES
            return self._grant(*self._last_view(), Request(search=words), pages)

    async def act(
        self, action: str, ref: str = "", text: str = "", enter: bool = False, task: str = ""
    ) -> str:
        async with self._browser() as session:
            if action not in VERBS:
                raise InputError(f"unknown action {action!r}; choose {', '.join(VERBS)}")
            self._task = task or self._task
            return await self._see(session, await session.perform(VERBS[action].action(ref, text, enter)))

    async def screenshot(self, ref: str = "") -> Image:
        """A picture of the viewport, scrolled to `ref` if one is given."""
        async with self._browser() as session:
            if (shot := await session.screenshot(ref)) is None:
                raise InputError("the tab cannot be drawn now; a dialog may be waiting for an answer")
            return Image(data=shot.jpeg, format="jpeg")

    async def close(self) -> None:
        self._session = self._seen = None
        await self._resources.aclose()

    @asynccontextmanager
    async def _browser(self) -> AsyncIterator[Session]:
        async with self._one_at_a_time:
            try:
                if self._session is None:
                    browser = await self._resources.enter_async_context(launch(self._browsing))
                    self._session = await self._resources.enter_async_context(
                        browser.session(folder=self._folder)
                    )
                yield self._session
            except AgentError as error:
                if isinstance(error, BrowserError) or self._session is None:
                    await self.close()  # the next call starts afresh
                raise ToolError(clip(plain(str(error)), 2 * RESULT_TOKENS)) from error

    async def _see(self, session: Session, result: str = "") -> str:
        tree, facts = await session.snapshot(), await session.facts()
        before = self._seen[0] if self._seen else None
        same_page = before.layout if before and before.brief.facts[0] == facts[0] else None
        sight = await look_at(self._engine, tree, Brief(self._task, facts=facts), same_page)
        self._seen = (sight, await sight.view())
        return _reply(*self._seen, result)

    def _last_view(self) -> tuple[Look[Ranker], View]:
        if self._seen is None:
            raise InputError("there is no page yet: call `open` first")
        return self._seen

    @staticmethod
    def _grant(sight: Look[Ranker], view: View, request: Request, pages: int) -> str:
        return _reply(
            sight, view, "" if sight.loop.grant(view, request, pages) else "Nothing new was opened."
        )


def _reply(sight: Look[Ranker], view: View, result: str) -> str:
    header = [clip(plain(result), RESULT_TOKENS), *clipped_facts(sight.brief.facts)]
    return "\n".join(filter(None, [*header, "<pages>", view.context, "</pages>"]))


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
