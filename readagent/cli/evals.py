"""`readagent eval`, and what `webagent eval` shares with it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from readagent.cli.common import command, new_app, show, show_json, tell
from readagent.evals.options import EvalOptions
from readagent.settings import Settings, option

if TYPE_CHECKING:
    from readagent.evals.benchmark import Benchmark

app = new_app("Run a benchmark on long text.")

JsonLines = Annotated[Path, typer.Argument(metavar="PATH", help="One of the official JSON Lines files.")]
RaterModel = Annotated[str | None, typer.Option(metavar="NAME", help="A chat model, for LR-1 and LR-2.")]
RaterUrl = Annotated[str | None, typer.Option(metavar="URL", help="Its server, if not that of --base-url.")]


@app.command()
@command
def quality(path: JsonLines, options: EvalOptions, settings: Settings) -> None:
    """QuALITY: multiple-choice questions on stories and articles."""
    from readagent.evals.quality import Quality

    evaluate(Quality(path), options, settings)


@app.command()
@command
def narrativeqa(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The folder of qaps.csv and tmp/.")],
    options: EvalOptions,
    settings: Settings,
    split: Literal["train", "valid", "test"] | None = option(None, "Only this split."),
    kind: Literal["gutenberg", "movie"] | None = option(None, "Only books, or scripts."),
    rater_model: RaterModel = None,
    rater_base_url: RaterUrl = None,
) -> None:
    """NarrativeQA: questions on whole books and film scripts."""
    from readagent.evals.narrativeqa import NarrativeQa

    folder = path.parent if path.name in ("qaps.csv", "documents.csv") else path
    evaluate(NarrativeQa(folder, rater_model, rater_base_url, split, kind), options, settings)


@app.command()
@command
def qmsum(
    path: JsonLines,
    options: EvalOptions,
    settings: Settings,
    rater_model: RaterModel = None,
    rater_base_url: RaterUrl = None,
) -> None:
    """QMSum: summaries of meetings, each for a query."""
    from readagent.evals.qmsum import Qmsum

    evaluate(Qmsum(path, rater_model, rater_base_url), options, settings)


def evaluate(benchmark: "Benchmark[Any]", options: EvalOptions, settings: Settings) -> None:
    """Run `benchmark` and print its tables. Exit 1 unless every item has been scored without an error."""
    from readagent.concurrency import blocking
    from readagent.evals.evaluation import Evaluation, combined
    from readagent.evals.tables import Table, tables

    evaluation = Evaluation(benchmark, settings, options)
    if options.dry_run:
        by_lookup = blocking(evaluation.estimate())
        columns = {key.replace("_", " ").capitalize(): key for key in next(iter(by_lookup.values()))}
        shown = [Table.of("Estimate", "Look-up", by_lookup, columns)]
    else:
        by_lookup = blocking(evaluation.run())
        lengthy = ("By website", "By task")  # left to the report
        shown = [table for table in tables(benchmark, by_lookup) if table.title not in lengthy]
    if options.json:
        show_json(combined(by_lookup))
    else:
        show("\n\n".join([str(shown[0]), *(f"{table.title}\n\n{table}" for table in shown[1:])]))
    if options.dry_run:
        tell("An estimate for what is still to do. No model was called.")
        return
    tell(f"Report: {options.out / 'report.html'}")
    errors, pending = (sum(metrics[key] for metrics in by_lookup.values()) for key in ("errors", "pending"))
    if errors:
        tell(f"Errors: {errors}, scored as 0, such as: {evaluation.error}. The same command retries them.")
    if pending:
        tell(f"Stopped at --max-total-tokens with {pending} still to score. The same command resumes.")
    if errors or pending:
        raise typer.Exit(1)
