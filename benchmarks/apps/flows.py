"""Task files as a person first wrote them, run on a fresh app and then replayed, frozen, on another."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.apps.benchmark import AppBenchmark
from benchmarks.apps.jobs import AppPool, Flow, data_fingerprint
from benchmarks.apps.outcomes import judge
from readagent.evals.benchmark import Metrics, Miss, Solve
from readagent.evals.statistics import score, uncached_cost, with_intervals
from readagent.models.chat import ChatModel
from readagent.runner import Result
from readagent.settings import Settings
from webagent.api import run_file_async
from webagent.browser.launching.state import save_state
from webagent.reading.look import WebEngine
from webagent.tasks.files.taskfile import TaskFile


@dataclass(frozen=True)
class AppFlows(AppBenchmark[Flow]):
    replay: bool

    title = "Flows on real apps"
    unit = "flows"
    cost = "tokens_per_flow"

    @property
    def columns(self) -> Mapping[str, str]:
        return {
            "Finished, %": "success",
            "Finished": "finished",
            "Steps done, %": "step_success",
            "Done": "steps_done",
            "Tried": "steps_tried",
            "Written": "steps_written",
            "Replayed": "replayed",
            "False successes": "false_successes",
            "Stray changes": "stray_changes",
            "Slowest step, s": "slowest_seconds",
            "Tokens": self.cost,
        }

    def method(self) -> Mapping[str, object]:
        return {"data": data_fingerprint(), "replay": self.replay, "wait": self.wait}

    def blank(self, job: Flow) -> Result:
        return {"app": job.app, "steps_written": sum(_instructions(job.file)), "runs": []}

    @asynccontextmanager
    async def solver(self, engine: WebEngine, chat: type[ChatModel]) -> AsyncIterator[Solve[Flow]]:
        turn = asyncio.Lock()  # steps are timed, so flows do not run side by side

        async def solve(flow: Flow) -> Result:
            async with turn:
                return await self._run_and_replay(flow, pool, engine.settings)

        with closing(AppPool()) as pool:
            yield solve

    def measure(self, results: Sequence[Result]) -> Metrics:
        runs = [run for result in results for run in result["runs"]]
        first = [run for run in runs if not run["frozen"]]
        slowest: Result = max(runs, key=lambda run: run["slowest_seconds"], default={})
        steps = [[n < run["steps_done"] for n in range(run["steps_tried"])] for run in first]
        flows = [[bool(result["runs"]) and _holds(result["runs"][0])] for result in results]
        return {
            **with_intervals({"success": score(flows), "step_success": score(steps)}),
            "finished": sum(_holds(run) for run in first),
            "steps_done": sum(run["steps_done"] for run in first),
            "steps_tried": sum(run["steps_tried"] for run in first),
            "steps_written": sum(result["steps_written"] for result in results),
            "replayed": sum(_holds(run) for run in runs if run["frozen"]) if self.replay else None,
            "false_successes": sum(not run["stopped"] and not _holds(run) for run in runs),
            "stray_changes": sum(bool(run["stray"]) for run in runs),
            "slowest_seconds": slowest.get("slowest_seconds"),
            "slowest_step": slowest.get("slowest_step"),
            **uncached_cost([result["usage"] for result in results], len(results), "flow"),
        }

    def miss(self, result: Result) -> Miss | None:
        run = next((run for run in result["runs"] if not _holds(run)), None)
        if run is None:
            return None
        kind = "false_success" if not run["stopped"] else "replay_stopped" if run["frozen"] else "stopped"
        facts = {"Stopped": run["stopped"], "Not done": run["missing"], "Not asked for": run["stray"]}
        return Miss(kind, result["id"], facts)

    async def _run_and_replay(self, flow: Flow, pool: AppPool, settings: Settings) -> Result:
        folder = self.out / flow.id
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        copy = replace(flow, file=Path(shutil.copy(flow.file, folder)))  # its recording is written beside it
        runs = [await self._run(copy, pool, settings, frozen=False)]
        if self.replay and _holds(runs[0]):
            runs.append(await self._run(copy, pool, settings, frozen=True))
        return {"runs": runs}

    async def _run(self, flow: Flow, pool: AppPool, settings: Settings, frozen: bool) -> Result:
        async with pool.fresh(flow.app) as app:
            save_state(login := app.folder.with_name("login.json"), app.login)
            before = app.records()
            trajectory = await run_file_async(
                flow.file,
                settings,
                url=app.url,
                frozen=frozen,
                browser=replace(self.browser, state=login),
                out=flow.file.with_name("replay" if frozen else "first"),
                wait=self.wait,
            )
            verdict = judge(before, app.records(), flow.changes)
        instructions = _instructions(flow.file)
        is_done = trajectory.status == "done"
        self.tell(f"{flow.id}{', replayed' if frozen else ''}: {verdict.describe(trajectory)}")
        failed_step = len(instructions) + 1 if is_done else trajectory.failed_step or 1
        landed = [step for step in trajectory.steps if not step.error]
        slowest = max(landed, key=lambda step: step.seconds, default=None)
        return {
            "frozen": frozen,
            "stopped": "" if is_done else trajectory.reason,
            "missing": "; ".join(verdict.missing),
            "stray": "; ".join(verdict.stray),
            "steps_done": sum(instructions[: failed_step - 1]),
            "steps_tried": sum(instructions[:failed_step]),
            "slowest_seconds": slowest.seconds if slowest else 0.0,
            "slowest_step": slowest and f"{flow.id}: {slowest.task}",
        }


def _instructions(file: Path) -> list[bool]:
    """For each step of a task file, whether it is an instruction rather than a check."""
    return [bool(step.do) for step in TaskFile.load(file).task.steps]


def _holds(run: Result) -> bool:
    return not (run["stopped"] or run["missing"] or run["stray"])
