"""Many jobs through the runner. Recordings and login state stay with this process, wherever the jobs run."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from readagent import runner
from readagent.errors import InputError
from readagent.runner import Execute, Journal, Result, Work
from webagent.agent.tab import TabOptions
from webagent.browser.serving import serve
from webagent.browser.sources import as_url
from webagent.tasks.files.taskfile import TaskStep
from webagent.tasks.replay import recording
from webagent.tasks.replay.recording import Recording
from webagent.tasks.suite.jobs import Job, Planner
from webagent.tasks.suite.results import write_results
from webagent.tasks.suite.worker import Worker, unstarted

METHOD = {"command": "webagent run"}


async def run_suite(
    paths: Sequence[Path], url: str | None, worker: Worker, on_result: Callable[[Result], None]
) -> list[Result]:
    """The result of each task, in order."""
    options, out = worker.options, worker.out
    with ExitStack() as stack:
        served = cache(lambda folder: stack.enter_context(serve(folder)))
        jobs = Planner(options, worker.browsing, url and as_url(url), served).plan(paths)
        if not jobs:
            raise InputError("there is no task to run")
        suite = Suite(worker, on_result)
        suite.prepare(jobs)
        workers = min(worker.settings.workers, len(jobs))
        if workers > 1 or options.ray:  # the steps of several tasks would be shuffled together
            if worker.tab_options.get("confirm"):
                raise InputError(
                    "--confirm asks about one task at a time, here: use --workers 1 and no --ray"
                )
            worker = replace(worker, tab_options=worker.tab_options | TabOptions(on_step=None))
        if not options.resume:
            with Journal(out, METHOD) as earlier:  # which refuses a folder that holds anything else
                earlier.path.unlink()
        with Journal(out, METHOD) as journal:
            for stale in ("junit.xml", "summary.json"):
                (out / stale).unlink(missing_ok=True)
            digests = {job.id: job.digest for job in jobs}
            journal.finished -= {
                r["id"] for r in journal.results(digests) if r.get("digest") != digests[r["id"]]
            }
            for result in journal.results([job.id for job in jobs if job.id in journal.finished]):
                on_result(result)
            await runner.run(
                jobs, worker, journal, workers=workers, total=len(jobs), label="tasks", place=suite.place
            )
            results = list(journal.results(digests))
    write_results(results, out)
    return results


@dataclass
class Suite:
    worker: Worker
    on_result: Callable[[Result], None]
    _recordings: defaultdict[Path | None, Recording] = field(default_factory=lambda: defaultdict(dict))
    _setups: dict[str, Result] = field(default_factory=dict)
    _turns: defaultdict[object, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    _secrets: set[str] = field(default_factory=set)
    _tried: set[Path | None] = field(default_factory=set)

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Load the recordings, and refuse now what would need a chat model later."""
        for job in (*jobs, *(job.setup for job in jobs if job.setup)):
            self._secrets.update(job.secrets)
            if job.file and job.file not in self._recordings and not self.worker.options.record:
                self._recordings[job.file] = recording.load(recording.path_of(job.file))
            for number, step in self._uncovered(job):
                if not step.do and not self.worker.settings.model:
                    self.worker.engine.require_chat(f"step {number} of {job.file or job.id} ({step.kind})")

    @asynccontextmanager
    async def place(self, work: Work[Any], workers: int) -> AsyncIterator[Execute]:
        where: runner.Place = runner.here
        if address := self.worker.options.ray:
            from readagent.cluster import on_ray

            where = on_ray(address, self._secrets)
        async with where(work, workers) as execute:
            yield partial(self._run, execute)

    def _uncovered(self, job: Job) -> list[tuple[int, TaskStep]]:
        takes, steps = self._recordings[job.file], job.task.steps
        return [
            (number, step)
            for number, (key, step) in enumerate(zip(recording.keys_of(steps), steps, strict=True), 1)
            if not step.expect and not (key in takes and takes[key].serves(job.variables))
        ]

    async def _run(self, execute: Execute, job: Job) -> Result:
        setup = await self._set_up(execute, job.setup) if job.setup else None
        if setup and setup["status"] != "done":
            result = unstarted(job, f"its setup {setup['file']} failed: {setup['reason']}")
            result["screenshot"] = setup["screenshot"]
        else:
            result = await self._in_turn(execute, replace(job, state=setup and setup["state"]))
        if setup:  # a healed login must not hide behind tasks that passed
            result["healed"] = [f"setup, {note}" for note in setup["healed"]] + result["healed"]
            result["setup"] = {key: setup[key] for key in ("id", "status", "usage")}
        self.on_result(result)
        return result

    async def _set_up(self, execute: Execute, setup: Job) -> Result:
        async with self._turns[setup.id]:
            if setup.id not in self._setups:
                self._setups[setup.id] = await self._record(execute, setup)
        return self._setups[setup.id]

    async def _in_turn(self, execute: Execute, job: Job) -> Result:
        """A file's first row runs alone if it has steps to record, so that the other rows can replay them."""
        if job.file:
            async with self._turns[job.file]:
                if job.file not in self._tried and self._uncovered(job):
                    self._tried.add(job.file)
                    return await self._record(execute, job)
        return await self._record(execute, job)

    async def _record(self, execute: Execute, job: Job) -> Result:
        before = self._recordings[job.file]
        result = await execute(replace(job, recording=before))
        if "status" not in result:  # it broke off outside its steps
            result = unstarted(job, result["error"]) | {"usage": result["usage"]}
        if (steps := result.pop("recording", None)) is not None and job.file:
            after = recording.from_json(steps)
            if self.worker.options.frozen:
                after |= {key: take for key, take in before.items() if key in after and take.absent is None}
            if after != before or (self.worker.options.record and after):
                recording.save(recording.path_of(job.file), after)
                self._recordings[job.file] = after
        return result
