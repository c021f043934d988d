"""The ranker refitted on data in Mind2Web's format, and scored on sites that it was not fitted on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from readagent.errors import InputError
from readagent.evals.benchmark import Metrics
from readagent.evals.statistics import grouped, score, with_intervals
from readagent.evals.tables import Cell, Table
from readagent.progress import with_progress
from readagent.runner import Result
from readagent.settings import Settings
from webagent.evals.mind2web import solve, target_refs
from webagent.evals.mind2web_files import (
    TEST_SPLITS,
    SavedStep,
    data_files,
    read_ids,
    read_steps,
    without_splits,
)
from webagent.page.layout import lay_out
from webagent.page.mind2web import parse_mind2web
from webagent.ranker import Ranker, Weights
from webagent.ranker.fitting import Example, fit_weights
from webagent.ranker.weights import SHIPPED, read_weights
from webagent.reading.look import WebEngine, web_engine

LOOKUPS = ("auto", "truncate", "full")
BANDS = ((0, 50), (50, 70), (70, 90), (90, 100))  # of confidence, in percent

_SCORES = {
    "Target in first view": "first_view",
    "Element": "element_accuracy",
    "Step success": "step_success",
    "Steps": "steps",
}
_CALIBRATION = {"Share of steps": "share", "Step success": "step_success"}


@dataclass(frozen=True)
class Refit:
    weights: Weights  # fitted on every site
    metrics: Metrics  # each step scored by weights that never saw its site

    def tables(self) -> list[Table]:
        return [
            _table("All pages", self.metrics["all_pages"], _SCORES),
            _table("Pages over the budget", self.metrics["over_budget"], _SCORES),
            _table("The local reader", self.metrics["calibration"], _CALIBRATION),
        ]


async def refit(paths: Sequence[Path], settings: Settings, folds: int) -> Refit:
    paths = without_splits(data_files(paths), TEST_SPLITS)
    count = sum(1 for _ in read_ids(paths))
    engine = web_engine(settings)
    sites, examples = set(), []
    for step in with_progress(read_steps(paths), "Reading", count):
        sites.add(step.website)
        examples += _examples(engine, step)
    if len(usable := {example.site for example in examples}) < 2:
        raise InputError(f"fitting needs steps with a visible target on 2 sites or more, not {len(usable)}")
    # Sites without an example come last, so that every fold leaves some to fit on.
    fold_of = {site: index % folds for index, site in enumerate([*sorted(usable), *sorted(sites - usable)])}
    held_out = {
        fold: fit_weights([one for one in examples if fold_of[one.site] != fold], settings.encoder)
        for fold in set(fold_of.values())
    }
    engines = {name: web_engine(replace(settings, lookup=name), engine.cache) for name in LOOKUPS}
    results: dict[str, list[Result]] = {name: [] for name in LOOKUPS}
    for step in with_progress(read_steps(paths), "Scoring", count):
        for name, reading in engines.items():
            result = await solve(reading, step, held_out[fold_of[step.website]])
            results[name].append(_kept(result) | {"site": step.website})
    metrics = {"budget": engine.budget, "folds": len(held_out), **_measure(results)}
    return Refit(fit_weights(examples, settings.encoder), metrics)


def _examples(engine: WebEngine, step: SavedStep) -> list[Example]:
    """None for a step whose target has no ref: it teaches nothing, but is scored all the same."""
    seen = step.observation
    layout = lay_out(parse_mind2web(seen.cleaned_html, seen.unshown))
    targets = target_refs(layout, step.label)
    ranker = Ranker(layout, engine.embed, seen.performed, read_weights(SHIPPED))  # these ask for every signal
    return [Example.of(step.website, ranker, seen.task, targets)] if targets else []


def _kept(result: Result) -> Result:
    return {
        **result["scores"],
        "first_view": result["target_shown"] and not result["lookups"],
        "long": not result["fitted_whole"],
        "sure": result["sure"],
        "confidence": result["confidence"],  # None where a rule decided
    }


def _measure(results: Mapping[str, Sequence[Result]]) -> Metrics:
    auto = results["auto"]
    groups = {
        "acts": [result for result in auto if result["sure"]],
        "abstains": [result for result in auto if not result["sure"]],
    }
    rated = [result for result in auto if result["confidence"] is not None]
    for low, high in BANDS:
        band = [result for result in rated if low <= min(100 * result["confidence"], 99) < high]
        groups[f"confidence {low}-{high}"] = band
    return {
        "all_pages": {name: _row(found) for name, found in results.items()},
        "over_budget": {name: _row([one for one in found if one["long"]]) for name, found in results.items()},
        "calibration": {
            name: _row(found) | {"share": round(100 * len(found) / len(auto), 2)}
            for name, found in groups.items()
        },
    }


def _row(results: Sequence[Result]) -> Metrics:
    sites = grouped(results, "site").values()
    keys = ("first_view", "element_accuracy", "step_success")
    scores = {key: score([one[key] for one in site] for site in sites) for key in keys}
    return {"steps": len(results), **with_intervals(scores)}


def _table(title: str, rows: Mapping[str, Metrics], columns: Mapping[str, str]) -> Table:
    """With each interval beside its figure."""
    table = Table.of(title, title, rows, columns)
    cells = [[Cell(f"{c.text} ({c.interval})") if c.interval else c for c in row] for row in table.rows]
    return replace(table, rows=cells)
