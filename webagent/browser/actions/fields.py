"""Typing into whatever takes it."""

from contextlib import suppress
from dataclasses import replace

from webagent.browser.actions import calendars, choices, mouse, pickers, readback, sections
from webagent.browser.actions.identity import ask, last_seen
from webagent.browser.actions.keyboard import focused_field
from webagent.browser.actions.readback import Entry
from webagent.browser.actions.writing import Field, edit, overwrite, read, write
from webagent.browser.session import Session
from webagent.browser.snapshot.documents import Handle
from webagent.errors import ActionError, UnconfirmedAction
from webagent.targets.actions import Action
from webagent.targets.data import says
from webagent.targets.dates import dates_of, ends_of
from webagent.targets.formats import in_format_of, is_reformatted

_WRITTEN = ("plain", "rich", "code")


async def type_text(session: Session, action: Action) -> str:
    """Replace what it holds."""
    named = await Field.of(session.snapshots.element(action.ref))
    text = session.secrets.reveal(action.text, await named.element.url())  # may refuse, before any click
    field = await _field_behind(session, named)
    if await sections.spread(session, field, text, action.text):
        told = ""
    elif field.kind == "select" or (field.is_combobox and (field.kind == "closed" or field.is_readonly)):
        told = await choices.select(session, action)
    elif field.range_end and len(ends := ends_of(text)) == 2:
        for id, end in zip((field.element.id, field.range_end), ends, strict=True):
            one = await Field.of(Handle(field.element.document, id))
            told = await _set_value(session, await _entry(session, one, Action("type", text=end)))
    else:
        told = await _set_value(session, await _entry(session, field, action))
    if action.enter or (named.kind == "cell" and await ask(field.element, "takesEnter", named.element.id)):
        await session.page.keyboard.press("Enter")
    return told


async def append(session: Session, action: Action) -> str:
    field = await _writable_field(session, action.ref)
    entry = await _entry(session, field, action)
    await field.focus(session)
    before = await read(session, field)
    if field.kind == "rich":
        await field.element.call("selectRange", len(before), len(before))
    elif field.kind == "plain" and before:
        await field.element.call("selectContent")
        await session.page.keyboard.press("ArrowRight")
    await write(session, field, entry.text, by_keys=field.wants_keys)
    try:
        told = await readback.confirm(session, replace(entry, text=before + entry.text))
    except ActionError as error:  # whatever went wrong, another try would add the text twice
        raise UnconfirmedAction(str(error)) from None
    if action.enter:
        await session.page.keyboard.press("Enter")
    return told


async def insert(session: Session, action: Action) -> str:
    """At the caret, or over the selection."""
    field = await _writable_field(session, action.ref)
    entry = await _entry(session, field, action)
    told = ""
    if field.kind == "picked" or (field.kind == "plain" and await field.element.call("isAllSelected")):
        told = await _set_value(session, entry)
    else:
        await field.focus(session)
        drawn = await field.element.call("drawnText")
        await write(session, field, entry.text)
        await readback.confirm_inserted(session, entry, drawn)
    if action.enter:
        await session.page.keyboard.press("Enter")
    return told


async def _entry(session: Session, field: Field, action: Action) -> Entry:
    element = field.element
    is_named = bool(action.ref) and field.target == session.snapshots.element(action.ref)
    return Entry(
        field=field,
        text=session.secrets.reveal(action.text, await element.url()),
        as_given=action.text,
        node=last_seen(session, action.ref) if is_named else None,
        held_before=await element.call("content"),
        around_before=await element.call("textAround"),
        is_sent=action.enter,
    )


async def _writable_field(session: Session, ref: str) -> Field:
    element = session.snapshots.element(ref) if ref else await focused_field(await session.top_document())
    if element is None:
        raise ActionError("no field has the keyboard; name one")
    field = await _field_behind(session, await Field.of(element))
    if field.is_readonly or field.kind not in (*_WRITTEN, "picked"):
        raise ActionError("it is read-only" if field.is_readonly else "it takes no text")
    return field


async def _field_behind(session: Session, closed: Field) -> Field:
    """The field that a click on a combobox or a cell brings out, or a double click on a cell; else itself."""
    if closed.kind not in ("closed", "cell"):
        return closed
    document = closed.element.document
    earlier = await focused_field(document)
    for count in (1, 2) if closed.kind == "cell" else (1,):
        if not await closed.element.call("isExpanded"):
            await mouse.click_on(session.page, closed.element, count=count)
            await session.tabs.settle()
        found = await focused_field(document)
        if found and (found != earlier or closed.kind == "closed"):
            return await Field.of(found)
    if closed.is_combobox:
        return closed
    raise UnconfirmedAction("it takes no text, and clicking it brought out no field")


async def _set_value(session: Session, entry: Entry) -> str:
    field = entry.field
    if field.is_readonly:
        await calendars.pick_days(session, field, entry.text)
    elif field.kind == "picked":
        await pickers.pick(session, entry)
    elif field.kind == "stepper":
        await pickers.step(session, field, entry.text)
    elif field.kind == "plain" and all(len(dates_of(end)) == 1 for end in ends_of(entry.text)):
        return await _write_date(session, entry)
    elif field.kind in _WRITTEN:
        return await _write_value(session, entry)
    else:
        raise ActionError("it takes no text")
    return ""


async def _write_date(session: Session, entry: Entry) -> str:
    """In the format that the field asks for; failing that, as YYYY-MM-DD; or else by its calendar."""
    if len(ends_of(entry.text)) == 2 and not calendars.calendar_in(await session.snapshot()):
        with suppress(calendars.NoCalendar):  # no placeholder tells how a range is written
            await calendars.pick_days(session, entry.field, entry.text)
            return ""
    texts = [in_format_of(hint, entry.text) for hint in (entry.field.placeholder, "yyyy-mm-dd")]
    problem = UnconfirmedAction()
    for text in dict.fromkeys(texts):
        try:
            return await _write_value(session, replace(entry, text=text))
        except UnconfirmedAction as error:
            problem = error
    try:
        await calendars.pick_days(session, entry.field, entry.text)
    except ActionError:
        raise problem from None
    return ""


async def _write_value(session: Session, entry: Entry) -> str:
    field, text = entry.field, entry.text
    await field.focus(session)
    session.secrets.cover(entry.as_given, [field.element.document.refs.get(field.element.id, "")])
    lines = await field.element.call("lineCount")
    if not (field.kind == "rich" and await edit(session, field, text)):
        await overwrite(session, field, text, by_keys=field.wants_keys)
    if field.kind == "plain" and await _is_garbled(field, text):
        # A mask may want each key, and a field that closes brackets by itself wants none.
        await overwrite(session, field, "")
        await overwrite(session, field, text, by_keys=not field.wants_keys)
        if await _is_garbled(field, text):  # one that is drawn in sections takes a whole value only so
            await session.page.keyboard.press("ControlOrMeta+a")
            await field.element.call("paste", text)
    return await readback.confirm(session, entry, lines)


async def _is_garbled(field: Field, text: str) -> bool:
    """Whether it holds something else that is no piece of `text`, as is left when the rest became tags."""
    held = await ask(field.element, "content")
    is_other = held and not is_reformatted(text, held) and not says(text, held)
    return bool(is_other and await ask(field.element, "hasFocus"))
