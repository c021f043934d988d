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
) -> None:
    """Lend the browser and the budgeted view to another agent: an MCP server on stdio."""
    import asyncio

    from webagent.mcp import serve
    from webagent.reading.look import web_engine

    asyncio.run(serve(web_engine(settings), browsing, out))
