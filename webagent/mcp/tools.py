"""The tools of the MCP server. Their docstrings are what the client's model reads."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Annotated, Any, cast

from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, BeforeValidator

from readagent.errors import AgentError, InputError
from readagent.models.tokens import clip, count_tokens
from readagent.overwriting import write_sealed
from webagent.agent import run_folder
from webagent.agent.agent import Agent
from webagent.agent.batches import Batch, dropped
from webagent.agent.expect import Checks
from webagent.agent.tab import AsyncTab
from webagent.browser.launching.launch import launch
from webagent.browser.settings import BrowserSettings
from webagent.browser.snapshot.labelled_picture import labelled_picture
from webagent.browser.snapshot.links import address_of
from webagent.browser.snapshot.values import quoted, value_of
from webagent.errors import ActionError, BrowserError, Mismatch
from webagent.mcp.replies import RESULT_TOKENS, opened_parts, what_changed, whole_view
from webagent.page.markup import plain
from webagent.reading.look import WebEngine
from webagent.reading.matches import matching_chunks, search_report
from webagent.reading.replies import action_of
from webagent.reading.view import PageView
from webagent.record.draft import Drafter, TaskDraft
from webagent.targets.actions import Action

# Clients send 42 where "42" is meant.
Text = Annotated[str, BeforeValidator(lambda given: str(given) if type(given) in (int, float) else given)]


class FurtherAction(BaseModel, extra="forbid"):
    action: str
    ref: Text = ""
    text: Text = ""
    enter: bool = False


class Tools:
    """One tab, opened on first use, and the view that the client last saw."""

    def __init__(self, engine: WebEngine, browsing: BrowserSettings, folder: Path | None) -> None:
        self._engine, self._browsing, self._folder = engine, browsing, folder
        self._resources = AsyncExitStack()
        self._one_at_a_time = asyncio.Lock()
        self._open_tab: AsyncTab | None = None
        self._view: PageView | None = None
        self._task = ""
        self._draft = TaskDraft("")

    async def open(self, url: str, task: Text = "") -> str:
        """Open an http(s) URL and see the page. `task` says what you are after, and picks the parts shown."""
        async with self._tab() as tab:
            self._task, self._view = task, None
            step = await tab.act("goto", text=url)
            return await self._see(tab, step.result)

    async def look(self, task: Text = "") -> str:
        """See the whole page as it is now, with the parts that matter to `task` (default: the last task)."""
        async with self._tab() as tab:
            self._task, self._view = task or self._task, None
            return await self._see(tab)

    async def look_up(self, ids: list[Text]) -> str:
        """Open gists of the last view by id, such as ["7", "12-40"]. A very long range gives finer gists."""
        async with self._tab():
            view = self._last_view().open(*ids)
            return opened_parts(view, [leaf for id in ids for leaf in view.shown.memory.named(id)])

    async def search(self, words: Text) -> str:
        """Open the parts in which one line has all the `words`, in any form; or else the nearest."""
        async with self._tab():
            view = self._last_view()
            before = set(view.shown.pages)
            shown = view.search(words).shown
            opened = set(shown.pages)
            found = opened.intersection(matching_chunks(shown, words)) or opened - before
            return opened_parts(view, found, search_report(shown, words))

    async def address(self, ref: Text) -> str:
        """Where a link leads."""
        async with self._tab() as tab:
            return clip(plain(await address_of(tab.agent.session, _as_ref(ref))), self._engine.budget)

    async def value(self, ref: Text) -> str:
        """All that a field or an editor holds, with its line breaks, as a JSON string."""
        async with self._tab() as tab:
            return quoted(await value_of(tab.agent.session, _as_ref(ref)), self._engine.budget)

    async def act(
        self,
        action: str,
        ref: Text = "",
        text: Text = "",
        enter: bool = False,
        task: Text = "",
        then: tuple[FurtherAction, ...] = (),
    ) -> str:
        async with self._tab() as tab:
            self._task = task or self._task
            given = [FurtherAction(action=action, ref=ref, text=text, enter=enter), *then]
            actions = [action_of(tab.agent.verb(one.action), one.ref, one.text, one.enter) for one in given]
            async with tab.running(action):
                results = await self._take(tab.agent, actions)
            return await self._see(tab, "; ".join(filter(None, reversed(results))))

    async def do(self, instruction: str) -> str:
        """Carry out a plain instruction, such as 'Click Ship in the row of A-7'. It stops if it is unsure."""
        async with self._tab() as tab:
            return await self._see(tab, str(await tab.do(instruction)))

    async def expect(
        self,
        text: Text = "",
        absent: Text = "",
        url: str = "",
        field: Text = "",
        value: Text = "",
        count: int | None = None,
        within: Text = "",
    ) -> str:
        """Wait until the page says `text`, lacks `absent`, is at `url`, has `value` in `field`, or has
        `count` of `text` or of items. `within` names a row, heading or region. If not, it is an error."""
        given = {"text": text, "absent": absent, "url": url, "field": field, "count": count, "within": within}
        checks = {name: check for name, check in given.items() if check not in ("", None)}
        if field or value:
            checks["value"] = value
        async with self._tab() as tab:
            await tab.expect(**cast(Checks, checks))
            self._draft.add_check(checks)
        return "It holds."

    async def extract(self, fields: dict[str, Any], pages: int = 1) -> str:
        """Values as JSON. `fields` is {"total": "The total"}, or for a list {"rows": [{"name": "Its name"}]}.
        `pages` above 1 follows a list's "next"."""
        async with self._tab() as tab:
            found = json.dumps(await tab.extract(fields, pages=pages), ensure_ascii=False)
        if count_tokens(found) <= self._engine.budget:
            return found
        return f"Cut at the budget; ask for fewer fields:\n{clip(found, self._engine.budget)}"

    async def screenshot(self, ref: Text = "") -> Image:
        """A picture of the viewport with the refs drawn on it, scrolled to `ref` if one is given."""
        async with self._tab() as tab:
            return Image(data=(await labelled_picture(tab.agent.session, _as_ref(ref))).jpeg, format="jpeg")

    async def console(self) -> str:
        """The page's latest console errors and failed requests."""
        async with self._tab() as tab:
            problems = [problem for step in tab.trajectory.steps for problem in step.console]
            problems += map(str, tab.agent.session.console.drain())
        lines = [clip(plain(problem), self._engine.budget // 20) for problem in problems[-20:]]
        return "\n".join(lines) or "There are none."

    async def save_task(self, name: str) -> str:
        """What has been done and checked so far, as a task file that replays with no model."""
        async with self._tab() as tab:
            if not self._draft.lines:
                raise InputError("nothing has been done yet")
            self._draft.name = name
            text = tab.agent.session.secrets.redact(str(self._draft))
            if self._folder:
                stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "task"
                write_sealed(self._folder / f"{stem}.yaml", text)
        return text

    async def close(self) -> None:
        self._open_tab = self._view = None
        await self._resources.aclose()

    @asynccontextmanager
    async def _tab(self) -> AsyncIterator[AsyncTab]:
        async with self._one_at_a_time:
            try:
                if self._open_tab is None:
                    if self._folder:
                        run_folder.claim(self._folder)
                    browser = await self._resources.enter_async_context(launch(self._browsing))
                    session = await self._resources.enter_async_context(browser.session(folder=self._folder))
                    self._open_tab = AsyncTab.of(session, self._engine)
                    secrets, totp = list(self._browsing.secret), list(self._browsing.totp)
                    self._draft = TaskDraft("", secrets=secrets, totp=totp)
                    drafter = Drafter(self._draft, session.secrets)
                    self._resources.enter_context(self._open_tab.agent.watched_by(drafter))
                yield self._open_tab
            except AgentError as error:
                if type(error) is BrowserError or self._open_tab is None:
                    await self.close()  # the next call starts afresh
                raise ToolError(clip(plain(str(error)), 3 * RESULT_TOKENS)) from error
            except Exception as error:  # its message might quote a secret, and would tell the client nothing
                await self.close()
                raise ToolError(f"the browser failed ({type(error).__name__}); call `open` again") from error

    async def _take(self, agent: Agent, actions: Sequence[Action]) -> list[str]:
        """What came of each. Only the first can be an error: after it, the client must see the page."""
        batch = Batch(agent, self._view.look.layout if self._view else await agent.layout())
        results: list[str] = []
        for done, action in enumerate(actions):
            try:
                page, aimed = await batch.aim(action)
            except Mismatch as reason:
                if not done:
                    raise
                return [*results, f"after action {done}, {dropped(reason, len(actions) - done)}"]
            async with agent.step(action.name) as step:
                await batch.act(step, page, aimed)
            if step.error and not done:
                raise ActionError(step.error)
            results.append(f"action {done + 1} failed: {step.error}" if step.error else step.result)
            if done + 1 < len(actions):
                await batch.note(step)
        return results

    async def _see(self, tab: AsyncTab, result: str = "") -> str:
        before, self._view = self._view, await tab.look(self._task)
        return what_changed(before, self._view, result) if before else whole_view(self._view, result)

    def _last_view(self) -> PageView:
        if self._view is None:
            raise InputError("there is no page yet: call `open` first")
        return self._view


def _as_ref(ref: str) -> str:
    return f"e{ref}" if ref.isdecimal() else ref.strip("[] ")
