"""Tokens and time of our first view, beside Playwright's ARIA snapshot of the same page.

    python benchmarks/web_reading.py PAGE... [--task TEXT] [--runs N] [--cpu] [--plot FILE] [--into FILE.md]

A PAGE is a URL or a saved file. Every run is a new process with an empty cache. Times are medians, without
browser start, navigation and model load. Tokens are GPT-2's. On a busy Linux machine, --cpu counts the
processor time of Python, Playwright's driver and the browser together in place of the time that passes.
"""

import argparse
import asyncio
import os
import re
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from statistics import median

from readagent.errors import AgentError
from readagent.files import read_text, write_text
from readagent.pages import Page, Scorer
from readagent.settings import Settings
from webagent.agent.looking import load_ranker, look_at
from webagent.browser.launching.launch import launch
from webagent.browser.launching.sources import as_url
from webagent.browser.session import Session
from webagent.page.layout import lay_out
from webagent.reading.brief import Brief
from webagent.reading.look import web_engine

TASK = "Find out how to report a problem with the search function"
MULTIPLY = "n => { document.body.innerHTML = document.body.innerHTML.repeat(n) }"
CHANGE = "document.body.prepend(Object.assign(document.createElement('p'), {textContent: 'Saved.'}))"
REST_SECONDS = 0.5
MARKED = re.compile(r"(?<=<!-- web_reading -->\n).*(?=<!-- /web_reading -->)", re.S)


@dataclass(frozen=True)
class Run:
    controls: float
    tokens: float
    seconds: float
    snapshot_seconds: float  # a part of those, as is the next
    ranking_seconds: float
    next_seconds: float  # after one paragraph is added
    megabytes: float  # the peak of the Python process
    aria_tokens: float
    aria_seconds: float


Clock = Callable[[], float]


def family(pid: int) -> list[int]:
    children = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # the thread has ended
            children += listing.read_text().split()
    return [pid, *(below for child in children for below in family(int(child)))]


def cpu_clock() -> Clock:
    """Of this process and those that now run under it. One that ends keeps its last reading."""
    used = dict.fromkeys(family(os.getpid()), 0.0)

    def read() -> float:
        for pid in used:
            with suppress(OSError):
                used[pid] = time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid gives
        return sum(used.values())

    return read


async def clock_at_rest(session: Session, by_cpu: bool) -> Clock:
    """The browser's own layout and painting are no part of either reading."""
    await session.page.evaluate("document.body.offsetHeight")
    await asyncio.sleep(REST_SECONDS)
    return cpu_clock() if by_cpu else time.perf_counter


@dataclass
class TimedScorer:
    scorer: Scorer
    clock: Clock
    seconds: float = 0

    def score(self, query: str, pages: Sequence[Page]) -> Sequence[float]:
        started = self.clock()
        scores = self.scorer.score(query, pages)
        self.seconds += self.clock() - started
        return scores


async def measure(url: str, task: str, copies: int, by_cpu: bool) -> Run:
    engine = web_engine(Settings(cache=False))
    load_ranker()
    engine.embed  # noqa: B018 (loaded now, since no time counts the loading of a model)
    async with launch() as browser:
        async with browser.session(url) as session:
            if copies > 1:
                await session.page.evaluate(MULTIPLY, copies)
            seconds, contexts, layout = [], [], None
            for _ in range(2):
                clock = await clock_at_rest(session, by_cpu)
                started = clock()
                tree = await session.snapshot()
                taken = clock()
                look = await look_at(engine, lay_out(tree), Brief(task), layout)
                ranker = TimedScorer(look.scorer, clock)
                contexts.append((await replace(look, scorer=ranker).view()).context)
                seconds.append((clock() - started, taken - started, ranker.seconds))
                layout = look.layout
                await session.page.evaluate(CHANGE)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 2**10
        )
        async with browser.session(url) as session:
            clock = await clock_at_rest(session, by_cpu)
            started = clock()
            aria = await session.page.aria_snapshot(mode="ai", timeout=0)
            aria_seconds = clock() - started
    tokens, aria_tokens = gpt2_tokens(contexts[0], aria)
    return Run(len(look.layout.controls), tokens, *seconds[0], seconds[1][0], peak, aria_tokens, aria_seconds)


