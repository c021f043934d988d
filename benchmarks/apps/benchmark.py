"""What the flows and the goals on real apps have in common as benchmarks."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.apps.jobs import J
from readagent.evals.benchmark import Benchmark, Item
from webagent.browser.settings import BrowserSettings
from webagent.reading.look import WEB


@dataclass(frozen=True)
class AppBenchmark(Benchmark[J]):
    chosen: Sequence[J]
    wait: float
    browser: BrowserSettings
    out: Path
    tell: Callable[[str], None]  # how each run ended, as it does

    breakdowns = ("app",)
    medium = WEB

    def items(self) -> Iterable[Item]:
        return (Item(job.id, job.id) for job in self.chosen)

    def jobs(self, ids: Collection[str]) -> Iterable[J]:
        return (job for job in self.chosen if job.id in ids)
