"""Typing into whatever takes it. What a field then holds is read back, and must mean what was typed."""

import re
from contextlib import suppress

from webagent.browser.actions import calendars, choices, mouse
from webagent.browser.actions.identity import find_again, last_seen
from webagent.browser.actions.keyboard import focused_field
from webagent.browser.actions.writing import Field, edit, overwrite, read, write
from webagent.browser.documents import Element
from webagent.browser.session import Session
from webagent.errors import ActionError, UnconfirmedAction
from webagent.language.actions import Action
from webagent.language.data import says
from webagent.language.formats import PICKED_FORMATS, for_picker, in_format_of, is_reformatted, numbers_of
from webagent.page.tree import Node

MAX_STEPS = 500  # of a slider
MAX_QUOTED = 80  # characters of what a field holds

_WRITTEN = ("plain", "rich", "code")


async def type_text(session: Session, action: Action) -> str:
    """Replace what it holds."""
    target, node = session.snapshots.element(action.ref), last_seen(session, action.ref)
    field, enter = await Field.of(target), action.enter
    text = session.secrets.reveal(action.text, await target.url())
    if field.kind in ("closed", "cell"):
        is_cell = field.kind == "cell"
        field, node = await _bring_out_field(session, field), None
        text = session.secrets.reveal(action.text, await field.element.url())  # it may be in another frame
        with suppress(ActionError):  # the field has taken the cell's place
            enter = enter or (is_cell and await field.element.call("takesEnter", target.id))
    told = ""
    if field.is_readonly:
        await calendars.pick_day(session, field, text)
    elif field.kind == "select":
        await choices.select(session, action)
    elif field.kind == "picked":
        await _pick(session, field, text, node)
    elif field.kind == "stepper":
        await _step(session, field, text)
    elif field.kind in _WRITTEN:
        told = await _replace(session, field, text, action.text, node)
    else:
        raise ActionError("it takes no text")
    if enter:
        await session.page.keyboard.press("Enter")
    return told


async def append(session: Session, action: Action) -> str:
    field = await _writable_field(session, action.ref)
    text = session.secrets.reveal(action.text, await field.element.url())
    await field.focus(session)
    before = await read(session, field)
    if field.kind == "rich":
        await field.element.call("selectRange", len(before), len(before))
    elif field.kind == "plain" and before:
        await field.element.call("selectContent")
        await session.page.keyboard.press("ArrowRight")
    await write(session, field, text, by_keys=field.hears_keys and field.kind == "plain")
    told = await _confirm(session, field, before + text, action.text, last_seen(session, action.ref))
    if action.enter:
        await session.page.keyboard.press("Enter")
    return told


async def insert(session: Session, action: Action) -> str:
    """At the caret, or over the selection."""
    field = await _writable_field(session, action.ref)
    text = session.secrets.reveal(action.text, await field.element.url())
    told = ""
    if field.kind == "picked":
        await _pick(session, field, text, None)
    elif field.kind == "plain" and await field.element.call("isAllSelected"):
        told = await _replace(session, field, text, action.text, None)
    else:
        await field.focus(session)
        await _write_at_caret(session, field, text, action.text)
    if action.enter:
        await session.page.keyboard.press("Enter")
    return told


async def _writable_field(session: Session, ref: str) -> Field:
    if ref:
        field = await Field.of(session.snapshots.element(ref))
    elif focused := await focused_field(await session.top_document()):
        field = await Field.of(focused)
    else:
        raise ActionError("no field has the keyboard; name one")
    if field.kind in ("closed", "cell"):
        field = await _bring_out_field(session, field)
    if field.is_readonly or field.kind not in (*_WRITTEN, "picked"):
        raise ActionError("it is read-only" if field.is_readonly else "it takes no text")
    return field


async def _bring_out_field(session: Session, closed: Field) -> Field:
    document = closed.element.document
    earlier = await focused_field(document)
    for count in (1, 2) if closed.kind == "cell" else (1,):
        if not await closed.element.call("isExpanded"):
            await mouse.click_on(session.page, closed.element, count=count)
            await session.tabs.settle()
        found = await focused_field(document)
        if found and (found != earlier or closed.kind == "closed"):
            return await Field.of(found)
    raise UnconfirmedAction("it takes no text, and clicking it brought out no field")


async def _replace(session: Session, field: Field, text: str, as_given: str, node: Node | None) -> str:
    text = in_format_of(field.placeholder, text)
    await field.focus(session)
    if len(field.boxes) == len(code := re.sub(r"[ -]", "", text)) > 1 and await field.element.call(
        "isCodeBox"
    ):
        return await _fill_boxes(session, field, code, as_given)
    session.secrets.cover(as_given, [field.element.document.refs.get(field.element.id, "")])
    before = await field.element.call("content")
    by_keys = field.hears_keys and field.kind == "plain"
    if not (field.kind == "rich" and await edit(session, field, text)):
        await overwrite(session, field, text, by_keys=by_keys)
    with suppress(ActionError):  # typing has made the page draw it anew
        held = await field.element.call("content")
        is_garbled = held and not is_reformatted(text, held) and not says(text, held)
        # A mask may want each key, and a field that closes brackets by itself wants none.
        if field.kind == "plain" and is_garbled and await field.element.call("hasFocus"):
            await overwrite(session, field, "")
            await overwrite(session, field, text, by_keys=not by_keys)
    return await _confirm(session, field, text, as_given, node, before)


