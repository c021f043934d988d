"""python -m benchmarks.apps"""

from pathlib import Path
from typing import Annotated

import typer

from benchmarks.apps.flows import AppFlows
from benchmarks.apps.goals import AppGoals
from benchmarks.apps.jobs import all_flows, all_goals, chosen
from readagent.cli.common import Json, command, new_app, tell
from readagent.cli.evals import evaluate
from readagent.evals.options import EvalOptions
from readagent.settings import Settings
from webagent.agent.limits import Limits
from webagent.browser.settings import BrowserSettings

app = new_app("Whole jobs on real apps.")


@app.command()
@command
def apps(
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the results; a run there is resumed.")],
    settings: Settings,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="APP[/JOB]", help="Of gitea, wagtail, jupyterlab and mediawiki (default: all)."
        ),
    ] = None,
    goals: Annotated[
        bool, typer.Option("--goals", help="Run the goals, not the flows; needs --model.")
    ] = False,
    replay: Annotated[bool, typer.Option(help="Replay each flow that held, frozen, on a fresh app.")] = True,
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.1, help="How long a step waits for the page.")
    ] = 10.0,
    max_steps: Annotated[int, typer.Option(metavar="N", help="Actions allowed for one goal.")] = 60,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    browser: Annotated[Path | None, typer.Option(metavar="PATH", help="Chrome, Chromium or Edge.")] = None,
    as_json: Json = False,
) -> None:
    """Whole jobs on real apps, which it installs and starts, judged by their own databases."""
    window = BrowserSettings(headed=headed, browser=browser)
    benchmark = (
        AppGoals(chosen(all_goals(), names or ()), wait, window, out, tell, Limits(max_steps=max_steps))
        if goals
        else AppFlows(chosen(all_flows(), names or ()), wait, window, out, tell, replay)
    )
    evaluate(benchmark, EvalOptions(out=out, json=as_json), settings)


if __name__ == "__main__":
    app()
