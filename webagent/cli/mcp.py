"""`webagent mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from readagent.settings import Settings
from webagent.browser.settings import BrowserSettings


def mcp(
    settings: Settings,
    browsing: BrowserSettings,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where downloads are saved.")] = None,
    allow_eval: Annotated[bool, typer.Option("--allow-eval", help="Offer the tool eval.")] = False,
) -> None:
    """Lend the browser and the budgeted view to another agent: an MCP server on stdio."""
    import asyncio

    from webagent.tools.mcp import serve
    from webagent.tools.table import SessionOptions

    asyncio.run(serve(SessionOptions(settings, browsing, out=out, allow_eval=allow_eval)))
