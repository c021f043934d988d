"""Getting text into a field or an editor, and out of it again."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from webagent.browser.actions import mouse
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError

MAX_KEYS = 300  # a longer text is pasted
MAX_EDITS = 20  # with more, a text is written anew


@dataclass(frozen=True)
class Field:
    element: Handle
    target: Handle  # what was named: the field itself, or what labels or wraps it
    kind: Literal[
        "plain",  # an input or a textarea
        "rich",
        "code",
        "picked",  # an input whose value the browser's own picker sets
        "select",
        "stepper",  # a slider made of plain elements
        "closed",  # a click may bring out the real field
        "cell",  # so may a double click
        "none",
    ]
    type: str
    placeholder: str
    is_readonly: bool
    is_password: bool
    is_day_first: bool  # in the browser's own date fields
    is_passing: bool  # it has the keyboard already and no label, as when a name is edited in place
    suggests: bool
    wants_keys: bool  # it listens to each
    is_combobox: bool
    range_end: int  # the id of the field for the end, if this one is for the start of a range

    @classmethod
    async def of(cls, target: Handle) -> "Field":
        facts = await target.call("field")
        return cls(Handle(target.document, facts.pop("id")), target, **facts)

    async def focus(self, session: Session) -> None:
        if self.kind != "code" or self.target != self.element:  # a code editor's field lies under its text
            await mouse.reach(session.page, self.target)
        if not await self.element.call("focus"):
            raise ActionError("it does not take the keyboard")
        if self.kind != "plain":  # an editor puts its caret back a moment later
            await session.tabs.settle()


async def read(session: Session, field: Field) -> str:
    """What it holds. A code editor draws only some lines, so it is asked for a copy; its caret ends last."""
    if field.kind != "code":
        return str(await field.element.call("content"))
    await session.page.keyboard.press("ControlOrMeta+a")
    text = await copied(field) or await field.element.call("content")
    await session.page.keyboard.press("ArrowRight")
    return str(text)


async def copied(field: Field) -> str:
    """What is selected in a code editor."""
    return str(await field.element.call("copy")).replace("\r\n", "\n")


async def write(session: Session, field: Field, text: str, *, by_keys: bool = False) -> None:
    """At the caret, or over the selection."""
    keyboard = session.page.keyboard
    has_breaks = bool(re.search(r"[\r\n\t]", text))  # as keys, these would submit or leave the field
    if not text:
        await keyboard.press("Backspace")
    elif field.kind == "code" or (field.kind == "rich" and has_breaks):
        # What is pasted gets no closing brackets and no indentation, and its lines become paragraphs.
        if not await _paste(session, field, text):
            await keyboard.insert_text(text)
    elif has_breaks or (field.kind == "rich" and not by_keys):
        await keyboard.insert_text(text)
    elif by_keys and len(text) <= MAX_KEYS:
        await keyboard.type(text)
    else:  # the last letter is a real key: that is what sets off most suggestions
        head = text[:-1].rstrip(" ")
        if head:
            await keyboard.insert_text(head)
        await keyboard.type(text[len(head) :])


async def overwrite(session: Session, field: Field, text: str, *, by_keys: bool = False) -> None:
    keyboard, held = session.page.keyboard, await field.element.call("content")
    if field.kind == "plain":
        await field.element.call("selectContent")
    elif field.kind == "code" or held.strip():  # in an empty block, this may select all the other blocks
        await keyboard.press("ControlOrMeta+a")
    if field.kind == "rich" and held.strip():
        await keyboard.press("Backspace")
        if await field.element.call("isInStyledBlock"):  # or the new text would all be a heading
            await keyboard.press("Backspace")
        if await field.element.call("isInStyledBlock"):
            await field.element.call("makeParagraph")
            await session.tabs.settle()
    elif not text and (held or field.kind == "code"):
        await keyboard.press("Backspace")
    if text:
        await write(session, field, text, by_keys=by_keys)


async def edit(session: Session, field: Field, text: str) -> bool:
    """Change only the words of a rich text that differ, so that the rest keeps its links and styles.

    Returns False, having done nothing, if `text` is another text altogether.
    """
    token = r"\w+|\S|\n+" if "\n" in text.strip() else r"\w+|\S"  # a view shows paragraphs as one line
    held = await field.element.call("content")
    old, new = list(re.finditer(token, held)), list(re.finditer(token, text))
    words = SequenceMatcher(None, [m[0].strip() for m in old], [m[0].strip() for m in new], autojunk=False)
    changes = [change for change in words.get_opcodes() if change[0] != "equal"]
    if not old or words.ratio() < 0.5 or len(changes) > MAX_EDITS:
        return False
    for kind, old_first, old_last, new_first, new_last in reversed(changes):
        start, end = _span(old, old_first, old_last, kind)
        new_start, new_end = _span(new, new_first, new_last, kind)
        await field.element.call("selectRange", start, end)
        await write(session, field, text[new_start:new_end])
    return True


async def _paste(session: Session, field: Field, text: str) -> bool:
    """Whether the editor took it. Not all that do say so."""
    before = await field.element.call("content")
    if await field.element.call("paste", text):
        return True
    await session.tabs.settle()
    return bool(await field.element.call("content") != before)


def _span(tokens: list[re.Match[str]], first: int, last: int, kind: str) -> tuple[int, int]:
    """Words that come or go take the space before them along; at the very start, the one after."""
    if kind == "replace":
        return tokens[first].start(), tokens[last - 1].end()
    if first == 0:
        return 0, tokens[last].start() if 0 < last < len(tokens) else 0
    return tokens[first - 1].end(), tokens[last - 1].end()
