"""The tools, each defined once. Their signatures and docstrings are what the calling agent reads.

In a shell, the parameters before the * are arguments and the others are options.
"""

# ruff: noqa: B006 (pydantic copies these defaults)

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, WithJsonSchema, create_model

from readagent.errors import AgentError, InputError
from readagent.models.tokens import clip, count_tokens
from readagent.settings import Settings
from webagent.agent import run_folder
from webagent.agent.batches import Batch, dropped
from webagent.agent.expect import Checks
from webagent.agent.limits import Limits
from webagent.agent.looking import load_models
from webagent.agent.tab import AsyncTab
from webagent.agent.verbs import Verb
from webagent.browser.actions.page_tools import evaluate
from webagent.browser.launching.driver import Driver
from webagent.browser.launching.launch import Browser, launch
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.browser.snapshot.labelled_picture import labelled_picture
from webagent.browser.snapshot.links import address_of
from webagent.browser.snapshot.values import quoted, value_of
from webagent.errors import ActionError, BrowserError, Mismatch
from webagent.instructions.suggestions import Unsure
from webagent.page.markup import plain
from webagent.reading.look import web_engine
from webagent.reading.matches import matching_chunks, search_report
from webagent.reading.replies import action_of
from webagent.reading.view import PageView
from webagent.record.exploration import Exploration
from webagent.targets.actions import Action
from webagent.tools.replies import (
    RESULT_TOKENS,
    ToolReply,
    latest,
    opened_parts,
    stop,
    what_changed,
    whole_view,
)

Method = TypeVar("Method", bound=Callable[..., Awaitable[ToolReply]])
Effect = Literal["reads", "adds", "changes"]

_STRICT = ConfigDict(extra="forbid", coerce_numbers_to_str=True)  # `value` for `text` would empty a field
_EVAL = Verb("eval", text="required", handler=evaluate)


class FurtherAction(BaseModel):
    model_config = _STRICT

    action: str
    ref: str = ""
    text: str = ""
    enter: bool = False


# Some clients send a nested argument as a string, and some drop the $defs of a schema.
_NESTED = BeforeValidator(lambda given: json.loads(given) if isinstance(given, str) else given)
_LISTED = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
Ids = Annotated[list[str], BeforeValidator(lambda ids: re.findall(r"[\w-]+", str(ids)))]
Texts = Annotated[list[str], _LISTED, WithJsonSchema({"type": "string"})]
Object = Annotated[dict[str, Any], _NESTED]
Further = Annotated[
    list[FurtherAction],
    _NESTED,
    WithJsonSchema({"type": "array", "items": FurtherAction.model_json_schema()}),
]


@dataclass
class Tool:
    method: Callable[..., Awaitable[ToolReply]]
    effect: Effect

    @property
    def parameters(self) -> list[Parameter]:
        if self.method is Tools.expect:  # it takes whatever a task file's checks do
            kinds = Checks.__annotations__ | {"text": Texts, "absent": Texts}
            return [
                Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
                for name, kind in kinds.items()
            ]
        return list(signature(self.method).parameters.values())[1:]

    @cached_property
    def form(self) -> type[BaseModel]:
        fields: dict[str, Any] = {
            one.name: (one.annotation, ... if one.default is one.empty else one.default)
            for one in self.parameters
        }
        return create_model(self.method.__name__, __config__=_STRICT, **fields)

    def checked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            given = {name: value for name, value in arguments.items() if value is not None}
            return dict(self.form.model_validate(given))
        except ValidationError as error:
            first, known = error.errors()[0], ", ".join(self.form.model_fields) or "none"
            if first["type"] == "extra_forbidden":
                raise InputError(f"unknown key {first['loc'][-1]!r}; it takes {known}") from error
            raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


TOOLS: dict[str, Tool] = {}


def tool(effect: Effect) -> Callable[[Method], Method]:
    def add(method: Method) -> Method:
        TOOLS[method.__name__] = Tool(method, effect)
        return method

    return add


@dataclass(frozen=True)
class SessionOptions:
    """What is fixed when a session opens."""

    settings: Settings = field(default_factory=Settings)
    browsing: BrowserSettings = field(default_factory=BrowserSettings)
    limits: Limits = field(default_factory=Limits)
    out: Path | None = None
    allow_eval: bool = False


