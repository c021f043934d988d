"""Goals that nobody here wrote: those of WebArena-Infinity, judged by its own checks.

    python -m benchmarks.outside_goals webarena-infinity/apps --seed 1 --count 60 --model NAME

The folder is from https://github.com/web-arena-x/webarena-infinity. Its servers and checks are Python,
which this runs; the checks need `requests`.
"""

import asyncio
import json
import shutil
import threading
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from readagent.cli.common import Json, command, new_app, tell
from readagent.cli.evals import evaluate
from readagent.errors import InputError, LimitReached
from readagent.evals.benchmark import Benchmark, Item, Metrics, Miss, Solve, fingerprint
from readagent.evals.options import EvalOptions
from readagent.evals.statistics import score, uncached_cost, with_intervals
from readagent.models.chat import ChatModel
from readagent.runner import Result
from readagent.settings import Settings
from webagent.agent.limits import Limits
from webagent.agent.tab import AsyncTab
from webagent.browser.launching.launch import Browser, launch
from webagent.browser.settings import BrowserSettings
from webagent.errors import Stopped
from webagent.reading.look import WEB, WebEngine
from webagent.report.run import write_report

TASKS = "real-tasks.json"


@dataclass(frozen=True)
class Goal:
    id: str
    app: Path
    difficulty: str
    text: str
    check: Path


@dataclass(frozen=True)
class OutsideGoals(Benchmark[Goal]):
    folder: Path
    limits: Limits
    browser: BrowserSettings
    out: Path

    title = "WebArena-Infinity"
    unit = "goals"
    cost = "tokens_per_goal"
    breakdowns = ("difficulty", "app")
    medium = WEB

    @property
    def columns(self) -> Mapping[str, str]:
        return {
            "Done, %": "success",
            "Done": "done",
            "Falsely done": "falsely_done",
            "Passed, but not said": "passed_unsaid",
            "Calls a goal": "calls_per_goal",
            "Tokens a goal": self.cost,
        }

    @cached_property
    def files(self) -> list[Path]:
        if not (files := sorted(self.folder.glob(f"*/{TASKS}"))):
            raise InputError(f"{self.folder} is not the folder `apps` of WebArena-Infinity: no */{TASKS}")
        return files

    @cached_property
    def goals(self) -> list[Goal]:
        return [
            Goal(f"{app.name}/{one['id']}", app, one["difficulty"], one["instruction"], app / one["verify"])
            for app in (file.parent for file in self.files)
            for one in json.loads((app / TASKS).read_bytes())
        ]

    def method(self) -> Mapping[str, object]:
        return {"data": fingerprint(self.files), "max_steps": self.limits.max_steps}

    def items(self) -> Iterable[Item]:
        return (Item(goal.id, goal.id) for goal in self.goals)

    def jobs(self, ids: Collection[str]) -> Iterable[Goal]:
        return (goal for goal in self.goals if goal.id in ids)

    def blank(self, job: Goal) -> Result:
        facts = {"app": job.app.name, "difficulty": job.difficulty, "goal": job.text}
        return facts | {"said_done": False, "passed": False, "verdict": "", "stopped": ""}

    @asynccontextmanager
    async def solver(self, engine: WebEngine, chat: type[ChatModel]) -> AsyncIterator[Solve[Goal]]:
        engine.require_chat("a goal")
        async with launch(self.browser) as browser:
            yield partial(self._run, engine, browser)

    def measure(self, results: Sequence[Result]) -> Metrics:
        done = [result["said_done"] and result["passed"] for result in results]
        return {
            **with_intervals({"success": score([each] for each in done)}),
            "done": sum(done),
            "falsely_done": sum(result["said_done"] for result in results) - sum(done),
            "passed_unsaid": sum(result["passed"] for result in results) - sum(done),
            **uncached_cost([result["usage"] for result in results], len(results), "goal"),
        }

    def miss(self, result: Result) -> Miss | None:
        if result["said_done"] and result["passed"]:
            return None
        kind = "falsely_done" if result["said_done"] else "unfinished"
        facts = {"Check": result["verdict"], "Stopped": result["stopped"]}
        return Miss(kind, f"{result['id']}: {result['goal']}", facts)

    async def _run(self, engine: WebEngine, browser: Browser, goal: Goal) -> Result:
        folder = self.out / goal.id
        shutil.rmtree(folder, ignore_errors=True)
        with served(goal.app) as url:
            async with browser.session(url, settings=replace(self.browser, allow=(url,))) as session:
                tab = AsyncTab.of(session, engine, limits=self.limits, out=folder)
                with suppress(Stopped, LimitReached):
                    await tab.goal(goal.text)
                passed, verdict = await asyncio.to_thread(checked, goal, url)
        run = tab.trajectory
        write_report(run, folder)
        tell(f"{goal.id}: {run.ending or run.status}; the check {'passed' if passed else 'failed'}")
        return {
            "said_done": run.status == "done",
            "passed": passed,
            "verdict": verdict,
            "stopped": run.reason,
        }


@contextmanager
def served(app: Path) -> Iterator[str]:
    """A fresh copy of the app, on loopback: run as a script, its server would listen on every interface."""
    module = loaded(app / "server.py")

    class Handler(module.AppHandler):  # type: ignore[name-defined,misc]
        def log_message(self, *_: object) -> None:
            pass

        def do_GET(self) -> None:
            """The checks, which hold the answers, lie in the same folder as the app."""
            path = Path(self.translate_path(self.path))
            if path.suffix in (".py", ".json", ".md"):
                self.send_error(404)
            else:
                super().do_GET()

    with module.ThreadedHTTPServer(("127.0.0.1", 0), partial(Handler, directory=app)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def checked(goal: Goal, url: str) -> tuple[bool, str]:
    check = loaded(goal.check)
    try:
        passed, verdict = check.verify(url)
    except Exception as error:  # noqa: BLE001 - as in its own runner, a state that it did not foresee fails
        return False, f"the check raised {error!r}"
    return bool(passed), str(verdict)


def loaded(file: Path) -> ModuleType:
    """Anew each time, for a server keeps the app's state in its globals."""
    module = ModuleType(file.stem)
    SourceFileLoader(file.stem, str(file)).exec_module(module)
    return module


app = new_app("Goals from WebArena-Infinity.")


@app.command()
@command
def outside_goals(
    folder: Annotated[Path, typer.Argument(metavar="APPS_FOLDER", help="Its folder `apps`.")],
    settings: Settings,
    seed: Annotated[int, typer.Option(metavar="N", help="Draws the goals.")] = 0,
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many goals.")] = 60,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A run there is resumed (default: runs/outside-SEED).")
    ] = None,
    max_steps: Annotated[int, typer.Option(metavar="N", help="Actions allowed for one goal.")] = 60,
    browser: Annotated[Path | None, typer.Option(metavar="PATH", help="Chrome, Chromium or Edge.")] = None,
    as_json: Json = False,
) -> None:
    """Goals drawn by seed from WebArena-Infinity, judged by its own checks."""
    out = out or Path("runs", f"outside-{seed}")
    benchmark = OutsideGoals(folder, Limits(max_steps=max_steps), BrowserSettings(browser=browser), out)
    evaluate(benchmark, EvalOptions(out=out, limit=count, seed=seed, json=as_json), settings)


if __name__ == "__main__":
    app()
