"""A form that a server has drawn looks ready before its script has come, and drops what is done to it."""

from webagent.browser.polling import tries
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle

PATIENCE_SECONDS = 10

_HEARD = frozenset(["click", "mousedown", "pointerdown", "keydown", "input", "change", "submit"])
_TIMERS = "() => window[Symbol.for('webagent.timers')]?.()"
_OWN_SCRIPT_IS_DUE = """() => document.readyState !== "complete" && [...document.scripts].some(
  ({ src, noModule }) => src.startsWith(`${location.origin}/`) && !noModule &&
    !performance.getEntriesByName(src).length)"""


async def wait_for_scripts(session: Session, element: Handle) -> None:
    """Before a document is first used: while its own scripts load, or nothing listens and more is to come."""
    if not await element.call("isFirstUse"):
        return
    async for is_last in tries(PATIENCE_SECONDS):
        if is_last or not await _is_early(session, element):
            return
        await session.tabs.settle()


async def _is_early(session: Session, element: Handle) -> bool:
    if await session.page.evaluate(_OWN_SCRIPT_IS_DUE):
        return True
    is_busy = session.tabs.front.settler.is_waiting or await session.page.evaluate(_TIMERS)
    return bool(is_busy) and not await _is_heard(element)


async def _is_heard(element: Handle) -> bool:
    """Whether the page listens to it, or to anything round it. Only DevTools can tell."""
    process, own = element.document.process, f"function () {{ return this.elementFor({element.id}) }}"
    node = await process.run("callFunctionOn", objectId=element.document.script, functionDeclaration=own)
    while node_id := node.get("objectId"):
        found = await process.devtools.send(
            "DOMDebugger.getEventListeners", {"objectId": node_id, "pierce": True}
        )
        if any(listener["type"] in _HEARD for listener in found["listeners"]):
            return True
        above = "function () { return this.parentNode ?? this.host }"
        node = await process.run("callFunctionOn", objectId=node_id, functionDeclaration=above)
    return False