async def _fill_boxes(session: Session, field: Field, text: str, as_given: str) -> str:
    boxes = [Element(field.element.document, id) for id in field.boxes]
    session.secrets.cover(as_given, [box.document.refs.get(box.id, "") for box in boxes])
    for box, letter in zip(boxes, text, strict=True):
        await box.call("focus")
        await box.call("selectContent")
        await session.page.keyboard.type(letter)
    try:
        held = "".join([await box.call("content") for box in boxes])
    except ActionError:  # the last letter has sent the form
        return ""
    if not is_reformatted(text, held):
        raise UnconfirmedAction("the boxes do not hold the code that was typed")
    return ""


async def _confirm(
    session: Session, field: Field, text: str, as_given: str, node: Node | None, before: str | None = None
) -> str:
    """Once the page has settled, so that what it puts back a moment later is noticed."""
    with suppress(ActionError):  # before anything can read the page
        session.secrets.hide_altered(as_given, await field.element.call("content"))
    await session.tabs.settle()
    element = await find_again(session, field.element, node)
    if element is None:
        return "it was typed, and the field is no longer on the page"
    held = await read(session, field) if element is field.element else await element.call("content")
    session.secrets.hide_altered(as_given, held)
    if held.rstrip() == text.rstrip() or (field.kind != "code" and is_reformatted(text, held)):
        return ""
    if field.kind == "code" and not held:  # as a terminal
        return "it was typed, but the editor does not tell what it holds"
    around = await element.call("textAround")
    tags = [tag for tag in map(str.strip, text.split(",")) if tag and tag != held.strip()]
    if tags and ("," in text or not held) and all(says(around, tag) for tag in tags):
        return ""
    if held == before and element is field.element:
        raise UnconfirmedAction("it did not take the text, or the page put the old one back")
    if field.is_password or session.secrets.named_in(as_given):
        raise UnconfirmedAction("the field cut or changed what was typed")
    raise UnconfirmedAction(f"the field cut or changed what was typed: it holds {_quoted(session, held)}")


async def _write_at_caret(session: Session, field: Field, text: str, as_given: str) -> None:
    """To ask a code editor for a copy would move its caret, so it is only seen to change."""
    question = "drawnText" if field.kind == "code" else "content"
    before = await field.element.call(question)
    await write(session, field, text)
    await session.tabs.settle()
    try:
        held = await field.element.call(question)
    except ActionError:  # typing has made the page draw it anew
        return
    session.secrets.hide_altered(as_given, held)
    is_there = "".join(text.split()).casefold() in "".join(held.split()).casefold()
    if not is_there and (field.kind != "code" or (before and held == before)):
        raise UnconfirmedAction("the field cut or changed what was typed")


async def _pick(session: Session, field: Field, text: str, node: Node | None) -> None:
    await mouse.reach(session.page, field.element)
    picked = await field.element.call("pick", for_picker(field.type, text, day_first=field.is_day_first))
    if "taken" not in picked:
        raise ActionError(f"it takes {PICKED_FORMATS.get(field.type, picked['range'])}")
    await session.tabs.settle()
    element = await find_again(session, field.element, node)
    if element and (held := await element.call("content")) != picked["taken"]:
        raise UnconfirmedAction(f"the page changed the value to {_quoted(session, held)}")


async def _step(session: Session, field: Field, text: str) -> None:
    """A slider made of plain elements moves by its keys: a page at a time, while that does not overshoot."""
    slider, numbers = field.element, numbers_of(text)
    if not numbers:
        raise ActionError("it takes a number")
    wanted, now = float(numbers[0]), await slider.call("stepperValue")
    await field.focus(session)
    for up, down in (("PageUp", "PageDown"), ("ArrowUp", "ArrowDown")):
        is_rising = wanted > now
        for _ in range(MAX_STEPS):
            if now == wanted or (wanted > now) != is_rising:
                break
            await session.page.keyboard.press(up if is_rising else down)
            before, now = now, await slider.call("stepperValue")
            if now == before:
                break
    await session.tabs.settle()
    if (now := await slider.call("stepperValue")) != wanted:
        raise UnconfirmedAction(f"it does not stop at {text}; it is now at {now:g}")


def _quoted(session: Session, text: str) -> str:
    text = " ".join(session.secrets.redact(text).split())  # before it is cut: half a secret is not recognised
    return f'"{text[:MAX_QUOTED]}…"' if len(text) > MAX_QUOTED else f'"{text}"'
