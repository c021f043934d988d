"""`AsyncTab`: the one way to a page, for Python programs, the command line, task files and MCP alike."""

import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from os import PathLike
from typing import Any, Self, TypedDict, TypeVar, Unpack, overload

from readagent.errors import InputError
from readagent.settings import Settings
from webagent.agent.agent import Agent, Ask, Hook
from webagent.agent.checks import run_checks
from webagent.agent.custom_actions import verb_from
from webagent.agent.entries import Entries
from webagent.agent.expect import Checks, Expect
from webagent.agent.extraction import run_extraction
from webagent.agent.goals import RESERVED, answer_form, run_goal, typed_answer
from webagent.agent.ladder import find_control, run_instruction
from webagent.agent.limits import Limits
from webagent.agent.looking import load_ranker
from webagent.agent.trajectory import Step, Trajectory
from webagent.browser.guards.hosts import Hosts
from webagent.browser.guards.secrets import Secrets
from webagent.browser.launching.driver import AsyncLocator, AsyncPage
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.browser.snapshot.locators import locator_of
from webagent.browser.sync_bridge import Function, is_twin
from webagent.errors import ActionError
from webagent.extraction.schemas import schema_of, shaped
from webagent.page.layout import Layout, lay_out
from webagent.page.structure import Structure
from webagent.reading.brief import Brief
from webagent.reading.look import WebEngine, web_engine
from webagent.reading.view import PageView
from webagent.targets.data import fill

T = TypeVar("T")
Fields = Mapping[str, Any] | list[Any]  # {field: description}, or a list of that


class TabOptions(TypedDict, total=False):
    limits: Limits | None
    out: str | PathLike[str] | None  # a folder for the trajectory and its screenshots
    wait: float  # seconds that an instruction or a check waits for the page
    actions: Sequence[Function]  # your own, which a chat model may then use
    hints: str | PathLike[str] | None  # a folder of earlier runs, whose solved goals a model is shown
    on_step: Hook[object] | None  # called after each step
    confirm: Hook[bool] | None  # asked before each action; False stops
    ask: Ask | None  # lets a person pick when an instruction stops


