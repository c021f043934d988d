"""A live page to a tree, and its refs back to elements."""

import asyncio
from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Error, Page

from webagent.browser.snapshot.documents import Document, Frames, Handle, Process, Walk
from webagent.errors import ActionError
from webagent.page.pinned import join_pinned_columns
from webagent.page.tree import CLOSED, Node, TreeBuilder, collector_paused

FRAME_SECONDS = 5  # for a frame to answer; the tab itself is watched by the session


class Snapshots:
    """Numbers the elements of a session's pages. A ref is never reused, in any frame or tab."""

    def __init__(self) -> None:
        self.last: Node | None = None
        self._numbers = count(1)
        self._frames = Frames()
        self._tops: dict[Page, Document] = {}
        self._sheets: dict[str, Any] = {}  # of the last document, which the next need not read again
        self._starts: dict[Node, tuple[Document, int]] = {}  # the event of each node of the last snapshot
        self._offered: dict[str, tuple[Document, int]] = {}  # the refs of the last snapshot
        self._lent: dict[str, tuple[Document, int]] = {}  # those that `ref_for` gave

    def new_ref(self) -> str:
        return f"e{next(self._numbers)}"

    async def take(self, page: Page, process: Process, boxes: bool = False, details: bool = False) -> Node:
        """With `boxes`, every block of the main frame says where it is.

        With `details`, which extraction needs, every inline element is kept and addresses are absolute.
        """
        try:
            walk = await self._tops[page].read(boxes=boxes, details=details)
        except (KeyError, Error):  # a document that we have not seen
            self._tops[page] = await Document.open(process, process.frame_id)
            walk = await self._tops[page].read(boxes=boxes, details=details, sheets=self._sheets)
            self._sheets = walk.sheets
        await self._read_frames(page, walk)
        self._offered, self._starts = {}, {}
        tree = TreeBuilder()
        with collector_paused():
            self._build(walk, tree)
            join_pinned_columns(self._starts)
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
        id = 0
        with suppress(KeyError, Error):  # its document has gone
            document, event = self._starts[node]
            id = await document.id_at(event, " ".join(text.split()))
        if not id:
            raise ActionError("it is no longer on the page")
        ref = self._ref_of(document, id)
        self._lent[ref] = document, id
        if not node.ref:  # a recording must know it for plain text
            node.ref, node.attrs = ref, {**node.attrs, ":lent": text}
        return ref

    def node_at(self, document: Document, event: int) -> Node | None:
        """The node of the last snapshot that starts at this event of the document's walk."""
        return next((node for node, start in self._starts.items() if start == (document, event)), None)

    def event_of(self, document: Document, node: Node) -> int:
        """The reverse of `node_at`; -1 if the node is in another document."""
        holder, event = self._starts.get(node, (None, -1))
        return event if holder is document else -1

    def top(self, page: Page) -> Document:
        return self._tops[page]

    async def close(self) -> None:
        """Let go of the pages, which may be the user's own and live on."""
        await self._frames.close()

    def _ref_of(self, document: Document, id: int) -> str:
        if id not in document.refs:
            document.refs[id] = self.new_ref()
        return document.refs[id]

    async def _read_frames(self, page: Page, walk: Walk) -> None:
        async def read(id: str) -> None:
            walk.inner[id] = inner = await self._frame(page, Handle(walk.document, int(id)), walk.frames[id])
            if isinstance(inner, Walk):
                await self._read_frames(page, inner)

        await asyncio.gather(*map(read, walk.frames))

    async def _frame(self, page: Page, iframe: Handle, options: dict[str, Any]) -> Walk | str:
        try:
            async with asyncio.timeout(FRAME_SECONDS):
                with suppress(KeyError, Error):  # a document that we have not seen
                    return await iframe.document.frames[iframe.id].read(**options)
                if document := await self._frames.within(page, iframe):
                    iframe.document.frames[iframe.id] = document
                    return await document.read(**options)
        except TimeoutError:
            return "(this frame does not answer)"
        except Error:  # frames come and go while we read
            pass
        return ""

    def _build(self, walk: Walk, tree: TreeBuilder) -> None:
        for index, event in enumerate(walk.events):
            if type(event) is str:
                tree.text(event)
            elif not event:
                tree.end()
            elif type(event) is dict:
                tree.start(Node(CLOSED, {"id": event["id"]}, event["closed"], block=False))
                tree.end()
            elif event[0] in ("iframe", "frame"):
                self._build_frame(walk.inner.get(str(event[2]), ""), event[1].get("title", ""), tree)
            else:
                tag, attrs, id, block = event
                node = Node(tag, attrs, block=bool(block))
                if id:
                    node.ref = self._ref_of(walk.document, id)
                    self._offered[node.ref] = walk.document, id
                self._starts[node] = walk.document, index
                tree.start(node)

    def _build_frame(self, inner: Walk | str, title: str, tree: TreeBuilder) -> None:
        tree.start(Node("iframe", {"title": title} if title else {}))
        if isinstance(inner, str):
            tree.text(inner)
        else:
            self._build(inner, tree)
