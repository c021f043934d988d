"""`webagent eval`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import command, new_app
from readagent.cli.evals import evaluate
from readagent.evals.options import EvalOptions, listed
from readagent.settings import Settings, option
from webagent.agent.limits import Limits
from webagent.browser.settings import BrowserSettings

app = new_app("Run a benchmark on the web.")

Mind2WebFiles = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="JSON, gzipped JSON, parquet, or folders of them.")
]


@app.command()
@command
def mind2web(paths: Mind2WebFiles, options: EvalOptions, settings: Settings) -> None:
    """Mind2Web: the next action on saved real pages."""
    from webagent.evals.mind2web import Mind2Web

    evaluate(Mind2Web(paths), options, settings)


@app.command()
@command
def miniwob(
    options: EvalOptions,
    settings: Settings,
    task: list[str] | None = option(None, "Such as click-button; repeatable (default: all).", "NAME"),
    episodes: Annotated[int, typer.Option(metavar="N", min=1, help="For each task, seeded from 0.")] = 5,
    max_steps: int = option(15, "Actions allowed for one episode.", "N"),
    headed: bool = option(False, "Show the browser."),
    browser: Path | None = option(None, "Chrome, Chromium or Edge.", "PATH"),
) -> None:
    """MiniWoB++: the live agent on small seeded pages, scored by their own reward."""
    from webagent.evals.miniwob import MiniWob

    window = BrowserSettings(headed=headed, browser=browser)
    evaluate(MiniWob(listed(task or ()), episodes, Limits(max_steps=max_steps), window), options, settings)
