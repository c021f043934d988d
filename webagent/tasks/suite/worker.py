"""What is done to one job, in this process or on a cluster: a fresh browser context, and the task in it."""

import asyncio
import shutil
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from readagent.errors import InputError
from readagent.runner import Result
from readagent.settings import Settings
from webagent.agent.tab import AsyncTab, TabOptions
from webagent.agent.trajectory import Trajectory
from webagent.browser.hosts import origin_of
from webagent.browser.launch import Browser, launch
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.reading.look import WebEngine, web_engine
from webagent.tasks.replay import recording
from webagent.tasks.steps.player import Player
from webagent.tasks.suite.jobs import Job
from webagent.tasks.suite.online_mind2web import write_for_judge
from webagent.tasks.suite.options import ScriptOptions

Reporter = Callable[[Trajectory, Path], None]


@dataclass
class Worker:
    settings: Settings
    browsing: BrowserSettings
    options: ScriptOptions
    out: Path
    tab_options: TabOptions
    report: Reporter
    _browser: asyncio.Task[Browser] | None = None
    _stack: AsyncExitStack = field(default_factory=AsyncExitStack)

    @cached_property
    def engine(self) -> WebEngine:
        return web_engine(self.settings)

    async def __call__(self, job: Job) -> Result:
        """Besides the result: "recording", and a setup's "state". Neither belongs in the journal."""
        self._browser = self._browser or asyncio.create_task(
            self._stack.enter_async_context(launch(self.browsing))
        )
        browser, folder = await self._browser, self.out / job.id
        for stale in ("screenshots", "trajectory"):
            shutil.rmtree(folder / stale, ignore_errors=True)
        async with AsyncExitStack() as stack:
            try:
                opening = browser.session(job.url, folder=folder, settings=job.browsing, state=job.state)
                session = await stack.enter_async_context(opening)
            except InputError as error:  # one site that is down must not stop the others
                return unstarted(job, str(error))
            return await self._play(job, session, folder)

    async def close(self) -> None:
        if self._browser:
            await asyncio.wait([self._browser])
        await self._stack.aclose()

    async def _play(self, job: Job, session: Session, folder: Path) -> Result:
        for name in job.setup.secrets if job.setup else ():
            session.secrets.withhold(name)
        options = self.tab_options | TabOptions(out=folder, wait=self.options.wait)
        tab = AsyncTab.of(session, self.engine, job.name, **options)
        trajectory = tab.trajectory
        player = Player(tab, job.recording, dict(job.variables), origin_of(job.url), self.options.frozen)
        try:
            await player.play(job.task.steps)
        finally:
            self.report(trajectory, folder)
        result = _result(job, trajectory) | {"error": player.outage}
        if job.file is None:
            write_for_judge(trajectory, folder)
        elif trajectory.status == "done":
            result["recording"] = recording.as_json(player.takes)
            if job.is_setup:
                result["state"] = await session.storage()
        return result


def unstarted(job: Job, reason: str) -> Result:
    """The result of a job that never reached its first step. A resumed run tries it again."""
    return _result(job, Trajectory(job.name, reason=reason)) | {"error": reason}


def _result(job: Job, trajectory: Trajectory) -> Result:
    shots = [step.screenshot for step in trajectory.steps if step.screenshot]
    return {
        "id": job.id,
        **trajectory.summary(),
        "file": job.file and str(job.file),
        "screenshot": f"{job.id}/{shots[-1]}" if shots else None,
        "digest": job.digest,
    }
