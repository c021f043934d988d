"""MiniWoB++ (Liu et al., 2018): the live agent on small seeded pages, which hand out their own reward."""

from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from readagent.errors import InputError, SetupError
from readagent.evals.benchmark import Benchmark, Item, Metrics, Miss, Solve
from readagent.evals.statistics import average, grouped, score, uncached_cost, with_intervals
from readagent.models.chat import ChatModel
from readagent.runner import Result
from webagent.agent.limits import Limits
from webagent.agent.tab import AsyncTab
from webagent.agent.trajectory import Step
from webagent.browser.launching.launch import Browser, launch
from webagent.browser.launching.serving import serve
from webagent.browser.session import Session
from webagent.browser.settings import BrowserSettings
from webagent.errors import Stopped
from webagent.evals.mind2web import ranker_fingerprint
from webagent.reading.look import WEB, WebEngine

_START = """async seed => {
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = "#reward-display, #sync-task-cover, #click-canvas { display: none !important }";
  const deadline = Date.now() + 20000;
  const until = async ready => {
    while (!ready()) {
      if (Date.now() > deadline) throw new Error("the episode did not start");
      await new Promise(resume => setTimeout(resume, 20));
    }
  };
  await until(() => document.readyState === "complete" && core.cover_div);
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 24 * 3600 * 1000;
  core.countdownTimer = () => {};  // its ticking would keep the page from settling
  core.startEpisodeReal();
  await until(() => WOB_TASK_READY);
  window.seededEpisode = true;  // a reloaded page is another episode, and earns nothing
  const said = core.getUtterance();
  return typeof said === "string" ? said : said.utterance;
}"""
_REWARD = "() => window.seededEpisode && WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null"


def pages_folder() -> Path:
    """The folder to serve; a task is at miniwob/NAME.html. Importing the package would load Selenium."""
    if not (package := find_spec("miniwob")) or not package.origin:
        raise SetupError("the MiniWoB++ pages are not installed; run: pip install miniwob")
    return Path(package.origin).with_name("html")


async def start_episode(session: Session, seed: int) -> str:
    """Start an episode on the open task page, and return its instruction."""
    instruction = await session.evaluate(_START, seed)
    await session.settle()
    return " ".join(instruction.split())


async def reward(session: Session) -> float | None:
    """None until the episode is over; above 0 for a success."""
    earned = await session.evaluate(_REWARD)
    return None if earned is None else float(earned)


@dataclass(frozen=True)
class Episode:
    task: str
    seed: int

    @property
    def id(self) -> str:
        return f"{self.task}/{self.seed}"


@dataclass(frozen=True)
class MiniWob(Benchmark[Episode]):
    tasks: Sequence[str]  # none means all
    episodes: int
    limits: Limits
    browser: BrowserSettings

    title = "MiniWoB++"
    unit = "episodes"
    breakdowns = ("task",)
    medium = WEB
    columns: ClassVar = {
        "Success": "success",
        "Steps": "steps",
        "Calls": "calls_per_episode",
        "Tokens": "tokens_per_episode",
    }

    def method(self) -> Mapping[str, object]:
        pages_folder()  # says how to install them
        data = f"miniwob {version('miniwob')}"
        return {"data": data, "max_steps": self.limits.max_steps, "ranker": ranker_fingerprint()}

    def items(self) -> Iterable[Item]:
        return (Item(episode.id, episode.task) for episode in self._episodes())

    def jobs(self, ids: Collection[str]) -> Iterable[Episode]:
        return (episode for episode in self._episodes() if episode.id in ids)

    def blank(self, job: Episode) -> Result:
        return {"task": job.task, "seed": job.seed, "instruction": "", "reward": None, "success": False}

    @asynccontextmanager
    async def solver(self, engine: WebEngine, chat: type[ChatModel]) -> AsyncIterator[Solve[Episode]]:
        with serve(pages_folder()) as site:
            async with launch(replace(self.browser, allow=(urlsplit(site).netloc,))) as browser:
                yield partial(self._play, engine, browser, site)

    def measure(self, results: Sequence[Result]) -> Metrics:
        tasks = [[episode["success"] for episode in task] for task in grouped(results, "task").values()]
        usages = [result["usage"] for result in results if result["error"] is None]
        return {
            "tasks": len(tasks),
            **with_intervals({"success": score(tasks)}),
            "steps": average(results, "steps"),
            **uncached_cost(usages, len(usages), "episode"),
            "misses": Counter(m.kind for r in results if r["error"] is None and (m := self.miss(r))),
        }

    def miss(self, result: Result) -> Miss | None:
        if result["success"]:
            return None
        facts = {"Actions": "\n".join(result.get("actions", ())), "Stopped": result.get("stopped", "")}
        kind = "unfinished" if result["reward"] is None else "not_rewarded"
        return Miss(kind, f"{result['id']}: {result['instruction']}", facts)

    def _episodes(self) -> list[Episode]:
        known = sorted(page.stem for page in pages_folder().glob("miniwob/*.html"))
        for task in self.tasks:
            if task not in known:
                alike = ", ".join(get_close_matches(task, known, cutoff=0))
                raise InputError(f"MiniWoB++ has no task {task!r}; the nearest are {alike}")
        tasks = dict.fromkeys(self.tasks or known)
        return [Episode(task, seed) for task in tasks for seed in range(self.episodes)]

    async def _play(self, engine: WebEngine, browser: Browser, site: str, episode: Episode) -> Result:
        earned: float | None = None

        async def stop_if_over(step: Step) -> None:
            nonlocal earned
            if (earned := await reward(session)) is not None:
                raise _EpisodeOver("the page ended the episode")

        async with browser.session(f"{site}miniwob/{episode.task}.html") as session:
            instruction = await start_episode(session, episode.seed)
            tab = AsyncTab.of(session, engine, limits=self.limits, on_step=stop_if_over, wait=0)
            try:
                await (tab.goal(instruction) if engine.chat else tab.do(instruction))
                stopped = "the agent took the task to be done"
            except (_EpisodeOver, Stopped) as stop:
                stopped = str(stop)
        steps = tab.trajectory.steps
        usable = engine.chat is None or any(step.action for step in steps)
        return {
            "error": None if usable else steps[-1].error,
            "instruction": instruction,
            "reward": earned,
            "success": (earned or 0) > 0,
            "stopped": stopped,
            "steps": len(steps),
            "actions": [str(step) for step in steps],
            "context_tokens": sum(step.tokens for step in steps),
            "context": steps[-1].prompt,
        }


class _EpisodeOver(Exception):
    pass
