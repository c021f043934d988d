"""`webagent login`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import show, tell
from webagent.browser.settings import BrowserSettings


def login(
    url: Annotated[str, typer.Argument(help="The site's login page.")],
    save: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the cookies and storage.")],
    browser: Annotated[Path | None, typer.Option(metavar="PATH", help="Chrome, Chromium or Edge.")] = None,
    proxy: Annotated[str | None, typer.Option(metavar="URL", help="As for `run`.")] = None,
) -> None:
    """Sign in by hand once, for later runs to load with --state."""
    import asyncio

    from webagent.browser.launching.login import log_in
    from webagent.browser.launching.sources import as_url

    def on_ready() -> None:
        tell("Sign in in the browser window. Then press Enter here, or close the window.")

    state = asyncio.run(log_in(as_url(url), save, BrowserSettings(browser=browser, proxy=proxy), on_ready))
    if not state["cookies"] and not state["origins"]:
        tell("The site stored nothing, so the file holds no login.")
    show(f"Saved. Use it with --state {save}, and guard it like a password.")
