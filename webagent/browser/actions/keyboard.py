"""Pressing keys, and finding the field that has the keyboard."""

from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Document, Handle
from webagent.errors import ActionError
from webagent.targets.actions import Action, key_combination


async def press(session: Session, action: Action) -> None:
    if action.ref and not await session.snapshots.element(action.ref).call("focus"):
        raise ActionError("it does not take the keyboard; click it, then press with no ref")
    # Playwright knows more keys than people have names for, and says so if it does not know this one.
    await session.page.keyboard.press(key_combination(action.text) or action.text)


async def focused_field(document: Document) -> Handle | None:
    """In `document` or in a frame inside it."""
    found = await document.call("focusedField")
    if inner := document.frames.get(found.get("frame")):
        return await focused_field(inner)
    return Handle(document, found["id"]) if "id" in found else None
