"""A ref as a Playwright Locator, for the user's own code."""

from secrets import token_hex

from playwright.async_api import Error, Locator

from webagent.browser.session import Session
from webagent.errors import ActionError

_ATTRIBUTE = "data-webagent-id"
# Refs start again with each session, and a page may outlive several.
_MARK = """function (id, name, value) {
  const element = this.elementFor(id);
  if (!element.hasAttribute(name)) element.setAttribute(name, value);
  return element.getAttribute(name);
}"""


async def locator_of(session: Session, ref: str) -> Locator:
    """It names that very element, by an attribute that we give it, and never a look-alike."""
    element = session.snapshots.element(ref)
    try:
        marked = await element.document.invoke(_MARK, element.id, _ATTRIBUTE, token_hex(6))
    except Error:
        raise ActionError("it is no longer on the page") from None
    if marked["value"].isalnum():
        for frame in session.page.frames:
            locator = frame.locator(f'[{_ATTRIBUTE}="{marked["value"]}"]')
            if await locator.count() == 1:
                return locator
    raise ActionError("no Playwright locator reaches it, as in a closed shadow root")
