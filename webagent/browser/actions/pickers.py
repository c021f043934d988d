"""Fields whose value is picked, not written: the browser's own dates, times and colours, and sliders."""

from webagent.browser.actions import mouse
from webagent.browser.actions.identity import find_again
from webagent.browser.actions.readback import Entry, quoted
from webagent.browser.actions.writing import Field
from webagent.browser.session import Session
from webagent.errors import ActionError, UnconfirmedAction
from webagent.targets.formats import PICKED_FORMATS, for_picker, numbers_of

MAX_STEPS = 500  # of a slider


async def pick(session: Session, entry: Entry) -> None:
    field = entry.field
    await mouse.reach(session.page, field.element)
    value = for_picker(field.type, entry.text, day_first=field.is_day_first)
    picked = await field.element.call("pick", value)
    if "taken" not in picked:
        raise ActionError(f"it takes {PICKED_FORMATS.get(field.type, picked['range'])}")
    await session.tabs.settle()
    element = await find_again(session, field.element, entry.node)
    if element and (held := await element.call("content")) != picked["taken"]:
        raise UnconfirmedAction(f"the page changed the value to {quoted(session, held)}")


async def step(session: Session, field: Field, text: str) -> None:
    """A slider made of plain elements moves by its keys: a page at a time, until that overshoots."""
    slider, numbers = field.element, numbers_of(text) or numbers_of(text.split(" ")[0])  # as in "4 stars"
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
