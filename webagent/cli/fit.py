"""`webagent fit`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import Json, show, show_json, tell
from readagent.errors import InputError
from readagent.progress import show_progress
from readagent.settings import DEFAULT_ENCODER, Settings


def fit(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="JSON, gzipped JSON, parquet, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="For the weights; use as WEBAGENT_WEIGHTS=FILE.")],
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="The budget to score at.")] = 2000,
    folds: Annotated[int, typer.Option(metavar="N", min=2, help="Groups of sites to hold out in turn.")] = 5,
    encoder: Annotated[
        str, typer.Option(metavar="NAME", help="A hub name, a folder, or none.")
    ] = DEFAULT_ENCODER,
    as_json: Json = False,
) -> None:
    """Refit the local ranker on data in Mind2Web's format, and score it on held-out sites."""
    from readagent.concurrency import blocking
    from readagent.files import write_text
    from webagent.evals.refit import refit
    from webagent.ranker.weights import VARIABLE

    if out.is_dir() or out.resolve() in [path.resolve() for path in paths]:
        raise InputError(f"--out must name a file for the weights, and {out} is a folder or the data")
    show_progress()
    done = blocking(refit(paths, Settings(budget=budget, encoder=encoder), folds))
    write_text(out, done.weights.model_dump_json(indent=1) + "\n")
    if as_json:
        show_json(done.metrics)
    else:
        show("\n\n".join(map(str, done.tables())))
    tell(
        f"\nScored at {budget:,} tokens, out of fold by site, with 95% intervals. Then fitted on "
        f"{done.weights.steps:,} steps from {done.weights.sites} sites.\nTo use them: {VARIABLE}={out}"
    )