class Tools:
    """One tab, opened on first use, and the view that the caller last saw."""

    def __init__(self, options: SessionOptions, driver: Driver | None = None) -> None:
        self.options, self.engine, self._driver = options, web_engine(options.settings), driver
        if not self.engine.lookup.bounded:
            raise InputError("--lookup full would break the budget that every reply keeps to")
        if options.allow_eval and (options.browsing.secret or options.browsing.totp):
            raise InputError("--allow-eval cannot go with secrets, since a script could read them")
        self.resources = AsyncExitStack()
        self.open_tab: AsyncTab | None = None
        self.exploration = Exploration(options.browsing)
        self._turn = asyncio.Lock()
        self._view: PageView | None = None
        self.task = ""

    @tool("adds")
    async def open(self, url: str = "", *, task: str = "") -> ToolReply:
        """Open an http(s) URL and see the page. `task` says what you are after, and picks the parts shown."""
        if self.open_tab is None:
            await self.start()
        self.task, self._view = task, None
        if not url and self.options.browsing.tab:
            return await self.see()
        return await self.see((await self.tab.act("goto", text=url)).result)

    @tool("reads")
    async def look(self, *, task: str = "") -> ToolReply:
        """See the whole page as it is now, with the parts that matter to `task` (default: the last task)."""
        self.task, self._view = task or self.task, None
        return await self.see()

    @tool("reads")
    async def look_up(self, ids: Ids) -> ToolReply:
        """Open gists of the last view by id, such as 7 and 12-40. A very long range gives finer gists."""
        view = (await self._last_view()).open(*ids)
        return ToolReply(opened_parts(view, [leaf for id in ids for leaf in view.shown.memory.named(id)]))

    @tool("reads")
    async def search(self, words: str) -> ToolReply:
        """Open the parts in which one line has all the `words`, in any form; or else the nearest."""
        view = await self._last_view()
        before = set(view.shown.pages)
        shown = view.search(words).shown
        opened = set(shown.pages)
        found = opened.intersection(matching_chunks(shown, words)) or opened - before
        return ToolReply(opened_parts(view, found, search_report(shown, words)))

    @tool("changes")
    async def act(
        self,
        action: str,
        ref: str = "",
        text: str = "",
        *,
        enter: bool = False,
        task: str = "",
        then: Further = [],
    ) -> ToolReply:
        """Act on the page, and see what changed."""
        self.task = task or self.task
        given = [FurtherAction(action=action, ref=ref, text=text, enter=enter), *then]
        actions = [action_of(self.tab.agent.verb(one.action), one.ref, one.text, one.enter) for one in given]
        async with self.tab.running(action):
            results, problem = await self._take(actions)
        reply = await self.see("; ".join(filter(None, [problem, *reversed(results)])))
        return replace(reply, status="failed" if problem else "done")

    @tool("changes")
    async def do(self, instruction: str, *, task: str = "") -> ToolReply:
        """Carry out a plain instruction, such as 'Click Ship in the row of A-7'. If unsure, it lists refs."""
        self.task = task or self.task
        try:
            return await self.see(str(await self.tab.do(instruction)))
        except Unsure as unsure:
            return stop(unsure, await self.see())

    @tool("changes")
    async def goal(self, goal: str) -> ToolReply:
        """Hand a whole job to the session's own chat model, and see where it ends."""
        answer = await self.tab.goal(goal)
        return replace(await self.see(answer or "done"), data=answer)

    @tool("reads")
    async def expect(self, **given: Any) -> ToolReply:
        """Wait until the page says `text`, lacks `absent`, is at `url`, has `value` in `field`, or has
        `count` of `text` or of items. `within` names a row, heading or region. If not, it is an error."""
        checks = {name: _one_or_all(one) for name, one in given.items() if one not in ("", [], None)}
        if "field" in checks:
            checks.setdefault("value", "")
        await self.tab.expect(**cast(Checks, checks))
        self.exploration.done.append(checks)
        return ToolReply("It holds.")

    @tool("adds")
    async def extract(self, fields: Object, *, pages: int = 1) -> ToolReply:
        """Values as JSON. `fields` is {"total": "The total"}, or for a list {"rows": [{"name": "Its name"}]}.
        `pages` above 1 follows a list's "next"."""
        found = await self.tab.extract(fields, pages=pages)
        return ToolReply(self._within_budget(json.dumps(found, ensure_ascii=False)), data=found)

    @tool("reads")
    async def address(self, ref: str) -> ToolReply:
        """Where a link leads."""
        return ToolReply(self._within_budget(plain(await address_of(self._session, _as_ref(ref)))))

    @tool("reads")
    async def value(self, ref: str) -> ToolReply:
        """All that a field or an editor holds, with its line breaks, as a JSON string."""
        return ToolReply(quoted(await value_of(self._session, _as_ref(ref)), self.engine.budget))

    @tool("reads")
    async def screenshot(self, *, ref: str = "") -> ToolReply:
        """A picture of the viewport with the refs drawn on it, scrolled to `ref` if one is given."""
        return ToolReply("", jpeg=(await labelled_picture(self._session, _as_ref(ref))).jpeg)

    @tool("reads")
    async def console(self) -> ToolReply:
        """The page's latest console errors, uncaught exceptions and failed requests."""
        earlier = [problem for step in self.tab.trajectory.steps for problem in step.console]
        problems = self._session.secrets.redacted(earlier) + self._session.log.problems()
        return latest(problems, self.engine.budget)

    @tool("reads")
    async def requests(self, number: int | None = None) -> ToolReply:
        """The latest documents and calls, with their status. Given a `number`, that one's bodies."""
        if number is None:
            return latest(self._session.log.requests(), self.engine.budget)
        parts = await self._session.log.details(number)
        return ToolReply(
            "\n".join(clip(plain(part), self.engine.budget // (len(parts) - 1)) for part in parts)
        )

    @tool("changes")
    async def page_tool(self, name: str = "", arguments: Object = {}) -> ToolReply:
        """Call one of the page's own WebMCP tools. With no name, describe them."""
        if not name:
            return ToolReply(self._within_budget(plain(json.dumps(await self._session.page_tools()))))
        step = await self.tab.act("page_tool", text=f"{name} {json.dumps(arguments, ensure_ascii=False)}")
        return ToolReply(self._within_budget(plain(step.result)))

    @tool("changes")
    async def eval(self, script: str) -> ToolReply:
        """Run a JavaScript expression in the page, and get its value as JSON."""
        if not self.options.allow_eval:
            raise InputError("eval needs a session that was opened with --allow-eval")
        result = await _EVAL.perform(self._session, _EVAL.action("", script, enter=False))
        self.exploration.done.append("a script")
        return ToolReply(self._within_budget(result))

    @tool("adds")
    async def save_task(self, name: str, *, vars: bool = False) -> ToolReply:
        """What has been done and checked so far, as a task file that replays with no model.
        `vars` makes a variable of each value that was typed."""
        stem = re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "task"
        path = self.options.out / f"{stem}.yaml" if self.options.out else None
        return ToolReply(str(self.exploration.save(path, name, self._session.secrets, as_variables=vars)))

    @property
    def tab(self) -> AsyncTab:
        if self.open_tab is None:
            raise InputError("there is no page yet: call `open` first")
        return self.open_tab

    async def call(self, name: str, arguments: dict[str, Any]) -> ToolReply:
        checked = TOOLS[name].checked(arguments)
        return await self.in_turn(lambda: TOOLS[name].method(self, **checked))

    async def in_turn(self, work: Callable[[], Awaitable[ToolReply]]) -> ToolReply:
        """Whatever goes wrong is an AgentError of one short line. After a crash, `open` starts afresh."""
        async with self._turn:
            try:
                return await work()
            except AgentError as error:
                if type(error) is BrowserError:
                    self.open_tab = None
                error.args = (clip(plain(str(error)), 3 * RESULT_TOKENS),)
                raise
            except Exception as error:  # its message might quote a secret, and would tell the caller nothing
                raise AgentError(f"it failed unexpectedly ({type(error).__name__})") from error
            finally:
                if self.open_tab is None:
                    await self.close()

    async def browser(self) -> Browser:
        if self.options.out:
            run_folder.claim(self.options.out)
        return await self.resources.enter_async_context(launch(self.options.browsing, self._driver))

    async def start(self, browser: Browser | None = None, url: str = "", **how: Any) -> None:
        """`url` and `how` are as `Browser.session` takes them."""
        opening = (browser or await self.browser()).session(url, folder=self.options.out, **how)
        loading = asyncio.create_task(asyncio.to_thread(load_models, self.engine))  # while the browser starts
        try:
            session = await self.resources.enter_async_context(opening)
        finally:
            await loading
        self.open_tab = AsyncTab.of(session, self.engine, limits=self.options.limits)
        self.exploration = Exploration(self.options.browsing, url or session.url.removeprefix("about:blank"))
        self.resources.enter_context(self.open_tab.agent.watched_by(self.exploration))

    async def see(self, result: str = "") -> ToolReply:
        before, self._view = self._view, await self.tab.look(self.task)
        return ToolReply(
            what_changed(before, self._view, result) if before else whole_view(self._view, result)
        )

    async def close(self) -> None:
        self.open_tab = self._view = None
        await self.resources.aclose()

    @property
    def _session(self) -> Session:
        return self.tab.agent.session

    async def _take(self, actions: Sequence[Action]) -> tuple[list[str], str]:
        """What came of each, and why they stopped. Only the first raises: after it, the page must be seen."""
        agent = self.tab.agent
        batch = Batch(agent, self._view.look.layout if self._view else await agent.layout())
        results: list[str] = []
        for done, action in enumerate(actions):
            try:
                page, aimed = await batch.aim(action)
            except Mismatch as reason:
                if not done:
                    raise
                return results, f"after action {done}, {dropped(reason, len(actions) - done)}"
            async with agent.step(action.name) as step:
                await batch.act(step, page, aimed)
            if step.error and not done:
                raise ActionError(step.error)
            if step.error:
                return results, f"action {done + 1} of {len(actions)} failed: {step.error}"
            results.append(step.result)
            if done + 1 < len(actions):
                await batch.note(step)
        return results, ""

    async def _last_view(self) -> PageView:
        self._view = self._view or await self.tab.look(self.task)
        return self._view

    def _within_budget(self, text: str) -> str:
        if count_tokens(text) <= self.engine.budget:
            return text
        return f"Cut at the budget; ask for less:\n{clip(text, self.engine.budget)}"


def _one_or_all(check: object) -> object:
    return check[0] if isinstance(check, list) and len(check) == 1 else check


def _as_ref(ref: str) -> str:
    return f"e{ref}" if ref.isdecimal() else ref.strip("[] ")
