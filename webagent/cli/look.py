"""`webagent look`."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from readagent.cli.common import Json, show, show_json, tell
from readagent.settings import Settings
from webagent.browser.settings import BrowserSettings
from webagent.errors import BrowserError


def look(
    source: Annotated[
        str, typer.Argument(help="A URL or .mhtml file, or an .html file (read without a browser).")
    ],
    settings: Settings,
    browsing: BrowserSettings,
    task: Annotated[str, typer.Option(metavar="TEXT", help="Open the chunks that matter to this.")] = "",
    opened: Annotated[list[str] | None, typer.Option("--open", metavar="ID", help="Look up a gist.")] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the chunks over a screenshot.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print what the model would see of a page."""
    from readagent.files import read_text
    from webagent.agent.view import PageView, view_of
    from webagent.browser.launch import launch
    from webagent.browser.sources import as_url, is_saved_html
    from webagent.page.html import parse_html
    from webagent.page.tree import Node
    from webagent.reading.look import web_engine
    from webagent.report.chunk_map import write_chunk_map

    engine = web_engine(settings)

    async def parse() -> Node:
        return parse_html(read_text(Path(source), html=True))

    async def read() -> PageView:
        if is_saved_html(source) and not html:
            return await view_of(engine, parse, task, opened or ())
        url = as_url(source)
        async with launch(browsing) as browser, browser.session(url) as session:
            seen = await view_of(
                engine,
                partial(session.snapshot, boxes=True) if html else session.snapshot,
                task,
                opened or (),
            )
            if html:
                if (poster := await session.poster()) is None:
                    raise BrowserError("the page cannot be drawn; a dialog may be waiting for an answer")
                write_chunk_map(html, seen, poster.jpeg, poster.size, session.url)
            return seen

    seen = asyncio.run(read())
    if as_json:
        show_json(seen.summary())
    else:
        show(seen.context)
        count = sum(chunk.open for chunk in seen.chunks)
        tell(f"\n{seen.tokens:,} of {seen.full_tokens:,} tokens; {count} of {len(seen.chunks):,} chunks open")
