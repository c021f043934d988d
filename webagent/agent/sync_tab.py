"""`Tab`: `AsyncTab` for Playwright's sync API."""

from collections.abc import Mapping
from functools import partial, wraps
from typing import Any, Self, TypeVar, Unpack, cast, overload

from readagent.concurrency import resolved
from readagent.errors import InputError
from readagent.settings import Settings
from webagent.agent.custom_actions import Function
from webagent.agent.expect import Checks
from webagent.agent.tab import AsyncTab, TabOptions
from webagent.agent.trajectory import Step, Trajectory
from webagent.browser.settings import BrowserSettings
from webagent.browser.sync_bridge import SyncBridge, SyncLocator, SyncPage
from webagent.reading.view import PageView

T = TypeVar("T")


class Tab:
    """A page that takes instructions in words. What cannot be done raises an AgentError that says why."""

    def __init__(
        self,
        page: SyncPage,
        settings: Settings | None = None,
        *,
        browser: BrowserSettings | None = None,
        **options: Unpack[TabOptions],
    ) -> None:
        """On your own Playwright page, whose dialogs and downloads stay yours to handle."""
        if not isinstance(page, SyncPage):
            raise InputError(
                "this takes a page of Playwright's sync API; for an async page, use AsyncTab or do_async"
            )
        self.bridge = SyncBridge(page)
        self.twin = AsyncTab(self.bridge.async_owner, settings, browser=browser, **may_block(options))

    @classmethod
    def of(cls, twin: AsyncTab, bridge: SyncBridge) -> Self:
        tab = cls.__new__(cls)
        tab.twin, tab.bridge = twin, bridge
        return tab

    @property
    def page(self) -> SyncPage:
        """Playwright's page: the one in front, if a click has opened another."""
        return cast(SyncPage, self.bridge.to_sync(self.twin.page))

    @property
    def trajectory(self) -> Trajectory:
        """All that has happened in this tab. Its status is that of the last call."""
        return self.twin.trajectory

    def look(self, task: str = "") -> PageView:
        """The whole page within the budget, with the chunks that matter to `task` open."""
        return self.bridge.run(self.twin.look(task))

    def find(self, description: str) -> SyncLocator:
        """The one control that is so described, such as "Ship in the row of A-2718". It acts on nothing."""
        return cast(SyncLocator, self.bridge.to_sync(self.bridge.run(self.twin.find(description))))

    def do(
        self, instruction: str, variables: Mapping[str, str] | None = None, *, wait: float | None = None
    ) -> Step:
        """Carry out one instruction. Each {{name}} in it stands for `variables[name]`, taken as it is."""
        return self.bridge.run(self.twin.do(instruction, variables, wait=wait))

    def act(self, action: str, ref: str = "", text: str = "", *, enter: bool = False) -> Step:
        """One action on a ref of the last view, as in `act("click", "e7")`."""
        return self.bridge.run(self.twin.act(action, ref, text, enter=enter))

    @overload
    def goal(self, goal: str) -> str | None: ...
    @overload
    def goal(self, goal: str, answer: type[T]) -> T: ...
    def goal(self, goal: str, answer: Any = None) -> object:
        """As many actions as it takes; needs a chat model. Returns its answer, as that type if given."""
        return self.bridge.run(self.twin.goal(goal, answer))

    @overload
    def extract(self, wanted: type[T], *, pages: int = 1, limit: int | None = None) -> T: ...
    @overload
    def extract(
        self, wanted: Mapping[str, Any] | list[Any], *, pages: int = 1, limit: int | None = None
    ) -> Any: ...
    def extract(self, wanted: Any, *, pages: int = 1, limit: int | None = None) -> object:
        """Values from the page: a pydantic model, {field: description}, or a list of either.

        A list is followed over at most `pages` pages, to at most `limit` items.
        """
        return self.bridge.run(self.twin.extract(wanted, pages=pages, limit=limit))

    def expect(self, **checks: Unpack[Checks]) -> None:
        """Wait until the checks of a task file's `expect` hold. If they do not, raises an AssertionError."""
        self.bridge.run(self.twin.expect(**checks))

    def close(self) -> None:
        """Let go of your own page, which stays open. The next call takes it up again."""
        self.bridge.run(self.twin.close())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def may_block(options: TabOptions) -> TabOptions:
    """The same options, with hooks and actions that are free to use the sync API."""
    adapted = options.copy()
    adapted["actions"] = [_blocking_action(function) for function in options.get("actions", ())]
    if on_step := options.get("on_step"):
        adapted["on_step"] = partial(_call, on_step)
    if confirm := options.get("confirm"):
        adapted["confirm"] = partial(_call, confirm)
    return adapted


async def _call(function: Function, *arguments: object, **named: object) -> Any:
    return await resolved(await SyncBridge.call(function, *arguments, **named))


def _blocking_action(function: Function) -> Function:
    @wraps(function)
    async def action(**arguments: Any) -> object:
        for name, value in arguments.items():
            if SyncBridge.is_twin(value):
                arguments[name] = SyncBridge.to_sync(value)
        return await _call(function, **arguments)

    return action
