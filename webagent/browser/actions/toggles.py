"""Checking and expanding. Each is clicked once at most, and then read back."""

import asyncio
import re
import time

from webagent.browser.actions import mouse
from webagent.browser.actions.identity import find_again, last_seen
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Element
from webagent.errors import ActionError, UnconfirmedAction
from webagent.page.controls import describe
from webagent.page.tree import Node
from webagent.targets.actions import Action

EFFECT_SECONDS = 8  # for a switch that waits for its server

ALREADY = "it was so already"

_ARROW = re.compile(r"caret|chevron|triangle|expand|collapse", re.IGNORECASE)


async def check(session: Session, action: Action) -> str:
    return await set_checked(session, action.ref, wanted=True)


async def uncheck(session: Session, action: Action) -> str:
    return await set_checked(session, action.ref, wanted=False)


async def expand(session: Session, action: Action) -> str:
    return await _set_expanded(session, action.ref, wanted=True)


async def collapse(session: Session, action: Action) -> str:
    return await _set_expanded(session, action.ref, wanted=False)


async def set_checked(session: Session, ref: str, *, wanted: bool) -> str:
    element, node = session.snapshots.element(ref), last_seen(session, ref)
    state = await element.call("isChecked")
    if state is wanted:
        return ALREADY
    if not wanted and await element.call("isRadio"):
        raise ActionError("a radio button is unchecked by checking another")
    dialogs = await element.call("dialogCount")
    toggle = Element(element.document, await element.call("toggle"))
    await mouse.click_on(session.page, toggle)
    if state is None:
        return "it was clicked, but does not say whether it is checked"
    if state == "mixed":  # a click makes all or none of it, as the page sees fit
        await session.tabs.settle()
        if await element.call("isChecked") is (not wanted):
            await mouse.click_on(session.page, toggle)
    return await _read_back(session, element, node, "isChecked", wanted, dialogs)


async def _set_expanded(session: Session, ref: str, *, wanted: bool) -> str:
    title, node = session.snapshots.element(ref), last_seen(session, ref)
    element = Element(title.document, await title.call("expander"))
    state = await element.call("isExpanded")
    if state is wanted:
        return ALREADY
    if state is None:
        return await _toggle_by_sight(session, element, node, wanted)
    dialogs = await element.call("dialogCount")
    if await element.call("isInTree"):  # a click on a tree's item may only select it
        await mouse.reach(session.page, element)
        if await element.call("focus"):
            await session.page.keyboard.press("ArrowRight" if wanted else "ArrowLeft")
            await session.tabs.settle()
            if await _state_of(session, element, node, "isExpanded") in (wanted, None):
                return ""
    await mouse.click_on(session.page, element)
    return await _read_back(session, element, node, "isExpanded", wanted, dialogs)


async def _toggle_by_sight(session: Session, title: Element, node: Node | None, wanted: bool) -> str:
    """For a section that does not say whether it is open: more shows under its title when it is."""
    arrow = _arrow_beside(node) if node else None
    button = session.snapshots.element(arrow.ref) if arrow else title
    before = await title.call("sectionSizes")
    await mouse.click_on(session.page, button)
    await session.tabs.settle()
    try:
        after = await title.call("sectionSizes")
    except ActionError:  # it has been drawn anew
        after = before
    growth = after["section"] - before["section"] if after.get("id") == before.get("id") else 0
    growth = growth or after["around"] - before["around"]  # opening one section may close a longer one
    if not growth:
        return "it was clicked, but does not say whether it is open"
    if (growth > 0) == wanted:
        return ""
    await mouse.click_on(session.page, button)
    return ALREADY


def _arrow_beside(title: Node) -> Node | None:
    """In a tree, a click on the title may only select it."""
    line = title
    while line.parent and line.parent.text() == title.text():
        line = line.parent
    controls = [describe(node) for node in line.below() if node.ref and not node.text()]
    arrows = [control.node for control in controls if _ARROW.search(f"{control.icon} {control.label}")]
    return arrows[0] if len(arrows) == 1 else None


async def _read_back(
    session: Session, element: Element, node: Node | None, question: str, wanted: bool, dialogs: int
) -> str:
    """After the page has settled, so that a change which its server refuses has been taken back."""
    deadline = time.monotonic() + EFFECT_SECONDS
    while True:
        await session.tabs.settle()
        found = await find_again(session, element, node)
        if found is None:
            return "it was clicked, and is no longer on the page"
        if await found.call(question) in (wanted, None):
            return ""
        if await found.call("dialogCount") > dialogs:
            return "it has not changed yet: a dialog opened"
        if time.monotonic() > deadline:
            how = "did not let it change" if found is element else "came back without the change"
            raise UnconfirmedAction(f"it was clicked, but the page {how}")
        await asyncio.sleep(0.2)


async def _state_of(session: Session, element: Element, node: Node | None, question: str) -> object:
    found = await find_again(session, element, node)
    return await found.call(question) if found else None
