"""What is done to one job, in this process or on a cluster: a fresh browser context, and the task in it."""

import asyncio
import shutil
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from readagent.errors import InputError
from readagent.runner import Result
from readagent.settings import Settings
from webagent.agent.limits import Limits
from webagent.agent.trajectory import Step, Trajectory
from webagent.browser.hosts import origin_of
from webagent.browser.launch import Browser, launch
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.tasks.replay import recording
from webagent.tasks.suite.jobs import Job
from webagent.tasks.suite.online_mind2web import write_for_judge
from webagent.tasks.suite.options import ScriptOptions

if TYPE_CHECKING:
    from webagent.reading.look import WebEngine


@dataclass
class Worker:
    settings: Settings
    browsing: BrowserSettings
    limits: Limits
    options: ScriptOptions
    out: Path
    on_step: Callable[[Step], None] | None = None
    confirm: Callable[[Step], bool] | None = None
    _browser: asyncio.Task[Browser] | None = None
    _stack: AsyncExitStack = field(default_factory=AsyncExitStack)

    @cached_property
    def engine(self) -> "WebEngine":
        from webagent.reading.look import web_engine

        return web_engine(self.settings)

    async def __call__(self, job: Job) -> Result:
        """Besides the result: "recording", and a setup's "state". Neither belongs in the journal."""
        # The agent takes as long to import as the browser does to start, so both happen at once.
        imported = asyncio.create_task(asyncio.to_thread(import_module, "webagent.tasks.steps.player"))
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
            await imported
            return await self._play(job, session, folder)

    async def close(self) -> None:
        if self._browser:
            await asyncio.wait([self._browser])
        await self._stack.aclose()

    async def _play(self, job: Job, session: Session, folder: Path) -> Result:
        from webagent.tasks.steps.player import Player
        from webagent.tasks.steps.stage import Stage

        for name in job.setup.secrets if job.setup else ():
            session.secrets.withhold(name)
        trajectory = Trajectory(job.name)
        stage = Stage(
            self.engine,
            session,
            trajectory,
            self.limits,
            folder,
            self.on_step or (lambda _: None),
            self.confirm or (lambda _: True),
            variables=dict(job.variables),
            origin=origin_of(job.url),
            wait=self.options.wait,
        )
        player = Player(stage, job.recording, self.options.frozen)
        await player.play(job.task.steps)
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