def gpt2_tokens(*texts: str) -> list[int]:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json")).compile()
    return [len(tokenizer.encode(text).ids) for text in texts]


def once(url: str, task: str, copies: int, by_cpu: bool) -> Run:
    return asyncio.run(measure(url, task, copies, by_cpu))


def typical(url: str, task: str, runs: int, by_cpu: bool, copies: int = 1) -> Run:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        found = [pool.submit(once, url, task, copies, by_cpu).result() for _ in range(runs)]
    print(f"{url}: {found[0]}", file=sys.stderr)
    return Run(*map(median, zip(*map(astuple, found), strict=True)))


def table(runs: dict[str, Run], tenfold: Run) -> str:
    rows = [
        "| Page | Controls | Tokens | ARIA's | Seconds | ARIA's | Ratio | Next step / first | Peak MB |",
        "| --- |" + " ---: |" * 8,
    ]
    for name, run in runs.items():
        rows.append(
            f"| {name} | {run.controls:,.0f} | {run.tokens:,.0f} | {run.aria_tokens:,.0f} "
            f"| {run.seconds:.2f} | {run.aria_seconds:.2f} | {run.seconds / run.aria_seconds:.2f} "
            f"| {run.next_seconds / run.seconds:.2f} | {run.megabytes:.0f} |"
        )
    ratio = median(run.seconds / run.aria_seconds for run in runs.values())
    following = median(run.next_seconds / run.seconds for run in runs.values())
    snapshot = median(run.snapshot_seconds / run.aria_seconds for run in runs.values())
    ranking = median(run.ranking_seconds / run.aria_seconds for run in runs.values())
    name, first = next(iter(runs.items()))
    return "\n".join(rows) + (
        f"\n\nThe median ratio is {ratio:.2f}, and the median next step {following:.2f}.\n"
        f"By itself the snapshot takes {snapshot:.2f} of ARIA's time, and the ranking {ranking:.2f}.\n"
        f"Ten copies of {name} in one page take {tenfold.seconds / first.seconds:.1f} times the time and "
        f"{tenfold.megabytes / first.megabytes:.1f} times the memory.\n"
    )


def plot(runs: dict[str, Run], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((8, 3.2), layout="constrained")
    ordered = sorted(runs.values(), key=lambda run: run.controls)
    controls = [run.controls for run in ordered]
    for axes, measure in zip(figure.subplots(1, 2), ("tokens", "seconds"), strict=True):
        for label, prefix in (("ARIA snapshot", "aria_"), ("webagent's first view", "")):
            axes.loglog(controls, [getattr(run, prefix + measure) for run in ordered], "o", label=label)
        axes.set(xlabel="controls on the page", ylabel=measure)
    figure.axes[0].legend()
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="+", metavar="PAGE")
    parser.add_argument("--task", default=TASK, help="what to rank the chunks for")
    parser.add_argument("--runs", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--cpu", action="store_true", help="count processor time")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    parser.add_argument("--into", type=Path, metavar="FILE.md", help="replace the marked table in this file")
    options = parser.parse_args()
    urls = {page.rstrip("/").rpartition("/")[2]: as_url(page) for page in options.pages}
    runs = {name: typical(url, options.task, options.runs, options.cpu) for name, url in urls.items()}
    text = table(runs, typical(next(iter(urls.values())), options.task, options.runs, options.cpu, copies=10))
    load = f"{os.getloadavg()[1]:.1f} on {os.cpu_count()} cores"
    clock = "processor time" if options.cpu else "elapsed time"
    text += f"Clock: {clock}. Runs of each page: {options.runs}. Load average: {load}.\n"
    print(text)
    if options.plot:
        plot(runs, options.plot)
    if options.into:
        write_text(options.into, MARKED.sub(lambda _: text, read_text(options.into)))


if __name__ == "__main__":
    try:
        main()
    except AgentError as error:
        sys.exit(f"error: {error}")
