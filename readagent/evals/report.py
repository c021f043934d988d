"""report.html: the tables, the plot and the misses, in one file that runs no script and loads nothing."""

import io
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from readagent.evals.benchmark import Benchmark, Metrics, Miss
from readagent.evals.tables import at, tables
from readagent.html_pages import write_page
from readagent.runner import Result

CONTEXT_CHARACTERS = 30_000_000  # in one report; a browser labours beyond this


def write_report(
    path: Path,
    benchmark: Benchmark[Any],
    by_lookup: dict[str, Metrics],
    results: Mapping[str, Iterable[Result]],
) -> None:
    methods = [metrics["method"] | metrics["sample"] for metrics in by_lookup.values()]
    room = CONTEXT_CHARACTERS // len(results)
    write_page(
        path,
        Path(__file__).with_name("report.html"),
        benchmark=benchmark,
        metrics=by_lookup,
        method={key: [method[key] for method in methods if method[key] is not None] for key in methods[0]},
        tables=tables(benchmark, by_lookup),
        plot=_plot(benchmark, by_lookup),
        misses={name: _misses(benchmark, own, room) for name, own in results.items()},
    )


def _misses(
    benchmark: Benchmark[Any], results: Iterable[Result], room: int
) -> dict[str, list[tuple[Miss, str | None]]]:
    """Every miss by its kind, the commonest first, each with its context for as long as there is room."""
    kinds = defaultdict(list)
    for result in results:
        if miss := benchmark.miss(result):
            if result["error"] is not None:
                miss = Miss("error", miss.title, {"Error": result["error"], **miss.facts})
            room -= len(context := result.get("context", ""))
            miss = replace(miss, facts={**miss.facts, "Id": result["id"]})
            kinds[miss.kind].append((miss, context if room >= 0 else None))
    return dict(sorted(kinds.items(), key=lambda kind: -len(kind[1])))


def _plot(benchmark: Benchmark[Any], by_lookup: dict[str, Metrics]) -> bytes | None:
    """The table's first score against tokens, as an SVG."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    if not (scored := {name: metrics for name, metrics in by_lookup.items() if metrics[benchmark.unit]}):
        return None
    first = next(iter(scored.values()))
    heading, path = next(column for column in benchmark.columns.items() if at(first, column[1]) is not None)
    paid = any(metrics[benchmark.cost] for metrics in scored.values())
    figure = Figure((5.6, 3.6), layout="constrained")
    axes = figure.subplots()
    for (name, metrics), marker in zip(scored.items(), cycle("osD^vP*X")):
        tokens, value = metrics[benchmark.cost if paid else "context_tokens"] or 0, at(metrics, path)
        (point,) = axes.plot(tokens, value, marker, label=name.rpartition(":")[2], clip_on=False)
        if interval := at(metrics, f"intervals.{path}"):
            axes.vlines(tokens, *interval, color=point.get_color(), alpha=0.5)
    unit = benchmark.unit.removesuffix("s")
    axes.set(xlabel=f"{'Chat' if paid else 'Context'} tokens per {unit}", ylabel=f"{heading}, %")
    axes.set(xlim=(0, None), ylim=(0, 100))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False, handletextpad=0)
    with rc_context({"svg.hashsalt": "report"}), io.BytesIO() as svg:  # the same run gives the same file
        figure.savefig(svg, format="svg", metadata={"Date": None})
        return svg.getvalue()