class AsyncTab:
    """A page that takes instructions in words. What cannot be done raises an AgentError that says why."""

    def __init__(
        self,
        page: AsyncPage,
        settings: Settings | None = None,
        *,
        browser: BrowserSettings | None = None,
        **options: Unpack[TabOptions],
    ) -> None:
        """On your own Playwright page, whose dialogs and downloads stay yours to handle."""
        if not isinstance(page, AsyncPage) and not is_twin(page):
            raise InputError("this takes a page of Playwright's async API; for a sync page, use Tab or do")
        self._set_up(_borrowing_session(page, browser or BrowserSettings()), web_engine(settings), **options)
        self._unattached: AsyncPage | None = page

    @classmethod
    def of(cls, session: Session, engine: WebEngine, name: str = "", **options: Unpack[TabOptions]) -> Self:
        """On a session that we started. `name` is the trajectory's task."""
        tab = cls.__new__(cls)
        tab._set_up(session, engine, **options)
        tab.trajectory.task = name
        return tab

    def _set_up(
        self, session: Session, engine: WebEngine, actions: Sequence[Function] = (), **options: Any
    ) -> None:
        self.agent = Agent(engine, session, **options)
        self.entries = Entries(lambda: self.agent.session.url)
        self._unattached = None
        self._last_seen: Structure | None = None  # by `look`: a ref must still be what it was there
        self._attachment = AsyncExitStack()
        for verb in map(verb_from, actions):
            if verb.name in (*self.agent.verbs, *RESERVED):
                raise InputError(f"there is an action called {verb.name} already; rename yours")
            self.agent.verbs[verb.name] = verb

    @property
    def page(self) -> AsyncPage:
        """Playwright's page: the one in front, if a click has opened another."""
        return self._unattached or self.agent.session.page

    @property
    def trajectory(self) -> Trajectory:
        """All that has happened in this tab. Its status is that of the last call."""
        return self.agent.trajectory

    async def look(self, task: str = "") -> PageView:
        """The whole page within the budget, with the chunks that matter to `task` open."""
        await self._attach()
        load_ranker()
        started = time.perf_counter()
        tree = await self.agent.snapshot()
        taken = time.perf_counter()
        view = await self.view_of(lay_out(tree), task)
        view.seconds = {"snapshot": round(taken - started, 4), "read": round(time.perf_counter() - taken, 4)}
        return view

    async def view_of(self, page: Layout, task: str) -> PageView:
        """As `look`, of a page that has been read already. For our own doors."""
        session = self.agent.session
        look = await self.agent.look(Brief(session.secrets.redact(task), facts=await session.facts()), page)
        self._last_seen = page.structure
        return PageView(look, await look.view())

    async def find(self, description: str) -> AsyncLocator:
        """The one control that is so described, such as "Ship in the row of A-2718". It acts on nothing."""
        await self._attach()
        ref = await find_control(self.agent, _not_empty(description), self.agent.wait)
        return await locator_of(self.agent.session, ref)

    async def do(
        self, instruction: str, variables: Mapping[str, str] | None = None, *, wait: float | None = None
    ) -> Step:
        """Carry out one instruction. Each {{name}} in it stands for `variables[name]`, taken as it is."""
        agent, variables = self.agent, variables or {}
        wait = agent.wait if wait is None else wait
        with agent.session.secrets.kept_from(instruction, variables), agent.watched_by(self.entries):
            async with self.running(fill(instruction, variables)):
                return await run_instruction(agent, instruction, variables, wait)

    async def act(self, action: str, ref: str = "", text: str = "", *, enter: bool = False) -> Step:
        """One action on a ref of the last view, as in `act("click", "e7")`."""
        agent = self.agent
        chosen = agent.verb(action).action(ref, text, enter)
        async with self.running(action), agent.step(action) as step:
            await agent.act(step, self._last_seen or Structure(await agent.snapshot()), chosen)
            if step.error:
                raise ActionError(step.error)
        return step

    @overload
    async def goal(self, goal: str) -> str | None: ...
    @overload
    async def goal(self, goal: str, answer: type[T]) -> T: ...
    async def goal(self, goal: str, answer: Any = None) -> object:
        """As many actions as it takes; needs a chat model. Returns its answer, as that type if given."""
        form = answer_form(answer) if answer else None
        async with self.running(goal):
            text = await run_goal(self.agent, goal, form)
            self.trajectory.answer = text or self.trajectory.answer
        return typed_answer(form, text or "") if form else text

    @overload
    async def extract(self, wanted: type[T], *, pages: int = 1, limit: int | None = None) -> T: ...
    @overload
    async def extract(self, wanted: Fields, *, pages: int = 1, limit: int | None = None) -> Any: ...
    async def extract(self, wanted: Any, *, pages: int = 1, limit: int | None = None) -> object:
        """Values from the page: a pydantic model, {field: description}, or a list of either.

        A list is followed over at most `pages` pages, to at most `limit` items.
        """
        async with self.running("extract"):
            schema = schema_of(wanted, required=False)
            done = await run_extraction(self.agent, schema, pages=pages, limit=limit)
            return shaped(done.values, wanted)

    async def expect(self, **checks: Unpack[Checks]) -> None:
        """Wait until the checks of a task file's `expect` hold. If they do not, raises an AssertionError."""
        async with self.running("expect"):
            await run_checks(self.agent, Expect.of(self.agent.session.secrets.redacted(checks)))

    async def close(self) -> None:
        """Let go of your own page, which stays open. The next call takes it up again."""
        if self._unattached is None and self.agent.session.is_borrowed:
            self._unattached = self.page
            await self._attachment.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _attach(self) -> None:
        if page := self._unattached:
            old = self.agent.session  # a session works on a page only once
            self.agent.session = Session(old.secrets, old.hosts, list(old.uploads.values()))
            await self._attachment.enter_async_context(self.agent.session.on(page, borrowed=True))
            self._unattached = None

    @asynccontextmanager
    async def running(self, task: str) -> AsyncIterator[None]:
        """One call's worth of steps, under the limits. For our own doors."""
        await self._attach()
        self.trajectory.task = self.trajectory.task or task
        async with self.agent.running(task):
            _not_empty(task)
            yield


def _borrowing_session(page: AsyncPage, browser: BrowserSettings) -> Session:
    usable = BrowserSettings(secret=browser.secret, totp=browser.totp, upload=browser.upload)
    if browser != usable:
        raise InputError("on your own page, only secret, totp and upload of BrowserSettings apply")
    return Session(Secrets(browser.secret, page.url, browser.totp), Hosts(), browser.upload)


def _not_empty(task: str) -> str:
    if not task.strip():
        raise InputError("the task is empty")
    return task
