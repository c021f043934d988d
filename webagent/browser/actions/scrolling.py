"""Scrolling, which is needed only to make a page or a list render or load more."""

import re
import time
from collections.abc import AsyncIterator
from typing import NamedTuple

from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Document, Handle
from webagent.errors import ActionError
from webagent.page.tree import Node
from webagent.targets.actions import Action

# An endless list has no bottom.
MAX_LOADS = 30
MAX_SECONDS = 15

AT_END = "it scrolls no further"


class _Way(NamedTuple):
    sign: int
    sideways: bool = False
    to_end: bool = False


_WAYS = {  # the first that is named counts, as in "down to the bottom"
    "top": _Way(-1, to_end=True),
    "bottom": _Way(1, to_end=True),
    "end": _Way(1, to_end=True),
    "up": _Way(-1),
    "down": _Way(1),
    "left": _Way(-1, sideways=True),
    "right": _Way(1, sideways=True),
}


async def scroll(session: Session, action: Action) -> str:
    share = re.search(r"(\d+(?:\.\d+)?) ?%", action.text)
    words = re.findall(r"[a-z]+", action.text.lower()) or ["down"]
    way = next((way for word, way in _WAYS.items() if word in words), _WAYS["down"] if share else None)
    if way is None:
        raise ActionError('scroll goes "down", "up", "left", "right", "top", "bottom" or to a share: "40%"')
    area = await area_of(session, action.ref, sideways=way.sideways)
    if share:
        moved = await area.call("scrollToShare", float(share[1]) / 100)
    elif way.to_end:
        return await _scroll_to_end(session, area, way.sign)
    else:
        moved = await area.call("scrollOn", way.sideways, way.sign)
    return "" if moved else AT_END


async def area_of(session: Session, ref: str, *, sideways: bool = False) -> Handle:
    """What scrolls for this element, or with no ref, for the page."""
    if not ref:
        return await _main_scroller(await session.top_document(), sideways)
    element = session.snapshots.element(ref)
    return Handle(element.document, (await element.call("scroller", sideways))["id"])


async def screens(session: Session, area: Handle, most: int) -> AsyncIterator[Node]:
    """The page at each screen of an area, from its top: a virtual list draws only what is in sight."""
    await area.call("scrollToShare", 0)
    for screen in range(most):
        if screen and not await area.call("scrollScreen"):
            return
        await session.tabs.settle()
        yield await session.snapshot()


async def _main_scroller(document: Document, sideways: bool) -> Handle:
    found = await document.call("scroller", 0, sideways)
    if inner := document.frames.get(found.get("frame")):
        return await _main_scroller(inner, sideways)
    return Handle(document, found["id"])


async def _scroll_to_end(session: Session, area: Handle, sign: int) -> str:
    deadline = time.monotonic() + MAX_SECONDS
    for loads in range(MAX_LOADS):
        if not await area.call("scrollToEnd", sign):
            return "" if loads else AT_END
        await session.tabs.settle()
        if time.monotonic() > deadline:
            break
    return "it has not come to an end: more keeps loading"
