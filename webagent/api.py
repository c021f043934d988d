"""The Python API. Each blocking function has an async twin, and also works inside a running event loop."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path

from readagent.concurrency import blocking
from readagent.settings import Settings
from webagent.agent.agent import Agent
from webagent.agent.limits import Limits
from webagent.agent.trajectory import Step, Trajectory
from webagent.browser.borrowed import AsyncPage, SyncPage, on_sync_page
from webagent.browser.hosts import Hosts
from webagent.browser.launch import launch
from webagent.browser.secrets import Secrets
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.browser.sources import as_url
from webagent.reading.look import web_engine


async def run_async(
    task: str,
    url: str,
    settings: Settings | None = None,
    *,
    browser: BrowserSettings | None = None,
    limits: Limits | None = None,
    out: str | PathLike[str] | None = None,
    on_step: Callable[[Step], None] = lambda _: None,
    confirm: Callable[[Step], bool] = lambda _: True,
) -> Trajectory:
    """Carry out `task` from `url`: a whole goal with a chat model, one instruction without.

    With `out`, the trajectory, screenshots, downloads and report are saved there.
    `confirm` is asked before each action; False ends the run.
    """
    engine, url, folder = web_engine(settings), as_url(url), Path(out) if out else None
    async with launch(browser) as running, running.session(url, folder=folder) as session:
        return await Agent(
            engine, session, Trajectory(task), limits or Limits(), folder, on_step, confirm
        ).run()


def run(
    task: str,
    url: str,
    settings: Settings | None = None,
    *,
    browser: BrowserSettings | None = None,
    limits: Limits | None = None,
    out: str | PathLike[str] | None = None,
    on_step: Callable[[Step], None] = lambda _: None,
    confirm: Callable[[Step], bool] = lambda _: True,
) -> Trajectory:
    """See `run_async`."""
    return blocking(
        run_async(
            task, url, settings, browser=browser, limits=limits, out=out, on_step=on_step, confirm=confirm
        )
    )


async def do_async(page: AsyncPage, instruction: str, settings: Settings | None = None) -> Trajectory:
    """Carry out one instruction on your own Playwright page."""
    async with Session(Secrets(), Hosts()).on(page, borrowed=True) as session:
        agent = Agent(web_engine(settings), session, Trajectory(instruction))
        async with agent.running():
            agent.conclude(await agent.follow(instruction))
    return agent.trajectory


def do(page: SyncPage, instruction: str, settings: Settings | None = None) -> Trajectory:
    """`do_async` for a page of Playwright's sync API."""
    return on_sync_page(page, lambda twin: do_async(twin, instruction, settings))
