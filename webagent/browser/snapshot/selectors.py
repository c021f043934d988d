"""A Playwright selector as a ref, for the element that no words will pick."""

from secrets import token_hex

from playwright.async_api import Error

from webagent.browser.session import Session
from webagent.errors import Stopped
from webagent.page.tree import PICKED


async def mark_selected(session: Session, selector: str) -> str:
    """Mark the one visible element that it selects, in any frame. Returns the mark; "" if there is none."""
    locators = [frame.locator(selector).filter(visible=True) for frame in session.page.frames]
    try:
        counts = [await locator.count() for locator in locators]
        if sum(counts) > 1:
            raise Stopped(f"{selector} selects {sum(counts)} elements", "unsure")
        if sum(counts) == 0:
            return ""
        mark = token_hex(6)
        await locators[counts.index(1)].evaluate(
            "(el, [name, mark]) => el.setAttribute(name, mark)", [PICKED, mark]
        )
    except Error as error:
        raise Stopped(f"{selector} cannot be used: {error.message.splitlines()[0]}") from None
    return mark
