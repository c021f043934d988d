"""A live page to a tree, and its refs back to elements."""

import asyncio
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from playwright.async_api import Error, Page

from webagent.browser.documents import Document, Element, Processes
from webagent.errors import ActionError
from webagent.page.tree import Node, TreeBuilder, collector_paused

FRAME_SECONDS = 5  # for a frame to answer; the tab itself is watched by the session

_FRAMES = ("iframe", "frame")


@dataclass
class _Reading:
    document: Document
    events: list[Any]
    frames: dict[int, "_Reading | str"] = field(default_factory=dict)  # a string says why there is none


class Snapshots:
    """Numbers the elements of a session's pages. A ref is never reused, in any frame or tab."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._processes = Processes()
        self._tops: dict[Page, Document] = {}
        self._offered: dict[str, tuple[Document, int]] = {}  # the refs of the last snapshot

    def new_ref(self) -> str:
        return f"e{next(self._numbers)}"

    async def take(self, page: Page, boxes: bool = False) -> Node:
        """With `boxes`, the main frame's blocks say where they are on the page, as ":box"."""
        try:
            events = await self._tops[page].read(boxes=boxes)
        except (KeyError, Error):  # a document that we have not seen
            self._tops[page] = await self._processes.top(page)
            events = await self._tops[page].read(boxes=boxes)
        reading = await self._with_frames(page, self._tops[page], events)
        self._offered = {}
        with collector_paused():
            self._build(reading, tree := TreeBuilder())
        return tree.root

    def element(self, ref: str) -> Element:
        if ref not in self._offered:
            raise ActionError(f"there is no {ref} on this page")
        return Element(*self._offered[ref])

    async def top(self, page: Page) -> Document:
        await self.take(page)
        return self._tops[page]

    async def close(self) -> None:
        """Let go of the pages, which may be the user's own and live on."""
        await self._processes.close()

    async def _with_frames(self, page: Page, document: Document, events: list[Any]) -> _Reading:
        frames = {
            event[2]: self._frame(page, Element(document, event[2]), event[1].get("paper"))
            for event in events
            if type(event) is list and event[0] in _FRAMES and event[2]
        }
        return _Reading(
            document, events, dict(zip(frames, await asyncio.gather(*frames.values()), strict=True))
        )

    async def _frame(self, page: Page, iframe: Element, paper: object) -> _Reading | str:
        known = iframe.document.frames
        try:
            async with asyncio.timeout(FRAME_SECONDS):
                try:
                    events = await known[iframe.id].read(paper=paper)
                except (KeyError, Error):
                    if (document := await self._processes.within(page, iframe)) is None:
                        return ""
                    known[iframe.id], events = document, await document.read(paper=paper)
        except TimeoutError:
            return "(this frame does not answer)"
        except Error:  # frames come and go while we read
            return ""
        return await self._with_frames(page, known[iframe.id], events)

    def _build(self, reading: _Reading, tree: TreeBuilder) -> None:
        document, refs = reading.document, reading.document.refs
        for event in reading.events:
            if type(event) is str:
                tree.text(event)
            elif type(event) is dict:
                tree.closed(event["closed"], event["id"])
            elif not event:
                tree.end()
            elif event[0] in _FRAMES:
                tree.start(Node("iframe"))
                inner = reading.frames.get(event[2], "")
                tree.text(inner) if isinstance(inner, str) else self._build(inner, tree)
            else:
                tag, attrs, id, block = event
                ref = ""
                if id:
                    ref = refs.get(id) or refs.setdefault(id, self.new_ref())
                    self._offered[ref] = document, id
                tree.start(Node(tag, attrs, ref=ref, block=bool(block)))
