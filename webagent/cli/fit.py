"""`webagent fit`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import Json, show, show_json, tell
from readagent.errors import InputError
from readagent.settings import DEFAULT_ENCODER, REQUIRED, Settings, option
from webagent.cli.evals import Mind2WebFiles


def fit(
    paths: Mind2WebFiles,
    out: Path = option(REQUIRED, "For the weights; use as WEBAGENT_WEIGHTS=FILE.", "FILE"),
    budget: int = option(2000, "The budget to score at.", "TOKENS"),
    folds: Annotated[int, typer.Option(metavar="N", min=2, help="Groups of sites to hold out in turn.")] = 5,
    encoder: str = option(DEFAULT_ENCODER, "A hub name, a folder, or none.", "NAME"),
    as_json: Json = False,
) -> None:
    """Refit the local ranker on data in Mind2Web's format, and score it on held-out sites."""
    from readagent.concurrency import blocking
    from readagent.files import write_text
    from webagent.evals.refit import refit
    from webagent.ranker.weights import VARIABLE

    if out.is_dir() or out.resolve() in [path.resolve() for path in paths]:
        raise InputError(f"--out must name a file for the weights, and {out} is a folder or the data")
    weights, metrics = blocking(refit(paths, Settings(budget=budget, encoder=encoder), folds))
    write_text(out, weights.model_dump_json(indent=1) + "\n")
    if as_json:
        show_json(metrics)
    else:
        for name, interval in metrics["intervals"].items():
            show("{}: {:.1f}% ({:.1f}–{:.1f})".format(name.replace("_", " "), metrics[name], *interval))
    tell(
        f"\nScored at {budget:,} tokens, out of fold by site, with 95% intervals. Then fitted on "
        f"{weights.steps:,} steps from {weights.sites} sites.\nTo use them: {VARIABLE}={out}"
    )
