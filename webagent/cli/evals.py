"""`webagent eval`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import command, new_app
from readagent.cli.evals import evaluate
from readagent.evals.options import EvalOptions, listed
from readagent.settings import Settings
from webagent.agent.limits import Limits
from webagent.browser.settings import BrowserSettings

app = new_app("Run a benchmark on the web.")


@app.command()
@command
def mind2web(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="JSON, gzipped JSON, parquet, or folders of them.")
    ],
    options: EvalOptions,
    settings: Settings,
) -> None:
    """Mind2Web: the next action on saved real pages."""
    from webagent.evals.mind2web import Mind2Web

    evaluate(Mind2Web(paths), options, settings)


@app.command()
@command
def miniwob(
    options: EvalOptions,
    settings: Settings,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Such as click-button; repeatable (default: all)."),
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", min=1, help="For each task, seeded from 0.")] = 5,
    max_steps: Annotated[int, typer.Option(metavar="N", help="Actions allowed for one episode.")] = 15,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    browser: Annotated[Path | None, typer.Option(metavar="PATH", help="Chrome, Chromium or Edge.")] = None,
) -> None:
    """MiniWoB++: the live agent on small seeded pages, scored by their own reward."""
    from webagent.evals.miniwob import MiniWob

    window = BrowserSettings(headed=headed, browser=browser)
    evaluate(MiniWob(listed(task or ()), episodes, Limits(max_steps=max_steps), window), options, settings)
