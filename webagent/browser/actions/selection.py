"""Selecting text: in a field, in an editor, or on the page."""

import re

from webagent.browser.actions.keyboard import focused_field
from webagent.browser.actions.writing import Field, copied, read
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError
from webagent.targets.actions import Action
from webagent.targets.data import phrase

MAX_ARROW_KEYS = 2000
MAX_INDENT = 8


async def select_text(session: Session, action: Action) -> None:
    element = await _holder_of(session, action)
    field = await Field.of(element)
    if field.kind == "code":
        await _select_by_keys(session, field, action.text)
        return
    if field.kind in ("plain", "rich"):
        element = field.element
    text = await element.call("selectableText")
    await element.call("selectRange", *_span_of(action.text, text))


async def _holder_of(session: Session, action: Action) -> Handle:
    """With no ref: the field that has the keyboard, if the words are in it, and else the page."""
    if action.ref:
        return session.snapshots.element(action.ref)
    document = await session.top_document()
    focused = await focused_field(document)
    if focused:
        is_code = (await Field.of(focused)).kind == "code"
        if is_code or not action.text or _matches(action.text, await focused.call("selectableText")):
            return focused
    return Handle(document, await document.call("body"))


async def _select_by_keys(session: Session, field: Field, words: str) -> None:
    """A code editor draws only some of its lines, and keeps its selection to itself."""
    keyboard = session.page.keyboard
    await field.focus(session)
    text = await read(session, field)
    start, end = _span_of(words, text)
    await keyboard.press("ControlOrMeta+a")
    if (start, end) == (0, len(text)):
        return
    if end > MAX_ARROW_KEYS:
        raise ActionError(f"in a code editor, only the first {MAX_ARROW_KEYS} characters can be selected")
    await keyboard.press("ArrowLeft")
    if start:
        await _extend_selection(session, field, start)
        await keyboard.press("ArrowRight")
    if await _extend_selection(session, field, end - start) != text[start:end]:
        raise ActionError("the editor selected something else")


async def _extend_selection(session: Session, field: Field, length: int) -> str:
    """One key may pass a whole indent, so the selection is measured on the way."""
    selected = ""
    while len(selected) < length:
        for _ in range(max((length - len(selected)) // MAX_INDENT, 1)):
            await session.page.keyboard.press("Shift+ArrowRight")
        before, selected = selected, await copied(field)
        if selected == before:
            break
    return selected


def _span_of(words: str, text: str) -> tuple[int, int]:
    if not words:
        return 0, len(text)
    found = _matches(words, text)
    if not found:
        raise ActionError(f'it does not say "{words}"')
    if len(found) > 1:
        raise ActionError(f'it says "{words}" {len(found)} times; give the words around one of them too')
    return found[0].span()


def _matches(words: str, text: str) -> list[re.Match[str]]:
    """Whole words in the same case, if there are any; else in any case; else a part of a word."""
    literal = r"\s+".join(map(re.escape, words.split())) or re.escape(words)
    patterns = (re.compile(rf"(?<!\w){literal}(?!\w)"), phrase(words), re.compile(literal))
    return next(filter(None, (list(pattern.finditer(text)) for pattern in patterns)), [])
