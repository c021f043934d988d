"""A live page to a tree, and its refs back to elements."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from playwright.async_api import Error, Page

from webagent.browser.snapshot.documents import Document, Handle, Processes, Walk
from webagent.errors import ActionError
from webagent.page.pinned import join_pinned_columns
from webagent.page.tree import Node, TreeBuilder, collector_paused

FRAME_SECONDS = 5  # for a frame to answer; the tab itself is watched by the session

_FRAMES = ("iframe", "frame")


@dataclass(repr=False)
class _Reading:
    """One document of a snapshot."""

    document: Document
    walk: Walk
    frames: dict[int, "_Reading | str"]  # by their elements' ids; a string says why there is none
    nodes: dict[Node, int] = field(default_factory=dict)  # the event at which each starts


class Snapshots:
    """Numbers the elements of a session's pages. A ref is never reused, in any frame or tab."""

    def __init__(self) -> None:
        self.last: Node | None = None
        self._numbers = count(1)
        self._processes = Processes()
        self._tops: dict[Page, Document] = {}
        self._sheets: dict[str, Any] = {}  # of the last document, which the next need not read again
        self._readings: list[_Reading] = []  # of the last snapshot
        self._offered: dict[str, tuple[Document, int]] = {}  # the refs of the last snapshot
        self._lent: dict[str, tuple[Document, int]] = {}  # those that `ref_for` gave

    def new_ref(self) -> str:
        return f"e{next(self._numbers)}"

    async def take(self, page: Page, boxes: bool = False, details: bool = False) -> Node:
        """With `boxes`, every block of the main frame says where it is.

        With `details`, which extraction needs, every inline element is kept and addresses are absolute.
        """
        try:
            walk = await self._tops[page].read(boxes=boxes, details=details)
        except (KeyError, Error):  # a document that we have not seen
            self._tops[page] = await self._processes.top(page)
            walk = await self._tops[page].read(boxes=boxes, details=details, sheets=self._sheets)
            self._sheets = walk.sheets
        reading = await self._with_frames(page, self._tops[page], walk)
        self._offered, self._readings = {}, []
        tree = TreeBuilder()
        with collector_paused():
            self._build(reading, tree)
            join_pinned_columns(tree.root)
        tree.root.attrs = {":at": walk.screen} | ({":more": walk.more} if walk.more else {})
        self.last = tree.root
        return tree.root

    def element(self, ref: str) -> Handle:
        found = self._offered.get(ref) or self._lent.get(ref)
        if not found:
            raise ActionError(f"there is no {ref} on this page")
        return Handle(*found)

    async def ref_for(self, node: Node, text: str = "") -> str:
        """Give a ref to a node of the last snapshot that has none, such as a cell or a paragraph.

        With `text`, the ref leads to the smallest element in the node that shows it.
        """
        if node.ref and not text:
            return node.ref
        reading = next((reading for reading in self._readings if node in reading.nodes), None)
        id = 0
        if reading:
            with suppress(Error):  # its document has gone
                id = await reading.document.id_at(reading.nodes[node], " ".join(text.split()))
        if not (reading and id):
            raise ActionError("it is no longer on the page")
        ref = self._ref_of(reading.document, id)
        self._lent[ref] = reading.document, id
        if not node.ref:  # a recording must know it for plain text
            node.ref, node.attrs = ref, {**node.attrs, ":lent": text}
        return ref

    def node_at(self, document: Document, event: int) -> Node | None:
        """The node of the last snapshot that starts at this event of the document's walk."""
        readings = (reading for reading in self._readings if reading.document is document)
        nodes = (one for reading in readings for one in reading.nodes.items())
        return next((node for node, start in nodes if start == event), None)

    def event_of(self, document: Document, node: Node) -> int:
        """The reverse of `node_at`; -1 if the node is in another document."""
        return next((one.nodes.get(node, -1) for one in self._readings if one.document is document), -1)

    def top(self, page: Page) -> Document:
        return self._tops[page]

    async def close(self) -> None:
        """Let go of the pages, which may be the user's own and live on."""
        await self._processes.close()

    def _ref_of(self, document: Document, id: int) -> str:
        if id not in document.refs:
            document.refs[id] = self.new_ref()
        return document.refs[id]

    async def _with_frames(self, page: Page, document: Document, walk: Walk) -> _Reading:
        frames = await asyncio.gather(
            *(self._frame(page, Handle(document, int(id)), options) for id, options in walk.frames.items())
        )
        return _Reading(document, walk, dict(zip(map(int, walk.frames), frames, strict=True)))

    async def _frame(self, page: Page, iframe: Handle, options: dict[str, Any]) -> _Reading | str:
        known = iframe.document.frames
        try:
            async with asyncio.timeout(FRAME_SECONDS):
                try:
                    walk = await known[iframe.id].read(**options)
                except (KeyError, Error):
                    document = await self._processes.within(page, iframe)
                    if document is None:
                        return ""
                    known[iframe.id] = document
                    walk = await document.read(**options)
        except TimeoutError:
            return "(this frame does not answer)"
        except Error:  # frames come and go while we read
            return ""
        return await self._with_frames(page, known[iframe.id], walk)

    def _build(self, reading: _Reading, tree: TreeBuilder) -> None:
        self._readings.append(reading)
        for index, event in enumerate(reading.walk.events):
            if type(event) is str:
                tree.text(event)
            elif not event:
                tree.end()
            elif type(event) is dict:
                tree.closed(event["closed"], event["id"])
            elif event[0] in _FRAMES:
                self._build_frame(reading.frames.get(event[2], ""), event[1].get("title", ""), tree)
            else:
                tag, attrs, id, block = event
                node = Node(tag, attrs, block=bool(block))
                if id:
                    node.ref = self._ref_of(reading.document, id)
                    self._offered[node.ref] = reading.document, id
                reading.nodes[node] = index
                tree.start(node)

    def _build_frame(self, inner: _Reading | str, title: str, tree: TreeBuilder) -> None:
        tree.start(Node("iframe", {"title": title} if title else {}))
        if isinstance(inner, str):
            tree.text(inner)
        else:
            self._build(inner, tree)
