"""`webagent look`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from readagent.cli.common import Json, show, show_json, tell
from readagent.settings import Settings
from webagent.browser.settings import BrowserSettings
from webagent.errors import BrowserError

if TYPE_CHECKING:
    from webagent.agent.seen_chunks import ListedChunk
    from webagent.reading.view import PageView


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
    import asyncio

    view, chunks = asyncio.run(_look(source, settings, browsing, task, opened or [], html))
    if as_json:
        sizes = {"tokens": view.tokens, "full_tokens": view.full_tokens, "seconds": view.seconds}
        show_json({"context": view.text, **sizes, "chunks": [asdict(chunk) for chunk in chunks]})
    else:
        show(view.text)
        count = sum(chunk.open for chunk in chunks)
        tell(f"\n{view.tokens:,} of {view.full_tokens:,} tokens; {count} of {len(chunks):,} chunks open")


async def _look(
    source: str,
    settings: Settings,
    browsing: BrowserSettings,
    task: str,
    opened: list[str],
    html: Path | None,
) -> tuple["PageView", list["ListedChunk"]]:
    from webagent.agent.seen_chunks import listed_chunks
    from webagent.api import browse_async
    from webagent.browser.launching.sources import as_url, is_saved_html
    from webagent.report.chunk_map import write_chunk_map

    async def opened_in(view: "PageView") -> tuple["PageView", list["ListedChunk"]]:
        for id in opened:
            view.open(id)
        return view, await listed_chunks(view.shown)

    if is_saved_html(source) and not html:
        return await opened_in(await _look_without_a_browser(Path(source), settings, task))
    async with browse_async(as_url(source), settings, browser=browsing) as tab:
        session = tab.agent.session
        session.measures_boxes = bool(html)
        view, chunks = await opened_in(await tab.look(task))
        if html:
            if (poster := await session.poster()) is None:
                raise BrowserError("the page cannot be drawn; a dialog may be waiting for an answer")
            write_chunk_map(html, view, chunks, poster, session.url)
        return view, chunks


async def _look_without_a_browser(path: Path, settings: Settings, task: str) -> "PageView":
    from readagent.files import read_text
    from webagent.agent.looking import look_at, view_of
    from webagent.page.html import parse_html
    from webagent.page.tree import Node
    from webagent.reading.brief import Brief
    from webagent.reading.look import web_engine

    async def parse() -> Node:
        return parse_html(read_text(path))

    engine = web_engine(settings)
    return await view_of(engine, parse, lambda tree: look_at(engine, tree, Brief(task)))
